#include "wire/option.h"

#include <string.h>

#include "wire/text.h"

/* cJSON's own allocator is process-wide and takes no context, so items are made here, in the arena, and only linked and
 * read through cJSON. `text` must last as long as the arena. */
static cJSON *new_item(arena *memory, int type, char *text) {
    cJSON *item = arena_alloc(memory, sizeof *item);
    if (item) *item = (cJSON){.type = type, .valuestring = text};
    return item;
}

static cJSON *new_scalar(problem *fault, const char *name, int type, const char *text, size_t length) {
    if (length > MAX_TOKEN_BYTES) {
        problem_record(fault, PROBLEM_TOO_LARGE, pointer_to_field(fault->memory, name),
                       "%s is too long: one number or name may take %d bytes (1 KiB)", name, MAX_TOKEN_BYTES);
        return NULL;
    }
    char *copy = arena_text(fault->memory, text, length);
    return copy ? new_item(fault->memory, type, copy) : NULL;
}

static cJSON *item_of_token(const option_reader *reader, json_parser *json) {
    const json_token *token = &json->token;
    switch (token->kind) {
    case JSON_OBJECT:
        return new_item(json->fault->memory, cJSON_Object, NULL);
    case JSON_ARRAY:
        return new_item(json->fault->memory, cJSON_Array, NULL);
    case JSON_NULL:
        return new_item(json->fault->memory, cJSON_NULL, NULL);
    case JSON_LONG_STRING:
        return new_scalar(json->fault, reader->name, cJSON_String, "", MAX_TOKEN_BYTES + 1);
    default:
        return new_scalar(json->fault, reader->name, token->kind == JSON_STRING ? cJSON_String : cJSON_Raw, token->text,
                          token->length);
    }
}

static bool add_to_parent(option_reader *reader, problem *fault, cJSON *item) {
    cJSON *parent = reader->open[reader->depth - 1].item;
    if (++reader->open[reader->depth - 1].size > MAX_POINTS)
        return refuse(fault, PROBLEM_TOO_LARGE, pointer_to_field(fault->memory, reader->name),
                      "%s may list %d values; split the request", reader->name, MAX_POINTS);
    return cJSON_IsArray(parent) ? cJSON_AddItemToArray(parent, item)
                                 : cJSON_AddItemToObjectCS(parent, reader->key, item);
}

static bool take(value_reader *self, json_parser *json) {
    option_reader *reader = (option_reader *)self;
    json_kind kind = json->token.kind;
    if (kind == JSON_OBJECT_END || kind == JSON_ARRAY_END) {
        reader->depth--;
        return true;
    }
    if (kind == JSON_KEY) {
        reader->key = arena_text(json->fault->memory, json->token.text, json->token.length);
        return reader->key != NULL;
    }
    cJSON *item = item_of_token(reader, json);
    if (!item || (reader->depth > 0 && !add_to_parent(reader, json->fault, item))) return false;
    if (reader->depth == 0) reader->value = item;
    if (kind == JSON_OBJECT || kind == JSON_ARRAY) {
        reader->open[reader->depth].item = item;
        reader->open[reader->depth++].size = 0;
    }
    return true;
}

void option_reader_start(option_reader *reader, const char *name) {
    reader->base.take = take;
    reader->name = name;
    reader->depth = 0;
}

static cJSON *trimmed_scalar(problem *fault, const char *name, const char *text, const char *end) {
    while (text < end && *text == ' ') text++;
    while (text < end && end[-1] == ' ') end--;
    return new_scalar(fault, name, cJSON_Raw, text, (size_t)(end - text));
}

static bool check_query_text(problem *fault, const char *name, const char *text, size_t length) {
    return is_plain_text(text, length) ||
           refuse(fault, PROBLEM_INVALID_VALUE, pointer_to_field(fault->memory, name),
                  "%s in the query string must be percent-encoded UTF-8, with no %%00", name);
}

cJSON *option_from_query(problem *fault, const char *name, const char *text, size_t length) {
    return check_query_text(fault, name, text, length) ? new_scalar(fault, name, cJSON_Raw, text, length) : NULL;
}

bool option_add_from_query(problem *fault, const char *name, const char *text, size_t length, bool split,
                           cJSON **list) {
    if (!check_query_text(fault, name, text, length)) return false;
    if (!*list) *list = new_item(fault->memory, cJSON_Array, NULL);
    if (!split)
        return cJSON_AddItemToArray(*list, new_item(fault->memory, cJSON_Raw, arena_text(fault->memory, text, length)));
    for (const char *end = text + length, *comma;; text = comma + 1) {
        comma = memchr(text, ',', (size_t)(end - text));
        if (!cJSON_AddItemToArray(*list, trimmed_scalar(fault, name, text, comma ? comma : end))) return false;
        if (!comma) return true;
    }
}
