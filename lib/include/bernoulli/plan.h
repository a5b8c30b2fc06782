/* Planning a study: the trials that it needs, its power, or the rate that it can detect.
 *
 * A power is that of the very test in interval.h or compare.h, summed over the outcomes. For a comparison whose sum
 * would be long it is good to 1e-3, and usually to 1e-4. `trials` are those of the baseline for groups, and the pairs
 * for pairs. Every function here takes bounded time.
 *
 * With `cluster_size` the test is that of clusters.h, on units of equal size. The power then rests on a model of how
 * units vary, and is good to a few points. Sizes are whole numbers of units. */
#ifndef BERNOULLI_PLAN_H
#define BERNOULLI_PLAN_H

#include "bernoulli/interval.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What a study sets out to do. Its power is the chance that it does. */
typedef enum {
    BERN_STUDY_PRECISION,     /* to have an interval no wider than twice `half_width` */
    BERN_STUDY_DEMONSTRATION, /* to have an upper bound at or below `p0` */
    BERN_STUDY_TARGET,        /* to reject `p0` */
    BERN_STUDY_GROUPS,        /* to reject a difference of `margin` from an independent baseline, whose rate is `p0` */
    BERN_STUDY_PAIRS,         /* the same, where the baseline is tried on the same items */
    BERN_STUDY_KIND_COUNT
} bern_study_kind;

#define BERN_MAX_TRIALS_RATIO 1e6
#define BERN_MAX_CLUSTER_SIZE 1e9

/* A kind ignores the members that it has no use for. In the last four, 0 stands for 1, or for no clusters. */
typedef struct {
    bern_study_kind kind;
    bern_method method;
    double level; /* as in interval.h */
    bern_alternative alternative;
    double p;             /* the true rate; in a comparison, the group's */
    double p0;            /* for a demonstration, neither 0 nor 1 */
    double half_width;    /* positive; for one side, it is the distance from the estimate to the bound */
    uint64_t successes;   /* that a demonstration allows; its alternative is not BERN_GREATER */
    double margin;        /* between -1 and 1 */
    double discordant;    /* the share of pairs whose outcomes differ, within bern_discordant_range */
    double trials_ratio;  /* the group's trials over the baseline's; within BERN_MAX_TRIALS_RATIO either way */
    double design_effect; /* at least 1: this many trials are worth one independent trial */
    uint64_t comparisons; /* divides 1 - level */
    double cluster_size;  /* the mean trials of a unit, from 1 to BERN_MAX_CLUSTER_SIZE; not with BERN_ANYTIME */
} bern_study;

/* Whether it is of groups or of pairs. */
bool bern_study_compares(bern_study_kind kind);

/* The level of each test, after `comparisons`. It must stay below 1. */
double bern_study_level(const bern_study *study);

/* The rate at which there is nothing to detect: `p0`, plus the margin of a comparison. */
double bern_study_null(const bern_study *study);

/* The shares of differing pairs that two rates allow. Each end has room for rounding. */
bern_bounds bern_discordant_range(double p, double p_baseline);

/* The range of `trials` in the functions below: each group has an independent trial or two units, and at most
 * BERN_MAX_TRIALS. There are none if least > most. */
typedef struct {
    uint64_t least, most;
} bern_trials_range;

bern_trials_range bern_study_trials_range(const bern_study *study);

/* For groups, the group's trials beside `trials` of the baseline. */
uint64_t bern_study_group_trials(const bern_study *study, uint64_t trials);

/* The whole units that `trials` make. */
uint64_t bern_study_clusters(const bern_study *study, uint64_t trials);

/* ---- Answers ---- */

typedef struct {
    uint64_t trials;
    double power;
    double half_width; /* the expected one; NaN unless the study is of precision */
} bern_plan_point;

bern_status bern_plan_at(const bern_study *study, uint64_t trials, bern_plan_point *out);

/* The trials needed, or 0 if none in range are enough. Domain: 1 - level < power < 1, where `power` is read.
 *   precision      the expected half-width is small enough, where with one fewer it is not; `power` is not read
 *   demonstration  the least at which `successes` pass; neither `power` nor `p` is read
 *   target         the least from which on the power never again falls short; past about a million expected
 *                  successes and as many failures it may be more than the least, by under 1e-3 of power
 *   groups, pairs  the power is enough, where with one fewer it is not */
bern_status bern_plan_trials(const bern_study *study, double power, bern_stop stop, uint64_t *out);

/* The rates among which bern_plan_rate searches: those above the null, or below it for BERN_LESS and a demonstration,
 * that `discordant` allows. There are none if lower > upper. */
bern_bounds bern_study_rates(const bern_study *study);

/* The rate nearest to the null at which `trials` have that power, or NaN if none has. It does not read `p`.
 * Domain: 1 - level < power < 1, and not a study of precision. */
bern_status bern_plan_rate(const bern_study *study, uint64_t trials, double power, bern_stop stop, double *out);

#define BERN_CURVE_POINTS 50

typedef struct {
    bern_plan_point points[BERN_CURVE_POINTS];
    size_t count; /* fewer only near the ends of the range of trials */
} bern_plan_curve;

/* Even steps up to twice `trials`, one of which is bern_plan_at's point. The others' powers are good to 1e-3. */
bern_status bern_plan_curve_of(const bern_study *study, uint64_t trials, bern_stop stop, bern_plan_curve *out);

/* The usual steps, of a few operations each, that a search and a curve take together. The most is ten times that,
 * or with clusters fifty. */
double bern_plan_work(bern_study_kind kind, bern_method method);

#ifdef __cplusplus
}
#endif

#endif
