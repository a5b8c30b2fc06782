/* Starting, checking and stopping the process. */
#include "support/raw.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "bernoulli/version.h"

#define HALF_SENT POST_HEAD("/fit", "Content-Length: 5") "[1,"

static void expect_exit(const char *const *flags, int status, const char *output) {
    test_server program = server_spawn((server_options){.flags = flags});
    int got = server_wait(&program);
    if (got != status || !strstr(server_output(&program), output))
        fail_msg("%s gave %d and: %s", flags[0], got, server_output(&program));
}

static void await_closed_port(const test_server *server) {
    for (FILE *connection; (connection = raw_connect(server)); usleep(1000)) fclose(connection);
}

TEST(commands_and_mistakes_exit_with_a_message) {
    expect_exit(WORDS("--version"), 0, "bernoulli-server " BERN_VERSION "\n");
    expect_exit(WORDS("--help"), 0, "--max-body BYTES");
    expect_exit(WORDS("--max-body", "lots"), 2, "--max-body is \"lots\"");
    expect_exit(WORDS("--port", formatted("%d", shared_server.port)), 1, "already in use");
}

TEST(the_health_check_asks_a_running_server) {
    test_server server = START_SERVER(.flags = WORDS("--drain-delay", "60"));
    const char *const *check = WORDS("--health-check", "--port", formatted("%d", server.port));
    expect_exit(check, 0, "");
    kill(server.pid, SIGTERM);
    while (GET("/healthz", .server = &server)->status == 200) usleep(1000);
    expect_exit(check, 1, "did not answer 200");
    server_stop(&server); /* a second signal cuts the delay short */
    expect_exit(check, 1, "cannot reach");
}

TEST(ipv6_works) {
    int probe = socket(AF_INET6, SOCK_STREAM, 0);
    struct sockaddr_in6 loopback = {.sin6_family = AF_INET6, .sin6_addr = IN6ADDR_LOOPBACK_INIT};
    bool available = bind(probe, (struct sockaddr *)&loopback, sizeof loopback) == 0;
    close(probe);
    if (!available) skip();
    test_server server = START_SERVER(.flags = WORDS("--host", "::1", "--access-log"));
    assert_string_equal(server.url, formatted("http://[::1]:%d", server.port));
    expect_status(GET("/healthz", .server = &server), 200);
    expect_exit(WORDS("--health-check", "--host", "[::1]", "--port", formatted("%d", server.port)), 0, "");
    server_stop(&server);
    assert_non_null(strstr(server_output(&server), "\"client\":\"::1\""));
}

TEST(during_the_drain_delay_only_health_fails) {
    test_server server = START_SERVER(.flags = WORDS("--drain-delay", "0.8"));
    double start = seconds_now();
    kill(server.pid, SIGTERM);
    const reply *health;
    while ((health = GET("/healthz", .server = &server))->status == 200) usleep(1000);
    expect_problem(health, 503, "busy", NULL);
    const reply *got = POST("/fit", "[1, 0]", .server = &server);
    expect_status(got, 200);
    expect_header(got, "Connection", NULL);
    assert_int_equal(server_wait(&server), 0);
    assert_true(seconds_now() - start >= 0.8);
}

TEST(requests_under_way_are_finished_after_the_port_closes) {
    test_server server = START_SERVER(.flags = WORDS("--threads", "1"));
    FILE *idle = raw_connect(&server), *upload = raw_connect(&server), *head = raw_connect(&server),
         *stream = raw_connect(&server);
    raw_send(idle, GET_TEXT("/healthz"));
    expect_raw(idle, 200, "ok");
    raw_send(upload, HALF_SENT);
    raw_send(head, "GET /fit?successes=1&trials=4 HTTP/1.1\r\n");
    raw_send(stream, GET_TEXT("/simulate?p=0.5&trials=1000&replicates=8000&include=samples"));
    kill(server.pid, SIGINT);
    await_closed_port(&server);
    assert_true(raw_is_closed(idle));
    raw_send(upload, "0]");
    raw_send(head, "Host: test\r\n\r\n");
    expect_raw(upload, 200, "Connection: close");
    expect_raw(head, 200, "\"p_hat\":0.25");
    expect_raw(stream, 200, "]],\"warnings\":");
    assert_int_equal(server_wait(&server), 0);
    fclose(idle);
    fclose(upload);
    fclose(head);
    fclose(stream);
}

TEST(requests_that_outlast_the_bound_are_told_to_try_again) {
    test_server server = START_SERVER(.flags = WORDS("--threads", "1", "--shutdown-timeout", "0.1"));
    const char *texts[] = {HALF_SENT, GET_TEXT(LONG_JOB), GET_TEXT(LONG_JOB)};
    FILE *connections[COUNT_OF(texts)];
    for (size_t i = 0; i < COUNT_OF(texts); i++) raw_send(connections[i] = raw_connect(&server), texts[i]);
    await_metric(&server, "bernoulli_workers_busy", 1);
    await_metric(&server, "bernoulli_queue_depth", 1);
    server_stop(&server);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        expect_raw(connections[i], 503, "shut down");
        fclose(connections[i]);
    }
}

TEST(an_access_log_that_nobody_reads_holds_up_neither_requests_nor_shutdown) {
    int pipe_ends[2];
    assert_int_equal(pipe2(pipe_ends, O_CLOEXEC), 0);
    test_server server = START_SERVER(.flags = WORDS("--access-log"), .standard_output = pipe_ends[1]);
    const char *long_line = formatted(GET_TEXT("/%s"), repeated("", "x", 200, ""));
    FILE *connection = raw_connect(&server);
    for (int rounds = 0; metric_of(&server, "bernoulli_access_log_dropped_total") == 0; rounds++) {
        assert_true(rounds < 200);
        for (int i = 0; i < 100; i++) assert_true(raw_send(connection, long_line));
        for (int i = 0; i < 100; i++) expect_raw(connection, 404, "not_found");
    }
    fclose(connection);
    expect_status(GET("/healthz", .server = &server), 200);
    server_stop(&server);
    close(pipe_ends[0]);
    close(pipe_ends[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_and_mistakes_exit_with_a_message),
        cmocka_unit_test(the_health_check_asks_a_running_server),
        cmocka_unit_test(ipv6_works),
        cmocka_unit_test(during_the_drain_delay_only_health_fails),
        cmocka_unit_test(requests_under_way_are_finished_after_the_port_closes),
        cmocka_unit_test(requests_that_outlast_the_bound_are_told_to_try_again),
        cmocka_unit_test(an_access_log_that_nobody_reads_holds_up_neither_requests_nor_shutdown),
    };
    return RUN_API_TESTS(tests);
}
