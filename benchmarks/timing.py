"""Clocks for `speed.py`. Each gives CPU time beside elapsed time, since other work disturbs that less."""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple


class Took(NamedTuple):
    elapsed: float
    cpu: float  # of a process and its children
    megabytes: float = 0  # the most that one of those held, and on Linux no less than this process has held

    def __str__(self) -> str:
        return f"{_duration(self.elapsed)} ({_duration(self.cpu)} CPU)"

    def then(self, other: "Took") -> "Took":
        return Took(self.elapsed + other.elapsed, self.cpu + other.cpu, max(self.megabytes, other.megabytes))

    def over(self, other: "Took") -> str:
        return f"{self.elapsed / other.elapsed:.2f}× ({self.cpu / other.cpu:.2f}× CPU)"


def _duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 3 else f"{seconds * 1000:.{int(seconds < 0.1)}f} ms"


def median(times: Iterable[Took]) -> Took:
    return Took(*map(statistics.median, zip(*times, strict=True)))


def spread(times: Sequence[Took]) -> str:
    return f"{median(times)}, the median of {len(times)} from {_duration(min(times)[0])} to {_duration(max(times)[0])}"


def p95(times: Iterable[Took]) -> Took:
    return Took(*(statistics.quantiles(column, n=20, method="inclusive")[-1] for column in zip(*times, strict=True)))


def timed(action: Callable[[], Any]) -> tuple[Took, Any]:
    began, cpu = time.perf_counter(), time.process_time()
    result = action()
    return Took(time.perf_counter() - began, time.process_time() - cpu), result


def expect(what: str, found: object, wanted: object) -> None:
    """The time of a wrong answer is no figure."""
    if found != wanted:
        raise SystemExit(f"Wrong answer for {what}: {found!r}, not {wanted!r}.")


class Process:
    def __init__(self, command: Sequence[object], variables: Mapping[str, str]) -> None:
        self._errors = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self._began, pipe = time.perf_counter(), subprocess.PIPE
        self._process = subprocess.Popen(
            list(map(str, command)), stdin=pipe, stdout=pipe, stderr=self._errors, env=variables, cwd=variables["HOME"]
        )

    def finish(self, despite: str | None = None) -> tuple[Took, str]:
        output = self._process.stdout.read().decode()
        took = self._reap()
        if self._process.returncode and not (despite and despite in " ".join(output.split())):
            self._fail(output)
        return took, output

    def kill(self) -> Took:
        os.kill(self._process.pid, 9)
        return self._reap()

    def cpu_so_far(self) -> float:
        """With that of its children. Only Linux tells."""
        if not (threads := list(Path(f"/proc/{self._process.pid}/task").glob("*"))):
            return float("nan")
        children = [child for thread in threads for child in (thread / "children").read_text().split()]
        stats = (Path(f"/proc/{pid}/stat").read_text() for pid in (self._process.pid, *children))
        ticks = (tick for stat in stats for tick in stat.rpartition(")")[2].split()[11:15])
        return sum(map(float, ticks)) / os.sysconf("SC_CLK_TCK")

    def _reap(self) -> Took:
        _, status, usage = os.wait4(self._process.pid, 0)
        self._process.returncode = os.waitstatus_to_exitcode(status)
        megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
        return Took(time.perf_counter() - self._began, usage.ru_utime + usage.ru_stime, megabytes)

    def _fail(self, output: str = "") -> None:
        self._errors.seek(0)
        raise SystemExit(f"{' '.join(self._process.args)} failed:\n{output[-2000:]}{self._errors.read()[-2000:]}")


class Server(Process):
    """An MCP client of a few lines, so that no library's own start is timed."""

    def greet(self) -> None:
        client = {"name": "benchmark", "version": "1"}
        self.ask("initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        self._send(method="notifications/initialized")

    def call(self, tool: str, **arguments: object) -> Any:
        return self.ask("tools/call", name=tool, arguments=arguments)["structuredContent"]

    def ask(self, method: str, **params: object) -> Any:
        self._send(id=(number := time.monotonic_ns() % 10**9), method=method, params=params)
        for line in self._process.stdout:
            if (reply := json.loads(line)).get("id") == number:
                expect(method, reply.get("error"), None)
                return reply["result"]
        return self._fail()

    def _send(self, **message: object) -> None:
        self._process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self._process.stdin.flush()
