"""The note of decisions: its format, what people do to it, and what must not show through it."""

import errno
import json
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from erstwhile import ErstwhileError, InvalidArgumentError, NotFoundError, VaultError
from erstwhile_extractors.own_notes.decisions import read_decisions
from erstwhile_graph.decision_lines import decision_in
from quarrels import FILE, PRIVATE_FILE, QUARRELS, history, quarrel
from systems import make_link

ANA, RAJ = "Ana Ruiz", "Raj Patel"
PRIVATE = "---\nvisibility: private\n---\n"

# Vaults hold lines like these for good. If one stops working, it is the code that must change.
WRITTEN_BY_THE_FIRST_RELEASE = [
    (
        "value",
        '- 2025-06-10T10:00:00Z "Atlas" owned_by: keep current "Ana Ruiz" (2n4qqshnv6rd) over "Raj Patel"'
        " (cw6kdnqrlvn6)",
        [("Ana Ruiz", None, None)],
    ),
    (
        "value",
        '- 2025-06-10T10:00:00Z "Atlas" owned_by: accept current "Ana Ruiz" (2n4qqshnv6rd) and current "Raj'
        ' Patel" (cw6kdnqrlvn6), because "Asked \\"them\\"."',
        [("Ana Ruiz", None, None), ("Raj Patel", None, None)],
    ),
    (
        "value",
        '- 2025-06-10T10:00:00Z "Atlas" owned_by: replace "Ana Ruiz" (2n4qqshnv6rd) with current "Raj Patel"'
        " (cw6kdnqrlvn6) on 2025-04",
        [("Ana Ruiz", None, "2025-04"), ("Raj Patel", "2025-04", None)],
    ),
    (
        "date",
        '- 2025-06-10T10:00:00Z "Ana Ruiz" works_at: keep "Acme" from 2020-06 (2zulprpziity) over "Acme"'
        " from 2019-03 (crkmz4sy5jew)",
        [("Acme", "2020-06", None)],
    ),
    ("polarity", '- 2025-06-10T10:00:00Z "Atlas" uses: reject "Redis" (ivpai2kjwl6l)', []),
    (
        "stale",
        '- 2025-06-10T10:00:00Z "Atlas" owned_by: keep current "Raj Patel" (ac5un6jx6gqg) over "Ana Ruiz"'
        " until 2025-04-01 (2n4qqshnv6rd)",
        [("Ana Ruiz", "2025-01-05", "2025-04-01"), ("Raj Patel", "2025-04-01", None)],
    ),
    ("value", '- 2025-06-10T10:00:00Z merge "Raj Patel" into "Ana Ruiz"', [("Ana Ruiz", None, None)]),
    ("polarity", '- 2025-06-10T10:00:00Z separate "Atlas" from "Redis"', [("Redis", "2025-03-01", None, "disputed")]),
]


@pytest.mark.parametrize(("kind", "line", "expected"), WRITTEN_BY_THE_FIRST_RELEASE)
def test_the_lines_of_earlier_releases_are_read(kind, line, expected, notes):
    notes.write(QUARRELS[kind] | {FILE: line})
    assert (history(notes), notes.health().problems) == (expected, [])


FORGED = '- 2025-06-10T10:00:00Z merge "Atlas" into "Ana Ruiz"'


@pytest.mark.parametrize(
    "text",
    [
        f'x"\n{FORGED}\n# Heading\nowner:: Kim\n---\nvisibility:: private',
        f"x\r{FORGED}\u2028{FORGED}\x85{FORGED}\x0b\x00",
        'x" (aaaaaaaaaaaa) and "y" (bbbbbbbbbbbb), because "z\\',
        "<!-- %% ``` $$ #+BEGIN_SRC ~~ \x1b[2J \ud800",
    ],
)
def test_a_reason_forges_nothing(text, notes):
    notes.resolve("keep", quarrel(notes, "value"), ANA, reason=text)
    notes.resolve("separate", "Atlas", ANA, reason=text)
    written = (notes.path / FILE).read_text("utf-8")
    decisions = [decision_in(claim) for claim in read_decisions(written).claims]
    assert [(decision.action, len(decision.others)) for decision in decisions] == [("keep", 1), ("separate", 0)]
    assert [line[:12] for line in written.splitlines()[-3:]] == ["", "- 2025-06-10", "- 2025-06-10"]
    assert (notes.outsider().facts()[0].sources[-1].path, notes.triples()) == (FILE, [f"Atlas | owned_by | {ANA}"])


