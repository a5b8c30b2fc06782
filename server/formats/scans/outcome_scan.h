/* The scan of an array of outcomes. */
#include "base/bits.h"
#include "formats/scans/block.h"

enum { LONGEST_TAIL = 4 };

/* A hash to four bits. It keeps apart the bytes of HEADS, and gives no letter of a tail the code of a head that has a
 * tail. NUL has the code of a head, so the empty rows of the tables below match nothing. */
#define ROW_SHIFT(row) ((row) < 4 ? (row) : 1)
#define CODE(byte) (((byte) + ROW_SHIFT((byte) >> 4)) & 15)

/* The ordinary spellings: the byte that starts each, its roles, and the tail that must follow. */
enum { STARTS_VALUE, IS_ONE, IS_GAP, IS_COMMA, IS_POINT };
#define HEADS(ROW)                                                                                                     \
    ROW('0', 1 << STARTS_VALUE, 0, 0, 0, 0)                                                                            \
    ROW('1', 1 << STARTS_VALUE | 1 << IS_ONE, 0, 0, 0, 0)                                                              \
    ROW('.', 1 << IS_POINT, '0', 0, 0, 0)                                                                              \
    ROW('t', 1 << STARTS_VALUE | 1 << IS_ONE, 'r', 'u', 'e', 0)                                                        \
    ROW('f', 1 << STARTS_VALUE, 'a', 'l', 's', 'e')                                                                    \
    ROW('n', 1 << STARTS_VALUE | 1 << IS_GAP, 'u', 'l', 'l', 0)                                                        \
    ROW(',', 1 << IS_COMMA, 0, 0, 0, 0)                                                                                \
    ROW(' ', 0, 0, 0, 0, 0) ROW('\n', 0, 0, 0, 0, 0) ROW('\r', 0, 0, 0, 0, 0) ROW('\t', 0, 0, 0, 0, 0)

#define AS_ENTRIES(head, role, first, second, third, fourth)                                                           \
    .heads[CODE(head)] = (head), .roles[CODE(head)] = (role), .tails[0][CODE(head)] = (first),                         \
    .tails[1][CODE(head)] = (second), .tails[2][CODE(head)] = (third), .tails[3][CODE(head)] = (fourth),

static const struct {
    uint8_t row_shifts[16], heads[16], roles[16], tails[LONGEST_TAIL][16];
} tables = {.row_shifts = {ROW_SHIFT(0), ROW_SHIFT(1), ROW_SHIFT(2), ROW_SHIFT(3), ROW_SHIFT(4), ROW_SHIFT(5),
                           ROW_SHIFT(6), ROW_SHIFT(7)},
            HEADS(AS_ENTRIES)};

/* A bit for each byte of a block. */
typedef struct {
    uint64_t ordinary, values, ones, gaps, commas, points;
} block_masks;

/* A byte is ordinary if it is the one that an earlier head's tail calls for or, where none does, a head. */
INLINE block_masks classify(const char *block, bytes *earlier_codes) {
    block_masks masks = {0};
    UNROLLED for (unsigned at = 0; at < BLOCK; at += LANES) {
        bytes text = load(block + at), codes = (text + look_up(tables.row_shifts, text >> 4)) & 15;
        bytes due = look_up(tables.tails[0], DELAYED(codes, *earlier_codes, 1)) |
                    look_up(tables.tails[1], DELAYED(codes, *earlier_codes, 2)) |
                    look_up(tables.tails[2], DELAYED(codes, *earlier_codes, 3)) |
                    look_up(tables.tails[3], DELAYED(codes, *earlier_codes, 4));
        bytes at_head = (bytes)(due == 0), roles = look_up(tables.roles, codes) & at_head;
        masks.ordinary |= lanes_equal(text, due | (look_up(tables.heads, codes) & at_head)) << at;
        masks.values |= lanes_with(roles, STARTS_VALUE) << at;
        masks.ones |= lanes_with(roles, IS_ONE) << at;
        masks.gaps |= lanes_with(roles, IS_GAP) << at;
        masks.commas |= lanes_with(roles, IS_COMMA) << at;
        masks.points |= lanes_with(roles, IS_POINT) << at;
        *earlier_codes = codes;
    }
    return masks;
}

