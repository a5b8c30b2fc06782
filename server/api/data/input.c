#include "api/data/input.h"

#include <inttypes.h>

#include "api/data/spec.h"
#include "api/data/summary.h"
#include "api/frame/fields.h"
#include "api/frame/forms.h"
#include "api/frame/work.h"
#include "bernoulli/logistic.h"
#include "formats/records/table_reader.h"

struct table_input {
    table_spec spec;
    table_reading *reading;
    held_table *held; /* NULL where the body is the table */
    /* Of `data` that may stream. Its refusal waits for the body's end, since a later field may be the cause. */
    settings asked_before;
    problem streamed_fault;
};

/* ---- Beginning to read ---- */

static table_reading *start_reading(request *req) {
    table_input *input = req->bulk.data;
    const table_spec *spec = &input->spec;
    spec_from(&req->settings, req->memory, &input->spec);
    size_t most_features = spec->is_regression && !spec_has(spec, ROLE_FEATURE) ? BERN_MAX_TERMS + 1 : 0;
    input->reading =
        reading_new(req->memory, &req->fault, spec, spec->is_regression ? columns_new : tallies_new, most_features);
    if (!input->reading) return NULL;
    input->reading->bytes_read = &req->progress.read;
    input->reading->bytes_expected = &req->progress.expected;
    return input->reading;
}

static bool start_input(request *req) {
    req->bulk.data = arena_zeroed(req->memory, 1, sizeof *req->bulk.data);
    return req->bulk.data != NULL;
}

row_sink *table_open_sink(request *req) {
    if (!field_claim(req, &fields[FIELD_DATA]) || !form_for(req) || !start_input(req) || !start_reading(req))
        return NULL;
    return &req->bulk.data->reading->source.sink;
}

table_dialect table_dialect_of(request *req, const table_format *format, const char *content_type) {
    table_spec spec;
    spec_from(&req->settings, req->memory, &spec);
    spec.dialect.sent_as_tsv = format->tabs;
    const char *header = is_given(req, FIELD(HEADER)) ? NULL : type_parameter(req->memory, content_type, "header");
    if (header && strcasecmp(header, "present") == 0) spec.dialect.header = HEADER_PRESENT;
    if (header && strcasecmp(header, "absent") == 0) spec.dialect.header = HEADER_ABSENT;
    return spec.dialect;
}

/* Once the outcome and the groups are named, a later field seldom changes the reading, and a large table may stream. */
value_reader *table_hold(request *req) {
    if (!start_input(req)) return NULL;
    bool may_stream = req->settings.outcome && is_given(req, FIELD(GROUP_BY)) &&
                      req->settings.model == MODEL_BERNOULLI && !req->bulk.samples;
    table_reading *early = may_stream ? start_reading(req) : NULL;
    if (may_stream && !early) return NULL;
    table_input *input = req->bulk.data;
    if (early) {
        input->asked_before = req->settings;
        input->streamed_fault.memory = req->memory;
        early->source.fault = &input->streamed_fault;
        early->outlasts_refusal = true;
    }
    return held_table_reader(&input->held, "/data", false, early ? &early->source.sink : NULL, req->memory,
                             &req->fault);
}

/* ---- Ending ---- */

static bool is_held(const table_input *input) { return input->held && !held_table_was_streamed(input->held); }

double table_seconds_to_read(const request *req) {
    const table_input *input = req->bulk.data;
    if (!is_held(input))
        return input->reading->sink ? work_seconds(WORK_STORED_CELL, (double)input->reading->sink->stored_cells) : 0;
    table_size size = held_table_size(input->held);
    bool reads_all = req->settings.model == MODEL_LOGISTIC && !is_given(req, FIELD(FEATURES));
    /* Otherwise take the outcome and two further roles. That guess is close enough to choose a thread. */
    double columns = reads_all ? (double)size.columns : 3.0 + (double)req->settings.features.count;
    return work_seconds(WORK_HELD_CELL,
                        (double)size.rows * fmin(columns, BERN_MAX_TERMS) + 10.0 * (double)size.columns);
}

static bool end_streamed(request *req) {
    table_input *input = req->bulk.data;
    const field *late = field_changing_spec(&input->asked_before, &req->settings, req->memory);
    if (late)
        return refuse(&req->fault, PROBLEM_TOO_LARGE, pointer_to_field(req->memory, late->name),
                      "%s comes after data, which was too large to hold and has been tallied by the fields before "
                      "it; put data last, or the other fields in the query string",
                      late->name);
    if (!req->settings.totals) input->reading->totals = NULL;
    req->fault = input->streamed_fault;
    input->reading->source.fault = &req->fault;
    return true;
}

bool table_replay(request *req, held_table *held, row_sink *sink) {
    if (held_table_replay(held, sink, req->stop)) return true;
    return req->fault.code == PROBLEM_NONE && !arena_exhausted(req->memory) && request_check(req, BERN_ESTOPPED);
}

bool table_fits_samples(request *req, const held_table *held, const char *field_name) {
    const sample *listed = req->bulk.samples;
    uint64_t length = sample_length(listed), rows = held_table_size(held).rows;
    if (length != rows)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE,
                      held == req->bulk.probabilities ? "/probabilities" : "/samples",
                      "samples has length %" PRIu64 " and %s has length %" PRIu64
                      "; they must match one to one, with null for a missing value",
                      length, field_name, rows);
    if (!row_numbers_agree(&listed->rows, held_table_keys(held)))
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, "/samples",
                      "samples and %s differ in their row numbers; list the same rows in the same order", field_name);
    return request_needs_bits(req, listed, "/samples");
}

static bool replay_data(request *req, held_table *held) {
    uint64_t rows = held_table_size(held).rows;
    if (req->bulk.samples && rows > 0 && !table_fits_samples(req, held, "data")) return false;
    table_reading *reading = start_reading(req);
    if (!reading) return false;
    reading->samples = req->bulk.samples;
    reading->expected_rows = rows;
    return table_replay(req, held, &reading->source.sink);
}

bool table_read(request *req) {
    table_input *input = req->bulk.data;
    if (input->held && !(is_held(input) ? replay_data(req, input->held) : end_streamed(req))) return false;
    return reading_finish(input->reading);
}

void table_write_summary(request *req) {
    table_summary_write(req->bulk.data->reading, &req->bulk.files, &req->out, &req->warnings);
}

void table_explain_refusal(const request *req) {
    table_reading *reading = req->bulk.data->reading;
    if (reading && reading->source.fault == &req->fault) source_explain_refusal(&reading->source);
}

const table_tallies *table_tallies_of(const request *req) { return tallies_kept(req->bulk.data->reading->sink); }
const typed_table *table_columns(const request *req) { return columns_table(req->bulk.data->reading->sink); }
const table_source *table_source_of(const request *req) { return &req->bulk.data->reading->source; }

size_t table_find_group(const request *req, const group_list *groups, const char *name) {
    return req->bulk.data ? keys_find_name(&req->bulk.data->reading->groups, name)
                          : names_find(&groups->names, name, strlen(name));
}
