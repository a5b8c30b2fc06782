/* What the tests of tables share. */
#ifndef TESTS_TABLES_H
#define TESTS_TABLES_H

#include "support/figures.h"

#define POST_CSV(path, ...) POST(path, __VA_ARGS__, .headers = WORDS("Content-Type: text/csv"))
#define POST_LINES(path, ...) POST(path, __VA_ARGS__, .headers = WORDS("Content-Type: application/x-ndjson"))

static inline void expect_counts(const reply *got, int successes, int trials, int missing) {
    expect_like(got, formatted("{\"successes\": %d, \"trials\": %d, \"missing\": %d}", successes, trials, missing), 0);
}

static inline void expect_settled_by(const reply *got, const char *field) {
    expect_json(got, "/fields/0", formatted("\"%s\"", field));
    expect_detail(got, field);
}

#endif
