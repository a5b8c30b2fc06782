/* The scan of numbers such as -12.5 that each fit a word of eight bytes, one in each lane. Its first byte is the
 * lowest. The digits are a whole number under 10^8, so one division by a power of ten rounds correctly. */
#include "formats/scans/value_scan.h"

typedef uint64_t words __attribute__((vector_size(LANES)));
typedef double doubles __attribute__((vector_size(LANES)));
enum { WORDS = LANES / sizeof(uint64_t) };

/* Eight digits from 0 to 9. Each step joins neighbouring lanes, and the last puts the result in the fraction of 2^52.
 */
INLINE doubles value_of_digits(words digits) {
    typedef uint16_t pairs __attribute__((vector_size(LANES)));
    typedef uint32_t fours __attribute__((vector_size(LANES)));
    words halves = (words)((fours)((pairs)digits * (10 << 8 | 1) >> 8) * (100 << 16 | 1) >> 16);
    words joined = (words)((fours)halves * 10000) << 32 >> 32;
    return (doubles)((joined + (halves >> 32)) | UINT64_C(0x433) << 52) - 0x1p52;
}

/* Each number is its digits, without the point, over the digits of a power of ten. */
typedef struct {
    words digits, power, sign;
} word_parts;

/* Returns a mask of bytes, with some bit set for each word that JSON would not take as a number. */
INLINE uint64_t split_words(words text, words length, word_parts *out) {
    const uint64_t last_byte = UINT64_C(1) << 56;
    words negative = (words)((text & 0xff) == '-');
    length += negative;
    text = (text ^ EACH_BYTE('0')) >> (negative & 8);
    words first = text & 0xff, second = text >> 8 & 0xff;
    words digits = text << ((64 - 8 * length) & 63); /* zeros now lead it */
    words point = (((digits + EACH_BYTE(0x80 - 10)) | digits) & EACH_BYTE(0x80)) >> 7;
    words point_byte = (point << 8) - point, has_point = (words)(point != 0), before = (point - 1) & has_point;
    *out = (word_parts){.digits = (digits & before) << 8 | (digits & ~(before | point_byte)),
                        .power = point | (~has_point & last_byte),
                        .sign = negative << 63};
    words leading_zero = (words)(first == 0) & (words)(second < 10) & (words)(length > 1);
    words faults = (words)(length - 1 >= 8) | (words)(first >= 10) | leading_zero | (point & (point - 1)) |
                   (point & last_byte) | ((digits ^ EACH_BYTE('.' ^ '0')) & point_byte);
    return lanes_below(each_lane(0), (bytes)faults);
}

INLINE words quotient_of(const word_parts *parts) {
    return (words)(value_of_digits(parts->digits) / value_of_digits(parts->power)) | parts->sign;
}

/* In two loops, since one would be too long a chain for the CPU to overlap its rounds. */
static TARGET size_t scan_short_numbers(const uint64_t *texts, const uint64_t *lengths, size_t count, double *values) {
    word_parts parts[NUMBER_BATCH / WORDS];
    for (size_t at = 0; at < count; at += WORDS) {
        uint64_t faults = split_words((words)load((const char *)(texts + at)),
                                      (words)load((const char *)(lengths + at)), &parts[at / WORDS]);
        if (faults == 0) continue;
        size_t fault = at + (size_t)__builtin_ctzll(faults) / sizeof(uint64_t);
        if (fault < count) count = fault;
    }
    size_t at = 0;
    for (; count - at >= WORDS; at += WORDS) {
        words quotients = quotient_of(&parts[at / WORDS]);
        memcpy(values + at, &quotients, sizeof quotients);
    }
    if (at < count) {
        words quotients = quotient_of(&parts[at / WORDS]);
        memcpy(values + at, &quotients, (count - at) * sizeof *values);
    }
    return count;
}
