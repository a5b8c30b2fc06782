"""The requests that are timed. Each is made from a fixed seed."""

import gzip
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import orjson
import pandas as pd
from numpy.typing import NDArray

MILLION = 10**6


@dataclass(frozen=True)
class Request:
    path: str
    body: bytes = b""  # GET if empty
    content_type: str = "application/json"
    gzipped: bool = False
    filling: tuple[bytes, ...] = ()  # goes before the last two bytes, in a body too long to hold

    def headers(self) -> dict[str, str]:
        if not self.body:
            return {}
        return {"Content-Type": self.content_type} | ({"Content-Encoding": "gzip"} if self.gzipped else {})

    def pieces(self) -> list[bytes]:
        return [self.body[:-2], *self.filling, self.body[-2:]] if self.filling else [self.body]


def post(path: str, **fields: Any) -> Request:
    return Request(path, orjson.dumps(fields, option=orjson.OPT_SERIALIZE_NUMPY))


def outcomes(count: int) -> NDArray[np.uint8]:
    return (np.random.default_rng(1).random(count) < 0.3).astype(np.uint8)


def counts() -> Request:
    return post("/fit", successes=317, trials=1000)


def counts_by_get() -> Request:
    return Request("/fit?successes=317&trials=1000")


def samples(count: int, words: tuple[str, str] = ("0", "1"), separator: str = ",", nulls: float = 0) -> Request:
    items = np.array(words, dtype=object)[outcomes(count)]
    items[np.random.default_rng(2).random(count) < nulls] = "null"
    return Request("/fit", f'{{"samples":[{separator.join(items)}]}}'.encode())


def gzipped_samples(count: int) -> Request:
    plain = samples(count)
    return replace(plain, body=gzip.compress(plain.body, compresslevel=6), gzipped=True)


def millions_of_samples(millions: int) -> Request:
    more = b"," + orjson.dumps(outcomes(MILLION), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
    return replace(samples(MILLION), filling=(more,) * (millions - 1))


def table_request(table: pd.DataFrame, shape: str, **fields: str) -> Request:
    if shape == "records":
        return post("/fit", **fields, data=table.to_dict("records"))
    query = "&".join(f"{name}={value}" for name, value in fields.items())
    return Request(f"/fit?{query}", table.to_csv(index=False).encode(), "text/csv")


def csv_column() -> Request:
    return table_request(pd.DataFrame({"clicked": outcomes(MILLION)}), "CSV", outcome="clicked")


def sellers(count: int, **fields: str) -> Request:
    """Rows of counts, of very unequal sizes."""
    generator = np.random.default_rng(1)
    sold = np.ceil(generator.lognormal(4, 1.8, count)).astype(int)
    returned = generator.binomial(sold, generator.beta(3, 40, count))
    table = pd.DataFrame({"seller": [f"s{i}" for i in range(count)], "returned": returned, "sold": sold})
    return table_request(table, "CSV", outcome="returned", trials_column="sold", group_by="seller", **fields)


def groups_of_counts(count: int, **fields: Any) -> Request:
    generator = np.random.default_rng(1)
    trials = generator.integers(20, 5000, count)
    successes = generator.binomial(trials, generator.uniform(0.02, 0.6, count))
    groups = {f"page-{i}": {"successes": successes[i], "trials": trials[i]} for i in range(count)}
    return post("/fit", **fields, groups=groups)


def anytime_comparison() -> Request:
    groups = {"old": {"successes": 8502, "trials": 44700}, "new": {"successes": 8279, "trials": 45489}}
    return post("/fit", groups=groups, method="anytime")


def likelihood_grid(points: int) -> Request:
    return post("/loglik", successes=80, trials=100, grid={"from": 0.001, "to": 0.999, "points": points})


def predictions(count: int) -> Request:
    generator = np.random.default_rng(1)
    probabilities = generator.random(count)
    return post("/loglik", samples=generator.binomial(1, probabilities), probabilities=probabilities)


def simulation(trials: int, replicates: int, *include: str) -> Request:
    return post("/simulate", p=0.8, trials=trials, replicates=replicates, seed=1, include=include)


def design(rows: int, columns: int) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    generator = np.random.default_rng(1)
    features = generator.standard_normal((rows, columns))
    logits = features @ generator.normal(0, 1.5 / columns**0.5, columns) - 0.4
    return features, (generator.logistic(size=rows) < logits).astype(np.int64)


def profiled_regression(rows: int, columns: int) -> Request:
    return replace(regression(rows, columns), path="/fit?method=likelihood")


def regression_in_clusters(cluster_count: int, role: str) -> Request:
    """A million rows in no order. `role` is the field that names the column of clusters."""
    features, outcome = design(MILLION, 4)
    units = np.random.default_rng(2).integers(cluster_count, size=MILLION)
    table = pd.DataFrame(features.round(3)).add_prefix("x").assign(y=outcome, unit=units)
    return table_request(table, "CSV", model="logistic", outcome="y", **{role: "unit"})


def regression(rows: int, columns: int, shape: str = "matrix", all_digits: bool = False) -> Request:
    features, outcome = design(rows, columns)
    if not all_digits:
        features = features.round(4)
    if shape == "matrix":
        return post("/fit", model="logistic", data=features, samples=outcome)
    table = pd.DataFrame(features).add_prefix("x").assign(y=outcome)
    return table_request(table, shape, model="logistic", outcome="y")
