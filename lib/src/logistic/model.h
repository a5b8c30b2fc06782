/* The state of one fit, shared by the files of this folder. The "design" is the caller's design matrix (bern_design).
 *
 * Nothing is computed from the caller's features as they are. Each is standardised, z = x scale - offset, and where
 * those are still close to collinear they are rotated, z = T z, with T lower triangular. This working basis is applied
 * to one block of rows at a time, so the design is never copied.
 *
 * Collinear terms are left out. A term's "place" is its index among those in use, in vectors and matrices. */
#ifndef BERNOULLI_LOGISTIC_MODEL_H
#define BERNOULLI_LOGISTIC_MODEL_H

#include <math.h>

#include "logistic/design.h"
#include "numeric/matrix.h"

_Static_assert(BERN_MAX_TERMS < BERN_MAX_STRIDE, "vectors on the stack hold every term, and the spare place");

/* A column is scaled by its spread, unless that would put a value further out than this: its square must not overflow.
 */
#define BERN_LONGEST_REACH 0x1p450

typedef struct {
    double scale, offset; /* scale is a power of two, so it loses nothing, or 0 for a constant */
    double reach;         /* of the farthest value, in spreads */
} bern_scaling;

typedef struct {
    bern_recipe recipe;
    bern_scaling scaling;
    bern_term_span places;
    bool replaceable; /* a collinear term of another feature is made of some of its terms */
} bern_feature_state;

typedef struct {
    size_t index; /* among the design's terms */
    bern_scaling scaling;
} bern_term;

/* Where a block keeps the terms in use. Each map takes BERN_NO_TERM, and every term that is not in use, to the spare
 * place at the end of a vector. */
typedef struct {
    size_t coded_count, dense_count;
    uint32_t place_of_term[BERN_NO_TERM + 1], column_of_term[BERN_NO_TERM + 1];
    uint32_t place_of_column[BERN_MAX_TERMS];
} bern_arrangement;

/* Coefficients, with the basis that they are in. */
typedef struct {
    double *beta, *rotation;
    bool rotated; /* if not, `rotation` is the identity and is skipped */
} bern_position;

/* A covariance in the working basis: a lower triangular F, and F'F. */
typedef struct {
    double *factor, *square;
} bern_covariance;

enum { BERN_MOST_JOINT = 48 }; /* contrasts that a joint test works on at once */

/* The error in 1 / df that each approximation of a large design may make. At a level of 0.95, a half-width errs by 1.2
 * times as much. */
#define BERN_DF_TOLERANCE 0.001

/* CR2 keeps the leverages above a floor. One that is dropped errs in 1 / df by about its square, so the floor is at
 * most the root of the tolerance. Where memory allows it is lower, since bounds on 1 or 2 degrees of freedom are far
 * more sensitive, and in a small design it is 0. */
#define BERN_HIGHEST_FLOOR sqrt(BERN_DF_TOLERANCE)
#define BERN_MOST_EXACT_UNITS 10000
#define BERN_MOST_EXACT_ELEMENTS (1 << 18) /* units times terms squared */

static inline double bern_inexact_floor(size_t terms) {
    return fmin(fmax((double)(terms * terms) / (2 * BERN_MOST_EXACT_ELEMENTS), 4 * BERN_DF_TOLERANCE),
                BERN_HIGHEST_FLOOR);
}

static inline double bern_leverage_floor(double units, size_t terms) {
    bool small = units <= BERN_MOST_EXACT_UNITS && units * (double)(terms * terms) <= BERN_MOST_EXACT_ELEMENTS;
    return small ? 0 : bern_inexact_floor(terms);
}

/* A unit whose leverages are `count` of those kept, from `first` on. */
typedef struct {
    size_t first, count;
    double copies;
    double importance; /* of its pairs with other units, to the contrasts at hand */
} bern_kept_unit;

