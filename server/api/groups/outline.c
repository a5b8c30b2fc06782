#include "api/groups/outline.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "aggregate/shared_units.h"
#include "api/data/input.h"

size_t most_comparisons(const settings *asked, size_t groups) {
    if (groups < 2) return 0;
    if (asked->compare == COMPARE_REST) return groups;
    if (asked->compare == COMPARE_ALL) return groups <= MAX_GROUPS_COMPARED_ALL ? groups * (groups - 1) / 2 : 0;
    return asked->baseline || groups == 2 ? groups - 1 : 0;
}

/* ---- The baseline ---- */

const char *offer_baselines(request *req, const analysis *study) {
    const name_set *names = &study->groups->names;
    for (size_t i = 0, offered = 0; i < names->count && offered < MAX_REMEDIES; i++) {
        if (is_empty(&study->groups->samples[i])) continue;
        problem_remedy(&req->fault, SET_TEXT("baseline", name_of(study, i)));
        offered++;
    }
    return quoted_list(req->memory, names->names, names->count);
}

/* Two numbers by their value, and other names by Unicode code point. */
static bool comes_before(const char *name, const char *other) {
    return label_compare(name, other, label_is_number(name) && label_is_number(other)) < 0;
}

/* No answer may depend on the order of a table's rows, so for a table the names decide. */
static size_t default_baseline(const request *req, const analysis *study) {
    if (study->groups->names.count != 2 || req->settings.compare != COMPARE_BASELINE) return NO_NAME;
    bool by_name = is_given(req, FIELD(GROUP_BY));
    return by_name && comes_before(name_of(study, 1), name_of(study, 0)) ? 1 : 0;
}

static bool choose_baseline(request *req, analysis *study) {
    const char *name = req->settings.baseline;
    study->baseline = name ? table_find_group(req, study->groups, name) : default_baseline(req, study);
    if (name && study->baseline == NO_NAME)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/baseline", "baseline is \"%s\"; the groups are %s", name,
                      offer_baselines(req, study));
    /* Many clients reorder keys, and the first group would then decide which way the question is asked. */
    bool by_default = !name && study->baseline != NO_NAME && !is_given(req, FIELD(PAIRS));
    if (by_default && req->settings.alternative != BERN_TWO_SIDED)
        return refuse(&req->fault, PROBLEM_MISSING_FIELD, "/baseline",
                      "a one-sided comparison must name its baseline: one of %s", offer_baselines(req, study));
    return true;
}

/* ---- Empty groups ---- */

static bool check_trials(request *req, const analysis *study, size_t index) {
    const sample *group = &study->groups->samples[index];
    return !is_empty(group) || refuse(&req->fault, PROBLEM_NO_DATA, pointer_to_group(req, name_of(study, index)),
                                      "group \"%s\" has %s; give it at least one trial, or leave it out",
                                      name_of(study, index), group->missing > 0 ? "only missing values" : "no trials");
}

/* Only a named baseline must have trials, or else some group. With a prior none need. */
static bool check_empty_groups(request *req, const analysis *study) {
    if (is_given(req, FIELD(PRIOR))) return true;
    if (req->settings.baseline) return check_trials(req, study, study->baseline);
    return count_empty(study) < study->groups->names.count || check_trials(req, study, 0);
}

/* ---- The fields of a comparison ---- */

static bool check_compare_all(request *req, const analysis *study) {
    size_t count = study->groups->names.count;
    return req->settings.compare != COMPARE_ALL || count <= MAX_GROUPS_COMPARED_ALL ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/compare",
                  "compare is \"all\", which takes up to %d groups, and there are %zu; name a baseline in its place",
                  MAX_GROUPS_COMPARED_ALL, count);
}

static bool check_compare_rest(request *req, const analysis *study) {
    if (req->settings.compare != COMPARE_REST || !study->units || !any_unit_is_shared(study->units)) return true;
    problem_remedy(&req->fault, SET_TEXT("compare", "all"));
    return refuse(
        &req->fault, PROBLEM_INVALID_VALUE, "/compare",
        "compare=rest takes the groups as independent, but some units lie in more than one; send compare=all");
}

