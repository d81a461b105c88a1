"""Client processes remember facts at once, beside a busy indexer. Exits with 1 if any is lost or fails."""

import argparse
import asyncio
import json
import multiprocessing
import os
import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from erstwhile import ErstwhileError, Vault


def facts_of(client, count):
    """Every other one is a value that supersedes the client's last."""
    for number in range(count):
        stated = {"predicate": "step", "object": f"step {number}"} if number % 2 else {}
        yield {
            "fact": f"Client {client} saw thing {number}",
            "provenance": "benchmark",
            "entity": f"c{client}",
        } | stated


def through_python(folder, client, count):
    with Vault(folder) as vault:
        for fact in facts_of(client, count):
            began = time.monotonic()
            try:
                made = vault.remember(**fact, wait=10)
                yield made.id, None, "It is saved" in made.status_text, time.monotonic() - began
            except ErstwhileError as error:
                yield None, str(error), False, time.monotonic() - began


def through_mcp(folder, client, count):
    from mcp import ClientSession, StdioServerParameters
    from mcp.client.stdio import stdio_client

    async def run():
        arguments, outcomes = ["-m", "erstwhile", "serve", "--vault", str(folder)], []
        server = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        async with stdio_client(server) as streams, ClientSession(*streams) as session:
            await session.initialize()
            for fact in facts_of(client, count):
                began = time.monotonic()
                reply = json.loads((await session.call_tool("remember", fact)).content[0].text)
                is_late = "It is saved" in reply.get("status_text", "")
                outcomes.append((reply.get("id"), reply.get("message"), is_late, time.monotonic() - began))
        return outcomes

    return asyncio.run(run())


def client(through, *task):
    return list((through_mcp if through == "mcp" else through_python)(*task))


def keep_indexing(folder, stop):
    with Vault(folder) as vault:
        for number in range(sys.maxsize):
            (folder / "Busy.md").write_text(f"round:: {number}\n")
            vault.index()
            if stop.wait(0.2):
                return


def remembered_in(folder):
    with Vault(folder) as vault:
        vault.index(allow_empty=True)
        return {fact.fact_id for fact in vault.recall(include_expired=True, limit=10**6).facts if not fact.extracted}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clients", type=int, default=8)
    parser.add_argument("--facts", type=int, default=200)
    parser.add_argument("--through", choices=("python", "mcp"), default="python")
    asked, context = parser.parse_args(), multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ERSTWHILE_DATA"] = str(Path(scratch, "data"))
        (folder := Path(scratch, "vault")).mkdir()
        began, stop = time.monotonic(), context.Event()
        indexer = context.Process(target=keep_indexing, args=(folder, stop))
        indexer.start()
        with context.Pool(asked.clients) as pool:
            tasks = [(asked.through, folder, number, asked.facts) for number in range(asked.clients)]
            outcomes = [outcome for each in pool.starmap(client, tasks, chunksize=1) for outcome in each]
        stop.set()
        indexer.join()
        took, cpu = time.monotonic() - began, sum(os.times()[2:4])
        ids, errors, late, seconds = zip(*outcomes, strict=True)
        recalled = set(ids) & remembered_in(folder)
        size = sum(file.stat().st_size for file in (folder / ".erstwhile").iterdir())
        shutil.rmtree(folder / ".erstwhile")
        with Vault(folder) as vault:
            vault.index(allow_empty=True)  # from the notes alone, and not from a backup
        rebuilt = set(ids) & remembered_in(folder)
    failures = [*filter(None, errors), *["The indexer failed."] * bool(indexer.exitcode)]
    middle = statistics.median(seconds)
    print(f"{len(recalled)} of {len(ids)} recalled, {len(failures)} errors, {len(rebuilt)} after deleting the store")
    print(f"{sum(late)} replies came before their fact was indexed; the store is {size / 1e6:.1f} MB")
    print(f"{took:.0f} s, {cpu:.0f} s of CPU; a call: median {middle:.2f} s, most {max(seconds):.1f} s")
    print(*set(failures), sep="\n", end="")
    return int(bool(failures) or not len(recalled) == len(rebuilt) == len(ids))


if __name__ == "__main__":
    sys.exit(main())
