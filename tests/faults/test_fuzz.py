"""The markdown, date and export readers: no crash, no time that outgrows the input, and limits that hold."""

import json
import math
import re
import time
from contextlib import closing, suppress
from datetime import date
from hashlib import sha256
from random import Random

import pytest

from bad_notes import LAUGHS
from erstwhile import InvalidArgumentError, Vault
from erstwhile.core.arguments import read_when
from erstwhile.core.store.files import copy_sound_log, scratch_store
from erstwhile.indexing.loading import Loaded, loaded_from
from erstwhile.operations.export.log_files import _canonical, read_log
from erstwhile_extractors.dates.calendar import DateContext, Dating, Lean, UnreadableDateError
from erstwhile_extractors.dates.mentions import find_dates, order_shown_by, whole_date
from erstwhile_extractors.markdown import limits
from erstwhile_extractors.search_blocks import read_for_search
from erstwhile_graph.store.log import digest_of
from erstwhile_graph.times import When
from forks import SEED, apart, memory_of, on_linux, sized
from git_notebook import GitNotebook, three_owners
from random_vaults import answers
from systems import ON_WINDOWS

MARKUP = (
    *r"""[ ] [[ ]] ( ) [a]( ![ [^1] [^1]: [a]: [a:: (a:: :: : , ; ` ``` ~~~ ~~ * ** _ __ == $ $$ %% <!-- --> < > </ <a
    <b> <div> <private> </private> <private & &amp; &#0; \ | |-| # #a @a ^a {{ }} {% " ' --- +++ ... - 1. http://a.b/
    a A Ana é 山 📅 ⟦private⟧ 1 2025-03-04 . / = { ! &a *a ?""".split(),  # noqa: SIM905
    *(" ", "  ", "\t", "\n", "\n\n", "\r", "\n- ", "\n  - ", "\n> ", "\n# ", "\n- [ ] ", "\nowner:: ", "\na: ", "\n| "),
    *("\u200f", "\u0301", "\u2028", "\x0b", "\x00", "\ufeff"),
)
FRAMES = (
    *("{}", "{}", "# {}", "owner:: {}", "- [ ] {}", "due:: {}", "| a | Owner |\n|-|-|\n| {}", "---\n{}\n---\n"),
    *("---\nowner: {}\n---\n", "+++\n{}\n+++\n", "---\nerstwhile: memory\n---\n- {}"),
    "---\nerstwhile: decisions\n---\n- {}",
)
DATE_WORDS = """
    0 1 2 12 13 29 31 53 99 0000 0001 1900 2024 9999 10000 99999999999999999999 ٢٠٢٥ ２ ² 1st 31st 0001-01-01
    9999-12-31 2025-02-30 2025-W53 Q1 Q5 H2 FY25 W00 T 24:00 23:59:60 00:00 +14:00 -23:59 Z am pm - - / . , '
    March feb May märz 年 月 日 Monday sun last next this the of end early mid ago in before after from to since
    until between and day days week weeks month months quarter year years yesterday tomorrow summer Christmas
    two a İ ſ
""".split()  # noqa: SIM905
TODAYS = (date.min, date(2024, 2, 29), date.max, None)


def jumble(random, pieces, most, gaps=("",)):
    return "".join(random.choice(pieces) + random.choice(gaps) for _ in range(random.randint(1, most)))


def read_note(read, data):
    if isinstance(loaded := loaded_from("Atlas.md", data), Loaded):
        text = loaded.redacted.text
        read_for_search("Atlas.md", text, Dating())
        claims = read("Atlas.md", text).claims
        assert all(1 <= claim.lines[0] <= claim.lines[1] <= text.count("\n") + 1 for claim in claims)
        return len(claims)
    return 0


def read_dates(text, today=TODAYS[1], lean=Lean.NEAREST):
    found = []
    for mention in filter(None, [*find_dates(text), whole_date(text)]):
        with suppress(UnreadableDateError):
            found.append(mention.read(DateContext(lambda: today, order_shown_by(text[:100]), lean)))
    return found


def failures(reader, inputs):
    """The shortest input for each kind of failure."""
    found = {}
    for each in sorted(inputs, key=len):
        try:
            reader(each)
        except Exception as error:
            found.setdefault(re.sub(r"'.*'|\d+", "", repr(error))[:80], each)
    return found


def test_no_markdown_makes_a_reader_fail(read):
    random, claims = Random(SEED), []

    def note():
        parts = (random.choice(FRAMES).format(jumble(random, MARKUP, 25)) for _ in range(random.randint(1, 3)))
        data = bytearray("\n".join(parts).encode(random.choice(["utf-8"] * 9 + ["utf-16"])))
        for _ in range(random.choice([0, 0, 1, 4])):
            data[random.randrange(len(data))] = random.randrange(256)
        return bytes(data)

    assert (
        failures(lambda data: claims.append(read_note(read, data)), [note() for _ in range(sized(400, 15_000))]) == {}
    )
    assert any(claims)


