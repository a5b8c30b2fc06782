/* Routes, methods, headers, CORS, gzip, the access log and /metrics. */
#include "support/raw.h"

#include <stdlib.h>
#include <string.h>

#include "formats/kernel/kernel.h"
#include "numeric/kernel.h"

#define COUNTS "/fit?successes=8&trials=10"
#define GZIP WORDS("Content-Encoding: gzip")

TEST(unknown_paths_and_methods_are_problems) {
    const reply *got = GET("/fits%0d%0a%22%ff");
    expect_problem(got, 404, "not_found", NULL);
    expect_detail(got, "/fits%0d%0a%22%ff");
    expect_detail(got, "/fit, /loglik, ");
    expect_problem(POST("/nowhere", "[1]"), 404, "not_found", NULL);
    got = SEND(.method = "PUT", .path = "/fit", .body = "[1]");
    expect_problem(got, 405, "method_not_allowed", NULL);
    expect_header(got, "Allow", "GET, HEAD, POST, OPTIONS");
    got = POST("/healthz", "");
    expect_problem(got, 405, "method_not_allowed", NULL);
    expect_header(got, "Allow", "GET, HEAD, OPTIONS");
}

TEST(nul_is_refused_in_a_path_and_seen_in_a_query) {
    FILE *connection = raw_connect(&shared_server);
    raw_send(connection, GET_TEXT("/healthz%00x"));
    reply *got = raw_receive(connection);
    assert_int_equal(got->status, 400);
    bool reached_service = strstr(got->headers, "\nX-Request-Id: ") != NULL; /* newer libmicrohttpd refuses it first */
    if (reached_service) assert_non_null(strstr(got->text, "\"code\":\"malformed_body\""));
    reply_free(got);
    fclose(connection);
    expect_status(GET(COUNTS "&level%00x=0.9"), 422);
    expect_status(GET(COUNTS "&method=exact%00x"), 422);
    expect_same(GET("/%66it?&successes=%38&&trials=10&"), GET(COUNTS));
}

TEST(head_has_the_headers_of_get) {
    const char *paths[] = {COUNTS, "/fit", "/healthz", "/", "/docs", "/openapi.yaml", "/nowhere"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const reply *whole = GET(paths[i]), *head = SEND(.method = "HEAD", .path = paths[i]);
        expect_status(head, whole->status);
        expect_header(head, "Content-Length", formatted("%zu", whole->length));
        expect_header(head, "Content-Type", header_of(whole, "Content-Type"));
        expect_header(whole, "X-Content-Type-Options", "nosniff");
    }
    expect_like(GET("/healthz"), JSON({"status": "ok"}), 0);
    expect_status(SEND(.method = "HEAD", .path = "/simulate?p=0.5&trials=100&include=samples"), 200);
}

TEST(files_have_a_policy_and_a_tag) {
    const reply *page = GET("/");
    assert_non_null(strstr(header_of(page, "Content-Security-Policy"), "default-src 'none'"));
    const char *known = formatted("If-None-Match: \"other\", W/%s", header_of(page, "ETag"));
    const reply *again = GET("/", .headers = WORDS(known));
    expect_status(again, 304);
    assert_int_equal(again->length, 0);
    expect_status(GET("/docs", .headers = WORDS(known)), 200);
}

