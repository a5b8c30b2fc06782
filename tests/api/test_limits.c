/* Each fixed limit of docs/api.md, at its value and just past it. One server answers them all, under caps on its memory
 * and its processor time, which work that grew faster than the input would break. */
#include "support/client.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "api/call/call.h"

enum { MOST_MEBIBYTES = 128, MOST_PROCESSOR_SECONDS = 120, KEPT_OUTCOMES = 1 << 25 };

static void expect_too_large(const reply *got, const char *limit) {
    expect_problem(got, 413, "too_large", NULL);
    expect_detail(got, limit);
}

/* Between head and tail, each number from 0 to count - 1, set between `before` and `after`, with commas. */
static const char *numbered(const char *head, const char *before, const char *after, size_t count, const char *tail) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (size_t i = 0; i < count; i++) fprintf(out, "%s%s%zu%s", i ? "," : "", before, i, after);
    fclose(out);
    const char *whole = formatted("%s%s%s", head, text, tail);
    free(text);
    return whole;
}

typedef struct {
    char byte;
    size_t count;
} byte_counter;

static ssize_t count_in_piece(void *cookie, const char *piece, size_t length) {
    byte_counter *counter = cookie;
    for (const char *at = piece; (at = memchr(at, counter->byte, (size_t)(piece + length - at))); at++)
        counter->count++;
    return (ssize_t)length;
}

/* How often a byte occurs in a good reply, which is too long to keep. */
static size_t count_in_reply(const char *path, const char *body, char byte) {
    byte_counter counter = {.byte = byte};
    FILE *sink = fopencookie(&counter, "w", (cookie_io_functions_t){.write = count_in_piece});
    const reply *got = POST(path, body, .sink = sink);
    fclose(sink);
    expect_status(got, 200);
    return counter.count;
}

TEST(test_counts) {
    expect_status(GET("/fit?successes=1&trials=9007199254740991"), 200);
    expect_problem(GET("/fit?successes=1&trials=9007199254740992"), 422, "invalid_value", "/trials");
}

TEST(test_the_part_that_is_not_bulk_data) {
    const char *head = "{\"successes\":1,\"trials\":2";
    size_t spaces = (4 << 20) - strlen(head) - 1;
    expect_status(POST("/fit", repeated(head, " ", spaces, "}")), 200);
    expect_too_large(POST("/fit", repeated(head, " ", spaces + 1, "}")), "4 MiB");
    expect_status(POST("/fit", repeated("{\"samples\":[1,", " ", 5 << 20, "0]}")), 200);
}

static const reply *nested(size_t levels) {
    return POST("/fit", repeated(repeated("{\"level\":", "[", levels - 1, "0.9"), "]", levels - 1, "}"));
}

/* No field takes a value this deep, so at the limit it is refused for its shape alone. */
TEST(test_nesting) {
    expect_problem(nested(32), 422, "invalid_value", "/level");
    expect_too_large(nested(33), "32");
}

TEST(test_one_number) {
    expect_status(POST("/fit", repeated("[1.", "0", 1022, "]")), 200);
    expect_too_large(POST("/fit", repeated("[1.", "0", 1023, "]")), "1 KiB");
    expect_status(GET(repeated("/fit?successes=1&trials=2.", "0", 1022, "")), 200);
    expect_too_large(GET(repeated("/fit?successes=1&trials=2.", "0", 1023, "")), "1 KiB");
}

TEST(test_one_name) {
    const reply *got = POST("/fit", repeated("{\"groups\":{\"", "a", 1024, "\":[1],\"b\":[0]}}"));
    assert_int_equal(strlen(text_at(got, "/groups/0/name")), 1024);
    expect_too_large(POST("/fit", repeated("{\"groups\":{\"", "a", 1025, "\":[1],\"b\":[0]}}")), "1 KiB");
}

static const char *groups(size_t count) { return numbered("{\"groups\":{", "\"@", "\":[1,0]", count, "}}"); }
static const char *grouped_rows(size_t count) { return numbered("{\"data\":[", "[\"@", "\",1]", count, "]}"); }

TEST(test_groups) {
    assert_true(count_in_reply("/fit", groups(100000), '@') >= 100000);
    expect_too_large(POST("/fit", groups(100001)), "100000");
    assert_true(count_in_reply("/fit?group_by=x1&outcome=x2", grouped_rows(100000), '@') >= 100000);
    expect_too_large(POST("/fit?group_by=x1&outcome=x2", grouped_rows(100001)), "100000");
}

TEST(test_points) {
    const char *path = "/loglik?successes=1&trials=3";
    assert_int_equal(count_in_reply(path, JSON({"grid": [0, 1, 100000]}), '{'), 1 + 100000);
    expect_too_large(POST(path, JSON({"grid": [0, 1, 100001]})), "100000");
    assert_int_equal(count_in_reply(path, repeated("{\"p\":[0.5", ",0.5", 99999, "]}"), '{'), 1 + 100000);
    expect_too_large(POST(path, repeated("{\"p\":[0.5", ",0.5", 100000, "]}")), "100000");
}

/* Two rows for each column, in which it alone is 1, and two of zeros: one success and one failure each time. */
static const reply *fit_of_terms(size_t terms) {
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    for (size_t row = 0; row < 2 * terms; row++)
        for (size_t column = 1; column < terms; column++)
            fprintf(out, "%s%d%s",
                    column > 1 ? ""
                    : row      ? ",["
                               : "[",
                    column == row / 2, column + 1 < terms ? "," : "]");
    fclose(out);
    const char *head = formatted("{\"model\":\"logistic\",\"data\":[%s],\"samples\":[0,1", text);
    free(text);
    return POST("/fit", repeated(head, ",0,1", terms - 1, "]}"));
}

