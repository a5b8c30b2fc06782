/* Clients that are slow, broken, or gone. */
#include "support/raw.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define FIT_TEXT POST_HEAD("/fit", "Content-Length: 5") "[1,0]"
#define SHORT_JOB "/simulate?p=0.5&trials=1e15&replicates=1e5"
#define LONG_REPLY "/simulate?p=0.5&trials=1000&replicates=1e5&include=samples"

static FILE *opened_with(const test_server *server, const char *text) {
    FILE *connection = raw_connect(server);
    assert_non_null(connection);
    assert_true(raw_send(connection, text));
    return connection;
}

static void expect_last(FILE *connection, long status, const char *part) {
    expect_raw(connection, status, part);
    assert_true(raw_is_closed(connection));
    fclose(connection);
}

/* The one connection left is the one that asks. */
static void await_nothing_held(const test_server *server) {
    await_metric(server, "bernoulli_connections", 1);
    await_metric(server, "bernoulli_memory_used_bytes", 0);
}

TEST(pipelined_requests_are_answered_in_order) {
    FILE *connection = opened_with(&shared_server, FIT_TEXT GET_TEXT(SHORT_JOB)
                                                       POST_HEAD("/nowhere", "Content-Length: 3") "[1]" POST_HEAD(
                                                           "/fit", "Content-Length: 7") "[2,0,1]" FIT_TEXT);
    expect_raw(connection, 200, "\"p_hat\":0.5");
    expect_raw(connection, 200, "\"histogram\"");
    expect_raw(connection, 404, "not_found");
    expect_raw(connection, 422, "/samples/0");
    expect_raw(connection, 200, "\"p_hat\":0.5");
    fclose(connection);
}

TEST(a_body_of_doubtful_length_ends_the_connection) {
    const char *doubtful[] = {
        POST_HEAD("/fit", "Content-Length: 3\r\nContent-Length: 30") "[1]" FIT_TEXT,
        POST_HEAD("/fit", "Content-Length: 3\r\nTransfer-Encoding: chunked") "3\r\n[1]\r\n0\r\n\r\n" FIT_TEXT,
        POST_HEAD("/fit", "Content-Length : 3") "[1]" FIT_TEXT,
    };
    for (size_t i = 0; i < COUNT_OF(doubtful); i++) expect_last(opened_with(&shared_server, doubtful[i]), 400, "");
}

TEST(an_unknown_transfer_coding_ends_the_connection) {
    FILE *connection =
        opened_with(&shared_server, POST_HEAD("/fit", "Transfer-Encoding: gzip, chunked") "3\r\n[1]\r\n0\r\n\r\n");
    reply *got = raw_receive(connection);
    bool reached_service = strstr(got->headers, "\nX-Request-Id: ") != NULL; /* newer libmicrohttpd refuses it first */
    assert_true(got->status == 400 || (got->status == 501 && !reached_service));
    reply_free(got);
    assert_true(raw_is_closed(connection));
    fclose(connection);
}

TEST(a_broken_chunk_is_counted_as_a_bad_request) {
    FILE *connection =
        opened_with(&shared_server, POST_HEAD("/loglik", "Transfer-Encoding: chunked") "2\r\n[1\r\nzz\r\n");
    expect_raw(connection, 400, "");
    fclose(connection);
    await_metric(&shared_server, "bernoulli_requests_total{route=\"/loglik\",status=\"400\"}", 1);
    await_nothing_held(&shared_server);
}

TEST(a_refusal_comes_in_place_of_100_continue) {
    FILE *connection =
        opened_with(&shared_server, POST_HEAD("/fit?levle=1", "Expect: 100-continue\r\nContent-Length: 3"));
    char line[64];
    assert_non_null(fgets(line, sizeof line, connection));
    assert_non_null(strstr(line, " 422 "));
    fclose(connection);
}

/* As Python's http.client does, this one sends all before it reads. */
TEST(a_client_that_is_still_sending_gets_its_refusal) {
    const struct {
        const char *head;
        size_t megabytes;
        long status;
        const char *part;
    } cases[] = {
        {POST_HEAD("/fit", "Content-Length: 2000000000\r\nOrigin: http://localhost"), 24, 413, "Allow-Origin"},
        {POST_HEAD("/fit", "Content-Length: 2000000000"), 0, 413, " GMT\r\n"},
        {POST_HEAD("/fit", "Content-Length: 2000000000"), 0, 413, "--max-body"},
        {POST_HEAD("/nowhere", "Content-Length: 8000000"), 8, 404, "not_found"},
        {POST_HEAD("/fit", "Content-Length: 1000005") "[1,2,", 1, 422, "/samples/1"},
        {POST_HEAD("/fit", "Content-Length: 900000000") "[1,2,", 40, 422, "/samples/1"},
        {POST_HEAD("/fit", "Content-Length: 900000000") "[1,2,", 0, 422, "/samples/1"},
        {POST_HEAD("/fit", "Transfer-Encoding: chunked") "fffffff\r\n[1,2,", 40, 422, "/samples/1"},
    };
    const char *megabyte = repeated("", "0,", 500000, "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        FILE *connection = opened_with(&shared_server, cases[i].head);
        for (size_t sent = 0; sent < cases[i].megabytes; sent++) assert_true(raw_send(connection, megabyte));
        assert_true(raw_is_ready(connection, 10000));
        expect_raw(connection, cases[i].status, cases[i].part);
        fclose(connection);
    }
    await_nothing_held(&shared_server);
}

