"""The whole history of one subject and predicate: the sweep, and what can be told only after it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from itertools import groupby

from erstwhile_graph.model import Stance
from erstwhile_graph.resolve.evidence import (
    Testimony,
    give_way_to_superseding_notes,
    keep_age_of_moved_lines,
    sharpen_coarse_starts,
    without_plans_called_off,
)
from erstwhile_graph.resolve.interval import Spell
from erstwhile_graph.resolve.sweep import Overruling, Sweep
from erstwhile_graph.times import DAWN, DAY, end_of, runs_backwards

# "Left on 3 May" shows that the value held just before, but says nothing of the years before that.
_REACH_OF_AN_ENDING = 90 * DAY


class History:
    def __init__(
        self,
        testimonies: list[Testimony],
        many: bool,
        successors_of_page: Callable[[str], Collection[str]],
        overrulings: Sequence[Overruling] = (),
    ) -> None:
        self.one_at_a_time = not many
        self.is_weak = all(t.claim.is_weak for t in testimonies)
        testimonies = without_plans_called_off(testimonies)
        known = {t.value for t in testimonies if not t.claim.only_ends}
        testimonies = sorted((t for t in testimonies if t.value in known or not t.value), key=lambda t: t.order)
        self.backwards = [t for t in testimonies if _runs_backwards(t)]
        sound = [t for t in testimonies if not _runs_backwards(t)] if self.backwards else testimonies
        self.denials = [t for t in sound if t.claim.stance in (Stance.DENIED, Stance.NEVER)]
        if len(sound) > 1:
            keep_age_of_moved_lines(sound)
            sharpen_coarse_starts(sound, self.one_at_a_time)
            give_way_to_superseding_notes(sound, successors_of_page)
        self.sweep = Sweep(sound, self.one_at_a_time, overrulings)
        self.spells = self.sweep.spells
        self._reach_back()
        self._join_successors()
        for testimony in sound:
            if testimony.claim.stance == Stance.PAST:
                self._place_past(testimony)

    def _reach_back(self) -> None:
        """A page's undated line also counts before it was written, as far as no other value is known."""
        known: dict[str, int] = {}  # how far the spells so far reach, for each qualifier
        for _, together in groupby(sorted(self.spells, key=_place), key=_place):
            spells = list(together)
            for spell in spells:
                reach = _reach(spell)
                limit = max([DAWN, *[ends for q, ends in known.items() if spell.shares_ground_with(q)]])
                same = self.sweep.by_value[spell.value]
                before = [s.ends for s in same if s is not spell and _place(s) < _place(spell)]
                if reach == DAWN and before:
                    continue  # a value that came back did not hold in between
                if reach > DAWN and not self.one_at_a_time:  # shown by its ending, which other values do not bar
                    limit = max(before, default=DAWN)
                spell.begins = min(spell.opened, max(limit, reach))
            for spell in spells:
                known[spell.qualifier] = max(known.get(spell.qualifier, DAWN), spell.ends)

    def _join_successors(self) -> None:
        """A value that ended by itself is still succeeded by the next; among many, only if one line says both."""
        if not (unfollowed := [spell for spell in self.spells if not (spell.is_open or spell.successors)]):
            return
        in_order = sorted(self.spells, key=_place)
        starts = [spell.opened for spell in in_order]
        started_by: dict[tuple[int, str], list[Spell]] = defaultdict(list)
        for spell in in_order:
            if spell.support:
                started_by[spell.support[0].statement].append(spell)
        for spell in unfollowed:
            if not self.one_at_a_time:
                named = [other for ending in spell.endings for other in started_by[ending.statement]]
                spell.successors = [other for other in dict.fromkeys(named) if other.value != spell.value]
                continue
            later = (in_order[i] for i in range(bisect_left(starts, spell.ends), len(in_order)))
            rivals = (other for other in later if other.support and _place(other) > _place(spell))
            for other in (rival for rival in rivals if rival.shares_ground_with(spell.qualifier)):
                if other.value == spell.value or (spell.successors and other.opened > spell.successors[0].opened):
                    break
                spell.successors.append(other)

    def _place_past(self, testimony: Testimony) -> None:
        """The simple past ends nothing: "we used Redis for that" may be as true today."""
        period = testimony.claim.valid_from
        begins, ends = (testimony.begins, end_of(period)) if period else (DAWN, testimony.speaks + 1)
        same = [s for s in self.sweep.by_value[testimony.value] if s.shares_ground_with(testimony.qualifier)]
        meeting = [s for s in same if s.begins < ends and (period is None or s.ends > begins)]
        if spell := next(reversed(meeting), None) or (None if period else next(iter(same), None)):
            spell.support.append(testimony)
            return
        spell = self.sweep.add(Spell.at(testimony.begins, testimony))
        spell.support.append(testimony)
        spell.close(min(ends, max(testimony.speaks, testimony.begins)), testimony.claim.valid_to)


def ending_of(spell: Spell) -> list[Testimony]:
    """The claims that show why a spell is over."""
    own_end = [spell.end] if spell.end and not spell.successors else []
    openers = [successor.news or successor.testimonies[0] for successor in spell.successors]
    withdrawn = [t for t in spell.support if t.withdrawn == spell.ends]
    return list(dict.fromkeys(spell.endings + own_end + openers)) or withdrawn


def _runs_backwards(testimony: Testimony) -> bool:
    claim = testimony.claim
    return bool(claim.valid_from and claim.valid_to and runs_backwards(claim.valid_from, claim.valid_to))


def _place(spell: Spell) -> tuple[int, bool]:
    """A spell that is known only to have ended here comes before one that starts here."""
    return spell.opened, spell.ends > spell.opened


def _reach(spell: Spell) -> int:
    if spell.start:
        return spell.opened
    if any(t.undated and (t.begins <= spell.opened or spell.ends <= spell.opened) for t in spell.support):
        return DAWN
    if spell.end and spell.end.claim.valid_to and spell.ends <= spell.opened:
        return DAWN if spell.end.undated else min(spell.ends - _REACH_OF_AN_ENDING, spell.end.speaks)
    if spell.end and spell.end.claim.valid_to and not any(t.begins < spell.end.closes for t in spell.support):
        return spell.opened - _REACH_OF_AN_ENDING
    return spell.opened
