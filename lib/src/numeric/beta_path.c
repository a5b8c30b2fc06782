#include "numeric/beta_path.h"

#define LAST_TIME 300.0 /* v is 5e-131 there, which leaves room to multiply it by a small width */

/* The shape whose power of v gives the variable's mass beyond the stop; 0 unless the path is on its way to 0 or 1. */
static double power_beyond(const bern_beta *beta, const bern_path *path, const bern_position *at) {
    if (at->beyond < 0 && path->before == 0) return beta->shape.x;
    if (at->beyond > 0 && path->after == 0) return beta->shape.y;
    return 0;
}

bern_position bern_path_at(const bern_path *path, double t) {
    double time = t + path->lead, stopped = fabs(time) > LAST_TIME ? copysign(LAST_TIME, time) : time;
    double odds = exp(stopped), left = 1 / (1 + odds);
    bern_position at = {.gone = {odds * left, left}, .beyond = time - stopped};
    at.chance = (bern_chance){path->before + path->width * at.gone.p, path->after + path->width * at.gone.q};
    at.rate = path->width * at.gone.p * at.gone.q / (at.chance.p * at.chance.q);
    if (at.beyond != 0 && (at.beyond < 0 ? path->before : path->after) > 0) at.rate *= exp(-fabs(at.beyond));
    return at;
}

double bern_path_log_density(const bern_beta *beta, const bern_path *path, const bern_position *at) {
    return bern_beta_log_density(beta, at->chance) - power_beyond(beta, path, at) * fabs(at->beyond);
}

double bern_path_log_below(const bern_beta *beta, const bern_path *path, const bern_position *at, double *slope) {
    double log_below = bern_beta_below(beta, at->chance, slope).log;
    double fall = power_beyond(beta, path, at) * fabs(at->beyond);
    if (fall == 0) return log_below;
    if (at->beyond < 0) return log_below - fall;
    double above = -expm1(log_below) * exp(-fall);
    *slope = beta->shape.y * above / (1 - above);
    return log1p(-above);
}
