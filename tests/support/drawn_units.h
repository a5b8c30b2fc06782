/* Seeded samples of clustered trials, for tests of coverage and power. */
#ifndef TESTS_DRAWN_UNITS_H
#define TESTS_DRAWN_UNITS_H

#include "bernoulli/clusters.h"

enum { MOST_DRAWN_UNITS = 2000 };

double draw_normal(uint64_t *seed);
/* The beta variable that gives a unit's trials this mean and correlation. */
double draw_rate(uint64_t *seed, double p, double correlation);
bern_unit draw_unit(uint64_t *seed, double trials, double rate);

/* Sizes are lognormal, with this mean and the deviation `skew` of their logs. */
typedef struct {
    size_t count;
    double size, skew, correlation;
} unit_law;

typedef struct {
    bern_unit units[MOST_DRAWN_UNITS];
    bern_clustered fit;
} drawn_units;

void draw_sample(uint64_t *seed, unit_law law, double p, drawn_units *out);
/* Sets `fit` from the first `count` units. */
void fit_drawn(drawn_units *sample, size_t count, uint64_t pass_at);
/* Unit i of one sample is unit i of the other. */
const bern_shared_unit *shared_in_order(void);

#endif
