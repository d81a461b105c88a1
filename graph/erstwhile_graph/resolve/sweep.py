"""Walks one subject's claims for one predicate through valid time: which value starts, ends or is disputed when."""

from collections import defaultdict
from collections.abc import Sequence
from enum import Enum, IntEnum, auto
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from erstwhile_graph.memories import moment_of
from erstwhile_graph.model import Stance
from erstwhile_graph.resolve.evidence import Testimony
from erstwhile_graph.resolve.interval import Spell
from erstwhile_graph.times import DAWN, FOREVER, Instant, When, end_of, is_finer, overlap, start_of, when_at

_MOMENT = itemgetter(0, 1)  # of an event: its instant and its step


class _Step(IntEnum):
    """The order of events that fall on one instant."""

    EXPIRE = auto()
    YIELD = auto()  # to a value of a higher rank
    ASSERT = auto()
    END = auto()
    OBEY = auto()  # an ending of a higher rank
    WITHDRAW = auto()
    LAPSE = auto()


class _Outcome(Enum):
    COEXIST = auto()
    DISPUTE = auto()
    SUPERSEDE = auto()


class Overruling(NamedTuple):
    """A claim of a higher rank, at an instant when it closes what is open in this one."""

    instant: Instant
    when: When | None
    testimony: Testimony
    spell: Spell | None = None  # that it supports; None for an ending
    same_value: bool = False  # it closes the spells of its own value, and not their rivals


