# Prints the values that test_logistic_values.c takes from R.
options(digits = 15)
trial <- data.frame(
  dose = c(1:6, 1:6), treated = rep(0:1, each = 6),
  cured = c(0, 2, 3, 7, 9, 10, 1, 4, 4, 9, 8, 12), patients = c(10, 12, 9, 14, 11, 10, 8, 13, 7, 11, 9, 12)
)

report <- function(formula) {
  fit <- glm(formula, binomial, trial, epsilon = 1e-14)
  fit <- glm(formula, binomial, trial, start = coef(fit)) # glm's errors are those of its last step but one
  print(coef(summary(fit)))
  print(confint.default(fit, level = 0.9))
  print(vcov(fit))
  print(c(log_likelihood = logLik(fit), deviance = fit$deviance, null = fit$null.deviance, aic = fit$aic))
  fit
}

fit <- report(cbind(cured, patients - cured) ~ dose + treated)
invisible(report(cbind(cured, patients - cured) ~ dose + treated - 1))

link <- predict(fit, data.frame(dose = c(2.5, 40), treated = c(1, 0)), se.fit = TRUE)
print(plogis(link$fit + outer(link$se.fit, c(p = 0, lower = -1, upper = 1) * qnorm(0.95))))

x <- model.matrix(fit)
p <- drop(plogis(x %*% c(-2, 0.5, 0.25)))
print(sum(dbinom(trial$cured, trial$patients, p, log = TRUE)))
print(drop(crossprod(x, trial$cured - trial$patients * p)))
print(-crossprod(x, trial$patients * p * (1 - p) * x))
