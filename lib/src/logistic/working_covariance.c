#include "logistic/working_covariance.h"

#include "logistic/units.h"
#include "logistic/work.h"

/* ---- Matrices ---- */

/* The sum of the F_i's independent or correlated parts, each times its unit's multiple unless that is NULL. */
static void sum_parts(bern_model *m, bool correlated, const double *multiples, double *out) {
    for (size_t row = 0; row < m->design.rows; row++) {
        double factor = correlated ? bern_correlated_part(m, row) : sqrt(bern_independent_part(m, row));
        m->units->factors[row] = multiples ? factor * sqrt(multiples[bern_unit_of(&m->design, row)]) : factor;
    }
    (correlated ? bern_sum_unit_squares : bern_sum_row_squares)(m, m->gram);
    bern_congruent(m->space, m->whitener, m->gram, out);
    bern_mirror(m->space, out);
    m->work += 2 * bern_algebra_work((double)m->space.size);
}

/* From the sum of the independent parts, which may be in `out` itself. */
static void mix_in_correlation(bern_model *m, const double *independent, const double *multiples, double *out) {
    bern_space s = m->space;
    double rho = m->units->correlation, *correlated = m->next_rotation;
    s.kernel->standardize(independent, s.stride * s.stride, 1 - rho, 0, out);
    if (rho == 0) return;
    sum_parts(m, true, multiples, correlated);
    s.kernel->add_multiple(out, rho, correlated, s.stride * s.stride);
}

const double *bern_total_covariance(bern_model *m, bool correlated) {
    bern_sampling *units = m->units;
    if (!units->has_totals) {
        if (m->design.weights)
            sum_parts(m, false, NULL, units->independent_total);
        else
            bern_identity(m->space, units->independent_total);
        mix_in_correlation(m, units->independent_total, NULL, units->total);
        units->has_totals = !m->stopped;
    }
    return correlated ? units->total : units->independent_total;
}

/* c'F_i c is at most c'c times the unit's bound b, so the sum of its squares is at most c'c c'(the sum of b F_i)c. */
double bern_squared_variances_bound(bern_model *m, const double *contrast) {
    bern_sampling *units = m->units;
    if (!units->has_bound) {
        sum_parts(m, false, units->bounds, units->bound_total);
        mix_in_correlation(m, units->bound_total, units->bounds, units->bound_total);
        units->has_bound = !m->stopped;
    }
    return bern_dot(m->space, contrast, contrast) * bern_quadratic_form(m->space, units->bound_total, contrast);
}

/* ---- Passes ---- */

/* Makes the units' `table` the matrix whose product with a row in the working basis is z'c for each contrast. Returns
 * the space of those products. */
static bern_space tabulate_contrasts(bern_model *m, size_t count) {
    bern_space s = m->space, products = bern_space_of(s.kernel, count);
    double unwhitened[BERN_MAX_STRIDE], *table = m->units->table;
    memset(table, 0, s.stride * products.stride * sizeof *table);
    for (size_t a = 0; a < count; a++) {
        bern_upper_times(s, m->whitener, m->units->contrasts + a * s.stride, unwhitened);
        for (size_t j = 0; j < s.size; j++) table[j * products.stride + a] = unwhitened[j];
    }
    m->work += (double)count * bern_product_work((double)s.size) + (double)m->totals.rows * (15 + 0.1 * (double)count);
    return products;
}

/* A walk with the products of each row and the `table`. They are made a stretch at a time, which stays in the cache. */
enum { STRETCH_ELEMENTS = 2048 };
_Static_assert(STRETCH_ELEMENTS >= BERN_TILE * BERN_MAX_STRIDE, "a stretch has a tile of rows or more");

typedef struct {
    bern_unit_walk run;
    const double *products; /* of the run */
    double independent_parts[BERN_BLOCK_ROWS];
    _Alignas(BERN_MAX_LANES * sizeof(double)) double room[STRETCH_ELEMENTS];
} product_walk;

