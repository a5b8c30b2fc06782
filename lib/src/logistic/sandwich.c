#include "logistic/sandwich.h"

#include "logistic/pass.h"
#include "logistic/units.h"
#include "logistic/work.h"
#include "numeric/lanczos.h"

/* Where a cluster's leverages add up to no more than this, each is taken as half their sum. That moves an error by at
 * most a quarter of it. */
#define SMALL_TRACE 0.01

/* A unit whose leverages add up to less changes nothing, and the inverse of its trace could overflow. */
#define LEAST_TRACE 1e-250

/* A leverage under 1e-10 of the unit's sum is only rounding error. */
#define ROUNDING 1e-10

/* Past this, the fit carries so much of one unit into the others' residuals that their small leverages matter too. */
#define HIGH_LEVERAGE (1.0 / 3)

/* ---- Rows ---- */

/* Sets each row's information, its residual as its factor, and each unit's sum of leverages as its bound. */
static void measure_rows(bern_model *m) {
    const bern_design *design = &m->design;
    bern_sampling *units = m->units;
    bern_covariance inverse = {m->whitener, m->inverse_information};
    double variances[BERN_BLOCK_ROWS];
    if (inverse.square) bern_lower_square(m->space, inverse.factor, inverse.square);
    memset(units->bounds, 0, bern_unit_numbers(design) * sizeof *units->bounds);
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        const bern_link_rows *link = bern_residuals(m, &rows);
        bern_row_variances(m, &rows, inverse, variances);
        for (size_t i = 0, row = rows.first; i < rows.count; i++, row++) {
            double copies = bern_copies_of(design, row), share = copies > 1 ? 1 / copies : 1;
            units->information[row] = link->root_weight[i] * link->root_weight[i] * share;
            units->factors[row] = link->residual[i] * share;
            units->bounds[bern_unit_of(design, row)] += units->information[row] * variances[i];
        }
    }
}

/* Of one copy of a row. */
static double trials_of(const bern_design *design, size_t row) {
    return bern_trials_of(design, row) * (design->clusters ? bern_frequency_of(design, row) : 1);
}

/* By moments: the sum over units of (sum of (y - n p) / sqrt(v))^2 / N - 1, over that of N - 1, for N trials. */
static double estimate_correlation(const bern_model *m) {
    const bern_sampling *units = m->units;
    double excess = 0, pairs = 0;
    if (units->count == m->totals.successes + m->totals.failures) return 0;
    for (size_t unit = 0; unit < bern_unit_numbers(&m->design); unit++) {
        const uint32_t *first = units->order + units->starts[unit], *end = units->order + units->starts[unit + 1];
        if (first == end) continue;
        double sum = 0, trials = 0, copies = bern_copies_of(&m->design, *first);
        for (const uint32_t *row = first; row < end; row++) {
            double n = trials_of(&m->design, *row), scale = bern_correlated_part(m, *row);
            if (scale > 0) sum += units->factors[*row] * n / scale;
            trials += n;
        }
        excess += copies * (sum * sum / trials - 1);
        pairs += copies * (trials - 1);
    }
    return fmin(fmax(excess / pairs, 0), 1);
}

/* A bound on the working covariance F of a unit's score, as a multiple of its G. */
static double design_effect_of(const bern_model *m, size_t unit) {
    const bern_sampling *units = m->units;
    double heaviest = 0, total = 0;
    for (size_t at = units->starts[unit]; at < units->starts[unit + 1]; at++) {
        double weight = bern_weight_of(m, units->order[at]);
        heaviest = weight > heaviest ? weight : heaviest;
        total += weight * trials_of(&m->design, units->order[at]);
    }
    return (1 - units->correlation) * heaviest + units->correlation * total;
}

/* Over the units, weighted by their leverages. */
static double mean_design_effect(const bern_model *m) {
    const bern_sampling *units = m->units;
    double sum = 0;
    for (size_t unit = 0; unit < bern_unit_numbers(&m->design); unit++)
        if (units->bounds[unit] > 0)
            sum += bern_copies_of(&m->design, units->order[units->starts[unit]]) * units->bounds[unit] *
                   design_effect_of(m, unit);
    return sum / (double)m->space.size;
}

/* ---- One unit's matrix ---- */

