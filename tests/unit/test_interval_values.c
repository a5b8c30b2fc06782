/* Intervals and tests against values from mpmath at 60 digits or more. There, each tail was computed from its
 * definition (the beta integral by quadrature), and each bound by bisecting that tail. */
#include <math.h>

#include "bernoulli/interval.h"
#include "support/check.h"

static const struct {
    bern_method method;
    bern_alternative alternative;
    bern_counts counts;
    double level;
    bern_bounds want;
} intervals[] = {
    {BERN_EXACT, BERN_TWO_SIDED, {81, 263}, 0.95, {0.252736745585271, 0.367621922601351}},
    {BERN_EXACT, BERN_LESS, {0, 41}, 0.99, {0, 0.106242884894576}},
    {BERN_EXACT, BERN_TWO_SIDED, {2, 9000000000000000}, 0.999999999999, {1.11109919156098e-22, 3.86522141590953e-15}},
    {BERN_EXACT, BERN_GREATER, {99998, 100000}, 0.999999, {0.999808724700595, 1}},
    {BERN_EXACT, BERN_TWO_SIDED, {806487718, 1000000000000}, 0.9, {0.000806441025657057, 0.000806534412476554}},
    {BERN_EXACT, BERN_TWO_SIDED, {2, 6}, 1e-09, {0.264449983080354, 0.421407190932981}},
    {BERN_WILSON, BERN_TWO_SIDED, {81, 263}, 0.95, {0.255288519878274, 0.3662095769828}},
    {BERN_WILSON, BERN_LESS, {0, 31}, 0.99, {0, 0.148629850646791}},
    {BERN_WILSON, BERN_TWO_SIDED, {1, 9000000000000000}, 0.999999999999, {2.1033715896545e-18, 5.86947122090466e-15}},
    {BERN_WILSON, BERN_GREATER, {99998, 100000}, 0.999999, {0.999735622296551, 1}},
    {BERN_WILSON, BERN_TWO_SIDED, {706831125, 10000000000}, 0.9, {0.0706788969423011, 0.070687328290006}},
    {BERN_WILSON, BERN_TWO_SIDED, {0, 6}, 1e-09, {0, 2.61799387799149e-19}},
    {BERN_WILSON_CC, BERN_TWO_SIDED, {81, 263}, 0.95, {0.253508682295185, 0.368176201043004}},
    {BERN_WILSON_CC, BERN_LESS, {0, 25}, 0.99, {0, 0.209263775599944}},
    {BERN_WILSON_CC,
     BERN_TWO_SIDED,
     {2, 9000000000000000},
     0.999999999999,
     {4.64663704410281e-18, 6.19244750630069e-15}},
    {BERN_WILSON_CC, BERN_GREATER, {99998, 100000}, 0.999999, {0.99972639571536, 1}},
    {BERN_WILSON_CC, BERN_TWO_SIDED, {942486208, 100000000000}, 0.9, {0.00942435950449038, 0.00942536468205533}},
    {BERN_WILSON_CC, BERN_TWO_SIDED, {1, 6}, 1e-09, {0.083333333191917, 0.250000000221557}},
    {BERN_JEFFREYS, BERN_TWO_SIDED, {81, 263}, 0.95, {0.254521934991023, 0.365647499174082}},
    {BERN_JEFFREYS, BERN_LESS, {0, 38}, 0.99, {0, 0.0830705328599956}},
    {BERN_JEFFREYS,
     BERN_TWO_SIDED,
     {1, 9000000000000000},
     0.999999999999,
     {8.46230270271198e-25, 3.35160970534598e-15}},
    {BERN_JEFFREYS, BERN_GREATER, {99998, 100000}, 0.999999, {0.999820573818564, 1}},
    {BERN_JEFFREYS, BERN_TWO_SIDED, {24081254, 1000000000000000}, 0.9, {2.40731833352269e-08, 2.40893268018019e-08}},
    {BERN_JEFFREYS, BERN_TWO_SIDED, {0, 9}, 1e-09, {0, 0.0242811875301814}},
    {BERN_AGRESTI_COULL, BERN_TWO_SIDED, {81, 263}, 0.95, {0.255220665189997, 0.366277431671078}},
    {BERN_AGRESTI_COULL, BERN_LESS, {0, 19}, 0.99, {0, 0.25866144799971}},
    {BERN_AGRESTI_COULL, BERN_TWO_SIDED, {1, 9000000000000000}, 0.999999999999, {0, 7.00829228957357e-15}},
    {BERN_AGRESTI_COULL, BERN_GREATER, {99998, 100000}, 0.999999, {0.99969376824111, 1}},
    {BERN_AGRESTI_COULL, BERN_TWO_SIDED, {993918344, 10000000000000}, 0.9, {9.9386649150019e-05, 9.93970199204815e-05}},
    {BERN_AGRESTI_COULL, BERN_TWO_SIDED, {0, 6}, 1e-09, {0, 3.1601981632284e-19}},
    {BERN_MID_P, BERN_TWO_SIDED, {81, 263}, 0.95, {0.254402104945522, 0.365773474257777}},
    {BERN_MID_P, BERN_LESS, {0, 10}, 0.99, {0, 0.323756662193759}},
    {BERN_MID_P, BERN_TWO_SIDED, {3, 9000000000000000}, 0.999999999999, {2.01906914196101e-20, 4.0906485751918e-15}},
    {BERN_MID_P, BERN_GREATER, {99998, 100000}, 0.999999, {0.999815347024423, 1}},
    {BERN_MID_P, BERN_TWO_SIDED, {672984594, 10000000000000}, 0.9, {6.72941925799241e-05, 6.73027264337501e-05}},
    {BERN_MID_P, BERN_TWO_SIDED, {0, 7}, 1e-09, {0, 1.42857142918367e-10}},
    {BERN_LIKELIHOOD, BERN_TWO_SIDED, {81, 263}, 0.95, {0.25423898877546, 0.365453341299325}},
    {BERN_LIKELIHOOD, BERN_LESS, {0, 2}, 0.99, {0, 0.741529473195348}},
    {BERN_LIKELIHOOD,
     BERN_TWO_SIDED,
     {1, 9000000000000000},
     0.999999999999,
     {3.72212955444868e-28, 3.31301889674201e-15}},
    {BERN_LIKELIHOOD, BERN_GREATER, {99998, 100000}, 0.999999, {0.999823483381914, 1}},
    {BERN_LIKELIHOOD, BERN_TWO_SIDED, {234902078, 100000000000}, 0.9, {0.00234876898649629, 0.00234927259145593}},
    {BERN_LIKELIHOOD, BERN_TWO_SIDED, {0, 7}, 1e-09, {0, 1.12199737628207e-19}},
    {BERN_WALD, BERN_TWO_SIDED, {81, 263}, 0.95, {0.252190126213107, 0.363779455535942}},
    {BERN_WALD, BERN_LESS, {0, 20}, 0.99, {0, 0}},
    {BERN_WALD, BERN_TWO_SIDED, {2, 9000000000000000}, 0.999999999999, {0, 1.34267375523838e-15}},
    {BERN_WALD, BERN_GREATER, {99998, 100000}, 0.999999, {0.999912777100987, 1}},
    {BERN_WALD, BERN_TWO_SIDED, {223555786, 100000000000000}, 0.9, {2.23531192534582e-06, 2.23580379465418e-06}},
    {BERN_WALD, BERN_TWO_SIDED, {2, 7}, 1e-09, {0.285714285500286, 0.285714285928285}},
    {BERN_ANYTIME, BERN_TWO_SIDED, {81, 263}, 0.95, {0.218743346297968, 0.408060076326279}},
    {BERN_ANYTIME, BERN_LESS, {0, 13}, 0.99, {0, 0.427216958693152}},
    {BERN_ANYTIME, BERN_TWO_SIDED, {3, 9000000000000000}, 0.999999999999, {9.70637803602585e-26, 8.39440612354949e-15}},
    {BERN_ANYTIME, BERN_GREATER, {99998, 100000}, 0.999999, {0.999684669827736, 1}},
    {BERN_ANYTIME, BERN_TWO_SIDED, {221397262, 10000000000000}, 0.9, {2.21299232360156e-05, 2.21495320584601e-05}},
    {BERN_ANYTIME, BERN_TWO_SIDED, {1, 6}, 1e-09, {0.0273507637817526, 0.442632773360964}},
};

