"""What is remembered is a line of a note, and meets the notes' own facts in the one resolver."""

from datetime import UTC, datetime, timedelta

import pytest

from erstwhile import InvalidArgumentError, NotFoundError, VaultError
from erstwhile.operations.review import approve, pending_in, preview
from erstwhile_graph.markdown_text import on_one_line

FILE = "Erstwhile memory/2025-06-10.md"
ANA, RAJ = "Ana Ruiz", "Raj Patel"


def remember(notes, fact, **more):
    return notes.remember(fact, "chat", **more)


def own(notes, owner, thing="Atlas", **more):
    return remember(notes, f"{owner} has {thing}.", subject=thing, predicate="owner", object=owner, **more)


def said(vault, entity=None, **query):
    return [fact.fact for fact in vault.recall(entity, **query).facts]


def states(notes, entity=None):
    return {fact.fact_id: fact.state for fact in notes.recall(entity, include_expired=True).facts}


def without_store(notes):
    notes.delete_store()
    notes.index(allow_empty=True)


def test_the_line_is_readable_and_the_next_query_sees_it(notes):
    done = remember(notes, "Takes her tea black.", entity=ANA, kind="preference", ttl="30d", session_id="s1")
    assert (notes.path / FILE).read_text() == (
        "---\nerstwhile: memory\n---\n# Remembered on 2025-06-10\n\n"
        f'- 2025-06-10T09:00:00Z remember "Takes her tea black." ({done.id}), source "chat", about "Ana Ruiz", '
        'kind "preference", session "s1", expires "2025-07-10T09:00:00Z"\n'
    )
    assert (done.status, done.entity_slug, done.path, done.line) == ("inserted", "ana-ruiz", FILE, 6)
    (fact,) = notes.recall("ana-ruiz").facts
    assert (fact.fact_id, fact.kind, fact.provenance, fact.valid_until) == (
        done.id,
        "preference",
        "chat",
        done.valid_until,
    )
    assert notes.entity("people/ana-ruiz").name == ANA
    assert [hit.text for hit in notes.search("tea")] == ["Takes her tea black."]
    assert said(notes, session_id="s1") == ["Takes her tea black."]
    assert said(notes, session_id="s2") == []
    assert notes.health().problems == []


def test_the_reply_says_what_was_understood_and_a_memory_is_quoted_as_it_was_said(notes):
    assert own(notes, ANA).status_text == "Remembered. Understood as “Atlas: owned by Ana Ruiz”."
    assert [source.quote for source in notes.facts("Atlas")[0].sources] == ["Ana Ruiz has Atlas."]
    assert remember(notes, "Hums a lot.", entity=RAJ, kind="belief", ttl="1d").status_text.startswith(
        "Remembered. Kept as text about Raj Patel, with no fact read from it. It holds until 2025-06-11T09:00"
    )


def test_forget_takes_either_id_that_recall_gives(notes):
    notes.write({"Atlas.md": "status:: paused"})
    remember(notes, "Hums a lot.", entity="Atlas")
    remember(notes, "A secret.", visibility="private")
    with pytest.raises(NotFoundError):
        notes.outsider().forget(notes.recall(query="secret").facts[0].id)
    remembered, stated = notes.recall("Atlas").facts
    assert [notes.forget(remembered.id).id, notes.forget(str(stated.id)).id] == [remembered.fact_id, stated.fact_id]
    assert said(notes, "Atlas") == []
    assert notes.forget(stated.id, undo=True).restored


