"""What is never sent, what never shows through a stored reply, and where the key may go."""

import json
import logging
import socket

import pytest
import yaml

import mock_llm
from doc_pages import ROOT
from erstwhile import InvalidArgumentError
from erstwhile.core.settings.llm import load_config
from erstwhile.frontends.api.replies import as_json
from mock_llm import KEY, MINDS, NESTS, configure, fact, inferred
from notebook import Notebook

PRIVATE = "---\nvisibility: private\n---\n"


def all_that_shows(vault):
    lists = vault.facts(history=True), vault.changes("2000"), vault.health(), vault.explain("Log.md")
    return json.dumps(as_json([list(found) if isinstance(found, list) else found for found in lists]))


def test_no_web_address_is_sent_or_becomes_a_name(notes, llm):
    text = f"""
        ## Call at https://meet.example/j?pwd=Secret1
        See <https://a.example/Secret2>, [this](https://a.example/Secret3) and redis://ana:Secret4@db. {MINDS}

        https://a.example/Secret5

        Borealis sits at https://a.example/Secret6 these days.
    """
    notes.write({"Log.md": text})
    llm.knows("Borealis sits at", "Borealis", "runs_on", "⟦url⟧")
    llm.knows("Borealis sits at", "Borealis", "runs_on", "url")
    notes.infer()
    assert "Secret" not in llm.sent
    assert llm.requests[0].asked == [f"See ⟦url⟧ , this and ⟦url⟧ . {MINDS}", "Borealis sits at ⟦url⟧ these days."]
    assert inferred(notes) == ["Atlas | owned_by | Ana Ruiz"]


def test_a_title_is_sent_without_its_private_part_and_its_address(notes, llm):
    notes.write({"Log.md": f"# Call <private>Secret1</private> at https://meet.example/Secret2\n\n{MINDS}"})
    notes.infer()
    assert ("| Call" in llm.sent, "Secret" in llm.sent) == (True, False)


@pytest.mark.parametrize(
    "files",
    [
        {"Secret.md": "---\naliases: [we]\nvisibility: private\n---\n"},
        {"Secret.md": "---\naliases: [we]\n---\n", "erstwhile.toml": 'llm.exclude = ["Secret.md"]'},
        {"Secret.md": "<private>\nalias:: we\n</private>"},
    ],
)
def test_the_vaults_name_stands_in_for_an_organisation_whose_page_may_not_be_sent(tmp_path, llm, files):
    (root := tmp_path / "Secret folder/initech-minutes").mkdir(parents=True)
    with Notebook(root) as notes:
        notes.write({"Log.md": MINDS, **files})
        notes.infer()
    assert (llm.requests[0].message.split("\n")[0], "Secret" in llm.sent) == ("Notes of: initech-minutes", False)


def test_the_name_of_a_home_folder_is_not_sent(tmp_path, llm, monkeypatch):
    (root := tmp_path / "jdoe").mkdir()
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(root))
    with Notebook(root) as notes:
        notes.write({"Log.md": MINDS})
        assert (notes.infer().answered, "jdoe" in llm.sent) == (1, False)


def test_what_is_remembered_or_decided_is_never_sent(notes, llm):
    notes.write({"Log.md": MINDS, "Atlas.md": "status:: paused"})
    notes.remember("Secret one hangs his hat in Lisbon.", provenance="chat", visibility="private")
    notes.remember("Secret two hangs her hat in Porto.", provenance="chat")
    notes.forget(notes.facts("Atlas")[0].id, reason="Secret three said so.")
    assert notes.infer().paths == ["Log.md"]
    assert "Secret" not in llm.sent


def test_private_text_and_private_notes_are_never_sent(notes, llm):
    notes.write(
        {
            "Log.md": f"{MINDS} <private>Secret one.</private>\n\n<private>\nSecret two.",
            "Secret diary.md": f"{PRIVATE}Secret three.",
            "Broken.md": "---\nvisibility: private\nowner: [\n---\nSecret four.",
            "ignored/Note.md": "Secret five.",
            "erstwhile.toml": 'ignore = ["ignored/"]',
        }
    )
    assert notes.infer(dry_run=True).paths == notes.infer().paths == ["Log.md"]
    assert "Secret" not in llm.sent
    assert notes.health().llm.queued == 0