TEST(a_client_that_leaves_costs_nothing_afterwards) {
    const char *starts[] = {"",
                            "GET /fi",
                            "GET /fit HTTP/1.1\r\nHo",
                            POST_HEAD("/fit", "Content-Length: 99") "[1,",
                            GET_TEXT(LONG_REPLY),
                            GET_TEXT(LONG_JOB),
                            GET_TEXT(LONG_JOB),
                            GET_TEXT(LONG_JOB)};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        /* Corked, so that the close arrives together with the data. */
        FILE *connection = raw_connect(&shared_server);
        send(fileno(connection), starts[i], strlen(starts[i]), MSG_MORE);
        fclose(connection);
    }
    await_nothing_held(&shared_server);
    assert_true(metric_of(&shared_server, "bernoulli_requests_total{route=\"/simulate\",status=\"499\"}") >= 3);
    await_metric(&shared_server, "bernoulli_workers_busy", 0);
}

TEST(a_client_that_has_only_finished_sending_gets_its_answer) {
    FILE *ahead = opened_with(&shared_server, GET_TEXT(LONG_JOB));
    await_metric(&shared_server, "bernoulli_workers_busy", 1);
    FILE *cheap = opened_with(&shared_server, FIT_TEXT),
         *queued = opened_with(&shared_server, GET_TEXT(SHORT_JOB) FIT_TEXT);
    shutdown(fileno(cheap), SHUT_WR);
    shutdown(fileno(queued), SHUT_WR);
    expect_last(cheap, 200, "\"p_hat\":0.5");
    assert_true(raw_is_ready(queued, 10000)); /* the server has wondered whether it is still there */
    fclose(ahead);
    char start[sizeof "HTTP/1.1 200 OK\r\n"] = "";
    while (recv(fileno(queued), start, sizeof start - 1, MSG_PEEK) == 1) usleep(1000);
    assert_string_equal(start, "HTTP/1.1 200 OK\r\n"); /* and no interim reply, which it did not ask for */
    expect_raw(queued, 200, "\"histogram\"");
    expect_last(queued, 200, "\"p_hat\":0.5");
}

TEST(a_client_of_http_1_0_is_seen_to_leave) {
    FILE *connection = opened_with(&shared_server, "GET " LONG_JOB " HTTP/1.0\r\n\r\n");
    const char *departures = "bernoulli_requests_total{route=\"/simulate\",status=\"499\"}";
    await_metric(&shared_server, "bernoulli_workers_busy", 1);
    double before = metric_of(&shared_server, departures);
    fclose(connection);
    await_metric(&shared_server, departures, before + 1);
}

TEST(head_of_a_streamed_reply_has_no_body) {
    FILE *connection = opened_with(&shared_server, "HEAD " LONG_REPLY " HTTP/1.1\r\nHost: test\r\n\r\n");
    char line[256];
    do assert_non_null(fgets(line, sizeof line, connection));
    while (strcmp(line, "\r\n") != 0);
    assert_true(raw_is_closed(connection));
    fclose(connection);
}

TEST(a_whole_url_is_its_path) {
    FILE *connection = opened_with(&shared_server, GET_TEXT("http://test:80/fit?successes=1&trials=4")
                                                       GET_TEXT("http://test") GET_TEXT("/x://y/healthz"));
    expect_raw(connection, 200, "\"p_hat\":0.25");
    expect_raw(connection, 200, "text/html");
    expect_raw(connection, 404, "not_found");
    fclose(connection);
}

TEST(a_page_can_read_the_404_of_a_mistyped_path) {
    FILE *connection =
        opened_with(&shared_server, "OPTIONS /fitt HTTP/1.1\r\nHost: test\r\nOrigin: http://localhost\r\n\r\n"
                                    "OPTIONS /fitt HTTP/1.1\r\nHost: test\r\n\r\n");
    expect_raw(connection, 204, "Access-Control-Allow-Origin: http://localhost");
    expect_raw(connection, 404, "not_found");
    fclose(connection);
}

TEST(every_wait_has_a_deadline) {
    test_server server =
        START_SERVER(.flags = WORDS("--header-timeout", "0.3", "--stall-timeout", "0.3", "--idle-timeout", "0.3"));
    FILE *silent = opened_with(&server, ""), *idle = opened_with(&server, FIT_TEXT);
    FILE *stalled = opened_with(&server, POST_HEAD("/fit", "Content-Length: 999999\r\nX-Request-Id: r7") "[");
    raw_send(stalled, repeated("", "1,", 100000, "")); /* a fast start buys no more time */
    FILE *unread = opened_with(&server, GET_TEXT(LONG_REPLY));
    FILE *head_drip = opened_with(&server, "GET /fit HTTP/1.1\r\nX: ");
    FILE *body_drip = opened_with(&server, POST_HEAD("/fit", "Content-Length: 9999") "[");
    for (int drops = 0; !raw_is_ready(head_drip, 0) || !raw_is_ready(body_drip, 0); drops++) {
        assert_true(drops < 200);
        raw_send(head_drip, "x");
        raw_send(body_drip, " ");
        usleep(50000);
    }
    assert_true(raw_is_closed(silent) && raw_is_closed(head_drip));
    expect_last(idle, 200, "");
    expect_last(stalled, 408, "X-Request-Id: r7");
    expect_last(body_drip, 408, "--min-rate");
    await_nothing_held(&server);
    expect_raw(unread, 0, "200 OK");
    fclose(silent);
    fclose(head_drip);
    fclose(unread);
    server_stop(&server);
}

