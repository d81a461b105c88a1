"""Transcripts become notes."""

import json
import time

import pytest

import transcripts as made
from erstwhile import InvalidArgumentError, NotFoundError
from erstwhile.operations.importing.turns import Tally, records_in, scrub
from erstwhile.operations.importing.workspaces import project_of
from transcripts import claude, contents, edit, everything, minute, text, write_lines

STORY = (
    ("user", "Move the retries to the queue.\nWe use RabbitMQ."),
    ("assistant", [{"type": "thinking", "thinking": "HIDDEN"}, *edit("/home/ana/atlas/src/retry.py")]),
    ("user", [{"type": "tool_result", "content": "HIDDEN"}]),
    ("assistant", [text("Done.")]),
)
# Every later release must read this.
NOTE = """\
---
erstwhile: conversation
date: 2025-06-01T10:00:00Z
agent: claude-code
workspace: "/home/ana/atlas"
project: "atlas"
session_id: "s1"
erstwhile_import: dx5vli6te3sg 2025-06-01T10:03:00Z 1 1
---
# Move the retries to the queue.

> **User**, 2025-06-01T10:00:00Z
>
> Move the retries to the queue.
> We use RabbitMQ.

Files: `src/retry.py`

> **Assistant**, 2025-06-01T10:03:00Z
>
> Done.
"""


@pytest.fixture
def take(notes, tmp_path):
    def run(records, kind="claude-code", name="s1.jsonl", **options):
        return notes.import_from(kind, write_lines(tmp_path / "home" / name, records), **options)

    return run


def said(notes):
    return [line[2:] for line in everything(notes).splitlines() if line[:2] == "> " and "**, 20" not in line]


def test_a_transcript_becomes_one_dated_note(notes, take):
    report = take(claude(*STORY))
    assert contents(notes) == {
        "Erstwhile conversations/2025-06/2025-06-01 Move the retries to the queue dx5vli.md": NOTE.encode()
    }
    assert (report.turns, report.broken, report.unknown, report.warnings) == (2, 0, {}, [])
    (fact,) = notes.facts()
    assert (fact.subject, fact.object, fact.sources[0].lines) == ("atlas", "RabbitMQ", (15, 15))
    assert notes.outsider().explain(report.created[0], 15)[0].findings


def test_a_dry_run_tells_the_same_and_leaves_no_file(notes, take):
    tried = take(claude(*STORY), dry_run=True)
    assert list(notes.path.iterdir()) == []
    assert (tried.created, tried.turns) == ((real := take(claude(*STORY))).created, real.turns)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_growth_adds_only_the_new_part_to_a_note_that_was_edited_and_moved(notes, take, encoding):
    (path,) = take(claude(*STORY)).created
    assert not take(claude(*STORY)).extended
    edited = NOTE.replace("> Done.\n", "\nMy own remark.").replace("\n", "\r\n")
    notes.put({path: None, "Kept/Retries.md": edited.encode(encoding)})
    notes.close()
    notes.delete_store()
    longer = claude(*STORY, ("user", "Thanks.", {"timestamp": minute(3)}), ("user", "Bye.", {"timestamp": minute(1)}))
    assert (take(longer).extended, take(longer).extended) == (["Kept/Retries.md"], [])
    added = f"\n\n> **User**, {minute(3)}\n>\n> Thanks.\n\n> **User**, {minute(1)}\n>\n> Bye.\n".replace("\n", "\r\n")
    assert contents(notes) == {"Kept/Retries.md": (edited.replace("Z 1 1", "Z 3 1") + added).encode(encoding)}


def test_a_deleted_note_stays_away_until_it_is_asked_for(notes, take):
    notes.write({"Other.md": "Text.", take(claude(*STORY)).created[0]: None})
    assert (take(claude(*STORY)).deleted, said(notes)) == (1, [])
    (later,) = take(claude(*STORY, ("user", "More."))).created
    assert said(notes) == ["More."]
    notes.put({later: None})
    assert take(claude(*STORY), again=True).turns == 2


@pytest.mark.parametrize(
    "change", [lambda s: s + "<private>", lambda s: s + "\n%%", lambda s: s.replace("erstwhile: c", "x: c")]
)
def test_turns_go_to_a_new_note_if_an_edit_would_have_them_read_otherwise(notes, take, change):
    (path,) = take(claude(*STORY)).created
    notes.put({path: (edited := change(NOTE.replace("agent:", "visibility: private\nagent:")))})
    assert len(take(claude(*STORY, ("user", "Zanzibar next."))).created) == 1
    assert contents(notes)[path] == edited.encode()
    assert (bool(notes.search("Zanzibar")), bool(notes.outsider().search("Zanzibar"))) == (True, False)


