"""Prints the best seconds of a data engine on a file, on one thread. Usage: python engines.py ENGINE FILE [KEY...]

Polars and DuckDB count the outcomes by the keys and then by the first key, or with the key `hour` by the hour of
their time; glum fits a regression, with its standard errors. The file is in the page cache and there is no HTTP, which
favours this side.
"""

import os
import sys
import timeit
from collections.abc import Callable
from functools import partial

os.environ["POLARS_MAX_THREADS"] = "1"

import duckdb
import polars as pl

Job = Callable[[], object]


def polars_jobs(file: str, keys: list[str]) -> list[Job]:
    rows = pl.scan_ndjson(file) if file.endswith(".jsonl") else pl.scan_csv(file)
    counts = pl.col("converted").sum(), pl.len()
    if keys == ["hour"]:
        times = pl.col("time").str.to_datetime("%Y-%m-%dT%H:%M:%SZ")
        query = rows.group_by(hour=times.dt.truncate("1h")).agg(*counts).sort("hour")
    else:
        query = rows.group_by(keys).agg(*counts).group_by(keys[0]).agg(pl.col("converted", "len").sum())
    return [partial(query.collect, engine="in-memory"), partial(query.collect, engine="streaming")]


def duckdb_jobs(file: str, keys: list[str]) -> list[Job]:
    connection = duckdb.connect(config={"threads": 1})
    counts = f"sum(converted::INT) AS hits, count(*) AS rows FROM '{file}' GROUP BY ALL"
    if keys == ["hour"]:
        query = f"SELECT date_trunc('hour', time::TIMESTAMP), {counts} ORDER BY 1"
    else:
        query = f"SELECT {keys[0]}, sum(hits), sum(rows) FROM (SELECT {', '.join(keys)}, {counts}) GROUP BY 1"
    return [lambda: connection.execute(query).fetchall()]


def glum_jobs(file: str, _: list[str]) -> list[Job]:
    from glum import GeneralizedLinearRegressor  # takes seconds to import

    factors = [name for name in pl.read_csv(file, n_rows=1).columns if name.startswith("f")]

    def fit() -> object:
        table = pl.read_csv(file, schema_overrides=dict.fromkeys(factors, pl.Categorical)).to_pandas()
        table = table.assign(**{name: table[name].cat.remove_unused_categories() for name in factors})
        outcomes = table.pop("y")
        model = GeneralizedLinearRegressor(family="binomial", alpha=0, drop_first=True, gradient_tol=1e-8, robust=False)
        return model.fit(table, outcomes, store_covariance_matrix=True)

    return [fit]


if __name__ == "__main__":
    engine, path, *names = sys.argv[1:]
    jobs = {"Polars": polars_jobs, "DuckDB": duckdb_jobs, "glum": glum_jobs}[engine](path, names)
    print(min(min(timeit.repeat(job, number=1, repeat=4)) for job in jobs))