def test_no_text_makes_the_date_reader_fail():
    random, found = Random(SEED), []

    def read(text):
        found.extend(when.precision for when in read_dates(text, random.choice(TODAYS), random.choice(list(Lean))))
        with suppress(InvalidArgumentError):
            read_when("as_of", text, When("2025-06-10"), None)

    assert failures(read, [jumble(random, DATE_WORDS, 6, " " * 3 + "-") for _ in range(sized(2000, 100_000))]) == {}
    assert {"day", "month", "year"} <= set(found)
    assert set(read_dates("this week", date.min)) == {"0001-W01"}


def processor_time(reader, text):
    began = time.process_time()
    reader(text)
    return time.process_time() - began


def outgrows(reader, frame, unit, size=1000):
    """Eight times the input takes a quadratic reader 64 times as long. The best of three must be under 24 times."""
    if ON_WINDOWS:
        pytest.skip("Windows counts processor time in steps of 16 ms")
    small = large = math.inf
    for attempt in range(3):  # each differs, so that no cache helps
        repeats = size // len(unit) + attempt
        large = min(large, processor_time(reader, frame.format(unit * repeats * 8)))
        if large < 0.03:
            return False
        small = min(small, processor_time(reader, frame.format(unit * repeats)))
        if large < 24 * small:
            return False
    return True


def test_the_measure_of_growth_tells_quadratic_from_linear():
    assert outgrows(lambda text: re.search("a*b", text), "{}", "a", 3000)
    assert not outgrows(lambda text: [ord(each) for each in text * 100], "{}", "a")


def test_no_repeated_markup_takes_time_that_outgrows_it(read):
    random = Random(SEED)
    shapes = [(random.choice(FRAMES), jumble(random, MARKUP, 3)) for _ in range(sized(10, 200))]
    slow = [s for s in shapes if outgrows(lambda text: read_note(read, text.encode()), *s, 2000)]
    assert slow == []


def test_no_repeated_date_takes_time_that_outgrows_it():
    random = Random(SEED)
    units = [jumble(random, DATE_WORDS, 3, ("", " ", " ")) for _ in range(sized(8, 50))]
    assert [unit for unit in (" ", "1", "٢ ", *units) if outgrows(read_dates, "1 {}", unit)] == []


ODD_VALUES = (None, True, -1, 0, 1, 2, 2**62 - 1, 2**70, 1.5, "", "x", "\0", "../x.md", "{}", "[]", "AAAA", [], {})


def altered(records, random):
    """With a right checksum, so that the reader has to look at what the records say."""
    records = [dict(record) for record in records[:-1]]
    for _ in range(random.randint(1, 2)):
        record, other = random.choice(records), random.choice(records)
        key = random.choice(list(record))
        match random.randrange(8):
            case 0:
                records.remove(record)
            case 1:
                del record[key]
            case 2 | 3:
                record[key] = other.get(key, record[key])
            case _:
                fitting = [value for value in ODD_VALUES if type(value) is type(record[key])]
                record[key] = random.choice(random.choice([ODD_VALUES, fitting or ODD_VALUES]))
    return sealed(records)


def sealed(records):
    lines = [json.dumps(record).encode() for record in records]
    end = {"record": "end", "records": len(lines) - 1, "sha256": sha256(b"".join(map(_canonical, lines))).hexdigest()}
    return b"\n".join([*lines, json.dumps(end).encode()])


def spoiled(data, random):
    start = random.randrange(len(data))
    junk = random.choice([b"", b"\n", b"[" * 5000, b"9" * 5000, b"\\ud800", b"1e999", random.randbytes(3)])
    return data[:start] + junk + data[start + random.choice([0, 1, 50, len(data)]) :]


def test_an_export_is_refused_or_gives_a_store_that_answers(tmp_path):
    with GitNotebook(tmp_path / "vault") as notes:
        three_owners(notes.init())
        notes.write({"Bolt.md": "fee:: 1\n\ncode:: red"}, days=2)
        notes.write({"Bolt.md": "<private>fee:: 1</private>\n\ncode:: red"}, days=2)
        notes.purge(phrase="Green team", confirm=True)
        whole = notes.export(tmp_path / "log.jsonl").file.read_bytes()
    random, records, outcomes = Random(SEED), [json.loads(line) for line in whole.splitlines()], []

    def take_in(data):
        (file := tmp_path / "odd.jsonl").write_bytes(data)
        with closing(Vault(notes.path, db=tmp_path / f"store {len(outcomes)}")) as vault:
            outcomes.append("refused")
            with suppress(InvalidArgumentError):
                vault.import_(file)
                outcomes[-1] = "taken"
            if outcomes[-1] == "taken":
                answers(vault, known_at="2025-02-15")
                assert [vault.blame(fact.id) for fact in vault.facts(history=True)]

    files = [altered(records, random) if n % 4 else spoiled(whole, random) for n in range(sized(20, 150))]
    found = failures(take_in, files)
    assert {
        cause: set(data.splitlines()) - set(map(str.encode, map(json.dumps, records))) for cause, data in found.items()
    } == {}
    assert set(outcomes) == {"refused", "taken"}


