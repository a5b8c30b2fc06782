/* The body of every bern_kernel; kernel.h says what each function does. The file that includes it supplies:
 *   KERNEL, NAME, TARGET, usable   the kernel's symbol, its name, its function attribute and its test of the CPU
 *   vector, LANES                  a vector of doubles
 *   TILE_DEPTH                     BERN_TILE x TILE_DEPTH sums fit in registers beside their operands
 *   multiply_add, vector_exp, vector_log, vector_log1p, vector_sqrt
 *   add_totals(out, v)             out[i] += the sum of the lanes of v[i], for i < BERN_TILE */
#include <math.h>
#include <string.h>

#define UNROLLED _Pragma("GCC unroll 8")
typedef int64_t mask __attribute__((vector_size(sizeof(vector))));

TARGET static inline vector splat(double x) { return x - (vector){0}; }
TARGET static inline vector magnitude(vector x) { return (vector)((mask)x & INT64_MAX); }
TARGET static inline vector only(mask where, vector x) { return (vector)(where & (mask)x); }
TARGET static inline vector pick(mask where, vector a, vector b) {
    return (vector)((where & (mask)a) | (~where & (mask)b));
}
TARGET static inline vector larger(vector a, vector b) { return pick((mask)(a > b), a, b); }
TARGET static inline void store(double *to, vector x) { memcpy(to, &x, sizeof x); }
TARGET static inline vector load(const double *from) {
    vector x;
    memcpy(&x, from, sizeof x);
    return x;
}

TARGET static inline double total(vector x) {
    UNROLLED for (int half = LANES / 2; half > 0; half /= 2) {
        UNROLLED for (int lane = 0; lane < half; lane++) x[lane] += x[lane + half];
    }
    return x[0];
}

TARGET static inline double largest(vector x, double most) {
    for (int lane = 0; lane < LANES; lane++) most = x[lane] > most ? x[lane] : most;
    return most;
}

static inline double *column(bern_block block, size_t j) { return block.elements + j * BERN_BLOCK_STRIDE; }

TARGET static double dot(const double *x, const double *y, size_t count) {
    vector sum = {0};
    for (size_t i = 0; i < count; i += LANES) sum = multiply_add(load(x + i), load(y + i), sum);
    return total(sum);
}

TARGET static void add_multiple(double *sum, double factor, const double *x, size_t count) {
    for (size_t i = 0; i < count; i += LANES) store(sum + i, multiply_add(splat(factor), load(x + i), load(sum + i)));
}

TARGET static void add_squares(double *sum, double factor, const double *x, size_t count) {
    for (size_t i = 0; i < count; i += LANES)
        store(sum + i, multiply_add(factor * load(x + i), load(x + i), load(sum + i)));
}

TARGET static inline void add_dots(const double *rows, size_t stride, const double *x, size_t count, double *out) {
    vector sums[BERN_TILE] = {0};
    for (size_t i = 0; i < count; i += LANES) {
        UNROLLED for (size_t a = 0; a < BERN_TILE; a++) {
            sums[a] = multiply_add(load(rows + a * stride + i), load(x + i), sums[a]);
        }
    }
    add_totals(out, sums);
}

TARGET static void rotate(double *x, double *y, double c, double s, size_t count) {
    for (size_t i = 0; i < count; i += LANES) {
        vector first = load(x + i), second = load(y + i);
        store(x + i, c * first + s * second);
        store(y + i, c * second - s * first);
    }
}

/* So many vectors of a tile of rows. The last row stands in for those past it, which have no places. */
TARGET static inline __attribute__((always_inline)) void times_table_tile(const bern_placed_rows *rows, size_t row,
                                                                          const double *table, size_t stride,
                                                                          size_t vectors, double *out) {
    vector sums[BERN_TILE][TILE_DEPTH];
    size_t at[BERN_TILE];
    UNROLLED for (size_t a = 0; a < BERN_TILE; a++) {
        at[a] = rows->first + (row + a < rows->count ? row + a : rows->count - 1);
        UNROLLED for (size_t b = 0; b < vectors; b++) sums[a][b] = splat(0);
    }
    for (size_t j = 0; j < rows->dense.width; j++) {
        const double *values = table + rows->places[j] * stride;
        UNROLLED for (size_t a = 0; a < BERN_TILE; a++) {
            vector z = splat(column(rows->dense, j)[at[a]]);
            UNROLLED for (size_t b = 0; b < vectors; b++) sums[a][b] =
                multiply_add(z, load(values + b * LANES), sums[a][b]);
        }
    }
    for (size_t f = 0; f < rows->coded_count; f++) {
        const bern_coded_rows *coded = &rows->coded[f];
        UNROLLED for (size_t a = 0; a < BERN_TILE; a++) {
            const double *values = table + coded->places[at[a]] * stride;
            vector z = splat(coded->values[at[a]]);
            UNROLLED for (size_t b = 0; b < vectors; b++) sums[a][b] =
                multiply_add(z, load(values + b * LANES), sums[a][b]);
        }
    }
    UNROLLED for (size_t a = 0; a < BERN_TILE; a++) {
        UNROLLED for (size_t b = 0; b < vectors; b++) store(out + (row + a) * stride + b * LANES, sums[a][b]);
    }
}

