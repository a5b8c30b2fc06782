/* Refusals that name their cause, and whose remedies work. */
#include "support/tables.h"

#include <stdlib.h>
#include <string.h>

#include "support/raw.h"

static const char *spelled(const cJSON *value) {
    if (cJSON_IsBool(value)) return cJSON_IsTrue(value) ? "true" : "false";
    return cJSON_IsNumber(value) ? formatted("%.15g", value->valuedouble) : value->valuestring;
}

/* The remedy as a query string. Its texts need no escapes. */
static const char *as_query(const cJSON *remedy) {
    const char *query = "";
    const cJSON *field, *item;
    cJSON_ArrayForEach (field, remedy) {
        if (!cJSON_IsArray(field)) query = formatted("%s&%s=%s", query, field->string, spelled(field));
        cJSON_ArrayForEach (item, field) query = formatted("%s&%s[]=%s", query, field->string, spelled(item));
    }
    return query;
}

TEST(each_remedy_settles_its_refusal) {
#define VISITS "user,x,y\n1,1,1\n1,2,0\n2,3,1\n3,4,0\n4,2,1\n"
    static const struct {
        const char *path, *replaced, *body, *remedies;
    } cases[] = {
        {"/fit?outcome=y", "&level=95", VISITS, JSON([{"level": 0.95}])},
        {"/fit?outcome=y&features=x", "", VISITS, JSON([{"model": "logistic"}])},
        {"/fit?outcome=y&cluster=user&prior=1,1", "", VISITS, JSON([{"reduce": "any"}, {"reduce": "all"}])},
        {"/fit?outcome=y&model=logistic&features=x", "&method=wilson", VISITS, JSON([{"method": "wald"}])},
        {"/fit?outcome=y", "&skip=3", "x,y\n1,1\nnote\n2,0\nend of file\n", JSON([{"skip": [3, 5]}])},
        {"/fit?outcome=y", "", "x|y\n1|1\n2|0\n", JSON([{"delimiter": "bar"}])},
        {"/columns?pretty", "", "0,1\n1,0\n", JSON([{"header": false}, {"header": true}])},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = POST_CSV(formatted("%s%s", cases[i].path, cases[i].replaced), cases[i].body);
        expect_json(got, "/remedies", cases[i].remedies);
        const cJSON *remedy;
        cJSON_ArrayForEach (remedy, json_at(got, "/remedies"))
            expect_status(POST_CSV(formatted("%s%s", cases[i].path, as_query(remedy)), cases[i].body), 200);
    }
    expect_json(POST_CSV("/fit", "\xff\xfey\0\n\0", .length = 6), "/remedies", JSON([{"charset": "utf-16"}]));
    expect_json(POST_CSV("/fit", "\0y\0\n", .length = 4), "/remedies", JSON([{"charset": "utf-16be"}]));
}

TEST(fields_that_clash_are_refused_before_the_upload) {
    FILE *connection = raw_connect(&shared_server);
    raw_send(connection, "POST /fit?reduce=any HTTP/1.1\r\nHost: test\r\nContent-Type: text/csv\r\n"
                         "Content-Length: 1000000\r\nExpect: 100-continue\r\n\r\n");
    reply *got = raw_receive(connection);
    assert_int_equal(got->status, 422);
    assert_non_null(strstr(got->text, "\"fields\":[\"cluster\",\"reduce\"]"));
    reply_free(got);
    fclose(connection);
    /* A body of JSON may yet bring the field. */
    expect_counts(POST("/fit?reduce=any", JSON({"cluster": "u", "outcome": "y", "data": {"u": [1, 1], "y": [0, 1]}})),
                  1, 1, 0);
}

TEST(brackets_take_a_name_or_label_whole) {
    const char *body = "a:b,y\n\"p,q\",\"won,late\"\n\"p,q\",won\np,won\nr,won\n\"p,q\",late\n";
    expect_counts(POST_CSV("/fit?outcome=y&success[]=won,late&failure=*&where[a:b]=p,q&where[a:b]=r", body), 1, 4, 0);
    expect_problem(POST_CSV("/fit?outcome=y&success[]=won&success=late", body), 422, "invalid_value", "/success");
    expect_problem(POST_CSV("/fit?outcome[]=y", body), 422, "invalid_value", "/outcome");
    expect_problem(POST_CSV("/fit?outcome=y&success[0]=won", body), 422, "invalid_value", "/success");
}

TEST(an_unknown_field_is_answered_with_the_nearest_alone) {
    expect_detail(GET("/fit?levle=0.9"), "\"level\"");
    assert_null(strstr(text_at(GET("/fit?confidence=0.9"), "/detail"), "successes"));
}

TEST(a_file_that_was_saved_amiss_is_refused_with_the_cause) {
    expect_detail(POST_CSV("/fit?outcome=y", "y,note\n1,\"said \\\"yes\\\", left\"\n0,x\n"), "backslash");
    expect_detail(POST_CSV("/fit?outcome=y", "y,note\n0,x\n1,\"a 5\\\"\"\n"), "backslash");
    expect_detail(POST_CSV("/fit?outcome=y", "\"arm,y\"\n\"a,1\"\n\"\"\"b,c\"\",0\"\n"), "Every line");
    expect_counts(POST_CSV("/fit?outcome=y", "y,folder\n1,\"C:\\\"\n"), 1, 1, 0);
    expect_detail(POST_CSV("/fit?charset=nonesuch", "y\n1\n"), "cp932");

    size_t length;
    char *packed = gzip_of("[1]", 1, &length), padded[128] = {0};
    memcpy(padded, packed, length);
    free(packed);
    for (size_t padding = 1; padding <= 20; padding += 19) {
        const reply *got = POST("/fit", padded, .length = length + padding, .headers = WORDS("Content-Encoding: gzip"));
        expect_detail(got, "after the end of its last member");
        expect_number(got, "/offset", (double)length, 0);
    }
}

TEST(a_byte_order_mark_outweighs_charset) {
    const char *want = JSON({"groups": [{"name": "caf\u00e9"}]});
    expect_like(POST_CSV("/fit?outcome=y&group_by=g&charset=windows-1252", "\xef\xbb\xbfg,y\ncaf\xc3\xa9,1\n"), want,
                0);
    expect_like(POST("/fit?outcome=y&group_by=g", "\xef\xbb\xbfg,y\ncaf\xc3\xa9,1\n",
                     .headers = WORDS("Content-Type: text/csv; charset=utf-16")),
                want, 0);
    expect_like(POST_CSV("/fit?outcome=y&group_by=%C3%AF%C2%BB&charset=latin1", "\xef\xbb,y\ncaf\xe9,1\n"), want, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_remedy_settles_its_refusal),
        cmocka_unit_test(fields_that_clash_are_refused_before_the_upload),
        cmocka_unit_test(brackets_take_a_name_or_label_whole),
        cmocka_unit_test(an_unknown_field_is_answered_with_the_nearest_alone),
        cmocka_unit_test(a_file_that_was_saved_amiss_is_refused_with_the_cause),
        cmocka_unit_test(a_byte_order_mark_outweighs_charset),
    };
    return RUN_API_TESTS(tests);
}
