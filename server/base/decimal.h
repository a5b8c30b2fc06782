/* Conversions between binary and decimal. It is C++ because Dragonbox and fast_float are. */
#ifndef BASE_DECIMAL_H
#define BASE_DECIMAL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint64_t digits;
    int exponent; /* of ten */
} decimal;

extern const uint64_t powers_of_ten[20]; /* all that fit in 64 bits */

/* The shortest decimal that reads back as the positive, finite `value`. Its digits have no trailing zero. */
decimal decimal_shortest(double value);

/* Writes the digits, at most 20 and with no NUL, and returns their end. */
char *decimal_print_digits(char *text, uint64_t digits);

/* The double nearest to `value`, whose exponent is from -19 to 0. It saves reading the digits a second time. */
double decimal_nearest(decimal value);

/* Reads the longest number that starts at `text`, correctly rounded, and returns its end: `text` if there is none.
 * It takes `inf`, `nan`, `.5`, `1.` and `01` too. `point` is the decimal mark. */
const char *decimal_parse(const char *text, const char *end, char point, double *value);

#ifdef __cplusplus
}
#endif

#endif
