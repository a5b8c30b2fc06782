#include "table/label_list.h"

#include <math.h>
#include <string.h>

#include "base/folding.h"
#include "formats/rows/cell.h"

struct item_matches {
    bool exact, loose;
};

/* "1,2" may be a list, so a decimal comma counts only in a whole number such as 1,0. */
static double value_of(const char *text, size_t length) {
    numeral number;
    outcome word = outcome_of_word(text, length);
    if (word <= OUTCOME_ONE) return word;
    if (!numeral_read(text, length, &number) || number.dressed || (number.mark == MARK_COMMA && !number.whole))
        return NAN;
    return number.whole || number.value != floor(number.value) ? number.value : NAN; /* not what only rounds to 1 */
}

void label_identify(const char *text, size_t length, label_identity *label) {
    label->value = value_of(text, length);
    label->key = text;
    label->key_length = length;
    if (isnan(label->value)) return;
    label->printed = number_text(label->value);
    label->key = label->printed.text;
    label->key_length = strlen(label->key);
}

static bool add_loose(label_list *self, arena *memory, const char *text, size_t item) {
    label_identity label;
    folded_text folded;
    label_identify(text, strlen(text), &label);
    if (!fold_case(label.key, label.key_length, &folded)) return true;
    size_t *items =
        arena_reserve(memory, self->item_of_loose, &self->loose_capacity, self->loose.count + 1, sizeof *items);
    if (!items) return false;
    self->item_of_loose = items;
    size_t number = names_add(&self->loose, memory, folded.text, folded.length);
    if (number != NO_NAME) items[number] = item;
    return number != NO_NAME;
}

static bool add_label(label_list *self, arena *memory, cell text) {
    label_identity label;
    label_identify(text.text, text.length, &label);
    size_t item = names_add(&self->exact, memory, label.key, label.key_length);
    return item != NO_NAME && add_loose(self, memory, self->exact.names[item], item);
}

static bool add_with_parts(label_list *self, arena *memory, cell whole, text_list parts) {
    size_t item = names_add(&self->exact, memory, whole.text, whole.length);
    if (item == NO_NAME) return false;
    for (size_t i = 0; i < parts.count; i++) {
        const char *part = parts.items[i];
        if (!add_loose(self, memory, part, item) || names_add(&self->parts, memory, part, strlen(part)) == NO_NAME)
            return false;
    }
    return true;
}

static bool add_item(label_list *self, arena *memory, const char *text, bool unsplit) {
    cell trimmed = cell_trimmed((cell){.text = text, .length = (uint32_t)strlen(text), .form = CELL_BARE});
    if (unsplit && strchr(text, ',')) return add_with_parts(self, memory, trimmed, text_parts(memory, text));
    return add_label(self, memory, trimmed);
}

bool label_list_start(label_list *self, arena *memory, text_list items) {
    *self = (label_list){.matches = arena_zeroed(memory, items.count, sizeof *self->matches)};
    for (size_t i = 0; self->matches && i < items.count; i++)
        if (!add_item(self, memory, items.items[i], items.unsplit)) return false;
    return self->matches != NULL;
}

static size_t loose_item(const label_list *self, const label_identity *label) {
    folded_text folded;
    if (self->loose.count == 0 || !fold_case(label->key, label->key_length, &folded)) return NO_NAME;
    size_t number = names_find(&self->loose, folded.text, folded.length);
    return number == NO_NAME ? NO_NAME : self->item_of_loose[number];
}

label_match label_list_match(label_list *self, const label_identity *label) {
    size_t item = names_find(&self->exact, label->key, label->key_length);
    if (item != NO_NAME) {
        bool overturns = self->matches[item].loose && !self->matches[item].exact;
        self->matches[item].exact = true;
        return overturns ? LABEL_EXACT_AFTER_LOOSE : LABEL_EXACT;
    }
    item = loose_item(self, label);
    if (item == NO_NAME || self->matches[item].exact) return LABEL_UNLISTED;
    self->matches[item].loose = true;
    return LABEL_LOOSE;
}

bool label_list_names(const label_list *self, const label_identity *label) {
    return names_find(&self->exact, label->key, label->key_length) != NO_NAME ||
           names_find(&self->parts, label->key, label->key_length) != NO_NAME;
}

bool label_list_resembles(const label_list *self, const label_identity *label) {
    return label_list_names(self, label) || loose_item(self, label) != NO_NAME;
}