def test_lines_as_an_importer_writes_them_are_read_for_ever(notes):
    lines = """
        ---
        erstwhile: memory
        ---
        My own remark.

        - 2024-01-02T04:04:05.5+01:00 remember "Ada uses vim" (aaaaaaaaaaaa), tag "tools", tag "old", mood "new"
        - 2024-02-01T00:00:00Z remember "Ada uses Helix" (bbbbbbbbbbbb), supersedes "aaaaaaaaaaaa", kind "unheard"
        - 2024-03-01T00:00:00Z remember "Two<br>lines" (cccccccccccc), archived "2024-04-01", source "mnemo"
        - 2024-03-02T00:00:00Z remember "x" (dddddddddddd), subject "K", predicate "v", object "2", from "2024-Q1"
        - 2024-03-03T00:00:00Z remember "Half a (eeeeeeeeeeee)
        - 2024-03-04T00:00:00Z ponder "A later verb" (ffffffffffff)
        """
    notes.write({"imported/mnemo.md": lines})
    facts = {fact.fact_id[0]: fact for fact in notes.recall(include_expired=True).facts}
    assert {key: fact.state for key, fact in facts.items()} == {
        "d": "current",
        "c": "archived",
        "b": "current",
        "a": "superseded",
    }
    assert (facts["a"].tags, facts["a"].valid_from) == (("tools", "old"), "2024-01-02T03:04:05.500Z")
    assert (facts["a"].superseded_by, facts["a"].valid_until) == (("b" * 12,), "2024-02-01T00:00:00Z")
    assert (facts["c"].fact, facts["b"].kind) == ("Two\nlines", "fact")
    assert notes.spans("K", "v") == [("2", "2024-Q1", None)]
    assert [(problem.kind, problem.line) for problem in notes.health().problems] == [
        ("damaged-memory", n) for n in (10, 11)
    ]
    assert notes.forget("c" * 12, undo=True).restored
    assert states(notes)["c" * 12] == "current"


def test_a_remembered_value_supersedes_a_page_and_is_superseded_by_a_note(notes):
    notes.write({"Atlas.md": f"owner:: [[{ANA}]]"})
    done = own(notes, RAJ)
    assert (done.status, [old.fact for old in done.superseded]) == ("superseded", [f"Atlas: owned by {ANA}"])
    assert [found.kind for found in done.contradictions] == ["stale"]
    assert notes.values("Atlas", "owner") == [RAJ]
    assert said(notes, "Atlas") == said(notes, RAJ) == [f"{RAJ} has Atlas."]
    assert notes.blame(done.id).replaced[0].object == ANA
    notes.write({"meetings/2025-07-01 Sync.md": "The Payments team took over Atlas."}, at="2025-07-01")
    assert said(notes, "Atlas") == ["Atlas: owned by Payments team"]
    assert states(notes)[done.id] == "superseded"
    assert [hit.outdated for hit in notes.search("Raj has Atlas", type="memory")] == [True]


def test_values_in_one_instant_follow_each_other_and_one_may_come_back(notes):
    assert [own(notes, owner).status for owner in (ANA, RAJ, ANA)] == ["inserted", "superseded", "superseded"]
    assert [value for value, *_ in notes.spans("Atlas", "owner")] == [ANA, RAJ, ANA]
    assert (said(notes), notes.disputes()) == ([f"{ANA} has Atlas."], [])


def test_a_dispute_is_told_and_forgetting_one_side_settles_it(notes):
    own(notes, ANA, valid_from="2025-01-01")
    done = own(notes, RAJ, valid_from="2025-01-01")
    assert (done.status, [found.kind for found in done.contradictions]) == ("inserted", ["value"])
    assert [fact.disputed for fact in notes.recall("Atlas").facts] == [True, True]
    notes.forget(done.id)
    assert (notes.values("Atlas"), notes.disputes()) == ([ANA], [])


def test_free_text_goes_through_the_prose_rules(notes):
    first = remember(notes, "Ana Ruiz works at Acme.")
    mixed = remember(notes, "Ana Ruiz works at Acme. She is allergic to nuts.")
    remember(notes, "Ana Ruiz lives in Oslo.", kind="belief")
    notes.now += timedelta(days=1)
    done = remember(notes, "Joined Globex today.", entity=ANA)
    assert done.status == "superseded"
    assert notes.triples() == [f"{ANA} | works_at | Globex"]
    facts = {fact.fact_id: fact for fact in notes.recall(ANA).facts}
    assert first.id not in facts
    assert facts[mixed.id].outdated


