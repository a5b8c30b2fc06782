#include "formats/json/outcome.h"

#include "base/number.h"

static outcome outcome_of_string(const json_token *token) {
    cell word = cell_trimmed((cell){.text = token->text, .length = (uint32_t)token->length, .form = CELL_QUOTED});
    outcome spelled = outcome_of_word(word.text, word.length);
    numeral number;
    if (spelled != OUTCOME_INVALID || !numeral_read(word.text, word.length, &number)) return spelled;
    bool may_be_a_thousand = number.ambiguous && number.mark == MARK_COMMA;
    if (number.formatted || !number.whole || may_be_a_thousand) return OUTCOME_INVALID;
    return number.value == 0 || number.value == 1 ? (outcome)number.value : OUTCOME_INVALID;
}

outcome outcome_of_token(const json_token *token) {
    switch (token->kind) {
    case JSON_NUMBER:
        if (token->length == 1) return outcome_of_word(token->text, 1);
        if ((token->number != 0 && token->number != 1) || !number_is_whole(token->text, token->length))
            return OUTCOME_INVALID;
        return (outcome)token->number;
    case JSON_STRING:
        return outcome_of_string(token);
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
