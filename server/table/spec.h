/* All that a request says about how its table is read. It is built once, before the first row, and never changes. */
#ifndef TABLE_SPEC_H
#define TABLE_SPEC_H

#include "formats/rows/cell.h"
#include "formats/rows/reader.h"
#include "formats/times/period.h"

/* What a column is for, where a field names it. */
typedef enum {
    ROLE_NONE,
    ROLE_OUTCOME,
    ROLE_TRIALS,
    ROLE_FREQUENCY,
    ROLE_GROUP,
    ROLE_FILTER,
    ROLE_CLUSTER,
    ROLE_WEIGHT,
    ROLE_STRATUM,
    ROLE_TIME,
    ROLE_FEATURE,
    ROLE_EXCLUDED,
    ROLE_FACTOR,
    ROLE_OFFSET,
    ROLE_COUNT
} column_role;

typedef struct {
    const char *field; /* that names the columns; NULL if it was not given */
    const char *name;  /* for a role of one column */
    text_list names;   /* for a role of several. Those of ROLE_FILTER are in `where` */
} role_spec;

/* Two specs that were built from the same values are equal byte for byte. */
typedef struct {
    role_spec roles[ROLE_COUNT];
    table_dialect dialect;
    decimal_mark decimal; /* MARK_NONE unless it is stated */

    text_list success, failure, na;
    text_map where;
    bool exact_case;         /* in every column */
    bool missing_is_failure; /* for the outcome */
    bool has_samples;        /* so that the outcomes come beside the table */
    bool refuses_totals;
    /* The groups that the request names, where two of its labels differ only by case. */
    const char *baseline;
    text_map allocation;

    period_unit period;
    const char *time_format, *utc_offset; /* NULL unless given */

    /* What to keep for units. */
    bool reduces;
    uint64_t largest_k; /* of `pass_at`, or 0 */

    /* What to keep for a regression. */
    bool is_regression, has_intercept;
    bool keeps_empty_rows; /* those with no trials or no weight */
} table_spec;

static inline bool spec_has(const table_spec *spec, column_role role) { return spec->roles[role].field != NULL; }

/* Whether a row may stand for many trials. */
static inline bool spec_has_counts(const table_spec *spec) {
    return spec_has(spec, ROLE_TRIALS) || spec_has(spec, ROLE_FREQUENCY);
}

/* Whether it has failure=*. */
static inline bool spec_fails_all_others(const table_spec *spec) {
    return spec->failure.count == 1 && strcmp(spec->failure.items[0], "*") == 0;
}

#endif
