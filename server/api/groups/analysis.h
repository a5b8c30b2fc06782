/* The analysis of several groups, however they were sent. groups.c runs the steps, each of which fills in its own
 * members, and groups_reply.c then writes it. */
#ifndef API_GROUPS_ANALYSIS_H
#define API_GROUPS_ANALYSIS_H

#include <math.h>

#include "aggregate/tallies.h"
#include "api/frame/endpoint.h"
#include "api/sample/fit_reply.h"
#include "api/time/timeline.h"
#include "bernoulli/hierarchical.h"
#include "bernoulli/ranking.h"
#include "bernoulli/strata.h"

typedef struct {
    bern_comparison effects;
    bern_p_value exact;
    bern_posterior_comparison posterior; /* with `prior` */
} findings;

static const findings no_findings = {
    .effects = {{NAN, {NAN, NAN}}, {NAN, {NAN, NAN}}, {NAN, NAN}, {NAN, {NAN, NAN}}},
    .exact = {NAN, NAN},
};

typedef struct {
    bern_effect difference;
    double std_error;
    bern_p_value p_value;
} pass_at_findings;

/* The kinds of comparison. comparisons.c works out the first two, by_units.c the third, and by_strata.c the last. */
typedef enum { COMPARED_INDEPENDENT, COMPARED_PAIRED, COMPARED_CLUSTERED, COMPARED_POOLED } comparison_kind;

typedef struct {
    size_t group, baseline; /* indices of groups; the baseline is NO_NAME where it is all the other groups */
    comparison_kind kind;
    bern_stratum counts; /* of independent groups */
    bern_pairs pairs;    /* of paired groups; the baseline is the first */
    findings found;
    double std_error; /* of the difference, with units or strata */
    size_t shared_units;
    const pass_at_findings *pass_at; /* for each k */
    const bern_pooled *pooled;
} comparison;

/* A division of the trials into parts, such as strata or periods. Periods are in the order of time. */
typedef struct {
    size_t count;     /* 0 for none */
    const char *noun; /* for one part, in a message */
    uint64_t (*trials_in)(const void *context, size_t group, size_t part);
    const char *(*name_of)(const void *context, size_t part, arena *memory);
    const void *context;
} partition;

/* The different tables of all comparisons' strata, sorted, and the findings of each. */
typedef struct {
    bern_stratum *counts;
    struct stratum_findings {
        bern_comparison effects;
        bern_p_value exact;
    } * found;
    size_t count;
} stratum_tables;

typedef struct {
    const group_list *groups;
    unit_tallies *units;          /* NULL without `cluster` or `weight` */
    const strata_tallies *strata; /* NULL without `strata` */
    bool paired;                  /* every comparison is */

    size_t baseline; /* of every comparison, or NO_NAME */
    comparison *comparisons;
    size_t comparison_count;
    stratum_tables within_strata;
    const timeline *timeline;        /* NULL without `time` */
    struct history_point *histories; /* for each comparison in turn, one for each period */

    name_set absent;   /* the groups of `allocation` that have no rows in the table */
    double *shares;    /* for each group, and then each absent one; NULL without `allocation` */
    double all_shares; /* the sum of the groups' */
    partition parts;   /* within which `allocation` is tested too */

    bool has_homogeneity;
    bern_homogeneity homogeneity;
    bern_p_value allocation;
    bern_population population;       /* with `prior=hierarchical` */
    bern_group_posterior *posteriors; /* for each group; NULL without `prior` */
    group_test *tests;                /* for each group; NULL without `p0` */
    bern_rank_bounds *ranks;          /* for each group; NULL without `compare=all`, or with `margin` */

    bern_p_value *holm, *fdr; /* for each comparison */
} analysis;

static inline size_t stratum_count(const analysis *study) {
    return study->strata ? study->strata->keys.names.count : 0;
}

static inline bool is_empty(const sample *group) { return group->tally.counts.trials == 0; }

static inline size_t count_empty(const analysis *study) {
    size_t empty = 0;
    for (size_t i = 0; i < study->groups->names.count; i++) empty += is_empty(&study->groups->samples[i]);
    return empty;
}

static inline bern_counts counts_of(const analysis *study, size_t group) {
    return study->groups->samples[group].tally.counts;
}

/* Of every group; NULL when out of memory. */
static inline bern_counts *list_counts(request *req, const analysis *study) {
    bern_counts *counts = arena_alloc(req->memory, study->groups->names.count * sizeof *counts);
    for (size_t i = 0; counts && i < study->groups->names.count; i++) counts[i] = counts_of(study, i);
    return counts;
}

static inline const char *name_of(const analysis *study, size_t group) { return study->groups->names.names[group]; }

static inline const char *pointer_to_group(request *req, const char *name) {
    return req->bulk.groups ? pointer_to_member(req->memory, "/groups", name) : "/data";
}

#endif
