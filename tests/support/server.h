/* Runs the real server, as the command in $TEST_SERVER. It is killed if the test program ends first. */
#ifndef TESTS_SERVER_H
#define TESTS_SERVER_H

#include "support/check.h"

#include <stdbool.h>
#include <sys/types.h>

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    const char *const *flags;
    const char *const *environment; /* NAME=value; PORT and BERNOULLI_* are never inherited */
    bool own_port;                  /* leaves out `--port 0` */
    int standard_output;            /* a descriptor for it, to keep it out of server_output */
} server_options;

typedef struct {
    pid_t pid;
    int port;
    char url[128]; /* http://HOST:PORT */
    int output_file;
} test_server;

/* Returns once the server listens: test_server server = START_SERVER(.flags = WORDS("--max-body", "1K")); */
#define START_SERVER(...) server_start((server_options){__VA_ARGS__})
test_server server_start(server_options options);
/* Sends SIGTERM and requires exit status 0, which a sanitizer's report spoils. */
void server_stop(test_server *server);

/* The halves of those two, for tests of start-up and shutdown. server_wait gives the exit status, or 128 + a signal. */
test_server server_spawn(server_options options);
int server_wait(test_server *server);

/* Its standard output and error so far, also after it has ended. The text lasts until the next call. */
const char *server_output(const test_server *server);
size_t server_peak_bytes(const test_server *server);

/* The server that requests go to unless they name another. */
extern test_server shared_server;

/* The whole of an API test's main: return RUN_API_TESTS(tests); or RUN_API_TESTS(tests, .flags = ...). */
#define RUN_API_TESTS(tests, ...)                                                                                      \
    (shared_server = START_SERVER(.own_port = false, __VA_ARGS__),                                                     \
     stop_shared_server(cmocka_run_group_tests(tests, NULL, NULL)))
/* Not a group teardown, since cmocka leaves the failure of one out of its exit status. */
int stop_shared_server(int failures);

#endif
