"""The three endpoints on FastAPI, orjson and the scientific stack. Usage: python peer.py [--whole] PORT

The replies hold less than the service's and the input is not checked, which favours this side. With --whole, a
group has the members that the service prints, all but the coverage of the Wald interval.
"""

import gc
import io
import sys
import zlib
from typing import Any, TypeAlias

import numpy as np
import orjson
import pandas as pd
import uvicorn
from fastapi import FastAPI, Request, Response
from numpy.typing import NDArray
from scipy.special import betaincinv, betaln, expit, ndtri, xlog1py, xlogy
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from statsmodels.stats.proportion import proportion_confint

Json = dict[str, Any]
Array: TypeAlias = NDArray[Any]
TAIL = 0.025
WHOLE = "--whole" in sys.argv


async def fields_of(request: Request) -> Json:
    body = await request.body()
    if "content-encoding" in request.headers:
        body = zlib.decompress(body, wbits=31)
    if request.headers["content-type"] == "text/csv":
        return {**request.query_params, "data": pd.read_csv(io.BytesIO(body))}
    fields: Json = orjson.loads(body)
    return fields


def json_response(reply: Json) -> Response:
    return Response(orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY), media_type="application/json")


def counts_of(fields: Json) -> tuple[int, int]:
    if "data" in fields:
        outcomes = fields["data"][fields["outcome"]]
        return int(outcomes.sum()), len(outcomes)
    samples = fields.get("samples")
    if samples is None:
        return fields["successes"], fields["trials"]
    try:
        return sum(samples), len(samples)
    except TypeError:
        return sum(filter(None, samples)), len(samples) - samples.count(None)


def fit_sample(successes: int, trials: int) -> Json:
    estimate, failures = successes / trials, trials - successes
    std_error = (estimate * (1 - estimate) / trials) ** 0.5
    margin = -ndtri(TAIL) * std_error
    lower, upper = betaincinv(successes, failures + 1, TAIL), betaincinv(successes + 1, failures, 1 - TAIL)
    return {
        "p_hat": estimate,
        "std_error": std_error,
        "wald": {"lower": estimate - margin, "upper": estimate + margin},
        "interval": {"lower": lower, "upper": upper},
    }


def add_diagnostics(groups: list[Json], successes: Array, trials: Array) -> None:
    estimates = successes / trials
    variances = estimates * (1 - estimates)
    curves = xlogy(successes, estimates) + xlog1py(trials - successes, -estimates)
    with np.errstate(divide="ignore"):
        columns = (np.sqrt(variances / trials), curves, trials / variances, variances, curves / -trials)
    for group, std_error, curve, information, variance, entropy in zip(
        groups, *(column.tolist() for column in columns), strict=True
    ):
        group["missing"], group["std_error"], group["log_likelihood"] = 0, std_error, curve
        group["wald"]["clipped"], group["interval"]["method"] = group["wald"]["lower"] == 0, "exact"
        group["diagnostics"] = {
            "score": 0,
            "second_derivative": -information,
            "information": information,
            "variance": variance,
            "cross_entropy": entropy,
            "boundary": variance == 0,
            "runs": None,
            "drift": None,
        }


def fit_groups(names: list[str], successes: Array, trials: Array) -> Json:
    wald = proportion_confint(successes, trials, method="normal")
    exact = proportion_confint(successes, trials, method="beta")
    columns = [column.tolist() for column in (trials, successes, successes / trials, *wald, *exact)]
    groups = [
        {
            "name": name,
            "trials": n,
            "successes": x,
            "p_hat": estimate,
            "wald": {"lower": wald_lower, "upper": wald_upper},
            "interval": {"lower": lower, "upper": upper},
        }
        for name, n, x, estimate, wald_lower, wald_upper, lower, upper in zip(names, *columns, strict=True)
    ]
    if WHOLE:
        add_diagnostics(groups, successes, trials)
    return {"groups": groups}