@pytest.mark.parametrize(
    ("pattern", "path"),
    [
        ("hr/", "work/hr/Note.md"),
        ("HR", "hr/deep/Note.md"),
        ("./work/hr/", "work/hr/Note.md"),
        ("work\\hr\\", "work/hr/Note.md"),
        ("[hr]/", "[hr]/Note.md"),
        ("#hr", "#hr/Note.md"),
        ("*salary*", "Ana's Salary.md"),
        ("{vault}/hr", "hr/Note.md"),
    ],
)
@pytest.mark.parametrize("where", ["vault", "user", "variable"])
def test_an_excluded_folder_is_never_sent(notes, llm, config_file, monkeypatch, where, pattern, path):
    pattern = pattern.format(vault=notes.path)
    if where == "variable":
        configure(monkeypatch, exclude=f"other/, {pattern}")
    else:
        (config_file if where == "user" else notes.path / "erstwhile.toml").write_text(f"llm.exclude = '''{pattern}'''")
    notes.write({path: "Secret.", "hrs/Log.md": MINDS})
    assert notes.infer(dry_run=True).paths == ["hrs/Log.md"]
    report = notes.infer()
    assert (report.paths, report.queued, report.warnings, notes.health().llm.queued) == (["hrs/Log.md"], 0, [], 0)


def test_a_vault_cannot_undo_the_users_exclusion_and_hears_of_a_mistyped_one(notes, llm, config_file):
    config_file.write_text('[llm]\nexclude = ["hr/"]')
    notes.write({"hr/Note.md": "Secret.", "erstwhile.toml": '[llm]\nexclude = ["jornal/", "!hr/"]'})
    assert notes.infer().warnings == ["The `exclude` pattern “jornal/” matches no note."]
    assert llm.requests == []


@pytest.mark.parametrize(
    "edit",
    [
        {"b.md": f"<private>{NESTS}</private>"},
        {"b.md": f"{PRIVATE}{NESTS}"},
        {"b.md": None},
        {"erstwhile.toml": 'llm.exclude = ["b.md"]'},
        {"erstwhile.toml": 'ignore = ["b.md"]'},
    ],
)
def test_what_is_hidden_during_a_run_is_not_sent(notes, llm, edit):
    notes.write({"a.md": MINDS, "b.md": NESTS})
    llm.script.append(lambda call: (notes.put(edit), call.answer()))
    notes.infer()
    assert [request.asked for request in llm.requests] == [[MINDS]]


@pytest.mark.parametrize(
    ("before", "after", "given"),
    [
        (f"{MINDS} {NESTS}", f"{MINDS} <private>{NESTS}</private>", fact(NESTS, "Raj Patel", "lives_in", "Lisbon")),
        (
            f"{MINDS}\n\nRaj Patel quietly pines for Lisbon.",
            f"{MINDS}\n\nRaj Patel <private>quietly pines for</private> Lisbon.",
            fact("Raj Patel quietly pines for Lisbon", "Raj Patel", "prefers", "Lisbon"),
        ),
        (
            f"{MINDS}\n\nRaj Patel was out.\n\nThe mole is Raj Patel.\n\nHe waters ferns in Lisbon.",
            f"{MINDS}\n\nRaj Patel was out.\n\n<private>The mole is Raj Patel.</private>\n\nHe waters ferns in Lisbon.",
            fact("He waters ferns in Lisbon", "Raj Patel", "lives_in", "Lisbon"),
        ),
        (
            f"{MINDS}\n\nRaj Patel was out.\n\n## On Raj Patel\n\nWaters the plants in Lisbon.",
            f"{MINDS}\n\nRaj Patel was out.\n\n<private>\n## On Raj Patel\n</private>\n\nWaters the plants in Lisbon.",
            fact("Waters the plants in Lisbon", "Raj Patel", "lives_in", "Lisbon"),
        ),
        (
            f"# On Raj Patel\n\nNests in Lisbon.\n\n{MINDS}\n\nRaj Patel was out.",
            f"# On <private>Raj Patel</private>\n\nNests in Lisbon.\n\n{MINDS}\n\nRaj Patel was out.",
            fact("Nests in Lisbon", "Raj Patel", "lives_in", "Lisbon"),
        ),
    ],
    ids=["sentence", "verb", "pronoun", "heading", "title"],
)
def test_text_made_private_later_does_not_show_through_its_reply(notes, llm, before, after, given):
    notes.write({"Log.md": before})
    llm.says(llm.known[0], given)
    notes.infer()
    public, asked_at = inferred(notes), notes.now
    assert len(public) == 2
    notes.write({"Log.md": after}, days=2)
    assert inferred(notes, history=True) == inferred(notes, known_at=asked_at) == ["Atlas | owned_by | Ana Ruiz"]
    assert given["predicate"] not in all_that_shows(notes)
    notes.write({"Log.md": before}, days=2)
    assert (inferred(notes), len(llm.requests)) == (public, 1)


