/* Turns the typed columns of `data` into the features and terms of a regression. */
#ifndef API_REGRESSION_MODEL_H
#define API_REGRESSION_MODEL_H

#include "api/data/input.h"
#include "bernoulli/logistic.h"

#define REGRESSION_FIELDS                                                                                              \
    (TABLE_FIELDS | FIELD(SAMPLES) | FIELD(MODEL) | FIELD(FEATURES) | FIELD(EXCLUDE) | FIELD(FACTORS) |                \
     FIELD(REFERENCE) | FIELD(INTERACTIONS) | FIELD(OFFSET) | FIELD(INTERCEPT) | FIELD(WEIGHT) | FIELD(CLUSTER))

typedef struct {
    bern_design design; /* its columns are the table's features, in their order */
    const typed_table *table;
    size_t term_count;
    const char **feature_names, **term_names; /* set by model_name_terms */
} regression;

/* With 1 to BERN_MAX_TERMS terms. It reads no row, so a forecast can call it too. False after refusing, in `fault`. */
bool model_read(const request *req, problem *fault, regression *found);

/* The columns and factors of typed columns that are like the table's features. False when out of memory. */
bool model_rows(arena *memory, const regression *self, const typed_column *features, bern_new_rows *rows);

/* Adds the remedy that leaves a column out of the model: by `exclude` or, where that is given, by `features`. */
void remedy_without(const request *req, problem *fault, const char *column);

/* Adds the remedy that takes a column as categories. */
void remedy_as_factor(const request *req, problem *fault, const char *column);

/* The factor with the most terms, as a sentence for a message; or "". */
const char *describe_widest_factor(arena *memory, const regression *self);
/* Makes that factor the `column` of the problem, and leaving it out a remedy. */
void remedy_widest_factor(const request *req, problem *fault, const regression *self);

#endif
