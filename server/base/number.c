#include "base/number.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"

enum { MOST_WHOLE_DIGITS = 16, MOST_LEADING_ZEROS = 5, DIGIT_ROOM = 24 };

char *count_print(char *text, uint64_t count) { return decimal_print_digits(text, count); }

/* These two move a fixed number of bytes, which takes no call and no branch. `text` starts with the `count` digits. */
static char *put_after_zeros(char *text, int count, int zeros) {
    char digits[DIGIT_ROOM];
    memcpy(digits, text, sizeof digits);
    memset(text, '0', strlen("0.") + MOST_LEADING_ZEROS);
    text[1] = '.';
    text += strlen("0.") + (size_t)zeros;
    memcpy(text, digits, sizeof digits);
    return text + count;
}

static char *put_point_after(char *text, int count, int whole) {
    if (whole >= count) {
        memset(text + count, '0', MOST_WHOLE_DIGITS);
        return text + whole;
    }
    memmove(text + whole + 1, text + whole, MOST_WHOLE_DIGITS);
    text[whole] = '.';
    return text + count + 1;
}

char *number_print(char *text, double value) {
    if (value == 0) return count_print(text, 0);
    if (value < 0) *text++ = '-';
    decimal shortest = decimal_shortest(fabs(value));
    int count = (int)(count_print(text, shortest.digits) - text);
    int whole = count + shortest.exponent; /* digits before the point */
    if (whole <= 0 && -whole <= MOST_LEADING_ZEROS) return put_after_zeros(text, count, -whole);
    if (whole > 0 && whole <= MOST_WHOLE_DIGITS) return put_point_after(text, count, whole);
    text = put_point_after(text, count, 1);
    *text++ = 'e';
    if (whole < 1) *text++ = '-';
    return count_print(text, (uint64_t)abs(whole - 1));
}

printed_number number_text(double value) {
    if (isnan(value)) return (printed_number){"NaN"};
    if (isinf(value)) return value < 0 ? (printed_number){"-Infinity"} : (printed_number){"Infinity"};
    printed_number printed;
    *number_print(printed.text, value) = '\0';
    return printed;
}

bool number_read(const char *text, size_t length, double *value) {
    const char *end = text + length;
    if (length > 1 && text[0] == '+' && text[1] != '-') text++;
    return text < end && decimal_parse(text, end, '.', value) == end && !isnan(*value);
}

bool number_is_whole(const char *text, size_t length) {
    const char *end = text + length;
    /* The number is an integer that does not end in zero, times 10^(exponent + zeros - decimals). */
    long decimals = 0, zeros = 0;
    bool past_point = false, is_zero = true;
    for (; text < end && *text != 'e' && *text != 'E'; text++) {
        if (*text == '.' || *text == ',') past_point = true;
        if (*text < '0' || *text > '9') continue;
        if (past_point) decimals++;
        zeros = *text == '0' ? zeros + 1 : 0;
        if (*text != '0') is_zero = false;
    }
    double exponent = 0;
    if (text < end) number_read(text + 1, (size_t)(end - text - 1), &exponent);
    return is_zero || exponent + (double)(zeros - decimals) >= 0;
}

bool count_read(const char *text, size_t length, uint64_t *count) {
    double value;
    if (!number_read(text, length, &value) || value < 0 || value >= 0x1p53 || !number_is_whole(text, length))
        return false;
    *count = (uint64_t)value;
    return true;
}
