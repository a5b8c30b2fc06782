#include "bernoulli/ranking.h"

#include "compare/methods.h"

bern_status bern_rest_of(const bern_counts *groups, size_t count, bern_counts *rest) {
    bern_counts total = {0};
    for (size_t i = 0; i < count; i++)
        if (!bern_add_counts(&total, groups[i])) return BERN_EDOMAIN;
    for (size_t i = 0; i < count; i++)
        rest[i] = (bern_counts){total.successes - groups[i].successes, total.trials - groups[i].trials};
    return BERN_OK;
}

bern_status bern_ranks_of(const bern_ordered_pair *pairs, size_t pair_count, size_t count, double level,
                          bern_rank_bounds *out) {
    if (!(level > 0 && level < 1)) return BERN_EDOMAIN;
    for (size_t i = 0; i < pair_count; i++)
        if (pairs[i].higher >= count || pairs[i].lower >= count || pairs[i].higher == pairs[i].lower)
            return BERN_EDOMAIN;
    for (size_t i = 0; i < count; i++) out[i] = (bern_rank_bounds){1, count};
    for (size_t i = 0; i < pair_count; i++) {
        if (!(pairs[i].p_value < 1 - level)) continue;
        out[pairs[i].lower].lower++;
        out[pairs[i].higher].upper--;
    }
    return BERN_OK;
}
