"""Handles a log that is ahead of the clock. Transaction time only goes forward, so one of the two is wrong."""

import time
from datetime import UTC, datetime

import apsw

from erstwhile_graph.store.database import column
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.parts import forget_derived
from erstwhile_graph.times import DAY, Instant, datetime_of, instant_of

CLOCK_SLACK = 60_000_000

_FAR = 180 * DAY
_WRITTEN = instant_of(datetime(2026, 1, 1, tzinfo=UTC))  # a clock that is earlier than this code is the wrong one
_TIMES = {
    "revisions": ("recorded_at", "modified_at", "resumes"),
    "commits": ("recorded_at", "dropped_at"),
    "commit_edits": ("at",),
    "branches": ("left_at",),
    "llm_calls": ("at",),
}


def ran_ahead(db: apsw.Connection, now: Instant) -> bool:
    """Whether the log ends in a short stretch far in the future. A smaller gap may be a clock that was set back."""
    horizon, last = _horizon(now), Log(db).last_recorded_at() or now
    if last <= horizon + _FAR or horizon < _WRITTEN:
        return False
    first: Instant = db.execute("SELECT min(recorded_at) FROM revisions WHERE recorded_at > ?", (horizon,)).get
    return first - horizon > max(_FAR, last - first)


def take_back_future(db: apsw.Connection, now: Instant) -> str:
    """Moves what was recorded in the future to just now, in the same order. Returns a notice for the user."""
    horizon, last = _horizon(now), Log(db).last_recorded_at() or now
    columns = [(table, name) for table, names in _TIMES.items() for name in names]
    selects = (f"SELECT {name} FROM {table} WHERE {name} > ?1" for table, name in columns)
    future = column(db, f"{' UNION '.join(selects)} ORDER BY 1", horizon)
    before = db.execute("SELECT max(recorded_at) FROM revisions WHERE recorded_at <= ?", (horizon,)).get
    first = now - len(future) if before is None else max(now - len(future), before + 1)
    db.execute("CREATE TEMP TABLE mended (was INTEGER PRIMARY KEY, now INTEGER)")
    db.executemany("INSERT INTO mended VALUES (?, ?)", [(at, first + place) for place, at in enumerate(future)])
    for table, name in columns:
        db.execute(f"UPDATE {table} SET {name} = mended.now FROM mended WHERE {name} = mended.was")
    db.execute("DROP TABLE mended")
    forget_derived(db)
    return (
        f"The clock had run ahead to {datetime_of(last):%Y-%m-%d}, so what was recorded then counts as recorded now. "
        "The log as it was is set aside, and `erstwhile backups` lists it."
    )


def clock_behind(now: Instant, at: Instant) -> str:
    """The warning that the clock is earlier than the latest time in the store."""
    return (
        f"The clock says {datetime_of(now):%Y-%m-%d %H:%M} UTC, but the store has reached "
        f"{datetime_of(at):%Y-%m-%d %H:%M}, so edits and writes get that later time and keep their order. "
        "Check the clock."
    )


def _horizon(now: Instant) -> Instant:
    """Where the future begins. A caller's own clock may be replaying the past, so the system's counts too."""
    return max(now, time.time_ns() // 1000)
