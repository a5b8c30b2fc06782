"""The kinds of measurement, each of which makes a row of the table."""

import timeit
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import workloads as w
from rig import Rig, Workload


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


def against_engines(name: str, work: str, workload: Workload, goal: float, engines: Iterable[str], *keys: str) -> Row:
    def measure(rig: Rig) -> Result:
        theirs, fastest = min((rig.engine_seconds(engine, workload, keys), engine) for engine in engines)
        return speed_up(rig.seconds(("ours",), workload)["ours"], theirs, fastest, goal)

    return Row(name, work, measure)


def within(seconds: float, goal: float) -> Result:
    return Result(duration(seconds), "", "", f"≤ {duration(goal)}", seconds <= goal)


def deadline(name: str, work: str, workload: Workload, goal: float) -> Row:
    return Row(name, work, lambda rig: within(rig.seconds(("ours",), workload)["ours"], goal))


def growth(name: str, work: str, large: Workload, small: Workload, goal: float) -> Row:
    def measure(rig: Rig) -> Result:
        more, less = rig.seconds_in_turns([(rig.port_of("ours"), workload()) for workload in (large, small)])
        ratio = more / less
        return Result(duration(more), f"{duration(less)} (ours)", times(ratio), f"≤ {times(goal)}", ratio <= goal)

    return Row(name, work, measure)


def memory(name: str, work: str, workload: Workload, goal: float, unit: str, unit_bytes: float) -> Row:
    def measure(rig: Rig) -> Result:
        peak = rig.peak_bytes(workload) / unit_bytes
        return Result(f"{peak:.3g} {unit}", "", "", f"< {goal:g} {unit}", peak < goal)

    return Row(name, work, measure)


def in_library(name: str, work: str, goal: float, *arguments: str) -> Row:
    return Row(f"library-{name}", f"library, {work}", lambda rig: within(rig.library_seconds(*arguments), goal))


def learnt_prior(count: int, goal: float) -> Row:
    """The peer is a script, so it pays nothing for HTTP."""
    workload = partial(w.sellers, count, prior="hierarchical", brief="true")

    def measure(rig: Rig) -> Result:
        from peers.shrinkage import shrink_rates

        theirs = min(timeit.repeat(partial(shrink_rates, rig.request_of(workload).body), number=1, repeat=5))
        return speed_up(rig.seconds(("ours",), workload)["ours"], theirs, "pandas, SciPy", goal)

    return Row(f"groups-learnt-{count}", f"`prior=hierarchical`, {count:,} groups from CSV, `brief`", measure)


def logistic_in_library(rows: int, columns: int, goal: float) -> Row:
    def measure(rig: Rig) -> Result:
        from peers.peer import fit_logistic  # takes seconds to import

        features, outcomes = w.design(rows, columns)
        ours = rig.library_seconds("logistic", rows, columns, stdin=np.vstack([features.T, outcomes]).tobytes())
        theirs = min(timeit.repeat(partial(fit_logistic, features, outcomes), number=1, repeat=3))
        return speed_up(ours, theirs, "scikit-learn", goal)

    return Row("library-logistic", f"library, logistic fit, {rows:,} × {columns}", measure)
