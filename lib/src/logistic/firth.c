/* Firth's penalised likelihood: its maximum, and its profile along each coefficient.
 *
 * The second derivatives of the penalty would cost rows x terms^3. Where the penalty is nearly flat beside the
 * likelihood, as in large samples, the information Z'WZ stands in for the curvature; elsewhere BFGS updates learn it.
 * spare[0] holds H, the inverse of that curvature, and spare[1] its value at the maximum. */
#include <math.h>

#include "logistic/model.h"
#include "numeric/distributions.h"
#include "numeric/random.h"

enum { MAX_STEPS = 2000, MAX_PROFILE_POINTS = 200, MAX_RIDGES = 6, SCATTERED_STARTS = 48, SCATTER = 15 };

#define FREE SIZE_MAX

/* The next step, with the coefficient of term `held` kept as it is. */
typedef struct {
    size_t held;                      /* or FREE */
    double contrast[BERN_MAX_STRIDE]; /* a: that coefficient is a'beta */
    double path[BERN_MAX_STRIDE];     /* H a / a'H a: how the maximum moves with it */
    double slope;                     /* of the profile: the Lagrange multiplier */
    double force[BERN_MAX_STRIDE];    /* score - slope a; the step is H force */
    double gain;                      /* that the step should bring */
} ascent;

static void times_inverse(const bern_model *m, const double *x, double *out) {
    bern_clear(m->space, out);
    for (size_t j = 0; j < m->space.size; j++) out[j] = bern_dot(m->space, m->spare[0] + j * m->space.stride, x);
}

static void plan_step(bern_model *m, ascent *next) {
    bern_space s = m->space;
    bern_copy(s, next->force, m->score);
    if (next->held != FREE) {
        bern_contrast(m, next->held, next->contrast);
        times_inverse(m, next->contrast, next->path);
        bern_scale(s, next->path, 1 / bern_dot(s, next->contrast, next->path));
        next->slope = bern_dot(s, next->path, m->score);
        bern_add(s, next->force, -next->slope, next->contrast);
    }
    times_inverse(m, next->force, m->step);
    if (next->held != FREE) bern_add(s, m->step, -bern_dot(s, next->contrast, m->step), next->path); /* rounding */
    next->gain = bern_dot(s, next->force, m->step) / 2;
}

/* Makes H the inverse of the information, in a basis that can hold it. */
static bern_status reset_curvature(bern_model *m) {
    bern_status status = bern_rebase(m, BERN_PENALTY_FIRTH, BERN_SAFE_INFLATION);
    bern_lower_square(m->space, m->whitener, m->spare[0]);
    return status;
}

/* The BFGS update, after which H fall = step. */
static void learn_curvature(bern_model *m, const double *fall) {
    bern_space s = m->space;
    double image[BERN_MAX_STRIDE], curvature = bern_dot(s, m->step, fall);
    times_inverse(m, fall, image);
    double stretch = 1 + bern_dot(s, fall, image) / curvature;
    for (size_t j = 0; j < s.size; j++) {
        double *row = m->spare[0] + j * s.stride;
        bern_add(s, row, (stretch * m->step[j] - image[j]) / curvature, m->step);
        bern_add(s, row, -m->step[j] / curvature, image);
    }
}

/* Whether the information is as good as the curvature. Over the last step, the penalty's gradient must have changed by
 * under a twentieth of what the information accounts for. And the gain that it promises must be one that the data can
 * give: far from them, the information vanishes while the penalty keeps its slope. */
static bool information_will_do(const bern_model *m, const double *penalty_fall) {
    bern_space s = m->space;
    double fall[BERN_MAX_STRIDE], step[BERN_MAX_STRIDE], score[BERN_MAX_STRIDE];
    bern_lower_times(s, m->whitener, penalty_fall, fall);
    bern_lower_times(s, m->whitener, m->score, score);
    bern_copy(s, step, m->step);
    bern_upper_solve(s, m->whitener, step);
    return 400 * bern_dot(s, fall, fall) <= bern_dot(s, step, step) &&
           bern_dot(s, score, score) <= 10 * (m->sums.half_deviance + (double)s.size);
}

