/* A sample, however it was sent. */
#ifndef FORMATS_ROWS_SAMPLE_H
#define FORMATS_ROWS_SAMPLE_H

#include "base/names.h"
#include "bernoulli/clusters.h"
#include "bernoulli/tally.h"
#include "formats/rows/row_numbers.h"

typedef struct {
    bern_tally tally; /* all but its counts means nothing unless `ordered` */
    uint64_t missing;
    bool ordered;
    bool listed; /* whether it came outcome by outcome, and not as counts */
    /* Element i of a list, the missing ones included, is bit i % 64 of word i / 64; a gap is a missing value, and is
     * not among the ones. Bits past the end are 0. Both are NULL where the outcomes were only tallied. */
    const uint64_t *ones, *gaps;
    row_numbers rows;
    const bern_clustered *clusters; /* NULL, or its fit by units, followed by one for each k of pass@k */
} sample;

/* The elements of a list, the missing ones included. */
static inline uint64_t sample_length(const sample *listed) { return listed->tally.counts.trials + listed->missing; }

/* Sample i belongs to names.names[i]. */
typedef struct {
    name_set names;
    sample *samples;
    const char *const *labels; /* of a table: group i has `labels_a_group` of them, from i times that on */
    size_t labels_a_group;
    uint64_t ungrouped; /* rows of a table that were left out because their group is missing */
} group_list;

#endif
