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
    without_plans_called_off,
)
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.sweep import Overruling, Sweep
from erstwhile_graph.times import DAY, MIN_INSTANT, end_of, runs_backwards

# "Left on 3 May" shows that the value held just before, but says nothing of the years before that.
_REACH_OF_AN_ENDING = 90 * DAY


class History:
    def __init__(
        self,
        all_evidence: list[Evidence],
        many: bool,
        successors_of_page: Callable[[str], Collection[str]],
        overrulings: Sequence[Overruling] = (),
    ) -> None:
        self.one_at_a_time = not many
        self.is_weak = all(t.claim.is_weak for t in all_evidence)
        all_evidence = without_plans_called_off(all_evidence)
        known = {t.value for t in all_evidence if not t.claim.only_ends}
        all_evidence = sorted((t for t in all_evidence if t.value in known or not t.value), key=lambda t: t.order)
        self.backwards = [t for t in all_evidence if _runs_backwards(t)]
        sound = [t for t in all_evidence if not _runs_backwards(t)] if self.backwards else all_evidence
        self.denials = [t for t in sound if t.claim.stance in (Stance.DENIED, Stance.NEVER)]
        if len(sound) > 1:
            keep_age_of_moved_lines(sound)
            sharpen_coarse_starts(sound, self.one_at_a_time)
            give_way_to_superseding_notes(sound, successors_of_page)
        self.sweep = Sweep(sound, self.one_at_a_time, overrulings)
        self.intervals = self.sweep.intervals
        self._reach_back()
        self._join_successors()
        for evidence in sound:
            if evidence.claim.stance == Stance.PAST:
                self._place_past(evidence)

    def _reach_back(self) -> None:
        """A page's undated line also counts before it was written, as far as no other value is known."""
        known: dict[str, int] = {}  # how far the spells so far reach, for each qualifier
        for _, together in groupby(sorted(self.intervals, key=_place), key=_place):
            intervals = list(together)
            for interval in intervals:
                reach = _reach(interval)
                limit = max([MIN_INSTANT, *[ends for q, ends in known.items() if interval.shares_ground_with(q)]])
                same = self.sweep.by_value[interval.value]
                before = [s.ends for s in same if s is not interval and _place(s) < _place(interval)]
                if reach == MIN_INSTANT and before:
                    continue  # a value that came back did not hold in between
                if reach > MIN_INSTANT and not self.one_at_a_time:  # shown by its ending, which other values do not bar
                    limit = max(before, default=MIN_INSTANT)
                interval.begins = min(interval.opened, max(limit, reach))
            for interval in intervals:
                known[interval.qualifier] = max(known.get(interval.qualifier, MIN_INSTANT), interval.ends)

    def _join_successors(self) -> None:
        """A value that ended by itself is still succeeded by the next; among many, only if one line says both."""
        if not (
            unfollowed := [interval for interval in self.intervals if not (interval.is_open or interval.successors)]
        ):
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
            for other in (rival for rival in rivals if rival.shares_ground_with(interval.qualifier)):
                if other.value == interval.value or (
                    interval.successors and other.opened > interval.successors[0].opened
                ):
                    break
                interval.successors.append(other)

    def _place_past(self, evidence: Evidence) -> None:
        """The simple past ends nothing: "we used Redis for that" may be as true today."""
        period = evidence.claim.valid_from
        begins, ends = (evidence.begins, end_of(period)) if period else (MIN_INSTANT, evidence.reference_time + 1)
        same = [s for s in self.sweep.by_value[evidence.value] if s.shares_ground_with(evidence.qualifier)]
        meeting = [s for s in same if s.begins < ends and (period is None or s.ends > begins)]
        if interval := next(reversed(meeting), None) or (None if period else next(iter(same), None)):
            interval.support.append(evidence)
            return
        interval = self.sweep.add(ValidInterval.at(evidence.begins, evidence))
        interval.support.append(evidence)
        interval.close(min(ends, max(evidence.reference_time, evidence.begins)), evidence.claim.valid_to)


def ending_of(interval: ValidInterval) -> list[Evidence]:
    """The claims that show why a spell is over."""
    own_end = [interval.end] if interval.end and not interval.successors else []
    openers = [successor.news or successor.all_evidence[0] for successor in interval.successors]
    withdrawn = [t for t in interval.support if t.withdrawn == interval.ends]
    return list(dict.fromkeys(interval.endings + own_end + openers)) or withdrawn


def _runs_backwards(evidence: Evidence) -> bool:
    claim = evidence.claim
    return bool(claim.valid_from and claim.valid_to and runs_backwards(claim.valid_from, claim.valid_to))


def _place(interval: ValidInterval) -> tuple[int, bool]:
    """A spell that is known only to have ended here comes before one that starts here."""
    return interval.opened, interval.ends > interval.opened


def _reach(interval: ValidInterval) -> int:
    if interval.start:
        return interval.opened
    if any(t.undated and (t.begins <= interval.opened or interval.ends <= interval.opened) for t in interval.support):
        return MIN_INSTANT
    if interval.end and interval.end.claim.valid_to and interval.ends <= interval.opened:
        return (
            MIN_INSTANT
            if interval.end.undated
            else min(interval.ends - _REACH_OF_AN_ENDING, interval.end.reference_time)
        )
    if (
        interval.end
        and interval.end.claim.valid_to
        and not any(t.begins < interval.end.closes for t in interval.support)
    ):
        return interval.opened - _REACH_OF_AN_ENDING
    return interval.opened
