/* The fields that say how a table is read, and the member `table` that says how it was. */
#include "support/parts.h"

TEST(the_reply_says_how_the_table_was_read) {
    const reply *got = POST_CSV("/fit?outcome=state&success=won&group_by=arm&where=site:a",
                                "site;arm;state\na;x;won\na;N/A;won\nb;x;odd\na;y;lost\na;y;\na;?;\na;n/a;lost\n");
    expect_json(got, "/table", JSON({
                    "format": "csv",
                    "delimiter": "semicolon",
                    "decimal": "comma",
                    "header": true,
                    "rows": 7,
                    "filtered": 1,
                    "rows_used": 2,
                    "outcome": "state",
                    "success": ["won"],
                    "failure": ["lost"],
                    "left_out": [
                        {"column": "state", "value": "", "rows": 2}, {"column": "arm", "value": "N/A", "rows": 2},
                        {"column": "arm", "value": "?", "rows": 1}
                    ]
                }));
    expect_json(got, "/warnings/0/message",
                "\"column \\\"arm\\\" is missing in 3 rows: Missing values were left out. Check that being missing "
                "does not depend on the outcome.\"");
}

TEST(json_lines_and_bare_records_are_tables) {
    static const char lines[] =
        "{\"s\": {\"ok\": true}}\n\n{\"s\": {\"ok\": false}}\r\n{\"s\": null}\n{\"s\": {\"ok\": true}}";
    expect_counts(POST_LINES("/fit?outcome=s.ok", lines), 2, 3, 1);
    expect_same(POST("/fit?outcome=s.ok", lines), POST_LINES("/fit?outcome=s.ok", lines));
    expect_detail(POST("/fit", lines), "application/x-ndjson");
    expect_json(POST_LINES("/fit", "{\"id\": 1, \"s\": {\"ok\": 1}}"), "/columns", JSON(["id", "s", "s.ok"]));
    expect_detail(POST_LINES("/fit?outcome=s", lines), "path");
    expect_counts(POST("/fit", JSON([{"y": 1}, {"y": 0}])), 1, 2, 0);
    expect_counts(POST_CSV("/fit", JSON([{"y": 1}, {"y": 0}])), 1, 2, 0);
    expect_counts(POST_LINES("/fit", JSON([{"y": 1}, {"y": 0}])), 1, 2, 0);
    expect_detail(POST("/fit", "{\"success\": true}\n{\"success\": false}\n"), "application/x-ndjson");
    expect_counts(POST("/fit?outcome=a.b", JSON([{"a": {"b": 0}, "a.b": 1}])), 1, 1, 0);
    expect_problem(POST("/fit?outcome=a.b", JSON([{"a": {"b": 0}}, {"a": {"b": 7}}])), 422, "invalid_value",
                   "/data/1/a/b");
    expect_problem(POST("/fit?outcome=y", JSON([{"Y": 0}, {"y": 1}])), 422, "invalid_value", "/outcome");
}

TEST(the_content_type_has_its_say) {
    expect_counts(POST("/fit", "0\n1\n", .headers = WORDS("Content-Type: text/csv; header=absent")), 1, 2, 0);
    expect_counts(POST("/fit?header=true", "0\n1\n", .headers = WORDS("Content-Type: Text/CSV;header=absent")), 1, 1,
                  0);
    static const char latin[] = "town,y\nK\xf6ln,1\n";
    const reply *want = POST_CSV("/fit?outcome=y&group_by=town", "town,y\nK\u00f6ln,1\n");
    expect_same(
        POST("/fit?outcome=y&group_by=town", latin, .headers = WORDS("Content-Type: text/csv; charset=\"latin1\"")),
        want);
    expect_same(POST_CSV("/fit?outcome=y&group_by=town&charset=windows-1252", latin), want);
    expect_same(POST_CSV("/fit?outcome=y&group_by=town&charset=latin-1", latin), want);
    expect_settled_by(POST_CSV("/fit?outcome=y&group_by=town", latin), "charset");
    expect_settled_by(POST_CSV("/fit?outcome=%C3%A9t%C3%A9", "x,\xe9t\xe9\n5,1\n"), "charset");
    expect_counts(POST_CSV("/fit?outcome=y", latin), 1, 1, 0);
}