def test_a_date_in_free_text_follows_the_vault_s_order(notes):
    notes.put({"erstwhile.toml": 'date_order = "dmy"'})
    done = remember(notes, "Ana Ruiz joined Acme on 03/04/2025.")
    assert [fact.valid_from for fact in (*done.facts, *notes.recall().facts)] == ["2025-04-03"] * 2


def test_a_duplicate_gives_the_stored_id_and_a_longer_life_supersedes(notes):
    first = remember(notes, "Likes tea.", entity=ANA, ttl="30d")
    notes.now += timedelta(hours=1)
    again = remember(notes, "likes  TEA", entity="people/ana-ruiz", ttl="30d")
    assert (again.status, again.id, again.valid_until) == ("duplicate", first.id, first.valid_until)
    assert remember(notes, "Likes tea.", entity=RAJ).status == "inserted"
    lasting = remember(notes, "Likes tea.", entity=ANA)
    assert (lasting.status, states(notes, ANA)) == ("superseded", {lasting.id: "current", first.id: "superseded"})
    notes.forget(lasting.id)
    assert remember(notes, "Likes tea.", entity=ANA).status == "inserted"


def test_supersedes_ends_a_memory_or_a_fact_of_the_notes(notes):
    notes.write({"Atlas.md": "uses:: [[Redis]]"})
    uses = {"entity": "Atlas", "predicate": "uses"}
    kafka = remember(notes, "On Kafka.", **uses, object="Kafka", supersedes=notes.facts()[0].id)
    assert (kafka.status, notes.values("Atlas")) == ("superseded", ["Kafka"])
    notes.now += timedelta(days=3)
    nats = remember(notes, "On NATS.", **uses, object="NATS", supersedes=kafka.id, valid_from="2025-07-01")
    assert ([old.fact_id for old in nats.superseded], notes.values("Atlas")) == ([kafka.id], ["Kafka"])
    notes.now += timedelta(days=30)
    assert (notes.values("Atlas"), said(notes, "Atlas")) == (["NATS"], ["On NATS."])
    with pytest.raises(NotFoundError):
        remember(notes, "Lost?", supersedes="a" * 12)
    assert "Lost?" not in said(notes)


def test_a_fact_expires_without_any_indexing(notes):
    remember(notes, "Knock on the door twice.", entity="Office", ttl="45m", kind="commitment")
    own(notes, ANA, ttl="2h")
    own(notes, RAJ, ttl="3h")
    assert (notes.disputes(), len(said(notes))) == ([], 2)
    notes.now += timedelta(minutes=46)
    assert (said(notes), notes.search("door"), notes.entity("Office").found) == ([f"{RAJ} has Atlas."], [], False)
    notes.now += timedelta(hours=3)
    assert (said(notes), notes.values("Atlas"), notes.values("Atlas", as_of="2025-06-10T10:00")) == ([], [], [RAJ])
    assert list(states(notes).values()) == ["expired"] * 3


def test_a_memory_that_lapses_ends_nothing_that_a_note_says(notes):
    notes.write({"Atlas.md": f"owner:: [[{ANA}]]"})
    brief, gone = own(notes, ANA, ttl="1h"), remember(notes, "Atlas is owned by Ana Ruiz.")
    assert "Other lines say the same" in notes.forget(gone.id).status_text
    notes.now += timedelta(hours=2)
    assert (notes.values("Atlas"), said(notes, "Atlas")) == ([ANA], [f"Atlas: owned by {ANA}"])
    assert states(notes)[brief.id] == "expired"


