/* Tests on bytes that the readers of JSON, CSV and the query string share. */
#ifndef WIRE_TEXT_H
#define WIRE_TEXT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <unistr.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline __attribute__((always_inline)) bool is_digit(char byte) { return (unsigned char)(byte - '0') < 10; }

/* Whether the bytes are UTF-8 with no NUL. */
static inline bool is_plain_text(const char *text, size_t length) {
    return !memchr(text, '\0', length) && !u8_check((const uint8_t *)text, length);
}

#endif
