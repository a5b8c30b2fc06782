#include "logistic/profile.h"

#include <math.h>

#include "logistic/basis.h"
#include "logistic/restarts.h"
#include "logistic/shared_profile.h"
#include "logistic/wald.h"
#include "logistic/work.h"

enum { MAX_POINTS = 200, MAX_SWITCHES = 6 };

/* Past this value of the objective, a fall of a few units is lost in rounding. Wald's interval and test are then used,
 * if the profile is a parabola over that distance. A likelihood-ratio statistic that is large enough to survive the
 * rounding is still reported. */
#define LARGEST_RESOLVED_VALUE 1e12
#define LARGE_STATISTIC 1e6

/* The profile of one coefficient, in the units of bern_contrast. */
typedef struct {
    bern_ascent *ascent;
    double estimate, std_error;
    double z;        /* the root of twice the fall at the bounds */
    bool asymmetric; /* whether a bound has been found far from Wald's */
} profile;

static double twice_the_fall(const bern_ascent *ascent, double value) {
    return 2 * fmax(ascent->maximum.value - value, 0);
}

/* ---- Bounds ---- */

/* Follows the present local maximum to the distance from the estimate, past `inside`, at which it has fallen by
 * z^2 / 2. Newton's method runs from `distance` on the root of twice the fall, which is nearly linear, in a bracket.
 * A long step can slip to a lower maximum, so a bisection starts again from the last point that was inside. */
static bern_status follow_maximum(const profile *self, double side, double inside, double *distance) {
    bern_ascent *ascent = self->ascent;
    double x = *distance, outside = INFINITY, z = self->z, target = ascent->maximum.value - z * z / 2;
    bern_position *last_inside = &ascent->m->scratch.ascent.inside;
    bern_copy_position(ascent->m, last_inside, &ascent->m->at);
    for (int point = 0; point < MAX_POINTS; point++) {
        bern_status status = bern_maximize_at(ascent, self->estimate + side * x, target);
        if (status != BERN_OK) return status;
        double root = sqrt(twice_the_fall(ascent, bern_final_value(ascent)));
        double change = (z - root) * root / (-side * ascent->slope);
        if (root < z) {
            inside = x;
            bern_copy_position(ascent->m, last_inside, &ascent->m->at);
        } else {
            outside = x;
        }
        bool settled = fabs(z - root) <= 1e-5 * z && fabs(change) <= 1e-5 * x;
        if (settled || outside - inside <= 1e-9 * x) {
            *distance = settled ? x + change : x;
            return BERN_OK;
        }
        if (x + change > inside && x + change < fmin(outside, 3 * x)) {
            x += change;
            continue;
        }
        x = isinf(outside) ? 3 * x : (inside + outside) / 2;
        if (root >= z) status = bern_return_to(ascent, last_inside);
        if (status != BERN_OK) return status;
    }
    return BERN_ENOCONVERGE;
}

/* The same, but it goes on from any higher local maximum that it finds at the bound. */
static bern_status find_bound(profile *self, double side, double inside, double *distance) {
    double wald = self->z * self->std_error, target = self->ascent->maximum.value - self->z * self->z / 2;
    for (int switches = 0;; switches++) {
        bern_status status = follow_maximum(self, side, inside, distance);
        if (status != BERN_OK || switches == MAX_SWITCHES) return status;
        if (fabs(*distance - wald) > 0.1 * *distance) self->asymmetric = true;
        if (!bern_find_higher_maximum(self->ascent, self->estimate + side * *distance, target + 1e-4, self->asymmetric))
            return BERN_OK;
        inside = *distance;
        *distance *= 1.01;
    }
}

/* ---- Tests ---- */

/* The maximum with the coefficients at `places` all 0. For a strong effect it is reached more surely from the null
 * model than along the profile, so that is the second start. */
static bern_status maximize_at_zero(bern_ascent *ascent, bern_term_span places) {
    bern_model *m = ascent->m;
    bern_hold(ascent, places);
    bern_status status = bern_maximize_at(ascent, 0, NAN);
    if (status != BERN_ENOCONVERGE) return status;
    bern_hold(ascent, places);
    bern_add(m->space, m->step, -1, m->at.beta);
    return bern_maximize_at(ascent, 0, NAN);
}

