/* The estimate p_hat = x / n, and the Wald interval p_hat +- z sqrt(p_hat q_hat / n). */
#include "estimate_at.h"

#include "interval/methods.h"

#define TOLERATED_SHORTFALL 0.2 /* of coverage, as a share of 1 - level */

static bool is_on_boundary(bern_split counts) { return counts.x == 0 || counts.y == 0; }

/* The derivatives are taken at the exact x / n, not at its rounded value. Inside (0, 1) the score is then 0.
 * On the boundary l = n log p or n log q, whose derivatives there are of size n. */
bern_estimate bern_estimate_at(bern_split split) {
    bern_chance p_hat = bern_share(split);
    bool boundary = is_on_boundary(split);
    double n = split.n, information = boundary ? n : bern_information(split);
    double log_likelihood = bern_log_likelihood(split, p_hat);
    return (bern_estimate){
        .p_hat = p_hat.p,
        .std_error = boundary ? NAN : 1 / sqrt(information),
        .log_likelihood = log_likelihood,
        .score = boundary ? split.x - split.y : 0,
        .second_derivative = -information,
        .information = information,
        .variance = split.x * split.y / (n * n),
        .cross_entropy = fabs(log_likelihood) / n,
        .boundary = boundary,
    };
}

bern_status bern_estimate_of(bern_counts counts, bern_estimate *out) {
    if (!bern_is_sample(counts)) return BERN_EDOMAIN;
    *out = bern_estimate_at(bern_split_of(counts));
    return BERN_OK;
}

bern_status bern_wald_of(bern_counts counts, double level, bern_alternative alternative, bern_wald *out) {
    bern_confidence confidence;
    if (!bern_is_sample(counts) || !bern_confidence_of(level, alternative, &confidence)) return BERN_EDOMAIN;
    bern_split split = bern_split_of(counts);
    *out = (bern_wald){.bounds = {NAN, NAN}, .coverage = NAN};
    if (is_on_boundary(split)) return BERN_OK;
    out->bounds = bern_bounds_of(bern_wald_lower, split, &confidence, &out->clipped);
    out->coverage = bern_coverage_at(bern_wald_lower, split.n, bern_share(split), &confidence).probability;
    out->unreliable = level - out->coverage > TOLERATED_SHORTFALL * (1 - level);
    return BERN_OK;
}
