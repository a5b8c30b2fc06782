"""Files as people export them: event logs, a model's answers, and tables with factors. Each has a fixed seed."""

import gzip
import io
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
from workloads import MILLION, Request

BY_ARM = "/fit?outcome=converted&group_by=arm"
BY_HOUR = "/fit?outcome=converted&time=time&period=hour"
TYPES = {"csv": "text/csv", "jsonl": "application/x-ndjson", "json": "application/json"}


def drawn(generator: np.random.Generator, choices: list[str], count: int) -> pl.Series:
    return pl.Series(generator.choice(np.array(choices, dtype=object), count), dtype=pl.String)


@cache
def event_log() -> pl.DataFrame:
    """Seven columns, and eight rows a user. Two fifths of the pages need quotes in CSV."""
    generator = np.random.default_rng(7)
    user_count = MILLION // 8
    ids = np.array([f"u{number:08x}" for number in generator.choice(2**32, user_count, replace=False)], dtype=object)
    user = generator.integers(user_count, size=MILLION)
    times = np.datetime64("2026-09-21T00:00:00") + np.arange(MILLION)
    pages = ["/", "/basket", "/find?q=tea,coffee", "/offer/5813", 'a "special" page']
    columns = {
        "user_id": pl.Series(ids[user], dtype=pl.String),
        "time": np.datetime_as_string(times, timezone="UTC"),
        "arm": np.where(user % 2, "treatment", "control"),
        "country": drawn(generator, ["BR", "DE", "FR", "GB", "IN", "JP", "US"], MILLION),
        "page": drawn(generator, pages, MILLION),
        "seconds": np.round(generator.exponential(40, MILLION), 2),
        "converted": generator.binomial(1, 0.1, MILLION),
    }
    return pl.DataFrame(columns)


def model_answers() -> pl.DataFrame:
    """Eight samples a task, each with about 2 KB of code and prose that has escapes in it."""
    generator, count = np.random.default_rng(8), 40_000
    parts = [
        "def first(values):\n",
        '    log("naïve", values[0])\n',
        "    return min(values, key=abs)\n",
        "That should do it. ",
    ]
    completions = ["".join(drawn(generator, parts, 70)) for _ in range(500)]
    columns = {
        "task": np.repeat(np.arange(count // 8), 8),
        "arm": drawn(generator, ["small", "large"], count),
        "completion": drawn(generator, completions, count),
        "converted": generator.random(count) < 0.6,
    }
    return pl.DataFrame(columns)


def saved(table: pl.DataFrame, suffix: str, path: str) -> Request:
    file = io.BytesIO()
    if suffix == "csv":
        table.write_csv(file)
    elif suffix == "jsonl":
        table.write_ndjson(file)
    else:
        table.write_json(file)
    return Request(path, file.getvalue(), TYPES[suffix])


def events(suffix: str, more_fields: str = "") -> Request:
    return saved(event_log(), suffix, BY_ARM + more_fields)


def gzipped_events() -> Request:
    plain = events("csv")
    return replace(plain, body=gzip.compress(plain.body, compresslevel=4), gzipped=True)


def events_by_hour(spelling: str = "", more_fields: str = "") -> Request:
    """The log, with its times written in another format of strftime."""
    times = pl.col("time").str.to_datetime("%Y-%m-%dT%H:%M:%SZ").dt.strftime(spelling) if spelling else pl.col("time")
    return saved(event_log().with_columns(times), "csv", BY_HOUR + more_fields)


def noisy_periods(count: int) -> Request:
    """A steady series, which gives a search for changes the least to discard."""
    generator = np.random.default_rng(10)
    successes = generator.binomial(5000, generator.beta(100, 900, count))
    table = pl.DataFrame({"batch": np.arange(count), "x": successes, "n": np.full(count, 5000)})
    return saved(table, "csv", "/fit?outcome=x&trials_column=n&time=batch")


def events_in_files(count: int) -> Request:
    """The log in equal parts, with Windows's line ends, which each look like the start of a boundary."""
    boundary, size, body = "-" * 24 + "d74496d66958873e", MILLION // count, io.BytesIO()
    for number in range(count):
        body.write(
            f'--{boundary}\r\nContent-Disposition: form-data; name="a"; filename="{number}.csv"\r\n\r\n'.encode()
        )
        event_log().slice(number * size, size).write_csv(body, line_terminator="\r\n")
        body.write(b"\r\n")
    body.write(f"--{boundary}--\r\n".encode())
    return Request(BY_ARM, body.getvalue(), f"multipart/form-data; boundary={boundary}")


def events_under_a_key() -> Request:
    plain = events("json", "&records=events")
    return replace(plain, body=b'{"version": 1, "events": ' + plain.body + b"}")


def two_columns() -> Request:
    return saved(pl.concat([event_log()["arm", "converted"]] * 4), "csv", BY_ARM)


def answers(more_fields: str = "") -> Request:
    return saved(model_answers(), "jsonl", BY_ARM + more_fields)


def a_gigabyte(suffix: str) -> Request:
    """The log, over and over. Each filling is the last two bytes of a file and the start of the next."""
    one = events(suffix)
    body = one.body
    starts = {"csv": b"0\n" + body.partition(b"\n")[2][:-2], "jsonl": b"}\n" + body[:-2], "json": b"}," + body[1:-2]}
    return replace(one, filling=(starts[suffix],) * (10**9 // len(body) - 1))


def units(count: int) -> Request:
    """A row for each unit, whose id is as long as a UUID."""
    ids = pl.int_range(count, eager=True).hash(1).cast(pl.String).str.pad_start(36, "f")
    table = pl.DataFrame({"user_id": ids, "arm": np.arange(count) % 2, "converted": np.arange(count) % 7 // 6})
    return saved(table, "csv", BY_ARM + "&cluster=user_id")


def leaderboard(more_fields: str = "") -> Request:
    """200 models, each with ten tries at the same 1,000 tasks."""
    generator = np.random.default_rng(10)
    logits = generator.normal(0, 0.7, (200, 1)) + generator.normal(0, 1.5, 1000)
    passed = generator.binomial(10, 1 / (1 + np.exp(-logits)))
    model, task = np.indices(passed.shape)
    table = pl.DataFrame({"model": model.ravel(), "task": task.ravel(), "passed": passed.ravel(), "tries": 10})
    return saved(table, "csv", "/fit?outcome=passed&trials_column=tries&group_by=model&compare=all" + more_fields)


def with_factors(number_count: int, level_counts: tuple[int, ...], rows: int = 300_000) -> Request:
    generator = np.random.default_rng(9)
    numbers = np.round(generator.standard_normal((number_count, rows)), 3)
    logits = generator.normal(0, number_count**-0.5, number_count) @ numbers
    table = pl.DataFrame({f"x{i}": column for i, column in enumerate(numbers)})
    for i, level_count in enumerate(level_counts):
        level = generator.integers(level_count, size=rows)
        logits += generator.normal(0, 0.4, level_count)[level]
        table = table.with_columns(pl.Series(f"f{i}", np.char.mod("L%03d", level)))
    table = table.with_columns(pl.Series("y", (generator.logistic(size=rows) < logits).astype(np.int8)))
    return saved(table, "csv", "/fit?model=logistic&outcome=y")