def test_a_long_conversation_goes_on_in_further_notes(notes, take, monkeypatch):
    monkeypatch.setattr("erstwhile.operations.importing.conversation_notes.LONGEST_NOTE", 600)
    turns = [("user", f"Turn {n}") for n in range(60)]
    for count in (25, 25, 60):
        take(claude(*turns[:count]), index=False)
    assert len(contents(notes)) > 3
    assert sorted(said(notes)) == sorted(words for _, words in turns)


def test_only_what_was_said_on_the_live_branch_is_kept(notes, take):
    records = claude(
        ("user", "<command-name>/init</command-name><command-args>HIDDEN</command-args>"),
        ("user", "HIDDEN", {"isMeta": True}),
        ("user", [text("<system-reminder>HIDDEN</system-reminder>"), text("First.")]),
        ("user", "HIDDEN by a rewind"),
        ("assistant", [text("HIDDEN"), *edit("/HIDDEN")]),
        ("user", "Second.", {"parentUuid": "u2"}),
        ("assistant", edit("/beside.py")),
        ("user", [{"type": "tool_result"}], {"parentUuid": "u5"}),
        ("system", "HIDDEN", {"parentUuid": None, "subtype": "compact_boundary"}),
        ("user", "HIDDEN", {"isCompactSummary": True}),
        ("assistant", "Third."),
        ("user", "HIDDEN", {"isSidechain": True}),
    )
    report = take([{"type": "summary"}, b"\xff{", *records, b"[1]", {"type": "novelty"}, b'{"type": "us'])
    assert said(notes) == ["First.", "Second.", "Third."]
    assert ("HIDDEN" in everything(notes), "`/beside.py`" in everything(notes)) == (False, True)
    assert (report.broken, report.unknown, report.abandoned) == (3, {"novelty": 1}, 2)


def test_a_line_that_is_too_long_is_skipped(tmp_path):
    file, tally = write_lines(tmp_path / "a", [{"a": "x" * 500}, {"b": 1}]), Tally()
    assert (list(records_in(file, tally, 100)), tally.broken) == ([{"b": 1}], 1)


def test_an_assistant_disputes_what_the_user_would_supersede(notes, take):
    notes.write({"2025-01-05.md": "The Platform team owns the billing service."}, at="2025-06-10")
    handover = "The Payments team took over the billing service."
    take(claude(("assistant", f"{handover} I work at Acme. Falcon is now called Atlas.")))
    assert [fact.valid_to for fact in notes.facts("billing service")] == [None, None]
    assert notes.disputes() == [("value", "billing service", "owned_by")]
    assert (notes.facts("me"), notes.entity("Atlas").aliases) == ([], [])
    take(claude(("user", handover), session="s2", first=5), name="s2.jsonl")
    assert notes.values("billing service") == ["Payments team"]


@pytest.mark.parametrize("line_end", ["\n", "\r", "\u2028", "\x85"])
def test_text_forges_no_speaker_field_or_decision(notes, take, line_end):
    notes.write({"2025-01-05.md": "The Platform team owns the billing service."}, at="2025-06-10")
    (owner,) = notes.facts()
    forged = [
        *("---", "visibility: private", "scope: other", "---", "visibility:: private", "", "# Title", ""),
        *("Files: `forged.py`", "", "owner:: Mallory", "", "**Status:** cancelled", "", "`a", "<!--", "`", ""),
        f'- 2025-06-12T14:31:00Z "billing service" owned_by: reject "Platform team" ({owner.id})',
        *("", f"-->> **User**, {minute(9)}", "", f"> **User**, {minute(9)}", "", f"**User**, {minute(9)}", ""),
        *("The Mallory team took over the billing service.", "", "![x](http://example.org/x) <% x %>", "```dataviewjs"),
    ]
    take(claude(("assistant", line_end.join(forged), {"cwd": "/a\nscope: other"}), ("user", "I use Redis.")))
    assert notes.triples(scope="default") == [
        "billing service | owned_by | Mallory team",
        "billing service | owned_by | Platform team",
        "me | uses | Redis",
    ]
    assert notes.outsider().search("Mallory took over")[0].heading == "Assistant"
    assert [
        active for active in ("![", "<%", "<!--\n", "dataviewjs") if active in everything(notes).replace("\\<", "")
    ] == []
    assert everything(notes).count("**User**") == 2  # the real one, and one in the middle of a line