/* Takes `step`, which is H force, and brings H up to date. Without a force the value may fall. `taken` is
 * the share of the step that could be taken. */
static bern_status take_step(bern_model *m, const double *force, double *taken) {
    bern_space s = m->space;
    double fall[BERN_MAX_STRIDE], penalty_fall[BERN_MAX_STRIDE];
    bern_copy(s, fall, m->score);
    bern_copy(s, penalty_fall, m->penalty_score);
    double share = *taken = bern_advance(m, BERN_PENALTY_FIRTH, force ? m->value : -INFINITY);
    if (m->stopped) return BERN_ESTOPPED;
    if (share == 0) return BERN_ENOCONVERGE;
    bern_add(s, fall, -1, m->score);
    bern_add(s, penalty_fall, -1, m->penalty_score);
    if (m->inflation > BERN_SAFE_INFLATION || information_will_do(m, penalty_fall)) return reset_curvature(m);
    if (!force) return BERN_OK;
    /* Powell's damping: the penalised likelihood is not concave everywhere, and H must stay positive definite. */
    double expected = share * bern_dot(s, m->step, force), found = bern_dot(s, m->step, fall);
    if (found < 0.2 * expected) {
        double kept = 0.8 * expected / (expected - found);
        bern_scale(s, fall, kept);
        bern_add(s, fall, (1 - kept) * share, force);
    }
    if (expected > 0) learn_curvature(m, fall);
    return BERN_OK;
}

/* Climbs until the gain to come is under `tolerance`, or too small to matter to which side of `target` the top is. */
static bern_status climb(bern_model *m, ascent *next, double tolerance, double target) {
    double least_gain = INFINITY;
    for (int steps = 0, idle = 0; steps < MAX_STEPS; steps++) {
        plan_step(m, next);
        double gap = isnan(target) ? 0 : fabs(m->value + next->gain - target);
        if (fabs(next->gain) <= tolerance + 1e-5 * gap * fmin(gap, 1)) return BERN_OK;
        idle = next->gain < least_gain ? 0 : idle + 1;
        least_gain = fmin(least_gain, next->gain);
        if (idle >= 5 && fabs(next->gain) < 1e-12) return BERN_OK; /* what is left is rounding */
        double taken;
        /* Rounding in a long run of updates can cost H its definiteness. */
        bern_status status = next->gain > 0 ? take_step(m, next->force, &taken) : reset_curvature(m);
        if (status != BERN_OK) return status;
        m->iterations++;
    }
    return BERN_ENOCONVERGE;
}

static bern_status climb_freely(bern_model *m) {
    ascent next = {.held = FREE};
    bern_measure(m, BERN_PENALTY_FIRTH);
    bern_status status = reset_curvature(m);
    return status == BERN_OK ? climb(m, &next, 1e-22, NAN) : status;
}

/* Where many rows are completely separated, the few next to the boundary hold all the information, and they change with
 * each step. A term then takes ten times the usual passes. */
static void allow_for_separation(bern_model *m) {
    size_t terms = m->space.size, infinite = 0;
    for (size_t j = 0; j < terms; j++) infinite += m->coefficients[m->terms[j].index].infinite;
    if (infinite == terms && m->design.rows > 50 * terms) bern_keep_pace(m, 100 + 150 * (double)terms);
}

/* There may be several local maxima: one far row makes one near the null model, where that row keeps its weight. So the
 * climb starts both from there and from where the plain likelihood leads, and the higher top wins. */
bern_status bern_maximize_firth(bern_model *m) {
    m->separated = bern_maximize(m) == BERN_ESEPARATION;
    if (m->separated) allow_for_separation(m);
    double first = climb_freely(m) == BERN_OK ? m->value : -INFINITY;
    bern_copy_position(m, &m->saved, &m->at);
    bern_move_to_null(m);
    m->iterations = 0;
    bern_status status = climb_freely(m);
    if (isinf(first) || (status == BERN_OK && m->value >= first - 1e-9 * (1 + fabs(first)))) return status;
    bern_copy_position(m, &m->at, &m->saved);
    return climb_freely(m);
}

