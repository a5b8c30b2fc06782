/* Binomial, normal and chi-squared tails, against outside references. */
#include <math.h>

#include "numeric/distributions.h"
#include "support/check.h"

static void assert_p_value(const char *label, bern_p_value got, double want_log) {
    assert_close(label, got.log, want_log, 1e-12);
    assert_near(label, got.value, exp(want_log), 1e-11 * exp(want_log) + 1e-320);
}

/* From mpmath at 60 digits. The rows reach each way of computing a tail. */
TEST(binomial_logs_are_right_in_every_regime) {
    static const struct {
        double x, n, p, pmf, at_most, at_least;
    } cases[] = {
        {8, 10, 0.5, -3.12480931582913, -0.0108003013507697, -2.9061201148643},
        {35, 2000, 0.5, -1212.69817617005, -1212.68022269008, 0},
        {0, 1000000, 1e-20, -1e-14, -1e-14, 0},
        {1, 5, 5e-324, -742.830634008947, 0, -742.830634008947},
        {999999999999999, 1000000000000000, 0.999999999999998, -1.30605386119553, -0.145663891478398,
         -0.900322149564766},
        {500000000000000, 1000000000000000, 0.5, -17.4951795501001, -0.69314715532862, -0.69314715532862},
        {20000000, 100000000, 0.2001, -12.3372072449401, -5.08034320682094, -0.00623277260388808},
        {20000000, 100000000, 0.2005, -87.2405299036568, -81.4760086253979, -4.11201384576842e-36},
        {3, 1000000000000, 1e-10, -87.9762489159668, -87.9461019372234, -1.89761074625404e-40},
        {0, 5, 0, 0, 0, 0},
        {2, 5, 0, -INFINITY, 0, -INFINITY},
        {2, 5, 1, -INFINITY, -INFINITY, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double x = cases[i].x, n = cases[i].n, p = cases[i].p;
        assert_close("pmf", bern_binomial_log_pmf(x, n, p), cases[i].pmf, 1e-13);
        assert_p_value("at most", bern_binomial_at_most(x, n, p), cases[i].at_most);
        assert_p_value("at least", bern_binomial_at_least(x, n, p), cases[i].at_least);
    }
}

/* From R's pnorm and pchisq. */
TEST(normal_and_chi_squared_tails_keep_their_logs) {
    assert_p_value("near 1", bern_normal_tail(-9), -1.128588405953841e-19);
    assert_p_value("less", bern_normal_p_value(-1.5, BERN_LESS), -2.705944400823890);
    assert_p_value("underflow", bern_normal_p_value(-40, BERN_TWO_SIDED), -804.6084420137538 + M_LN2);
    assert_p_value("1 df", bern_chi_squared_tail(7, 1), -4.809618144908070);
    assert_p_value("underflow", bern_chi_squared_tail(5000, 3), -2495.966994816902);
    assert_p_value("many df", bern_chi_squared_tail(99000, 99999), -1.263029322260806e-02);
}

TEST(critical_z_inverts_erf_at_any_level) {
    for (int digits = 1; digits < 300; digits++) {
        double level = pow(10, -digits);
        assert_close("level", erf(bern_critical_z(level, BERN_TWO_SIDED) * M_SQRT1_2), level, 1e-11);
    }
    assert_close("one side", bern_critical_z(0.975, BERN_LESS), 1.959963984540054, 1e-15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(binomial_logs_are_right_in_every_regime),
        cmocka_unit_test(normal_and_chi_squared_tails_keep_their_logs),
        cmocka_unit_test(critical_z_inverts_erf_at_any_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