TEST(slow_transfers_that_keep_moving_outlast_the_timeout) {
    test_server server = START_SERVER(.flags = WORDS("--stall-timeout", "0.5"));
    FILE *upload = opened_with(&server, POST_HEAD("/fit", "Content-Length: 2003") "[");
    FILE *download = opened_with(&server, GET_TEXT(LONG_REPLY));
    static char block[256 << 10];
    for (int i = 0; i < 20; i++) {
        assert_true(raw_send(upload, repeated("", "1,", 50, "")));
        assert_int_equal(fread(block, 1, sizeof block, download), sizeof block);
        usleep(45000);
    }
    raw_send(upload, "0]");
    expect_raw(upload, 200, "\"trials\":1001");
    assert_true(metric_of(&server, "bernoulli_memory_used_bytes") > 0); /* the download goes on */
    fclose(upload);
    fclose(download);
    server_stop(&server);
}

TEST(idle_connections_make_room_for_new_ones) {
    test_server server = START_SERVER(.flags = WORDS("--max-connections", "2"));
    FILE *idle = opened_with(&server, FIT_TEXT),
         *busy = opened_with(&server, POST_HEAD("/fit", "Content-Length: 3") "[");
    expect_raw(idle, 200, "");
    expect_status(GET("/healthz", .server = &server), 200);
    assert_true(raw_is_ready(idle, 0) && raw_is_closed(idle));
    raw_send(busy, "1]");
    expect_raw(busy, 200, "\"trials\":1");
    fclose(idle);
    fclose(busy);
    server_stop(&server);
}

TEST(slow_headers_make_room_for_new_connections) {
    test_server server = START_SERVER(.flags = WORDS("--max-connections", "1", "--header-timeout", "1000"));
    FILE *slow = opened_with(&server, "GET /fit HTTP/1.1\r\nX: "), *next = opened_with(&server, FIT_TEXT);
    assert_true(raw_is_ready(next, 10000));
    assert_true(raw_is_closed(slow));
    fclose(slow);
    fclose(next);
    server_stop(&server);
}

TEST(a_connection_that_is_never_idle_takes_turns_with_new_ones) {
    test_server server = START_SERVER(.flags = WORDS("--max-connections", "1"));
    FILE *busy = opened_with(&server, POST_HEAD("/fit", "Content-Length: 3") "["),
         *next = opened_with(&server, FIT_TEXT);
    for (int kept = true, requests = 0; kept; requests++) { /* its next request is always under way */
        assert_true(requests < 1000);
        assert_true(raw_send(busy, "1]" POST_HEAD("/fit", "Content-Length: 3") "["));
        reply *got = raw_receive(busy);
        assert_int_equal(got->status, 200);
        kept = !strstr(got->headers, "Connection: close");
        reply_free(got);
        usleep(10000);
    }
    expect_raw(next, 200, "\"p_hat\":0.5");
    fclose(busy);
    fclose(next);
    server_stop(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pipelined_requests_are_answered_in_order),
        cmocka_unit_test(a_body_of_doubtful_length_ends_the_connection),
        cmocka_unit_test(an_unknown_transfer_coding_ends_the_connection),
        cmocka_unit_test(a_broken_chunk_is_counted_as_a_bad_request),
        cmocka_unit_test(a_refusal_comes_in_place_of_100_continue),
        cmocka_unit_test(a_client_that_is_still_sending_gets_its_refusal),
        cmocka_unit_test(a_client_that_leaves_costs_nothing_afterwards),
        cmocka_unit_test(a_client_that_has_only_finished_sending_gets_its_answer),
        cmocka_unit_test(a_client_of_http_1_0_is_seen_to_leave),
        cmocka_unit_test(head_of_a_streamed_reply_has_no_body),
        cmocka_unit_test(a_whole_url_is_its_path),
        cmocka_unit_test(a_page_can_read_the_404_of_a_mistyped_path),
        cmocka_unit_test(every_wait_has_a_deadline),
        cmocka_unit_test(slow_transfers_that_keep_moving_outlast_the_timeout),
        cmocka_unit_test(idle_connections_make_room_for_new_ones),
        cmocka_unit_test(slow_headers_make_room_for_new_connections),
        cmocka_unit_test(a_connection_that_is_never_idle_takes_turns_with_new_ones),
    };
    return RUN_API_TESTS(tests, .flags = WORDS("--threads", "1"));
}
