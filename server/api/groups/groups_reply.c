#include "api/groups/groups_reply.h"

#include <math.h>

#include "api/frame/reply_members.h"
#include "api/sample/fit_reply.h"
#include "bernoulli/interval.h"

enum { PIECE_BYTES = 64 << 10, MOST_NAMED = 5 };

/* The groups that one warning concerns. */
typedef struct {
    const char *first_names[MOST_NAMED];
    size_t count;
} concerned;

typedef struct {
    comparison_list comparisons;
    bool has_homogeneity;
    bern_homogeneity homogeneity;
    size_t groups_written, comparisons_written;
    concerned by_warning[WARNING_CODE_COUNT];
} progress;

static void concern(concerned *groups, const char *name) {
    if (groups->count < MOST_NAMED) groups->first_names[groups->count] = name;
    groups->count++;
}

static void raise_warnings(request *req, const progress *done) {
    for (warning_code code = 0; code < WARNING_CODE_COUNT; code++) {
        size_t count = done->by_warning[code].count;
        if (count == 0) continue;
        const char *names = quoted_first(req->memory, done->by_warning[code].first_names, count, MOST_NAMED);
        warn_about(&req->warnings, code, phrase(req->memory, "group%s %s", count > 1 ? "s" : "", names));
    }
}

static bool write_next_group(request *req, progress *done) {
    const group_list *groups = done->comparisons.groups;
    size_t index = done->groups_written++;
    warnings raised = {0};
    write_object(&req->out, NULL);
    write_text(&req->out, "name", groups->names.names[index]);
    if (!fit_write_sample(req, &groups->samples[index], &raised)) return false;
    write_object_end(&req->out);
    for (warning_code code = 0; code < WARNING_CODE_COUNT; code++)
        if (raised.raised >> code & 1) concern(&done->by_warning[code], groups->names.names[index]);
    return true;
}

static void write_next_comparison(request *req, progress *done) {
    const comparison_list *list = &done->comparisons;
    size_t index = done->comparisons_written++;
    comparison_write(req, list, index);
    if (isnan(list->exact[index].value) && req->settings.method != BERN_ANYTIME)
        concern(&done->by_warning[WARNING_EXACT_TEST_SKIPPED], list->groups->names.names[compared_group(list, index)]);
}

static void write_homogeneity(writer *out, const progress *done) {
    if (!done->has_homogeneity) {
        write_null(out, "homogeneity");
        return;
    }
    write_object(out, "homogeneity");
    write_number(out, "statistic", done->homogeneity.statistic);
    write_number(out, "df", done->homogeneity.df);
    write_p_value(out, done->homogeneity.p_value);
    write_object_end(out);
}

static bool write_piece(request *req) {
    progress *done = req->stream;
    writer *out = &req->out;
    size_t groups = done->comparisons.groups->names.count;
    while (done->groups_written < groups) {
        if (out->length >= PIECE_BYTES) return true;
        if (!write_next_group(req, done)) return false;
        if (done->groups_written < groups) continue;
        write_array_end(out);
        write_homogeneity(out, done);
        write_array(out, "comparisons");
    }
    while (done->comparisons_written < comparison_count(&done->comparisons)) {
        if (out->length >= PIECE_BYTES) return true;
        write_next_comparison(req, done);
    }
    write_array_end(out);
    raise_warnings(req, done);
    return false;
}

static bool test_homogeneity(request *req, const group_list *groups, bern_homogeneity *result) {
    bern_counts *counts = arena_alloc(req->memory, groups->names.count * sizeof *counts);
    if (!counts) return false;
    for (size_t i = 0; i < groups->names.count; i++) counts[i] = groups->samples[i].tally.counts;
    if (!request_check(req, bern_homogeneity_of(counts, groups->names.count, result))) return false;
    if (result->unreliable) warn(&req->warnings, WARNING_SMALL_EXPECTED_COUNTS);
    return true;
}

static void write_missing(request *req, const group_list *groups) {
    uint64_t missing = groups->ungrouped;
    if (missing > 0) warn(&req->warnings, WARNING_MISSING_VALUES);
    for (size_t i = 0; i < groups->names.count; i++) missing += groups->samples[i].missing;
    write_count(&req->out, "missing", missing);
}

bool groups_reply(request *req, const comparison_list *plan, bool paired) {
    progress *done = arena_zeroed(req->memory, 1, sizeof *done);
    if (!done) return false;
    done->comparisons = *plan;
    done->has_homogeneity = plan->groups->names.count > 1 && !paired && req->settings.method != BERN_ANYTIME;
    if (done->has_homogeneity && !test_homogeneity(req, plan->groups, &done->homogeneity)) return false;
    if (!comparisons_work_out(req, &done->comparisons)) return false;

    if (plan->baseline == NO_NAME)
        write_null(&req->out, "baseline");
    else
        write_text(&req->out, "baseline", plan->groups->names.names[plan->baseline]);
    write_bool(&req->out, "paired", paired);
    write_missing(req, plan->groups);
    write_array(&req->out, "groups");
    req->stream = done;
    if (write_piece(req)) req->write_more = write_piece;
    return req->fault.code == PROBLEM_NONE;
}
