/* The estimate from one sample of units, and the counts of independent trials that it is worth. Of m units with N
 * trials in all, each has the share s of the trials, and the part a = (x - p_hat n) / N of the estimate's error. */
#include "clusters/units.h"
#include "numeric/exact_sum.h"

/* A share above a half, by more than rounding, so that at most one unit has it. Where it nears 1, the sums below would
 * lose all their digits to 1 - s, so that unit is kept apart. */
#define MAJORITY 0.500001

enum { MANY_UNITS = 100 }; /* up to which Imbens and Kolesar's degrees of freedom need no limit */

static bool is_unit(const bern_units *data, size_t i) {
    bern_unit unit = data->units[i];
    double weight = data->weights ? data->weights[i] : 1;
    bool has_counts = unit.successes >= 0 && unit.successes <= unit.trials && unit.trials >= (double)data->pass_at;
    return has_counts && weight >= 0 && weight * unit.trials <= BERN_MAX_WEIGHT * (double)BERN_MAX_TRIALS &&
           bern_copies_at(data, i) >= 1;
}

/* ---- The first pass: totals ---- */

typedef struct {
    double units, successes, failures;
    double weighted_units; /* those whose weight is not 0 */
    double largest_size;
    bool equal_sizes;
} totals;

static bool add_up(const bern_units *data, totals *out) {
    bern_exact_sum successes = {0}, failures = {0};
    double units = 0, weighted_units = 0, least = INFINITY, largest = 0;
    for (size_t i = 0; i < data->count; i++) {
        if (!is_unit(data, i)) return false;
        bern_unit unit = bern_unit_at(data, i);
        double copies = bern_copies_at(data, i);
        least = unit.trials < least ? unit.trials : least;
        largest = unit.trials > largest ? unit.trials : largest;
        units += copies;
        if (unit.trials > 0) weighted_units += copies;
        bern_exact_add(&successes, copies * unit.successes);
        bern_exact_add(&failures, copies * (unit.trials - unit.successes));
    }
    *out = (totals){units,   bern_exact_total(&successes),   bern_exact_total(&failures), weighted_units,
                    largest, .equal_sizes = least == largest};
    return out->successes + out->failures > 0 && out->units <= (double)data->counts.trials;
}

/* ---- The second: the spread of the units ---- */

enum { MOMENTS = 4 };

typedef struct {
    double squares, fourths;   /* the sums of a^2 and a^4 */
    double between;            /* of a^2 / s */
    double variance;           /* of a^2 / (1 - s), which is Bell and McCaffrey's CR2 */
    double majority;           /* the share of a unit that holds most of the trials, or 0 */
    double rest, rest_squares; /* the sums of s and s^2 over the other units */
    double moments[MOMENTS];   /* their sums of s^k / (1 - s)^2, for k from 2 to 5 */
} spread;

static spread spread_of(const bern_units *data, bern_unit total, double largest_size) {
    bern_exact_sum squares = {0}, fourths = {0}, between = {0}, variance = {0}, rest = {0}, moments[MOMENTS] = {0};
    double rate = total.successes / total.trials, majority_part = 0;
    double majority = largest_size / total.trials > MAJORITY ? largest_size / total.trials : 0;
    for (size_t i = 0; i < data->count; i++) {
        bern_unit unit = bern_unit_at(data, i);
        double copies = bern_copies_at(data, i), share = unit.trials / total.trials;
        if (share == 0) continue;
        double gap = unit.successes / unit.trials - rate, part = gap * share, square = part * part;
        bern_exact_add(&squares, copies * square);
        bern_exact_add(&fourths, copies * (square * square));
        bern_exact_add(&between, copies * (gap * part));
        if (share > MAJORITY) {
            majority_part = part;
            continue;
        }
        double w = 1 / (1 - share), moment = copies * (w * share) * (w * share);
        bern_exact_add(&variance, copies * (square * w));
        if (majority > 0) bern_exact_add(&rest, copies * share);
        for (int k = 0; k < MOMENTS; k++, moment *= share) bern_exact_add(&moments[k], moment);
    }
    spread parts = {bern_exact_total(&squares),
                    bern_exact_total(&fourths),
                    bern_exact_total(&between),
                    bern_exact_total(&variance),
                    majority,
                    .rest = majority > 0 ? bern_exact_total(&rest) : 1};
    for (int k = 0; k < MOMENTS; k++) parts.moments[k] = bern_exact_total(&moments[k]);
    parts.rest_squares = parts.moments[0] - 2 * parts.moments[1] + parts.moments[2];
    /* Where one unit has most of the trials, the estimate nearly equals its rate. Its CR2 term, s^2 (1 - s) gap^2,
     * would then vanish as s nears 1, although the true error does not. So the term is s^3 gap^2, which is the same at
     * s = 1/2. */
    if (majority > 0 && parts.rest > 0) {
        double gap = fmin(1, fabs(majority_part) / (majority * parts.rest)); /* between its rate and the others' */
        parts.variance += majority * majority * majority * gap * gap;
    }
    return parts;
}