static const struct {
    bern_method method;
    bern_alternative alternative;
    bern_counts counts;
    double p0, want_log;
} p_values[] = {
    {BERN_EXACT, BERN_TWO_SIDED, {39, 215}, 0.15, -1.44528503755169},
    {BERN_EXACT, BERN_LESS, {35, 2000}, 0.5, -1212.68022269008},
    {BERN_EXACT, BERN_GREATER, {300000040000000, 1000000000000000}, 0.3, -5.84727776113018},
    {BERN_EXACT, BERN_TWO_SIDED, {999999999997, 1000000000000}, 0.99999999999, -3.87897085427582},
    {BERN_EXACT, BERN_GREATER, {2, 30}, 5e-324, -1482.80479781167},
    {BERN_EXACT, BERN_GREATER, {7, 40}, 0.9, -2.07933409582298e-28},
    {BERN_WILSON, BERN_TWO_SIDED, {39, 215}, 0.15, -1.62293295761859},
    {BERN_WILSON, BERN_LESS, {35, 2000}, 0.5, -935.909298793673},
    {BERN_WILSON, BERN_GREATER, {300000040000000, 1000000000000000}, 0.3, -5.84727795996842},
    {BERN_WILSON, BERN_TWO_SIDED, {999999999997, 1000000000000}, 0.99999999999, -3.61724055801971},
    {BERN_WILSON, BERN_GREATER, {2, 30}, 5e-324, -INFINITY},
    {BERN_WILSON, BERN_GREATER, {7, 40}, 0.9, -4.86200636349083e-53},
    {BERN_WILSON_CC, BERN_TWO_SIDED, {39, 215}, 0.15, -1.45850363115397},
    {BERN_WILSON_CC, BERN_LESS, {35, 2000}, 0.5, -934.944031080024},
    {BERN_WILSON_CC, BERN_GREATER, {300000040000000, 1000000000000000}, 0.3, -5.84727785434608},
    {BERN_WILSON_CC, BERN_TWO_SIDED, {999999999997, 1000000000000}, 0.99999999999, -3.22306955120857},
    {BERN_WILSON_CC, BERN_GREATER, {2, 30}, 5e-324, -INFINITY},
    {BERN_WILSON_CC, BERN_GREATER, {7, 40}, 0.9, -8.22491429378935e-55},
    {BERN_JEFFREYS, BERN_TWO_SIDED, {39, 215}, 0.15, -1.6008018342856},
    {BERN_JEFFREYS, BERN_LESS, {35, 2000}, 0.5, -1214.6910552145},
    {BERN_JEFFREYS, BERN_GREATER, {300000040000000, 1000000000000000}, 0.3, -5.84727786675252},
    {BERN_JEFFREYS, BERN_TWO_SIDED, {999999999997, 1000000000000}, 0.99999999999, -4.49727058681358},
    {BERN_JEFFREYS, BERN_GREATER, {2, 30}, 5e-324, -1853.86209389052},
    {BERN_JEFFREYS, BERN_GREATER, {7, 40}, 0.9, -1.40738553245873e-27},
    {BERN_AGRESTI_COULL, BERN_TWO_SIDED, {39, 215}, 0.15, -1.61612915832176},
    {BERN_AGRESTI_COULL, BERN_LESS, {35, 2000}, 0.5, -762.662362026797},
    {BERN_AGRESTI_COULL, BERN_GREATER, {300000040000000, 1000000000000000}, 0.3, -5.84727795996842},
    {BERN_AGRESTI_COULL, BERN_TWO_SIDED, {999999999997, 1000000000000}, 0.99999999999, -3.33362117756118},
    {BERN_AGRESTI_COULL, BERN_GREATER, {2, 30}, 5e-324, -4.6295919246815},
    {BERN_AGRESTI_COULL, BERN_GREATER, {7, 40}, 0.9, -6.4499046784776e-46},
    {BERN_MID_P, BERN_TWO_SIDED, {39, 215}, 0.15, -1.59140431889909},
    {BERN_MID_P, BERN_LESS, {35, 2000}, 0.5, -1213.35573304147},
    {BERN_MID_P, BERN_GREATER, {300000040000000, 1000000000000000}, 0.3, -5.84727786675252},
    {BERN_MID_P, BERN_TWO_SIDED, {999999999997, 1000000000000}, 0.99999999999, -4.33472800116332},
    {BERN_MID_P, BERN_GREATER, {2, 30}, 5e-324, -1483.49794499223},
    {BERN_MID_P, BERN_GREATER, {7, 40}, 0.9, -4.66651188606427e-27},
    {BERN_LIKELIHOOD, BERN_TWO_SIDED, {39, 215}, 0.15, -1.56369874184877},
    {BERN_LIKELIHOOD, BERN_LESS, {35, 2000}, 0.5, -1214.82312549081},
    {BERN_LIKELIHOOD, BERN_GREATER, {300000040000000, 1000000000000000}, 0.3, -5.84727785266954},
    {BERN_LIKELIHOOD, BERN_TWO_SIDED, {999999999997, 1000000000000}, 0.99999999999, -4.68439517156364},
    {BERN_LIKELIHOOD, BERN_GREATER, {2, 30}, 5e-324, -1486.44850843185},
    {BERN_LIKELIHOOD, BERN_GREATER, {7, 40}, 0.9, -1.99446599647676e-27},
    {BERN_WALD, BERN_TWO_SIDED, {39, 215}, 0.15, -1.46002442367586},
    {BERN_WALD, BERN_LESS, {35, 2000}, 0.5, -13546.1894689181},
    {BERN_WALD, BERN_GREATER, {300000040000000, 1000000000000000}, 0.3, -5.84727763807181},
    {BERN_WALD, BERN_TWO_SIDED, {999999999997, 1000000000000}, 0.99999999999, -9.84293496418248},
    {BERN_WALD, BERN_GREATER, {2, 30}, 5e-324, -2.63641646709166},
    {BERN_WALD, BERN_GREATER, {7, 40}, 0.9, -7.82890271928401e-34},
    {BERN_ANYTIME, BERN_TWO_SIDED, {39, 215}, 0.15, 0},
    {BERN_ANYTIME, BERN_LESS, {35, 2000}, 0.5, -1205.09677383547},
    {BERN_ANYTIME, BERN_GREATER, {300000040000000, 1000000000000000}, 0.3, 0},
    {BERN_ANYTIME, BERN_TWO_SIDED, {999999999997, 1000000000000}, 0.99999999999, 0},
    {BERN_ANYTIME, BERN_GREATER, {2, 30}, 5e-324, -1479.37081060719},
    {BERN_ANYTIME, BERN_GREATER, {7, 40}, 0.9, 0},
};