class Sweep:
    def __init__(self, testimonies: list[Testimony], one_at_a_time: bool, overrulings: Sequence[Overruling]) -> None:
        self.one_at_a_time = one_at_a_time
        self.spells: list[Spell] = []
        self.by_value: dict[str, list[Spell]] = defaultdict(list)
        self.disputes: list[tuple[Spell, Spell]] = []  # (the earlier, the later)
        self._open: dict[Spell, None] = {}
        self._spell_of: dict[Testimony, Spell] = {}
        events = [event for testimony in sorted(testimonies, key=lambda t: t.order) for event in _events(testimony)]
        overruled: dict[tuple[Instant, _Step], list[Overruling]] = defaultdict(list)
        for overruling in sorted(overrulings, key=lambda o: (not o.same_value, o.testimony.order)):
            moment = overruling.instant, _Step.YIELD if overruling.spell else _Step.OBEY
            overruled[moment].append(overruling)
            events.append((*moment, overruling.testimony))
        events.sort(key=_MOMENT)
        handlers = {
            _Step.EXPIRE: self._expire,
            _Step.END: self._end,
            _Step.WITHDRAW: self._withdraw,
            _Step.LAPSE: self._lapse,
        }
        for (instant, step), group in groupby(events, key=_MOMENT):
            batch = [testimony for _, _, testimony in group]
            if step == _Step.ASSERT:
                self._assert_together(batch, instant)
            elif step in handlers:
                for testimony in batch:
                    handlers[step](testimony, instant)
            else:
                self._give_way(overruled[instant, step])

    def add(self, spell: Spell) -> Spell:
        self.spells.append(spell)
        self.by_value[spell.value].append(spell)
        return spell

    def latest(self, testimony: Testimony) -> Spell | None:
        """The spell that a claim of this value would be about."""
        if not (spells := self.by_value[testimony.value]):
            return None
        meeting = (spell for spell in reversed(spells) if spell.shares_ground_with(testimony.qualifier))
        still_open = (s for s in self._open_of(testimony.value) if s.shares_ground_with(testimony.qualifier))
        return next(still_open, None) or next(meeting, None)

    def _open_of(self, value: str) -> list[Spell]:
        spells = self.by_value[value]
        return [s for s in (spells if len(spells) < len(self._open) else self._open) if s.is_open and s.value == value]

    def _close(self, spell: Spell, instant: Instant, valid_to: When | None) -> None:
        spell.close(instant, valid_to)
        self._open.pop(spell, None)

    def _assert_together(self, batch: list[Testimony], instant: Instant) -> None:
        """Values that start together are all placed before any of them competes."""
        earlier = list(self._open) if self.one_at_a_time else []
        opened: list[Spell] = []
        confirmed: list[tuple[Spell, Testimony]] = []
        for testimony in batch:
            spell = self.latest(testimony)
            if spell and spell.is_open and _starts_after_stated_end(testimony, spell):
                self._close(spell, instant, spell.end and spell.end.claim.valid_to)
            if spell and spell.is_open:
                confirmed.append((spell, testimony))
            elif outdated := self._outdated(testimony, spell, earlier + _stated(opened, testimony)):
                spell = outdated
            else:
                spell = self.add(Spell.at(instant, testimony))
                self._open[spell] = None
                opened.append(spell)
            spell.take(testimony)
            self._spell_of[testimony] = spell
            if testimony.claim.valid_to and spell.is_open:
                _take_end(spell, testimony)
        if self.one_at_a_time:
            if earlier or len(opened) > 1:
                self._compete(earlier, opened, instant)
            for spell, testimony in confirmed:
                self._settle(spell, testimony, instant)

    def _outdated(self, testimony: Testimony, ended: Spell | None, rivals: list[Spell]) -> Spell | None:
        """The spell that an observation belongs to, if other notes show that it was already over."""
        if testimony.stated:
            return None
        said_to_end = ended and ended.end
        if said_to_end and said_to_end.amendment and testimony.upheld_on is not None:
            return None  # a person saw that end, and found that the value held again
        if said_to_end and not said_to_end.claim.implied and said_to_end.knows_better_than(testimony):
            return ended
        if said_to_end and testimony.unknown_age and said_to_end.claim.stance != Stance.DENIED:
            return ended
        if not self.one_at_a_time or testimony.claim.adds:
            return None
        for rival in rivals:
            news = rival.news
            if not (news and rival.is_open and rival.value != testimony.value):
                continue
            if not rival.shares_ground_with(testimony.qualifier) or news.claim.adds:
                continue
            if any(statement in rival.statements for statement in testimony.statements):
                continue
            if ended and (testimony.unknown_age or news.knows_better_than(testimony)):
                return ended
            # A page's field is not behind the times just because the same page tells of an earlier start.
            if news.knows_better_than(testimony) and not (testimony.undated and news.speaks == testimony.speaks):
                spell = self.add(Spell.at(rival.opened, testimony))
                spell.close(rival.opened, rival.valid_from)
                spell.successors.append(rival)
                return spell
        return None

    def _compete(self, earlier: list[Spell], opened: list[Spell], instant: Instant) -> None:
        # One statement may name thousands of values; its first speaks for the rest against any third value.
        statements: dict[object, list[Spell]] = defaultdict(list)
        for spell in opened:
            statements[spell.support[0].statement, spell.qualifier].append(spell)
        rivals = [spell for spell in earlier if spell.is_open]
        beaten: dict[Spell, list[Spell]] = defaultdict(list)
        for together in statements.values():
            for rival in rivals:
                outcome = _contest(rival, together[0], instant)
                if outcome == _Outcome.SUPERSEDE:
                    beaten[rival] += together
                elif outcome == _Outcome.DISPUTE:
                    self.disputes += [(rival, spell) for spell in together]
            rivals += together
        for rival, winners in beaten.items():
            self._supersede(rival, winners, instant, winners[0].valid_from)

    def _settle(self, spell: Spell, testimony: Testimony, instant: Instant) -> None:
        """A dated note that sides with one value leaves behind the pages that dispute it."""
        if testimony.claim.speaks is None or testimony.claim.adds or not spell.is_open:
            return
        for rival in [other for pair in self.disputes if spell in pair for other in pair if other is not spell]:
            left_behind = rival.is_open and rival.only_on_pages and rival.last_word < testimony.speaks
            if left_behind and not spell.is_named_with(rival, instant):
                self._supersede(rival, [spell], instant, testimony.claim.valid_from or testimony.spoken)

    def _supersede(self, spell: Spell, winners: list[Spell], instant: Instant, when: When | None) -> None:
        own_end = spell.end and spell.end.claim.valid_to
        keeps_own_end = own_end and when and overlap(own_end, when) and not is_finer(when, own_end)
        self._close(spell, instant, own_end if keeps_own_end else when)
        spell.successors += winners

    def _give_way(self, overrulings: list[Overruling]) -> None:
        for spell in list(self._open):
            if overruling := next((o for o in overrulings if _overrules(o, spell)), None):
                self._close(spell, overruling.instant, overruling.when)
                spell.goes_on = overruling.same_value
                if overruling.spell:
                    spell.successors.append(overruling.spell)
                else:
                    spell.endings.append(overruling.testimony)

    def _expire(self, testimony: Testimony, instant: Instant) -> None:
        spell = self._spell_of[testimony]
        if spell.is_open and spell.end is testimony:
            self._close(spell, instant, testimony.claim.valid_to)

    def _withdraw(self, testimony: Testimony, instant: Instant) -> None:
        spell = self._spell_of[testimony]
        if spell.is_open and spell.kept_until <= instant and spell.last_word <= max(instant, testimony.speaks):
            self._close(spell, instant, when_at(instant))

    def _lapse(self, testimony: Testimony, instant: Instant) -> None:
        spell = self._spell_of[testimony]
        if spell.is_open and all(min(t.lapses, t.withdrawn) <= instant for t in spell.support):
            self._close(spell, instant, moment_of(instant))
            spell.forgotten = testimony.forgotten == instant

    def _end(self, testimony: Testimony, instant: Instant) -> None:
        if testimony.claim.stance == Stance.HOLDS:  # an interval that ends where it starts
            self._expire(testimony, instant)
            return
        candidates = self._open_of(testimony.value) if testimony.value else list(self._open)
        spells = [spell for spell in candidates if spell.shares_ground_with(testimony.qualifier)]
        if any(not spell.is_wholly_met_by(testimony) for spell in spells):
            return
        denies = testimony.claim.stance == Stance.DENIED
        for spell in spells:
            if denies and denies_same_time(testimony, spell, instant):
                continue
            if (
                spell.opened == instant
                and spell.start
                and spell.start.statement != testimony.statement
                and testimony.claim.implied
            ):
                continue  # "upgraded from 4.1", then "rolled back to 4.1", on one day
            spell.endings.append(testimony)
            _take_end(spell, testimony)
            if spell.end and spell.end.closes <= instant:
                self._close(spell, instant, spell.end.claim.valid_to or testimony.spoken)
        if not spells and not denies and testimony.value:
            self._end_what_is_over(testimony, instant)

    def _end_what_is_over(self, testimony: Testimony, instant: Instant) -> None:
        spell, valid_to = self.latest(testimony), testimony.claim.valid_to
        if spell is None:
            spell = self.add(Spell.at(instant, testimony))
            spell.end = testimony
            spell.close(instant, valid_to)
        elif spell.end and valid_to and not spell.successors and not self._rival_since(spell):
            _take_end(spell, testimony)
            if spell.end is testimony:
                spell.close(instant, valid_to)
        spell.endings.append(testimony)

    def _rival_since(self, spell: Spell) -> bool:
        return self.one_at_a_time and any(s.opened >= spell.ends and s.competes_with(spell) for s in self.spells)


