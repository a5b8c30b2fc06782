/* For whitened contrasts C, the CR2 variance is a sum over units of squares, X_i X_i'. Under the working covariance,
 *
 *     P_ij = cov(X_i, X_j) = [i = j] a_i'F_i a_i + g_i'h_j + h_i'g_j,
 *     where a_i = (I - G_i)^(-1/2) C,  g_i = G_i a_i,  h_i = F g_i / 2 - F_i a_i.
 *
 * Satterthwaite's match of moments then gives one contrast (sum of P_ii)^2 / (sum of P_ij^2) degrees of freedom. For q
 * contrasts, standardised so that the P_ii add up to I, it gives q (q + 1) / (sum of tr P_ij^2 + (tr P_ij)^2).
 *
 * Where leverages are small, P_ij is its leading term [i = j] C'F_i C. So this file corrects the sum of those, along
 * the leverages that were kept. In a small design that is all of them. */
#include "logistic/df.h"

#include "logistic/sandwich.h"
#include "logistic/work.h"
#include "logistic/working_covariance.h"
#include "numeric/random.h"
#include "numeric/student.h"

/* Multiplications that the pairs of units may take, for a test and for one contrast. */
#define JOINT_BUDGET 2e8
#define SINGLE_BUDGET 2e7
/* Of contrasts times units times terms squared. Past it, fewer leverages are kept. */
#define CONTRASTS_BUDGET 5e8

enum { LEAST_PROBES = 8, LARGE_DESIGN_PROBES = 16 };

/* Contrasts that are taken together. */
typedef struct {
    bern_model *m;
    const double *contrasts, *total;
    double rho;
    bern_space joint; /* of a matrix P */
    size_t width;     /* of a row [g, h] */
} contrast_set;

static size_t row_width(const bern_model *m) { return bern_round_up(2 * m->space.size, BERN_MAX_LANES); }

static contrast_set set_of(bern_model *m, const double *contrasts, size_t count, bool correlated) {
    return (contrast_set){m,
                          contrasts,
                          bern_total_covariance(m, correlated),
                          correlated ? m->units->correlation : 0,
                          bern_space_of(m->space.kernel, count),
                          row_width(m)};
}

/* Sets the units' `projections`. Directions past the last are zeros, up to a whole tile. */
static void project_contrasts(const contrast_set *set) {
    bern_space s = set->m->space;
    const bern_sampling *units = set->m->units;
    size_t count = units->direction_count;
    for (size_t e = count; e % BERN_TILE != 0; e++) bern_clear(s, units->directions + e * s.stride);
    for (size_t e = 0; e < count; e += BERN_TILE) {
        for (size_t a = 0; a < set->joint.size; a++) {
            double *out = memset(units->projections + a * units->capacity + e, 0, BERN_TILE * sizeof *out);
            s.kernel->add_dots(units->directions + e * s.stride, s.stride, set->contrasts + a * s.stride, s.size, out);
        }
    }
    set->m->work += 0.1 * (double)(count * set->joint.size * s.size);
}

/* ---- One unit ---- */

/* out = F_i x, both along the unit's directions. */
static void times_unit_covariance(const contrast_set *set, const bern_kept_unit *unit, const double *x, double *out) {
    const bern_sampling *units = set->m->units;
    const double *s = units->correlated_parts + unit->first;
    double along_s = 0;
    for (size_t e = 0; e < unit->count; e++) along_s += s[e] * x[e];
    for (size_t e = 0; e < unit->count; e++) {
        double independent = units->leverages[unit->first + e] * x[e];
        if (units->weighted_parts) {
            const double *row = units->weighted_parts + (unit->first + e) * units->part_stride;
            independent = 0;
            for (size_t f = 0; f < unit->count; f++) independent += row[f] * x[f];
        }
        out[e] = (1 - set->rho) * independent + set->rho * s[e] * along_s;
    }
}

