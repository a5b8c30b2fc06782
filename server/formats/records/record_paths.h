/* Follows the tokens of a JSON document, knows the path to each value outside arrays, and notes which of those values
 * hold records: an array of objects, or an object of two or more. */
#ifndef FORMATS_RECORDS_RECORD_PATHS_H
#define FORMATS_RECORDS_RECORD_PATHS_H

#include "formats/json/json.h"

/* A refusal waits for this much more of a document, to say where its records are. */
enum { RECORD_SEARCH_BYTES = 8 << 20 };

typedef struct {
    const char *path; /* keys joined by dots; "." for the document itself */
    uint64_t bytes;
    bool is_array;
} record_path;

typedef struct {
    arena *memory;
    struct path_level {
        size_t path_length; /* NO_PATH inside an array, or past the longest path */
        uint64_t start, objects;
        bool is_array, has_other_values;
    } open[MAX_NESTING + 1]; /* by depth */
    unsigned depth;
    char path[MAX_TOKEN_BYTES + 1];
    size_t path_length;              /* of the value that comes next */
    record_path found[MAX_REMEDIES]; /* the largest, and those first */
    size_t count;
} record_paths;

#define NO_PATH SIZE_MAX

/* For a whole document. NULL when out of memory. */
record_paths *record_paths_new(arena *memory);
/* For the rest of an object that another reader has given up, at the token that `json` has now, which this takes. `key`
 * is that of the member that was being read, or NULL before the first. */
record_paths *record_paths_join(arena *memory, json_parser *json, const char *key);

/* Takes the next token. It may pass over further values inside an array. */
void record_paths_take(record_paths *self, json_parser *json);
/* The path to the value that comes next, which is "" for the document; NULL if it has none. */
const char *record_paths_next(const record_paths *self);
/* Takes what is still open as if it ended here. */
void record_paths_end(record_paths *self, const json_parser *json);

/* Adds what was found to the request's refusal, in words and as remedies. */
void record_paths_suggest(const record_paths *self, problem *fault);

#endif