def fit_logistic(features: Array, outcomes: Array) -> Json:
    model = LogisticRegression(solver="newton-cholesky", C=np.inf, tol=1e-8).fit(features, outcomes)
    estimates = np.concatenate([model.intercept_, model.coef_[0]])
    design = np.hstack([np.ones((len(features), 1)), features])
    fitted = expit(design @ estimates)
    design *= np.sqrt(fitted * (1 - fitted))[:, np.newaxis]
    return {"estimates": estimates, "std_errors": np.sqrt(np.linalg.inv(design.T @ design).diagonal())}


def design_of(fields: Json) -> tuple[Array, Array]:
    if "samples" in fields:
        return np.array(fields["data"], dtype=np.float64), np.array(fields["samples"])
    table = pd.DataFrame(fields["data"])
    outcomes = table.pop(fields["outcome"])
    return table.to_numpy(), outcomes.to_numpy()


async def fit(request: Request) -> Response:
    fields = await fields_of(request)
    if fields.get("model") == "logistic":
        return json_response(fit_logistic(*design_of(fields)))
    if "groups" in fields:
        successes, trials = (np.array([g[key] for g in fields["groups"].values()]) for key in ("successes", "trials"))
        return json_response(fit_groups(list(fields["groups"]), successes, trials))
    return json_response(fit_sample(*counts_of(fields)))


def score_predictions(outcomes: Array, probabilities: Array) -> Json:
    loss = log_loss(outcomes, probabilities)
    brier = np.mean((probabilities - outcomes) ** 2)
    return {"log_likelihood": -loss * len(outcomes), "cross_entropy": loss, "brier": brier}


def likelihood_curve(successes: int, trials: int, p: Array) -> Json:
    failures, q = trials - successes, 1 - p
    curve = xlogy(successes, p) + xlog1py(failures, -p)
    log_choose = -np.log1p(trials) - betaln(successes + 1, failures + 1)
    slope, bend = successes / p - failures / q, -successes / (p * p) - failures / (q * q)
    columns = (p, curve, np.exp(curve), np.exp(curve - curve.max()), slope, bend, curve / -trials, curve + log_choose)
    points = [
        {
            "p": at,
            "log_likelihood": log_value,
            "likelihood": value,
            "relative_likelihood": relative,
            "score": score,
            "second_derivative": second,
            "cross_entropy": entropy,
            "log_binomial": log_binomial,
        }
        for at, log_value, value, relative, score, second, entropy, log_binomial in zip(
            *(column.tolist() for column in columns), strict=True
        )
    ]
    return {"points": points}


async def loglik(request: Request) -> Response:
    fields = await fields_of(request)
    if "probabilities" in fields:
        return json_response(score_predictions(np.array(fields["samples"]), np.array(fields["probabilities"])))
    grid = fields["grid"]
    return json_response(likelihood_curve(*counts_of(fields), np.linspace(grid["from"], grid["to"], grid["points"])))


async def simulate(request: Request) -> Response:
    fields = await fields_of(request)
    p, trials, replicates, include = fields["p"], fields["trials"], fields["replicates"], fields["include"]
    generator = np.random.default_rng(fields["seed"])
    reply: Json = {}
    if "samples" in include:
        reply["samples"] = np.less(generator.random((replicates, trials)), p).view(np.uint8)
        counts = reply["samples"].sum(axis=1, dtype=np.int64)
    else:
        counts = generator.binomial(trials, p, size=replicates)
    if "estimates" in include:
        reply["estimates"] = counts / trials
    reply["mean"], reply["variance"] = counts.mean() / trials, counts.var(ddof=1) / trials**2
    counts -= counts.min()
    counts //= counts.max() // 200 + 1
    reply["histogram"] = np.bincount(counts)
    return json_response(reply)


if __name__ == "__main__":
    app = FastAPI()
    for handler in (fit, loglik, simulate):
        app.add_api_route(f"/{handler.__name__}", handler, methods=["POST"])
    gc.freeze()  # or every full collection would walk all that was imported
    uvicorn.run(app, host="127.0.0.1", port=int(sys.argv[-1]), log_level="error")
