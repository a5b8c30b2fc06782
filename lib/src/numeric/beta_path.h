/* A beta variable, seen along a path through part of [0, 1]. At the time t, which runs over the whole line, the path
 * has gone the share v = 1 / (1 + exp(-t - lead)) of its width. Powers of p and q at its ends are exponentials in t, so
 * whatever is integrated along it is smooth and dies away on both sides. */
#ifndef BERNOULLI_NUMERIC_BETA_PATH_H
#define BERNOULLI_NUMERIC_BETA_PATH_H

#include "numeric/distributions.h"

typedef struct {
    double before, width, after; /* these add up to 1 */
    double lead;
} bern_path;

#define BERN_WHOLE_PATH ((bern_path){.width = 1})

typedef struct {
    bern_chance gone;   /* v */
    bern_chance chance; /* before + width v */
    double rate;        /* the derivative of the log-odds of `chance` by t */
    /* A shape of 0.001 has half of its mass below the least double. So v stops short of 0 and 1, and this is the time
     * that lies beyond the stop, with its sign. */
    double beyond;
} bern_position;

bern_position bern_path_at(const bern_path *path, double t);

/* The log of the variable's density in t, less that of `rate`. */
double bern_path_log_density(const bern_beta *beta, const bern_path *path, const bern_position *at);

/* The log of the chance that the variable is below the position. `slope` gets its derivative by the log-odds. */
double bern_path_log_below(const bern_beta *beta, const bern_path *path, const bern_position *at, double *slope);

#endif
