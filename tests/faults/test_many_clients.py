"""Real clients on HTTP and stdio read and write, while notes are edited and the watcher and the jobs run."""

import asyncio
import json
import os
import shutil
import statistics
import time
from collections import defaultdict
from contextlib import asynccontextmanager
from itertools import count
from pathlib import Path
from random import Random
from threading import Thread

from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

from erstwhile import Vault
from erstwhile.core.settings.schedules import JOBS
from forks import SEED, SOAK, memory_of, on_linux, sized
from http_server import serving
from stdio_server import Agent, command
from store_files import run_sql, store_of

pytestmark = on_linux

OVER_HTTP, OVER_STDIO = sized((3, 1), (8, 8))
SECONDS, PAUSE = sized((5, 0.4), (600, 3.0))
TOKEN = "the-token-of-all-these-clients"
MOST_GROWTH = 10_000_000  # bytes of one server, in the second half: SQLite's caches fill as the store grows


class Crowd:
    def __init__(self, notes):
        self.notes, self.everyone = notes, asyncio.Barrier(OVER_HTTP + OVER_STDIO + 2)
        self.remembered, self.written, self.edited = set(), defaultdict(list), None
        self.failures, self.seconds, self.memory = [], [], defaultdict(list)

    async def rounds(self, pause):
        await self.everyone.wait()
        end = time.monotonic() + SECONDS
        for number in count():
            if time.monotonic() > end:
                break
            yield number
            await asyncio.sleep(pause())
        await self.everyone.wait()

    async def client(self, name, connecting):
        random = Random(f"{name} {SEED}")
        async with connecting as agent:
            async for number in self.rounds(lambda: random.uniform(0, 2 * PAUSE)):
                await self.call(agent, *_request(name, number, random))

    async def call(self, agent, tool, arguments):
        began = time.monotonic()
        result = await agent.session.call_tool(tool, arguments)
        self.seconds.append(time.monotonic() - began)
        text = result.content[0].text
        if result.is_error or "Recent edits are missing" in text:
            self.failures.append(f"{tool}: {text}")
        elif tool == "remember":
            self.remembered.add(json.loads(text)["id"])
        elif tool == "write_note":
            self.written[arguments["path"]].append(arguments["content"])

    async def editor(self):
        async for number in self.rounds(lambda: 2 * PAUSE):
            draft, self.edited = self.notes.path / ".draft", str(number)
            draft.write_text(f"round:: {number}\n")
            draft.replace(self.notes.path / "Busy.md")

    async def gauge(self):
        async for _ in self.rounds(lambda: PAUSE):
            for pid in _servers_of(self.notes):
                self.memory[pid].append(memory_of(pid, "RssAnon"))  # the system takes back mapped files at will

    async def run(self, server, log):
        async with asyncio.TaskGroup() as tasks:
            for number in range(OVER_HTTP + OVER_STDIO):
                connecting = server.agent(TOKEN) if number < OVER_HTTP else _over_stdio(self.notes, log)
                tasks.create_task(self.client(f"Client {number}", connecting))
            tasks.create_task(self.editor())
            tasks.create_task(self.gauge())


def _request(name, number, random):
    if number % 6 == 0:
        value = {"subject": name, "predicate": "step", "object": f"step {number}"}
        return "remember", {"fact": f"{name} is at step {number}", "provenance": "a call", **value}
    if number % 6 == 3:  # four clients share each note, so that a write could undo another's
        path, line = f"Log {random.randrange(4)}.md", f"- entry:: {name} at {number}."
        return "write_note", {"path": path, "section": "Entries", "content": line}
    return random.choice(
        [
            ("facts", {"subject": "Busy"}),
            ("timeline", {"subject": name}),
            ("entity", {"name": name}),
            ("search", {"query": "entry step"}),
            ("recall", {"entity": name}),
            ("contradictions", {}),
            ("health", {}),
        ]
    )


@asynccontextmanager
async def _over_stdio(notes, log):
    program, *arguments = *command(notes), "--surface", "full"
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
    async with stdio_client(server, errlog=log) as streams, ClientSession(*streams) as session:
        yield Agent(session, await session.initialize())


def _children_of(pid):
    return [child for file in Path(f"/proc/{pid}/task").glob("*/children") for child in file.read_text().split()]


def _servers_of(notes):
    """Each with the child process that indexes for it."""
    servers = [
        pid for pid in _children_of("self") if os.fsencode(notes.path) in Path(f"/proc/{pid}/cmdline").read_bytes()
    ]
    return [pid for server in servers for pid in (server, *_children_of(server)[:1])]


def _growth(samples):
    tenth = max(len(samples) // 10, 1)
    return statistics.median(samples[-tenth:]) - statistics.median(samples[len(samples) // 2 :][:tenth])


def _check_writes(crowd):
    with Vault(crowd.notes.path) as vault:
        vault.index(allow_empty=True)
        recalled = vault.recall(include_expired=True, limit=10**6).facts
        assert {fact.fact_id for fact in recalled if not fact.extracted} == crowd.remembered != set()
        assert [fact.object for fact in vault.facts("Busy")] == [crowd.edited]
        for path, lines in crowd.written.items():
            entries = [line for line in (vault.path / path).read_text().splitlines() if line.startswith("-")]
            assert sorted(entries) == sorted(lines)
        return vault.health()


def test_no_write_is_lost_no_call_fails_and_no_server_grows(notes, tmp_path):
    schedules = "".join(f'{job} = "every minute"\n' for job in JOBS)
    notes.write({"erstwhile.toml": f"[jobs]\n{schedules}", "Busy.md": "round:: none\n"})
    notes.close()
    crowd, complaints, cpu = Crowd(notes), [], sum(os.times()[:4])
    with serving(notes, "--surface", "full", ERSTWHILE_TOKEN=TOKEN) as server, (tmp_path / "stderr").open("w") as log:
        reader = Thread(target=complaints.extend, args=[server.process.stderr])
        reader.start()
        asyncio.run(crowd.run(server, log))
        server.process.terminate()
        reader.join()
    growth = [_growth(samples) for samples in crowd.memory.values()]
    print(
        f"\n{len(crowd.seconds)} calls, {len(crowd.failures)} failed; {len(crowd.remembered)} memories and "
        f"{sum(map(len, crowd.written.values()))} lines written; a call: median {statistics.median(crowd.seconds):.2f} "
        f"s, most {max(crowd.seconds):.1f} s; {sum(os.times()[:4]) - cpu:.0f} s of CPU; each process, in MB now and "
        f"grown in the second half: {[(s[-1] // 10**6, round(_growth(s) / 1e6, 1)) for s in crowd.memory.values()]}"
    )
    assert (crowd.failures, complaints, (tmp_path / "stderr").read_text()) == ([], [], "")
    assert run_sql(store_of(notes), "PRAGMA integrity_check") == "ok"
    jobs = _check_writes(crowd).jobs
    shutil.rmtree(store_of(notes).parent)
    _check_writes(crowd)
    assert len(growth) == 2 * (OVER_STDIO + 1)
    if SOAK:  # in a few seconds, a server is still warming up
        assert [job.name for job in jobs if job.name in JOBS and (job.failed or not job.last_run)] == []
        assert max(growth) < MOST_GROWTH