def denies_same_time(denial: Testimony, spell: Spell, instant: Instant) -> bool:
    """Whether a denial and a value speak of one time. Otherwise the denial reports that the value is over."""
    if denial.claim.valid_to or (denial.undated and spell.pages_at(instant)):
        return True
    if spell.news and (denial.unknown_age or spell.news.speaks >= denial.speaks):
        return True
    if spell.end and spell.end.claim.stance == Stance.HOLDS and spell.end.speaks >= denial.speaks:
        return True
    return not denial.stated and any(overlap(denial.spoken, t.spoken) for t in spell.support if t.claim.speaks)


def _events(testimony: Testimony) -> list[tuple[Instant, _Step, Testimony]]:
    match testimony.claim.stance:
        case Stance.ENDED:
            return [(testimony.closes, _Step.END, testimony)]
        case Stance.DENIED:
            return [(testimony.begins, _Step.END, testimony)]
        case Stance.HOLDS:
            begins = testimony.begins
            events = [(begins, _Step.ASSERT, testimony)]
            if testimony.claim.valid_to:
                closes = max(testimony.closes, begins)
                events.append((closes, _Step.EXPIRE if closes > begins else _Step.END, testimony))
            if not testimony.stands:
                events.append((max(testimony.withdrawn, begins), _Step.WITHDRAW, testimony))
            if testimony.lapses < FOREVER:
                events.append((max(testimony.lapses, begins), _Step.LAPSE, testimony))
            return events
    return []


