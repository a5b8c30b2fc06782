/* bern_simulate: the draws summed up as they are made, in integers, and set beside the exact distribution. */
#include "interval/methods.h"
#include "numeric/distributions.h"
#include "numeric/integers.h"
#include "simulate/multinomial.h"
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
    return in_domain(experiment) ? bern_strategy_of(experiment).work : NAN;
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

static void set_extremes(totals *sums, uint64_t lowest, uint64_t highest) {
    sums->lowest = lowest;
    sums->highest = highest;
    sums->bin_width = (uint32_t)((highest - lowest) / BERN_MAX_BINS + 1);
}

static inline void count_hits(counter *c, bern_frequency drawn) {
    c->hits += drawn.times * (drawn.successes - c->first < c->size);
}

static inline void record(totals *sums, bern_frequency drawn) {
    uint64_t offset = drawn.successes - sums->lowest, square = offset * offset;
    sums->sum += (bern_wide)offset * drawn.times;
    sums->sum_of_squares += (bern_wide)square * drawn.times;
    sums->bins[(uint32_t)offset / sums->bin_width] += drawn.times;
    count_hits(&sums->at_p, drawn);
    count_hits(&sums->wald, drawn);
    count_hits(&sums->method, drawn);
}

static bern_status draw_by_multinomial(const bern_experiment *experiment, bern_stop stop, totals *sums) {
    bern_multinomial draw;
    if (bern_multinomial_start(&draw, experiment, stop) != BERN_OK) return BERN_ESTOPPED;
    set_extremes(sums, draw.lowest.successes, draw.highest.successes);
    record(sums, draw.lowest);
    record(sums, draw.highest);
    for (uint64_t step = 0; draw.replicates_left > 0; step++) {
        if (bern_stops_at(stop, step)) return BERN_ESTOPPED;
        record(sums, bern_multinomial_next(&draw));
    }
    return BERN_OK;
}

static bern_status draw_singly(const bern_experiment *experiment, bern_stop stop, totals *sums) {
    bern_singles singles;
    bern_singles_start(&singles, experiment);
    set_extremes(sums, singles.lowest.successes, singles.highest.successes);
    for (uint64_t step = 0; step < experiment->replicates; step++) {
        if (bern_stops_at(stop, step)) return BERN_ESTOPPED;
        record(sums, (bern_frequency){bern_singles_next(&singles), 1});
    }
    return BERN_OK;
}

/* The sum of squared deviations of the counts. It is first moved, exactly, to the integer nearest the mean; what is
 * then left to subtract in floating point is at most half of it. */
static double squared_deviations(const totals *sums, uint64_t replicates) {
    bern_wide centre = (sums->sum + replicates / 2) / replicates, rest = sums->sum - centre * replicates;
    return (double)(sums->sum_of_squares - centre * (sums->sum + rest)) -
           (double)rest * (double)rest / (double)replicates;
}

static bern_simulated share_of(counter c, uint64_t replicates) {
    return (bern_simulated){(double)c.hits / (double)replicates, c.probability};
}

static void summarise(const bern_experiment *experiment, const totals *sums, bern_simulation *out) {
    uint64_t trials = experiment->trials, replicates = experiment->replicates;
    double n = (double)trials, p = experiment->p;
    bern_wide successes = (bern_wide)sums->lowest * replicates + sums->sum;
    double variance = replicates > 1 ? squared_deviations(sums, replicates) / ((double)(replicates - 1) * n * n) : NAN;
    out->mean = (bern_simulated){(double)successes / (double)((bern_wide)trials * replicates), p};
    out->variance = (bern_simulated){variance, p * (1 - p) / n};
    out->share_at_p = share_of(sums->at_p, replicates);
    out->wald_coverage = share_of(sums->wald, replicates);
    out->method_coverage = share_of(sums->method, replicates);
    out->lowest = sums->lowest;
    out->highest = sums->highest;
    out->bin_count = (sums->highest - sums->lowest) / sums->bin_width + 1;
    for (size_t i = 0; i < out->bin_count; i++) {
        uint64_t first = sums->lowest + i * sums->bin_width, last = first + sums->bin_width - 1;
        if (last > trials) last = trials;
        out->bins[i] = (bern_bin){first, last, sums->bins[i], (double)replicates * chance_of(experiment, first, last)};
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
    bern_strategy strategy = bern_strategy_of(experiment);
    totals sums = {.at_p = counter_at_p(experiment, strategy.mode)};
    bern_status status = find_coverage(experiment, BERN_WALD, &sums.wald);
    if (status == BERN_OK) status = find_coverage(experiment, experiment->method, &sums.method);
    if (status == BERN_OK)
        status = strategy.by_multinomial ? draw_by_multinomial(experiment, stop, &sums)
                                         : draw_singly(experiment, stop, &sums);
    if (status == BERN_OK) summarise(experiment, &sums, out);
    return status;
}