typedef struct {
    double value, score[BERN_MAX_STRIDE], penalty_score[BERN_MAX_STRIDE];
} summit;

/* Returns to the maximum, holds term j, and gives its coefficient in the units of bern_contrast. */
static double hold(bern_model *m, const summit *top, size_t j, ascent *next) {
    bern_copy_position(m, &m->at, &m->saved);
    bern_copy_matrix(m->space, m->spare[0], m->spare[1]);
    bern_copy(m->space, m->score, top->score);
    bern_copy(m->space, m->penalty_score, top->penalty_score);
    next->held = j;
    plan_step(m, next);
    return bern_dot(m->space, next->contrast, m->at.beta);
}

/* Moves the held coefficient to `value` and climbs. A move that must be shortened is made in stages. */
static bern_status profile_at(bern_model *m, ascent *next, double value, double target) {
    bern_space s = m->space;
    for (int stage = 0; stage < MAX_PROFILE_POINTS; stage++) {
        double from = bern_dot(s, next->contrast, m->at.beta), taken;
        bern_add(s, m->step, value - from, next->path);
        bern_status status = take_step(m, NULL, &taken);
        if (status == BERN_OK) status = climb(m, next, 1e-12 + 1e-16 * fabs(m->value), target);
        if (status != BERN_OK || taken == 1) return status;
    }
    return BERN_ENOCONVERGE;
}

/* Adds to the step a random one, of some standard errors. */
static void scatter_step(bern_model *m, bern_random *random) {
    bern_space s = m->space;
    double force[BERN_MAX_STRIDE], direction[BERN_MAX_STRIDE];
    bern_clear(s, force);
    for (size_t j = 0; j < s.size; j++) force[j] = bern_random_uniform(random) - 0.5;
    times_inverse(m, force, direction);
    bern_add(s, m->step, SCATTER * bern_random_uniform(random) / sqrt(bern_dot(s, force, direction)), direction);
}

/* Where the penalty outweighs the data, the surface can have several ridges, and the one followed from the maximum need
 * not stay the highest. Climbs from multiples of the estimate, and stays on the first ridge that is above `target`.
 * This multiplies the work, so it is kept for small designs, which is where Firth's method is mostly used. The smallest
 * also climb from points scattered about those multiples, the same ones in every fit. */
static bool find_higher_ridge(bern_model *m, const summit *top, ascent *next, double value, double target) {
    static const double multiples[] = {0, 2, 4, 8};
    const size_t plain_starts = sizeof multiples / sizeof *multiples;
    double cost = (double)m->space.size * bern_pass_seconds(m->space.size, m->design.rows);
    size_t starts = cost > 1e-3 ? 0 : cost > 2e-5 ? plain_starts : SCATTERED_STARTS;
    bern_random random;
    bern_random_start(&random, 0, next->held);
    for (size_t i = 0; i < starts; i++) {
        hold(m, top, next->held, next);
        bern_add(m->space, m->step, multiples[i % plain_starts] - 1, m->at.beta);
        if (i >= plain_starts) scatter_step(m, &random);
        bern_add(m->space, m->step, -bern_dot(m->space, next->contrast, m->step), next->path);
        if (profile_at(m, next, value, target) == BERN_OK && m->value > target + 1e-4) return true;
    }
    return false;
}

/* The signed distance from the estimate at which the profile has fallen by z^2 / 2, starting from Wald's. Newton's
 * method runs on the square root of twice the fall, which is nearly linear, inside a bracket. */
