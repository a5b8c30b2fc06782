/* The posterior of one probability, of two, and of many. */
#include "compare/posterior.h"

#include "compare/best.h"
#include "compare/contrasts.h"
#include "compare/methods.h"
#include "numeric/distributions.h"

/* ---- One ---- */

static bern_posterior posterior_of(bern_split shape, const bern_confidence *confidence) {
    bool clipped;
    return (bern_posterior){shape.x, shape.y, bern_chance_value(bern_share(shape)),
                            bern_bounds_of(bern_beta_lower, shape, confidence, &clipped)};
}

bern_status bern_posterior_of(bern_counts counts, bern_prior prior, double level, bern_alternative alternative,
                              bern_posterior *out) {
    bern_confidence confidence;
    if (!bern_is_sample_or_empty(counts) || !bern_is_prior(prior) ||
        !bern_confidence_of(level, alternative, &confidence))
        return BERN_EDOMAIN;
    *out = posterior_of(bern_posterior_shape(bern_split_of(counts), prior), &confidence);
    return BERN_OK;
}

/* ---- Two ---- */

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

static bern_status compare_shapes(bern_split x, bern_split y, double level, bern_alternative alternative,
                                  bern_posterior_comparison *out) {
    bern_confidence confidence;
    if (!bern_confidence_of(level, alternative, &confidence)) return BERN_EDOMAIN;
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

bern_status bern_compare_posteriors(bern_counts group, bern_counts baseline, bern_prior prior, double level,
                                    bern_alternative alternative, bern_posterior_comparison *out) {
    if (!bern_is_sample_or_empty(group) || !bern_is_sample_or_empty(baseline) || !bern_is_prior(prior))
        return BERN_EDOMAIN;
    return compare_shapes(bern_posterior_shape(bern_split_of(group), prior),
                          bern_posterior_shape(bern_split_of(baseline), prior), level, alternative, out);
}

bern_status bern_compare_betas(const bern_posterior *group, const bern_posterior *baseline, double level,
                               bern_alternative alternative, bern_posterior_comparison *out) {
    bern_split x = {group->alpha, group->beta, group->alpha + group->beta};
    bern_split y = {baseline->alpha, baseline->beta, baseline->alpha + baseline->beta};
    if (!(x.x > 0 && x.y > 0 && y.x > 0 && y.y > 0 && isfinite(x.n + y.n))) return BERN_EDOMAIN;
    return compare_shapes(x, y, level, alternative, out);
}

/* A shape near 0 spreads its mass over many orders of magnitude, which takes more nodes and a longer search. */
double bern_posterior_comparison_work(bern_prior prior) {
    double least = fmin(prior.alpha, prior.beta);
    return 50e3 / sqrt(fmin(1, fmax(1e-3, least)));
}

/* ---- Many ---- */

/* Returns the shapes of the different counts' posteriors, or NULL outside the domain. */
static const bern_split *shapes_of(const bern_counts *groups, size_t count, bern_prior prior, void **workspace,
                                   bern_distinct *distinct) {
    if (!bern_is_prior(prior) || !bern_distinct_of(groups, count, workspace, distinct)) return NULL;
    bern_split *shapes = bern_take(workspace, distinct->count * sizeof *shapes);
    for (size_t i = 0; i < distinct->count; i++) shapes[i] = bern_posterior_shape(distinct->items[i].counts, prior);
    return shapes;
}

size_t bern_probability_best_workspace(size_t count) {
    return bern_distinct_workspace(count) + count * (sizeof(bern_split) + sizeof(double)) + bern_best_workspace(count);
}

bern_status bern_probability_best(const bern_counts *groups, size_t count, bern_prior prior, void *workspace,
                                  bern_stop stop, double *out) {
    bern_distinct distinct;
    const bern_split *shapes = shapes_of(groups, count, prior, &workspace, &distinct);
    if (!shapes) return BERN_EDOMAIN;
    double *chances = bern_take(&workspace, distinct.count * sizeof *chances);
    bern_status status = bern_best_of(&distinct, shapes, workspace, stop, chances);
    for (size_t i = 0; i < count && status == BERN_OK; i++) out[i] = chances[distinct.item_of[i]];
    return status;
}

bern_status bern_describe_posteriors(const bern_distinct *groups, const bern_split *shapes,
                                     const bern_confidence *confidence, void *workspace, bern_stop stop,
                                     bern_group_posterior *out) {
    double *chances = bern_take(&workspace, groups->count * sizeof *chances);
    bern_status status = bern_best_of(groups, shapes, workspace, stop, chances);
    if (status != BERN_OK) return status;
    bern_posterior *posteriors = workspace;
    for (size_t i = 0; i < groups->count; i++) {
        if (i % 1024 == 0 && bern_stop_asked(stop)) return BERN_ESTOPPED;
        posteriors[i] = posterior_of(shapes[i], confidence);
    }
    for (size_t i = 0; i < groups->groups; i++)
        out[i] = (bern_group_posterior){posteriors[groups->item_of[i]], chances[groups->item_of[i]]};
    return BERN_OK;
}

size_t bern_group_posteriors_workspace(size_t count) {
    return bern_probability_best_workspace(count) + count * sizeof(bern_posterior);
}

bern_status bern_group_posteriors(const bern_counts *groups, size_t count, bern_prior prior, double level,
                                  bern_alternative alternative, void *workspace, bern_stop stop,
                                  bern_group_posterior *out) {
    bern_confidence confidence;
    bern_distinct distinct;
    const bern_split *shapes = shapes_of(groups, count, prior, &workspace, &distinct);
    if (!shapes || !bern_confidence_of(level, alternative, &confidence)) return BERN_EDOMAIN;
    return bern_describe_posteriors(&distinct, shapes, &confidence, workspace, stop, out);
}

/* The sweep for the best has a cost of its own, and two quantiles take some 2,000 steps. */
double bern_group_posteriors_work(size_t count) { return 50e3 + (double)count * (BERN_PROBABILITY_BEST_WORK + 2e3); }
