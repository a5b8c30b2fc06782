#include "api/groups/comparisons.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/frame/work.h"
#include "api/groups/posteriors.h"

static double seconds_for(const request *req, const analysis *study, size_t count) {
    double posterior = posterior_comparison_steps(req, study);
    return work_seconds(WORK_STEP, (double)count * (bern_comparison_work(req->settings.method) + posterior));
}

double comparisons_seconds(const request *req, size_t count) { return seconds_for(req, NULL, count); }

bern_compare_options comparison_options(const settings *asked, const analysis *study, const comparison *each) {
    bern_compare_options options = {asked->method, asked->level, asked->alternative, asked->margin, 0};
    if (!study->shares) return options;
    double own = study->shares[each->group];
    options.share = own / (each->baseline == NO_NAME ? study->all_shares : own + study->shares[each->baseline]);
    return options;
}

/* Fisher's and McNemar's tests are of no difference, at one look. */
static bool has_exact_test(const settings *asked) { return asked->margin == 0 && asked->method != BERN_ANYTIME; }

static bern_status compare_pairs(const request *req, const analysis *study, comparison *each) {
    const settings *asked = &req->settings;
    bern_compare_options options = comparison_options(asked, study, each);
    bern_status status = bern_compare_paired(each->pairs, &options, &each->found.effects);
    if (status == BERN_OK && has_exact_test(asked))
        status = bern_mcnemar_test(each->pairs, asked->alternative, &each->found.exact);
    return status;
}

bool compare_independent(request *req, bern_stratum counts, const bern_compare_options *options, findings *found) {
    const settings *asked = &req->settings;
    bern_counts group = counts.group, baseline = counts.baseline;
    bern_status status = bern_compare_groups(group, baseline, options, &found->effects);
    if (status == BERN_OK && has_exact_test(asked))
        status = bern_fisher_test(group, baseline, asked->alternative, &found->exact);
    return request_check(req, status);
}

static bool find(request *req, const analysis *study, comparison *each) {
    if (!request_may_go_on(req)) return false;
    if (each->kind == COMPARED_PAIRED) return request_check(req, compare_pairs(req, study, each));
    bern_compare_options options = comparison_options(&req->settings, study, each);
    return compare_independent(req, each->counts, &options, &each->found) && posteriors_compare(req, study, each);
}

/* A comparison's key: all that its results depend on. */
typedef struct {
    struct {
        bern_stratum counts;
        bern_pairs pairs;
        uint64_t serial; /* sets a comparison apart whose findings depend on more than its counts */
    } data;
    comparison *owner;
} keyed;

static int by_data(const void *left, const void *right) {
    const keyed *a = left, *b = right;
    return memcmp(&a->data, &b->data, sizeof a->data);
}

/* Where groups are many most are small, and their counts recur. Each set of counts is worked out once. */
static bool find_all(request *req, const analysis *study) {
    keyed *sorted = arena_resize(req->memory, NULL, study->comparison_count * sizeof *sorted);
    if (!sorted) return false;
    bool uses_shares = study->shares && req->settings.method == BERN_ANYTIME;
    size_t count = 0;
    for (size_t i = 0; i < study->comparison_count; i++) {
        comparison *each = &study->comparisons[i];
        if (each->kind == COMPARED_INDEPENDENT || each->kind == COMPARED_PAIRED)
            sorted[count++] = (keyed){{each->counts, each->pairs, uses_shares ? i : 0}, each};
    }
    qsort(sorted, count, sizeof *sorted, by_data);
    size_t different = 1;
    for (size_t i = 1; i < count; i++)
        if (by_data(&sorted[i - 1], &sorted[i]) != 0) different++;
    if (!request_afford(req, seconds_for(req, study, different), FEWER_GROUPS)) return false;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && by_data(&sorted[i - 1], &sorted[i]) == 0)
            sorted[i].owner->found = sorted[i - 1].owner->found;
        else if (!find(req, study, sorted[i].owner))
            return false;
    }
    arena_release(req->memory, sorted);
    return true;
}

bool adjust_p_values(request *req, bern_p_value *p_values, size_t count, bern_p_value **fdr) {
    if (count == 0) return true;
    bern_p_value **workspace = arena_alloc(req->memory, count * sizeof(bern_p_value *));
    *fdr = arena_alloc(req->memory, count * sizeof **fdr);
    if (!workspace || !*fdr) return false;
    memcpy(*fdr, p_values, count * sizeof *p_values);
    bern_holm(p_values, count, workspace);
    bern_benjamini_hochberg(*fdr, count, workspace);
    return true;
}

static bool adjust_comparisons(request *req, analysis *study) {
    size_t count = study->comparison_count;
    study->holm = arena_alloc(req->memory, count * sizeof *study->holm);
    if (!study->holm) return false;
    for (size_t i = 0; i < count; i++) study->holm[i] = study->comparisons[i].found.effects.p_value;
    return adjust_p_values(req, study->holm, count, &study->fdr);
}

/* With a margin, a small p-value does not say that two groups differ. */
static bool rank_groups(request *req, analysis *study) {
    if (req->settings.compare != COMPARE_ALL || req->settings.margin != 0) return true;
    size_t count = study->comparison_count, groups = study->groups->names.count;
    bern_ordered_pair *pairs = arena_alloc(req->memory, count * sizeof *pairs);
    study->ranks = arena_alloc(req->memory, groups * sizeof *study->ranks);
    if (!pairs || !study->ranks) return false;
    for (size_t i = 0; i < count; i++) {
        const comparison *each = &study->comparisons[i];
        double difference = each->found.effects.difference.estimate;
        double p_value = difference == 0 ? 1 : study->holm[i].value;
        pairs[i] = difference > 0 ? (bern_ordered_pair){each->group, each->baseline, p_value}
                                  : (bern_ordered_pair){each->baseline, each->group, p_value};
    }
    return request_check(req, bern_ranks_of(pairs, count, groups, req->settings.level, study->ranks));
}

bool comparisons_work_out(request *req, analysis *study) {
    if (study->comparison_count > 0 && !(find_all(req, study) && adjust_comparisons(req, study))) return false;
    return rank_groups(req, study);
}
