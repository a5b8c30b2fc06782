#include "wire/records/cell_reader.h"

#include <string.h>

#include "wire/rows/cell.h"

static cell cell_of_token(const json_token *token) {
    switch (token->kind) {
    case JSON_NUMBER:
        return (cell){.number = token->number, .form = CELL_NUMBER};
    case JSON_STRING:
        return (cell){.text = token->text, .length = (uint32_t)token->length, .form = CELL_QUOTED};
    case JSON_TRUE:
    case JSON_FALSE:
        return (cell){.text = token->text, .length = (uint32_t)token->length, .form = CELL_FLAG};
    case JSON_LONG_STRING:
        return (cell){.form = CELL_TOO_LONG};
    default:
        return (cell){.form = CELL_ABSENT};
    }
}

bool cell_reader_take(cell_reader *self, const json_parser *json) {
    const json_token *token = &json->token;
    if (!cell_reader_is_busy(self)) {
        if (token->kind != JSON_ARRAY && token->kind != JSON_OBJECT) {
            self->value = cell_of_token(token);
            return true;
        }
        self->depth = json->depth;
        self->in_array = token->kind == JSON_ARRAY;
        self->tokens = 0;
        return false;
    }
    if (json->depth >= self->depth) {
        if (self->tokens++ > 0) return false;
        self->value = cell_of_token(token);
        if (cell_has_text(self->value)) self->value.text = memcpy(self->boxed_text, token->text, token->length);
        return false;
    }
    bool is_box = self->in_array && self->tokens == 1;
    if (!is_box) self->value = (cell){.form = self->in_array ? CELL_ARRAY : CELL_OBJECT};
    self->depth = 0;
    return true;
}
