"""Walks one subject's claims for one predicate through valid time: which value starts, ends or is disputed when."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from erstwhile_graph.memories import moment_of
from erstwhile_graph.model import Stance
from erstwhile_graph.resolve.evidence import Evidence, sort_key
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, When, end_of, is_finer, overlap, start_of, when_at

Dispute: TypeAlias = tuple[ValidInterval, ValidInterval]  # two values that cannot hold at once, and do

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
    piece: Evidence
    interval: ValidInterval | None = None  # that it supports; None for an ending
    same_value: bool = False  # it closes the intervals of its own value, and not their rivals


class Sweep:
    """Builds valid intervals by taking each start, end, withdrawal and expiry in the order of valid time."""

    def __init__(self, evidence: list[Evidence], one_at_a_time: bool, overrulings: Sequence[Overruling]) -> None:
        self.one_at_a_time = one_at_a_time
        self.intervals: list[ValidInterval] = []
        self.by_value: dict[str, list[ValidInterval]] = defaultdict(list)
        self.disputes: list[Dispute] = []  # (the earlier, the later)
        self._open: dict[ValidInterval, None] = {}
        self._interval_of: dict[Evidence, ValidInterval] = {}
        events = [event for piece in sorted(evidence, key=sort_key) for event in _events(piece)]
        overruled: dict[tuple[Instant, _Step], list[Overruling]] = defaultdict(list)
        for overruling in sorted(overrulings, key=lambda o: (not o.same_value, sort_key(o.piece))):
            moment = overruling.instant, _Step.YIELD if overruling.interval else _Step.OBEY
            overruled[moment].append(overruling)
            events.append((*moment, overruling.piece))
        events.sort(key=_MOMENT)
        handlers = {
            _Step.RUN_OUT: self._run_out,
            _Step.END: self._end,
            _Step.WITHDRAW: self._withdraw,
            _Step.EXPIRE: self._expire,
        }
        for (instant, step), group in groupby(events, key=_MOMENT):
            batch = [piece for _, _, piece in group]
            if step == _Step.ASSERT:
                self._assert_together(batch, instant)
            elif step in handlers:
                for piece in batch:
                    handlers[step](piece, instant)
            else:
                self._give_way(overruled[instant, step])

    def add(self, interval: ValidInterval) -> ValidInterval:
        self.intervals.append(interval)
        self.by_value[interval.value].append(interval)
        return interval

    def drop_unsupported(self) -> None:
        """An ending that no line states is no sign that its value ever held."""
        for interval in [i for i in self.intervals if not i.support and all(each.is_implied for each in i.endings)]:
            self.intervals.remove(interval)
            self.by_value[interval.value].remove(interval)

    def latest(self, piece: Evidence) -> ValidInterval | None:
        """The interval that a claim of this value would be about."""
        if not (intervals := self.by_value[piece.value]):
            return None
        meeting = (interval for interval in reversed(intervals) if interval.meets_qualifier(piece.qualifier))
        still_open = (other for other in self._open_of(piece.value) if other.meets_qualifier(piece.qualifier))
        return next(still_open, None) or next(meeting, None)

    def _open_of(self, value: str) -> list[ValidInterval]:
        intervals = self.by_value[value]
        fewer = intervals if len(intervals) < len(self._open) else self._open
        return [interval for interval in fewer if interval.is_open and interval.value == value]

    def _close(self, interval: ValidInterval, instant: Instant, valid_to: When | None) -> None:
        interval.close(instant, valid_to)
        self._open.pop(interval, None)

    def _assert_together(self, batch: list[Evidence], instant: Instant) -> None:
        """Values that start together are all placed before any of them competes."""
        earlier = list(self._open) if self.one_at_a_time else []
        opened: list[ValidInterval] = []
        confirmed: list[tuple[ValidInterval, Evidence]] = []
        for piece in batch:
            interval = self.latest(piece)
            if interval and interval.is_open and _starts_after_stated_end(piece, interval):
                self._close(interval, instant, interval.end and interval.end.claim.valid_to)
            if interval and interval.is_open:
                confirmed.append((interval, piece))
            elif outdated := self._outdated(piece, interval, earlier + _with_start(opened, piece)):
                interval = outdated
            else:
                interval = self.add(ValidInterval.at(instant, piece))
                self._open[interval] = None
                opened.append(interval)
            interval.take(piece)
            self._interval_of[piece] = interval
            if piece.claim.valid_to and interval.is_open:
                _take_end(interval, piece)
        if self.one_at_a_time:
            if earlier or len(opened) > 1:
                self._compete(earlier, opened, instant)
            for interval, piece in confirmed:
                self._settle(interval, piece, instant)

    def _outdated(
        self, piece: Evidence, ended: ValidInterval | None, rivals: list[ValidInterval]
    ) -> ValidInterval | None:
        """The interval that an observation belongs to, if other notes show that it was already over."""
        if piece.has_start:
            return None
        stated_end = ended and ended.end
        if stated_end and stated_end.amendment and piece.upheld_on is not None:
            return None  # a person saw that end, and found that the value held again
        if stated_end and not stated_end.claim.implied and stated_end.knows_better_than(piece):
            return ended
        if stated_end and piece.unknown_age and stated_end.claim.stance != Stance.DENIED:
            return ended
        if not self.one_at_a_time or piece.claim.adds:
            return None
        for rival in rivals:
            newest_start = rival.newest_start
            if not (newest_start and rival.is_open and rival.value != piece.value):
                continue
            if not rival.meets_qualifier(piece.qualifier) or newest_start.claim.adds:
                continue
            if any(statement in rival.statements for statement in piece.statements):
                continue
            if ended and (piece.unknown_age or newest_start.knows_better_than(piece)):
                return ended
            # A page's field is not behind the times just because the same page tells of an earlier start.
            is_same_page = piece.undated and newest_start.reference_time == piece.reference_time
            if newest_start.knows_better_than(piece) and not is_same_page:
                interval = self.add(ValidInterval.at(rival.opened, piece))
                interval.close(rival.opened, rival.valid_from)
                interval.successors.append(rival)
                return interval
        return None

    def _compete(self, earlier: list[ValidInterval], opened: list[ValidInterval], instant: Instant) -> None:
        # One statement may name thousands of values; its first stands for the rest against any third value.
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

    def _settle(self, interval: ValidInterval, piece: Evidence, instant: Instant) -> None:
        """A dated note that sides with one value leaves behind the pages that dispute it."""
        if piece.claim.reference_time is None or piece.claim.adds or not interval.is_open:
            return
        for rival in [other for pair in self.disputes if interval in pair for other in pair if other is not interval]:
            left_behind = rival.is_open and rival.only_on_pages and rival.last_word < piece.reference_time
            if left_behind and not interval.is_named_with(rival, instant):
                self._supersede(rival, [interval], instant, piece.claim.valid_from or piece.reference_date)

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
                    interval.endings.append(overruling.piece)

    def _run_out(self, piece: Evidence, instant: Instant) -> None:
        interval = self._interval_of[piece]
        if interval.is_open and interval.end is piece:
            self._close(interval, instant, piece.claim.valid_to)

    def _withdraw(self, piece: Evidence, instant: Instant) -> None:
        interval = self._interval_of[piece]
        is_said_since = interval.last_word > max(instant, piece.reference_time)
        if interval.is_open and interval.kept_until <= instant and not is_said_since:
            self._close(interval, instant, when_at(instant))

    def _expire(self, piece: Evidence, instant: Instant) -> None:
        interval = self._interval_of[piece]
        if interval.is_open and all(min(each.expires_at, each.withdrawn_at) <= instant for each in interval.support):
            interval.forgotten = piece.forgotten_at == instant
            is_of_a_memory = interval.forgotten or piece.claim.expires
            self._close(interval, instant, moment_of(instant) if is_of_a_memory else when_at(instant))

    def _end(self, piece: Evidence, instant: Instant) -> None:
        if piece.claim.stance == Stance.HOLDS:  # an interval that ends where it starts
            self._run_out(piece, instant)
            return
        candidates = self._open_of(piece.value) if piece.value else list(self._open)
        intervals = [interval for interval in candidates if interval.meets_qualifier(piece.qualifier)]
        if any(not interval.is_wholly_met_by(piece) for interval in intervals):
            return
        denies = piece.claim.stance == Stance.DENIED
        for interval in intervals:
            if denies and denies_same_time(piece, interval, instant):
                continue
            starts_elsewhere = interval.start and interval.start.statement != piece.statement
            if interval.opened == instant and starts_elsewhere and piece.claim.implied:
                continue  # "upgraded from 4.1", then "rolled back to 4.1", on one day
            interval.endings.append(piece)
            _take_end(interval, piece)
            if interval.end and interval.end.closes <= instant:
                self._close(interval, instant, interval.end.claim.valid_to or piece.reference_date)
        if not intervals and not denies and piece.value:
            self._end_what_is_over(piece, instant)

    def _end_what_is_over(self, piece: Evidence, instant: Instant) -> None:
        interval, valid_to = self.latest(piece), piece.claim.valid_to
        if interval is None:
            interval = self.add(ValidInterval.at(instant, piece))
            interval.end = piece
            interval.close(instant, valid_to)
        elif interval.end and valid_to and not interval.successors and not self._rival_since(interval):
            _take_end(interval, piece)
            if interval.end is piece:
                interval.close(instant, valid_to)
        interval.endings.append(piece)

    def _rival_since(self, interval: ValidInterval) -> bool:
        later = (other for other in self.intervals if other.opened >= interval.ends)
        return self.one_at_a_time and any(other.competes_with(interval) for other in later)


def denies_same_time(denial: Evidence, interval: ValidInterval, instant: Instant) -> bool:
    """Whether a denial and a value are about the same time. Otherwise the denial reports that the value is over."""
    if denial.claim.valid_to or (denial.undated and interval.pages_at(instant)):
        return True
    if interval.newest_start and (denial.unknown_age or interval.newest_start.reference_time >= denial.reference_time):
        return True
    end = interval.end
    if end and end.claim.stance == Stance.HOLDS and end.reference_time >= denial.reference_time:
        return True
    dates = (each.reference_date for each in interval.support if each.claim.reference_time)
    return not denial.has_start and any(overlap(denial.reference_date, date) for date in dates)


def _events(piece: Evidence) -> list[tuple[Instant, _Step, Evidence]]:
    match piece.claim.stance:
        case Stance.ENDED:
            return [(piece.closes, _Step.END, piece)]
        case Stance.DENIED:
            return [(piece.begins, _Step.END, piece)]
        case Stance.HOLDS:
            begins = piece.begins
            events = [(begins, _Step.ASSERT, piece)]
            if piece.claim.valid_to:
                closes = max(piece.closes, begins)
                events.append((closes, _Step.RUN_OUT if closes > begins else _Step.END, piece))
            if not piece.stands:
                events.append((max(piece.withdrawn_at, begins), _Step.WITHDRAW, piece))
            if piece.expires_at < MAX_INSTANT:
                events.append((max(piece.expires_at, begins), _Step.EXPIRE, piece))
            return events
    return []


def _overrules(overruling: Overruling, interval: ValidInterval) -> bool:
    piece, higher = overruling.piece, overruling.interval
    if not interval.meets_qualifier(piece.qualifier):
        return False
    if higher is None:
        return piece.value in (interval.value, "") and interval.is_wholly_met_by(piece)
    if overruling.same_value or higher.value == interval.value:
        return overruling.same_value and higher.value == interval.value
    if piece.amendment and any(each.overruled for each in interval.support):
        return False  # news that goes against a decision stays in dispute until someone looks at it
    # To say an old value again overrules only what was said before, and not what was added to it.
    is_new = higher.opened == overruling.instant
    is_added = any(each.claim.adds for each in interval.support)
    return is_new or (interval.last_word < piece.reference_time and not is_added)


def _with_start(opened: list[ValidInterval], piece: Evidence) -> list[ValidInterval]:
    """Stated starts come first in a batch, so an observation need look no further than they go."""
    if piece.has_start or not opened:
        return []
    count = next((i for i, interval in enumerate(opened) if interval.start is None), len(opened))
    return opened[:count]


def _starts_after_stated_end(piece: Evidence, interval: ValidInterval) -> bool:
    valid_to = interval.end and interval.end.claim.valid_to
    return bool(valid_to and piece.has_start and interval.opened < start_of(valid_to) <= piece.begins)


def _take_end(interval: ValidInterval, piece: Evidence) -> None:
    """Weighs a stated end against the one that the interval has, and notes a clash between them."""
    known = interval.end
    was, new = known and known.claim.valid_to, piece.claim.valid_to
    if known is None or was is None or known.reference_time < min(start_of(was), piece.reference_time):
        interval.end = piece  # the first word on it, or news that overtakes a plan
    elif new is None or piece.claim.implied:
        pass  # says only that it was over by then
    elif overlap(new, was):
        interval.end = piece if is_finer(new, was) else known
    else:
        interval.end_clash, interval.end = sorted((known, piece), key=lambda each: each.closes)


def _are_unmerged(rival: ValidInterval, interval: ValidInterval, instant: Instant) -> bool:
    """Whether two values stood on the two sides of a merge conflict. The side that was kept has lost its mark."""
    return any(
        old.tracked.note == new.tracked.note and old.claim.unmerged != new.claim.unmerged
        for new in interval.support
        if new.claim.unmerged
        for old in rival.support
        if old.withdrawn_at > instant and old.claim.editable
    )


def _contest(rival: ValidInterval, interval: ValidInterval, instant: Instant) -> _Outcome:
    """What a value that starts now does to one that holds."""
    together = rival.opened == instant
    if rival.competes_with(interval) and _are_unmerged(rival, interval, instant):
        return _Outcome.DISPUTE
    adds = any(each.claim.adds for each in (interval.support + rival.support if together else interval.support))
    if adds or not rival.competes_with(interval) or rival.is_named_with(interval, instant):
        return _Outcome.COEXIST
    rival_end = rival.end and rival.end.claim.valid_to
    if together:
        ends = (side.end.claim.valid_to for side in (rival, interval) if side.end)
        is_over_at_once = any(end and start_of(end) <= instant for end in ends)
        return _Outcome.COEXIST if is_over_at_once else _Outcome.DISPUTE
    if interval.only_on_pages and (pages := rival.pages_at(instant)) and not pages & interval.pages_at(MIN_INSTANT):
        return _Outcome.DISPUTE
    if rival.newest_start and all(each.unknown_age and not each.has_start for each in interval.support):
        return _Outcome.DISPUTE
    if rival_end and interval.end and end_of(interval.valid_from or when_at(instant)) <= start_of(rival_end):
        return _Outcome.DISPUTE
    return _Outcome.SUPERSEDE
