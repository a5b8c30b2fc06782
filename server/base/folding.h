/* Text without its letter case, for names that may be typed in another. */
#ifndef BASE_FOLDING_H
#define BASE_FOLDING_H

#include <stdbool.h>
#include <stddef.h>

#include "base/limits.h"

/* Unicode's case folding makes a text at most three times as long. */
typedef struct {
    char text[3 * MAX_TOKEN_BYTES];
    size_t length;
} folded_text;

/* Both give Unicode's normal form C, or false for a text that is too long. */
bool normalise(const char *text, size_t length, folded_text *normal);
bool fold_case(const char *text, size_t length, folded_text *folded);

#endif
