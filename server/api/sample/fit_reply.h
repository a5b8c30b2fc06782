/* The fit of one sample, which is the whole reply of /fit or that of one group. */
#ifndef API_FIT_REPLY_H
#define API_FIT_REPLY_H

#include "api/frame/endpoint.h"

#define INTERVAL_FIELDS (FIELD(MODEL) | FIELD(LEVEL) | FIELD(METHOD) | FIELD(ALTERNATIVE) | FIELD(P0))

/* Checks `level` against `alternative`, and writes `model`, `level` and `alternative`. */
bool fit_write_settings(request *req);
/* Writes the members that describe one sample of at least one trial, and adds what it finds to `raised`. */
bool fit_write_sample(request *req, const sample *data, warnings *raised);

#endif
