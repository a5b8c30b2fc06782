#include "api/data/input.h"

#include <inttypes.h>

#include "api/data/summary.h"
#include "api/frame/fields.h"
#include "api/frame/forms.h"
#include "api/frame/work.h"
#include "api/sample/sample_input.h"
#include "bernoulli/logistic.h"
#include "formats/records/table_reader.h"
#include "formats/rows/charset.h"

#define CSV_FIELDS (FIELD(HEADER) | FIELD(DELIMITER))
#define LINE_FIELDS (FIELD(SKIP) | FIELD(CHARSET))

struct table_input {
    table_reading *reading;
    held_table *held;      /* NULL where the body is the table */
    field_set opened_with; /* the fields that had been given when the reading began */
};

/* ---- Beginning to read ---- */

static bool check_json_fields(request *req, field_set inapplicable) {
    if (req->settings.charset && strcasecmp(req->settings.charset, "utf-8") == 0) inapplicable &= ~FIELD(CHARSET);
    return !is_given(req, inapplicable) ||
           refuse_given(req, inapplicable, "applies only to a CSV body, sent with 'Content-Type: text/csv'");
}

static table_reading *start_reading(request *req) {
    table_input *input = req->bulk.data;
    bool is_regression = req->settings.model == MODEL_LOGISTIC;
    size_t most_features = is_regression && !is_given(req, FIELD(FEATURES)) ? BERN_MAX_TERMS + 1 : 0;
    input->opened_with = req->settings.given;
    input->reading =
        reading_new(req->memory, &req->fault, &req->settings, is_regression ? columns_new : tallies_new, most_features);
    if (input->reading) input->reading->progress = &req->progress;
    return input->reading;
}

static bool start_input(request *req) {
    req->bulk.data = arena_zeroed(req->memory, 1, sizeof *req->bulk.data);
    return req->bulk.data != NULL;
}

/* Where the body is the table, the query string has had all the other fields, so they can be checked first. */
static table_reading *start_body(request *req, field_set inapplicable) {
    if (!field_claim(req, &fields[FIELD_DATA]) || !form_for(req) || !check_json_fields(req, inapplicable)) return NULL;
    return start_input(req) ? start_reading(req) : NULL;
}

static header_statement header_stated(request *req, const char *content_type) {
    if (is_given(req, FIELD(HEADER))) return req->settings.header ? HEADER_PRESENT : HEADER_ABSENT;
    const char *parameter = type_parameter(req->memory, content_type, "header");
    if (parameter && strcasecmp(parameter, "present") == 0) return HEADER_PRESENT;
    return parameter && strcasecmp(parameter, "absent") == 0 ? HEADER_ABSENT : HEADER_UNSTATED;
}

row_reader *table_open_body(request *req, const table_format *format, const char *content_type) {
    const settings *asked = &req->settings;
    table_reading *reading = start_body(req, format->has_dialect ? 0 : CSV_FIELDS);
    if (!reading) return NULL;
    table_dialect dialect = {.sent_as_tsv = format->tabs,
                             .has_delimiter = is_given(req, FIELD(DELIMITER)),
                             .delimiter = asked->delimiter,
                             .header = header_stated(req, content_type),
                             .skip = asked->skip,
                             .outcome = asked->outcome,
                             .na = asked->na};
    reading->source.header_is_stated = dialect.header != HEADER_UNSTATED;
    row_reader *reader = format->make_reader(&reading->source.sink, &dialect, req->memory, &req->fault);
    const char *charset = asked->charset ? asked->charset : type_parameter(req->memory, content_type, "charset");
    return reader ? charset_reader_new(reader, charset, req->memory, &req->fault) : NULL;
}

row_sink *table_open_records(request *req) {
    table_reading *reading = start_body(req, CSV_FIELDS | LINE_FIELDS);
    return reading ? &reading->source.sink : NULL;
}

/* Once the outcome and the groups are named, a later field seldom changes the reading, and a large table may stream. */
value_reader *table_hold(request *req) {
    if (!start_input(req)) return NULL;
    bool may_stream = req->settings.outcome && is_given(req, FIELD(GROUP_BY)) &&
                      req->settings.model == MODEL_BERNOULLI && !req->bulk.samples;
    table_reading *early = may_stream ? start_reading(req) : NULL;
    if (may_stream && !early) return NULL;
    if (early) early->is_tentative = true;
    return held_table_reader(&req->bulk.data->held, "/data", false, early ? &early->source.sink : NULL, req->memory,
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
    /* The outcome, and for another role or two a guess: that is enough to choose a thread. */
    double columns = reads_all ? (double)size.columns : 3.0 + (double)req->settings.features.count;
    return work_seconds(WORK_HELD_CELL,
                        (double)size.rows * fmin(columns, BERN_MAX_TERMS) + 10.0 * (double)size.columns);
}

static bool check_no_late_field(request *req) {
    field_set changing = FIELD(SUCCESS) | FIELD(FAILURE) | FIELD(NA) | FIELD(DECIMAL) | FIELD(SAMPLES);
    for (const field *each = fields; each < fields + FIELD_COUNT; each++)
        if (each->role != ROLE_NONE) changing |= field_bit(each);
    field_set late = req->settings.given & ~req->bulk.data->opened_with & changing;
    return !late || refuse(&req->fault, PROBLEM_TOO_LARGE, pointer_to_field(req->memory, first_field(late)->name),
                           "%s comes after data, which was too large to hold and has been tallied by the outcome and "
                           "group_by before it; put data last, or the other fields in the query string",
                           first_field(late)->name);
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
    if (input->held && !check_json_fields(req, CSV_FIELDS | LINE_FIELDS)) return false;
    return (is_held(input) ? replay_data(req, input->held) : check_no_late_field(req)) &&
           reading_finish(input->reading);
}

void table_write_summary(request *req) { table_summary_write(req->bulk.data->reading, &req->out, &req->warnings); }

void table_explain_refusal(const request *req) {
    if (req->bulk.data->reading) source_explain_refusal(&req->bulk.data->reading->source);
}

const table_tallies *table_tallies_of(const request *req) { return tallies_kept(req->bulk.data->reading->sink); }
const typed_table *table_columns(const request *req) { return columns_table(req->bulk.data->reading->sink); }
const table_source *table_source_of(const request *req) { return &req->bulk.data->reading->source; }
