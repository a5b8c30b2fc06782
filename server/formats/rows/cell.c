#include "formats/rows/cell.h"

#include <math.h>
#include <unictype.h>

#include "base/limits.h"
#include "base/number.h"
#include "base/sizes.h"
#include "base/text.h"

/* The part of a text that is still to be read. */
typedef struct {
    const char *at, *end;
} span;

/* Both pass over the first of the `texts` that is there, which ends with NULL, and return it. */
static const char *take_first(span *rest, const char *const *texts) {
    for (; *texts && rest->at < rest->end; texts++) {
        if (**texts != *rest->at) continue;
        size_t length = strlen(*texts);
        if ((size_t)(rest->end - rest->at) < length || memcmp(rest->at, *texts, length) != 0) continue;
        rest->at += length;
        return *texts;
    }
    return NULL;
}

static const char *take_last(span *rest, const char *const *texts) {
    for (; *texts; texts++) {
        size_t length = strlen(*texts);
        if ((size_t)(rest->end - rest->at) < length || memcmp(rest->end - length, *texts, length) != 0) continue;
        rest->end -= length;
        return *texts;
    }
    return NULL;
}

static bool is_visible_ascii(char byte) { return byte > ' ' && byte <= '~'; }

/* A byte order mark is left inside files that were joined. */
static bool is_space(ucs4_t character) { return character == 0xfeff || uc_is_property_white_space(character); }

static void trim(span *rest) {
    ucs4_t character;
    while (rest->at < rest->end && !is_visible_ascii(*rest->at)) {
        int length = u8_mbtouc(&character, (const uint8_t *)rest->at, (size_t)(rest->end - rest->at));
        if (!is_space(character)) break;
        rest->at += length;
    }
    while (rest->at < rest->end && !is_visible_ascii(rest->end[-1])) {
        const uint8_t *start = u8_prev(&character, (const uint8_t *)rest->end, (const uint8_t *)rest->at);
        if (!start || !is_space(character)) break;
        rest->end = (const char *)start;
    }
}

cell cell_trimmed(cell value) {
    if (!cell_has_text(value)) return value;
    span rest = {value.text, value.text + value.length};
    trim(&rest);
    return (cell){.text = rest.at, .length = (uint32_t)(rest.end - rest.at), .form = value.form};
}

/* ---- Missing values ---- */

static const char usual_markers[USUAL_MARKERS][LONGEST_USUAL_MARKER + 1] = {"na",   "n/a", "#n/a", "<na>", "nan",
                                                                            "null", "\\n", ".",    "?"};

static void lower_case(const char *text, size_t length, char *lowered) {
    for (size_t i = 0; i < length; i++) lowered[i] = lowered_letter(text[i]);
}

int usual_marker_of(const char *text, size_t length) {
    if (length == 0) return MARKER_EMPTY;
    char lowered[sizeof *usual_markers] = {0};
    if (length >= sizeof lowered || text[length - 1] == '\0') return NOT_MISSING;
    lower_case(text, length, lowered);
    for (size_t i = 0; i < COUNT_OF(usual_markers); i++)
        if (memcmp(lowered, usual_markers[i], sizeof lowered) == 0) return (int)i + 1;
    return NOT_MISSING;
}

/* ---- Outcomes ---- */

outcome outcome_of_word(const char *text, size_t length) {
    static const struct {
        char spelling[6];
        unsigned char meaning;
    } by_length[] = {[2] = {"no", OUTCOME_ZERO}, {"yes", OUTCOME_ONE}, {"true", OUTCOME_ONE}, {"false", OUTCOME_ZERO}};
    if (length == 0) return OUTCOME_MISSING;
    if (length >= COUNT_OF(by_length)) return OUTCOME_INVALID;
    if (length == 1 && (*text == '0' || *text == '1')) return *text == '1' ? OUTCOME_ONE : OUTCOME_ZERO;
    if (is_outcome_letter(text, length)) return lowered_letter(*text) == 't' ? OUTCOME_ONE : OUTCOME_ZERO;
    char lowered[sizeof by_length->spelling] = {0};
    lower_case(text, length, lowered);
    if (length > 1 && memcmp(lowered, by_length[length].spelling, sizeof lowered) == 0)
        return by_length[length].meaning;
    return usual_marker_of(text, length) == NOT_MISSING ? OUTCOME_INVALID : OUTCOME_MISSING;
}

/* ---- Numbers ---- */

static bool take_sign(span *rest, bool *negative, numeral *found) {
    static const char *const signs[] = {"+", "-", "\u2212", NULL};
    const char *sign = take_first(rest, signs);
    if (!sign) return false;
    *negative = sign != signs[0];
    found->formatted |= sign == signs[2];
    return true;
}

static bool is_unit(ucs4_t character) {
    return character == '%' || uc_is_general_category(character, UC_CURRENCY_SYMBOL);
}

/* Both pass over the outermost character and return it, if it is such a sign; or else give 0. */
static ucs4_t take_first_unit(span *rest) {
    ucs4_t character;
    int length = u8_mbtouc(&character, (const uint8_t *)rest->at, (size_t)(rest->end - rest->at));
    if (!is_unit(character)) return 0;
    rest->at += length;
    return character;
}

static ucs4_t take_last_unit(span *rest) {
    ucs4_t character;
    const uint8_t *start = u8_prev(&character, (const uint8_t *)rest->end, (const uint8_t *)rest->at);
    if (!start || !is_unit(character)) return 0;
    rest->end = (const char *)start;
    return character;
}

