"""Finds where the claims of one history disagree."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, permutations

from erstwhile_graph.decision_lines import Edge
from erstwhile_graph.gazetteer.lookup import states
from erstwhile_graph.model import ASSERTING, Authority, Stance
from erstwhile_graph.names import name_key
from erstwhile_graph.resolve.evidence import Evidence
from erstwhile_graph.resolve.history import History, ending_of
from erstwhile_graph.resolve.interval import ValidInterval
from erstwhile_graph.resolve.ranks import RankedHistory
from erstwhile_graph.resolve.results import ContradictionKind, Window
from erstwhile_graph.resolve.sweep import Dispute, denies_same_time
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, When, overlap
from erstwhile_graph.traversal import reachable

_READERS = ("model", "pattern")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_SURE = 0.8
_PLAINLY_ONE = ("led_by", "married_to", "owned_by", "reports_to")  # for which even one note may well be at odds
_RECURRING = ("created_by", "replaced_by", "status", "uses", "version")  # which notes announce again and again
_OBJECTIONS = {Stance.DENIED: "not {}", Stance.NEVER: "not {}", Stance.CALLED_OFF: "not {}", Stance.STAYS: "still {}"}


@dataclass(frozen=True, slots=True)
class ConflictSide:
    """One side of a conflict. All of its lines are quoted, and a decision about it touches no others."""

    says: str
    evidence: list[Evidence]  # those that raise the conflict, and give it its id
    interval: ValidInterval | None = None
    rivals: tuple[int, ...] = ()  # the sides that it disputes, where there are more than two
    agreeing: list[Evidence] = field(default_factory=list)  # those that would raise it again if they were left out


@dataclass(frozen=True, slots=True)
class Conflict:
    """A contradiction, before it has an id and its stored form."""

    kind: ContradictionKind
    sides: list[ConflictSide]
    opens_at: Instant = MIN_INSTANT


def conflicts_in(ranked: RankedHistory) -> list[Conflict]:
    """The open conflicts of one subject and predicate, without those that a person has accepted."""
    firm = [history for history in ranked.histories if not history.is_weak]
    found = [conflict for disputes in _disputes(ranked) for conflict in _values(disputes)]
    found += _objections(ranked)
    for find in (_polarities, _dates, _intervals, _stale):
        found += [conflict for history in firm for conflict in find(history)]
    open_ones = (conflict for conflict in found if not _are_accepted(side.evidence for side in conflict.sides))
    return [conflict for conflict in open_ones if not (_is_likely_misread(conflict) or _is_only_wording(conflict))]


def _is_likely_misread(conflict: Conflict) -> bool:
    """Whether the model more likely erred than the notes did. Such values stand side by side, and nobody is asked."""
    pieces = [each for side in conflict.sides for each in side.evidence]
    is_one_note = len({each.tracked.note for each in pieces}) == 1
    is_overruled = conflict.kind == "stale" and conflict.sides[-1].interval and not is_one_note  # never in silence
    if conflict.kind in ("interval", "cycle") or (is_overruled and pieces[0].claim.predicate != "uses"):
        return False
    if any(each.rank < Authority.STATED or each.amendment for each in pieces):
        return False
    predicate, is_all_read = pieces[0].claim.predicate, all(map(_is_the_models, pieces))
    least = 1.0 if conflict.kind == "value" and predicate == "role" else _SURE  # prose words a job in many ways
    firm = [s for s in conflict.sides if any(not _is_the_models(e) or e.claim.confidence >= least for e in s.evidence)]
    if len(firm) < 2 and (is_all_read or conflict.kind == "value"):
        return True
    if not is_all_read:
        return False
    if is_one_note and predicate not in _PLAINLY_ONE:
        return True
    if conflict.kind == "date" or predicate == "version":
        return predicate in _RECURRING
    words = sorted((set(re.findall(r"\w+", name_key(side.says))) for side in conflict.sides), key=len)
    return conflict.kind == "value" and all(words[0] <= other for other in words)


def _is_only_wording(conflict: Conflict) -> bool:
    """Loose lines word a status or a job freely, or speak of a past year. A page's own field is meant to be exact."""
    pieces = [each for side in conflict.sides for each in side.evidence]
    is_exact = any(each.claim.rule in ("frontmatter", "inline-field") or each.claim.unmerged for each in pieces)
    if conflict.kind != "value" or is_exact or any(each.rank < Authority.STATED or each.amendment for each in pieces):
        return False
    years = [{year for each in side.evidence for year in _YEAR.findall(each.claim.page)} for side in conflict.sides]
    if all(each.undated for each in pieces) and any(years) and not set.intersection(*years):
        return True  # the report for one year, beside another page
    if pieces[0].claim.predicate == "status":
        return len({states()[each.value].kind for each in pieces if each.value in states()}) < 2
    words = [{word[:5] for word in re.findall(r"\w+", name_key(side.says))} for side in conflict.sides]
    return pieces[0].claim.predicate == "role" and any(one <= other for one, other in permutations(words, 2))


