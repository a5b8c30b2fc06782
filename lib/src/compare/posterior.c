/* The posterior of one probability, and of two. */
#include "compare/posterior.h"

#include "compare/contrasts.h"
#include "compare/methods.h"
#include "numeric/distributions.h"

bern_status bern_posterior_of(bern_counts counts, bern_prior prior, double level, bern_alternative alternative,
                              bern_posterior *out) {
    bern_confidence confidence;
    if (!bern_is_sample(counts) || !bern_is_prior(prior) || !bern_confidence_of(level, alternative, &confidence))
        return BERN_EDOMAIN;
    bern_split shape = bern_posterior_shape(counts, prior);
    bool clipped;
    *out = (bern_posterior){shape.x, shape.y, bern_chance_value(bern_share(shape)),
                            bern_bounds_of(bern_beta_lower, shape, &confidence, &clipped)};
    return BERN_OK;
}

/* The mean of max(Y - X, 0) is E(Y) P(Y' > X) - E(X) P(Y > X'), where a prime adds 1 to the first shape. That moves
 * P(Y > X) by h over the shape, with h = B(a + c, b + d) / (B(a, b) B(c, d)). So the mean is
 * (E(Y) - E(X)) P(Y > X) + h / (a + b) + h / (c + d), and needs no integral of its own. */
static double expected_loss(bern_split x, bern_split y, double chance_of_loss) {
    bern_beta first = bern_beta_of(x), second = bern_beta_of(y);
    bern_beta pooled = bern_beta_of((bern_split){x.x + y.x, x.y + y.y, x.n + y.n});
    bern_chance p = bern_share(pooled.shape); /* any p gives h, and at this one nothing large cancels */
    double h = exp(bern_beta_log_density(&first, p) + bern_beta_log_density(&second, p) - pooled.log_peak);
    return fmax(0, bern_cross(y, x) / (x.n * y.n) * chance_of_loss + h / x.n + h / y.n);
}

bern_status bern_compare_posteriors(bern_counts group, bern_counts baseline, bern_prior prior, double level,
                                    bern_alternative alternative, bern_posterior_comparison *out) {
    bern_confidence confidence;
    if (!bern_is_sample(group) || !bern_is_sample(baseline) || !bern_is_prior(prior) ||
        !bern_confidence_of(level, alternative, &confidence))
        return BERN_EDOMAIN;
    bern_split x = bern_posterior_shape(group, prior), y = bern_posterior_shape(baseline, prior);
    bern_p_value behind = bern_difference_tail(x, y, 0);
    *out =
        (bern_posterior_comparison){0 - expm1(behind.log), expected_loss(x, y, behind.value), {-1, 1}, {0, INFINITY}};
    if (alternative != BERN_LESS) {
        out->difference.lower = bern_difference_lower(x, y, &confidence);
        out->ratio.lower = bern_ratio_lower(x, y, &confidence);
    }
    if (alternative != BERN_GREATER) {
        out->difference.upper = fmax(out->difference.lower, 0 - bern_difference_lower(y, x, &confidence));
        out->ratio.upper = fmax(out->ratio.lower, 1 / bern_ratio_lower(y, x, &confidence));
    }
    return BERN_OK;
}

/* A shape near 0 spreads its mass over many orders of magnitude, which takes more nodes and a longer search. */
double bern_posterior_comparison_work(bern_prior prior) {
    double least = fmin(prior.alpha, prior.beta);
    return 50e3 / sqrt(fmin(1, fmax(1e-3, least)));
}