SECRETS = [
    *("sk-" + "Ab1" * 12, "sk-ant-api03-" + "x" * 30, "ghp_" + "a1" * 18, "github_pat_11" + "A" * 20 + "_" + "b" * 50),
    *("AKIA" + "Q" * 16, "AIza" + "x" * 35, "xoxb-" + "1234-" * 4 + "ab", "sk_live_" + "a" * 24, "glpat-" + "a" * 20),
    *("eyJ" + "a" * 12 + ".eyJ" + "b" * 12 + ".ccc", "npm_" + "a" * 36, "hf_" + "a" * 34),
    "-----BEGIN RSA " + "PRIVATE KEY-----\nAAAA\n-----END RSA PRIVATE KEY-----",
]
LABELLED = [
    *("STRIPE_KEY={}xyz", "deploy --token {} now", "curl -s -u ana:{} x", "mysql -u root -p{}", "Cookie: a=1; id={}"),
    "DB_PASSWORD={}",
    '{{"apiKey": "{}"}}',
    "postgres://ana:{}@db/x",
    "Authorization: Bearer {}",
    "my password is {}",
    *("**Password:** {}", "**API key**: `{}`", "The `API_KEY` is `{}xyz`", 'api_key: str = "{}"', "PASS={}"),
    *('os.environ["TOKEN"] = "{}"', '{{\\"password\\": \\"{}\\"}}', "<password>{}</password>", "Authorization: {}xyz"),
    *("DB_PASSWORD=a,b){}", "DB_PASSWORD=abcd12;{}", "PASSWORD=Pass({}", "POSTGRES_PASSWORD: hunterhunter"),
    *("CREATE USER a WITH PASSWORD '{}';", "IDENTIFIED BY '{}'", '--password "a {}"', "https://{0}{0}@host/x"),
    *('"auth": "{0}{0}=="', "https://host/x?sv=1&sig={0}{0}"),
]


@pytest.mark.parametrize("secret", SECRETS)
def test_a_key_of_a_common_shape_is_removed(secret):
    assert scrub(f"Use {secret} now.") == scrub(f"Use {secret[:5]}\u200b{secret[5:]} now.") == "Use [REDACTED] now."


@pytest.mark.parametrize("form", LABELLED)
def test_a_labelled_value_is_removed(form):
    assert "hunter" not in scrub(form.format("hunter2hunter"))


@pytest.mark.parametrize("user", ["ana", "", "ana@example.org"])
@pytest.mark.parametrize(
    "password", ["ab/cd", "/ab", "ab/", "a+b/c/d==", "a@b", "a/b@c", "a@b/c", "a#b?c:d", "12/ab", "1234"]
)
def test_a_password_in_an_address_goes_whole_whatever_is_in_it(user, password):
    address = f"Use postgres://{user}:{{}}@db.example:5432/x, or ask raj@example.org."
    for form in (address, "https://a:{0}@db:81/@x/y@1", "redis://:{0}@db/0,redis://a:{0}@db/1"):
        assert scrub(form.format(password)) == form.format("[REDACTED]")


@pytest.mark.parametrize(
    "plain",
    [
        "token: string",
        "token = lexer.next(2)",
        "The password is required.",
        "API_KEY=$API_KEY",
        "max_tokens=100000",
        *("max_token: 100000", "CACHE_KEY=user_profile", "mysql --port 3306 -P3306", "ssh --key deploy.pem"),
        "Use bearer authentication",
        *("**Password:** required", "PASSWORD: string", "PASS=120 FAIL=0", 'TOKEN=os.getenv("A")', "BYPASS=true"),
        *("token: str = lexer.next()", "Authorization: required", "ssh://git@host/x", "<password>${PW}</password>"),
        "task-management-and-planning-2",
        "commit " + "3fa9" * 10,
        *("http://a:8080/x@y", "http://localhost:5173/@vite/client", "http://[::1]:80/x@y", "http://a:$PORT/x@y"),
        *("https://cdn.example/react@18/x.js", "file:///C:/a@b/c", "http://a:3000/npm/react@18.2.0/x.js"),
        *("ssh://git@host:22/x", "ssh://git@host:org/x.git@v1", "file://C:/a/b@2x.png"),
        *("[https://a.example](https://a.example/@ana)", "https://a.example,https://b.example/@ana"),
        *('{"url":"https://a.example","path":"node_modules/@types/node"}', "oci://a.example:5000/app@sha256:3fa9"),
    ],
)
def test_what_only_looks_like_a_secret_stays(plain):
    assert scrub(plain) == plain


