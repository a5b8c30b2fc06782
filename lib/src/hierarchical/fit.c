/* At each node of the grid a group's posterior is Beta(alpha + x, beta + y). Its true posterior is their mixture, which
 * is replaced by the one beta distribution with the same mean and variance. */
#include "bernoulli/hierarchical.h"
#include "compare/posterior.h"
#include "hierarchical/population.h"

#define LEAST_DEPTH 13     /* nodes under exp(-13) of the whole cannot move a moment by 1e-3 */
#define DEPTH_BELOW_TAIL 7 /* and those this far below a tail cannot move its quantile by 1% */
#define LEAST_SHAPE 0.02

/* The expectations of p, q = 1 - p, p q and (p - centre)^2. The centre is a first guess at the mean. */
typedef struct {
    bern_chance centre, mean;
    double product, squared_distance;
} moments;

static bern_split updated(bern_split shape, bern_split seen) {
    return (bern_split){shape.x + seen.x, shape.y + seen.y, shape.n + seen.n};
}

/* a - b, with its digits near 0 and near 1. */
static double difference(bern_chance a, bern_chance b) { return a.p * b.q - a.q * b.p; }

static bern_split shape_at(const bern_quadrature_row *row, size_t node) {
    return bern_population_shape(row->first + (double)node * row->step, row->tau);
}

static bern_split heaviest_shape(const bern_quadrature *grid) {
    const bern_quadrature_row *best = grid->rows;
    size_t node = 0;
    for (const bern_quadrature_row *row = grid->rows; row < grid->rows + grid->count; row++)
        for (size_t j = 0; j < row->count; j++)
            if (row->log_weights[j] > best->log_weights[node]) {
                best = row;
                node = j;
            }
    return shape_at(best, node);
}

static void add_node(const bern_distinct *groups, bern_split shape, double weight, moments *sums) {
    for (size_t i = 0; i < groups->count; i++) {
        bern_split posterior = updated(shape, groups->items[i].counts);
        bern_chance mean = bern_share(posterior);
        double variance = mean.p * mean.q / (posterior.n + 1), distance = difference(mean, sums[i].centre);
        sums[i].mean.p += weight * mean.p;
        sums[i].mean.q += weight * mean.q;
        sums[i].product += weight * variance * posterior.n;
        sums[i].squared_distance += weight * (variance + distance * distance);
    }
}

/* For a beta distribution, alpha + beta = E(p q) / Var(p).
 *
 * With no events in the large groups, a far tail of next to no mass can carry all of a small group's variance. The
 * matching shape is then near 0, which would put the upper bound at 0, below the mean, and make that group surely the
 * lowest. So the shapes are raised together until both reach LEAST_SHAPE, which keeps the mean. */
static bern_split matching_shape(moments of) {
    double total = of.mean.p + of.mean.q;
    bern_chance mean = {of.mean.p / total, of.mean.q / total};
    double bias = difference(mean, of.centre), size = of.product / (of.squared_distance - total * bias * bias);
    size = fmax(size, LEAST_SHAPE / fmin(mean.p, mean.q));
    return (bern_split){size * mean.p, size * mean.q, size * mean.p + size * mean.q};
}

static bern_status match_moments(const bern_quadrature *grid, const bern_distinct *groups, moments *sums,
                                 bern_stop stop, bern_split *out) {
    bern_split heaviest = heaviest_shape(grid);
    for (size_t i = 0; i < groups->count; i++)
        sums[i] = (moments){.centre = bern_share(updated(heaviest, groups->items[i].counts))};
    for (const bern_quadrature_row *row = grid->rows; row < grid->rows + grid->count; row++) {
        if (bern_stop_asked(stop)) return BERN_ESTOPPED;
        for (size_t j = 0; j < row->count; j++) add_node(groups, shape_at(row, j), exp(row->log_weights[j]), sums);
    }
    for (size_t i = 0; i < groups->count; i++) out[i] = matching_shape(sums[i]);
    return BERN_OK;
}

size_t bern_hierarchical_workspace(size_t count) {
    return bern_group_posteriors_workspace(count) + bern_quadrature_workspace(count) + count * sizeof(moments);
}

bern_status bern_hierarchical_fit(const bern_counts *groups, size_t count, double level, bern_alternative alternative,
                                  void *workspace, bern_stop stop, bern_group_posterior *out,
                                  bern_population *population) {
    bern_confidence confidence;
    bern_distinct distinct;
    if (!bern_confidence_of(level, alternative, &confidence) || !bern_distinct_of(groups, count, &workspace, &distinct))
        return BERN_EDOMAIN;
    bern_split *shapes = bern_take(&workspace, distinct.count * sizeof *shapes);
    moments *sums = bern_take(&workspace, distinct.count * sizeof *sums);
    double depth = fmax(LEAST_DEPTH, DEPTH_BELOW_TAIL + M_LN2 - confidence.log_twice_tail);
    bern_quadrature grid;
    bern_status status = bern_quadrature_of(&distinct, depth, &workspace, stop, &grid);
    if (status == BERN_OK) status = match_moments(&grid, &distinct, sums, stop, shapes);
    if (status != BERN_OK) return status;
    *population = bern_population_of(&grid, &confidence);
    return bern_describe_posteriors(&distinct, shapes, &confidence, workspace, stop, out);
}

double bern_hierarchical_work(size_t count) { return 2e6 + 8e3 * (double)count + bern_group_posteriors_work(count); }
