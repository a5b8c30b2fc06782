#include "wire/outcome.h"

#include "wire/number.h"

outcome outcome_of_word(const char *text, size_t length) {
    /* In order of length, which alone picks all but the first. Setting bit 0x20 turns a letter to lower case. */
    static const struct {
        char spelling[6];
        unsigned char meaning;
    } words[] = {{"na", OUTCOME_MISSING},
                 {"no", OUTCOME_ZERO},
                 {"yes", OUTCOME_ONE},
                 {"true", OUTCOME_ONE},
                 {"false", OUTCOME_ZERO}};
    if (length == 0) return OUTCOME_MISSING;
    if (length == 1) return (*text | 1) == '1' ? (outcome)(*text - '0') : OUTCOME_INVALID;
    if (length > 5) return OUTCOME_INVALID;
    size_t word = length - 1 - (length == 2 && (text[1] | 0x20) == 'a');
    for (size_t i = 0; i < length; i++)
        if ((text[i] | 0x20) != words[word].spelling[i]) return OUTCOME_INVALID;
    return words[word].meaning;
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
