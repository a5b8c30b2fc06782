#include "logistic/sandwich.h"

#include <math.h>

#include "logistic/pass.h"
#include "logistic/work.h"

double bern_count_units(bern_model *m) {
    const bern_design *design = &m->design;
    bool *seen = m->scratch.sandwich.seen;
    double units = 0;
    if (design->clusters) memset(seen, 0, design->cluster_count * sizeof *seen);
    for (size_t i = 0; i < design->rows; i++) {
        if (!bern_row_counts(design, i)) continue;
        if (!design->clusters) {
            units += bern_frequency_of(design, i);
        } else if (!seen[design->clusters[i]]) {
            seen[design->clusters[i]] = true;
            units++;
        }
    }
    return units;
}

/* A row that occurred f times is f units, each with 1 / f of its residual. */
static void sum_squares_of_rows(bern_model *m, double *meat) {
    bern_begin_gram(m, meat);
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        double *residuals = bern_residuals(m, &rows)->residual;
        for (size_t i = 0; m->design.frequencies && i < rows.count; i++)
            residuals[i] /= sqrt(fmax(m->design.frequencies[rows.first + i], 1));
        bern_add_to_gram(m, &rows, residuals, meat);
    }
    bern_end_gram(m, meat);
}

/* The scores of `count` clusters from `first` on. */
static void total_clusters(bern_model *m, size_t first, size_t count, double *totals) {
    memset(totals, 0, count * m->space.stride * sizeof *totals);
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        const double *residuals = bern_residuals(m, &rows)->residual;
        for (size_t i = 0; i < rows.count; i++) {
            size_t cluster = m->design.clusters[rows.first + i];
            if (cluster >= first && cluster < first + count)
                bern_add_row(m, &rows, i, residuals[i], totals + (cluster - first) * m->space.stride);
        }
    }
}

static void add_squares(bern_model *m, const double *totals, size_t count, double *meat) {
    bern_space s = m->space;
    for (size_t first = 0; first < count && !bern_should_stop(m); first += BERN_BLOCK_ROWS) {
        size_t filled = bern_block_count(count, first);
        bern_block block = {m->block.cells, s.size, bern_round_up(filled, BERN_ROW_MULTIPLE)};
        for (size_t j = 0; j < bern_round_up(s.size, BERN_TILE); j++)
            for (size_t i = 0; i < block.length; i++)
                block.cells[j * BERN_BLOCK_STRIDE + i] = i < filled ? totals[(first + i) * s.stride + j] : 0;
        s.kernel->add_gram(block, meat, s.stride, NULL, 0);
        m->work += (double)block.length * bern_matrix_work((double)s.size, 0);
    }
}

static void sum_squares_of_clusters(bern_model *m, double *meat) {
    size_t clusters = m->design.cluster_count, capacity = m->scratch.sandwich.capacity;
    bern_clear_matrix(m->space, meat);
    for (size_t first = 0; first < clusters && !m->stopped; first += capacity) {
        size_t count = clusters - first < capacity ? clusters - first : capacity;
        total_clusters(m, first, count, m->scratch.sandwich.totals);
        add_squares(m, m->scratch.sandwich.totals, count, meat);
    }
}

/* With M the whitener, C = M'M. So if M B M' = R'R, the factor is R M. */
void bern_find_sandwich(bern_model *m, double units) {
    bern_space s = m->space;
    double *meat = m->scratch.sandwich.meat, *root = m->scratch.sandwich.product;
    if (m->design.clusters)
        sum_squares_of_clusters(m, meat);
    else
        sum_squares_of_rows(m, meat);
    bern_congruent(s, m->whitener, meat, root);
    bern_lower_root(s, root);
    bern_lower_product(s, root, m->whitener, m->errors.factor);
    for (size_t j = 0; j < s.size; j++) bern_scale(s, m->errors.factor + j * s.stride, sqrt(units / (units - 1)));
    m->work += 4 * bern_algebra_work((double)s.size);
}