/* Sets the rows of the units' `images` to F_i x for each row x of their `coordinates`, and `out` to the x'F_i x. */
static void unit_covariance(const contrast_set *set, const bern_kept_unit *unit, double *out) {
    const bern_sampling *units = set->m->units;
    size_t stride = set->m->space.stride;
    for (size_t a = 0; a < set->joint.size; a++) {
        double *image = units->images + a * stride;
        times_unit_covariance(set, unit, units->coordinates + a * stride, image);
        for (size_t b = 0; b <= a; b++) {
            double sum = 0;
            for (size_t e = 0; e < unit->count; e++) sum += image[e] * units->coordinates[b * stride + e];
            out[a * set->joint.stride + b] = out[b * set->joint.stride + a] = sum;
        }
    }
}

static double trace_of(bern_space s, const double *matrix) {
    double trace = 0;
    for (size_t a = 0; a < s.size; a++) trace += matrix[a * s.stride + a];
    return trace;
}

/* Sets the contrasts' `coordinates` along the unit's directions, and the leading term. Returns the mean of
 * h / (1 - h) over the leverages h that they meet: about the sum over j != i of P_ij^2, as a multiple of P_ii^2. */
static double leading_term(const contrast_set *set, const bern_kept_unit *unit, double *out) {
    bern_space s = set->m->space;
    const bern_sampling *units = set->m->units;
    double weights = 0, odds = 0;
    for (size_t e = 0; e < unit->count; e++) {
        double leverage = units->leverages[unit->first + e], weight = 0;
        for (size_t a = 0; a < set->joint.size; a++) {
            double along = units->projections[a * units->capacity + unit->first + e];
            units->coordinates[a * s.stride + e] = along;
            weight += leverage * along * along;
        }
        weights += weight;
        odds += weight * leverage / fmax(1 - leverage, BERN_LEAST_RESIDUAL_SHARE);
    }
    unit_covariance(set, unit, out);
    set->m->work += 20 + (double)(unit->count * set->joint.size) * (6 + (double)set->joint.size);
    return weights > 0 ? odds / weights : 0;
}

/* After leading_term: sets a row [g, h] for each contrast, and a'F_i a. */
static void exact_term(const contrast_set *set, const bern_kept_unit *unit, double *rows, double *out) {
    bern_space s = set->m->space;
    const bern_sampling *units = set->m->units;
    const double *leverages = units->leverages + unit->first;
    for (size_t e = 0; e < unit->count; e++) {
        double factor = bern_cr2_factor(leverages[e]);
        for (size_t a = 0; a < set->joint.size; a++) units->coordinates[a * s.stride + e] *= factor;
    }
    unit_covariance(set, unit, out);
    for (size_t a = 0; a < set->joint.size; a++) {
        double g[BERN_MAX_STRIDE], h[BERN_MAX_STRIDE], *row = rows + a * set->width;
        bern_clear(s, g);
        for (size_t e = 0; e < unit->count; e++)
            bern_add(s, g, leverages[e] * units->coordinates[a * s.stride + e],
                     units->directions + (unit->first + e) * s.stride);
        bern_matrix_times(s, set->total, g, h);
        bern_scale(s, h, 0.5);
        for (size_t e = 0; e < unit->count; e++)
            bern_add(s, h, -units->images[a * s.stride + e], units->directions + (unit->first + e) * s.stride);
        for (size_t j = 2 * s.size; j < set->width; j++) row[j] = 0;
        memcpy(row, g, s.size * sizeof *g);
        memcpy(row + s.size, h, s.size * sizeof *h);
    }
    set->m->work += (double)set->joint.size *
                    (40 + bern_product_work((double)s.size) + (double)unit->count * (6 + 0.2 * (double)s.size));
}

/* ---- Pairs of units ---- */

/* Where a row [g, h] has what [h, g] has at j. */
static size_t swapped(const contrast_set *set, size_t j) {
    size_t size = set->m->space.size;
    if (j >= 2 * size) return j;
    return j < size ? j + size : j - size;
}

/* g_i'h_j + h_i'g_j, from the rows [h, g] of one unit and [g, h] of the other. */
static void pair_term(const contrast_set *set, const double *swapped_rows, const double *rows, double *out) {
    for (size_t a = 0; a < set->joint.size; a++)
        for (size_t b = 0; b < set->joint.size; b++)
            out[a * set->joint.stride + b] =
                set->joint.kernel->dot(swapped_rows + a * set->width, rows + b * set->width, set->width);
}

