#include "api/groups/groups_reply.h"

#include "api/frame/reply_members.h"
#include "api/groups/comparison_reply.h"
#include "api/groups/posteriors.h"
#include "api/sample/fit_reply.h"
#include "api/time/time_reply.h"

enum { MOST_NAMED = 5 };

/* The groups that one warning concerns. */
typedef struct {
    const char *first_names[MOST_NAMED];
    size_t count;
} concerned;

typedef struct {
    const analysis *study;
    interval_memory intervals;
    size_t groups_written, parts_written;
    size_t series_written; /* of the next group; 0 until that is begun */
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

static void write_rank(writer *out, const bern_rank_bounds *rank) {
    if (!rank) {
        write_null(out, "rank");
        return;
    }
    write_object(out, "rank");
    write_count(out, "lower", rank->lower);
    write_count(out, "upper", rank->upper);
    write_object_end(out);
}

/* All but its series over time, and its end. */
static bool begin_next_group(request *req, progress *done) {
    const analysis *study = done->study;
    size_t index = done->groups_written;
    const sample *group = &study->groups->samples[index];
    warnings raised = {0};
    write_object(&req->out, NULL);
    write_text(&req->out, "name", name_of(study, index));
    size_t width = study->groups->labels_a_group;
    if (width > 0) write_labels(&req->out, study->groups->labels + index * width, width);
    among_groups context = {study->posteriors ? &study->posteriors[index] : NULL,
                            study->tests ? &study->tests[index] : NULL, done->intervals};
    if (!fit_write_group(req, group, &context, &raised)) return false;
    if (req->settings.compare == COMPARE_ALL) write_rank(&req->out, study->ranks ? &study->ranks[index] : NULL);
    for (warning_code code = 0; code < WARNING_CODE_COUNT; code++)
        if (is_raised(&raised, code)) concern(&done->by_warning[code], name_of(study, index));
    return true;
}

static void write_allocation(writer *out, const analysis *study) {
    write_object(out, "allocation");
    write_p_value(out, study->allocation);
    write_object_end(out);
}

static bool write_piece(request *req) {
    progress *done = req->stream;
    const analysis *study = done->study;
    writer *out = &req->out;
    size_t groups = study->groups->names.count;
    while (done->groups_written < groups) {
        if (out->length >= FULL_PIECE) return true;
        if (done->series_written == 0 && !begin_next_group(req, done)) return false;
        if (study->timeline && series_write_more(req, study->timeline, done->groups_written, &done->series_written))
            return true;
        if (req->fault.code != PROBLEM_NONE) return false;
        write_object_end(out);
        if (++done->groups_written < groups) continue;
        write_array_end(out);
        write_chi_squared(out, "homogeneity", study->has_homogeneity ? &study->homogeneity : NULL);
        if (study->shares) write_allocation(out, study);
        write_array(out, "comparisons");
    }
    while (done->parts_written < comparison_parts(study)) {
        if (out->length >= FULL_PIECE) return true;
        comparison_write_part(req, study, done->parts_written++);
    }
    write_array_end(out);
    for (size_t i = 0; study->strata && i < study->comparison_count; i++)
        if (study->comparisons[i].pooled->reversal)
            concern(&done->by_warning[WARNING_REVERSAL], name_of(study, study->comparisons[i].group));
    raise_warnings(req, done);
    return false;
}

static void write_missing(request *req, const group_list *groups) {
    uint64_t missing = groups->ungrouped;
    if (missing > 0) warn(&req->warnings, WARNING_MISSING_VALUES);
    for (size_t i = 0; i < groups->names.count; i++) missing += groups->samples[i].missing;
    write_count(&req->out, "missing", missing);
}

bool groups_reply(request *req, const analysis *study) {
    progress *done = arena_zeroed(req->memory, 1, sizeof *done);
    if (!done || !interval_memory_start(req, study->groups->names.count, &done->intervals)) return false;
    done->study = study;
    if (study->timeline) time_write_settings(&req->out, study->timeline->periods);
    write_baseline(&req->out, study, study->baseline);
    write_bool(&req->out, "paired", study->paired);
    if (is_given(req, FIELD(MARGIN))) write_number(&req->out, "margin", req->settings.margin);
    write_missing(req, study->groups);
    if (req->settings.prior.hierarchical) write_population(&req->out, &study->population);
    write_array(&req->out, "groups");
    req->stream = done;
    if (write_piece(req)) req->write_more = write_piece;
    return req->fault.code == PROBLEM_NONE;
}
