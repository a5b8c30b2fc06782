/* The one rule for labels, and the fields and columns that name rows. */
#include "support/tables.h"

TEST(labels_that_differ_by_case_are_one) {
    static const char results[] = "unit,y\n1,Pass\n2,pass\n3, PASS\u3000\n4,Fail\n5,Error\n";
    expect_counts(POST_CSV("/fit?outcome=y&success=Pass&failure=*", results), 3, 5, 0);
    expect_counts(POST_CSV("/fit?outcome=y&success=Pass&failure=*&case=exact", results), 1, 5, 0);
    expect_counts(POST_CSV("/fit?outcome=y&success=Won&failure=*", "y\nwon\nwon\nlost\nWon\n"), 3, 4, 0);
    expect_counts(POST_CSV("/fit?outcome=y&success=won", repeated("y\n", "Won\n", 700, "won\nLOST\nlost\n")), 701, 703,
                  0);
    expect_counts(POST_CSV("/fit?outcome=y&where=k:STRASSE", "k,y\nStra\u00dfe,1\nstrasse,0\nweg,0\n"), 1, 2, 0);
    expect_counts(POST_CSV("/fit?outcome=y&na=%C3%89TEINT", "k,y\n1,1\n2,e\u0301teint\n"), 1, 1, 1);
}

TEST(a_merged_label_is_named_by_its_first_spelling_in_code_point_order) {
    static const char file[] = "g,s,y\ncontrol,x,0\nControl,X,1\nTest,x,1\nCONTROL,x,0\nTest,X,0\n";
    const reply *got = POST_CSV("/fit?outcome=y&group_by=g&baseline=test&allocation=control:1,test:1&strata=s", file);
    expect_like(got, JSON({"baseline": "Test", "groups": [{"name": "CONTROL", "trials": 3}, {"name": "Test"}]}), 0);
    expect_json(got, "/comparisons/0/strata/0/name", "\"X\"");
    expect_json(got, "/table/merged/0/spellings", JSON(["CONTROL", "Control", "control"]));
    expect_json(got, "/table/merged/1/column", "\"s\"");
    expect_warning(got, "merged_labels");
    expect_json(POST_CSV("/fit?outcome=y&group_by=g,s&baseline=test%20/%20x", file), "/baseline", "\"Test / X\"");
    got = POST_CSV("/fit?outcome=y&group_by=g&case=exact", "g,y\nOrl\u00e9ans,1\nOrle\u0301ans,0\nlyon,0\nLyon,1\n");
    expect_like(got, JSON({"groups": [{"name": "Orle\u0301ans", "trials": 2}, {"name": "lyon"}, {"name": "Lyon"}]}), 0);
}

TEST(levels_follow_the_same_rule) {
    static const char body[] = JSON({
        "data": {"g": ["b", "B", "a", "a", "b", "A"], "y": [1, 0, 1, 0, 1, 0]},
        "predict": {"g": ["b ", "A"]},
        "reference": {"g": "b"},
        "model": "logistic",
        "outcome": "y"
    });
    const reply *got = POST("/fit", body);
    expect_like(got, JSON({"coefficients": [{"estimate": 0.6931471806}, {"name": "g=A", "estimate": -1.3862943611}]}),
                1e-8);
    expect_warning(got, "merged_labels");
}

TEST(two_labels_that_differ_by_case_make_their_column_exact) {
    static const char file[] = "g,h,y,allele\nAA,u,1,A\nAa,U,0,a\naa,u,1,a\naa,U,1,a\n";
    expect_counts(POST_CSV("/fit?outcome=allele&success=A&failure=a", file), 1, 4, 0);
    expect_counts(POST_CSV("/fit?outcome=allele&success=A&na=a", file), 1, 1, 3);
    expect_counts(POST_CSV("/fit?outcome=y&success=T&failure=t", "i,y\n1,T\n2,t\n3,t\n"), 1, 3, 0);
    expect_like(POST_CSV("/fit?outcome=y&where=g:AA,aa&group_by=g,h", file),
                JSON({"groups": [{"name": "AA / U", "trials": 1}, {"name": "aa / U", "trials": 2}]}), 0);
    expect_json(POST_CSV("/fit?outcome=y&group_by=g&allocation=AA:1,Aa:2,aa:1", file), "/groups/2/trials", "2");
    expect_json(POST_CSV("/fit?outcome=y&cluster=g", file), "/clusters/count", "3");
    expect_problem(POST("/fit?baseline=A", JSON({"groups": {"a": [1], "b": [0]}})), 422, "invalid_value", "/baseline");
}

TEST(each_label_that_matches_no_cell_is_named) {
    static const char file[] = "k,y\na,won\nb,renewed\nb,lost\n";
    const reply *got = POST_CSV("/fit?outcome=y&success=won,renewd&failure=*&where=k:a,b,c", file);
    expect_json(got, "/table/not_found", JSON([{"column": "y", "label": "renewd"}, {"column": "k", "label": "c"}]));
    expect_warning(got, "label_not_found");
    expect_no_warning(POST_CSV("/fit?outcome=y&success=won,renewed&where=k:a,b", file), "label_not_found");
}

