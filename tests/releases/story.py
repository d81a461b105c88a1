"""Half a year of an invented vault, which uses all that Erstwhile stores, and the questions to ask of it.

A question is about fields, decisions, memories or an LLM's reply, and never about what the prose rules read.
"""

from erstwhile.frontends.hooks.checkpoints import Checkpoint
from mock_llm import NESTS
from notebook import moment
from transcripts import WORKSPACE, claude, edit, write_lines

SETTINGS = """
ignore = ["drafts/"]
date_order = "dmy"

[predicates.mentored_by]
subject = "person"
object = "person"
synonyms = ["coach"]

[jobs]
topics = "weekly"
"""


def live(notes, sources):
    """`sources` is the folder for other programs' files."""
    _commit_notes(notes)
    _hide_and_purge(notes)
    _decide(notes)
    _remember(notes)
    _import(notes, sources)
    _wind_up(notes)


def _atlas(owner, more=""):
    return f"---\ntype: project\nowner: {owner}\naliases: [ATL]\n---\nstatus:: active\n\nuses:: Redis\n{more}"


def _commit_notes(notes):
    notes.init()
    first = {"erstwhile.toml": SETTINGS, "drafts/Atlas.md": "status:: ignored\n", "Atlas.md": _atlas("Red team")}
    first |= {"Zoe Ek.md": "---\r\ntype: person\r\ncoach: Åsa Lind\r\n---\r\n".encode(), "Kite.md": "version:: 1.2\n"}
    notes.commit(first | {"Old page.md": "budget:: 300\n", "Ledger.md": "due:: 03/04/2025\n"}, "2025-01-10")
    notes.later()
    notes.git("switch", "-c", "trial")
    notes.commit({"Kite.md": "version:: 2.0\n"}, "2025-01-20")
    notes.later()
    notes.git("switch", "main")
    notes.later()
    moved = {"Ledger.md": None, "services/Ledger.md": "due:: 03/04/2025\n", "Old page.md": None}
    notes.commit(moved | {"Atlas.md": _atlas("Blue team")}, "2025-02-10", author="Raj Patel")
    notes.later()


def _hide_and_purge(notes):
    notes.write({"Atlas.md": _atlas("Blue team", "\nfee:: 100\n\ncode:: blue heron\n")}, at="2025-03-01")
    secret = "---\nvisibility: private\n---\nowner:: Ana Ruiz\n"
    notes.write({"Osprey.md": secret, "Diary.md": "mood:: restless\n"}, at="2025-03-05")
    notes.write({"Atlas.md": _atlas("Blue team", "\n<private>fee:: 100</private>\n"), "Diary.md": None}, "2025-03-10")
    notes.purge(phrase="blue heron", confirm=True)
    notes.purge("Diary.md", confirm=True)


def _decide(notes):
    names = ("Birch", "Cedar", "Dogwood", "Elm")
    table = "".join(f"| {name} | Gold team |\n" for name in names)
    pages = {f"{name}.md": "owner:: Teal team\n" for name in names}
    others = {"Birch svc.md": "tier:: 1\n", "Kite.md": "version:: 1.2\n\nuses:: Perl\n"}
    notes.write(pages | others | {"Catalogue.md": f"| Service | Owner |\n|---|---|\n{table}"}, at="2025-04-01")
    notes.now = moment("2025-04-10")
    birch, cedar, dogwood = (notes.contradictions(name)[0].id for name in names[:3])
    notes.resolve("keep", birch, "Gold team", reason='She said "so".')
    notes.resolve("replace", cedar, "Gold team", on="2025-03")
    notes.resolve("accept", dogwood)
    notes.resolve("reject", notes.facts("Kite", "uses")[0].id)
    notes.resolve("merge", "Birch svc", "Birch")
    notes.resolve("separate", "ATL", "Atlas")
    notes.resolve("reject", notes.facts("Osprey")[0].id, reason="It is not settled.")
    notes.write({"Osprey.md": "---\nvisibility: private\n---\nowner:: Ana Ruiz\n\nbudget:: 900\n"}, at="2025-04-15")


