/* The analysis of several groups, however they were sent. Each step fills in its own members: outline.c, allocation.c,
 * pairing.c, overall.c and comparisons.c, in that order. groups_reply.c then writes it. */
#ifndef API_GROUPS_ANALYSIS_H
#define API_GROUPS_ANALYSIS_H

#include "api/frame/endpoint.h"
#include "bernoulli/compare.h"
#include "bernoulli/posterior.h"

typedef struct {
    bern_comparison effects;
    bern_p_value exact;
    bern_posterior_comparison posterior; /* with `prior` */
} findings;

typedef struct {
    size_t group, baseline; /* indices of groups */
    bern_pairs pairs;       /* of paired groups; the baseline is the first */
    findings found;
} comparison;

typedef struct {
    const group_list *groups;
    bool paired;

    size_t baseline; /* of every comparison, or NO_NAME */
    comparison *comparisons;
    size_t comparison_count;

    double *shares; /* for each group; NULL without `allocation` */

    bool has_homogeneity;
    bern_homogeneity homogeneity;
    bern_p_value allocation;
    double *probability_best; /* for each group; NULL without `prior` */

    bern_p_value *holm, *fdr; /* for each comparison */
} analysis;

static inline bool is_empty(const sample *group) { return group->tally.counts.trials == 0; }

static inline bern_counts counts_of(const analysis *study, size_t group) {
    return study->groups->samples[group].tally.counts;
}

static inline const char *name_of(const analysis *study, size_t group) { return study->groups->names.names[group]; }

static inline const char *pointer_to_group(request *req, const char *name) {
    return req->bulk.groups ? pointer_to_member(req->memory, "/groups", name) : "/data";
}

#endif
