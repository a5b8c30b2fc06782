/* The tokenizer's fast paths, for use after a value. Each passes over as much of what follows as is ordinary and lies
 * whole in this piece, maybe nothing, and leaves the rest and all errors to json_next. */
#ifndef FORMATS_JSON_JSON_RUNS_H
#define FORMATS_JSON_JSON_RUNS_H

#include "formats/json/json.h"

/* ---- In an array ---- */

/* Numbers, at most `most` of them. Returns how many. */
size_t json_next_numbers(json_parser *json, double *values, size_t most);
/* After an array: further arrays of `width` numbers each. Returns how many arrays. */
size_t json_next_number_rows(json_parser *json, size_t width, double values[NUMBER_BATCH]);

/* 0, 1, 0.0, 1.0, true, false and null. Returns whether it found any. */
bool json_next_outcomes(json_parser *json, outcome_batch *batch);
/* The same for outcomes that are spelled as earlier ones were. */
bool json_next_spelled(json_parser *json, const outcome_spellings *spellings, outcome_batch *batch);

/* ---- In an object ---- */

enum { KEYED_AT_ONCE = 64 };
typedef struct {
    size_t count;
    uint64_t keys[KEYED_AT_ONCE];
    json_token values[KEYED_AT_ONCE]; /* their texts last as long as the piece */
} keyed_scalars;

/* Scalars whose keys are row numbers. Returns whether it found any. */
bool json_next_keyed(json_parser *json, keyed_scalars *members);

/* ---- Anywhere ---- */

/* Checks and drops values inside the container that is open at depth `floor`. Only for a parser that is `in_table`. */
void json_pass_values(json_parser *json, unsigned floor);

typedef struct {
    const char *text;
    size_t length;
} json_text;

/* The body from `offset` up to the next token; empty unless that is all in this piece. */
json_text json_text_since(const json_parser *json, uint64_t offset);
json_text json_rest_of_piece(const json_parser *json);
/* Moves over that many bytes, in which the caller has found further elements of the array, whole and valid. */
void json_pass_elements(json_parser *json, size_t length);

#endif
