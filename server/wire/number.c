#include "wire/number.h"

#include <math.h>
#include <string.h>

#include "wire/decimal.h"

static const uint64_t powers_of_ten[] = {1,    10,   100,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                         1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};

/* 1233 / 4096 is just over log10(2). */
static int digit_count(uint64_t value) {
    int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return guess + ((value | 1) >= powers_of_ten[guess]);
}

/* The eight digits of a value below 1e8, one a byte, the first in the lowest. Each line halves the digits in every
 * lane of the word at once; the multiplications and shifts divide by 100 and by 10. */
static uint64_t eight_digits(uint64_t value) {
    uint64_t fours = value / 10000 | value % 10000 << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return (tens | (twos - 10 * tens) << 8) + 0x3030303030303030;
}

static char *put_digits(char *text, uint64_t value, int count) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits are stored a word at a time");
    uint64_t word = eight_digits(value) >> 8 * (8 - count);
    memcpy(text, &word, sizeof word);
    return text + count;
}

/* Writes `value` as `count` digits, with zeros in front. */
static char *print_digits(char *text, uint64_t value, int count) {
    const uint64_t group = powers_of_ten[8];
    if (count > 16) text = put_digits(text, value / group / group, count - 16), count = 16;
    if (count > 8) text = put_digits(text, value / group % group, count - 8), count = 8;
    return put_digits(text, value % group, count);
}

char *count_print(char *text, uint64_t count) { return print_digits(text, count, digit_count(count)); }

/* Writes the digits with a point after the first `whole` of them, unless that is all of them. */
static char *print_with_point(char *text, uint64_t digits, int count, int whole) {
    print_digits(text + 1, digits, count);
    for (int i = 0; i < whole; i++) text[i] = text[i + 1];
    text[whole] = '.';
    return text + count + (whole < count);
}

char *number_print(char *text, double value) {
    if (value == 0) return count_print(text, 0);
    if (value < 0) *text++ = '-';
    decimal shortest = decimal_shortest(fabs(value));
    int count = digit_count(shortest.digits), whole = count + shortest.exponent;
    if (whole > 16 || whole < -5) {
        text = print_with_point(text, shortest.digits, count, 1);
        *text++ = 'e';
        if (whole < 1) *text++ = '-';
        return count_print(text, (uint64_t)(whole < 1 ? 1 - whole : whole - 1));
    }
    if (whole >= count) return print_digits(text, shortest.digits * powers_of_ten[shortest.exponent], whole);
    if (whole > 0) return print_with_point(text, shortest.digits, count, whole);
    memset(text, '0', 8);
    text[1] = '.';
    return print_digits(text + 2 - whole, shortest.digits, count);
}

printed_number number_text(double value) {
    printed_number printed;
    if (isfinite(value))
        *number_print(printed.text, value) = '\0';
    else
        *stpncpy(printed.text, isnan(value) ? "NaN" : value < 0 ? "-Infinity" : "Infinity", 10) = '\0';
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
    for (; text < end && (*text | 0x20) != 'e'; text++) {
        if (*text == '.' || *text == ',') past_point = true;
        if (*text < '0' || *text > '9') continue;
        decimals += past_point;
        zeros = *text == '0' ? zeros + 1 : 0;
        is_zero &= *text == '0';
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