/* The moments of that over every i and j, from S, the sum over units of the square of all their rows end to end. */
static void add_moments_of_sum(const contrast_set *set, const double *sum, bern_moments *moments) {
    size_t width = set->width, length = set->joint.size * width;
    for (size_t a = 0; a < length; a += width) {
        for (size_t b = 0; b < length; b += width) {
            double total = 0;
            for (size_t j = 0; j < width; j++) {
                const double *row = sum + (a + swapped(set, j)) * length + b;
                for (size_t k = 0; k < width; k++)
                    total += row[swapped(set, k)] * (sum[(b + j) * length + a + k] + sum[(a + j) * length + b + k]);
            }
            *(a == b ? &moments->same : &moments->mixed) += total;
        }
    }
}

/* The multiplications for so many units, pair by pair or by S. They are infinite where the memory is too small. */
static double pairwise_cost(const bern_model *m, double units, size_t count) {
    double length = (double)(count * row_width(m));
    if (units * length > (double)m->units->pair_capacity) return INFINITY;
    return units * units / 2 * (double)count * (length + 16 * (double)count);
}

static double summed_cost(const bern_model *m, double units, size_t count) {
    double length = (double)(count * row_width(m));
    return length * length > (double)m->units->pair_capacity ? INFINITY : (units + 16) * length * length;
}

typedef struct {
    double threshold; /* a unit whose `importance` is less has its pairs approximated */
    bool summed;
} pair_plan;

/* S holds each unit's pair with itself, which must be taken out again, and near a leverage of 1 nothing would be left
 * of the others. */
static pair_plan plan_pairs(const contrast_set *set) {
    const double least_summed_share = 1e-5;
    const bern_model *m = set->m;
    bern_sampling *units = m->units;
    size_t count = set->joint.size;
    double budget = units->floor == 0 || count > 1 ? JOINT_BUDGET : SINGLE_BUDGET,
           term[BERN_MOST_JOINT * BERN_MOST_JOINT];
    double least = units->floor * units->floor / 4 * (double)count;
    bool can_sum = true, weighed = false;
    for (size_t e = 0; e < units->direction_count; e++)
        if (1 - units->leverages[e] < least_summed_share && bern_cr2_factor(units->leverages[e]) > 0) can_sum = false;
    for (double threshold = least;; threshold = threshold > 0 ? 1.5 * threshold : 1e-8) {
        for (size_t i = 0; threshold > 0 && !weighed && i < units->kept_count; i++) {
            double odds = leading_term(set, &units->kept[i], term);
            units->kept[i].importance = odds * trace_of(set->joint, term);
        }
        weighed = threshold > 0;
        double chosen = 0;
        for (size_t i = 0; i < units->kept_count; i++) chosen += !weighed || units->kept[i].importance > threshold;
        double pairwise = pairwise_cost(m, chosen, count), summed = can_sum ? summed_cost(m, chosen, count) : INFINITY;
        if (fmin(pairwise, summed) > budget) continue;
        set->m->work += 0.1 * fmin(pairwise, summed);
        return (pair_plan){threshold, summed < pairwise};
    }
}

/* What the kept leverages make of the sums. */
typedef struct {
    bern_moments leading, exact; /* of their leading terms, and of their P_ij */
} kept_sums;

static void add_matrix(bern_space s, double *sum, double factor, const double *matrix) {
    for (size_t a = 0; a < s.size; a++)
        for (size_t b = 0; b < s.size; b++) sum[a * s.stride + b] += factor * matrix[a * s.stride + b];
}

/* Adds the pairs of a unit's `rows` with those of earlier units, or its square to S. */
static void add_pairs(const contrast_set *set, pair_plan plan, size_t index, size_t chosen, bern_moments *moments) {
    const bern_sampling *units = set->m->units;
    size_t length = set->joint.size * set->width;
    double copies = units->kept[index].copies, term[BERN_MOST_JOINT * BERN_MOST_JOINT];
    if (plan.summed) {
        set->joint.kernel->add_outers(units->rows, 1, length, &copies, units->pairs);
        return;
    }
    memcpy(units->pairs + chosen * length, units->rows, length * sizeof(double));
    const double *other = units->pairs;
    for (size_t j = 0; j < index; j++) {
        if (plan.threshold > 0 && !(units->kept[j].importance > plan.threshold)) continue;
        pair_term(set, units->swapped_rows, other, term);
        bern_add_moments(moments, 2 * copies * units->kept[j].copies, term, set->joint.size, set->joint.stride);
        other += length;
    }
}

