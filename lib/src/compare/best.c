/* The greatest has the distribution function G, the product of all the F. Variable i takes the part G dF_i / F_i of
 * each rise in G, so one sweep over the log-odds serves them all. The sweep is by panels of Gauss and Legendre's rule.
 * The parts of a panel must add up to the rise of G across it, and that check finds a narrow variable which the nodes
 * have missed: such a panel is halved.
 *
 * Most variables are smooth across a panel. Their F is the integral of the polynomial through their densities at the
 * nodes, for a tenth of the cost of an incomplete beta function at each. */
#include "compare/best.h"

#include <float.h>

#include "compare/contrasts.h"
#include "numeric/beta_path.h"
#include "numeric/kernel.h"
#include "numeric/roots.h"

#define LOG_NEGLIGIBLE (-25.0) /* of the chance that the greatest lies before the sweep, or after it */
#define LOG_PASSED (-29.0)     /* of the chance of a variable's being higher, from which on its F is taken as 1 */
#define PANEL_ERROR 1e-10
#define POLYNOMIAL_ERROR 1e-9
#define MOST_SMOOTH_SHAPE 1e9 /* with both shapes above this, a log p + b log q cancels */
#define GROWTH 1.25           /* of a panel over the one before */

/* The points of a panel are its nodes and then its two ends. */
enum { NODES = 12, END = NODES, START, POINTS, PADDED_NODES = 2 * BERN_MAX_LANES };

/* Gauss-Legendre nodes and weights on [-1, 1]. Each node stands for its negative too. */
static const struct {
    double node, weight;
} rule[NODES / 2] = {
    {0.1252334085114689, 0.2491470458134027}, {0.3678314989981802, 0.2334925365383546},
    {0.5873179542866175, 0.2031674267230657}, {0.7699026741943047, 0.1600783285433464},
    {0.9041172563704748, 0.1069393259953191}, {0.9815606342467192, 0.04717533638651141},
};

typedef struct {
    bern_beta beta;
    size_t item;
    uint64_t copies;
    double log_passed;       /* LOG_PASSED, shared among the copies */
    double below, below_end; /* F at the start of the panel, and at its end */
    double slopes[NODES];    /* of log F */
} contender;

typedef struct {
    contender *contenders; /* the variables whose F is not yet taken as 1 */
    size_t count;
    const bern_kernel *kernel;
    double points[POINTS];
    double integrals[NODES][POINTS]; /* from -1 to each point, of the polynomial that is 1 at one node only */
} contest;

typedef struct {
    double half_width;
    bern_position at[POINTS];
    double log_p[NODES], log_q[NODES]; /* less their values at the start */
    double greatest[POINTS];           /* G */
} panel;

static const bern_path whole_path = {.width = 1};

/* Such a polynomial is the sum of w (k + 1/2) P_k(node) P_k(x) over Legendre's polynomials, and the integral of
 * (2 k + 1) P_k is P_(k + 1) - P_(k - 1). */
static void set_integrals(contest *all) {
    double legendre[POINTS][NODES + 1];
    for (int i = 0; i < POINTS; i++) {
        double x = all->points[i] = (i % 2 ? -1 : 1) * (i < NODES ? rule[i / 2].node : 1), *p = legendre[i];
        p[0] = 1;
        p[1] = x;
        for (int k = 1; k < NODES; k++) p[k + 1] = ((2 * k + 1) * x * p[k] - k * p[k - 1]) / (k + 1);
    }
    for (int node = 0; node < NODES; node++)
        for (int i = 0; i < POINTS; i++) {
            double sum = all->points[i] + 1;
            for (int k = 1; k < NODES; k++) sum += legendre[node][k] * (legendre[i][k + 1] - legendre[i][k - 1]);
            all->integrals[node][i] = rule[node / 2].weight * sum / 2;
        }
}

/* Whether a variable's F may be taken as 1 from here on. By Chernoff's bound, the chance of its being higher is at most
 * its density here over its peak density. */
static bool is_passed(const contender *each, const bern_position *at, double log_density) {
    bern_split shape = each->beta.shape;
    return shape.x * at->chance.q < shape.y * at->chance.p && log_density - each->beta.log_peak < each->log_passed;
}

/* ---- The start ---- */