static bern_status ratio_statistic(bern_ascent *ascent, bern_term_span places, bool asymmetric, double *statistic) {
    bern_status status = maximize_at_zero(ascent, places);
    if (status != BERN_OK) return status;
    double value = bern_final_value(ascent);
    if (bern_find_higher_maximum(ascent, 0, value, asymmetric)) value = bern_final_value(ascent);
    *statistic = twice_the_fall(ascent, value);
    return BERN_OK;
}

/* ---- Both, from one search ---- */

/* The test takes the highest local maximum at 0, and the bound on that side is sought along the profile. Where they
 * disagree, the one that found the higher maximum is right, and the other searches again from there. */
static bern_status find_near_bound(profile *self, double side, double *distance, double *statistic) {
    bern_ascent *ascent = self->ascent;
    bern_term_span place = ascent->held;
    double to_zero = fabs(self->estimate), limit = self->z * self->z;
    bern_hold(ascent, place);
    bern_status status = find_bound(self, side, 0, distance);
    if (status == BERN_OK) status = ratio_statistic(ascent, place, self->asymmetric, statistic);
    if (status != BERN_OK || (*statistic <= limit) == (*distance >= to_zero)) return status;

    double value = ascent->maximum.value - *statistic / 2;
    if (*statistic <= limit) {
        if (!bern_find_higher_maximum(ascent, 0, value - 1e-4, self->asymmetric))
            status = maximize_at_zero(ascent, place);
        *distance = 1.01 * to_zero;
        if (status == BERN_OK) status = find_bound(self, side, to_zero, distance);
        *distance = fmax(*distance, to_zero);
        return status;
    }
    double at_bound = ascent->maximum.value - limit / 2;
    if (bern_find_higher_maximum(ascent, self->estimate + side * *distance, at_bound - 1e-4, self->asymmetric) &&
        bern_maximize_at(ascent, 0, NAN) == BERN_OK)
        *statistic = fmin(*statistic, twice_the_fall(ascent, bern_final_value(ascent)));
    return BERN_OK;
}

/* A smaller fall would be lost in rounding, and over so short a distance the root is linear. */
static double sought_root(const bern_model *m) { return fmax(m->critical, 1e-3); }

static bern_status profile_term(bern_ascent *ascent, size_t place, double *statistic) {
    bern_model *m = ascent->m;
    bern_coefficient *c = bern_coefficient_at(m, place);
    double scale = m->terms[place].scaling.scale;
    bern_hold(ascent, (bern_term_span){place, 1});
    profile self = {ascent, bern_held_value(ascent), c->std_error / scale, sought_root(m), false};
    double away = copysign(1, self.estimate), far = self.z * self.std_error, near = far;
    bern_status status = find_bound(&self, away, 0, &far);
    if (status == BERN_OK) status = find_near_bound(&self, -away, &near, statistic);
    if (status != BERN_OK) return status;
    scale *= away * m->critical / self.z;
    double far_bound = c->estimate + far * scale, near_bound = c->estimate - near * scale;
    c->interval = (bern_bounds){fmin(near_bound, far_bound), fmax(near_bound, far_bound)};
    return BERN_OK;
}

/* ---- The whole model ---- */

static bool is_resolved(const bern_ascent *ascent) { return fabs(ascent->maximum.value) <= LARGEST_RESOLVED_VALUE; }

/* A term's profile is a parabola where it is very well determined. An intercept's is, if those of the others are. */
static bern_status test_unresolved_term(bern_ascent *ascent, size_t place, double *statistic) {
    const bern_model *m = ascent->m;
    const bern_coefficient *c = bern_coefficient_at(m, place);
    if (place >= m->design.intercept && c->std_error > 1e-4 * m->terms[place].scaling.scale) return BERN_ENOCONVERGE;
    *statistic = c->z * c->z;
    if (*statistic <= LARGE_STATISTIC) return BERN_OK;
    return ratio_statistic(ascent, (bern_term_span){place, 1}, false, statistic);
}

