/* A study of precision: the half-width of the interval, summed over the counts. */
#include "numeric/distributions.h"
#include "numeric/roots.h"
#include "plan/kinds.h"
#include "plan/search.h"

#define MOST_SUMMED 8 /* the deviation from which on the likely counts stay clear of 0 and n */

/* The samples of one size. They count the rarer outcome, whose bounds have all their digits. */
typedef struct {
    bern_lower_bound *lower;
    bern_confidence confidence;
    double n, half_width;
    bern_chance chance;
    bern_count_range likely;
} samples;

static samples samples_of(const bern_planner *planner, double n) {
    const bern_study *study = &planner->study;
    samples all = {bern_method_row_of(study->method)->lower, planner->confidence, n, study->half_width,
                   .chance = bern_chance_of(study->p)};
    if (study->p > 0.5) bern_count_failures(&all.chance, &all.confidence);
    all.likely = bern_likely_counts(n, all.chance, BERN_FULL_REACH, MOST_SUMMED);
    return all;
}

static double half_width_at(const samples *all, double x) {
    bool clipped;
    bern_bounds bounds = bern_bounds_of(all->lower, bern_split_at(x, all->n), &all->confidence, &clipped);
    return bern_half_width(bounds, x / all->n, all->confidence.alternative);
}

double bern_expected_half_width(const bern_planner *planner, double n) {
    samples all = samples_of(planner, n);
    double sum = 0, total = 0;
    for (size_t i = 0; i < bern_range_size(all.likely); i++) {
        double x = bern_range_item(all.likely, i);
        double chance = exp(bern_binomial_log_pmf_at(bern_split_at(x, n), all.chance));
        sum += chance * half_width_at(&all, x);
        total += chance;
    }
    return sum / total;
}

static bool is_widening(double x, const void *all) { return half_width_at(all, x) > half_width_at(all, x - 1); }

static bool is_narrow(double x, const void *context) {
    const samples *all = context;
    return half_width_at(all, x) <= all->half_width;
}

static bool is_wide(double x, const void *all) { return !is_narrow(x, all); }

/* The width rises to one peak near n / 2, so the counts whose interval is too wide form one range. */
double bern_precision_power(const bern_planner *planner, double n) {
    samples all = samples_of(planner, n);
    double first = all.likely.first, last = all.likely.last;
    double widest = bern_last_passing(is_widening, &all, first, last, n / 2);
    if (is_narrow(widest, &all)) return 1;
    double first_wide = bern_last_passing(is_narrow, &all, first - 1, widest - 1, first) + 1;
    double last_wide = bern_last_passing(is_wide, &all, widest, last, last);
    return 1 - bern_range_probability(first_wide == first ? 0 : first_wide, last_wide == last ? n : last_wide, n,
                                      all.chance);
}

static double spare_width(const bern_planner *planner, double n) {
    double expected = bern_expected_half_width(planner, n);
    return (planner->study.half_width - expected) / expected;
}

/* The guess is Wald's size, plus what the bound needs when no event is seen. */
double bern_precision_size(bern_planner *planner) {
    double p = planner->study.p, z = bern_critical_guess(planner), half_width = planner->study.half_width;
    double guess = z * z * p * (1 - p) / (half_width * half_width) + 1 / half_width;
    return bern_size_with_surplus(planner, spare_width, -1, guess);
}