/* log G and its slope. Sets each contender's `below`. */
static bern_slope log_greatest(const contest *all, double t) {
    bern_position at = bern_path_at(&whole_path, t);
    bern_slope sum = {0};
    for (contender *each = all->contenders; each < all->contenders + all->count; each++) {
        each->below = 1;
        if (is_passed(each, &at, bern_path_log_density(&each->beta, &whole_path, &at))) continue;
        double slope, log_below = bern_path_log_below(&each->beta, &whole_path, &at, &slope);
        each->below = exp(log_below);
        sum.value += (double)each->copies * log_below;
        sum.slope += (double)each->copies * slope;
    }
    return sum;
}

/* log(-log G) is nearly linear, whether one variable or thousands decide it. The search ends with the contenders set
 * for its latest point, which is kept. */
typedef struct {
    const contest *all;
    double *latest, *slope;
} start_search;

static bern_slope above_negligible(double t, const void *context) {
    const start_search *search = context;
    bern_slope at = log_greatest(search->all, t);
    *search->latest = t;
    *search->slope = at.slope;
    double value = log(2 * LOG_NEGLIGIBLE / fmin(at.value, -DBL_MIN));
    return (bern_slope){fabs(value) < M_LN2 ? 0 : value, at.value < 0 ? -at.slope / at.value : 0, 0};
}

/* The greatest of the variables' modes in the log-odds, less some deviations. */
static double rough_start(const contest *all) {
    double start = -INFINITY;
    for (size_t i = 0; i < all->count; i++) {
        bern_split shape = all->contenders[i].beta.shape;
        double a = fmax(shape.x, 0.5), b = fmax(shape.y, 0.5);
        start = fmax(start, log(a / b) - 9 * sqrt(1 / a + 1 / b));
    }
    return start;
}

/* ---- A panel ---- */

static void set_panel(const contest *all, double from, double to, panel *out) {
    out->half_width = (to - from) / 2;
    out->at[START] = bern_path_at(&whole_path, from);
    out->at[END] = bern_path_at(&whole_path, to);
    bern_chance start = out->at[START].chance;
    for (int i = 0; i < NODES; i++) {
        double offset = out->half_width * (1 + all->points[i]);
        out->at[i] = bern_path_at(&whole_path, from + offset);
        out->log_p[i] = -log1p(start.q * expm1(-offset));
        out->log_q[i] = -log1p(start.p * expm1(offset));
    }
    for (int i = 0; i < POINTS; i++) out->greatest[i] = 1;
}

/* A polynomial through the nodes misses exp(c x) by 2 (c / 2)^12 / 12! of its height. Here c^2 has a term for the log
 * density's slope, one for its curvature, and one for the poles of the logistic function. */
static bool integrate_density(const contest *all, const panel *over, contender *each, double log_density,
                              double below[POINTS]) {
    bern_split shape = each->beta.shape;
    bern_chance start = over->at[START].chance, end = over->at[END].chance;
    double half = over->half_width, first = shape.x * start.q - shape.y * start.p,
           last = shape.x * end.q - shape.y * end.p;
    double curvature = half * half * shape.n * end.p * start.q;
    if (half > 2 || curvature > 9 || over->at[START].beyond != 0 || over->at[END].beyond != 0) return false;
    if (shape.x > MOST_SMOOTH_SHAPE && shape.y > MOST_SMOOTH_SHAPE) return false;
    double densities[PADDED_NODES] = {0}, highest = 0, rises[POINTS] = {0};
    for (int i = 0; i < NODES; i++) densities[i] = log_density + shape.x * over->log_p[i] + shape.y * over->log_q[i];
    all->kernel->exponentiate(densities, PADDED_NODES);
    for (int i = 0; i < NODES; i++) highest = densities[i] > highest ? densities[i] : highest;
    double square = half * half * ((first > -last ? first * first : last * last) + 4) / 4 + 2 * curvature;
    double cube = square * square * square, error = 2 * cube * cube / 479001600 * highest * half;
    if (!(error * (double)each->copies < POLYNOMIAL_ERROR * each->below) || square > 400) return false;
    for (int node = 0; node < NODES; node++)
        for (int i = 0; i < POINTS; i++) rises[i] += all->integrals[node][i] * densities[node];
    for (int i = 0; i < POINTS; i++) below[i] = each->below + half * rises[i];
    for (int i = 0; i < NODES; i++) each->slopes[i] = densities[i] / below[i];
    return true;
}

