/* The scan of an array of numbers such as -12 and -12.5, or of rows of them. It goes over a batch three times, so that
 * no number waits for the one before: it finds them, joins their digits, and divides by the powers of ten. */
#include "formats/scans/value_scan.h"

enum { NUMBER_BATCH_BYTES = 1 << 15, MOST_DIGITS = 23, MOST_DECIMALS = 20 };

/* Offsets in the text: of each number's first digit, and of what follows its whole part and all of it. */
typedef struct {
    uint16_t firsts[NUMBER_BATCH + 2 * BLOCK], whole_ends[NUMBER_BATCH + 2 * BLOCK], ends[NUMBER_BATCH + 2 * BLOCK];
    uint16_t brackets[2 * NUMBER_BATCH + 2 * BLOCK];
    size_t bracket_count;
} number_places;

/* Each number is (high 10^16 + middle 10^8 + low) / divisor. */
typedef struct {
    int32_t high[NUMBER_BATCH], middle[NUMBER_BATCH], low[NUMBER_BATCH];
    double divisor[NUMBER_BATCH];
} number_parts;

/* The bits that come just after those of a mask, given the last bit of the block before, which it then replaces. */
INLINE uint64_t bits_after(uint64_t mask, uint64_t *carry) {
    uint64_t after = mask << 1 | *carry;
    *carry = mask >> 63;
    return after;
}

/* `text` follows a comma. Returns how many numbers are whole before the first byte that cannot follow the one before
 * it; that may be a few more than `most`. */
INLINE size_t find_numbers(const char *text, const char *last, size_t most, bool in_rows, number_places *places) {
    enum { AT_A_TIME = 4 };
    uint64_t last_digit = 0, last_gap = 1, last_minus = 0, last_zero = 0, last_close = 0, in_whole = 0, faults = 0;
    size_t firsts = 0, whole_ends = 0, ends = 0, brackets = 0;
    for (size_t at = 0; !faults && ends < most && at < NUMBER_BATCH_BYTES && text + at <= last; at += BLOCK) {
        const char *block = text + at;
        uint64_t digits = block_digits(block), commas = block_equal(block, ','), minuses = block_equal(block, '-');
        uint64_t points = block_equal(block, '.'), spaces = block_equal(block, ' ') | block_equal(block, '\n') |
                                                            block_equal(block, '\r') | block_equal(block, '\t');
        uint64_t opens = in_rows ? block_equal(block, '[') : 0, closes = in_rows ? block_equal(block, ']') : 0;
        uint64_t after_digit = bits_after(digits, &last_digit),
                 after_gap = bits_after(commas | spaces | opens, &last_gap);
        uint64_t first = digits & (after_gap | bits_after(minuses, &last_minus));
        uint64_t after_leading_zero = bits_after(first & block_equal(block, '0'), &last_zero);
        uint64_t after_close = bits_after(closes, &last_close);
        /* Adding the first digit to a run of digits carries to the byte after the run. */
        uint64_t sum;
        in_whole = __builtin_add_overflow(digits, first | in_whole, &sum);
        uint64_t whole_end = sum & ~digits, end = after_digit & ~(digits | points);
        faults = ~((digits & ~(after_leading_zero | after_close)) | ((commas | closes) & after_digit) |
                   (commas & after_close) | ((spaces | minuses | opens) & after_gap) | (points & whole_end));
        if (faults) {
            uint64_t through_fault = faults ^ (faults - 1);
            bool ends_number = !in_rows && ends_word(block[__builtin_ctzll(faults)]);
            end &= ends_number ? through_fault : through_fault >> 1;
        }
        firsts = list_bits(places->firsts, firsts, at, first, AT_A_TIME);
        whole_ends = list_bits(places->whole_ends, whole_ends, at, whole_end, AT_A_TIME);
        ends = list_bits(places->ends, ends, at, end, AT_A_TIME);
        if (in_rows) brackets = list_bits(places->brackets, brackets, at, opens | closes, 2);
        if (brackets >= 2 * most) break;
    }
    places->bracket_count = brackets;
    return ends;
}

/* The `count` digits before `end`, of which the last `unmoved` follow any point, in groups of eight. As in join_digits,
 * each step joins neighbouring lanes. It reads one byte more than a window before `end`. */
