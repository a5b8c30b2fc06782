/* A group adds log B(a, b) - log B(alpha, beta), where a = alpha + x and b = beta + y. As six log-gammas that cancels
 * where the shapes or the counts are large. With p = a / (a + b), q = 1 - p and S the error of Stirling's formula,
 *
 *     - alpha g(p / mu) - beta g(q / (1 - mu))              the prior's distance from p
 *     - x g(p n / x) - y g(q n / y)                         the data's distance from p
 *     - log(a b (alpha + beta) / (alpha beta (a + b))) / 2
 *     + S(a) + S(b) - S(a + b) - S(alpha) - S(beta) + S(alpha + beta)
 *
 * is the same, less the constant x log(x / n) + y log(y / n). Here g(r) = r - 1 - log r, and no term is large. */
#include "hierarchical/beta_binomial.h"

enum { SERIES_FROM = 8 }; /* three terms of Stirling's series are good to 3e-10 from here on */

/* S(shape + count) for whole counts. */
typedef struct {
    double shape, small[SERIES_FROM];
} stirling_errors;

static double stirling_series(double z) {
    double r = 1 / z, w = r * r;
    return r * (1. / 12 - w * (1. / 360 - w * (1. / 1260)));
}

/* Below the series, S(z) = S(z + 1) + (z + 1/2) log(1 + 1 / z) - 1. */
static void tabulate(double shape, stirling_errors *out) {
    *out = (stirling_errors){.shape = shape};
    if (shape >= SERIES_FROM) return;
    double error = stirling_series(shape + SERIES_FROM);
    for (int count = SERIES_FROM - 1; count >= 0; count--) {
        double z = shape + count;
        error += (z + 0.5) * log(1 + 1 / z) - 1;
        out->small[count] = error;
    }
}

static double stirling_error(const stirling_errors *errors, double count) {
    double z = errors->shape + count;
    return z < SERIES_FROM ? errors->small[(int)count] : stirling_series(z);
}

/* g(ratio). `change` is ratio - 1, which keeps its digits near a ratio of 1, as `ratio` does near 0. */
static double distance(double ratio, double change) {
    if (fabs(change) > 1. / 256) return change - log(ratio);
    return change * change * (1. / 2 - change * (1. / 3 - change * (1. / 4 - change * (1. / 5))));
}

double bern_beta_binomial_log_likelihood(const bern_distinct *groups, bern_split shape) {
    stirling_errors of_a, of_b, of_total;
    tabulate(shape.x, &of_a);
    tabulate(shape.y, &of_b);
    tabulate(shape.n, &of_total);
    double prior_error = stirling_error(&of_a, 0) + stirling_error(&of_b, 0) - stirling_error(&of_total, 0);
    bern_chance mu = bern_share(shape);
    double over_mu = 1 / mu.p, over_rest = 1 / mu.q, over_size = 1 / shape.n, sum = 0;
    for (size_t i = 0; i < groups->count; i++) {
        bern_split seen = groups->items[i].counts;
        double total = shape.n + seen.n, over_total = 1 / total;
        double p = (shape.x + seen.x) * over_total, q = (shape.y + seen.y) * over_total;
        double rise = (seen.x * mu.q - seen.y * mu.p) * over_total; /* p - mu */
        double excess = rise * shape.n;                             /* x - n p */
        double loss = shape.x * distance(p * over_mu, rise * over_mu);
        loss += shape.y * distance(q * over_rest, -rise * over_rest);
        loss += seen.x > 0 ? seen.x * distance(p * seen.n / seen.x, -excess / seen.x) : -excess;
        loss += seen.y > 0 ? seen.y * distance(q * seen.n / seen.y, excess / seen.y) : excess;
        loss += log(p * over_mu * q * over_rest * total * over_size) / 2;
        double error =
            stirling_error(&of_a, seen.x) + stirling_error(&of_b, seen.y) - stirling_error(&of_total, seen.n);
        sum += groups->items[i].copies * (error - prior_error - loss);
    }
    return sum;
}
