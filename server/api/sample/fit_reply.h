/* The fit of one sample, which is the whole reply of /fit or that of one group. */
#ifndef API_SAMPLE_FIT_REPLY_H
#define API_SAMPLE_FIT_REPLY_H

#include "api/frame/endpoint.h"
#include "api/sample/intervals.h"
#include "bernoulli/posterior.h"

#define INTERVAL_FIELDS                                                                                                \
    (FIELD(MODEL) | FIELD(LEVEL) | FIELD(METHOD) | FIELD(ALTERNATIVE) | FIELD(P0) | FIELD(PRIOR) | FIELD(BRIEF))

/* Checks `level` against `alternative`, and `prior`. Writes `model`, `level` and `alternative`. */
bool fit_write_settings(request *req);
/* Writes the members that describe one sample of at least one trial, and adds what it finds to `raised`. */
bool fit_write_sample(request *req, const sample *data, warnings *raised);

/* The test of one sample of at least one trial against `p0`. */
bool fit_test(request *req, const sample *data, bern_test *test);

typedef struct {
    bern_test own;
    bern_p_value holm, fdr; /* adjusted over all groups */
} group_test;

/* The parts of a group's fit that depend on the other groups. */
typedef struct {
    const bern_group_posterior *posterior; /* with `prior` */
    const group_test *test;                /* with `p0` */
    interval_memory intervals;
} among_groups;

/* As fit_write_sample, for one of several groups. It may have no trials; then all but its posterior is null. */
bool fit_write_group(request *req, const sample *data, const among_groups *context, warnings *raised);

#endif
