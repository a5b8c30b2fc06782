/* The JSON tokenizer. It alone defines the grammar and reports syntax errors, takes a body in pieces of any size, and
 * holds no more of it than one token. The grammar is RFC 8259's, with a byte order mark and Python's NaN and
 * Infinity. */
#ifndef FORMATS_JSON_JSON_H
#define FORMATS_JSON_JSON_H

#include "base/limits.h"
#include "base/problem.h"
#include "formats/kernel/kernel.h"

typedef enum {
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_OBJECT_END,
    JSON_ARRAY_END,
    JSON_KEY,
    JSON_STRING,
    JSON_LONG_STRING, /* over MAX_TOKEN_BYTES, so it has no text: fine in a column that nothing uses */
    JSON_NUMBER,      /* may be infinite */
    JSON_TRUE,
    JSON_FALSE,
    JSON_NULL,
    JSON_NAN
} json_kind;

typedef struct json_token {
    json_kind kind;
    /* Of a key or string, decoded: UTF-8 with no NUL in it (but see `in_table`) or after it. Of any other scalar, as it
     * was written. It lasts until the next token. */
    const char *text;
    size_t length;
    double number;
} json_token;

typedef struct {
    json_token token;
    unsigned depth; /* containers open after `token` */
    arena *memory;  /* for the text of messages */
    problem *fault;
    const vector_kernel *kernel;
    /* In a table, only the cells in use need be text. So a string may have \u0000, and a value half of a surrogate
     * pair, as text that was cut inside an emoji has; that becomes a byte which is not UTF-8. */
    bool in_table;
    bool drops_text; /* whether a string that is a value may come as a JSON_LONG_STRING, however short it is */
    /* The rest is the tokenizer's own. */
    uint64_t line; /* of JSON Lines, or 0 */
    const char *piece, *at, *end;
    uint64_t piece_offset, token_offset;
    uint64_t objects; /* bit d is set where the container at depth d is an object */
    unsigned char expects, unfinished, escape_length;
    char escape[sizeof "\\ud83d\\ude00"];
    size_t held_length;
    char held[MAX_TOKEN_BYTES + 1];
} json_parser;

_Static_assert(MAX_NESTING < 64, "`objects` has a bit for each depth");

void json_start(json_parser *json, arena *memory, problem *fault);
/* For one line of JSON Lines, without its line feed. Errors then name the line. */
void json_start_line(json_parser *json, arena *memory, problem *fault, uint64_t line);
/* Gives the next piece, which must stay in place until json_next returns false. */
void json_feed(json_parser *json, const char *piece, size_t length);
/* Moves to the next token. False at the end of the piece, and after recording a problem. */
bool json_next(json_parser *json);
/* After the last piece: true if the text was one whole value, or nothing but white space. */
bool json_finish(json_parser *json);

/* How many bytes of the body lie before the next token. */
uint64_t json_offset(const json_parser *json);
/* The token as a message shows it: `2`, `"maybe"`, `an object`. */
const char *json_describe(const json_parser *json);

/* Something that turns the tokens of one value into data. `take` gets each in turn, in json->token; it may go on to
 * further tokens itself, up to the last of its value. It returns false to refuse the request. */
typedef struct value_reader {
    bool (*take)(struct value_reader *self, json_parser *json);
} value_reader;

#endif
