/* Times libbernoulli with no HTTP around it, and prints the seconds of one call.
 *   library interval METHOD          the slowest over counts from 1 to 9e15 trials
 *   library comparison KIND          the same for `groups`, `pairs` or `posteriors`, by the default method
 *   library best GROUPS              each group's chance of being the best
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

typedef bern_status comparison_kind(bern_counts group, bern_counts baseline);

static bern_status compare_groups(bern_counts group, bern_counts baseline) {
    bern_comparison result;
    bern_status status = bern_compare_groups(group, baseline, &(bern_compare_options){.level = 0.95}, &result);
    return status == BERN_OK ? bern_fisher_test(group, baseline, BERN_TWO_SIDED, &result.p_value) : status;
}

static bern_status compare_pairs(bern_counts group, bern_counts baseline) {
    bern_pairs pairs = {1, (baseline.successes + 1) / 3, (group.successes + 1) / 3,
                        (group.trials - group.successes) / 3};
    bern_comparison result;
    return bern_compare_paired(pairs, &(bern_compare_options){.level = 0.95}, &result);
}

static bern_status compare_posteriors(bern_counts group, bern_counts baseline) {
    bern_posterior_comparison result;
    return bern_compare_posteriors(group, baseline, (bern_prior){1, 1}, 0.95, BERN_TWO_SIDED, &result);
}

static double time_comparison(comparison_kind *compare, bern_counts group, bern_counts baseline) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = cpu_seconds();
        require(compare(group, baseline) == BERN_OK, "a comparison failed");
        best = fmin(best, cpu_seconds() - start);
    }
    return best;
}

static double time_slowest_comparison(const char *name) {
    static const struct {
        const char *name;
        comparison_kind *compare;
    } kinds[] = {{"groups", compare_groups}, {"pairs", compare_pairs}, {"posteriors", compare_posteriors}};
    static const uint64_t sizes[] = {1, 2, 10, 100, 1000, 100000, 1000000000, BERN_MAX_TRIALS};
    static const double shares[] = {0, 1e-9, 0.03, 0.3, 0.5, 0.99, 1};
    enum { SHARES = sizeof shares / sizeof *shares, SAMPLES = sizeof sizes / sizeof *sizes * SHARES };
    comparison_kind *compare = NULL;
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strcmp(kinds[i].name, name) == 0) compare = kinds[i].compare;
    require(compare, "no such kind");
    bern_counts samples[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        uint64_t trials = sizes[i / SHARES];
        samples[i] = (bern_counts){(uint64_t)ceil(shares[i % SHARES] * (double)trials), trials};
    }
    double slowest = 0;
    for (size_t i = 0; i < SAMPLES; i++)
        for (size_t j = 0; j <= i; j++) slowest = fmax(slowest, time_comparison(compare, samples[i], samples[j]));
    return slowest;
}

/* The groups have about one rate, so that none is out of the running. */
static double time_best(size_t count) {
    require(count > 0, "no groups");
    bern_counts *groups = calloc(count, sizeof *groups);
    double *chances = calloc(count, sizeof *chances);
    void *workspace = malloc(bern_probability_best_workspace(count));
    require(groups && chances && workspace, "out of memory");
    for (size_t i = 0; i < count; i++) groups[i] = (bern_counts){300 + i % 31, 1000 + i % 97};
    double start = cpu_seconds();
    require(bern_probability_best(groups, count, (bern_prior){1, 1}, workspace, (bern_stop){0}, chances) == BERN_OK,
            "the sweep failed");
    double seconds = cpu_seconds() - start;
    free(workspace);
    free(chances);
    free(groups);
    return seconds;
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

static double time_job(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "interval") == 0) return time_slowest_interval(argv[2]);
    if (argc == 3 && strcmp(argv[1], "comparison") == 0) return time_slowest_comparison(argv[2]);
    if (argc == 3 && strcmp(argv[1], "best") == 0) return time_best(strtoul(argv[2], NULL, 10));
    require(argc == 4 && strcmp(argv[1], "logistic") == 0,
            "usage: library interval METHOD | comparison KIND | best GROUPS | logistic ROWS COLUMNS");
    return time_logistic(strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10));
}

int main(int argc, char **argv) { printf("%g\n", time_job(argc, argv)); }
