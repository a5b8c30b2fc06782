/* The beginnings of units' names, for a refusal that can name its unit only once all rows are read. */
#ifndef AGGREGATE_UNIT_NAMES_H
#define AGGREGATE_UNIT_NAMES_H

#include "base/arena.h"

/* Start from zeros. */
typedef struct {
    struct name_page *latest;
    size_t count;
} unit_names;

/* False when out of memory. */
bool unit_names_add(unit_names *names, arena *memory, const char *text, size_t length);

/* By the order in which they were added. A long name is cut short, and ends in "...". */
const char *unit_names_at(const unit_names *names, size_t unit);

#endif