static bool check_margin(request *req, const analysis *study) {
    double margin = req->settings.margin;
    if (!(fabs(margin) < 1))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/margin",
                      "margin is %g; it is a difference of probabilities, above -1 and below 1, such as -0.02 for two "
                      "points worse",
                      margin);
    if (margin == 0 || most_comparisons(&req->settings, study->groups->names.count) > 0) return true;
    if (study->groups->names.count < 2)
        return refuse(
            &req->fault, PROBLEM_INVALID_VALUE, "/margin",
            "margin is a difference between groups, and there is only one; to test it against a rate, send p0");
    return refuse(&req->fault, PROBLEM_MISSING_FIELD, "/baseline",
                  "margin needs a baseline to take the difference from: one of %s", offer_baselines(req, study));
}

/* Units of one trial that each lie in both groups are pairs too, which only the table shows. */
static bool check_paired(request *req, const analysis *study) {
    return !study->paired || !is_given(req, FIELD(ALLOCATION)) ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/allocation",
                  "allocation does not apply to pairs, where every item is in each group; leave it out");
}

/* ---- The list ---- */

/* A comparison with an empty side is left out. */
static void add_comparison(analysis *study, size_t group, size_t baseline, bern_counts baseline_counts) {
    bern_stratum counts = {counts_of(study, group), baseline_counts};
    if (group == baseline || counts.group.trials == 0 || counts.baseline.trials == 0) return;
    study->comparisons[study->comparison_count++] = (comparison){
        .group = group,
        .baseline = baseline,
        .kind = study->paired ? COMPARED_PAIRED : COMPARED_INDEPENDENT,
        .counts = counts,
        .found = no_findings,
    };
}

static bool by_code_point(const char *name, const char *other) { return strcmp(name, other) < 0; }

static void insertion_sort(const analysis *study, size_t *order, bool (*before)(const char *, const char *)) {
    for (size_t i = 1; i < study->groups->names.count; i++) {
        size_t group = order[i], place = i;
        for (; place > 0 && before(name_of(study, group), name_of(study, order[place - 1])); place--)
            order[place] = order[place - 1];
        order[place] = group;
    }
}

/* Among numbers and other names, comes_before is not transitive: 9, 10, 1a. The first sort makes the result the same
 * for any order of rows even then. */
static void list_all_pairs(const request *req, analysis *study) {
    size_t groups = study->groups->names.count, order[MAX_GROUPS_COMPARED_ALL] = {0};
    for (size_t i = 0; i < groups; i++) order[i] = i;
    if (is_given(req, FIELD(GROUP_BY))) {
        insertion_sort(study, order, by_code_point);
        insertion_sort(study, order, comes_before);
    }
    for (size_t i = 0; i < groups; i++)
        for (size_t j = i + 1; j < groups; j++) add_comparison(study, order[j], order[i], counts_of(study, order[i]));
}

static bool list_against_rest(request *req, analysis *study) {
    size_t groups = study->groups->names.count;
    const bern_counts *counts = list_counts(req, study);
    bern_counts *rest = arena_alloc(req->memory, groups * sizeof *rest);
    if (!counts || !rest) return false;
    if (bern_rest_of(counts, groups, rest) != BERN_OK)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/compare",
                      "compare is \"rest\", and the groups add up to over 2^53 - 1 = %" PRIu64
                      " trials; name a baseline in its place",
                      BERN_MAX_TRIALS);
    for (size_t i = 0; i < groups; i++) add_comparison(study, i, NO_NAME, rest[i]);
    return true;
}

static bool list_comparisons(request *req, analysis *study) {
    size_t groups = study->groups->names.count, most = most_comparisons(&req->settings, groups);
    if (most == 0) return true;
    study->comparisons = arena_alloc(req->memory, most * sizeof *study->comparisons);
    if (!study->comparisons) return false;
    if (req->settings.compare == COMPARE_REST) return list_against_rest(req, study);
    if (req->settings.compare == COMPARE_ALL)
        list_all_pairs(req, study);
    else
        for (size_t i = 0; i < groups; i++)
            add_comparison(study, i, study->baseline, counts_of(study, study->baseline));
    return true;
}

bool outline_analysis(request *req, analysis *study) {
    return check_compare_all(req, study) && check_compare_rest(req, study) && choose_baseline(req, study) &&
           check_empty_groups(req, study) && check_margin(req, study) && check_paired(req, study) &&
           list_comparisons(req, study);
}
