#include "table/markers.h"

#include <math.h>

/* So -99.0 is missing where -99 is, but 9.000, which may be thousands, is not where 9 is. */
static double marker_value(const char *text, size_t length) {
    numeral number;
    return numeral_read(text, length, &number) && !number.ambiguous && !number.formatted ? number.value + 0.0 : NAN;
}

/* Stating a default is the same as leaving the field out. */
static bool are_the_usual(const label_list *list) {
    size_t usual = 0;
    for (const listed_label *label = list->labels; label && label < list->labels + list->count; label++) {
        if (label->part_count > 0) continue;
        if (usual_marker_of(label->text, strlen(label->text)) <= MARKER_EMPTY) return false;
        usual++;
    }
    return usual == USUAL_MARKERS;
}

bool markers_start(missing_markers *self, arena *memory, text_list na) {
    *self = (missing_markers){0};
    if (!na.items) return true;
    for (int exact = 0; exact <= 1; exact++)
        if (!label_list_start(&self->lists[exact], memory, na, exact, marker_value)) return false;
    const label_list *list = &self->lists[false];
    self->stated = !are_the_usual(list);
    for (size_t i = 0; i < list->count; i++) {
        numeral number;
        if (!numeral_read(list->set.spellings[i], strlen(list->set.spellings[i]), &number)) continue;
        self->has_numbers = true;
        self->number_hashes |= number_hash_bit(number.value);
    }
    return true;
}

int marker_of(const missing_markers *self, const char *text, size_t length, bool exact) {
    if (!self->stated || length == 0) return usual_marker_of(text, length);
    size_t number = label_list_find(&self->lists[exact], text, length);
    return number == NO_NAME ? NOT_MISSING : FIRST_STATED_MARKER + (int)number;
}