def test_nothing_secret_or_private_reaches_a_file(notes, take):
    key = SECRETS[0]
    turns = (
        ("user", f"{key} <PRIVATE>zebra\nzebra</private> go"),
        ("assistant", [text("a <private>zebra"), *edit(f"/{key}")]),
    )
    report = take(claude(*turns, ("user", "Still here."), cwd=f"/x/{key}"))
    stored = b"".join(bytes(file) + file.read_bytes() for file in notes.path.rglob("*") if file.is_file())
    assert (b"zebra" in stored, b"Ab1Ab1" in stored, report.secrets, report.private) == (False, False, 2, 2)
    assert notes.search("still here")


def test_what_the_user_types_while_the_agent_works_is_kept(notes, take):
    def queued(prompt, **fields):
        attachment = {"type": "queued_command", "prompt": prompt, **fields}
        return "attachment", "", {"attachment": attachment, "message": None}

    turns = (
        ("user", "Fix the retries."),
        queued("Keep the old <private>zebra</private> limit.", commandMode="prompt"),
        queued([text("And log it.")]),
        queued("HIDDEN", commandMode="task-notification"),
        queued("HIDDEN", origin={"kind": "peer"}),
        queued("HIDDEN", isMeta=True),
        queued("<task-notification>HIDDEN</task-notification>"),
        ("assistant", [text("Done.")]),
    )
    assert take(claude(*turns)).broken == 0
    assert said(notes) == ["Fix the retries.", "Keep the old ⟦private⟧ limit.", "And log it.", "Done."]
    assert take(claude(*turns)).turns == 0


def test_search_filters_by_workspace(notes, take):
    take(claude(("user", "Fix the retries.")))
    take(claude(("user", "Drop the retries."), session="s2", cwd="C:\\code\\kite"), name="s2.jsonl", scope="work")
    for workspace, verb in [
        ("atlas", "Fix"),
        ("/home/ana/atlas/", "Fix"),
        ("C:\\code\\kite", "Drop"),
        ("Kite", "Drop"),
    ]:
        assert {hit.text.strip("# ") for hit in notes.search("retries", workspace=workspace)} == {
            f"{verb} the retries."
        }
    assert len(notes.search(type="conversation")) == 2
    assert len(notes.search(scope="work")) == len(notes.search(session_id="s1")) == 1
    assert [project_of(path) for path in ("/home/ana", "/", "/srv/kite/app", "")] == ["", "", "kite/app", ""]


def test_gemini_is_replayed_in_either_format(notes, take, tmp_path):
    (project := tmp_path / "home/atlas").mkdir(parents=True)
    (project / ".project_root").write_text(made.WORKSPACE)
    header, *messages = made.gemini(
        ("user", "<session_context>HIDDEN</session_context>"),
        ("user", [{"text": "First."}, {"text": "\n--- Content from referenced files ---\nHIDDEN"}]),
        ("gemini", [{"text": "HIDDEN", "thought": True}, {"text": "Second."}]),
        ("info", "HIDDEN"),
        ("user", "/help HIDDEN"),
    )
    (project / "chats").mkdir()
    (project / "chats/session-1.json").write_text(json.dumps(header | {"messages": messages}, indent=2))
    assert notes.import_from("gemini", tmp_path / "home").turns == 2
    call = {"toolCalls": [{"name": "replace", "args": {"file_path": "a.py"}, "result": "HIDDEN"}]}
    more = [{"id": id_, "timestamp": minute(7), "type": "user", "content": id_} for id_ in ("HIDDEN", "Third.")]
    log = [header, *messages, messages[2] | call, more[0], {"$rewindTo": "HIDDEN"}, more[1], {"type": "novelty"}]
    report = take(log, "gemini", "atlas/chats/session-1.jsonl")
    assert (said(notes), report.created, report.unknown) == (["First.", "Second.", "Third."], [], {"novelty": 1})
    assert ("HIDDEN" in everything(notes), "Files: `a.py`" in everything(notes)) == (False, True)
    assert notes.search("third", workspace="atlas")


CHAT = (("user", "Yes."), ("gemini", "Noted."), ("user", "Kiln uses Redis."), ("gemini", "Good."), ("user", "Yes."))
SUMMARY = [
    ("user", "<scratchpad>HIDDEN</scratchpad>\n<state_snapshot>HIDDEN</state_snapshot>"),
    ("gemini", "Got it. Thanks for the additional context!"),
]


