#include "formats/records/record_reader.h"

#include <inttypes.h>

#include "formats/records/record_batch.h"

void record_reader_start(record_reader *self, cell_store *store, const char *pointer, arena *memory, problem *fault) {
    *self = (record_reader){.store = store, .memory = memory, .fault = fault, .pointer = pointer};
    keys_start(&self->keys, memory);
}

static void note_line(const record_reader *self, problem *fault) {
    if (!self->in_lines) return;
    problem_at_line(fault, self->position);
}

bool refuse_row(const record_reader *self, problem *fault, const char *complaint) {
    note_line(self, fault);
    if (self->in_lines)
        return refuse(fault, PROBLEM_INVALID_VALUE, self->pointer, "line %" PRIu64 " %s", self->position, complaint);
    if (fault->code == PROBLEM_NONE) fault->record = self->position + 1;
    return refuse(fault, PROBLEM_INVALID_VALUE, pointer_to_index(self->memory, self->pointer, self->position),
                  "%s[%" PRIu64 "] %s", self->pointer + 1, self->position, complaint);
}

/* A fault among nested keys counts only if they are wanted, which a table that is held cannot know yet. */
static bool refuse_or_defer(record_reader *self, key_set *set, const problem *refusal) {
    if (set == &self->keys.top) return refuse_as_prepared(self->fault, refusal);
    set->has_deferred_error = true;
    return self->store->defer_error(self->store, set->slot, refusal);
}

static bool meet_key_twice(record_reader *self, key_set *set, size_t number) {
    problem refusal = {.memory = self->memory};
    refuse_row(self, &refusal,
               phrase(refusal.memory, "has the key \"%.*s%s\" twice; keep one", (int)set->path_length,
                      set->path ? set->path : "", set->names.names[number]));
    return refuse_or_defer(self, set, &refusal);
}

static bool meet_too_many_keys(record_reader *self, key_set *set) {
    problem refusal = {.memory = self->memory};
    note_line(self, &refusal);
    refuse_key_count(&refusal, self->pointer, set);
    return refuse_or_defer(self, set, &refusal);
}

static likely_key *next_key(const struct open_object *object) {
    return object->last_key == NO_NAME ? &object->set->opener : &object->set->keys[object->last_key].follower;
}

static bool take_key(record_reader *self, const json_token *token) {
    struct open_object *object = &self->open[self->open_count - 1];
    key_set *set = object->set;
    self->key = NULL;
    if (set->has_deferred_error) return true;
    size_t number = keys_find(set, next_key(object)->key, token->text, token->length);
    if (number == NO_NAME) {
        if (!keys_have_room(&self->keys, set, token->length)) return meet_too_many_keys(self, set);
        number = set->names.count;
        if (!keys_add(&self->keys, set, token->text, token->length, self->rows, self->store)) return false;
    }
    if (set->keys[number].seen == self->visit) return meet_key_twice(self, set, number);
    if (next_key(object)->key != number) *next_key(object) = (likely_key){.key = (uint32_t)number};
    object->last_key = number;
    self->key = &set->keys[number];
    self->key->seen = self->visit;
    return true;
}

static void open_object(record_reader *self, key_set *set) {
    self->open[self->open_count++] = (struct open_object){.set = set, .last_key = NO_NAME};
}

static bool close_object(record_reader *self) {
    if (--self->open_count > 0) return true;
    self->rows++;
    return store_end_of_row(self->store, self->position++);
}

static bool enter_object(record_reader *self) {
    key_set *inner = keys_inner(&self->keys, self->open[self->open_count - 1].set, self->key);
    if (!inner) return false;
    open_object(self, inner);
    return store_cell(self->store, self->key->slot, (cell){.form = CELL_OBJECT});
}

static bool take_token(record_reader *self, json_parser *json) {
    if (!cell_reader_is_busy(&self->value)) {
        json_kind kind = json->token.kind;
        json->drops_text = false;
        if (kind == JSON_KEY) {
            if (!take_key(self, &json->token)) return false;
            json->drops_text = !self->key || self->key->slot == NO_SLOT;
            return true;
        }
        if (kind == JSON_OBJECT_END) return close_object(self);
        if (kind == JSON_OBJECT && self->key && self->key->entered) return enter_object(self);
    }
    if (!cell_reader_take(&self->value, json) || !self->key) return true;
    return store_cell(self->store, self->key->slot, self->value.value);
}

bool record_reader_take(record_reader *self, json_parser *json) {
    if (!record_reader_is_busy(self)) {
        self->visit++;
        open_object(self, &self->keys.top);
    } else if (!take_token(self, json)) {
        return false;
    }
    while (record_reader_is_busy(self) && json_next(json))
        if (!take_token(self, json)) return false;
    return self->fault->code == PROBLEM_NONE;
}

bool record_reader_scan(record_reader *self, const json_parser *json, const char *text, size_t length,
                        uint64_t end_position, size_t *taken) {
    *taken = 0;
    if (!json->kernel->scan_records || self->rows == 0) return true;
    record_batch batch;
    batch.keys = &self->keys.top;
    batch.in_lines = self->in_lines;
    batch.depth = json->depth;
    batch.end_position = end_position;
    batch.position = self->position;
    batch.visit = self->visit;
    *taken = json->kernel->scan_records(text, length, &batch);
    self->position = batch.position;
    self->visit = batch.visit;
    self->rows += batch.rows;
    return self->store->put(self->store, batch.cells, batch.count);
}
