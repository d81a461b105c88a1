"""What a sync sends, what it leaves alone, and what `verify` finds."""

import os
import re
import shutil
from datetime import timedelta
from itertools import product
from random import Random

import pytest

from erstwhile import MirrorError
from erstwhile_graph.mirror.server import Server
from mirrored import synced
from notebook import Notebook, billing_story, moment
from random_vaults import live

TEAM = {
    "Atlas.md": "---\ntype: project\naliases: [Falcon]\n---\nowner:: [[Ana Ruiz]]\nstatus:: active\nuses:: [[Kafka]]",
    "Borealis.md": "owner:: [[Raj Patel]]\nuses:: [[Kafka]]",
}


def test_a_changed_fact_ends_and_a_corrected_one_is_retracted(notes, graph):
    notes.write({"Atlas.md": "owner:: [[Ana]]", "daily/2025-06-09.md": "Atlas uses Mysql since March 2024."})
    synced(notes)
    notes.write({"Atlas.md": "owner:: [[Raj]]", "daily/2025-06-09.md": "Atlas uses Redis since March 2024."}, days=5)
    synced(notes)
    found = graph.run(
        """MATCH ()-[f:RELATES_TO|BELIEVED {group_id: $group}]->()
        RETURN f.object, type(f), f.invalid_at, f.expired_at, f.retracted_at ORDER BY f.object, type(f)"""
    )
    assert found == [
        ["Ana", "BELIEVED", None, None, None],
        ["Ana", "RELATES_TO", notes.now, notes.now, None],
        ["Mysql", "BELIEVED", None, None, notes.now],
        ["Raj", "RELATES_TO", None, None, None],
        ["Redis", "RELATES_TO", None, None, None],
    ]
    precise = "MATCH ()-[f {group_id: $group, object: 'Redis'}]->() RETURN f.valid_from, f.valid_from_precision"
    assert graph.run(precise) == [["2024-03", "month"]]
    assert (graph.names("Entity"), graph.names("Former")) == (["Ana", "Atlas", "Raj", "Redis"], ["Mysql"])


def test_only_what_changed_is_sent_and_a_second_sync_sends_nothing(notes, graph):
    notes.write(TEAM)
    assert (synced(notes).facts, notes.mirror_sync().differences) == (5, 0)
    ids = "MATCH ()-[e {group_id: $group}]->() RETURN elementId(e)"
    before = graph.column(ids)
    notes.write({"Borealis.md": f"status:: paused\n{TEAM['Borealis.md']}"}, days=2)
    status = notes.mirror_status()
    assert (status.in_step, status.notes_behind, status.behind_since) == (False, 1, notes.now)
    report = synced(notes)
    # The value, the fact and its mention are new, and the note has another text.
    assert (report.whole, report.facts, report.missing, report.different, report.extra) == (False, 3, 3, 1, 0)
    assert set(before) < set(graph.column(ids))


def test_an_edit_is_synced_without_a_scan_on_either_side(notes, graph, monkeypatch):
    """So its time does not grow with the graph."""
    notes.write(TEAM | {f"Service {number}.md": f"uses:: [[Tool {number}]]" for number in range(100)})
    notes.mirror_sync()
    graph.run("CALL db.prepareForReplanning()")  # with the sizes as they are now
    notes.write({"Atlas.md": TEAM["Atlas.md"].replace("Falcon", "Osprey").replace("Kafka", "Pulsar")}, hours=1)
    sent, asked, read, write = {}, {}, Server.read, Server.write

    def reading(self, statement, **parameters):
        sent[statement] = parameters
        return read(self, statement, **parameters)

    def writing(self, run, writes):
        sent.update({one.statement: {"rows": one.rows, "times": one.times} for one in writes})
        write(self, run, writes)

    def operators(plan):
        return [plan["operatorType"], *(name for child in plan.get("children", []) for name in operators(child))]

    monkeypatch.setattr(Server, "read", reading)
    monkeypatch.setattr(Server, "write", writing)
    with notes.context.database.reading() as db:
        db.exec_trace = lambda _, sql, values: asked.update({sql: values}) or True
    assert notes.mirror_sync().differences
    db.exec_trace = None
    for statement, parameters in sent.items():
        plan = graph.driver.execute_query(f"EXPLAIN {statement}", parameters, group=graph.group).summary.plan
        assert [name for name in operators(plan) if "Scan" in name] == [], statement
    steps = [
        step[3] for sql in asked if "SELECT" in sql for step in db.execute(f"EXPLAIN QUERY PLAN {sql}", asked[sql])
    ]
    assert len(steps) > 20
    assert [step for step in steps if re.match(r"SCAN (c|n|r|claims|notes|revisions|resolutions)\b", step)] == []


