#include "support/drawn_units.h"

#include <math.h>

#include "numeric/binomial_sampler.h"
#include "support/check.h"

double draw_normal(uint64_t *seed) {
    double radius = sqrt(-2 * log(test_uniform(seed)));
    return radius * cos(2 * M_PI * test_uniform(seed));
}

/* Marsaglia and Tsang's method at shape + 1, scaled down by a power of a uniform variable. */
static double draw_log_gamma(uint64_t *seed, double shape) {
    for (double d = shape + 2. / 3;;) {
        double z = draw_normal(seed), v = pow(1 + z / sqrt(9 * d), 3);
        if (v > 0 && log(test_uniform(seed)) < z * z / 2 + d * (1 - v + log(v)))
            return log(d * v) + log(test_uniform(seed)) / shape;
    }
}

double draw_rate(uint64_t *seed, double p, double correlation) {
    if (correlation == 0) return p;
    double total = 1 / correlation - 1, successes = draw_log_gamma(seed, p * total);
    return 1 / (1 + exp(draw_log_gamma(seed, (1 - p) * total) - successes));
}

bern_unit draw_unit(uint64_t *seed, double trials, double rate) {
    bern_random random;
    bern_random_start(&random, test_random(seed), 0);
    bern_binomial_sampler sampler = bern_binomial_sampler_of((uint64_t)trials, rate);
    return (bern_unit){(double)bern_binomial_draw(&sampler, &random), trials};
}

void fit_drawn(drawn_units *sample, size_t count, uint64_t pass_at) {
    bern_units data = {.units = sample->units, .count = count, .pass_at = pass_at};
    for (size_t i = 0; i < count; i++) {
        data.counts.successes += (uint64_t)sample->units[i].successes;
        data.counts.trials += (uint64_t)sample->units[i].trials;
    }
    assert_int_equal(bern_clustered_of(&data, &sample->fit), BERN_OK);
}

void draw_sample(uint64_t *seed, unit_law law, double p, drawn_units *out) {
    assert_in_range(law.count, 1, MOST_DRAWN_UNITS);
    for (size_t i = 0; i < law.count; i++) {
        double trials = law.size;
        if (law.skew > 0) trials = fmax(1, round(trials * exp(law.skew * (draw_normal(seed) - law.skew / 2))));
        out->units[i] = draw_unit(seed, trials, draw_rate(seed, p, law.correlation));
    }
    fit_drawn(out, law.count, 0);
}

const bern_shared_unit *shared_in_order(void) {
    static bern_shared_unit shared[MOST_DRAWN_UNITS];
    for (uint32_t i = 0; i < MOST_DRAWN_UNITS; i++) shared[i] = (bern_shared_unit){i, i};
    return shared;
}
