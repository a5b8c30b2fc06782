/* The labels that `success` or `failure` names. A cell matches an item exactly, or loosely: in another letter case, or
 * as one of the parts between the commas of an unsplit item. An item that has an exact match has no loose ones. */
#ifndef TABLE_LABEL_LIST_H
#define TABLE_LABEL_LIST_H

#include "base/lists.h"
#include "base/names.h"
#include "base/number.h"

/* Texts that stand for the same number, such as 1, "TRUE" and "Yes", are one label. */
typedef struct {
    const char *key; /* the text, or `printed` */
    size_t key_length;
    double value; /* NaN for a word */
    printed_number printed;
} label_identity;

void label_identify(const char *text, size_t length, label_identity *label);

typedef struct {
    name_set exact, loose, parts;
    size_t *item_of_loose, loose_capacity;
    struct item_matches *matches; /* by the number of the exact label */
} label_list;

/* False when out of memory. */
bool label_list_start(label_list *self, arena *memory, text_list items);

typedef enum { LABEL_UNLISTED, LABEL_LOOSE, LABEL_EXACT, LABEL_EXACT_AFTER_LOOSE } label_match;
/* For each label as it first appears. */
label_match label_list_match(label_list *self, const label_identity *label);

/* These remember nothing: whether the label is an item or a part of one, and whether it matches one at all. */
bool label_list_names(const label_list *self, const label_identity *label);
bool label_list_resembles(const label_list *self, const label_identity *label);

#endif