def test_a_deleted_note_leaves_nothing_that_graphiti_reads(notes, graph):
    notes.write(TEAM)
    synced(notes)
    notes.write({"Borealis.md": None}, days=2)
    synced(notes)
    assert graph.names("Episodic") == ["Atlas.md"]
    assert graph.names("Entity") == ["Ana Ruiz", "Atlas", "Kafka", "active"]


def test_merged_names_become_one_node_with_their_past(notes, graph):
    notes.write({"Billing service.md": "owner:: [[Payments]]", "Billing svc.md": "status:: active"})
    notes.write({"Checkout.md": "depends on:: [[billing svc]]", "Cart.md": "depends on:: [[billing svc]]"}, days=1)
    notes.write({"Cart.md": None, "erstwhile.toml": "share_deleted = true"}, days=2)
    synced(notes)
    notes.resolve("merge", "billing svc", "billing service")
    assert not synced(notes).whole
    assert graph.column("MATCH (s)-[{group_id: $group, name: 'depends_on'}]->(o) RETURN s.name + ' > ' + o.name") == [
        "Cart > Billing service",
        "Checkout > Billing service",
    ]
    assert "Billing svc" not in graph.names("Erstwhile")


@pytest.mark.parametrize(
    "hidden",
    [
        {"Borealis.md": f"---\nvisibility: private\n---\n{TEAM['Borealis.md']}"},
        {"Borealis.md": "<private>owner:: [[Raj Patel]]</private>\nuses:: [[Kafka]]"},
    ],
)
def test_private_facts_never_arrive_and_those_made_private_leave(hidden, notes, graph):
    secret = "---\nvisibility: private\n---\nThe Quokka team took over Atlas on 1 June."
    notes.write(
        TEAM | {"daily/2025-06-05.md": secret, "Cirrus.md": "status:: active\n<private>lead:: Quokka</private>"}
    )
    synced(notes)
    assert "Atlas | owned_by | Ana Ruiz" in graph.triples(notes.now)
    assert ("quokka" in graph.dump().lower(), "Patel" in graph.dump()) == (False, True)
    notes.write(hidden, days=2)
    synced(notes)
    assert "patel" not in graph.dump().lower()


def test_remembered_facts_are_forgotten_and_expire_there_too_on_both_clocks(notes, graph):
    notes.write(TEAM)
    stated = {"provenance": "chat", "entity": "Atlas", "predicate": "depends_on"}
    kept = notes.remember("It needs Ledger.", object="Ledger", **stated)
    notes.remember("It needs Relay for now.", object="Relay", ttl="3d", **stated)
    notes.remember("It needs Quokka.", object="Quokka", visibility="private", **stated)
    (kafka,), times = notes.facts("Borealis", "uses"), []
    for step in (
        notes.index,
        lambda: notes.forget(kept.id),
        lambda: notes.forget(kafka.id),
        lambda: notes.forget(kept.id, undo=True),
    ):
        notes.write({}, days=2)
        step()
        synced(notes)
        times.append(notes.now + timedelta(hours=1))
    with notes.outsider() as public:
        for known_at, at in product(times, times):
            facts = public.facts(as_of=at, known_at=known_at)
            assert graph.triples(at, known_at) == sorted(f"{f.subject} | {f.predicate} | {f.object}" for f in facts)
    assert ["Atlas | depends_on | Ledger" in graph.triples(at, at) for at in times] == [True, False, False, True]
    assert "Quokka" not in graph.dump()


def test_the_words_of_a_forgotten_memory_leave_until_it_is_restored(notes, graph):
    def held():
        synced(notes)
        return [word for word in ("Quokka", "Wombat", "Numbat", "Bilby") if word in graph.dump()]

    stated = {"provenance": "chat", "entity": "Atlas", "predicate": "depends_on"}
    notes.remember("It needs Relay. <private>Bilby said so.</private>", object="Relay", **stated)
    fact = notes.remember("It needs Ledger, says Quokka.", object="Ledger", **stated)
    remark = notes.remember("Wombat dislikes the logo", provenance="chat")
    assert held() == ["Quokka", "Wombat"]
    notes.forget(fact.id, "Numbat misheard.")
    assert held() == ["Wombat"]
    notes.write({}, days=1)  # so that the line goes into another note
    notes.forget(remark.id)
    assert (held(), "Ledger" in graph.names("Entity")) == ([], True)
    notes.forget(fact.id, undo=True)
    assert held() == ["Quokka", "Numbat"]


