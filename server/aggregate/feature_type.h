/* What a feature becomes once all its cells are in: numbers, or a factor. */
#ifndef AGGREGATE_FEATURE_TYPE_H
#define AGGREGATE_FEATURE_TYPE_H

#include "aggregate/feature_cells.h"

typedef struct {
    const char *name;
    const double *numbers; /* NULL for a factor */
    const uint32_t *codes; /* of a factor: each row's level */
    /* Those of the rows in use, by Unicode code point; where `factors` named it, numbers first and in their order. */
    const char *const *levels;
    size_t level_count;
    const label_set *labels; /* of the levels, in the order of their first rows */
    const uint32_t *level_of_label;
    bool is_factor, named_as_factor;
} typed_column;

/* Whether a column of numbers has only 0 and 1. */
bool typed_column_is_binary(const typed_column *column, size_t rows);

/* The level of a factor that has this label, or NO_NAME. */
size_t typed_column_level(const typed_column *column, const char *text, size_t length);

/* These give false after refusing the request. */

/* Decides. In a column of numbers it turns the first `rows` cells into those, and marks the ones that are missing. */
bool feature_decide(feature_cells *cells, size_t rows, bool named_as_factor, bool *left_out, typed_column *typed);
/* Once the first `rows` cells are those of the rows in use. It gives back the cells of a factor. */
bool feature_complete(feature_cells *cells, size_t rows, typed_column *typed);

#endif
