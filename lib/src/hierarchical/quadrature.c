/* The trapezoid rule in two variables, which converges exponentially for a smooth density that dies away.
 *
 * Rows are even in u, where tau = scale sinh u. That is the logarithm of tau where the data can tell one tau from
 * another, and tau itself near 0, about which the density is symmetric. A coarse scan finds every mode in u, and the
 * spacing is then halved around those that count. Within a row the density of logit mu has one mode, whose curvature
 * sets the step.
 *
 * A thin tail can carry much of a small group's variance. So each test of whether a node is negligible is made twice:
 * on the weight, and on the weight times a new group's mean squared distance from the pooled rate. */
#include "hierarchical/quadrature.h"

#include <string.h>

#include "numeric/distributions.h"

#define SPREAD_SCALE 1.5  /* of the half-normal prior */
#define LEAST_SINH 1e-5   /* stands for tau = 0, where the shapes are infinite */
#define SCAN_SPACING 1.2  /* in u */
#define MOST_SPACING 0.31 /* in u, and in logit mu below: these resolve a wall such as exp(-exp(t)) */
#define MOST_STEP 0.6
#define STEP_DEVIATIONS 1.2 /* a normal density is then summed to 2e-6 */
#define PARABOLA_REACH 0.3  /* in logit mu: so far the curvature changes little */
#define MOST_BEND 1.7       /* a second difference of log masses, which is (spacing / deviation)^2 */
#define BEND_DEPTH 4        /* rows further below the best may bend as they like */

enum { WEIGHT, SECOND_MOMENT, MEASURES, MOST_SEARCH_STEPS = 100 };

typedef struct {
    bern_quadrature_row nodes; /* none where the row is negligible */
    double u, spacing, mode;
    double log_mass[MEASURES];
    bool negligible;
} row;

typedef struct {
    bern_beta_binomial model;
    bern_stop stop;
    bern_status status;
    bern_chance pooled;
    double scale, depth;
    double best[MEASURES]; /* the greatest log_mass so far */
    row *rows;             /* ascending in u */
    size_t count;
    double *free_node, *end_of_nodes;
} builder;

/* ---- One row ---- */

/* Of logit mu and u, up to a constant. The first has the prior density sqrt(mu (1 - mu)). */
static double log_density(const builder *grid, const row *at, double logit) {
    double tau = at->nodes.tau, z = tau / SPREAD_SCALE;
    bern_split shape = bern_population_shape(logit, tau);
    double log_prior = (log((tau * tau + grid->scale * grid->scale) / (tau * tau * shape.n)) - z * z) / 2;
    return log_prior + bern_beta_binomial_log_likelihood(&grid->model, shape);
}

/* log E (p - pooled)^2 for p from the population. */
static double log_second_moment(const builder *grid, const row *at, double logit) {
    bern_split shape = bern_population_shape(logit, at->nodes.tau);
    bern_chance mu = bern_share(shape);
    double gap = mu.p * grid->pooled.q - mu.q * grid->pooled.p;
    return log(gap * gap + mu.p * mu.q / (shape.n + 1));
}

/* Newton's method on three points a step apart, inside a bracket. It leaves them in `three`, astride the mode and at
 * the step that suits its curvature. It returns false as soon as the row is plainly negligible, with a rough mass. */
static bool find_mode(const builder *grid, row *at, double three[3]) {
    double low = -INFINITY, high = INFINITY, reach = 2;
    for (int steps = 0;; steps++) {
        double step = at->nodes.step;
        for (int i = 0; i < 3; i++) three[i] = log_density(grid, at, at->mode + (i - 1) * step);
        double slope = (three[2] - three[0]) / 2, bend = fmax(2 * three[1] - three[0] - three[2], 1e-9);
        double move = step * slope / bend, gain = slope * slope / (2 * bend);
        double suited = 1 / hypot(sqrt(bend) / (step * STEP_DEVIATIONS), 1 / MOST_STEP);
        bool is_settled = fabs(move) <= step && step <= 1.1 * suited && (step >= 0.75 * suited || steps > 8);
        bool is_near = fabs(move) < PARABOLA_REACH && step < 30 * suited;
        bool is_negligible = is_near && three[1] + 4 * gain + 3 < grid->best[SECOND_MOMENT] - grid->depth;
        if (!is_negligible && (is_settled || steps == MOST_SEARCH_STEPS)) return true;

        if (three[2] > three[1]) low = at->mode;
        if (three[0] > three[1]) high = at->mode;
        if (fabs(move) > reach) {
            move = copysign(reach, move);
            reach *= 2;
        }
        double next = at->mode + move;
        at->mode = next > low && next < high ? next : (fmax(low, at->mode - reach) + fmin(high, at->mode + reach)) / 2;
        /* Far from the mode the density's logarithm is large, and a short step would see only its rounding. */
        at->nodes.step = fmin(MOST_STEP, fmax(suited, is_negligible ? 0 : fmax(step, fabs(move)) / 30));
        if (is_negligible) {
            at->log_mass[WEIGHT] = three[1] + gain + log(suited * BERN_SQRT_2_PI / STEP_DEVIATIONS);
            at->log_mass[SECOND_MOMENT] = at->log_mass[WEIGHT] + log_second_moment(grid, at, at->mode);
            return false;
        }
    }
}

