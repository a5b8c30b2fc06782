#include "wire/decimal.h"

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

/* Divides in integers, scaled so that the quotient has 63 or 64 bits. Setting its last bit for a remainder keeps it off
 * a false tie, so the conversion to 53 bits is the only rounding. */
double decimal_nearest(decimal value) {
    if (value.digits == 0) return 0;
    uint64_t divisor = powers_of_ten[-value.exponent];
    int digits_shift = __builtin_clzll(value.digits), divisor_bits = 63 - __builtin_clzll(divisor);
    unsigned __int128 dividend = static_cast<unsigned __int128>(value.digits << digits_shift) << divisor_bits;
    uint64_t quotient = static_cast<uint64_t>(dividend / divisor);
    bool has_remainder = quotient * divisor != static_cast<uint64_t>(dividend);
    double scale = static_cast<double>(UINT64_C(1) << digits_shift) * static_cast<double>(UINT64_C(1) << divisor_bits);
    return static_cast<double>(quotient | has_remainder) / scale;
}

const char *decimal_parse(const char *text, const char *end, char point, double *value) {
    fast_float::parse_options options{fast_float::chars_format::general, point};
    return fast_float::from_chars_advanced(text, end, *value, options).ptr;
}
