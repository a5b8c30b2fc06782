/* The one rule for labels. Two are the same if they are equal after trimming white space, Unicode normalisation (NFC)
 * and, unless they are `exact`, case folding. */
#ifndef TABLE_LABELS_H
#define TABLE_LABELS_H

#include "base/folding.h"
#include "base/lists.h"
#include "base/names.h"

/* Labels are the same where their keys are. False for a text too long to be one. */
bool label_key(const char *text, size_t length, bool exact, folded_text *key);

/* The order of labels, by Unicode code point. With `by_value`, numbers come first and in numeric order. */
int label_compare(const char *one, const char *other, bool by_value);
bool label_is_number(const char *label);
/* The order of code points, for a first text that does not end in NUL. */
int spelling_compare(const char *text, size_t length, const char *known);

/* Numbers distinct labels in the order in which they first appear. Set `exact`, and zero the rest. */
typedef struct {
    bool exact;
    name_set keys;
    const char **spellings; /* of each label, the first in code point order, which is its name */
    size_t capacity;
    name_set variants; /* the spellings of the labels that have several, up to a thousand */
} label_set;

/* The label's number, or NO_NAME. */
size_t label_set_find(const label_set *self, const char *text, size_t length);
/* The number of a label that is trimmed, which is the old count if it is new. NO_NAME when out of memory. */
size_t label_set_add(label_set *self, arena *memory, const char *text, size_t length);

/* Sorts texts by code point, in place. */
void labels_sort(const char **labels, size_t count);

#endif
