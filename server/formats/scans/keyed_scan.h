/* The scan of an object of scalars that are keyed by row number. */
#include "formats/rows/row_numbers.h"
#include "formats/scans/value_scan.h"

/* Up to the next value or key. */
INLINE const char *pass_comma(const char *at, json_extent extent) {
    if (at > extent.last) return NULL;
    if (*at != ',') at = pass_space(at, extent);
    return *at == ',' ? pass_space(at + 1, extent) : NULL;
}

/* Up to the value. */
INLINE const char *scan_row_number(const char *at, json_extent extent, uint64_t *key) {
    if (*at != '"' || at > extent.last) return NULL;
    uint64_t number = 0;
    size_t digits = append_digits(at + 1, &number);
    *key = number;
    return digits > 0 && digits <= ROW_NUMBER_DIGITS && at[1 + digits] == '"' ? pass_colon(at + digits + 2, extent)
                                                                              : NULL;
}

/* Unless it has escapes, or is too long. */
INLINE const char *scan_plain_string(const char *text, json_extent extent, json_token *token) {
    string_reach reach = reach_of_string(text, extent.last);
    *token = (json_token){.kind = JSON_STRING, .text = text, .length = (size_t)(reach.at - text)};
    return reach.closed && !reach.has_escapes && token->length <= MAX_TOKEN_BYTES ? reach.at + 1 : NULL;
}

static TARGET size_t scan_keyed(json_span *span, uint64_t *keys, json_token *values, size_t most) {
    if (span->end - span->at < JSON_ROOM) return 0;
    const json_extent extent = {span->end - JSON_ROOM, '\n'};
    const char *done = span->at;
    size_t count = 0;
    for (; count < most; count++) {
        const char *at = pass_comma(done, extent);
        if (at) at = scan_row_number(at, extent, &keys[count]);
        if (!at) break;
        at = *at == '"' ? scan_plain_string(at + 1, extent, &values[count]) : read_word(at, extent, &values[count]);
        if (!at) break;
        done = at;
    }
    span->at = done;
    return count;
}
