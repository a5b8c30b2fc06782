/* /columns. */
#include "support/parts.h"

#include <stdlib.h>

static const char *const columns = JSON({
    "columns": [
        {"name": "day", "kind": "time", "missing": 0}, {
            "name": "plan",
            "kind": "label",
            "missing": 0,
            "more_labels": false,
            "labels": [{"label": "Basic", "rows": 2}, {"label": "NA", "rows": 1}, {"label": "pro", "rows": 1}]
        },
        {
            "name": "price",
            "kind": "number",
            "missing": 2,
            "labels": [{"label": "4", "rows": 1}, {"label": "10.5", "rows": 1}]
        },
        {"name": "left", "kind": "outcome", "missing": 1}
    ]
});

TEST(each_column_has_its_kind_and_labels_in_any_format) {
    expect_like(POST_CSV("/columns", "day,plan,price,left,\n2026-03-01,pro,10.5,yes,\n2026-03-01,basic,4,0,\n"
                                     "2026-03-02, Basic ,,t,\n2026-03-03,\"NA\",\"NA\",N/A,\n"),
                columns, 0);
    expect_like(POST("/columns", JSON([
                         {"day": "2026-03-01", "plan": "pro", "price": 10.5, "left": true},
                         {"day": "2026-03-01", "plan": "basic", "price": 4, "left": 0},
                         {"day": "2026-03-02", "plan": "Basic", "left": 1},
                         {"day": "2026-03-03", "plan": "NA", "price": "NA", "left": null}
                     ])),
                columns, 0);
    expect_like(POST("/columns", JSON({
                         "data": {
                             "day": ["2026-03-01", "2026-03-01", "2026-03-02", "2026-03-03"],
                             "plan": ["pro", "basic", "Basic", "NA"],
                             "price": [10.5, 4, null, null],
                             "left": [1, 0, 1, null]
                         }
                     })),
                columns, 0);
    expect_like(POST("/columns", "[[1, 5], [0, 6]]"),
                JSON({"columns": [{"name": "x1", "kind": "outcome"}, {"kind": "number"}]}), 0);
}

TEST(the_fields_that_say_how_to_read_apply) {
    const reply *got = POST_CSV("/columns?na=-1&case=exact&skip=3&delimiter=bar", "a|b\nx|-1\nnote\nX|1\n");
    expect_like(
        got, JSON({"columns": [{"labels": [{"label": "X"}, {"label": "x"}]}, {"kind": "outcome", "missing": 1}]}), 0);
    expect_like(POST("/columns?time_format=%25Y%25m%25d", JSON([{"a": 20260314, "b": "20260314", "c": 20261314}])),
                JSON({"columns": [{"kind": "time"}, {"kind": "time"}, {"kind": "number"}]}), 0);
    expect_problem(POST_CSV("/columns?time_format=%25d", "y\n1\n"), 422, "invalid_value", "/time_format");
    expect_problem(POST_CSV("/columns?level=0.9", "y\n1\n"), 422, "unknown_field", "/level");
    expect_problem(POST("/columns", "{}"), 422, "missing_field", "/data");
}

TEST(a_name_is_what_a_field_can_give) {
    expect_like(POST_CSV("/columns", ",n,y,n\n0,1,1,5\n1,2,0,6\n"),
                JSON({"columns": [{"name": "", "row_labels": true}, {"name": "n#1"}, {"name": "y"}, {"name": "n#2"}]}),
                0);
    expect_like(POST("/columns?records=.", JSON({"q1": {"score": {"ok": true}, "tags": [1, 2]}, "q2": {"late": 3}})),
                JSON({
                    "columns": [
                        {"name": "_key"}, {"name": "score.ok", "missing": 1},
                        {"name": "tags", "kind": "label", "labels": []}, {"name": "late", "missing": 1}
                    ]
                }),
                0);
    expect_like(POST_FILES("/columns", PART("a.csv", "x,y\n5,1\n") PART("b.csv", "y\n0\n1\n")), JSON({
                    "columns": [
                        {"name": "x", "missing": 2}, {"name": "y", "missing": 0},
                        {"name": "_file", "labels": [{"label": "b.csv", "rows": 2}, {"label": "a.csv", "rows": 1}]}
                    ]
                }),
                0);
}

