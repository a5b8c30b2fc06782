/* A program that uses the installed library. It prints the exact 95% interval for 8 successes in 10 trials. */
#include <bernoulli/bernoulli.h>
#include <stdio.h>

int main(void) {
    bern_counts counts = {.successes = 8, .trials = 10};
    bern_bounds bounds;
    if (bern_interval(BERN_EXACT, counts, 0.95, BERN_TWO_SIDED, &bounds) != BERN_OK) return 1;
    printf("%.7f %.7f\n", bounds.lower, bounds.upper);
    return 0;
}
