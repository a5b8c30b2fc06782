"""Validates the replies that the API tests logged against openapi.yaml.

usage: check_exchanges.py LOG...
"""

import json
import sys
from pathlib import Path

from spec import reply_faults


def distinct_exchanges(logs):
    found = {}
    for log in logs:
        for line in Path(log).read_bytes().splitlines():
            # A request may hold any bytes. A reply that does is caught when it is encoded again.
            exchange = json.loads(line.decode(errors="surrogateescape"))
            found.setdefault((exchange["method"], exchange["path"].partition("?")[0], exchange["reply"]), exchange)
    return list(found.values())


def faults(exchange):
    try:
        exchange["reply"].encode()
    except UnicodeError:
        return ["the reply is not UTF-8"]
    return reply_faults(*(exchange[key] for key in ("method", "path", "status", "content_type", "reply")))


def main(logs):
    exchanges = distinct_exchanges(logs)
    first_request = {fault: exchange["request"] for exchange in reversed(exchanges) for fault in faults(exchange)}
    for fault, request in first_request.items():
        print(f"not as openapi.yaml says: {fault}\n  in the reply to {request!a}")
    print(f"{len(exchanges)} distinct replies checked against openapi.yaml: {len(first_request)} faults")
    return 1 if first_request or not exchanges else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
