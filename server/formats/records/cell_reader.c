#include "formats/records/cell_reader.h"

#include <string.h>

#include "formats/json/json_runs.h"
#include "formats/rows/cell.h"

bool cell_reader_take(cell_reader *self, json_parser *json) {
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
        if (self->tokens++ > 0) {
            json_pass_values(json, self->depth);
            return false;
        }
        self->value = cell_of_token(token);
        if (cell_has_text(self->value)) self->value.text = memcpy(self->boxed_text, token->text, token->length);
        return false;
    }
    bool is_box = self->in_array && self->tokens == 1;
    if (!is_box) self->value = (cell){.form = self->in_array ? CELL_ARRAY : CELL_OBJECT};
    self->depth = 0;
    return true;
}