TEST(a_value_with_commas_may_not_match_in_both_ways) {
    static const char *const files[] = {"k;y\nParis;1\nParis, TX;0\nTX;1\n", "k;y\nParis, TX;0\nTX;1\nParis;1\n"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        expect_detail(POST_CSV("/fit?outcome=y&where=k:Paris,%20TX", files[i]), "where[k]=Paris, TX");
        expect_counts(POST_CSV("/fit?outcome=y&where%5Bk%5D=Paris,%20TX", files[i]), 0, 1, 0);
        expect_counts(POST_CSV("/fit?outcome=y&where=k:Paris&where=k:TX", files[i]), 2, 2, 0);
        expect_settled_by(POST_CSV("/fit?outcome=k&success=Paris,%20TX&failure=*", files[i]), "success");
        expect_counts(POST_CSV("/fit?outcome=k&success%5B%5D=Paris,%20TX&failure=*", files[i]), 1, 3, 0);
    }
    const reply *got = POST_CSV("/fit?outcome=y&where=k:Paris,%20TX", "k;y\nLyon;1\nParis, TX;0\n");
    expect_counts(got, 0, 1, 0);
    expect_no_warning(got, "label_not_found");
}

TEST(a_usual_marker_is_never_one_of_the_other_labels) {
    static const char file[] = "i,y\n1,1\n2,2\n3,NA\n4,null\n5,-1\n";
    expect_counts(POST_CSV("/fit?outcome=y&success=1&failure=*&na=-1", file), 1, 2, 3);
    expect_counts(POST_CSV("/fit?outcome=y&success=1&na=-1", file), 1, 2, 3);
    expect_counts(POST_CSV("/fit?outcome=y&success=1&failure=2,NA,null&na=-1", file), 1, 4, 1);
}

TEST(a_missing_outcome_may_count_as_a_failure) {
    expect_counts(POST_CSV("/fit?outcome=y&success=x&missing=failure", "i,y\n1,x\n2,\n3,NA\n"), 1, 3, 0);
    expect_counts(POST_CSV("/fit?success=x&missing=failure", "ticked\nx\n\n\nx\n\n\n"), 2, 4, 0);
    expect_counts(POST_CSV("/fit?outcome=y&missing=failure", repeated("y\n", "\r\n1\r\n", 30000, "")), 30000, 60000, 0);
    expect_counts(POST_CSV("/fit?header=false&missing=failure", "\"\"\n\"\"\n1\n0\n1\n\"\"\n\"\"\n"), 2, 7, 0);
    expect_counts(POST_CSV("/fit", "\n\"\"\n1\n1\n0\n"), 2, 3, 1);
    expect_counts(POST_CSV("/fit?missing=failure", "\"\"\ny\n1\n0\n"), 1, 2, 0);
    expect_counts(POST_CSV("/fit?outcome=y&missing=failure", "i,y\n1,1\n\n2,\n"), 1, 2, 0);
    expect_counts(POST_CSV("/fit?outcome=x&trials_column=n&missing=failure", "x,n\n1,4\n,5\n2,\n"), 1, 9, 1);
    expect_counts(POST("/fit?missing=failure", JSON({"samples": [1, null], "data": {"k": [1, 2]}})), 1, 2, 0);
}

TEST(t_and_f_are_outcomes_and_may_head_a_column) {
    expect_counts(POST_CSV("/fit", "t\nf\nT\nf\n"), 2, 4, 0);
    expect_counts(POST_CSV("/fit", "t\n1\n0\n"), 1, 2, 0);
    expect_counts(POST_CSV("/fit?outcome=f", "t,f\n1,t\n2,f\n3,f\n"), 1, 3, 0);
    expect_counts(POST_CSV("/fit?outcome=y&success=false", "y\nt\nf\nf\n"), 2, 3, 0);
    expect_problem(POST_CSV("/fit?outcome=sex", "sex\nM\nF\n"), 422, "missing_field", "/success");
}

TEST(columns_of_one_name_are_told_apart_by_number) {
    static const char file[] = "y,k,y\n1,a,0\n1,a,0\n0,b,1\n";
    expect_counts(POST_CSV("/fit?outcome=y%231", file), 2, 3, 0);
    expect_counts(POST_CSV("/fit?outcome=Y%232", file), 1, 3, 0);
    expect_detail(POST_CSV("/fit?outcome=y", file), "y#2");
    expect_problem(POST_CSV("/fit?outcome=y%233", file), 422, "invalid_value", "/outcome");
    expect_counts(POST_CSV("/fit?outcome=y%231", "y,y#1\n1,0\n"), 0, 1, 0);
}

