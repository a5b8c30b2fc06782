#include "api/groups/comparisons.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/frame/work.h"

double comparisons_seconds(const request *req, size_t count) {
    double posterior = is_given(req, FIELD(PRIOR)) ? bern_posterior_comparison_work(req->settings.prior) : 0;
    return work_seconds(WORK_STEP, (double)count * (bern_comparison_work(req->settings.method) + posterior));
}

bern_compare_options comparison_options(const settings *asked, const analysis *study, const comparison *each) {
    bern_compare_options options = {asked->method, asked->level, asked->alternative, asked->margin, 0};
    if (study->shares)
        options.share = study->shares[each->group] / (study->shares[each->group] + study->shares[each->baseline]);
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

static bern_status compare_groups(const request *req, const analysis *study, comparison *each) {
    const settings *asked = &req->settings;
    bern_compare_options options = comparison_options(asked, study, each);
    bern_counts group = each->counts.group, baseline = each->counts.baseline;
    bern_status status = bern_compare_groups(group, baseline, &options, &each->found.effects);
    if (status == BERN_OK && has_exact_test(asked))
        status = bern_fisher_test(group, baseline, asked->alternative, &each->found.exact);
    if (status == BERN_OK && is_given(req, FIELD(PRIOR)))
        status = bern_compare_posteriors(group, baseline, asked->prior, asked->level, asked->alternative,
                                         &each->found.posterior);
    return status;
}

static bool find(request *req, const analysis *study, comparison *each) {
    if (!request_may_go_on(req)) return false;
    bool paired = each->design == DESIGN_PAIRED;
    return request_check(req, paired ? compare_pairs(req, study, each) : compare_groups(req, study, each));
}

/* A comparison under all that its findings depend on. */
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

/* Lists those that are still to be worked out, and gives the end of the list. */
static keyed *list_by_data(comparison *comparisons, size_t count, bool set_apart, keyed *list) {
    for (size_t i = 0; i < count; i++) {
        comparison *each = &comparisons[i];
        if (each->design == DESIGN_INDEPENDENT || each->design == DESIGN_PAIRED)
            *list++ = (keyed){{each->counts, each->pairs, set_apart ? i : 0}, each};
    }
    return list;
}

/* Where groups or strata are many most are small, and their counts recur. Each set of counts is worked out once. */
static bool find_all(request *req, const analysis *study) {
    size_t within_strata = study->comparison_count * stratum_count(study);
    keyed *sorted = arena_resize(req->memory, NULL, (study->comparison_count + within_strata) * sizeof *sorted);
    if (!sorted) return false;
    bool uses_shares = study->shares && req->settings.method == BERN_ANYTIME;
    keyed *end = list_by_data(study->comparisons, study->comparison_count, uses_shares, sorted);
    size_t count = (size_t)(list_by_data(study->within_strata, within_strata, uses_shares, end) - sorted);
    qsort(sorted, count, sizeof *sorted, by_data);
    size_t different = 1;
    for (size_t i = 1; i < count; i++)
        if (by_data(&sorted[i - 1], &sorted[i]) != 0) different++;
    if (!request_afford(req, comparisons_seconds(req, different), FEWER_GROUPS)) return false;
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && by_data(&sorted[i - 1], &sorted[i]) == 0)
            sorted[i].owner->found = sorted[i - 1].owner->found;
        else if (!find(req, study, sorted[i].owner))
            return false;
    }
    arena_release(req->memory, sorted);
    return true;
}

static bool adjust_p_values(request *req, analysis *study) {
    size_t count = study->comparison_count;
    bern_p_value **workspace = arena_alloc(req->memory, count * sizeof(bern_p_value *));
    study->holm = arena_alloc(req->memory, count * sizeof *study->holm);
    study->fdr = arena_alloc(req->memory, count * sizeof *study->fdr);
    if (!workspace || !study->holm || !study->fdr) return false;
    for (size_t i = 0; i < count; i++) study->holm[i] = study->fdr[i] = study->comparisons[i].found.effects.p_value;
    bern_holm(study->holm, count, workspace);
    bern_benjamini_hochberg(study->fdr, count, workspace);
    return true;
}

bool comparisons_work_out(request *req, analysis *study) {
    return study->comparison_count == 0 || (find_all(req, study) && adjust_p_values(req, study));
}
