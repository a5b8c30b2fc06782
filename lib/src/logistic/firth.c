#include "logistic/firth.h"

#include <math.h>

#include "logistic/basis.h"
#include "logistic/newton.h"
#include "logistic/pass.h"
#include "logistic/restarts.h"
#include "logistic/work.h"

/* The gradient is the sum of h (1/2 - p) z, where h = w z'(Z'WZ)^-1 z is the leverage of a row. The determinant is
 * taken in the standardised basis, so that a rotation leaves the value as it was. */
static void add_penalty(bern_model *m) {
    bern_space s = m->space;
    bern_covariance inverse = {m->whitener, m->inverse_information};
    double factors[BERN_BLOCK_ROWS];
    if (inverse.square) bern_lower_square(s, inverse.factor, inverse.square);
    bern_clear(s, m->penalty_score);
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        const bern_link_rows *link = bern_residuals(m, &rows);
        bern_row_variances(m, &rows, inverse, factors);
        for (size_t i = 0; i < rows.dense.length; i++)
            factors[i] = link->root_weight[i] * factors[i] * link->root_weight[i] * (0.5 - link->p[i]);
        bern_add_rows(m, &rows, factors, m->penalty_score);
    }
    bern_add(s, m->score, 1, m->penalty_score);
    for (size_t j = 0; j < s.size; j++)
        m->value -= log(m->whitener[j * s.stride + j] * m->at.rotation[j * s.stride + j]);
}

const bern_objective bern_firth_likelihood = {.add_penalty = add_penalty};

static void try_plain_likelihood(bern_model *m) {
    m->separated = bern_maximize(m) == BERN_ESEPARATION;
    m->separated_completely = m->separated;
    for (size_t j = 0; j < m->space.size; j++)
        if (!bern_coefficient_at(m, j)->infinite) m->separated_completely = false;
}

/* Maximises from `at`, and keeps the higher of that result and the best so far. */
static bern_status keep_higher_maximum(bern_ascent *ascent) {
    bern_model *m = ascent->m;
    double value = ascent->maximum.value;
    bern_status status = bern_maximize_freely(ascent);
    if (isinf(value)) return status;
    if (status == BERN_OK && m->value >= value - 1e-9 * (1 + fabs(value))) return BERN_OK;
    bern_copy_position(m, &m->at, &m->scratch.ascent.maximum);
    return bern_maximize_freely(ascent);
}

/* There may be several local maxima: one far row makes one near the null model, where that row keeps its weight. So the
 * search starts both from where the plain likelihood leads and from there, and then from further points. */
bern_status bern_maximize_firth(bern_model *m) {
    bern_ascent ascent = {.m = m, .objective = &bern_firth_likelihood, .maximum.value = -INFINITY};
    try_plain_likelihood(m);
    if (bern_maximize_freely(&ascent) == BERN_OK) bern_mark_maximum(&ascent);
    bern_move_to_null(m);
    m->iterations = 0;
    bern_status status = keep_higher_maximum(&ascent);
    if (status != BERN_OK) return status;

    unsigned iterations = m->iterations;
    bern_mark_maximum(&ascent);
    if (!bern_find_higher_maximum(&ascent, 0, ascent.maximum.value, false))
        bern_copy_position(m, &m->at, &m->scratch.ascent.maximum);
    status = keep_higher_maximum(&ascent);
    m->iterations = iterations;
    return status;
}
