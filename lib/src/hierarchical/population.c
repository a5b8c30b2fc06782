/* The grid's nodes are close enough for an integral over the whole line, but not for a tail. Between them, the
 * logarithm of a row's density is smooth, and is interpolated by a polynomial. */
#include "hierarchical/population.h"

#include "numeric/distributions.h"
#include "numeric/roots.h"

#define FARTHEST_LOGIT 600    /* a quantile beyond this is taken as 0 or 1 */
#define NEGLIGIBLE_SHARE 1e-6 /* of the tail that is sought */

enum { STENCIL = 6, MOST_PARTS = 16, LOWER = -1, UPPER = 1 };

/* The weight that a node would have at a fractional index, by Newton's forward differences of the nearest nodes. */
static double weight_at(const bern_quadrature_row *row, double index) {
    size_t points = row->count < STENCIL ? row->count : STENCIL, near = (size_t)index;
    if ((double)near == index) return exp(row->log_weights[near]);
    size_t first = near < STENCIL / 2 ? 0 : near + 1 - STENCIL / 2;
    if (first + points > row->count) first = row->count - points;
    double differences[STENCIL] = {0}, sum = 0, binomial = 1, offset = index - (double)first;
    for (size_t i = 0; i < points; i++) differences[i] = row->log_weights[first + i];
    for (int order = 0; order < (int)points; order++) {
        sum += binomial * differences[0];
        binomial *= (offset - order) / (order + 1);
        for (int i = 0; i + 1 < STENCIL; i++) differences[i] = differences[i + 1] - differences[i];
    }
    return exp(sum);
}

typedef struct {
    double mass, density; /* of the tail beyond a logit, and at it */
} tail;

typedef void row_tail(const bern_quadrature_row *row, double logit, int side, double negligible, tail *sum);

/* Boole's rule between each node and the next, from the logit outwards. */
static void add_tail_of_mean(const bern_quadrature_row *row, double logit, int side, double negligible, tail *sum) {
    double last = (double)(row->count - 1), index = (logit - row->first) / row->step;
    if (side == LOWER ? index <= 0 : index >= last) return;
    double from = fmin(fmax(index, 0), last), near = weight_at(row, from);
    if (from == index) sum->density += near / row->step;
    while (side == LOWER ? from > 0 : from < last) {
        double to = side == LOWER ? ceil(from) - 1 : floor(from) + 1, far = weight_at(row, to), width = to - from;
        if (near + far > negligible) {
            double inner = 32 * (weight_at(row, from + width / 4) + weight_at(row, to - width / 4));
            sum->mass += fabs(width) * (7 * (near + far) + inner + 12 * weight_at(row, from + width / 2)) / 90;
        }
        from = to;
        near = far;
    }
}

/* The mixture of the nodes' beta distributions. Where those are narrower than the step, nodes are put between. */
static void add_tail_of_new_group(const bern_quadrature_row *row, double logit, int side, double negligible,
                                  tail *sum) {
    size_t parts = (size_t)fmin(ceil(row->step / row->tau), MOST_PARTS);
    bern_chance at = bern_chance_at_logit(-side * logit);
    for (size_t j = 0; j <= (row->count - 1) * parts; j++) {
        double index = (double)j / (double)parts, weight = weight_at(row, index) / (double)parts, slope;
        if (weight < negligible) continue;
        bern_split shape = bern_population_shape(-side * (row->first + index * row->step), row->tau);
        double mass = weight * bern_beta_tail(shape, at, &slope).value;
        if (mass == 0) continue;
        sum->mass += mass;
        sum->density += mass * slope;
    }
}

typedef struct {
    const bern_quadrature *grid;
    row_tail *add_tail;
    int side;
    double log_tail;
} equation;

/* The log of the tail over that which is sought, with the sign that makes it rise. */
static bern_slope gap(double logit, const void *context) {
    const equation *sought = context;
    tail sum = {0};
    for (size_t i = 0; i < sought->grid->count; i++)
        sought->add_tail(&sought->grid->rows[i], logit, sought->side, NEGLIGIBLE_SHARE * exp(sought->log_tail), &sum);
    return (bern_slope){sought->side * (sought->log_tail - log(sum.mass)), sum.mass > 0 ? sum.density / sum.mass : 0,
                        0};
}

static double quantile(equation sought, double start) {
    double logit = bern_root_within(gap, &sought, -FARTHEST_LOGIT, FARTHEST_LOGIT, start, 2e-3);
    if (fabs(logit) > FARTHEST_LOGIT - 1) return logit > 0;
    return bern_chance_value(bern_chance_at_logit(logit));
}

/* The searches begin at the bounds of a normal distribution of the logit. */
static bern_bounds bounds_of(const bern_quadrature *grid, row_tail *add_tail, const bern_confidence *confidence,
                             double centre, double variance) {
    double log_tail = confidence->log_twice_tail - M_LN2, reach = confidence->z * sqrt(variance);
    bern_bounds bounds = {0, 1};
    if (confidence->alternative != BERN_LESS)
        bounds.lower = quantile((equation){grid, add_tail, LOWER, log_tail}, centre - reach);
    if (confidence->alternative != BERN_GREATER)
        bounds.upper = fmax(bounds.lower, quantile((equation){grid, add_tail, UPPER, log_tail}, centre + reach));
    return bounds;
}

bern_population bern_population_of(const bern_quadrature *grid, const bern_confidence *confidence) {
    double centre = 0, variance = 0, tau_squared = 0, total = 0;
    for (const bern_quadrature_row *row = grid->rows; row < grid->rows + grid->count; row++)
        for (size_t j = 0; j < row->count; j++) { /* West's weighted mean and variance in one pass */
            double weight = exp(row->log_weights[j]), logit = row->first + (double)j * row->step, move = logit - centre;
            if (weight == 0) continue;
            total += weight;
            centre += move * (weight / total);
            variance += weight * move * (logit - centre);
            tau_squared += weight * row->tau * row->tau;
        }
    bern_bounds of_mean = bounds_of(grid, add_tail_of_mean, confidence, centre, variance);
    double median = quantile((equation){grid, add_tail_of_mean, LOWER, -M_LN2}, centre);
    return (bern_population){fmin(fmax(median, of_mean.lower), of_mean.upper), of_mean,
                             bounds_of(grid, add_tail_of_new_group, confidence, centre, variance + tau_squared)};
}
