/* What `prior` adds to an analysis of groups, whether it is given or learnt from them. */
#ifndef API_GROUPS_POSTERIORS_H
#define API_GROUPS_POSTERIORS_H

#include "api/groups/analysis.h"

/* In the library's steps, and 0 without `prior`: the work for all groups, and for one comparison. `study` is NULL
 * until the groups' posteriors are known. */
double posteriors_steps(const request *req, size_t groups);
double posterior_comparison_steps(const request *req, const analysis *study);

/* Fills in `posteriors`, and `population` where the prior is learnt. An empty group takes part with the prior. */
bool posteriors_work_out(request *req, analysis *study);

/* A learnt prior is of single groups, so it gives no posterior for the rest taken together. */
static inline bool has_comparison_posteriors(const request *req) {
    return is_given(req, FIELD(PRIOR)) && !(req->settings.prior.hierarchical && req->settings.compare == COMPARE_REST);
}

bool posteriors_compare(request *req, const analysis *study, comparison *each);

void write_population(writer *out, const bern_population *population);

#endif
