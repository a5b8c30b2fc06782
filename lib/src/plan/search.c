/* Searches for a size or a rate. The surplus of a power is its normal quantile less that of the power that is sought.
 * It is nearly linear in the effect and in the root of the size, so a few secant steps on it come close. */
#include "plan/search.h"

#include "numeric/distributions.h"
#include "numeric/roots.h"

#define EXTREME_POWER 1e-15 /* keeps a quantile finite */
#define ROUGH_SIZES 1e6     /* up to here a rough power finds the size to within a few trials */
#define RATE_SURPLUS 1e-9   /* a rate is found once its surplus is from 0 to this */

enum { NEARER_RATES = 12 };

static double quantile_of(double power) {
    return bern_critical_z(fmin(fmax(power, EXTREME_POWER), 1 - EXTREME_POWER), BERN_GREATER);
}

static double power_surplus(const bern_planner *planner, double power) {
    double surplus = quantile_of(power) - quantile_of(planner->power);
    return power < planner->power ? fmin(surplus, -DBL_EPSILON) : fmax(surplus, 0);
}

/* About the surplus where there is no effect. A search needs it to be clearly negative. */
static double surplus_at_null(const bern_planner *planner) {
    return fmin(-bern_critical_guess(planner) - quantile_of(planner->power), -0.1);
}

/* Once this is true, every surplus is taken as 0, which ends a search at once. */
static bool is_stopped(bern_planner *planner) {
    planner->stopped = planner->stopped || bern_stop_asked(planner->stop);
    return planner->stopped;
}

/* ---- Secant steps ---- */

/* bern_root's own secants are short, and would follow one tooth of a saw-toothed power. These span each whole step. */
typedef struct {
    double at_zero, x, value;
} chord;

static chord chord_from(double at_zero) { return (chord){at_zero, 0, at_zero}; }

/* Where a tooth makes the last chord fall, the one from 0 stands in for it. */
static bern_slope chord_to(chord *last, double x, double value) {
    double slope = (value - last->value) / (x - last->x);
    if (!(slope > 0)) slope = fmax(value - last->at_zero, 0.01) / x;
    last->x = x;
    last->value = value;
    return (bern_slope){.value = value, .slope = slope};
}

/* ---- A size ---- */

typedef struct {
    bern_planner *planner;
    bern_function_of_size *function;
    bool is_power; /* or else a surplus already */
    chord *last;
} size_search;

static double surplus_at(const size_search *search, double n) {
    if (is_stopped(search->planner)) return 0;
    double value = search->function(search->planner, n);
    return search->is_power ? power_surplus(search->planner, value) : value;
}

static double size_of(const bern_planner *planner, double root) { return fmin(ceil(root * root), planner->most_n); }

static bern_slope surplus_at_root(double root, const void *context) {
    const size_search *search = context;
    return chord_to(search->last, root, surplus_at(search, size_of(search->planner, root)));
}

static bool falls_short(double n, const void *search) { return surplus_at(search, n) < 0; }

static double root_of_size(size_search search, double at_zero, double start) {
    chord last = chord_from(at_zero);
    search.last = &last;
    double farthest = sqrt(search.planner->most_n);
    return bern_root_until(surplus_at_root, &search, 0.5, farthest, fmin(start, farthest), 0.5 / start);
}

/* Rough powers bring the search close, and the full sum decides the last steps. */
static double find_size(size_search search, double at_zero, double guess) {
    bern_planner *planner = search.planner;
    if (falls_short(planner->most_n, &search)) return INFINITY;
    planner->is_rough = true;
    double root = root_of_size(search, at_zero, sqrt(fmax(1, fmin(guess, planner->most_n / 2))));
    planner->is_rough = false;
    if (root * root > ROUGH_SIZES) root = root_of_size(search, at_zero, root);
    return bern_last_passing(falls_short, &search, 0, planner->most_n - 1, size_of(planner, root) - 1) + 1;
}

double bern_size_with_surplus(bern_planner *planner, bern_function_of_size *surplus, double at_zero, double guess) {
    return find_size((size_search){planner, surplus, .is_power = false}, at_zero, guess);
}

double bern_size_with_power(bern_planner *planner, bern_function_of_size *power, double deviation) {
    double at_zero = surplus_at_null(planner);
    double root = at_zero * deviation / (planner->study.p - bern_study_null(&planner->study));
    return find_size((size_search){planner, power, .is_power = true}, at_zero, root * root);
}

/* ---- A rate ---- */

typedef struct {
    bern_planner *planner;
    bern_function_of_size *power;
    double n, nearest, direction;
    chord *last;
    double *best; /* the nearest rate that was seen to have the power */
} rate_search;

static double surplus_of_rate(const rate_search *search, double p) {
    if (is_stopped(search->planner)) return 0;
    search->planner->study.p = p;
    return power_surplus(search->planner, search->power(search->planner, search->n));
}

static bern_slope surplus_at_distance(double distance, const void *context) {
    const rate_search *search = context;
    double p = search->nearest + search->direction * distance;
    if (search->direction * (p - *search->best) >= 0) return (bern_slope){.value = INFINITY};
    double surplus = surplus_of_rate(search, p);
    if (surplus >= 0) *search->best = p;
    if (surplus >= 0 && surplus <= RATE_SURPLUS) return (bern_slope){.value = 0};
    return chord_to(search->last, distance, surplus - RATE_SURPLUS / 2);
}

/* Clusters with no events have few effective trials, so the power may fall again towards the farthest rate. */
static double rate_with_enough_power(const rate_search *search, double farthest) {
    int tries = bern_has_clusters(&search->planner->study) ? NEARER_RATES : 1;
    for (; tries > 0; tries--) {
        if (surplus_of_rate(search, farthest) >= 0) return farthest;
        farthest -= (farthest - search->nearest) / 4;
    }
    return NAN;
}

double bern_rate_with_power(bern_planner *planner, bern_function_of_size *power, double n, double nearest,
                            double farthest) {
    double best;
    chord last;
    rate_search search = {planner, power, n, nearest, farthest > nearest ? 1 : -1, &last, &best};
    double at_nearest = surplus_of_rate(&search, nearest);
    if (at_nearest >= 0) return nearest;
    best = rate_with_enough_power(&search, farthest);
    if (isnan(best)) return NAN;
    double span = fabs(best - nearest);
    last = chord_from(fmax(at_nearest, surplus_at_null(planner)));
    double guess = -last.at_zero * sqrt((nearest * (1 - nearest) + 1 / n) / n);
    bern_root(surplus_at_distance, &search, 0, span, fmin(guess, span / 2));
    return best;
}
