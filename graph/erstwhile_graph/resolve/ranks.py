"""Resolves the claims of each rank under those of the ranks above, so that a lower claim cannot alter a higher fact."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from itertools import groupby

from erstwhile_graph.model import ASSERTING, Authority, Stance
from erstwhile_graph.resolve.evidence import Testimony
from erstwhile_graph.resolve.history import History, ending_of
from erstwhile_graph.resolve.interval import Spell
from erstwhile_graph.resolve.kinds import join_short_team_names, take_team_names_from
from erstwhile_graph.resolve.sweep import Overruling
from erstwhile_graph.times import FOREVER, When, end_of, overlap


@dataclass(slots=True)
class RankedHistory:
    """One subject and predicate. Nearly always there is one rank, and then this is just its history."""

    histories: list[History] = field(default_factory=list)  # the highest first
    spells: list[Spell] = field(default_factory=list)
    rivals: list[tuple[Spell, Spell]] = field(default_factory=list)  # (the higher, the lower) where both hold at once

    def end_with(self, spell: Spell, cause: Spell) -> None:
        """End a spell because another that it rests on has ended: a role with its job."""
        if not spell.opened < cause.ends < spell.ends or cause.is_weak or cause.goes_on:
            return
        endings = [t for t in ending_of(cause) if t not in spell.testimonies]
        if cause.rank < spell.rank:
            spell.objections += [t for t in endings if t.rank < spell.rank and t.speaks > spell.last_word]
            return
        spell.close(cause.ends, cause.valid_to)
        spell.successors = []
        spell.endings += endings


def ranked_history(
    testimonies: list[Testimony], many: bool | None, successors_of_page: Callable[[str], Collection[str]]
) -> RankedHistory:
    """`many` is None for an open predicate, where the claims themselves show it."""
    ranked, listed = RankedHistory(), False
    higher: list[Testimony] = []
    for _, group in groupby(sorted(testimonies, key=lambda t: t.rank, reverse=True), key=lambda t: t.rank):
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
        ranked.spells += history.spells
        higher += own
    return ranked


def overturning(ranked: RankedHistory) -> set[Testimony]:
    """The claims that end a value before a day on which a person found that it held. They may only dispute it."""
    upheld: dict[tuple[str, str], tuple[Spell, int]] = {}
    for spell in sorted(ranked.spells, key=lambda spell: spell.ends):
        if days := [t.upheld_on for t in spell.support if t.upheld_on is not None]:
            upheld[spell.value, spell.qualifier] = spell, max(days)
    return {
        testimony
        for spell, day in upheld.values()
        if spell.ends < day
        for testimony in (*spell.testimonies, *(t for s in spell.successors for t in s.support if t.begins < day))
        if testimony.rank >= Authority.STATED and not testimony.amendment
        if testimony not in spell.support or testimony.claim.valid_to
    }


class _LowerRank:
    def __init__(self, ranked: RankedHistory, higher: list[Testimony], many: bool) -> None:
        self.ranked, self.many = ranked, many
        self.said = {_saying(t) for t in higher}  # what two extractors take from one note counts once
        self.endings = [t for t in higher if t.claim.stance in (Stance.ENDED, Stance.DENIED, Stance.NEVER)]
        self.firm = [spell for spell in ranked.spells if not spell.is_weak]

    def resolve(self, own: list[Testimony], successors_of_page: Callable[[str], Collection[str]]) -> History:
        is_weak = own[0].claim.is_weak
        own = sorted((t for t in own if _saying(t) not in self.said), key=lambda t: t.order)
        for testimony in own if not is_weak else ():
            self._object_with(testimony)
        fresh = [t for t in own if t.claim.stance in ASSERTING and not self._is_known(t)]
        asserted, known = {t.value for t in fresh}, {spell.value for spell in self.ranked.spells}
        for ending in (t for t in own if t.claim.stance not in ASSERTING):
            if ending.value in asserted or not ending.value:
                fresh += [] if is_weak else [ending]
            elif ending.value not in known:
                fresh.append(ending)  # it tells of a value that nothing else knows
        overrulings = list(self._overrulings())
        history = History(fresh, self.many or is_weak, (lambda _: ()) if is_weak else successors_of_page, overrulings)
        for spell in history.spells:
            self._fit_in(spell)
        return history

    def _same_value(self, testimony: Testimony) -> list[Spell]:
        spells = (s for s in self.ranked.spells if testimony.value in (s.value, ""))
        return [spell for spell in spells if spell.shares_ground_with(testimony.qualifier)]

    def _is_known(self, testimony: Testimony) -> bool:
        """Whether it only repeats a higher fact. It is then one more source of that, unless it is weak."""
        spell = next((s for s in self._same_value(testimony) if _is_about(testimony, s)), None)
        if spell and not testimony.claim.is_weak:
            spell.backing.append(testimony)
        return spell is not None

    def _object_with(self, testimony: Testimony) -> None:
        if testimony.claim.stance in ASSERTING and not testimony.claim.valid_to:
            return
        for spell in (s for s in self._same_value(testimony) if s.is_wholly_met_by(testimony)):
            if _would_shorten(testimony, spell) or _would_prolong(testimony, spell):
                spell.objections.append(testimony)

    def _overrulings(self) -> Iterator[Overruling]:
        for ending in (t for t in self.endings if not t.claim.is_weak):
            instant = ending.closes if ending.claim.stance == Stance.ENDED else ending.begins
            yield Overruling(instant, ending.claim.valid_to or ending.spoken, ending)
        for spell in (s for s in self.firm if s.begins < s.ends):
            yield Overruling(spell.begins, spell.valid_from, spell.testimonies[0], spell, same_value=True)
            for testimony in (t for t in spell.support if t.claim.stance == Stance.HOLDS and not t.claim.adds):
                times = {testimony.speaks: testimony.spoken, testimony.begins: testimony.claim.valid_from}
                for instant, when in times.items() if not self.many else ():
                    if spell.opened <= instant < spell.ends:
                        yield Overruling(instant, when or testimony.spoken, testimony, spell)

    def _fit_in(self, spell: Spell) -> None:
        """It reaches back no further than the higher facts leave room, and disputes those that it runs into."""
        meeting = [s for s in self.firm if s.shares_ground_with(spell.qualifier)]
        meeting = [s for s in meeting if s.value == spell.value or not self.many]
        for other in (s for s in meeting if s.begins <= spell.opened):
            spell.begins = max(spell.begins, min(other.ends, spell.opened))
        if spell.is_weak or any(t.claim.adds for t in spell.support):
            return
        for other in (s for s in meeting if s.value != spell.value and s.support and spell.support):
            follows = other.valid_to and spell.valid_from and overlap(other.valid_to, spell.valid_from)
            if follows and other.opened < spell.opened < other.ends < spell.ends:
                spell.begins = spell.opened = other.ends  # "in March", where the other ended on the 15th
            elif max(other.begins, spell.begins) < min(other.ends, spell.ends):
                self.ranked.rivals.append((other, spell))


def _saying(testimony: Testimony) -> tuple[object, ...]:
    return testimony.tracked.note, testimony.tracked.id, testimony.speaks


def _is_about(testimony: Testimony, spell: Spell) -> bool:
    """Whether a claim of a spell's value speaks of that spell, and not of an earlier or a later one."""
    claim = testimony.claim
    if not testimony.stated and (claim.stance == Stance.PAST or testimony.unknown_age):
        return True
    if testimony.begins >= spell.ends:
        return not testimony.stated and any(t.knows_better_than(testimony) for t in ending_of(spell))
    if testimony.begins >= spell.begins or spell.is_weak:
        return True
    if claim.valid_from and spell.begins < end_of(claim.valid_from):
        return True
    lasts_until = min(testimony.closes if claim.valid_to else FOREVER, testimony.speaks + 1)
    return spell.start is not None and claim.stance == Stance.HOLDS and spell.begins < lasts_until


def _would_shorten(testimony: Testimony, spell: Spell) -> bool:
    """Only a claim that is newer than all that the higher notes say of the spell is worth a contradiction."""
    if not (testimony.stands and spell.support) or testimony.speaks <= max(t.speaks for t in spell.testimonies):
        return False
    until: When | None = testimony.claim.valid_to
    match testimony.claim.stance:
        case Stance.CALLED_OFF:
            return testimony.speaks <= spell.opened
        case Stance.NEVER:
            return spell.opened <= testimony.speaks
        case Stance.STAYS:
            return False
    agrees = until and spell.valid_to and overlap(until, spell.valid_to)
    return spell.begins <= testimony.closes < spell.ends and not agrees


def _would_prolong(testimony: Testimony, spell: Spell) -> bool:
    stays = testimony.claim.stance == Stance.STAYS and testimony.stands
    return stays and spell.end is not None and spell.end.speaks < testimony.speaks <= spell.ends
