/* Rows of totals, which would count the others twice. */
#include "support/parts.h"

TEST(a_row_of_totals_is_refused_until_it_is_skipped_or_called_data) {
    static const char path[] = "/fit?outcome=x&trials_column=n";
    static const char *const files[] = {"k,x,n\nAll,5,30\na,1,10\nb,4,20\n",
                                        "k,x,n\nGRAND TOTAL,6,31\na,1,10\nb,4,20\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        expect_json(POST_CSV(path, files[i]), "/fields", JSON(["skip", "totals"]));
        expect_counts(POST_CSV(formatted("%s&skip=2", path), files[i]), 5, 30, 0);
        expect_counts(POST_CSV(formatted("%s&totals=false", path), files[i]), 10 + (int)i, 60 + (int)i, 0);
    }
    expect_json(POST_CSV(path, repeated("k,x,n\n", "a,1,2\n", 600, ",600,1200\n")), "/line", "602");
    expect_counts(POST_CSV(path, "k,x,n\nTotal,1,9\nTotal,2,9\nTotal,2,7\n"), 5, 25, 0);
    expect_counts(POST_CSV(path, "k,x,n\na,1,9\nb,1,9\n"), 2, 18, 0);
    expect_settled_by(POST_CSV("/fit?outcome=y", "k,y\na,1\nb,1\nTotal,2\n"), "skip");
    expect_detail(POST_CSV(path, ",k,x,n\n0,a,1,10\n1,b,1,10\n2,Total,3,21\n"), "skip=4");
    expect_detail(POST_CSV(path, "k,x,n\na,1,10\nb,NA,10\nc,2,10\nAll,3,30\n"), "skip=5");
    expect_detail(POST_CSV(path, "k,x,n\na,1,10\nb,2,10\nTotal: Campaigns,3,20\nTotal: Account,3,20\n"), "skip=4,5 ");
    expect_detail(POST_CSV(path, "k,x,n\na,1,10\nb,2,10\n,3,20\nSource: the shop,,\n"), "skip=4");
    expect_detail(POST_CSV(path, repeated("k,x,n\n", "a,2,10\n", 300, "Total,600,3000\nAverage,2,10\n")), "skip=302");
    expect_detail(POST_CSV(path, "k,x,n\na,1,10\nb,2,10\nTotal,4,20\nc,2,10\n"), "skip=4 ");
    expect_counts(POST_CSV(path, "k,x,n\na,20,200\nb,10,100\nc,10,100\nd,10,100\ne,10,100\n"), 60, 600, 0);
    expect_counts(POST_CSV(path, "k,x,n\na,1,10\nb,1,10\nSource: the shop,,\n"), 2, 20, 1);
}

TEST(subtotals_are_refused_with_all_their_lines) {
    static const char path[] = "/fit?outcome=x&trials_column=n";
    static const char pivot[] = "region,day,x,n\nNorth,1,5,100\nNorth,2,6,100\nNorth Total,,11,200\n"
                                "South,1,9,100\nSouth Total,,9,100\nGrand Total,,20,300\n";
    expect_json(POST_CSV(path, pivot), "/fields", JSON(["skip", "totals"]));
    expect_detail(POST_CSV(path, pivot), "skip=4,6,7 ");
    expect_detail(POST_CSV(formatted("%s&skip=7&group_by=region", path), pivot), "skip=4,6 ");
    expect_counts(POST_CSV(formatted("%s&skip=4,6,7", path), pivot), 20, 300, 0);
    expect_counts(POST_CSV(formatted("%s&totals=false", path), pivot), 60, 900, 0);
    expect_status(POST_CSV(formatted("%s&skip=7&group_by=day", path), pivot), 200);

    static const char part[] = "a,1,10\nb,2,10\nSub-total,3,20\n";
    expect_detail(POST_CSV(path, repeated("k,x,n\n", part, 100, "")), ",298,301 ");
    expect_json(POST_CSV(path, repeated("k,x,n\n", part, 101, "")), "/fields", JSON(["where", "totals"]));
}

TEST(totals_above_their_rows_are_refused_unless_they_are_kept_apart) {
    static const char path[] = "/fit?outcome=x&trials_column=n";
    static const char census[] =
        "state,sex,x,n\nAK,Total,5,30\nAK,F,1,10\nAK,M,4,20\nAL,Total,3,9\nAL,F,1,4\nAL,M,2,5\n";
    expect_detail(POST_CSV(formatted("%s&group_by=state", path), census), "skip=2,5 ");
    expect_counts(POST_CSV(formatted("%s&where=sex:Total", path), census), 8, 39, 0);
    expect_counts(POST_CSV(formatted("%s&where=sex:F,M", path), census), 8, 39, 0);
    expect_json(POST_CSV(formatted("%s&group_by=sex&totals=false", path), census), "/groups/0/trials", "39");
}

