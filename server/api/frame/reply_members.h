/* The members that several kinds of reply have in common. */
#ifndef API_FRAME_REPLY_MEMBERS_H
#define API_FRAME_REPLY_MEMBERS_H

#include "api/frame/warnings.h"
#include "bernoulli/scoring.h"
#include "formats/rows/sample.h"

/* `p_value` and `log_p_value`. */
void write_p_value(writer *out, bern_p_value p_value);
/* `p_value_holm` and `p_value_fdr`, with their logarithms. */
void write_adjusted_p_values(writer *out, bern_p_value holm, bern_p_value fdr);
/* `lower` and `upper`. */
void write_bounds(writer *out, bern_bounds bounds);
/* `log_likelihood`, `cross_entropy` and `brier`. */
void write_scores(writer *out, const bern_scores *scores);
/* `trials`, `successes` and `missing`, with a warning of the last. */
void write_sample_size(writer *out, const sample *data, warnings *raised);

#endif
