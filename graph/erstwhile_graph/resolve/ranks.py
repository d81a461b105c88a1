"""Resolves the claims of each rank under those of the ranks above, so that a lower claim cannot alter a higher fact."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter

from erstwhile_graph.model import ASSERTING, Authority, Stance
from erstwhile_graph.resolve.evidence import Evidence, sort_key
from erstwhile_graph.resolve.history import History, ending_of
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.kinds import join_short_team_names, take_team_names_from
from erstwhile_graph.resolve.sweep import Dispute, Overruling
from erstwhile_graph.times import MAX_INSTANT, When, end_of, overlap


@dataclass(slots=True)
class RankedHistory:
    """The valid intervals of one subject and predicate, from the evidence of all ranks. Mostly there is one rank."""

    histories: list[History] = field(default_factory=list)  # the highest first
    intervals: list[ValidInterval] = field(default_factory=list)
    rivals: list[Dispute] = field(default_factory=list)  # (the higher, the lower) where both hold at once

    def extend(self, other: "RankedHistory") -> None:
        """Takes in the history of another slot."""
        self.histories += other.histories
        self.intervals += other.intervals
        self.rivals += other.rivals

    def end_with(self, interval: ValidInterval, cause: ValidInterval) -> None:
        """End an interval because another that it rests on has ended: a role with its job."""
        if not interval.opened < cause.ends < interval.ends or cause.is_weak or cause.goes_on:
            return
        if any(each.claim.reference_time and each.begins > cause.ends for each in interval.support):
            return  # a later note shows that it went on
        endings = [each for each in ending_of(cause) if each not in interval.evidence]
        if cause.rank < interval.rank:
            lower = (each for each in endings if each.rank < interval.rank)
            interval.objections += [each for each in lower if each.reference_time > interval.last_word]
            return
        interval.close(cause.ends, cause.valid_to)
        interval.successors = []
        interval.endings += endings


def ranked_history(
    evidence: list[Evidence], many: bool | None, successors_of_page: Callable[[str], Collection[str]]
) -> RankedHistory:
    """Resolves the evidence for one predicate rank by rank, the highest first.

    `many` says whether several values can hold at once. It is None for an open predicate, where the claims show it.
    """
    ranked = RankedHistory()
    listed = False
    higher: list[Evidence] = []
    rank = attrgetter("rank")
    for _, group in groupby(sorted(evidence, key=rank, reverse=True), key=rank):
        own = list(group)
        listed = listed or any(each.claim.many for each in own)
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
        if days := [each.upheld_on for each in interval.support if each.upheld_on is not None]:
            upheld[interval.value, interval.qualifier] = interval, max(days)
    found: set[Evidence] = set()
    for interval, day in upheld.values():
        if interval.ends < day:
            following = (each for successor in interval.successors for each in successor.support if each.begins < day)
            involved = (*interval.evidence, *following)
            found.update(each for each in involved if each not in interval.support or each.claim.valid_to)
    return {each for each in found if each.rank >= Authority.STATED and not each.amendment}


class _LowerRank:
    """Resolves one rank's evidence around the intervals that the higher ranks have fixed."""

    def __init__(self, ranked: RankedHistory, higher: list[Evidence], many: bool) -> None:
        self.ranked, self.many = ranked, many
        self.said = {_saying(each) for each in higher}  # what two extractors take from one note counts once
        self.endings = [each for each in higher if each.claim.stance in (Stance.ENDED, Stance.DENIED, Stance.NEVER)]
        self.firm = [interval for interval in ranked.intervals if not interval.is_weak]

    def resolve(self, own: list[Evidence], successors_of_page: Callable[[str], Collection[str]]) -> History:
        is_weak = own[0].claim.is_weak
        own = sorted((each for each in own if _saying(each) not in self.said), key=sort_key)
        for piece in own if not is_weak else ():
            self._object_with(piece)
        fresh = [each for each in own if each.claim.stance in ASSERTING and not self._is_known(each)]
        asserted, known = {each.value for each in fresh}, {interval.value for interval in self.ranked.intervals}
        for ending in (each for each in own if each.claim.stance not in ASSERTING):
            if ending.value in asserted or not ending.value:
                fresh += [] if is_weak else [ending]
            elif ending.value not in known:
                fresh.append(ending)  # it tells of a value that nothing else knows
        overrulings = list(self._overrulings())
        history = History(fresh, self.many or is_weak, (lambda _: ()) if is_weak else successors_of_page, overrulings)
        for interval in history.intervals:
            self._fit_in(interval)
        return history

    def _same_value(self, piece: Evidence) -> list[ValidInterval]:
        intervals = (interval for interval in self.ranked.intervals if piece.value in (interval.value, ""))
        return [interval for interval in intervals if interval.meets_qualifier(piece.qualifier)]

    def _is_known(self, piece: Evidence) -> bool:
        """Whether it only repeats a higher fact. It is then one more source of that, unless it is weak."""
        interval = next((other for other in self._same_value(piece) if _is_about(piece, other)), None)
        if interval and not piece.claim.is_weak:
            interval.backing.append(piece)
        return interval is not None

    def _object_with(self, piece: Evidence) -> None:
        if piece.claim.stance in ASSERTING and not piece.claim.valid_to:
            return
        for interval in (other for other in self._same_value(piece) if other.is_wholly_met_by(piece)):
            if _would_shorten(piece, interval) or _would_prolong(piece, interval):
                interval.objections.append(piece)

    def _overrulings(self) -> Iterator[Overruling]:
        for ending in (each for each in self.endings if not each.claim.is_weak):
            yield Overruling(ending.takes_effect, ending.claim.valid_to or ending.reference_date, ending)
        for interval in (interval for interval in self.firm if interval.begins < interval.ends):
            yield Overruling(interval.begins, interval.valid_from, interval.evidence[0], interval, same_value=True)
            holding = (piece for piece in interval.support if piece.claim.stance == Stance.HOLDS)
            for piece in (piece for piece in holding if not (piece.claim.adds or self.many)):
                times = {piece.reference_time: piece.reference_date, piece.begins: piece.claim.valid_from}
                for instant, when in times.items():
                    if interval.opened <= instant < interval.ends:
                        yield Overruling(instant, when or piece.reference_date, piece, interval)

    def _fit_in(self, interval: ValidInterval) -> None:
        """It reaches back no further than the higher facts leave room, and disputes those that it runs into."""
        meeting = [other for other in self.firm if other.meets_qualifier(interval.qualifier)]
        meeting = [other for other in meeting if other.value == interval.value or not self.many]
        for other in meeting:
            if other.begins <= interval.opened:
                interval.begins = max(interval.begins, min(other.ends, interval.opened))
        if interval.is_weak or not interval.support or any(each.claim.adds for each in interval.support):
            return
        for other in (other for other in meeting if other.value != interval.value and other.support):
            follows = other.valid_to and interval.valid_from and overlap(other.valid_to, interval.valid_from)
            if follows and other.opened < interval.opened < other.ends < interval.ends:
                interval.begins = interval.opened = other.ends  # "in March", where the other ended on the 15th
            elif max(other.begins, interval.begins) < min(other.ends, interval.ends):
                self.ranked.rivals.append((other, interval))


