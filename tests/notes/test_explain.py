"""What each line gave, or why it gave nothing."""

import pytest

from erstwhile import InvalidArgumentError, NotFoundError
from systems import make_link

# Each line, and a reason that it must be given.
PAGE = [
    ("---", "markup"),
    ("id: 7", "bookkeeping"),
    ("aliases: [Falcon]", "name"),
    ("lead: '{{name}}'", "placeholder"),
    ("due: soon", "no value"),
    ("---", "markup"),
    ("Owner: maybe Ana", "hedged"),
    ("", "blank"),
    ("```", "code"),
    ("owner:: Ana", "code"),
    ("```", "code"),
    ("<!-- owner:: Ana", "comment"),
    ("-->", "comment"),
    ("<private>owner:: Secret Person", "private"),
    ("lead:: Secret Person", "private"),
    ("</private>", "private"),
    ("", "blank"),
    ("~~owner:: Ana~~", "struck out"),
    ("", "blank"),
    ("Lorna: so, that was it, I think.", "unknown key"),
    ("", "blank"),
    ("due:: 03/04/2025", "problem"),
    ("", "blank"),
    ("- [ ] Audit the pager", "task"),
    ("", "blank"),
    ("| a | b | c |", "heading"),
    ("|---|---|---|", "markup"),
    ("| 1 | 2 | 3 |", "unknown key"),
]


def kinds(line):
    return [reason.kind for reason in line.reasons]


def test_each_line_that_gives_nothing_says_why(notes):
    notes.write({"Atlas.md": "\n".join(text for text, _ in PAGE)})
    for number, (text, kind) in enumerate(PAGE, 1):
        (line,) = notes.explain("Atlas.md", number)
        assert (line.line, line.findings) == (number, [])
        assert kind in kinds(line), text
    assert "Secret" not in str(notes.explain("Atlas.md"))


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Atlas might use Redis.", "hedged"),
        ("## Options\nAtlas uses Redis.", "hedged"),
        ("Does Atlas use Redis?", "question"),
        ("A quiet morning.", "no match"),
        ("Atlas nutzt seit dem Umzug eine Redis Instanz.", "not English"),
        ("Ana Ruiz met Ana Costa.\n\nAna works at Fernwick.", "ambiguous name"),
        ("Someone uses something.", "no match"),
        ("Ana Ruiz will join Acme.", "not yet"),
    ],
)
def test_why_a_sentence_gives_nothing(notes, text, kind):
    notes.write({"meetings/2025-06-02 Sync.md": text})
    last = notes.explain("2025-06-02 Sync")[-1]
    assert (last.findings, last.reasons[-1].kind) == ([], kind)


def test_a_finding_names_its_rule_and_its_fact(notes):
    notes.write({"Atlas.md": "status:: active\n\nAtlas uses Redis.\n\nWhat a day."})
    status, uses, other = notes.explain("atlas")
    for line, extractor in ((status, "fields"), (uses, "prose")):
        (finding,) = line.findings
        fact = notes.blame(finding.fact_id).fact
        assert (finding.object, finding.confidence, line.reasons) == (fact.object, fact.confidence, [])
        assert (finding.extractor, finding.rule) == (extractor, fact.sources[0].rule)
    assert (other.line, other.findings, len(other.reasons)) == (5, [], 1)
    assert [kinds(line) for line in notes.explain("Atlas", min_confidence=1, limit=2)] == [[], ["low confidence"]]


def test_it_follows_edits_and_moves(notes):
    notes.write({"Atlas.md": "owner:: Ana\nstatus:: active\nlead:: Mei\nversion:: 2"})
    notes.write({"Atlas.md": None, "a/Atlas.md": "\\\nstatus:: active\nlead:: Mei\nversion:: 2"}, days=3)
    found = [(line.path, line.line, finding.object) for line in notes.explain("Atlas") for finding in line.findings]
    assert found == [("a/Atlas.md", 2, "active"), ("a/Atlas.md", 3, "Mei"), ("a/Atlas.md", 4, "2")]


def test_a_first_name_that_fits_several_people_is_told_but_not_through_private_notes(notes):
    hidden = "---\nvisibility: private\n---\n"
    notes.write({"Atlas.md": "owner:: Ana", "people/Ana Ruiz.md": "Hello.", "people/Ana Okoro.md": hidden})
    (reason,) = notes.explain("Atlas:1")[0].reasons
    assert reason.kind == "ambiguous name"
    assert "Ana Okoro or Ana Ruiz" in reason.message
    with notes.outsider() as outsider:
        assert outsider.explain("Atlas:1")[0].reasons == []
        with pytest.raises(NotFoundError) as raised:
            outsider.explain("Ana Okoro")
        assert "Okoro" not in raised.value.remedy


def test_a_claim_that_is_part_of_no_fact(notes):
    notes.write({"Atlas.md": "Atlas does not use Redis.\n\nowner:: Ana (from 2024-05-01 to 2023-01-01)"})
    assert [(line.findings[0].fact_id, kinds(line)) for line in notes.explain("Atlas")] == [
        (None, ["no effect"]),
        (None, ["contradiction"]),
    ]


def test_broken_frontmatter_and_a_missing_model(notes, no_model):
    notes.write({"Atlas.md": "---\nowner: [Ana\n---\nThe billing service uses Redis."})
    assert "broken frontmatter" in kinds(notes.explain("Atlas:2")[0])
    assert "no model" in kinds(notes.explain("Atlas:4")[0])


def test_indexing_collects_no_remarks(read):
    assert read("Atlas.md", "---\nid: 7\n---\n```\ncode\n```").remarks == ()


@pytest.mark.parametrize(
    ("arguments", "error", "told"),
    [
        (["../outside.md"], InvalidArgumentError, "outside the vault"),
        (["a/../../outside.md:1"], InvalidArgumentError, "outside the vault"),
        (["link.md"], NotFoundError, "No indexed note"),
        (["erstwhile.toml"], NotFoundError, "No indexed note"),
        (["Gone.md"], NotFoundError, "No indexed note"),
        (["Atlass.md"], NotFoundError, "Did you mean “Atlas.md”"),
        (["Atlas.md:2"], InvalidArgumentError, "last line is 1"),
        (["Atlas.md:0"], InvalidArgumentError, "counted from 1"),
        (["Atlas.md", "1"], InvalidArgumentError, "counted from 1"),
        ([""], InvalidArgumentError, "must be text"),
    ],
)
def test_only_lines_of_indexed_notes_are_explained(notes, arguments, error, told):
    (outside := notes.path.parent / "outside.md").write_text("owner:: Ana")
    make_link(notes.path / "link.md", outside)
    notes.write({"Atlas.md": "status:: active\n", "Gone.md": "Hello.", "erstwhile.toml": ""})
    notes.write({"Gone.md": None})
    assert notes.explain(notes.path / "Atlas.md")[0].text == "status:: active"
    with pytest.raises(error, match=told):
        notes.explain(*arguments)


def test_a_line_is_told_of_each_part_that_is_not_read(notes):
    notes.write({"Atlas.md": "Atlas uses ~~Redis~~ Valkey. <!-- since May -->"})
    assert {reason.kind for reason in notes.explain("Atlas")[0].reasons} == {"comment", "struck out"}