/* The sum over a unit's rows of a multiple of z z'. A unit that fits one block stays as rows, and a longer one is
 * summed into the model's Gram matrix. */
typedef struct {
    bern_model *m;
    bern_source source;
    bern_rows rows;
    double multiples[BERN_BLOCK_ROWS];
} unit_matrix;

typedef double row_value(const bern_model *m, size_t row);

static double information_of(const bern_model *m, size_t row) { return m->units->information[row]; }
static double residual_of(const bern_model *m, size_t row) { return m->units->factors[row]; }

static bool is_summed(const unit_matrix *self) { return self->source.data.rows > BERN_BLOCK_ROWS; }

static void read_values(const unit_matrix *self, row_value *value, double *out) {
    const bern_rows *rows = &self->rows;
    for (size_t i = 0; i < rows->dense.length; i++)
        out[i] = i < rows->count ? value(self->m, self->source.order[rows->first + i]) : 0;
}

/* Unless `totals` is NULL, it also finds the unit's u and s, before whitening. */
static void load_unit(unit_matrix *self, row_value *multiple, double totals[2][BERN_MAX_STRIDE]) {
    static row_value *const parts[] = {residual_of, bern_correlated_part};
    bern_model *m = self->m;
    bern_space s = m->space;
    double values[BERN_BLOCK_ROWS];
    for (size_t k = 0; totals && k < 2; k++) bern_clear(s, totals[k]);
    if (is_summed(self)) bern_begin_gram(m, m->gram);
    for (size_t first = 0; first < self->source.data.rows; first += BERN_BLOCK_ROWS) {
        self->rows = bern_working_rows(m, &self->source, first);
        for (size_t k = 0; totals && k < 2; k++) {
            read_values(self, parts[k], values);
            bern_add_rows(m, &self->rows, values, totals[k]);
        }
        read_values(self, multiple, self->multiples);
        if (!is_summed(self)) return;
        for (size_t i = 0; i < self->rows.dense.length; i++) values[i] = sqrt(self->multiples[i]);
        bern_add_to_gram(m, &self->rows, values, m->gram);
    }
    bern_end_gram(m, m->gram);
}

static void unit_times(void *context, const double *x, double *out) {
    unit_matrix *self = context;
    bern_model *m = self->m;
    bern_space s = m->space;
    double unwhitened[BERN_MAX_STRIDE], product[BERN_MAX_STRIDE], values[BERN_BLOCK_ROWS];
    bern_upper_times(s, m->whitener, x, unwhitened);
    if (is_summed(self)) {
        bern_gram_times(s, m->gram, unwhitened, product);
    } else {
        bern_rows_times(m, &self->rows, unwhitened, values);
        for (size_t i = 0; i < self->rows.dense.length; i++) values[i] *= self->multiples[i];
        bern_clear(s, product);
        bern_add_rows(m, &self->rows, values, product);
    }
    bern_lower_times(s, m->whitener, product, out);
    m->work += 4 * bern_product_work((double)s.size);
}

/* ---- One unit's leverages ---- */

typedef struct {
    size_t count;
    double values[BERN_MAX_STRIDE], *vectors;
} eigenpairs;

static double largest_of(const eigenpairs *found) {
    double largest = 0;
    for (size_t e = 0; e < found->count; e++) largest = fmax(largest, found->values[e]);
    return largest;
}

/* (I - G)^(-1/2) u = u + G h, and G h is a sum over the rows, so it is made by adding w n v z'h to each residual. */
static void adjust_residuals(unit_matrix *self, const eigenpairs *found, const double *score) {
    bern_model *m = self->m;
    bern_space s = m->space;
    double h[BERN_MAX_STRIDE], unwhitened[BERN_MAX_STRIDE], changes[BERN_BLOCK_ROWS];
    bern_clear(s, h);
    for (size_t e = 0; e < found->count; e++) {
        const double *vector = found->vectors + e * s.stride;
        double factor = bern_cr2_factor(found->values[e]); /* (factor - 1) / leverage, without cancelling */
        bern_add(s, h, (factor > 0 ? factor * factor / (1 + factor) : -1) * bern_dot(s, vector, score), vector);
    }
    bern_upper_times(s, m->whitener, h, unwhitened);
    for (size_t first = 0; first < self->source.data.rows; first += BERN_BLOCK_ROWS) {
        if (is_summed(self)) self->rows = bern_working_rows(m, &self->source, first);
        bern_rows_times(m, &self->rows, unwhitened, changes);
        for (size_t i = 0; i < self->rows.count; i++) {
            size_t row = self->source.order[first + i];
            m->units->factors[row] += m->units->information[row] * changes[i];
        }
    }
}

