/* The fast path for the numbers of bulk data, in JSON and CSV alike: plain decimals, read eight digits at a time with
 * no branch on their sign or length. Whatever it declines goes to decimal_parse, which would give the same double. */
#ifndef BASE_DECIMAL_SCAN_H
#define BASE_DECIMAL_SCAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#include "base/decimal.h"

enum { DECIMAL_SCAN_ROOM = 56 }; /* bytes that it may read */

#define EACH_BYTE(byte) (UINT64_C(0x0101010101010101) * (byte))

static inline bool has_leading_zero(const char *digits) {
    return (unsigned char)(digits[1] - '0') <= 9 && digits[0] == '0';
}

/* The number that eight digits make, one a byte, the first in the lowest. Each line joins neighbouring lanes. */
static inline uint64_t join_digits(uint64_t word) {
    word = (word * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
    return word * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* Appends a run of up to 24 digits to `number`, modulo 2^64, and returns how many they were. */
static inline __attribute__((always_inline)) size_t append_digits(const char *text, uint64_t *number) {
    static const uint64_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    size_t count = 0;
#pragma GCC unroll 3
    for (; count < 24; count += 8) {
        uint64_t word;
        memcpy(&word, text + count, sizeof word);
        word ^= EACH_BYTE('0');
        uint64_t others = ((word + EACH_BYTE(0x80 - 10)) | word) & EACH_BYTE(0x80);
        if (__builtin_expect(others != 0, 1)) {
            unsigned first = (unsigned)__builtin_ctzll(others); /* the top bit of the first byte that is no digit */
            *number = *number * scales[first / 8] + join_digits(word << 8 << (63 - first));
            return count + first / 8;
        }
        *number = *number * scales[8] + join_digits(word);
    }
    return count;
}

/* Reads a number as far as it goes like -12 or -12.5, with `point` as the decimal mark, and returns that end. The
 * caller must see that what follows, such as an exponent, is no part of it. NULL for any other start, and past 19
 * digits. */
static inline __attribute__((always_inline)) const char *decimal_scan(const char *text, char point, double *value) {
    enum { EXACT_DIGITS = 15, MOST_DIGITS = 19 };
    static const double divisors[2][EXACT_DIGITS + 1] = {
        {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15},
        {-1, -1e1, -1e2, -1e3, -1e4, -1e5, -1e6, -1e7, -1e8, -1e9, -1e10, -1e11, -1e12, -1e13, -1e14, -1e15}};
    size_t negative = *text == '-', whole = 1, decimals = 0;
    const char *start = text + negative;
    uint64_t digits = (unsigned char)*start - (uint64_t)'0';
    if (digits > 9) return NULL;
    if ((unsigned char)(start[1] - '0') <= 9) whole += append_digits(start + 1, &digits);
    const char *end = start + whole;
    if (*end == point) {
        decimals = append_digits(end + 1, &digits);
        if (decimals == 0) return NULL;
        end += 1 + decimals;
    }
    if (__builtin_expect(whole + decimals <= EXACT_DIGITS, 1)) {
        /* Both operands are exact, so the quotient is correctly rounded (Clinger's fast path). */
        *value = (double)(int64_t)digits / divisors[negative][decimals];
        return end;
    }
    if (whole + decimals - (*start == '0') > MOST_DIGITS) return NULL;
    *value = decimal_nearest((decimal){digits, -(int)decimals}) * divisors[negative][0];
    return end;
}

#endif