def test_a_note_made_private_later_leaves_no_claim_and_no_count_for_an_agent(notes, llm):
    notes.write({"Log.md": MINDS})
    llm.says(llm.known[0], fact("Invented", "a", "uses", "b"))
    notes.infer()
    notes.write({"Log.md": f"{PRIVATE}{MINDS}\n\n{NESTS}"}, days=2)
    with notes.outsider() as agent:
        health = agent.health().llm
        assert (inferred(agent, history=True), health.claims, health.dropped, health.queued) == ([], 0, {}, 0)
    assert inferred(notes) == ["Atlas | owned_by | Ana Ruiz"]


@pytest.mark.parametrize("setting", ["url", "model", "api_key", "provider", "cap", "input_price", "enabled"])
def test_a_vault_can_set_nothing_but_exclusions(notes, llm, setting):
    notes.put({"Log.md": MINDS, "erstwhile.toml": f'[llm]\n{setting} = "{llm.url}"'})
    with pytest.raises(InvalidArgumentError, match=rf"`llm\.{setting}` cannot be set in erstwhile\.toml"):
        notes.infer()
    assert llm.requests == []


@pytest.mark.parametrize("status", [200, 400, 401, 500])
def test_a_key_that_the_server_repeats_is_in_no_report_log_or_file(notes, llm, caplog, monkeypatch, status):
    monkeypatch.setattr("erstwhile.operations.llm.run._TRIES", 1)
    caplog.set_level(logging.DEBUG)
    notes.write({"Log.md": MINDS})
    if status == 200:
        llm.says(fact(f"Your key is {KEY}", KEY, "uses", KEY))
    llm.script.append(lambda call: call.respond(status, {"error": {"message": f"Bad key {KEY} for: {MINDS}"}}))
    report = notes.infer()
    assert llm.requests[0].headers["authorization"] == f"Bearer {KEY}"
    stored = b"".join(file.read_bytes() for file in (notes.path / ".erstwhile").iterdir()).decode(errors="replace")
    assert KEY not in f"{report} {notes.health()} {caplog.text} {stored} {load_config({})}"
    assert "Ana" not in str(notes.health())


def test_a_redirect_is_not_followed(notes, llm):
    notes.write({"Log.md": MINDS})
    with mock_llm.running() as elsewhere:
        llm.script.append(lambda call: call.respond(307, headers={"location": f"{elsewhere.url}/chat/completions"}))
        assert "redirects" in notes.infer().stopped
        assert elsewhere.requests == []


@pytest.fixture
def proxy(monkeypatch):
    """Named in the environment. No name is looked up: `desk` is this machine, and any other is unknown."""
    look_up = socket.getaddrinfo

    def from_hosts_file(host, port, family=0, type=0, proto=0, flags=0):
        number = "127.0.0.1" if host in ("desk", "localhost") else host
        return look_up(number, port, family, type, proto, flags | socket.AI_NUMERICHOST)

    monkeypatch.setattr("socket.getaddrinfo", from_hosts_file)
    with mock_llm.running() as server:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, server.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.setenv(name, "")
        yield server


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "desk"])
def test_notes_for_a_local_model_go_through_no_proxy(host, notes, llm, proxy, monkeypatch):
    notes.write({"Log.md": MINDS})
    configure(monkeypatch, url=llm.url.replace("127.0.0.1", host))
    assert (notes.infer().answered, proxy.requests) == (1, [])


@pytest.mark.parametrize("host", ["0.0.0.0", "[::ffff:127.0.0.1]", "localhost.", "models.localhost"])
def test_nor_do_they_by_a_spelling_that_only_some_systems_can_reach(host, notes, llm, proxy, monkeypatch):
    notes.write({"Log.md": MINDS})
    configure(monkeypatch, url=llm.url.replace("127.0.0.1", host))
    notes.infer()
    assert proxy.requests == []


def test_a_model_elsewhere_is_reached_through_the_proxy(notes, llm, proxy, monkeypatch):
    notes.write({"Log.md": MINDS})
    configure(monkeypatch, url="http://models.example/v1")
    notes.infer()
    assert proxy.requests


def test_notes_for_composes_model_go_through_no_proxy(notes, llm, proxy, monkeypatch):
    notes.write({"Log.md": MINDS})
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text("utf-8"))["services"]
    for name in ("no_proxy", "NO_PROXY"):  # Docker may set both, and programs differ in which they prefer
        for service in services.values():
            assert set(services) <= set(service["environment"].get(name, "").split(","))
        monkeypatch.setenv(name, services["infer"]["environment"][name])
    configure(monkeypatch, url=services["infer"]["environment"]["ERSTWHILE_LLM_URL"])
    assert "llm:11434 cannot be reached" in notes.infer().stopped
    assert proxy.requests == []
