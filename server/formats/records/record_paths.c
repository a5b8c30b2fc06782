#include "formats/records/record_paths.h"

#include <string.h>

#include "base/text.h"
#include "formats/json/json_runs.h"

record_paths *record_paths_new(arena *memory) {
    record_paths *self = arena_zeroed(memory, 1, sizeof *self);
    if (self) self->memory = memory;
    return self;
}

/* ---- The path ---- */

static void take_key(record_paths *self, const char *key, size_t length) {
    size_t parent = self->open[self->depth].path_length, start = self->depth > 1 ? parent + 1 : 0;
    self->path_length = NO_PATH;
    if (parent == NO_PATH || start + length > MAX_TOKEN_BYTES || length == 0 || !is_plain_text(key, length)) return;
    if (start > 0) self->path[parent] = '.';
    *(char *)mempcpy(self->path + start, key, length) = '\0';
    self->path_length = start + length;
}

const char *record_paths_next(const record_paths *self) { return self->path_length == NO_PATH ? NULL : self->path; }

/* ---- What holds records ---- */

static void note(record_paths *self, const struct path_level *level, uint64_t bytes) {
    if (self->count == MAX_REMEDIES && bytes <= self->found[MAX_REMEDIES - 1].bytes) return;
    const char *path = level->path_length > 0 ? arena_text(self->memory, self->path, level->path_length) : ".";
    if (!path) return;
    if (self->count < MAX_REMEDIES) self->count++;
    size_t place = self->count - 1;
    for (; place > 0 && self->found[place - 1].bytes < bytes; place--) self->found[place] = self->found[place - 1];
    self->found[place] = (record_path){path, bytes, level->is_array};
}

static void open_level(record_paths *self, bool is_array, uint64_t offset) {
    self->open[++self->depth] = (struct path_level){self->path_length, offset, .is_array = is_array};
    self->path_length = NO_PATH;
}

static void close_level(record_paths *self, uint64_t offset) {
    const struct path_level *level = &self->open[self->depth--];
    bool holds_records = !level->has_other_values && level->objects >= (level->is_array ? 1 : 2);
    if (holds_records && level->path_length != NO_PATH) note(self, level, offset - level->start);
    self->path_length = NO_PATH;
}

/* The first element of an array settles what it holds, so the others need not be seen. */
static bool is_settled(const struct path_level *level) {
    return level->path_length == NO_PATH || (level->is_array && (level->objects > 0 || level->has_other_values));
}

void record_paths_take(record_paths *self, json_parser *json) {
    const json_token *token = &json->token;
    struct path_level *level = &self->open[self->depth];
    if (json->depth < self->depth) {
        close_level(self, json_offset(json));
    } else if (token->kind == JSON_KEY) {
        take_key(self, token->text, token->length);
    } else {
        if (!is_settled(level)) {
            level->objects += token->kind == JSON_OBJECT;
            level->has_other_values |= token->kind != JSON_OBJECT;
        }
        if (json->depth > self->depth) open_level(self, token->kind == JSON_ARRAY, json_offset(json));
    }
    if (self->depth == 0 || !is_settled(&self->open[self->depth])) return;
    json_pass_values(json, self->depth);
    while (self->depth < json->depth) { /* it may stop inside a value */
        self->path_length = NO_PATH;
        open_level(self, false, 0);
    }
}

record_paths *record_paths_join(arena *memory, json_parser *json, const char *key) {
    record_paths *self = record_paths_new(memory);
    if (!self) return NULL;
    json_kind kind = json->token.kind;
    bool is_opener = kind == JSON_OBJECT || kind == JSON_ARRAY,
         is_closer = kind == JSON_OBJECT_END || kind == JSON_ARRAY_END;
    open_level(self, false, 0);
    self->open[1].has_other_values = key != NULL;
    if (key) take_key(self, key, strlen(key));
    while (self->depth < json->depth - is_opener) open_level(self, !(json->objects >> (self->depth + 1) & 1), 0);
    if (!is_closer) record_paths_take(self, json);
    return self;
}

void record_paths_end(record_paths *self, const json_parser *json) {
    while (self->depth > 0) close_level(self, json_offset(json));
}

void record_paths_suggest(const record_paths *self, problem *fault) {
    if (self->count == 0) return;
    const char *paths[MAX_REMEDIES];
    for (size_t i = 0; i < self->count; i++) {
        paths[i] = phrase(fault->memory, "%s", self->found[i].path);
        problem_remedy(fault, SET_TEXT("records", paths[i]));
    }
    fault->detail =
        phrase(fault->memory,
               "%s. This JSON holds records at %s: to read those as the table, put records=%s in the query string",
               fault->detail, quoted_list(fault->memory, paths, self->count), paths[0]);
}
