/* Fails each allocation of each kind of request in turn: alone, and then with all that follow it. */
#include "support/traffic.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

#include "faults/plan.h"

static fault_plan *plan;
static long blocks_at_rest;
static unsigned long failures;

static void await_rest(void) {
    double deadline = seconds_now() + 10;
    while (plan->blocks != blocks_at_rest || plan->responses != 0) {
        if (seconds_now() > deadline)
            fail_msg("%ld blocks and %ld responses leaked", plan->blocks - blocks_at_rest, plan->responses);
        usleep(100);
    }
}

static bool is_busy(const reply *got) {
    return got->status == 503 && strstr(got->headers, "\nRetry-After: ") && strstr(got->text, "\"busy\"");
}

/* Whether the request came as far as the failure. */
static bool try_with_failures(const traffic_kind *kind, long first, long last) {
    plan->calls = 0;
    plan->first_bad = first;
    plan->last_bad = last;
    FILE *connection = raw_connect(&shared_server);
    assert_true(connection && raw_write(connection, kind->bytes, kind->length));
    reply *got = raw_receive(connection);
    plan->last_bad = 0;
    bool reached = plan->calls >= first;
    bool right = kind->right ? traffic_is_right(kind, got) : got->status == 200;
    if (!right && !(reached && is_busy(got)))
        fail_msg("%s, when allocation %ld failed: %s%.500s", kind->target, first, got->headers, got->text);
    failures += reached;
    reply_free(got);
    fclose(connection);
    await_rest();
    return reached;
}

static void fail_each(const traffic_kind *kind) {
    long call = 1;
    while (try_with_failures(kind, call, call) && try_with_failures(kind, call, LONG_MAX)) call++;
    assert_true(call > 3);
}

TEST(every_failure_gives_503_or_the_right_answer_and_leaks_nothing) {
    blocks_at_rest = plan->blocks;
    traffic mix = traffic_learn(&shared_server);
    await_rest();
    for (size_t i = 0; i < mix.count; i++) fail_each(&mix.kinds[i]);
    traffic_free(&mix);
    fail_each(&(traffic_kind){"/metrics", GET_TEXT("/metrics"), strlen(GET_TEXT("/metrics")), NULL});
    await_metric(&shared_server, "bernoulli_memory_used_bytes", 0);
    printf("%lu requests met a failure\n", failures);
}

/* The error that ends the reply, or 0 for an orderly end. */
static int end_of_stream(const char *version) {
    FILE *connection = raw_connect(&shared_server);
    raw_send(connection, formatted("GET /simulate?p=0.5&trials=1000&include=samples %s\r\n"
                                   "Host: test\r\nConnection: close\r\n\r\n",
                                   version));
    while (fgetc(connection) != EOF) continue;
    int error = ferror(connection) ? errno : 0;
    fclose(connection);
    return error;
}

TEST(only_a_stream_that_fails_resets_its_connection) {
    const char *versions[] = {"HTTP/1.1", "HTTP/1.0"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        plan->breaks_streams = true;
        assert_int_equal(end_of_stream(versions[i]), ECONNRESET);
        plan->breaks_streams = false;
        assert_int_equal(end_of_stream(versions[i]), 0);
    }
    await_metric(&shared_server, "bernoulli_connections", 1);
    await_metric(&shared_server, "bernoulli_memory_used_bytes", 0);
}

int main(void) {
    int file = memfd_create("fault-plan", 0); /* the server inherits it */
    if (ftruncate(file, sizeof *plan) != 0) return 1;
    const char *path = formatted("/proc/self/fd/%d", file);
    plan = fault_plan_open(path);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_failure_gives_503_or_the_right_answer_and_leaks_nothing),
        cmocka_unit_test(only_a_stream_that_fails_resets_its_connection),
    };
    return RUN_API_TESTS(tests, .flags = WORDS("--threads", "1"),
                         .environment = WORDS(formatted("FAULT_PLAN=%s", path)));
}