def _overrules(overruling: Overruling, spell: Spell) -> bool:
    testimony, higher = overruling.testimony, overruling.spell
    if not spell.shares_ground_with(testimony.qualifier):
        return False
    if higher is None:
        return testimony.value in (spell.value, "") and spell.is_wholly_met_by(testimony)
    if overruling.same_value or higher.value == spell.value:
        return overruling.same_value and higher.value == spell.value
    if testimony.amendment and any(t.overruled for t in spell.support):
        return False  # news that goes against a ruling stays in dispute until someone looks at it
    # To say an old value again overrules only what was said before, and not what was added to it.
    is_new = higher.opened == overruling.instant
    return is_new or (spell.last_word < testimony.speaks and not any(t.claim.adds for t in spell.support))


def _stated(opened: list[Spell], testimony: Testimony) -> list[Spell]:
    """Stated starts come first in a batch, so an observation need look no further than they go."""
    if testimony.stated or not opened:
        return []
    count = next((i for i, spell in enumerate(opened) if spell.start is None), len(opened))
    return opened[:count]


def _starts_after_stated_end(testimony: Testimony, spell: Spell) -> bool:
    valid_to = spell.end and spell.end.claim.valid_to
    return bool(valid_to and testimony.stated and spell.opened < start_of(valid_to) <= testimony.begins)


def _take_end(spell: Spell, testimony: Testimony) -> None:
    known = spell.end
    was, new = known and known.claim.valid_to, testimony.claim.valid_to
    if known is None or was is None or (start_of(was) > known.speaks and testimony.speaks > known.speaks):
        spell.end = testimony  # the first word on it, or news that overtakes a plan
    elif new is None or testimony.claim.implied:
        pass  # says only that it was over by then
    elif overlap(new, was):
        spell.end = testimony if is_finer(new, was) else known
    else:
        spell.end_clash, spell.end = sorted((known, testimony), key=lambda t: t.closes)


def _contest(rival: Spell, spell: Spell, instant: Instant) -> _Outcome:
    """What a value that starts now does to one that holds."""
    together = rival.opened == instant
    adds = any(t.claim.adds for t in (spell.support + rival.support if together else spell.support))
    if adds or not rival.competes_with(spell) or rival.is_named_with(spell, instant):
        return _Outcome.COEXIST
    rival_end = rival.end and rival.end.claim.valid_to
    if together:
        brief = any(
            s.end and s.end.claim.valid_to and start_of(s.end.claim.valid_to) <= instant for s in (rival, spell)
        )
        return _Outcome.COEXIST if brief else _Outcome.DISPUTE
    if spell.only_on_pages and (pages := rival.pages_at(instant)) and not pages & spell.pages_at(DAWN):
        return _Outcome.DISPUTE
    if rival.news and all(t.unknown_age and not t.stated for t in spell.support):
        return _Outcome.DISPUTE
    if rival_end and spell.end and end_of(spell.valid_from or when_at(instant)) <= start_of(rival_end):
        return _Outcome.DISPUTE
    return _Outcome.SUPERSEDE
