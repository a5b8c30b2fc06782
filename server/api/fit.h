/* The parts of /fit that one sample and groups share. */
#ifndef API_FIT_H
#define API_FIT_H

#include "api/endpoint.h"

#define INTERVAL_FIELDS (FIELD(MODEL) | FIELD(LEVEL) | FIELD(METHOD) | FIELD(ALTERNATIVE) | FIELD(P0))

/* Checks `level` against `alternative`, and writes `model`, `level` and `alternative`. */
bool fit_write_settings(request *req);
/* Writes the members that describe one sample of at least one trial, and adds what it finds to `raised`. */
bool fit_write_sample(request *req, const sample *data, warnings *raised);

/* Writes `p_value` and `log_p_value`. */
void write_p_value(writer *out, bern_p_value p_value);
/* Writes `lower` and `upper`. */
void write_bounds(writer *out, bern_bounds bounds);

#endif