static void evaluate_tails(const panel *over, contender *each, double below[POINTS]) {
    double unused;
    for (int i = 0; i <= END; i++)
        below[i] =
            exp(bern_path_log_below(&each->beta, &whole_path, &over->at[i], i < NODES ? &each->slopes[i] : &unused));
    below[START] = each->below;
}

/* product *= factors^power, by repeated squaring. */
static void multiply(double product[POINTS], double factors[POINTS], uint64_t power) {
    for (;; power /= 2) {
        if (power % 2)
            for (int i = 0; i < POINTS; i++) product[i] *= factors[i];
        if (power == 1) return;
        for (int i = 0; i < POINTS; i++) factors[i] *= factors[i];
    }
}

/* Drops the contenders that are passed, and sets G and the others' slopes. */
static void cross_panel(contest *all, panel *over) {
    for (size_t i = 0; i < all->count;) {
        contender *each = &all->contenders[i];
        double below[POINTS], log_density = bern_path_log_density(&each->beta, &whole_path, &over->at[START]);
        if (is_passed(each, &over->at[START], log_density)) {
            *each = all->contenders[--all->count];
            continue;
        }
        if (!integrate_density(all, over, each, log_density, below)) evaluate_tails(over, each, below);
        each->below_end = below[END];
        multiply(over->greatest, below, each->copies);
        i++;
    }
}

static double part_of(const contender *each, const double weights[NODES]) {
    double sum = 0;
    for (int i = 0; i < NODES; i++) sum += weights[i] * each->slopes[i];
    return sum;
}

/* ---- The sweep ---- */

static bern_status sweep(contest *all, bern_stop stop, double *out) {
    double from = 0, slope = 0, reached = 0;
    bern_root(above_negligible, &(start_search){all, &from, &slope}, -DBL_MAX, DBL_MAX, rough_start(all));
    for (double width = 24 / slope; 1 - reached > exp(LOG_NEGLIGIBLE);) {
        if (bern_stop_asked(stop)) return BERN_ESTOPPED;
        panel over;
        set_panel(all, from, from + width, &over);
        cross_panel(all, &over);
        double weights[NODES], sum = 0, rise = over.greatest[END] - over.greatest[START];
        for (int i = 0; i < NODES; i++) weights[i] = over.half_width * rule[i / 2].weight * over.greatest[i];
        contender *end = all->contenders + all->count;
        for (contender *each = all->contenders; each < end; each++)
            sum += (double)each->copies * part_of(each, weights);
        /* At 1e15 trials the rounding of a node is a part in 1e8 of a deviation. */
        double rounding = 8 * DBL_EPSILON * (1 + fabs(from)) / width * fabs(rise);
        if (fabs(sum - rise) > PANEL_ERROR + rounding) {
            width /= 2;
            continue;
        }
        for (contender *each = all->contenders; each < end; each++) {
            if (sum > 0 && rise > 0) out[each->item] += part_of(each, weights) * (rise / sum);
            each->below = each->below_end;
        }
        from += width;
        reached = over.greatest[END];
        width *= GROWTH;
    }
    return BERN_OK;
}

size_t bern_best_workspace(size_t count) { return count * sizeof(contender); }

bern_status bern_best_of(const bern_distinct *groups, const bern_split *shapes, void *workspace, bern_stop stop,
                         double *out) {
    if (bern_stop_asked(stop)) return BERN_ESTOPPED;
    if (groups->count == 1) {
        out[0] = 1 / groups->items[0].copies;
        return BERN_OK;
    }
    if (groups->groups == 2) { /* the very number that a comparison gives, with all the digits of a small chance */
        bern_p_value first = bern_difference_tail(shapes[1], shapes[0], 0);
        out[0] = first.value;
        out[1] = 0 - expm1(first.log);
        return BERN_OK;
    }
    contest all = {.contenders = workspace, .count = groups->count, .kernel = bern_best_kernel()};
    set_integrals(&all);
    for (size_t i = 0; i < all.count; i++) {
        double copies = groups->items[i].copies;
        all.contenders[i] = (contender){.beta = bern_beta_of(shapes[i]),
                                        .item = i,
                                        .copies = (uint64_t)copies,
                                        .log_passed = LOG_PASSED - log(copies)};
        out[i] = 0;
    }
    bern_status status = sweep(&all, stop, out);
    for (size_t i = 0; i < groups->count; i++) out[i] = fmin(out[i], 1);
    return status;
}
