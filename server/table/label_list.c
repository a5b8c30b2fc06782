#include "table/label_list.h"

#include <math.h>

#include "base/number.h"
#include "formats/rows/cell.h"

static size_t add_label(label_list *self, arena *memory, const char *text, label_value *value_of) {
    cell trimmed = cell_trimmed((cell){.text = text, .length = (uint32_t)strlen(text), .form = CELL_BARE});
    double value = value_of ? value_of(trimmed.text, trimmed.length) : NAN;
    printed_number printed = number_text(isnan(value) ? 0 : value);
    if (!isnan(value)) trimmed = (cell){.text = printed.text, .length = (uint32_t)strlen(printed.text)};
    listed_label *labels = arena_reserve(memory, self->labels, &self->capacity, self->count + 1, sizeof *labels);
    if (!labels) return NO_NAME;
    self->labels = labels;
    size_t number = label_set_add(&self->set, memory, trimmed.text, trimmed.length);
    if (number == self->count) labels[self->count++] = (listed_label){.text = text};
    return number;
}

/* In a query string, double quotes also make one label of a text with commas. */
static bool is_in_quotes(const char *text) {
    size_t length = strlen(text);
    return length > 2 && text[0] == '"' && strchr(text + 1, '"') == text + length - 1;
}

static bool add_value(label_list *self, arena *memory, const char *value, bool from_query) {
    bool has_commas = from_query && strchr(value, ','), has_parts = has_commas && !is_in_quotes(value);
    if (has_commas && !has_parts) value = phrase(memory, "%.*s", (int)strlen(value) - 2, value + 1);
    size_t whole = add_label(self, memory, value, has_parts ? NULL : self->value_of);
    if (whole == NO_NAME) return false;
    self->labels[whole].is_stated = true;
    if (!has_parts) return true;
    text_list texts = text_parts(memory, value);
    size_t *parts = arena_alloc(memory, texts.count * sizeof *parts);
    for (size_t i = 0; parts && i < texts.count; i++)
        parts[i] = add_label(self, memory, texts.items[i], self->value_of);
    self->labels[whole].parts = parts;
    self->labels[whole].part_count = texts.count;
    return !arena_exhausted(memory);
}

bool label_list_start(label_list *self, arena *memory, text_list values, bool exact, label_value *value_of) {
    *self = (label_list){.set.exact = exact, .value_of = value_of};
    for (size_t i = 0; i < values.count; i++)
        if (!add_value(self, memory, values.items[i], values.from_query)) return false;
    return true;
}

size_t label_list_find(const label_list *self, const char *text, size_t length) {
    size_t number = label_set_find(&self->set, text, length);
    double value = number == NO_NAME && self->value_of && self->count > 0 ? self->value_of(text, length) : NAN;
    if (isnan(value)) return number;
    printed_number printed = number_text(value);
    return label_set_find(&self->set, printed.text, strlen(printed.text));
}

bool label_list_check(const label_list *self, problem *fault, const char *field, const char *exactly) {
    for (size_t number = 0; number < self->count; number++) {
        const listed_label *whole = &self->labels[number];
        for (size_t i = 0; whole->matched && i < whole->part_count; i++) {
            const listed_label *part = &self->labels[whole->parts[i]];
            if (!part->matched || part->is_stated) continue;
            problem_settled_by(fault, field);
            return refuse(fault, PROBLEM_INVALID_VALUE, pointer_to_field(fault->memory, field),
                          "%s has \"%s\", and the table has both that and its part \"%s\"; for the whole write "
                          "%s=%s, and for the parts repeat %s, once for each",
                          field, whole->text, part->text, exactly, whole->text, field);
        }
    }
    return true;
}

text_list label_list_meant(const label_list *self, arena *memory, bool only_unmatched) {
    bool *is_meant = arena_zeroed(memory, self->count + 1, sizeof *is_meant);
    const char **texts = arena_alloc(memory, (self->count + 1) * sizeof *texts);
    if (!is_meant || !texts) return (text_list){0};
    for (size_t number = 0; number < self->count; number++) {
        const listed_label *label = &self->labels[number];
        is_meant[number] |= label->is_stated && (label->matched || label->part_count == 0);
        for (size_t i = 0; !label->matched && i < label->part_count; i++) is_meant[label->parts[i]] = true;
    }
    size_t count = 0;
    for (size_t number = 0; number < self->count; number++)
        if (is_meant[number] && !(only_unmatched && self->labels[number].matched))
            texts[count++] = self->labels[number].text;
    return (text_list){.items = texts, .count = count};
}

bool labels_differ_by_case(arena *memory, const text_list *lists, size_t count) {
    label_list exact = {.set.exact = true}, folded = {0};
    for (const text_list *list = lists; list < lists + count; list++)
        for (size_t i = 0; i < list->count; i++)
            if (!add_value(&exact, memory, list->items[i], list->from_query) ||
                !add_value(&folded, memory, list->items[i], list->from_query))
                return false;
    return folded.count < exact.count;
}
