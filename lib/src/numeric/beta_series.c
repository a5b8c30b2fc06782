/* Temme's change of variable. For shapes a and b, with n = a + b and s^2 = a b / n, let u = (a - n p) / s, and let t be
 * the signed root of twice the drop in p^a q^b from its peak. The beta distribution then has a density in t that is
 * proportional to phi(t) g(t), where phi is the normal density and g = t / u. Differentiating the drop gives
 *
 *     u u' = t (1 + A u - B u^2),    with A = (a - b) / (n s) and B = 1 / n,
 *
 * from which the power series of u follows term by term, and with it that of g = u' - A t + B t u. Integrating each
 * power against phi, from t on and over the whole line, gives the tail as the ratio of two sums. Their terms fall about
 * as (max(t^2, k) / (4 pi min(a, b)))^(k / 2), so the larger the shapes, the fewer are needed. */
#include "numeric/beta_series.h"

#include <float.h>

#include "numeric/distributions.h"

enum { MOST_TERMS = 48 };

/* Half of what u[3] to u[k - 1] add to the coefficient of t^(k + 2) in u^2. */
static inline double middle_products(const double *u, int k) {
    int i = k / 2 + 1;
    double sum = k % 2 ? u[i] * u[i + 1] : u[i] * u[i] / 2;
    while (--i >= 3) sum += u[i] * u[k + 2 - i];
    return sum;
}

bern_beta_point bern_beta_series(bern_split shape, double drop) {
    double spread = sqrt(shape.x * shape.y / shape.n), t = sqrt(2 * drop), phi = exp(-drop) / BERN_SQRT_2_PI;
    double A = (shape.x - shape.y) / (shape.n * spread), B = 1 / shape.n;
    double u[MOST_TERMS + 2], square[MOST_TERMS + 3];
    u[1] = square[2] = 1;
    u[2] = A / 3;
    square[3] = 2 * u[2];

    /* The integrals of t^k phi: `moments` from t on, for the latest even and odd k, and `whole` over the line. */
    double moments[2] = {erfc(t * M_SQRT1_2) / 2, phi}, power = phi, whole = 1;
    double last_term = -u[2] * phi, tail = moments[0] + last_term, total = 1;
#pragma GCC unroll 48
    for (int k = 2; k < MOST_TERMS; k++) {
        square[k + 2] = 2.0 / (k + 2) * (A * u[k] - B * square[k]);
        /* square[k + 2] / 2 = u[k + 1] + u[2] u[k] + the middle products. u[k] enters last, as it is the last known. */
        double earlier = B * (1.0 / (k + 2)) * square[k] + (k > 3 ? middle_products(u, k) : 0);
        u[k + 1] = (A * (1.0 / (k + 2)) - (k == 2 ? u[2] / 2 : u[2])) * u[k] - earlier;
        double g = (k + 1) * u[k + 1] + B * u[k - 1];
        power *= t;
        moments[k % 2] = (k - 1) * moments[k % 2] + power;
        double term = g * moments[k % 2];
        tail += term;
        if (k % 2 == 0) {
            whole *= k - 1;
            total += g * whole;
            if (fabs(term) + fabs(last_term) < 8 * DBL_EPSILON * tail) break;
        }
        last_term = term;
    }
    return (bern_beta_point){tail / total, phi * spread / total};
}
