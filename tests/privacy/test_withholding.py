"""A note that is deleted or ignored today is hidden from agents with its past, and a secret is masked for them."""

import asyncio
from random import Random

import pytest
from fastmcp import Client

from erstwhile import DeniedError, VaultError
from erstwhile.frontends.mcp.app import build_server
from erstwhile.operations.jobs.background import BackgroundIndexer
from git_notebook import GitNotebook
from mock_llm import NESTS
from random_vaults import answers, edit
from store_files import files_with, run_sql, store_of

KEY = "ghp_" + "a1B2" * 9
ATLAS = {"Atlas.md": "owner:: Ana Ruiz\n"}
RAJ = "salary:: 91000\n\nRaj Patel works at Zanzibar Ltd.\n\nHe is on [[Atlas]].\n"
WAYS_TO_IGNORE = {
    "ignored": {"erstwhile.toml": 'ignore = ["hr/"]'},
    "ignored by git": {".gitignore": "hr/"},
    "moved": {".gitignore": "old/", "hr/Raj.md": None, "old/Raj P.md": RAJ},
}


@pytest.fixture
def notes(tmp_path):
    with GitNotebook(tmp_path / "vault") as notebook:
        yield notebook


def told(notes, *words, times=("2025-06-10T12:00:00Z",)):
    """All that an MCP client learns by asking each tool that reads about those words."""

    async def ask_all(server):
        replies = []
        async with Client(server) as client:
            for tool in await client.list_tools():
                if not tool.annotations.read_only_hint:
                    continue
                for word, at in ((word, at) for word in words for at in (None, *times)):
                    asked = dict.fromkeys(("subject", "name", "entity", "entities", "note", "query", "question"), word)
                    asked |= {"known_at": at, "history": True, "fact_id": "x", "detail": True}
                    asked |= {"since": "2000"} if tool.name in ("changes", "delta") else {}
                    given = {key: value for key, value in asked.items() if key in tool.input_schema["properties"]}
                    result = await client.call_tool(tool.name, given, raise_on_error=False)
                    replies.append(result.content[0].text)
        return "\n".join(replies)

    with notes.outsider() as agent:
        return asyncio.run(ask_all(build_server(BackgroundIndexer(agent.context), surface="full")))


def salaries(vault):
    return [fact.object for fact in vault.facts("Raj", "salary", known_at="2025-06-10")]


@pytest.mark.parametrize("change", [{"hr/Raj.md": None}, *WAYS_TO_IGNORE.values()], ids=["deleted", *WAYS_TO_IGNORE])
def test_a_note_that_is_gone_is_hidden_with_its_past(change, notes):
    notes.write(ATLAS | {"hr/Raj.md": RAJ})
    assert all(word in told(notes, "Raj") for word in ("91000", "Zanzibar", "hr/"))
    notes.write(change, days=2)
    shown = told(notes, "Raj", "Atlas", "salary")
    assert [word for word in ("91000", "Zanzibar", "hr/", "Ana Ruiz") if word in shown] == ["Ana Ruiz"]
    assert salaries(notes) == ["91000"]
    notes.write(dict.fromkeys(change.keys() - {"hr/Raj.md"}) | {"hr/Raj.md": RAJ}, days=2)
    assert salaries(notes.outsider()) == ["91000"]


@pytest.mark.parametrize("change", WAYS_TO_IGNORE.values(), ids=WAYS_TO_IGNORE)
def test_one_setting_shares_deleted_notes_but_never_ignored_ones(change, notes):
    notes.write(ATLAS | {"hr/Raj.md": RAJ, "Old.md": "budget:: 300"})
    notes.write(change | {"Old.md": None}, days=2)
    for shares in (True, False):
        settings = f"share_deleted = {str(shares).lower()}\n{change.get('erstwhile.toml', '')}"
        for files in ({"erstwhile.toml": settings}, {"New.md": f"size:: {shares}"}):
            notes.write(files, days=2)
            with notes.outsider() as agent:
                assert (bool(agent.facts("Old", known_at="2025-06-10")), salaries(agent)) == (shares, [])


def test_the_last_note_is_hidden_too(notes):
    notes.write({"hr/Raj.md": RAJ})
    with pytest.raises(VaultError, match="has no notes"):
        notes.write({"hr/Raj.md": None}, days=2)
    assert (salaries(notes), salaries(notes.outsider()), notes.outsider().facts()) == (["91000"], [], [])
    notes.write({"hr/Raj.md": RAJ, ".gitignore": "hr/"}, days=2)
    assert (notes.health().notes, salaries(notes.outsider())) == (0, [])


def test_a_restored_or_imported_log_hides_the_same(notes, tmp_path):
    notes.write(ATLAS | {"hr/Raj.md": RAJ})
    notes.write({"hr/Raj.md": None}, days=2)
    notes.export(tmp_path / "log.jsonl")
    for bring_back in (notes.restore, lambda: notes.import_(tmp_path / "log.jsonl", replace=True), notes.rebuild):
        bring_back()
        assert (salaries(notes), salaries(notes.outsider()), len(notes.outsider().facts())) == (["91000"], [], 1)