/* `,1,0,1` with nothing between is by far the commonest, and needs only a comparison with `,0,0,0`. Reads whole words
 * of it into an empty batch. */
INLINE size_t scan_dense(const char *text, size_t length, outcome_batch *batch) {
    typedef uint16_t pairs __attribute__((vector_size(LANES)));
    const bytes all_zeros = (bytes)((pairs){0} + ('0' << 8 | ',')), digit_bits = (bytes)((pairs){0} + (1 << 8));
    const size_t word_text = (size_t)2 * BLOCK;
    size_t words = 0;
    for (; words < OUTCOME_BATCH_WORDS && words < length / word_text; words++) {
        bytes strays = {0};
        uint64_t ones[2] = {0};
        UNROLLED for (unsigned at = 0; at < word_text; at += LANES) {
            bytes difference = load(text + words * word_text + at) ^ all_zeros;
            strays |= difference;
            ones[at / BLOCK] |= lanes_with(difference, 0) << at % BLOCK;
        }
        if (lanes_equal(strays & ~digit_bits, (bytes){0}) != UINT64_MAX >> (64 - LANES)) break;
        const uint64_t digits = 0xaaaaaaaaaaaaaaaa;
        batch->ones[words] = select_bits(ones[0], digits) | select_bits(ones[1], digits) << 32;
    }
    batch->count = 64 * words;
    return words * word_text;
}

/* Reads on from `at`, which follows an element and a whole number of words, until the batch is full or a byte is not
 * ordinary. Returns where it stopped, and whether that is between a value and its comma. */
INLINE size_t scan_blocks(const char *text, size_t at, size_t length, outcome_batch *batch, bool *in_element) {
    bytes earlier_codes = (bytes){0} + CODE(' ');
    uint64_t open = 1, value_just_before = 0, faults = 0, any_gaps = 0, last_ones = 0, last_gaps = 0;
    size_t count = batch->count;
    char last_block[BLOCK];
    for (; !faults && count < (size_t)64 * OUTCOME_BATCH_WORDS; at += BLOCK) {
        const char *block = text + at;
        if (length - at < BLOCK) block = memcpy(memset(last_block, 0, BLOCK), block, length - at);
        block_masks masks = classify(block, &earlier_codes);
        /* Values and commas must alternate. Where they do, the difference is set from each value up to its comma. */
        uint64_t elements = masks.commas - masks.values - open;
        faults = ~masks.ordinary | ((elements ^ masks.values) & (masks.values | masks.commas)) |
                 (masks.points & ~(masks.values << 1 | value_just_before));
        if (faults) {
            unsigned first = (unsigned)__builtin_ctzll(faults);
            masks.values &= (UINT64_C(1) << first) - 1;
            elements = (elements << 1 | open) << (63 - first);
            at -= BLOCK - first;
        }
        open = elements >> 63;
        value_just_before = masks.values >> 63;
        unsigned found = bit_count(masks.values);
        last_ones = bits_append(batch->ones, count, last_ones, select_bits(masks.ones, masks.values), found);
        any_gaps |= masks.gaps;
        if (any_gaps)
            last_gaps = bits_append(batch->gaps, count, last_gaps, select_bits(masks.gaps, masks.values), found);
        count += found;
    }
    batch->ones[count / 64] = last_ones;
    batch->gaps[count / 64] = last_gaps;
    batch->may_have_gaps = any_gaps != 0;
    batch->count = count;
    *in_element = open;
    return at;
}

static TARGET size_t scan_outcomes(const char *text, size_t length, outcome_batch *batch) {
    bool in_element;
    memset(batch->gaps, 0, sizeof batch->gaps);
    size_t end = scan_blocks(text, scan_dense(text, length, batch), length, batch, &in_element);
    if (batch->count == 0) return 0;
    /* An element is known to be whole only at its comma, so one that has none yet goes back to the tokenizer. */
    batch->count -= in_element;
    uint64_t kept = (UINT64_C(1) << batch->count % 64) - 1;
    batch->ones[batch->count / 64] &= kept;
    batch->gaps[batch->count / 64] &= kept;
    do end--;
    while (text[end] != ',');
    return end;
}
