"""The real server, for the length of a `with` block."""

import json
import os
import shlex
import subprocess
import urllib.error
import urllib.request
from contextlib import contextmanager


@contextmanager
def running_server():
    """Starts the command in $TEST_SERVER and yields its HOST:PORT. It must then end with status 0."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BERNOULLI_")}
    command = [*shlex.split(os.environ["TEST_SERVER"]), "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment) as server:
        try:
            first_line = server.stderr.readline()
            assert first_line.startswith("listening on http://"), first_line
            yield first_line.strip().removeprefix("listening on http://")
        finally:
            server.terminate()
            try:
                output = server.communicate(timeout=60)[1]
            finally:
                server.kill()
    assert server.returncode == 0, f"the server ended with status {server.returncode}:\n{output}"


def send(address, method, path, body=None, content_type="application/json"):
    """Gives the status, the headers and the text of the reply. A body that is not a string is sent as JSON."""
    data = None if body is None else (body if isinstance(body, str) else json.dumps(body)).encode()
    request = urllib.request.Request(f"http://{address}{path}", data, {"Content-Type": content_type}, method=method)
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.headers, response.read().decode()