/* Adds to `expected`, the sum of the P_ii, what they differ by from their leading terms. Without `pairs`, that is all
 * that comes out right. The contrasts must have working variances of about 1. */
static kept_sums sum_kept_units(const contrast_set *set, bool pairs, double *expected) {
    bern_sampling *units = set->m->units;
    bern_space p = set->joint;
    size_t length = p.size * set->width, chosen = 0;
    double leading[BERN_MOST_JOINT * BERN_MOST_JOINT], own[BERN_MOST_JOINT * BERN_MOST_JOINT];
    double shared[BERN_MOST_JOINT * BERN_MOST_JOINT];
    kept_sums sums = {0};
    project_contrasts(set);
    pair_plan plan = plan_pairs(set);
    if (plan.summed) memset(units->pairs, 0, length * length * sizeof(double));
    for (size_t i = 0; i < units->kept_count && !bern_should_stop(set->m); i++) {
        const bern_kept_unit *unit = &units->kept[i];
        double odds = leading_term(set, unit, leading), copies = unit->copies;
        bern_add_moments(&sums.leading, copies, leading, p.size, p.stride);
        if (plan.threshold > 0 && !(unit->importance > plan.threshold)) {
            bern_add_moments(&sums.exact, copies * (1 + odds), leading, p.size, p.stride);
            continue;
        }
        exact_term(set, unit, units->rows, own);
        for (size_t a = 0; a < length; a += set->width)
            for (size_t j = 0; j < set->width; j++) units->swapped_rows[a + j] = units->rows[a + swapped(set, j)];
        pair_term(set, units->swapped_rows, units->rows, shared);
        add_matrix(p, own, 1, shared);
        add_matrix(p, expected, copies, own);
        add_matrix(p, expected, -copies, leading);
        if (!pairs) continue;
        bern_add_moments(&sums.exact, copies, own, p.size, p.stride);
        bern_add_moments(&sums.exact, plan.summed ? -copies : copies * (copies - 1), shared, p.size, p.stride);
        add_pairs(set, plan, i, chosen++, &sums.exact);
    }
    if (pairs && plan.summed) add_moments_of_sum(set, units->pairs, &sums.exact);
    return sums;
}

/* `seen` is the expected CR2 variance as a share of the true one. That is far below 1 where one unit all but fixes the
 * estimate, as with a term that is 0 in all the others. If a 95% interval is then expected to be under half as wide as
 * one that knew the variance, it would mislead, and there is none. */
static double checked_df(double df, double seen) {
    if (!(df > 0 && seen > 0)) return 0;
    df = fmax(df, 1);
    if (seen >= 0.25) return df;
    double tail = log(0.025);
    return 2 * bern_student_quantile(tail, df) * sqrt(seen) < bern_student_quantile(tail, INFINITY) ? 0 : df;
}

/* ---- One contrast at a time ---- */

/* `squares` is the sum of the squared leading terms: of all units, or without the kept leverages. */
static double single_df(bern_model *m, const double *contrast, bool correlated, double squares, bool holds_kept) {
    double scaled[BERN_MAX_STRIDE], seen[BERN_MAX_LANES] = {1};
    contrast_set set = set_of(m, scaled, 1, correlated);
    double variance = bern_quadratic_form(m->space, set.total, contrast);
    if (!(variance > 0 && variance < INFINITY)) return 0;
    m->space.kernel->standardize(contrast, m->space.stride, 1 / sqrt(variance), 0, scaled);
    kept_sums kept = sum_kept_units(&set, true, seen);
    double rest = squares / variance / variance - (holds_kept ? kept.leading.same / 2 : 0);
    return checked_df(fmin(seen[0] * seen[0] / (fmax(rest, 0) + kept.exact.same / 2), m->units->count), seen[0]);
}