def export_of(count, spread):
    """That many revisions, of one note or of a note each."""
    records = []
    for n in range(1, count + 1):
        note, text = n if spread else 1, f"fee:: {n}"
        place = {"path": f"{note}.md"}
        times = {"recorded_at": n, "modified_at": None, "conceals": False, "resumes": None}
        records += [{"record": "note", "id": note, "private": False, "latest": n} | place] * (spread or n == count)
        records.append({"record": "text", "digest": digest_of(text), "text": text})
        records.append({"record": "revision", "id": n, "note": note, "digest": digest_of(text)} | place | times)
    return records


@pytest.mark.parametrize("spread", [False, True])
@pytest.mark.parametrize("order", ["as written", "backwards"])
def test_no_log_takes_time_that_outgrows_it_to_import_or_back_up(order, spread, tmp_path):
    header = {"record": "header", "format": "erstwhile-log", "version": 1, "written_by": "0", "exported_at": 0}

    def read(text):
        records = sorted(export_of(len(text), spread), key=lambda r: ["note", "text", "revision"].index(r["record"]))
        (file := tmp_path / "log.jsonl").write_bytes(sealed([header, *records[:: -1 if order == "backwards" else 1]]))
        with scratch_store(tmp_path / "store") as store, scratch_store(tmp_path / "copy") as copy:
            read_log(file, store)
            copy_sound_log(store, copy)

    assert not outgrows(read, "{}", ".", sized(250, 1000))


def sparse(file, size):
    with file.open("ab") as stream:
        stream.truncate(size)


def capped(work):
    """In 300 MB more than this process has now, and ten seconds of processor time."""

    def within_limits():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (memory_of("self", "VmSize") + 300_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (10, 11))
        return work()

    return apart(within_limits)


FILL, FRONT = sized((500_000, 90_000), (limits.MAX_NOTE_BYTES - 100, limits.MAX_FRONTMATTER_CHARACTERS - 100))
PAST_LIMITS = {
    "line": (lambda: "a " * (FILL // 2), "20,000 characters"),
    "line of markup": (lambda: "*a* " * (FILL // 4), "20,000 characters"),
    "quotes": (lambda: ">" * FILL, "100 deep"),
    "lists": (lambda: "- " * (FILL // 2) + "a", "100 deep"),
    "YAML line": (lambda: f"---\na: {'b' * FRONT}\n---\n", "20,000 characters"),
    "YAML depth": (lambda: "---\na: " + "[\n" * (FRONT // 2) + "---\n", "30 levels"),
    "YAML values": (lambda: "---\na:\n" + "- b\n" * (FRONT // 4) + "---\n", "20,000 values"),
    "YAML aliases": (lambda: "---\na: &a b\nc:\n" + "- *a\n" * (FRONT // 5) + "---\n", "200 YAML aliases"),
    "YAML laughs": (lambda: f"---\n{LAUGHS}---\n", "20,000 values"),
    "TOML depth": (lambda: "+++\na = " + "[\n" * (FRONT // 2) + "+++\n", "30 levels"),
    "TOML values": (lambda: "+++\na = [\n" + "1,\n" * (FRONT // 3) + "]\n+++\n", "20,000 values"),
    "frontmatter": (lambda: "---\n" + "a: b\n" * (FILL // 5 + 1) + "---\n", "500,000 characters"),
}


@on_linux
@pytest.mark.parametrize("limit", PAST_LIMITS)
def test_a_note_past_a_limit_is_refused_under_a_memory_cap(limit, notes):
    text, cause = PAST_LIMITS[limit]
    (notes.path / "Odd.md").write_text(text())
    notes.put({"Good.md": "status:: active"})
    (problem,) = capped(lambda: notes.index().problems)
    assert (problem.path, cause in problem.message) == ("Odd.md", True), problem
    assert notes.values("Good") == ["active"]


@on_linux
def test_a_file_of_gigabytes_is_not_read_into_memory(notes, tmp_path):
    def refused(call):
        with pytest.raises(InvalidArgumentError) as caught:
            call()
        return str(caught.value)

    (export := tmp_path / "log.jsonl").write_text('{"record": "header", "format": "erstwhile-log", "version": 1}\n')
    for file in (notes.path / "Odd.md", export):
        sparse(file, 4 * 10**9)
    assert "is damaged" in capped(lambda: refused(lambda: notes.import_(export)))
    assert "larger than 5 MB" in capped(lambda: notes.index().problems[0].message)
    sparse(notes.path / "erstwhile.toml", 4 * 10**9)
    assert "erstwhile.toml" in capped(lambda: refused(notes.index))
