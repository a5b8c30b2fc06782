/* The scan of records. Each key is first compared with the one that came there last time, and only the wanted values
 * are decoded. As in value_scan.h, NULL leaves the record to the tokenizer. */
#include "wire/json_string.h"
#include "wire/kernel/value_scan.h"
#include "wire/records/cell_reader.h"
#include "wire/records/record_batch.h"

typedef struct {
    record_batch *batch;
    json_extent extent;
    placed_cell *next_cell;
    char *next_text;
} record_scan;

/* ---- Keys ---- */

/* Whether the text is the name of that key, and its closing quote. */
INLINE bool spells_key(const char *text, const char *last, const key_set *set, size_t number) {
    static const uint64_t masks[] = {UINT64_MAX, UINT64_MAX, 0, 0};
    _Static_assert(sizeof masks == (size_t)2 * KEY_HEAD,
                   "any KEY_HEAD bytes of these are a mask for the start of a head");
    const record_key *key = &set->keys[number];
    size_t length = key->length;
    uint64_t got[2], wanted[2], mask[2];
    if (__builtin_expect(length >= KEY_HEAD, 0))
        return key->is_plain && (ptrdiff_t)length <= last - text && text[length] == '"' &&
               memcmp(text, set->names.names[number], length) == 0;
    memcpy(got, text, KEY_HEAD);
    memcpy(wanted, key->head, KEY_HEAD);
    memcpy(mask, (const char *)masks + KEY_HEAD - 1 - length, KEY_HEAD);
    return (((got[0] & mask[0]) ^ wanted[0]) | ((got[1] & mask[1]) ^ wanted[1])) == 0 && key->is_plain;
}

/* Gives the closing quote. */
static TARGET __attribute__((noinline)) const char *look_up_key(const char *text, const char *last, const key_set *set,
                                                                uint32_t *number) {
    string_reach reach = reach_of_string(text, last);
    if (!reach.closed) return NULL;
    char decoded[MAX_TOKEN_BYTES + 1];
    size_t length = (size_t)(reach.at - text);
    size_t found = reach.has_escapes ? names_find(&set->names, decoded, json_unescape(text, length, decoded))
                                     : names_find(&set->names, text, length);
    if (found == NO_NAME) return NULL;
    *number = (uint32_t)found;
    return reach.at;
}

/* ---- Cells ---- */

INLINE const char *scan_text_cell(record_scan *scan, const char *text, cell *value) {
    string_reach reach = reach_of_string(text, scan->extent.last);
    if (!reach.closed) return NULL;
    size_t length = (size_t)(reach.at - text);
    if (reach.has_escapes) {
        if (scan->batch->decoded + BATCH_TEXT_BYTES - scan->next_text <= MAX_TOKEN_BYTES) return NULL;
        length = json_unescape(text, length, scan->next_text);
        text = scan->next_text;
        scan->next_text += length;
    }
    *value = length > MAX_TOKEN_BYTES ? (cell){.form = CELL_TOO_LONG}
                                      : (cell){.text = text, .length = (uint32_t)length, .form = CELL_QUOTED};
    return reach.at + 1;
}

INLINE const char *scan_scalar_cell(record_scan *scan, const char *at, cell *value) {
    if (*at == '"') return scan_text_cell(scan, at + 1, value);
    json_token word;
    at = read_word(at, scan->extent, &word);
    if (at) *value = cell_of_token(&word);
    return at;
}

INLINE bool opens_container(char byte) { return byte == '[' || byte == '{'; }

/* ---- Objects ---- */

// NOLINTBEGIN(misc-no-recursion): no deeper than MAX_NESTING

static TARGET const char *scan_container(record_scan *scan, const char *at, const record_key *key, unsigned depth,
                                         cell *value);

INLINE const char *scan_value(record_scan *scan, json_extent extent, const char *at, const record_key *key,
                              unsigned depth) {
    if (key->slot == NO_SLOT)
        return opens_container(*at) ? scan_container(scan, at, key, depth, NULL) : pass_scalar(at, extent);
    /* The last cell of the batch is kept for the end of the row. */
    if (scan->next_cell == scan->batch->cells + BATCH_CELLS - 1) return NULL;
    placed_cell *placed = scan->next_cell++;
    placed->slot = key->slot;
    return opens_container(*at) ? scan_container(scan, at, key, depth, &placed->value)
                                : scan_scalar_cell(scan, at, &placed->value);
}

