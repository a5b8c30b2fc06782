/* The rows of the matrix Z of terms, a block at a time, and the products that are taken of them.
 *
 * A factor of many levels stays a column of codes, so a product with it is a look-up, and its part of Z'WZ a table of
 * sums. The other terms are dense columns. In a rotated basis they all are. No other file sees the difference. */
#ifndef BERNOULLI_LOGISTIC_BLOCK_H
#define BERNOULLI_LOGISTIC_BLOCK_H

#include "logistic/model.h"

/* One block, whose elements are in the model until the next is loaded. An array with a value for each row has
 * BERN_BLOCK_ROWS of them, and those that are handed in are 0 from `count` to `dense.length`. */
typedef struct {
    size_t first, count;
    bern_block dense;
    size_t coded_count;
} bern_rows;

/* The block of `source` that starts at row `first`: standardised only, or in the working basis. */
bern_rows bern_standardized_rows(bern_model *m, const bern_source *source, size_t first);
bern_rows bern_working_rows(bern_model *m, const bern_source *source, size_t first);

/* Takes standardised rows to the working basis. */
void bern_rotate_rows(bern_model *m, const bern_rows *rows);

/* Moves `rows`, zeroed at first, to the design's next block in the working basis. False at the end, or on a stop. */
bool bern_next_rows(bern_model *m, bern_rows *rows);

/* For each row z: out = z'vector; out = z'z; out = z'Cz, which needs C's `square` only where features are coded. */
void bern_rows_times(bern_model *m, const bern_rows *rows, const double *vector, double *out);
void bern_row_squares(bern_model *m, const bern_rows *rows, double *out);
void bern_row_variances(bern_model *m, const bern_rows *rows, bern_covariance covariance, double *out);

/* A row z'table of `out` for each of `count` rows from `first`, with room for whole tiles of them. The table has a row
 * of `stride` values for each place, with zeros in the spare one. */
void bern_rows_times_table(bern_model *m, const bern_rows *rows, size_t first, size_t count, const double *table,
                           size_t stride, double *out);

/* sum += factor z for row i; sum += Z'factors. */
void bern_add_row(bern_model *m, const bern_rows *rows, size_t i, double factor, double *sum);
void bern_add_rows(bern_model *m, const bern_rows *rows, const double *factors, double *sum);

/* Sums Z'WZ over blocks, into the lower triangle of `gram`, from the roots of the weights. Adding overwrites a block.
 */
void bern_begin_gram(bern_model *m, double *gram);
void bern_add_to_gram(bern_model *m, const bern_rows *rows, const double *root_weights, double *gram);
void bern_end_gram(bern_model *m, double *gram);

#endif
