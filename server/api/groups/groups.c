/* Finds the groups of a request and their baseline, and checks that they can be compared as asked. */
#include "api/groups/groups.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "api/groups/groups_reply.h"
#include "api/sample/fit_reply.h"
#include "api/sample/sample_input.h"
#include "api/table/input.h"
#include "wire/limits.h"
#include "wire/sample_builder.h"
#include "wire/table/table.h"

#define GROUP_FIELDS (INTERVAL_FIELDS | FIELD(BASELINE) | FIELD(PAIRED))
#define SECONDS_A_COMPARISON 2e-6
#define SECONDS_A_LONG_SUM 0.1
#define SECONDS_A_PAIR 1e-10

static const char *pointer_to_group(request *req, const char *name) {
    return req->bulk.groups ? pointer_to_member(req->memory, "/groups", name) : "/data";
}

static bool check_trials(request *req, const group_list *groups) {
    for (size_t i = 0; i < groups->names.count; i++) {
        const char *name = groups->names.names[i];
        if (groups->samples[i].tally.counts.trials == 0)
            return refuse(&req->fault, PROBLEM_NO_DATA, pointer_to_group(req, name),
                          "group \"%s\" has %s; give it at least one trial, or leave it out", name,
                          groups->samples[i].missing > 0 ? "only missing values" : "no trials");
    }
    return true;
}

/* ---- The baseline ---- */

static size_t baseline_of(const request *req, const group_list *groups) {
    const char *name = req->settings.baseline;
    if (name) return names_find(&groups->names, name, strlen(name));
    return groups->names.count == 2 ? 0 : NO_NAME;
}

static bool check_baseline(request *req, const comparison_list *plan) {
    const name_set *names = &plan->groups->names;
    const settings *asked = &req->settings;
    if (asked->baseline && plan->baseline == NO_NAME)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/baseline", "baseline is \"%s\"; the groups are %s",
                      asked->baseline, quoted_list(req->memory, names->names, names->count));
    /* Many clients reorder keys, and the first group would then decide which way the question is asked. */
    bool by_order = !asked->baseline && plan->baseline != NO_NAME && !is_given(req, FIELD(PAIRS));
    if (by_order && asked->alternative != BERN_TWO_SIDED)
        return refuse(&req->fault, PROBLEM_MISSING_FIELD, "/baseline",
                      "a one-sided comparison must name its baseline: one of %s",
                      quoted_list(req->memory, names->names, names->count));
    return true;
}

/* ---- Paired arrays ---- */

static bool check_pairable(request *req, const group_list *groups, size_t index, size_t reference) {
    const sample *group = &groups->samples[index], *other = &groups->samples[reference];
    const char *name = groups->names.names[index], *other_name = groups->names.names[reference];
    if (!group->listed)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_group(req, name),
                      "group \"%s\" is counts, which do not say how outcomes pair up; with paired, send arrays, or "
                      "send the four counts as pairs",
                      name);
    if (sample_length(group) != sample_length(other))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_group(req, name),
                      "group \"%s\" has length %" PRIu64 " and \"%s\" has length %" PRIu64
                      "; paired arrays have one element an item, with null where an outcome is missing",
                      name, sample_length(group), other_name, sample_length(other));
    if (!row_numbers_agree(&group->rows, &other->rows) || group->rows.unordered != other->rows.unordered)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_group(req, name),
                      "groups \"%s\" and \"%s\" differ in their row numbers; paired groups list the same rows in the "
                      "same order",
                      name, other_name);
    return true;
}

static bool count_pairs(request *req, const comparison_list *plan, size_t index, bern_pairs *pairs) {
    const sample *first = &plan->groups->samples[plan->baseline], *second = &plan->groups->samples[index];
    const char *const *names = plan->groups->names.names;
    if (!first->ones) return request_needs_bits(req, first, pointer_to_group(req, names[plan->baseline]));
    if (!second->ones) return request_needs_bits(req, second, pointer_to_group(req, names[index]));
    *pairs = bern_count_pairs((bern_outcome_bits){first->ones, first->gaps},
                              (bern_outcome_bits){second->ones, second->gaps}, sample_length(first));
    return bern_pairs_first(*pairs).trials > 0 ||
           refuse(&req->fault, PROBLEM_NO_DATA, pointer_to_group(req, names[index]),
                  "no item has an outcome in both \"%s\" and \"%s\"; if the groups hold different items, leave out "
                  "paired",
                  names[plan->baseline], names[index]);
}

/* An outcome that is in no whole pair is left out of its group's own fit too, so that the figures of a reply agree. */
static bool drop_unpaired(request *req, const comparison_list *plan) {
    sample *samples = plan->groups->samples, *baseline = &samples[plan->baseline];
    size_t words = (sample_length(baseline) + 63) / 64;
    uint64_t *gaps = arena_alloc(req->memory, 2 * words * sizeof *gaps);
    if (!gaps) return false;
    uint64_t *in_no_pair = memset(gaps + words, 0xff, words * sizeof *gaps);
    for (size_t i = 0; i < comparison_count(plan); i++) {
        sample *group = &samples[compared_group(plan, i)];
        for (size_t word = 0; word < words; word++) {
            gaps[word] = group->gaps[word] | baseline->gaps[word];
            in_no_pair[word] &= gaps[word];
        }
        sample_retally(group, gaps);
    }
    sample_retally(baseline, in_no_pair);
    return true;
}

