/* The cells of one feature as they arrive. Whether it is numbers or a factor is not known until its last row. */
#ifndef AGGREGATE_FEATURE_CELLS_H
#define AGGREGATE_FEATURE_CELLS_H

#include <math.h>

#include "table/column.h"

/* A cell is stored as a double, so that a column of numbers goes to the library as it is. A quiet NaN with one of these
 * in its top 16 bits carries an integer in its low 32: the number of a text, or the thousands in 1.234 or 1,234. */
enum { TAG_TEXT = 0x7ffc, TAG_AMBIGUOUS_POINT, TAG_AMBIGUOUS_COMMA };

static inline uint64_t stored_bits(double stored) {
    uint64_t bits;
    memcpy(&bits, &stored, sizeof bits);
    return bits;
}
static inline unsigned tag_of(double stored) { return (unsigned)(stored_bits(stored) >> 48); }
static inline int32_t payload_of(double stored) { return (int32_t)(uint32_t)stored_bits(stored); }

typedef enum {
    TEXT_WORD,
    TEXT_MARKER,    /* in quotes: a level of a factor, and missing among numbers */
    TEXT_NUMERAL,   /* in JSON's quotes, or a code such as 007 */
    TEXT_FORMATTED, /* a number such as $5 or 8.9% */
    TEXT_TRUE_FALSE,
    TEXT_YES_NO,
    TEXT_KIND_COUNT
} text_kind;

typedef struct {
    text_kind kind;
    double stands_for; /* a stored cell that is no text; NaN for a word and a marker */
    row_place place;   /* of its first row */
} text_meaning;

/* Set `column`, and zero the rest. */
typedef struct {
    table_column *column;
    double *cells; /* its owner keeps room for a batch more than it has stored */
    name_set texts;
    text_meaning *meanings;
    size_t meaning_capacity;
    bool has_tags;
} feature_cells;

/* Writes the batch's cells from `first` on, and leaves out the rows that are missing whatever the column becomes. */
void feature_cells_read(feature_cells *self, row_batch *batch, size_t first);

#endif
