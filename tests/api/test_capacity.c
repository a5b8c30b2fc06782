/* The limits that flags set on bodies, memory and work. */
#include "support/raw.h"

#include <stdlib.h>
#include <string.h>

#define SHORT_JOB "/simulate?p=0.5&trials=1e15&replicates=1e5"

static FILE *started_job(const test_server *server) {
    FILE *connection = raw_connect(server);
    assert_true(raw_send(connection, GET_TEXT(LONG_JOB)));
    return connection;
}

static void expect_busy(const reply *got, const char *detail) {
    expect_problem(got, 503, "busy", NULL);
    expect_header(got, "Retry-After", "1");
    expect_detail(got, detail);
}

TEST(the_body_may_be_as_long_as_the_limit_and_no_longer) {
    test_server server = START_SERVER(.flags = WORDS("--max-body", "100K"));
    for (size_t size = 102400; size <= 102401; size++) {
        const char *body = repeated("[1", " ", size - 3, "]");
        size_t length;
        char *packed = gzip_of(body, 1, &length);
        const reply *got[] = {
            POST("/fit", body, .server = &server),
            POST("/fit", body, .server = &server, .headers = WORDS("Transfer-Encoding: chunked")),
            POST("/fit", packed, .length = length, .server = &server, .headers = WORDS("Content-Encoding: gzip")),
        };
        free(packed);
        for (size_t i = 0; i < COUNT_OF(got); i++) {
            expect_status(got[i], size == 102400 ? 200 : 413);
            if (size > 102400) expect_detail(got[i], "102400 bytes (--max-body)");
        }
    }
    server_stop(&server);
}

TEST(gzip_is_limited_by_what_it_holds_but_cannot_be_endless) {
    test_server server = START_SERVER(.flags = WORDS("--max-body", "3"));
    size_t length;
    char *packed = gzip_of("[1]", 1, &length);
    expect_status(POST("/fit", packed, .length = length, .server = &server, .headers = WORDS("Content-Encoding: gzip")),
                  200);
    free(packed);
    packed = gzip_of("", 1, &length);
    FILE *connection = raw_connect(&server);
    raw_send(connection, POST_HEAD("/fit", "Content-Encoding: gzip\r\nTransfer-Encoding: chunked"));
    raw_send(connection, formatted("%zx\r\n", 500 * length));
    for (int i = 0; i < 500; i++) raw_write(connection, packed, length);
    raw_send(connection, "\r\n0\r\n\r\n");
    expect_raw(connection, 413, "--max-body");
    fclose(connection);
    free(packed);
    server_stop(&server);
}

TEST(a_long_upload_and_a_long_reply_need_little_memory) {
    test_server server = START_SERVER(.flags = WORDS("--max-memory", "8M"));
    FILE *connection = raw_connect(&server);
    raw_send(connection, POST_HEAD("/fit", "Content-Length: 100000003") "[");
    const char *megabyte = repeated("", "1,0,0,0,", 125000, "");
    for (int i = 0; i < 100; i++) assert_true(raw_send(connection, megabyte));
    raw_send(connection, "1]");
    expect_raw(connection, 200, "\"trials\":50000001,\"successes\":12500001");
    raw_send(connection, GET_TEXT("/simulate?p=0.5&trials=1000&replicates=8000&include=samples"));
    expect_raw(connection, 200, "]],\"warnings\":");
    fclose(connection);
    server_stop(&server);
}

TEST(spent_memory_is_told_apart_from_too_little) {
    test_server server = START_SERVER(.flags = WORDS("--max-memory", "256K"));
    const reply *alone = GET("/simulate?p=0.5&trials=1e7&replicates=1&include=samples", .server = &server);
    expect_problem(alone, 413, "too_large", NULL);
    expect_header(alone, "Retry-After", NULL);
    expect_detail(alone, "alone needs more memory than the server's --max-memory of 262144 bytes");
    FILE *holders[40];
    for (size_t i = 0; i < COUNT_OF(holders); i++) {
        holders[i] = raw_connect(&server);
        raw_send(holders[i], POST_HEAD("/fit", "Content-Length: 3\r\nExpect: 100-continue"));
        assert_true(raw_is_ready(holders[i], 10000));
    }
    const reply *got = POST("/fit", "[1]", .server = &server, .headers = WORDS("Origin: http://localhost"));
    expect_busy(got, "try again");
    expect_header(got, "Access-Control-Allow-Origin", "http://localhost");
    expect_status(GET("/healthz", .server = &server), 200);
    assert_in_range(metric_of(&server, "bernoulli_memory_used_bytes"), 200 << 10, 256 << 10);
    for (size_t i = 0; i < COUNT_OF(holders); i++) fclose(holders[i]);
    await_metric(&server, "bernoulli_memory_used_bytes", 0);
    expect_status(POST("/fit", "[1]", .server = &server), 200);
    server_stop(&server);
}

