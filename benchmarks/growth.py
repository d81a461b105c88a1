"""The rows of `speed.py` that show how Erstwhile's own times grow."""

import time
from collections.abc import Callable, Iterator
from datetime import UTC, date, datetime, timedelta
from functools import partial
from pathlib import Path
from random import Random

from bench import ERSTWHILE, Bench, Indexed
from timing import Server, Took, expect, median, p95, timed

from erstwhile import Vault

_ASKED = 100
_PAGE = 20
_EDITS = 15
_EDITED_AMONG = 10_000
_EPOCH = datetime(2020, 1, 1, tzinfo=UTC)


def indexing(bench: Bench) -> Iterator[str]:
    small, large = (bench.generated(notes) for notes in (bench.options.large // 10, bench.options.large))
    for each in (small, large):
        yield f"{each.notes:,} notes: {each.took}, {each.took.megabytes:.0f} MB, store {each.megabytes:.0f} MB"
    yield f"Ten times the notes take {large.took.over(small.took)}"


def queries(bench: Bench) -> Iterator[str]:
    small, large = (_query_times(bench.generated(notes)) for notes in (bench.options.notes, bench.options.large))
    with bench.generated(bench.options.large).open() as vault, vault._context.database.reading() as db:
        claims = db.execute("SELECT count(*) FROM claims").get
    yield f"p95 at {bench.options.notes:,} notes, and at {bench.options.large:,} with {claims:,} claims"
    for name in small:
        yield f"{name}: {small[name]}, {large[name]}: {large[name].over(small[name])}"


def _query_times(indexed: Indexed) -> dict[str, Took]:
    known, times = indexed.known, {}
    asked = Random(0).choices([answer for answer in known.answers if answer.as_of is None], k=_ASKED)
    facts_in: dict[str, Callable] = {
        "facts": list,
        "timeline": lambda entries: [entry.fact for entry in entries if entry.fact],
        "entity": lambda entity: entity.facts,
    }
    with indexed.open() as vault:
        earlier = datetime.now(UTC)
        (indexed.folder / "Later.md").write_text(f"checked:: {earlier.timestamp()}", "utf-8")  # which makes it the past
        vault.index()
        for name, facts_of in facts_in.items():
            for label, known_at in ((name, None), (f"{name} with known_at", earlier)):
                runs = [timed(partial(getattr(vault, name), a.subject, known_at=known_at)) for a in asked]
                for answer, (_, reply) in zip(asked, runs, strict=True):
                    own = (f for f in facts_of(reply) if (f.subject, f.predicate) == (answer.subject, answer.predicate))
                    expect(f"{label} of {answer}", [f.object for f in own if f.state == "current"], [answer.object])
                times[label] = p95(took for took, _ in runs)
        runs = [timed(partial(vault.contradictions, limit=_PAGE, offset=n % 5 * _PAGE)) for n in range(_ASKED)]
    expect("the number of contradictions", {page.total for _, page in runs}, {len(known.stale)})
    expect("their subjects", {(c.subject, c.predicate) for _, page in runs for c in page} - set(known.stale), set())
    return times | {f"a page of {_PAGE} contradictions": p95(took for took, _ in runs)}


def edit(bench: Bench) -> Iterator[str]:
    indexed, times = bench.generated(min(_EDITED_AMONG, bench.options.large)), []
    server = Server([*ERSTWHILE, "serve", "--vault", indexed.folder, "--surface", "full"], bench.variables)
    try:
        server.greet()
        while any(job.get("next_run") and not job.get("last_run") for job in server.call("health")["jobs"]):
            time.sleep(3)  # a new store has all its daily jobs due
        for number, service in enumerate(Random(0).choices(indexed.known.services, k=_EDITS)):
            began, cpu = time.perf_counter(), server.cpu_so_far()
            with (indexed.folder / "services" / f"{service}.md").open("a", encoding="utf-8") as note:
                note.write(f"\npager {chr(ord('a') + number)}:: line {number}\n")
            reply = server.call("facts", subject=service, predicate=f"pager_{chr(ord('a') + number)}")
            times.append(Took(time.perf_counter() - began, server.cpu_so_far() - cpu))
            expect(f"the edit of {service}", [fact["object"] for fact in reply["facts"]], [f"line {number}"])
            time.sleep(1)
    finally:
        server.kill()
    yield f"{indexed.notes:,} notes: median {median(times)}, p95 {p95(times)}"


def jobs(bench: Bench) -> Iterator[str]:
    """After the other rows on these vaults, since it optimises their stores and leaves no job due."""
    times = []
    for indexed in (bench.generated(notes) for notes in (bench.options.large // 10, bench.options.large)):
        took, reply = bench.run("consolidate", "--vault", indexed.folder)
        ran = {job["name"]: job for job in reply["jobs"]}
        expect("the jobs that failed", [name for name, job in ran.items() if job["failed"]], [])
        contradictions = ran["digest"]["result"].rpartition("New contradictions: ")[2]
        expect("the digest's contradictions", contradictions, f"{len(indexed.known.stale):,}.")
        each = ", ".join(f"{name} {job['seconds']:.1f} s" for name, job in ran.items())
        yield f"{indexed.notes:,} notes: {took}, {took.megabytes:.0f} MB; {each}"
        times.append(took)
    yield f"Ten times the notes take {times[1].over(times[0])}"


def values(bench: Bench) -> Iterator[str]:
    return _tenfold(bench, _many_values, 10_000, "values")


def revisions(bench: Bench) -> Iterator[str]:
    return _tenfold(bench, _many_edits, 1_000, "edits")


def long_note(bench: Bench) -> Iterator[str]:
    return _tenfold(bench, _long_list, 4_990_000, "bytes")


def _tenfold(bench: Bench, case: Callable[[Path, int], tuple[Took, float]], full: int, unit: str) -> Iterator[str]:
    case(bench.scratch / f"warm-{unit}", full // 500)  # so that no figure holds the loading of the rules or the model
    sizes = [int(full * bench.options.scale) // part for part in (10, 1)]
    (small, lean), (large, fat) = (case(bench.scratch / f"{size}-{unit}", size) for size in sizes)
    yield f"{sizes[0]:,} and {sizes[1]:,} {unit}: {small} and {large}: {large.over(small)}"
    yield f"store {lean:.1f} and {fat:.1f} MB: {fat / lean:.1f}×"


def _many_values(folder: Path, count: int) -> tuple[Took, float]:
    rows = (f"| {date(1990, 1, 1) + timedelta(days=n)} | Team {n} |\n" for n in range(count))
    with _vault(folder, "| Date | Owner |\n|-|-|\n" + "".join(rows)) as vault:
        took = timed(vault.index)[0]
        expect("the last value", [fact.object for fact in vault.facts("Atlas", "owner")], [f"Team {count - 1}"])
        expect("the number of values", vault.facts("Atlas", "owner", history=True, limit=1).total, count)
    return took, Indexed(folder, 1, took, None).megabytes


def _many_edits(folder: Path, count: int) -> tuple[Took, float]:
    now, took = [_EPOCH], Took(0, 0)
    with _vault(folder, "", lambda: now[0]) as vault:
        for number in range(count):
            now[0] += timedelta(days=2)
            (folder / "Atlas.md").write_text(f"type:: project\nowner:: Team {number}\nstatus:: active\n", "utf-8")
            took = took.then(timed(vault.index)[0])
        expect("the last value", [fact.object for fact in vault.facts("Atlas", "owner")], [f"Team {count - 1}"])
        expect("the number of values", vault.facts("Atlas", "owner", history=True, limit=1).total, count)
    return took, Indexed(folder, 1, took, None).megabytes


def _long_list(folder: Path, size: int) -> tuple[Took, float]:
    chance, words = Random(0), ["shelf", "blue", "cable", "spare", "box", "label", "old", "drawer", "small", "tape"]
    items = (f"- {' '.join(chance.choices(words, k=12))} {n}\n" for n in range(size // 60))
    text = "".join(items)[: size - 100].rpartition("\n")[0]
    with _vault(folder, f"{text}\n\nThe Payments team took over Atlas on 1 April 2024.\n") as vault:
        took = timed(vault.index)[0]
        expect("the fact at its end", [fact.object for fact in vault.facts("Atlas", "owner")], ["Payments team"])
    return took, Indexed(folder, 1, took, None).megabytes


def _vault(folder: Path, text: str, clock: Callable[[], datetime] | None = None) -> Vault:
    folder.mkdir()
    (folder / "Atlas.md").write_text(text, "utf-8")
    return Vault(folder, clock, db=folder / ".erstwhile")
