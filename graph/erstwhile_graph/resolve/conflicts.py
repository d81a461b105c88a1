"""Finds where the claims of one history disagree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain

from erstwhile_graph.decision_lines import Edge
from erstwhile_graph.model import ASSERTING, Stance
from erstwhile_graph.names import name_key
from erstwhile_graph.resolve.evidence import Evidence
from erstwhile_graph.resolve.history import History, ending_of
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.ranks import RankedHistory
from erstwhile_graph.resolve.results import ContradictionKind, Window
from erstwhile_graph.resolve.sweep import denies_same_time
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, When, overlap

_OBJECTIONS = {Stance.DENIED: "not {}", Stance.NEVER: "not {}", Stance.CALLED_OFF: "not {}", Stance.STAYS: "still {}"}


@dataclass(frozen=True, slots=True)
class ConflictSide:
    """All of its lines are quoted, and a decision about it touches no others."""

    says: str
    all_evidence: list[Evidence]  # those that raise the conflict, and give it its id
    interval: ValidInterval | None = None
    rivals: tuple[int, ...] = ()  # the sides that it disputes, where there are more than two
    agreeing: list[Evidence] = field(default_factory=list)  # those that would raise it again if they were left out


@dataclass(frozen=True, slots=True)
class Conflict:
    kind: ContradictionKind
    sides: list[ConflictSide]
    opens_at: Instant = MIN_INSTANT


def conflicts_in(ranked: RankedHistory) -> list[Conflict]:
    firm = [history for history in ranked.histories if not history.is_weak]
    found = [conflict for kind in (_polarities, _dates, _intervals, _stale) for h in firm for conflict in kind(h)]
    found = [*(knot for pairs in _disputes(ranked) for knot in _values(pairs)), *_objections(ranked), *found]
    return [conflict for conflict in found if not _are_accepted(side.all_evidence for side in conflict.sides)]


def _are_accepted(sides: Iterable[list[Evidence]]) -> bool:
    return bool(set.intersection(*({decision for t in side for decision in t.acceptances} for side in sides)))


def settled_disputes(ranked: RankedHistory) -> dict[ValidInterval, list[Window]]:
    """Where two values overlapped until an edit or a later note ended the disagreement."""
    windows: dict[ValidInterval, list[Window]] = defaultdict(list)
    for pair in chain.from_iterable(_disputes(ranked)):
        if _is_settled(*pair) and not _are_accepted(interval.support for interval in pair):
            for interval in pair:
                windows[interval].append((max(s.begins for s in pair), min(s.ends for s in pair)))
    return windows


def _disputes(ranked: RankedHistory) -> list[list[tuple[ValidInterval, ValidInterval]]]:
    """Those within each rank, and apart from them those between ranks."""
    # A role may have ended with its job since the ranks were laid together.
    between_ranks = [
        (one, other) for one, other in ranked.rivals if other.begins < one.ends and one.begins < other.ends
    ]
    return [*(history.sweep.disputes for history in ranked.histories), between_ranks]


def _is_settled(one: ValidInterval, other: ValidInterval) -> bool:
    """A page is only a witness to the present, so its quarrel is over once either value has ended."""
    if one.forgotten or other.forgotten:
        return True
    if one.rank > other.rank and one.last_word > other.last_word and not other.is_open:
        return True  # the higher rank had the last word
    if any(interval.endings and interval.ends == interval.opened for interval in (one, other)):
        return True  # "took over from Ana", on a day on which another note still named her
    with_page = one.only_on_pages or other.only_on_pages
    return with_page and any(not s.is_open and (s.end is None or s.endings or s.successors) for s in (one, other))


def _name(interval: ValidInterval) -> str:
    return interval.all_evidence[0].value_name


def _standing(interval: ValidInterval) -> list[Evidence]:
    return [t for t in interval.support if t.stands] or interval.support


def _saying(interval: ValidInterval) -> list[Evidence]:
    """The lines of any rank that still state its value."""
    return [t for t in interval.support + interval.backing if t.stands and t.claim.stance in ASSERTING]


def _side_for(interval: ValidInterval, rivals: tuple[int, ...] = ()) -> ConflictSide:
    return ConflictSide(_name(interval), _standing(interval), interval, rivals, _saying(interval))


def _values(disputes: list[tuple[ValidInterval, ValidInterval]]) -> Iterator[Conflict]:
    """One contradiction for each knot of values that dispute each other."""
    rivals: dict[ValidInterval, list[ValidInterval]] = defaultdict(list)
    for one, other in disputes:
        if not (_is_settled(one, other) or _are_accepted([one.support, other.support])):
            rivals[one].append(other)
            rivals[other].append(one)
    while rivals:
        knot = [next(iter(rivals))]
        places = {knot[0]: 0}
        for interval in knot:
            for rival in (rival for rival in rivals[interval] if rival not in places):
                places[rival] = len(knot)
                knot.append(rival)
        against = [tuple(sorted({places[rival] for rival in rivals.pop(interval)})) for interval in knot]
        sides = zip(knot, against, strict=True)
        yield Conflict("value", [_side_for(s, some if knot[2:] else ()) for s, some in sides])


def _objections(ranked: RankedHistory) -> Iterator[Conflict]:
    for interval in (interval for interval in ranked.intervals if interval.objections):
        name, objections = _name(interval), list(dict.fromkeys(interval.objections))
        first = objections[0].claim
        says = _OBJECTIONS.get(first.stance, "no longer {}").format(name)
        says = f"{name} until {first.valid_to}" if first.stance == Stance.HOLDS and first.valid_to else says
        agreeing = _saying(interval)
        if first.stance == Stance.STAYS:  # it objects to the lines that end the value
            agreeing += [t for t in interval.endings if t.claim.predicate == first.predicate]
        side = ConflictSide(name, _standing(interval) or interval.endings, interval, agreeing=agreeing)
        yield Conflict("value", [side, ConflictSide(says, objections)])


def _polarities(history: History) -> Iterator[Conflict]:
    denied: dict[ValidInterval, list[Evidence]] = defaultdict(list)
    for denial in (denial for denial in history.denials if denial.stands):
        for interval in history.sweep.by_value[denial.value]:
            if interval.support and interval.shares_ground_with(denial.qualifier) and _is_denied(interval, denial):
                denied[interval].append(denial)
    for interval, denials in denied.items():
        yield Conflict("polarity", [_side_for(interval), ConflictSide(f"not {_name(interval)}", denials)])


def _is_denied(interval: ValidInterval, denial: Evidence) -> bool:
    if denial in interval.endings or not interval.is_wholly_met_by(denial):
        return False
    if denial.undated and interval.is_open and interval.pages_at(MAX_INSTANT - 1):
        return True
    if denial.claim.stance == Stance.NEVER:
        return interval.opened <= denial.reference_time
    if denial.claim.valid_to:
        return interval.opened < denial.closes and denial.begins < interval.ends
    return interval.opened <= denial.begins < interval.ends and denies_same_time(denial, interval, MAX_INSTANT - 1)


def _dates(history: History) -> Iterator[Conflict]:
    for interval in history.intervals:
        sides = []
        if interval.start and interval.start_clash:
            starts = (interval.start, interval.start_clash)
            sides += [_dated_side(interval, t, "from", t.claim.valid_from or t.spoken) for t in starts]
        if interval.end and interval.end_clash:
            ends = (interval.end_clash, interval.end)
            sides += [_dated_side(interval, t, "until", t.claim.valid_to or t.spoken) for t in ends]
        if sides:
            yield Conflict("date", sides)


def _dated_side(interval: ValidInterval, evidence: Evidence, edge: Edge, when: When) -> ConflictSide:
    agreeing = []
    for other in interval.all_evidence + interval.backing:
        date = other.claim.valid_from if edge == "from" else other.claim.valid_to
        counts = other.stands and other.value in (interval.value, "") and not other.claim.implied
        if counts and date and overlap(date, when):
            agreeing.append(other)
    return ConflictSide(f"{_name(interval)} {edge} {when}", [evidence], interval, agreeing=agreeing)


def _intervals(history: History) -> Iterator[Conflict]:
    by_claim: dict[str, list[Evidence]] = defaultdict(list)
    for evidence in history.backwards:
        by_claim[evidence.tracked.id].append(evidence)
    for same in by_claim.values():
        name, claim = same[0].value_name, same[0].claim
        sides = [
            ConflictSide(f"{name} from {claim.valid_from}", same),
            ConflictSide(f"{name} until {claim.valid_to}", same),
        ]
        yield Conflict("interval", sides)


def _stale(history: History) -> Iterator[Conflict]:
    for intervals in history.sweep.by_value.values():
        if len(intervals) == 1 and intervals[0].is_open:
            continue
        lines: dict[ValidInterval, list[Evidence]] = defaultdict(list)
        for interval in intervals:
            if standing := [t for t in interval.support if _can_go_stale(t)]:
                last = max((s for s in intervals if s.shares_ground_with(interval.qualifier)), key=lambda s: s.ends)
                lines[last] += standing
        for last, standing in lines.items():
            if not (last.is_open or last.goes_on) and (newer := _newer_sides(last, standing)):
                page = ConflictSide(_name(last), standing, last, agreeing=list(filter(_can_go_stale, last.backing)))
                yield Conflict("stale", [page, *newer], opens_at=last.ends)


def _can_go_stale(evidence: Evidence) -> bool:
    claim = evidence.claim
    if not (evidence.stands and claim.editable and claim.stance == Stance.HOLDS):
        return False
    # A dated report's table was right on its day; only what a dated note says of itself is meant to be kept up.
    kept_up = claim.reference_time is None or name_key(claim.subject) == name_key(claim.page)
    known_to_be_old = evidence.retired or evidence.is_outdated
    return kept_up and not known_to_be_old


def _newer_sides(interval: ValidInterval, stale: list[Evidence]) -> list[ConflictSide]:
    sides = [ConflictSide(_name(s), [s.news or s.all_evidence[0]], s, agreeing=_saying(s)) for s in interval.successors]
    shown = {*stale, *(t for side in sides for t in side.all_evidence)}
    if endings := [t for t in ending_of(interval) if t not in shown]:
        sides.insert(0, ConflictSide(f"no longer {_name(interval)}", endings))
    return sides
