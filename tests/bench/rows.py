"""What is measured, against what, and the goal."""

import timeit
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import workloads as w
from rig import Rig, Workload
from workloads import MILLION

METHODS = ["exact", "wilson", "wilson-cc", "jeffreys", "agresti-coull", "mid-p", "likelihood", "wald", "anytime"]


@dataclass(frozen=True)
class Result:
    ours: str
    peer: str
    ratio: str
    goal: str
    met: bool


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    measure: Callable[[Rig], Result]


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 0.9995 else (1e3, "ms") if seconds >= 0.9995e-3 else (1e6, "µs")
    return f"{seconds * scale:.3g} {unit}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def speed_up(ours: float, theirs: float, peer: str, goal: float) -> Result:
    ratio = theirs / ours
    return Result(duration(ours), f"{duration(theirs)} ({peer})", times(ratio), f"≥ {times(goal)}", ratio >= goal)


def race(
    name: str, work: str, workload: Workload, goal: float, *servers: str, libraries: str = "", among: Iterable[str] = ()
) -> Row:
    """Against the fastest of the `servers`, or against the Python peer, which uses `libraries`.

    Rows that name the same peers as `among` share one timing of them all.
    """

    def measure(rig: Rig) -> Result:
        peers = servers or ("Python",)
        seconds = rig.seconds(("ours", *(among or peers)), workload)
        theirs, fastest = min((seconds[peer], peer) for peer in peers)
        return speed_up(seconds["ours"], theirs, libraries or fastest, goal)

    return Row(name, work, measure)


def growth(name: str, work: str, large: Workload, small: Workload, goal: float) -> Row:
    def measure(rig: Rig) -> Result:
        more, less = (rig.seconds(("ours",), workload)["ours"] for workload in (large, small))
        ratio = more / less
        return Result(duration(more), f"{duration(less)} (ours)", times(ratio), f"≤ {times(goal)}", ratio <= goal)

    return Row(name, work, measure)


def memory(name: str, work: str, workload: Workload, goal: float, unit: str, unit_bytes: float) -> Row:
    def measure(rig: Rig) -> Result:
        peak = rig.peak_bytes(workload) / unit_bytes
        return Result(f"{peak:.3g} {unit}", "", "", f"< {goal:g} {unit}", peak < goal)

    return Row(name, work, measure)


def interval_in_library(method: str, goal: float) -> Row:
    def measure(rig: Rig) -> Result:
        seconds = rig.library_seconds("interval", method)
        return Result(duration(seconds), "", "", f"≤ {duration(goal)}", seconds <= goal)

    return Row(f"library-{method}", f"library, `{method}` interval, slowest of 1 to 9e15 trials", measure)


def logistic_in_library(rows: int, columns: int, goal: float) -> Row:
    def measure(rig: Rig) -> Result:
        from peers.peer import fit_logistic  # takes seconds to import

        features, outcomes = w.design(rows, columns)
        ours = rig.library_seconds("logistic", rows, columns, stdin=np.vstack([features.T, outcomes]).tobytes())
        theirs = min(timeit.repeat(partial(fit_logistic, features, outcomes), number=1, repeat=3))
        return speed_up(ours, theirs, "scikit-learn", goal)

    return Row("library-logistic", f"library, logistic fit, {rows:,} × {columns}", measure)


def small_fit(name: str, work: str, workload: Workload) -> list[Row]:
    goals = {"floor": 0.65, "Bun": 1.2, "Node": 2}
    return [race(f"fit-{name}-{peer.lower()}", work, workload, goal, peer, among=goals) for peer, goal in goals.items()]


def spelling(name: str, text: str, workload: Workload) -> Row:
    return race(f"spelling-{name}", f"`/fit`, 1e6 samples, {text}", workload, 10, libraries="orjson")


def simulate(name: str, text: str, workload: Workload, goal: float) -> Row:
    return race(f"simulate-{name}", f"`/simulate`, {text}", workload, goal, libraries="NumPy")


def logistic(name: str, rows: int, columns: int, shape: str = "matrix", all_digits: bool = False) -> Row:
    work = f"logistic `/fit`, {rows:,} × {columns}, {shape}, {'17 digits' if all_digits else '4 decimals'}"
    libraries = "scikit-learn" if shape == "matrix" else "pandas, scikit-learn"
    return race(
        f"logistic-{name}", work, partial(w.regression, rows, columns, shape, all_digits), 4, libraries=libraries
    )


million = partial(w.samples, MILLION)
many_groups = partial(w.groups_of_counts, 10_000)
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
    race("groups-csv", "`group_by`, 1e6 rows, CSV", partial(w.grouped_rows, "CSV"), 4, libraries="pandas"),
    race("groups-records", "`group_by`, 1e6 rows, records", partial(w.grouped_rows, "records"), 4, libraries="pandas"),
    race("groups-counts", "10,000 groups of counts, the peer printing the same", many_groups, 2, "Python, whole",
         libraries="statsmodels"),
    race("groups-counts-lean", "10,000 groups of counts, the peer printing only intervals", many_groups, 2,
         libraries="statsmodels"),
    race("loglik-grid", "`/loglik`, 1,001 points", partial(w.likelihood_grid, 1001), 1.5, libraries="NumPy"),
    race("loglik-probabilities", "`/loglik`, 1e6 `probabilities`", partial(w.predictions, MILLION), 4,
         libraries="scikit-learn"),
    simulate("few-trials", "1e7 replicates of 10 trials", partial(w.simulation, 10, 10**7), 100),
    simulate("many-trials", "1e7 replicates of 1e15 trials", partial(w.simulation, 10**15, 10**7), 2),
    simulate("short-samples", "1e7 `samples` in rows of 10", partial(w.simulation, 10, MILLION, "samples"), 2),
    simulate("long-samples", "1e7 `samples` in rows of 1,000", partial(w.simulation, 1000, 10**4, "samples"), 2),
    simulate("estimates", "1e6 `estimates` of 1,000 trials", partial(w.simulation, 1000, MILLION, "estimates"), 2),
    growth("simulate-growth", "`/simulate`, 10 trials, 1e12 replicates against 1e4",
           partial(w.simulation, 10, 10**12), partial(w.simulation, 10, 10**4), 1.5),
    logistic("small", 1000, 5),
    logistic("tall", 100_000, 20),
    logistic("digits", 100_000, 20, all_digits=True),
    logistic("wide", 30_000, 100),
    logistic("records", 100_000, 20, "records"),
    logistic("csv", 100_000, 20, "CSV"),
    growth("logistic-growth", "logistic `/fit`, 500,000 × 20 against 50,000 × 20",
           long_regression, partial(w.regression, 50_000, 20), 12),
    memory("memory-logistic", "peak memory, logistic `/fit`, 500,000 × 20", long_regression,
           2.5 * 8, "bytes a cell", 500_000 * 20),
    memory("memory-samples", "peak memory, `/fit`, 4e8 samples", partial(w.millions_of_samples, 400), 20, "MB", 1e6),
    *(interval_in_library(method, 20e-6) for method in METHODS),
    logistic_in_library(100_000, 20, 2),
]
# fmt: on
