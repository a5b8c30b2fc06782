/* The chance that each of many beta variables is the greatest.
 *
 * The greatest has the distribution function G, the product of all the F. Variable i takes the part G dF_i / F_i of
 * each rise in G, so one sweep over the log-odds serves them all. The sweep is by panels of Gauss and Legendre's rule.
 * The parts of a panel must add up to the rise of G across it, and that check finds a narrow variable which the nodes
 * have missed: such a panel is halved. */
#include "compare/best.h"

#include <float.h>

#include "compare/contrasts.h"
#include "numeric/beta_path.h"
#include "numeric/roots.h"

#define LOG_NEGLIGIBLE (-28.0) /* of the chance that the greatest lies before the sweep, or after it */
#define PANEL_ERROR 1e-11
#define GROWTH 1.5 /* of a panel over the one before */

/* The rule of 12 nodes on [-1, 1]; each stands for its negative too. */
static const struct {
    double node, weight;
} rule[] = {
    {0.1252334085114689, 0.2491470458134027}, {0.3678314989981802, 0.2334925365383546},
    {0.5873179542866175, 0.2031674267230657}, {0.7699026741943047, 0.1600783285433464},
    {0.9041172563704748, 0.1069393259953191}, {0.9815606342467192, 0.04717533638651141},
};

typedef struct {
    bern_beta beta;
    double copies;
    double passed_at; /* from this log-odds on F is 1, and need not be worked out */
    double slope;     /* of log F, at the latest point */
    double part;      /* of the latest panel */
} contender;

typedef struct {
    contender *contenders;
    size_t count;
} contest;

/* log G and its slope. Sets each contender's slope. */
static bern_slope log_greatest(const contest *all, double t) {
    const bern_path path = BERN_WHOLE_PATH;
    bern_position at = bern_path_at(&path, t);
    bern_slope sum = {0};
    for (size_t i = 0; i < all->count; i++) {
        contender *each = &all->contenders[i];
        each->slope = 0;
        if (t >= each->passed_at) continue;
        double log_below = bern_path_log_below(&each->beta, &path, &at, &each->slope);
        if (log_below > -1e-20) each->passed_at = t;
        sum.value += each->copies * log_below;
        sum.slope += each->copies * each->slope;
    }
    return sum;
}

static bern_slope above_negligible(double t, const void *all) {
    bern_slope at = log_greatest(all, t);
    at.value -= LOG_NEGLIGIBLE;
    return at;
}

/* The greatest of the variables' modes in the log-odds, less some deviations. */
static double rough_start(const contest *all) {
    double start = -INFINITY;
    for (size_t i = 0; i < all->count; i++) {
        bern_split shape = all->contenders[i].beta.shape;
        double a = fmax(shape.x, 0.5), b = fmax(shape.y, 0.5);
        start = fmax(start, log(a / b) - 7 * sqrt(1 / a + 1 / b));
    }
    return start;
}

/* Adds one node to each contender's part, and returns what it adds to them all. */
static double add_node(const contest *all, double t, double weight) {
    bern_slope at = log_greatest(all, t);
    double scale = weight * exp(at.value);
    for (size_t i = 0; i < all->count; i++) all->contenders[i].part += scale * all->contenders[i].slope;
    return scale * at.slope;
}

/* Sets each contender's part, and returns their sum. */
static double integrate_panel(const contest *all, double from, double to) {
    double half = (to - from) / 2, middle = from + half, sum = 0;
    for (size_t i = 0; i < all->count; i++) all->contenders[i].part = 0;
    for (size_t k = 0; k < sizeof rule / sizeof *rule; k++) {
        sum += add_node(all, middle - half * rule[k].node, half * rule[k].weight);
        sum += add_node(all, middle + half * rule[k].node, half * rule[k].weight);
    }
    return sum;
}

static bern_status sweep(const contest *all, bern_stop stop, double *out) {
    double from = bern_root_within(above_negligible, all, -DBL_MAX, DBL_MAX, rough_start(all), 1);
    bern_slope first = log_greatest(all, from);
    double reached = exp(first.value), width = 16 / first.slope;
    while (1 - reached > exp(LOG_NEGLIGIBLE)) {
        if (bern_stop_asked(stop)) return BERN_ESTOPPED;
        double to = from + width, next = exp(log_greatest(all, to).value), rise = next - reached;
        double sum = integrate_panel(all, from, to);
        /* At 1e15 trials the rounding of a node is a part in 1e8 of a deviation. */
        double rounding = 8 * DBL_EPSILON * (1 + fabs(from)) / width * rise;
        if (fabs(sum - rise) > PANEL_ERROR + rounding) {
            width /= 2;
            continue;
        }
        for (size_t i = 0; i < all->count && sum > 0; i++) out[i] += all->contenders[i].part * (rise / sum);
        from = to;
        reached = next;
        width *= GROWTH;
    }
    return BERN_OK;
}

size_t bern_best_workspace(size_t count) { return count * sizeof(contender); }

bern_status bern_best_of(const bern_distinct *groups, const bern_split *shapes, void *workspace, bern_stop stop,
                         double *out) {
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
    contest all = {workspace, groups->count};
    for (size_t i = 0; i < all.count; i++) {
        all.contenders[i] =
            (contender){.beta = bern_beta_of(shapes[i]), .copies = groups->items[i].copies, .passed_at = INFINITY};
        out[i] = 0;
    }
    return sweep(&all, stop, out);
}
