/* Reads the table `data` by its spec: filters each block of rows, decodes its trials, and hands those to a sink.
 *
 *   reader → source (names) → filter → trials (outcomes, counts, weights, groups) → sink → checks on the whole
 */
#ifndef TABLE_READING_H
#define TABLE_READING_H

#include "formats/rows/sample.h"
#include "table/keys.h"
#include "table/outcomes.h"
#include "table/totals.h"
#include "table/waiting_rows.h"

typedef struct table_reading table_reading;
/* Called once the first row is known, with the roles bound. NULL after refusing the request. */
typedef trial_sink *trial_sink_maker(table_reading *reading);

struct table_reading {
    table_source source; /* its `sink` takes the blocks */
    trial_sink_maker *make_sink;
    /* Its owner may set these before the first block. */
    const sample *samples;                       /* the outcomes, where they came beside the table */
    uint64_t expected_rows;                      /* of a held table; else 0 */
    const uint64_t *bytes_read, *bytes_expected; /* of the body; the latter is 0 where it is not known */
    bool outlasts_refusal; /* whether to pass over the blocks after a refusal, so that the body is read to its end */

    role_columns roles;
    row_filter *filter;       /* NULL where every row is kept */
    outcome_reader *outcomes; /* NULL for counts and for `samples` */
    key_reader groups;
    trial_sink *sink;
    totals_watch *totals; /* or NULL */
    waiting_rows waiting;
    cell *row_numbers, *file_names; /* the cells of _row and _file, where a field names them */
    table_layout layout;            /* of the first file */
    bool has_refused, has_rival_outcome, has_unordered_file;
    uint64_t rows, rows_before_file, rows_decoded, cells, cells_present;
    double trials;
};

/* These give NULL or false after refusing the request. `most_features` columns are read besides the named. */
table_reading *reading_new(arena *memory, problem *fault, const table_spec *spec, trial_sink_maker *make_sink,
                           size_t most_features);
bool reading_finish(table_reading *self);

#endif
