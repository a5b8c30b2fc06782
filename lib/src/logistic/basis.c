/* A Gram matrix squares the condition number, so it cannot tell a column that is 1e-8 from the others from one that is
 * among them. But its whitener, however rough, turns the columns into better ones, whose own Gram matrix can. A few
 * such rounds are as accurate as a QR decomposition, and need no copy of the design. */
#include "logistic/basis.h"

#include <math.h>

#include "logistic/pass.h"
#include "logistic/work.h"

enum { MAX_ROUNDS = 12 };

void bern_copy_position(const bern_model *m, bern_position *to, const bern_position *from) {
    bern_copy(m->space, to->beta, from->beta);
    bern_copy_matrix(m->space, to->rotation, from->rotation);
    to->rotated = from->rotated;
}

void bern_clear_rotation(bern_model *m) {
    bern_identity(m->space, m->at.rotation);
    m->at.rotated = false;
}

bern_status bern_rebase(bern_model *m, const bern_objective *objective, double limit) {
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
        bern_measure(m, objective);
    }
    return m->stopped ? BERN_ESTOPPED : BERN_OK;
}

/* ---- Dependent terms ---- */

typedef struct {
    bern_model *m;
    const double *keep;
    double lengths[BERN_MAX_STRIDE]; /* of the standardised columns, in the balanced rows */
} rank_search;

/* The factors that cut each row to unit length. That changes no dependence among the columns, and keeps one far row
 * from making them all look alike. */
static void balance_rows(const rank_search *self, const bern_rows *rows, double *out) {
    bern_row_squares(self->m, rows, out);
    for (size_t i = 0, row = rows->first; i < rows->count; i++, row++) {
        bool counts = out[i] > 0 && bern_row_counts(&self->m->design, row) && (!self->keep || self->keep[row] != 0);
        out[i] = counts ? 1 / sqrt(out[i]) : 0;
    }
}

static void balanced_gram(const rank_search *self) {
    bern_model *m = self->m;
    double balance[BERN_BLOCK_ROWS];
    bern_begin_gram(m, m->gram);
    for (size_t first = 0; first < m->design.rows && !bern_should_stop(m); first += BERN_BLOCK_ROWS) {
        bern_rows rows = bern_standardized_rows(m, &m->source, first);
        balance_rows(self, &rows, balance);
        bern_rotate_rows(m, &rows);
        bern_add_to_gram(m, &rows, balance, m->gram);
    }
    bern_end_gram(m, m->gram);
}

/* The length of a combination of the standardised terms, from the rows themselves. */
static double balanced_length(const rank_search *self, const double *combination) {
    bern_model *m = self->m;
    double balance[BERN_BLOCK_ROWS], values[BERN_BLOCK_ROWS], sum = 0;
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        balance_rows(self, &rows, balance);
        bern_rows_times(m, &rows, combination, values);
        for (size_t i = 0; i < rows.count; i++) sum += values[i] * balance[i] * values[i] * balance[i];
    }
    return sqrt(sum);
}

/* The length under which a combination of terms 0 to j is as good as zero: 1e-11 of term j, which is the tolerance of
 * R's glm, or the rounding of its parts as they were before centring. The second finds one timestamp given in two
 * units. It is capped, so that an offset alone never costs a column its place. */
static double vanishing_length(const rank_search *self, const double *combination, size_t j) {
    const double *lengths = self->lengths;
    double own = fabs(combination[j]) * lengths[j], parts = 0;
    for (size_t k = 0; k <= j; k++)
        parts += fabs(combination[k]) * (lengths[k] + fabs(self->m->terms[k].scaling.offset) * lengths[0]);
    return fmin(1e-11 * own + 1e-14 * parts, 1e-3 * own);
}

/* A whitener's combination is at most 1 long, and a weak one may be far shorter. The next round would show that, but
 * it turns codes into dense columns; so while there are codes, the combination is measured by a pass of its own. */
static bool vanishes(const rank_search *self, const double *combination, size_t j, double inflation) {
    if (isinf(inflation)) return true;
    bool measured = inflation > BERN_WEAK_INFLATION && self->m->arrangement->coded_count > 0 && !self->m->at.rotated;
    return (measured ? balanced_length(self, combination) : 1) <= vanishing_length(self, combination, j);
}

/* Finds the next rotation, and returns the largest inflation among the terms that remain. */
static double mark_dependent_terms(const rank_search *self, bool *dependent) {
    bern_model *m = self->m;
    bern_space s = m->space;
    bool usable[BERN_MAX_STRIDE] = {0};
    double worst = 1;
    bern_copy_matrix(s, m->next_rotation, m->at.rotation);
    for (size_t j = 0; j < s.size; j++) {
        if (dependent[j]) continue;
        double *combination = m->next_rotation + j * s.stride;
        double inflation = bern_whiten_row(s, m->gram, usable, j, m->whitener);
        bern_upper_times(s, m->at.rotation, m->whitener + j * s.stride, combination);
        dependent[j] = vanishes(self, combination, j, inflation);
        usable[j] = !dependent[j] && inflation <= BERN_WEAK_INFLATION;
        if (!dependent[j]) worst = fmax(worst, inflation);
    }
    m->work += 2 * bern_algebra_work((double)s.size);
    return worst;
}

double bern_find_dependent(bern_model *m, const double *keep, bool *dependent) {
    bern_space s = m->space;
    rank_search self = {.m = m, .keep = keep};
    memset(dependent, 0, s.size * sizeof *dependent);
    bern_clear_rotation(m);
    for (int round = 0; round < MAX_ROUNDS; round++) {
        balanced_gram(&self);
        for (size_t j = 0; round == 0 && j < s.size; j++) self.lengths[j] = sqrt(m->gram[j * s.stride + j]);
        double inflation = mark_dependent_terms(&self, dependent);
        bern_copy_matrix(s, m->at.rotation, m->next_rotation);
        m->at.rotated = true;
        if (inflation <= m->start_inflation) break;
    }
    double magnification = 1;
    for (size_t j = 0; j < s.size; j++) {
        if (dependent[j]) continue;
        double parts = 0;
        for (size_t k = 0; k <= j; k++) parts += fabs(m->at.rotation[j * s.stride + k]) * self.lengths[k];
        magnification = fmax(magnification, parts);
    }
    return magnification;
}

void bern_trim_combination(const bern_model *m, double *combination) {
    double largest = 0;
    for (size_t k = 0; k < m->space.size; k++) largest = fmax(largest, fabs(combination[k]));
    for (size_t k = 0; k < m->space.size; k++)
        if (fabs(combination[k]) <= 1e-9 * largest) combination[k] = 0;
}

/* ---- The caller's terms ---- */

double bern_uncentred(const bern_model *m, const double *combination) {
    double intercept = combination[0];
    for (size_t k = 1; k < m->space.size; k++) intercept -= combination[k] * m->terms[k].scaling.offset;
    return intercept;
}

void bern_contrast(const bern_model *m, size_t place, double *out) {
    bern_clear(m->space, out);
    for (size_t i = place; i < m->space.size; i++) {
        const double *row = m->at.rotation + i * m->space.stride;
        out[i] = place == 0 ? bern_uncentred(m, row) : row[place];
    }
}