TARGET static void times_table(const bern_placed_rows *rows, const double *table, size_t stride, double *out) {
    for (size_t row = 0; row < rows->count; row += BERN_TILE) {
        size_t i = 0;
        for (; stride - i >= (size_t)TILE_DEPTH * LANES; i += (size_t)TILE_DEPTH * LANES)
            times_table_tile(rows, row, table + i, stride, TILE_DEPTH, out + i);
        for (; i < stride; i += LANES) times_table_tile(rows, row, table + i, stride, 1, out + i);
    }
}

TARGET static void add_powers(const double *rows, size_t count, size_t stride, const double *factors, double *totals,
                              const double *square_factors, double *squares) {
    for (size_t j = 0; j < stride; j += LANES) {
        vector sum = load(totals + j), square = load(squares + j);
        for (size_t i = 0; i < count; i++) {
            vector x = load(rows + i * stride + j);
            sum = multiply_add(splat(factors[i]), x, sum);
            square = multiply_add(square_factors[i] * x, x, square);
        }
        store(totals + j, sum);
        store(squares + j, square);
    }
}

TARGET static void add_outers(const double *rows, size_t count, size_t stride, const double *factors, double *sum) {
    for (size_t j = 0; j < stride; j += BERN_MAX_LANES) {
        for (size_t k = 0; k < stride; k += LANES) {
            vector sums[BERN_MAX_LANES];
            UNROLLED for (size_t a = 0; a < BERN_MAX_LANES; a++) sums[a] = load(sum + (j + a) * stride + k);
            for (size_t i = 0; i < count; i++) {
                const double *x = rows + i * stride;
                vector scaled = factors[i] * load(x + k);
                UNROLLED for (size_t a = 0; a < BERN_MAX_LANES; a++) sums[a] =
                    multiply_add(splat(x[j + a]), scaled, sums[a]);
            }
            UNROLLED for (size_t a = 0; a < BERN_MAX_LANES; a++) store(sum + (j + a) * stride + k, sums[a]);
        }
    }
}

TARGET static double half_reach(const double *x, size_t count, double centre) {
    vector reach[BERN_TILE] = {0}, poison[BERN_TILE] = {0}; /* 0 times an infinity or a NaN is NaN */
    size_t i = 0;
    while (count - i >= (size_t)BERN_TILE * LANES) {
        UNROLLED for (size_t a = 0; a < BERN_TILE; a++, i += LANES) {
            vector gap = magnitude(multiply_add(load(x + i), splat(0.5), splat(-centre / 2)));
            reach[a] = larger(gap, reach[a]);
            poison[a] = multiply_add(gap, splat(0), poison[a]);
        }
    }
    double most = largest(larger(larger(reach[0], reach[1]), larger(reach[2], reach[3])), 0);
    double zero = total(poison[0] + poison[1] + poison[2] + poison[3]);
    for (; i < count; i++) {
        most = fmax(most, fabs(x[i] / 2 - centre / 2));
        zero += 0 * x[i];
    }
    return most + zero;
}

TARGET static void fill(double *out, size_t count, double value) {
    size_t i = 0;
    for (; count - i >= LANES; i += LANES) store(out + i, splat(value));
    for (; i < count; i++) out[i] = value;
}

TARGET static void standardize(const double *x, size_t count, double scale, double offset, double *out) {
    size_t i = 0;
    for (; count - i >= LANES; i += LANES) store(out + i, multiply_add(load(x + i), splat(scale), splat(-offset)));
    for (; i < count; i++) out[i] = x[i] * scale - offset;
}

