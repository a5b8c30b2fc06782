/* The fit of one sample, which is the whole reply of /fit or that of one group. */
#ifndef API_SAMPLE_FIT_REPLY_H
#define API_SAMPLE_FIT_REPLY_H

#include "api/frame/endpoint.h"
#include "bernoulli/posterior.h"

#define INTERVAL_FIELDS (FIELD(MODEL) | FIELD(LEVEL) | FIELD(METHOD) | FIELD(ALTERNATIVE) | FIELD(P0) | FIELD(PRIOR))

/* Checks `level` against `alternative`, and `prior`. Writes `model`, `level` and `alternative`. */
bool fit_write_settings(request *req);
/* Writes the members that describe one sample of at least one trial, and adds what it finds to `raised`. */
bool fit_write_sample(request *req, const sample *data, warnings *raised);
/* The same for one of several groups. `probability_best` is read only with `prior`. */
bool fit_write_group(request *req, const sample *data, const double *probability_best, warnings *raised);
/* The same members for a group with no trials, whose figures are null. */
void fit_write_empty(request *req, const sample *data, warnings *raised);

#endif