def _is_the_models(piece: Evidence) -> bool:
    return piece.claim.rule in _READERS


def _are_accepted(sides: Iterable[list[Evidence]]) -> bool:
    return bool(set.intersection(*({decision for each in side for decision in each.acceptances} for side in sides)))


def settled_disputes(ranked: RankedHistory) -> dict[ValidInterval, list[Window]]:
    """Where two values overlapped until an edit or a later note ended the disagreement."""
    windows: dict[ValidInterval, list[Window]] = defaultdict(list)
    for pair in chain.from_iterable(_disputes(ranked)):
        if _is_settled(*pair) and not _are_accepted(interval.support for interval in pair):
            for interval in pair:
                windows[interval].append((max(one.begins for one in pair), min(one.ends for one in pair)))
    return windows


def _disputes(ranked: RankedHistory) -> list[list[Dispute]]:
    """Those within each rank, and apart from them those between ranks."""
    # A role may have ended with its job since the ranks were laid together.
    between_ranks = [(high, low) for high, low in ranked.rivals if low.begins < high.ends and high.begins < low.ends]
    return [*(history.sweep.disputes for history in ranked.histories), between_ranks]


def _is_settled(one: ValidInterval, other: ValidInterval) -> bool:
    """Whether a dispute is over. A page only tells of the present, so its dispute ends with either value."""
    if one.forgotten or other.forgotten:
        return True
    if one.rank > other.rank and one.last_word > other.last_word and not other.is_open:
        return True  # the higher rank had the last word
    if any(interval.endings and interval.ends == interval.opened for interval in (one, other)):
        return True  # "took over from Ana", on a day on which another note still named her
    with_page = one.only_on_pages or other.only_on_pages
    closed = (interval for interval in (one, other) if not interval.is_open)
    return with_page and any(interval.end is None or interval.endings or interval.successors for interval in closed)


def _name(interval: ValidInterval) -> str:
    return interval.evidence[0].value_name


def _standing(interval: ValidInterval) -> list[Evidence]:
    return [each for each in interval.support if each.stands] or interval.support


def _saying(interval: ValidInterval) -> list[Evidence]:
    """The lines of any rank that still state its value."""
    return [each for each in interval.support + interval.backing if each.stands and each.claim.stance in ASSERTING]


def _side_for(interval: ValidInterval, rivals: tuple[int, ...] = ()) -> ConflictSide:
    return ConflictSide(_name(interval), _standing(interval), interval, rivals, _saying(interval))


def _values(disputes: list[Dispute]) -> Iterator[Conflict]:
    """One contradiction for each group of values that dispute each other."""
    rivals: dict[ValidInterval, list[ValidInterval]] = defaultdict(list)
    for one, other in disputes:
        if not (_is_settled(one, other) or _are_accepted([one.support, other.support])):
            rivals[one].append(other)
            rivals[other].append(one)
    while rivals:
        group = reachable([next(iter(rivals))], lambda interval: rivals[interval])
        places = {interval: place for place, interval in enumerate(group)}
        against = [tuple(sorted({places[rival] for rival in rivals.pop(interval)})) for interval in group]
        sides = zip(group, against, strict=True)
        yield Conflict("value", [_side_for(interval, some if len(group) > 2 else ()) for interval, some in sides])