/* Each needs over half of the memory, and the oldest is the last to get each of its pieces. */
TEST(of_uploads_that_do_not_fit_together_the_oldest_finishes_within_the_memory) {
    enum { PIECES = 100, ROWS = 8000, ROW_BYTES = sizeof "u0000000,A,0\n" - 1, LIMIT = 64 << 20 };
    static char piece[ROWS * ROW_BYTES + 1];
    test_server server = START_SERVER(.flags = WORDS("--max-memory", "64M", "--threads", "3"));
    FILE *uploads[8];
    for (size_t i = 0; i < COUNT_OF(uploads); i++) {
        uploads[i] = raw_connect(&server);
        raw_send(uploads[i],
                 formatted(POST_HEAD("/fit?outcome=x3&group_by=x2&cluster=x1",
                                     "Content-Type: text/csv\r\nExpect: 100-continue\r\nContent-Length: %d"),
                           PIECES * ROWS * ROW_BYTES));
        assert_true(raw_is_ready(uploads[i], 10000));
    }
    for (size_t sent = 0; sent < PIECES; sent++) {
        for (size_t row = 0; row < ROWS; row++)
            snprintf(piece + row * ROW_BYTES, ROW_BYTES + 1, "u%07zu,%c,%d\n", sent * ROWS + row, "AB"[row % 2],
                     row % 5 == 0);
        /* A younger one that ended first would keep its memory while it is answered. */
        for (size_t i = sent < PIECES - 1 ? COUNT_OF(uploads) : 1; i-- > 0;) raw_send(uploads[i], piece);
    }
    expect_raw(uploads[0], 200, "\"trials\":400000,\"successes\":80000");
    raw_send(uploads[7], piece);
    expect_raw(uploads[7], 503, "--max-memory");
    if (!getenv("TEST_INSTRUMENTED")) assert_in_range(server_peak_bytes(&server), 1, LIMIT + LIMIT / 4);
    for (size_t i = 0; i < COUNT_OF(uploads); i++) fclose(uploads[i]);
    await_metric(&server, "bernoulli_memory_used_bytes", 0);
    server_stop(&server);
}

TEST(a_full_queue_turns_away_only_costly_requests) {
    test_server server = START_SERVER(.flags = WORDS("--threads", "1", "--max-queue", "1"));
    FILE *running = started_job(&server);
    await_metric(&server, "bernoulli_workers_busy", 1);
    FILE *queued = started_job(&server);
    await_metric(&server, "bernoulli_queue_depth", 1);
    expect_busy(GET(SHORT_JOB, .server = &server), "queue is full");
    expect_like(POST("/fit", "[1, 0]", .server = &server), JSON({"p_hat": 0.5}), 0);
    fclose(queued);
    await_metric(&server, "bernoulli_queue_depth", 0);
    fclose(running);
    expect_status(GET(SHORT_JOB, .server = &server), 200);
    server_stop(&server);
}

TEST(the_queue_holds_no_more_work_than_a_client_would_wait_for) {
    test_server server = START_SERVER(.flags = WORDS("--threads", "1"));
    FILE *jobs[60];
    size_t count = 0;
    do {
        assert_true(count < COUNT_OF(jobs));
        jobs[count] = started_job(&server);
        while (!raw_is_ready(jobs[count], 1) && metric_of(&server, "bernoulli_queue_depth") < (double)count) continue;
    } while (!raw_is_ready(jobs[count++], 0));
    expect_raw(jobs[count - 1], 503, "queue is full");
    while (count > 0) fclose(jobs[--count]);
    server_stop(&server);
}

TEST(work_that_overruns_is_stopped) {
    test_server server = START_SERVER(.flags = WORDS("--work-timeout", "0.1"));
    FILE *connection = started_job(&server);
    expect_raw(connection, 422, "too_much_work");
    raw_send(connection, GET_TEXT("/simulate?p=0.5&trials=1e15&replicates=1e5&seed=1"));
    expect_raw(connection, 200, "\"histogram\"");
    fclose(connection);
    server_stop(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_body_may_be_as_long_as_the_limit_and_no_longer),
        cmocka_unit_test(gzip_is_limited_by_what_it_holds_but_cannot_be_endless),
        cmocka_unit_test(a_long_upload_and_a_long_reply_need_little_memory),
        cmocka_unit_test(spent_memory_is_told_apart_from_too_little),
        cmocka_unit_test(of_uploads_that_do_not_fit_together_the_oldest_finishes_within_the_memory),
        cmocka_unit_test(a_full_queue_turns_away_only_costly_requests),
        cmocka_unit_test(the_queue_holds_no_more_work_than_a_client_would_wait_for),
        cmocka_unit_test(work_that_overruns_is_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
