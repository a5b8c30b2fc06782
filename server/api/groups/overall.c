#include "api/groups/overall.h"

#include "aggregate/shared_units.h"
#include "api/groups/comparisons.h"

typedef struct {
    bern_counts *counts;
    const bern_clustered **fits; /* by units, where there are some */
    size_t count;
    bool any_is_clustered;
} nonempty_groups;

static bool list_nonempty(request *req, const analysis *study, nonempty_groups *list) {
    size_t groups = study->groups->names.count;
    *list = (nonempty_groups){.counts = arena_alloc(req->memory, groups * sizeof *list->counts),
                              .fits = arena_alloc(req->memory, groups * sizeof(bern_clustered *))};
    if (!list->counts || !list->fits) return false;
    for (size_t i = 0; i < groups; i++) {
        if (is_empty(&study->groups->samples[i])) continue;
        const bern_clustered *fit = study->groups->samples[i].clusters;
        list->any_is_clustered |= fit && !fit->independent;
        list->fits[list->count] = fit;
        list->counts[list->count++] = counts_of(study, i);
    }
    return true;
}

/* Pearson's test is for independent groups, at one look. With strata it would test the crude totals. */
static bool test_homogeneity(request *req, analysis *study, const nonempty_groups *list) {
    bool independent = !study->paired && !(study->units && any_unit_is_shared(study->units));
    study->has_homogeneity = list->count > 1 && independent && !study->strata && req->settings.method != BERN_ANYTIME;
    if (!study->has_homogeneity) return true;
    if (list->any_is_clustered)
        return request_check(req, bern_clustered_homogeneity(list->fits, list->count, &study->homogeneity));
    return request_check(req, bern_homogeneity_of(list->counts, list->count, &study->homogeneity));
}

static bool test_against_p0(request *req, analysis *study) {
    if (!is_given(req, FIELD(P0))) return true;
    const sample *samples = study->groups->samples;
    size_t groups = study->groups->names.count, count = 0;
    study->tests = arena_zeroed(req->memory, groups, sizeof *study->tests);
    bern_p_value *holm = arena_alloc(req->memory, groups * sizeof *holm), *fdr = NULL;
    if (!study->tests || !holm) return false;
    for (size_t i = 0; i < groups; i++) {
        if (is_empty(&samples[i])) continue;
        if (!request_may_go_on(req) || !fit_test(req, &samples[i], &study->tests[i].own)) return false;
        holm[count++] = study->tests[i].own.p_value;
    }
    if (!adjust_p_values(req, holm, count, &fdr)) return false;
    for (size_t i = 0, next = 0; i < groups; i++) {
        if (is_empty(&samples[i])) continue;
        study->tests[i].holm = holm[next];
        study->tests[i].fdr = fdr[next++];
    }
    return true;
}

bool overall_work_out(request *req, analysis *study) {
    nonempty_groups list;
    return list_nonempty(req, study, &list) && test_homogeneity(req, study, &list) && test_against_p0(req, study);
}
