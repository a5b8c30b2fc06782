/* Which of many groups stand out: each against the rest, and the ranks that their comparisons allow. */
#ifndef BERNOULLI_RANKING_H
#define BERNOULLI_RANKING_H

#include "bernoulli/types.h"

#ifdef __cplusplus
extern "C" {
#endif

/* rest[i] is the sum of all groups but the i-th. To find outliers, give each group and its rest to bern_compare_groups,
 * and the p-values to bern_holm.
 * Domain: successes <= trials, which may be 0, and at most BERN_MAX_TRIALS trials in all. */
bern_status bern_rest_of(const bern_counts *groups, size_t count, bern_counts *rest);

/* One comparison: the indices of the groups with the higher and the lower estimate, and its two-sided p-value of no
 * difference, adjusted for all the comparisons. */
typedef struct {
    size_t higher, lower;
    double p_value;
} bern_ordered_pair;

/* Rank 1 is the highest probability. */
typedef struct {
    size_t lower, upper;
} bern_rank_bounds;

/* A group's rank runs from 1 plus the groups that are significantly above it, to `count` less those that are
 * significantly below it. With Holm's p-values, the chance that any true rank is outside its bounds is about 1 - level
 * at most. Domain: 0 < level < 1; each pair names two different groups under `count`, and is listed once at most. */
bern_status bern_ranks_of(const bern_ordered_pair *pairs, size_t pair_count, size_t count, double level,
                          bern_rank_bounds *out);

#ifdef __cplusplus
}
#endif

#endif
