"""Schedules, stored runs, failures and the commands. What the jobs find is in test_findings.py."""

import time
from datetime import timedelta

import pytest

import mock_llm
from erstwhile import InvalidArgumentError, StoreBusyError
from erstwhile.core.settings.schedules import JOBS
from erstwhile.operations.jobs.tasks import Tasks
from notebook import Notebook, billing_story, moment
from store_files import dated_backups
from systems import ON_WINDOWS


def by_name(jobs):
    return {job.name: job for job in jobs}


def run_due(notes, **later):
    notes.now += timedelta(**later)
    return [job.name for job in notes.consolidate(due=True)]


def store_contents(notes):
    with notes.context.database.reading() as db:
        tables = db.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        return {table: db.execute(f"SELECT * FROM {table}").fetchall() for (table,) in tables}


@pytest.fixture
def zone(monkeypatch):
    import tzlocal

    if ON_WINDOWS:
        pytest.skip("Windows cannot change its time zone within a process")

    def move_to(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()
        tzlocal.reload_localzone()

    yield move_to
    monkeypatch.undo()
    time.tzset()
    tzlocal.reload_localzone()


def test_every_job_runs_and_its_result_and_next_run_are_kept(notes):
    billing_story(notes)
    assert [(job.name, job.last_run, job.next_run) for job in notes.jobs()] == [(job, None, notes.now) for job in JOBS]
    notes.put({"Missed.md": "status:: active"})
    ran = notes.consolidate()
    assert [job.failed for job in ran] == [False] * 6
    assert notes.values("Missed") == ["active"]
    (backup,) = dated_backups(notes)
    assert by_name(ran)["rescan"].result == "Picked up 1 note."
    assert by_name(ran)["upkeep"].result.endswith(f"backed up as {backup.file}.")
    assert [job.next_run - notes.now for job in ran] == [timedelta(minutes=5), *[timedelta(days=1)] * 5]
    with Notebook(notes.path) as later_process:
        assert later_process.jobs() == later_process.health().jobs == ran


def test_a_laptop_that_slept_for_a_month_runs_each_job_once(notes):
    notes.write({"Atlas.md": "status:: active"})
    assert run_due(notes) == list(JOBS)
    assert run_due(notes, minutes=4) == []
    assert run_due(notes, minutes=1) == ["rescan"]
    assert run_due(notes, days=30) == list(JOBS)
    assert run_due(notes, seconds=2) == []


def test_servers_that_live_ten_minutes_run_a_daily_job_once_a_day(notes):
    notes.write({"Atlas.md": "status:: active"})
    hours = []
    for hour in range(0, 60, 5):
        with Notebook(notes.path) as server:
            hours += [hour] * ("upkeep" in run_due(server, hours=hour))
    assert hours == [0, 25, 50]


def test_a_clock_that_was_years_ahead_puts_nothing_off(notes):
    notes.write({"Atlas.md": "status:: active"})
    run_due(notes, days=3000)
    assert run_due(notes, days=-3000) == list(JOBS)


@pytest.mark.parametrize(
    ("schedule", "expected"),
    [
        ('"every 30 minutes"', "2025-06-10T09:30"),
        ('"2h"', "2025-06-10T11:00"),
        ('"Every week"', "2025-06-17T09:00"),
        ('"hourly"', "2025-06-10T10:00"),
        ('"daily at 03:00"', "2025-06-11T01:00"),
        ('"every day at 3:00"', "2025-06-11T01:00"),
        ('"at 11:00"', "2025-06-11T09:00"),
        ('"12:15"', "2025-06-10T10:15"),
        ('"Sunday 08:00"', "2025-06-15T06:00"),
        ('"every mon, thu at 08:30"', "2025-06-12T06:30"),
        ('"sat-mon at 08:30"', "2025-06-14T06:30"),
        ("true", "2025-06-11T09:00"),
        ('"off"', None),
        ("false", None),
    ],
)
def test_a_schedule_gives_the_next_run_on_the_local_clock(notes, zone, schedule, expected):
    zone("Europe/Berlin")
    notes.write({"Atlas.md": "text", "erstwhile.toml": f"[jobs]\nnames = {schedule}"})  # on a Tuesday, at 11:00 there
    assert notes.consolidate(["names"])[0].next_run == (expected and moment(expected))


def test_a_job_that_is_off_runs_only_when_it_is_named(notes):
    notes.write({"Atlas.md": "text", "erstwhile.toml": '[jobs]\nupkeep = "off"'})
    assert "upkeep" not in by_name(notes.consolidate())
    assert notes.consolidate(["upkeep"], due=True) == []
    assert dated_backups(notes) == []
    assert not notes.consolidate(["upkeep"])[0].failed
    with pytest.raises(InvalidArgumentError, match="Did you mean `topics`"):
        notes.consolidate(["topic"])


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        *((f"[jobs]\nnames = {value}", "`jobs.names` in erstwhile.toml is not a schedule") for value in (
            '"0 3 * * 0"', '"every 0 minutes"', '"1s"', '"25:00"', '"t at 08:00"', '"mon-tue-wed 08:00"', "5", '""',
            "{ command = 'make' }",
        )),
        ('[jobs]\nname = "daily"', "Did you mean `names`"),
        ("[jobs]\nwrite_digest = true", "A vault cannot switch on writes"),
        ('jobs = "daily"', "is not a table"),
    ],
)  # fmt: skip
def test_bad_schedules_and_what_a_vault_may_not_set_are_refused(notes, settings, cause):
    notes.put({"erstwhile.toml": settings})
    with pytest.raises(InvalidArgumentError, match=cause):
        notes.consolidate()


