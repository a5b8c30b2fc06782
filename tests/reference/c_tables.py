"""Reads a table out of a unit test, so that a script can compute its expected values again from its inputs."""

import ast
import re
from pathlib import Path

CONSTANTS = {"INFINITY": "1e999", "MAX": str(2**53 - 1), "1 - 1e-12": repr(1 - 1e-12)}


def rows(test, after):
    """The first initialiser after the text `after` in tests/unit/`test`, as nested lists."""
    text = (Path(__file__).parents[1] / "unit" / test).read_text()
    table = re.search(r"\[\] = (\{.*?\});", text[text.index(after) :], re.DOTALL)[1]
    for name, value in CONSTANTS.items():
        table = table.replace(name, value)
    table = re.sub(r"BERN_(\w+)", lambda name: repr(name[1].lower()), table)
    return ast.literal_eval(table.replace("{", "[").replace("}", "]"))


def confirm(inputs, computed, in_test, relative=1e-13):
    """Prints the values, and stops unless the test has the same."""
    computed = [float(value) for value in computed]
    print(*inputs, "->", *(f"{value:.15g}" for value in computed))
    for got, kept in zip(computed, in_test, strict=True):
        if got != kept and not abs(got - kept) <= relative * abs(got):
            raise SystemExit(f"the test has {in_test}")
