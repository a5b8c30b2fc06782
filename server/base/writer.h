/* Writes JSON into a buffer of an arena. cJSON's printer is not used: its doubles do not always read back.
 * `key` is a plain ASCII name inside an object, and NULL elsewhere. Once memory runs out every call does nothing, and
 * arena_exhausted says so. */
#ifndef BASE_WRITER_H
#define BASE_WRITER_H

#include <stdint.h>

#include "base/arena.h"

/* Start from {.memory = ...}. Setting `length` to 0 between calls hands over the text so far, and goes on. */
typedef struct {
    arena *memory;
    bool pretty;
    char *text;
    size_t length, capacity;
    unsigned depth;
    bool after_value, after_key;
} writer;

void write_object(writer *out, const char *key);
void write_object_end(writer *out);
void write_array(writer *out, const char *key);
void write_array_end(writer *out);

/* NaN is written as null, and an infinity as "Infinity" or "-Infinity". */
void write_number(writer *out, const char *key, double value);
void write_count(writer *out, const char *key, uint64_t count);
void write_bool(writer *out, const char *key, bool value);
void write_null(writer *out, const char *key);
void write_text(writer *out, const char *key, const char *utf8);
/* Begins a member whose key is any text. Its value follows, written with a NULL key. */
void write_key(writer *out, const char *utf8);
void write_texts(writer *out, const char *key, const char *const *texts, size_t count);

/* For bulk output: begins a value (its comma, indent and key), and returns room for `size` bytes of it, or NULL.
 * Fill some of it with JSON, and pass the end of that to write_raw_end. */
char *write_raw(writer *out, const char *key, size_t size);
void write_raw_end(writer *out, const char *end);

#endif
