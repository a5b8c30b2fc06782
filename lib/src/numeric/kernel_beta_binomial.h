/* The part of kernel_body.h for many groups. hierarchical/beta_binomial.c derives the formula. */

TARGET static void exponentiate(double *values, size_t count) {
    for (size_t i = 0; i < count; i += LANES) store(values + i, vector_exp(load(values + i)));
}

/* g(ratio) = ratio - 1 - log(ratio). `change` is ratio - 1, and keeps its digits near 1, as `ratio` does near 0. */
TARGET static inline vector divergence(vector ratio, vector change) {
    ratio = pick((mask)(change > -0.5), 1 + change, ratio);
    return (ratio - 1) - vector_log(ratio);
}

/* Three terms of Stirling's series for S(z), given 1 / z; 0 where z is too small for them. */
TARGET static inline vector stirling_series(vector z, vector reciprocal) {
    vector w = reciprocal * reciprocal;
    return only((mask)(z >= BERN_STIRLING_FROM), reciprocal * (1. / 12 - w * (1. / 360 - w * (1. / 1260))));
}

TARGET static double beta_binomial(const bern_count_columns *groups, double alpha, double beta) {
    double size = alpha + beta, mu = alpha / size, rest = beta / size;
    double over_size = 1 / size, over_mu = 1 / mu, over_rest = 1 / rest;
    vector sum = {0};
    for (size_t i = 0; i < groups->count; i += LANES) {
        vector x = load(groups->successes + i), y = load(groups->failures + i), n = x + y;
        vector over_x = load(groups->over_successes + i), over_y = load(groups->over_failures + i);
        vector a = alpha + x, b = beta + y, both = size + n, over_both = 1 / both, over_product = 1 / (a * b);
        vector p = a * over_both, q = b * over_both, p_ratio = p * over_mu, q_ratio = q * over_rest;
        vector rise = (x * rest - y * mu) * over_both, excess = rise * size; /* p - mu, and x - n p */
        vector loss = alpha * divergence(p_ratio, rise * over_mu) + beta * divergence(q_ratio, -rise * over_rest);
        loss += pick((mask)(x > 0), x * divergence(p * n * over_x, -excess * over_x), -excess);
        loss += pick((mask)(y > 0), y * divergence(q * n * over_y, excess * over_y), excess);
        loss += vector_log(p_ratio * q_ratio * both * over_size) / 2;
        vector errors = stirling_series(a, b * over_product) + stirling_series(b, a * over_product);
        sum += load(groups->copies + i) * (errors - stirling_series(both, over_both) - loss);
    }
    return total(sum);
}
