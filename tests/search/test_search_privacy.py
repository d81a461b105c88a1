"""Hidden text shapes nothing that an outsider gets from a search, and purged text leaves the index."""

import random

from notebook import Notebook
from store_files import files_with

PRIVATE = "---\nvisibility: private\n---\n"


def test_private_notes_change_no_hit_count_order_or_mark(notes, tmp_path):
    chance, words = random.Random(5), [f"w{n}" for n in range(12)]

    def text(vocabulary):
        return "\n\n".join(" ".join(chance.choices(vocabulary, k=chance.randint(1, 9))) for _ in range(40))

    public = {f"2025-01-0{n}.md": text(words) for n in range(1, 6)} | {"2025-02-01.md": "Atlas is owned by Ana Ruiz."}
    private = {f"2025-03-0{n}.md": PRIVATE + text([*words[:3], "secret"]) for n in range(1, 9)}
    notes.write(public | private | {"2025-04-01.md": f"{PRIVATE}Atlas is owned by Raj Patel. #secret"})
    (tmp_path / "twin").mkdir()
    asked = [{"query": " ".join(chance.sample(words, 3))} for _ in range(20)]
    asked += [{"query": "secret"}, {"query": "Atlas"}, {"since": "2025-02"}, {"tag": "secret"}]
    with Notebook(tmp_path / "twin") as twin, notes.outsider() as outsider:
        twin.write(public)
        for query in asked:
            for view in ({}, {"known_at": "2025-06-11"}):
                seen, expected = outsider.search(**query, **view), twin.search(**query, **view)
                assert (seen, seen.total, seen.has_more) == (expected, expected.total, expected.has_more)
    assert [hit.outdated for hit in notes.search("Atlas")] == [False, True]


def test_text_that_becomes_private_is_gone_at_once_and_from_the_past(notes):
    notes.write({"Pay.md": "Ana earns a quokka.\n\nRaj earns a walrus.", "Plan.md": "A heron is planned."})
    notes.write({"Plan.md": "A lynx is planned."}, days=1)
    seen = []

    def look(stage=None, *_):
        if stage != "Reading files":
            with notes.outsider() as outsider:
                for known_at in (None, "2025-06-10", "2025-06-11"):
                    seen.extend(outsider.search("quokka heron lynx", known_at=known_at))

    notes.put({"Pay.md": "Ana earns <private>a quokka</private>.\n\nRaj earns a walrus.", "Plan.md": PRIVATE + "Lynx."})
    notes.index(progress=look)
    look()
    assert seen == notes.search("quokka", known_at="2025-06-10") == []
    notes.write({"All.md": "<private>Otter.</private>"}, days=1)
    assert "All.md" not in [hit.path for hit in notes.search("private otter")]
    assert len(notes.search("walrus heron", known_at="2025-06-10")) == 2


def test_a_purge_erases_terms_and_blocks(notes):
    notes.write({"Pay.md": "Ana earns quokkas. #quokkas\n\nTea.", "Gone.md": PRIVATE + "Walrus."})
    notes.write({"Pay.md": "Tea.", "Gone.md": None}, days=2)
    assert files_with(["quokka"], notes)
    notes.purge(phrase="quokkas", confirm=True)
    notes.purge("Gone.md", confirm=True)
    assert files_with(["quokka"], notes) == files_with(["walrus"], notes) == []
    assert notes.search("quokkas walrus", known_at="2025-06-10") == []
    assert len(notes.search("earns tea", known_at="2025-06-10")) == 2
