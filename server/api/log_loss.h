/* /loglik for one predicted probability a sample. */
#ifndef API_LOG_LOSS_H
#define API_LOG_LOSS_H

#include "api/endpoint.h"
#include "bernoulli/scoring.h"

extern const form log_loss_form;

/* Writes `log_likelihood`, `cross_entropy` and `brier`. */
void write_scores(writer *out, const bern_scores *scores);

#endif
