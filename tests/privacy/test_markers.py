"""A marker that plainly means "private" hides a note, however it is spelled."""

import pytest

from erstwhile_extractors.note.privacy import is_private

BODY = "\n\nowner:: Zanzibar\n"
FIELDS = [
    "visibility: “private”",
    "Visibility: PRIVATE",
    "visibility:private",
    "visibility：private",
    "visibility: confidential",
    "visibility: privat",
    "visibilty: private",
    "visibility: [hidden]",
    "visibility:\n  - secret",
    "private: true",
    "Private: 'yes' # mine",
    "is_private = true",
    "isPrivate: 1",
    "confidential: true",
    "privacy: private",
    "classification: Strictly confidential",
    "tags: [work, private]",
    'tags: "#private/health"',
    "tags:\n  - work\n  - confidential\ntitle: x",
    "tags:\n  - work\n\n  - private",
    "tags: private work",
    "classification: Confidential - HR only",
    "access: private (me only)",
]
AT_THE_TOP = [
    "<!-- markdownlint-disable -->\n---\nvisibility: private\n---",
    "# Salaries\n\n---\nvisibility: private\n---",
    "<!--\n" + "licence\n" * 40 + "-->\n---\n" + "key: value\n" * 40 + "visibility: private\n---",
    "visibility: private\n---",
    "# Salaries\n**Visibility:** private",
    "- private:: true",
    "[private:: true]",
    "<!-- visibility: private -->",
    "<!-- private -->",
    "%% private %%",
    "# Salaries\n#hr #private",
    "**Private & Confidential**",
    "> CONFIDENTIAL - do not share",
    "CONFIDENTIAL - internal use only",
    "# Private",
    "⚠️ **Confidential** ⚠️",
    "> [!warning] Confidential",
    "**#private**",
    "A line.\n" * 30 + "#hr #private",
]
NO_MARKERS = [
    "---\ntags: [going private]\nvisibility: restricted by fog\n---",
    "`visibility: hidden` keeps the box.\n\nPrivate - only the class sees it",
    "A line.\n" * 30 + "Use #private fields.\n```\n#private\n```",
    "---\nvisibility: public\nprivate: false\n---",
    "---\ntags: [private equity, private-beta]\nstatus: private beta\naccess: private road\n---",
    "---\nvisibility: 10 km\npublish: false\n---",
    "---\nstatus: <private>poor</private>\n---\n⟦private⟧",
    "## Private",
    "- Private\n* Private",
    "We keep the repository\nprivate.",
    "The repository's visibility: private, for now. See `#private` and #private-equity.",
    "```yaml\nvisibility: private\n```",
    "    visibility: hidden;",
    "A line.\n" * 30 + "private: true",
    "---\nerstwhile: conversation\n---\n> private: true",
]


@pytest.mark.parametrize("top", [*(f"---\n{field}\n---" for field in FIELDS), *AT_THE_TOP])
def test_it_is_private(top):
    assert is_private(top + BODY)


@pytest.mark.parametrize("top", NO_MARKERS)
def test_it_is_not_private(top):
    assert not is_private(top + BODY)


def test_the_owner_is_told_which_line_hides_a_note(notes):
    notes.write({"Atlas.md": "# Atlas" + BODY, "Usual.md": "---\nvisibility: private\n---" + BODY})
    (problem,) = notes.write({"Atlas.md": "# Atlas\n\nprivate: true" + BODY}, days=2).problems
    assert (problem.path, problem.line, problem.kind) == ("Atlas.md", 3, "private")
    with notes.outsider() as agent:
        assert "Zanzibar" not in repr([agent.changes("2020"), agent.search("zanzibar", known_at="2025-06-11")])
        assert agent.health().problems == []
    assert notes.values("Atlas", "owner") == ["Zanzibar"]


@pytest.mark.parametrize("encoding", ["cp1250", "utf-16"])
@pytest.mark.parametrize("text", ["---\nvisibility: private\n---\nowner:: Żak", "<private>owner:: Żak</private>"])
def test_a_marker_counts_in_a_file_that_cannot_be_read(text, encoding, notes):
    notes.write({"Atlas.md": "owner:: Żak"})
    notes.write({"Atlas.md": text.encode(encoding)}, days=2)
    with notes.outsider() as agent:
        assert (agent.facts(history=True), list(agent.search("owner")), agent.health().problems) == ([], [], [])
        assert notes.values("Atlas") == ["Żak"]
        notes.write({"Atlas.md": "owner:: Żak"}, days=2)
        assert [fact.object for fact in agent.facts()] == ["Żak"]
