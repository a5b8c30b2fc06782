/* The vector kernels that turn the ordinary stretches of an array of outcomes into bits. A kernel never judges: it
 * stops before whatever it cannot prove ordinary, and the tokenizer takes over there. */
#ifndef WIRE_KERNEL_KERNEL_H
#define WIRE_KERNEL_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Element i is bit i % 64 of word i / 64, and the rest of the last word is 0. A gap is a missing value. */
enum { OUTCOME_BATCH_WORDS = 64 };
typedef struct {
    size_t count;
    bool may_have_gaps; /* if not, `gaps` is all 0, and need not be read */
    uint64_t ones[OUTCOME_BATCH_WORDS + 2], gaps[OUTCOME_BATCH_WORDS + 2];
} outcome_batch;

/* `text` follows an element of an array. Fills the batch with the elements after it, and returns how many bytes those
 * take: if any, the next byte is a comma. Reads nothing past `length`. */
typedef size_t outcome_scanner(const char *text, size_t length, outcome_batch *batch);

typedef struct {
    const char *name;
    bool (*runs_here)(void);
    outcome_scanner *scan;
} outcome_kernel;

/* Best first. The last, "scalar", runs anywhere and leaves everything to the tokenizer; after it comes a NULL name. */
extern const outcome_kernel outcome_kernels[];
const outcome_kernel *outcome_kernel_best(void);

outcome_scanner scan_outcomes_avx512, scan_outcomes_avx2, scan_outcomes_neon;

#endif
