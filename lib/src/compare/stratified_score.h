/* The test of a difference that all strata share, and the bounds that invert it. */
#ifndef BERNOULLI_COMPARE_STRATIFIED_SCORE_H
#define BERNOULLI_COMPARE_STRATIFIED_SCORE_H

#include "bernoulli/strata.h"
#include "compare/methods.h"

typedef struct {
    const bern_stratum *strata;
    size_t count;
    double estimate, weight; /* Mantel and Haenszel's difference, and the sum of its weights */
} bern_stratified;

static inline bool bern_has_both_groups(bern_stratum stratum) {
    return stratum.group.trials > 0 && stratum.baseline.trials > 0;
}

/* Replaces the p-value and the bounds of the difference. The search starts from the bounds that are there. */
void bern_stratified_score(const bern_stratified *data, double margin, const bern_confidence *confidence,
                           bern_comparison *result);

#endif
