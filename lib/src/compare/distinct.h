/* The different counts among many groups. Small groups repeat each other's counts, and each needs working out once. */
#ifndef BERNOULLI_COMPARE_DISTINCT_H
#define BERNOULLI_COMPARE_DISTINCT_H

#include "numeric/chance.h"

static inline bool bern_is_sample_or_empty(bern_counts counts) {
    return counts.trials <= BERN_MAX_TRIALS && counts.successes <= counts.trials;
}

typedef struct {
    bern_split counts;
    double copies;
} bern_repeated;

/* `items` ascend by trials and then successes, so a sum over them is the same for any order of the groups. */
typedef struct {
    bern_repeated *items;
    size_t count;
    size_t *item_of; /* for each group */
    size_t groups;
} bern_distinct;

/* Takes `bytes`, a multiple of 8, from the front of a workspace. */
static inline void *bern_take(void **workspace, size_t bytes) {
    char *taken = *workspace;
    *workspace = taken + bytes;
    return taken;
}

size_t bern_distinct_workspace(size_t groups);

/* False if there are no groups, or one has impossible counts. A group may have no trials. */
bool bern_distinct_of(const bern_counts *groups, size_t count, void **workspace, bern_distinct *out);

#endif
