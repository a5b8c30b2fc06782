/* The csv_scanner, for any instruction set. */
#include "formats/scans/block.h"

/* What one block tells the next. Each is 0 or 1, and is about the first byte of the next; `in_quotes` is 0 or all 1. */
typedef struct {
    uint64_t in_quotes, after_edge, after_closing, must_end, after_return, after_bound;
} csv_carries;

/* The bytes that follow those of the mask. */
INLINE uint64_t csv_after(uint64_t mask, uint64_t *carry) {
    uint64_t following = mask << 1 | *carry;
    *carry = mask >> 63;
    return following;
}

INLINE uint64_t csv_blanks(const char *block) { return block_equal(block, ' ') | block_equal(block, '\t'); }

/* Whether only padding lies between the start of a cell and `at`, which is not in quotes. */
INLINE bool csv_starts_cell(const char *text, const char *at, char separator) {
    while (at > text && at[-1] != separator && (at[-1] == ' ' || at[-1] == '\t')) {
        if (separator == ' ') return true;
        at--;
    }
    return at == text || at[-1] == separator || at[-1] == '\n' || at[-1] == '\r';
}

/* For a block in which some quote does not touch a bound or another quote. Takes out of `quotes` those in a cell that
 * did not start with one, a cell at a time, so that the rest alternate. Gives the bytes at which a cell goes on after
 * its closing quote. Adding a bit at the start of a run of padding carries it to the end of that run. */
INLINE uint64_t csv_settle_quotes(uint64_t *quotes, uint64_t bounds, uint64_t padding, bool starts_cell,
                                  csv_carries *carries) {
    uint64_t cell_starts = ((bounds << 1 | starts_cell) + padding) & ~padding, closing, after_closing;
    for (;;) {
        closing = *quotes & ~(prefix_xor(*quotes) ^ carries->in_quotes);
        after_closing = closing << 1 | carries->after_closing;
        uint64_t strays = *quotes & ~(closing | cell_starts | after_closing);
        if (!strays) break;
        uint64_t first = strays & -strays, later_bounds = bounds & -first;
        uint64_t rest_of_cell = (later_bounds & -later_bounds) - first;
        *quotes &= ~rest_of_cell;
    }
    uint64_t past_padding;
    carries->must_end = __builtin_add_overflow(after_closing | carries->must_end, padding, &past_padding);
    return past_padding & ~(padding | bounds | (*quotes & after_closing));
}

INLINE void csv_scan_blocks(const char *text, size_t length, char separator, csv_index *index) {
    csv_carries carries = {.after_edge = 1, .after_bound = 1};
    size_t cells = 0, rows = 0, quoted_breaks = 0;
    uint64_t doubled = 0, quoted_separators = 0;
    for (size_t at = 0; at + BLOCK <= length; at += BLOCK) {
        const char *block = text + at;
        uint64_t separators = separator == ' ' ? csv_blanks(block) : block_equal(block, (uint8_t)separator);
        uint64_t quotes = block_equal(block, '"'), returns = block_equal(block, '\r'), feeds = block_equal(block, '\n');
        uint64_t bounds = separators | returns | feeds, edges = bounds | quotes;
        uint64_t breaks = returns | (feeds & ~csv_after(returns, &carries.after_return));

        uint64_t quoted = prefix_xor(quotes) ^ carries.in_quotes;
        uint64_t loose = (quotes & quoted & ~(edges << 1 | carries.after_edge)) |
                         (((quotes & ~quoted) << 1 | carries.after_closing) & ~edges);
        if (__builtin_expect((loose | carries.must_end) != 0, 0)) {
            bool starts_cell = !carries.in_quotes && !carries.must_end && csv_starts_cell(text, block, separator);
            uint64_t faults =
                csv_settle_quotes(&quotes, bounds, csv_blanks(block) & ~separators, starts_cell, &carries);
            quoted = prefix_xor(quotes) ^ carries.in_quotes;
            if (faults) {
                breaks &= (faults & -faults) - 1;
                length = at;
            }
        }
        carries.in_quotes = -(quoted >> 63);
        carries.after_edge = (bounds | quotes) >> 63;
        doubled |= quotes & csv_after(quotes & ~quoted, &carries.after_closing);
        if (separator == '\t') quoted_separators |= separators & quoted;
        if (separator == ' ') separators &= ~csv_after(bounds, &carries.after_bound);

        uint64_t ends = (separators | breaks) & ~quoted;
        rows = list_bits(index->last_cells, rows, cells, select_bits(breaks, ends), 2);
        cells = list_bits(index->cell_ends, cells, at, ends, 8);
        if (breaks & quoted) quoted_breaks = list_bits(index->quoted_breaks, quoted_breaks, at, breaks & quoted, 2);
    }
    index->rows = rows;
    index->has_doubled_quote = doubled != 0;
    index->has_quoted_tab = quoted_separators != 0;
    index->quoted_breaks[quoted_breaks] = UINT16_MAX;
}

/* The loop is compiled separately for each of the two separators that need special handling. */
static TARGET void scan_csv(const char *text, size_t length, char separator, csv_index *index) {
    if (separator == ' ')
        csv_scan_blocks(text, length, ' ', index);
    else if (separator == '\t')
        csv_scan_blocks(text, length, '\t', index);
    else
        csv_scan_blocks(text, length, separator, index);
}