def test_what_was_removed_from_git_years_ago_reaches_no_agent(notes):
    leaked = f"owner:: Red team\n\ndb password:: Zu1u-hunter\n\nDeploy with {KEY} for now.\n"
    notes.init().commit({"Atlas.md": leaked, "diary/2019-01-05.md": "I live in Zanzibar."}, at="2019-01-05")
    notes.commit({"Atlas.md": "owner:: Blue team\n", "diary/2019-01-05.md": None}, at="2019-03-01")
    notes.write({}, at="2025-06-10")
    shown = told(notes, "Atlas", "me", "password deploy", times=["2019-02-01"])
    assert [word for word in ("Zu1u", KEY, "Zanzibar", "diary") if word in shown] == []
    assert all(words in shown for words in ("Red team", "Deploy with [REDACTED] for now"))
    assert notes.values("Atlas", "db password", known_at="2019-02-01") == ["Zu1u-hunter"]


def test_a_secret_is_masked_for_agents_and_whole_for_its_owner(notes):
    page = "password:: {}\n\n| Service | Owner | Note |\n|-|-|-|\n| Ledger | Ana Ruiz | " + KEY + " |"
    notes.write({"Atlas.md": "status:: active"})
    notes.write({"Atlas.md": page.format("Zu1u-first")}, days=2)
    notes.write({"Atlas.md": "\n\n# Atlas\n" + page.format("Zu1u-second")}, days=2)
    shown = told(notes, "Atlas", "Ledger", "password", times=["2025-06-13"])
    assert [word for word in ("Zu1u", "zu1u", KEY) if word in shown] == []
    assert all(word in shown for word in ("Ana Ruiz", "[REDACTED]"))
    assert list(notes.outsider().search("Zu1u-second")) == []
    assert [value for value, *_ in notes.spans("Atlas", "password")] == ["Zu1u-first", "Zu1u-second"]
    assert [hit.text for hit in notes.search("password")] == ["password:: Zu1u-second"]
    assert [vault.facts("Ledger", "owner")[0].source_count for vault in (notes, notes.outsider())] == [1, 1]


def test_a_remembered_secret_is_masked_and_is_not_private(notes):
    notes.remember(f"The deploy key is {KEY}", "chat")
    assert [(fact.fact, fact.visibility) for fact in notes.recall().facts] == [(f"The deploy key is {KEY}", "world")]
    assert [fact.fact for fact in notes.outsider().recall().facts] == ["The deploy key is [REDACTED]"]


def test_an_llm_is_sent_no_secret_and_both_readers_get_its_facts(notes, llm):
    notes.write({"Log.md": f"{NESTS}\n\nWe signed in with {KEY} on the spare laptop."})
    notes.infer()
    assert ("spare laptop" in llm.sent, KEY in llm.sent) == (True, False)
    assert [fact.object for vault in (notes, notes.outsider()) for fact in vault.facts("Raj Patel")] == ["Lisbon"] * 2


def test_an_agent_cannot_write_a_mask_over_a_secret(notes):
    notes.write({"Atlas.md": f"## Access\nUse {KEY}.\n"})
    with pytest.raises(DeniedError, match="secret"):
        notes.outsider().write_note("Atlas", "Access", "Use [REDACTED], and be quick.", replace=True)
    assert KEY in (notes.path / "Atlas.md").read_text()


@pytest.mark.parametrize("seed", range(5))
def test_agents_get_just_what_a_vault_with_masks_in_its_files_gives(seed, notes, tmp_path):
    random, files = Random(seed), {}
    with GitNotebook(tmp_path / "masked") as masked:
        for _ in range(10):
            changes = edit(random, files, private=False)
            leaky = [name for name, text in changes.items() if text and random.random() < 0.5]
            for vault, secret in ((notes, KEY), (masked, "[REDACTED]")):
                signed = {name: f"{changes[name]}\n\nSigned with {secret}.\n" for name in leaky}
                vault.write(ATLAS | changes | signed, days=2)
        assert run_sql(store_of(notes), "SELECT count(*) FROM claims WHERE masked")
        for view in ({}, {"known_at": "2025-06-20"}):
            assert answers(notes.outsider(), **view) == answers(masked.outsider(), **view)
            assert notes.triples(history=True, **view) == masked.triples(history=True, **view)


def test_another_note_that_takes_a_deleted_ones_name_does_not_bring_its_past_back(notes):
    notes.write(ATLAS | {"Scratch.md": RAJ})
    notes.write({"Scratch.md": None}, days=2)
    notes.write({"Scratch.md": "Buy milk."})
    replies = told(notes, "Scratch", "Raj Patel", "salary")
    assert ("milk" in replies, "91000" in replies, "Zanzibar" in replies) == (True, False, False)
    assert notes.values("Scratch", "salary", known_at="2025-06-11") == ["91000"]
    notes.put({"Scratch.md": None})
    notes.purge("Scratch.md", confirm=True)
    assert files_with(["Zanzibar", "milk"], notes) == []


def test_to_forget_a_secret_does_not_repeat_it(notes):
    fact = notes.remember("The NAS takes walnut", "chat", subject="NAS", predicate="password", object="walnut")
    notes.forget(fact.id)
    assert "walnut" not in repr(list(notes.outsider().search("NAS")))
    assert next(notes.path.glob("Erstwhile memory/*")).read_text().splitlines()[-1].count("walnut") == 0
