#include "base/writer.h"

#include <math.h>
#include <string.h>

#include "base/number.h"

/* With link-time optimisation this puts each key's length and bytes into its caller as constants. */
#define INLINE inline __attribute__((always_inline))

enum { INDENT = 2, FIRST_CAPACITY = 2048, PUNCTUATION = sizeof ",\n\"\": " };

static __attribute__((noinline)) bool grow(writer *out, size_t size) {
    size_t wanted = out->length + size + FIRST_CAPACITY;
    char *text = arena_reserve(out->memory, out->text, &out->capacity, wanted, 1);
    if (text) out->text = text;
    return text != NULL;
}

/* Room for `size` bytes, and for the punctuation and indent before them. */
static INLINE char *room_for(writer *out, size_t size) {
    size += PUNCTUATION + (size_t)INDENT * out->depth;
    return out->capacity - out->length >= size || grow(out, size) ? out->text + out->length : NULL;
}

static __attribute__((noinline)) char *new_line(char *at, size_t depth) {
    *at++ = '\n';
    memset(at, ' ', INDENT * depth);
    return at + INDENT * depth;
}

static __attribute__((noinline)) char *indent_value(writer *out, char *at) {
    if (!out->after_key) return new_line(at, out->depth);
    out->after_key = false;
    *at = ' ';
    return at + 1;
}

INLINE char *write_raw(writer *out, const char *key, size_t size) {
    size_t key_length = key ? strlen(key) : 0;
    char *at = room_for(out, key_length + size);
    if (!at) return NULL;
    *at = ',';
    at += out->after_value;
    if (out->pretty && out->depth > 0) at = indent_value(out, at);
    out->after_value = true;
    if (!key) return at;
    *at++ = '"';
    at = mempcpy(mempcpy(at, key, key_length), "\": ", 3);
    return at - !out->pretty;
}

void write_raw_end(writer *out, const char *end) { out->length = (size_t)(end - out->text); }

static INLINE void write_word(writer *out, const char *key, const char *word) {
    char *at = write_raw(out, key, strlen(word));
    if (at) write_raw_end(out, mempcpy(at, word, strlen(word)));
}

static INLINE void open_container(writer *out, const char *key, const char *bracket) {
    write_word(out, key, bracket);
    out->depth++;
    out->after_value = false;
}

static void close_container(writer *out, char bracket) {
    char *at = room_for(out, 1);
    out->depth--;
    if (!at) return;
    if (out->pretty && out->after_value) at = new_line(at, out->depth);
    *at++ = bracket;
    if (out->depth == 0) *at++ = '\n';
    out->after_value = true;
    write_raw_end(out, at);
}

INLINE void write_object(writer *out, const char *key) { open_container(out, key, "{"); }
INLINE void write_array(writer *out, const char *key) { open_container(out, key, "["); }
void write_object_end(writer *out) { close_container(out, '}'); }
void write_array_end(writer *out) { close_container(out, ']'); }

static char *print_any_number(char *at, double value) {
    if (isfinite(value)) return number_print(at, value);
    if (isnan(value)) return stpcpy(at, "null");
    return stpcpy(at, value < 0 ? "\"-Infinity\"" : "\"Infinity\"");
}

INLINE void write_number(writer *out, const char *key, double value) {
    char *at = write_raw(out, key, NUMBER_TEXT_SIZE);
    if (at) write_raw_end(out, print_any_number(at, value));
}

INLINE void write_count(writer *out, const char *key, uint64_t count) {
    char *at = write_raw(out, key, NUMBER_TEXT_SIZE);
    if (at) write_raw_end(out, count_print(at, count));
}

void write_bool(writer *out, const char *key, bool value) { write_word(out, key, value ? "true" : "false"); }
void write_null(writer *out, const char *key) { write_word(out, key, "null"); }

#define NEEDS_ESCAPE(byte) (((byte) < ' ') | ((byte) == '"') | ((byte) == '\\'))

static bool any_needs_escape(const char *eight_bytes) {
    unsigned char bytes __attribute__((vector_size(8)));
    memcpy(&bytes, eight_bytes, sizeof bytes);
    return (uint64_t)NEEDS_ESCAPE(bytes) != 0;
}

static char *print_byte(char *at, unsigned char byte) {
    if (NEEDS_ESCAPE(byte)) *at++ = '\\';
    if (byte >= ' ') {
        *at++ = (char)byte;
        return at;
    }
    at = stpcpy(at, byte < 16 ? "u000" : "u001");
    *at++ = "0123456789abcdef"[byte % 16];
    return at;
}

void write_text(writer *out, const char *key, const char *utf8) {
    size_t length = strlen(utf8);
    char *at = write_raw(out, key, length * strlen("\\u0000") + 2);
    if (!at) return;
    *at++ = '"';
    for (const char *end = utf8 + length; utf8 < end;) {
        if (end - utf8 >= 8 && !any_needs_escape(utf8)) {
            at = mempcpy(at, utf8, 8);
            utf8 += 8;
        } else {
            at = print_byte(at, (unsigned char)*utf8++);
        }
    }
    *at++ = '"';
    write_raw_end(out, at);
}

void write_key(writer *out, const char *utf8) {
    write_text(out, NULL, utf8);
    char *at = room_for(out, 1);
    if (at) write_raw_end(out, mempcpy(at, ":", 1));
    out->after_value = false;
    out->after_key = out->pretty;
}

void write_texts(writer *out, const char *key, const char *const *texts, size_t count) {
    write_array(out, key);
    for (size_t i = 0; i < count; i++) write_text(out, NULL, texts[i]);
    write_array_end(out);
}
