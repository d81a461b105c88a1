"""Which edits are changes, which are corrections, and which are neither."""

from datetime import timedelta

from systems import on_posix

PAGE = "---\nowner: {}\nstatus: active\n---\n- Uses Redis\n- Written in Go\n"
OTHER = {"Other.md": "text"}


def test_replacing_a_value_ends_the_old_one_at_the_edit(notes):
    notes.write({"Atlas.md": PAGE.format("Ana Ruiz")}, at="2025-01-10")
    notes.write({"Atlas.md": PAGE.format("Raj Patel")}, at="2025-02-10")
    old, new = notes.facts("Atlas", "owner", history=True)
    assert (old.valid_to, new.valid_from) == ("2025-02-10T09:00:00Z",) * 2
    assert (old.superseded_by, new.supersedes) == ([new.id], [old.id])
    assert old.sources[0].removed_at == notes.now


def test_a_value_mended_within_a_day_never_was_true_but_a_status_was(notes):
    notes.write({"Atlas.md": "owner:: Ana Riuz\nstatus:: draft"})
    notes.write({"Atlas.md": "owner:: Ana Ruiz\nstatus:: accepted"}, hours=2)
    assert notes.values("Atlas", history=True) == ["Ana Ruiz", "accepted", "draft"]


def test_a_line_restored_within_a_day_keeps_its_age(notes):
    notes.write({"Atlas.md": PAGE.format("Ana Ruiz")}, at="2025-01-10")
    before = notes.facts(history=True)
    notes.write({"Atlas.md": ""}, at="2025-03-10")
    notes.write({"Atlas.md": PAGE.format("Ana Ruiz")}, hours=3)
    assert notes.facts(history=True) == before


def test_a_line_moved_to_another_page_is_no_fresh_news(notes):
    notes.write({"One.md": "Ana Ruiz owns Atlas.", "Two.md": "text"}, at="2025-01-10")
    notes.write({"daily/2025-02-10.md": "Raj Patel took over Atlas."}, at="2025-02-10")
    notes.write({"One.md": "text", "Two.md": "Ana Ruiz owns Atlas."}, at="2025-03-10")
    assert notes.values("Atlas") == ["Raj Patel"]
    assert notes.disputes() == [("stale", "Atlas", "owned_by")]


def test_a_rename_keeps_links_history_and_the_old_name(notes):
    notes.write({"Falcon.md": PAGE.format("Ana Ruiz")}, at="2025-01-10")
    notes.write({"Falcon.md": PAGE.format("Raj Patel")}, at="2025-02-10")
    ids = [fact.id for fact in notes.facts(history=True)]
    report = notes.write({"Falcon.md": None, "new/Atlas.md": PAGE.format("Raj Patel")}, at="2025-03-10")
    assert (report.moved, report.added, report.deleted) == (1, 0, 0)
    assert [notes.blame(old).fact for old in ids] == notes.facts("Falcon", history=True)
    assert {(fact.subject, fact.sources[0].path) for fact in notes.facts()} == {("Atlas", "new/Atlas.md")}
    assert notes.changes("2025-03-01") == []


def test_a_rename_is_no_change_to_facts_that_point_at_the_page(notes):
    notes.write({"Falcon team.md": "members:: [[Ana Ruiz]]"}, at="2025-01-10")
    (before,) = notes.facts()
    notes.write({"Falcon team.md": None, "Atlas team.md": "members:: [[Ana Ruiz]]"}, at="2025-03-10")
    assert notes.changes("2025-03-01") == []
    assert (notes.blame(before.id).fact.object, notes.blame(before.id).fact.retracted_at) == ("Atlas team", None)


def test_pages_that_began_under_one_name_share_no_ids(notes):
    for name in ("Atlas", "Borealis"):
        notes.write({"Untitled.md": PAGE.format("Ana Ruiz")}, days=2)
        notes.write({"Untitled.md": None, f"{name}.md": PAGE.format("Ana Ruiz")}, days=2)
    assert [notes.blame(fact.id).fact.subject for fact in notes.facts(predicate="owner")] == ["Atlas", "Borealis"]


def test_a_move_that_a_sync_delivers_in_two_steps_is_a_move(notes):
    notes.write({"a/Atlas.md": PAGE.format("Ana Ruiz"), **OTHER}, at="2025-01-10")
    notes.write({"a/Atlas.md": PAGE.format("Raj Patel")}, at="2025-02-10")
    notes.write({"a/Atlas.md": None}, at="2025-03-10")
    notes.write({"b/Atlas.md": PAGE.format("Raj Patel")}, minutes=5)
    assert notes.values("Atlas", "owner", history=True) == ["Ana Ruiz", "Raj Patel"]