/* out = the sum over columns of z times its coefficient or, without coefficients, times itself. */
TARGET static inline void sum_columns(bern_block block, const double *coefficients, double *out) {
    for (size_t i = 0; i < block.length; i += (size_t)BERN_TILE * LANES) {
        vector sums[BERN_TILE] = {0};
        for (size_t j = 0; j < block.width; j++) {
            UNROLLED for (size_t a = 0; a < BERN_TILE; a++) {
                vector z = load(column(block, j) + i + a * LANES);
                sums[a] = multiply_add(z, coefficients ? splat(coefficients[j]) : z, sums[a]);
            }
        }
        UNROLLED for (size_t a = 0; a < BERN_TILE; a++) store(out + i + a * LANES, sums[a]);
    }
}

__attribute__((nonnull)) TARGET static void combine(bern_block block, const double *coefficients, double *out) {
    sum_columns(block, coefficients, out);
}

TARGET static void squares(bern_block block, double *out) { sum_columns(block, NULL, out); }

TARGET static inline void transform_tile(bern_block block, size_t row, size_t first, const double *lower,
                                         size_t stride) {
    vector sums[BERN_TILE][TILE_DEPTH] = {0};
    for (size_t k = 0; k < first + BERN_TILE; k++) {
        UNROLLED for (size_t a = 0; a < BERN_TILE; a++) {
            vector factor = splat(lower[(first + a) * stride + k]);
            UNROLLED for (size_t b = 0; b < TILE_DEPTH; b++) {
                sums[a][b] = multiply_add(factor, load(column(block, k) + row + b * LANES), sums[a][b]);
            }
        }
    }
    UNROLLED for (size_t a = 0; a < BERN_TILE; a++) {
        UNROLLED for (size_t b = 0; b < TILE_DEPTH; b++) store(column(block, first + a) + row + b * LANES, sums[a][b]);
    }
}

/* In place, so from the last column back: each new column needs only the old ones up to itself. */
TARGET static void transform(bern_block block, const double *lower, size_t stride) {
    for (size_t row = 0; row < block.length; row += (size_t)TILE_DEPTH * LANES)
        for (size_t end = bern_round_up(block.width, BERN_TILE); end > 0; end -= BERN_TILE)
            transform_tile(block, row, end - BERN_TILE, lower, stride);
}

TARGET static void add_products(bern_block block, const double *factors, double *sum) {
    for (size_t j = 0; j < block.width; j += BERN_TILE)
        add_dots(column(block, j), BERN_BLOCK_STRIDE, factors, block.length, sum + j);
}

TARGET static void weigh(bern_block block, const double *factors) {
    for (size_t j = 0; j < block.width; j += BERN_TILE) {
        for (size_t i = 0; i < block.length; i += LANES) {
            vector factor = load(factors + i);
            UNROLLED for (size_t a = 0; a < BERN_TILE; a++) {
                store(column(block, j + a) + i, load(column(block, j + a) + i) * factor);
            }
        }
    }
}

TARGET static void add_to_places(const double *rows, size_t count, size_t stride, const uint32_t *places,
                                 const double *factors, double *table) {
    for (size_t i = 0; i < count; i++) add_multiple(table + places[i] * stride, factors[i], rows + i * stride, stride);
}

TARGET static inline void add_gram_tile(bern_block block, size_t j, size_t k, double *gram, size_t stride,
                                        const double *upcoming) {
    vector sums[TILE_DEPTH][BERN_TILE] = {0};
    for (size_t i = 0; i < block.length; i += LANES) {
        __builtin_prefetch(upcoming + i, 0, 2);
        UNROLLED for (size_t a = 0; a < TILE_DEPTH; a++) {
            vector z = load(column(block, j + a) + i);
            UNROLLED for (size_t b = 0; b < BERN_TILE; b++) {
                sums[a][b] = multiply_add(z, load(column(block, k + b) + i), sums[a][b]);
            }
        }
    }
    UNROLLED for (size_t a = 0; a < TILE_DEPTH; a++) add_totals(gram + (j + a) * stride + k, sums[a]);
}

TARGET static void add_gram(bern_block block, double *gram, size_t stride, const double *const *upcoming,
                            size_t count) {
    for (size_t j = 0, tile = 0; j < block.width; j += TILE_DEPTH)
        for (size_t k = 0; k <= j; k += BERN_TILE, tile++)
            add_gram_tile(block, j, k, gram, stride, tile < count ? upcoming[tile] : column(block, j));
}

/* count log(count / (trials p)), where excess = count - trials p and trials = count + others. Near the fit the logs of
 * the count and of its expectation agree to many digits, so there it is taken from the excess alone. */
TARGET static inline vector deviance_term(vector count, vector others, vector excess, vector log_p) {
    mask near = (mask)(2 * magnitude(excess) < count);
    vector ratio = only((mask)(count > 0), pick(near, -excess, others) / count);
    return -count * (vector_log1p(ratio) + only(~near, log_p));
}