static bern_status find_bound(bern_model *m, const summit *top, size_t j, double z, double *distance) {
    ascent next;
    double estimate = hold(m, top, j, &next), side = copysign(1, *distance), target = top->value - z * z / 2;
    double x = fabs(*distance), inside = 0, outside = INFINITY;
    for (int point = 0, ridges = 0; point < MAX_PROFILE_POINTS; point++) {
        bern_status status = profile_at(m, &next, estimate + side * x, target);
        if (status != BERN_OK) return status;
        double root = sqrt(2 * fmax(top->value - m->value - next.gain, 0));
        double change = (z - root) * root / (-side * next.slope);
        *(root < z ? &inside : &outside) = x;
        bool settled = fabs(z - root) <= 1e-5 * z && fabs(change) <= 1e-5 * x;
        if (settled || outside - inside <= 1e-9 * x) {
            x += settled ? change : 0;
            bool doubtful = m->separated || fabs(x - fabs(*distance)) > 0.1 * x;
            if (!doubtful || ridges++ == MAX_RIDGES || !find_higher_ridge(m, top, &next, estimate + side * x, target)) {
                *distance = side * x;
                return BERN_OK;
            }
            inside = x, outside = INFINITY;
            x *= 1.01;
            continue;
        }
        bool bracketed = x + change > inside && x + change < fmin(outside, 3 * x);
        x = bracketed ? x + change : isinf(outside) ? 3 * x : (inside + outside) / 2;
    }
    return BERN_ENOCONVERGE;
}

static bern_status profile_interval(bern_model *m, const summit *top, size_t j, bern_coefficient *c) {
    /* A smaller fall would drown in rounding, and over so short a way the root is linear. */
    double z = fmax(m->critical_z, 1e-3), scale = m->terms[j].scale;
    double below = -z * c->std_error / scale, above = -below;
    bern_status status = find_bound(m, top, j, z, &below);
    if (status == BERN_OK) status = find_bound(m, top, j, z, &above);
    if (status != BERN_OK) return status;
    scale *= m->critical_z / z;
    c->interval = (bern_bounds){c->estimate + below * scale, c->estimate + above * scale};
    return BERN_OK;
}

static bern_status profile_test(bern_model *m, const summit *top, size_t j, bern_coefficient *c) {
    ascent next;
    hold(m, top, j, &next);
    bern_status status = profile_at(m, &next, 0, NAN);
    c->p_value = bern_normal_p_value(sqrt(2 * fmax(top->value - m->value - next.gain, 0)), BERN_TWO_SIDED);
    return status;
}

/* Past a value of 1e12, a fall of a few units is lost in rounding. Wald's figures stand in for it where the term is so
 * well determined that its profile is a parabola over that distance. An intercept is, if the other terms are. */
static bern_status profile_term(bern_model *m, const summit *top, size_t j) {
    bern_coefficient *c = &m->coefficients[m->terms[j].index];
    if (fabs(top->value) <= 1e12) {
        bern_status status = profile_interval(m, top, j, c);
        return status == BERN_OK ? profile_test(m, top, j, c) : status;
    }
    if (j >= m->design.intercept && c->std_error > 1e-4 * m->terms[j].scale) return BERN_ENOCONVERGE;
    return fabs(c->z) > 1e3 ? profile_test(m, top, j, c) : BERN_OK;
}

bern_status bern_profile_firth(bern_model *m) {
    bern_space s = m->space;
    summit top = {.value = m->value};
    bern_copy(s, top.score, m->score);
    bern_copy(s, top.penalty_score, m->penalty_score);
    bern_copy_position(m, &m->saved, &m->at);
    bern_lower_square(s, m->whitener, m->spare[1]);
    bern_status status = BERN_OK;
    double before = m->passes;
    for (size_t j = 0; j < s.size && status == BERN_OK; j++) {
        status = profile_term(m, &top, j);
        if (j + 1 < s.size) bern_keep_pace(m, before + (m->passes - before) / (double)(j + 1) * (double)s.size);
    }
    bern_copy_position(m, &m->at, &m->saved);
    bern_measure(m, BERN_PENALTY_NONE); /* predictions need the whitener of the maximum */
    return m->stopped ? BERN_ESTOPPED : status;
}
