/* One outcome in JSON. */
#ifndef WIRE_OUTCOME_H
#define WIRE_OUTCOME_H

#include "wire/json.h"
#include "wire/rows/cell.h"

/* The strings of outcome_of_word, exactly 0 or 1 in any spelling, quoted or not, true and false; null and NaN are
 * missing. */
outcome outcome_of_token(const json_token *token);

#endif
