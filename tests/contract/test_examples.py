"""Runs each curl example of the README and the manual, and the examples of openapi.yaml.

An example is a ```sh block that calls localhost:8080. A ```json block next shows its reply, in which keys may be left
out, numbers rounded, and a string cut short with "...". The examples of one page share a working directory.
"""

import json
import tempfile
import unittest
from decimal import Decimal

from manual import ADDRESS, PAGES, blocks_of, output_of
from service import running_server, send
from spec import SPEC, reply_faults, schema_faults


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


class Examples(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.address = cls.enterClassContext(running_server())

    def check_example(self, example, shown, directory):
        # A block that also builds or starts something is not to be run from here.
        self.assertTrue(shown or example.text.lstrip().startswith("curl "), "show the reply in a json block")
        output = output_of(example.aimed_at(self.address), directory)
        if not shown:
            self.assertNotIn('"/docs#', output, "the request is refused")
        elif faults := list(differences(read_exactly(output), read_exactly(shown))):
            self.fail("\n".join([*faults, f"the reply is {output[:1500]}"]))

    def test_curl_examples_give_the_replies_shown(self):
        self.assertTrue(any(shown for page in PAGES for _, shown in examples_of(page)))
        for page in PAGES:
            with tempfile.TemporaryDirectory() as directory:
                for example, shown in examples_of(page):
                    with self.subTest(example.place):
                        self.check_example(example, shown, directory)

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