def test_a_relationship_of_your_own_in_the_group_keeps_nothing_private_there(notes, graph):
    notes.write(TEAM)
    synced(notes)
    graph.run(
        """MATCH (note {group_id: $group, name: 'Borealis.md'}), (name {group_id: $group, name: 'Raj Patel'})
        CREATE (note)-[:MENTIONS {group_id: $group}]->(:Ticket {group_id: $group})
            -[:RELATES_TO {group_id: $group}]->(name)"""
    )
    notes.write({"Borealis.md": f"---\nvisibility: private\n---\n{TEAM['Borealis.md']}"}, days=2)
    notes.mirror_sync()
    assert "patel" not in graph.dump().lower()
    assert graph.column("MATCH (:Ticket {group_id: $group})-[e]-() RETURN type(e)") == ["MENTIONS", "RELATES_TO"]


def test_a_purge_and_a_rebuild_reach_the_mirror(notes, graph):
    notes.write(TEAM)
    notes.write({"Borealis.md": "owner:: [[Ana Ruiz]]"}, days=2)
    synced(notes)
    before = graph.dump()
    notes.rebuild()
    report = synced(notes)
    assert (report.whole, report.differences, "Patel" in before) == (True, 0, True)
    assert "mirror sync" in notes.purge(phrase="Raj Patel", confirm=True).warnings[-1]
    assert not notes.mirror_status().in_step
    synced(notes)
    assert "patel" not in graph.dump().lower()


@pytest.mark.parametrize("change", [{"hr/Raj.md": None}, {".gitignore": "hr/"}])
def test_secrets_never_arrive_and_a_note_that_goes_takes_its_past_along(change, notes, graph):
    notes.write(TEAM | {"hr/Raj.md": "pet:: Quokka", "Cirrus.md": "status:: active\n\ndb password:: Zu1u-hunter"})
    notes.write({"hr/Raj.md": "size:: 9"}, hours=1)
    synced(notes)
    assert [word for word in ("Quokka", "Zu1u", "[REDACTED]") if word in graph.dump()] == ["Quokka", "[REDACTED]"]
    notes.write(change, days=2)
    synced(notes)
    assert [word for word in ("Quokka", "hr/") if word in graph.dump()] == []


def test_a_long_past_is_kept_and_still_follows_what_becomes_private(notes, graph):
    for day in range(14):
        notes.write({"Atlas.md": f"owner:: [[Team {day}]]", f"daily/2025-05-{day + 1:02}.md": "text"}, days=2)
    notes.write({"daily/2025-05-01.md": "Atlas uses Quokka."}, days=2)
    synced(notes)
    with notes.context.database.reading() as db:
        assert db.execute("SELECT entity FROM mirror_pasts").get == "atlas"
    notes.write({"Atlas.md": "owner:: [[Team 20]]"}, days=2)
    synced(notes)
    notes.write({"daily/2025-05-01.md": "<private>Atlas uses Quokka.</private>"}, days=2)
    synced(notes)
    assert "Quokka" not in graph.dump()


@pytest.mark.parametrize(
    "harm",
    [
        "MATCH (n {group_id: $group}) DETACH DELETE n",
        "MATCH (n {group_id: $group, name: 'Kafka'}) DETACH DELETE n",
        "MATCH (n {group_id: $group, name: 'Kafka'}) SET n.name = 'Pulsar'",
        "MATCH (n {group_id: $group, name: 'Atlas'}) REMOVE n:Entity:Project",
        "MATCH (n {group_id: $group, name: 'Atlas'}) SET n.labels = 3",
        "MATCH (n:Episodic {group_id: $group}) SET n.content = '', n.entity_edges = 7",
        "MATCH ()-[e:MENTIONS {group_id: $group}]->() DELETE e",
        "MATCH ()-[e {group_id: $group, name: 'uses'}]->() SET e.invalid_at = datetime()",
        "MATCH ()-[e {group_id: $group, name: 'uses'}]->() SET e.created_at = toString(e.created_at)",
        "MATCH (s)-[e {group_id: $group, name: 'uses'}]->(o) CREATE (s)-[twin:RELATES_TO]->(o) SET twin = e",
        "MATCH (o {group_id: $group, name: 'Kafka'}) CREATE (:Entity {group_id: $group})-[:RELATES_TO {group_id: $group}]->(o)",  # noqa: E501
    ],
)
def test_verify_finds_harm_and_repair_mends_it(harm, notes, graph, cli):
    def contents():
        return [line for line in graph.dump().split("\n") if "ErstwhileMirror" not in line]

    notes.write(TEAM)
    synced(notes)
    before = contents()
    graph.run(harm)
    harmed = contents()
    assert "Found" in cli("mirror", "verify", code=1)
    assert contents() == harmed
    assert cli("mirror", "verify", "--repair", "--json")["mended"]
    assert "Both sides agree" in cli("mirror", "verify")
    assert contents() == before