static double log_sum(double a, double b) { return fmax(a, b) + log1p(exp(-fabs(a - b))); }

/* Adds the nodes first, first + direction... steps from the mode, until they fall and no longer count. */
static void add_nodes(builder *grid, row *at, int first, int direction, const double three[3]) {
    double log_step = log(at->nodes.step), previous = -INFINITY;
    for (int j = first; grid->status == BERN_OK; j += direction) {
        double logit = at->mode + j * at->nodes.step;
        double weight = log_step + (j >= -1 && j <= 1 ? three[j + 1] : log_density(grid, at, logit));
        double measures[MEASURES] = {weight, weight + log_second_moment(grid, at, logit)};
        bool goes_on = j == 0 || (j != first && measures[SECOND_MOMENT] > previous);
        for (int m = 0; m < MEASURES; m++) {
            at->log_mass[m] = log_sum(at->log_mass[m], measures[m]);
            grid->best[m] = fmax(grid->best[m], at->log_mass[m]);
            goes_on |= measures[m] > grid->best[m] - grid->depth;
        }
        previous = measures[SECOND_MOMENT];
        *grid->free_node++ = weight;
        at->nodes.count++;
        if (grid->free_node == grid->end_of_nodes) grid->status = BERN_ENOCONVERGE;
        if (bern_stop_asked(grid->stop)) grid->status = BERN_ESTOPPED;
        if (!goes_on && j != first) return;
    }
}

static void reverse(double *values, size_t count) {
    for (size_t i = 0; i < count / 2; i++) {
        double kept = values[i];
        values[i] = values[count - 1 - i];
        values[count - 1 - i] = kept;
    }
}

/* Works out the row at u, from a guess at its mode and step, and makes it rows[place]. */
static void insert_row(builder *grid, size_t place, double u, double spacing, double mode, double step) {
    if (grid->count == BERN_MAX_QUADRATURE_ROWS) grid->status = BERN_ENOCONVERGE;
    if (bern_stop_asked(grid->stop)) grid->status = BERN_ESTOPPED;
    if (grid->status != BERN_OK) return;
    row *at = &grid->rows[place];
    memmove(at + 1, at, (grid->count++ - place) * sizeof *at);
    *at = (row){.nodes = {.tau = grid->scale * fmax(sinh(u), LEAST_SINH), .step = step, .log_weights = grid->free_node},
                .u = u,
                .spacing = spacing,
                .mode = mode,
                .log_mass = {-INFINITY, -INFINITY}};
    double three[3];
    if (!find_mode(grid, at, three)) return;
    add_nodes(grid, at, 0, -1, three);
    reverse(at->nodes.log_weights, at->nodes.count);
    at->nodes.first = at->mode - (double)(at->nodes.count - 1) * at->nodes.step;
    add_nodes(grid, at, 1, 1, three);
}

/* ---- The rows ---- */

static bool is_within_depth(const builder *grid, const row *at, int measure, double margin) {
    return at->log_mass[measure] + margin > grid->best[measure] - grid->depth;
}

/* Scans tau upwards from the prior's scale until the mass falls and is negligible, and then down to 0. The likelihood
 * has two parts: the groups' distances from the mean, which only grow as tau falls, and a part that can gain no more
 * than -best. So the scan down may end at a row that is several times as far below 0 as the best. */
static void scan(builder *grid) {
    int start = (int)lround(asinh(SPREAD_SCALE / grid->scale) / SCAN_SPACING);
    insert_row(grid, 0, start * SCAN_SPACING, SCAN_SPACING, log(grid->pooled.p / grid->pooled.q), MOST_STEP);
    for (int i = start - 1; i >= 0 && grid->status == BERN_OK; i--) {
        const row *least = &grid->rows[0];
        if (least->log_mass[WEIGHT] < 3 * grid->best[WEIGHT] - 100) break;
        insert_row(grid, 0, i * SCAN_SPACING, SCAN_SPACING, least->mode, least->nodes.step);
    }
    for (int i = start + 1; grid->status == BERN_OK; i++) {
        const row *last = &grid->rows[grid->count - 1];
        bool counts = is_within_depth(grid, last, WEIGHT, 0) || is_within_depth(grid, last, SECOND_MOMENT, 0);
        if (!counts && last->log_mass[WEIGHT] < last[-1].log_mass[WEIGHT]) break;
        insert_row(grid, grid->count, i * SCAN_SPACING, SCAN_SPACING, last->mode, last->nodes.step);
    }
}

/* Marks the row if it is negligible, and returns whether it needs closer neighbours. A local maximum may hide a peak
 * beside it, so it counts as higher by half of its bend. The row at u = 0 has its neighbour on both sides. */
