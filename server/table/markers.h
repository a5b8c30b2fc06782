/* The texts that mean a missing value: the usual ones of cell.h, or else those of the field `na`. */
#ifndef TABLE_MARKERS_H
#define TABLE_MARKERS_H

#include "formats/rows/cell.h"
#include "table/label_list.h"

/* Zeroed, these are the usual markers. */
typedef struct {
    bool stated, has_numbers;
    uint64_t number_hashes; /* a bit for each marker that is a number */
    label_list lists[2];    /* by whether a column is exact */
} missing_markers;

/* False when out of memory. */
bool markers_start(missing_markers *self, arena *memory, text_list na);

/* Markers are numbered: the empty cell, the usual ones, and then the stated. */
enum { FIRST_STATED_MARKER = 1 + USUAL_MARKERS };
static inline size_t marker_count(const missing_markers *self) { return FIRST_STATED_MARKER + self->lists[true].count; }
/* NOT_MISSING, or the marker that a trimmed text spells. */
int marker_of(const missing_markers *self, const char *text, size_t length, bool exact);

static inline uint64_t number_hash_bit(double number) {
    uint64_t bits;
    number += 0.0; /* -0 + 0 is 0 */
    memcpy(&bits, &number, sizeof bits);
    return UINT64_C(1) << ((bits ^ bits >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> 58);
}

/* False for nearly every number that is no marker, and never for one that is. */
static inline bool may_be_marker(const missing_markers *self, double number) {
    return self->has_numbers && (self->number_hashes & number_hash_bit(number));
}

#endif
