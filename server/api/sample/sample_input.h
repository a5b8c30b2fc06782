/* Finds the one sample of a request, in whichever form it came. */
#ifndef API_SAMPLE_SAMPLE_INPUT_H
#define API_SAMPLE_SAMPLE_INPUT_H

#include "api/data/input.h"
#include "api/frame/rules.h"

#define SAMPLE_FIELDS (FIELD(SAMPLES) | FIELD(SUCCESSES) | FIELD(TRIALS) | TABLE_FIELDS | UNIT_FIELDS)

/* From `samples`, the two counts, or a column of `data`. It has at least one trial. */
bool request_sample(request *req, sample *found);
/* Its share of a form's estimate_seconds. */
double sample_seconds(const request *req);

#endif
