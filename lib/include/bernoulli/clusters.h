/* Trials that come in clusters, or with sampling weights. The units (users, questions, batches) are independent, and
 * the trials within one need not be. No result depends on the order of the units, even in its last digit.
 *
 * Levels, alternatives and margins have the domains that interval.h and compare.h give them. Every method applies but
 * BERN_ANYTIME, which gives BERN_EDOMAIN: its guarantee needs independent trials. */
#ifndef BERNOULLI_CLUSTERS_H
#define BERNOULLI_CLUSTERS_H

#include "bernoulli/compare.h"
#include "bernoulli/estimate.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- One sample ---- */

#define BERN_MAX_WEIGHT 1e100
#define BERN_FEW_DF 4 /* on fewer degrees of freedom, an interval is very wide */

/* Counts, or the sums of the weights of the unit's successes and of all its trials. */
typedef struct {
    double successes, trials;
} bern_unit;

typedef struct {
    const bern_unit *units;
    size_t count;
    bern_counts counts;     /* of all their trials, without weights */
    const double *weights;  /* NULL, or for each unit a weight that all its trials have */
    const uint64_t *copies; /* NULL, or how many equal units each entry stands for */
    /* 0 to estimate the share of successes. Otherwise k, to estimate the mean over the units of bern_pass_at. */
    uint64_t pass_at;
} bern_units;

/* A clustered fit. A unit with x successes in n trials adds a = (x - p_hat n) / (the sum of n) to the error. */
typedef struct {
    bern_units data;
    uint64_t units;
    double p_hat;
    double std_error;        /* the root of m / (m - 1) sum(a^2); NaN for one unit, and if all outcomes are alike */
    double design_effect;    /* std_error^2 / (p_hat (1 - p_hat) / trials) */
    double effective_trials; /* trials / design_effect, but no more than there are; never NaN */
    double df;               /* the degrees of freedom of the variance, by Imbens and Kolesar; at most units - 1 */
    bool independent;        /* each unit is one trial and all weigh the same, so the plain methods apply */

    /* The rest is for the functions below. */
    bern_unit total;
    double squares, fourths;    /* the sums of a^2 and a^4 */
    double successes, failures; /* the effective counts that intervals rest on */
    bool has_variance;          /* whether those come from an estimated variance, so that `df` applies */
} bern_clustered;

/* `out` points to the same arrays as `data`. Takes about BERN_STEPS_A_UNIT steps of a nanosecond for each unit.
 * Domain: counts as for bern_estimate_of, with no fewer trials than units; 0 <= successes <= trials in each unit;
 * 0 <= weights <= BERN_MAX_WEIGHT, whether given apart or within the sums, and not all 0; copies >= 1; and for
 * `pass_at`, whole counts of at least that many trials. */
bern_status bern_clustered_of(const bern_units *data, bern_clustered *out);

enum { BERN_STEPS_A_UNIT = 30 };

/* The method's interval and test on the effective counts, times (z / t)^2 for Student's t on `df` (Korn and
 * Graubard). They agree as those of interval.h do. `minlike` is NaN unless the trials are independent. */
bern_status bern_clustered_interval(bern_method method, const bern_clustered *sample, double level,
                                    bern_alternative alternative, bern_bounds *out);
bern_status bern_clustered_test(bern_method method, const bern_clustered *sample, double p0,
                                bern_alternative alternative, bern_test *out);

/* With the sample's own p_hat and std_error. The rest describes the likelihood of independent trials, with the weights
 * scaled to a mean of 1. */
bern_estimate bern_clustered_estimate(const bern_clustered *sample);

/* p_hat +- z std_error, whose coverage is not known: NaN. So are the bounds where std_error is. */
bern_status bern_clustered_wald(const bern_clustered *sample, double level, bern_alternative alternative,
                                bern_wald *out);

/* The chance that k of these trials, drawn without replacement, hold a success: 1 - C(n - x, k) / C(n, k).
 * Domain: 1 <= k <= trials. */