def _remember(notes):
    notes.now = moment("2025-05-01")
    stated = {"entity": "Fern", "predicate": "runs_on"}
    first = notes.remember("Fern: on Fly.", "chat", **stated, object="Fly", valid_from="2024-Q3", session_id="s1")
    notes.remember('Tea: "black" & <hot>.\nNo sugar.', "chat", entity="Zoe Ek", kind="preference", scope="home")
    notes.remember("Until June.", "chat", entity="Zoe Ek", kind="event", ttl="30d")
    notes.remember("A raise is due.", "chat", entity="Zoe Ek", kind="belief", visibility="private")
    notes.now = moment("2025-05-10")
    notes.remember("Fern: on Render.", "chat", **stated, object="Render", supersedes=first.id)
    wrong, right = (notes.remember(text, "chat", entity="Zoe Ek", kind="belief").id for text in ("Wrong.", "Right."))
    notes.now = moment("2025-05-12")
    notes.forget(wrong, "Misheard.")
    notes.forget(right)
    notes.forget(right, undo=True)
    notes.forget(notes.facts("Atlas", "uses")[0].id, "Not since May.")
    notes.write_note("projects/Gorse", "Status", "status:: paused", frontmatter={"type": "project"}, scope="work")


def _import(notes, sources):
    notes.now = moment("2025-06-02")
    turns = [("user", "Why the marmalade? <private>Hush.</private>"), ("assistant", edit(f"{WORKSPACE}/src/retry.py"))]
    write_lines(sources / "claude-code/s1.jsonl", claude(*turns, ("assistant", "No reason.")))
    write_lines(sources / "claude-code/s2.jsonl", claude(("user", "What about quince?"), session="s2"))
    notes.import_from("claude-code", sources / "claude-code")
    notes.write({notes.search("quince")[0].path: None}, days=1)
    row = {"id": "a", "content": "Green ink.", "created_at": "2025-03-02T10:00:00Z", "tags": ["desk"]}
    notes.import_from("mnemo-mcp", write_lines(sources / "mnemo-mcp.jsonl", [row]))
    graph = [
        {"type": "entity", "name": "Ada Byron", "entityType": "person", "observations": ["Left-handed"]},
        {"type": "relation", "from": "Ada Byron", "to": "Acme", "relationType": "works at"},
    ]
    notes.import_from("mcp-memory", write_lines(sources / "mcp-memory.jsonl", graph))


def _wind_up(notes):
    tasks = {"Open tasks": ["Count the gooseberries"]}
    saved = Checkpoint(at=notes.now, session="s1", workspace=WORKSPACE, scope=None, private=False, sections=tasks)
    notes.write({saved.path: saved.text, "Log.md": f"{NESTS}\n"}, at="2025-06-05")
    notes.infer()
    notes.context_pack("Atlas", session_id="reader")
    notes.now = moment("2025-06-09")
    notes.consolidate(["digest"], write_digest=True)
    notes.write({"Hazel.md": "status:: planned\n"}, at="2025-06-10")
    notes.propose("write_note", "Ivy", "Status", "status:: approved")


def _ask(method, keep, **arguments):
    """`keep` names the fields to record, at any depth, and `only` the values that the items of a list must have.

    With `agent` it is asked as by an MCP client, and with `empty` it is meant to find nothing.
    """
    hints = {key: arguments.pop(key) for key in ("agent", "only", "empty") if key in arguments}
    return {"ask": method, "with": arguments, "keep": keep.split(), **hints}


_FACT = "id object valid_from valid_to state disputed"
_WHOLE = f"{_FACT} recorded_at sources path lines quote commit author"
_IMPORTED = "created extended deleted"
_MEMORY = "facts fact_id fact kind provenance valid_until visibility state superseded_by source_session tags"