TEST(a_name_with_total_in_it_is_data_unless_most_such_rows_are_sums) {
    expect_counts(POST_CSV("/fit?outcome=x&trials_column=n",
                           "k,x,n\na,1,2\nb,0,1\nTotal Care,1,3\nc,1,5\nTotal Care,2,4\nTotal Care,0,3\nd,1,1\n"),
                  6, 19, 0);
    expect_counts(POST_CSV("/fit?outcome=y&frequency=n", "k,y,n\na,1,1\nb,0,1\nTotal Care,1,2\nc,0,5\n"), 3, 9, 0);
}

TEST(a_sum_of_frequencies_is_a_total_only_with_a_second_sign) {
    static const char path[] = "/fit?outcome=y&frequency=n&success=won&failure=*";
    expect_detail(POST_CSV(path, "y,n\nwon,5\nlost,7\nAll,12\n"), "skip=4");
    expect_counts(POST_CSV(path, "y,n\n,12\nwon,5\nlost,7\n"), 5, 12, 12);
    expect_counts(POST_CSV(path, "y,n\nlost,50\nwon,30\ndrawn,20\n"), 30, 100, 0);
}

TEST(subtotals_are_blank_or_called_so) {
    static const char path[] = "/fit?outcome=x&trials_column=n";
    static const struct {
        const char *file, *lines;
    } cases[] = {
        {"g,d,x,n\na,1,5,100\na,2,6,100\na,,11,200\nb,1,0,7\nb,,0,7\nc,1,9,100\nc,2,7,100\nc,,16,200\n,,27,407\n",
         "4,6,9,10"},
        {"g,d,x,n\na,1,5,100\nb,1,9,107\na,2,6,100\nb,2,7,100\na,All,11,200\nb,All,16,207\n", "6,7"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        expect_detail(POST_CSV(path, cases[i].file), formatted("skip=%s ", cases[i].lines));
        expect_counts(POST_CSV(formatted("%s&skip=%s", path, cases[i].lines), cases[i].file), 27, 407, 0);
    }
    expect_counts(POST_CSV(path, "k,x,n\na,1,1\nb,0,1\nc,1,2\nd,1,2\ne,0,1\nf,1,3\n"), 4, 10, 0);
    expect_counts(POST_CSV(path, "k,x,n\na,4,4\nb,6,6\nc,10,10\nd,5,5\ne,7,7\nf,12,12\n"), 44, 44, 0);
    expect_counts(POST_CSV(path, "k,x,n\na,1,10\nb,2,10\nc,3,20\nd,4,10\ne,1,10\nf,5,20\ng,2,10\n"), 18, 90, 0);
}

TEST(the_margins_of_a_table_of_frequencies_are_totals_by_their_name) {
    static const char path[] = "/fit?outcome=y&frequency=n&success=yes&failure=*";
    static const char margins[] =
        "g,y,n\na,no,10\nb,no,7\nSum,no,17\na,yes,5\nb,yes,3\nSum,yes,8\na,Sum,15\nb,Sum,10\nSum,Sum,25\n";
    expect_detail(POST_CSV(path, margins), "skip=4,7,8,9,10 ");
    expect_detail(POST_CSV(path, "g,y,n\na,yes,5\na,no,10\nb,yes,3\nb,no,7\nTotal,yes,8\nTotal,no,17\n"), "skip=6,7 ");
    expect_counts(POST_CSV(path, "dose,y,n\nNone,yes,4\nNone,no,6\nAll,yes,7\nAll,no,3\n"), 11, 20, 0);
}

/* Each rotation of the rows, as CSV and as JSON Lines without its nulls. */
static void expect_in_any_order(const char *query, const char *const (*rows)[4], size_t count, long status) {
    static const char *const keys[] = {"arm", "country", "x", "n"};
    const char *path = formatted("/fit?outcome=x&trials_column=n%s", query);
    for (size_t first = 0; first < count; first++) {
        const char *csv = "arm,country,x,n\n", *lines = "";
        for (size_t i = 0; i < count; i++) {
            const char *const *row = rows[(first + i) % count];
            csv = formatted("%s%s,%s,%s,%s\n", csv, row[0], row[1], row[2], row[3]);
            lines = formatted("%s{\"x\": %s, \"n\": %s", lines, row[2], row[3]);
            for (size_t key = 0; key < 2; key++)
                if (*row[key]) lines = formatted("%s, \"%s\": \"%s\"", lines, keys[key], row[key]);
            lines = formatted("%s}\n", lines);
        }
        expect_status(POST_CSV(path, csv), status);
        expect_status(POST_LINES(path, lines), status);
    }
}

#define EXPECT_IN_ANY_ORDER(query, rows, status) expect_in_any_order(query, rows, COUNT_OF(rows), status)

TEST(totals_are_found_in_any_order_and_format) {
    static const char *const rollup[][4] = {
        {"A", "", "900", "3000"},   {"B", "", "960", "3000"},   {"A", "DE", "310", "1000"}, {"B", "DE", "330", "1000"},
        {"A", "FR", "590", "2000"}, {"B", "FR", "630", "2000"}, {"", "", "1860", "6000"}};
    static const char *const near[][4] = {
        {"N", "x", "1200", "9000"}, {"S", "x", "850", "7000"}, {"Town", "x", "2051", "16005"}};
    static const char *const far[][4] = {
        {"N", "x", "1200", "9000"}, {"S", "x", "850", "7000"}, {"Town", "x", "2053", "16005"}};
    static const char *const none[][4] = {{"N", "x", "0", "9000"}, {"S", "x", "0", "7000"}, {"W", "x", "0", "16000"}};
    static const char *const named[][4] = {{"N", "x", "1", "9"}, {"S", "x", "2", "7"}, {"All", "Total", "9", "99"}};
    EXPECT_IN_ANY_ORDER("", rollup, 422);
    EXPECT_IN_ANY_ORDER("&group_by=arm", rollup, 422);
    EXPECT_IN_ANY_ORDER("&group_by=arm,country", rollup, 200);
    EXPECT_IN_ANY_ORDER("&group_by=arm&where=country:DE,FR", rollup, 200);
    EXPECT_IN_ANY_ORDER("&totals=false", rollup, 200);
    EXPECT_IN_ANY_ORDER("", near, 422);
    EXPECT_IN_ANY_ORDER("&group_by=country", near, 422);
    EXPECT_IN_ANY_ORDER("&group_by=arm", near, 200);
    EXPECT_IN_ANY_ORDER("", far, 200);
    EXPECT_IN_ANY_ORDER("", none, 200);
    EXPECT_IN_ANY_ORDER("", named, 422);
}

TEST(subtotals_by_any_name_are_found_by_their_counts) {
    static const char *const named[][4] = {
        {"A", "DE", "31", "100"}, {"A", "FR", "59", "210"}, {"A", "Alle", "90", "310"},    {"B", "DE", "33", "104"},
        {"B", "FR", "63", "190"}, {"B", "B", "96", "294"},  {"Alle", "Alle", "186", "604"}};
    static const char *const with_null[][4] = {{"A", "DE", "31", "100"}, {"A", "", "59", "210"},
                                               {"A", "", "90", "310"},   {"B", "DE", "33", "104"},
                                               {"B", "FR", "63", "190"}, {"B", "", "96", "294"}};
    static const char *const planned[][4] = {{"A", "DE", "200", "2000"}, {"A", "FR", "100", "1000"},
                                             {"A", "UK", "100", "1000"}, {"B", "DE", "220", "2000"},
                                             {"B", "FR", "110", "1000"}, {"B", "UK", "110", "1000"}};
    static const char *const once[][4] = {{"A", "DE", "200", "2000"}, {"A", "FR", "90", "1000"},
                                          {"A", "UK", "110", "1000"}, {"B", "DE", "221", "2000"},
                                          {"B", "FR", "105", "1000"}, {"B", "UK", "115", "1000"}};
    EXPECT_IN_ANY_ORDER("", named, 422);
    EXPECT_IN_ANY_ORDER("&group_by=arm", named, 422);
    EXPECT_IN_ANY_ORDER("&group_by=arm,country", named, 200);
    EXPECT_IN_ANY_ORDER("&group_by=arm", with_null, 422);
    EXPECT_IN_ANY_ORDER("&group_by=arm", planned, 200);
    EXPECT_IN_ANY_ORDER("&group_by=arm", once, 200);

    static const char path[] = "/fit?outcome=x&trials_column=n";
    static const char census[] =
        "state,year,sex,x,n,rate\n"
        "AK,1,T,5,30,0.17\nAK,1,F,1,10,0.1\nAK,1,M,4,20,0.2\nAK,2,T,9,31,0.29\nAK,2,F,2,11,0.18\nAK,2,M,7,20,0.35\n"
        "AL,1,T,8,50,0.16\nAL,1,F,3,25,0.12\nAL,1,M,5,25,0.2\nAL,2,T,20,41,0.49\nAL,2,F,8,21,0.38\nAL,2,M,12,20,0.6\n";
    expect_detail(POST_CSV(path, census), "skip=2,5,8,11 ");
    expect_counts(POST_CSV(formatted("%s&skip=2,5,8,11", path), census), 42, 152, 0);
    expect_status(POST_CSV(formatted("%s&group_by=sex", path), census), 200);
}

TEST(the_word_total_is_found_anywhere_in_a_long_label) {
    for (size_t before = 0; before < 70; before += 3)
        for (size_t after = 0; after < 40; after += 13)
            expect_status(POST_CSV("/fit?outcome=x&trials_column=n",
                                   repeated(repeated("k,x,n\na,1,10\n", "w", before, "Total"), "w", after, ",1,10\n")),
                          422);
}

TEST(skipping_a_total_is_no_remedy_where_the_rest_hold_subtotals) {
    expect_json(POST_CSV("/fit?outcome=x&trials_column=n", "Row Labels,x,n\nA,90,310\nDE,31,100\nFR,59,210\n"
                                                           "B,96,294\nDE,33,104\nFR,63,190\nGrand Total,186,604\n"),
                "/fields", JSON(["where", "totals"]));
}

TEST(each_file_is_checked_by_itself_and_with_the_others) {
#define PLAIN PART("plain.csv", "k,x,n\np,1,5\nq,2,7\nr,1,1\n")
    static const char path[] = "/fit?outcome=x&trials_column=n";
    expect_json(POST_FILES(path, PART("a.csv", "k,x,n\np,1,5\nq,2,7\n,3,12\n") PLAIN), "/file", "\"a.csv\"");
    expect_json(POST_FILES(path, PLAIN PART("a.csv", "k,x,n\np,1,5\nq,2,7\nSumme,3,12\n")), "/file", "\"a.csv\"");
    expect_json(POST_FILES(path, PART("a.csv", "k,x,n\nSumme,4,13\n") PLAIN), "/file", "\"a.csv\"");
    expect_counts(POST_FILES(path, PLAIN PART("a.jsonl", "{\"x\": 1, \"n\": 6}\n{\"x\": 3, \"n\": 7}")), 8, 26, 0);
    expect_counts(POST_FILES(path, PLAIN PLAIN), 8, 26, 0);
}

TEST(a_blank_that_goes_with_failure_is_no_total) {
    expect_counts(POST_CSV("/fit?outcome=y&frequency=n", "y,paid_by,n\n1,card,30\n1,cash,20\n0,,100\n"), 50, 150, 0);
    expect_counts(POST_CSV("/fit?outcome=y&frequency=n&success=x&missing=failure", "y,n\nx,50\n,50\n"), 50, 100, 0);
    expect_counts(POST_LINES("/fit?outcome=y&frequency=n&missing=failure", "{\"n\": 50}\n{\"y\": 1, \"n\": 50}\n"), 50,
                  100, 0);
    expect_counts(POST_CSV("/fit?outcome=y", "brand,y\nShell,1\nTotal,1\nEsso,1\n"), 3, 3, 0);
}

TEST(the_remedy_keeps_the_lines_that_are_skipped_already) {
    expect_json(POST_CSV("/fit?outcome=x&trials_column=n&skip=2", "k,x,n\nnote\na,1,10\nb,2,10\nTotal,3,20\n"),
                "/remedies", JSON([{"skip": [2, 5]}, {"totals": false}]));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_of_totals_is_refused_until_it_is_skipped_or_called_data),
        cmocka_unit_test(subtotals_are_refused_with_all_their_lines),
        cmocka_unit_test(totals_above_their_rows_are_refused_unless_they_are_kept_apart),
        cmocka_unit_test(a_name_with_total_in_it_is_data_unless_most_such_rows_are_sums),
        cmocka_unit_test(a_sum_of_frequencies_is_a_total_only_with_a_second_sign),
        cmocka_unit_test(subtotals_are_blank_or_called_so),
        cmocka_unit_test(the_margins_of_a_table_of_frequencies_are_totals_by_their_name),
        cmocka_unit_test(totals_are_found_in_any_order_and_format),
        cmocka_unit_test(subtotals_by_any_name_are_found_by_their_counts),
        cmocka_unit_test(the_word_total_is_found_anywhere_in_a_long_label),
        cmocka_unit_test(skipping_a_total_is_no_remedy_where_the_rest_hold_subtotals),
        cmocka_unit_test(each_file_is_checked_by_itself_and_with_the_others),
        cmocka_unit_test(a_blank_that_goes_with_failure_is_no_total),
        cmocka_unit_test(the_remedy_keeps_the_lines_that_are_skipped_already),
    };
    return RUN_API_TESTS(tests);
}
