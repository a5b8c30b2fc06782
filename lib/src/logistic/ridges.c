#include "logistic/ridges.h"

#include <math.h>

#include "logistic/basis.h"
#include "logistic/work.h"
#include "numeric/random.h"

enum {
    SCATTER = 15,
    MEASUREMENTS_A_START = 150 /* a climb that needs more is lost among far values, and is given up */
};

/* The first starts are these multiples of the estimate, and the rest are scattered about them. */
static const double multiples[BERN_PLAIN_STARTS] = {0, 2, 4, 8};

/* A climb that ends less than this above another has reached the same top. */
#define SAME_HEIGHT 1e-6

/* Adds to the step a random one, of up to SCATTER standard errors. */
static void scatter_step(const bern_ascent *ascent, bern_random *random) {
    bern_space s = ascent->m->space;
    double force[BERN_MAX_STRIDE], direction[BERN_MAX_STRIDE];
    bern_clear(s, force);
    for (size_t j = 0; j < s.size; j++) force[j] = bern_random_uniform(random) - 0.5;
    bern_times_inverse(ascent, force, direction);
    double errors = SCATTER * bern_random_uniform(random);
    bern_add(s, ascent->m->step, errors / sqrt(bern_dot(s, force, direction)), direction);
}

bool bern_find_higher_ridge(bern_ascent *ascent, double value, double height, bool lopsided) {
    bern_model *m = ascent->m;
    if (ascent->objective->concave || ascent->held.count == m->space.size) return false;
    double terms = (double)m->space.size;
    bern_doubt doubt = bern_doubt_of((double)m->totals.rows, terms, m->separated);
    if (lopsided && doubt == BERN_SMOOTH) doubt = BERN_DOUBTFUL;
    size_t starts = bern_ridge_starts(terms * bern_pass_work(m), doubt);
    if (starts == 0 && doubt != BERN_SMOOTH) m->search_was_cut = true;
    bool found = false;
    bern_random random;
    bern_random_start(&random, 0, ascent->held.first);
    for (size_t i = 0; i < starts && !m->stopped; i++) {
        bern_hold(ascent, ascent->held);
        bern_add(m->space, m->step, multiples[i % BERN_PLAIN_STARTS] - 1, m->at.beta);
        if (i >= BERN_PLAIN_STARTS) scatter_step(ascent, &random);
        ascent->last_measurement = m->measurements + MEASUREMENTS_A_START;
        bern_status status = bern_climb_at(ascent, value, height);
        ascent->last_measurement = 0;
        if (status != BERN_OK) continue;
        if (m->value <= height + SAME_HEIGHT + 1e-12 * fabs(height)) continue;
        height = bern_height(ascent);
        bern_copy_position(m, &m->scratch.ascent.highest, &m->at);
        found = true;
    }
    if (!found) return false;
    return bern_return_to(ascent, &m->scratch.ascent.highest) == BERN_OK &&
           bern_climb_at(ascent, value, NAN) == BERN_OK;
}