/* With weights, the independent part of F is no multiple of G, and is kept along the unit's directions. */
static void keep_weighted_part(unit_matrix *self, const bern_kept_unit *kept) {
    bern_space s = self->m->space;
    const bern_sampling *units = self->m->units;
    const double *vectors = units->directions + kept->first * s.stride;
    double product[BERN_MAX_STRIDE];
    load_unit(self, bern_independent_part, NULL);
    for (size_t e = 0; e < kept->count; e++) {
        double *row = units->weighted_parts + (kept->first + e) * units->part_stride;
        unit_times(self, vectors + e * s.stride, product);
        for (size_t f = 0; f < kept->count; f++) row[f] = bern_dot(s, vectors + f * s.stride, product);
    }
}

static void keep_direction(bern_model *m, double leverage, const double *vector, const double *correlated) {
    bern_sampling *units = m->units;
    units->is_full = units->direction_count == units->capacity;
    if (units->is_full) return;
    units->leverages[units->direction_count] = leverage;
    units->correlated_parts[units->direction_count] = bern_dot(m->space, vector, correlated);
    bern_copy(m->space, units->directions + units->direction_count++ * m->space.stride, vector);
}

/* F_i joins a large leverage to the small ones mostly through s s'. So what is left of s is kept as one more direction,
 * with the mean of the leverages along it. */
static void keep_rest_of_correlation(unit_matrix *self, size_t first, const double *correlated) {
    bern_space s = self->m->space;
    const bern_sampling *units = self->m->units;
    double rest[BERN_MAX_STRIDE], product[BERN_MAX_STRIDE];
    bern_copy(s, rest, correlated);
    for (size_t e = first; e < units->direction_count; e++)
        bern_add(s, rest, -units->correlated_parts[e], units->directions + e * s.stride);
    double square = bern_dot(s, rest, rest);
    if (!(square > ROUNDING * bern_dot(s, correlated, correlated))) return;
    bern_scale(s, rest, 1 / sqrt(square));
    unit_times(self, rest, product);
    keep_direction(self->m, bern_dot(s, rest, product), rest, correlated);
}

/* Keeps the leverages above `floor`, and returns the largest of the others. */
static double keep_leverages(unit_matrix *self, const eigenpairs *found, double floor, const double *correlated) {
    bern_model *m = self->m;
    bern_sampling *units = m->units;
    size_t first = units->direction_count;
    double rest = 0;
    for (size_t e = 0; e < found->count; e++) {
        if (found->values[e] > floor && units->direction_count - first < self->source.data.rows)
            keep_direction(m, found->values[e], found->vectors + e * m->space.stride, correlated);
        else
            rest = fmax(rest, found->values[e]);
    }
    if (units->direction_count == first) return rest;
    if (units->floor > 0 && units->correlation > 0 && self->source.data.rows > 1)
        keep_rest_of_correlation(self, first, correlated);
    bern_kept_unit *kept = &units->kept[units->kept_count++];
    *kept =
        (bern_kept_unit){first, units->direction_count - first, bern_copies_of(&m->design, self->source.order[0]), 0};
    if (m->design.weights) keep_weighted_part(self, kept);
    return rest;
}

/* Returns the part of the trace that they leave. */
static double find_eigenpairs(unit_matrix *self, double trace, const double *score, double floor, eigenpairs *found) {
    bern_space s = self->m->space;
    found->count =
        bern_lanczos(s, (bern_symmetric){unit_times, self, trace}, score, floor, found->values, found->vectors);
    self->m->work += (double)(found->count * found->count) * (30 + 0.5 * (double)s.size);
    for (size_t e = 0; e < found->count; e++) trace -= found->values[e];
    return trace;
}

/* A high leverage h leaves only 1 - h of the unit's variance along its direction, so the small leverages matter more.
 * So while there is room, the floor falls by that factor. Returns the largest leverage that is not kept. */
