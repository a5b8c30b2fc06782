#include "logistic/restarts.h"

#include <math.h>

#include "logistic/basis.h"
#include "logistic/work.h"
#include "numeric/random.h"

enum {
    SCATTER = 15,
    MEASUREMENTS_A_START = 150 /* a search that needs more is diverging, and is given up */
};

/* The first starts are these multiples of the estimate, and the rest are scattered about them. */
static const double multiples[BERN_PLAIN_STARTS] = {0, 2, 4, 8};

/* A search that ends less than this above another has found the same maximum. */
#define SAME_VALUE 1e-6

/* Adds to the step a random one, of up to SCATTER standard errors. */
static void scatter_step(const bern_ascent *ascent, bern_random *random) {
    bern_space s = ascent->m->space;
    double free_score[BERN_MAX_STRIDE], direction[BERN_MAX_STRIDE];
    bern_clear(s, free_score);
    for (size_t j = 0; j < s.size; j++) free_score[j] = bern_random_uniform(random) - 0.5;
    bern_times_inverse(ascent, free_score, direction);
    double errors = SCATTER * bern_random_uniform(random);
    bern_add(s, ascent->m->step, errors / sqrt(bern_dot(s, free_score, direction)), direction);
}

bool bern_find_higher_maximum(bern_ascent *ascent, double value, double to_beat, bool asymmetric) {
    bern_model *m = ascent->m;
    if (ascent->objective->concave || ascent->held.count == m->space.size) return false;
    double terms = (double)m->space.size;
    bern_multimodality multimodality = bern_multimodality_of((double)m->totals.rows, terms, m->separated);
    if (asymmetric && multimodality == BERN_UNLIKELY) multimodality = BERN_POSSIBLE;
    size_t starts = bern_restart_count(terms * bern_pass_work(m), multimodality);
    if (starts == 0 && multimodality != BERN_UNLIKELY) m->search_was_cut = true;
    bool found = false;
    bern_random random;
    bern_random_start(&random, 0, ascent->held.first);
    for (size_t i = 0; i < starts && !m->stopped; i++) {
        bern_hold(ascent, ascent->held);
        bern_add(m->space, m->step, multiples[i % BERN_PLAIN_STARTS] - 1, m->at.beta);
        if (i >= BERN_PLAIN_STARTS) scatter_step(ascent, &random);
        ascent->last_measurement = m->measurements + MEASUREMENTS_A_START;
        bern_status status = bern_maximize_at(ascent, value, to_beat);
        ascent->last_measurement = 0;
        if (status != BERN_OK) continue;
        if (m->value <= to_beat + SAME_VALUE + 1e-12 * fabs(to_beat)) continue;
        to_beat = bern_final_value(ascent);
        bern_copy_position(m, &m->scratch.ascent.highest, &m->at);
        found = true;
    }
    if (!found) return false;
    return bern_return_to(ascent, &m->scratch.ascent.highest) == BERN_OK &&
           bern_maximize_at(ascent, value, NAN) == BERN_OK;
}