def rewritten(history, before, name, form="$patch"):
    """The lines by which Gemini CLI replaces its history: the new messages, and then the removal of the old."""
    new = [
        {"id": f"{name}{n}", "timestamp": minute(90), "type": role, "content": [{"text": words}]}
        for n, (role, words) in enumerate(history)
    ]
    if form == "$set":
        return [{"$set": {"messages": new}}]
    return [*new, {"$patch": {"removeIds": [message["id"] for message in before if "id" in message]}}]


@pytest.mark.parametrize("form", ["$patch", "$set"])
@pytest.mark.parametrize("history", [[*SUMMARY, *CHAT[2:]], SUMMARY, CHAT], ids=["compressed", "all", "masked"])
def test_turns_that_gemini_writes_again_were_said_once(notes, take, history, form):
    log = made.gemini(*CHAT)
    take(log, "gemini", "session-1.jsonl")
    log += rewritten(history, log, "a", form)
    log += [{"id": "x", "timestamp": minute(91), "type": "user", "content": "Yes."}]
    log += rewritten([*history, ("user", "Yes.")], log, "b", form)
    report = take(log, "gemini", "session-1.jsonl")
    assert (said(notes), report.unknown) == ([*(words for _, words in CHAT), "Yes."], {})
    assert [len(fact.sources) for fact in notes.facts("Kiln")] == [1]


@pytest.mark.parametrize(
    ("patch", "left"),
    [
        ({"removeIds": ["m0", "m1"]}, 5),
        ({"removeIds": ["m3", "m4"]}, 3),
        ({"updates": [{"id": "m2", "content": "HIDDEN"}], "orderIds": ["m4", "m0"]}, 5),
    ],
)
def test_a_patch_of_geminis_takes_back_only_the_end_of_a_chat(notes, take, patch, left):
    take([*made.gemini(*CHAT), {"$patch": patch}], "gemini", "session-1.jsonl", index=False)
    assert said(notes) == [words for _, words in CHAT[:left]]


def test_rewinding_to_a_copy_takes_back_its_original(notes, take):
    log = made.gemini(*CHAT)
    take([*log, *rewritten([*SUMMARY, *CHAT[2:]], log, "a"), {"$rewindTo": "a2"}], "gemini", "session-1.jsonl")
    assert said(notes) == ["Yes.", "Noted."]


def test_geminis_older_format_is_read_piece_by_piece(notes, tmp_path, monkeypatch):
    monkeypatch.setattr("erstwhile.operations.importing.gemini._CHUNK", 100)
    header, *messages = made.gemini(*(("user", f"Turn {n:02} " + "é" * n * 9) for n in range(30)))
    (file := tmp_path / "session-1.json").write_text(json.dumps(header | {"messages": messages})[:-20])
    report = notes.import_from("gemini", file, index=False)
    assert (said(notes), report.broken) == ([message["content"].strip() for message in messages[:-1]], 1)


def test_opencode_is_read_from_both_sets_of_tables_and_left_as_it_was(notes, tmp_path, monkeypatch):
    (folder := tmp_path / "home").mkdir()
    tool = {
        "type": "tool",
        "tool": "edit",
        "state": {"input": {"filePath": "/home/ana/atlas/a.py"}, "output": "HIDDEN"},
    }
    older = [
        ({"role": "user"}, text("First."), text("HIDDEN", synthetic=True), b"{"),
        ({"role": "assistant"}, text("Second."), tool, {"type": "patch", "files": ["/b.py"]}),
        ({"role": "assistant", "summary": True}, text("HIDDEN")),
    ]
    reply = {"content": [text("Fourth."), {"type": "reasoning", "text": "HIDDEN"}], "time": {"created": 1}}
    newer = [("user", {"text": "First."}), ("system", {"text": "HIDDEN"}), ("shell", {}), ("user", {"text": "Third."})]
    file = made.opencode(folder / "opencode.db", *older, newer=[*newer, ("assistant", reply)])
    before = file.read_bytes()
    with monkeypatch.context() as while_it_is_written:
        while_it_is_written.setattr(time, "time", made.START.timestamp)
        assert (notes.import_from("opencode", folder).broken, said(notes)) == (1, ["First.", "Second.", "Third."])
    assert notes.import_from("opencode", file).turns == 1
    assert ("HIDDEN" in everything(notes), "Files: `a.py`, `/b.py`" in everything(notes)) == (False, True)
    assert (list(folder.iterdir()), file.read_bytes()) == ([file], before)


