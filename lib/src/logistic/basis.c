/* Rotating the working basis, finding collinear terms, and the way back to the caller's terms.
 *
 * A Gram matrix squares the condition number, so it cannot tell a column that is 1e-8 from the others from one that is
 * among them. But its whitener, however rough, turns the columns into better ones, whose own Gram matrix can. A few
 * such rounds are as accurate as a QR decomposition, and need no copy of the design. */
#include <math.h>

#include "logistic/model.h"

enum { MAX_ROUNDS = 12 };

void bern_copy_position(const bern_model *m, bern_position *to, const bern_position *from) {
    bern_copy(m->space, to->beta, from->beta);
    bern_copy_matrix(m->space, to->rotation, from->rotation);
    to->rotated = from->rotated;
}

bern_status bern_rebase(bern_model *m, bern_penalty penalty, double limit) {
    bern_space s = m->space;
    for (int round = 0; !m->stopped && m->inflation > limit; round++) {
        if (round == MAX_ROUNDS || isinf(m->inflation)) return BERN_ENOCONVERGE;
        for (size_t j = s.size; j-- > 0;) {
            double row[BERN_MAX_STRIDE];
            bern_upper_times(s, m->at.rotation, m->whitener + j * s.stride, row);
            bern_copy(s, m->at.rotation + j * s.stride, row);
        }
        m->at.rotated = true;
        bern_upper_solve(s, m->whitener, m->at.beta);
        bern_upper_solve(s, m->whitener, m->step);
        bern_measure(m, penalty);
    }
    return m->stopped ? BERN_ESTOPPED : BERN_OK;
}

/* The Gram matrix of the rows, each cut to unit length. That changes no dependence among the columns, and keeps one far
 * row from making them all look alike. */
static void balanced_gram(bern_model *m, const double *keep) {
    const bern_design *design = &m->design;
    bern_space s = m->space;
    double *weight = m->rows->root_weight, unused[BERN_MAX_STRIDE] = {0};
    bern_clear_matrix(s, m->gram);
    for (size_t first = 0; first < design->rows && !bern_should_stop(m, 0); first += BERN_BLOCK_ROWS) {
        bern_block block = bern_standardized_block(m, design->columns, design->rows, first);
        s.kernel->squares(block, weight);
        for (size_t i = 0; i < bern_block_count(design->rows, first); i++) {
            bool counts = weight[i] > 0 && bern_trials_of(design, first + i) > 0 && (!keep || keep[first + i] != 0);
            weight[i] = counts ? 1 / sqrt(weight[i]) : 0;
        }
        s.kernel->weigh(block, weight, weight, unused);
        if (m->at.rotated) s.kernel->transform(block, m->at.rotation, s.stride);
        s.kernel->add_gram(block, m->gram, s.stride, NULL, 0);
    }
}

/* Whether a combination of terms 0 to j, known to be at most 1 long, is as good as zero: under 1e-11 of term j, which
 * is the tolerance of R's glm, or within the rounding of its parts as they were before centring. The second test finds
 * one timestamp given in two units. It is capped, so that an offset alone never costs a column its place. */
static bool vanishes(const bern_model *m, const double *combination, const double *lengths, size_t j) {
    double own = fabs(combination[j]) * lengths[j], parts = 0;
    for (size_t k = 0; k <= j; k++)
        parts += fabs(combination[k]) * (lengths[k] + fabs(m->terms[k].offset) * lengths[0]);
    return fmin(1e-11 * own + 1e-14 * parts, 1e-3 * own) >= 1;
}

/* Writes the next rotation to spare[0], and returns the largest inflation among the terms that remain. */
static double sift_terms(bern_model *m, const double *lengths, bool *dependent) {
    bern_space s = m->space;
    bool usable[BERN_MAX_STRIDE] = {0};
    double worst = 1;
    bern_copy_matrix(s, m->spare[0], m->at.rotation);
    for (size_t j = 0; j < s.size; j++) {
        if (dependent[j]) continue;
        double *combination = m->spare[0] + j * s.stride;
        double inflation = bern_whiten_row(s, m->gram, usable, j, m->whitener);
        bern_upper_times(s, m->at.rotation, m->whitener + j * s.stride, combination);
        dependent[j] = isinf(inflation) || vanishes(m, combination, lengths, j);
        usable[j] = !dependent[j] && inflation <= BERN_WEAK_INFLATION;
        if (!dependent[j]) worst = fmax(worst, inflation);
    }
    return worst;
}

double bern_find_dependent(bern_model *m, const double *keep, bool *dependent) {
    bern_space s = m->space;
    double lengths[BERN_MAX_STRIDE] = {0}, magnification = 1;
    memset(dependent, 0, s.size * sizeof *dependent);
    bern_identity(s, m->at.rotation);
    m->at.rotated = false;
    for (int round = 0; round < MAX_ROUNDS; round++) {
        balanced_gram(m, keep);
        for (size_t j = 0; round == 0 && j < s.size; j++) lengths[j] = sqrt(m->gram[j * s.stride + j]);
        double inflation = sift_terms(m, lengths, dependent);
        bern_copy_matrix(s, m->at.rotation, m->spare[0]);
        m->at.rotated = true;
        if (inflation <= BERN_SAFE_INFLATION / 100) break;
    }
    for (size_t j = 0; j < s.size; j++) {
        double parts = 0;
        for (size_t k = 0; !dependent[j] && k <= j; k++) parts += fabs(m->at.rotation[j * s.stride + k]) * lengths[k];
        magnification = fmax(magnification, parts);
    }
    return magnification;
}

double bern_uncentred(const bern_model *m, const double *combination) {
    double intercept = combination[0];
    for (size_t k = 1; k < m->space.size; k++) intercept -= combination[k] * m->terms[k].offset;
    return intercept;
}

void bern_contrast(const bern_model *m, size_t j, double *out) {
    bern_clear(m->space, out);
    for (size_t i = j; i < m->space.size; i++) {
        const double *row = m->at.rotation + i * m->space.stride;
        out[i] = j == 0 ? bern_uncentred(m, row) : row[j];
    }
}