TEST(each_row_may_be_a_group) {
    expect_like(POST_CSV("/fit?outcome=x&trials_column=n&group_by=_row&where=k:a", "k,x,n\na,1,9\nb,2,9\na,3,9\n"),
                JSON({"groups": [{"name": "1", "successes": 1}, {"name": "3", "successes": 3}]}), 0);
    expect_json(POST_CSV("/fit?outcome=y&group_by=_row", repeated("y\n", "1\n", 300, "")), "/groups/299/name",
                "\"300\"");
    expect_json(POST_CSV("/fit?outcome=y&group_by=_row", "_row,y\nMazda,1\n"), "/groups/0/name", "\"Mazda\"");
}

TEST(a_unit_may_be_a_combination_of_columns) {
    static const char file[] = "a,b,both,x,y\n1,2,p,1,1\n2,1,q,2,0\n1,2,p,3,1\n1,1,r,1,0\n2,2,s,2,1\n,2,,1,1\n"
                               "2,1,q,3,0\n12,,,1,0\n1,1,r,2,1\n";
    expect_json(POST_CSV("/fit?outcome=y&cluster=a,b", file), "/clusters/count", "4");
    expect_same_figures(POST_CSV("/fit?outcome=y&cluster=a,b", file), POST_CSV("/fit?outcome=y&cluster=both", file));
    static const char regress[] = "/fit?outcome=y&model=logistic&features=x&cluster=%s";
    expect_same_figures(POST_CSV(formatted(regress, "a,b"), file), POST_CSV(formatted(regress, "both"), file));
    expect_detail(POST_CSV("/fit?outcome=y&cluster=a,b&pass_at=2", file), "2 / 2");
}

TEST(a_column_of_groups_that_is_all_missing_is_refused_as_such) {
    static const char *const fields[] = {"", "&cluster=u", "&weight=u", "&strata=u"};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        expect_problem(POST_CSV(formatted("/fit?outcome=y&group_by=g%s", fields[i]), "g,u,y\n,1,1\nNA,2,0\n"), 422,
                       "no_data", "/group_by");
}

TEST(a_key_in_two_cases_is_refused_in_any_order_unless_each_record_has_the_exact_one) {
    expect_problem(POST("/fit?outcome=y", JSON([{"y": 0}, {"Y": 1}])), 422, "invalid_value", "/outcome");
    expect_problem(POST("/fit?outcome=y", JSON([{"Y": 0, "y": 1}, {"Y": 1}])), 422, "invalid_value", "/outcome");
    expect_counts(POST("/fit?outcome=y", JSON([{"y": 0}, {"Y": 0, "y": 1}])), 1, 2, 0);
    expect_counts(POST("/fit?outcome=y", JSON([{"Y": 0, "y": 1}, {"y": 0}])), 1, 2, 0);
}

TEST(a_number_is_one_label_in_any_spelling_that_has_one_reading) {
    expect_counts(POST_CSV("/fit?outcome=y", "i;y\n1;1,000\n2;0,000\n"), 1, 2, 0);
    expect_counts(POST_CSV("/fit?outcome=x&trials_column=n&na=9", "x;n\n1;9.000\n1;9,0\n"), 1, 9000, 1);
}

TEST(a_path_into_an_array_is_refused_with_the_cause) {
    expect_detail(POST_LINES("/fit?outcome=runs.ok", "{\"runs\": [{\"ok\": 1}, {\"ok\": 0}]}\n"), "array");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(labels_that_differ_by_case_are_one),
        cmocka_unit_test(a_merged_label_is_named_by_its_first_spelling_in_code_point_order),
        cmocka_unit_test(levels_follow_the_same_rule),
        cmocka_unit_test(two_labels_that_differ_by_case_make_their_column_exact),
        cmocka_unit_test(each_label_that_matches_no_cell_is_named),
        cmocka_unit_test(a_value_with_commas_may_not_match_in_both_ways),
        cmocka_unit_test(a_usual_marker_is_never_one_of_the_other_labels),
        cmocka_unit_test(a_missing_outcome_may_count_as_a_failure),
        cmocka_unit_test(t_and_f_are_outcomes_and_may_head_a_column),
        cmocka_unit_test(columns_of_one_name_are_told_apart_by_number),
        cmocka_unit_test(each_row_may_be_a_group),
        cmocka_unit_test(a_unit_may_be_a_combination_of_columns),
        cmocka_unit_test(a_column_of_groups_that_is_all_missing_is_refused_as_such),
        cmocka_unit_test(a_key_in_two_cases_is_refused_in_any_order_unless_each_record_has_the_exact_one),
        cmocka_unit_test(a_number_is_one_label_in_any_spelling_that_has_one_reading),
        cmocka_unit_test(a_path_into_an_array_is_refused_with_the_cause),
    };
    return RUN_API_TESTS(tests);
}
