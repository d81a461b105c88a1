"""Resolves the claims of each rank under those of the ranks above, so that a lower claim cannot alter a higher fact."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from erstwhile_graph.model import ASSERTING, Authority, Stance
from erstwhile_graph.resolve.evidence import Evidence
from erstwhile_graph.resolve.history import History, ending_of
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.kinds import join_short_team_names, take_team_names_from
from erstwhile_graph.resolve.sweep import Overruling
from erstwhile_graph.times import MAX_INSTANT, When, end_of, overlap


@dataclass(slots=True)
class RankedHistory:
    """One subject and predicate. Nearly always there is one rank, and then this is just its history."""

    histories: list[History] = field(default_factory=list)  # the highest first
    intervals: list[ValidInterval] = field(default_factory=list)
    rivals: list[tuple[ValidInterval, ValidInterval]] = field(
        default_factory=list
    )  # (the higher, the lower) where both hold at once

    def end_with(self, interval: ValidInterval, cause: ValidInterval) -> None:
        """End a spell because another that it rests on has ended: a role with its job."""
        if not interval.opened < cause.ends < interval.ends or cause.is_weak or cause.goes_on:
            return
        endings = [t for t in ending_of(cause) if t not in interval.all_evidence]
        if cause.rank < interval.rank:
            interval.objections += [
                t for t in endings if t.rank < interval.rank and t.reference_time > interval.last_word
            ]
            return
        interval.close(cause.ends, cause.valid_to)
        interval.successors = []
        interval.endings += endings


def ranked_history(
    all_evidence: list[Evidence], many: bool | None, successors_of_page: Callable[[str], Collection[str]]
) -> RankedHistory:
    """`many` is None for an open predicate, where the claims themselves show it."""
    ranked, listed = RankedHistory(), False
    higher: list[Evidence] = []
    for _, group in groupby(sorted(all_evidence, key=lambda t: t.rank, reverse=True), key=lambda t: t.rank):
        own = list(group)
        listed = listed or any(t.claim.many for t in own)
        several = listed if many is None else many
        join_short_team_names(own)
        if higher:
            take_team_names_from(higher, own)
        if higher or own[0].claim.is_weak:
            history = _LowerRank(ranked, higher, several).resolve(own, successors_of_page)
        else:
            history = History(own, several, successors_of_page)
        ranked.histories.append(history)
        ranked.intervals += history.intervals
        higher += own
    return ranked


def overturning(ranked: RankedHistory) -> set[Evidence]:
    """The claims that end a value before a day on which a person found that it held. They may only dispute it."""
    upheld: dict[tuple[str, str], tuple[ValidInterval, int]] = {}
    for interval in sorted(ranked.intervals, key=lambda interval: interval.ends):
        if days := [t.upheld_on for t in interval.support if t.upheld_on is not None]:
            upheld[interval.value, interval.qualifier] = interval, max(days)
    return {
        evidence
        for interval, day in upheld.values()
        if interval.ends < day
        for evidence in (*interval.all_evidence, *(t for s in interval.successors for t in s.support if t.begins < day))
        if evidence.rank >= Authority.STATED and not evidence.amendment
        if evidence not in interval.support or evidence.claim.valid_to
    }


class _LowerRank:
    def __init__(self, ranked: RankedHistory, higher: list[Evidence], many: bool) -> None:
        self.ranked, self.many = ranked, many
        self.said = {_saying(t) for t in higher}  # what two extractors take from one note counts once
        self.endings = [t for t in higher if t.claim.stance in (Stance.ENDED, Stance.DENIED, Stance.NEVER)]
        self.firm = [interval for interval in ranked.intervals if not interval.is_weak]

    def resolve(self, own: list[Evidence], successors_of_page: Callable[[str], Collection[str]]) -> History:
        is_weak = own[0].claim.is_weak
        own = sorted((t for t in own if _saying(t) not in self.said), key=lambda t: t.order)
        for evidence in own if not is_weak else ():
            self._object_with(evidence)
        fresh = [t for t in own if t.claim.stance in ASSERTING and not self._is_known(t)]
        asserted, known = {t.value for t in fresh}, {interval.value for interval in self.ranked.intervals}
        for ending in (t for t in own if t.claim.stance not in ASSERTING):
            if ending.value in asserted or not ending.value:
                fresh += [] if is_weak else [ending]
            elif ending.value not in known:
                fresh.append(ending)  # it tells of a value that nothing else knows
        overrulings = list(self._overrulings())
        history = History(fresh, self.many or is_weak, (lambda _: ()) if is_weak else successors_of_page, overrulings)
        for interval in history.intervals:
            self._fit_in(interval)
        return history

    def _same_value(self, evidence: Evidence) -> list[ValidInterval]:
        intervals = (s for s in self.ranked.intervals if evidence.value in (s.value, ""))
        return [interval for interval in intervals if interval.shares_ground_with(evidence.qualifier)]

    def _is_known(self, evidence: Evidence) -> bool:
        """Whether it only repeats a higher fact. It is then one more source of that, unless it is weak."""
        interval = next((s for s in self._same_value(evidence) if _is_about(evidence, s)), None)
        if interval and not evidence.claim.is_weak:
            interval.backing.append(evidence)
        return interval is not None

    def _object_with(self, evidence: Evidence) -> None:
        if evidence.claim.stance in ASSERTING and not evidence.claim.valid_to:
            return
        for interval in (s for s in self._same_value(evidence) if s.is_wholly_met_by(evidence)):
            if _would_shorten(evidence, interval) or _would_prolong(evidence, interval):
                interval.objections.append(evidence)

    def _overrulings(self) -> Iterator[Overruling]:
        for ending in (t for t in self.endings if not t.claim.is_weak):
            instant = ending.closes if ending.claim.stance == Stance.ENDED else ending.begins
            yield Overruling(instant, ending.claim.valid_to or ending.spoken, ending)
        for interval in (s for s in self.firm if s.begins < s.ends):
            yield Overruling(interval.begins, interval.valid_from, interval.all_evidence[0], interval, same_value=True)
            for evidence in (t for t in interval.support if t.claim.stance == Stance.HOLDS and not t.claim.adds):
                times = {evidence.reference_time: evidence.spoken, evidence.begins: evidence.claim.valid_from}
                for instant, when in times.items() if not self.many else ():
                    if interval.opened <= instant < interval.ends:
                        yield Overruling(instant, when or evidence.spoken, evidence, interval)

    def _fit_in(self, interval: ValidInterval) -> None:
        """It reaches back no further than the higher facts leave room, and disputes those that it runs into."""
        meeting = [s for s in self.firm if s.shares_ground_with(interval.qualifier)]
        meeting = [s for s in meeting if s.value == interval.value or not self.many]
        for other in (s for s in meeting if s.begins <= interval.opened):
            interval.begins = max(interval.begins, min(other.ends, interval.opened))
        if interval.is_weak or any(t.claim.adds for t in interval.support):
            return
        for other in (s for s in meeting if s.value != interval.value and s.support and interval.support):
            follows = other.valid_to and interval.valid_from and overlap(other.valid_to, interval.valid_from)
            if follows and other.opened < interval.opened < other.ends < interval.ends:
                interval.begins = interval.opened = other.ends  # "in March", where the other ended on the 15th
            elif max(other.begins, interval.begins) < min(other.ends, interval.ends):
                self.ranked.rivals.append((other, interval))


def _saying(evidence: Evidence) -> tuple[object, ...]:
    return evidence.tracked.note, evidence.tracked.id, evidence.reference_time


def _is_about(evidence: Evidence, interval: ValidInterval) -> bool:
    """Whether a claim of a spell's value speaks of that spell, and not of an earlier or a later one."""
    claim = evidence.claim
    if not evidence.stated and (claim.stance == Stance.PAST or evidence.unknown_age):
        return True
    if evidence.begins >= interval.ends:
        return not evidence.stated and any(t.knows_better_than(evidence) for t in ending_of(interval))
    if evidence.begins >= interval.begins or interval.is_weak:
        return True
    if claim.valid_from and interval.begins < end_of(claim.valid_from):
        return True
    lasts_until = min(evidence.closes if claim.valid_to else MAX_INSTANT, evidence.reference_time + 1)
    return interval.start is not None and claim.stance == Stance.HOLDS and interval.begins < lasts_until


def _would_shorten(evidence: Evidence, interval: ValidInterval) -> bool:
    """Only a claim that is newer than all that the higher notes say of the spell is worth a contradiction."""
    if not (evidence.stands and interval.support) or evidence.reference_time <= max(
        t.reference_time for t in interval.all_evidence
    ):
        return False
    until: When | None = evidence.claim.valid_to
    match evidence.claim.stance:
        case Stance.CALLED_OFF:
            return evidence.reference_time <= interval.opened
        case Stance.NEVER:
            return interval.opened <= evidence.reference_time
        case Stance.STAYS:
            return False
    agrees = until and interval.valid_to and overlap(until, interval.valid_to)
    return interval.begins <= evidence.closes < interval.ends and not agrees


def _would_prolong(evidence: Evidence, interval: ValidInterval) -> bool:
    stays = evidence.claim.stance == Stance.STAYS and evidence.stands
    return stays and interval.end is not None and interval.end.reference_time < evidence.reference_time <= interval.ends