static double decompose_unit(bern_model *m, size_t unit, double trace, double floor) {
    bern_space s = m->space;
    double totals[2][BERN_MAX_STRIDE], score[BERN_MAX_STRIDE], correlated[BERN_MAX_STRIDE];
    unit_matrix matrix = {.m = m, .source = bern_unit_source(m, unit)};
    eigenpairs found = {.vectors = m->scratch.sandwich.product};
    load_unit(&matrix, information_of, totals);
    bern_lower_times(s, m->whitener, totals[0], score);
    bern_lower_times(s, m->whitener, totals[1], correlated);
    double unseen = find_eigenpairs(&matrix, trace, score, floor, &found);
    double largest = largest_of(&found);
    if (largest > HIGH_LEVERAGE && m->units->floor < m->units->asked_floor) {
        floor *= fmax(1 - largest, 0);
        if (unseen > fmax(floor, ROUNDING)) find_eigenpairs(&matrix, trace, score, floor, &found);
    }
    adjust_residuals(&matrix, &found, score);
    return keep_leverages(&matrix, &found, fmax(floor, ROUNDING * trace), correlated);
}

/* ---- All units ---- */

static void scale_residuals(bern_model *m, size_t unit, double leverage) {
    bern_sampling *units = m->units;
    double factor = bern_cr2_factor(leverage);
    for (size_t at = units->starts[unit]; at < units->starts[unit + 1]; at++)
        units->factors[units->order[at]] *= factor;
}

/* A leverage h that is not kept errs in 1 / df by about h times the unit's share of the variance, and that share is
 * at most h times the unit's design effect over the mean one. */
static double floor_of_unit(double floor, double relative_effect) {
    if (floor == 0 || !(relative_effect > 1)) return floor;
    return fmax(floor * floor, floor / sqrt(relative_effect));
}

/* False if the leverages above the floor do not fit, or if one exceeds `highest`. */
static bool decompose_units(bern_model *m, double usual_floor, double highest) {
    bern_sampling *units = m->units;
    measure_rows(m);
    units->correlation = estimate_correlation(m);
    units->floor = usual_floor;
    units->has_totals = units->has_bound = units->is_full = false;
    units->kept_count = units->direction_count = 0;
    double mean_effect = mean_design_effect(m);
    for (size_t unit = 0; unit < bern_unit_numbers(&m->design) && !bern_should_stop(m); unit++) {
        double trace = units->bounds[unit], rest = trace;
        if (!(trace > LEAST_TRACE)) continue;
        size_t first = units->direction_count;
        double effect = design_effect_of(m, unit), floor = floor_of_unit(usual_floor, effect / mean_effect);
        if (trace > floor || (m->design.clusters && trace > SMALL_TRACE))
            rest = decompose_unit(m, unit, trace, floor);
        else
            scale_residuals(m, unit, m->design.clusters ? trace / 2 : trace);
        units->bounds[unit] = rest * effect;
        for (size_t e = first; e < units->direction_count; e++)
            if (units->leverages[e] > highest) return false;
        if (units->is_full) return false;
    }
    return true;
}

/* Beside a high leverage, one that is dropped errs in 1 / df by itself and not by its square. The search then starts
 * again with a far lower floor, and raises that until the leverages fit. */
void bern_find_leverages(bern_model *m, double floor) {
    m->units->asked_floor = floor;
    bool done = decompose_units(m, floor, floor > 0 ? HIGH_LEVERAGE : INFINITY);
    for (double lower = (floor > 0 ? floor : BERN_HIGHEST_FLOOR) / 16; !done; lower *= 4)
        done = decompose_units(m, lower, INFINITY);
    if (m->stopped) m->units->asked_floor = NAN;
}

/* With M the whitener and B the sum of the scores' squares, the covariance is M'(M B M')M. So if M B M' = R'R, its
 * factor is R M. */
void bern_find_sandwich(bern_model *m) {
    bern_space s = m->space;
    double *meat = m->scratch.sandwich.meat, *root = m->scratch.sandwich.product;
    bern_find_leverages(m, bern_leverage_floor(m->units->count, bern_design_terms(&m->design)));
    bern_sum_unit_squares(m, meat);
    bern_congruent(s, m->whitener, meat, root);
    bern_lower_root(s, root);
    bern_lower_product(s, root, m->whitener, m->errors.factor);
    m->work += 4 * bern_algebra_work((double)s.size);
}
