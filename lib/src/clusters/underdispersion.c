/* The test that units vary less than independent trials would. The lower tail of a chi-squared distribution would raise
 * false alarms, since whole counts often give a statistic at or below its lower end. So the p-value is the lesser of
 * two upper bounds on the true tail: one is sharp for many short units, and the other for a few long ones. */
#include "clusters/units.h"
#include "numeric/distributions.h"

#define ROUNDING_VARIANCE (1. / 12) /* of a whole count */

bern_p_value bern_underdispersion_test(const bern_clustered *const *groups, size_t count) {
    bern_dispersion evidence = {0};
    double pearson = 0, df = 0;
    for (size_t g = 0; g < count; g++) {
        const bern_units *data = &groups[g]->data;
        if (!groups[g]->has_variance) continue;
        bern_count_rows rows = {0};
        for (size_t i = 0; i < data->count; i++) {
            bern_counts unit = {(uint64_t)data->units[i].successes, (uint64_t)data->units[i].trials};
            bern_count_rows_add(&rows, unit, data->copies ? data->copies[i] : 1);
        }
        bern_dispersion_add_group(&evidence, &rows);
        pearson += (rows.spread + ROUNDING_VARIANCE * rows.inverses) / (rows.mean * (1 - rows.mean));
        df += rows.rows - 1;
    }
    if (!(evidence.excess < 0 && evidence.variance > 0)) return BERN_CERTAIN;
    /* The statistic of the test for overdispersion is skewed to the right, so a normal lower tail is too large. */
    bern_p_value of_short = bern_normal_tail(-evidence.excess / sqrt(evidence.variance));
    /* So is that of Pearson's statistic, once each count has the variance of its rounding added. */
    bern_p_value of_long = bern_p_complement(bern_chi_squared_tail(pearson, df).value);
    return of_long.value < of_short.value ? of_long : of_short;
}
