#include "numeric/roots.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#define TOLERANCE 1e-14
#define SECANT_SPAN 1e-5 /* relative; a chord this short is as good as a tangent */
#define MAX_FREE_STEPS 60

/* Numbers the doubles in order, with both zeros at 0. */
static int64_t rank_of(double x) {
    int64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits < 0 ? INT64_MIN - bits : bits;
}

/* The double with as many others between it and a as between it and b. */
static double middle_double(double a, double b) {
    int64_t i = rank_of(a), j = rank_of(b), rank = i / 2 + j / 2 + (i % 2 + j % 2) / 2; /* i + j may overflow */
    int64_t bits = rank < 0 ? INT64_MIN - rank : rank;
    double middle;
    memcpy(&middle, &bits, sizeof middle);
    return middle;
}

static bool is_between(double x, double a, double b) { return (a < x && x < b) || (b < x && x < a); }

/* Halley's step, or Newton's where the correction is too large to trust. */
static double tangent_step(bern_slope at) {
    if (isinf(at.slope)) return NAN;
    double newton = -at.value / at.slope, correction = 1 + newton * at.curvature / (2 * at.slope);
    return correction > 0.25 && correction < 4 ? newton / correction : newton;
}

/* A long chord may be far steeper than f, and its tiny step no sign of a root. Then, as at the start, move a little
 * towards the other end of the bracket to draw a short one. */
static double secant_step(double x, double value, double previous_x, double previous_value, double other_end) {
    double step = -value * (x - previous_x) / (value - previous_value), span = SECANT_SPAN * fabs(x);
    bool is_short = fabs(x - previous_x) <= span && isfinite(previous_value);
    if (is_short || fabs(step) > TOLERANCE * fabs(x)) return step;
    return x == 0 || isinf(value) ? NAN : copysign(span / 2, other_end - x);
}

static double search(bern_root_function *f, const void *context, double negative, double positive, double start,
                     double last_step, double last_value) {
    double x = start, previous_x = NAN, previous_value = NAN;
    double previous_step = INFINITY, longest_step = INFINITY;
    for (int steps = 0;; steps++) {
        if (!is_between(x, negative, positive)) {
            x = middle_double(negative, positive);
            if (!is_between(x, negative, positive)) return isinf(negative) ? negative : positive;
            previous_step = longest_step = INFINITY;
        }
        bern_slope at = f(x, context);
        if (at.value == 0) return x;
        if (at.value < 0)
            negative = x;
        else
            positive = x;
        double step = at.slope != 0
                          ? tangent_step(at)
                          : secant_step(x, at.value, previous_x, previous_value, at.value < 0 ? positive : negative);
        if (fabs(step) <= last_step || fabs(at.value) <= last_value || fabs(step) <= TOLERANCE * fabs(x))
            return is_between(x + step, negative, positive) ? x + step : x;

        bool progresses = fabs(step) <= longest_step && steps < MAX_FREE_STEPS;
        longest_step = steps < 2 ? INFINITY : 0.75 * previous_step;
        previous_step = fabs(step);
        previous_x = x;
        previous_value = at.value;
        x = progresses ? x + step : NAN;
    }
}

double bern_root(bern_root_function *f, const void *context, double negative, double positive, double start) {
    return search(f, context, negative, positive, start, 0, 0);
}

double bern_root_until(bern_root_function *f, const void *context, double negative, double positive, double start,
                       double last_step) {
    return search(f, context, negative, positive, start, last_step, 0);
}

double bern_root_within(bern_root_function *f, const void *context, double negative, double positive, double start,
                        double last_value) {
    return search(f, context, negative, positive, start, 0, last_value);
}

/* Gallops away from the guess in doubling strides, which turns into bisection once the answer is passed. */
double bern_last_passing(bern_count_test *passes, const void *context, double first, double last, double guess) {
    double count = floor(guess), stride = 1;
    while (first < last) {
        if (!(count > first)) count = first + 1;
        if (count > last) count = last;
        bool passed = passes(count, context);
        if (passed)
            first = count;
        else
            last = count - 1;
        double half = ceil((last - first) / 2), move = stride < half ? stride : half;
        count = passed ? first + move : last + 1 - move;
        stride *= 2;
    }
    return first;
}
