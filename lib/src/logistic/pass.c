#include "logistic/pass.h"

#include <math.h>

#include "logistic/work.h"

enum { MAX_SHORTENINGS = 50 };

void bern_row_logits(bern_model *m, const bern_rows *rows, const double *beta, const double *offsets, double *out) {
    bern_rows_times(m, rows, beta, out);
    for (size_t i = 0; offsets && i < rows->count; i++) out[i] += offsets[rows->first + i];
}

void bern_link(bern_model *m, size_t first, size_t count, bern_link_sums *sums) {
    const bern_design *design = &m->design;
    const bern_kernel *kernel = m->space.kernel;
    bern_link_rows *link = m->block.link;
    size_t length = bern_round_up(count, BERN_ROW_MULTIPLE);
    memcpy(link->successes, design->successes + first, count * sizeof(double));
    if (design->trials)
        memcpy(link->trials, design->trials + first, count * sizeof(double));
    else
        kernel->fill(link->trials, count, 1);
    for (size_t i = 0; (design->frequencies || design->weights) && i < count; i++) {
        double mass = bern_mass_of(design, first + i) * m->weight_scale;
        link->successes[i] *= mass;
        link->trials[i] *= mass;
    }
    kernel->fill(link->successes + count, length - count, 0);
    kernel->fill(link->trials + count, length - count, 0);
    kernel->link(link, length, design->trials != NULL, sums);
    m->work += BERN_LINK_WORK * (double)length;
}

bern_link_rows *bern_residuals(bern_model *m, const bern_rows *rows) {
    bern_link_rows *link = m->block.link;
    bern_link_sums unused = {0};
    bern_row_logits(m, rows, m->at.beta, m->design.offsets, link->logit);
    m->space.kernel->fill(link->change, rows->dense.length, 0);
    bern_link(m, rows->first, rows->count, &unused);
    return link;
}

static void accumulate(bern_model *m, bool with_gram) {
    bern_link_rows *link = m->block.link;
    m->sums = (bern_link_sums){0};
    bern_clear(m->space, m->score);
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        bern_row_logits(m, &rows, m->at.beta, m->design.offsets, link->logit);
        bern_rows_times(m, &rows, m->step, link->change);
        bern_link(m, rows.first, rows.count, &m->sums);
        bern_add_rows(m, &rows, link->residual, m->score);
        if (with_gram) bern_add_to_gram(m, &rows, link->root_weight, m->gram);
        if (m->logits) memcpy(m->logits + rows.first, link->logit, rows.count * sizeof(double));
    }
}

void bern_accumulate_score(bern_model *m) { accumulate(m, false); }

void bern_accumulate(bern_model *m) {
    bern_begin_gram(m, m->gram);
    accumulate(m, true);
    bern_end_gram(m, m->gram);
}

void bern_measure(bern_model *m, const bern_objective *objective) {
    bern_accumulate(m);
    m->measurements++;
    m->value = -m->sums.half_deviance;
    m->inflation = bern_whiten(m->space, m->gram, m->whitener);
    m->work += bern_algebra_work((double)m->space.size);
    if (objective->add_penalty && isfinite(m->inflation)) objective->add_penalty(m);
}

double bern_advance(bern_model *m, const bern_objective *objective, double floor, double safe_move) {
    bern_space s = m->space;
    double start[BERN_MAX_STRIDE], share = 1, trials = m->totals.successes + m->totals.failures;
    double rounding = 1e-13 * (fabs(floor) + sqrt(trials)) + 1e-15 * m->inflation;
    bern_copy(s, start, m->at.beta);
    for (int attempt = 0; attempt < MAX_SHORTENINGS && !m->stopped; attempt++) {
        bern_copy(s, m->at.beta, start);
        bern_add(s, m->at.beta, 1, m->step);
        bern_measure(m, objective);
        bool gained = m->sums.moved < safe_move || m->value >= floor - rounding;
        if (gained && m->inflation <= BERN_WEAK_INFLATION) return share;
        double factor = fmin(0.5, sqrt(8 / m->sums.moved)); /* halving, and faster after a wild step */
        bern_scale(s, m->step, factor);
        share *= factor;
    }
    return 0;
}
