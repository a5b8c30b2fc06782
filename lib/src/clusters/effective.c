#include "clusters/effective.h"

#include "numeric/distributions.h"
#include "numeric/roots.h"
#include "numeric/student.h"

#define GUARD_EVENTS 1.5 /* with no more effective events than this, each unit counts as all or nothing */
#define UNSEEN_CHANGES 4 /* after a Poisson count of 0, the 95% upper bound is 3.7 */

/* Weights and levels can make counts of any size. The beta distributions are tested for shapes in this range. */
#define LEAST_COUNT 1e-12
#define LEAST_TRIALS 1e-9
#define MOST_TRIALS ((double)BERN_MAX_TRIALS)

#define LEAST_DEVIATE 1e-3 /* z / t is 0 / 0 at a level of 0, and constant to 7 digits below this */
#define LAST_STEP 1e-7     /* of the search for a t statistic, relative to it; the error left is about its square */

/* Korn and Graubard's effective trials, n = trials / design effect, kept from 1 to the number of trials. A sample with
 * few events may have missed the units that are full of them. So n moves towards K, the effective number of units, as
 * if each unit were all or nothing: n becomes n (K / n)^g, with g = min(1, 1.5 / (n p q)). */
double bern_effective_trials(double trials, double design_effect, double effective_units, bern_chance rate) {
    double n = fmax(1, trials / fmax(1, design_effect)), events = n * rate.p * rate.q;
    if (n <= effective_units) return n;
    return events <= GUARD_EVENTS ? effective_units : n * pow(effective_units / n, GUARD_EVENTS / events);
}

/* A count that is too small is 0 if it is also a negligible share of the trials. */
static double within_range(double count, double trials) {
    return count < LEAST_COUNT * fmin(1, trials) ? 0 : fmax(count, LEAST_COUNT);
}

bern_split bern_scaled_counts(bern_split counts, double factor) {
    factor = fmin(fmax(factor, LEAST_TRIALS / counts.n), MOST_TRIALS / counts.n);
    double n = counts.n * factor, x = within_range(counts.x * factor, n), y = within_range(counts.y * factor, n);
    return (bern_split){x, y, x + y};
}

bern_two_groups bern_scaled_groups(bern_two_groups counts, double factor) {
    return (bern_two_groups){bern_scaled_counts(counts.group, factor), bern_scaled_counts(counts.baseline, factor),
                             counts.planned};
}

/* ---- Degrees of freedom ---- */

/* z / t, where z is the normal deviate with the same tail as Student's t. */
static double normal_over_student(double t, double df) {
    t = fmax(t, LEAST_DEVIATE);
    return bern_normal_quantile_of_log(bern_student_tail(t, df).log) / t;
}

double bern_student_factor(const bern_confidence *confidence, double df) {
    if (isinf(df)) return 1;
    double t = bern_student_quantile(confidence->log_twice_tail - M_LN2, df);
    double ratio = t < LEAST_DEVIATE ? normal_over_student(t, df) : confidence->z / t;
    return ratio * ratio;
}

/* A plain test on effective counts that are multiplied by `factor`. */
typedef bern_p_value scaled_test(double factor, const void *question);

typedef struct {
    scaled_test *test;
    const void *question;
    double sides, df;
    bern_slope *last; /* the gap, and the slope of the last chord */
    double *last_t;
} level_search;

static double deviate_of(bern_p_value p_value, double sides) {
    return fmax(0, bern_normal_quantile_of_log(p_value.log - log(sides)));
}

/* The equation for the t statistic: t - (t / z) d = 0, where z is the normal deviate with the same tail as t, and d is
 * the plain test's deviate on the counts times (z / t)^2. For Wald's and Wilson's tests (t / z) d is constant, and for
 * the others nearly so. */
static bern_slope level_gap(double t, const void *context) {
    const level_search *search = context;
    double ratio = normal_over_student(t, search->df);
    double gap = t - deviate_of(search->test(ratio * ratio, search->question), search->sides) / ratio;
    double chord = (gap - search->last->value) / (t - *search->last_t);
    *search->last_t = t;
    return *search->last = (bern_slope){.value = gap, .slope = chord > 0 && isfinite(chord) ? chord : 1};
}

/* The counts depend on the level, so the p-value is 1 less the level at which the plain test just rejects. That makes
 * it agree with the interval at every level. A tail of a half or more, which no interval inverts, is left as it is. */
