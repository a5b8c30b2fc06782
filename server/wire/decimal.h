/* The door to the two C++ libraries that convert between binary and decimal. */
#ifndef WIRE_DECIMAL_H
#define WIRE_DECIMAL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    uint64_t digits;
    int exponent; /* of ten */
} decimal;

/* The shortest decimal that reads back as the positive, finite `value`. Its digits have no trailing zero. */
decimal decimal_shortest(double value);

/* The double nearest to `value`, whose exponent is from -27 to 55: there the Eisel-Lemire method always decides. */
double decimal_nearest(decimal value);

/* Reads the longest number that starts at `text`, correctly rounded, and returns its end: `text` if there is none.
 * It takes `inf`, `nan`, `.5`, `1.` and `01` too. `point` is the decimal mark. */
const char *decimal_parse(const char *text, const char *end, char point, double *value);

#ifdef __cplusplus
}
#endif

#endif