/* With parts of about 1, so that no square underflows. */
static void whiten_contrast(bern_model *m, const double *contrast, double *out) {
    bern_space s = m->space;
    bern_lower_times(s, m->whitener, contrast, out);
    double reach = s.kernel->half_reach(out, s.size, 0);
    bern_scale(s, out, isnormal(reach) ? 1 / reach : 0);
    if (!isnormal(reach)) bern_clear(s, out);
    m->work += 2 * bern_product_work((double)s.size);
}

/* For the first `count` of the units' whitened `contrasts`. */
static void find_batch(bern_model *m, size_t count, double *df, double *test_df) {
    double correlated[BERN_MAX_STRIDE] = {0}, independent[BERN_MAX_STRIDE] = {0};
    if (m->units->floor > 0) bern_sum_squared_variances(m, count, correlated, independent);
    for (size_t a = 0; a < count; a++) {
        const double *contrast = m->units->contrasts + a * m->space.stride;
        df[a] = single_df(m, contrast, true, correlated[a], true);
        if (test_df)
            test_df[a] = m->units->correlation == 0 ? df[a] : single_df(m, contrast, false, independent[a], true);
    }
}

void bern_find_df(bern_model *m, const double *contrasts, size_t count, double *df, double *test_df) {
    size_t stride = m->space.stride, batch = m->units->contrast_capacity;
    for (size_t first = 0; first < count; first += batch) {
        size_t taken = count - first < batch ? count - first : batch;
        for (size_t a = 0; a < taken; a++)
            whiten_contrast(m, contrasts + (first + a) * stride, m->units->contrasts + a * stride);
        find_batch(m, taken, df + first, test_df ? test_df + first : NULL);
    }
}

bool bern_prepare_for_contrasts(bern_model *m, size_t count) {
    const bern_sampling *units = m->units;
    size_t terms = bern_design_terms(&m->design);
    double floor = bern_leverage_floor(units->count, terms), elements = (double)count * (double)(terms * terms);
    if (floor == 0 && elements * units->count > CONTRASTS_BUDGET) floor = bern_inexact_floor(terms);
    if (floor > 0 && elements * fmin(units->count, 1 / floor) > CONTRASTS_BUDGET) floor = BERN_HIGHEST_FLOOR;
    if (units->asked_floor != floor) bern_find_leverages(m, floor);
    return floor > 0 && count > units->contrast_capacity;
}

/* The shares of m units have squares that add up to 1 / m or more, so a bound near that is near the truth. */
void bern_bound_df(bern_model *m, const double *contrasts, size_t count, double *df) {
    bern_space s = m->space;
    bern_sampling *units = m->units;
    size_t waiting[BERN_MAX_STRIDE], waiting_count = 0;
    double found[BERN_MAX_STRIDE];
    for (size_t a = 0; a < count; a++) {
        double *contrast = units->contrasts + waiting_count * s.stride;
        whiten_contrast(m, contrasts + a * s.stride, contrast);
        double variance = bern_quadratic_form(s, bern_total_covariance(m, true), contrast);
        double bound = bern_squared_variances_bound(m, contrast);
        if (bound <= (2 * BERN_DF_TOLERANCE + (units->kept_count ? 0 : 1 / units->count)) * variance * variance)
            df[a] = single_df(m, contrast, true, bound, false);
        else
            waiting[waiting_count++] = a;
        if (waiting_count == 0 || (waiting_count < units->contrast_capacity && a + 1 < count)) continue;
        find_batch(m, waiting_count, found, NULL);
        for (size_t i = 0; i < waiting_count; i++) df[waiting[i]] = found[i];
        waiting_count = 0;
    }
}

/* ---- Contrasts together ---- */