TEST(a_cache_may_keep_only_files_and_only_for_their_origin) {
    const struct {
        const char *path, *cache_control;
    } cases[] = {
        {COUNTS, "no-store"},
        {"/simulate?p=0.5&trials=10", "no-store"},
        {"/simulate?p=0.5&trials=100&include=samples", "no-store"},
        {"/fit?level=95", "no-store"},
        {"/nowhere", "no-store"},
        {"/healthz", "no-store"},
        {"/metrics", "no-store"},
        {"/openapi.yaml", "no-cache"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const reply *got = GET(cases[i].path);
        expect_header(got, "Cache-Control", cases[i].cache_control);
        expect_header(got, "Vary", "Origin");
    }
}

TEST(content_type_picks_the_format) {
    const reply *want = POST("/fit", "[1, 0, 1]");
    const char *json[] = {"Content-Type:", "Content-Type: text/plain", "Content-Type: text/csvx"};
    for (size_t i = 0; i < COUNT_OF(json); i++) expect_same(POST("/fit", "[1, 0, 1]", .headers = WORDS(json[i])), want);
    const struct {
        const char *type, *body, *delimiter;
    } tables[] = {
        {"Content-Type: text/csv", "x,y\na,1\nb,0\nc,1\n", "comma"},
        {"content-type: Text/CSV ; charset=UTF-8", "x,y\na,1\nb,0\nc,1\n", "comma"},
        {"Content-Type: text/tab-separated-values;header=present", "x\ty\na,a\t1\nb\t0\nc\t1\n", "tab"},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        const reply *got = POST("/fit?outcome=y", tables[i].body, .headers = WORDS(tables[i].type));
        expect_like(got, JSON({"trials": 3, "successes": 2}), 0);
        assert_string_equal(text_at(got, "/table/delimiter"), tables[i].delimiter);
    }
}

static const char *allowed_origin(const test_server *server, const char *path, const char *origin) {
    const reply *got = GET(path, .server = server, .headers = WORDS(formatted("Origin: %s", origin)));
    expect_header(got, "Vary", "Origin");
    return header_of(got, "Access-Control-Allow-Origin");
}

TEST(local_pages_may_call_by_default) {
    const char *local[] = {"http://localhost", "http://localhost:5173", "https://127.0.0.1:1", "http://[::1]:8000"};
    const char *paths[] = {COUNTS, "/fit?level=95", "/nowhere", "/openapi.yaml"};
    for (size_t i = 0; i < COUNT_OF(local); i++)
        assert_string_equal(allowed_origin(NULL, paths[i], local[i]), local[i]);
    const char *other[] = {"https://example.com", "http://localhost.example.com", "http://localhost:80@example.com",
                           "http://127.0.0.10", "null"};
    for (size_t i = 0; i < COUNT_OF(other); i++) assert_null(allowed_origin(NULL, COUNTS, other[i]));
}

TEST(preflight_allows_what_a_page_sends) {
    const reply *got = SEND(.method = "OPTIONS", .path = "/fit",
                            .headers = WORDS("Origin: http://localhost:3000", "Access-Control-Request-Method: POST"));
    expect_status(got, 204);
    expect_header(got, "Access-Control-Allow-Origin", "http://localhost:3000");
    assert_non_null(strstr(header_of(got, "Access-Control-Allow-Methods"), "POST"));
    assert_non_null(strstr(header_of(got, "Access-Control-Allow-Headers"), "Content-Type, Content-Encoding"));
    assert_non_null(strstr(header_of(got, "Access-Control-Expose-Headers"), "X-Request-Id"));
}

TEST(a_list_of_origins_replaces_the_default) {
    test_server server = START_SERVER(.flags = WORDS("--cors-origin", "https://A.example.com:443/, http://b.test:81"));
    assert_string_equal(allowed_origin(&server, COUNTS, "https://a.example.com"), "https://a.example.com");
    assert_string_equal(allowed_origin(&server, COUNTS, "http://b.test:81"), "http://b.test:81");
    const char *other[] = {"http://b.test:8", "http://b.test:811", "http://a.example.com", "http://localhost"};
    for (size_t i = 0; i < COUNT_OF(other); i++) assert_null(allowed_origin(&server, COUNTS, other[i]));
    server_stop(&server);
    server = START_SERVER(.environment = WORDS("BERNOULLI_CORS_ORIGIN=*"));
    assert_string_equal(allowed_origin(&server, COUNTS, "https://example.com"), "*");
    server_stop(&server);
}

TEST(gzip_gives_what_the_plain_body_gives) {
    /* The long ones take many turns, and end on and beside a boundary of the inflater's buffer. */
    const size_t counts[] = {1, 16383, 16384, 1 << 20};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const char *plain = repeated("[", "1,0,", counts[i], "1 ]");
        size_t length;
        char *packed = gzip_of(plain, 1, &length);
        const reply *want = POST("/fit", plain);
        expect_same(POST("/fit", packed, .length = length, .headers = GZIP), want);
        expect_same(POST("/fit", packed, .length = length,
                         .headers = WORDS("Content-Encoding: X-GZIP", "Transfer-Encoding: chunked")),
                    want);
        free(packed);
    }
    expect_status(POST("/fit", "[1]", .headers = WORDS("Content-Encoding: identity")), 200);
}

