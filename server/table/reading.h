/* Reads the table `data`: filters each block of rows, decodes its trials, and hands those to a sink.
 *
 *   reader → source (names) → filter → trials (outcomes, counts, weights) → tallies.c or columns.c
 */
#ifndef TABLE_READING_H
#define TABLE_READING_H

#include "formats/rows/sample.h"
#include "table/filter.h"
#include "table/outcomes.h"
#include "table/roles.h"
#include "table/totals.h"

/* The values of a row that the batch has left out mean nothing, but its frequency is always a count. */
typedef struct {
    row_batch *batch;
    const double *successes;
    const double *trials;      /* NULL for one a row */
    const double *frequencies; /* NULL for 1; never 0. The other values are those of one occurrence */
    const double *weights;     /* NULL without `weight` */
} trial_rows;

static inline double trials_at(const trial_rows *rows, size_t row) { return rows->trials ? rows->trials[row] : 1; }

static inline double frequency_at(const trial_rows *rows, size_t row) {
    return rows->frequencies ? rows->frequencies[row] : 1;
}

typedef struct trial_sink {
    /* Decodes the columns of its own roles, which may cut the batch short or leave out more rows, and takes the rest.
     */
    void (*take)(struct trial_sink *self, const trial_rows *rows);
    /* Makes a failure of every success so far; see outcomes_read. */
    void (*forget_successes)(struct trial_sink *self);
    bool (*finish)(struct trial_sink *self);
    uint64_t rows_used; /* by the end */
    uint64_t stored_cells;
} trial_sink;

typedef struct table_reading table_reading;
/* Called once the first row is known, with the roles bound. NULL after refusing the request. */
typedef trial_sink *trial_sink_maker(table_reading *reading);

struct table_reading {
    table_source source; /* its `sink` takes the blocks */
    trial_sink_maker *make_sink;
    const sample *samples;  /* the outcomes, where they came beside the table */
    uint64_t expected_rows; /* of a held table; else 0 */
    const struct body_progress *progress;
    bool is_tentative; /* a later field may still settle a refusal, so none is put off until the table's end */
    uint64_t rows;

    role_columns roles;
    row_filter *filter;       /* NULL where every row is kept */
    outcome_reader *outcomes; /* NULL for counts and for `samples` */
    trial_sink *sink;
    totals_watch totals;
    bool watches_totals, lacks_outcome, has_rival_outcome;
    uint64_t rows_kept, cells, cells_present;
    double trials;
};

/* These give NULL or false after refusing the request. `most_features` plain columns are read besides the named. */
table_reading *reading_new(arena *memory, problem *fault, const settings *asked, trial_sink_maker *make_sink,
                           size_t most_features);
bool reading_finish(table_reading *self);

#endif