@pytest.mark.parametrize("value", ['a" (aaaaaaaaaaaa) over "b', "C# $5 | 100% x_y a\\b", "東京 ☕", "&lt;private&gt;"])
def test_a_name_or_a_value_forges_nothing(value, notes):
    notes.write(
        {
            "Atlas.md": f"---\nmotto: {json.dumps(value, ensure_ascii=False)}\n---\n",
            "Mottos.md": "## [[Atlas]]\nmotto:: Go",
        }
    )
    (found,) = notes.contradictions()
    (says,) = {side.says for side in found.sides} - {"Go"}
    (claim,) = read_decisions(notes.resolve("keep", found.id, says).text).claims
    assert [party.says for party in (*decision_in(claim).chosen, *decision_in(claim).others)] == [says, "Go"]
    assert notes.values("Atlas") == [says]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" over ", " above "),
        ("2025-06-10T", "2025-13-10T"),
        ("), because", ", because"),
        ("- 2025", "2025"),
        ('."', "."),
    ],
)
def test_a_damaged_line_is_reported_and_harms_no_other(old, new, notes):
    made = notes.resolve("keep", quarrel(notes, "value", {"Borealis.md": "status:: active"}), ANA, reason="Asked.")
    notes.resolve("reject", notes.facts("Borealis")[0].id)
    text = (notes.path / FILE).read_text("utf-8")
    report = notes.write({FILE: text.replace(made.text, made.text.replace(old, new))}, hours=1)
    assert [(p.path, p.line, p.kind) for p in report.problems] == [(FILE, made.line, "damaged-decision")]
    assert (notes.values("Atlas"), notes.values("Borealis")) == ([ANA, RAJ], [])


@pytest.mark.parametrize(
    ("form", "owners"),
    [
        ("<!--\n{}\n-->", [ANA, RAJ]),
        ("```\n{}\n```", [ANA, RAJ]),
        ("~~{}~~", [ANA, RAJ]),
        ("## June\n\nRaj Patel owns Borealis.\n\n  {}  \n", [ANA]),
        ("---\nbroken: [\n---\n{}", [ANA]),
    ],
)
def test_a_person_may_write_around_a_line_or_take_it_out_of_use(form, owners, notes):
    made = notes.resolve("keep", quarrel(notes, "value"), ANA)
    report = notes.write({FILE: form.format(made.text)}, hours=1)
    assert (notes.values(None), report.problems) == (owners, [])


def test_a_line_whose_claims_are_gone_is_reported_until_they_return(notes):
    made = notes.resolve("keep", quarrel(notes, "value"), ANA)
    report = notes.write({"Catalogue.md": None}, days=2)
    assert [(p.path, p.line, p.kind) for p in report.problems] == [(FILE, made.line, "idle-decision")]
    report = notes.write({FILE: "A remark.\n\n" + made.text}, days=2)
    assert [problem.line for problem in report.problems] == [3]
    assert (notes.write(QUARRELS["value"], days=2).problems, notes.values("Atlas")) == ([], [ANA])


def test_of_two_opposite_lines_from_two_machines_the_later_wins(notes):
    target = quarrel(notes, "value")
    first = notes.resolve("keep", target, ANA).text
    notes.write({FILE: None}, hours=1)
    second = notes.resolve("keep", target, RAJ).text
    for lines in ((first, second), (second, first)):
        notes.write({FILE: "\n".join(lines)}, hours=1)
        assert notes.values("Atlas") == [RAJ]


def test_of_those_who_settle_one_contradiction_at_once_only_one_does(notes):
    target = quarrel(notes, "value")
    with ThreadPoolExecutor(4) as pool:
        attempts = [pool.submit(notes.resolve, "keep", target, side) for side in (1, 2, 1, 2)]
    assert sorted(type(attempt.exception()).__name__ for attempt in attempts) == ["NoneType", *["NotFoundError"] * 3]
    assert len(notes.facts()) == 1


def test_a_decision_is_read_whatever_the_note_was_saved_as(notes):
    before = b"\xef\xbb\xbf# Mine\r\n\r\nNo final newline"
    notes.resolve("keep", quarrel(notes, "value", {FILE: before}), ANA, reason="Ça va.")
    assert (notes.path / FILE).read_bytes().startswith(before)
    assert notes.facts()[0].sources[-1].quote.endswith('"Ça va."')


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({FILE: "<!-- unfinished"}, "ends inside"),
        ({FILE: "```\ncode"}, "ends inside"),
        ({FILE: "<private>unfinished"}, "ends inside"),
        ({"erstwhile.toml": 'ignore = ["Erstwhile*"]'}, "`ignore` covers"),
    ],
)
def test_no_line_is_written_where_it_would_not_be_read(files, cause, notes):
    target = quarrel(notes, "value", files)
    with pytest.raises(VaultError, match=cause):
        notes.resolve("keep", target, ANA)
    assert "".join(path.read_text() for path in notes.path.glob(FILE)) == files.get(FILE, "")