static const reply *columns_of_labels(size_t count) {
    char *text;
    size_t length;
    FILE *out = open_memstream(&text, &length);
    fputs("id\n", out);
    for (size_t i = 1; i < count; i++) fprintf(out, "u%zu\n", i);
    fputs("last\nlast\n", out);
    fclose(out);
    const reply *got = POST_CSV("/columns", text);
    free(text);
    return got;
}

TEST(the_fifty_commonest_labels_are_exact) {
    expect_json(columns_of_labels(50), "/columns/0/more_labels", "false");
    const size_t counts[] = {51, 100000};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const reply *got = columns_of_labels(counts[i]);
        expect_json(got, "/columns/0/labels/0", JSON({"label": "last", "rows": 2}));
        expect_json(got, "/columns/0/more_labels", "true");
        assert_int_equal(length_at(got, "/columns/0/labels"), 50);
    }
}

/* The row of 7 comes both before and after the counting stops. */
TEST(too_many_texts_give_the_first_fifty_in_any_order) {
    enum { TEXTS = 120000 };
    const reply *got[2];
    for (int descending = 0; descending < 2; descending++) {
        char *text;
        size_t length;
        FILE *out = open_memstream(&text, &length);
        fputs("id\nu000007\n", out);
        for (int i = 0; i < TEXTS; i++) fprintf(out, "u%06d\n", descending ? TEXTS - 1 - i : i);
        fputs("u000007\nu000007\n", out);
        fclose(out);
        got[descending] = POST_CSV("/columns", text);
        free(text);
    }
    expect_like(got[0], JSON({"columns": [{"missing": 0, "more_labels": true}]}), 0);
    expect_json(got[0], "/columns/0/labels/0", JSON({"label": "u000007", "rows": 4}));
    expect_json(got[0], "/columns/0/labels/49", JSON({"label": "u000049", "rows": 1}));
    assert_true(cJSON_Compare(json_at(got[0], "/columns"), json_at(got[1], "/columns"), true));
}

TEST(the_first_rows_are_shown_as_they_were_split_even_in_a_refusal) {
    expect_like(POST_CSV("/columns", "Report\n\narm;y\n\"a;b\";1\nc;0"), JSON({
                    "table": {"header_line": 3, "rows": 2},
                    "first_rows": [
                        {"line": 1, "cells": ["Report"]}, {"line": 3, "cells": ["arm", "y"]},
                        {"line": 4, "cells": ["a;b", "1"]}, {"line": 5}
                    ]
                }),
                0);
    expect_json(POST_CSV("/columns", "5,1\n6,0\n"), "/table/header_line", "null");
    const reply *got = POST_CSV("/columns", "a,b\n1,2\n1,2,caf\xe9\n");
    expect_problem(got, 400, "malformed_body", NULL);
    expect_json(got, "/first_rows/2/cells", JSON(["1", "2", "caf\ufffd"]));
    got = POST_CSV("/columns", repeated("a\nx", "\xc3\xa9", 60, "\n"));
    assert_string_equal(text_at(got, "/first_rows/1/cells/0"), repeated("x", "\xc3\xa9", 49, "\xe2\x80\xa6"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_column_has_its_kind_and_labels_in_any_format),
        cmocka_unit_test(the_fields_that_say_how_to_read_apply),
        cmocka_unit_test(a_name_is_what_a_field_can_give),
        cmocka_unit_test(the_fifty_commonest_labels_are_exact),
        cmocka_unit_test(too_many_texts_give_the_first_fifty_in_any_order),
        cmocka_unit_test(the_first_rows_are_shown_as_they_were_split_even_in_a_refusal),
    };
    return RUN_API_TESTS(tests);
}
