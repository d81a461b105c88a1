"""The rows of `speed.py` that set Erstwhile beside another program."""

import re
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random

from bench import ERSTWHILE, Bench, Indexed
from peers import BasicMemory
from timing import Process, Server, Took, expect, median, p95, spread, timed

_RUNS = 5
_EMPTY_SERVER = "from fastmcp import FastMCP; FastMCP('empty').run('stdio', show_banner=False)"
# As a server indexes, up to the moment at which it lets its replies go.
_UNTIL_FIELDS = """
import sys
from erstwhile import Vault
def follow(stage, done, total):
    if stage.startswith("Reading prose"):
        sys.exit()
Vault(sys.argv[1]).index(finish=False, progress=follow)
sys.exit("No prose was deferred, so fields cannot be timed alone. Use more notes.")
"""


def first(bench: Bench) -> Iterator[str]:
    corpus = bench.corpus
    ours, theirs = _by_turns(lambda: bench.index(*bench.corpus_copy()).took, bench.fresh_mneme)
    sizes = f"{corpus.took.megabytes:.0f} MB, store {corpus.megabytes:.0f} MB"
    yield f"Erstwhile, {corpus.notes:,} notes: {spread(ours)}, {sizes}"
    yield f"mneme: {spread(theirs)}. Erstwhile takes {median(ours).over(median(theirs))}"


def basic_memory(bench: Bench) -> Iterator[str]:
    before = bench.index(*bench.corpus_copy()).took
    theirs, notes = BasicMemory(bench.options.peers, bench.corpus.folder, bench.variables).index()
    ours = [bench.corpus.took, before, bench.index(*bench.corpus_copy()).took]
    yield f"Erstwhile, {bench.corpus.notes:,} notes: {spread(ours)}"
    yield f"Basic Memory, {notes:,} notes: {theirs}. It takes {theirs.over(median(ours))}"


def fields(bench: Bench) -> Iterator[str]:
    copies = [bench.corpus_copy() for _ in range(_RUNS)]
    (folder, known), unread = copies[0], (folder for folder, _ in copies)
    ours, theirs = _by_turns(
        lambda: Process([sys.executable, "-c", _UNTIL_FIELDS, next(unread)], bench.variables).finish()[0],
        bench.fresh_mneme,
    )
    with Indexed(folder, 0, ours[0], known).open() as early, bench.corpus.open() as whole:
        for query, _ in _queries(folder, 20):
            expect(f"whether “{query}” is found", bool(early.search(query)), bool(whole.search(query)))
        stated = (fact for fact in whole.facts() if fact.sources[0].extractor == "fields")
        lines = {(fact.sources[0].path, fact.sources[0].lines) for fact in stated}
        read = {(source.path, source.lines) for fact in early.facts(history=True) for source in fact.sources}
    share = f"{len(lines & read):,} of the {len(lines):,} lines that give field facts in the end"
    yield f"Erstwhile: {spread(ours)}, with {share}"
    yield f"mneme: {spread(theirs)}. Erstwhile takes {median(ours).over(median(theirs))}"


def unchanged(bench: Bench) -> Iterator[str]:
    def index_again() -> Took:
        took, report = bench.run("index", bench.corpus.folder)
        expect("the notes that changed", report["added"] + report["edited"], 0)
        return took

    ours, theirs = _by_turns(index_again, bench.mneme.index)
    yield f"Erstwhile: {spread(ours)}. mneme: {spread(theirs)}, which is {median(theirs).over(median(ours))}"


def search(bench: Bench) -> Iterator[str]:
    queries, sources = zip(*_queries(bench.corpus.folder, 200), strict=True)
    with bench.corpus.open() as vault:
        found = [timed(partial(vault.search, query, method="keyword")) for query in queries]
    results = {"Erstwhile": [(took, [hit.path for hit in hits]) for took, hits in found]}
    results["mneme"] = bench.mneme.search(list(queries))
    slow = {name: p95(took for took, _ in each) for name, each in results.items()}
    for name, each in results.items():
        right = sum(source in paths for source, (_, paths) in zip(sources, each, strict=True))
        expect(f"whether {name} finds anything", right > 0, True)
        usual = median(took for took, _ in each)
        yield f"{name}: p95 {slow[name]}, median {usual}; the query's own note is a hit for {right} of {len(each)}"
    yield f"Erstwhile takes {slow['Erstwhile'].over(slow['mneme'])}"


def start(bench: Bench) -> Iterator[str]:
    def until_listed(*command: object) -> tuple[Took, set[str]]:
        server = Server(command, bench.variables)
        try:
            server.greet()
            names = {tool["name"] for tool in server.ask("tools/list")["tools"]}
        finally:
            took = server.kill()
        return took, names

    ours, empty = [], []
    for _ in range(_RUNS + 1):
        ours.append(until_listed(*ERSTWHILE, "serve", "--vault", bench.corpus.folder))
        empty.append(until_listed(sys.executable, "-c", _EMPTY_SERVER))
        expect("the tools", ("facts" in ours[-1][1], empty[-1][1]), (True, set()))
    own, bare = (median(took for took, _ in runs[1:]) for runs in (ours, empty))
    yield f"Erstwhile: {own}. An empty FastMCP server: {bare}. Erstwhile takes {own.over(bare)}"


def command(bench: Bench) -> Iterator[str]:
    with bench.corpus.open() as vault:
        facts = Random(0).choices(vault.facts(), k=2 * _RUNS)
    runs = [bench.run("facts", "--vault", bench.corpus.folder, "--subject", fact.subject) for fact in facts]
    for fact, (_, reply) in zip(facts, runs, strict=True):
        expect(f"whether {fact.subject} has {fact.id}", fact.id in [each["id"] for each in reply["facts"]], True)
    yield f"erstwhile facts, {bench.corpus.notes:,} notes: {median(took for took, _ in runs)}"


def _by_turns(ours: Callable[[], Took], theirs: Callable[[], Took]) -> tuple[list[Took], list[Took]]:
    """A shared machine's speed drifts, and both must meet the same."""
    pairs = [(ours(), theirs()) for _ in range(_RUNS)]
    return [own for own, _ in pairs], [other for _, other in pairs]


def _queries(folder: Path, count: int) -> list[tuple[str, str]]:
    """Two to five words from a random line of a random note, and that note."""
    chance, files, queries = Random(0), sorted(folder.rglob("*.md")), []
    for file in chance.choices(files, k=count * 5):
        lines = (re.findall(r"[^\W\d_]+", line.lower()) for line in file.read_text("utf-8", "replace").split("\n"))
        if long := [words for words in lines if len(words) >= 5]:
            words = chance.sample(chance.choice(long), chance.randint(2, 5))
            queries.append((" ".join(words), file.relative_to(folder).as_posix()))
    return queries[:count]