def test_a_link_out_of_the_vault_is_not_written_through(notes, tmp_path):
    target = quarrel(notes, "value")
    make_link(notes.path / FILE, tmp_path / "elsewhere.md")
    with pytest.raises(VaultError, match="link"):
        notes.resolve("keep", target, ANA)
    assert not (tmp_path / "elsewhere.md").exists()


def test_a_read_only_vault_says_so_and_decides_nothing(notes, monkeypatch):
    def read_only(path, flags, *rest, open_=os.open):  # permissions would not stop a test that runs as root
        if flags & os.O_WRONLY:
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return open_(path, flags, *rest)

    target = quarrel(notes, "value")
    monkeypatch.setattr(os, "open", read_only)
    with pytest.raises(VaultError, match=r"\.erstwhile cannot be written: Read-only"):
        notes.resolve("keep", target, ANA)
    assert len(notes.contradictions()) == 1


def all_that_is_told(vault, *names):
    """What an MCP client can learn, errors too."""
    facts = vault.facts(history=True, min_confidence=0)
    told = [*facts, *vault.contradictions(), *vault.changes("2020"), *vault.health().problems, *vault.proposals()]
    told += [vault.blame(fact.id) for fact in facts]
    for name in names:
        told += [vault.entity(name), *vault.timeline(name), *vault.related(name, depth=3)]
    errors = []
    for file in (FILE, PRIVATE_FILE):
        with pytest.raises(ErstwhileError) as refusal:
            vault.explain(file)
        errors.append(refusal.value.message)
    return f"{[asdict(record) for record in told]} {errors}"


def test_a_decision_that_rests_on_a_private_note_is_private(notes):
    target = quarrel(notes, "value", {"Catalogue.md": PRIVATE + QUARRELS["value"]["Catalogue.md"]})
    with notes.outsider() as outsider:
        before = all_that_is_told(outsider, "Atlas", "Raj")
        with pytest.raises(NotFoundError):
            outsider.resolve("keep", target, ANA)
        made = notes.resolve("keep", target, RAJ)
        assert (made.path, made.private, notes.values("Atlas")) == (PRIVATE_FILE, True, [RAJ])
        assert notes.resolve("merge", ANA, RAJ).path == PRIVATE_FILE
        assert all_that_is_told(outsider, "Atlas", "Raj") == before
    assert not (notes.path / FILE).exists()


def test_a_private_decision_is_not_written_to_a_note_that_is_no_longer_private(notes):
    files = {"Catalogue.md": PRIVATE + QUARRELS["value"]["Catalogue.md"], PRIVATE_FILE: "# Mine\n"}
    with pytest.raises(VaultError, match="is not private"):
        notes.resolve("keep", quarrel(notes, "value", files), RAJ)


@pytest.mark.parametrize("hide", [PRIVATE + "{}", "<private>{}</private>"])
@pytest.mark.parametrize(
    ("action", "choice", "on"),
    [("keep", ANA, None), ("keep", RAJ, None), ("replace", RAJ, "2025-02"), ("accept", None, None)],
)
def test_a_side_that_becomes_private_does_not_show_through_the_line(action, choice, on, hide, notes):
    notes.resolve(action, quarrel(notes, "value", {"Borealis.md": "owner:: [[Boss]]"}), choice, on=on)
    notes.resolve("merge", "Boss", RAJ)
    notes.write({"Catalogue.md": hide.format(QUARRELS["value"]["Catalogue.md"])}, days=2)
    with notes.outsider() as outsider:
        assert "patel" not in all_that_is_told(outsider, "Atlas", "Boss", "Raj Pat", "Borealis").casefold()
        assert outsider.suggest(RAJ) is not None
        with pytest.raises(NotFoundError):
            outsider.resolve("separate", "Atlas", RAJ)
        with pytest.raises(InvalidArgumentError):
            outsider.explain(FILE)


def test_the_private_part_of_a_reason_stays_private(notes):
    reason = "Raj is away <private>in *rehab*</private>, so <private>never closed"
    made = notes.resolve("keep", quarrel(notes, "value"), ANA, reason=reason)
    assert made.text.endswith('because "Raj is away ⟦private⟧, so ⟦private⟧"')
    assert "<private>in \\*rehab\\*</private>, so <private>never closed</private>" in (notes.path / FILE).read_text(
        "utf-8"
    )
    assert (notes.values("Atlas"), notes.health().problems) == ([ANA], [])


def test_no_decision_is_sent_to_an_llm(notes, llm):
    notes.resolve("keep", quarrel(notes, "value"), ANA, reason="Marmalade is why.")
    notes.infer()
    assert llm.requests
    assert "Marmalade" not in str(llm.requests)
