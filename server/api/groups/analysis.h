/* The analysis of several groups, however they were sent. Each step fills in its own members: outline.c, allocation.c,
 * pairing.c, by_units.c, by_strata.c, overall.c and comparisons.c, in that order. groups_reply.c then writes it. */
#ifndef API_GROUPS_ANALYSIS_H
#define API_GROUPS_ANALYSIS_H

#include <math.h>

#include "aggregate/tallies.h"
#include "api/frame/endpoint.h"
#include "bernoulli/posterior.h"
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

/* The first two are worked out from their counts alone, and the next two by the step that gives them their design. */
typedef enum {
    DESIGN_INDEPENDENT,
    DESIGN_PAIRED,
    DESIGN_CLUSTERED,
    DESIGN_POOLED,
    DESIGN_NONE /* a stratum that lacks one of the groups */
} design;

typedef struct {
    size_t group, baseline; /* indices of groups */
    design design;
    bern_stratum counts; /* of independent groups */
    bern_pairs pairs;    /* of paired groups; the baseline is the first */
    findings found;
    double std_error; /* of the difference, with units or strata */
    size_t shared_units;
    const pass_at_findings *pass_at; /* for each k */
    const bern_pooled *pooled;
} comparison;

typedef struct {
    const group_list *groups;
    unit_tallies *units;          /* NULL without `cluster` or `weight` */
    const strata_tallies *strata; /* NULL without `strata` */
    bool paired;                  /* every comparison is */

    size_t baseline; /* of every comparison, or NO_NAME */
    comparison *comparisons;
    size_t comparison_count;
    comparison *within_strata; /* for each comparison in turn, one for each stratum */

    double *shares; /* for each group; NULL without `allocation` */

    bool has_homogeneity;
    bern_homogeneity homogeneity;
    bern_p_value allocation;
    double *probability_best; /* for each group; NULL without `prior` */

    bern_p_value *holm, *fdr; /* for each comparison */
} analysis;

static inline size_t stratum_count(const analysis *study) {
    return study->strata ? study->strata->keys.names.count : 0;
}

static inline bool is_empty(const sample *group) { return group->tally.counts.trials == 0; }

static inline bern_counts counts_of(const analysis *study, size_t group) {
    return study->groups->samples[group].tally.counts;
}

static inline const char *name_of(const analysis *study, size_t group) { return study->groups->names.names[group]; }

static inline const char *pointer_to_group(request *req, const char *name) {
    return req->bulk.groups ? pointer_to_member(req->memory, "/groups", name) : "/data";
}

#endif
