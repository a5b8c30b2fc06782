/* Checks on the order of a sample: that its trials are independent and share one p, as every interval assumes. */
#ifndef BERNOULLI_DIAGNOSTICS_H
#define BERNOULLI_DIAGNOSTICS_H

#include "bernoulli/tally.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Wald-Wolfowitz: too few runs mean streaks, too many mean alternation. */
typedef struct {
    uint64_t count;
    double expected;
    double z;             /* no continuity correction */
    bern_p_value p_value; /* twice the smaller exact tail where the count's variance is under 25; else normal */
    bool suspect;         /* worth a warning */
} bern_runs;

/* Cochran-Armitage, with position as the score. */
typedef struct {
    double z;             /* positive where the rate rises */
    bern_p_value p_value; /* two-sided, normal */
    bool suspect;         /* worth a warning */
} bern_drift;

/* Domain of both: at least one success and one failure. */
bern_status bern_runs_of(const bern_tally *tally, bern_runs *out);
bern_status bern_drift_of(const bern_tally *tally, bern_drift *out);

#ifdef __cplusplus
}
#endif

#endif
