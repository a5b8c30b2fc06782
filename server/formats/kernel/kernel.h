/* The vector kernels that read the ordinary stretches of a body. A kernel reports no errors: it stops before whatever
 * it cannot prove ordinary, and the scalar reader takes over there. */
#ifndef FORMATS_KERNEL_KERNEL_H
#define FORMATS_KERNEL_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "formats/kernel/csv_index.h"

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

/* The ways in which an array has spelled its outcomes. Each text runs from the end of one element to the end of the
 * next, such as `, "Yes"` or `,[1]`, and then has its first byte again. */
enum { MOST_SPELLINGS = 6, LONGEST_SPELLING = 40 };
typedef struct {
    size_t count;
    struct outcome_spelling {
        char text[LONGEST_SPELLING + 1];
        unsigned char length; /* without that last byte */
        bool is_one, is_gap;
    } known[MOST_SPELLINGS];
} outcome_spellings;

/* As an outcome_scanner, for elements that are spelled in those ways. */
typedef size_t spelling_scanner(const char *text, size_t length, const outcome_spellings *spellings,
                                outcome_batch *batch);

/* `at` is between two characters of a JSON string. Returns such a place further on, up to which the text is valid. */
typedef const char *text_passer(const char *at, const char *end);

/* A place after a JSON value. Bit d of `objects` is set where the container at depth d is an object. */
typedef struct {
    const char *at;
    unsigned depth;
    uint64_t objects;
} json_place;

/* Moves the place on over valid JSON, within the container that is open at depth `floor`. */
typedef void value_passer(json_place *place, const char *end, unsigned floor);

/* `at` follows a value in the piece that runs from `first` to `end`. A scan moves it on. */
typedef struct {
    const char *first, *at, *end;
} json_span;

/* Reads elements that are numbers or, unless `width` is 0, arrays of that many. Returns how many numbers, which are at
 * most `most` and NUMBER_BATCH. */
enum { NUMBER_BATCH = 512 };
typedef size_t number_scanner(json_span *span, size_t width, double *values, size_t most);

/* Reads texts of up to eight bytes, each from the lowest of its word, until one that is no number. Returns how many.
 * There are at most NUMBER_BATCH, and SHORT_NUMBER_SLACK more of the texts and lengths may be read. */
enum { SHORT_NUMBER_SLACK = 8 };
typedef size_t short_number_scanner(const uint64_t *texts, const uint64_t *lengths, size_t count, double *values);

/* Reads at most `most` members that are scalars under row numbers, and returns how many. */
struct json_token;
typedef size_t keyed_scanner(json_span *span, uint64_t *keys, struct json_token *values, size_t most);

/* See records/record_batch.h. Returns how many bytes the records took. */
struct record_batch;
typedef size_t record_scanner(const char *text, size_t length, struct record_batch *batch);

/* The scans for one instruction set. Those of the kernel "scalar" are NULL: it leaves everything to the readers. */
typedef struct {
    const char *name;
    outcome_scanner *scan_outcomes;
    spelling_scanner *scan_spellings;
    number_scanner *scan_numbers;
    short_number_scanner *scan_short_numbers;
    keyed_scanner *scan_keyed;
    text_passer *pass_text;
    value_passer *pass_values;
    record_scanner *scan_records;
    csv_scanner *scan_csv;
} vector_kernel;

extern const vector_kernel avx512_kernel, avx2_kernel, neon_kernel;

/* Those that this CPU can run, from 0 for the best to "scalar", and then NULL. */
const vector_kernel *kernel_at(size_t rank);
/* The one for a reader that starts now: the best, unless this thread has forced another. */
const vector_kernel *kernel_in_use(void);
/* For tests. NULL goes back to the best. */
void kernel_force(const vector_kernel *kernel);

#endif
