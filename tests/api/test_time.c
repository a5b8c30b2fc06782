/* A rate over time, through the server. Expected figures are from tests/reference/changes.py. */
#include "support/tables.h"

#include <stdlib.h>
#include <string.h>

#define BY_TIME "/fit?outcome=y&time=t"
#define COUNTS_BY_TIME "/fit?outcome=x&trials_column=n&time=t"

/* One member of each item of a list, as JSON. */
static void expect_each(const reply *got, const char *list, const char *member, const char *want) {
    expect_status(got, 200);
    const char *text = "";
    for (size_t i = 0; i < length_at(got, list); i++) {
        char *item = cJSON_PrintUnformatted(json_at(got, formatted("%s/%zu/%s", list, i, member)));
        text = formatted("%s%s%s", text, i > 0 ? ", " : "", item);
        free(item);
    }
    assert_string_equal(formatted("[%s]", text), want);
}

static void expect_periods(const reply *got, const char *starts, const char *trials) {
    expect_each(got, "/periods", "start", starts);
    expect_each(got, "/periods", "trials", trials);
}

/* A header, and a row from each number below `count`. The caller frees it. */
static char *rows_of(const char *header, size_t count, void (*write_row)(FILE *out, size_t row)) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs(header, out);
    for (size_t row = 0; row < count; row++) write_row(out, row);
    fclose(out);
    return text;
}

/* ---- Reading ---- */

