"""Empirical Bayes with pandas and SciPy: one beta prior is fitted by maximum likelihood, and then taken as known.

That is less than the service does, which also allows for the doubt about the prior, and finds the best group.
"""

import io
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import betaincinv, betaln

TAIL = 0.025


def likeliest_prior(successes: NDArray[Any], failures: NDArray[Any]) -> NDArray[Any]:
    pairs, repeats = np.unique(np.vstack([successes, failures]), axis=1, return_counts=True)
    shares = repeats / repeats.sum()

    def mean_loss(log_shapes: NDArray[Any]) -> float:
        alpha, beta = np.exp(log_shapes)
        return float(betaln(alpha, beta) - shares @ betaln(alpha + pairs[0], beta + pairs[1]))

    shapes: NDArray[Any] = np.exp(minimize(mean_loss, np.array([0.0, 2.0])).x)
    return shapes


def shrink_rates(csv: bytes) -> str:
    sellers = pd.read_csv(io.BytesIO(csv))
    successes = sellers["returned"].to_numpy()
    failures = sellers["sold"].to_numpy() - successes
    prior = likeliest_prior(successes, failures)
    alpha, beta = prior[0] + successes, prior[1] + failures
    figures = {
        "posterior_mean": alpha / (alpha + beta),
        "posterior_lower": betaincinv(alpha, beta, TAIL),
        "posterior_upper": betaincinv(alpha, beta, 1 - TAIL),
        "lower": betaincinv(successes, failures + 1, TAIL),
        "upper": betaincinv(successes + 1, failures, 1 - TAIL),
    }
    return str(sellers.assign(**figures).to_json(orient="records", double_precision=15))
