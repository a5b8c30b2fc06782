#include "api/groups/by_strata.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/frame/work.h"
#include "api/groups/comparisons.h"
#include "api/groups/outline.h"
#include "base/limits.h"

#define UNMATCHED_SHARE_ALARM 0.05

enum { NUMBERS_A_STRATUM = 17 };

double by_strata_seconds(const request *req, const strata_tallies *strata, size_t comparisons) {
    size_t count = comparisons * strata->keys.names.count;
    if (count > MAX_COMPARISONS_TIMES_STRATA)
        count = MAX_COMPARISONS_TIMES_STRATA; /* more are refused later, unless empty groups leave fewer */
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
    if (names->count <= MAX_GROUPS_COMPARED_ALL && req->settings.alternative == BERN_TWO_SIDED)
        problem_remedy(&req->fault, SET_TEXT("compare", "all"));
    return refuse(&req->fault, PROBLEM_MISSING_FIELD, "/baseline",
                  "strata need a baseline to compare with, or compare=all; the groups are %s",
                  offer_baselines(req, study));
}

static bool check_size(request *req, const analysis *study) {
    return study->comparison_count * stratum_count(study) <= MAX_COMPARISONS_TIMES_STRATA ||
           refuse(&req->fault, PROBLEM_TOO_LARGE, "/strata",
                  "%zu comparisons times %zu strata come to over %d, the most that a request may have; name a baseline "
                  "in place of compare, or fewer columns in strata",
                  study->comparison_count, stratum_count(study), MAX_COMPARISONS_TIMES_STRATA);
}

/* ---- Within each stratum ---- */

bern_stratum stratum_table(const analysis *study, const comparison *whole, size_t stratum) {
    return (bern_stratum){stratum_counts(study->strata, whole->group, stratum),
                          stratum_counts(study->strata, whole->baseline, stratum)};
}

static bool has_both_groups(bern_stratum table) { return table.group.trials > 0 && table.baseline.trials > 0; }

static int by_counts(const void *left, const void *right) { return memcmp(left, right, sizeof(bern_stratum)); }

struct stratum_findings stratum_findings_of(const analysis *study, bern_stratum table) {
    const stratum_tables *all = &study->within_strata;
    const bern_stratum *same = bsearch(&table, all->counts, all->count, sizeof table, by_counts);
    return same ? all->found[same - all->counts] : (struct stratum_findings){no_findings.effects, no_findings.exact};
}

/* Where strata are many most are small, and their tables recur. */
static bool list_different_tables(request *req, analysis *study) {
    size_t count = 0, different = 0;
    bern_stratum *tables = arena_alloc(req->memory, study->comparison_count * stratum_count(study) * sizeof *tables);
    if (!tables) return false;
    for (size_t i = 0; i < study->comparison_count; i++) {
        const comparison *each = &study->comparisons[i];
        size_t before = count;
        for (size_t stratum = 0; stratum < stratum_count(study); stratum++) {
            tables[count] = stratum_table(study, each, stratum);
            if (has_both_groups(tables[count])) count++;
        }
        if (count == before)
            return refuse(&req->fault, PROBLEM_NO_DATA, "/strata",
                          "no stratum has trials of both \"%s\" and \"%s\", so they cannot be compared within one; "
                          "name coarser strata, or leave strata out",
                          name_of(study, each->baseline), name_of(study, each->group));
    }
    qsort(tables, count, sizeof *tables, by_counts);
    for (size_t i = 0; i < count; i++)
        if (different == 0 || by_counts(&tables[different - 1], &tables[i]) != 0) tables[different++] = tables[i];
    study->within_strata = (stratum_tables){.counts = tables, .count = different};
    return true;
}

static bool compare_within(request *req, stratum_tables *all, const bern_compare_options *options) {
    if (!request_afford(req, comparisons_seconds(req, all->count), "send fewer groups or strata, or method=wilson"))
        return false;
    all->found = arena_alloc(req->memory, all->count * sizeof *all->found);
    if (!all->found) return false;
    for (size_t i = 0; i < all->count; i++) {
        findings found = no_findings;
        if (!request_may_go_on(req) || !compare_independent(req, all->counts[i], options, &found)) return false;
        all->found[i] = (struct stratum_findings){found.effects, found.exact};
    }
    return true;
}

/* ---- Over all strata ---- */

static bool pool_all(request *req, analysis *study, const bern_compare_options *options) {
    size_t strata = stratum_count(study);
    bern_stratum *tables = arena_alloc(req->memory, strata * sizeof *tables);
    bern_pooled *pooled = arena_alloc(req->memory, study->comparison_count * sizeof *pooled);
    if (!tables || !pooled) return false;
    for (size_t i = 0; i < study->comparison_count; i++) {
        comparison *each = &study->comparisons[i];
        for (size_t stratum = 0; stratum < strata; stratum++) tables[stratum] = stratum_table(study, each, stratum);
        if (!request_may_go_on(req) || !request_check(req, bern_compare_strata(tables, strata, options, &pooled[i])))
            return false;
        each->kind = COMPARED_POOLED;
        each->pooled = &pooled[i];
        each->found.effects = pooled[i].comparison;
        each->std_error = pooled[i].std_error;
    }
    return true;
}

/* Names the comparison that leaves out the largest share. */
static void warn_of_unmatched(request *req, const analysis *study) {
    double largest = UNMATCHED_SHARE_ALARM;
    const comparison *worst = NULL;
    uint64_t worst_trials = 0;
    for (size_t i = 0; i < study->comparison_count; i++) {
        const comparison *each = &study->comparisons[i];
        uint64_t trials = each->counts.group.trials + each->counts.baseline.trials;
        double share = (double)(trials - each->pooled->trials) / (double)trials;
        if (share <= largest) continue;
        largest = share;
        worst = each;
        worst_trials = trials;
    }
    if (!worst) return;
    warn_about(&req->warnings, WARNING_UNMATCHED_STRATA,
               phrase(req->memory, "%" PRIu64 " of the %" PRIu64 " trials of \"%s\" and \"%s\"",
                      worst_trials - worst->pooled->trials, worst_trials, name_of(study, worst->baseline),
                      name_of(study, worst->group)));
}

static uint64_t trials_in_stratum(const void *strata, size_t group, size_t stratum) {
    return stratum_counts(strata, group, stratum).trials;
}

static const char *name_of_stratum(const void *strata, size_t stratum, arena *memory) {
    (void)memory;
    return ((const strata_tallies *)strata)->keys.names.names[stratum];
}

bool by_strata_work_out(request *req, analysis *study) {
    if (most_comparisons(&req->settings, study->groups->names.count) == 0) return refuse_nothing_to_pool(req, study);
    study->parts = (partition){stratum_count(study), "stratum", trials_in_stratum, name_of_stratum, study->strata};
    if (study->comparison_count == 0) return true;
    bern_compare_options options = comparison_options(&req->settings, study, study->comparisons);
    if (!check_size(req, study) || !list_different_tables(req, study) ||
        !compare_within(req, &study->within_strata, &options) || !pool_all(req, study, &options))
        return false;
    warn_of_unmatched(req, study);
    return true;
}