/* The intraclass correlation by the analysis of variance, for m units and N trials: (sum(a^2 / s) / (p q) m / (m - 1) -
 * m / N) / (1 - m / N), cut to [0, 1]. It is 1 where the data cannot show it. */
static double correlation_of(const spread *parts, bern_chance rate, double units, double trials) {
    double by_chance = units / trials;
    if (by_chance >= 1 || rate.p * rate.q == 0) return 1;
    double between = parts->between / (rate.p * rate.q) * units / (units - 1);
    return fmin(1, fmax(0, (between - by_chance) / (1 - by_chance)));
}

/* ---- The degrees of freedom ----
 * Imbens and Kolesar's, (tr P)^2 / tr P^2, where P is the covariance of the a / sqrt(1 - s) if all units have one
 * correlation r. A unit then adds f = (1 - r) s / N + r s^2 to the variance F, and with w = 1 / (1 - s),
 *
 *     P[i, j] = sqrt(w[i] w[j]) ([i = j] f[i] - s[i] f[j] - s[j] f[i] + s[i] s[j] F).
 *
 * Its diagonal is d + o, where d = w f and o = w (s^2 F - 2 s f). With A, B and C the sums of w s^2, w s f and w f^2,
 * tr P^2 = sum(d^2 + 2 d o) + F^2 A^2 - 4 F A B + 2 B^2 + 2 A C. As w = w^2 (1 - s), all these sums follow
 * from the four moments. */

/* From the sums of x, x s and x s^2: those of x f / s, and of x (f / s)^2. */
static double times_f(const double *sums, double linear, double correlation) {
    return linear * sums[0] + correlation * sums[1];
}

static double times_f_squared(const double *sums, double linear, double correlation) {
    return linear * times_f(sums, linear, correlation) + correlation * times_f(sums + 1, linear, correlation);
}

static double modelled_df(const spread *parts, double correlation, double trials) {
    double linear = (1 - correlation) / trials, s0 = parts->majority;
    double f0 = (linear + correlation * s0) * s0, f_rest = linear * parts->rest + correlation * parts->rest_squares;
    double F = f0 + f_rest;
    const double *ww = parts->moments; /* the sums of w^2 s^2, w^2 s^3 and so on */
    const double w[] = {ww[0] - ww[1], ww[1] - ww[2], ww[2] - ww[3]};
    double A = w[0], B = times_f(w, linear, correlation), C = times_f_squared(w, linear, correlation);
    double trace = linear * (parts->rest + A) + correlation * A + F * A - 2 * B;
    double own = times_f_squared(ww, linear, correlation) - 4 * times_f_squared(ww + 1, linear, correlation) +
                 2 * F * times_f(ww + 1, linear, correlation); /* sum(d^2 + 2 d o) */
    double trace_of_square = own + F * A * (F * A - 4 * B) + 2 * B * B + 2 * A * C;
    if (s0 > 0) { /* the row and the column of the unit that was kept apart */
        double corner = f0 * parts->rest + s0 * s0 * f_rest / parts->rest, h = s0 * f_rest - parts->rest * f0;
        trace += corner;
        trace_of_square += corner * corner + 2 * (s0 * s0 * C - 2 * s0 * h * B + h * h * A) / parts->rest;
    }
    return trace_of_square > 0 ? fmax(1, trace * trace / trace_of_square) : 1;
}

