/* The csv_scanner, for any instruction set. */
#include "wire/kernel/block.h"

/* What one block tells the next. Each is 0 or 1, and is about the first byte of the next; `in_quotes` is 0 or all 1. */
typedef struct {
    uint64_t in_quotes, may_open, after_closing, must_end, after_return, after_bound;
} csv_carries;

/* Of the bytes in a block. A bound is a separator or a line end, in quotes or not. */
typedef struct {
    uint64_t quotes, separators, returns, feeds, bounds, padding;
} csv_bytes;

INLINE csv_bytes csv_classify(const char *block, char separator) {
    uint64_t blanks = block_equal(block, ' ') | block_equal(block, '\t');
    csv_bytes found = {.quotes = block_equal(block, '"'),
                       .separators = separator == ' ' ? blanks : block_equal(block, (uint8_t)separator),
                       .returns = block_equal(block, '\r'),
                       .feeds = block_equal(block, '\n')};
    found.bounds = found.separators | found.returns | found.feeds;
    found.padding = blanks & ~found.separators;
    return found;
}

/* The bytes that follow those of the mask. */
INLINE uint64_t csv_after(uint64_t mask, uint64_t *carry) {
    uint64_t following = mask << 1 | *carry;
    *carry = mask >> 63;
    return following;
}

/* The same, but past any padding: adding a bit at the start of a run of ones carries it to the end of the run. */
INLINE uint64_t csv_after_padding(uint64_t mask, uint64_t padding, uint64_t *carry) {
    uint64_t following;
    *carry = __builtin_add_overflow(mask << 1 | *carry, padding, &following) | mask >> 63;
    return following & ~padding;
}

/* The bytes from each opening quote up to its closing one. Quotes alternate, but for those in a cell that did not start
 * with one, which are taken out of `found`, a cell at a time. */
INLINE uint64_t csv_quoted(csv_bytes *found, csv_carries *carries) {
    uint64_t cell_starts = csv_after_padding(found->bounds, found->padding, &carries->may_open);
    for (;;) {
        uint64_t quoted = prefix_xor(found->quotes) ^ carries->in_quotes;
        uint64_t after_closing = (found->quotes & ~quoted) << 1 | carries->after_closing;
        uint64_t strays = found->quotes & quoted & ~(cell_starts | after_closing);
        if (__builtin_expect(!strays, 1)) {
            carries->in_quotes = -(quoted >> 63);
            return quoted;
        }
        uint64_t first = strays & -strays, later_bounds = found->bounds & -first;
        uint64_t rest_of_cell = (later_bounds & -later_bounds) - first;
        found->quotes &= ~rest_of_cell;
    }
}

/* Appends `base` plus the place of each bit. It writes a fixed number at a time, to spare a branch for each. */
INLINE size_t csv_list_bits(uint16_t *list, size_t count, size_t base, uint64_t bits, unsigned at_a_time) {
    size_t total = count + (size_t)__builtin_popcountll(bits);
    do {
        UNROLLED for (unsigned i = 0; i < at_a_time; i++) {
            list[count++] = (uint16_t)(base + (bits ? (size_t)__builtin_ctzll(bits) : BLOCK));
            bits &= bits - 1;
        }
    } while (bits);
    return total;
}

INLINE void csv_scan_blocks(const char *text, size_t length, char separator, csv_index *index) {
    csv_carries carries = {.may_open = 1, .after_bound = 1};
    size_t cells = 0, rows = 0, quoted_breaks = 0;
    uint64_t doubled = 0, quoted_separators = 0, faults = 0;
    for (size_t at = 0; at + BLOCK <= length && !faults; at += BLOCK) {
        csv_bytes found = csv_classify(text + at, separator);
        uint64_t quoted = csv_quoted(&found, &carries), closing = found.quotes & ~quoted;
        uint64_t doubling = found.quotes & csv_after(closing, &carries.after_closing);
        faults = csv_after_padding(closing, found.padding, &carries.must_end) & ~(found.bounds | doubling);
        doubled |= doubling;
        quoted_separators |= found.separators & quoted;

        uint64_t breaks = found.returns | (found.feeds & ~csv_after(found.returns, &carries.after_return));
        if (separator == ' ') found.separators &= ~csv_after(found.bounds, &carries.after_bound);
        uint64_t ends = (found.separators | breaks) & ~quoted;
        if (__builtin_expect(faults != 0, 0)) ends &= (faults & -faults) - 1;
        rows = csv_list_bits(index->last_cells, rows, cells, select_bits(breaks, ends), 4);
        cells = csv_list_bits(index->cell_ends, cells, at, ends, 8);
        if (breaks & quoted) quoted_breaks = csv_list_bits(index->quoted_breaks, quoted_breaks, at, breaks & quoted, 2);
    }
    index->rows = rows;
    index->has_doubled_quote = doubled != 0;
    index->has_quoted_separator = quoted_separators != 0;
    index->quoted_breaks[quoted_breaks] = UINT16_MAX;
}

/* Compiled twice, so that neither loop asks which it is. */
static TARGET void scan_csv(const char *text, size_t length, char separator, csv_index *index) {
    if (separator == ' ')
        csv_scan_blocks(text, length, ' ', index);
    else
        csv_scan_blocks(text, length, separator, index);
}