def test_a_plain_sync_notices_a_wiped_database(notes, graph):
    notes.write(TEAM)
    first = synced(notes)
    graph.run("MATCH (n {group_id: $group}) DETACH DELETE n")
    assert synced(notes).missing == first.missing


def test_nothing_outside_the_group_is_changed(notes, graph, tmp_path_factory, monkeypatch):
    with Notebook(tmp_path_factory.mktemp("other")) as other, monkeypatch.context() as changed:
        changed.setenv("ERSTWHILE_NEO4J_GROUP", f"{graph.group}-other")
        other.write(TEAM)
        synced(other)
    notes.write(TEAM)
    synced(notes)
    graph.run(
        """MATCH (n {group_id: $group, name: 'Raj Patel'})
        CREATE (:Ticket {group_id: $group + '-other'})-[:RELATES_TO {group_id: $group + '-other'}]->(n)"""
    )
    before = graph.dump(f"{graph.group}-other")
    notes.write({"Borealis.md": f"---\nvisibility: private\n---\n{TEAM['Borealis.md']}"}, days=2)
    synced(notes)
    notes.mirror_verify(repair=True)
    assert graph.dump(f"{graph.group}-other") == before
    assert "patel" not in graph.dump().lower()


def test_a_group_that_is_somebody_elses_is_refused(notes, graph, tmp_path_factory):
    graph.run("CREATE (:Entity {group_id: $group, name: 'Theirs'})")
    notes.write(TEAM)
    for attempt in (notes.mirror_sync, lambda: notes.mirror_verify(repair=True)):
        with pytest.raises(MirrorError, match="did not write"):
            attempt()
    assert graph.names("Entity") == ["Theirs"]
    notes.mirror_sync(take_over=True)
    assert "Theirs" not in graph.names("Entity")
    with Notebook(tmp_path_factory.mktemp("other")) as other, pytest.raises(MirrorError, match="another vault"):
        billing_story(other).mirror_sync()
    assert synced(notes).differences == 0


def test_a_moved_vault_keeps_its_group_and_a_copy_gets_its_own(graph, tmp_path, monkeypatch):
    monkeypatch.delenv("ERSTWHILE_NEO4J_GROUP")
    first, moved, copy = (tmp_path / place / graph.group for place in "abc")
    first.mkdir(parents=True)
    with Notebook(first) as notes:
        notes.write(TEAM)
        group = synced(notes).group_id
    shutil.move(first, moved)
    with Notebook(moved) as notes:
        assert (notes.mirror_sync().group_id, notes.mirror_sync().differences) == (group, 0)
    shutil.copytree(moved, copy)
    with Notebook(copy) as notes:
        assert notes.mirror_sync().group_id != group


def test_odd_text_and_dates_stay_data(notes, graph):
    odd = "x'}) DETACH DELETE n //` $group"
    notes.write(
        {
            "Atlas.md": f'---\ntype: "Community"\nmotto: "{odd}"\n---\nowner:: [[{"Ω" * 150}]]',
            "Borealis.md": f'---\ntype: "{odd}"\nvalid_from: 1000-01-01\nvalid_to: 9999\n---\nstatus:: active',
        }
    )
    synced(notes)
    assert f"Atlas | motto | {odd}" in graph.triples(moment("2025-07-01"))
    assert (graph.names("CommunityPage"), graph.names("Community")) == (["Atlas"], [])


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROPERTY_SEEDS", "2"))))
def test_syncs_after_random_edits_leave_nothing_to_mend(seed, notes, graph):
    random = Random(seed)
    for _ in live(notes, random, 25):
        if random.random() < 0.6:
            synced(notes)
    synced(notes)
    with notes.outsider() as public:
        wanted = sorted((fact.id, fact.disputed) for fact in public.facts(history=True, as_of="9000-01-01"))
    held = graph.run("MATCH ()-[f:RELATES_TO {group_id: $group}]->() RETURN f.fact_id, f.disputed")
    assert sorted(map(tuple, held)) == wanted
