#include "wire/number.h"

#include <math.h>
#include <string.h>

#include "wire/decimal.h"

enum { EIGHT_PLACES = 100000000 };

/* 1233 / 4096 is just over log10(2). */
static int digit_count(uint64_t value) {
    int guess = (64 - __builtin_clzll(value | 1)) * 1233 >> 12;
    return guess + ((value | 1) >= powers_of_ten[guess]);
}

/* The eight digits of a value below 1e8, one a byte, the first in the lowest. Each line halves the digits in every
 * lane of the word at once; the multiplications and shifts divide by 100 and by 10. */
static inline uint64_t eight_digits(uint32_t value) {
    uint64_t fours = value / 10000 | (uint64_t)(value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return (tens | (twos - 10 * tens) << 8) + 0x3030303030303030;
}

static inline void put_word(char *text, uint64_t word) {
    _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "digits are stored a word at a time");
    memcpy(text, &word, sizeof word);
}

char *count_print(char *text, uint64_t count) {
    int length = 8;
    if (count >= EIGHT_PLACES)
        text = count_print(text, count / EIGHT_PLACES);
    else
        length = digit_count(count);
    put_word(text, eight_digits(count % EIGHT_PLACES) >> 8 * (8 - length));
    return text + length;
}

/* Writes the `count` digits and then zeros, 17 in all, which takes no branch on how many there are. */
static inline void put_significand(char *text, uint64_t digits, int count) {
    digits *= powers_of_ten[17 - count];
    uint32_t first_nine = (uint32_t)(digits / EIGHT_PLACES);
    text[0] = (char)('0' + first_nine / EIGHT_PLACES);
    put_word(text + 1, eight_digits(first_nine % EIGHT_PLACES));
    put_word(text + 9, eight_digits(digits % EIGHT_PLACES));
}

/* Puts a point after the first `whole` digits, unless that is all of them. */
static inline char *insert_point(char *text, int count, int whole) {
    if (whole >= count) return text + whole;
    memmove(text + whole + 1, text + whole, 16);
    text[whole] = '.';
    return text + count + 1;
}

char *number_print(char *text, double value) {
    if (value == 0) return count_print(text, 0);
    *text = '-';
    text += value < 0;
    decimal shortest = decimal_shortest(fabs(value));
    int count = digit_count(shortest.digits), whole = count + shortest.exponent;
    if (whole <= 0 && whole >= -5) {
        put_word(text, eight_digits(0));
        text[1] = '.';
        put_significand(text + 2 - whole, shortest.digits, count);
        return text + 2 - whole + count;
    }
    put_significand(text, shortest.digits, count);
    if (whole > 0 && whole <= 16) return insert_point(text, count, whole);
    text = insert_point(text, count, 1);
    *text++ = 'e';
    if (whole < 1) *text++ = '-';
    return count_print(text, (uint64_t)(whole < 1 ? 1 - whole : whole - 1));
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
