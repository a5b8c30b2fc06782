/* For the tokenizer alone: strings that have escapes, are not ASCII, or span pieces. */
#ifndef WIRE_JSON_STRING_H
#define WIRE_JSON_STRING_H

#include "wire/json.h"

/* Decodes more of a string into json->held. True once past its closing quote; false at the end of the piece, or after
 * recording a problem. A string too long to hold leaves a held_length over MAX_TOKEN_BYTES. */
bool json_decode_string(json_parser *json);

/* Adds to json->held as much as fits. */
void json_hold(json_parser *json, const char *text, size_t length);
/* Records a syntax error at that byte of the body, and returns false. */
bool json_malformed(json_parser *json, uint64_t offset, const char *what) __attribute__((cold));

#endif
