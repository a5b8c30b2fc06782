/* The root of a function of one variable, inside a bracket. */
#ifndef BERNOULLI_NUMERIC_ROOTS_H
#define BERNOULLI_NUMERIC_ROOTS_H

/* A function's value, with its first two derivatives where they are known. Leave `curvature` 0 for Newton steps in
 * place of Halley's, and `slope` 0 too for secant steps. The value may be infinite, but not NaN. */
typedef struct {
    double value, slope, curvature;
} bern_slope;

typedef bern_slope bern_root_function(double x, const void *context);

/* The x between `negative` and `positive` at which f changes sign, to about 1e-14 relative. f is taken to be negative
 * at the first and positive at the second, which may come in either order and may be infinite; it is called at
 * neither. The search begins at `start`. A step that leaves the bracket or makes too little progress is replaced by
 * halving the number of doubles in the bracket, so it always ends. */
double bern_root(bern_root_function *f, const void *context, double negative, double positive, double start);

#endif
