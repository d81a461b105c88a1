import zlib

import apsw
import pytest

from erstwhile import NotFoundError
from erstwhile_extractors.markdown.private import redact


def everything_stored(notes):
    store = apsw.Connection(str(notes.path / ".erstwhile/store.sqlite"))
    texts = [zlib.decompress(body) for (body,) in store.execute("SELECT zlib FROM texts")]
    store.close()
    return b"".join([*texts, *(file.read_bytes() for file in (notes.path / ".erstwhile").iterdir())]).lower()


def everything_shown(vault, name, *times):
    views = [{}, *({"known_at": at} for at in times)]
    shown = [
        (vault.facts(history=True, **v), vault.timeline(name, **v), vault.entity(name, **v), vault.contradictions(**v))
        for v in views
    ]
    return repr([shown, vault.changes("2020"), vault.health()])


@pytest.mark.parametrize(
    "text",
    [
        "<private>Zanzibar</private> open",
        "<PRIVATE>Zanzibar</Private> open",
        '< private why="x">Zanzibar</ private > open',
        "<private>a<private>b</private>Zanzibar</private> open",
        "open <private>\nowner:: Zanzibar",
        "open <private\nZanzibar",
        "\\<private\\>Zanzibar\\</private\\> open",
        "```\n<private>Zanzibar</private>\n```\nopen",
        "---\nowner: <private>Zanzibar</private>\n---\nopen",
    ],
)
def test_private_text_is_never_stored(text, notes):
    notes.write({"Atlas.md": text})
    stored = everything_stored(notes)
    assert b"zanzibar" not in stored
    assert b"open" in stored
    assert notes.facts(history=True) == []


@pytest.mark.parametrize("text", ["</private> a", "<private/> a", "<private-key> a", "a <privately"])
def test_other_tags_hide_nothing(text):
    assert redact(text).text == text


def test_lines_keep_their_numbers_and_half_a_sentence_says_nothing(notes):
    notes.write(
        {"Atlas.md": "<private>\na\nb\n</private>\n\nAtlas <private>never</private> uses Kafka.\n\nstatus:: active"}
    )
    assert [(fact.object, fact.sources[0].lines) for fact in notes.facts()] == [("active", (8, 8))]


@pytest.mark.parametrize(
    "hidden",
    [
        "<private>\n- 2025-01-05: Ana Ruiz joined Zanzibar Ltd.\n\nsalary:: 95000\n</private>\nstatus:: active",
        "- 2025-01-05: Ana Ruiz joined <private>Zanzibar Ltd</private>.\n\n"
        "salary:: <private>95000</private>\nstatus:: active",
    ],
)
def test_text_made_private_later_is_hidden_in_the_past_too(hidden, notes):
    text = "- 2025-01-05: Ana Ruiz joined Zanzibar Ltd.\n\nsalary:: {}\nstatus:: active"
    notes.write({"Ana Ruiz.md": text.format(71234)}, at="2025-01-10")
    notes.write({"Ana Ruiz.md": text.format(95000)}, at="2025-02-10")
    assert "Zanzibar" in everything_shown(notes, "Ana Ruiz")
    notes.write({"Ana Ruiz.md": hidden}, at="2025-03-10")
    shown = everything_shown(notes, "Ana Ruiz", "2025-01-15", "2025-02-15")
    assert not any(secret in shown for secret in ("Zanzibar", "95000", "71234"))
    assert notes.values("Ana Ruiz", known_at="2025-01-15") == ["active"]


def test_a_half_typed_tag_destroys_no_history(notes):
    notes.write({"Atlas.md": "Intro\n\nowner:: Ana Ruiz\n"}, at="2025-01-10")
    notes.write({"Atlas.md": "Intro\n\nowner:: Raj Patel\n"}, at="2025-02-10")
    before = notes.facts(history=True)
    report = notes.write({"Atlas.md": "Intro <private>\n\nowner:: Raj Patel\n"}, at="2025-03-10")
    assert notes.facts(history=True) == []
    assert [(problem.line, problem.kind) for problem in report.problems] == [(1, "private")]
    notes.write({"Atlas.md": "Intro <private>x</private>\n\nowner:: Raj Patel\n"}, at="2025-03-20")
    assert notes.facts(history=True) == before


