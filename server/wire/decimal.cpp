#include "wire/decimal.h"

#include <dragonbox/dragonbox.h>
#include <fast_float/fast_float.h>

decimal decimal_shortest(double value) {
    auto shortest = jkj::dragonbox::to_decimal(value, jkj::dragonbox::policy::sign::ignore);
    return {shortest.significand, shortest.exponent};
}

__attribute__((flatten)) double decimal_nearest(decimal value) {
    auto rounded = fast_float::compute_float<fast_float::binary_format<double>>(value.exponent, value.digits);
    double nearest;
    fast_float::to_float(false, rounded, nearest);
    return nearest;
}

const char *decimal_parse(const char *text, const char *end, char point, double *value) {
    return fast_float::from_chars_advanced(text, end, *value, fast_float::parse_options{fast_float::general, point})
        .ptr;
}
