#include "table/titles.h"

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

row_title title_in(const cell *value) {
    static const struct {
        const char *words;
        row_title title;
        bool is_prefix;
    } titles[] = {
        {"total", TITLE_TOTAL, false},     {"totals", TITLE_TOTAL, false},   {"grand total", TITLE_TOTAL, false},
        {"total:", TITLE_TOTAL, true},     {"all", TITLE_SUM, false},        {"(all)", TITLE_SUM, false},
        {"overall", TITLE_SUM, false},     {"subtotal", TITLE_SUM, false},   {"sum", TITLE_SUM, false},
        {"sum ", TITLE_AMONG_WORDS, true}, {"all ", TITLE_AMONG_WORDS, true}};
    cell text = cell_trimmed(*value);
    for (size_t i = 0; i < COUNT_OF(titles); i++) {
        size_t length = strlen(titles[i].words);
        bool fits = titles[i].is_prefix ? text.length >= length : text.length == length;
        if (fits && strncasecmp(text.text, titles[i].words, length) == 0) return titles[i].title;
    }
    return holds_total(text) ? TITLE_AMONG_WORDS : TITLE_NONE;
}

/* The first bytes of the spaces that cell_trimmed drops. */
static const bool may_start_space[UCHAR_MAX + 1] = {
    [' '] = true, ['\t'] = true, [0xc2] = true, [0xe2] = true, [0xef] = true};

static bool starts_with(const cell *value, const char *lower_case) {
    uint32_t word;
    memcpy(&word, value->text, sizeof word);
    word |= TO_LOWER * 0x01010101U;
    return memcmp(&word, lower_case, strlen(lower_case)) == 0;
}

bool may_say_total(const cell *value) {
    return value->length > 0 &&
           (starts_with(value, "tota") || starts_with(value, "gran") || may_start_space[(unsigned char)*value->text]);
}

/* A fixed number of places compiles to a few vector steps. The bytes past the cell can only make it true. */
bool may_have_title(const cell *value) {
    enum { PLACES = 32 };
    _Static_assert(PLACES + sizeof "total" <= CELL_READABLE, "the look stays within what may be read");
    if (value->length == 0) return false;
    const char *text = value->text;
    unsigned char found = 0;
    for (size_t i = 0; i < PLACES; i++)
        found |= ((text[i] | TO_LOWER) == 't') & ((text[i + 1] | TO_LOWER) == 'o') & ((text[i + 4] | TO_LOWER) == 'l');
    return found || value->length > PLACES || starts_with(value, "all") || starts_with(value, "sum") ||
           starts_with(value, "over") || starts_with(value, "(all") || may_start_space[(unsigned char)*text];
}
