/* Passes over the rows, a block at a time. */
#include <math.h>

#include "logistic/model.h"

#define WORK_BETWEEN_ASKS 5e7

bool bern_should_stop(bern_model *m, double work) {
    m->work += work;
    if (m->work > WORK_BETWEEN_ASKS && !m->stopped) {
        m->work = 0;
        m->stopped = bern_stop_asked(m->stop);
    }
    return m->stopped;
}

double bern_pass_seconds(size_t terms, size_t rows) {
    double p = (double)terms;
    return (double)rows * (4e-9 + 4e-10 * p + 1.5e-11 * p * p) + 5e-11 * p * p * p;
}

void bern_keep_pace(bern_model *m, double passes) {
    double seconds = passes * bern_pass_seconds(m->space.size, m->design.rows);
    if (m->most_seconds > 0 && seconds > m->most_seconds) m->forecast_seconds = seconds, m->stopped = true;
}

bern_block bern_standardized_block(bern_model *m, const double *const *columns, size_t rows, size_t first) {
    const bern_kernel *kernel = m->space.kernel;
    size_t count = bern_block_count(rows, first), intercept = m->design.intercept;
    bern_block block = {m->cells, m->space.size, bern_round_up(count, BERN_ROW_MULTIPLE)};
    for (size_t j = 0; j < bern_round_up(block.width, BERN_TILE); j++) {
        double *out = block.cells + j * BERN_BLOCK_STRIDE;
        if (j < intercept) {
            kernel->fill(out, count, 1);
        } else if (j < block.width) {
            bern_term term = m->terms[j];
            kernel->standardize(columns[term.index - intercept] + first, count, term.scale, term.offset, out);
        }
        size_t filled = j < block.width ? count : 0;
        if (filled < block.length) kernel->fill(out + filled, block.length - filled, 0);
    }
    m->work += (double)(block.length * (block.width + 20) * (block.width + 20));
    return block;
}

bern_block bern_working_block(bern_model *m, const double *const *columns, size_t rows, size_t first) {
    bern_block block = bern_standardized_block(m, columns, rows, first);
    if (m->at.rotated) m->space.kernel->transform(block, m->at.rotation, m->space.stride);
    return block;
}

/* The block at `first`, with `m->rows` filled in for it. */
static bern_block linked_block(bern_model *m, size_t first, bern_link_sums *sums) {
    const bern_design *design = &m->design;
    const bern_kernel *kernel = m->space.kernel;
    bern_link_rows *rows = m->rows;
    bern_block block = bern_working_block(m, design->columns, design->rows, first);
    size_t count = bern_block_count(design->rows, first);
    memcpy(rows->successes, design->successes + first, count * sizeof(double));
    if (design->trials)
        memcpy(rows->trials, design->trials + first, count * sizeof(double));
    else
        kernel->fill(rows->trials, count, 1);
    kernel->fill(rows->successes + count, block.length - count, 0);
    kernel->fill(rows->trials + count, block.length - count, 0);
    kernel->combine(block, m->at.beta, rows->logit);
    kernel->combine(block, m->step, rows->change);
    kernel->link(rows, block.length, design->trials != NULL, sums);
    return block;
}

/* Where the block at `first` lies in memory, if it is a whole one. */
static size_t list_upcoming(const bern_model *m, size_t first, const double **out) {
    const bern_design *design = &m->design;
    size_t count = 0;
    if (first + BERN_BLOCK_ROWS > design->rows) return 0;
    out[count++] = design->successes + first;
    for (size_t j = design->intercept; j < m->space.size; j++)
        out[count++] = design->columns[m->terms[j].index - design->intercept] + first;
    return count;
}

void bern_accumulate(bern_model *m) {
    bern_space s = m->space;
    m->sums = (bern_link_sums){0};
    bern_clear(s, m->score);
    bern_clear_matrix(s, m->gram);
    for (size_t first = 0; first < m->design.rows && !bern_should_stop(m, 0); first += BERN_BLOCK_ROWS) {
        bern_block block = linked_block(m, first, &m->sums);
        s.kernel->weigh(block, m->rows->residual, m->rows->root_weight, m->score);
        const double *upcoming[BERN_MAX_STRIDE];
        s.kernel->add_gram(block, m->gram, s.stride, upcoming, list_upcoming(m, first + BERN_BLOCK_ROWS, upcoming));
        if (m->row_values)
            memcpy(m->row_values + first, m->rows->logit, bern_block_count(m->design.rows, first) * sizeof(double));
    }
}

/* Firth's penalty is log det(Z'WZ) / 2, and its gradient the sum of h (1/2 - p) z, where h = w |M z|^2 is the leverage
 * of a row. The determinant is taken in the standardised basis, so that a rotation leaves the value as it was. */
static void add_firth_penalty(bern_model *m) {
    bern_space s = m->space;
    bern_link_rows *rows = m->rows;
    bern_link_sums unused = {0};
    double whitened[BERN_MAX_STRIDE], lengths[BERN_BLOCK_ROWS];
    bern_clear(s, whitened);
    for (size_t first = 0; first < m->design.rows && !bern_should_stop(m, 0); first += BERN_BLOCK_ROWS) {
        bern_block block = linked_block(m, first, &unused);
        s.kernel->transform(block, m->whitener, s.stride);
        s.kernel->squares(block, lengths);
        for (size_t i = 0; i < block.length; i++)
            rows->residual[i] = rows->root_weight[i] * lengths[i] * rows->root_weight[i] * (0.5 - rows->p[i]);
        s.kernel->weigh(block, rows->residual, rows->root_weight, whitened);
    }
    bern_lower_solve(s, m->whitener, whitened, m->penalty_score);
    bern_add(s, m->score, 1, m->penalty_score);
    for (size_t j = 0; j < s.size; j++)
        m->value -= log(m->whitener[j * s.stride + j] * m->at.rotation[j * s.stride + j]);
}

void bern_measure(bern_model *m, bern_penalty penalty) {
    m->passes += penalty == BERN_PENALTY_FIRTH ? 2 : 1;
    bern_accumulate(m);
    m->value = -m->sums.half_deviance;
    m->inflation = bern_whiten(m->space, m->gram, m->whitener);
    if (penalty == BERN_PENALTY_FIRTH && isfinite(m->inflation)) add_firth_penalty(m);
}
