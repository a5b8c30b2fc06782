#include "base/decimal.h"

#include <charconv>
#include <cstring>
#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

const uint64_t powers_of_ten[20] = {1,
                                    10,
                                    100,
                                    1000,
                                    10000,
                                    100000,
                                    1000000,
                                    10000000,
                                    100000000,
                                    1000000000,
                                    10000000000,
                                    100000000000,
                                    1000000000000,
                                    10000000000000,
                                    100000000000000,
                                    1000000000000000,
                                    10000000000000000,
                                    100000000000000000,
                                    1000000000000000000,
                                    10000000000000000000U};

decimal decimal_shortest(double value) {
    auto shortest = jkj::dragonbox::to_decimal(value, jkj::dragonbox::policy::sign::ignore);
    return {shortest.significand, shortest.exponent};
}

char *decimal_print_digits(char *text, uint64_t digits) { return std::to_chars(text, text + 20, digits).ptr; }

/* As ldexp(1, exponent) for a normal result, without the call. */
static double power_of_two(int exponent) {
    uint64_t bits = static_cast<uint64_t>(1023 + exponent) << 52;
    double power;
    std::memcpy(&power, &bits, sizeof power);
    return power;
}

/* Divides in integers, scaled so that the quotient has 63 or 64 bits. It is halved, since a signed integer converts
 * without a branch, and its last bit is set if anything was lost. That keeps it off a false tie, so the conversion to
 * 53 bits is the only rounding. */
double decimal_nearest(decimal value) {
    if (value.digits == 0) return 0;
    uint64_t divisor = powers_of_ten[-value.exponent];
    int digits_shift = __builtin_clzll(value.digits), divisor_shift = 63 - __builtin_clzll(divisor);
    unsigned __int128 dividend = static_cast<unsigned __int128>(value.digits << digits_shift) << divisor_shift;
    uint64_t quotient = static_cast<uint64_t>(dividend / divisor);
    uint64_t has_remainder = quotient * divisor != static_cast<uint64_t>(dividend);
    int64_t half = static_cast<int64_t>(quotient / 2 | quotient % 2 | has_remainder);
    return static_cast<double>(half) * power_of_two(1 - digits_shift - divisor_shift);
}

const char *decimal_parse(const char *text, const char *end, char point, double *value) {
    fast_float::parse_options options{fast_float::chars_format::general, point};
    return fast_float::from_chars_advanced(text, end, *value, options).ptr;
}