def test_a_failing_job_stops_no_other_and_is_tried_again_soon(notes, monkeypatch):
    billing_story(notes)
    with monkeypatch.context() as patch:
        patch.setattr(Tasks, "names", lambda _: {}["a word from a note"])
        ran = notes.consolidate()
    assert [job.name for job in ran if job.failed] == ["names"]
    assert ran == notes.jobs()
    assert "(KeyError)" in by_name(ran)["names"].result
    assert run_due(notes, minutes=15) == ["rescan", "names"]
    assert not by_name(notes.jobs())["names"].failed


def test_a_vault_that_lost_its_notes_fails_the_rescan_and_is_still_backed_up(notes):
    notes.write({"Atlas.md": "status:: active"})
    notes.put({"Atlas.md": None})
    ran = by_name(notes.consolidate(write_digest=True))
    assert [name for name, job in ran.items() if job.failed] == ["rescan", "digest"]
    assert "has no notes" in ran["rescan"].result
    assert (len(dated_backups(notes)), list(notes.path.glob("*.md"))) == (1, [])
    with notes.outsider() as outsider:
        assert by_name(outsider.jobs())["rescan"].result == "`erstwhile jobs` says why."


def test_the_jobs_go_on_with_the_history_of_a_store_that_is_missing(notes):
    notes.write({"Atlas.md": "status:: active"})
    notes.write({"Atlas.md": "status:: paused"}, days=2)
    notes.close()
    notes.context.database.file.unlink()
    assert not any(job.failed for job in notes.consolidate())
    assert notes.values("Atlas", history=True) == ["active", "paused"]


def test_no_job_runs_beside_another_or_on_half_an_index(notes):
    notes.write({"Atlas.md": "status:: active"})
    for lock in (notes.context.database.consolidating, notes.context.database.indexing):
        with lock(wait=0), pytest.raises(StoreBusyError):
            notes.consolidate(wait=0)
    assert [job.last_run for job in notes.jobs()] == [None] * 6


def test_a_dry_run_says_what_would_happen_and_changes_nothing(notes):
    billing_story(notes)
    notes.put({"Billing service.md": "owner:: Ana", "daily/2025-03-03.md": None, "New.md": "text"})
    files, contents = set(notes.path.rglob("*.md")), store_contents(notes)
    ran = by_name(notes.consolidate(dry_run=True, write_digest=True))
    assert [job.failed for job in ran.values()] == [False] * 6
    assert ran["rescan"].result == "Would pick up 3 notes."
    assert ran["digest"].result.endswith("New contradictions: 1. Would write Erstwhile digest.md.")
    assert (set(notes.path.rglob("*.md")), store_contents(notes), dated_backups(notes)) == (files, contents, [])


def test_upkeep_changes_no_answer(notes):
    billing_story(notes)
    before = notes.timeline("billing"), notes.facts(history=True)
    assert not notes.consolidate(["upkeep"])[0].failed
    assert (notes.timeline("billing"), notes.facts(history=True)) == before


def test_the_rescan_asks_the_llm_only_if_it_is_told_to(notes, llm):
    notes.write({"Log.md": "These days it is Ana Ruiz who minds Atlas."})
    notes.consolidate()
    assert not llm.requests
    llm.script.append(lambda call: call.respond(401, {"error": "no"}))
    failed, names = notes.consolidate(["rescan", "names"], infer=True)
    assert (failed.failed, names.failed, mock_llm.KEY in failed.result) == (True, False, False)
    assert notes.consolidate(["rescan"], infer=True)[0].result == "No edit was missed. The LLM answered 1 chunk."


def test_the_commands(notes, cli, monkeypatch):
    notes.put({"Atlas.md": "owner:: Ana Ruiz"})
    assert "never" in cli("jobs")
    assert not cli("jobs", "--json")["index_complete"]
    assert "has not been indexed" in cli("consolidate", "--dry-run", code=2)
    assert not (notes.path / ".erstwhile").exists()
    assert "Picked up 1 note." in cli("consolidate")
    assert "No job is due." in cli("consolidate", "--due")
    assert cli("consolidate", "--due", "--json")["index_complete"]
    assert "Nothing was changed." in cli("consolidate", "names", "topics", "--dry-run")
    assert "No server or worker is running" in cli("jobs")
    with notes.context.database.working(wait=0):
        assert cli("jobs", "--json")["notices"] == []
    assert "0 open proposals. Next: " in cli("health")
    assert cli("health", "--json")["jobs"] == cli("jobs", "--json")["jobs"]
    assert "nams" in cli("consolidate", "nams", code=2)
    monkeypatch.setattr(Tasks, "topics", lambda _: 1 / 0)
    assert "topics     Failed: " in cli("consolidate", code=1)


def test_upkeep_reports_a_damaged_store_and_backs_nothing_up(notes):
    billing_story(notes)
    with notes.context.database.reading() as db:
        page = db.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'llm_failures'").get
        size = db.pragma("page_size")
    notes.close()
    with notes.context.database.file.open("r+b") as store:
        store.seek((page - 1) * size)
        store.write(b"\xff" * 64)
    (job,) = notes.consolidate(["upkeep"])
    assert (job.failed, "is damaged" in job.result, dated_backups(notes)) == (True, True, [])