static bern_p_value student_p_value(scaled_test *test, const void *question, bern_alternative alternative, double df) {
    bern_p_value plain = test(1, question);
    double sides = alternative == BERN_TWO_SIDED ? 2 : 1, start = deviate_of(plain, sides);
    if (isinf(df) || isinf(start) || start == 0) return plain;
    level_search search = {test, question, sides, df, &(bern_slope){.value = NAN}, &(double){NAN}};
    double t = bern_root_until(level_gap, &search, -1, INFINITY, start, LAST_STEP * fmin(start, 1));
    return bern_p_scaled(bern_student_tail(fmax(t, 0), df), sides);
}

/* ---- One sample ---- */

bern_bounds bern_effective_bounds(const bern_method_row *method, bern_effective sample,
                                  const bern_confidence *confidence) {
    bool clipped;
    bern_split counts = bern_scaled_counts(sample.counts, bern_student_factor(confidence, sample.df));
    return bern_bounds_of(method->lower, counts, confidence, &clipped);
}

typedef struct {
    const bern_method_row *method;
    bern_split counts;
    bern_chance p0;
    bern_alternative alternative;
} one_sample;

static bern_p_value test_one_sample(double factor, const void *question) {
    const one_sample *asked = question;
    return bern_p_value_of(asked->method, bern_scaled_counts(asked->counts, factor), asked->p0, asked->alternative);
}

bern_p_value bern_effective_p_value(const bern_method_row *method, bern_effective sample, bern_chance p0,
                                    bern_alternative alternative) {
    return student_p_value(test_one_sample, &(one_sample){method, sample.counts, p0, alternative}, alternative,
                           sample.df);
}

/* ---- Two groups ---- */

static double variance_of(bern_effective sample) {
    bern_chance rate = bern_share(sample.counts);
    return rate.p * rate.q / sample.counts.n;
}

/* With the variance ratio R < 1, this is min(1, R + UNSEEN_CHANGES / (n1 n0 (V1 + V0) changed_units)). Where few units
 * differ between the groups, R may be small by luck. So the variance of a few further differences, of one effective
 * trial each, is added, and that term fades as more units differ. */
double bern_paired_variance(bern_effective group, bern_effective baseline, bern_pairing pairing) {
    if (pairing.variance_ratio >= 1) return pairing.variance_ratio;
    double one_change = 1 / (group.counts.n * baseline.counts.n * (variance_of(group) + variance_of(baseline)));
    return fmin(1, pairing.variance_ratio + UNSEEN_CHANGES * one_change / pairing.changed_units);
}

/* Welch and Satterthwaite's degrees of freedom, (V1 + V0)^2 / (V1^2 / df1 + V0^2 / df0). That counts a shared unit
 * twice, so it is divided by 1 + overlap. */
static double welch_df(bern_effective group, bern_effective baseline, double overlap) {
    double variance = variance_of(group) + variance_of(baseline);
    if (variance == 0) return INFINITY;
    double first = variance_of(group) / variance, second = variance_of(baseline) / variance;
    return fmax(1, 1 / (first * first / group.df + second * second / baseline.df) / (1 + overlap));
}

bern_effective_groups bern_effective_groups_of(bern_effective group, bern_effective baseline, bern_pairing pairing) {
    bern_two_groups counts = {group.counts, baseline.counts, BERN_EVEN_SPLIT};
    return (bern_effective_groups){bern_scaled_groups(counts, 1 / bern_paired_variance(group, baseline, pairing)),
                                   welch_df(group, baseline, pairing.overlap)};
}

typedef struct {
    const bern_comparison_row *method;
    bern_two_groups counts;
    double margin;
    bern_alternative alternative;
} two_groups;

static bern_p_value test_two_groups(double factor, const void *question) {
    const two_groups *asked = question;
    return bern_groups_p_value(asked->method, bern_scaled_groups(asked->counts, factor), asked->margin,
                               asked->alternative);
}

bern_p_value bern_effective_groups_p_value(const bern_comparison_row *method, bern_effective_groups groups,
                                           double margin, bern_alternative alternative) {
    return student_p_value(test_two_groups, &(two_groups){method, groups.counts, margin, alternative}, alternative,
                           groups.df);
}