TEST(gzip_may_have_several_members_and_come_byte_by_byte) {
    size_t length;
    char *member = gzip_of("1\n0\n", 1, &length);
    FILE *connection = raw_connect(&shared_server);
    raw_send(connection,
             POST_HEAD("/fit", "Content-Type: text/csv\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"));
    for (size_t i = 0; i < 3 * length; i++)
        raw_write(connection, (char[]){'1', '\r', '\n', member[i % length], '\r', '\n'}, 6);
    raw_send(connection, "0\r\n\r\n");
    expect_raw(connection, 200, "\"trials\":6,\"successes\":3");
    fclose(connection);
    free(member);
}

TEST(broken_gzip_and_other_encodings_are_refused) {
    size_t length;
    char *packed = gzip_of("[1, 0]", 1, &length);
    const reply *got = POST("/fit", packed, .length = length - 1, .headers = GZIP);
    expect_problem(got, 400, "malformed_body", NULL);
    expect_detail(got, "cut short");
    got = POST("/fit", packed, .length = length, .headers = WORDS("Content-Encoding: gzip", "Content-Encoding: gzip"));
    expect_problem(got, 415, "unsupported_encoding", NULL);
    got = POST("/fit", packed, .length = length, .headers = WORDS("Content-Type: text/csv"));
    expect_problem(got, 400, "malformed_body", NULL);
    expect_detail(got, "add the header 'Content-Encoding: gzip'");
    packed[length - 6] ^= 1; /* in the checksum */
    expect_problem(POST("/fit", packed, .length = length, .headers = GZIP), 400, "malformed_body", NULL);
    free(packed);
    expect_problem(POST("/fit", "[1, 0]", .headers = GZIP), 400, "malformed_body", NULL);
    got = POST("/fit", "[1, 0]", .headers = WORDS("Content-Encoding: br"));
    expect_problem(got, 415, "unsupported_encoding", NULL);
    expect_header(got, "Accept-Encoding", "gzip");
}

TEST(request_ids_are_echoed_or_made) {
    expect_header(GET("/nowhere", .headers = WORDS("X-Request-Id: a-1/B=")), "X-Request-Id", "a-1/B=");
    const char *longest = repeated("", "x", 128, "");
    expect_header(GET(COUNTS, .headers = WORDS(formatted("X-Request-Id: %s", longest))), "X-Request-Id", longest);
    const char *unfit[] = {formatted("%sx", longest), "a\"b", "\x1b[2J", "caf\xc3\xa9", ""}, *last = "";
    for (size_t i = 0; i < COUNT_OF(unfit); i++) {
        const char *made =
            header_of(GET(COUNTS, .headers = WORDS(formatted("X-Request-Id: %s", unfit[i]))), "X-Request-Id");
        assert_int_equal(strspn(made, "0123456789abcdef"), 16);
        assert_string_not_equal(made, last);
        last = made;
    }
}

