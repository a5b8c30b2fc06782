/* Good, bad and abandoned requests on $SOAK_CONNECTIONS connections for $SOAK_SECONDS. */
#include "support/traffic.h"

#include <dirent.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_PAUSE_MICROSECONDS = 200000, CLIENT_STACK_BYTES = 1 << 20 };

static traffic mix;
static atomic_bool finished;
static atomic_ulong right, wrong, abandoned, seeds;

/* In mid-request, during long work, before the reply or in the middle of it; with a close or with a reset. */
static void abandon(FILE *connection, const traffic_kind *kind, uint64_t *seed) {
    uint64_t moment = test_below(seed, 100);
    if (moment == 0)
        raw_send(connection, GET_TEXT(LONG_JOB));
    else
        raw_write(connection, kind->bytes, moment < 60 ? test_below(seed, kind->length) : kind->length);
    if (moment == 0 || moment >= 80) raw_is_ready(connection, 20);
    if (test_below(seed, 2))
        setsockopt(fileno(connection), SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1}, sizeof(struct linger));
    abandoned++;
}

/* Whether the connection goes on. */
static bool ask(FILE *connection, uint64_t *seed) {
    const traffic_kind *kind = &mix.kinds[test_below(seed, mix.count)];
    usleep((unsigned)test_below(seed, MOST_PAUSE_MICROSECONDS));
    if (test_below(seed, 50) == 0) {
        abandon(connection, kind, seed);
        return false;
    }
    size_t cut = test_below(seed, 4) == 0 ? test_below(seed, kind->length) : 0;
    if (cut > 0 && raw_write(connection, kind->bytes, cut)) usleep(1000);
    raw_write(connection, kind->bytes + cut, kind->length - cut);
    reply *got = raw_receive(connection);
    if (traffic_is_right(kind, got))
        right++;
    else if (wrong++ < 10)
        fprintf(stderr, "wrong reply to %s: %s%.300s\n", kind->target, got->headers, got->text);
    bool goes_on = !ends_connection(got);
    reply_free(got);
    return goes_on;
}

static void *keep_asking(void *unused) {
    uint64_t seed = ++seeds;
    FILE *connection = NULL;
    while (!finished && (connection = raw_connect(&shared_server))) {
        while (!finished && ask(connection, &seed)) continue;
        fclose(connection);
    }
    wrong += !finished;
    return unused;
}

static size_t open_descriptors(void) {
    DIR *list = opendir(formatted("/proc/%d/fd", shared_server.pid));
    assert_non_null(list);
    size_t count = 0;
    for (const struct dirent *entry; (entry = readdir(list));) count += entry->d_name[0] != '.';
    closedir(list);
    return count;
}

static double resident_megabytes(void) { return metric_of(&shared_server, "process_resident_memory_bytes") / 1e6; }

static double mean_megabytes_over(double seconds) {
    double sum = 0, count = 0, end = seconds_now() + seconds;
    do {
        usleep(230000);
        sum += resident_megabytes();
        count++;
    } while (seconds_now() < end);
    return sum / count;
}

TEST(replies_stay_right_and_nothing_leaks) {
    size_t descriptors = open_descriptors(), connections = setting_or("SOAK_CONNECTIONS", 500);
    double seconds = (double)setting_or("SOAK_SECONDS", 180), megabytes[4];
    mix = traffic_learn(&shared_server);
    pthread_t *clients = test_calloc(connections, sizeof *clients);
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, CLIENT_STACK_BYTES);
    for (size_t i = 0; i < connections; i++)
        assert_int_equal(pthread_create(&clients[i], &small, keep_asking, NULL), 0);
    for (size_t quarter = 0; quarter < 4; quarter++) megabytes[quarter] = mean_megabytes_over(seconds / 4);
    finished = true;
    for (size_t i = 0; i < connections; i++) pthread_join(clients[i], NULL);
    test_free(clients);
    traffic_free(&mix);

    await_metric(&shared_server, "bernoulli_connections", 1);
    await_metric(&shared_server, "bernoulli_memory_used_bytes", 0);
    for (int waits = 0; waits < 100 && open_descriptors() != descriptors; waits++) usleep(100000);
    printf("%zu connections for %g s: %lu replies right, %lu wrong, %lu requests abandoned\n"
           "mean resident MB by quarter: %.1f, %.1f, %.1f, %.1f; descriptors: %zu before, %zu after\n",
           connections, seconds, right, wrong, abandoned, megabytes[0], megabytes[1], megabytes[2], megabytes[3],
           descriptors, open_descriptors());
    assert_int_equal(wrong, 0);
    assert_true(right > connections && abandoned > 0);
    assert_int_equal(open_descriptors(), descriptors);
    /* A short run is still warming up, and a sanitizer's own memory grows. */
    if (seconds >= 60) assert_true(megabytes[3] <= 1.1 * megabytes[1] + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(replies_stay_right_and_nothing_leaks)};
    return RUN_API_TESTS(tests, .flags = WORDS("--threads", "2", "--max-queue", "10000"));
}