bern_status bern_pass_at(bern_counts counts, uint64_t k, double *out);

/* ---- Two groups, which may share units ---- */

/* The indices of one shared unit among the group's units and among the baseline's. */
typedef struct {
    uint32_t group, baseline;
} bern_shared_unit;

/* Domain: each shared unit is listed once, and has no copies. */
typedef struct {
    const bern_clustered *group, *baseline;
    const bern_shared_unit *shared;
    size_t shared_count;
} bern_clustered_groups;

/* Whether every unit is one trial in each group, all of one weight. If so `out` gets the pairs. */
bool bern_clustered_pairs(const bern_clustered_groups *groups, bern_pairs *out);

/* The same as bern_compare_groups for independent trials, and as bern_compare_paired for pairs. */
bern_status bern_compare_clustered(const bern_clustered_groups *groups, const bern_compare_options *options,
                                   bern_comparison *out);

/* The p-value of bern_compare_clustered, for a small part of the work. */
bern_status bern_test_clustered(const bern_clustered_groups *groups, const bern_compare_options *options,
                                bern_p_value *out);

/* The standard error of the difference, linearised over the units of both groups together; NaN if either has only one.
 */
bern_status bern_clustered_std_error(const bern_clustered_groups *groups, double *out);

typedef struct {
    bern_comparison effects;
    double std_error;
    double df; /* Welch's; infinite where the comparison estimates no variance */
} bern_clustered_comparison;

/* bern_compare_clustered and bern_clustered_std_error, in one pass over the shared units. */
bern_status bern_clustered_comparison_of(const bern_clustered_groups *groups, const bern_compare_options *options,
                                         bern_clustered_comparison *out);

/* ---- Many groups ---- */

/* Whether units vary less, within their groups, than independent trials would. The p-value errs on the large side.
 * Domain: fits without `pass_at`, whose units are whole counts, with no weights within them. */
bern_p_value bern_underdispersion_test(const bern_clustered *const *groups, size_t count);

/* Pearson's test on the effective counts of groups that share no unit. Domain: 2 <= count <= BERN_MAX_GROUPS. */
bern_status bern_clustered_homogeneity(const bern_clustered *const *groups, size_t count, bern_homogeneity *out);

/* ---- Rows of counts that vary more than their probabilities allow ---- */

/* A summary of rows that should share one probability. Start from zeros. */
typedef struct {
    double rows, trials, mean;
    double spread;                            /* the sum of n (x / n - mean)^2 */
    double shares, inverses, inverse_squares; /* the sums of x / n, 1 / n and 1 / n^2 */
} bern_count_rows;

/* The evidence of any number of rows and groups. Start from zeros. */
typedef struct {
    double excess;         /* the sum of the products of the residuals of two trials in one row, over its trials */
    double variance, skew; /* its second and third cumulants, if trials are independent */
} bern_dispersion;

/* `copies` rows with these counts. A row with no trials adds nothing. */
void bern_count_rows_add(bern_count_rows *rows, bern_counts row, uint64_t copies);

/* Adds the rows of another summary. */
void bern_count_rows_merge(bern_count_rows *rows, const bern_count_rows *more);

/* Adds a group of rows, whose probability is estimated from them. */
void bern_dispersion_add_group(bern_dispersion *evidence, const bern_count_rows *rows);

/* For a model: add each row with its fitted probability, and then allow once for the number of terms, and for the rows
 * and trials that they were fitted to. */
void bern_dispersion_add_row(bern_dispersion *evidence, double successes, double trials, double p, double copies);
void bern_dispersion_allow_for(bern_dispersion *evidence, double terms, double rows, double trials);

/* For long rows, this is Pearson's chi-squared test. Unlike that, it is not misled by short rows and rare events.
 * It is 1 where the rows vary no more than expected, or there is nothing to test. */
bern_p_value bern_dispersion_test(const bern_dispersion *evidence);

#ifdef __cplusplus
}
#endif

#endif
