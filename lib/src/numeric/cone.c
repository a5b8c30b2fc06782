#include "numeric/cone.h"

#include <math.h>

void bern_cone_start(bern_cone *cone, bern_space space, const double *target, double *axes, double *lower) {
    *cone = (bern_cone){.space = space, .axes = axes, .lower = lower};
    bern_identity(space, axes);
    bern_copy(space, cone->target, target);
}

static void turn(double *x, double *y, double cosine, double sine) {
    double first = cosine * *x + sine * *y;
    *y = cosine * *y - sine * *x;
    *x = first;
}

/* Givens's rotation of axes j and j + 1 that takes held row `i` off the second. Earlier rows are on neither. */
static void turn_axes(bern_cone *cone, size_t i, size_t j) {
    bern_space s = cone->space;
    double *pair = cone->lower + i * s.stride + j, *axis = cone->axes + j * s.stride, old[BERN_MAX_STRIDE];
    if (pair[1] == 0) return;
    double length = hypot(pair[0], pair[1]), cosine = pair[0] / length, sine = pair[1] / length;
    for (size_t k = i; k < cone->held; k++)
        turn(cone->lower + k * s.stride + j, cone->lower + k * s.stride + j + 1, cosine, sine);
    pair[1] = 0;
    turn(cone->target + j, cone->target + j + 1, cosine, sine);
    s.kernel->standardize(axis, s.stride, -sine, 0, old);
    s.kernel->standardize(axis, s.stride, cosine, 0, axis);
    bern_add(s, axis, sine, axis + s.stride);
    bern_add(s, old, cosine, axis + s.stride);
    bern_copy(s, axis + s.stride, old);
}

static void release(bern_cone *cone, size_t i) {
    cone->held--;
    size_t stride = cone->space.stride, later = cone->held - i;
    memmove(cone->lower + i * stride, cone->lower + (i + 1) * stride, later * stride * sizeof(double));
    memmove(cone->lambda + i, cone->lambda + i + 1, later * sizeof(double));
    for (; i < cone->held; i++) turn_axes(cone, i, i);
}

/* Moves lambda towards the least-squares solution for the rows held. Returns the row whose lambda reaches 0 on the
 * way, or `held` if it arrives. */
static size_t relax(bern_cone *cone) {
    bern_space held = {cone->space.kernel, cone->held, cone->space.stride};
    double best[BERN_MAX_STRIDE], share = 1;
    size_t blocking = cone->held;
    bern_clear(held, best);
    for (size_t i = 0; i < cone->held; i++) best[i] = -cone->target[i];
    bern_upper_solve(held, cone->lower, best);
    for (size_t i = 0; i < cone->held; i++) {
        double room = best[i] < 0 ? cone->lambda[i] / (cone->lambda[i] - best[i]) : INFINITY;
        if (room <= share) {
            share = room;
            blocking = i;
        }
    }
    for (size_t i = 0; i < cone->held; i++) cone->lambda[i] += share * (best[i] - cone->lambda[i]);
    return blocking;
}

void bern_cone_add(bern_cone *cone, const double *row) {
    bern_space s = cone->space;
    size_t i = cone->held++;
    double *on_axes = cone->lower + i * s.stride;
    bern_clear(s, on_axes);
    for (size_t j = 0; j < s.size; j++) on_axes[j] = bern_dot(s, cone->axes + j * s.stride, row);
    for (size_t j = s.size - 1; j > i; j--) turn_axes(cone, i, j - 1);
    cone->lambda[i] = 0;
    for (size_t blocking = relax(cone); blocking < cone->held; blocking = relax(cone)) release(cone, blocking);
}

double bern_cone_direction(const bern_cone *cone, double *out) {
    bern_space s = cone->space;
    bern_clear(s, out);
    for (size_t j = cone->held; j < s.size; j++) bern_add(s, out, cone->target[j], cone->axes + j * s.stride);
    double length = sqrt(bern_dot(s, out, out));
    if (length > 0) bern_scale(s, out, 1 / length);
    return length;
}
