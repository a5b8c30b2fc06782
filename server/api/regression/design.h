/* Turns the typed columns of `data` into the terms of a regression. */
#ifndef API_REGRESSION_DESIGN_H
#define API_REGRESSION_DESIGN_H

#include "api/table/new_rows.h"
#include "bernoulli/logistic.h"

#define DESIGN_FIELDS (TABLE_FIELDS | FIELD(SAMPLES) | FIELD(MODEL) | FIELD(FEATURES) | FIELD(INTERCEPT))

typedef struct {
    bern_design matrix; /* design_expand sets its `columns` */
    const typed_table *table;
    size_t missing;
    double trials, successes;
    const char **terms; /* their names */
} design;

/* The design's size alone, in next to no time. */
bern_design design_shape(const request *req);

/* With at least one trial and one term, and at most BERN_MAX_TERMS. False after refusing the request. */
bool design_read(request *req, design *found);
/* A column for each term but the intercept. NULL when out of memory. */
const double **design_expand(request *req, const design *self, const typed_column *features, size_t rows);

/* The factor with the most terms, as a sentence for a message; or "". */
const char *design_widest_factor(request *req, const design *self);

#endif