/* Gram and Schmidt's method in the inner product x'F y, twice against rounding. False if the rows are dependent. */
static bool orthonormalise(bern_model *m, double *rows, size_t count) {
    bern_space s = m->space;
    const double *total = bern_total_covariance(m, false);
    double image[BERN_MAX_STRIDE];
    for (size_t a = 0; a < count; a++) {
        double *row = rows + a * s.stride;
        for (int round = 0; round < 2; round++) {
            bern_matrix_times(s, total, row, image);
            for (size_t b = 0; b < a; b++)
                bern_add(s, row, -bern_dot(s, image, rows + b * s.stride), rows + b * s.stride);
        }
        double variance = bern_quadratic_form(s, total, row);
        if (!(variance > 0)) return false;
        bern_scale(s, row, 1 / sqrt(variance));
    }
    m->work += 5 * (double)count * bern_product_work((double)s.size);
    return true;
}

/* The moments are the same in any orthonormal basis of the contrasts. So where q of them would cost too much, a few
 * members of a random basis stand for all, as in Hutchinson's estimate of a trace. */
static size_t count_probes(const bern_model *m, size_t count) {
    size_t most = m->units->floor == 0 ? BERN_MOST_JOINT : LARGE_DESIGN_PROBES;
    if (m->units->kept_count == 0) most = LEAST_PROBES; /* then many units share the variance, and chance evens out */
    size_t probes = count < most ? count : most;
    while (m->units->floor == 0 && probes > LEAST_PROBES &&
           fmin(pairwise_cost(m, m->units->count, probes), summed_cost(m, m->units->count, probes)) > JOINT_BUDGET)
        probes--;
    return probes;
}

static bool draw_probes(bern_model *m, const double *contrasts, size_t count, size_t probes) {
    bern_space s = m->space;
    bern_random random;
    bern_random_start(&random, 0, 0);
    for (size_t a = 0; a < probes; a++) {
        double *probe = m->units->contrasts + a * s.stride;
        bern_clear(s, probe);
        for (size_t b = 0; b < count; b++)
            bern_add(s, probe, probes == count ? a == b : bern_random_uniform(&random) - 0.5, contrasts + b * s.stride);
    }
    return orthonormalise(m, m->units->contrasts, probes);
}

/* Makes the P_ii add up to I. Returns the least share of a variance that CR2 is expected to see. */
static double standardise(const contrast_set *set) {
    bern_space s = set->m->space, p = set->joint;
    double expected[BERN_MOST_JOINT * BERN_MOST_JOINT], whitener[BERN_MOST_JOINT * BERN_MOST_JOINT], seen = 1;
    double *probes = set->m->units->contrasts;
    bern_identity(p, expected);
    sum_kept_units(set, false, expected);
    if (!(bern_whiten(p, expected, whitener) <= BERN_WEAK_INFLATION)) return 0;
    for (size_t a = p.size; a-- > 0;) {
        const double *row = whitener + a * p.stride;
        seen = fmin(seen, 1 / bern_dot(p, row, row));
        bern_scale(s, probes + a * s.stride, row[a]);
        for (size_t b = 0; b < a; b++) bern_add(s, probes + a * s.stride, row[b], probes + b * s.stride);
    }
    return seen;
}

double bern_joint_df(bern_model *m, double *contrasts, size_t count) {
    bern_space s = m->space;
    size_t probes = count_probes(m, count);
    for (size_t a = 0; a < count; a++) {
        whiten_contrast(m, contrasts + a * s.stride, m->units->contrasts);
        bern_copy(s, contrasts + a * s.stride, m->units->contrasts);
    }
    if (!orthonormalise(m, contrasts, count) || !draw_probes(m, contrasts, count, probes)) return 0;
    contrast_set set = set_of(m, m->units->contrasts, probes, false);
    double seen = standardise(&set), unused[BERN_MOST_JOINT * BERN_MOST_JOINT] = {0};
    if (seen == 0) return 0;
    kept_sums kept = sum_kept_units(&set, true, unused);
    bern_moments sum = kept.exact;
    if (m->units->floor > 0) {
        bern_moments all = bern_sum_moments(m, probes);
        sum.same += fmax(all.same - kept.leading.same, 0);
        sum.mixed += fmax(all.mixed - kept.leading.mixed, 0);
    }
    double q = (double)count, drawn = (double)probes;
    double mixed = probes > 1 ? sum.mixed * (q - 1) / (drawn - 1) : 0;
    return checked_df(drawn * (q + 1) / (sum.same + mixed), seen);
}
