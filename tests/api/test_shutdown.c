/* SIGTERM at a random moment under traffic, $SHUTDOWNS times. */
#include "support/traffic.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { CLIENTS = 12 };

static traffic mix;
static test_server server;
static atomic_bool signalled;
static atomic_ulong answered, answered_late, turned_away, lost, seeds;

/* A request may go unanswered only if it was sent after the signal, and then it must get not one byte: its client
 * came as the port or an idle connection closed, and can safely send it elsewhere. */
static bool ask(FILE *connection, const traffic_kind *kind) {
    bool accepted = raw_write(connection, kind->bytes, kind->length) && !signalled;
    reply *got = raw_receive(connection);
    if (traffic_is_right(kind, got)) {
        answered++;
        answered_late += signalled;
    } else if (!accepted && got->headers[0] == '\0') {
        turned_away++;
    } else {
        lost++;
        fprintf(stderr, "lost %s: %s%.300s\n", kind->target, got->headers, got->text);
    }
    bool goes_on = !ends_connection(got);
    reply_free(got);
    return goes_on;
}

static void *keep_asking(void *unused) {
    uint64_t seed = ++seeds;
    for (FILE *connection; (connection = raw_connect(&server)); fclose(connection))
        while (ask(connection, &mix.kinds[test_below(&seed, mix.count)]) && test_below(&seed, 4) > 0) continue;
    return unused;
}

TEST(no_accepted_request_is_lost) {
    server = START_SERVER(.own_port = false);
    mix = traffic_learn(&server);
    server_stop(&server);
    uint64_t seed = 1;
    unsigned long rounds = setting_or("SHUTDOWNS", 10);
    for (unsigned long round = 0; round < rounds; round++) {
        close(server.output_file);
        server = START_SERVER(.flags = WORDS("--threads", formatted("%lu", 1 + round % 3)));
        signalled = false;
        pthread_t clients[CLIENTS];
        for (size_t i = 0; i < CLIENTS; i++) assert_int_equal(pthread_create(&clients[i], NULL, keep_asking, NULL), 0);
        usleep(5000 + (unsigned)test_below(&seed, 40000));
        signalled = true;
        server_stop(&server);
        for (size_t i = 0; i < CLIENTS; i++) pthread_join(clients[i], NULL);
    }
    traffic_free(&mix);
    printf("%lu shutdowns: %lu requests answered, %lu of them after the signal; %lu came too late; %lu lost\n", rounds,
           answered, answered_late, turned_away, lost);
    assert_int_equal(lost, 0);
    assert_true(answered_late > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(no_accepted_request_is_lost)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
