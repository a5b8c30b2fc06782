/* The root of a function of one variable, inside a bracket. */
#ifndef BERNOULLI_NUMERIC_ROOTS_H
#define BERNOULLI_NUMERIC_ROOTS_H

#include <stdbool.h>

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

/* The same, but a step no longer than `last_step` ends the search. Halley's method cubes the error, so a caller who
 * knows the scale of f can save the call that would only confirm the root. */
double bern_root_until(bern_root_function *f, const void *context, double negative, double positive, double start,
                       double last_step);

/* The same for a caller who knows the scale of f's values: the step from one within `last_value` of 0 is the last. */
double bern_root_within(bern_root_function *f, const void *context, double negative, double positive, double start,
                        double last_value);

typedef bool bern_count_test(double count, const void *context);

/* The last whole number in first..last that passes a test which holds up to some point and fails after it. `first` is
 * taken to pass. The calls grow with the logarithm of the distance from `guess`. */
double bern_last_passing(bern_count_test *passes, const void *context, double first, double last, double guess);

#endif
