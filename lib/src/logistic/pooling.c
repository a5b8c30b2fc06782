#include "logistic/pooling.h"

#include <string.h>

#include "logistic/work.h"

enum { OTHER_COLUMNS = 4 }; /* successes, trials, offsets and frequencies */

/* The most rows for which the search for local maxima could be afforded, were each row as cheap as possible. */
static size_t most_rows(const bern_design *design) {
    if (!bern_shape_is_valid(design) || bern_design_is_sampled(design)) return 0;
    double columns = (double)design->column_count;
    double row_work = BERN_LINK_WORK + bern_load_work(columns, 0) + bern_matrix_work(columns, 0);
    return (size_t)fmin((double)design->rows, BERN_LARGEST_SEARCHED / (row_work * (double)bern_design_terms(design)));
}

size_t bern_pooling_bytes(const bern_design *design) {
    size_t rows = most_rows(design), columns = design->column_count;
    if (rows == 0) return 0;
    return sizeof(double) * (1 + rows * (columns + OTHER_COLUMNS)) + 3 * rows * sizeof(uint32_t) +
           columns * (sizeof(double *) + sizeof(bern_factor));
}

/* Value j of a row: its columns, and then its successes, trials and offset. Adding 0 makes -0 the same as 0. */
static double value_of(const bern_design *design, size_t row, size_t j) {
    if (j < design->column_count)
        return bern_is_factor(design, j) ? design->factors[j].codes[row] : design->columns[j][row] + 0.0;
    if (j == design->column_count) return design->successes[row] + 0.0;
    if (j == design->column_count + 1) return bern_trials_of(design, row);
    return design->offsets ? design->offsets[row] + 0.0 : 0;
}

static size_t value_count(const bern_design *design) { return design->column_count + OTHER_COLUMNS - 1; }

/* Multiplicative hashing, by 2^64 over the golden ratio. */
static uint64_t hash_of(const bern_design *design, size_t row) {
    uint64_t hash = 0, bits;
    for (size_t j = 0; j < value_count(design); j++) {
        double value = value_of(design, row, j);
        memcpy(&bits, &value, sizeof bits);
        hash = (hash ^ bits ^ (hash ^ bits) >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return hash >> 32;
}

static bool are_equal(const bern_design *design, size_t row, size_t other) {
    for (size_t j = 0; j < value_count(design); j++)
        if (value_of(design, row, j) != value_of(design, other, j)) return false;
    return true;
}

/* Lists the first of each set of equal rows, with their frequency. Returns how many there are, or 0 if too many.
 * `slots` is a table with open addressing, of positions in that list from 1. */
static size_t find_different_rows(const bern_design *design, uint32_t *slots, uint32_t *firsts, double *frequencies) {
    size_t count = 0, most = most_rows(design), slot_count = 2 * most;
    memset(slots, 0, slot_count * sizeof *slots);
    for (size_t row = 0; row < design->rows; row++) {
        size_t at = hash_of(design, row) * slot_count >> 32;
        while (slots[at] != 0 && !are_equal(design, row, firsts[slots[at] - 1])) at = at + 1 < slot_count ? at + 1 : 0;
        if (slots[at] == 0) {
            if (count == most) return 0;
            firsts[count] = (uint32_t)row;
            frequencies[count++] = 0;
            slots[at] = (uint32_t)count;
        }
        if ((frequencies[slots[at] - 1] += bern_frequency_of(design, row)) > BERN_MAX_TRIALS) return 0;
    }
    return count;
}

static const double *copy_values(const bern_design *design, size_t j, const uint32_t *rows, size_t count, double *out) {
    for (size_t i = 0; i < count; i++) out[i] = value_of(design, rows[i], j);
    return out;
}

bool bern_pool_rows(const bern_design *design, void *memory, bern_design *out) {
    size_t most = most_rows(design), width = design->column_count;
    bern_totals totals;
    if (most == 0 || !bern_add_up_rows(design, &totals)) return false;
    double *frequencies = (double *)((char *)memory + -(uintptr_t)memory % sizeof(double)),
           *values = frequencies + most;
    const double **columns = (const double **)(values + most * value_count(design));
    bern_factor *factors = (bern_factor *)(columns + width);
    uint32_t *firsts = (uint32_t *)(factors + width);
    size_t count = find_different_rows(design, firsts + most, firsts, frequencies);
    if (count == 0 || count == design->rows) return false;

    for (size_t j = 0; j < width; j++, values += most) {
        factors[j] = design->factors ? design->factors[j] : (bern_factor){0};
        columns[j] = bern_is_factor(design, j) ? NULL : copy_values(design, j, firsts, count, values);
        if (!bern_is_factor(design, j)) continue;
        uint32_t *codes = (uint32_t *)values;
        for (size_t i = 0; i < count; i++) codes[i] = design->factors[j].codes[firsts[i]];
        factors[j].codes = codes;
    }
    *out = *design;
    out->rows = count;
    out->columns = columns;
    out->factors = design->factors ? factors : NULL;
    out->frequencies = frequencies;
    out->successes = copy_values(design, width, firsts, count, values);
    if (design->trials) out->trials = copy_values(design, width + 1, firsts, count, values + most);
    if (design->offsets) out->offsets = copy_values(design, width + 2, firsts, count, values + 2 * most);
    return true;
}