static bool judge_row(const builder *grid, size_t index) {
    row *at = &grid->rows[index];
    at->negligible |= index + 1 == grid->count || (index == 0 && at->u > 0);
    if (at->negligible) return false;
    const row *before = index > 0 ? at - 1 : at + 1, *after = at + 1;
    bool counts = false, is_coarse = at->spacing > MOST_SPACING;
    for (int m = 0; m < MEASURES; m++) {
        double mass = at->log_mass[m], bend = 2 * mass - before->log_mass[m] - after->log_mass[m];
        double depth = grid->best[m] - mass;
        bool is_maximum = mass >= before->log_mass[m] && mass >= after->log_mass[m];
        if (!is_within_depth(grid, at, m, is_maximum ? bend / 2 : 0)) continue;
        counts = true;
        is_coarse |= (is_maximum || depth < BEND_DEPTH) && bend > MOST_BEND + fmin(depth, BEND_DEPTH) / 2;
    }
    at->negligible = !counts;
    return counts && is_coarse;
}

/* Halves the spacing of rows[first] to rows[end - 1], out to their neighbours. */
static void halve(builder *grid, size_t first, size_t end) {
    double spacing = grid->rows[first].spacing / 2;
    for (size_t i = first; i < end; i++) grid->rows[i].spacing = spacing;
    for (size_t place = end; place >= first && place > 0; place--) {
        const row *before = &grid->rows[place - 1], *after = before + 1;
        insert_row(grid, place, (before->u + after->u) / 2, spacing, (before->mode + after->mode) / 2,
                   sqrt(before->nodes.step * after->nodes.step));
    }
}

/* Halves each run of rows that count, if it is too coarse. Returns whether any was. */
static bool refine(builder *grid) {
    bool any = false, is_coarse = false;
    for (size_t end = grid->count, i = end; i-- > 0 && grid->status == BERN_OK;) {
        is_coarse |= judge_row(grid, i);
        bool negligible = grid->rows[i].negligible;
        if (!negligible && i > 0) continue;
        if (is_coarse) halve(grid, negligible ? i + 1 : i, end);
        any |= is_coarse;
        is_coarse = false;
        end = i;
    }
    return any;
}

static double log_width(const row *at) { return log(at->u > 0 ? at->spacing : at->spacing / 2); }

static void keep_rows_that_count(const builder *grid, bern_quadrature *out) {
    double log_total = -INFINITY;
    for (const row *at = grid->rows; at < grid->rows + grid->count; at++)
        if (!at->negligible) log_total = log_sum(log_total, at->log_mass[WEIGHT] + log_width(at));
    for (const row *at = grid->rows; at < grid->rows + grid->count; at++) {
        if (at->negligible || at->nodes.count == 0) continue;
        double shift = log_width(at) - log_total;
        for (size_t j = 0; j < at->nodes.count; j++) at->nodes.log_weights[j] += shift;
        out->rows[out->count++] = at->nodes;
    }
}

/* The pooled rate, and the least standard error of any group's log odds, below which no group can tell tau from 0. */
static void set_scales(builder *grid, const bern_distinct *groups) {
    bern_split all = {0.5, 0.5, 1};
    double information = 0, most_trials = 0;
    for (size_t i = 0; i < groups->count; i++) {
        bern_split seen = groups->items[i].counts;
        double copies = groups->items[i].copies;
        all = (bern_split){all.x + copies * seen.x, all.y + copies * seen.y, all.n + copies * seen.n};
        information = fmax(information, seen.x * seen.y / (seen.n + 1));
        most_trials = seen.n;
    }
    grid->pooled = bern_share(all);
    grid->scale = 1 / sqrt(1 + fmax(information, most_trials * grid->pooled.p * grid->pooled.q));
}

size_t bern_quadrature_workspace(size_t count) {
    return bern_beta_binomial_workspace(count) +
           BERN_MAX_QUADRATURE_ROWS * (sizeof(row) + sizeof(bern_quadrature_row)) +
           BERN_MAX_QUADRATURE_NODES * sizeof(double);
}

bern_status bern_quadrature_of(const bern_distinct *groups, double depth, void **workspace, bern_stop stop,
                               bern_quadrature *out) {
    builder grid = {.stop = stop, .depth = depth, .best = {-INFINITY, -INFINITY}};
    *out = (bern_quadrature){.rows = bern_take(workspace, BERN_MAX_QUADRATURE_ROWS * sizeof *out->rows)};
    grid.rows = bern_take(workspace, BERN_MAX_QUADRATURE_ROWS * sizeof *grid.rows);
    grid.free_node = bern_take(workspace, BERN_MAX_QUADRATURE_NODES * sizeof(double));
    grid.end_of_nodes = grid.free_node + BERN_MAX_QUADRATURE_NODES;
    bern_beta_binomial_of(groups, workspace, &grid.model);
    set_scales(&grid, groups);
    scan(&grid);
    while (grid.status == BERN_OK && refine(&grid)) {
    }
    if (grid.status == BERN_OK) keep_rows_that_count(&grid, out);
    return grid.status;
}
