/* Takes a request through its steps: query string, body, choice of a form, answer. */
#include "api/frame/call.h"

#include "api/frame/body.h"

struct call {
    request req;
    const form *chosen;
    body_reader body;
    /* A list may be spread over the query string by repeating its key. */
    field_set listed;
    cJSON *lists[FIELD_COUNT];
};

call *call_begin(const endpoint *target, body_format format, arena *memory) {
    call *self = arena_alloc(memory, sizeof *self);
    if (!self) return NULL;
    self->req = (request){
        .target = target, .memory = memory, .fault.memory = memory, .out.memory = memory, .settings = default_settings};
    self->listed = 0;
    body_start(&self->body, &self->req, format);
    return self;
}

void call_use_kernel(call *self, const outcome_kernel *kernel) { self->body.json.kernel = kernel; }

static bool still_good(const call *self, bool step_succeeded) {
    return step_succeeded && !arena_exhausted(self->req.memory);
}

/* Only the data can tell whether a comma is part of a name, so names stay whole. */
static bool add_to_list(call *self, const field *named, const char *value, size_t length) {
    cJSON **list = &self->lists[named - fields];
    if (!(self->listed & field_bit(named))) *list = NULL;
    self->listed |= field_bit(named);
    bool split = named->kind != KIND_TEXT && named->kind != KIND_MAP;
    return option_add_from_query(&self->req.fault, named->name, value, length, split, list);
}

bool call_add_query(call *self, const char *key, size_t key_length, const char *value, size_t value_length) {
    request *req = &self->req;
    if (key_length == 0 && value_length == 0) return true; /* a stray & */
    const field *named = field_named(req, key, key_length);
    if (!named) return false;
    if (named->kind == KIND_BULK)
        return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer_to_field(req->memory, named->name),
                      "%s is bulk data: POST it in the body, and not in the query string", named->name);
    if (!value && named->kind == KIND_FLAG) value = "1", value_length = 1;
    if (value_length == 0) return true; /* as a form sends a box that was left empty */
    if (named->is_list || named->kind == KIND_RECORD || named->kind == KIND_MAP)
        return still_good(self, add_to_list(self, named, value, value_length));
    const cJSON *item = option_from_query(&req->fault, named->name, value, value_length);
    return still_good(self, item && field_set_value(req, named, (option){item, .from_query = true}));
}

bool call_end_query(call *self) {
    for (field_set rest = self->listed; rest; rest &= rest - 1) {
        const field *named = first_field(rest);
        if (!field_set_value(&self->req, named, (option){self->lists[named - fields], .from_query = true}))
            return false;
    }
    return still_good(self, true);
}

bool call_feed(call *self, const char *piece, size_t length) {
    return still_good(self, body_feed(&self->body, piece, length));
}

/* Every endpoint has a form for each model it knows that needs no field to choose it. */
static const form *choose_form(const request *req) {
    const form *const *kind = req->target->forms;
    while ((*kind)->model != req->settings.model || ((*kind)->chosen_by && !is_given(req, (*kind)->chosen_by))) kind++;
    return *kind;
}

/* Of the forms that take a field which `chosen` does not, one that needs no other field to choose it is best. */
static const form *owner_of(const endpoint *target, const field *wrong, const form *chosen) {
    const form *owner = chosen;
    for (const form *const *kind = target->forms; *kind; kind++)
        if (form_fields(*kind) & field_bit(wrong) && (owner == chosen || (owner->chosen_by && !(*kind)->chosen_by)))
            owner = *kind;
    return owner;
}

static bool fields_fit_form(request *req, const form *chosen) {
    field_set extra = req->settings.given & ~form_fields(chosen), lacking = chosen->required & ~req->settings.given;
    if (!extra && !lacking) return true;
    const field *wrong = first_field(extra ? extra : lacking);
    const char *pointer = pointer_to_field(req->memory, wrong->name);
    if (!extra)
        return refuse(&req->fault, PROBLEM_MISSING_FIELD, pointer, "%s is required for %s", wrong->name,
                      chosen->description);
    const form *owner = owner_of(req->target, wrong, chosen);
    return refuse(&req->fault, PROBLEM_INVALID_VALUE, pointer, "%s does not apply to %s; it belongs to %s%s",
                  wrong->name, chosen->description, owner->description,
                  owner->model > chosen->model ? ", which \"model\": \"logistic\" asks for" : "");
}

bool call_end_body(call *self, double *seconds) {
    request *req = &self->req;
    if (!still_good(self, body_finish(&self->body))) return false;
    self->chosen = choose_form(req);
    if (!fields_fit_form(req, self->chosen)) return false;
    *seconds = self->chosen->estimate_seconds ? self->chosen->estimate_seconds(req) : 0;
    return request_afford(req, *seconds, self->chosen->remedy ? self->chosen->remedy : "ask for less in one request");
}

static void end_reply(request *req) {
    req->write_more = NULL;
    warnings_write(&req->warnings, &req->out);
    write_object_end(&req->out);
}

bool call_run(call *self, bern_stop stop) {
    request *req = &self->req;
    req->stop = stop;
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
    return still_good(self, true);
}

reply_piece call_reply(const call *self) {
    return (reply_piece){self->req.out.text, self->req.out.length, .complete = !self->req.write_more};
}

const problem *call_problem(call *self) {
    static const problem out_of_memory = {
        .code = PROBLEM_BUSY,
        .detail = "the server's memory for requests (--max-memory) is spent; try again, or send less"};
    const request *req = &self->req;
    return arena_exhausted(req->memory) || req->fault.code == PROBLEM_NONE ? &out_of_memory : &req->fault;
}

bool call_is_pretty(const call *self) { return self->req.settings.pretty; }
