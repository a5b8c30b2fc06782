#include "api/groups/posteriors.h"

#include "api/frame/reply_members.h"

double posteriors_steps(const request *req, size_t groups) {
    if (!is_given(req, FIELD(PRIOR))) return 0;
    return req->settings.prior.hierarchical ? bern_hierarchical_work(groups) : bern_group_posteriors_work(groups);
}

/* The work depends on the smallest shape parameters among the posteriors. */
double posterior_comparison_steps(const request *req, const analysis *study) {
    if (!has_comparison_posteriors(req)) return 0;
    if (!req->settings.prior.hierarchical) return bern_posterior_comparison_work(given_prior(&req->settings));
    bern_prior least = {1, 1};
    for (size_t i = 0; study && i < study->groups->names.count; i++) {
        const bern_posterior *each = &study->posteriors[i].posterior;
        least = (bern_prior){fmin(least.alpha, each->alpha), fmin(least.beta, each->beta)};
    }
    return bern_posterior_comparison_work(least);
}

bool posteriors_work_out(request *req, analysis *study) {
    if (!is_given(req, FIELD(PRIOR))) return true;
    const settings *asked = &req->settings;
    size_t count = study->groups->names.count;
    bool is_learnt = asked->prior.hierarchical;
    const bern_counts *counts = list_counts(req, study);
    study->posteriors = arena_alloc(req->memory, count * sizeof *study->posteriors);
    void *workspace = arena_resize(
        req->memory, NULL, is_learnt ? bern_hierarchical_workspace(count) : bern_group_posteriors_workspace(count));
    if (!counts || !study->posteriors || !workspace) return false;
    bern_status status = is_learnt ? bern_hierarchical_fit(counts, count, asked->level, asked->alternative, workspace,
                                                           req->stop, study->posteriors, &study->population)
                                   : bern_group_posteriors(counts, count, given_prior(asked), asked->level,
                                                           asked->alternative, workspace, req->stop, study->posteriors);
    arena_release(req->memory, workspace);
    return request_check(req, status);
}

bool posteriors_compare(request *req, const analysis *study, comparison *each) {
    if (!has_comparison_posteriors(req)) return true;
    const settings *asked = &req->settings;
    bern_posterior_comparison *out = &each->found.posterior;
    if (asked->prior.hierarchical)
        return request_check(req, bern_compare_betas(&study->posteriors[each->group].posterior,
                                                     &study->posteriors[each->baseline].posterior, asked->level,
                                                     asked->alternative, out));
    return request_check(req, bern_compare_posteriors(each->counts.group, each->counts.baseline, given_prior(asked),
                                                      asked->level, asked->alternative, out));
}

void write_population(writer *out, const bern_population *population) {
    write_object(out, "population");
    write_object(out, "mean");
    write_number(out, "estimate", population->mean);
    write_bounds(out, population->mean_bounds);
    write_object_end(out);
    write_object(out, "new_group");
    write_bounds(out, population->new_group);
    write_object_end(out);
    write_object_end(out);
}