TEST(test_terms) {
    const reply *got = fit_of_terms(500);
    assert_int_equal(length_at(got, "/coefficients"), 500);
    expect_number(got, "/coefficients/499/std_error", 2, 1e-9); /* a log odds ratio of four cells of 1 */
    expect_too_large(fit_of_terms(501), "500");
}

TEST(test_included_estimates) {
    const char *path = "/simulate?p=0&trials=1&seed=1&include=estimates";
    size_t for_two = count_in_reply(path, JSON({"replicates": 2}), ',');
    assert_int_equal(count_in_reply(path, JSON({"replicates": 1e7}), ','), for_two + 10000000 - 2);
    expect_too_large(POST(path, JSON({"replicates": 10000001})), "10000000");
}

TEST(test_included_samples) {
    const char *path = "/simulate?p=0.5&seed=1&include=samples";
    size_t for_one = count_in_reply(path, JSON({"replicates": 1, "trials": 1}), '[');
    assert_int_equal(count_in_reply(path, JSON({"replicates": 100, "trials": 1e6}), '['), for_one + 99);
    expect_too_large(POST(path, JSON({"replicates": 17, "trials": 5882353})), "100000000"); /* 1e8 + 1 */
}

TEST(test_replicates) {
    expect_status(GET("/simulate?p=0.5&trials=10&replicates=1e12"), 200);
    expect_problem(GET("/simulate?p=0.5&trials=10&replicates=1000000000001"), 422, "invalid_value", "/replicates");
}

static const char *two_groups(size_t length, const char *tail) {
    const char *first = repeated("{\"groups\":{\"a\":[0", ",1", length - 1, "],\"b\":[1");
    return repeated(first, ",0", length - 1, tail);
}

TEST(test_outcomes_kept_for_a_later_field) {
    const char *paired = JSON({"comparisons": [{"method": "melded"}]}), *late = "]},\"paired\":true}";
    expect_like(POST("/fit", two_groups(KEPT_OUTCOMES / 2, late)), paired, 0);
    const reply *got = POST("/fit", two_groups(KEPT_OUTCOMES / 2 + 1, late));
    expect_too_large(got, "2^25");
    expect_detail(got, "first");
    const char *past = two_groups(KEPT_OUTCOMES / 2 + 1, "]}}");
    expect_like(POST("/fit?paired=true", past), paired, 0);
    expect_number(POST("/fit", past), "/groups/1/trials", 0x1p24 + 1, 0);
}

/* The seconds that the server's own code forecasts for a simulation, or NaN where it refuses. Nothing is run. */
static double forecast(const char *body) {
    memory_budget budget = {.limit = SIZE_MAX};
    arena *memory = arena_create(&budget);
    call *asked = call_begin(&simulate_endpoint, NULL, memory);
    double seconds = 0;
    bool accepted = call_feed(asked, body, strlen(body)) && call_end_body(asked, &seconds);
    arena_destroy(memory);
    return accepted ? seconds : NAN;
}

static const char *simulation(uint64_t replicates) {
    return formatted("{\"p\":0.5,\"trials\":9e15,\"replicates\":%" PRIu64 "}", replicates);
}

TEST(test_work) {
    uint64_t accepted = 1, refused = 1000000000000;
    while (refused - accepted > 1) {
        uint64_t middle = (accepted + refused) / 2;
        *(isnan(forecast(simulation(middle))) ? &refused : &accepted) = middle;
    }
    assert_close("the most work accepted", forecast(simulation(accepted)), 30, 1e-3);
    const reply *got = POST("/simulate", simulation(refused));
    expect_problem(got, 422, "too_much_work", NULL);
    expect_detail(got, "would take about 30 s");
}

TEST(test_all_that_stayed_within_the_memory) {
    if (getenv("TEST_INSTRUMENTED")) skip(); /* a sanitizer's or an emulator's own memory would be counted */
    assert_in_range(server_peak_bytes(&shared_server), 1, (size_t)MOST_MEBIBYTES << 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_counts),
        cmocka_unit_test(test_the_part_that_is_not_bulk_data),
        cmocka_unit_test(test_nesting),
        cmocka_unit_test(test_one_number),
        cmocka_unit_test(test_one_name),
        cmocka_unit_test(test_groups),
        cmocka_unit_test(test_points),
        cmocka_unit_test(test_terms),
        cmocka_unit_test(test_included_estimates),
        cmocka_unit_test(test_included_samples),
        cmocka_unit_test(test_replicates),
        cmocka_unit_test(test_outcomes_kept_for_a_later_field),
        cmocka_unit_test(test_work),
        cmocka_unit_test(test_all_that_stayed_within_the_memory),
    };
    shared_server = START_SERVER(.flags = WORDS("--max-memory", formatted("%dM", MOST_MEBIBYTES)));
    const struct rlimit seconds = {MOST_PROCESSOR_SECONDS, MOST_PROCESSOR_SECONDS};
    assert_int_equal(prlimit(shared_server.pid, RLIMIT_CPU, &seconds, NULL), 0);
    return stop_shared_server(cmocka_run_group_tests(tests, NULL, NULL));
}
