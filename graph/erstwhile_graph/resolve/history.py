"""The whole history of one subject and predicate: the sweep, and what can be told only after it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from erstwhile_graph.model import Stance
from erstwhile_graph.resolve.evidence import (
    Evidence,
    give_way_to_superseding_notes,
    keep_age_of_moved_lines,
    sharpen_coarse_starts,
    sort_key,
    without_plans_called_off,
)
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.sweep import Overruling, Sweep
from erstwhile_graph.times import DAY, MIN_INSTANT, end_of

# "Left on 3 May" shows that the value held just before, but says nothing of the years before that.
_REACH_OF_AN_ENDING = 90 * DAY


class History:
    """The valid intervals of one subject and predicate, from the evidence of one rank."""

    def __init__(
        self,
        evidence: list[Evidence],
        many: bool,
        successors_of_page: Callable[[str], Collection[str]],
        overrulings: Sequence[Overruling] = (),
    ) -> None:
        self.one_at_a_time = not many
        self.is_weak = all(each.claim.is_weak for each in evidence)
        evidence = without_plans_called_off(evidence)
        known = {each.value for each in evidence if not each.claim.only_ends}
        evidence = sorted((each for each in evidence if each.value in known or not each.value), key=sort_key)
        self.backwards = [each for each in evidence if each.claim.is_backwards]
        sound = [each for each in evidence if not each.claim.is_backwards] if self.backwards else evidence
        self.denials = [each for each in sound if each.claim.stance in (Stance.DENIED, Stance.NEVER)]
        if len(sound) > 1:
            keep_age_of_moved_lines(sound)
            sharpen_coarse_starts(sound, self.one_at_a_time)
            give_way_to_superseding_notes(sound, successors_of_page)
        self.sweep = Sweep(sound, self.one_at_a_time, overrulings)
        self.sweep.drop_unsupported()
        self.intervals = self.sweep.intervals
        self._reach_back()
        self._join_successors()
        for piece in sound:
            if piece.claim.stance == Stance.PAST:
                self._place_past(piece)

    def _reach_back(self) -> None:
        """Lets a page's undated line count before it was written, as far back as no other value is known."""
        known: dict[str, int] = {}  # how far the intervals so far reach, for each qualifier
        for _, together in groupby(sorted(self.intervals, key=_place), key=_place):
            intervals = list(together)
            for interval in intervals:
                reach = _reach(interval)
                limit = max([MIN_INSTANT, *[ends for q, ends in known.items() if interval.meets_qualifier(q)]])
                same = self.sweep.by_value[interval.value]
                before = [other.ends for other in same if other is not interval and _place(other) < _place(interval)]
                if reach == MIN_INSTANT and before:
                    continue  # a value that came back did not hold in between
                if reach > MIN_INSTANT and not self.one_at_a_time:  # shown by its ending, which other values do not bar
                    limit = max(before, default=MIN_INSTANT)
                interval.begins = min(interval.opened, max(limit, reach))
            for interval in intervals:
                known[interval.qualifier] = max(known.get(interval.qualifier, MIN_INSTANT), interval.ends)

    def _join_successors(self) -> None:
        """Links a value that ended by itself to the next one; among many values, only if one line says both."""
        unfollowed = [interval for interval in self.intervals if not (interval.is_open or interval.successors)]
        if not unfollowed:
            return
        in_order = sorted(self.intervals, key=_place)
        starts = [interval.opened for interval in in_order]
        started_by: dict[tuple[int, str], list[ValidInterval]] = defaultdict(list)
        for interval in in_order:
            if interval.support:
                started_by[interval.support[0].statement].append(interval)
        for interval in unfollowed:
            if not self.one_at_a_time:
                named = [other for ending in interval.endings for other in started_by[ending.statement]]
                interval.successors = [other for other in dict.fromkeys(named) if other.value != interval.value]
                continue
            later = (in_order[i] for i in range(bisect_left(starts, interval.ends), len(in_order)))
            rivals = (other for other in later if other.support and _place(other) > _place(interval))
            for other in (rival for rival in rivals if rival.meets_qualifier(interval.qualifier)):
                is_later = interval.successors and other.opened > interval.successors[0].opened
                if is_later or other.value == interval.value:
                    break
                interval.successors.append(other)

    def _place_past(self, piece: Evidence) -> None:
        """Adds a claim in the simple past, which ends nothing: "we used Redis for that" may be as true today."""
        period = piece.claim.valid_from
        begins, ends = (piece.begins, end_of(period)) if period else (MIN_INSTANT, piece.reference_time + 1)
        same = [other for other in self.sweep.by_value[piece.value] if other.meets_qualifier(piece.qualifier)]
        meeting = [other for other in same if other.begins < ends and (period is None or other.ends > begins)]
        if interval := next(reversed(meeting), None) or (None if period else next(iter(same), None)):
            interval.support.append(piece)
            return
        interval = self.sweep.add(ValidInterval.at(piece.begins, piece))
        interval.support.append(piece)
        interval.close(min(ends, max(piece.reference_time, piece.begins)), piece.claim.valid_to)


def ending_of(interval: ValidInterval) -> list[Evidence]:
    """The claims that show why an interval is over."""
    own_end = [interval.end] if interval.end and not interval.successors else []
    openers = [successor.opener for successor in interval.successors]
    removed = [each for each in interval.support if each.withdrawn_at == interval.ends]
    return list(dict.fromkeys(interval.endings + own_end + openers)) or removed


def _place(interval: ValidInterval) -> tuple[int, bool]:
    """An interval that is known only to have ended here comes before one that starts here."""
    return interval.opened, interval.ends > interval.opened


def _reach(interval: ValidInterval) -> int:
    """How far back an interval may begin, if no other value is in its way."""
    if interval.start:
        return interval.opened
    is_empty, end = interval.ends <= interval.opened, interval.end
    if any(each.undated and (is_empty or each.begins <= interval.opened) for each in interval.support):
        return MIN_INSTANT
    if end and end.claim.valid_to:
        if is_empty:
            return MIN_INSTANT if end.undated else min(interval.ends - _REACH_OF_AN_ENDING, end.reference_time)
        if not any(each.begins < end.closes for each in interval.support):
            return interval.opened - _REACH_OF_AN_ENDING
    return interval.opened
