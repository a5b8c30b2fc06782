/* One outcome in JSON. */
#ifndef FORMATS_JSON_OUTCOME_H
#define FORMATS_JSON_OUTCOME_H

#include "formats/json/json.h"
#include "formats/rows/cell.h"

/* The strings of outcome_of_word, exactly 0 or 1 in any spelling, quoted or not, true and false; null and NaN are
 * missing. */
outcome outcome_of_token(const json_token *token);

#endif
