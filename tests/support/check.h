/* cmocka, with the headers it needs first, and what every test shares. */
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TEST(name) static void name(void **state __attribute__((unused)))

/* cmocka's own float assertion narrows to float and lets NaN pass. These do neither. */
void assert_close(const char *label, double got, double want, double relative);
void assert_near(const char *label, double got, double want, double absolute);

/* SplitMix64: seeded input for property tests, apart from the generator under test. */
uint64_t test_random(uint64_t *seed);
uint64_t test_below(uint64_t *seed, uint64_t bound);
double test_uniform(uint64_t *seed); /* in (0, 1) */

#endif