/* A percent or currency sign, at the start of the text or at its end, unless the number has one already. */
static void take_unit(span *rest, bool at_start, numeral *found) {
    static const char *const lettered[] = {"R$", "US$", "CA$", "NZ$", "HK$",     "MX$",     "A$",
                                           "C$", "CHF", "kr.", "kr",  "z\u0142", "K\u010d", NULL};
    if (rest->at == rest->end || found->percent || found->currency) return;
    const char *outermost = at_start ? rest->at : rest->end - 1;
    if (is_digit(*outermost)) return;
    const char *letters = at_start ? take_first(rest, lettered) : take_last(rest, lettered);
    if (letters) { /* beyond all code points, and by two bytes, so that "kr." is "kr" */
        found->currency = (uint32_t)(unsigned char)letters[0] << 24 | (unsigned char)letters[1];
    } else {
        ucs4_t unit = at_start ? take_first_unit(rest) : take_last_unit(rest);
        if (unit == 0) return;
        found->percent = unit == '%';
        found->currency = found->percent ? 0 : unit;
    }
    found->formatted = true;
    trim(rest);
}

/* Accountants write a debt as ($5.00) or $(5.00). */
static bool take_brackets(span *rest) {
    if (rest->end - rest->at < 2 || rest->at[0] != '(' || rest->end[-1] != ')') return false;
    *rest = (span){rest->at + 1, rest->end - 1};
    return true;
}

static size_t copy_digits(span *rest, char **plain) {
    const char *start = rest->at;
    while (rest->at < rest->end && is_digit(*rest->at)) *(*plain)++ = *rest->at++;
    return (size_t)(rest->at - start);
}

/* Copies the groups that follow a first one of up to three digits: ",234,567" or, as in India, ",23,456". Returns
 * their mark, or NULL after copying nothing. */
static const char *copy_thousands(span *rest, char **plain) {
    static const char *const marks[] = {",", ".", " ", "'", "\u2019", "\u00a0", "\u2009", "\u202f", NULL};
    span ahead = *rest;
    char *copied = *plain;
    const char *mark = take_first(&ahead, marks), *taken = NULL;
    while (mark) {
        size_t digits = copy_digits(&ahead, &copied);
        if (digits == 3) {
            *rest = ahead;
            *plain = copied;
            taken = mark;
        } else if (digits != 2 || *mark != ',' || taken) {
            break;
        }
        mark = take_first(&ahead, (const char *const[]){mark, NULL});
    }
    return taken;
}

static decimal_mark mark_named(char byte) {
    if (byte == '.') return MARK_POINT;
    return byte == ',' ? MARK_COMMA : MARK_NONE;
}

/* Whether the rest is like the .234 of 1.234 or 1.234e5, which is read as a fraction. */
static bool is_lone_group(span rest) {
    const size_t length = strlen(".234"), left = (size_t)(rest.end - rest.at);
    if (left < length || mark_named(rest.at[0]) == MARK_NONE) return false;
    if (!is_digit(rest.at[1]) || !is_digit(rest.at[2]) || !is_digit(rest.at[3])) return false;
    return left == length || rest.at[length] == 'e' || rest.at[length] == 'E';
}

/* Writes the number as C does, with no thousands marks. Returns the end of that, or NULL for what is no number. */
static char *write_plainly(span rest, char *plain, numeral *found) {
    const char *start = rest.at, *thousands = NULL;
    size_t first_digits = copy_digits(&rest, &plain);
    bool may_have_groups = first_digits >= 1 && first_digits <= 3 && *start != '0';
    if (may_have_groups && is_lone_group(rest))
        found->ambiguous = (size_t)(rest.end - rest.at) == strlen(".234");
    else if (may_have_groups)
        thousands = copy_thousands(&rest, &plain);
    if (thousands) found->formatted = true;
    decimal_mark grouping = thousands ? mark_named(*thousands) : MARK_NONE;
    found->mark = grouping == MARK_NONE ? MARK_NONE : other_mark(grouping);
    size_t decimals = 0;
    if (rest.at < rest.end && mark_named(*rest.at) != MARK_NONE) {
        found->mark = mark_named(*rest.at++);
        *plain++ = '.';
        decimals = copy_digits(&rest, &plain);
        if (found->mark == grouping) return NULL;
    }
    if (first_digits + decimals == 0 || (rest.at < rest.end && *rest.at != 'e' && *rest.at != 'E')) return NULL;
    return mempcpy(plain, rest.at, (size_t)(rest.end - rest.at));
}

static bool has_digit(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (is_digit(text[i])) return true;
    return false;
}

bool numeral_read(const char *text, size_t length, numeral *found) {
    char plain[MAX_TOKEN_BYTES];
    span rest = {text, text + length};
    bool negative = false;
    if (length > sizeof plain || !has_digit(text, length)) return false;
    *found = (numeral){0};
    bool in_brackets = take_brackets(&rest);
    bool has_sign = in_brackets || take_sign(&rest, &negative, found);
    take_unit(&rest, true, found);
    if (!has_sign) in_brackets = take_brackets(&rest);
    if (!has_sign && !in_brackets) take_sign(&rest, &negative, found);
    take_unit(&rest, false, found);
    if (in_brackets && !found->currency) return false;
    const char *end = write_plainly(rest, plain, found);
    if (!end || !number_read(plain, (size_t)(end - plain), &found->value) || isinf(found->value)) return false;
    found->whole = number_is_whole(plain, (size_t)(end - plain));
    if (negative || in_brackets) found->value = -found->value;
    if (found->ambiguous) found->as_thousands = (int)lround(1000 * found->value);
    return true;
}
