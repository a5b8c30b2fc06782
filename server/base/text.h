/* The tests and small changes of text that the readers of JSON, CSV and the query string share. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistr.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline __attribute__((always_inline)) bool is_digit(char byte) { return (unsigned char)(byte - '0') < 10; }

/* Of ASCII alone, whatever the locale. */
static inline char lowered_letter(char byte) { return (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte); }

/* Moves both ends of a text past the spaces there. */
static inline void trim_spaces(const char **text, const char **end) {
    while (*text < *end && **text == ' ') ++*text;
    while (*text < *end && (*end)[-1] == ' ') --*end;
}

/* Whether the bytes are UTF-8 with no NUL. */
static inline bool is_plain_text(const char *text, size_t length) {
    return !memchr(text, '\0', length) && !u8_check((const uint8_t *)text, length);
}

#endif