/* Among many units of very unequal sizes, a few large ones can dominate the variance, as where the rate rises with the
 * size. The model above misses that, so there the degrees of freedom are at most Satterthwaite's, 3 (sum a^2)^2 / sum
 * a^4. */
static double most_df(const spread *parts, double units, double effective_units) {
    bool is_skewed = units > MANY_UNITS && effective_units < units / 2; /* the sizes' deviation is above their mean */
    if (!is_skewed || parts->fourths == 0) return units - 1;
    return fmin(units - 1, 3 * fmax(1, parts->squares * parts->squares / parts->fourths));
}

/* Korn and Graubard let a sample be worth no more than its N trials. But where weights undo the oversampling of an
 * outcome, whose share without them is r times its estimate, that outcome is known as if from about r N trials. The
 * limit is (r - 1) N, so that weights which move the estimate only by chance leave it at N. */
static double most_trials(const bern_units *data, bern_chance rate, double trials) {
    if (data->pass_at > 0) return trials;
    bern_chance unweighted = bern_share(bern_split_of(data->counts));
    double oversampling = fmax(unweighted.p / rate.p, unweighted.q / rate.q);
    return fmin((double)BERN_MAX_TRIALS, trials * fmax(1, oversampling - 1));
}

bern_status bern_clustered_of(const bern_units *data, bern_clustered *out) {
    totals sums;
    if (!bern_is_sample(data->counts) || !add_up(data, &sums)) return BERN_EDOMAIN;
    bern_unit total = {sums.successes, sums.successes + sums.failures};
    bern_chance rate = {sums.successes / total.trials, sums.failures / total.trials};
    double trials = (double)data->counts.trials / fmax(1, (double)data->pass_at); /* for pass@k, the sets of k */
    double units = sums.weighted_units, one_trial = rate.p * rate.q;
    spread parts = spread_of(data, total, sums.largest_size);
    double effective_units = sums.equal_sizes ? units : 1 / (parts.majority * parts.majority + parts.rest_squares);
    bool single_trials = sums.equal_sizes && sums.units == trials, has_spread = one_trial > 0 && units > 1;
    *out = (bern_clustered){
        .data = *data,
        .units = (uint64_t)sums.units,
        .p_hat = rate.p,
        .std_error = NAN,
        .design_effect = NAN,
        .effective_trials = effective_units,
        .df = units - 1,
        .independent = single_trials && data->pass_at <= 1,
        .total = total,
        .squares = parts.squares,
        .fourths = parts.fourths,
        .has_variance = has_spread && !single_trials,
    };
    if (!sums.equal_sizes && units > 1) {
        double correlation = correlation_of(&parts, rate, units, trials);
        double modelled = modelled_df(&parts, correlation, trials);
        out->df = fmin(modelled, most_df(&parts, units, effective_units));
    }
    if (has_spread) {
        double linearised = parts.squares * sums.units / (sums.units - 1);
        out->std_error = sqrt(linearised);
        out->design_effect = linearised / one_trial * trials;
        if (!single_trials) out->effective_trials = fmin(trials, one_trial / linearised);
    }
    double worth = effective_units;
    if (out->has_variance) {
        double most = most_trials(data, rate, trials);
        worth = bern_effective_trials(most, parts.variance / one_trial * most, effective_units, rate);
    }
    out->successes = single_trials ? round(worth * rate.p) : worth * rate.p;
    out->failures = single_trials ? worth - out->successes : worth * rate.q;
    return BERN_OK;
}