TEST(markers_are_missing_unless_they_are_labels_in_quotes) {
    expect_counts(
        POST_CSV("/fit?outcome=y", "i,y\n1,1\n2,na\n3,N/A\n4,#N/A\n5,<NA>\n6,NaN\n7,Null\n8,\\N\n9,.\n10,\"?\"\n"), 1,
        1, 9);
    expect_counts(POST("/fit", JSON([1, "n/a", "?", " yes "])), 2, 2, 2);
    static const char regions[] = "region,y\n\"NA\",1\nNA,0\nNone,0\nEU,1\n";
    expect_like(POST_CSV("/fit?outcome=y&group_by=region", regions),
                JSON({"missing": 1, "groups": [{"name": "NA", "trials": 1}, {"name": "None"}, {"name": "EU"}]}), 0);
    expect_like(POST_CSV("/fit?outcome=y&group_by=region&na=none", regions),
                JSON({"missing": 1, "groups": [{"name": "NA", "trials": 2}, {"name": "EU"}]}), 0);
    expect_same(POST_CSV("/fit?outcome=y&group_by=region&na=NA,N/A,%23N/A,%3CNA%3E,NaN,NULL,%5CN,.,?", regions),
                POST_CSV("/fit?outcome=y&group_by=region", regions));
    expect_counts(POST_CSV("/fit?outcome=y&trials_column=n&na=-99", "y,n\n1,4\n-99.0,3\n2,-99\n"), 1, 4, 2);
    expect_counts(POST_CSV("/fit?outcome=y&success=?", "i,y\n1,?\n2,ok\n3,NA\n"), 1, 2, 1);
}

TEST(labels_may_be_lists) {
    static const char runs[] = "state\npassed\nfailed\nskipped\nerror\npassed\n";
    expect_counts(POST_CSV("/fit?outcome=state&success=failed,error&failure=passed&na=skipped", runs), 2, 4, 1);
    expect_counts(POST_CSV("/fit?outcome=state&success=failed&success=error&failure=*", runs), 2, 5, 0);
    expect_counts(POST_CSV("/fit?outcome=state&failure=failed,error,skipped", runs), 2, 5, 0);
    const reply *got = POST_CSV("/fit?outcome=state&success=passed", runs);
    expect_problem(got, 422, "invalid_value", "/data");
    expect_json(got, "/line", "4");
    expect_json(got, "/value", "\"skipped\"");
    expect_json(got, "/labels", JSON(["passed", "failed", "skipped", "error"]));
    expect_settled_by(got, "failure");
    expect_problem(POST_CSV("/fit?outcome=state&success=passed&failure=passed", runs), 422, "invalid_value", "/data");
    expect_problem(POST_CSV("/fit?outcome=state&failure=*", runs), 422, "missing_field", "/success");
    expect_counts(POST_CSV("/fit?outcome=y&success=a&failure=b,N/A", "y\na\nN/A\nb\nNA\n"), 1, 3, 1);
    expect_counts(POST_CSV("/fit?success=won", ",result\n0,won\n1,won\n"), 2, 2, 0);
    expect_settled_by(POST_CSV("/fit?success=won", "lost,\nwon,\nwon,\n"), "header");
    const char *codes = "c0", *file = "y\nc0\n";
    for (int i = 1; i < 60; i++) {
        codes = formatted("%s,c%d", codes, i);
        file = formatted("%sc%d\n", file, i);
    }
    expect_counts(POST_CSV(formatted("/fit?outcome=y&success=%s", codes), formatted("%sother\n\"other\"\n", file)), 60,
                  62, 0);
    expect_warning(POST_CSV("/fit?outcome=state&success=pass&failure=*", runs), "label_not_found");
    expect_no_warning(POST_CSV("/fit?outcome=state&success=PASSED&failure=*", runs), "label_not_found");
}

