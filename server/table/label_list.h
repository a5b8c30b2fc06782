/* The labels that a field names: `success`, `failure`, `na`, or one column of `where`. In a query string, a value with
 * commas stands for itself and for its parts, and the table shows which is meant. */
#ifndef TABLE_LABEL_LIST_H
#define TABLE_LABEL_LIST_H

#include "base/problem.h"
#include "table/labels.h"

/* The number that a text stands for, or NaN. Texts with the same number are one label. */
typedef double label_value(const char *text, size_t length);

typedef struct {
    const char *text;
    const size_t *parts; /* the labels between its commas */
    size_t part_count;
    bool is_stated; /* as a whole value, and not only as a part */
    bool matched;   /* set by the list's user, for a label that a cell has */
} listed_label;

typedef struct {
    label_set set;
    listed_label *labels; /* by their numbers in the set */
    size_t count, capacity;
    label_value *value_of; /* or NULL */
} label_list;

/* False when out of memory. */
bool label_list_start(label_list *self, arena *memory, text_list values, bool exact, label_value *value_of);
/* The label's number, or NO_NAME. */
size_t label_list_find(const label_list *self, const char *text, size_t length);

/* At the table's end: refuses a value that has matched both as a whole and by a part. `exactly` is the key that takes
 * one label in a query string, such as "success[]". */
bool label_list_check(const label_list *self, problem *fault, const char *field, const char *exactly);
/* The labels that are meant, as far as the cells have shown; or only those of them that match no cell. */
text_list label_list_meant(const label_list *self, arena *memory, bool only_unmatched);

/* Whether two of the labels in these lists differ only by case. */
bool labels_differ_by_case(arena *memory, const text_list *lists, size_t count);

#endif
