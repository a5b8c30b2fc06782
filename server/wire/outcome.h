/* The spellings of one outcome. */
#ifndef WIRE_OUTCOME_H
#define WIRE_OUTCOME_H

#include "wire/json.h"

typedef enum { OUTCOME_ZERO, OUTCOME_ONE, OUTCOME_MISSING, OUTCOME_INVALID } outcome;

/* "0", "1", "true", "false", "yes" and "no" in any letter case; "NA" and "" are missing. */
outcome outcome_of_word(const char *text, size_t length);
/* Those strings, exactly 0 or 1 in any spelling, true and false; null and NaN are missing. */
outcome outcome_of_token(const json_token *token);

#endif
