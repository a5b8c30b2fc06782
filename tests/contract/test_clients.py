"""Runs the programs of docs/clients.md against the server. Each must print the ```text block that follows it."""

import os
import shutil
import tempfile
import unittest
from pathlib import Path

from manual import blocks_of, output_of
from service import running_server
from spec import ROOT

BLOCKS = blocks_of(ROOT / "docs/clients.md")


class Clients(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.address = cls.enterClassContext(running_server())

    def setUp(self):
        self.directory = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check(self, language, file, command=None, **variables):
        """Without a `command`, the page gives it, in the ```sh block after the program."""
        rest = BLOCKS[[block.language for block in BLOCKS].index(language) :]
        (self.directory / file).write_text(rest[0].aimed_at(self.address))
        command = command or next(block for block in rest if block.language == "sh").aimed_at(self.address)
        shown = next(block for block in rest if block.language == "text").text
        output = output_of(command, self.directory, **variables)
        self.assertEqual(output[-len(shown) :], shown, rest[0].place)

    def test_javascript(self):
        self.check("js", "client.mjs", "node client.mjs")

    def test_typescript_with_generated_types(self):
        (self.directory / "node_modules").symlink_to(ROOT / "tests/node_modules")
        self.check("ts", "client.mts", npm_config_offline="true", npm_config_update_notifier="false")

    def test_python(self):
        self.check("python", "client.py", "python3 client.py")

    @unittest.skipUnless(shutil.which("Rscript"), "R is not installed")
    def test_r(self):
        self.check("r", "client.R", "Rscript client.R")

    def test_c_with_the_installed_library(self):
        prefix = self.directory / "prefix"
        output_of(f"make -s install BUILD='{os.environ['BUILD']}' PREFIX='{prefix}'", ROOT)
        self.check("c", "client.c", PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig")