/* Where many rows are completely separated, the few next to the boundary hold all the information, and they change with
 * each step. A term then takes ten times the usual passes. */
static void allow_for_separation(bern_model *m) {
    size_t terms = m->space.size;
    if (m->separated_completely && m->totals.rows > 50 * terms)
        bern_keep_pace(m, m->work + 150 * (double)terms * bern_pass_work(m));
}

/* Sets the intervals that the shared passes find, and returns how many terms they leave with work to do. */
static size_t profile_together(bern_ascent *ascent, bern_shared_profiles *found) {
    bern_model *m = ascent->m;
    size_t left = 0;
    for (size_t j = 0; j < m->space.size; j++) found->down[j] = found->up[j] = found->statistics[j] = NAN;
    if (ascent->objective->concave && is_resolved(ascent)) bern_profile_together(m, sought_root(m), found);
    for (size_t j = 0; j < m->space.size; j++) {
        bern_coefficient *c = bern_coefficient_at(m, j);
        double unit = c->std_error * m->critical / sought_root(m);
        left += isnan(found->down[j] + found->up[j] + found->statistics[j]) != 0;
        if (!isnan(found->down[j] + found->up[j]))
            c->interval = (bern_bounds){c->estimate - found->down[j] * unit, c->estimate + found->up[j] * unit};
    }
    return left;
}

static bern_status finish_term(bern_ascent *ascent, size_t place, bern_shared_profiles *found) {
    double *statistic = &found->statistics[place];
    if (!is_resolved(ascent)) return test_unresolved_term(ascent, place, statistic);
    if (isnan(found->down[place] + found->up[place])) return profile_term(ascent, place, statistic);
    return ratio_statistic(ascent, (bern_term_span){place, 1}, false, statistic);
}

static bern_status profile_terms(bern_ascent *ascent, bern_shared_profiles *found) {
    bern_model *m = ascent->m;
    size_t left = profile_together(ascent, found), done = 0;
    double before = m->work;
    allow_for_separation(m);
    for (size_t j = 0; j < m->space.size && !m->stopped; j++) {
        if (isnan(found->down[j] + found->up[j] + found->statistics[j])) {
            bern_status status = finish_term(ascent, j, found);
            if (status != BERN_OK) return status;
            if (++done < left) bern_keep_pace(m, before + (m->work - before) / (double)done * (double)left);
        }
        bern_coefficient_at(m, j)->p_value = bern_joint_ratio_test(found->statistics[j], 1).p_value;
    }
    return m->stopped ? BERN_ESTOPPED : BERN_OK;
}

static bern_status replace_test(bern_ascent *ascent, bern_term_span places, const double *term_statistics,
                                bern_joint_test *test) {
    if (test->df == 0 || test->inference == BERN_INFERENCE_LIKELIHOOD) return BERN_OK;
    double statistic = places.count == 1 ? term_statistics[places.first] : test->statistic;
    bern_status status = BERN_OK;
    if (places.count > 1 && (is_resolved(ascent) || statistic > LARGE_STATISTIC))
        status = ratio_statistic(ascent, places, false, &statistic);
    *test = bern_joint_ratio_test(statistic, places.count);
    return status;
}

bern_status bern_profile(bern_model *m, const bern_objective *objective, bern_joint_test *whole) {
    bern_ascent ascent = {.m = m, .objective = objective};
    bern_shared_profiles found = {0};
    bern_mark_maximum(&ascent);
    bern_status status = profile_terms(&ascent, &found);
    for (size_t f = 0; status == BERN_OK && f < bern_design_features(&m->design); f++)
        status = replace_test(&ascent, m->features[f].places, found.statistics, &m->feature_results[f].test);
    if (status == BERN_OK) status = replace_test(&ascent, bern_slope_places(m), found.statistics, whole);
    bern_hold(&ascent, (bern_term_span){0});
    return m->stopped ? BERN_ESTOPPED : status;
}