static bool pair_up(request *req, comparison_list *plan) {
    size_t reference = plan->baseline == NO_NAME ? 0 : plan->baseline, count = comparison_count(plan);
    if (!check_pairable(req, plan->groups, reference, reference)) return false;
    for (size_t i = 0; i < plan->groups->names.count; i++)
        if (!check_pairable(req, plan->groups, i, reference)) return false;
    if (count == 0) return true;
    bern_pairs *pairs = arena_alloc(req->memory, count * sizeof *pairs);
    if (!pairs) return false;
    bool all_whole = true;
    for (size_t i = 0; i < count; i++) {
        if (!count_pairs(req, plan, compared_group(plan, i), &pairs[i])) return false;
        all_whole &= bern_pairs_first(pairs[i]).trials == sample_length(&plan->groups->samples[reference]);
    }
    plan->pairs = pairs;
    return all_whole || drop_unpaired(req, plan);
}

/* ---- The three forms ---- */

/* `counted` is NULL unless the pairs came as counts. */
static bool answer_for(request *req, const group_list *groups, const bern_pairs *counted) {
    comparison_list plan = {.groups = groups, .baseline = baseline_of(req, groups), .pairs = counted};
    if (!fit_write_settings(req) || !check_trials(req, groups) || !check_baseline(req, &plan)) return false;
    if (req->settings.paired && !counted && !pair_up(req, &plan)) return false;
    return groups_reply(req, &plan, req->settings.paired || counted);
}

static double groups_seconds(const request *req) {
    comparison_list plan = {.groups = req->bulk.groups, .baseline = baseline_of(req, req->bulk.groups)};
    double count = (double)comparison_count(&plan);
    if (count == 0) return 0;
    double exact = req->settings.paired ? count * (double)sample_length(&plan.groups->samples[0]) * SECONDS_A_PAIR
                                        : comparisons_exact_seconds(&plan);
    return count * SECONDS_A_COMPARISON + exact;
}

static bool answer_groups(request *req) { return answer_for(req, req->bulk.groups, NULL); }

/* The groups are not known until the table is read: each row may be one, and a row of counts may need a long sum. */
static double group_by_seconds(const request *req) {
    double groups = req->settings.baseline ? fmin((double)req->bulk.data->rows, MAX_GROUPS) : 2;
    double sums = req->settings.trials_column ? SECONDS_A_LONG_SUM : 0;
    return sample_input_seconds(req) + groups * SECONDS_A_COMPARISON + sums;
}

static bool answer_group_by(request *req) {
    if (req->settings.paired)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/paired",
                      "paired does not apply to group_by, whose rows do not say which item they belong to; send an "
                      "array for each of groups, or the four counts as pairs");
    group_list *groups = arena_zeroed(req->memory, 1, sizeof *groups);
    return groups && table_groups(req, groups) && answer_for(req, groups, NULL);
}

static bool check_pairs(request *req, uint64_t total) {
    if (total == 0) return refuse(&req->fault, PROBLEM_NO_DATA, "/pairs", "pairs are all 0; give at least one pair");
    return total <= BERN_MAX_TRIALS ||
           refuse(&req->fault, PROBLEM_INVALID_VALUE, "/pairs",
                  "pairs add up to %" PRIu64 "; the most is 2^53 - 1 = %" PRIu64, total, BERN_MAX_TRIALS);
}

static bool answer_pairs(request *req) {
    bern_pairs pairs = req->settings.pairs;
    if (!check_pairs(req, bern_pairs_first(pairs).trials)) return false;
    struct {
        group_list groups;
        sample samples[2];
        bern_pairs from_baseline;
    } *kept = arena_zeroed(req->memory, 1, sizeof *kept);
    if (!kept || names_add(&kept->groups.names, req->memory, "first", strlen("first")) == NO_NAME ||
        names_add(&kept->groups.names, req->memory, "second", strlen("second")) == NO_NAME)
        return false;
    kept->groups.samples = kept->samples;
    kept->samples[0].tally.counts = bern_pairs_first(pairs);
    kept->samples[1].tally.counts = bern_pairs_second(pairs);
    bern_pairs reversed = {pairs.both, pairs.second_only, pairs.first_only, pairs.neither};
    kept->from_baseline = baseline_of(req, &kept->groups) == 1 ? reversed : pairs;
    return answer_for(req, &kept->groups, &kept->from_baseline);
}

const form groups_form = {
    .description = "groups",
    .chosen_by = FIELD(GROUPS),
    .allowed = GROUP_FIELDS,
    .estimate_seconds = groups_seconds,
    .answer = answer_groups,
};

const form group_by_form = {
    .description = "a table with group_by",
    .chosen_by = FIELD(GROUP_BY),
    .allowed = GROUP_FIELDS | TABLE_FIELDS | FIELD(SAMPLES),
    .required = FIELD(DATA),
    .estimate_seconds = group_by_seconds,
    .answer = answer_group_by,
};

const form pairs_form = {
    .description = "pairs",
    .chosen_by = FIELD(PAIRS),
    .allowed = GROUP_FIELDS,
    .answer = answer_pairs,
};
