# Prints the values that test_logistic_inference.c takes from R, for the rows of `example_design`.
options(digits = 13)
i <- 0:119
d <- data.frame(
  x = (i * 37) %% 23 / 4, g = factor((i * 7 + i %/% 11) %% 5), b = (i %/% 3) %% 2, exposure = (i %% 7 - 3) / 4
)
d$y <- as.numeric((i * i * 31 + i * 17) %% 101 < 15 + 9 * d$x + 4 * as.numeric(d$g))

fit_of <- function(x, offset = d$exposure) {
  glm.fit(x, d$y, offset = offset, family = quasibinomial(), control = list(epsilon = 1e-15))
}
x <- model.matrix(~ x + g + b + x:b, d)
fit <- fit_of(x)
information <- function(fit) crossprod(x, fit$prior.weights * fitted(fit) * (1 - fitted(fit)) * x)
covariance <- solve(information(fit))
wald <- function(fit, covariance, j) drop(coef(fit)[j] %*% solve(covariance[j, j], coef(fit)[j]))
print(cbind(coef(fit), sqrt(diag(covariance))))
print(c(null = fit_of(x[, 1, drop = FALSE])$deviance, deviance = fit$deviance, wald_g = wald(fit, covariance, 3:6)))
print(c(ratio_g = fit_of(x[, -(3:6)])$deviance, ratio_xb = fit_of(x[, -8])$deviance) - fit$deviance)

fall <- function(value, j) fit_of(x[, -j], d$exposure + value * x[, j])$deviance - fit$deviance - qchisq(0.95, 1)
for (j in c(1, 4, 8)) print(sapply(c(-4, 4), \(far) uniroot(fall, coef(fit)[j] + c(0, far), j, tol = 1e-13)$root))
