"""Prints the verdicts of test_separation.c, for the designs that its small_design makes. Needs NumPy and SciPy."""

import numpy as np
from scipy.optimize import linprog

DESIGNS = 560


def splitmix(seed):
    while True:
        mixed = seed = (seed + 0x9E3779B97F4A7C15) % 2**64
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB % 2**64
        yield mixed ^ mixed >> 31


def small_design(below):
    rows, columns = 4 + below(22), 1 + below(5)
    x, logits = np.zeros((rows, columns)), [0] * rows
    for j in range(columns):
        span, effect = [2, 3, 5, 41, 2001][below(5)], below(5) - 2
        next_level = span == 2 and j > 0 and below(2)
        for i in range(rows):
            value = 0 if next_level and x[i, j - 1] else below(span) - (span - 1) // 2
            x[i, j] = value / (10 if span > 5 else 1)
            logits[i] += int(100 * effect * value / span)
    if below(4) > 0:
        x = np.column_stack([np.ones(rows), x])
    counted = below(3) == 0
    # A row for each trial, negated for a failure.
    trials = []
    for i in range(rows):
        for _ in range(below(4) if counted and i > 0 else 1):
            trials.append(x[i] if below(200) - 100 < logits[i] else -x[i])
    return np.array(trials)


def verdict(signed):
    kept = []
    for j in range(signed.shape[1]):
        if np.linalg.matrix_rank(signed[:, [*kept, j]]) > len(kept):
            kept.append(j)

    def moves(direction):
        return linprog(direction, A_ub=-signed[:, kept], b_ub=np.zeros(len(signed)), bounds=(-1, 1)).fun < -1e-9

    return sum(1 << j for j, axis in zip(kept, np.eye(len(kept)), strict=True) if moves(axis) or moves(-axis))


words = splitmix(1)
print("".join(f"{verdict(small_design(lambda bound: next(words) % bound)):02x}" for _ in range(DESIGNS)))
