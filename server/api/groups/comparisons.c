#include "api/groups/comparisons.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/frame/reply_members.h"
#include "api/frame/work.h"
#include "api/sample/fit_reply.h"

/* ---- Working out ---- */

double comparisons_seconds(const request *req, size_t count) {
    double posterior = is_given(req, FIELD(PRIOR)) ? BERN_POSTERIOR_COMPARISON_WORK : 0;
    return work_seconds(WORK_STEP, (double)count * (bern_comparison_work(req->settings.method) + posterior));
}

static bern_compare_options options_of(const settings *asked, const analysis *study, const comparison *each) {
    bern_compare_options options = {asked->method, asked->level, asked->alternative, asked->margin, 0};
    if (study->shares)
        options.share = study->shares[each->group] / (study->shares[each->group] + study->shares[each->baseline]);
    return options;
}

/* Fisher's and McNemar's tests are of no difference, at one look. */
static bool has_exact_test(const settings *asked) { return asked->margin == 0 && asked->method != BERN_ANYTIME; }

static bern_status compare_pairs(const request *req, const analysis *study, comparison *each) {
    const settings *asked = &req->settings;
    bern_compare_options options = options_of(asked, study, each);
    bern_status status = bern_compare_paired(each->pairs, &options, &each->found.effects);
    if (status == BERN_OK && has_exact_test(asked))
        status = bern_mcnemar_test(each->pairs, asked->alternative, &each->found.exact);
    return status;
}

static bern_status compare_groups(const request *req, const analysis *study, comparison *each) {
    const settings *asked = &req->settings;
    bern_compare_options options = options_of(asked, study, each);
    bern_counts group = counts_of(study, each->group), baseline = counts_of(study, each->baseline);
    bern_status status = bern_compare_groups(group, baseline, &options, &each->found.effects);
    if (status == BERN_OK && has_exact_test(asked))
        status = bern_fisher_test(group, baseline, asked->alternative, &each->found.exact);
    if (status == BERN_OK && is_given(req, FIELD(PRIOR)))
        status = bern_compare_posteriors(group, baseline, fit_prior(asked), asked->level, asked->alternative,
                                         &each->found.posterior);
    return status;
}

static bool find(request *req, const analysis *study, comparison *each) {
    if (bern_stop_asked(req->stop)) return request_check(req, BERN_ESTOPPED);
    each->found.exact = (bern_p_value){NAN, NAN};
    return request_check(req, study->paired ? compare_pairs(req, study, each) : compare_groups(req, study, each));
}

/* A comparison under all that its findings depend on. */
typedef struct {
    struct {
        bern_counts group, baseline;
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
    size_t count = study->comparison_count;
    keyed *sorted = arena_resize(req->memory, NULL, count * sizeof *sorted);
    if (!sorted) return false;
    bool uses_shares = study->shares && req->settings.method == BERN_ANYTIME;
    for (size_t i = 0; i < count; i++) {
        comparison *each = &study->comparisons[i];
        sorted[i] = (keyed){
            {counts_of(study, each->group), counts_of(study, each->baseline), each->pairs, uses_shares ? i : 0}, each};
    }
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

/* ---- Writing ---- */

static void write_effect(writer *out, const char *key, bern_effect effect) {
    if (isnan(effect.bounds.lower)) {
        write_null(out, key);
        return;
    }
    write_object(out, key);
    write_number(out, "estimate", effect.estimate);
    write_bounds(out, effect.bounds);
    write_object_end(out);
}

static void write_pairs(writer *out, bern_pairs pairs) {
    write_object(out, "pairs");
    write_count(out, "both", pairs.both);
    write_count(out, "first_only", pairs.first_only);
    write_count(out, "second_only", pairs.second_only);
    write_count(out, "neither", pairs.neither);
    write_object_end(out);
}

static void write_range(writer *out, const char *key, bern_bounds bounds) {
    write_object(out, key);
    write_bounds(out, bounds);
    write_object_end(out);
}

static void write_posterior(writer *out, const bern_posterior_comparison *posterior) {
    write_object(out, "posterior");
    write_number(out, "probability_greater", posterior->probability_greater);
    write_number(out, "expected_loss", posterior->expected_loss);
    write_range(out, "difference", posterior->difference);
    write_range(out, "ratio", posterior->ratio);
    write_object_end(out);
}

void comparison_write(request *req, const analysis *study, size_t index) {
    writer *out = &req->out;
    const comparison *each = &study->comparisons[index];
    const findings *found = &each->found;
    write_object(out, NULL);
    write_text(out, "group", name_of(study, each->group));
    write_text(out, "baseline", name_of(study, each->baseline));
    write_text(out, "method", bern_comparison_name(req->settings.method, study->paired));
    if (study->paired) write_pairs(out, each->pairs);
    write_effect(out, "difference", found->effects.difference);
    write_effect(out, "ratio", found->effects.ratio);
    write_effect(out, "odds_ratio", found->effects.odds_ratio);
    write_p_value(out, found->effects.p_value);
    write_number(out, "p_value_holm", study->holm[index].value);
    write_number(out, "log_p_value_holm", study->holm[index].log);
    write_number(out, "p_value_fdr", study->fdr[index].value);
    write_number(out, "log_p_value_fdr", study->fdr[index].log);
    write_number(out, "p_value_exact", found->exact.value);
    write_number(out, "log_p_value_exact", found->exact.log);
    if (is_given(req, FIELD(PRIOR))) write_posterior(out, &found->posterior);
    write_object_end(out);
}
