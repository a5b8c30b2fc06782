/* bern_simulate: the draws summed up as they are made, in integers, and set beside the exact distribution. */
#include "interval/methods.h"
#include "numeric/distributions.h"
#include "numeric/integers.h"
#include "simulate/chain.h"
#include "simulate/singles.h"

#include <math.h>

/* The replicates whose count lies in a range. */
typedef struct {
    uint64_t first, size, hits;
    double probability;
} counter;

typedef struct {
    uint64_t lowest, highest;
    uint32_t bin_width;            /* the likely counts span less than 2^31 */
    bern_wide sum, sum_of_squares; /* of the counts less `lowest`: under 2^102 */
    counter at_p, wald, method;
    uint64_t bins[BERN_MAX_BINS];
} totals;

static bool in_domain(const bern_experiment *e) {
    return bern_is_probability(e->p) && bern_is_sample((bern_counts){0, e->trials}) && e->replicates >= 1 &&
           e->replicates <= BERN_MAX_REPLICATES && bern_method_name(e->method) && e->level > 0 && e->level < 1;
}

double bern_simulate_work(const bern_experiment *experiment) {
    return in_domain(experiment) ? bern_plan_of(experiment).work : NAN;
}

/* P(first <= X <= last). */
static double chance_of(const bern_experiment *experiment, uint64_t first, uint64_t last) {
    double n = (double)experiment->trials, p = experiment->p;
    if (first == last) return exp(bern_binomial_log_pmf((double)first, n, p));
    return bern_range_probability((double)first, (double)last, n, bern_chance_of(p));
}

/* The count whose estimate, as a double, is p: the mode or a neighbour, if any. */
static counter counter_at_p(const bern_experiment *experiment, uint64_t mode) {
    for (uint64_t count = mode > 0 ? mode - 1 : 0; count <= mode + 1 && count <= experiment->trials; count++)
        if ((double)count / (double)experiment->trials == experiment->p)
            return (counter){.first = count, .size = 1, .probability = chance_of(experiment, count, count)};
    return (counter){0};
}

static void set_extremes(totals *t, uint64_t lowest, uint64_t highest) {
    t->lowest = lowest;
    t->highest = highest;
    t->bin_width = (uint32_t)((highest - lowest) / BERN_MAX_BINS + 1);
}

static inline void count_hits(counter *c, bern_frequency drawn) {
    c->hits += drawn.times * (drawn.successes - c->first < c->size);
}

static inline void record(totals *t, bern_frequency drawn) {
    uint64_t offset = drawn.successes - t->lowest, square = offset * offset;
    t->sum += (bern_wide)offset * drawn.times;
    t->sum_of_squares += (bern_wide)square * drawn.times;
    t->bins[(uint32_t)offset / t->bin_width] += drawn.times;
    count_hits(&t->at_p, drawn);
    count_hits(&t->wald, drawn);
    count_hits(&t->method, drawn);
}

static bern_status draw_by_chain(const bern_experiment *experiment, bern_stop stop, totals *t) {
    bern_chain chain;
    if (bern_chain_start(&chain, experiment, stop) != BERN_OK) return BERN_ESTOPPED;
    set_extremes(t, chain.lowest.successes, chain.highest.successes);
    record(t, chain.lowest);
    record(t, chain.highest);
    for (uint64_t step = 0; chain.replicates_left > 0; step++) {
        if (bern_stops_at(stop, step)) return BERN_ESTOPPED;
        record(t, bern_chain_next(&chain));
    }
    return BERN_OK;
}

static bern_status draw_singly(const bern_experiment *experiment, bern_stop stop, totals *t) {
    bern_singles singles;
    bern_singles_start(&singles, experiment);
    set_extremes(t, singles.lowest.successes, singles.highest.successes);
    for (uint64_t step = 0; step < experiment->replicates; step++) {
        if (bern_stops_at(stop, step)) return BERN_ESTOPPED;
        record(t, (bern_frequency){bern_singles_next(&singles), 1});
    }
    return BERN_OK;
}

/* The sum of squared deviations of the counts. It is first moved, exactly, to the integer nearest the mean; what is
 * then left to subtract in floating point is at most half of it. */
static double squared_deviations(const totals *t, uint64_t replicates) {
    bern_wide centre = (t->sum + replicates / 2) / replicates, rest = t->sum - centre * replicates;
    return (double)(t->sum_of_squares - centre * (t->sum + rest)) - (double)rest * (double)rest / (double)replicates;
}

static bern_simulated share_of(counter c, uint64_t replicates) {
    return (bern_simulated){(double)c.hits / (double)replicates, c.probability};
}

static void summarise(const bern_experiment *experiment, const totals *t, bern_simulation *out) {
    uint64_t trials = experiment->trials, replicates = experiment->replicates;
    double n = (double)trials, p = experiment->p;
    bern_wide successes = (bern_wide)t->lowest * replicates + t->sum;
    double variance = replicates > 1 ? squared_deviations(t, replicates) / ((double)(replicates - 1) * n * n) : NAN;
    out->mean = (bern_simulated){(double)successes / (double)((bern_wide)trials * replicates), p};
    out->variance = (bern_simulated){variance, p * (1 - p) / n};
    out->share_at_p = share_of(t->at_p, replicates);
    out->wald_coverage = share_of(t->wald, replicates);
    out->method_coverage = share_of(t->method, replicates);
    out->lowest = t->lowest;
    out->highest = t->highest;
    out->bin_count = (t->highest - t->lowest) / t->bin_width + 1;
    for (size_t i = 0; i < out->bin_count; i++) {
        uint64_t first = t->lowest + i * t->bin_width, last = first + t->bin_width - 1;
        if (last > trials) last = trials;
        out->bins[i] = (bern_bin){first, last, t->bins[i], (double)replicates * chance_of(experiment, first, last)};
    }
}

static bern_status find_coverage(const bern_experiment *e, bern_method method, counter *out) {
    bern_coverage range = {0};
    bern_status status = bern_coverage_of(method, e->trials, e->p, e->level, BERN_TWO_SIDED, &range);
    *out = (counter){range.first, range.first > range.last ? 0 : range.last - range.first + 1, 0, range.probability};
    return status;
}

bern_status bern_simulate(const bern_experiment *experiment, bern_stop stop, bern_simulation *out) {
    if (!in_domain(experiment)) return BERN_EDOMAIN;
    bern_plan plan = bern_plan_of(experiment);
    totals t = {.at_p = counter_at_p(experiment, plan.mode)};
    bern_status status = find_coverage(experiment, BERN_WALD, &t.wald);
    if (status == BERN_OK) status = find_coverage(experiment, experiment->method, &t.method);
    if (status == BERN_OK)
        status = plan.by_chain ? draw_by_chain(experiment, stop, &t) : draw_singly(experiment, stop, &t);
    if (status == BERN_OK) summarise(experiment, &t, out);
    return status;
}