static const struct {
    bern_counts counts;
    double p0, want_log;
} minlikes[] = {
    {{39, 215}, 0.15, -1.54402243428984},
    {{3, 10}, 0.5, -1.06784063000136},
    {{0, 20}, 0.3, -6.85045885296603},
    {{9, 10}, 0.2, -12.3808070576367},
    {{1, 1200}, 0.5, -823.992559669294},
    {{4, 1000000000}, 1e-08, -2.87716205192892},
    {{300000040000000, 1000000000000000}, 0.3, -5.15413056581851},
    {{100000000000000, 9000000000000000}, 0.4, -4.08855378234841e+15},
    {{999999999970, 1000000000000}, 0.99999999999, -15.197830647165},
    {{5, 10}, 0.5, 0},
    {{3, 10}, 0.33, 0},
    {{0, 10}, 0, 0},
    {{1, 10}, 0, -INFINITY},
    {{9, 10}, 1, -INFINITY},
};

static bern_test test_of(bern_method method, bern_counts counts, double p0, bern_alternative alternative) {
    bern_test test;
    assert_int_equal(bern_test_of(method, counts, p0, alternative, &test), BERN_OK);
    return test;
}

static void assert_p_value(const char *label, bern_p_value got, double want_log) {
    assert_close(label, got.log, want_log, 1e-11);
    assert_near(label, got.value, exp(want_log), 1e-11 * exp(want_log) + 1e-320);
}

