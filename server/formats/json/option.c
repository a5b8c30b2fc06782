#include "formats/json/option.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* ---- cJSON's memory ---- */

/* cJSON has one allocator for the process, which takes no context. So a thread names its arena here for the length of
 * a call, and any other use of cJSON gets malloc. */
static _Thread_local arena *current_arena;

static void *allocate(size_t size) { return current_arena ? arena_alloc(current_arena, size) : malloc(size); }

static void deallocate(void *block) {
    if (!current_arena) free(block);
}

static void install_allocator(void) { cJSON_InitHooks(&(cJSON_Hooks){.malloc_fn = allocate, .free_fn = deallocate}); }

static void lend_to_cjson(arena *memory) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_allocator);
    current_arena = memory;
}

/* ---- Scalars ---- */

/* cJSON would round a number to a double, and takes no NaN. So every scalar but null is a string to it, whose first
 * byte says how it was written. */
enum { QUOTED = 'q', BARE = 'b' };

char *option_text(const cJSON *item) { return cJSON_IsString(item) ? cJSON_GetStringValue(item) + 1 : NULL; }

bool option_is_bare(const cJSON *item) { return cJSON_IsString(item) && *cJSON_GetStringValue(item) == BARE; }

/* `marked` has room for the text, and two more bytes. */
static char *mark_text(char *marked, char mark, const char *text, size_t length) {
    marked[0] = mark;
    memcpy(marked + 1, text, length);
    marked[1 + length] = '\0';
    return marked;
}

static bool refuse_length(arena *memory, problem *fault, const char *name) {
    return refuse(fault, PROBLEM_TOO_LARGE, pointer_to_field(memory, name),
                  "%s is too long: one number or name may take %d bytes (1 KiB)", name, MAX_TOKEN_BYTES);
}

/* ---- From a body ---- */

static void copy_key(writer *out, const json_token *token) {
    char name[MAX_TOKEN_BYTES + 1];
    memcpy(name, token->text, token->length);
    name[token->length] = '\0';
    write_key(out, name);
}

static void write_token(writer *out, const json_token *token) {
    char marked[MAX_TOKEN_BYTES + 2];
    switch (token->kind) {
    case JSON_OBJECT:
        write_object(out, NULL);
        break;
    case JSON_ARRAY:
        write_array(out, NULL);
        break;
    case JSON_OBJECT_END:
        write_object_end(out);
        break;
    case JSON_ARRAY_END:
        write_array_end(out);
        break;
    case JSON_KEY:
        copy_key(out, token);
        break;
    case JSON_NULL:
        write_null(out, NULL);
        break;
    default:
        write_text(out, NULL,
                   mark_text(marked, token->kind == JSON_STRING ? QUOTED : BARE, token->text, token->length));
    }
}

/* Each scalar may be boxed in an array of its own, and all of them lie in one list. The limit also keeps the parse
 * short. */
static bool count_token(option_reader *reader, json_parser *json) {
    json_kind kind = json->token.kind;
    if (kind == JSON_OBJECT || kind == JSON_ARRAY)
        reader->containers++;
    else if (kind != JSON_OBJECT_END && kind != JSON_ARRAY_END && kind != JSON_KEY)
        reader->scalars++;
    if (reader->scalars <= MAX_POINTS && reader->containers <= MAX_POINTS + 1) return true;
    return refuse(json->fault, PROBLEM_TOO_LARGE, pointer_to_field(reader->checked.memory, reader->name),
                  "%s may list %d values; split the request", reader->name, MAX_POINTS);
}

/* The text is valid, so this fails only when memory runs out. */
static bool parse(option_reader *reader) {
    writer *checked = &reader->checked;
    lend_to_cjson(checked->memory);
    reader->value = cJSON_ParseWithLength(checked->text, checked->length);
    lend_to_cjson(NULL);
    return reader->value != NULL;
}

static bool take(value_reader *self, json_parser *json) {
    option_reader *reader = (option_reader *)self;
    if (json->token.kind == JSON_LONG_STRING) return refuse_length(reader->checked.memory, json->fault, reader->name);
    if (!count_token(reader, json)) return false;
    write_token(&reader->checked, &json->token);
    return !arena_exhausted(reader->checked.memory) && (reader->checked.depth > 0 || parse(reader));
}

void option_reader_start(option_reader *reader, arena *memory, const char *name) {
    writer emptied = {.memory = memory, .text = reader->checked.text, .capacity = reader->checked.capacity};
    *reader = (option_reader){.base.take = take, .name = name, .checked = emptied};
}

/* ---- From a query string ---- */

static cJSON *bare_item(arena *memory, const char *text, size_t length) {
    char *marked = arena_alloc(memory, length + 2);
    if (!marked) return NULL;
    lend_to_cjson(memory);
    cJSON *item = cJSON_CreateStringReference(mark_text(marked, BARE, text, length));
    lend_to_cjson(NULL);
    return item;
}

static cJSON *new_scalar(arena *memory, problem *fault, const char *name, const char *text, size_t length) {
    if (length <= MAX_TOKEN_BYTES) return bare_item(memory, text, length);
    refuse_length(memory, fault, name);
    return NULL;
}

static cJSON *new_list(arena *memory) {
    lend_to_cjson(memory);
    cJSON *list = cJSON_CreateArray();
    lend_to_cjson(NULL);
    return list;
}

static cJSON *trimmed_scalar(arena *memory, problem *fault, const char *name, const char *text, const char *end) {
    trim_spaces(&text, &end);
    return new_scalar(memory, fault, name, text, (size_t)(end - text));
}

static bool check_query_text(arena *memory, problem *fault, const char *name, const char *text, size_t length) {
    return is_plain_text(text, length) ||
           refuse(fault, PROBLEM_INVALID_VALUE, pointer_to_field(memory, name),
                  "%s in the query string must be percent-encoded UTF-8, with no %%00", name);
}

cJSON *option_from_query(arena *memory, problem *fault, const char *name, const char *text, size_t length) {
    return check_query_text(memory, fault, name, text, length) ? new_scalar(memory, fault, name, text, length) : NULL;
}

bool option_add_from_query(arena *memory, problem *fault, const char *name, const char *text, size_t length, bool split,
                           cJSON **list) {
    if (!check_query_text(memory, fault, name, text, length)) return false;
    if (!*list) *list = new_list(memory);
    if (!split) return cJSON_AddItemToArray(*list, bare_item(memory, text, length));
    for (const char *end = text + length, *comma;; text = comma + 1) {
        comma = memchr(text, ',', (size_t)(end - text));
        if (!cJSON_AddItemToArray(*list, trimmed_scalar(memory, fault, name, text, comma ? comma : end))) return false;
        if (!comma) return true;
    }
}

bool option_add_exactly(arena *memory, problem *fault, const char *name, const char *key, const char *text,
                        size_t length, cJSON **container) {
    cJSON *item = option_from_query(memory, fault, name, text, length);
    if (!item) return false;
    lend_to_cjson(memory);
    if (!*container) *container = key ? cJSON_CreateObject() : cJSON_CreateArray();
    bool added = key ? cJSON_AddItemToObjectCS(*container, key, item) : cJSON_AddItemToArray(*container, item);
    lend_to_cjson(NULL);
    return added;
}
