/* An HTTP client for API tests, and assertions on its replies. A failure prints the request and the reply.
 *
 *     const reply *got = POST("/fit", JSON({"samples": [1, 0, 1, 1]}));
 *     expect_like(got, JSON({"trials": 4, "p_hat": 0.75}), 0);
 *     expect_problem(GET("/fit?level=95&successes=1&trials=2"), 422, "invalid_value", "/level");
 *
 * Replies are logged to $TEST_EXCHANGES, and `make test-api` checks that log against openapi.yaml. */
#ifndef TESTS_CLIENT_H
#define TESTS_CLIENT_H

#include "support/server.h"

#include <cjson/cJSON.h>
#include <stdio.h>

/* JSON, or any text, without the backslashes. */
#define JSON(...) #__VA_ARGS__

typedef struct {
    const char *method, *path;
    const char *body;
    size_t length;              /* of a body that is not a C string */
    const char *const *headers; /* WORDS("Name: value"); "Name:" takes one of libcurl's own away */
    const test_server *server;  /* shared_server unless given */
    FILE *sink;                 /* takes the text of a reply that is too long to keep */
} http_request;

typedef struct {
    char *request; /* its method, path and the start of its body, for messages */
    long status;   /* 0 where the exchange failed; `text` then says why */
    char *headers, *text;
    size_t length;
    cJSON *json; /* NULL unless the Content-Type is JSON's */
    double seconds;
} reply;

/* Further members of http_request may follow: POST("/fit", text, .headers = WORDS("Content-Type: text/csv")).
 * These fail the test where there is no reply. Replies are freed when the program ends. */
#define GET(...) SEND(.method = "GET", .path = __VA_ARGS__)
#define POST(target, ...) SEND(.method = "POST", .path = (target), .body = __VA_ARGS__)
#define SEND(...) http_send((http_request){__VA_ARGS__})
const reply *http_send(http_request request);

/* The same for any thread: it asserts nothing, and the caller frees the reply. */
reply *http_try(http_request request);
void reply_free(reply *got);

/* Text for requests, also freed when the program ends. `repeated` gives head, `count` times item, and tail. */
const char *formatted(const char *format, ...) __attribute__((format(printf, 1, 2)));
const char *repeated(const char *head, const char *item, size_t count, const char *tail);

/* NULL where there is no such header, or no value at the JSON Pointer. */
const char *header_of(const reply *got, const char *name);
const cJSON *json_at(const reply *got, const char *pointer);
/* These fail unless the value has the type. A number may be "Infinity" or "-Infinity". */
double number_at(const reply *got, const char *pointer);
const char *text_at(const reply *got, const char *pointer);
size_t length_at(const reply *got, const char *pointer);

void expect_status(const reply *got, long status);
/* A NULL `value` means that the header is absent. */
void expect_header(const reply *got, const char *name, const char *value);
void expect_number(const reply *got, const char *pointer, double want, double relative);
/* The value is exactly `json`; NULL means that it is absent. */
void expect_json(const reply *got, const char *pointer, const char *json);
/* Status 200, and all that `json` shows: its objects may leave out keys, and its numbers be off by `relative`. */
void expect_like(const reply *got, const char *json, double relative);
/* Status 200, and the same text. */
void expect_same(const reply *got, const reply *want);

/* A NULL `pointer` is not checked. */
void expect_problem(const reply *got, long status, const char *code, const char *pointer);
void expect_detail(const reply *got, const char *part);
void expect_warning(const reply *got, const char *code);
void expect_no_warning(const reply *got, const char *code);

#endif
