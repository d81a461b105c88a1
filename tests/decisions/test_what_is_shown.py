"""A decision touches only the lines that its contradiction quotes, and each way in quotes them all."""

import io
from functools import partial

import pytest

from erstwhile.frontends.mcp.bounds import USUAL_TOKENS, Bounds
from erstwhile.frontends.mcp.brief import brief
from quarrels import history, quarrel

ANA, RAJ = "Ana Ruiz", "Raj Patel"


def quoted(notes):
    (found,) = notes.contradictions()
    return [[source.path for source in side.sources] for side in found.sides]


def test_rejecting_a_stale_page_keeps_the_history_that_other_notes_give(notes):
    target = quarrel(notes, "stale")
    assert quoted(notes)[0] == ["Atlas.md"]
    notes.resolve("reject", target, ANA)
    assert history(notes) == [(ANA, "2025-01-05", "2025-04-01"), (RAJ, "2025-04-01", None)]
    assert notes.disputes() == []


def test_the_newer_side_quotes_every_line_that_would_go_with_it(notes):
    target = quarrel(notes, "stale", {"daily/2025-05-01.md": f"[[{RAJ}]] owns Atlas."})
    assert quoted(notes)[1] == ["daily/2025-04-10.md", "daily/2025-05-01.md"]
    notes.resolve("reject", target, RAJ)
    assert (history(notes), notes.disputes()) == ([(ANA, "2025-01-05", None)], [])


def test_a_date_is_quoted_from_every_note_that_gives_it(notes):
    quarrel(notes, "date", {"daily/2025-05-01.md": "Ana Ruiz has worked at Acme since March 2019."})
    assert quoted(notes) == [["daily/2025-03-01.md", "daily/2025-05-01.md"], ["daily/2025-04-01.md"]]


def test_a_rejected_handover_leaves_the_same_ending_in_another_note(notes):
    notes.write(
        {
            "daily/2025-01-05.md": "Ana owns Atlas.",
            "daily/2025-04-10.md": "Raj took over ownership of Atlas from Ana on 1 April.",
            "meetings/2025-04-10 Sync.md": "Kim took over ownership of Atlas from Ana on 1 April.",
        }
    )
    notes.resolve("reject", notes.contradictions()[0].id, "Raj")
    (ana,) = notes.facts(object="Ana", history=True)
    assert "meetings/2025-04-10 Sync.md" in [source.path for source in ana.sources if source.says == "ended"]


@pytest.mark.parametrize("way", ["contradictions", "review", "mcp"])
def test_every_side_and_every_line_is_shown(way, notes, cli, monkeypatch):
    pages = {f"Same {number}.md": f"[[{ANA}]] owns Atlas." for number in range(4)}
    pages |= {f"Other {number}.md": f"[[Team {number}]] owns Atlas." for number in range(13)}
    notes.write(pages)
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    bounds = Bounds("contradictions", partial(brief, "contradictions"), 4 * USUAL_TOKENS, False, 0)
    shown = str(bounds.fitted(cli("contradictions", "--json"))) if way == "mcp" else cli(way)
    assert [path for path in pages if path not in shown] == []


def test_a_decision_on_prose_holds_when_the_line_is_read_with_another_id(notes):
    notes.write({"daily/2025-01-05.md": "Atlas uses Redis. Atlas uses Kafka."}, at="2025-01-05T12:00:00Z")
    line = '- 2025-02-01T10:00:00Z "Atlas" uses: reject "Redis" (aaaaaaaaaaaa)\n'
    notes.write({"Erstwhile decisions.md": line}, at="2025-02-01T10:00:01Z")
    assert notes.values("Atlas", "uses") == ["Kafka"]
    notes.write({"daily/2025-03-05.md": "Atlas uses Redis."}, at="2025-03-05T12:00:00Z")
    assert sorted(notes.values("Atlas", "uses")) == ["Kafka", "Redis"]
