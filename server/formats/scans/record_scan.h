/* The scan of records. What lies between two values is first compared with what lay there last time, and only the
 * wanted values are decoded. As in value_scan.h, NULL leaves the record to the tokenizer. */
#include "formats/json/json_string.h"
#include "formats/records/cell_reader.h"
#include "formats/records/record_batch.h"
#include "formats/scans/value_scan.h"

typedef struct {
    record_batch *batch;
    json_extent extent;
    placed_cell *next_cell;
    char *next_text;
} record_scan;

/* ---- Keys ---- */

INLINE bool has_lead(const char *text, const likely_key *likely) {
    uint64_t same = 0;
    UNROLLED for (unsigned at = 0; at < LONGEST_LEAD; at += sizeof(glance)) {
        same |= glance_bits(glance_at(text + at) == glance_at(likely->lead + at)) << at;
    }
    return likely->lead_length > 0 && (unsigned)__builtin_ctzll(~same) >= likely->lead_length;
}

/* From `mark`, the brace or comma before a key, to its value. The key becomes the likely one, led from `start`. */
static TARGET __attribute__((noinline)) const char *scan_key(const char *start, const char *mark, json_extent extent,
                                                             const key_set *set, likely_key *likely) {
    const char *quote = pass_space(mark + 1, extent);
    if (*quote != '"') return NULL;
    string_reach reach = reach_of_string(quote + 1, extent.last);
    const char *value = reach.closed ? pass_colon(reach.at + 1, extent) : NULL;
    if (!value) return NULL;
    char decoded[MAX_TOKEN_BYTES + 1];
    size_t length = (size_t)(reach.at - quote - 1);
    if (reach.has_escapes) length = json_unescape(quote + 1, length, decoded);
    size_t number = keys_find(set, likely->key, reach.has_escapes ? decoded : quote + 1, length);
    if (number == NO_NAME) return NULL;
    likely->key = (uint32_t)number;
    likely->lead_length = value - start <= LONGEST_LEAD ? (uint32_t)(value - start) : 0;
    memcpy(likely->lead, start, LONGEST_LEAD);
    return value;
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
    for (likely_key *likely = &set->opener; at && at <= extent.last;) {
        if (has_lead(at, likely)) {
            at = pass_space(at + likely->lead_length, extent);
        } else {
            bool is_first = likely == &set->opener;
            const char *next = pass_space(at + is_first, extent);
            if (*next == '}') return next + 1;
            if (!is_first && *next != ',') return NULL;
            at = scan_key(at, is_first ? at : next, extent, set, likely);
            if (!at) return NULL;
        }
        record_key *key = &set->keys[likely->key];
        if (key->seen == visit) return NULL;
        key->seen = visit;
        likely = &key->follower;
        at = scan_value(scan, extent, at, key, depth);
    }
    return NULL;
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
    if (*at == '[' || !key->entered || (key->inner && key->inner->has_deferred_error))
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
