/* Doubles to and from text, exactly and whatever the locale. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Room that the printers may scribble on. The text itself is at most 25 bytes. */
enum { NUMBER_TEXT_SIZE = 48 };

/* The shortest text that reads back as the finite `value`, with an exponent only below 1e-6 and from 1e16.
 * Both return its end, and write no NUL. */
char *number_print(char *text, double value);
char *count_print(char *text, uint64_t count);

/* For messages: `number_text(x).text` lasts until the end of the full expression. */
typedef struct {
    char text[NUMBER_TEXT_SIZE];
} printed_number;
printed_number number_text(double value);

/* Whether all of the text is a finite or infinite number as people type it: `.5`, `+1` and `1E3` are, `nan` is not. */
bool number_read(const char *text, size_t length, double *value);

/* Whether the text of a number is exactly an integer. 1.00000000000000001 and 1e-999 only round to one. */
bool number_is_whole(const char *text, size_t length);

/* Whether the text is exactly an integer from 0 to 2^53 - 1, in any spelling. */
bool count_read(const char *text, size_t length, uint64_t *count);
#define A_COUNT "a whole number from 0 to 9007199254740991 (2^53 - 1)"

#endif
