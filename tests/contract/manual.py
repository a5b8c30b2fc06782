"""The code blocks of the README and the manual, and how they are run.

An example is a ```sh block that calls localhost:8080. A ```json block next shows its reply, in which keys may be left
out, numbers rounded, and a string cut short with "...".
"""

import json
import os
import re
import subprocess
from dataclasses import dataclass
from decimal import Decimal

from spec import ROOT

PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if page.exists()]
ADDRESS = re.compile(r"(?:localhost|127\.0\.0\.1):8080")
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    place: str  # FILE:LINE
    language: str
    text: str

    def aimed_at(self, address):
        return ADDRESS.sub(address, self.text)


def blocks_of(page):
    text = page.read_text()
    lines = {match: text.count("\n", 0, match.start()) + 1 for match in FENCE.finditer(text)}
    return [Block(f"{page.relative_to(ROOT)}:{line}", *match.groups()) for match, line in lines.items()]


def output_of(script, directory, **variables):
    """Runs a shell script, whose requests go through no proxy."""
    environment = {**os.environ, "no_proxy": "*", **variables}
    command = ["bash", "-ec", script]
    done = subprocess.run(command, cwd=directory, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, f"exit status {done.returncode} from\n{script}\n{done.stdout}{done.stderr}"
    return done.stdout


def read_exactly(text):
    return json.loads(text, parse_float=Decimal, parse_int=Decimal)


def rounds_to(got, shown):
    last_digit = Decimal(1).scaleb(shown.as_tuple().exponent)
    if last_digit == 1 and abs(shown) < 10:  # nobody rounds 0.6 to 1
        return abs(got - shown) <= Decimal("1e-9")
    return abs(got - shown) <= last_digit / 2 + abs(got) * Decimal("1e-14")


def agrees(got, shown):
    if type(got) is not type(shown):
        return False
    if isinstance(shown, Decimal):
        return rounds_to(got, shown)
    return got.startswith(shown[:-3]) if isinstance(shown, str) and shown.endswith("...") else got == shown


def differences(got, shown, pointer=""):
    if isinstance(got, dict) and isinstance(shown, dict):
        for key, value in shown.items():
            yield from differences(got.get(key, "(absent)"), value, f"{pointer}/{key}")
    elif isinstance(got, list) and isinstance(shown, list):
        if len(got) != len(shown):
            yield f"{pointer} has {len(got)} items, but {len(shown)} are shown"
        for index, pair in enumerate(zip(got, shown, strict=False)):
            yield from differences(*pair, f"{pointer}/{index}")
    elif not agrees(got, shown):
        yield f"{pointer} is {got}, but is shown as {shown}"


def examples_of(page):
    """Each example, with the reply that it shows or None."""
    blocks = blocks_of(page)
    for block, after in zip(blocks, [*blocks[1:], None], strict=False):
        if block.language == "sh" and "curl " in block.text and ADDRESS.search(block.text):
            yield block, after.text if after and after.language == "json" else None


def needs_database(example):
    return example.text.startswith(("psql ", "duckdb "))


def example_faults(example, shown, address, directory):
    """Runs an example, and gives the ways in which its reply is not the one shown."""
    if not shown:
        return ["show the reply in a json block"]
    output = output_of(example.aimed_at(address), directory)
    faults = list(differences(read_exactly(output), read_exactly(shown)))
    return [*faults, f"the reply is {output[:1500]}"] if faults else []


def anchors_of(page):
    """Those of its headings, as GitHub makes them."""
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text()), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