/* With e = exp(-|logit|), the likelier outcome has probability 1 / (1 + e) and the other e / (1 + e): neither is ever
 * found by subtraction from 1. */
TARGET static void link_rows(bern_link_rows *rows, size_t length, bool counted, bern_link_sums *sums) {
    vector loss = {0}, half_deviance = {0}, squared_error = {0}, moved = {0};
    const vector limit = splat(BERN_SATURATED_LOGIT);
    for (size_t i = 0; i < length; i += LANES) {
        vector trials = load(rows->trials + i), successes = load(rows->successes + i), failures = trials - successes;
        mask present = (mask)(trials > 0);
        vector logit = only(present, load(rows->logit + i)), size = magnitude(logit);
        mask positive = (mask)(logit > 0), saturated = (mask)(size > limit);
        vector e = only(~saturated, vector_exp(-pick(saturated, limit, size)));
        vector log_likelier = -vector_log1p(e), likelier = 1 / (1 + e), other = e * likelier;
        vector p = pick(positive, likelier, other), q = pick(positive, other, likelier);
        vector log_p = log_likelier - only(~positive, size), log_q = log_likelier - only(positive, size);
        vector residual = successes * q - failures * p;
        store(rows->p + i, p);
        store(rows->residual + i, residual);
        store(rows->root_weight + i, vector_sqrt(trials * p * q));

        loss -= successes * log_p + failures * log_q;
        squared_error += successes * q * q + failures * p * p;
        if (counted)
            half_deviance += deviance_term(successes, failures, residual, log_p) +
                             deviance_term(failures, successes, -residual, log_q);
        vector change = load(rows->change + i), before = logit - change;
        mask idle = saturated & (mask)(pick(positive, before, -before) > limit);
        moved = larger(only(present & ~idle, magnitude(change)), moved);
    }
    sums->loss += total(loss);
    sums->half_deviance += total(counted ? half_deviance : loss);
    sums->squared_error += total(squared_error);
    sums->moved = largest(moved, sums->moved);
}

/* One log serves both outcomes: log(1 - p) is the log of the rounded difference, plus what the rounding lost. */
TARGET static void score(const uint64_t *outcomes, const uint64_t *missing, const double *probabilities, size_t words,
                         bern_score_sums *sums) {
    vector log_likelihood = {0}, squared_error = {0};
    mask trials = {0}, successes = {0}, out_of_range = {0}, lane_bit = {0};
    for (int lane = 0; lane < LANES; lane++) lane_bit[lane] = INT64_C(1) << lane;
    for (size_t i = 0; i < words * 64; i += LANES) {
        int64_t ones = (int64_t)(outcomes[i / 64] >> i % 64), gaps = missing ? (int64_t)(missing[i / 64] >> i % 64) : 0;
        vector p = load(probabilities + i);
        mask used = (mask)((lane_bit & gaps) == 0) & (mask)(magnitude(p) >= 0); /* false of NaN */
        mask success = used & (mask)((lane_bit & ones) != 0);
        p = only(used, p);
        out_of_range |= (mask)(p < 0) | (mask)(p > 1);
        vector q = 1 - p, error = pick(success, q, p);
        log_likelihood += vector_log(pick(success, p, q)) + only(~success, (1 - q) - p);
        squared_error = multiply_add(error, error, squared_error);
        trials -= used; /* a true lane is -1 */
        successes -= success;
    }
    sums->log_likelihood += total(log_likelihood);
    sums->squared_error += total(squared_error);
    for (int lane = 0; lane < LANES; lane++) {
        sums->trials += (double)trials[lane];
        sums->successes += (double)successes[lane];
        sums->out_of_range -= (double)out_of_range[lane];
    }
}

#include "numeric/kernel_beta_binomial.h"

const bern_kernel KERNEL = {
    .name = NAME,
    .usable = usable,
    .dot = dot,
    .add_multiple = add_multiple,
    .add_squares = add_squares,
    .add_dots = add_dots,
    .rotate = rotate,
    .times_table = times_table,
    .add_powers = add_powers,
    .add_outers = add_outers,
    .half_reach = half_reach,
    .fill = fill,
    .standardize = standardize,
    .combine = combine,
    .squares = squares,
    .transform = transform,
    .add_products = add_products,
    .weigh = weigh,
    .add_to_places = add_to_places,
    .add_gram = add_gram,
    .link = link_rows,
    .score = score,
    .exponentiate = exponentiate,
    .beta_binomial = beta_binomial,
};
