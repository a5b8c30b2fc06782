/* The estimate from one sample of units, and the counts of independent trials that it is worth. */
#include "clusters/steady_sum.h"
#include "clusters/units.h"

/* With this many units carrying the variance, the counts go half way to those of each model in cautious_trials. These
 * and the degrees of freedom were chosen by simulation; tests/unit/test_cluster_coverage.c has the grid. */
#define CARRIERS_FOR_CORRELATION 10
#define CARRIERS_FOR_WORST_CASE 2.6
#define DF_A_CARRIER 10
/* Where the sizes explain all the variance, there are this many, and one more for every so many units. */
#define DF_BY_SIZE 2
#define UNITS_A_DF_BY_SIZE 20

static double copies_of(const bern_units *data, size_t i) { return data->copies ? (double)data->copies[i] : 1; }

static bool is_unit(const bern_units *data, size_t i) {
    bern_unit unit = data->units[i];
    double weight = data->weights ? data->weights[i] : 1;
    bool has_counts = unit.successes >= 0 && unit.successes <= unit.trials && unit.trials >= (double)data->pass_at;
    return has_counts && weight >= 0 && weight * unit.trials <= BERN_MAX_WEIGHT * (double)BERN_MAX_TRIALS &&
           copies_of(data, i) >= 1;
}

/* ---- The first pass: totals ---- */

typedef struct {
    double units, successes, failures;
    double weighed_units; /* those whose weight is not 0 */
    bool equal_sizes;
} totals;

static bool add_up(const bern_units *data, totals *out) {
    bern_steady_sum successes = {0}, failures = {0};
    double first_size = NAN;
    *out = (totals){.equal_sizes = true};
    for (size_t i = 0; i < data->count; i++) {
        if (!is_unit(data, i)) return false;
        bern_unit unit = bern_unit_at(data, i);
        double copies = copies_of(data, i);
        if (i == 0) first_size = unit.trials;
        out->equal_sizes &= unit.trials == first_size;
        out->units += copies;
        if (unit.trials > 0) out->weighed_units += copies;
        bern_steady_add(&successes, copies * unit.successes);
        bern_steady_add(&failures, copies * (unit.trials - unit.successes));
    }
    out->successes = bern_steady_total(&successes);
    out->failures = bern_steady_total(&failures);
    return out->successes + out->failures > 0 && out->units <= (double)data->counts.trials;
}

/* ---- The second: the spread of the units, each with its part a of the error and its share s of the trials ---- */

typedef struct {
    double squares, fourths;         /* the sums of a^2 and a^4 */
    double between, between_squares; /* of a^2 / s, which gives the variance of the units' own rates, and its square */
    double by_size;                  /* of a s, which is 0 unless the rate goes with the size */
    double even_units;               /* 1 / sum(s^2): as many units of one size would be as good (Kish) */
} spread;

static spread spread_of(const bern_units *data, bern_unit total) {
    bern_steady_sum squares = {0}, fourths = {0}, between = {0}, between_squares = {0}, by_size = {0}, shares = {0};
    for (size_t i = 0; i < data->count; i++) {
        bern_unit unit = bern_unit_at(data, i);
        double copies = copies_of(data, i), part = bern_error_part(unit, total), share = unit.trials / total.trials;
        double square = part * part, for_its_size = share > 0 ? square / share : 0;
        bern_steady_add(&squares, copies * square);
        bern_steady_add(&fourths, copies * (square * square));
        bern_steady_add(&between, copies * for_its_size);
        bern_steady_add(&between_squares, copies * (for_its_size * for_its_size));
        bern_steady_add(&by_size, copies * (part * share));
        bern_steady_add(&shares, copies * (share * share));
    }
    return (spread){
        .squares = bern_steady_total(&squares),
        .fourths = bern_steady_total(&fourths),
        .between = bern_steady_total(&between),
        .between_squares = bern_steady_total(&between_squares),
        .by_size = bern_steady_total(&by_size),
        .even_units = 1 / bern_steady_total(&shares),
    };
}

/* ---- Effective counts ---- */

typedef struct {
    double units;       /* that have some weight */
    double variance;    /* of one trial, p q */
    double trials;      /* for pass@k, the sets of k */
    double most_trials; /* that the sample can be worth */
    spread parts;
} design;

/* The trials that there are. Weights can make a rare outcome better known than that, by sampling more of it, so the
 * limit is on the effective successes or failures: no more than were seen. */
static double most_trials(const bern_units *data, bern_chance p_hat, double trials) {
    bern_chance seen = bern_share(bern_split_of(data->counts));
    if (data->pass_at > 0 || p_hat.p == 0 || p_hat.q == 0) return trials;
    return trials * fmax(seen.p / p_hat.p, seen.q / p_hat.q);
}

/* What the sample is worth if any two trials of a unit have one correlation, whatever its size. That correlation is
 * estimated as in an analysis of variance, where small units have their say. */
