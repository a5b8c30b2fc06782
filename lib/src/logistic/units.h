/* The units of a design with clusters or weights: its clusters or, without them, its rows. */
#ifndef BERNOULLI_LOGISTIC_UNITS_H
#define BERNOULLI_LOGISTIC_UNITS_H

#include "logistic/block.h"

/* A cluster has the number of its code, and a row its own. Some numbers may have no row that counts. */
static inline size_t bern_unit_numbers(const bern_design *design) {
    return design->clusters ? design->cluster_count : design->rows;
}

static inline size_t bern_unit_of(const bern_design *design, size_t row) {
    return design->clusters ? design->clusters[row] : row;
}

/* How many equal units a row stands for: its frequency, unless that repeats it within a cluster. */
static inline double bern_copies_of(const bern_design *design, size_t row) {
    return design->clusters ? 1 : bern_frequency_of(design, row);
}

static inline double bern_weight_of(const bern_model *m, size_t row) {
    return m->design.weights ? m->design.weights[row] * m->weight_scale : 1;
}

/* With v = p (1 - p), a row's w^2 n v and w n sqrt(v), for one copy. They are its parts in the covariance of its unit's
 * score if trials are independent, and in the root of that covariance if they are perfectly correlated. */
static inline double bern_independent_part(const bern_model *m, size_t row) {
    return m->units->information[row] * bern_weight_of(m, row);
}

static inline double bern_correlated_part(const bern_model *m, size_t row) {
    double repeats = m->design.clusters ? bern_frequency_of(&m->design, row) : 1;
    return sqrt(bern_independent_part(m, row) * repeats * bern_trials_of(&m->design, row));
}

/* Sets the `order`, `starts` and `count` of the units. */
void bern_group_rows(bern_model *m);

/* The rows of one unit. */
bern_source bern_unit_source(const bern_model *m, size_t unit);

/* A pass over the rows that count, unit by unit. Each run of rows lies in one unit and in one stretch, whose length
 * divides that of a block. Start from zeros but for that. */
typedef struct {
    size_t stretch;
    bern_rows block;
    size_t unit, visited;
    const uint32_t *rows; /* of the run, in the design */
    size_t first, count;  /* the same, in the block */
    bool ends_unit;
} bern_unit_walk;

/* Moves to the next run. False at the end, or on a stop. */
bool bern_walk(bern_model *m, bern_unit_walk *walk);

/* Each fills the lower triangle of `gram`, from the units' `factors` f and with every copy of a row z: the sum over
 * rows of f^2 z z', and the sum over units of t t', where t is the unit's total of f z. */
void bern_sum_row_squares(bern_model *m, double *gram);
void bern_sum_unit_squares(bern_model *m, double *gram);

#endif