INLINE void join_window(const char *end, size_t count, size_t unmoved, uint64_t groups[WINDOW / 8]) {
    typedef uint16_t pairs __attribute__((vector_size(WINDOW)));
    typedef uint32_t fours __attribute__((vector_size(WINDOW)));
    static const uint64_t masks[2 * WINDOW / 8] = {
        0, 0, 0, 0, EACH_BYTE(15), EACH_BYTE(15), EACH_BYTE(15), EACH_BYTE(15)};
    pairs text, moved, all, late;
    memcpy(&text, end - WINDOW, WINDOW);
    memcpy(&moved, end - WINDOW - 1, WINDOW);
    memcpy(&all, (const char *)masks + count, WINDOW);
    memcpy(&late, (const char *)masks + unmoved, WINDOW);
    pairs digits = (text & late) | (moved & all & ~late);
    fours joined = (fours)(digits * (10 << 8 | 1) >> 8) * (100 << 16 | 1) >> 16;
    memcpy(groups, &joined, WINDOW);
    UNROLLED for (unsigned i = 0; i < WINDOW / 8; i++) groups[i] = groups[i] * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* Returns how many numbers come before one with too many digits. */
INLINE size_t split_numbers(const char *text, const number_places *places, size_t count, number_parts *parts) {
    static const double divisors[2][MOST_DECIMALS + 1] = {
        {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9, 1e10,
         1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20},
        {-1e0,  -1e1,  -1e2,  -1e3,  -1e4,  -1e5,  -1e6,  -1e7,  -1e8,  -1e9, -1e10,
         -1e11, -1e12, -1e13, -1e14, -1e15, -1e16, -1e17, -1e18, -1e19, -1e20}};
    for (size_t i = 0; i < count; i++) {
        size_t first = places->firsts[i], whole_end = places->whole_ends[i], end = places->ends[i];
        size_t has_point = end != whole_end, decimals = end - whole_end - has_point, digits = end - first - has_point;
        if (__builtin_expect(digits > MOST_DIGITS || decimals > MOST_DECIMALS, 0)) return i;
        uint64_t groups[WINDOW / 8];
        join_window(text + end, digits, decimals + (digits & (has_point - 1)), groups);
        parts->high[i] = (int32_t)groups[1];
        parts->middle[i] = (int32_t)groups[2];
        parts->low[i] = (int32_t)groups[3];
        parts->divisor[i] = divisors[(text + first)[-1] == '-'][decimals];
    }
    return count;
}

/* The quotients, correctly rounded. The digits are exactly `rounded` + `lost`, and a fused multiply-add gives the exact
 * remainder of the first division. So the correction, of under three units in the last place, is right to 2^-50 of a
 * unit and exact at a tie, while any other fraction over 10^20 or less lies 5^-20 / 2 of a unit or more from a tie. */
INLINE void divide_numbers(const number_parts *parts, size_t count, double *restrict values) {
    for (size_t i = 0; i < count; i++) {
        double upper = parts->high[i] * 1e8 + parts->middle[i], low = parts->low[i], divisor = parts->divisor[i];
        double product = upper * 1e8, rounded = product + low;
        double lost = __builtin_fma(upper, 1e8, -product) + (product - rounded + low);
        double quotient = rounded / divisor;
        values[i] = quotient + (__builtin_fma(-quotient, divisor, rounded) + lost) / divisor;
    }
}

/* How many of the first `count` numbers lie in whole rows of that width, each in brackets of its own. */
INLINE size_t numbers_in_rows(const number_places *places, size_t count, size_t width) {
    size_t found = 0;
    for (size_t i = 0; i + 1 < places->bracket_count && found + width <= count; i += 2) {
        if (places->brackets[i] > places->firsts[found] || places->brackets[i + 1] != places->ends[found + width - 1])
            break;
        found += width;
    }
    return found;
}

static TARGET size_t scan_numbers(json_span *span, size_t width, double *values, size_t most) {
    if (span->end - span->at < JSON_ROOM || span->at - span->first < WINDOW || *span->at != ',') return 0;
    if (most > NUMBER_BATCH) most = NUMBER_BATCH;
    const char *text = span->at + 1, *last = span->end - JSON_ROOM;
    number_places places;
    number_parts parts;
    size_t count =
        width ? find_numbers(text, last, most, true, &places) : find_numbers(text, last, most, false, &places);
    if (count > most) count = most;
    if (width) count = numbers_in_rows(&places, count, width);
    count = split_numbers(text, &places, count, &parts);
    if (width) count -= count % width;
    divide_numbers(&parts, count, values);
    if (count > 0) span->at = text + places.ends[count - 1] + (width > 0);
    return count;
}
