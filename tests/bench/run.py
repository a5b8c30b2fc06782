"""Times the service beside its peers, and prints one Markdown table. `make bench` runs this.

A time is that of one request on one core, in the best of three rounds. A request of up to 20 ms is timed by the
throughput under wrk, and a longer one alone, from body to reply. The ratio is the peer's time over ours; against
"(ours)" it is how much longer the larger job takes. The exit status is 1 if a row could not be measured.
"""

import argparse
import sys
from collections import Counter
from http.client import HTTPException
from pathlib import Path
from subprocess import CalledProcessError

from measures import Row
from rig import BenchError, Rig
from rows import ROWS


def print_cells(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def report(row: Row, rig: Rig) -> str:
    try:
        result = row.measure(rig)
    except (BenchError, CalledProcessError, HTTPException, OSError) as error:
        print(f"{row.name}: {error}", file=sys.stderr)
        print_cells(row.work, "", "", "", "", "failed")
        return "failed"
    verdict = "met" if result.met else "missed"
    print_cells(row.work, result.ours, result.peer, result.ratio, result.goal, verdict)
    return verdict


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--server", type=Path, required=True)
    parser.add_argument("--tools", type=Path, required=True, help="the folder of floor, library and node_modules")
    parser.add_argument("--rscript", type=Path, required=True)
    parser.add_argument("--quick", action="store_true", help="one round")
    parser.add_argument("only", nargs="*", help="run the rows whose names start with one of these")
    arguments = parser.parse_args()
    for prefix in arguments.only:
        if not any(row.name.startswith(prefix) for row in ROWS):
            parser.error(f"no row is named {prefix}...; the rows are {', '.join(row.name for row in ROWS)}")
    rows = [row for row in ROWS if row.name.startswith(tuple(arguments.only) or "")]

    with Rig(arguments.server, arguments.tools, arguments.rscript, rounds=1 if arguments.quick else 3) as rig:
        print_cells("work", "ours", "peer", "ratio", "goal", "result")
        print_cells("---", "---:", "---:", "---:", "---:", "---")
        verdicts = Counter(report(row, rig) for row in rows)
    print("\n" + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
    return 1 if verdicts["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())
