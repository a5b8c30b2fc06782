/* How a field is described, and how its value becomes a C value. */
#ifndef API_FRAME_FIELD_VALUE_H
#define API_FRAME_FIELD_VALUE_H

#include "formats/json/option.h"
#include "table/spec.h"

typedef enum {
    KIND_BULK,        /* read by api/call/json_body.c */
    KIND_NUMBER,      /* double, finite */
    KIND_PROBABILITY, /* double, from 0 to 1 */
    KIND_LEVEL,       /* double, strictly between 0 and 1 */
    KIND_COUNT,       /* uint64_t */
    KIND_FLAG,        /* bool */
    KIND_TEXT,        /* const char * */
    KIND_CHOICE,      /* unsigned: its index or, for a list, a bit for each */
    KIND_MAP,         /* text_map: an object, or in a query string a list of name:value */
    KIND_RECORD       /* a struct: an object with all the members, or their values in order */
} field_kind;

typedef struct field {
    const char *name;
    size_t offset, size;
    field_kind kind;
    column_role role;
    bool is_list;                        /* one of those in base/lists.h */
    bool has_default;                    /* so that stating it is the same as leaving the field out */
    const char *(*choice)(size_t index); /* NULL past the last */
    const struct field *members;         /* ends with a NULL name */
    const char *word;                    /* may stand in place of a record, and sets the bool with which that begins */
} field;

/* Whether it is NULL, null or [null]. R's jsonlite "boxes" every scalar in an array of one. */
bool value_is_absent(const cJSON *value);

/* Stores a value that is not absent at the field's offset in `record`. */
bool field_read(arena *memory, problem *fault, const field *description, option value, void *record);

#endif
