#include "support/check.h"

#include <math.h>

void assert_near(const char *label, double got, double want, double absolute) {
    if (got == want || (isfinite(want) && fabs(got - want) <= absolute)) return;
    fail_msg("%s: got %.17g, want %.17g within %g", label, got, want, absolute);
}

void assert_close(const char *label, double got, double want, double relative) {
    assert_near(label, got, want, relative * fabs(want));
}

uint64_t test_random(uint64_t *seed) {
    uint64_t mixed = *seed += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

uint64_t test_below(uint64_t *seed, uint64_t bound) { return test_random(seed) % bound; }

double test_uniform(uint64_t *seed) { return ((double)(test_random(seed) >> 12) + 0.5) * 0x1p-52; }
