#include "api/groups/comparisons.h"

#include <math.h>

#include "api/frame/reply_members.h"
#include "bernoulli/interval.h"

/* What all of Fisher's tests in one request may take. Past it, those that need more than an equal share are left out.
 */
#define EXACT_TEST_SECONDS 10.0

static const bern_p_value no_p_value = {NAN, NAN};

static bern_counts counts_of(const comparison_list *list, size_t group) {
    return list->groups->samples[group].tally.counts;
}

static double fisher_seconds(const comparison_list *list, size_t index) {
    return bern_fisher_seconds(counts_of(list, compared_group(list, index)), counts_of(list, list->baseline));
}

double comparisons_exact_seconds(const comparison_list *list) {
    double seconds = 0;
    for (size_t i = 0; i < comparison_count(list) && seconds < EXACT_TEST_SECONDS; i++)
        seconds += fisher_seconds(list, i);
    return fmin(seconds, EXACT_TEST_SECONDS);
}

static bern_status compare(const settings *asked, const comparison_list *list, size_t index) {
    const bern_pairs *pairs = list->pairs ? &list->pairs[index] : NULL;
    bern_comparison *result = &list->results[index];
    bern_counts group = pairs ? bern_pairs_second(*pairs) : counts_of(list, compared_group(list, index));
    bern_counts baseline = pairs ? bern_pairs_first(*pairs) : counts_of(list, list->baseline);
    if (asked->method == BERN_ANYTIME)
        return bern_compare_anytime(group, baseline, asked->level, asked->alternative, result);
    if (pairs) return bern_compare_pairs(*pairs, asked->level, asked->alternative, result);
    return bern_compare(group, baseline, asked->level, asked->alternative, result);
}

static bern_status test_exactly(const request *req, const comparison_list *list, size_t index, double most_seconds) {
    if (list->pairs) return bern_mcnemar_test(list->pairs[index], req->settings.alternative, &list->exact[index]);
    if (fisher_seconds(list, index) > most_seconds) return BERN_OK;
    return bern_fisher_test(counts_of(list, compared_group(list, index)), counts_of(list, list->baseline),
                            req->settings.alternative, &list->exact[index]);
}

static bool work_out_exact_tests(request *req, const comparison_list *list) {
    size_t count = comparison_count(list);
    bool rationed = comparisons_exact_seconds(list) >= EXACT_TEST_SECONDS;
    double most_seconds = rationed ? EXACT_TEST_SECONDS / (double)count : INFINITY;
    for (size_t i = 0; i < count; i++) {
        bool stopped = i % 16 == 15 && bern_stop_asked(req->stop);
        if (!request_check(req, stopped ? BERN_ESTOPPED : test_exactly(req, list, i, most_seconds))) return false;
    }
    return true;
}

static bool adjust_p_values(request *req, const comparison_list *list) {
    size_t count = comparison_count(list);
    bern_p_value **workspace = arena_alloc(req->memory, count * sizeof(bern_p_value *));
    if (!workspace) return false;
    for (size_t i = 0; i < count; i++) list->adjusted[i] = list->results[i].p_value;
    bern_holm(list->adjusted, count, workspace);
    return true;
}

bool comparisons_work_out(request *req, comparison_list *list) {
    size_t count = comparison_count(list);
    if (count == 0) return true;
    list->results = arena_alloc(req->memory, count * sizeof *list->results);
    list->adjusted = arena_alloc(req->memory, count * sizeof *list->adjusted);
    list->exact = arena_alloc(req->memory, count * sizeof *list->exact);
    if (!list->results || !list->adjusted || !list->exact) return false;
    for (size_t i = 0; i < count; i++) {
        list->adjusted[i] = list->exact[i] = no_p_value;
        if (!request_check(req, compare(&req->settings, list, i))) return false;
    }
    return req->settings.method == BERN_ANYTIME || (adjust_p_values(req, list) && work_out_exact_tests(req, list));
}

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

void comparison_write(request *req, const comparison_list *list, size_t index) {
    writer *out = &req->out;
    const char *const *names = list->groups->names.names;
    const char *score_method = list->pairs ? "tango" : "miettinen-nurminen";
    write_object(out, NULL);
    write_text(out, "group", names[compared_group(list, index)]);
    write_text(out, "baseline", names[list->baseline]);
    write_text(out, "method", req->settings.method == BERN_ANYTIME ? "anytime" : score_method);
    if (list->pairs) write_pairs(out, list->pairs[index]);
    write_effect(out, "difference", list->results[index].difference);
    write_effect(out, "ratio", list->results[index].ratio);
    write_p_value(out, list->results[index].p_value);
    write_number(out, "p_value_holm", list->adjusted[index].value);
    write_number(out, "log_p_value_holm", list->adjusted[index].log);
    write_number(out, "p_value_exact", list->exact[index].value);
    write_number(out, "log_p_value_exact", list->exact[index].log);
    write_object_end(out);
}