TEST(each_period_starts_where_the_calendar_says) {
    static const char file[] =
        "t,y\n2027-01-04T00:00:59,1\n2026-12-28 09:30,0\n2026-12-27T23:59:59.9,1\n2026-12-28 09:05,1\n";
    static const char *const cases[][3] = {
        {"minute", JSON(["2026-12-27T23:59", "2026-12-28T09:05", "2026-12-28T09:30", "2027-01-04T00:00"]),
         "[1, 1, 1, 1]"},
        {"hour", JSON(["2026-12-27T23:00", "2026-12-28T09:00", "2027-01-04T00:00"]), "[1, 2, 1]"},
        {"day", JSON(["2026-12-27", "2026-12-28", "2027-01-04"]), "[1, 2, 1]"},
        {"week", JSON(["2026-12-21", "2026-12-28", "2027-01-04"]), "[1, 2, 1]"},
        {"month", JSON(["2026-12-01", "2027-01-01"]), "[3, 1]"},
        {"year", JSON(["2026-01-01", "2027-01-01"]), "[3, 1]"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_periods(POST_CSV(formatted(BY_TIME "&period=%s", cases[i][0]), file), cases[i][1], cases[i][2]);
    expect_like(POST_CSV(BY_TIME, file), JSON({"period": "day", "time_format": "%Y-%m-%d", "utc_offset": "+00:00"}), 0);
    expect_periods(POST_CSV(BY_TIME "&period=week", "t,y\n1969-12-31 23:00,1\n"), JSON(["1969-12-29"]), "[1]");
}

TEST(utc_offset_moves_only_times_with_a_zone) {
    static const char file[] = "t,y\n2026-03-14T23:30Z,1\n2026-03-14T23:30,1\n2026-03-15T00:30+02:00,1\n";
    expect_periods(POST_CSV(BY_TIME, file), JSON(["2026-03-14"]), "[3]");
    const reply *east = POST_CSV(BY_TIME "&utc_offset=%2B01:00", file);
    expect_periods(east, JSON(["2026-03-14", "2026-03-15"]), "[2, 1]");
    expect_same(POST_CSV(BY_TIME "&utc_offset=+01:00", file), east);
    expect_periods(
        POST_CSV(BY_TIME "&utc_offset=-03:30&period=hour&time_format=milliseconds", "t,y\n1773446400000,1\n"),
        JSON(["2026-03-13T20:00"]), "[1]");
    expect_problem(POST_CSV(BY_TIME "&utc_offset=Europe/Paris", file), 422, "invalid_value", "/utc_offset");
}

TEST(plain_numbers_are_each_a_period_unless_they_count_from_1970) {
    const reply *got = POST_CSV(BY_TIME, "t,y\n10,1\n9,0\n-2.5,1\n\"9.0\",1\n");
    expect_periods(got, "[-2.5, 9, 10]", "[1, 2, 1]");
    expect_json(got, "/period", "null");
    static const char records[] = JSON([{"t": 1773446399.5, "y": 1}, {"t": "1773446400", "y": 0}]);
    expect_periods(POST(BY_TIME "&time_format=seconds", records), JSON(["2026-03-13", "2026-03-14"]), "[1, 1]");
    expect_json(POST(BY_TIME "&period=hour", records), "/remedies", JSON([{"time_format": "seconds"}]));
    expect_periods(POST(BY_TIME "&time_format=%25Y%25m%25d", JSON([{"t": 20260314, "y": 1}])), JSON(["2026-03-14"]),
                   "[1]");
    expect_json(POST_CSV(BY_TIME "&time_format=seconds", "t,y\n1773446400000,1\n"), "/remedies",
                JSON([{"time_format": "milliseconds"}]));
    expect_json(POST_CSV(BY_TIME "&period=week", "t,y\n46095,1\n"), "/remedies", NULL);
    expect_detail(POST_CSV(BY_TIME "&time_format=milliseconds", "t,y\n1.77345E+12,1\n"), "rounded");
}

TEST(a_late_row_settles_which_is_the_day) {
    static const char early[] = "4/3/2026,1\n5/3/2026,0\n3/4/2026,1\n";
    for (int late = 0; late < 2; late++) {
        const char *file = late ? repeated("t,y\n", early, 200, "14/3/2026,1\n4/3/2026,1\n")
                                : repeated("t,y\n14/3/2026,1\n4/3/2026,1\n", early, 200, "");
        expect_periods(POST_CSV(BY_TIME, file), JSON(["2026-03-04", "2026-03-05", "2026-03-14", "2026-04-03"]),
                       "[201, 200, 1, 200]");
        expect_periods(POST_CSV(BY_TIME "&period=month", file), JSON(["2026-03-01", "2026-04-01"]), "[402, 200]");
        expect_json(POST_CSV(BY_TIME, file), "/time_format", "\"%d/%m/%Y\"");
    }
    const reply *open = POST_CSV(BY_TIME, repeated("t,y\n", early, 200, ""));
    expect_json(open, "/remedies", JSON([{"time_format": "%m/%d/%Y"}, {"time_format": "%d/%m/%Y"}]));
    expect_json(open, "/line", "2");
}

TEST(a_cell_that_could_be_misread_is_refused_by_its_line) {
    static const char *const cases[][3] = {
        {"2026-02-28", "2026-02-30", "does not exist"},
        {"2026-03-14", "14.03.2026", "one time_format"},
        {"3/14/2026", "14/3/2026", "one time_format"},
        {"2026-03-14", "soon", "list it in na"},
        {"2026-03-14", "17", "time_format"},
        {"17", "2026-03-14", "time_format"},
        {"", "3/14/26", "time_format"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = POST_CSV(BY_TIME, formatted("t,y\n%s,1\n%s,0\n", cases[i][0], cases[i][1]));
        expect_problem(got, 422, "invalid_value", NULL);
        expect_json(got, "/line", "3");
        expect_detail(got, cases[i][2]);
    }
    expect_detail(POST_CSV(BY_TIME "&time_format=%25G-W%25V", "t,y\n2026-W11,1\n"), "period=week");
    expect_detail(POST_CSV(BY_TIME "&time_format=%25b+%25e+%25T", "t,y\nMar 14 09:30:15,1\n"), "add it to each row");
}

/* No date in the first row is taken for a second header, whose remedy would drop it. */
TEST(the_one_remedy_for_another_spelling_reads_it) {
    static const char *const spellings[] = {
        "3/14/26 9:30",
        "14/Mar/2026:09:30:15 +0000",
        "2026-03-14 09:30:15.123 CET",
        "Sat Mar 14 09:30:15 EDT 2026",
        "Sat Mar 14 2026 10:30:15 GMT+0100 (CET)",
        "14MAR2026:09:30:15",
        "20260314T0930",
        "202603140930",
        "20260314093015",
        "1773480615",
        "1773480615123",
        "1773480615123456",
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++) {
        const char *file = formatted("t,y\n%s,1\n", spellings[i]), *query = BY_TIME "&period=minute&time_format=";
        const reply *got = POST_CSV(query, file);
        assert_int_equal(length_at(got, "/remedies"), 1);
        for (const char *at = text_at(got, "/remedies/0/time_format"); *at; at++)
            query = formatted("%s%%%02X", query, (unsigned)*at);
        expect_periods(POST_CSV(query, file), JSON(["2026-03-14T09:30"]), "[1]");
    }
    expect_periods(POST_CSV(BY_TIME "&time_format=%25s", "t,y\n1773480615,1\n"), JSON(["2026-03-14"]), "[1]");
    expect_json(POST_CSV(BY_TIME, "t,y\n0000-00-00,1\n"), "/remedies", JSON([{"na": ["0000-00-00"]}]));
    expect_json(POST_CSV(BY_TIME, "t,y\nStart Date,Won\n2026-03-14,1\n"), "/remedies/1", JSON({"skip": [2]}));
}

TEST(a_row_with_no_time_is_left_out) {
    static const char file[] = "t,y\n,1\nNA,1\n 2026-03-14 ,1\n1970-01-01,0\n2026-03-15,\n";
    expect_counts(POST_CSV(BY_TIME, file), 1, 2, 3);
    const reply *got = POST_CSV(BY_TIME "&na=NA,1970-01-01", file);
    expect_counts(got, 1, 1, 4);
    expect_periods(got, JSON(["2026-03-14"]), "[1]");
    expect_problem(POST_CSV(BY_TIME, "t,y\nNA,1\n"), 422, "no_data", NULL);
}

TEST(time_needs_independent_trials) {
    static const char file[] = "t,u,y\n4/3/2026,1,0\n5/3/2026,1,1\n14/3/2026,2,0\n1/4/2026,3,0\n";
    expect_problem(POST_CSV(BY_TIME "&cluster=u", file), 422, "invalid_value", "/time");
    expect_problem(POST_CSV(BY_TIME "&weight=u", file), 422, "invalid_value", "/time");
    expect_problem(POST_CSV(BY_TIME "&group_by=u&strata=u", file), 422, "invalid_value", "/time");
    expect_problem(POST_CSV("/fit?outcome=y&period=week", file), 422, "missing_field", "/time");
    expect_detail(POST_CSV(BY_TIME "&cluster=u&reduce=any", file), "another period");
    const reply *got = POST_CSV(BY_TIME "&cluster=u&reduce=any&period=month", file);
    expect_periods(got, JSON(["2026-03-01", "2026-04-01"]), "[2, 1]");
    expect_each(got, "/periods", "successes", "[1, 0]");
    expect_detail(
        POST_CSV(BY_TIME "&cluster=u&reduce=any&period=month", "t,u,y\n4/3/2026,1,0\n5/3/2026,1,1\n3/14/2026,2,0\n"),
        "another period");
}

/* ---- Changes ---- */

static const char noisy_step[] = "t,x,n\n1,31,1000\n2,60,1400\n3,38,900\n4,75,1500\n5,41,1300\n6,52,1000\n7,29,1100\n"
                                 "8,66,1200\n9,160,1000\n10,131,1000\n11,189,1000\n12,142,1000\n";

TEST(a_change_is_found_and_given_in_the_warning) {
    const reply *got = POST_CSV(COUNTS_BY_TIME, noisy_step);
    expect_like(
        got, JSON({
            "period_correlation": 0.009849880363607257,
            "segments": [
                {
                    "start": 1,
                    "end": 8,
                    "trials": 9400,
                    "successes": 392,
                    "lower": 0.02839058698134564,
                    "upper": 0.05886607916498095
                },
                {"start": 9, "end": 12, "p_hat": 0.1555, "lower": 0.12006352539325975, "upper": 0.19657529352952013}
            ]
        }),
        1e-9);
    expect_warning(got, "changed");
    expect_warning(got, "overdispersed");
    assert_non_null(strstr(got->text, "from 4.17% to 15.6% at 9"));
    const reply *alone = GET("/fit?successes=31&trials=1000");
    expect_number(got, "/periods/0/upper", number_at(alone, "/interval/upper"), 0);
}

static void write_clean_step(FILE *out, size_t row) {
    fprintf(out, "%zu,%zu,1000\n", row / 2, (row < 20 ? 10 : 50) + row % 3);
}

TEST(what_the_segments_explain_is_no_overdispersion) {
    char *file = rows_of("t,x,n\n", 40, write_clean_step);
    const reply *plain = POST_CSV("/fit?outcome=x&trials_column=n", file), *got = POST_CSV(COUNTS_BY_TIME, file);
    expect_warning(plain, "overdispersed");
    assert_non_null(strstr(plain->text, "`time`"));
    expect_each(got, "/segments", "start", "[0, 10]");
    expect_no_warning(got, "overdispersed");
    free(file);
}

/* ---- Groups ---- */

static const char arms[] = "t,g,x,n\n2026-03-16,c,7,90\n2026-03-13,a,3,50\n2026-03-15,a,30,300\n2026-03-14,a,10,100\n"
                           "2026-03-14,b,18,100\n2026-03-15,b,41,310\n2026-03-14,d,0,0\n";

static void expect_history(const char *fields, const char *point, const char *groups) {
    const reply *got = POST_CSV(formatted(COUNTS_BY_TIME "&group_by=g&%s", fields), arms);
    const char *method = strstr(fields, "method");
    const reply *want = POST(formatted("/fit?baseline=old&%s", method ? method : ""), groups);
    static const char *const members[] = {"p_value", "difference/estimate", "difference/lower", "difference/upper"};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        expect_number(got, formatted("%s/%s", point, members[i]),
                      number_at(want, formatted("/comparisons/0/%s", members[i])), 1e-9);
}

TEST(a_comparison_s_history_is_the_comparison_of_the_trials_so_far) {
    static const char by_14th[] =
        JSON({"groups": {"old": {"successes": 13, "trials": 150}, "new": {"successes": 18, "trials": 100}}});
    expect_history("baseline=a", "/comparisons/1/periods/0", by_14th);
    expect_history("baseline=a&method=anytime", "/comparisons/1/periods/0", by_14th);
    expect_history("baseline=a&method=wilson&margin=-0.02&alternative=greater", "/comparisons/1/periods/0", by_14th);
    expect_history(
        "compare=rest", "/comparisons/2/periods/2",
        JSON({"groups": {"old": {"successes": 50, "trials": 540}, "new": {"successes": 59, "trials": 410}}}));
    const reply *got = POST_CSV(COUNTS_BY_TIME "&group_by=g&baseline=a", arms);
    expect_each(got, "/comparisons/0/periods", "start", JSON(["2026-03-16"]));
    expect_each(got, "/comparisons/1/periods", "start", JSON(["2026-03-14", "2026-03-15"]));
    expect_each(got, "/groups/1/periods", "successes", "[3, 10, 30]");
    expect_json(got, "/groups/3/segments", "[]");
    expect_json(got, "/groups/3/period_correlation", "null");
}

TEST(allocation_is_tested_in_each_period) {
    static const char file[] = "t,g,x,n\n2026-03-14,a,71,600\n2026-03-14,b,40,400\n2026-03-15,a,45,450\n"
                               "2026-03-15,b,55,550\n2026-03-16,a,45,450\n2026-03-16,b,55,550\n";
    expect_no_warning(POST_CSV("/fit?outcome=x&trials_column=n&group_by=g&allocation=a:1,b:1", file), "sample_ratio");
    const reply *got = POST_CSV(COUNTS_BY_TIME "&group_by=g&allocation=a:1,b:1", file);
    expect_warning(got, "sample_ratio");
    assert_non_null(strstr(got->text, "period \\\"2026-03-14\\\""));
}

/* ---- Sizes ---- */

static void write_minute(FILE *out, size_t row) { fprintf(out, "%zu,%zu\n", 1773446400 + 60 * row, row % 2); }

TEST(the_most_periods_are_streamed_and_one_more_is_refused) {
    char *most = rows_of("t,y\n", 20000, write_minute), *more = rows_of("t,y\n", 20001, write_minute);
    const reply *got = POST_CSV(BY_TIME "&time_format=seconds&period=minute", most);
    assert_int_equal(length_at(got, "/periods"), 20000);
    expect_json(got, "/periods/19999/start", "\"2026-03-27T21:19\"");
    got = POST_CSV(BY_TIME "&time_format=seconds&period=minute", more);
    expect_problem(got, 413, "too_large", "/period");
    expect_json(got, "/remedies/0", JSON({"period": "hour"}));
    expect_json(POST_CSV(BY_TIME, more), "/remedies", JSON([{"time_format": "seconds"}]));
    free(most);
    free(more);
}

static void write_own_period(FILE *out, size_t row) { fprintf(out, "%zu,g%zu,%zu\n", row, row, row % 2); }

TEST(groups_may_have_periods_of_their_own_unless_they_are_compared) {
    char *file = rows_of("t,g,y\n", 1100, write_own_period);
    expect_each(POST_CSV(BY_TIME "&group_by=g", file), "/groups/1099/periods", "start", "[1099]");
    expect_problem(POST_CSV(BY_TIME "&group_by=g&compare=rest", file), 413, "too_large", "/time");
    free(file);
}

static void write_two_arms(FILE *out, size_t row) {
    fprintf(out, "%zu,%c,%zu,100\n", row / 2, row % 2 ? 'b' : 'a', (row % 2 && row > 1200 ? 30 : 10) + row % 5);
}

TEST(long_series_of_groups_span_many_pieces) {
    char *file = rows_of("t,g,x,n\n", 1600, write_two_arms);
    const reply *got = POST_CSV(COUNTS_BY_TIME "&group_by=g&method=wilson", file);
    expect_each(got, "/groups/0/segments", "start", "[0]");
    expect_each(got, "/groups/1/segments", "start", "[0, 600]");
    assert_non_null(strstr(got->text, "group \\\"b\\\", from 12% to 32% at 600"));
    assert_int_equal(length_at(got, "/groups/1/periods"), 800);
    expect_number(got, "/comparisons/0/periods/799/p_value", number_at(got, "/comparisons/0/p_value"), 1e-12);
    free(file);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_period_starts_where_the_calendar_says),
        cmocka_unit_test(utc_offset_moves_only_times_with_a_zone),
        cmocka_unit_test(plain_numbers_are_each_a_period_unless_they_count_from_1970),
        cmocka_unit_test(a_late_row_settles_which_is_the_day),
        cmocka_unit_test(a_cell_that_could_be_misread_is_refused_by_its_line),
        cmocka_unit_test(the_one_remedy_for_another_spelling_reads_it),
        cmocka_unit_test(a_row_with_no_time_is_left_out),
        cmocka_unit_test(time_needs_independent_trials),
        cmocka_unit_test(a_change_is_found_and_given_in_the_warning),
        cmocka_unit_test(what_the_segments_explain_is_no_overdispersion),
        cmocka_unit_test(a_comparison_s_history_is_the_comparison_of_the_trials_so_far),
        cmocka_unit_test(allocation_is_tested_in_each_period),
        cmocka_unit_test(the_most_periods_are_streamed_and_one_more_is_refused),
        cmocka_unit_test(groups_may_have_periods_of_their_own_unless_they_are_compared),
        cmocka_unit_test(long_series_of_groups_span_many_pieces),
    };
    return RUN_API_TESTS(tests);
}