def _objections(ranked: RankedHistory) -> Iterator[Conflict]:
    for interval in (interval for interval in ranked.intervals if interval.objections):
        name, objections = _name(interval), list(dict.fromkeys(interval.objections))
        first = objections[0].claim
        says = _OBJECTIONS.get(first.stance, "no longer {}").format(name)
        says = f"{name} until {first.valid_to}" if first.stance == Stance.HOLDS and first.valid_to else says
        agreeing = _saying(interval)
        if first.stance == Stance.STAYS:  # it objects to the lines that end the value
            agreeing += [each for each in interval.endings if each.claim.predicate == first.predicate]
        side = ConflictSide(name, _standing(interval) or interval.endings, interval, agreeing=agreeing)
        yield Conflict("value", [side, ConflictSide(says, objections)])


def _polarities(history: History) -> Iterator[Conflict]:
    denied: dict[ValidInterval, list[Evidence]] = defaultdict(list)
    for denial in (denial for denial in history.denials if denial.stands):
        for interval in history.sweep.by_value[denial.value]:
            if interval.support and interval.meets_qualifier(denial.qualifier) and _is_denied(interval, denial):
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
            for start in (interval.start, interval.start_clash):
                sides.append(_dated_side(interval, start, "from", start.claim.valid_from or start.reference_date))
        if interval.end and interval.end_clash:
            for end in (interval.end_clash, interval.end):
                sides.append(_dated_side(interval, end, "until", end.claim.valid_to or end.reference_date))
        if sides:
            yield Conflict("date", sides)


def _dated_side(interval: ValidInterval, piece: Evidence, edge: Edge, when: When) -> ConflictSide:
    agreeing = []
    for other in interval.evidence + interval.backing:
        date = other.claim.valid_from if edge == "from" else other.claim.valid_to
        counts = other.stands and other.value in (interval.value, "") and not other.claim.implied
        if counts and date and overlap(date, when):
            agreeing.append(other)
    return ConflictSide(f"{_name(interval)} {edge} {when}", [piece], interval, agreeing=agreeing)


def _intervals(history: History) -> Iterator[Conflict]:
    by_claim: dict[str, list[Evidence]] = defaultdict(list)
    for piece in history.backwards:
        by_claim[piece.tracked.id].append(piece)
    for same in by_claim.values():
        name, claim = same[0].value_name, same[0].claim
        start, end = f"{name} from {claim.valid_from}", f"{name} until {claim.valid_to}"
        yield Conflict("interval", [ConflictSide(start, same), ConflictSide(end, same)])


def _stale(history: History) -> Iterator[Conflict]:
    for intervals in history.sweep.by_value.values():
        if len(intervals) == 1 and intervals[0].is_open:
            continue
        lines: dict[ValidInterval, list[Evidence]] = defaultdict(list)
        for interval in intervals:
            if standing := [each for each in interval.support if _can_go_stale(each)]:
                same = (other for other in intervals if other.meets_qualifier(interval.qualifier))
                lines[max(same, key=lambda other: other.ends)] += standing
        for last, standing in lines.items():
            if not (last.is_open or last.goes_on) and (newer := _newer_sides(last, standing)):
                page = ConflictSide(_name(last), standing, last, agreeing=list(filter(_can_go_stale, last.backing)))
                yield Conflict("stale", [page, *newer], opens_at=last.ends)


def _can_go_stale(piece: Evidence) -> bool:
    claim = piece.claim
    if not (piece.stands and claim.editable and claim.stance == Stance.HOLDS):
        return False
    # A dated report's table was right on its day; only what a dated note says of itself is meant to be kept up.
    kept_up = claim.reference_time is None or name_key(claim.subject) == name_key(claim.page)
    known_to_be_old = piece.note_superseded or piece.is_outdated
    return kept_up and not known_to_be_old


def _newer_sides(interval: ValidInterval, stale: list[Evidence]) -> list[ConflictSide]:
    sides = [ConflictSide(_name(new), [new.opener], new, agreeing=_saying(new)) for new in interval.successors]
    shown = {*stale, *(each for side in sides for each in side.evidence)}
    if endings := [each for each in ending_of(interval) if each not in shown]:
        sides.insert(0, ConflictSide(f"no longer {_name(interval)}", endings))
    return sides
