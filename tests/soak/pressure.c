/* Measures, and does not judge: how long a cheap request waits while the server is kept busy in each way that could
 * starve it, and the memory of one very long upload. */
#include "support/traffic.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { PROBES = 1000, HOGS = 4 };

typedef struct {
    const char *name, *head, *body;
    size_t length, times; /* the body is sent that many times over */
} load;

typedef struct {
    const load *kind;
    FILE *connection;
    pthread_t thread;
} hog;

static bool send_load(FILE *connection, const load *kind) {
    bool sent = raw_send(connection, kind->head);
    for (size_t i = 0; sent && i < kind->times; i++) sent = raw_write(connection, kind->body, kind->length);
    return sent;
}

static void *keep_busy(void *context) {
    const hog *self = context;
    for (bool going = true; going && send_load(self->connection, self->kind);) {
        reply *got = raw_receive(self->connection);
        going = got->status == 200;
        reply_free(got);
    }
    return NULL;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure_beside(const load *kind) {
    test_server server = START_SERVER(.flags = WORDS("--threads", "2"));
    hog hogs[HOGS];
    for (hog *one = hogs; one < hogs + HOGS; one++) {
        *one = (hog){.kind = kind, .connection = raw_connect(&server)};
        assert_int_equal(pthread_create(&one->thread, NULL, keep_busy, one), 0);
    }
    FILE *connection = raw_connect(&server);
    usleep(200000);
    double waits[PROBES];
    for (size_t i = 0; i < PROBES; i++) {
        usleep(1000);
        double start = seconds_now();
        raw_send(connection, GET_TEXT("/fit?successes=8&trials=10"));
        expect_raw(connection, 200, "\"p_hat\":0.8");
        waits[i] = (seconds_now() - start) * 1000;
    }
    fclose(connection);
    for (hog *one = hogs; one < hogs + HOGS; one++) {
        assert_int_not_equal(pthread_tryjoin_np(one->thread, NULL), 0); /* it was at work throughout */
        shutdown(fileno(one->connection), SHUT_RDWR);
        pthread_join(one->thread, NULL);
        fclose(one->connection);
    }
    server_stop(&server);
    qsort(waits, PROBES, sizeof *waits, ascending);
    printf("cheap /fit beside %-24s median %5.2f ms, 99th percentile %5.2f ms (goal: 20)\n", kind->name,
           waits[PROBES / 2], waits[PROBES * 99 / 100]);
}

TEST(cheap_requests_beside_heavy_ones) {
    const char *rows = repeated("", "1\n0\n", 250000, "");
    size_t length;
    char *packed = gzip_of(rows, 20, &length);
    const load loads[] = {
        {"busy workers:", GET_TEXT(LONG_JOB), NULL, 0, 0},
        {"streamed replies:", GET_TEXT("/simulate?p=0.5&trials=1000&replicates=1e4&include=samples"), NULL, 0, 0},
        {"long uploads:", POST_HEAD("/fit", "Content-Type: text/csv\r\nContent-Length: 20000000"), rows, strlen(rows),
         20},
        {"highly compressed gzip:",
         formatted(POST_HEAD("/fit", "Content-Type: text/csv\r\nContent-Encoding: gzip\r\nContent-Length: %zu"),
                   length),
         packed, length, 1},
    };
    for (size_t i = 0; i < COUNT_OF(loads); i++) measure_beside(&loads[i]);
    free(packed);
}

TEST(memory_of_400_million_samples) {
    test_server server = START_SERVER(.own_port = false);
    FILE *connection = raw_connect(&server);
    const char *megabyte = repeated("", "1,0,0,0,", 125000, "");
    send_load(connection,
              &(load){"", POST_HEAD("/fit", "Content-Length: 800000003") "[", megabyte, strlen(megabyte), 800});
    raw_send(connection, "1]");
    expect_raw(connection, 200, "\"trials\":400000001,\"successes\":100000001");
    fclose(connection);
    printf("peak memory for 400 million samples: %.1f MB (goal: 20)\n", (double)server_peak_bytes(&server) / 1e6);
    server_stop(&server);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cheap_requests_beside_heavy_ones),
                                       cmocka_unit_test(memory_of_400_million_samples)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
