"""Finds where the claims of one history disagree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from erstwhile_graph.decision_lines import Edge
from erstwhile_graph.model import ASSERTING, Stance
from erstwhile_graph.names import name_key
from erstwhile_graph.resolve.evidence import Testimony
from erstwhile_graph.resolve.history import History, ending_of
from erstwhile_graph.resolve.interval import Spell
from erstwhile_graph.resolve.ranks import RankedHistory
from erstwhile_graph.resolve.results import ContradictionKind, Window
from erstwhile_graph.resolve.sweep import denies_same_time
from erstwhile_graph.times import DAWN, FOREVER, Instant, When, overlap

_OBJECTIONS = {Stance.DENIED: "not {}", Stance.NEVER: "not {}", Stance.CALLED_OFF: "not {}", Stance.STAYS: "still {}"}


@dataclass(frozen=True, slots=True)
class Side:
    """All of its lines are quoted, and a decision about it touches no others."""

    says: str
    testimonies: list[Testimony]  # those that raise the conflict, and give it its id
    spell: Spell | None = None
    rivals: tuple[int, ...] = ()  # the sides that it disputes, where there are more than two
    agreeing: list[Testimony] = field(default_factory=list)  # those that would raise it again if they were left out


@dataclass(frozen=True, slots=True)
class Conflict:
    kind: ContradictionKind
    sides: list[Side]
    opens_at: Instant = DAWN


def conflicts_in(ranked: RankedHistory) -> list[Conflict]:
    firm = [history for history in ranked.histories if not history.is_weak]
    found = [conflict for kind in (_polarities, _dates, _intervals, _stale) for h in firm for conflict in kind(h)]
    found = [*(knot for pairs in _disputes(ranked) for knot in _values(pairs)), *_objections(ranked), *found]
    return [conflict for conflict in found if not _are_accepted(side.testimonies for side in conflict.sides)]


def _are_accepted(sides: Iterable[list[Testimony]]) -> bool:
    return bool(set.intersection(*({ruling for t in side for ruling in t.acceptances} for side in sides)))


def settled_disputes(ranked: RankedHistory) -> dict[Spell, list[Window]]:
    """Where two values overlapped until an edit or a later note ended the disagreement."""
    windows: dict[Spell, list[Window]] = defaultdict(list)
    for pair in chain.from_iterable(_disputes(ranked)):
        if _is_settled(*pair) and not _are_accepted(spell.support for spell in pair):
            for spell in pair:
                windows[spell].append((max(s.begins for s in pair), min(s.ends for s in pair)))
    return windows


def _disputes(ranked: RankedHistory) -> list[list[tuple[Spell, Spell]]]:
    """Those within each rank, and apart from them those between ranks."""
    # A role may have ended with its job since the ranks were laid together.
    between_ranks = [
        (one, other) for one, other in ranked.rivals if other.begins < one.ends and one.begins < other.ends
    ]
    return [*(history.sweep.disputes for history in ranked.histories), between_ranks]


def _is_settled(one: Spell, other: Spell) -> bool:
    """A page is only a witness to the present, so its quarrel is over once either value has ended."""
    if one.forgotten or other.forgotten:
        return True
    if one.rank > other.rank and one.last_word > other.last_word and not other.is_open:
        return True  # the higher rank had the last word
    if any(spell.endings and spell.ends == spell.opened for spell in (one, other)):
        return True  # "took over from Ana", on a day on which another note still named her
    with_page = one.only_on_pages or other.only_on_pages
    return with_page and any(not s.is_open and (s.end is None or s.endings or s.successors) for s in (one, other))


def _name(spell: Spell) -> str:
    return spell.testimonies[0].value_name


def _standing(spell: Spell) -> list[Testimony]:
    return [t for t in spell.support if t.stands] or spell.support


def _saying(spell: Spell) -> list[Testimony]:
    """The lines of any rank that still state its value."""
    return [t for t in spell.support + spell.backing if t.stands and t.claim.stance in ASSERTING]


def _side_for(spell: Spell, rivals: tuple[int, ...] = ()) -> Side:
    return Side(_name(spell), _standing(spell), spell, rivals, _saying(spell))


def _values(disputes: list[tuple[Spell, Spell]]) -> Iterator[Conflict]:
    """One contradiction for each knot of values that dispute each other."""
    rivals: dict[Spell, list[Spell]] = defaultdict(list)
    for one, other in disputes:
        if not (_is_settled(one, other) or _are_accepted([one.support, other.support])):
            rivals[one].append(other)
            rivals[other].append(one)
    while rivals:
        knot = [next(iter(rivals))]
        places = {knot[0]: 0}
        for spell in knot:
            for rival in (rival for rival in rivals[spell] if rival not in places):
                places[rival] = len(knot)
                knot.append(rival)
        against = [tuple(sorted({places[rival] for rival in rivals.pop(spell)})) for spell in knot]
        sides = zip(knot, against, strict=True)
        yield Conflict("value", [_side_for(s, some if knot[2:] else ()) for s, some in sides])


def _objections(ranked: RankedHistory) -> Iterator[Conflict]:
    for spell in (spell for spell in ranked.spells if spell.objections):
        name, objections = _name(spell), list(dict.fromkeys(spell.objections))
        first = objections[0].claim
        says = _OBJECTIONS.get(first.stance, "no longer {}").format(name)
        says = f"{name} until {first.valid_to}" if first.stance == Stance.HOLDS and first.valid_to else says
        agreeing = _saying(spell)
        if first.stance == Stance.STAYS:  # it objects to the lines that end the value
            agreeing += [t for t in spell.endings if t.claim.predicate == first.predicate]
        side = Side(name, _standing(spell) or spell.endings, spell, agreeing=agreeing)
        yield Conflict("value", [side, Side(says, objections)])


def _polarities(history: History) -> Iterator[Conflict]:
    denied: dict[Spell, list[Testimony]] = defaultdict(list)
    for denial in (denial for denial in history.denials if denial.stands):
        for spell in history.sweep.by_value[denial.value]:
            if spell.support and spell.shares_ground_with(denial.qualifier) and _is_denied(spell, denial):
                denied[spell].append(denial)
    for spell, denials in denied.items():
        yield Conflict("polarity", [_side_for(spell), Side(f"not {_name(spell)}", denials)])


def _is_denied(spell: Spell, denial: Testimony) -> bool:
    if denial in spell.endings or not spell.is_wholly_met_by(denial):
        return False
    if denial.undated and spell.is_open and spell.pages_at(FOREVER - 1):
        return True
    if denial.claim.stance == Stance.NEVER:
        return spell.opened <= denial.speaks
    if denial.claim.valid_to:
        return spell.opened < denial.closes and denial.begins < spell.ends
    return spell.opened <= denial.begins < spell.ends and denies_same_time(denial, spell, FOREVER - 1)


def _dates(history: History) -> Iterator[Conflict]:
    for spell in history.spells:
        sides = []
        if spell.start and spell.start_clash:
            starts = (spell.start, spell.start_clash)
            sides += [_dated_side(spell, t, "from", t.claim.valid_from or t.spoken) for t in starts]
        if spell.end and spell.end_clash:
            ends = (spell.end_clash, spell.end)
            sides += [_dated_side(spell, t, "until", t.claim.valid_to or t.spoken) for t in ends]
        if sides:
            yield Conflict("date", sides)


def _dated_side(spell: Spell, testimony: Testimony, edge: Edge, when: When) -> Side:
    agreeing = []
    for other in spell.testimonies + spell.backing:
        date = other.claim.valid_from if edge == "from" else other.claim.valid_to
        counts = other.stands and other.value in (spell.value, "") and not other.claim.implied
        if counts and date and overlap(date, when):
            agreeing.append(other)
    return Side(f"{_name(spell)} {edge} {when}", [testimony], spell, agreeing=agreeing)


def _intervals(history: History) -> Iterator[Conflict]:
    by_claim: dict[str, list[Testimony]] = defaultdict(list)
    for testimony in history.backwards:
        by_claim[testimony.tracked.id].append(testimony)
    for same in by_claim.values():
        name, claim = same[0].value_name, same[0].claim
        sides = [Side(f"{name} from {claim.valid_from}", same), Side(f"{name} until {claim.valid_to}", same)]
        yield Conflict("interval", sides)


def _stale(history: History) -> Iterator[Conflict]:
    for spells in history.sweep.by_value.values():
        if len(spells) == 1 and spells[0].is_open:
            continue
        lines: dict[Spell, list[Testimony]] = defaultdict(list)
        for spell in spells:
            if standing := [t for t in spell.support if _can_go_stale(t)]:
                last = max((s for s in spells if s.shares_ground_with(spell.qualifier)), key=lambda s: s.ends)
                lines[last] += standing
        for last, standing in lines.items():
            if not (last.is_open or last.goes_on) and (newer := _newer_sides(last, standing)):
                page = Side(_name(last), standing, last, agreeing=list(filter(_can_go_stale, last.backing)))
                yield Conflict("stale", [page, *newer], opens_at=last.ends)


def _can_go_stale(testimony: Testimony) -> bool:
    claim = testimony.claim
    if not (testimony.stands and claim.editable and claim.stance == Stance.HOLDS):
        return False
    # A dated report's table was right on its day; only what a dated note says of itself is meant to be kept up.
    kept_up = claim.speaks is None or name_key(claim.subject) == name_key(claim.page)
    known_to_be_old = testimony.retired or testimony.is_outdated
    return kept_up and not known_to_be_old


def _newer_sides(spell: Spell, stale: list[Testimony]) -> list[Side]:
    sides = [Side(_name(s), [s.news or s.testimonies[0]], s, agreeing=_saying(s)) for s in spell.successors]
    shown = {*stale, *(t for side in sides for t in side.testimonies)}
    if endings := [t for t in ending_of(spell) if t not in shown]:
        sides.insert(0, Side(f"no longer {_name(spell)}", endings))
    return sides
