#include "support/regression.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/check.h"

typedef struct allocation {
    struct allocation *earlier;
} allocation;

static allocation *latest;

void *regression_memory(size_t bytes) {
    allocation *made = calloc(1, sizeof *made + bytes);
    if (!made) abort();
    made->earlier = latest;
    latest = made;
    return made + 1;
}

int release_regressions(void **state) {
    (void)state;
    while (latest) {
        allocation *earlier = latest->earlier;
        free(latest);
        latest = earlier;
    }
    return 0;
}

owned_design *blank_design(size_t rows, size_t columns) {
    owned_design *d = regression_memory(sizeof *d);
    for (size_t j = 0; j < columns; j++) d->x[j] = regression_memory(rows * sizeof(double));
    d->successes = regression_memory(rows * sizeof(double));
    d->trials = regression_memory(rows * sizeof(double));
    d->design = DESIGN(rows, columns, (const double *const *)d->x, d->successes, NULL);
    return d;
}

owned_design *random_design(uint64_t *seed, size_t rows, size_t columns, unsigned most_trials) {
    owned_design *d = blank_design(rows, columns);
    if (most_trials > 1) d->design.trials = d->trials;
    for (size_t i = 0; i < rows; i++) {
        double logit = -0.3;
        for (size_t j = 0; j < columns; j++) {
            d->x[j][i] = 2 * test_uniform(seed) - 1;
            logit += 2 * d->x[j][i] / (double)(j + 1);
        }
        d->trials[i] = most_trials > 1 ? (double)test_below(seed, most_trials + 1) : 1;
        for (int trial = 0; trial < d->trials[i]; trial++)
            d->successes[i] += test_uniform(seed) < 1 / (1 + exp(-logit));
    }
    return d;
}

uint32_t *make_factor(owned_design *d, uint64_t *seed, size_t column, uint32_t levels) {
    uint32_t *codes = regression_memory(d->design.rows * sizeof *codes);
    for (size_t i = 0; i < d->design.rows; i++) codes[i] = (uint32_t)test_below(seed, levels);
    d->x[column] = NULL;
    d->factors[column] = (bern_factor){.codes = codes, .levels = levels};
    d->design.factors = d->factors;
    return codes;
}

void add_interaction(owned_design *d, bern_interaction interaction) {
    assert_true(d->design.interaction_count < COUNT_OF(d->interactions));
    d->interactions[d->design.interaction_count++] = interaction;
    d->design.interactions = d->interactions;
}

owned_design *example_design(void) {
    enum { ROWS = EXAMPLE_ROWS, X = 0, G = 1, B = 2 };
    uint64_t unused = 0;
    owned_design *d = blank_design(ROWS, 3);
    uint32_t *codes = make_factor(d, &unused, G, 5);
    double *offsets = regression_memory(ROWS * sizeof *offsets);
    for (uint32_t i = 0; i < ROWS; i++) {
        d->x[X][i] = i * 37 % 23 / 4.0;
        codes[i] = (i * 7 + i / 11) % 5;
        d->x[B][i] = i / 3 % 2;
        offsets[i] = (i % 7 - 3.0) / 4;
        d->successes[i] = (i * i * 31 + i * 17) % 101 < 15 + 9 * d->x[X][i] + 4 * (codes[i] + 1);
    }
    d->design.offsets = offsets;
    INTERACT(d, X, B);
    return d;
}

void assert_effect(const bern_marginal_effect *got, const double want[7]) {
    const double figures[] = {got->interval.lower, got->interval.upper,       got->p_value.value,       got->df,
                              got->ratio.estimate, got->ratio.interval.lower, got->ratio.interval.upper};
    for (size_t i = 0; i < COUNT_OF(figures); i++) assert_close("effect", figures[i], want[i], 1e-7);
}

double random_normal(uint64_t *seed) {
    double radius = sqrt(-2 * log(test_uniform(seed)));
    return radius * cos(2 * M_PI * test_uniform(seed));
}

bern_status try_fit(const bern_design *design, bern_logistic_options options, bern_logistic_result *out) {
    size_t bytes = bern_logistic_workspace(design);
    char *workspace = memset(regression_memory(bytes + 1), 0xFF, bytes + 1);
    return bern_logistic_fit(design, &options, workspace + 1, out);
}

bern_logistic_result must_fit_with(const bern_design *design, bern_logistic_options options) {
    bern_logistic_result fit;
    options.level = 0.95;
    assert_int_equal(try_fit(design, options, &fit), BERN_OK);
    return fit;
}

bern_logistic_result must_fit(const bern_design *design, bern_penalty penalty) {
    return must_fit_with(design, (bern_logistic_options){.penalty = penalty});
}

uint64_t infinite_terms(const bern_design *design) {
    bern_logistic_result fit;
    bern_status status = try_fit(design, (bern_logistic_options){.level = 0.95}, &fit);
    assert_true(status == BERN_OK || status == BERN_ESEPARATION);
    uint64_t terms = 0;
    for (size_t j = 0; j < fit.terms; j++) terms |= (uint64_t)fit.coefficients[j].infinite << j;
    assert_int_equal(terms != 0, status == BERN_ESEPARATION);
    return terms;
}
