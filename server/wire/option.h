/* The value of a field that is not bulk data, as a cJSON tree in the request's arena. The tree is built from our own
 * tokens, so that one grammar holds for the whole body. A number, true or false is a raw item that keeps its text, and
 * so is a value from the query string: the field decides what such text means. */
#ifndef WIRE_OPTION_H
#define WIRE_OPTION_H

#include <cjson/cJSON.h>

#include "wire/json.h"

typedef struct {
    value_reader base;
    const char *name;
    cJSON *value; /* complete after the last token */
    const char *key;
    struct {
        cJSON *item;
        size_t size;
    } open[MAX_NESTING];
    unsigned depth;
} option_reader;

void option_reader_start(option_reader *reader, const char *name);

typedef struct {
    const cJSON *tree;
    bool from_query;
} option;

/* A parameter of the query string, as a raw item. NULL if it is refused. */
cJSON *option_from_query(problem *fault, const char *name, const char *text, size_t length);
/* Adds a parameter to the array `*list`, which may be NULL yet: as one item or, with `split`, one between each two
 * commas. */
bool option_add_from_query(problem *fault, const char *name, const char *text, size_t length, bool split, cJSON **list);

#endif
