"""When each job runs, as `[jobs]` in the settings says it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, timedelta

from erstwhile.core.wording import hint
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.times import SECONDS_IN, Instant, datetime_of, instant_of

JOBS = ("rescan", "names", "duplicates", "topics", "digest", "upkeep")  # those of every vault
IMPORTS = "imports"  # it runs only where there is something to import
ROUND = (JOBS[0], IMPORTS, *JOBS[1:])  # in the order in which they run
MIRROR = "mirror"  # it waits for a server, so it runs apart from those, and only where one is named

_NAMES = (*ROUND, MIRROR)
_DEFAULTS = dict.fromkeys(JOBS, "daily") | {
    MIRROR: "after each edit",
    "rescan": "every 5 minutes",
    IMPORTS: "every 5 minutes",
}
_NAMED = {"hourly": "1 hour", "daily": "1 day", "weekly": "1 week"}
_INTERVAL = re.compile(r"(?:every )?(\d{1,4})? ?(m|mins?|minutes?|h|hours?|d|days?|w|weeks?)")
_ON_THE_CLOCK = re.compile(
    r"(?:every )?(?:daily |day |(?P<days>[a-z, -]+?) )??(?:at )?(?P<hour>\d\d?):(?P<minute>\d\d)"
)
_DAYS = ("mondays", "tuesdays", "wednesdays", "thursdays", "fridays", "saturdays", "sundays")
_EXAMPLES = 'Write it like "every 30 minutes", "daily", "daily at 03:00", "mon-fri at 08:30" or "off".'


@dataclass(frozen=True, slots=True)
class Schedule:
    """When a job runs: at an interval, or at a time of day on some days of the week. With neither it is off."""

    text: str
    seconds: int = 0
    days: tuple[int, ...] = ()  # from 0 for Monday, as APScheduler counts
    time: tuple[int, int] = (0, 0)

    @property
    def is_off(self) -> bool:
        return not (self.seconds or self.days)

    def after(self, last_run: Instant) -> Instant:
        """The next run. It counts from the last run and not from now, so however many were missed, one is due."""
        # No query pays for importing these.
        from apscheduler.triggers.cron import CronTrigger  # type: ignore[import-untyped]
        from apscheduler.triggers.interval import IntervalTrigger  # type: ignore[import-untyped]

        last = datetime_of(last_run)
        if self.seconds:
            return instant_of(IntervalTrigger(seconds=self.seconds, timezone=UTC).get_next_fire_time(last, last))
        trigger = CronTrigger(day_of_week=",".join(map(str, self.days)), hour=self.time[0], minute=self.time[1])
        return instant_of(trigger.get_next_fire_time(None, last + timedelta(seconds=1)))


AFTER_EACH_EDIT = Schedule("after each edit", 300)  # with no edit, it still notices a server that was wiped


def read_jobs(names: Sequence[str]) -> list[str]:
    """Checks the names of jobs, and gives them in the order in which they run."""
    asked = [names] if isinstance(names, str) else names
    for name in asked:
        if name not in _NAMES:
            raise InvalidArgumentError(f"There is no job “{str(name)[:80]}”.", hint(str(name), _NAMES, "The jobs are"))
    return [job for job in _NAMES if job in asked]


def read_schedules(stated: object, file_name: str) -> dict[str, Schedule]:
    """Every job's schedule: the one in the `[jobs]` table, or its default."""
    if not isinstance(stated, dict):
        remedy = 'Write [jobs], and below it names = "daily".'
        raise InvalidArgumentError(f"`jobs` in {file_name} is not a table.", remedy)
    for key in stated:
        if key not in _NAMES:
            writes = "A vault cannot switch on writes; use --write-digest." if "write" in key else None
            remedy = writes or hint(key, _NAMES, "The jobs are")
            raise InvalidArgumentError(f"{file_name} has an unknown job, `{key}`.", remedy)
    schedules = {}
    for job, value in (_DEFAULTS | stated).items():
        text = "off" if value is False else _DEFAULTS[job] if value is True else value
        schedule = AFTER_EACH_EDIT if (job, text) == (MIRROR, AFTER_EACH_EDIT.text) else _read(text)
        if not schedule:
            message = f"`jobs.{job}` in {file_name} is not a schedule: “{str(value)[:80]}”."
            raise InvalidArgumentError(message, _EXAMPLES)
        schedules[job] = schedule
    return schedules


def _read(value: object) -> Schedule | None:
    text = " ".join(value.lower().replace("–", "-").split()) if isinstance(value, str) else ""
    if text in ("off", "never"):
        return Schedule("off")
    if interval := _INTERVAL.fullmatch(_NAMED.get(text, text)):
        seconds = int(interval[1] or 1) * SECONDS_IN[interval[2][0]]
        return Schedule(text, seconds) if seconds else None
    if (found := _ON_THE_CLOCK.fullmatch(text)) and int(found["hour"]) < 24 and int(found["minute"]) < 60:
        days = _read_days(found["days"] if found["days"] not in (None, "at") else "mon-sun")
        return Schedule(text, days=days, time=(int(found["hour"]), int(found["minute"]))) if days else None
    return None


def _read_days(text: str) -> tuple[int, ...]:
    days: set[int] = set()
    for stretch in text.replace(" ", "").split(","):
        words = stretch.split("-")
        ends = [number for word in words for number, day in enumerate(_DAYS) if word[2:] and day.startswith(word)]
        if len(ends) != len(words) or len(ends) > 2:
            return ()
        days.update((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))
    return tuple(sorted(days))
