/* Takes a request through its steps: query string, body, choice of a form, answer. */
#include "api/call/call.h"

#include <string.h>

#include "api/call/body.h"
#include "api/call/files.h"
#include "api/data/input.h"
#include "api/frame/forms.h"
#include "api/frame/rules.h"
#include "api/frame/work.h"
#include "base/text.h"

struct call {
    request req;
    const form *chosen;
    bool has_forecast, is_explained;
    body_reader body;
    files_reader *files; /* in its place, for a multipart body */
    /* A list may be spread over the query string by repeating its key. */
    field_set listed, exact; /* those of `exact` were written as name[], and are taken whole, as in JSON */
    cJSON *lists[FIELD_COUNT];
};

call *call_begin(const endpoint *target, const char *content_type, arena *memory) {
    call *self = arena_alloc(memory, sizeof *self);
    if (!self) return NULL;
    self->req = (request){
        .target = target, .memory = memory, .fault.memory = memory, .out.memory = memory, .settings = default_settings};
    self->listed = self->exact = 0;
    self->has_forecast = self->is_explained = false;
    body_start(&self->body, &self->req, content_type);
    self->req.max_body = UINT64_MAX;
    bool has_files = type_is(content_type, "multipart/form-data");
    self->files = has_files ? files_reader_new(&self->req, content_type) : NULL;
    return self->files || !has_files ? self : NULL;
}

static bool still_good(const call *self, bool step_succeeded) {
    return step_succeeded && !arena_exhausted(self->req.memory);
}

/* What has been gathered of a field so far, or NULL after refusing one that is written both with brackets and without.
 */
static cJSON **gathered(call *self, const field *named, bool is_exact) {
    field_set bit = field_bit(named);
    if (!(self->listed & bit)) {
        self->lists[named - fields] = NULL;
        self->listed |= bit;
        if (is_exact) self->exact |= bit;
    }
    if (is_exact == ((self->exact & bit) != 0)) return &self->lists[named - fields];
    problem_record(&self->req.fault, PROBLEM_INVALID_VALUE, pointer_to_field(self->req.memory, named->name),
                   "%s is given both with brackets and without; write all its values in one way", named->name);
    return NULL;
}

/* Only the data can tell whether a comma is part of a name, so names stay whole. */
static bool add_to_list(call *self, const field *named, const char *value, size_t length) {
    cJSON **list = gathered(self, named, false);
    bool split = named->kind != KIND_TEXT && named->kind != KIND_MAP;
    return list && option_add_from_query(self->req.memory, &self->req.fault, named->name, value, length, split, list);
}

/* success[]=a,b is one item of a list, and where[a:b]=c,d one entry of a map, whatever characters they hold. */
static bool add_exactly(call *self, const field *named, const char *inner, size_t inner_length, const char *value,
                        size_t length) {
    request *req = &self->req;
    bool is_map = named->kind == KIND_MAP;
    bool fits = is_map ? inner_length <= MAX_TOKEN_BYTES && is_plain_text(inner, inner_length)
                       : named->is_list && inner_length == 0;
    if (!fits)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_field(req->memory, named->name),
                      "%s cannot take these brackets; they are for a list, as in success[]=yes, or for a map, with a "
                      "name of up to 1 KiB of UTF-8, as in where[country]=US",
                      named->name);
    const char *key = is_map ? arena_text(req->memory, inner, inner_length) : NULL;
    cJSON **container = is_map && !key ? NULL : gathered(self, named, true);
    return container &&
           option_add_exactly(req->memory, &req->fault, named->name, key, value ? value : "", length, container);
}

bool call_add_query(call *self, const char *key, size_t key_length, const char *value, size_t value_length) {
    request *req = &self->req;
    if (key_length == 0 && value_length == 0) return true; /* a stray & */
    const char *bracket = key_length > 0 && key[key_length - 1] == ']' ? memchr(key, '[', key_length) : NULL;
    size_t name_length = bracket ? (size_t)(bracket - key) : key_length;
    const field *named = field_named(req, key, name_length);
    if (!named) return false;
    if (named->kind == KIND_BULK)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_field(req->memory, named->name),
                      "%s is bulk data: POST it in the body, and not in the query string", named->name);
    if (bracket)
        return still_good(self,
                          add_exactly(self, named, bracket + 1, key_length - name_length - 2, value, value_length));
    if (!value && named->kind == KIND_FLAG) { /* as in ?pretty */
        value = "true";
        value_length = strlen(value);
    }
    if (value_length == 0) return true; /* an HTML form sends an empty input this way */
    if (named->is_list || named->kind == KIND_RECORD || named->kind == KIND_MAP)
        return still_good(self, add_to_list(self, named, value, value_length));
    const cJSON *item = option_from_query(req->memory, &req->fault, named->name, value, value_length);
    return still_good(self, item && field_set_value(req, named, (option){item, .from_query = true}));
}

