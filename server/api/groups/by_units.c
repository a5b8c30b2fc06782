#include "api/groups/by_units.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "aggregate/shared_units.h"
#include "api/clusters/unit_fits.h"
#include "api/frame/work.h"
#include "api/groups/comparisons.h"
#include "base/limits.h"

bool units_are_pairs(const analysis *study) {
    size_t nonempty = 0;
    for (size_t i = 0; i < study->groups->names.count; i++) {
        const bern_clustered *fit = study->groups->samples[i].clusters;
        if (fit && (!fit->independent || fit->units != study->units->unit_count)) return false;
        if (fit) nonempty++;
    }
    return nonempty > 1;
}

/* A comparison goes through the units that its groups share. */
double by_units_seconds(const request *req, const unit_tallies *units, size_t comparisons) {
    double passes = 1, each = 1 + (double)req->settings.pass_at.count;
    if (any_unit_is_shared(units) && comparisons > 0)
        passes += req->settings.compare == COMPARE_ALL ? (double)units->group_count : 2;
    return work_seconds(WORK_STEP, passes * unit_steps(&req->settings, units)) +
           fmin((each - 1) * comparisons_seconds(req, comparisons), MAX_WORK_SECONDS / 4.0);
}

/* ---- What shared units rule out ---- */

static bool check_sharing(request *req, const analysis *study) {
    bool is_shared = any_unit_is_shared(study->units);
    if (is_shared && is_given(req, FIELD(PRIOR)))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/prior",
                      "prior takes the groups as independent, but some units lie in more than one; leave it out");
    bool lacks_partner = count_empty(study) > 0 && count_empty(study) + 1 == study->groups->names.count;
    return is_shared || lacks_partner || !req->settings.paired ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/paired",
                  "paired is given, but no unit lies in two groups; name as cluster the column of the items that the "
                  "groups have in common, or leave out paired");
}

static bool refuse_anytime(request *req, const analysis *study, const comparison *each) {
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/method",
                  "method \"anytime\" needs groups that share all their units or none, and \"%s\" and \"%s\" share "
                  "%zu; take those units out of the table, or leave out method, and look once",
                  name_of(study, each->baseline), name_of(study, each->group), each->shared_units);
}

/* ---- Warnings ---- */

static uint64_t unshared_units(const analysis *study, const comparison *each, size_t group) {
    return study->groups->samples[group].clusters->units - each->shared_units;
}

static uint64_t all_unshared_units(const analysis *study, const comparison *each) {
    return unshared_units(study, each, each->group) + unshared_units(study, each, each->baseline);
}

/* By the units that are not shared, and then by name. */
static bool is_less_paired(const analysis *study, const comparison *one, const comparison *other) {
    if (all_unshared_units(study, one) != all_unshared_units(study, other))
        return all_unshared_units(study, one) > all_unshared_units(study, other);
    int order = strcmp(name_of(study, one->baseline), name_of(study, other->baseline));
    return (order != 0 ? order : strcmp(name_of(study, one->group), name_of(study, other->group))) < 0;
}

static void warn_of_partial_pairing(request *req, const analysis *study) {
    const comparison *worst = NULL;
    size_t count = 0;
    for (const comparison *each = study->comparisons; each < study->comparisons + study->comparison_count; each++) {
        if (each->shared_units == 0 || all_unshared_units(study, each) == 0) continue;
        if (!worst || is_less_paired(study, each, worst)) worst = each;
        count++;
    }
    if (!worst) return;
    const char *others = count > 1 ? phrase(req->memory, " (the worst of %zu such comparisons)", count) : "";
    warn_about(&req->warnings, WARNING_PARTLY_PAIRED,
               phrase(req->memory, "units in both groups %zu, only in \"%s\" %" PRIu64 ", only in \"%s\" %" PRIu64 "%s",
                      worst->shared_units, name_of(study, worst->baseline),
                      unshared_units(study, worst, worst->baseline), name_of(study, worst->group),
                      unshared_units(study, worst, worst->group), others));
}

/* ---- One comparison ---- */

static comparison_kind kind_of(const bern_clustered_groups *groups, bern_pairs *pairs) {
    if (bern_clustered_pairs(groups, pairs)) return COMPARED_PAIRED;
    bool is_plain = groups->shared_count == 0 && groups->group->independent && groups->baseline->independent;
    return is_plain ? COMPARED_INDEPENDENT : COMPARED_CLUSTERED;
}

/* Shared units can leave a comparison fewer degrees of freedom than either of its groups has. */
static bool compare_fits(request *req, const bern_clustered_groups *groups, const bern_compare_options *options,
                         bern_clustered_comparison *found) {
    if (!request_check(req, bern_clustered_comparison_of(groups, options, found))) return false;
    if (found->df < BERN_FEW_DF) warn(&req->warnings, WARNING_FEW_CLUSTERS);
    return true;
}

/* The fits for the values of k follow each group's first. */
static bool compare_pass_at(request *req, bern_clustered_groups groups, const bern_compare_options *options,
                            comparison *each) {
    size_t ks = req->settings.pass_at.count;
    if (ks == 0) return true;
    pass_at_findings *all = arena_alloc(req->memory, ks * sizeof *all);
    if (!all) return false;
    each->pass_at = all;
    for (size_t i = 0; i < ks; i++) {
        bern_clustered_comparison found;
        groups.group++;
        groups.baseline++;
        if (!request_may_go_on(req) || !compare_fits(req, &groups, options, &found)) return false;
        all[i] = (pass_at_findings){found.effects.difference, found.std_error, found.effects.p_value};
    }
    return true;
}

static bool compare_units(request *req, const analysis *study, shared_search *search, comparison *each) {
    const sample *samples = study->groups->samples;
    each->shared_units = shared_search_find(search, each->group, each->baseline);
    bern_clustered_groups groups = {samples[each->group].clusters, samples[each->baseline].clusters, search->found,
                                    each->shared_units};
    bern_compare_options options = comparison_options(&req->settings, study, each);
    each->kind = kind_of(&groups, &each->pairs);
    if (each->kind == COMPARED_CLUSTERED) {
        bern_clustered_comparison found;
        if (options.method == BERN_ANYTIME) return refuse_anytime(req, study, each);
        if (!compare_fits(req, &groups, &options, &found)) return false;
        each->found.effects = found.effects;
        each->std_error = found.std_error;
    } else if (!request_check(req, bern_clustered_std_error(&groups, &each->std_error))) {
        return false;
    }
    return compare_pass_at(req, groups, &options, each);
}

bool by_units_work_out(request *req, analysis *study) {
    if (!check_sharing(req, study)) return false;
    if (study->comparison_count == 0 || req->settings.compare == COMPARE_REST) return true;
    size_t analyses = study->comparison_count * (1 + req->settings.pass_at.count);
    shared_search search;
    if (!request_afford(req, comparisons_seconds(req, analyses), FEWER_GROUPS) ||
        !shared_search_start(&search, req->memory, study->units))
        return false;
    for (size_t i = 0; i < study->comparison_count; i++) {
        if (!request_may_go_on(req)) return false;
        if (!compare_units(req, study, &search, &study->comparisons[i])) return false;
    }
    warn_of_partial_pairing(req, study);
    return true;
}
