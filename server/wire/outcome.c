#include "wire/outcome.h"

#include <strings.h>

#include "wire/number.h"

outcome outcome_of_word(const char *text, size_t length) {
    /* By length, and then by the outcome that each spells. */
    static const char *const words[][OUTCOME_INVALID] = {
        {[OUTCOME_MISSING] = ""}, {"0", "1"}, {"no", NULL, "na"}, {NULL, "yes"}, {NULL, "true"}, {"false"},
    };
    if (length >= sizeof words / sizeof *words) return OUTCOME_INVALID;
    if (length == 1 && (*text | 1) == '1') return (outcome)(*text - '0'); /* no branch on which it is */
    outcome found = OUTCOME_ZERO;
    while (found < OUTCOME_INVALID && !(words[length][found] && strncasecmp(text, words[length][found], length) == 0))
        found++;
    return found;
}

outcome outcome_of_token(const json_token *token) {
    switch (token->kind) {
    case JSON_NUMBER:
        if (token->length == 1) return outcome_of_word(token->text, 1);
        if ((token->number != 0 && token->number != 1) || !number_is_whole(token->text, token->length))
            return OUTCOME_INVALID;
        return (outcome)token->number;
    case JSON_STRING:
        return outcome_of_word(token->text, token->length);
    case JSON_TRUE:
    case JSON_FALSE:
        return (outcome)token->number;
    case JSON_NULL:
    case JSON_NAN:
        return OUTCOME_MISSING;
    default:
        return OUTCOME_INVALID;
    }
}
