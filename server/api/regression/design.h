/* Turns the typed columns of `data` into the features and terms of a regression. */
#ifndef API_REGRESSION_DESIGN_H
#define API_REGRESSION_DESIGN_H

#include "api/data/input.h"
#include "bernoulli/logistic.h"

#define DESIGN_FIELDS                                                                                                  \
    (TABLE_FIELDS | FIELD(SAMPLES) | FIELD(MODEL) | FIELD(FEATURES) | FIELD(EXCLUDE) | FIELD(FACTORS) |                \
     FIELD(REFERENCE) | FIELD(INTERACTIONS) | FIELD(OFFSET) | FIELD(INTERCEPT) | FIELD(WEIGHT) | FIELD(CLUSTER))

typedef struct {
    bern_design matrix; /* its columns are the table's features, in their order */
    const typed_table *table;
    size_t term_count;
    const char **feature_names, **term_names; /* set by design_name_terms */
} design;

/* With 1 to BERN_MAX_TERMS terms. It reads no row, so a forecast can call it too. False after refusing, in `fault`. */
bool design_read(const request *req, problem *fault, design *found);

/* The columns and factors of typed columns that are like the table's features. False when out of memory. */
bool design_rows(arena *memory, const design *self, const typed_column *features, bern_new_rows *rows);

/* The factor with the most terms, as a sentence for a message; or "". */
const char *design_widest_factor(arena *memory, const design *self);

#endif
