/* The check of a JSON string: its escapes, and its UTF-8. */
#ifndef FORMATS_SCANS_STRING_SCAN_H
#define FORMATS_SCANS_STRING_SCAN_H

#include "formats/scans/block.h"

/* A step of a scan of JSON starts only where this many bytes are left, and so need not look for the end. */
enum { JSON_ROOM = 2 * BLOCK };

/* What the bytes before a block call for in it. */
typedef struct {
    uint64_t escaped, continuations, low_surrogates;
} string_carry;

INLINE uint64_t block_from(const char *block, uint8_t byte) { return ~block_below(block, byte); }

/* The bytes from `first` to `last`, once the bits `set` are set in them. */
INLINE uint64_t block_between(const char *block, uint8_t set, uint8_t first, uint8_t last) {
    uint64_t mask = 0;
    UNROLLED for (unsigned at = 0; at < BLOCK; at += LANES) {
        mask |= lanes_below((load(block + at) | set) - first, each_lane((uint8_t)(last - first + 1))) << at;
    }
    return mask;
}

INLINE uint64_t block_digits(const char *block) { return block_between(block, 0, '0', '9'); }
INLINE uint64_t block_letters(const char *block, uint8_t first, uint8_t last) {
    return block_between(block, 'a' - 'A', first, last);
}

/* The bytes that follow a backslash which is not escaped itself. In a run of backslashes every second one escapes,
 * from the first. Adding the start of a run to it clears it, which tells the runs at even places from those at odd. */
INLINE uint64_t escaped_bytes(uint64_t backslashes, string_carry *carry) {
    const uint64_t even = 0x5555555555555555, first = carry->escaped;
    backslashes &= ~first;
    uint64_t starts = backslashes & ~(backslashes << 1), odd_runs = backslashes & (backslashes + (starts & even));
    uint64_t escaping = backslashes & (even ^ odd_runs);
    carry->escaped = escaping >> 63;
    return escaping << 1 | first;
}

#define ESCAPE_CODE(byte) (((byte) ^ (byte) >> 4) & 15)

/* The bytes but the quote that make an escape of two. */
INLINE uint64_t escape_letters(const char *block) {
    static const uint8_t letters[16] = {[ESCAPE_CODE('\\')] = '\\', [ESCAPE_CODE('/')] = '/', [ESCAPE_CODE('b')] = 'b',
                                        [ESCAPE_CODE('f')] = 'f',   [ESCAPE_CODE('n')] = 'n', [ESCAPE_CODE('r')] = 'r',
                                        [ESCAPE_CODE('t')] = 't'};
    uint64_t mask = 0;
    UNROLLED for (unsigned at = 0; at < BLOCK; at += LANES) {
        bytes text = load(block + at);
        mask |= lanes_equal(text, look_up(letters, ESCAPE_CODE(text))) << at;
    }
    return mask;
}

/* Whether each of the `escaped` bytes is the u of \uXXXX, with the surrogates in pairs. */
INLINE bool are_unicode_escapes(const char *block, uint64_t escaped, string_carry *carry) {
    enum { ESCAPE_LENGTH = 6 };
    uint64_t valid = block_equal(block, 'u');
    UNROLLED for (int i = 1; i <= 4; i++) valid &= block_digits(block + i) | block_letters(block + i, 'a', 'f');
    uint64_t from_d000 = escaped & block_letters(block + 1, 'd', 'd');
    uint64_t low = from_d000 & block_letters(block + 2, 'c', 'f');
    uint64_t high = from_d000 & block_from(block + 2, '8') & ~low;
    bool paired = low == (high << ESCAPE_LENGTH | carry->low_surrogates);
    carry->low_surrogates = high >> (BLOCK - ESCAPE_LENGTH);
    return paired && (escaped & ~valid) == 0;
}

/* The bytes at which the text is not UTF-8. */
INLINE uint64_t utf8_faults(const char *block, string_carry *carry) {
    uint64_t leads = block_from(block, 0xc2), of_three = block_from(block, 0xe0);
    uint64_t due = leads << 1 | carry->continuations, faults = block_from(block, 0xc0) ^ leads;
    carry->continuations = leads >> 63;
    if (of_three) {
        uint64_t of_four = block_from(block, 0xf0);
        uint64_t next_below_a0 = block_below(block + 1, 0xa0), next_below_90 = block_below(block + 1, 0x90);
        uint64_t overlong = (block_equal(block, 0xe0) & next_below_a0) | (block_equal(block, 0xf0) & next_below_90);
        uint64_t surrogate = block_equal(block, 0xed) & ~next_below_a0;
        uint64_t too_high = (block_equal(block, 0xf4) & ~next_below_90) | block_from(block, 0xf5);
        faults |= overlong | surrogate | too_high;
        due |= of_three << 2 | of_four << 3;
        carry->continuations |= of_three >> 62 | of_four >> 61;
    }
    return faults | (due ^ (block_not_ascii(block) & ~leads));
}

typedef struct {
    const char *at; /* the closing quote, or else a place between two characters up to which all is valid */
    bool closed, has_escapes;
} string_reach;

/* From the start of a block back to that of the character that it cuts, if any. */
INLINE const char *start_of_character(const char *block, string_carry carry) {
    if (carry.escaped) return block - 1;
    if (carry.continuations) {
        do block--;
        while ((uint8_t)*block < 0xc0);
    }
    return block;
}

/* No block is read that starts after `last`. */
static TARGET __attribute__((noinline)) string_reach check_string(const char *text, const char *last) {
    const char *sound = text;
    string_carry carry = {0}, at_sound = {0};
    uint64_t any_escapes = 0;
    for (const char *block = text; block <= last; block += BLOCK) {
        uint64_t escaped = escaped_bytes(block_equal(block, '\\'), &carry), quotes = block_equal(block, '"');
        uint64_t closing = quotes & ~escaped, inside = closing ^ (closing - 1);
        uint64_t other_escapes = escaped & inside & ~(quotes | escape_letters(block));
        if ((utf8_faults(block, &carry) | block_below(block, ' ')) & inside) break;
        if ((other_escapes | carry.low_surrogates) && !are_unicode_escapes(block, other_escapes, &carry)) break;
        any_escapes |= escaped & inside;
        if (carry.low_surrogates) {
            if (closing) break;
            continue;
        }
        if (closing) return (string_reach){block + __builtin_ctzll(closing), true, any_escapes != 0};
        sound = block + BLOCK;
        at_sound = carry;
    }
    return (string_reach){.at = start_of_character(sound, at_sound)};
}

/* The same, and quicker for a short string of plain ASCII. */
INLINE string_reach reach_of_string(const char *text, const char *last) {
    if (text > last) return (string_reach){.at = text};
    glance first = glance_at(text);
    uint64_t quotes = glance_bits(first == '"'), others = glance_bits((first == '\\') | (first < ' '));
    if (__builtin_expect(quotes && !(others & (quotes ^ (quotes - 1))), 1))
        return (string_reach){.at = text + __builtin_ctzll(quotes), .closed = true};
    return check_string(text, last);
}

static TARGET const char *pass_text(const char *at, const char *end) {
    return end - at < JSON_ROOM ? at : check_string(at, end - JSON_ROOM).at;
}

#endif
