/* Designs and fits for the tests of logistic regression. */
#ifndef TESTS_REGRESSION_H
#define TESTS_REGRESSION_H

#include "bernoulli/logistic.h"

#define VALUES(...) ((const double[]){__VA_ARGS__})
#define COLUMNS(...) ((const double *const[]){__VA_ARGS__})

/* A design with an intercept, whose `trials` may be NULL. */
#define DESIGN(row_count, count, x, k, n)                                                                              \
    ((bern_design){.rows = (row_count),                                                                                \
                   .column_count = (count),                                                                            \
                   .columns = (x),                                                                                     \
                   .intercept = true,                                                                                  \
                   .successes = (k),                                                                                   \
                   .trials = (n)})

/* A design that owns its numbers, all 0 at first. `design.trials` is NULL until it is pointed at `trials`. */
typedef struct {
    bern_design design;
    double *x[BERN_MAX_TERMS], *successes, *trials;
    bern_factor factors[BERN_MAX_TERMS];
    bern_interaction interactions[8];
} owned_design;

/* Everything here lasts until release_regressions, which is a cmocka teardown. */
void *regression_memory(size_t bytes);
int release_regressions(void **state);

owned_design *blank_design(size_t rows, size_t columns);

/* Columns uniform on (-1, 1), and outcomes from a logistic model of them. Each row has up to `most_trials` trials. */
owned_design *random_design(uint64_t *seed, size_t rows, size_t columns, unsigned most_trials);

/* Makes a column a factor of equally likely levels, with the first as its reference, and returns its codes. */
uint32_t *make_factor(owned_design *d, uint64_t *seed, size_t column, uint32_t levels);

/* Adds the interaction of some columns: INTERACT(d, 0, 2). */
void add_interaction(owned_design *d, bern_interaction interaction);
#define INTERACT(d, ...)                                                                                               \
    add_interaction(d, (bern_interaction){sizeof((size_t[]){__VA_ARGS__}) / sizeof(size_t), {__VA_ARGS__}})

/* y ~ x + g + b + x:b, with an offset: the rows that the scripts in tests/reference/ make too. */
enum { EXAMPLE_ROWS = 120 };
owned_design *example_design(void);

/* `want` has the bounds, p-value and df, and the ratio with its bounds. */
void assert_effect(const bern_marginal_effect *got, const double want[7]);

/* A standard normal draw. */
double random_normal(uint64_t *seed);

/* Fits in a workspace that is exactly as large as asked, misaligned, and full of NaN. */
bern_status try_fit(const bern_design *design, bern_logistic_options options, bern_logistic_result *out);

/* The same at level 0.95, for a fit that must succeed. */
bern_logistic_result must_fit(const bern_design *design, bern_penalty penalty);

/* The same, with any options. */
bern_logistic_result must_fit_with(const bern_design *design, bern_logistic_options options);

/* Bit j is set if term j is infinite; 0 if the fit succeeds. */
uint64_t infinite_terms(const bern_design *design);

#endif
