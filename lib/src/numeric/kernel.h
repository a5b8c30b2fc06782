/* The loops over rows that regression, scoring and priors spend their time in. kernel_body.h writes them once, and each
 * instruction set compiles its own copy. Copies differ in rounding only. */
#ifndef BERNOULLI_NUMERIC_KERNEL_H
#define BERNOULLI_NUMERIC_KERNEL_H

#include "bernoulli/types.h"

enum {
    BERN_BLOCK_ROWS = 256,
    BERN_BLOCK_STRIDE = BERN_BLOCK_ROWS + 8, /* not a power of two, so that columns fall in different cache sets */
    BERN_ROW_MULTIPLE = 32,
    BERN_TILE = 4,
    BERN_MAX_LANES = 8,
    BERN_SATURATED_LOGIT = 700 /* beyond this p is taken to be 0 or 1; exp(-709) is no longer a normal number */
};

static inline size_t bern_round_up(size_t n, size_t multiple) { return (n + multiple - 1) / multiple * multiple; }

/* Some rows of a matrix: column j starts at elements[j * BERN_BLOCK_STRIDE]. `length` is a multiple of
 * BERN_ROW_MULTIPLE, and columns of zeros fill `width` up to a multiple of BERN_TILE. */
typedef struct {
    double *elements;
    size_t width, length;
} bern_block;

/* A feature that stays codes, in one block: the place of each row's one term, and its value. */
typedef struct {
    uint32_t places[BERN_BLOCK_ROWS];
    double values[BERN_BLOCK_ROWS];
} bern_coded_rows;

/* `count` rows of a block from `first` on, with the place of each dense column and the features that are coded. */
typedef struct {
    bern_block dense;
    const uint32_t *places;
    const bern_coded_rows *coded;
    size_t coded_count, first, count;
} bern_placed_rows;

/* The rows of a block as the logistic function sees them. Rows that are padding have no trials. */
typedef struct {
    double logit[BERN_BLOCK_ROWS], successes[BERN_BLOCK_ROWS], trials[BERN_BLOCK_ROWS];
    double change[BERN_BLOCK_ROWS];      /* of the logit in the latest step */
    double p[BERN_BLOCK_ROWS];           /* from here on, written by `link` */
    double residual[BERN_BLOCK_ROWS];    /* successes - trials p */
    double root_weight[BERN_BLOCK_ROWS]; /* sqrt(trials p (1 - p)) */
} bern_link_rows;

typedef struct {
    double loss;          /* minus the log-likelihood of the single trials */
    double half_deviance; /* the same, less that of a model that fits each row exactly */
    double squared_error;
    double moved; /* the largest |change|, but for rows that were saturated and still are */
} bern_link_sums;

typedef struct {
    double trials, successes, log_likelihood, squared_error, out_of_range;
} bern_score_sums;

/* The counts of many groups, padded with zeros to BERN_MAX_LANES. The reciprocal of a count of 0 is 0. */
typedef struct {
    double *successes, *failures, *over_successes, *over_failures, *copies;
    size_t count;
} bern_count_columns;

enum { BERN_STIRLING_FROM = 8 }; /* three terms of Stirling's series are good to 3e-10 from here on */

typedef struct {
    const char *name;
    bool (*usable)(void);

    /* These round `count` up to whole vectors, so the arrays must be padded with zeros to BERN_MAX_LANES. */
    double (*dot)(const double *x, const double *y, size_t count);
    void (*add_multiple)(double *sum, double factor, const double *x, size_t count);
    /* out[i] += the dot product of x with row i, for BERN_TILE rows that lie `stride` apart. */
    void (*add_dots)(const double *rows, size_t stride, const double *x, size_t count, double *out);
    /* sum += factor x^2; and (x, y) = (c x + s y, c y - s x). */
    void (*add_squares)(double *sum, double factor, const double *x, size_t count);
    void (*rotate)(double *x, double *y, double c, double s, size_t count);

    /* In these, a matrix has rows of `stride` values, which is a multiple of BERN_MAX_LANES. */
    /* Row i of `out` = z'table for the ith row z. `out` has room for whole tiles of rows. */
    void (*times_table)(const bern_placed_rows *rows, const double *table, size_t stride, double *out);
    /* Over `count` rows x: totals += factor x and squares += square_factor x^2; the matrix sum += factor x x'. */
    void (*add_powers)(const double *rows, size_t count, size_t stride, const double *factors, double *totals,
                       const double *square_factors, double *squares);
    void (*add_outers)(const double *rows, size_t count, size_t stride, const double *factors, double *sum);

    /* max |x / 2 - centre / 2|, which cannot overflow; NaN unless every x is finite. */
    double (*half_reach)(const double *x, size_t count, double centre);
    void (*fill)(double *out, size_t count, double value);
    /* out = x scale - offset. */
    void (*standardize)(const double *x, size_t count, double scale, double offset, double *out);

    /* For each row z of the block: out = z'coefficients; out = z'z; z = lower z, for a lower triangular matrix. */
    void (*combine)(bern_block block, const double *coefficients, double *out);
    void (*squares)(bern_block block, double *out);
    void (*transform)(bern_block block, const double *lower, size_t stride);

    /* sum += Z'factors; each row of Z is multiplied by its factor. */
    void (*add_products)(bern_block block, const double *factors, double *sum);
    void (*weigh)(bern_block block, const double *factors);
    /* Adds factors[i] times row i of `rows` to row places[i] of `table`. Both have rows of `stride` values, which is a
     * multiple of BERN_MAX_LANES. */
    void (*add_to_places)(const double *rows, size_t count, size_t stride, const uint32_t *places,
                          const double *factors, double *table);
    /* Adds Z'Z to the lower triangle of `gram`, and to some elements just above it. As it needs no memory traffic of
     * its own, it meanwhile brings `block.length` values at each of `count` `upcoming` addresses into the cache. */
    void (*add_gram)(bern_block block, double *gram, size_t stride, const double *const *upcoming, size_t count);

    /* `counted` says that a row may have more than one trial. */
    void (*link)(bern_link_rows *rows, size_t length, bool counted, bern_link_sums *sums);
    /* Scores 64 outcomes a word, as bern_score_probabilities describes. */
    void (*score)(const uint64_t *outcomes, const uint64_t *missing, const double *probabilities, size_t words,
                  bern_score_sums *sums);

    /* In place; `count` is a multiple of BERN_MAX_LANES. */
    void (*exponentiate)(double *values, size_t count);
    /* The sum in hierarchical/beta_binomial.c, without the prior's own S, nor any below BERN_STIRLING_FROM. */
    double (*beta_binomial)(const bern_count_columns *groups, double alpha, double beta);
} bern_kernel;

extern const bern_kernel bern_kernel_avx512, bern_kernel_avx2, bern_kernel_baseline;

/* Best first, and ended by NULL. The last one runs on any CPU. */
extern const bern_kernel *const bern_kernels[];

const bern_kernel *bern_best_kernel(void);

#endif
