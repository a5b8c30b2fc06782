#include "table/total_words.h"

#include <limits.h>
#include <strings.h>

#include "base/sizes.h"

enum { TO_LOWER = 0x20 };

static bool holds_total(cell text) {
    for (size_t at = 0; at + strlen("total") <= text.length; at++)
        if ((text.text[at] | TO_LOWER) == 't' && strncasecmp(text.text + at, "total", strlen("total")) == 0)
            return true;
    return false;
}

total_word total_word_in(const cell *value) {
    static const struct {
        const char *words;
        total_word word;
        bool is_prefix;
    } known[] = {{"total", WORD_TOTAL, false},     {"totals", WORD_TOTAL, false},   {"grand total", WORD_TOTAL, false},
                 {"total:", WORD_TOTAL, true},     {"all", WORD_SUM, false},        {"(all)", WORD_SUM, false},
                 {"overall", WORD_SUM, false},     {"subtotal", WORD_SUM, false},   {"sum", WORD_SUM, false},
                 {"sum ", WORD_AMONG_WORDS, true}, {"all ", WORD_AMONG_WORDS, true}};
    cell text = cell_trimmed(*value);
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        size_t length = strlen(known[i].words);
        bool fits = known[i].is_prefix ? text.length >= length : text.length == length;
        if (fits && strncasecmp(text.text, known[i].words, length) == 0) return known[i].word;
    }
    return holds_total(text) ? WORD_AMONG_WORDS : WORD_NONE;
}

/* ---- Quick filters ---- */

/* What a cell's first byte, and its second, may be part of. */
enum {
    STARTS_SPACE = 1,
    STARTS_MARKER = 2,
    STARTS_ALL = 4,
    STARTS_BRACKETED_ALL = 8,
    STARTS_SUM = 16,
    STARTS_OVERALL = 32
};
static const unsigned char may_start[UCHAR_MAX + 1] = {
    ['\t'] = STARTS_SPACE,        ['\n'] = STARTS_SPACE, ['\r'] = STARTS_SPACE, [' '] = STARTS_SPACE,
    [0xc2] = STARTS_SPACE,        [0xe2] = STARTS_SPACE, [0xef] = STARTS_SPACE, ['n'] = STARTS_MARKER,
    ['N'] = STARTS_MARKER,        ['#'] = STARTS_MARKER, ['<'] = STARTS_MARKER, ['\\'] = STARTS_MARKER,
    ['.'] = STARTS_MARKER,        ['?'] = STARTS_MARKER, ['a'] = STARTS_ALL,    ['A'] = STARTS_ALL,
    ['('] = STARTS_BRACKETED_ALL, ['s'] = STARTS_SUM,    ['S'] = STARTS_SUM,    ['o'] = STARTS_OVERALL,
    ['O'] = STARTS_OVERALL};
static const unsigned char may_follow[UCHAR_MAX + 1] = {
    ['l'] = STARTS_ALL, ['L'] = STARTS_ALL, ['a'] = STARTS_BRACKETED_ALL, ['A'] = STARTS_BRACKETED_ALL,
    ['u'] = STARTS_SUM, ['U'] = STARTS_SUM, ['v'] = STARTS_OVERALL,       ['V'] = STARTS_OVERALL};

static inline const char *text_of(const cell *value) {
    static const char nothing[CELL_READABLE] = "";
    return value->length > 0 ? value->text : nothing;
}

static inline bool starts_with(const char *text, const char *lower_case) {
    uint32_t word;
    memcpy(&word, text, sizeof word);
    word |= TO_LOWER * 0x01010101U;
    return memcmp(&word, lower_case, strlen(lower_case)) == 0;
}

size_t rows_that_may_say_total(const cell *cells, size_t count, uint16_t *rows) {
    size_t found = 0;
    for (size_t row = 0; row < count; row++) {
        const char *text = text_of(&cells[row]);
        if (starts_with(text, "tota") || starts_with(text, "gran") || may_start[(unsigned char)*text] & STARTS_SPACE)
            rows[found++] = (uint16_t)row;
    }
    return found;
}

enum { PLACES_A_LOOK = 16, LONGEST_IN_ONE_LOOK = PLACES_A_LOOK + sizeof "tota" - 1 };

/* Whether "to..l" starts at one of sixteen places. The bytes past the cell can only make it true. */
static inline bool may_hold_total(const char *text) {
    typedef char lanes __attribute__((vector_size(16)));
    typedef uint64_t halves __attribute__((vector_size(16)));
    lanes first, second, last;
    memcpy(&first, text, sizeof first);
    memcpy(&second, text + 1, sizeof second);
    memcpy(&last, text + strlen("tota"), sizeof last);
    halves found = (halves)(((first | ' ') == 't') & ((second | ' ') == 'o') & ((last | ' ') == 'l'));
    return (found[0] | found[1]) != 0;
}

/* The last step is aligned to the end of the cell, since a long text has no readable bytes after it. */
static bool long_text_may_hold_total(const char *text, size_t length) {
    for (size_t at = 0; at + LONGEST_IN_ONE_LOOK < length; at += PLACES_A_LOOK)
        if (may_hold_total(text + at)) return true;
    return may_hold_total(text + length - LONGEST_IN_ONE_LOOK);
}

size_t rows_that_may_be_total_or_blank(const cell *cells, size_t count, uint16_t *rows) {
    size_t found = 0;
    for (size_t row = 0; row < count; row++) {
        const unsigned char *text = (const unsigned char *)text_of(&cells[row]);
        uint32_t length = cells[row].length;
        unsigned starts = may_follow[text[1]] | STARTS_SPACE | (length <= LONGEST_USUAL_MARKER ? STARTS_MARKER : 0);
        bool passes = (may_start[text[0]] & starts) | (length == 0 && cells[row].form != CELL_NUMBER) |
                      (length > LONGEST_IN_ONE_LOOK ? long_text_may_hold_total((const char *)text, length)
                                                    : may_hold_total((const char *)text));
        if (__builtin_expect(passes, 0)) rows[found++] = (uint16_t)row;
    }
    return found;
}
