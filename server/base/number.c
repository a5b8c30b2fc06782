#include "base/number.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/decimal.h"

enum { MOST_DIGITS = 17, MOST_LEADING_ZEROS = 5 };
static const double EXPONENT_FROM = 1e16;

char *count_print(char *text, uint64_t count) { return decimal_print_digits(text, count); }

/* Splits a number under 10^8 into halves, then pairs, then digits, with the parts side by side in one word. Each
 * division is a multiplication: x / 100 = 10486 x >> 20 for x < 10^4, and x / 10 = 103 x >> 10 for x < 100. */
static void put_eight_digits(char *text, uint64_t number) {
    uint64_t halves = number / 10000 | number % 10000 << 32;
    uint64_t hundreds = halves * 10486 >> 20 & 0x0000007f0000007f;
    uint64_t pairs = hundreds | (halves - 100 * hundreds) << 16;
    uint64_t tens = pairs * 103 >> 10 & 0x000f000f000f000f;
    uint64_t digits = htole64(tens | (pairs - 10 * tens) << 8 | 0x3030303030303030);
    memcpy(text, &digits, sizeof digits);
}

/* Writes the `count` digits and zeros after them, 17 in all, which takes no branch. */
static char *put_digits(char *text, uint64_t digits, int count) {
    uint64_t padded = digits * powers_of_ten[MOST_DIGITS - count], upper = padded / 100000000;
    text[0] = (char)('0' + upper / 100000000);
    put_eight_digits(text + 1, upper % 100000000);
    put_eight_digits(text + 9, padded % 100000000);
    return text + count;
}

/* 1233 / 4096 is log10(2), so the bits give the count or one less. */
static int digit_count(uint64_t digits) {
    int least = (64 - __builtin_clzll(digits)) * 1233 >> 12;
    return least + (digits >= powers_of_ten[least]);
}

char *number_print(char *text, double value) {
    *text = '-';
    text += value < 0;
    value = fabs(value);
    uint64_t whole_part = value < EXPONENT_FROM ? (uint64_t)(int64_t)value : 0;
    if ((double)(int64_t)whole_part == value) return count_print(text, whole_part);
    decimal shortest = decimal_shortest(value);
    int count = digit_count(shortest.digits), before_point = count + shortest.exponent;
    if (before_point <= 0 && -before_point <= MOST_LEADING_ZEROS) {
        memset(text, '0', strlen("0.") + MOST_LEADING_ZEROS);
        text[1] = '.';
        return put_digits(text + strlen("0.") - before_point, shortest.digits, count);
    }
    char *end = put_digits(text + 1, shortest.digits, count); /* what stands before the point then moves left */
    if (whole_part > 0) {
        *count_print(text, whole_part) = '.';
        return end;
    }
    text[0] = text[1];
    text[1] = '.';
    end -= count == 1;
    *end++ = 'e';
    if (before_point < 1) *end++ = '-';
    return count_print(end, (uint64_t)abs(before_point - 1));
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
