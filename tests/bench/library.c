/* Times libbernoulli with no HTTP around it, and prints the seconds of one call.
 *   library interval METHOD          the slowest over counts from 1 to 9e15 trials
 *   library logistic ROWS COLUMNS    reads the columns and then the outcomes, as doubles, from standard input */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bernoulli/bernoulli.h"

enum { ROUNDS = 3, CALLS_PER_ROUND = 200 };

static void require(bool condition, const char *complaint) {
    if (condition) return;
    fprintf(stderr, "%s\n", complaint);
    exit(EXIT_FAILURE);
}

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double time_interval(bern_method method, bern_counts counts) {
    volatile double level = 0.95, sink; /* so that no call can be hoisted or dropped */
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_seconds();
        for (int call = 0; call < CALLS_PER_ROUND; call++) {
            bern_bounds bounds = {0};
            require(bern_interval(method, counts, level, BERN_TWO_SIDED, &bounds) == BERN_OK, "an interval failed");
            sink = bounds.upper - bounds.lower;
        }
        best = fmin(best, (cpu_seconds() - start) / CALLS_PER_ROUND);
    }
    require(sink >= 0, "bounds out of order");
    return best;
}

static double time_slowest_interval(const char *name) {
    bern_method method = 0;
    while (method < BERN_METHOD_COUNT && strcmp(bern_method_name(method), name) != 0) method++;
    require(method < BERN_METHOD_COUNT, "no such method");
    double slowest = 0;
    for (int step = 0; step <= 32; step++) {
        uint64_t n = (uint64_t)fmin(round(pow(10, step / 2.0)), 9e15);
        const uint64_t successes[] = {0, 1, 2, 7, 40, 150, n / 1000, n / 30, n / 3, n / 2, n - n / 10, n - 1, n};
        for (size_t i = 0; i < sizeof successes / sizeof *successes; i++)
            if (successes[i] <= n) slowest = fmax(slowest, time_interval(method, (bern_counts){successes[i], n}));
    }
    return slowest;
}

static double time_logistic(size_t rows, size_t column_count) {
    require(rows > 0 && column_count < BERN_MAX_TERMS, "no such shape");
    size_t cells = rows * (column_count + 1);
    double *values = calloc(cells, sizeof *values), best = INFINITY;
    require(values && fread(values, sizeof *values, cells, stdin) == cells, "could not read the table");
    const double *columns[BERN_MAX_TERMS];
    for (size_t i = 0; i < column_count; i++) columns[i] = values + i * rows;
    bern_design design = {.rows = rows,
                          .column_count = column_count,
                          .columns = columns,
                          .intercept = true,
                          .successes = values + column_count * rows};
    bern_logistic_options options = {.level = 0.95};
    void *workspace = malloc(bern_logistic_workspace(&design));
    require(workspace, "out of memory");
    for (int round = 0; round < ROUNDS; round++) {
        bern_logistic_result fit;
        double start = cpu_seconds();
        require(bern_logistic_fit(&design, &options, workspace, &fit) == BERN_OK, "the fit failed");
        best = fmin(best, cpu_seconds() - start);
    }
    free(workspace);
    free(values);
    return best;
}

int main(int argc, char **argv) {
    bool interval = argc == 3 && strcmp(argv[1], "interval") == 0;
    require(interval || (argc == 4 && strcmp(argv[1], "logistic") == 0),
            "usage: library interval METHOD | library logistic ROWS COLUMNS");
    printf("%g\n", interval ? time_slowest_interval(argv[2])
                            : time_logistic(strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10)));
}