TEST(bounds_are_good_to_twelve_digits) {
    for (size_t i = 0; i < COUNT_OF(intervals); i++) {
        bern_bounds got;
        bern_method method = intervals[i].method;
        assert_int_equal(bern_interval(method, intervals[i].counts, intervals[i].level, intervals[i].alternative, &got),
                         BERN_OK);
        assert_close(bern_method_name(method), got.lower, intervals[i].want.lower, 1e-12);
        assert_close(bern_method_name(method), got.upper, intervals[i].want.upper, 1e-12);
    }
}

TEST(p_values_and_their_logs_are_good_to_eleven_digits) {
    for (size_t i = 0; i < COUNT_OF(p_values); i++) {
        bern_test got = test_of(p_values[i].method, p_values[i].counts, p_values[i].p0, p_values[i].alternative);
        assert_p_value(bern_method_name(p_values[i].method), got.p_value, p_values[i].want_log);
    }
}

TEST(minlike_sums_the_counts_that_are_no_likelier) {
    for (size_t i = 0; i < COUNT_OF(minlikes); i++)
        assert_p_value("minlike", test_of(BERN_EXACT, minlikes[i].counts, minlikes[i].p0, BERN_TWO_SIDED).minlike,
                       minlikes[i].want_log);
    assert_true(isnan(test_of(BERN_EXACT, (bern_counts){3, 10}, 0.5, BERN_LESS).minlike.value));
    assert_true(isnan(test_of(BERN_MID_P, (bern_counts){3, 10}, 0.5, BERN_TWO_SIDED).minlike.value));
}

