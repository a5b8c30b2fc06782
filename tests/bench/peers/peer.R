# /fit on plumber and binom.test. Usage: Rscript peer.R PORT
estimate_rate <- function(req) {
  samples <- req$body$samples
  trials <- length(samples)
  successes <- sum(samples)
  estimate <- successes / trials
  # Testing against the estimate skips the search for a two-sided p-value, which is not asked for.
  exact <- binom.test(successes, trials, p = estimate)$conf.int
  wald <- qnorm(c(0.025, 0.975), estimate, sqrt(estimate * (1 - estimate) / trials))
  list(p_hat = estimate, wald = wald, interval = c(exact))
}

router <- plumber::pr()
router$handle("POST", "/fit", estimate_rate, serializer = plumber::serializer_unboxed_json(digits = NA))
router$run(host = "127.0.0.1", port = strtoi(commandArgs(trailingOnly = TRUE)), docs = FALSE, quiet = TRUE)