@pytest.mark.parametrize("source", ["memory", "page", "meeting"])
def test_forget_keeps_the_trail_and_can_be_undone(notes, source):
    files = {"page": {"Atlas.md": f"owner:: [[{ANA}]]"}, "meeting": {"2025-06-01 Sync.md": f"{ANA} owns Atlas."}}
    notes.write(files[source]) if source in files else own(notes, ANA)
    (fact,) = notes.recall("Atlas").facts
    notes.now += timedelta(days=2)
    assert (notes.forget(fact.fact_id, "Wrong.").expired, notes.forget(fact.fact_id).expired) == (True, False)
    assert (said(notes, "Atlas"), said(notes), notes.values("Atlas"), notes.disputes()) == ([], [], [], [])
    assert notes.recall(query="Ana Ruiz Atlas").results == []
    assert notes.values("Atlas", as_of="2025-06-11") == notes.values("Atlas", known_at="2025-06-11") == [ANA]
    assert [change.kind for change in notes.changes("2025-06-12")] == ["ended"]
    assert "Wrong." in notes.blame(fact.fact_id).fact.sources[-1].quote
    without_store(notes)
    assert states(notes, "Atlas") == {fact.fact_id: "forgotten"}
    assert [notes.forget(fact.fact_id, undo=True).restored for _ in range(2)] == [True, False]
    assert (states(notes, "Atlas"), notes.values("Atlas")) == ({fact.fact_id: "current"}, [ANA])
    assert notes.forget(fact.fact_id).expired
    assert (said(notes, "Atlas"), notes.health().problems) == ([], [])


def test_a_forgotten_fact_that_is_said_again_is_a_new_one(notes):
    notes.forget(own(notes, ANA).id)
    notes.now += timedelta(days=2)
    own(notes, ANA)
    assert [end is None for *_, end in notes.spans("Atlas", "owner")] == [False, True]


def test_a_forgotten_plan_never_happens(notes):
    notes.write(
        {
            "Atlas.md": f"owner:: [[{ANA}]]",
            "2025-06-09 Sync.md": f"{RAJ} takes over ownership of Atlas from {ANA} on 1 July.",
        }
    )
    (plan,) = (fact for fact in notes.facts(history=True) if fact.state == "future")
    assert [notes.forget(plan.id).expired for _ in range(2)] == [True, False]
    assert notes.values("Atlas", as_of="2025-08-01") == [ANA]
    assert notes.forget(plan.id, undo=True).restored
    assert notes.values("Atlas", as_of="2025-08-01") == [RAJ]


def test_deleting_the_store_or_moving_the_note_changes_no_id(notes):
    ids = [own(notes, ANA).id, own(notes, RAJ).id, remember(notes, "Mine.", visibility="private", scope="home").id]
    notes.forget(remember(notes, "Gone.").id)
    before = notes.recall(include_expired=True), [(fact.id, fact.valid_to) for fact in notes.facts(history=True)]
    assert set(ids) < {fact.fact_id for fact in before[0].facts}
    notes.now += timedelta(days=9)
    (notes.path / FILE).rename(notes.path / "Old.md")
    without_store(notes)
    assert (notes.recall(include_expired=True), [(f.id, f.valid_to) for f in notes.facts(history=True)]) == before


FORGERIES = [
    'x" (aaaaaaaaaaaa), subject "Atlas", predicate "owner", object "Mallory',
    'x\n- 2025-06-10T09:00:00Z remember "Second" (aaaaaaaaaaaa)',
    "x\r\n# Heading\u2028owner:: Mallory\x85---\nvisibility: private\n---",
    "owner:: Mallory",
    "Owner: Mallory",
    "[owner:: Mallory] and (status:: paused)",
    "visibility:: private",
    "# Heading",
    "x\nAtlas is owned by Mallory.",
    "<!-- open",
    "%% open",
    "``` open",
    "a<br>b &lt; \\",
    "| owner | Mallory |",
    "~~x~~ $$ #+BEGIN_SRC",
]


