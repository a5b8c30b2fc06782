/* Turns `data` into the columns of a regression, and `predict` into new rows for it. */
#ifndef API_TABLE_DESIGN_H
#define API_TABLE_DESIGN_H

#include "api/regression/feature.h"
#include "api/sample/sample_input.h"
#include "api/table/outcomes.h"
#include "bernoulli/logistic.h"

#define DESIGN_FIELDS (TABLE_FIELDS | FIELD(SAMPLES) | FIELD(MODEL) | FIELD(FEATURES) | FIELD(INTERCEPT))

typedef struct {
    bern_design matrix; /* of the rows with no missing value; design_expand sets its `columns` */
    size_t missing;
    row_outcomes outcomes;
    double trials, successes;
    feature *features;
    size_t feature_count;
    const char **terms; /* their names */
} design;

/* These give false after refusing the request. */

/* All that is needed to know the size of the job, with at least one trial and one term, and at most BERN_MAX_TERMS. */
bool design_read(request *req, design *found);
/* Makes the columns, which for a factor may take much more memory than the table did. */
bool design_expand(request *req, design *self);

/* The factor with the most terms, as a sentence for a message; or "". */
const char *design_widest_factor(request *req, const design *self);

/* A design no smaller than the one that design_read will find, worked out in next to no time: only its shape. */
bern_design design_bound(const request *req);

typedef struct {
    const double **columns;
    size_t rows;
    const bool *left_out; /* for each row of `predict`: whether it has a missing value, and is not in the columns */
} new_rows;
/* Call it after design_expand: the features then lead to the columns of `predict`. */
bool design_read_new_rows(request *req, design *self, new_rows *found);

#endif
