/* A rate over time: the noise between periods, and the runs of periods that share one rate.
 *
 * The rate of a large site differs from day to day by more than chance, with nothing having changed. That noise is
 * a correlation between the trials of one period, so a period of n trials counts as n / (1 + (n - 1) correlation).
 *
 * Domain of every function here: count >= 1; the periods are in order, and each has at least one trial and no more
 * successes than trials; all their trials come to at most BERN_MAX_TRIALS; 0 <= correlation <= 1. */
#ifndef BERNOULLI_CHANGES_H
#define BERNOULLI_CHANGES_H

#include "bernoulli/interval.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Estimates the noise from the differences between neighbours, which a few changes or bad periods hardly raise. */
bern_status bern_period_correlation(const bern_counts *periods, size_t count, double *out);

/* The deviance that a change must explain to be reported. Among `series` series that have no change, the chance of
 * finding any is then at most about 1 - level. It is infinite for one period. Domain: series >= 1; 0 < level < 1. */
bern_status bern_change_penalty(size_t count, size_t series, double level, double *out);

typedef struct {
    const bern_counts *periods;
    size_t count;
    double correlation, penalty; /* penalty >= 0 */
    bern_stop stop;
} bern_series;

/* In bytes, to be aligned as for a double. */
size_t bern_segments_workspace(size_t count);

/* The partition with the least binomial deviance, on effective counts, plus the penalty for each change. `firsts` has
 * room for `count` indices, and gets that of each segment's first period, from 0 up. */
bern_status bern_segments_of(const bern_series *series, void *workspace, size_t *firsts, size_t *segment_count);

/* The method's interval for the one rate of these periods, on (sum n)^2 / sum n (1 + (n - 1) correlation) trials.
 * Levels and alternatives have the domain that interval.h gives them. */
bern_status bern_segment_interval(bern_method method, const bern_counts *periods, size_t count, double correlation,
                                  double level, bern_alternative alternative, bern_bounds *out);

/* About how much work all of the above is for one series, in steps of a few operations on doubles. */
double bern_changes_work(size_t count);

#ifdef __cplusplus
}
#endif

#endif