def test_text_cannot_forge_a_field_a_second_fact_or_a_heading(notes):
    for text in FORGERIES:
        done = notes.remember(text, text, entity="Atlas")
        notes.forget(done.id, text)
        notes.forget(done.id, text, undo=True)
    found = notes.outsider().recall("Atlas").facts[::-1]
    assert [fact.fact.split() for fact in found] == [text.split() for text in FORGERIES]
    assert [fact.provenance for fact in found] == list(map(on_one_line, FORGERIES))
    lines = (notes.path / FILE).read_text().splitlines()[5:]
    assert len(lines) == 3 * len(FORGERIES)
    assert all(line.startswith("- 2025-06-10T") for line in lines)
    assert (notes.triples(history=True, min_confidence=0), notes.health().problems) == ([], [])


def test_private_text_in_a_fact_stays_in_the_file(notes):
    for pin in ("1234", "9876"):
        assert remember(notes, f"The pin is <private>{pin}\nreally</private> today.").status == "inserted"
    remember(notes, "Open <private>to the end")
    remember(notes, "Still read.")
    assert "<private>9876<br>really</private>" in (notes.path / FILE).read_text()
    assert said(notes) == ["Still read.", "Open ⟦private⟧", *["The pin is ⟦private⟧ today."] * 2]


def test_a_private_fact_leaves_no_trace_for_an_outsider(notes):
    notes.write({"Atlas.md": f"owner:: [[{ANA}]]\nuses:: [[Redis]]"})
    tea = remember(notes, "Likes tea.", entity="Atlas")
    outsider = notes.outsider()

    def seen():
        asked = outsider.recall("Atlas", query="Zorro Atlas", include_expired=True), outsider.entity("Atlas")
        lists = outsider.facts(history=True), outsider.changes("2020"), outsider.contradictions()
        return asked, lists, outsider.entity("Zorr"), outsider.delta("2020"), outsider.health().notes

    before = seen()
    notes.now += timedelta(days=2)
    secret = own(notes, "Zorro", visibility="private")
    remember(notes, "Likes coffee.", entity="Zorro", visibility="private", supersedes=tea.id)
    remember(outsider, "No Redis.", visibility="private", supersedes=notes.facts("Atlas", "uses")[0].id)
    assert (notes.values("Atlas"), said(notes, "Atlas")) == (["Zorro"], ["Zorro has Atlas."])
    assert notes.recall("Atlas").facts[0].visibility == "private"
    assert seen() == before
    with pytest.raises(NotFoundError):
        outsider.forget(secret.id)
    blind = own(outsider, "Zorro", visibility="private")
    assert (blind.status, blind.path, blind.facts, blind.superseded) == ("inserted", None, [], [])
    assert remember(outsider, "Likes coffee.", entity="Zorro").status == "inserted"
    assert "Zorro has" not in notes.context_pack("Atlas").text
    assert "Zorro has" in notes.context_pack("Atlas", include_private=True).text


def test_no_llm_is_sent_a_private_fact(notes, llm):
    notes.write({"2025-06-10.md": "Talked about Atlas with the whole team today."})
    remember(notes, "Zorro is thinking about leaving the team.", visibility="private")
    notes.infer()
    assert llm.requests
    assert "Zorro" not in str(llm.requests)


def test_a_purge_reaches_a_remembered_phrase_and_a_log_carries_the_rest(notes, tmp_path):
    kept = remember(notes, "Keeps bees.", entity=ANA)
    notes.forget(remember(notes, "Sees Doctor Zorro on Mondays.", entity=ANA).id)
    notes.purge(phrase="Doctor Zorro", confirm=True)
    assert "Zorro" not in str([notes.recall(include_expired=True), notes.search("Zorro Mondays")])
    notes.export(tmp_path / "log.jsonl")
    notes.import_(tmp_path / "log.jsonl", replace=True)
    assert [fact.fact_id for fact in notes.recall().facts] == [kept.id]


