#include "logistic/firth.h"

#include <math.h>

#include "logistic/basis.h"
#include "logistic/newton.h"
#include "logistic/pass.h"
#include "logistic/ridges.h"
#include "logistic/work.h"

/* The gradient is the sum of h (1/2 - p) z, where h = w z'(Z'WZ)^-1 z is the leverage of a row. The determinant is
 * taken in the standardised basis, so that a rotation leaves the value as it was. */
void bern_add_firth_penalty(bern_model *m) {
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

static void try_plain_likelihood(bern_model *m) {
    m->separated = bern_maximize(m) == BERN_ESEPARATION;
    m->separated_completely = m->separated;
    for (size_t j = 0; j < m->space.size; j++)
        if (!bern_coefficient_at(m, j)->infinite) m->separated_completely = false;
}

/* Climbs from `at`, and keeps the higher of that top and the summit. */
static bern_status challenge_summit(bern_ascent *ascent) {
    bern_model *m = ascent->m;
    double height = ascent->summit.value;
    bern_status status = bern_climb_freely(ascent);
    if (isinf(height)) return status;
    if (status == BERN_OK && m->value >= height - 1e-9 * (1 + fabs(height))) return BERN_OK;
    bern_copy_position(m, &m->at, &m->scratch.ascent.summit);
    return bern_climb_freely(ascent);
}

/* There may be several local maxima: one far row makes one near the null model, where that row keeps its weight. So the
 * climb starts both from where the plain likelihood leads and from there, and then from the starts of a ridge search.
 */
bern_status bern_maximize_firth(bern_model *m) {
    bern_ascent ascent = {.m = m, .objective = &bern_firth_likelihood, .summit.value = -INFINITY};
    try_plain_likelihood(m);
    if (bern_climb_freely(&ascent) == BERN_OK) bern_mark_summit(&ascent);
    bern_move_to_null(m);
    m->iterations = 0;
    bern_status status = challenge_summit(&ascent);
    if (status != BERN_OK) return status;

    unsigned iterations = m->iterations;
    bern_mark_summit(&ascent);
    if (!bern_find_higher_ridge(&ascent, 0, ascent.summit.value, false))
        bern_copy_position(m, &m->at, &m->scratch.ascent.summit);
    status = challenge_summit(&ascent);
    m->iterations = iterations;
    return status;
}