def test_two_pages_from_one_template_are_not_a_rename(notes):
    notes.write({"Ana Ruiz.md": "---\ntype: person\nrole: Designer\n---\n", **OTHER})
    notes.write({"Ana Ruiz.md": None, "Raj Patel.md": "---\ntype: person\nrole: Analyst\n---\n"}, days=5)
    assert not notes.entity("Ana Ruiz").found


@on_posix("time of change in a folder's listing")
def test_an_edit_is_seen_though_size_and_time_stay_the_same(notes):
    notes.write({"Atlas.md": "status:: active"})
    notes.write({"Atlas.md": "status:: paused"})
    assert notes.values("Atlas") == ["paused"]


def test_an_unchanged_vault_records_nothing(notes):
    notes.write({"Atlas.md": "status:: active"})
    report = notes.write({"Atlas.md": "status:: active"}, days=1)
    assert (report.edited, notes.health().revisions) == (0, 1)


def test_a_clock_that_runs_backwards_keeps_the_order_of_edits(notes):
    notes.write({"Atlas.md": "status:: active"})
    notes.write({"Atlas.md": "status:: paused"}, days=-2)
    notes.now += timedelta(days=3)
    assert notes.values("Atlas") == ["paused"]


def test_an_earlier_view_gives_the_path_and_lines_of_its_time(notes):
    notes.write({"Log.md": "- 2025-01-05: Atlas uses Redis.\n- 2025-01-09: Atlas uses Redis.\n"}, at="2025-01-10")
    moved = "# Log\n\n- 2025-01-05: Atlas uses Redis.\n\n- 2025-01-09: Atlas uses Redis.\n"
    notes.write({"Log.md": None, "old/Log.md": moved}, at="2025-02-10")

    def places(**view):
        return [(source.path, source.lines[0]) for source in notes.facts("Atlas", **view)[0].sources]

    assert places() == [("old/Log.md", 3), ("old/Log.md", 5)]
    assert places(known_at="2025-01-20") == [("Log.md", 1), ("Log.md", 2)]


def test_todays_journal_counts_east_of_greenwich(notes):
    notes.write({"daily/2025-06-11.md": "Ana Ruiz took over Atlas."}, at="2025-06-10T22:00")
    assert notes.values("Atlas") == ["Ana Ruiz"]


def test_a_value_that_comes_back_did_not_hold_in_between(notes):
    for day, text in (("2025-01-01", "- Uses Redis"), ("2025-03-01", "text"), ("2025-05-01", "- Uses Redis")):
        notes.write({"Atlas.md": text}, at=day)
    assert [notes.values("Atlas", as_of=f"2025-0{month}-15") for month in (2, 3, 5)] == [["Redis"], [], ["Redis"]]


def test_a_slip_in_the_frontmatter_ends_nothing(notes):
    for day, slip in (("2025-01-01", ""), ("2025-03-01", "x: [\n"), ("2025-05-01", "")):
        notes.write({"Atlas.md": f"---\nowner: Ana Ruiz\n{slip}---\n"}, at=day)
        assert notes.spans("Atlas", "owner") == [("Ana Ruiz", None, None)]
    assert notes.changes("2025-02-01") == []


def test_replacing_a_field_that_had_a_start_is_a_change_unless_the_start_stays(notes):
    notes.write({"Atlas.md": "owner:: Ana (since 2020)", "Borealis.md": "owner:: Ana (since 2020)"}, at="2025-01-01")
    notes.write({"Atlas.md": "owner:: Raj", "Borealis.md": "owner:: Raj (since 2020)"}, at="2025-03-01")
    assert notes.triples(as_of="2024") == ["Atlas | owned_by | Ana", "Borealis | owned_by | Raj"]


def test_a_deleted_note_is_in_no_card_and_no_search(notes):
    def traces():
        found = (notes.entity("Atlas"), list(notes.search("Atlas uses")), notes.recall(entity="Atlas"))
        return ["Zanzibar" in repr(each) for each in found]

    notes.write({"Atlas.md": "status:: active", "Log.md": "[[Atlas]] uses [[Zanzibar]]."})
    assert traces() == [True] * 3
    notes.write({"Log.md": None}, days=3)
    assert traces() == [False] * 3
