"""What is measured, against what, and the goal."""

from functools import partial

import exports as e
import workloads as w
from measures import (
    Result,
    Row,
    against_engines,
    deadline,
    growth,
    in_library,
    learnt_prior,
    logistic_in_library,
    memory,
    race,
    speed_up,
)
from rig import Rig, Workload
from workloads import MILLION

METHODS = ["exact", "wilson", "wilson-cc", "jeffreys", "agresti-coull", "mid-p", "likelihood", "wald", "anytime"]


def small_fit(name: str, work: str, workload: Workload) -> list[Row]:
    goals = {"floor": 0.72, "Bun": 1.3, "Node": 2}
    return [race(f"fit-{name}-{peer.lower()}", work, workload, goal, peer, among=goals) for peer, goal in goals.items()]


def spelling(name: str, text: str, workload: Workload) -> Row:
    return race(f"spelling-{name}", f"`/fit`, 1e6 samples, {text}", workload, 10, libraries="orjson")


def against_booleans(name: str, text: str, workload: Workload) -> Row:
    """The peer gets the same outcomes as true and false, which it reads faster."""

    def measure(rig: Rig) -> Result:
        theirs = rig.seconds(("Python",), booleans)["Python"]
        return speed_up(rig.seconds(("ours",), workload)["ours"], theirs, "orjson, booleans", 4)

    return Row(f"spelling-{name}", f"`/fit`, 1e6 samples, {text}", measure)


def export(name: str, text: str, workload: Workload, *more_keys: str, goal: float = 2) -> Row:
    return against_engines(f"export-{name}", text, workload, goal, ["Polars", "DuckDB"], "arm", *more_keys)


def beside_plain(name: str, fields: str, goal: float) -> Row:
    work = f"the log with `{fields}`, against it without"
    return growth(f"field-{name}", work, partial(e.events, "csv", f"&{fields}"), csv_log, goal)


def time_spelling(name: str, spelling: str, more_fields: str = "") -> Row:
    work = f"the log by the hour, with times as `{spelling}`, against ISO 8601"
    return growth(f"time-{name}", work, partial(e.events_by_hour, spelling, more_fields), e.events_by_hour, 3)


def factors(name: str, number_count: int, level_counts: tuple[int, ...]) -> list[Row]:
    work = f"logistic `/fit`, 300,000 rows of CSV, {number_count} numbers and {sum(level_counts)} levels"
    workload = partial(e.with_factors, number_count, level_counts)
    return [
        against_engines(f"factors-{name}", work, workload, 3, ["glum"]),
        memory(f"memory-factors-{name}", f"peak memory, {work}", workload, 60, "MB", 1e6),
    ]


def plan(name: str, query: str, goal: float) -> Row:
    return deadline(f"plan-{name}", f"`/plan?{query}`", partial(w.Request, f"/plan?{query}"), goal)


def simulate(name: str, text: str, workload: Workload, goal: float) -> Row:
    return race(f"simulate-{name}", f"`/simulate`, {text}", workload, goal, libraries="NumPy")


def clustered_logistic(name: str, cluster_count: int, goal: float) -> Row:
    """The goal is twice the ratio of the plain sandwich, which corrects for no leverage."""
    work = f"logistic `/fit`, 1e6 rows in {cluster_count:,} clusters, against it without `cluster`"
    workload = partial(w.regression_in_clusters, cluster_count)
    return growth(f"logistic-clusters-{name}", work, partial(workload, "cluster"), partial(workload, "exclude"), goal)


def logistic(name: str, rows: int, columns: int, shape: str = "matrix", all_digits: bool = False) -> Row:
    work = f"logistic `/fit`, {rows:,} × {columns}, {shape}, {'17 digits' if all_digits else '4 decimals'}"
    libraries = "scikit-learn" if shape == "matrix" else "pandas, scikit-learn"
    return race(
        f"logistic-{name}", work, partial(w.regression, rows, columns, shape, all_digits), 7, libraries=libraries
    )


million = partial(w.samples, MILLION)
booleans = partial(million, ("false", "true"))
many_groups = partial(w.groups_of_counts, 10_000)
csv_log = partial(e.events, "csv")
long_regression = partial(w.regression, 500_000, 20)

