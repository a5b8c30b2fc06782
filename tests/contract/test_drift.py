"""Fails when the server's routes, fields or codes are not those of openapi.yaml and the reference."""

import json
import os
import re
import shlex
import subprocess
import unittest
from itertools import product

from service import running_server, send
from spec import DOCUMENT, ROOT, SCHEMAS, SPEC, reply_faults

SERVER = json.loads(subprocess.check_output(shlex.split(os.environ["DESCRIBE_SERVER"])))
FIELDS = SERVER["fields"]
REFERENCE = (ROOT / "docs/api.md").read_text()
CODES = (ROOT / "docs/errors.md").read_text()
NEVER_IN_JSON = {"header", "delimiter", "charset", "skip", "records"}  # they describe a body that is a file
REGRESSION_METHODS = ["likelihood", "wald"]
# Beside the first field, a form of /plan admits the second only so that its refusal can give the reason.
EXCLUDED_IN_PLANS = {"p_baseline": "p0", "half_width": "p0", "successes": "trials"}


def section(title, page=CODES):
    return re.search(rf"^## {title}\n(.*?)(?=^## |\Z)", page, re.MULTILINE | re.DOTALL)[1]


def table_rows(heading, title=None):
    """The cells of each row of the reference's tables whose first column has this heading, in one section or all."""
    tables = re.findall(
        rf"^\| {heading} .*\n.*\n((?:\|.*\n)+)", section(title, REFERENCE) if title else REFERENCE, re.M
    )
    return [[cell.strip() for cell in row.split("|")[1:-1]] for table in tables for row in table.splitlines()]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def body_forms(path):
    schema = SPEC["paths"][path]["post"]["requestBody"]["content"]["application/json"]["schema"]
    return [form["properties"] for form in schema.get("anyOf", [schema]) if "properties" in form]


def usable_in_json(path, form):
    excluded = {EXCLUDED_IN_PLANS.get(name) for name in form} if path == "/plan" else set()
    return sorted(set(form) - NEVER_IN_JSON - excluded)


def query_parameters(path, method):
    item = SPEC["paths"][path]
    parameters = item.get("parameters", []) + item[method]["parameters"] if method in item else []
    return [parameter for parameter in parameters if parameter["in"] == "query"]


def described_fields():
    """Each (name, schema) in a query string or a body."""
    for path in SERVER["forms"]:
        for method in ("get", "post"):
            yield from ((parameter["name"], parameter["schema"]) for parameter in query_parameters(path, method))
        yield from (item for form in body_forms(path) for item in form.items())


class Routes(unittest.TestCase):
    def test_the_server_and_the_reference_have_the_same_paths(self):
        # The assets are the page's own, and /docs/ is /docs.
        routed = [path for path in SERVER["paths"] if not path.startswith("/assets/") and path != "/docs/"]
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
            self.assertCountEqual(taken, [parameter["name"] for parameter in query_parameters(path, "post")], path)
            by_get = {parameter["name"] for parameter in query_parameters(path, "get")}
            self.assertLessEqual(by_get, taken, path)
            # What a GET leaves out has no use without a table.
            without_table = {name for form in forms if "data" not in form for name in form}
            self.assertLessEqual(taken & without_table, by_get, path)

    def test_each_form_of_a_body(self):
        for path, forms in SERVER["forms"].items():
            taken = [usable_in_json(path, form) for form in forms]
            self.assertCountEqual(taken, [sorted(form) for form in body_forms(path)], path)

    def test_what_a_plan_excludes_is_refused(self):
        plans = {
            "p_baseline": {"p_baseline": 0.1, "p": 0.3},
            "half_width": {"half_width": 0.1},
            "successes": {"successes": 0, "p0": 0.1},
        }
        values = {"p0": 0.5, "trials": 50}
        with running_server() as address:
            for name, excluded in EXCLUDED_IN_PLANS.items():
                self.assertEqual(send(address, "POST", "/plan", plans[name])[0], 200, name)
                self.assertEqual(send(address, "POST", "/plan", {**plans[name], excluded: values[excluded]})[0], 422)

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
                elif schema == SCHEMAS["RegressionMethod"]:
                    self.assertEqual(schema["enum"], REGRESSION_METHODS)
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


def statements(rule):
    """A rule as single statements, so that it does not matter how rules are grouped in rows."""
    scope = (frozenset(rule.get("with", [])), frozenset(rule.get("without", [])), rule.get("in", ""))
    claims = [("excludes", other) for other in rule.get("excludes", [])]
    claims += [("needs", frozenset(rule["needs"]))] if rule.get("needs") else []
    return {(subject, *claim, scope) for subject, claim in product(rule["subjects"], claims)}


def documented_rule(row):
    subjects, needs, excludes, scope = row
    rule = {"subjects": quoted(subjects), "needs": quoted(needs), "excludes": quoted(excludes)}
    if subjects.startswith("any other method"):
        rule["subjects"] = ["this method"]
    if "[tables]" in subjects:
        rule["subjects"] += [name for line in table_rows("field", "Tables") for name in quoted(line[0])]
    if scope:
        word = scope.split()[0]
        rule[word] = quoted(scope)[0] if word == "in" else quoted(scope)
    return rule


class Rules(unittest.TestCase):
    def test_the_reference_has_the_rules_on_which_fields_combine(self):
        documented = set().union(*(statements(documented_rule(row)) for row in table_rows("each of")))
        self.assertEqual(documented, set().union(*map(statements, SERVER["rules"])))


class Codes(unittest.TestCase):
    def test_errors_and_their_statuses(self):
        self.assertCountEqual(SERVER["problems"], SCHEMAS["ProblemCode"]["enum"])
        documented = re.findall(r"^### (\w+)\n\nStatus (\d+)", section("Errors"), re.MULTILINE)
        self.assertEqual(SERVER["problems"], {code: int(status) for code, status in documented})

    def test_warnings(self):
        self.assertCountEqual(SERVER["warnings"], SCHEMAS["WarningCode"]["enum"])
        self.assertCountEqual(SERVER["warnings"], re.findall(r"^### (\w+)$", section("Warnings"), re.MULTILINE))


def nodes_of(node, path=()):
    """Each mapping within the document, with the keys that lead to it."""
    if isinstance(node, dict):
        yield path, node
    children = node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else []
    for key, child in children:
        yield from nodes_of(child, (*path, key))


def choices_of(schema):
    """The alternatives of a schema, with nested ones flattened."""
    nested = schema.get("anyOf", []) + schema.get("oneOf", [])
    return [choice for each in nested for choice in choices_of(each)] or [schema]


class Generators(unittest.TestCase):
    """What generators of clients, such as openapi-python-client, need of the document."""

    def test_every_object_has_a_name_for_its_class(self):
        for path, node in nodes_of(DOCUMENT):
            kind = node.get("type")
            if kind == "object":
                self.assertEqual(path[:-1], ("components", "schemas"), path)
            elif isinstance(kind, list):
                self.assertFalse({"object", "array"} & set(kind), path)

    def test_no_choice_is_between_two_kinds_of_array(self):
        """A client tells the choices apart by their types alone."""
        for path, node in nodes_of(SPEC):
            self.assertLessEqual([choice.get("type") for choice in choices_of(node)].count("array"), 1, path)

    def test_no_parameter_has_a_default(self):
        """A client would send it, and a field that is in the body too is refused."""
        for path, method in product(SERVER["forms"], ["get", "post"]):
            for parameter in query_parameters(path, method):
                self.assertNotIn("default", parameter["schema"], parameter["name"])