@pytest.mark.parametrize(
    "marker",
    ["---\nvisibility: private\n---\n", "---\nvisibility: Private\nbroken: a: b\n---\n", "visibility:: private\n\n"],
)
def test_a_private_note_shows_through_nothing(marker, notes):
    notes.write(
        {
            "meetings/2025-01-05 Open.md": "Ana Ruiz owns Atlas.",
            "meetings/2025-03-05 Zanzibar.md": f"{marker}Raj Patel took over [[Atlas]]. Atlas is now called Zanzibar.",
        }
    )
    (secret,) = notes.facts("Atlas")
    assert (secret.subject, secret.object) == ("Zanzibar", "Raj Patel")
    with notes.outsider() as outsider:
        assert [(f.subject, f.object, f.valid_to) for f in outsider.facts()] == [("Atlas", "Ana Ruiz", None)]
        assert not any(word in everything_shown(outsider, "Atlas") for word in ("Zanzibar", "Raj"))
        assert outsider.suggest("Zanzibr") == []
        assert (outsider.health().notes, outsider.entity("Atlas").backlink_count) == (1, 0)
        with pytest.raises(NotFoundError):
            outsider.blame(secret.id)


def test_a_note_made_private_hides_its_past(notes):
    notes.write({"Atlas.md": "---\nowner: Ana Ruiz\n---\n"}, at="2025-01-10")
    notes.write({"Atlas.md": "---\nowner: Raj Patel\n---\n"}, at="2025-02-10")
    notes.write({"Atlas.md": "---\nowner: Raj Patel\nvisibility: private\n---\n"}, at="2025-03-10")
    with notes.outsider() as outsider:
        assert outsider.facts(history=True) == outsider.facts(known_at="2025-01-15") == outsider.changes("2020") == []
    assert notes.values("Atlas", history=True) == ["Ana Ruiz", "Raj Patel"]


def test_a_scope_sees_only_its_own_notes(notes):
    notes.write(
        {"a/Atlas.md": "---\nscope: work\nowner: Ana Ruiz\n---\n", "Owners.md": "## [[Atlas]]\nowner:: Raj Patel"}
    )
    assert notes.values("Atlas", scope="work") == ["Ana Ruiz"]
    assert notes.values("Atlas", scope="default") == ["Raj Patel"]
    assert (len(notes.contradictions()), notes.disputes(scope="work")) == (1, [])


def test_a_private_aside_leaves_the_history_around_it(notes):
    for month, line in enumerate(["Ana", "Bob", "Bob <private>hates it</private>"], 1):
        notes.write({"Atlas.md": f"owner:: {line}"}, at=f"2025-0{month}-10")
    assert notes.spans("Atlas", "owner") == [
        ("Ana", None, "2025-02-10T09:00:00Z"),
        ("Bob", "2025-02-10T09:00:00Z", None),
    ]


def test_a_half_typed_tag_hides_nothing_for_good_though_the_lines_change(notes):
    for month, text in enumerate(
        ["- Uses Redis", "<private>\n- Uses Redis", "<private>x</private>\n\n- Uses Kafka"], 1
    ):
        notes.write({"Atlas.md": text}, at=f"2025-0{month}-10")
    assert notes.values("Atlas", known_at="2025-01-20") == ["Redis"]


@pytest.mark.parametrize(
    "edit",
    [
        {"Ana.md": "status:: active", "Other.md": "<private>\nAna joined Zanzibar Ltd.\n</private>"},
        {"Ana.md": "status:: active", "Other.md": "---\nvisibility: private\n---\n- Ana joined Zanzibar Ltd."},
        {"Ana.md": None, "Moved.md": "---\nvisibility: private\n---\nAna joined Zanzibar Ltd."},
        {"Ana.md": "<private>Ana joined Zanzibar\nLtd in May, after a long search, to lead design.</private>"},
    ],
)
def test_text_that_is_moved_or_reworded_as_it_becomes_private(edit, notes):
    notes.write({"Ana.md": "Ana joined Zanzibar Ltd.\n\nstatus:: active", "Other.md": "text"}, at="2025-01-10")
    notes.write(edit, at="2025-03-10")
    with notes.outsider() as outsider:
        assert "Zanzibar" not in everything_shown(outsider, "Ana", "2025-02-01")


@pytest.mark.parametrize("value", ["# hr\n  private", ">-\n  private", "!!str private", "[team, private]", '"PRIVATE"'])
def test_ways_of_saying_private(value, notes):
    notes.write({"Atlas.md": f"---\nvisibility: {value}\nowner: Ana\n---\n"})
    with notes.outsider() as outsider:
        assert (outsider.facts(), notes.values("Atlas")) == ([], ["Ana"])


def test_a_private_line_in_the_frontmatter_spares_the_others(notes):
    report = notes.write({"Atlas.md": "---\nowner: Ana\n<private>fee: 1</private>\nstatus: live\n---\n"})
    assert (notes.values("Atlas"), report.problems) == (["Ana", "live"], [])