bool call_end_query(call *self) {
    for (field_set rest = self->listed; rest; rest = without_first(rest)) {
        const field *named = first_field(rest);
        option value = {self->lists[named - fields], .from_query = !(self->exact & field_bit(named))};
        if (!field_set_value(&self->req, named, value)) return false;
    }
    /* A body that is a table can bring no field but `data`. */
    field_set may_follow = self->body.format || self->files || self->req.settings.records ? FIELD(DATA) : ~(field_set)0;
    return still_good(self, rules_check_early(&self->req, may_follow));
}

void call_expect_body(call *self, uint64_t length) { self->req.progress.expected = length; }

void call_limit_body(call *self, uint64_t most) { self->req.max_body = most; }

bool call_feed_some(call *self, byte_span *piece) {
    size_t offered = piece->length;
    bool accepted =
        self->files ? files_feed(self->files, piece) : body_feed(&self->body, span_take(piece, offered).bytes, offered);
    self->req.progress.read += offered - piece->length;
    return still_good(self, accepted);
}

bool call_feed(call *self, const char *piece, size_t length) {
    for (byte_span rest = {piece, length}; rest.length > 0;)
        if (!call_feed_some(self, &rest)) return false;
    return true;
}

/* Reads the rest of a table first, so that the form forecasts from its true size. */
static bool forecast(call *self, double *seconds) {
    request *req = &self->req;
    self->has_forecast = true;
    if (req->bulk.data && !still_good(self, table_read(req))) return false;
    *seconds = self->chosen->estimate_seconds ? self->chosen->estimate_seconds(req) : 0;
    return request_afford(req, *seconds, self->chosen->remedy ? self->chosen->remedy : "ask for less in one request");
}

bool call_end_body(call *self, double *seconds) {
    request *req = &self->req;
    if (!still_good(self, self->files ? files_finish(self->files) : body_finish(&self->body))) return false;
    self->chosen = form_for(req);
    if (!self->chosen) return false;
    *seconds = req->bulk.data ? table_seconds_to_read(req) : 0;
    return *seconds >= CHEAP_SECONDS || forecast(self, seconds);
}

static void end_reply(request *req) {
    req->write_more = NULL;
    if (req->bulk.data) table_write_summary(req);
    warnings_write(&req->warnings, &req->out);
    write_object_end(&req->out);
}

bool call_run(call *self, bern_stop stop) {
    request *req = &self->req;
    double seconds;
    req->stop = stop;
    if (!self->has_forecast && !forecast(self, &seconds)) return false;
    req->out.pretty = req->settings.pretty;
    write_object(&req->out, NULL);
    if (!self->chosen->answer(req)) return false;
    if (!req->write_more) end_reply(req);
    return still_good(self, true);
}

bool call_continue(call *self) {
    request *req = &self->req;
    req->out.length = 0;
    if (!req->write_more(req)) end_reply(req);
    return still_good(self, req->fault.code == PROBLEM_NONE);
}

reply_piece call_reply(const call *self) {
    return (reply_piece){self->req.out.text, self->req.out.length, .complete = !self->req.write_more};
}

static void explain_refusal(call *self) {
    request *req = &self->req;
    self->is_explained = true;
    if (req->bulk.data) table_explain_refusal(req);
    if (self->files)
        files_explain_refusal(self->files);
    else
        body_explain_refusal(&self->body);
    if (req->bulk.first_rows && req->bulk.first_rows->count > 0) req->fault.first_rows = req->bulk.first_rows;
}

const problem *call_problem(call *self) {
    static const problem out_of_memory = {
        .code = PROBLEM_BUSY,
        .detail = "the server's memory for requests (--max-memory) is spent; try again, or send less"};
    const request *req = &self->req;
    if (req->fault.code != PROBLEM_NONE && !self->is_explained) explain_refusal(self);
    return arena_exhausted(req->memory) || req->fault.code == PROBLEM_NONE ? &out_of_memory : &req->fault;
}

bool call_is_pretty(const call *self) { return self->req.settings.pretty; }
