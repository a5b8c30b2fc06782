/* A program that uses the library as others do. It prints the version, the exact 95% interval for 8 successes in 10
 * trials, and why there is none for 11. */
#include <bernoulli/bernoulli.h>
#include <stdio.h>

static void print_interval(bern_counts counts) {
    bern_bounds bounds;
    bern_status status = bern_interval(BERN_EXACT, counts, 0.95, BERN_TWO_SIDED, &bounds);
    if (status == BERN_OK)
        printf("%.7f %.7f\n", bounds.lower, bounds.upper);
    else
        puts(bern_strerror(status));
}

int main(void) {
    int number = BERN_VERSION_NUMBER;
    printf("%d.%d.%d\n", number / 10000, number / 100 % 100, number % 100);
    print_interval((bern_counts){.successes = 8, .trials = 10});
    print_interval((bern_counts){.successes = 11, .trials = 10});
    return 0;
}
