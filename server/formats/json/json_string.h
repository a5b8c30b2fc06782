/* For the tokenizer and its fast paths: strings that have escapes, are not ASCII, or span pieces. */
#ifndef FORMATS_JSON_JSON_STRING_H
#define FORMATS_JSON_JSON_STRING_H

#include "formats/json/json.h"

/* Decodes more of a string into json->held. True once past its closing quote; false at the end of the piece, or after
 * recording a problem. A string too long to hold leaves a held_length over MAX_TOKEN_BYTES. */
bool json_decode_string(json_parser *json);

/* Decodes the text of a string that is known to be valid. Returns its length, which is over MAX_TOKEN_BYTES if it was
 * cut. */
size_t json_unescape(const char *text, size_t length, char decoded[MAX_TOKEN_BYTES + 1]);

/* Adds to json->held as much as fits. */
void json_hold(json_parser *json, const char *text, size_t length);
/* Records a syntax error at that byte of the body, and returns false. */
bool json_refuse_syntax(json_parser *json, uint64_t offset, const char *what) __attribute__((cold));

#endif
