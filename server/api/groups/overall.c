#include "api/groups/overall.h"

#include "aggregate/shared_units.h"
#include "bernoulli/anytime.h"

#define SAMPLE_RATIO_ALARM 0.001

/* The groups that have trials. */
typedef struct {
    size_t *indices;
    bern_counts *counts;
    const bern_clustered **fits; /* by units, where there are some */
    size_t count;
    bool any_is_clustered;
} entrants;

static bool list_entrants(request *req, const analysis *study, entrants *list) {
    size_t groups = study->groups->names.count;
    *list = (entrants){.indices = arena_alloc(req->memory, groups * sizeof *list->indices),
                       .counts = arena_alloc(req->memory, groups * sizeof *list->counts),
                       .fits = arena_alloc(req->memory, groups * sizeof(bern_clustered *))};
    if (!list->indices || !list->counts || !list->fits) return false;
    for (size_t i = 0; i < groups; i++) {
        if (is_empty(&study->groups->samples[i])) continue;
        const bern_clustered *fit = study->groups->samples[i].clusters;
        list->any_is_clustered |= fit && !fit->independent;
        list->fits[list->count] = fit;
        list->indices[list->count] = i;
        list->counts[list->count++] = counts_of(study, i);
    }
    return true;
}

/* Pearson's test is for independent groups, at one look. With strata it would test the crude totals. */
static bool test_homogeneity(request *req, analysis *study, const entrants *list) {
    bool independent = !study->paired && !(study->units && any_unit_is_shared(study->units));
    study->has_homogeneity = list->count > 1 && independent && !study->strata && req->settings.method != BERN_ANYTIME;
    if (!study->has_homogeneity) return true;
    if (list->any_is_clustered)
        return request_check(req, bern_clustered_homogeneity(list->fits, list->count, &study->homogeneity));
    if (!request_check(req, bern_homogeneity_of(list->counts, list->count, &study->homogeneity))) return false;
    if (study->homogeneity.unreliable) warn(&req->warnings, WARNING_SMALL_EXPECTED_COUNTS);
    return true;
}

static bool test_allocation(request *req, analysis *study, const entrants *list) {
    study->allocation = (bern_p_value){1, 0};
    if (!study->shares || list->count < 2) return true;
    uint64_t *sizes = arena_alloc(req->memory, list->count * sizeof *sizes);
    double *shares = arena_alloc(req->memory, list->count * sizeof *shares);
    if (!sizes || !shares) return false;
    for (size_t i = 0; i < list->count; i++) {
        sizes[i] = list->fits[i] ? list->fits[i]->units : list->counts[i].trials;
        shares[i] = study->shares[list->indices[i]];
    }
    bern_status status = req->settings.method == BERN_ANYTIME
                             ? bern_allocation_test_anytime(sizes, shares, list->count, &study->allocation)
                             : bern_allocation_test(sizes, shares, list->count, &study->allocation);
    if (!request_check(req, status)) return false;
    if (study->allocation.value < SAMPLE_RATIO_ALARM) warn(&req->warnings, WARNING_SAMPLE_RATIO);
    return true;
}

static bool find_best(request *req, analysis *study, const entrants *list) {
    if (!is_given(req, FIELD(PRIOR))) return true;
    study->probability_best = arena_zeroed(req->memory, study->groups->names.count, sizeof *study->probability_best);
    double *chances = arena_alloc(req->memory, list->count * sizeof *chances);
    void *workspace = arena_alloc(req->memory, bern_probability_best_workspace(list->count));
    if (!study->probability_best || !chances || !workspace) return false;
    bern_prior prior = req->settings.prior;
    if (!request_check(req, bern_probability_best(list->counts, list->count, prior, workspace, req->stop, chances)))
        return false;
    for (size_t i = 0; i < list->count; i++) study->probability_best[list->indices[i]] = chances[i];
    return true;
}

bool overall_work_out(request *req, analysis *study) {
    entrants list;
    return list_entrants(req, study, &list) && test_homogeneity(req, study, &list) &&
           test_allocation(req, study, &list) && find_best(req, study, &list);
}
