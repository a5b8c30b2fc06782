#include "formats/records/json_document.h"

#include <string.h>

#include "formats/records/record_paths.h"
#include "formats/records/table_reader.h"

typedef struct {
    row_reader base;
    row_sink *sink;
    const char *path; /* "" for the document itself */
    bool has_rows;
    value_reader *rows;           /* while they are being read */
    const value_reader *streamed; /* the same, also afterwards */
    unsigned rows_depth;
    json_parser json;
    record_paths *paths;
    /* An object with no path is read as columns, and by a second parser too, in case it holds records instead. */
    held_table *columns;
    json_parser scout;
    problem columns_fault, scout_fault;
} json_document;

/* ---- With a path ---- */

static const char *pointer_to_path(arena *memory, const char *path) {
    if (!*path) return "/data";
    const char *pointer = "";
    for (size_t length;; path += length + 1) {
        length = strcspn(path, ".");
        pointer = pointer_to_member(memory, pointer, phrase(memory, "%.*s", (int)length, path));
        if (!path[length]) return pointer;
    }
}

static bool refuse_path(const json_document *self, const char *complaint) {
    problem_settled_by(self->json.fault, "records");
    return refuse(self->json.fault, PROBLEM_INVALID_VALUE, "/records", "records is \"%s\", %s",
                  *self->path ? self->path : ".", complaint);
}

static bool start_rows(json_document *self) {
    json_parser *json = &self->json;
    json_kind kind = json->token.kind;
    if (self->has_rows) return refuse_path(self, "and the JSON has two values there; keep one");
    if (kind != JSON_ARRAY && kind != JSON_OBJECT)
        return refuse_path(
            self, phrase(json->memory, "which is %s, and not an array or an object of records", json_describe(json)));
    self->has_rows = true;
    self->rows_depth = json->depth;
    const char *pointer = pointer_to_path(json->fault->memory, self->path);
    self->rows = streamed_rows_reader(self->sink, pointer, kind == JSON_OBJECT, json->memory, json->fault);
    self->streamed = self->rows;
    return self->rows != NULL;
}

static bool leads_into(const char *path, const char *array) {
    size_t length = strlen(array);
    return length == 0 || (strncmp(path, array, length) == 0 && (path[length] == '.' || path[length] == '['));
}

static bool take_outside_rows(json_document *self) {
    json_parser *json = &self->json;
    const char *here = record_paths_next(self->paths);
    bool starts_value = here && json->token.kind != JSON_KEY && json->depth >= self->paths->depth;
    if (starts_value && strcmp(here, self->path) == 0) return start_rows(self);
    if (starts_value && json->token.kind == JSON_ARRAY && leads_into(self->path, here)) {
        const char *array = phrase(json->fault->memory, "%s", *here ? here : ".");
        problem_remedy(json->fault, SET_TEXT("records", array));
        return refuse_path(self, phrase(json->memory,
                                        "but \"%s\" is an array, and a path leads only through objects; "
                                        "take that array as the records, or flatten it first",
                                        array));
    }
    record_paths_take(self->paths, json);
    return true;
}

static bool read_rows(json_document *self, const char *piece, size_t length) {
    json_parser *json = &self->json;
    json_feed(json, piece, length);
    for (json->in_table = true; json_next(json); json->in_table = true) {
        if (!self->rows) {
            if (!take_outside_rows(self)) return false;
            continue;
        }
        if (!self->rows->take(self->rows, json)) return false;
        if (json->depth < self->rows_depth) self->rows = NULL;
    }
    return json->fault->code == PROBLEM_NONE;
}

static bool finish_rows(json_document *self) {
    if (!json_finish(&self->json)) return false;
    if (self->has_rows) return true;
    refuse_path(self, "but the JSON has no such key");
    record_paths_suggest(self->paths, self->json.fault);
    return false;
}

/* ---- Columns ---- */

static bool has_array_of_records(const record_paths *paths) {
    for (size_t i = 0; i < paths->count; i++)
        if (paths->found[i].is_array) return true;
    return false;
}

static bool refuse_columns(json_document *self) {
    problem *fault = self->json.fault;
    if (fault->code == PROBLEM_NONE && self->columns_fault.code != PROBLEM_NONE) *fault = self->columns_fault;
    problem_record(fault, PROBLEM_MISSING_FIELD, "/records", "the rows are not the whole of the file");
    record_paths_end(self->paths, &self->scout);
    record_paths_suggest(self->paths, fault);
    return false;
}

static bool read_columns(json_document *self, const char *piece, size_t length) {
    bool is_searching = json_offset(&self->scout) < RECORD_SEARCH_BYTES && self->scout_fault.code == PROBLEM_NONE;
    if (is_searching) json_feed(&self->scout, piece, length);
    while (is_searching && json_next(&self->scout)) record_paths_take(self->paths, &self->scout);
    if (self->columns_fault.code == PROBLEM_NONE) {
        json_parser *json = &self->json;
        problem *fault = json->fault;
        json->fault = &self->columns_fault;
        json_feed(json, piece, length);
        while (json_next(json) && self->rows->take(self->rows, json)) continue;
        json->fault = fault;
    }
    return is_searching || self->columns_fault.code == PROBLEM_NONE || refuse_columns(self);
}

static bool finish_columns(json_document *self) {
    if (self->columns_fault.code != PROBLEM_NONE || has_array_of_records(self->paths) || !json_finish(&self->json))
        return refuse_columns(self);
    if (held_table_replay(self->columns, self->sink, (bern_stop){0})) return true;
    return self->columns_fault.code != PROBLEM_NONE && refuse_columns(self);
}

/* ---- The reader ---- */

static bool feed(row_reader *base, const char *piece, size_t length) {
    json_document *self = (json_document *)base;
    return (self->columns ? read_columns : read_rows)(self, piece, length) && !arena_exhausted(self->json.memory);
}

static bool finish(row_reader *base) {
    json_document *self = (json_document *)base;
    return self->columns ? finish_columns(self) : finish_rows(self);
}

row_reader *json_document_reader_new(row_sink *sink, const char *path, arena *memory, problem *fault) {
    json_document *self = arena_zeroed(memory, 1, sizeof *self);
    if (!self) return NULL;
    self->base = (row_reader){.feed = feed, .finish = finish};
    self->sink = sink;
    self->paths = record_paths_new(memory);
    json_start(&self->json, memory, fault);
    if (path) {
        self->path = path + (*path == '.'); /* as jq writes a path */
        return self->paths ? &self->base : NULL;
    }
    self->columns_fault.memory = self->scout_fault.memory = fault->memory;
    json_start(&self->scout, memory, &self->scout_fault);
    self->scout.in_table = true;
    self->rows = held_table_reader(&self->columns, "/data", false, NULL, memory, &self->columns_fault);
    return self->paths && self->rows ? &self->base : NULL;
}

void json_document_explain_refusal(const row_reader *reader) {
    const value_reader *rows = ((const json_document *)reader)->streamed;
    if (rows) streamed_rows_explain_refusal(rows);
}
