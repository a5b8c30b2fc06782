"""Fails when the server's routes, fields or codes are not those of openapi.yaml and docs/api.md."""

import json
import os
import re
import shlex
import subprocess
import unittest
from itertools import product

from service import running_server, send
from spec import ROOT, SCHEMAS, SPEC, reply_faults

SERVER = json.loads(subprocess.check_output(shlex.split(os.environ["DESCRIBE_SERVER"])))
FIELDS = SERVER["fields"]
REFERENCE = (ROOT / "docs/api.md").read_text()


def section(title):
    return re.search(rf"^## {title}\n(.*?)(?=^## |\Z)", REFERENCE, re.MULTILINE | re.DOTALL)[1]


def table_rows(heading):
    """The cells of each row of the reference's tables whose first column has this heading."""
    tables = re.findall(rf"^\| {heading} .*\n.*\n((?:\|.*\n)+)", REFERENCE, re.MULTILINE)
    return [[cell.strip() for cell in row.split("|")[1:-1]] for table in tables for row in table.splitlines()]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def body_forms(path):
    schema = SPEC["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"]
    return [form["properties"] for form in schema.get("anyOf", [schema]) if "properties" in form]


def described_fields():
    """Each (name, schema) in a query string or a body."""
    for path in SERVER["forms"]:
        yield from ((parameter["name"], parameter["schema"]) for parameter in SPEC["paths"][path]["parameters"])
        yield from (item for form in body_forms(path) for item in form.items())


class Routes(unittest.TestCase):
    def test_the_server_and_the_reference_have_the_same_paths(self):
        routed = [path for path in SERVER["paths"] if not path.startswith("/assets/")]  # those are the page's own
        self.assertEqual(set(routed), set(SPEC["paths"]))
        self.assertEqual({quoted(row[0])[0] for row in table_rows("route")}, set(SPEC["paths"]))

    def test_each_path_takes_the_methods_and_gives_the_type_described(self):
        with running_server() as address:
            for path, item in SPEC["paths"].items():
                with self.subTest(path):
                    allowed = set(send(address, "DELETE", path)[1]["Allow"].lower().split(", "))
                    self.assertEqual(allowed - {"head", "options"}, set(item) - {"parameters"})
                    if path not in SERVER["forms"]:
                        content_type = send(address, "GET", path)[1].get_content_type()
                        self.assertIn(content_type, item["get"]["responses"]["200"]["content"])

    def test_the_version(self):
        self.assertEqual(SERVER["version"], SPEC["info"]["version"])


class Fields(unittest.TestCase):
    def test_query_parameters(self):
        for path, forms in SERVER["forms"].items():
            taken = {name for form in forms for name in form if not FIELDS[name]["bulk"]}
            self.assertEqual(taken, {parameter["name"] for parameter in SPEC["paths"][path]["parameters"]}, path)

    def test_each_form_of_a_body(self):
        for path, forms in SERVER["forms"].items():
            taken = [sorted(set(form) - {"header"}) for form in forms]  # that one never comes in JSON
            self.assertCountEqual(taken, [sorted(form) for form in body_forms(path)], path)

    def test_any_field_alone_is_answered_or_refused(self):
        with running_server() as address:
            for path, name, model, value in product(SERVER["forms"], FIELDS, [None, "logistic"], [1, "x", [[1]], {}]):
                body = {"model": model, name: value}
                status, headers, text = send(address, "POST", path, body)
                self.assertIn(status, (200, 422), body)
                self.assertEqual(reply_faults("POST", path, status, headers["Content-Type"], text), [], body)

    def test_choices_members_and_defaults(self):
        for name, schema in described_fields():
            with self.subTest(name):
                known = FIELDS[name]
                if "const" in schema:
                    self.assertIn(schema["const"], known["choices"])
                elif not known["bulk"]:
                    self.assertEqual(schema.get("items", schema).get("enum", []), known["choices"])
                if "properties" in schema:
                    self.assertEqual(list(schema["properties"]), known["members"])
                if "default" in schema:
                    self.assertEqual(schema["default"], known["default"])

    def test_the_reference_has_a_row_for_each_with_its_default_and_choices(self):
        rows = table_rows("field")
        self.assertEqual({name for row in rows for name in quoted(row[0])}, set(FIELDS))
        for name, known in FIELDS.items():
            row = next(row for row in rows if name in quoted(row[0]))
            with self.subTest(name):
                self.assertLessEqual({*known["choices"], *known["members"]}, set(quoted(" ".join(row))))
                if re.fullmatch(r"`[^`]+`", row[1]):
                    self.assertEqual(row[1].strip("`"), json.dumps(known["default"]).strip('"'))


class Codes(unittest.TestCase):
    def test_errors_and_their_statuses(self):
        self.assertCountEqual(SERVER["problems"], SCHEMAS["ProblemCode"]["enum"])
        documented = re.findall(r"^### (\w+)\n\nStatus (\d+)", section("Errors"), re.MULTILINE)
        self.assertEqual(SERVER["problems"], {code: int(status) for code, status in documented})

    def test_warnings(self):
        self.assertCountEqual(SERVER["warnings"], SCHEMAS["WarningCode"]["enum"])
        self.assertCountEqual(SERVER["warnings"], re.findall(r"^### (\w+)$", section("Warnings"), re.MULTILINE))