def _saying(piece: Evidence) -> tuple[object, ...]:
    return piece.tracked.note, piece.tracked.id, piece.reference_time


def _is_about(piece: Evidence, interval: ValidInterval) -> bool:
    """Whether a claim of an interval's value is about that interval, and not about an earlier or a later one."""
    claim = piece.claim
    if not piece.has_start and (claim.stance == Stance.PAST or piece.unknown_age):
        return True
    if piece.begins >= interval.ends:
        return not piece.has_start and any(each.knows_better_than(piece) for each in ending_of(interval))
    if piece.begins >= interval.begins or interval.is_weak:
        return True
    if claim.valid_from and interval.begins < end_of(claim.valid_from):
        return True
    lasts_until = min(piece.closes if claim.valid_to else MAX_INSTANT, piece.reference_time + 1)
    return interval.start is not None and claim.stance == Stance.HOLDS and interval.begins < lasts_until


def _would_shorten(piece: Evidence, interval: ValidInterval) -> bool:
    """Only a claim that is newer than all that the higher notes say of the interval is worth a contradiction."""
    if not (piece.stands and interval.support):
        return False
    if any(each.reference_time >= piece.reference_time for each in interval.evidence):
        return False
    until: When | None = piece.claim.valid_to
    match piece.claim.stance:
        case Stance.CALLED_OFF:
            return piece.reference_time <= interval.opened
        case Stance.NEVER:
            return interval.opened <= piece.reference_time
        case Stance.STAYS:
            return False
    agrees = until and interval.valid_to and overlap(until, interval.valid_to)
    return interval.begins <= piece.closes < interval.ends and not agrees


def _would_prolong(piece: Evidence, interval: ValidInterval) -> bool:
    stays = piece.claim.stance == Stance.STAYS and piece.stands
    return stays and interval.end is not None and interval.end.reference_time < piece.reference_time <= interval.ends