static bool walk_products(bern_model *m, size_t stride, product_walk *walk) {
    bern_unit_walk *run = &walk->run;
    if (run->visited == 0)
        for (run->stretch = BERN_BLOCK_ROWS; run->stretch * stride > STRETCH_ELEMENTS;) run->stretch /= 2;
    if (!bern_walk(m, run)) return false;
    size_t done = run->first & (run->stretch - 1), left = run->block.count - run->first;
    if (done == 0)
        bern_rows_times_table(m, &run->block, run->first, left < run->stretch ? left : run->stretch, m->units->table,
                              stride, walk->room);
    walk->products = walk->room + done * stride;
    for (size_t i = 0; i < run->count; i++) walk->independent_parts[i] = bern_independent_part(m, run->rows[i]);
    return true;
}

void bern_sum_squared_variances(bern_model *m, size_t count, double *correlated, double *independent) {
    const bern_kernel *kernel = m->space.kernel;
    bern_space p = tabulate_contrasts(m, count);
    double rho = m->units->correlation, correlated_parts[BERN_BLOCK_ROWS] = {0};
    _Alignas(BERN_MAX_LANES * sizeof(double)) double variances[BERN_MAX_STRIDE] = {0}, totals[BERN_MAX_STRIDE] = {0};
    bern_clear(p, correlated);
    bern_clear(p, independent);
    for (product_walk walk = {0}; walk_products(m, p.stride, &walk);) {
        const bern_unit_walk *run = &walk.run;
        for (size_t i = 0; rho > 0 && i < run->count; i++) correlated_parts[i] = bern_correlated_part(m, run->rows[i]);
        kernel->add_powers(walk.products, run->count, p.stride, correlated_parts, totals, walk.independent_parts,
                           variances);
        if (!run->ends_unit) continue;
        double copies = bern_copies_of(&m->design, run->rows[0]);
        kernel->add_squares(independent, copies, variances, count);
        if (rho > 0) {
            kernel->standardize(variances, p.stride, 1 - rho, 0, variances);
            kernel->add_squares(variances, rho, totals, count);
            kernel->add_squares(correlated, copies, variances, count);
            kernel->fill(totals, p.stride, 0);
        }
        kernel->fill(variances, p.stride, 0);
    }
    if (rho == 0) bern_copy(p, correlated, independent);
}

void bern_add_moments(bern_moments *sum, double times, const double *matrix, size_t size, size_t stride) {
    double trace = 0, diagonal = 0, mirrored = 0;
    for (size_t a = 0; a < size; a++) {
        double own = matrix[a * stride + a];
        trace += own;
        diagonal += own * own;
        for (size_t b = 0; b < a; b++) mirrored += matrix[a * stride + b] * matrix[b * stride + a];
    }
    sum->same += times * 2 * diagonal;
    sum->mixed += times * (2 * mirrored + trace * trace - diagonal);
}

bern_moments bern_sum_moments(bern_model *m, size_t count) {
    const bern_kernel *kernel = m->space.kernel;
    bern_space p = tabulate_contrasts(m, count);
    double squares[BERN_MOST_JOINT], matrix[BERN_MOST_JOINT * BERN_MOST_JOINT] = {0};
    bern_moments sum = {0};
    for (product_walk walk = {0}; walk_products(m, p.stride, &walk);) {
        double copies = bern_copies_of(&m->design, walk.run.rows[0]);
        if (!m->design.clusters) {
            /* The matrix has rank one, so its moments follow from its diagonal. */
            kernel->fill(squares, p.stride, 0);
            kernel->add_squares(squares, walk.independent_parts[0], walk.products, count);
            double trace = 0, diagonal = bern_dot(p, squares, squares);
            for (size_t a = 0; a < count; a++) trace += squares[a];
            sum.same += copies * 2 * diagonal;
            sum.mixed += copies * 2 * (trace * trace - diagonal);
            continue;
        }
        kernel->add_outers(walk.products, walk.run.count, p.stride, walk.independent_parts, matrix);
        if (!walk.run.ends_unit) continue;
        bern_add_moments(&sum, copies, matrix, count, p.stride);
        kernel->fill(matrix, count * p.stride, 0);
    }
    return sum;
}
