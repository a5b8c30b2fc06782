/* Finds the one sample of a request, in whichever form it came. */
#ifndef API_SAMPLE_INPUT_H
#define API_SAMPLE_INPUT_H

#include "api/frame/endpoint.h"

#define TABLE_FIELDS (FIELD(DATA) | FIELD(OUTCOME) | FIELD(SUCCESS) | FIELD(TRIALS_COLUMN) | FIELD(HEADER))
#define SAMPLE_FIELDS (FIELD(SAMPLES) | FIELD(SUCCESSES) | FIELD(TRIALS) | TABLE_FIELDS)

/* From `samples`, the two counts, or a column of `data`. It has at least one trial. */
bool request_sample(request *req, sample *found);
/* Refuses a listed sample whose outcomes were only tallied, and says which field to send first. */
bool request_needs_bits(request *req, const sample *listed, const char *pointer);

/* The share of a form's estimate_seconds that goes on reading columns of `data`. */
double sample_input_seconds(const request *req);

#endif
