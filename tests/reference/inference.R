# Prints the values that test_logistic_inference.c takes from R, for the rows that its `survey` makes.
options(digits = 13)
i <- 0:119
d <- data.frame(
  x = (i * 37) %% 23 / 4, g = factor((i * 7 + i %/% 11) %% 5), b = (i %/% 3) %% 2, exposure = (i %% 7 - 3) / 4,
  w = 1 + (i * 5) %% 9, cluster = (i * 13) %% 17
)
d$y <- as.numeric((i * i * 31 + i * 17) %% 101 < 15 + 9 * d$x + 4 * as.numeric(d$g))

fit_of <- function(x, offset = d$exposure, weights = NULL) {
  glm.fit(x, d$y, weights, offset = offset, family = quasibinomial(), control = list(epsilon = 1e-15))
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

weighted <- fit_of(x, weights = d$w)
bread <- solve(information(weighted))
for (unit in list(i, d$cluster)) {
  scores <- rowsum(d$w * (d$y - fitted(weighted)) * x, unit)
  m <- nrow(scores)
  sandwich <- bread %*% crossprod(scores) %*% bread * m / (m - 1)
  estimate <- coef(weighted)[[2]]
  error <- sqrt(sandwich[2, 2])
  statistic <- wald(weighted, sandwich, 3:6)
  print(c(estimate, error, estimate + qt(0.975, m - 1) * error, 2 * pt(-abs(estimate / error), m - 1)))
  print(c(statistic, pf(statistic * (m - 4) / (4 * (m - 1)), 4, m - 4, lower.tail = FALSE), weighted$deviance))
}
