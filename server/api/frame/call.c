/* Takes a request through its steps: query string, body, choice of a form, answer. */
#include "api/frame/call.h"

#include <string.h>

#include "api/data/input.h"
#include "api/frame/body.h"
#include "api/frame/forms.h"
#include "api/frame/work.h"

struct call {
    request req;
    const form *chosen;
    bool has_forecast;
    body_reader body;
    /* A list may be spread over the query string by repeating its key. */
    field_set listed;
    cJSON *lists[FIELD_COUNT];
};

call *call_begin(const endpoint *target, const char *content_type, arena *memory) {
    call *self = arena_alloc(memory, sizeof *self);
    if (!self) return NULL;
    self->req = (request){
        .target = target, .memory = memory, .fault.memory = memory, .out.memory = memory, .settings = default_settings};
    self->listed = 0;
    self->has_forecast = false;
    body_start(&self->body, &self->req, content_type);
    return self;
}

static bool still_good(const call *self, bool step_succeeded) {
    return step_succeeded && !arena_exhausted(self->req.memory);
}

/* Only the data can tell whether a comma is part of a name, so names stay whole. */
static bool add_to_list(call *self, const field *named, const char *value, size_t length) {
    cJSON **list = &self->lists[named - fields];
    if (!(self->listed & field_bit(named))) *list = NULL;
    self->listed |= field_bit(named);
    bool split = named->kind != KIND_TEXT && named->kind != KIND_MAP;
    return option_add_from_query(self->req.memory, &self->req.fault, named->name, value, length, split, list);
}

bool call_add_query(call *self, const char *key, size_t key_length, const char *value, size_t value_length) {
    request *req = &self->req;
    if (key_length == 0 && value_length == 0) return true; /* a stray & */
    const field *named = field_named(req, key, key_length);
    if (!named) return false;
    if (named->kind == KIND_BULK)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_field(req->memory, named->name),
                      "%s is bulk data: POST it in the body, and not in the query string", named->name);
    if (!value && named->kind == KIND_FLAG) { /* as in ?pretty */
        value = "true";
        value_length = strlen(value);
    }
    if (value_length == 0) return true; /* as a form sends a box that was left empty */
    if (named->is_list || named->kind == KIND_RECORD || named->kind == KIND_MAP)
        return still_good(self, add_to_list(self, named, value, value_length));
    const cJSON *item = option_from_query(req->memory, &req->fault, named->name, value, value_length);
    return still_good(self, item && field_set_value(req, named, (option){item, .from_query = true}));
}

bool call_end_query(call *self) {
    for (field_set rest = self->listed; rest; rest = without_first(rest)) {
        const field *named = first_field(rest);
        if (!field_set_value(&self->req, named, (option){self->lists[named - fields], .from_query = true}))
            return false;
    }
    return still_good(self, true);
}

void call_expect_body(call *self, uint64_t length) { self->req.progress.expected = length; }

bool call_feed(call *self, const char *piece, size_t length) {
    bool accepted = body_feed(&self->body, piece, length);
    self->req.progress.read += length;
    return still_good(self, accepted);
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
    if (!still_good(self, body_finish(&self->body))) return false;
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

const problem *call_problem(call *self) {
    static const problem out_of_memory = {
        .code = PROBLEM_BUSY,
        .detail = "the server's memory for requests (--max-memory) is spent; try again, or send less"};
    const request *req = &self->req;
    if (req->bulk.data && req->fault.code != PROBLEM_NONE) table_explain_refusal(req);
    return arena_exhausted(req->memory) || req->fault.code == PROBLEM_NONE ? &out_of_memory : &req->fault;
}

bool call_is_pretty(const call *self) { return self->req.settings.pretty; }