/* `at` is its opening brace. */
INLINE const char *scan_object(record_scan *scan, const char *at, key_set *set, unsigned depth) {
    const json_extent extent = scan->extent;
    const uint64_t visit = scan->batch->visit;
    if (at > extent.last) return NULL;
    at = pass_space(at + 1, extent);
    if (*at == '}') return at + 1;
    if (set->names.count == 0) return NULL;
    for (uint32_t *likely = &set->opener;;) {
        if (*at != '"' || ++at > extent.last) return NULL;
        if (__builtin_expect(spells_key(at, extent.last, set, *likely), 1))
            at += set->keys[*likely].length;
        else
            at = look_up_key(at, extent.last, set, likely);
        record_key *key = &set->keys[*likely];
        if (!at || key->seen == visit) return NULL;
        key->seen = visit;
        likely = &key->follower;

        at = pass_colon(at + 1, extent);
        if (at) at = scan_value(scan, extent, at, key, depth);
        if (!at || at > extent.last) return NULL;
        if (*at != ',') {
            at = pass_space(at, extent);
            if (*at != ',') return *at == '}' ? at + 1 : NULL;
        }
        at = pass_space(at + 1, extent);
    }
}

/* An array or an object, inside `depth` others. `value` is NULL unless it is wanted. */
static TARGET __attribute__((noinline)) const char *scan_container(record_scan *scan, const char *at,
                                                                   const record_key *key, unsigned depth, cell *value) {
    if (at > scan->extent.last || depth == MAX_NESTING) return NULL;
    if (value && *at == '[') {
        const char *inside = scan_scalar_cell(scan, pass_space(at + 1, scan->extent), value);
        if (inside) inside = pass_space(inside, scan->extent);
        if (inside && *inside == ']') return inside + 1;
    }
    if (value) *value = (cell){.form = *at == '[' ? CELL_ARRAY : CELL_OBJECT};
    if (*at == '[' || !key->entered || (key->inner && key->inner->spoilt))
        return pass_container(at, scan->extent, depth);
    return key->inner ? scan_object(scan, at, key->inner, depth + 1) : NULL;
}

// NOLINTEND(misc-no-recursion)

/* ---- Records ---- */

/* Whether there is room left for a record as large as those before it. */
INLINE bool batch_has_room(const record_scan *scan) {
    const record_batch *batch = scan->batch;
    return scan->next_cell - batch->cells < BATCH_CELLS / 2 && scan->next_text - batch->decoded < BATCH_TEXT_BYTES / 2;
}

static TARGET size_t scan_records(const char *text, size_t length, record_batch *batch) {
    batch->rows = batch->count = 0;
    if (length < JSON_ROOM) return 0;
    const bool in_lines = batch->in_lines;
    const json_extent extent = {.last = text + length - JSON_ROOM, .line_feed = in_lines ? ' ' : '\n'};
    record_scan scan = {.batch = batch, .extent = extent, .next_cell = batch->cells, .next_text = batch->decoded};
    const char *done = text;
    while (done <= extent.last && batch->position < batch->end_position && batch_has_room(&scan)) {
        const char *at = done;
        if (!in_lines) {
            at = pass_space(at, extent);
            if (*at++ != ',') break;
        }
        if (*at != '\n' || !in_lines) at = pass_space(at, extent);
        if (*at == '\n' && in_lines) {
            done = at + 1;
            batch->position++;
            continue;
        }
        batch->visit++;
        at = *at == '{' ? scan_object(&scan, at, batch->keys, batch->depth + 1) : NULL;
        if (!at) break;
        if (in_lines) {
            if (*at != '\n') at = pass_space(at, extent);
            if (*at++ != '\n') break;
        }
        *scan.next_cell++ = (placed_cell){.slot = END_OF_ROW, .position = batch->position++};
        batch->count = (size_t)(scan.next_cell - batch->cells);
        batch->rows++;
        done = at;
    }
    return (size_t)(done - text);
}
