/* HTTP on a bare socket, for what a well-behaved client never does. But for the last two, these assert nothing, so any
 * thread may use them. */
#ifndef TESTS_RAW_H
#define TESTS_RAW_H

#include "support/client.h"

#include <stdio.h>

/* Several seconds of a worker, in next to no memory. Tests cut it short. */
#define LONG_JOB "/simulate?p=0.5&trials=1e15&replicates=4e8"
#define GET_TEXT(target) "GET " target " HTTP/1.1\r\nHost: test\r\n\r\n"
#define POST_HEAD(target, headers) "POST " target " HTTP/1.1\r\nHost: test\r\n" headers "\r\n\r\n"

/* A connection to 127.0.0.1, or NULL. End it with fclose. */
FILE *raw_connect(const test_server *server);
bool raw_write(FILE *connection, const void *bytes, size_t length);
bool raw_send(FILE *connection, const char *text);
/* The next final reply, which the caller frees. Its `json` is not set. Its status is 0 unless it came whole, and its
 * `headers` are then empty if none of it came. */
reply *raw_receive(FILE *connection);
/* Whether there is something to read, or an end, within that time. */
bool raw_is_ready(FILE *connection, int milliseconds);
/* Whether the server ends the connection without another byte. */
bool raw_is_closed(FILE *connection);

/* A gzip member of `times` copies of `text`; the caller frees it. */
char *gzip_of(const char *text, size_t times, size_t *length);
double seconds_now(void);

/* A sample of /metrics by its name and labels; 0 if there is none, and NaN if the server gave no metrics. */
double metric_of(const test_server *server, const char *series);
/* Fails unless it takes the value within some seconds. */
void await_metric(const test_server *server, const char *series, double value);
/* Fails unless the next reply has the status, and `part` in its headers or body. */
void expect_raw(FILE *connection, long status, const char *part);

#endif
