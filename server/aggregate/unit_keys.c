#include "aggregate/unit_keys.h"

#include <math.h>

#include "base/sizes.h"
#include "base/text.h"
#include "table/keys.h"

/* Some texts are identifiers only in quotes, such as "NA". They are salted, so that the bare text does not find them.
 */
enum { SALT_ORDINARY, SALT_QUOTED };

static void key_of_number(double number, unit_key *key) {
    printed_number printed = number_text(number);
    key_of_name(printed.text, strlen(printed.text), SALT_ORDINARY, key);
}

/* The hash is inlined, since for a short name a call is much of its cost. */
__attribute__((flatten)) static void keys_of_texts(const cell *cells, size_t count, unit_key *keys) {
    for (size_t row = 0; row < count; row++)
        key_of_name(cells[row].length > 0 ? cells[row].text : "", cells[row].length, SALT_ORDINARY, &keys[row]);
}

static void keys_of_column(const table_column *column, const row_batch *batch, unit_key *keys) {
    const cell *cells = column_cells(column, batch);
    keys_of_texts(cells, batch->count, keys);
    for (size_t row = 0; row < batch->count; row++)
        if (cells[row].form == CELL_NUMBER) key_of_number(cells[row].number, &keys[row]);
}

void unit_keys_as_spelled(column_list columns, const row_batch *batch, unit_key *keys) {
    keys_of_column(columns.items[0], batch, keys);
    for (size_t i = 1; i < columns.count; i++) {
        unit_key parts[BLOCK_ROWS];
        keys_of_column(columns.items[i], batch, parts);
        for (size_t row = 0; row < batch->count; row++) key_extend(&keys[row], &parts[row]);
    }
}

typedef enum { DIGITS_KEPT, DIGITS_MAYBE_LOST, DIGITS_LOST } rounding;

/* A double has no room for the digits of an identifier from 2^53 on, and Excel saves any of twelve digits or more as
 * 1.23457E+11, where R and pandas write "e" and keep fifteen. But 12345e67 is more likely hexadecimal. */
static rounding rounding_of(const cell_text *seen) {
    const char *text = seen->text;
    size_t length = seen->length;
    bool has_point = memchr(text, '.', length) || memchr(text, ',', length);
    bool is_scientific = length > 2 && (text[1] | ' ') == 'e';
    numeral number;
    if (!(has_point || is_scientific || memchr(text, '+', length)) || !numeral_read(text, length, &number) ||
        (number.mark == MARK_NONE && number.formatted))
        return DIGITS_KEPT;
    double size = fabs(number.value);
    const char *plus = memrchr(text + 1, '+', length - 1);
    if (size >= 0x1p53 && (has_point || plus || (is_scientific && size < 1e20))) return DIGITS_LOST;
    return plus && has_point && size >= (plus[-1] == 'E' ? 1e11 : 1e15) ? DIGITS_MAYBE_LOST : DIGITS_KEPT;
}

static bool decode_part(table_column *column, row_batch *batch, size_t row, unit_key *key) {
    cell_text seen;
    if (!column_look(column, batch, row, &seen)) return false;
    if (label_is_missing(column, &seen)) {
        int32_t meaning = column_missing_meaning(column, seen.marker, seen.text, seen.length);
        if (meaning == MEANING_REFUSED) return batch_stop_at(batch, row);
        column_leave_out(column, batch, row, meaning);
        return false;
    }
    if (!label_check(column, batch, row, &seen)) return false;
    rounding digits = seen.form == CELL_NUMBER ? DIGITS_KEPT : rounding_of(&seen);
    if (digits == DIGITS_LOST || (digits == DIGITS_MAYBE_LOST && seen.form == CELL_BARE))
        return column_refuse(column, batch, row, PROBLEM_INVALID_VALUE,
                             phrase(column->source->memory,
                                    "is %s, a long identifier that was saved as a rounded number, so different units "
                                    "would count as one; export the column as text%s",
                                    cell_shown(column, &seen),
                                    digits == DIGITS_LOST ? "" : ", or put the cell in quotes if it is exact"));
    folded_text name;
    bool needs_quotes = seen.marker != NOT_MISSING || digits == DIGITS_MAYBE_LOST;
    if (!label_key(seen.text, seen.length, true, &name)) return batch_stop_at(batch, row);
    key_of_name(name.text, name.length, needs_quotes ? SALT_QUOTED : SALT_ORDINARY, key);
    return true;
}

/* Whether decode_part would accept the text as it stands: it has only ASCII from "0" on, and hyphens, and is neither a
 * marker nor a number with an exponent. A fixed number of places compiles to a few vector steps. */
static bool is_plain_identifier(const table_column *column, const cell *value) {
    if (value->form > CELL_QUOTED || value->length == 0 || value->length > CELL_READABLE) return false;
    const unsigned char *text = (const unsigned char *)value->text;
    unsigned char length = (unsigned char)value->length, is_odd = 0;
    for (unsigned char i = 0; i < (unsigned char)CELL_READABLE; i++)
        is_odd |= (i < length) & ((unsigned char)(text[i] - '0') > '~' - '0') & (text[i] != '-');
    return !is_odd && (text[1] | ' ') != 'e' &&
           marker_of(&column->source->markers, value->text, length, column->exact) == NOT_MISSING;
}

bool unit_key_decoded(column_list columns, row_batch *batch, size_t row, unit_key *key) {
    if (columns.count == 1 && is_plain_identifier(columns.items[0], &column_cells(columns.items[0], batch)[row]))
        return true;
    bool is_whole = decode_part(columns.items[0], batch, row, key);
    for (size_t i = 1; i < columns.count && row < batch->count; i++) {
        unit_key part;
        is_whole = decode_part(columns.items[i], batch, row, &part) && is_whole;
        if (is_whole) key_extend(key, &part);
    }
    return is_whole;
}

size_t unit_name_in(column_list columns, row_batch *batch, size_t row, char name[UNIT_NAME_BYTES]) {
    char *at = name, *end = name + UNIT_NAME_BYTES;
    for (size_t i = 0; i < columns.count && end - at > (ptrdiff_t)strlen(" / "); i++) {
        cell_text seen;
        if (!column_look(columns.items[i], batch, row, &seen)) break;
        if (i > 0) at = mempcpy(at, " / ", strlen(" / "));
        at = mempcpy(at, seen.text, lesser(seen.length, (size_t)(end - at)));
    }
    const uint8_t *cut_character = u8_check((const uint8_t *)name, (size_t)(at - name));
    return (size_t)((cut_character ? (const char *)cut_character : at) - name);
}