TEST(constant_data_never_speak_against_their_own_edge) {
    for (bern_method method = 0; method < BERN_METHOD_COUNT; method++) {
        assert_p_value("greater", test_of(method, (bern_counts){0, 20}, 0.01, BERN_GREATER).p_value, 0);
        assert_p_value("less", test_of(method, (bern_counts){20, 20}, 0.99, BERN_LESS).p_value, 0);
        assert_p_value("p0 = 0", test_of(method, (bern_counts){0, 20}, 0, BERN_TWO_SIDED).p_value, 0);
        assert_p_value("p0 = 1", test_of(method, (bern_counts){20, 20}, 1, BERN_TWO_SIDED).p_value, 0);
    }
}

/* At p0 = 0 the cubic has the root z^2 = x n / (n / 2 - 2 x) while x < n / 4, and none after. */
TEST(agresti_coull_reaches_zero_only_from_small_counts) {
    assert_p_value("1 of 20", test_of(BERN_AGRESTI_COULL, (bern_counts){1, 20}, 0, BERN_TWO_SIDED).p_value,
                   log(erfc(sqrt(2.5 / 2))));
    for (uint64_t x = 5; x <= 20; x++)
        assert_p_value("5 or more", test_of(BERN_AGRESTI_COULL, (bern_counts){x, 20}, 0, BERN_TWO_SIDED).p_value,
                       -INFINITY);
}

TEST(arguments_outside_the_domain_are_refused) {
    bern_counts counts = {1, 2}, too_many = {1, BERN_MAX_TRIALS + 1};
    bern_bounds bounds;
    assert_int_equal(bern_interval(BERN_METHOD_COUNT, counts, 0.9, BERN_LESS, &bounds), BERN_EDOMAIN);
    assert_int_equal(bern_interval(BERN_EXACT, too_many, 0.9, BERN_LESS, &bounds), BERN_EDOMAIN);
    assert_int_equal(bern_interval(BERN_EXACT, counts, 0.5, BERN_LESS, &bounds), BERN_EDOMAIN);
    assert_int_equal(bern_interval(BERN_EXACT, counts, 1, BERN_TWO_SIDED, &bounds), BERN_EDOMAIN);
    assert_int_equal(bern_test_of(BERN_EXACT, counts, NAN, BERN_LESS, &(bern_test){0}), BERN_EDOMAIN);
    assert_int_equal(bern_coverage_of(BERN_EXACT, 0, 0.5, 0.9, BERN_LESS, &(bern_coverage){0}), BERN_EDOMAIN);
    assert_null(bern_method_name(BERN_METHOD_COUNT));
}

/* In each row some count's two-sided p-value is exactly 1 - level. The sums are of fractions, by enumeration. */
TEST(coverage_counts_a_bound_that_equals_p) {
    static const struct {
        bern_method method;
        uint64_t trials;
        double p, level, coverage;
    } cases[] = {
        {BERN_EXACT, 1, 0.125, 0.75, 1},    {BERN_EXACT, 1, 0.875, 0.75, 1}, {BERN_MID_P, 1, 0.25, 0.25, 0.75},
        {BERN_MID_P, 4, 0.5, 0.625, 0.875}, {BERN_ANYTIME, 1, 0.25, 0.5, 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        bern_coverage got;
        assert_int_equal(
            bern_coverage_of(cases[i].method, cases[i].trials, cases[i].p, cases[i].level, BERN_TWO_SIDED, &got),
            BERN_OK);
        assert_close("coverage", got.probability, cases[i].coverage, 1e-14);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_good_to_twelve_digits),
        cmocka_unit_test(p_values_and_their_logs_are_good_to_eleven_digits),
        cmocka_unit_test(minlike_sums_the_counts_that_are_no_likelier),
        cmocka_unit_test(constant_data_never_speak_against_their_own_edge),
        cmocka_unit_test(agresti_coull_reaches_zero_only_from_small_counts),
        cmocka_unit_test(coverage_counts_a_bound_that_equals_p),
        cmocka_unit_test(arguments_outside_the_domain_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
