/* Firth's intervals against their own tests, where the penalised likelihood has several local maxima. */
#include <math.h>

#include "support/check.h"
#include "support/regression.h"

/* A few rows, with a log-normal feature and perhaps a second one of 0 and 1. */
static const bern_design *skewed_design(uint64_t *seed) {
    owned_design *d = blank_design(10 + test_below(seed, 20), 1 + test_below(seed, 2));
    double skew = 1 + test_uniform(seed), slope = 0.7 * random_normal(seed);
    for (size_t i = 0; i < d->design.rows; i++) {
        d->x[0][i] = round(exp(1 + skew * random_normal(seed)));
        if (d->design.column_count > 1) d->x[1][i] = test_uniform(seed) < 0.4;
        d->successes[i] = test_uniform(seed) < 1 / (1 + exp(-slope * (log1p(d->x[0][i]) - 1.3)));
    }
    return &d->design;
}

TEST(no_interval_leaves_out_a_zero_that_its_test_keeps) {
    uint64_t seed = 1;
    for (int round = 0; round < 2000; round++) {
        bern_logistic_result fit = must_fit(skewed_design(&seed), BERN_PENALTY_FIRTH);
        for (const bern_coefficient *c = fit.coefficients; c < fit.coefficients + fit.terms; c++) {
            bool leaves_out_zero = c->interval.lower > 0 || c->interval.upper < 0;
            if (!c->collinear && leaves_out_zero != (c->p_value.value < 0.05))
                fail_msg("design %d: p = %g, from %g to %g", round, c->p_value.value, c->interval.lower,
                         c->interval.upper);
        }
        release_regressions(NULL);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_interval_leaves_out_a_zero_that_its_test_keeps)};
    return cmocka_run_group_tests(tests, NULL, release_regressions);
}
