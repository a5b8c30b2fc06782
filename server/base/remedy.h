/* The `remedies` of a problem document. Each is an object of fields that would settle the problem, with their whole
 * values: a list holds what the request had already, so that it can take the place of that field. */
#ifndef BASE_REMEDY_H
#define BASE_REMEDY_H

#include "base/lists.h"
#include "base/writer.h"

typedef enum { REMEDY_TEXT, REMEDY_FLAG, REMEDY_NUMBER, REMEDY_TEXTS, REMEDY_COUNTS, REMEDY_MAP } remedy_kind;

/* One field of a remedy. Texts and lists are not copied, so they must be static or in the request's arena. */
typedef struct {
    const char *name;
    remedy_kind kind;
    union {
        const char *text;
        bool flag;
        double number;
        text_list texts;
        count_list counts;
        text_map map; /* the entries of one name are next to each other */
    };
} remedy_field;

// clang-format off
#define SET_TEXT(field, value) {field, REMEDY_TEXT, .text = (value)}
#define SET_FLAG(field, value) {field, REMEDY_FLAG, .flag = (value)}
#define SET_NUMBER(field, value) {field, REMEDY_NUMBER, .number = (value)}
#define SET_TEXTS(field, list) {field, REMEDY_TEXTS, .texts = (list)}
#define SET_COUNTS(field, list) {field, REMEDY_COUNTS, .counts = (list)}
#define SET_MAP(field, entries) {field, REMEDY_MAP, .map = (entries)}
// clang-format on

enum { MAX_REMEDIES = 8 };

/* Each item is an array of fields, which ends with a NULL name. */
typedef struct {
    const remedy_field *items[MAX_REMEDIES];
    size_t count;
} remedy_list;

/* Copies the array. Those past MAX_REMEDIES are dropped. */
void remedies_add(remedy_list *list, arena *memory, const remedy_field *fields);
/* Writes the member, unless the list is empty. */
void remedies_write(const remedy_list *list, writer *out);

/* For a remedy that extends a list of the request's: a copy with one more item. Empty when out of memory. */
text_list text_list_plus(arena *memory, text_list list, const char *item);
count_list count_list_plus(arena *memory, count_list list, uint64_t item);

#endif
