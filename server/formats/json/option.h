/* The value of a field that is not bulk data, as a cJSON tree in the request's arena. cJSON parses it from the tokens
 * that our tokenizer has checked, so that one grammar holds for the whole body. A number, true or false is bare text,
 * as a value from the query string is: the field decides what such text means. */
#ifndef FORMATS_JSON_OPTION_H
#define FORMATS_JSON_OPTION_H

#include <cjson/cJSON.h>

#include "formats/json/json.h"

typedef struct {
    value_reader base;
    const char *name;
    cJSON *value; /* complete after the last token */
    writer checked;
    size_t scalars, containers;
} option_reader;

/* Start the first time from a zeroed reader. It keeps its buffer from one option to the next. */
void option_reader_start(option_reader *reader, arena *memory, const char *name);

/* The text of a scalar; NULL for null, an array and an object. */
char *option_text(const cJSON *item);
/* Whether it is a scalar that had no quotes. */
bool option_is_bare(const cJSON *item);

typedef struct {
    const cJSON *tree;
    bool from_query;
} option;

/* A parameter of the query string, as bare text. NULL if it is refused. */
cJSON *option_from_query(arena *memory, problem *fault, const char *name, const char *text, size_t length);
/* Adds a parameter to the array `*list`, which may be NULL yet: as one item or, with `split`, one between each two
 * commas. */
bool option_add_from_query(arena *memory, problem *fault, const char *name, const char *text, size_t length, bool split,
                           cJSON **list);
/* Adds one whole value to `*container`, which may be NULL yet: under `key` to an object, or with a NULL key to an
 * array. The key is not copied. */
bool option_add_exactly(arena *memory, problem *fault, const char *name, const char *key, const char *text,
                        size_t length, cJSON **container);

#endif
