"""Fails when the server's includes do not go one way."""

import re
import unittest
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

SERVER = Path(__file__).resolve().parents[2] / "server"
LAYERS = [".", "http", "web", "api", "aggregate", "table", "formats", "base"]


def includes():
    """Each source file with each of the server's headers that it includes."""
    for source in sorted(SERVER.rglob("*.[ch]*")):
        if source.suffix in {".c", ".h", ".cpp"}:
            for header in re.findall(r'^#include "(.+)"', source.read_text(), re.MULTILINE):
                if (SERVER / header).exists():
                    yield source.relative_to(SERVER), Path(header)


def layer_of(path):
    return LAYERS.index(path.parts[0] if len(path.parts) > 1 else ".")


class Layers(unittest.TestCase):
    def test_no_file_includes_a_layer_above_its_own(self):
        found = list(includes())
        self.assertGreater(len(found), 100)
        self.assertEqual([(source, header) for source, header in found if layer_of(header) < layer_of(source)], [])

    def test_no_folders_include_each_other_in_a_circle(self):
        included = defaultdict(set)
        for source, header in includes():
            if source.parent != header.parent:
                included[source.parent].add(header.parent)
        TopologicalSorter(included).prepare()
