"""Starts the servers on one core, and measures them from another."""

import http.client
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from workloads import Request

HERE = Path(__file__).parent
HOST = "127.0.0.1"
SLOW_SECONDS = 0.02  # too few of these fit in a second to be counted, so each is timed alone
SMALL_BYTES = 4096

Workload = Callable[[], Request]


class BenchError(Exception):
    """A measurement that could not be made."""


def exchange(port: int, request: Request) -> tuple[float, int]:
    """The seconds from the first byte sent to the last received, and the bytes of the reply."""
    pieces, buffer, received = request.pieces(), bytearray(1 << 20), 0
    headers = request.headers() | {"Content-Length": str(sum(map(len, pieces)))}
    connection = http.client.HTTPConnection(HOST, port, timeout=120)
    try:
        connection.connect()
        start = time.perf_counter()
        connection.request("POST" if request.body else "GET", request.path, pieces, headers)
        response = connection.getresponse()
        if response.status != 200:
            raise BenchError(f"status {response.status}: {response.read(300)!r}")
        while length := response.readinto(buffer):
            received += length
        return time.perf_counter() - start, received
    finally:
        connection.close()


def under_load(port: int, request: Request, connections: int) -> float:
    """The seconds for each reply, over one second of wrk."""
    command = ["wrk", "-t1", f"-c{connections}", "-d1s", "-s", str(HERE / "load.lua")]
    command += [f"--header={name}: {value}" for name, value in request.headers().items()]
    with tempfile.NamedTemporaryFile() as body:
        Path(body.name).write_bytes(request.body)
        command += [f"http://{HOST}:{port}{request.path}", *(["--", body.name] if request.body else [])]
        output = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    replies, microseconds, failures = map(float, output.splitlines()[-1].split())
    if failures or not replies:
        raise BenchError(f"{failures:.0f} failures and {replies:.0f} replies under load")
    return microseconds / 1e6 / replies


def one_round(port: int, request: Request) -> float:
    seconds, reply_bytes = min(exchange(port, request) for _ in range(2))
    if seconds > SLOW_SECONDS:
        return seconds
    return under_load(port, request, 32 if max(len(request.body), reply_bytes) < SMALL_BYTES else 2)


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def wait_until_listening(process: subprocess.Popen[bytes], port: int) -> bool:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex((HOST, port)) == 0:
                return True
        time.sleep(0.05)
    return False


class Rig(ExitStack):
    """Starts each server when it is first needed, and stops them all on exit."""

    def __init__(self, server: Path, tools: Path, rscript: Path, rounds: int) -> None:
        super().__init__()
        cores = sorted(os.sched_getaffinity(0))
        if len(cores) < 2:
            raise BenchError("two cores are needed: one for the server and one for the client")
        os.sched_setaffinity(0, {cores[1]})
        self.on_server_core = ["taskset", "-c", str(cores[0])]
        self.tools, self.rounds = tools, rounds
        peers = HERE / "peers"
        self.commands: dict[str, list[str | Path]] = {  # each takes a port
            "ours": [server, "--port"],
            "floor": [tools / "floor"],
            "Node": ["node", peers / "peer.cjs"],
            "Bun": [tools / "node_modules/.bin/bun", peers / "peer.cjs"],
            "Python": [sys.executable, peers / "peer.py"],
            "Python, whole": [sys.executable, peers / "peer.py", "--whole"],
            "R": [rscript, peers / "peer.R"],
        }
        self.ports: dict[str, int] = {}
        self.timings: dict[tuple[tuple[str, ...], Workload], dict[str, float]] = {}
        self.latest: dict[Workload, Request] = {}

    @contextmanager
    def running(self, server: str) -> Iterator[tuple[int, int]]:
        """A new process of the server: its id and its port."""
        port = free_port()
        command = [*self.on_server_core, *self.commands[server], str(port)]
        environment = os.environ | {"NODE_PATH": str((self.tools / "node_modules").resolve())}
        with (
            tempfile.TemporaryFile() as log,
            subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process,
        ):
            try:
                if not wait_until_listening(process, port):
                    log.seek(0)
                    raise BenchError(f"{server} did not start: {log.read().decode(errors='replace')}")
                yield process.pid, port
            finally:
                process.kill()

    def request_of(self, workload: Workload) -> Request:
        if workload not in self.latest:
            self.latest = {workload: workload()}
        return self.latest[workload]

    def port_of(self, server: str) -> int:
        if server not in self.ports:
            _, self.ports[server] = self.enter_context(self.running(server))
        return self.ports[server]

    def seconds_in_turns(self, targets: list[tuple[int, Request]]) -> list[float]:
        """For each request to its port, in its best round. They take turns, so that a slow spell hits all."""
        for port, request in targets:
            exchange(port, request)  # to warm up
        rounds = [[one_round(port, request) for port, request in targets] for _ in range(self.rounds)]
        return [min(times) for times in zip(*rounds, strict=True)]

    def seconds(self, servers: tuple[str, ...], workload: Workload) -> dict[str, float]:
        if (servers, workload) not in self.timings:
            targets = [(self.port_of(server), self.request_of(workload)) for server in servers]
            self.timings[servers, workload] = dict(zip(servers, self.seconds_in_turns(targets), strict=True))
        return self.timings[servers, workload]

    def peak_bytes(self, workload: Workload) -> int:
        """The most resident memory of a new server that answers this one request."""
        with self.running("ours") as (pid, port):
            exchange(port, self.request_of(workload))
            (kibibytes,) = re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        return int(kibibytes) * 1024

    def engine_seconds(self, engine: str, workload: Workload, keys: tuple[str, ...]) -> float:
        request = self.request_of(workload)
        suffix = ".csv.gz" if request.gzipped else ".csv" if request.content_type == "text/csv" else ".jsonl"
        with tempfile.NamedTemporaryFile(suffix=suffix) as file:
            Path(file.name).write_bytes(request.body)
            command = [*self.on_server_core, sys.executable, str(HERE / "peers/engines.py"), engine, file.name, *keys]
            return float(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)

    def library_seconds(self, *arguments: object, stdin: bytes = b"") -> float:
        command = [*self.on_server_core, str(self.tools / "library"), *map(str, arguments)]
        return float(subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout)