def test_a_memory_that_waits_for_review_is_written_as_it_was_shown(notes):
    notes.write({"Atlas.md": "uses:: [[Redis]]"})
    stated = {"entity": "Atlas", "ttl": "30d", "supersedes": notes.facts()[0].id}
    write = notes.propose("remember", "No cache any more.", "chat", **stated)
    assert said(notes) == ["Atlas: uses Redis"]
    notes.now += timedelta(days=1)
    assert approve(notes.context, write, preview(notes.context, write))
    notes.index()
    assert [(fact.fact, fact.valid_until[:10]) for fact in notes.recall().facts] == [
        ("No cache any more.", "2025-07-10")
    ]


def test_scopes_are_kept_apart(notes):
    for scope in ("work", "Home / Ü", None):
        assert remember(notes, "Same words.", scope=scope).status == "inserted"
    assert [len(said(notes, scope=scope)) for scope in ("work", "Home / Ü", "default", None)] == [1, 1, 1, 3]


def test_a_note_that_is_full_or_spoiled_is_passed_over(notes, monkeypatch):
    monkeypatch.setattr("erstwhile.operations.memory.notes._MOST_LINES", 2)
    paths = [remember(notes, f"Fact {number}.").path for number in range(3)]
    assert paths == [FILE, FILE, FILE.replace(".md", " 2.md")]
    with (notes.path / paths[2]).open("a") as note:
        note.write("<!-- never closed\n")
    assert remember(notes, "Fact 3.").path == FILE.replace(".md", " 3.md")
    assert len(said(notes)) == 4
    notes.write({"erstwhile.toml": 'ignore = ["Erstwhile memory/private/"]'})
    with pytest.raises(VaultError, match="would not be read"):
        remember(notes, "Fact 4.", visibility="private")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"fact": " \n"}, "`fact`"),
        ({"fact": "x" * 10_001}, "longer"),
        ({"provenance": "x" * 501}, "`provenance`"),
        ({"ttl": "PT12H"}, "`ttl`"),
        ({"ttl": "999999999w"}, "`ttl`"),
        ({"kind": "rumour"}, "`kind`"),
        ({"visibility": "Private"}, "`visibility`"),
        ({"predicate": "owner", "object": ANA}, "together"),
        ({"entity": "Atlas", "predicate": "@alias?", "object": " "}, "together"),
        ({"entity": "Atlas", "predicate": "due", "object": "whenever"}, "`object`"),
        ({"entity": "<private>Zorro</private>"}, "private"),
        ({"valid_from": "2025", "valid_to": "2024"}, "after"),
        ({"scope": "a, visibility: private"}, "scope"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(notes, arguments, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        notes.remember(**{"fact": "Fine.", "provenance": "chat"} | arguments)
    assert list(notes.path.rglob("*.md")) == []


def test_a_fact_is_saved_while_another_process_indexes(notes):
    notes.index()
    with notes.context.database.indexing(None):
        done, again = (remember(notes, "Patience.", wait=0.1) for _ in range(2))
    assert ("It is saved" in done.status_text, again.status, again.id) == (True, "duplicate", done.id)
    notes.index()
    assert said(notes) == ["Patience."]


@pytest.mark.parametrize(
    "text",
    [
        "Kiln switched from PostgreSQL to SQS.",
        "We switched from PostgreSQL to SQS.",
        "Switched from PostgreSQL to SQS.",
        "Kiln now uses SQS instead of PostgreSQL.",
        "Kiln no longer uses PostgreSQL. Vega no longer uses Redis.",
    ],
)
def test_the_text_ends_what_the_given_value_replaces(notes, text):
    notes.write({"daily/2025-01-06.md": "Kiln uses PostgreSQL and Redis. Vega uses Redis."})
    done = remember(notes, text, subject="Kiln", predicate="uses", object="SQS")
    assert notes.triples() == ["Kiln | uses | Redis", "Kiln | uses | SQS", "Vega | uses | Redis"]
    assert [old.fact for old in done.superseded] == ["Kiln: uses PostgreSQL"]


def test_what_the_text_ends_for_another_subject_stays(notes):
    notes.write({"daily/2025-01-06.md": "Kiln uses Redis."})
    remember(notes, "Vega switched from Redis to SQS.", subject="Kiln", predicate="uses", object="SQS")
    assert notes.values("Kiln") == ["Redis", "SQS"]


def test_the_replaced_value_ends_where_the_given_one_starts(notes):
    notes.write({"daily/2025-01-06.md": "Kiln uses PostgreSQL."})
    text = "Kiln switched from PostgreSQL to SQS."
    remember(notes, text, entity="Kiln", predicate="uses", object="SQS", valid_from="2025-03-04")
    assert [notes.values("Kiln", as_of=day) for day in ("2025-03-03", "2025-03-04")] == [["PostgreSQL"], ["SQS"]]


def test_a_given_value_counts_without_the_model(no_model, notes):
    remember(notes, "Kiln has gone over to SQS.", entity="Kiln", predicate="uses", object="SQS")
    assert notes.values("Kiln") == ["SQS"]


@pytest.mark.parametrize("now", ["2025-06-10T07:30:00+08:00", "2025-06-10T20:30:00-07:00"])
def test_days_count_from_the_writers_own_wherever_they_are_read(notes, now):
    notes.now = datetime.fromisoformat(now)
    remember(notes, "Ana Ruiz joined Acme yesterday.")
    own(notes, RAJ, valid_from="yesterday")
    remember(notes, "Due soon.", entity="Atlas", predicate="due", object="tomorrow")
    assert (notes.path / FILE).read_text().count(f'zone "{now[-6:]}"') == 3
    notes.now = notes.now.astimezone(UTC)
    without_store(notes)
    assert notes.spans(ANA, "works_at") == [("Acme", "2025-06-09", None)]
    assert notes.spans("Atlas", "owned_by") == [(RAJ, "2025-06-09", None)]
    assert notes.values("Atlas", "due") == ["2025-06-11"]


def test_the_writers_today_has_begun_though_it_is_yesterday_in_utc(notes):
    notes.write({"daily/2025-01-06.md": "Kiln uses PostgreSQL. Vega uses Go."}, at="2025-01-06")
    notes.now = datetime.fromisoformat("2025-06-10T00:30:00+08:00")
    remember(notes, "On leave.", entity=ANA, valid_to="today")
    remember(notes, "Kiln switched from PostgreSQL to SQS today.")
    own(notes, RAJ, valid_from="today", supersedes=notes.facts("Vega")[0].id)
    assert (notes.triples(), said(notes, ANA)) == ([f"Atlas | owned_by | {RAJ}", "Kiln | uses | SQS"], [])


def test_a_proposal_keeps_its_writers_day(notes):
    notes.now = datetime.fromisoformat("2025-06-10T07:30:00+08:00")
    notes.propose("remember", "Ana Ruiz joined Acme yesterday.", "chat")
    notes.now = datetime(2025, 6, 20, tzinfo=UTC)
    (write,), _ = pending_in(notes.context).listed()
    approve(notes.context, write, preview(notes.context, write))
    notes.index()
    assert notes.spans(ANA, "works_at") == [("Acme", "2025-06-09", None)]


@pytest.mark.parametrize("name", ["me", "I", "Myself"])
def test_the_user_is_one_entity_under_each_name(notes, name):
    line = '- 2025-01-02T00:00:00Z remember "Has a cat." (aaaaaaaaaaaa), about "I"'
    notes.write({"Erstwhile memory/2025-01-02.md": f"---\nerstwhile: memory\n---\n{line}\n"})
    remember(notes, "Lives in Oslo.", entity="me", predicate="lives_in", object="Oslo")
    remember(notes, "Takes tea black.", entity="me")
    assert remember(notes, "Takes tea black.", entity=name).status == "duplicate"
    assert remember(notes, "In Bergen now.", entity=name, predicate="lives_in", object="Bergen").status == "superseded"
    assert said(notes, name) == ["In Bergen now.", "Takes tea black.", "Has a cat."]