TEST(where_keeps_the_rows_that_match_in_every_column) {
    static const char rows[] = JSON([
        {"k": 1, "t": 0.7, "on": true, "y": 1}, {"k": 2, "t": 0.7, "on": true, "y": 0},
        {"k": 3, "t": 0.7, "on": true, "y": "bad"}, {"k": 1, "t": 1, "on": false, "y": 0}, {"y": 1}
    ]);
    expect_counts(POST("/fit?outcome=y&where=k:1&where=k:2&where=t:0.70", rows), 1, 2, 0);
    expect_counts(POST("/fit?outcome=y&where=k:1,on:False", rows), 0, 1, 0);
    expect_counts(
        POST("/fit", formatted("{\"data\": %s, \"outcome\": \"y\", \"where\": {\"k\": [1, 2], \"on\": true}}", rows)),
        1, 2, 0);
    expect_counts(POST_CSV("/fit?outcome=y&where=k:1", "k,y\n1.0,1\n,0\n01,0\n2.0,0\n"), 1, 1, 0);
    const reply *got = POST("/fit?outcome=y&where=on:true,k:4", rows);
    expect_problem(got, 422, "no_data", "/where");
    expect_json(got, "/labels", JSON(["1", "2", "3", ""]));
    expect_problem(POST("/fit?outcome=y&where=z:1", rows), 422, "invalid_value", "/where");
    expect_problem(POST("/fit?outcome=y&where=k", rows), 422, "invalid_value", "/where");
    expect_counts(POST("/fit?where=k:b", JSON({"samples": [1, 0, 1], "data": {"k": ["a", "b", "b"]}})), 1, 2, 0);
}

TEST(frequency_is_the_rows_written_out) {
    static const char table[] = "arm,y,n\na,TRUE,\"1,200\"\na,FALSE,800\nunused,TRUE,0\nb,TRUE,3\nb,NA,4\nb,FALSE,5\n";
    expect_like(POST_CSV("/fit?outcome=y&group_by=arm&frequency=n", table), JSON({
                    "missing": 4,
                    "groups": [
                        {"successes": 1200, "trials": 2000, "diagnostics": {"runs": null}},
                        {"name": "b", "successes": 3, "trials": 8}
                    ]
                }),
                0);
    expect_settled_by(POST_CSV("/fit?outcome=y&trials_column=n", table), "frequency");
    expect_counts(POST_CSV("/fit?outcome=x&trials_column=n&frequency=f", "x,n,f\n1,4,3\n2,2,1\n"), 5, 14, 0);
    expect_problem(POST_CSV("/fit?outcome=y&frequency=n", "y,n\n1,0.5\n"), 422, "invalid_value", "/data");
    expect_problem(POST_CSV("/fit?outcome=y&frequency=n", "y,n\n1,0\n"), 422, "no_data", "/frequency");
    expect_problem(POST_CSV("/fit?outcome=y&frequency=y", "y,n\n1,1\n"), 422, "invalid_value", "/frequency");
    expect_json(POST_CSV("/fit?outcome=y&frequency=n", "y,n\n1,9007199254740991\n0,1\n"), "/line", "3");
}

