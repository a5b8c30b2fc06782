/* Near the maximum the information hardly changes, so Newton's method can keep the one it has there. A step then needs
 * only the score, and each block of rows serves every term while it is in the cache.
 *
 * In whitened coordinates, let e be the unit vector along which a term's coefficient grows, and g the score. The part
 * of g across e is the step that maximises over the other terms, and it gains half its square. The part along e is the
 * slope of the profile. A bound is found by Newton's method on the root of twice the fall, which is nearly linear. */
#include "logistic/shared_profile.h"

#include "logistic/basis.h"
#include "logistic/pass.h"
#include "logistic/work.h"

enum { MOST_PASSES = 12 };

/* One point of a term's profile. */
typedef struct {
    double *beta, *score, *direction; /* the last is e */
    double distance;                  /* along e from the maximum, in standard errors */
    double value, last_square;        /* of the step across e */
    bool moving;
} point;

static void measure_points(bern_model *m, point *points, size_t count) {
    bern_link_rows *link = m->block.link;
    for (point *each = points; each < points + count; each++) {
        each->value = 0;
        bern_clear(m->space, each->score);
    }
    m->space.kernel->fill(link->change, BERN_BLOCK_ROWS, 0);
    for (bern_rows rows = {0}; bern_next_rows(m, &rows);) {
        for (point *each = points; each < points + count; each++) {
            if (!each->moving) continue;
            bern_link_sums sums = {0};
            bern_row_logits(m, &rows, each->beta, m->design.offsets, link->logit);
            bern_link(m, rows.first, rows.count, &sums);
            bern_add_rows(m, &rows, link->residual, each->score);
            each->value -= sums.half_deviance;
        }
    }
}

static void move(bern_model *m, point *self, const double *whitened) {
    double step[BERN_MAX_STRIDE];
    bern_upper_times(m->space, m->whitener, whitened, step);
    bern_add(m->space, self->beta, 1, step);
    m->work += 2 * bern_product_work((double)m->space.size);
}

/* Towards the bound at `z` or, if that is 0, only across e. Returns what was sought, or NaN while it is not known. The
 * point is given up unless each step across e is under half the last. */
static double step_point(bern_model *m, point *self, double z) {
    bern_space s = m->space;
    double step[BERN_MAX_STRIDE];
    bern_lower_times(s, m->whitener, self->score, step);
    double slope = bern_dot(s, step, self->direction);
    bern_add(s, step, -slope, self->direction);
    double square = bern_dot(s, step, step), statistic = fmax(2 * (m->value - self->value) - square, 0);
    double root = sqrt(statistic), further = z == 0 ? 0 : (root - z) * root / slope;
    bool maximised = square <= 1e-11 * (1 + statistic);
    self->distance += further;
    self->moving = fabs(further) <= 0.5 * z && (maximised || square < 0.25 * self->last_square);
    self->last_square = square + further * further;
    if (self->moving && maximised && fabs(further) <= 1e-5 * z) {
        self->moving = false;
        return z == 0 ? statistic : fabs(self->distance);
    }
    bern_add(s, step, further, self->direction);
    move(m, self, step);
    return NAN;
}

/* Starts each term at Wald's bound, `z` standard errors up, or at a coefficient of 0 if `z` is 0. */
static void find_points(bern_model *m, double z, double *found) {
    bern_space s = m->space;
    point points[BERN_MAX_TERMS] = {0};
    for (size_t j = 0; j < s.size; j++) {
        point *self = &points[j];
        double vector[BERN_MAX_STRIDE];
        *self = (point){.beta = m->scratch.ascent.paths + j * s.stride,
                        .score = m->scratch.ascent.inverse + j * s.stride,
                        .direction = m->scratch.ascent.contrasts + j * s.stride,
                        .distance = z == 0 ? -bern_coefficient_at(m, j)->z : z,
                        .last_square = INFINITY,
                        .moving = true};
        bern_contrast(m, j, vector);
        bern_lower_times(s, m->whitener, vector, self->direction);
        bern_scale(s, self->direction, 1 / sqrt(bern_dot(s, self->direction, self->direction)));
        s.kernel->standardize(self->direction, s.stride, self->distance, 0, vector);
        bern_copy(s, self->beta, m->at.beta);
        move(m, self, vector);
        found[j] = NAN;
    }
    bool any_moving = true;
    for (int pass = 0; pass < MOST_PASSES && any_moving && !m->stopped; pass++) {
        measure_points(m, points, s.size);
        any_moving = false;
        for (size_t j = 0; j < s.size; j++) {
            if (points[j].moving) found[j] = step_point(m, &points[j], fabs(z));
            any_moving |= points[j].moving;
        }
    }
}

void bern_profile_together(bern_model *m, double z, bern_shared_profiles *out) {
    find_points(m, -z, out->down);
    find_points(m, z, out->up);
    find_points(m, 0, out->statistics);
}
