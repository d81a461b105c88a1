"""Walks one subject's claims for one predicate through valid time: which value starts, ends or is disputed when."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from erstwhile_graph.memories import moment_of
from erstwhile_graph.model import Stance
from erstwhile_graph.resolve.evidence import Evidence
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, When, end_of, is_finer, overlap, start_of, when_at

_MOMENT = itemgetter(0, 1)  # of an event: its instant and its step


class _Step(IntEnum):
    """The order of events that fall on one instant."""

    RUN_OUT = auto()
    YIELD = auto()  # to a value of a higher rank
    ASSERT = auto()
    END = auto()
    OBEY = auto()  # an ending of a higher rank
    WITHDRAW = auto()
    EXPIRE = auto()


class _Outcome(Enum):
    COEXIST = auto()
    DISPUTE = auto()
    SUPERSEDE = auto()


class Overruling(NamedTuple):
    """A claim of a higher rank, at an instant when it closes what is open in this one."""

    instant: Instant
    when: When | None
    evidence: Evidence
    interval: ValidInterval | None = None  # that it supports; None for an ending
    same_value: bool = False  # it closes the spells of its own value, and not their rivals


class Sweep:
    def __init__(self, all_evidence: list[Evidence], one_at_a_time: bool, overrulings: Sequence[Overruling]) -> None:
        self.one_at_a_time = one_at_a_time
        self.intervals: list[ValidInterval] = []
        self.by_value: dict[str, list[ValidInterval]] = defaultdict(list)
        self.disputes: list[tuple[ValidInterval, ValidInterval]] = []  # (the earlier, the later)
        self._open: dict[ValidInterval, None] = {}
        self._interval_of: dict[Evidence, ValidInterval] = {}
        events = [event for evidence in sorted(all_evidence, key=lambda t: t.order) for event in _events(evidence)]
        overruled: dict[tuple[Instant, _Step], list[Overruling]] = defaultdict(list)
        for overruling in sorted(overrulings, key=lambda o: (not o.same_value, o.evidence.order)):
            moment = overruling.instant, _Step.YIELD if overruling.interval else _Step.OBEY
            overruled[moment].append(overruling)
            events.append((*moment, overruling.evidence))
        events.sort(key=_MOMENT)
        handlers = {
            _Step.RUN_OUT: self._run_out,
            _Step.END: self._end,
            _Step.WITHDRAW: self._withdraw,
            _Step.EXPIRE: self._expire,
        }
        for (instant, step), group in groupby(events, key=_MOMENT):
            batch = [evidence for _, _, evidence in group]
            if step == _Step.ASSERT:
                self._assert_together(batch, instant)
            elif step in handlers:
                for evidence in batch:
                    handlers[step](evidence, instant)
            else:
                self._give_way(overruled[instant, step])

    def add(self, interval: ValidInterval) -> ValidInterval:
        self.intervals.append(interval)
        self.by_value[interval.value].append(interval)
        return interval

    def latest(self, evidence: Evidence) -> ValidInterval | None:
        """The spell that a claim of this value would be about."""
        if not (intervals := self.by_value[evidence.value]):
            return None
        meeting = (interval for interval in reversed(intervals) if interval.shares_ground_with(evidence.qualifier))
        still_open = (s for s in self._open_of(evidence.value) if s.shares_ground_with(evidence.qualifier))
        return next(still_open, None) or next(meeting, None)

    def _open_of(self, value: str) -> list[ValidInterval]:
        intervals = self.by_value[value]
        return [
            s for s in (intervals if len(intervals) < len(self._open) else self._open) if s.is_open and s.value == value
        ]

    def _close(self, interval: ValidInterval, instant: Instant, valid_to: When | None) -> None:
        interval.close(instant, valid_to)
        self._open.pop(interval, None)

    def _assert_together(self, batch: list[Evidence], instant: Instant) -> None:
        """Values that start together are all placed before any of them competes."""
        earlier = list(self._open) if self.one_at_a_time else []
        opened: list[ValidInterval] = []
        confirmed: list[tuple[ValidInterval, Evidence]] = []
        for evidence in batch:
            interval = self.latest(evidence)
            if interval and interval.is_open and _starts_after_stated_end(evidence, interval):
                self._close(interval, instant, interval.end and interval.end.claim.valid_to)
            if interval and interval.is_open:
                confirmed.append((interval, evidence))
            elif outdated := self._outdated(evidence, interval, earlier + _stated(opened, evidence)):
                interval = outdated
            else:
                interval = self.add(ValidInterval.at(instant, evidence))
                self._open[interval] = None
                opened.append(interval)
            interval.take(evidence)
            self._interval_of[evidence] = interval
            if evidence.claim.valid_to and interval.is_open:
                _take_end(interval, evidence)
        if self.one_at_a_time:
            if earlier or len(opened) > 1:
                self._compete(earlier, opened, instant)
            for interval, evidence in confirmed:
                self._settle(interval, evidence, instant)

    def _outdated(
        self, evidence: Evidence, ended: ValidInterval | None, rivals: list[ValidInterval]
    ) -> ValidInterval | None:
        """The spell that an observation belongs to, if other notes show that it was already over."""
        if evidence.stated:
            return None
        said_to_end = ended and ended.end
        if said_to_end and said_to_end.amendment and evidence.upheld_on is not None:
            return None  # a person saw that end, and found that the value held again
        if said_to_end and not said_to_end.claim.implied and said_to_end.knows_better_than(evidence):
            return ended
        if said_to_end and evidence.unknown_age and said_to_end.claim.stance != Stance.DENIED:
            return ended
        if not self.one_at_a_time or evidence.claim.adds:
            return None
        for rival in rivals:
            news = rival.news
            if not (news and rival.is_open and rival.value != evidence.value):
                continue
            if not rival.shares_ground_with(evidence.qualifier) or news.claim.adds:
                continue
            if any(statement in rival.statements for statement in evidence.statements):
                continue
            if ended and (evidence.unknown_age or news.knows_better_than(evidence)):
                return ended
            # A page's field is not behind the times just because the same page tells of an earlier start.
            if news.knows_better_than(evidence) and not (
                evidence.undated and news.reference_time == evidence.reference_time
            ):
                interval = self.add(ValidInterval.at(rival.opened, evidence))
                interval.close(rival.opened, rival.valid_from)
                interval.successors.append(rival)
                return interval
        return None

    def _compete(self, earlier: list[ValidInterval], opened: list[ValidInterval], instant: Instant) -> None:
        # One statement may name thousands of values; its first speaks for the rest against any third value.
        statements: dict[object, list[ValidInterval]] = defaultdict(list)
        for interval in opened:
            statements[interval.support[0].statement, interval.qualifier].append(interval)
        rivals = [interval for interval in earlier if interval.is_open]
        beaten: dict[ValidInterval, list[ValidInterval]] = defaultdict(list)
        for together in statements.values():
            for rival in rivals:
                outcome = _contest(rival, together[0], instant)
                if outcome == _Outcome.SUPERSEDE:
                    beaten[rival] += together
                elif outcome == _Outcome.DISPUTE:
                    self.disputes += [(rival, interval) for interval in together]
            rivals += together
        for rival, winners in beaten.items():
            self._supersede(rival, winners, instant, winners[0].valid_from)

    def _settle(self, interval: ValidInterval, evidence: Evidence, instant: Instant) -> None:
        """A dated note that sides with one value leaves behind the pages that dispute it."""
        if evidence.claim.reference_time is None or evidence.claim.adds or not interval.is_open:
            return
        for rival in [other for pair in self.disputes if interval in pair for other in pair if other is not interval]:
            left_behind = rival.is_open and rival.only_on_pages and rival.last_word < evidence.reference_time
            if left_behind and not interval.is_named_with(rival, instant):
                self._supersede(rival, [interval], instant, evidence.claim.valid_from or evidence.spoken)

    def _supersede(
        self, interval: ValidInterval, winners: list[ValidInterval], instant: Instant, when: When | None
    ) -> None:
        own_end = interval.end and interval.end.claim.valid_to
        keeps_own_end = own_end and when and overlap(own_end, when) and not is_finer(when, own_end)
        self._close(interval, instant, own_end if keeps_own_end else when)
        interval.successors += winners

    def _give_way(self, overrulings: list[Overruling]) -> None:
        for interval in list(self._open):
            if overruling := next((o for o in overrulings if _overrules(o, interval)), None):
                self._close(interval, overruling.instant, overruling.when)
                interval.goes_on = overruling.same_value
                if overruling.interval:
                    interval.successors.append(overruling.interval)
                else:
                    interval.endings.append(overruling.evidence)

    def _run_out(self, evidence: Evidence, instant: Instant) -> None:
        interval = self._interval_of[evidence]
        if interval.is_open and interval.end is evidence:
            self._close(interval, instant, evidence.claim.valid_to)

    def _withdraw(self, evidence: Evidence, instant: Instant) -> None:
        interval = self._interval_of[evidence]
        if (
            interval.is_open
            and interval.kept_until <= instant
            and interval.last_word <= max(instant, evidence.reference_time)
        ):
            self._close(interval, instant, when_at(instant))

    def _expire(self, evidence: Evidence, instant: Instant) -> None:
        interval = self._interval_of[evidence]
        if interval.is_open and all(min(t.expires_at, t.withdrawn) <= instant for t in interval.support):
            self._close(interval, instant, moment_of(instant))
            interval.forgotten = evidence.forgotten == instant

    def _end(self, evidence: Evidence, instant: Instant) -> None:
        if evidence.claim.stance == Stance.HOLDS:  # an interval that ends where it starts
            self._run_out(evidence, instant)
            return
        candidates = self._open_of(evidence.value) if evidence.value else list(self._open)
        intervals = [interval for interval in candidates if interval.shares_ground_with(evidence.qualifier)]
        if any(not interval.is_wholly_met_by(evidence) for interval in intervals):
            return
        denies = evidence.claim.stance == Stance.DENIED
        for interval in intervals:
            if denies and denies_same_time(evidence, interval, instant):
                continue
            if (
                interval.opened == instant
                and interval.start
                and interval.start.statement != evidence.statement
                and evidence.claim.implied
            ):
                continue  # "upgraded from 4.1", then "rolled back to 4.1", on one day
            interval.endings.append(evidence)
            _take_end(interval, evidence)
            if interval.end and interval.end.closes <= instant:
                self._close(interval, instant, interval.end.claim.valid_to or evidence.spoken)
        if not intervals and not denies and evidence.value:
            self._end_what_is_over(evidence, instant)

    def _end_what_is_over(self, evidence: Evidence, instant: Instant) -> None:
        interval, valid_to = self.latest(evidence), evidence.claim.valid_to
        if interval is None:
            interval = self.add(ValidInterval.at(instant, evidence))
            interval.end = evidence
            interval.close(instant, valid_to)
        elif interval.end and valid_to and not interval.successors and not self._rival_since(interval):
            _take_end(interval, evidence)
            if interval.end is evidence:
                interval.close(instant, valid_to)
        interval.endings.append(evidence)

    def _rival_since(self, interval: ValidInterval) -> bool:
        return self.one_at_a_time and any(
            s.opened >= interval.ends and s.competes_with(interval) for s in self.intervals
        )


def denies_same_time(denial: Evidence, interval: ValidInterval, instant: Instant) -> bool:
    """Whether a denial and a value speak of one time. Otherwise the denial reports that the value is over."""
    if denial.claim.valid_to or (denial.undated and interval.pages_at(instant)):
        return True
    if interval.news and (denial.unknown_age or interval.news.reference_time >= denial.reference_time):
        return True
    if (
        interval.end
        and interval.end.claim.stance == Stance.HOLDS
        and interval.end.reference_time >= denial.reference_time
    ):
        return True
    return not denial.stated and any(
        overlap(denial.spoken, t.spoken) for t in interval.support if t.claim.reference_time
    )


def _events(evidence: Evidence) -> list[tuple[Instant, _Step, Evidence]]:
    match evidence.claim.stance:
        case Stance.ENDED:
            return [(evidence.closes, _Step.END, evidence)]
        case Stance.DENIED:
            return [(evidence.begins, _Step.END, evidence)]
        case Stance.HOLDS:
            begins = evidence.begins
            events = [(begins, _Step.ASSERT, evidence)]
            if evidence.claim.valid_to:
                closes = max(evidence.closes, begins)
                events.append((closes, _Step.RUN_OUT if closes > begins else _Step.END, evidence))
            if not evidence.stands:
                events.append((max(evidence.withdrawn, begins), _Step.WITHDRAW, evidence))
            if evidence.expires_at < MAX_INSTANT:
                events.append((max(evidence.expires_at, begins), _Step.EXPIRE, evidence))
            return events
    return []


def _overrules(overruling: Overruling, interval: ValidInterval) -> bool:
    evidence, higher = overruling.evidence, overruling.interval
    if not interval.shares_ground_with(evidence.qualifier):
        return False
    if higher is None:
        return evidence.value in (interval.value, "") and interval.is_wholly_met_by(evidence)
    if overruling.same_value or higher.value == interval.value:
        return overruling.same_value and higher.value == interval.value
    if evidence.amendment and any(t.overruled for t in interval.support):
        return False  # news that goes against a ruling stays in dispute until someone looks at it
    # To say an old value again overrules only what was said before, and not what was added to it.
    is_new = higher.opened == overruling.instant
    return is_new or (interval.last_word < evidence.reference_time and not any(t.claim.adds for t in interval.support))


def _stated(opened: list[ValidInterval], evidence: Evidence) -> list[ValidInterval]:
    """Stated starts come first in a batch, so an observation need look no further than they go."""
    if evidence.stated or not opened:
        return []
    count = next((i for i, interval in enumerate(opened) if interval.start is None), len(opened))
    return opened[:count]


def _starts_after_stated_end(evidence: Evidence, interval: ValidInterval) -> bool:
    valid_to = interval.end and interval.end.claim.valid_to
    return bool(valid_to and evidence.stated and interval.opened < start_of(valid_to) <= evidence.begins)


def _take_end(interval: ValidInterval, evidence: Evidence) -> None:
    known = interval.end
    was, new = known and known.claim.valid_to, evidence.claim.valid_to
    if (
        known is None
        or was is None
        or (start_of(was) > known.reference_time and evidence.reference_time > known.reference_time)
    ):
        interval.end = evidence  # the first word on it, or news that overtakes a plan
    elif new is None or evidence.claim.implied:
        pass  # says only that it was over by then
    elif overlap(new, was):
        interval.end = evidence if is_finer(new, was) else known
    else:
        interval.end_clash, interval.end = sorted((known, evidence), key=lambda t: t.closes)


def _contest(rival: ValidInterval, interval: ValidInterval, instant: Instant) -> _Outcome:
    """What a value that starts now does to one that holds."""
    together = rival.opened == instant
    adds = any(t.claim.adds for t in (interval.support + rival.support if together else interval.support))
    if adds or not rival.competes_with(interval) or rival.is_named_with(interval, instant):
        return _Outcome.COEXIST
    rival_end = rival.end and rival.end.claim.valid_to
    if together:
        brief = any(
            s.end and s.end.claim.valid_to and start_of(s.end.claim.valid_to) <= instant for s in (rival, interval)
        )
        return _Outcome.COEXIST if brief else _Outcome.DISPUTE
    if interval.only_on_pages and (pages := rival.pages_at(instant)) and not pages & interval.pages_at(MIN_INSTANT):
        return _Outcome.DISPUTE
    if rival.news and all(t.unknown_age and not t.stated for t in interval.support):
        return _Outcome.DISPUTE
    if rival_end and interval.end and end_of(interval.valid_from or when_at(instant)) <= start_of(rival_end):
        return _Outcome.DISPUTE
    return _Outcome.SUPERSEDE
