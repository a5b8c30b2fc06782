"""Runs each curl example of the README and the manual, and the examples of openapi.yaml.

The examples of one page share a working directory. Those that read from a database are left to test_warehouse.py.
"""

import json
import re
import tempfile
import unittest

from manual import PAGES, anchors_of, differences, example_faults, examples_of, needs_database, read_exactly
from service import running_server, send
from spec import ROOT, SPEC, reply_faults, schema_faults


class Examples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.address = cls.enterClassContext(running_server())

    def test_curl_examples_give_the_replies_shown(self):
        self.assertTrue(any(shown for page in PAGES for _, shown in examples_of(page)))
        for page in PAGES:
            with tempfile.TemporaryDirectory() as directory:
                for example, shown in examples_of(page):
                    if not needs_database(example):
                        with self.subTest(example.place):
                            self.assertEqual(example_faults(example, shown, self.address, directory), [])

    def test_each_link_lands(self):
        for page in [*PAGES, ROOT / "CHANGELOG.md"]:
            for file, anchor in re.findall(r"\]\((?!https?:)([^#)]*)#?([^)]*)\)", page.read_text()):
                with self.subTest(f"{page.name}: {file}#{anchor}"):
                    target = page.parent / file if file else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_table_of_coverage(self):
        table = re.search(r"^\| `method` \| p = (.*) \|\n.*\n((?:\|.*\n)+)", (ROOT / "docs/rate.md").read_text(), re.M)
        for row in table[2].splitlines():
            methods, *cells = row.strip("| ").split(" | ")
            for method in re.findall(r"`(.*?)`", methods):
                for p, cell in zip(table[1].split(" | "), cells, strict=True):
                    reply = json.loads(send(self.address, "GET", f"/simulate?trials=50&p={p}&method={method}")[2])
                    self.assertEqual(f"{100 * reply['coverage']['interval']['exact']:.1f}", cell.strip("*"), method)

    def test_a_wrong_figure_is_noticed(self):
        got = read_exactly('{"a": [0.6, 0.1265], "b": "text"}')
        self.assertFalse(list(differences(got, read_exactly('{"a": [0.60, 0.13], "b": "te..."}'))))
        for wrong in ['{"a": [1, 0.13]}', '{"a": [0.6, 0.12]}', '{"a": [0.6]}', '{"b": "te"}', '{"c": null}']:
            self.assertTrue(list(differences(got, read_exactly(wrong))), wrong)

    def test_request_examples_of_openapi_are_valid_and_answered(self):
        for path, item in SPEC["paths"].items():
            for content_type, media in item.get("post", {}).get("requestBody", {}).get("content", {}).items():
                for name, example in media.get("examples", {}).items():
                    with self.subTest(f"{path} {name}"):
                        self.assertEqual(schema_faults(media["schema"], example["value"]), [])
                        status, headers, text = send(self.address, "POST", path, example["value"], content_type)
                        self.assertEqual(status, 200, text)
                        self.assertEqual(reply_faults("POST", path, status, headers["Content-Type"], text), [])

    def test_reply_examples_of_openapi_are_true(self):
        """Each has the name of the request's example that it answers."""
        for path, item in SPEC["paths"].items():
            for response in item.get("post", {}).get("responses", {}).values():
                for media in response["content"].values():
                    for name, example in media.get("examples", {}).items():
                        with self.subTest(f"{path} {name}"):
                            self.assertEqual(schema_faults(media["schema"], example["value"]), [])
                            request = item["post"]["requestBody"]["content"]["application/json"]["examples"][name]
                            got = read_exactly(send(self.address, "POST", path, request["value"])[2])
                            self.assertEqual(list(differences(got, read_exactly(json.dumps(example["value"])))), [])