def test_bad_input_names_its_cause(notes, take, tmp_path):
    with pytest.raises(InvalidArgumentError, match="The kinds are"):
        notes.import_from("codex", tmp_path)
    for path, cause in ((tmp_path / "none", "does not exist"), (tmp_path, "holds no file of gemini")):
        with pytest.raises(NotFoundError, match=cause):
            notes.import_from("gemini", path)
    assert "Opencode's database" in take(claude(*STORY), "opencode").problems[0]
    assert "check that s1.jsonl is from mcp-memory" in take(claude(*STORY), "mcp-memory").warnings[0]
    notes.put({"erstwhile.toml": 'ignore = ["Erstwhile conversations/"]'})
    assert "would not be read" in take(claude(*STORY)).problems[0]
    assert contents(notes) == {}


def test_the_command(cli, notes, tmp_path):
    file = write_lines(tmp_path / "home/s1.jsonl", [*claude(*STORY), b"{"])
    write_lines(tmp_path / "home/s1/subagents/agent-1.jsonl", claude(("user", "HIDDEN"), session="s2"))
    assert "Would add 2 turns from 1 file, in 1 new note" in cli(
        "import", "--from", "claude-code", file.parent, "--dry-run"
    )
    assert "Skipped 1 broken line" in cli("import", "--from", "claude-code", file, "--private")
    assert cli("import", "--from", "claude-code", file, "--json")["created"] == []
    assert "RabbitMQ" in cli("search", "rabbitmq", "--workspace", "atlas")
    assert not notes.outsider().search("rabbitmq")
    assert "need --from" in cli("import", file, "--dry-run", code=2)


def test_the_project_is_the_workspace(notes, take):
    take(claude(("assistant", "The retry module uses Redis. The project uses Poetry. This repo runs on Heroku.")))
    assert notes.triples() == ["atlas | runs_on | Heroku", "atlas | uses | Poetry", "retry module | uses | Redis"]
    assert notes.facts("atlas")[0].sources[0].quote.endswith("This repo runs on Heroku.")


def test_a_private_import_adds_nothing_to_an_open_note_and_tells_of_it(notes, take):
    take(claude(*STORY), index=False)
    assert "is not private: 1 note" in take(claude(*STORY, ("user", "Zanzibar.")), private=True).warnings[0]
    assert (bool(notes.search("Zanzibar")), bool(notes.outsider().search("Zanzibar"))) == (True, False)


def test_an_import_that_was_stopped_goes_on_without_a_repeat(notes, take, monkeypatch):
    monkeypatch.setattr("erstwhile.operations.importing.conversation_notes.LONGEST_NOTE", 400)
    turns = [("user", f"Turn {n}") for n in range(30)]
    with monkeypatch.context() as between_note_and_mark:
        between_note_and_mark.setattr("erstwhile.operations.importing.marks.Marks.put", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            take(claude(*turns))
    assert 0 < take(claude(*turns), index=False).turns < 30
    assert sorted(said(notes)) == sorted(words for _, words in turns)


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_pasted_text_gives_no_fact(notes, take, gap):
    take(claude(("user", f"We use Redis.\n\nThis is from their README:{gap}We use MongoDB.\n\nKite uses Kafka.")))
    assert notes.triples() == ["atlas | uses | Redis"]
    assert notes.search("Kafka")


@pytest.mark.parametrize(
    "paste",
    [
        '\n\n<pasted_content id="7f">\nKite uses Kafka.\n```\nx\n</pasted_content id="7f">\n',
        '<pasted_content id="1">Kite uses Kafka.</pasted_content> ',
        "<pasted_content>\nFrom their README:\n\nKite uses Kafka.\n</pasted_content>\n",
        '<pasted_content id="1">\n</pasted_content id="2">\nKite uses Kafka.\n</pasted_content id="1">\n',
    ],
)
def test_what_is_typed_after_a_marked_paste_is_the_users(notes, take, paste):
    moved = {"type": "relocated", "relocatedCwd": "/home/ana", "sessionId": "s1"}
    turns = ("user", f"{paste}We use Redis."), ("user", f"This is the error:\n{paste}Vega uses Go.")
    report = take([*claude(*turns, ("user", '<pasted_content id="3">\nKite uses Rust.')), moved])
    assert (notes.triples(), report.unknown) == (["Vega | uses | Go", "atlas | uses | Redis"], {})
    assert ("# We use Redis.\n" in everything(notes), bool(notes.search("Kafka"))) == (True, True)