TEST(a_count_has_one_reading_unless_it_ends_in_zeros) {
    static const struct {
        const char *query, *file;
        int trials;
    } cases[] = {
        {"", "y,n\n0,\"14,382\"\n0,8\n", 14390},
        {"", "y,n\n0,8.431\n0,2.000\n", 10431},
        {"", "y,n\n0,2.000\n0,8.431\n", 10431},
        {"", "y;n\n0;12,000\n0;950\n", 12950},
        {"", "y,n\n0,12.000\n0,950.000\n", 962},
        {"", "y,n\n0,12.000\n", 12},
        {"", "y;n\n0;12.000\n", 12000},
        {"", "y\tn\n0\t12,000\n", 12000},
        {"&decimal=comma", "y,n\n0,12.000\n", 12000},
        {"", "y;n\n0;1\u00a0234\n0;1'000\n", 2234},
        {"", "y;n\n0;1,23,456\n", 123456},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_counts(POST_CSV(formatted("/fit?outcome=y&trials_column=n%s", cases[i].query), cases[i].file), 0,
                      cases[i].trials, 0);
    expect_counts(POST_CSV("/fit?outcome=y&trials_column=n", repeated("y,n\n", "0,2.000\n", 300, "0,8.431\n")), 0,
                  608431, 0);
    expect_settled_by(POST_CSV("/fit?outcome=y&trials_column=n", "y,n\n120,12.000\n"), "decimal");
    expect_counts(POST_CSV("/fit?outcome=y&trials_column=n", "y,n\n1.207,12.000\n"), 1207, 12000, 0);
    expect_problem(POST_CSV("/fit?outcome=y&trials_column=n", "y,n\n8%,100\n"), 422, "invalid_value", "/data");
    expect_problem(POST_CSV("/fit?outcome=y&trials_column=n&decimal=point", "y,n\n0,8.431\n"), 422, "invalid_value",
                   "/data");
}

TEST(the_mark_in_a_count_is_settled_in_any_order) {
    static const struct {
        const char *many, *one;
        int trials; /* 0 where it is refused */
    } cases[] = {{"12.000", "950", 3600950}, {"12.000", "0.000", 3600}, {"12.000", "7.000", 3607},
                 {"950", "12.000", 297000},  {"12.0", "7.000", 3607},   {"8.431", "12.0", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *many = formatted("0,%s\n", cases[i].many), *one = formatted("0,%s\n", cases[i].one);
        const char *files[] = {repeated("y,n\n", many, 300, one), repeated(formatted("y,n\n%s", one), many, 300, "")};
        for (size_t order = 0; order < COUNT_OF(files); order++) {
            const reply *got = POST_CSV("/fit?outcome=y&trials_column=n", files[order]);
            if (cases[i].trials > 0)
                expect_counts(got, 0, cases[i].trials, 0);
            else
                expect_status(got, 422);
        }
    }
    expect_settled_by(
        POST_CSV("/fit?outcome=y&trials_column=n", repeated("y,n\n0,1200.000\n0,12.000\n", "0,5\n", 300, "")),
        "decimal");
    expect_like(POST_CSV("/fit?outcome=y&weight=w", repeated("y;w\n", "1;1.500\n", 300, "0;450.0\n")),
                JSON({"p_hat": 0.5}), 1e-12);
}

TEST(too_many_counts_to_wait_are_read_by_custom_or_refused_in_any_order) {
    static const char path[] = "/fit?outcome=y&trials_column=n";
    expect_counts(POST_CSV(path, repeated("y,n\n", "0,2.000\n", 100000, "0,950\n")), 0, 200000950, 0);
    expect_counts(POST_CSV(path, repeated("y,n\n", "0,2.000\n", 101000, "")), 0, 202000, 0);
    expect_counts(POST_CSV(path, repeated("y;n\n", "0;2.000\n", 101000, "0;950\n")), 0, 202000950, 0);
    expect_settled_by(POST_CSV(path, repeated("y,n\n", "0,2.000\n", 100001, "0,950\n")), "decimal");
    expect_settled_by(POST_CSV(path, repeated("y,n\n0,950\n", "0,2.000\n", 100001, "")), "decimal");
}

TEST(a_file_is_not_read_by_default_beside_a_like_one_that_goes_against_it) {
    static const char path[] = "/fit?outcome=y&trials_column=n";
    expect_json(POST_FILES(path, PART("a.csv", "y,n\n0,2.000\n") PART("b.csv", "y,n\n0,950\n")), "/file", "\"a.csv\"");
    expect_json(POST_FILES(path, PART("b.csv", "y,n\n0,1.234\n") PART("a.csv", "y,n\n0,2.000\n")), "/file",
                "\"a.csv\"");
    expect_counts(POST_FILES(path, PART("us.csv", "y,n\n0,2.000\n") PART("de.csv", "y;n\n0;3.000\n0;5\n")), 0, 3007, 0);
}

TEST(a_frequency_that_looks_like_a_weight_needs_a_second_sign) {
    static const char path[] = "/fit?outcome=y&frequency=n", weights[] = "y,n\n1,1.234\n0,2.567\n0,1\n";
    expect_detail(POST_CSV(path, weights), "weight");
    expect_json(POST_CSV(path, weights), "/remedies", JSON([{"decimal": "comma"}]));
    expect_counts(POST_CSV(formatted("%s&decimal=comma", path), weights), 1234, 3802, 0);
    expect_counts(POST_CSV(path, "y,n\n1,1.234\n0,950\n"), 1234, 2184, 0);
    expect_counts(POST_CSV(path, "y;n\n1;1.234\n0;5\n"), 1234, 1239, 0);
    expect_detail(POST_CSV(path, "y\tn\n1\t1,234\n0\t5\n"), "weight");
    expect_status(POST_CSV(path, "y;n\n1;1,234\n0;5\n"), 422);
}

static const reply *regress(const char *query, const char *low, const char *middle, const char *high) {
    return POST_CSV(
        formatted("/fit?model=logistic&outcome=y%s", query),
        formatted("x\ty\n%1$s\t0\n%1$s\t0\n%1$s\t1\n%2$s\t0\n%2$s\t1\n%3$s\t0\n%3$s\t1\n%3$s\t1\n", low, middle, high));
}

TEST(a_number_may_be_formatted) {
    const reply *want = regress("", "-950", "1200", "2500");
    expect_same_figures(regress("", "\u2212950", "1,200", "2,500"), want);
    expect_same_figures(regress("", "-$950.00", "$1,200.00", "$2,500.00"), want);
    expect_same_figures(regress("", "-950,0\u00a0\u20ac", "1.200\u00a0\u20ac", "2.500\u00a0\u20ac"), want);
    expect_same_figures(regress("", "-950%", "1200 %", "2500.0%"), want);
    expect_same_figures(regress("&decimal=comma", "1,100", "1,200", "2,500"), regress("", "1.100", "1.200", "2.500"));
    expect_same_figures(regress("&decimal=point", "1,100", "1,200", "2,500"), regress("", "1100", "1200", "2500"));
    expect_settled_by(regress("", "1,100", "1,200", "2,500"), "decimal");
    expect_same_figures(POST_CSV("/fit?model=logistic&outcome=y",
                                 "x,y\n\"1,250\",0\n\"1,250\",1\n\"45,000\",0\n\"45,000\",1\n\"45,000\",1\n"),
                        POST_CSV("/fit?model=logistic&outcome=y", "x,y\n1250,0\n1250,1\n45000,0\n45000,1\n45000,1\n"));
    expect_settled_by(POST_CSV("/fit?model=logistic&outcome=y", "x,y\n\"1,250\",0\n\"1,234\",1\n"), "decimal");
    expect_json(regress("", "0,5", "1,200", "2"), "/table/decimal", "\"comma\"");
}

TEST(a_column_of_numbers_has_one_unit) {
    expect_detail(regress("", "0.1", "20%", "0.3"), "others have no %");
    expect_detail(regress("", "10%", "20%", "30"), "others have no %");
    expect_detail(regress("", "$1", "\u20ac2", "$3"), "another currency");
    expect_status(regress("", "0", "$2", "$3"), 200);
    expect_status(regress("&factors=x", "0", "20%", "30%"), 200);
    expect_detail(POST_CSV("/fit?outcome=y&weight=w", "y,w\n1,0.5\n0,50%\n"), "line 3");
}

TEST(a_repeated_header_is_no_failure) {
    static const char path[] = "/fit?outcome=end&success=won&failure=*";
    const char *joined = repeated(",end,k\n", "0,won,a\n1,lost,b\n", 200, ",end,k\n0,drawn,a\n");
    expect_detail(POST_CSV(path, joined), "skip=402");
    expect_counts(POST_CSV(formatted("%s&skip=402", path), joined), 200, 401, 0);
    expect_detail(POST_CSV(path, "\ufeffend,k\nwon,a\n\ufeffend,k\nlost,b\n"), "skip=3");
    expect_counts(POST_CSV(path, "end,k\nwon,a\nend,b\nlost,b\n"), 1, 3, 0);
    expect_detail(POST_CSV("/fit?outcome=x&trials_column=n", repeated("x,n\n", "1,2\n", 400, "x,n\n")), "skip=402");
}

TEST(units_that_were_saved_as_rounded_numbers_are_refused) {
    static const char file[] = "id,y\n7,1\n1.23457E+11,0\n1.23457E+11,1\n8,0\n";
    expect_detail(POST_CSV("/fit?outcome=y&cluster=id", file), "line 3 of column \"id\" is 1.23457E+11, a long");
    expect_detail(POST_CSV("/fit?outcome=y&cluster=id&model=logistic", file), "rounded");
    expect_detail(POST_CSV("/fit?outcome=y&cluster=id", "id;y\n7;1\n9,87E+15;0\n"), "rounded");
    expect_detail(POST_CSV("/fit?outcome=y&cluster=id", "id,y\n7,1\n1.2345678901234568e+18,0\n"), "rounded");
    static const char *const lost[] = {"1.23456789012345677E18", "\"1.2345E18\"", "9007199254740992.0", "1e+18",
                                       "2E18"};
    for (size_t i = 0; i < COUNT_OF(lost); i++)
        expect_detail(POST_CSV("/fit?outcome=y&cluster=id", formatted("id,y\n7,1\n%s,0\n", lost[i])), "rounded");
    expect_json(POST_CSV("/fit?outcome=y&cluster=id", "id,y\n12345e67,1\n9007199254740993,0\n9007199254740992,0\n"),
                "/clusters/count", "3");
    expect_status(POST_CSV("/fit?outcome=y&group_by=id", file), 200);
    expect_json(POST_CSV("/fit?outcome=y&cluster=id", "id,y\n\"1.23457E+11\",0\n1.5e+11,1\n1.5E+05,1\n"),
                "/clusters/count", "3");
}

TEST(a_second_header_is_refused_with_its_own_lines) {
    expect_detail(POST_CSV("/fit?outcome=Q2", "Q1,Q2\nWhich?,Did you?\na,Yes\nb,No\n"), "skip=2");
    expect_detail(POST_CSV("/fit?outcome=x&trials_column=n", "k,x,n\n,(hits),(tries)\na,1,2\n"), "skip=2");
    expect_detail(POST_CSV("/fit?outcome=y&success=won", repeated("y\nHow did it end?\n", "won\n", 300, "lost\n")),
                  "skip=2");
    expect_detail(
        POST_CSV("/fit?outcome=y&success=Yes&failure=*", "y\nDid you?\n\"{\"\"ImportId\"\":\"\"QID2\"\"}\"\nYes\nNo\n"),
        "skip=2,3");
    expect_detail(POST_CSV("/fit?outcome=y", "g,y\na,1\na,0\nb,1\nb,1\ng,y\nc,0\n"), "skip=6");
    expect_json(POST_CSV("/fit?outcome=y&success=won", "y\nlost\nwon\ndrawn\nlost\n"), "/fields",
                JSON(["failure", "na"]));
}

TEST(spaces_between_cells_are_named_though_commas_split_the_rows) {
    expect_detail(POST_CSV("/fit?outcome=y", "x y\n1,5 1\n2,5 0\n3,5 1\n"), "delimiter=space");
}

TEST(empty_columns_of_a_file_with_no_header_are_passed_over) {
    expect_counts(POST_CSV("/fit", ",,1,\n,,0,\n,,1,\n"), 2, 3, 0);
    expect_problem(POST_CSV("/fit", ",1\n1,0\n"), 422, "missing_field", "/outcome");
    expect_problem(POST_CSV("/fit", "1,\n0,1\n"), 422, "missing_field", "/outcome");
    expect_like(POST_CSV("/fit?model=logistic&outcome=x4", ",,1,1\n,5,2,0\n,5,3,1\n,7,1,0\n,7,2,1\n,5,2,1\n,7,3,0\n"),
                JSON({"missing": 1, "coefficients": [{"name": "intercept"}, {"name": "x2"}, {"name": "x3"}]}), 0);
}

TEST(a_marker_may_have_commas) {
    static const char answers[] = "i;y\n1;Yes\n2;No\n3;No, thanks\n";
    expect_counts(POST_CSV("/fit?outcome=y&na=Sorry,%20no", "i;y\n1;Yes\n2;Sorry, no\n"), 1, 1, 1);
    expect_settled_by(POST_CSV("/fit?outcome=y&na=No,%20thanks", answers), "na");
    expect_counts(POST_CSV("/fit?outcome=y&na=%22No,%20thanks%22", answers), 1, 2, 1);
    expect_counts(POST_CSV("/fit?outcome=y&na=9,0", "i,y\n1,9\n2,0\n3,1\n"), 1, 1, 2);
}

TEST(a_stray_quote_matters_only_in_a_cell_in_use) {
    static const char file[] = "text,y\n\"a \\\"b\\\" c\",1\nplain,0\n";
    expect_counts(POST_CSV("/fit?outcome=y", file), 1, 2, 0);
    expect_problem(POST_CSV("/fit?outcome=y&group_by=text", file), 400, "malformed_body", "/data");
}

TEST(groups_may_have_several_columns) {
    static const char file[] = "\"a, b\",a,b,y\np,x,u,1\np,x,v,0\nq,,u,1\np,x,u,0\n";
    expect_like(
        POST_CSV("/fit?outcome=y&group_by=a&group_by=b", file),
        JSON({"missing": 1, "groups": [{"name": "x / u", "labels": ["x", "u"], "trials": 2}, {"name": "x / v"}]}), 0);
    expect_same(POST_CSV("/fit?outcome=y&group_by=a,b", file), POST_CSV("/fit?outcome=y&group_by=a&group_by=b", file));
    expect_like(POST_CSV("/fit?outcome=y&group_by=a,%20b", file), JSON({"groups": [{"name": "p"}, {"name": "q"}]}), 0);
    expect_problem(POST_CSV("/fit?outcome=y&group_by=a,a", file), 422, "invalid_value", "/group_by/1");
    expect_json(POST_CSV("/fit?outcome=y&group_by=a,b", "a,b,y\n1 / 2,3,1\n1,2 / 3,0\n"), "/status", "422");
}

TEST(a_large_table_streams_once_its_columns_are_named) {
    const char *rows = repeated("[", JSON({"g": "a", "y": "won", "z": 0.25, "w": 1.5},), 200000, JSON({"g": "b", "y": "lost"}]));
    const reply *want = POST("/fit?outcome=y&group_by=g&success=won", rows);
    expect_like(want, JSON({"groups": [{"successes": 200000}, {"successes": 0, "trials": 1}]}), 0);
    expect_same(
        POST("/fit", formatted("{\"data\": %s, \"outcome\": \"y\", \"group_by\": \"g\", \"success\": \"won\"}", rows)),
        want);
    expect_same(
        POST("/fit", formatted("{\"outcome\": \"y\", \"group_by\": \"g\", \"data\": %s, \"success\": \"won\"}", rows)),
        want);
    expect_same(
        POST("/fit",
             formatted("{\"outcome\": \"y\", \"group_by\": \"g\", \"success\": \"won\", \"data\": %s, \"level\": 0.95}",
                       rows)),
        want);
    expect_problem(POST("/fit", formatted("{\"outcome\": \"y\", \"group_by\": \"g\", \"success\": \"won\", \"data\": "
                                          "%s, \"where\": {\"g\": \"a\"}}",
                                          rows)),
                   413, "too_large", "/where");
}

TEST(any_field_that_changes_the_reading_may_not_follow_streamed_data) {
    static const char *const late[][2] = {{"success", "0"}, {"case", "\"exact\""}, {"missing", "\"failure\""}};
    const char *start = repeated("{\"outcome\": \"y\", \"group_by\": \"g\", \"cluster\": \"u\", \"data\": [", JSON({"g": "a", "y": 1, "u": 7, "z": 0.25},), 200000, JSON({"g": "a", "y": 0, "u": 8}]));
    for (size_t i = 0; i < COUNT_OF(late); i++)
        expect_problem(POST("/fit", formatted("%s, \"%s\": %s}", start, late[i][0], late[i][1])), 413, "too_large",
                       formatted("/%s", late[i][0]));
    expect_status(POST("/fit", formatted("%s, \"baseline\": \"A\", \"level\": 0.9}", start)), 200);
    static const char *const in_time[] = {"\"reduce\": \"any\"", "\"pass_at\": 1", "\"totals\": false"};
    for (size_t i = 0; i < COUNT_OF(in_time); i++)
        expect_same(POST("/fit", formatted("%s, %s}", start, in_time[i])),
                    POST("/fit", formatted("{%s, %s}", in_time[i], start + 1)));
    expect_detail(POST("/fit", formatted("%s, \"pass_at\": 2}", start)), "a unit in group \"a\" has 1 trial");
    expect_problem(POST("/fit?weight=z", formatted("%s, \"reduce\": \"any\"}", start)), 413, "too_large", "/reduce");
}

