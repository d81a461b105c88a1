"""A store is damaged at random, and its user does what `doctor` says."""

import re
from contextlib import closing
from random import Random

import apsw
import pytest

from erstwhile import ErstwhileError
from erstwhile.frontends.cli.app import run
from forks import SEED, sized
from random_vaults import answers
from scenarios import with_history
from store_files import back_up, damage, dated_backups, run_sql, store_of

PAGE = 4096


def wiped_page(data, random):
    start = random.randrange(len(data) // PAGE) * PAGE
    data[start : start + PAGE] = random.choice([bytes(PAGE), random.randbytes(PAGE)])


def cut_short(data, random):
    del data[random.randrange(1, len(data) - PAGE) :]


def spoiled_header(data, random):
    data[:100] = random.randbytes(100)


def seen(notes):
    found = sorted(hit.text for hit in notes.search("code"))
    return [answers(notes, known_at=day) for day in ("2025-06-11", None)], found


def follow_doctor(capsys):
    """Gives what it said first."""
    assert run(["doctor"]) == 1
    said = " ".join(capsys.readouterr().out.split())
    commands = re.findall(r"`erstwhile (\w+)`", said)
    assert any(run([command]) == 0 for command in commands), said
    code, last = run(["doctor"]), capsys.readouterr().out
    assert code == 0, last
    return said


@pytest.fixture
def backed_up(notes, cli):
    with_history(notes)
    return back_up(notes)


def check_recovery(notes, expected, capsys):
    damaged = store_of(notes).read_bytes()
    try:
        found = seen(notes)
    except ErstwhileError as error:
        found = expected if "is damaged" in str(error) else error
    assert found == expected
    notes.close()
    assert store_of(notes).read_bytes() == damaged
    assert "brings back latest" in follow_doctor(capsys)
    assert seen(notes) == expected
    assert [kept.file.read_bytes() == damaged for kept in dated_backups(notes) if kept.kind == "damaged"] == [True]


@pytest.mark.parametrize("harm", [wiped_page, cut_short, spoiled_header])
@pytest.mark.parametrize("seed", range(sized(2, 25)))
def test_damage_is_noticed_kept_and_made_good(harm, seed, notes, backed_up, capsys):
    expected = seen(notes)
    notes.close()
    run_sql(store_of(notes), "VACUUM")  # so that every page is in use
    harm(data := bytearray(store_of(notes).read_bytes()), Random(f"{seed} {SEED}"))
    store_of(notes).write_bytes(data)
    check_recovery(notes, expected, capsys)


@pytest.mark.parametrize(
    "harm",
    [
        "UPDATE texts SET zlib = substr(zlib, 1, 9)",
        "UPDATE claims SET payload = substr(payload, 1, 9)",
        "UPDATE resolutions SET payload = substr(payload, 1, 9)",
        "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET rootpage = "
        "(SELECT rootpage FROM sqlite_schema WHERE name = 'files') WHERE name = 'claims'",
    ],
)
def test_so_is_damage_inside_a_value(harm, notes, backed_up, capsys):
    expected = seen(notes)
    notes.close()
    with closing(apsw.Connection(str(store_of(notes)))) as db:
        db.execute(harm).fetchall()
    check_recovery(notes, expected, capsys)


def test_with_no_backup_doctor_says_so_and_a_new_history_sets_the_store_aside(notes, cli):
    with_history(notes)
    notes.backups()[0].file.unlink()
    damage(notes)
    damaged = store_of(notes).read_bytes()
    assert re.search(r"no backup.*`erstwhile index --allow-empty`", " ".join(cli("doctor", code=1).split()))
    cli("index", code=2)
    assert store_of(notes).read_bytes() == damaged
    assert "set aside" in cli("index", "--allow-empty")
    assert notes.values("Service 0", "owner") == ["Team 1"]
    assert [kept.file.read_bytes() for kept in dated_backups(notes)] == [damaged]
