"""Runs the manual's examples that read from PostgreSQL and from Parquet, on the log that its A/B test makes."""

import shlex
import tempfile
import unittest
from dataclasses import replace

from manual import example_faults, examples_of, needs_database, output_of
from service import running_server
from spec import ROOT

EXAMPLES = {
    example.text.split()[0]: (example, shown)
    for example, shown in examples_of(ROOT / "docs/tables.md")
    if needs_database(example)
}


class Warehouse(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.address = cls.enterClassContext(running_server())
        cls.directory = cls.enterClassContext(tempfile.TemporaryDirectory())
        makes_log = next(block for block, _ in examples_of(ROOT / "docs/ab-test.md") if "> visits.csv" in block.text)
        output_of(makes_log.aimed_at(cls.address), cls.directory)

    def test_postgresql(self):
        example, shown = EXAMPLES["psql"]
        load = """psql -q -c 'CREATE TABLE visits ("user" int, arm text, bought int)' \\
                          -c '\\copy visits FROM visits.csv CSV HEADER'"""
        # pg_virtualenv runs a command beside a server of its own, and reports on standard output.
        script = shlex.quote(f"{load}\n{{\n{example.text}}} >reply.json")
        in_own_server = replace(example, text=f"pg_virtualenv -t bash -ec {script} >&2\ncat reply.json")
        self.assertEqual(example_faults(in_own_server, shown, self.address, self.directory), [])

    def test_duckdb(self):
        output_of("""duckdb -c "COPY (FROM 'visits.csv') TO 'visits.parquet'" """, self.directory)
        self.assertEqual(example_faults(*EXAMPLES["duckdb"], self.address, self.directory), [])
