"""The code blocks of the README and the manual, and how they are run."""

import os
import re
import subprocess
from dataclasses import dataclass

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