# fmt: off
ROWS = [
    *small_fit("hundred", "`/fit`, 100 samples", partial(w.samples, 100)),
    *small_fit("counts", "`/fit`, counts", w.counts),
    *small_fit("get", "`/fit`, counts by GET", w.counts_by_get),
    race("fit-million-peers", "`/fit`, 1e6 samples, `[1,0]`", million, 25, "Node", "Bun", "Python", "R"),
    race("fit-million-floor", "`/fit`, 1e6 samples, `[1,0]`", million, 0.85, "floor"),
    race("fit-gzip", "`/fit`, 1e6 samples, gzip", partial(w.gzipped_samples, MILLION), 2, libraries="zlib, orjson"),
    race("fit-csv", "`/fit`, 1e6 samples, CSV", w.csv_column, 4, libraries="pandas"),
    spelling("spaces", "`[1, 0]`", partial(million, separator=", ")),
    spelling("floats", "`[1.0,0.0]`", partial(million, ("0.0", "1.0"))),
    spelling("booleans", "`[true, false]`", partial(million, ("false", "true"), ", ")),
    spelling("indented", "indented", partial(million, separator=",\n    ")),
    spelling("nulls", "1% `null`", partial(million, nulls=0.01)),
    against_booleans("words", '`["yes","no"]`', partial(million, ('"no"', '"yes"'))),
    against_booleans("boxed", "`[[1],[0]]`", partial(million, ("[0]", "[1]"))),
    export("narrow", "`group_by`, 4e6 rows of CSV, 2 columns", e.two_columns),
    export("csv", "`group_by`, a log of 1e6 rows and 7 columns, CSV", csv_log, goal=2.5),
    export("gzip", "`group_by`, the log, gzipped CSV", e.gzipped_events),
    export("lines", "`group_by`, the log, JSON Lines", partial(e.events, "jsonl"), goal=2.5),
    export("answers", "`group_by`, 40,000 long answers, JSON Lines", e.answers),
    export("cluster", "`cluster`, the log by its 125,000 users, CSV", partial(e.events, "csv", "&cluster=user_id"),
           "user_id", goal=2.5),
    export("cluster-lines", "`cluster`, the log by its users, JSON Lines",
           partial(e.events, "jsonl", "&cluster=user_id"), "user_id"),
    export("pass-at", "`pass_at`, the answers by task, JSON Lines", partial(e.answers, "&cluster=task&pass_at=1"),
           "task"),
    growth("cluster-all-pairs", "`compare=all`, 200 groups on 1,000 shared units, against it without `cluster`",
           partial(e.leaderboard, "&cluster=task"), e.leaderboard, 4),
    export("strata", "`strata`, the log by country, CSV", partial(e.events, "csv", "&strata=country"), "country"),
    growth("export-records", "the log as an array of records, against JSON Lines", partial(e.events, "json"),
           partial(e.events, "jsonl"), 1.5),
    against_engines("time-hours", "`time`, the log by the hour, CSV", e.events_by_hour, 2.5, ["Polars", "DuckDB"],
                    "hour"),
    memory("time-memory", "peak memory, the log by the hour", e.events_by_hour, 20, "MB", 1e6),
    time_spelling("database", "%F %T%.6f+01"),
    time_spelling("slashes", "%-m/%-d/%Y %-I:%M:%S %p"),
    time_spelling("names", "%b %-d, %Y %H:%M"),
    time_spelling("seconds", "%s", "&time_format=seconds"),
    time_spelling("stated", "%d/%b/%Y:%T +0000", "&time_format=%25d/%25b/%25Y:%25T%20%25z"),
    deadline("time-changes", "`time`, the changes among 10,000 periods", partial(e.noisy_periods, 10_000), 0.25),
    growth("export-files", "the log as ten files of CSV, against one", partial(e.events_in_files, 10), csv_log, 1.2),
    growth("export-key", "the log's records under a key, against them alone", e.events_under_a_key,
           partial(e.events, "json"), 1.2),
    beside_plain("where", "where=country:DE", 1.5),
    beside_plain("groups", "group_by=country", 2),
    beside_plain("weight", "weight=seconds", 3),
    beside_plain("charset", "charset=windows-1252", 8),
    race("groups-counts", "10,000 groups of counts, the peer printing the same", many_groups, 2, "Python, whole",
         libraries="statsmodels"),
    race("groups-counts-brief", "10,000 groups of counts, `brief`, the peer printing only intervals",
         partial(many_groups, brief=True), 3, libraries="statsmodels"),
    deadline("groups-rest", "`compare=rest`, 10,000 groups of counts", partial(many_groups, compare="rest"), 0.3),
    growth("groups-prior", "100,000 groups of counts with `prior`, against them without",
           partial(w.groups_of_counts, 100_000, prior={"alpha": 1, "beta": 1}),
           partial(w.groups_of_counts, 100_000), 2),
    learnt_prior(1000, 2),
    learnt_prior(100_000, 2),
    race("loglik-grid", "`/loglik`, 1,001 points", partial(w.likelihood_grid, 1001), 1.5, libraries="NumPy"),
    race("loglik-probabilities", "`/loglik`, 1e6 `probabilities`", partial(w.predictions, MILLION), 4,
         libraries="scikit-learn"),
    simulate("few-trials", "1e7 replicates of 10 trials", partial(w.simulation, 10, 10**7), 100),
    simulate("many-trials", "1e7 replicates of 1e15 trials", partial(w.simulation, 10**15, 10**7), 2),
    simulate("short-samples", "1e7 `samples` in rows of 10", partial(w.simulation, 10, MILLION, "samples"), 2.5),
    simulate("long-samples", "1e7 `samples` in rows of 1,000", partial(w.simulation, 1000, 10**4, "samples"), 2.5),
    simulate("estimates", "1e6 `estimates` of 1,000 trials", partial(w.simulation, 1000, MILLION, "estimates"), 2),
    growth("simulate-growth", "`/simulate`, 10 trials, 1e12 replicates against 1e4",
           partial(w.simulation, 10, 10**12), partial(w.simulation, 10, 10**4), 1.5),
    logistic("small", 1000, 5),
    logistic("tall", 100_000, 20),
    logistic("digits", 100_000, 20, all_digits=True),
    logistic("wide", 30_000, 100),
    logistic("wide-digits", 20_000, 90, all_digits=True),
    logistic("records", 100_000, 20, "records"),
    logistic("csv", 100_000, 20, "CSV"),
    clustered_logistic("few", 50, 2.5),
    clustered_logistic("many", 125_000, 4),
    growth("logistic-profiles", "`method=likelihood`, 20,000 × 200, against the plain fit",
           partial(w.profiled_regression, 20_000, 200), partial(w.regression, 20_000, 200), 40),
    growth("logistic-growth", "logistic `/fit`, 500,000 × 20 against 50,000 × 20",
           long_regression, partial(w.regression, 50_000, 20), 12),
    *factors("few", 6, (3, 5, 12)),
    *factors("many", 3, (200, 50)),
    growth("factors-growth", "logistic `/fit`, 250 levels, 3e6 rows against 300,000",
           partial(e.with_factors, 3, (200, 50), 3 * MILLION), partial(e.with_factors, 3, (200, 50)), 12),
    plan("power", "p_baseline=0.2&p=0.3&trials=300", 0.05),
    plan("size", "p_baseline=0.18&p=0.19", 0.05),
    plan("target", "p0=0.5&p=0.5008", 0.05),
    plan("margin", "p_baseline=0.011&p=0.011&margin=-0.00007&power=0.12", 0.05),
    plan("clusters", "p_baseline=0.1&p=0.145&design_effect=2&cluster_size=200", 0.1),
    plan("anytime", "p_baseline=0.18&p=0.19&method=anytime", 0.5),
    deadline("anytime", "`/fit`, an `anytime` comparison of two groups", w.anytime_comparison, 0.001),
    *(memory(f"memory-{suffix}", f"peak memory, `group_by`, a gigabyte of {text}", partial(e.a_gigabyte, suffix), 20,
             "MB", 1e6) for suffix, text in {"csv": "CSV", "jsonl": "JSON Lines", "json": "records"}.items()),
    *(memory(f"memory-units-{count}", f"peak memory, `cluster`, {count:,} units", partial(e.units, count), 100,
             "bytes a unit", count) for count in (MILLION, 10 * MILLION)),
    memory("memory-logistic", "peak memory, logistic `/fit`, 500,000 × 20", long_regression,
           2.5 * 8, "bytes a cell", 500_000 * 20),
    memory("memory-samples", "peak memory, `/fit`, 4e8 samples", partial(w.millions_of_samples, 400), 20, "MB", 1e6),
    *(in_library(method, f"`{method}` interval, slowest of 1 to 9e15 trials", 20e-6, "interval", method)
      for method in METHODS),
    *(in_library(kind, f"a comparison of {kind}, slowest of 1 to 9e15 trials", 150e-6, "comparison", kind)
      for kind in ("groups", "pairs", "posteriors")),
    in_library("best", "the chance of being best, 1,000 groups", 0.05, "best", "1000"),
    logistic_in_library(100_000, 20, 2),
]
# fmt: on