/* The units' state for CR2. sandwich.h and working_covariance.h explain the symbols. */
typedef struct {
    double count, correlation;
    uint32_t *order, *starts; /* the rows that count, unit by unit; and where each unit starts in those */
    bool is_in_order;         /* the rows came so */
    double *information;      /* one a row: w n v, for one copy */
    double *factors;          /* one a row, for the sums of units.h */
    double *bounds;           /* one a unit: on the eigenvalues of its F_i, apart from the leverages that are kept */

    double asked_floor, floor; /* the first is NaN until the leverages are known */
    bool is_full;              /* a leverage above the floor found no room */
    size_t kept_count, direction_count, capacity;
    bern_kept_unit *kept;
    /* One for each leverage that is kept: its eigenvector, s along that, and with weights a row of the independent
     * part of F_i along the unit's eigenvectors. */
    double *leverages, *directions, *correlated_parts, *weighted_parts;
    size_t part_stride;

    bool has_totals, has_bound;
    double *total, *independent_total, *bound_total; /* matrices */

    /* Scratch for the degrees of freedom. */
    size_t contrast_capacity, pair_capacity;
    double *projections; /* for each contrast at hand, a row of `capacity`: its parts along the directions */
    double *contrasts, *table, *coordinates, *images, *rows, *swapped_rows, *pairs;
} bern_sampling;

/* The scratch of each phase. No two phases run at once, so they lie over the same memory. */
typedef struct {
    struct {
        double *changes; /* one a row */
    } stretch;
    struct {
        double *axes, *lower; /* matrices, for the cone */
        double *row_weights;
        bern_position start;
    } separation;
    struct {
        double *inverse, *contrasts, *paths, *maximum_inverse; /* matrices */
        bern_position maximum, highest, inside;
    } ascent;
    struct {
        double *meat, *product; /* matrices */
    } sandwich;
    struct {
        double *factor, *product; /* matrices */
    } summary;
    struct {
        double *contrasts; /* a vector for each row of a block */
    } prediction;
    struct {
        uint64_t *spare; /* one a row */
    } sort;
} bern_phases;

typedef struct bern_logistic_model {
    bern_design design;
    bern_source source;
    bern_totals totals;
    double weight_scale; /* brings the mean weight of a trial to 1, so that tolerances mean the same with weights */

    bern_stop stop;
    bool stopped;
    double work, work_when_asked, most_work, needed_work;

    bern_space space; /* its size is the number of terms in use */
    bern_feature_state *features;
    bern_term *terms; /* by place */
    bern_arrangement *arrangement;
    /* Limits on the inflation of the Gram matrix (see matrix.h). Past the first, the basis is rotated before the
     * search. Past the second, it is rotated before any result is used. */
    double start_inflation, safe_inflation;

    bern_position at;
    double *step; /* that led to `at` */
    unsigned iterations;
    uint64_t measurements; /* so far: a measure of effort that rows of no trials do not change */
    /* Set only under a penalty: whether the plain likelihood has no maximum, and whether it fixes no term at all. */
    bool separated, separated_completely;
    bool search_was_cut;

    /* What bern_measure found at `at`. */
    bern_link_sums sums;
    double value; /* minus half the deviance, plus the penalty */
    double *score, *penalty_score, *gram, *whitener;
    double *inverse_information; /* set only where features are coded, by those who need it */
    double inflation;
    double *logits; /* one a row */

    double *next_rotation; /* of bern_find_dependent */
    bern_phases scratch;
    bern_sampling *units; /* NULL without clusters and weights */

    /* One block of rows; see block.h. */
    struct {
        double *elements, *transformed; /* by column */
        bern_coded_rows *coded;
        double *by_row, *dense_gram, *coded_by_dense; /* only where features are coded */
        bern_link_rows *link;
    } block;

    /* The results. */
    double level, critical; /* and the multiple of a standard error in a normal interval at that level */
    bern_covariance errors;
    bern_coefficient *coefficients;
    bern_feature *feature_results;
    bern_marginal_effect *effects;
    double *covariance;
} bern_model;

static inline size_t bern_block_count(size_t rows, size_t first) {
    return rows - first < BERN_BLOCK_ROWS ? rows - first : BERN_BLOCK_ROWS;
}

static inline uint32_t bern_spare_place(const bern_model *m) { return (uint32_t)m->space.stride - 1; }

/* Those of every term but the intercept. */
static inline bern_term_span bern_slope_places(const bern_model *m) {
    return (bern_term_span){m->design.intercept, m->space.size - m->design.intercept};
}

static inline bern_coefficient *bern_coefficient_at(const bern_model *m, size_t place) {
    return &m->coefficients[m->terms[place].index];
}

/* Makes the first `count` of `terms` those in use. */
void bern_use_terms(bern_model *m, size_t count);

#endif