# What the markdown alone must give, without its store.
OF_THE_NOTES = [
    _ask("facts", _FACT, subject="Atlas", predicate="owner"),
    _ask("facts", _FACT, subject="Atlas", predicate="uses", history=True),
    _ask("facts", _FACT, subject="Atlas", predicate="status"),
    _ask("facts", _FACT, subject="Atlas", predicate="fee", history=True, empty=True),
    _ask("facts", _FACT, subject="Zoe Ek", predicate="mentored_by"),
    _ask("facts", _FACT, subject="Ledger", predicate="due"),
    *(_ask("facts", _FACT, subject=name, history=True) for name in ("Birch", "Cedar", "Dogwood", "Elm", "Osprey")),
    _ask("facts", _FACT, subject="Osprey", agent=True, empty=True),
    _ask("facts", _FACT, subject="Kite", predicate="uses", history=True, empty=True),
    _ask("facts", _FACT, subject="Fern", predicate="runs_on", history=True),
    _ask("facts", _FACT, subject="Gorse", predicate="status", scope="work"),
    _ask("facts", "object", subject="Ada Byron", predicate="works_at"),
    _ask("entity", "found", name="ATL"),
    _ask("contradictions", "id kind subject predicate", subject="Elm"),
    _ask("recall", _MEMORY, entity="Zoe Ek", include_expired=True, only={"provenance": "chat"}),
    _ask("recall", "facts fact", entity="Zoe Ek", agent=True, only={"provenance": "chat"}),
    _ask("recall", _MEMORY, only={"fact": "Green ink."}),
    _ask("search", "path lines date", query="marmalade", type="conversation", workspace="atlas", session_id="s1"),
    _ask("search", "path date", query="gooseberries", type="checkpoint"),
    _ask("related", "links path", name="src/retry.py"),
    _ask("health", "complete notes problems"),
]
# What only the log knows.
OF_THE_LOG = [
    _ask("facts", _WHOLE, subject="Atlas", predicate="owner", history=True),
    _ask("facts", _WHOLE, subject="Atlas", predicate="owner", known_at="2025-02-01"),
    _ask("facts", _WHOLE, subject="Ledger", predicate="due"),
    _ask("facts", _WHOLE, subject="Old page", known_at="2025-02-01"),
    *(_ask("facts", _FACT, subject="Kite", predicate="version", known_at=day) for day in ("2025-01-23", "2025-02-01")),
    _ask("facts", _FACT, subject="Birch", predicate="owner", known_at="2025-04-05"),
    _ask("facts", _FACT, subject="Atlas", predicate="fee", known_at="2025-03-06", empty=True),
    _ask("search", "path", query="heron restless", known_at="2025-03-06", empty=True),
    _ask("changes", "kind recorded_at fact object", since="2025-02-01", until="2025-02-20", subject="Atlas"),
    _ask("explain", "findings subject predicate object", note="Log.md", only={"extractor": "llm"}),
    _ask("health", "revisions llm spent ledger month model calls input_tokens output_tokens cost"),
]
# These go on with the vault, in this order, once the write that waits has been approved.
AFTERWARDS = [
    _ask("facts", "object", subject="Ivy"),
    _ask("delta", "since", session_id="reader"),
    _ask("import_from", _IMPORTED, kind="claude-code", path="../sources/claude-code"),
    _ask("import_from", _IMPORTED, kind="mnemo-mcp", path="../sources/mnemo-mcp.jsonl"),
    _ask("import_from", _IMPORTED, kind="mcp-memory", path="../sources/mcp-memory.jsonl"),
    _ask("write_note", "status", path="Juniper", section="Codes", content="The blue heron and a walrus."),
    _ask("search", "path", query="walrus"),
    _ask("search", "path", query="heron", empty=True),
    _ask("consolidate", "name failed", jobs=["digest"], write_digest=True),
    _ask("infer", "paths", dry_run=True),
]
