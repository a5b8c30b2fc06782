"""openapi.yaml, and what it has against a reply."""

import json
from functools import reduce
from pathlib import Path
from urllib.parse import unquote

import jsonschema
import yaml

ROOT = Path(__file__).resolve().parents[2]
LONGEST_LIST = 12  # of a longer one, only the two ends are validated


def inlined(node, document):
    """`node` with each $ref replaced by what it names."""
    if isinstance(node, list):
        return [inlined(item, document) for item in node]
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return inlined(reduce(dict.__getitem__, node["$ref"].split("/")[1:], document), document)
    return {key: inlined(value, document) for key, value in node.items()}


DOCUMENT = yaml.load((ROOT / "openapi.yaml").read_text(), yaml.CSafeLoader)
SPEC = inlined(DOCUMENT, DOCUMENT)
SCHEMAS = SPEC["components"]["schemas"]


def shortened(value):
    if isinstance(value, dict):
        return {key: shortened(item) for key, item in value.items()}
    if not isinstance(value, list):
        return value
    ends = value if len(value) <= LONGEST_LIST else value[: LONGEST_LIST // 2] + value[-LONGEST_LIST // 2 :]
    return [shortened(item) for item in ends]


def explained(error):
    """Where there is a choice of schemas, the complaints are those of the one that comes closest."""
    if not error.context:
        return [f"/{'/'.join(map(str, error.absolute_path))}: {error.message[:200]}"]
    choices = {}
    for cause in error.context:
        choices.setdefault(cause.relative_schema_path[0], []).extend(explained(cause))
    return min(choices.values(), key=len)


def schema_faults(schema, value):
    errors = jsonschema.Draft202012Validator(schema).iter_errors(shortened(value))
    return [complaint for error in errors for complaint in explained(error)]


def unique_members(pairs):
    members = dict(pairs)
    if len(members) < len(pairs):
        raise ValueError(f"a key is repeated in {[key for key, _ in pairs]}")
    return members


def no_constant(word):
    raise ValueError(f"{word} is not JSON")


def reply_faults(method, target, status, content_type, text):
    """The ways in which a JSON reply departs from openapi.yaml. A route that it lacks must give a problem."""
    operation = SPEC["paths"].get(unquote(target.partition("?")[0]), {}).get(method.lower())
    refused = SPEC["components"]["responses"]["Refused"]
    responses = operation["responses"] if operation else {"4XX": refused, "503": refused}
    response = responses.get(str(status)) or responses.get(f"{status // 100}XX", {})
    media = response.get("content", {}).get(content_type.partition(";")[0])
    if not media:
        return [f"status {status} with {content_type} is not described"]
    try:
        value = json.loads(text, object_pairs_hook=unique_members, parse_constant=no_constant)
    except ValueError as error:
        return [str(error)]
    return schema_faults(media["schema"], value)