TEST(records_that_lack_nearly_all_the_columns_in_use_are_refused) {
    const char *keys = "{\"y\": 1", *names = "";
    for (int i = 0; i < 100; i++) {
        keys = formatted("%s, \"k%d\": 1", keys, i);
        names = i > 0 ? formatted("%s,k%d", names, i) : "k0";
    }
    const char *path = formatted("/fit?outcome=y&group_by=%s", names), *first = formatted("%s}\n", keys);
    expect_like(POST_LINES(path, repeated(first, "{}\n", 39000, "")), JSON({"missing": 39000}), 0);
    expect_problem(POST_LINES(path, repeated(first, "{}\n", 40000, "")), 413, "too_large", "/data");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_reply_says_how_the_table_was_read),
        cmocka_unit_test(json_lines_and_bare_records_are_tables),
        cmocka_unit_test(the_content_type_has_its_say),
        cmocka_unit_test(markers_are_missing_unless_they_are_labels_in_quotes),
        cmocka_unit_test(labels_may_be_lists),
        cmocka_unit_test(where_keeps_the_rows_that_match_in_every_column),
        cmocka_unit_test(frequency_is_the_rows_written_out),
        cmocka_unit_test(a_count_has_one_reading_unless_it_ends_in_zeros),
        cmocka_unit_test(the_mark_in_a_count_is_settled_in_any_order),
        cmocka_unit_test(too_many_counts_to_wait_are_read_by_custom_or_refused_in_any_order),
        cmocka_unit_test(a_file_is_not_read_by_default_beside_a_like_one_that_goes_against_it),
        cmocka_unit_test(a_frequency_that_looks_like_a_weight_needs_a_second_sign),
        cmocka_unit_test(a_number_may_be_formatted),
        cmocka_unit_test(a_column_of_numbers_has_one_unit),
        cmocka_unit_test(a_repeated_header_is_no_failure),
        cmocka_unit_test(units_that_were_saved_as_rounded_numbers_are_refused),
        cmocka_unit_test(a_second_header_is_refused_with_its_own_lines),
        cmocka_unit_test(spaces_between_cells_are_named_though_commas_split_the_rows),
        cmocka_unit_test(empty_columns_of_a_file_with_no_header_are_passed_over),
        cmocka_unit_test(a_marker_may_have_commas),
        cmocka_unit_test(a_stray_quote_matters_only_in_a_cell_in_use),
        cmocka_unit_test(groups_may_have_several_columns),
        cmocka_unit_test(a_large_table_streams_once_its_columns_are_named),
        cmocka_unit_test(any_field_that_changes_the_reading_may_not_follow_streamed_data),
        cmocka_unit_test(records_that_lack_nearly_all_the_columns_in_use_are_refused),
    };
    return RUN_API_TESTS(tests);
}