static double trials_at_one_correlation(const design *sample) {
    double between = sample->parts.between / sample->variance * sample->units / (sample->units - 1);
    double by_chance = sample->units / sample->trials;
    double correlation = by_chance < 1 ? fmin(1, fmax(0, (between - by_chance) / (1 - by_chance))) : 1;
    return 1 / ((1 - correlation) / sample->trials + correlation / sample->parts.even_units);
}

/* Lowers `trials` geometrically towards a model's. */
static double lowered(double trials, double modelled, double doubt) {
    return trials <= modelled ? trials : trials * pow(modelled / trials, doubt);
}

/* A variance under that of independent trials is not relied on, so it counts as that. */
static double relied_squares(const design *sample) {
    return fmax(sample->parts.squares, sample->variance / sample->most_trials);
}

/* Few if events are rare, or if a few units are much larger than the rest. */
static double carriers_of(const design *sample) {
    return fmin(sample->units, bern_carriers(relied_squares(sample), sample->parts.fourths));
}

/* The same with each unit's part scaled for its size, so few only if events are rare. */
static double carriers_at_one_size(const design *sample) {
    double between = fmax(sample->parts.between, sample->units * sample->variance / sample->most_trials);
    return fmin(sample->units, bern_carriers(between, sample->parts.between_squares));
}

/* Korn and Graubard's effective trials, p q over the variance, are too many when a few units carry that variance: the
 * sample may well have missed a large unit full of events. So they are lowered towards two models that depend less on
 * such luck: that of one correlation, and the worst case, in which each unit is all or nothing. Unequal sizes alone are
 * less of a reason to fear the worst, so there the two counts of carriers have an equal say. */
static double cautious_trials(const design *sample, double effective_trials) {
    double carriers = carriers_of(sample), mean_carriers = sqrt(carriers * carriers_at_one_size(sample));
    double trials =
        lowered(effective_trials, trials_at_one_correlation(sample), bern_doubt(carriers, CARRIERS_FOR_CORRELATION));
    return lowered(trials, sample->parts.even_units, bern_doubt(mean_carriers, CARRIERS_FOR_WORST_CASE));
}

/* The share of the variance that the units' sizes explain: the squared correlation of a with s. Where it is large, a
 * sample that missed the largest units has both a wrong estimate and too small a variance. */
static double explained_by_size(const design *sample) {
    return sample->parts.by_size * sample->parts.by_size * sample->parts.even_units / relied_squares(sample);
}

/* Only the part of the variance that clustering can add is estimated. Where units are nearly single trials that part is
 * small, and the degrees of freedom grow without limit, as those of the plain methods do. */
static double degrees_of_freedom(const design *sample) {
    double df = fmin(sample->units - 1, DF_A_CARRIER * carriers_of(sample));
    df = fmin(df, DF_BY_SIZE / explained_by_size(sample) + sample->units / UNITS_A_DF_BY_SIZE);
    double estimated_part = 1 - sample->parts.even_units / sample->most_trials;
    return estimated_part > 0 ? df / estimated_part : INFINITY;
}

bern_status bern_clustered_of(const bern_units *data, bern_clustered *out) {
    totals sums;
    if (!bern_is_sample(data->counts) || !add_up(data, &sums)) return BERN_EDOMAIN;
    bern_unit total = {sums.successes, sums.successes + sums.failures};
    bern_chance p_hat = {sums.successes / total.trials, sums.failures / total.trials};
    double trials = (double)data->counts.trials / fmax(1, (double)data->pass_at);
    design sample = {sums.weighed_units, p_hat.p * p_hat.q, trials, most_trials(data, p_hat, trials),
                     spread_of(data, total)};
    bool single_trials = sums.equal_sizes && sums.units == trials;
    *out = (bern_clustered){
        .data = *data,
        .units = (uint64_t)sums.units,
        .p_hat = p_hat.p,
        .std_error = NAN,
        .design_effect = NAN,
        .effective_trials = sums.equal_sizes ? sums.units : sample.parts.even_units,
        .independent = single_trials && data->pass_at <= 1,
        .total = total,
        .squares = sample.parts.squares,
        .fourths = sample.parts.fourths,
        .df = INFINITY,
    };
    /* With no spread to go by, the worst case stands. */
    double cautious = out->effective_trials;
    if (sample.variance > 0 && sample.units > 1) {
        double variance = sample.parts.squares * sums.units / (sums.units - 1);
        out->std_error = sqrt(variance);
        out->design_effect = variance / (sample.variance / trials);
        if (!single_trials) {
            out->effective_trials = fmin(sample.variance / variance, sample.most_trials);
            cautious = cautious_trials(&sample, out->effective_trials);
            out->df = degrees_of_freedom(&sample);
        }
    }
    out->successes = single_trials ? round(cautious * p_hat.p) : cautious * p_hat.p;
    out->failures = single_trials ? cautious - out->successes : cautious * p_hat.q;
    return BERN_OK;
}
