#include "api/groups/by_strata.h"

#include <math.h>

#include "api/frame/work.h"
#include "api/groups/comparisons.h"
#include "base/limits.h"

enum { NUMBERS_A_STRATUM = 17 };

double by_strata_seconds(const request *req, const strata_tallies *strata, size_t comparisons) {
    size_t count = comparisons * strata->keys.names.count;
    return work_seconds(WORK_STEP, (double)count * BERN_STEPS_A_STRATUM) +
           work_seconds(WORK_NUMBER, (double)count * NUMBERS_A_STRATUM) +
           fmin(comparisons_seconds(req, count), MAX_WORK_SECONDS / 4.0);
}

static bool refuse_nothing_to_pool(request *req, const analysis *study) {
    const name_set *names = &study->groups->names;
    if (names->count < 2)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/strata",
                      "strata pool a comparison of groups, and there is only one; to fit each stratum, name its column "
                      "in group_by");
    return refuse(&req->fault, PROBLEM_MISSING_FIELD, "/baseline",
                  "strata need a baseline to compare with, or compare=all; the groups are %s",
                  quoted_list(req->memory, names->names, names->count));
}

/* Lists the comparison within each stratum. False if none has both groups. */
static bool split(const analysis *study, const comparison *whole, bern_stratum *tables, comparison *parts) {
    bool any_has_both = false;
    for (size_t i = 0; i < stratum_count(study); i++) {
        tables[i] = (bern_stratum){stratum_counts(study->strata, whole->group, i),
                                   stratum_counts(study->strata, whole->baseline, i)};
        bool has_both = tables[i].group.trials > 0 && tables[i].baseline.trials > 0;
        parts[i] = (comparison){.group = whole->group,
                                .baseline = whole->baseline,
                                .design = has_both ? DESIGN_INDEPENDENT : DESIGN_NONE,
                                .counts = tables[i],
                                .found = no_findings};
        any_has_both |= has_both;
    }
    return any_has_both;
}

static bool pool(request *req, const analysis *study, const bern_stratum *tables, comparison *each) {
    bern_compare_options options = comparison_options(&req->settings, study, each);
    bern_pooled *pooled = arena_alloc(req->memory, sizeof *pooled);
    if (!pooled || !request_check(req, bern_compare_strata(tables, stratum_count(study), &options, pooled)))
        return false;
    each->design = DESIGN_POOLED;
    each->pooled = pooled;
    each->found.effects = pooled->comparison;
    each->std_error = pooled->std_error;
    if (pooled->heterogeneity.unreliable) warn_about(&req->warnings, WARNING_SMALL_EXPECTED_COUNTS, "heterogeneity");
    return true;
}

bool by_strata_work_out(request *req, analysis *study) {
    size_t count = study->comparison_count, strata = stratum_count(study);
    if (count == 0) return refuse_nothing_to_pool(req, study);
    bern_stratum *tables = arena_alloc(req->memory, strata * sizeof *tables);
    study->within_strata = arena_alloc(req->memory, count * strata * sizeof *study->within_strata);
    if (!tables || !study->within_strata) return false;
    for (size_t i = 0; i < count; i++) {
        comparison *each = &study->comparisons[i];
        if (!request_may_go_on(req)) return false;
        if (!split(study, each, tables, &study->within_strata[i * strata]))
            return refuse(&req->fault, PROBLEM_NO_DATA, "/strata",
                          "no stratum has trials of both \"%s\" and \"%s\", so they cannot be compared within one; "
                          "name coarser strata, or leave strata out",
                          name_of(study, each->baseline), name_of(study, each->group));
        if (!pool(req, study, tables, each)) return false;
    }
    return true;
}
