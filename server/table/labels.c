#include "table/labels.h"

#include <math.h>
#include <stdlib.h>

#include "base/decimal.h"
#include "formats/rows/cell.h"

enum { MOST_VARIANTS = 1000 };

bool label_key(const char *text, size_t length, bool exact, folded_text *key) {
    cell trimmed = cell_trimmed((cell){.text = text, .length = (uint32_t)length, .form = CELL_BARE});
    return exact ? normalise(trimmed.text, trimmed.length, key) : fold_case(trimmed.text, trimmed.length, key);
}

/* NaN for a label that is no number. */
static double value_of(const char *label) {
    const char *end = strchr(label, '\0');
    double number = NAN;
    return end > label && decimal_parse(label, end, '.', &number) == end ? number : NAN;
}

bool label_is_number(const char *label) { return !isnan(value_of(label)); }

int label_compare(const char *one, const char *other, bool by_value) {
    double first = by_value ? value_of(one) : NAN, second = by_value ? value_of(other) : NAN;
    if (!isnan(first) != !isnan(second)) return isnan(first) ? 1 : -1;
    if (islessgreater(first, second)) return first < second ? -1 : 1;
    return strcmp(one, other);
}

static int by_code_point(const void *one, const void *other) {
    return label_compare(*(const char *const *)one, *(const char *const *)other, false);
}

void labels_sort(const char **labels, size_t count) {
    if (count > 1) qsort(labels, count, sizeof *labels, by_code_point);
}

size_t label_set_find(const label_set *self, const char *text, size_t length) {
    folded_text key;
    if (self->keys.count == 0 || !label_key(text, length, self->exact, &key)) return NO_NAME;
    return names_find(&self->keys, key.text, key.length);
}

int spelling_compare(const char *text, size_t length, const char *known) {
    int order = strncmp(text, known, length);
    return order != 0 ? order : -(known[length] != '\0');
}

static bool add_spelling(label_set *self, arena *memory, size_t number, const char *text, size_t length) {
    const char *known = self->spellings[number];
    int order = spelling_compare(text, length, known);
    if (order != 0 && self->variants.count < MOST_VARIANTS) {
        names_add(&self->variants, memory, known, strlen(known));
        names_add(&self->variants, memory, text, length);
    }
    const char *first = order < 0 ? arena_text(memory, text, length) : known;
    if (first) self->spellings[number] = first;
    return !arena_exhausted(memory);
}

size_t label_set_add(label_set *self, arena *memory, const char *text, size_t length) {
    folded_text key;
    size_t known = self->keys.count;
    const char **spellings = arena_reserve(memory, self->spellings, &self->capacity, known + 1, sizeof *spellings);
    if (!spellings) return NO_NAME;
    self->spellings = spellings;
    size_t number = label_key(text, length, self->exact, &key) ? names_add(&self->keys, memory, key.text, key.length)
                                                               : names_add(&self->keys, memory, text, length);
    if (number == NO_NAME) return NO_NAME;
    if (number < known) return add_spelling(self, memory, number, text, length) ? number : NO_NAME;
    spellings[number] = self->keys.names[number];
    return spelling_compare(text, length, spellings[number]) == 0 ||
                   (spellings[number] = arena_text(memory, text, length))
               ? number
               : NO_NAME;
}
