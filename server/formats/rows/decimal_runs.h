/* Reads many cells of text such as -12.5 at once. If all are short, each goes to a lane of its own. Otherwise they are
 * joined as the elements of a JSON array, for the vector scan of those. Both take what JSON would: a point as the
 * decimal mark, and no leading zero, plus sign or exponent. */
#ifndef FORMATS_ROWS_DECIMAL_RUNS_H
#define FORMATS_ROWS_DECIMAL_RUNS_H

#include "formats/kernel/kernel.h"
#include "formats/rows/rows.h"

enum { LONGEST_RUN_CELL = 31, RUN_MARGIN = 256 /* that the scan may read on each side */ };

typedef struct {
    const vector_kernel *kernel;
    size_t count;
    bool are_short;
    uint64_t words[BLOCK_ROWS + SHORT_NUMBER_SLACK], lengths[BLOCK_ROWS + SHORT_NUMBER_SLACK];
    uint16_t commas[BLOCK_ROWS + 1]; /* where the one before each cell is, and the one after the last */
    char text[RUN_MARGIN + BLOCK_ROWS * (LONGEST_RUN_CELL + 1) + RUN_MARGIN];
} decimal_runs;

/* For up to BLOCK_ROWS cells of CSV. False where the CPU has no such scan. */
bool decimal_runs_start(decimal_runs *self, const cell *cells, size_t count);

/* Reads cells from `first` on into `values`, until one that it cannot, and returns how many. */
size_t decimal_runs_read(const decimal_runs *self, size_t first, double *values);

#endif