TEST(the_access_log_is_json_without_the_data) {
    test_server server = START_SERVER(.flags = WORDS("--access-log", "--threads", "1"));
    const reply *got = POST("/fit?level=0.8765", "[1, 0, 1]", .server = &server, .headers = WORDS("X-Request-Id: r1"));
    GET("/a%0a%22%5c%ff", .server = &server);
    server_stop(&server);
    const char *rest = strchr(server_output(&server), '\n');
    assert_null(strstr(rest, "0.8765"));
    reply line = {
        .request = "the log", .status = 200, .text = (char *)rest, .json = cJSON_ParseWithOpts(rest, &rest, false)};
    expect_like(&line, JSON({"request_id": "r1", "client": "127.0.0.1", "method": "POST", "path": "/fit"}), 0);
    expect_like(&line, JSON({"status": 200, "bytes_in": 9}), 0);
    expect_number(&line, "/bytes_out", (double)got->length, 0);
    cJSON_Delete(line.json);
    line.json = cJSON_ParseWithOpts(rest, NULL, true);
    expect_like(&line, JSON({"path": "/a%0a%22%5c%ff", "status": 404}), 0);
    cJSON_Delete(line.json);
    assert_null(strchr(server_output(&shared_server), '{'));
}

TEST(metrics_count_what_happened) {
    test_server server = START_SERVER(.flags = WORDS("--threads", "3", "--max-memory", "8M"));
    size_t sent = POST("/fit", "[2]", .server = &server)->length;
    for (int i = 0; i < 5; i++) sent += POST("/fit", "[1,0]", .server = &server)->length;
    GET("/nowhere", .server = &server);
    const struct {
        const char *series;
        double value;
    } wanted[] = {
        {"bernoulli_requests_total{route=\"/fit\",status=\"200\"}", 5},
        {"bernoulli_requests_total{route=\"/fit\",status=\"422\"}", 1},
        {"bernoulli_requests_total{route=\"unknown\",status=\"404\"}", 1},
        {"bernoulli_request_duration_seconds_bucket{route=\"/fit\",le=\"30\"}", 6},
        {"bernoulli_request_duration_seconds_bucket{route=\"/fit\",le=\"+Inf\"}", 6},
        {"bernoulli_request_duration_seconds_count{route=\"/fit\"}", 6},
        {"bernoulli_request_bytes_total{route=\"/fit\"}", 28},
        {"bernoulli_response_bytes_total{route=\"/fit\"}", (double)sent},
        {"bernoulli_workers", 3},
        {"bernoulli_memory_used_bytes", 0},
        {"bernoulli_memory_limit_bytes", 8 << 20},
    };
    for (size_t i = 0; i < COUNT_OF(wanted); i++) await_metric(&server, wanted[i].series, wanted[i].value);
    assert_true(metric_of(&server, "process_resident_memory_bytes") > 1e6);
    const char *kernels = formatted("bernoulli_kernel_info{reading=\"%s\",regression=\"%s\"}", kernel_in_use()->name,
                                    bern_best_kernel()->name);
    await_metric(&server, kernels, 1);
    server_stop(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unknown_paths_and_methods_are_problems),
        cmocka_unit_test(nul_is_refused_in_a_path_and_seen_in_a_query),
        cmocka_unit_test(head_has_the_headers_of_get),
        cmocka_unit_test(files_have_a_policy_and_a_tag),
        cmocka_unit_test(a_cache_may_keep_only_files_and_only_for_their_origin),
        cmocka_unit_test(content_type_picks_the_format),
        cmocka_unit_test(local_pages_may_call_by_default),
        cmocka_unit_test(preflight_allows_what_a_page_sends),
        cmocka_unit_test(a_list_of_origins_replaces_the_default),
        cmocka_unit_test(gzip_gives_what_the_plain_body_gives),
        cmocka_unit_test(gzip_may_have_several_members_and_come_byte_by_byte),
        cmocka_unit_test(broken_gzip_and_other_encodings_are_refused),
        cmocka_unit_test(request_ids_are_echoed_or_made),
        cmocka_unit_test(the_access_log_is_json_without_the_data),
        cmocka_unit_test(metrics_count_what_happened),
    };
    return RUN_API_TESTS(tests);
}
