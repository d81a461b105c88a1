"""What competes with what. A slot holds one thing at a time: an office, a purpose, or the whole list of a group.

Whatever fills a slot ends what was in it. The sweep gets that as an ordinary ending, which quotes the newcomer's line.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from dataclasses import replace

from msgspec import structs

from erstwhile_graph.gazetteer.lookup import country_of, is_country, kind_of_tool, title_of
from erstwhile_graph.model import Authority, Roster, Stance
from erstwhile_graph.names import name_key
from erstwhile_graph.resolve.evidence import Evidence, sort_key
from erstwhile_graph.times import DAY, Instant

SIDE = "side"  # of the roles that are no job, and so add up

# Someone who is missing from this many lists in a row, for this long, has gone.
_MISSED_LISTS, _MISSED_FOR = 4, 365 * DAY
_SHORTEST_LIST = 3


def by_slot(predicate: str, evidence: list[Evidence]) -> dict[str, list[Evidence]]:
    """Parts one predicate's evidence: a job from an office, a host from a runtime, a CEO from a chair."""
    slots: dict[str, str] = {}
    for _, pieces in _at_each_rank(evidence) if predicate in ("led_by", "role", "runs_on") else ():
        slots = _slots_of(predicate, [each for each in pieces if each.value]) | slots
    parts: dict[str, list[Evidence]] = {slot: [] for _, slot in sorted(slots.items())}
    for piece in evidence:
        for slot in [slots[piece.value]] if piece.value and slots else parts or [""]:  # "resigned" ends each
            parts.setdefault(slot, []).append(piece)
    return parts


def _slots_of(predicate: str, evidence: list[Evidence]) -> dict[str, str]:
    if predicate == "runs_on":
        return {each.value: kind_of_tool(each.value) or "host" for each in evidence}
    if predicate == "role":
        return {each.value: SIDE for each in evidence} | {each.value: "job" for each in evidence if _is_a_job(each)}
    has_a_head = any(each.claim.purpose not in ("", "chair") for each in evidence)
    chairs = {each.value: "chair" if has_a_head else "" for each in evidence}
    return chairs | {each.value: "" for each in evidence if each.claim.purpose != "chair"}


def _at_each_rank(evidence: list[Evidence]) -> Iterator[tuple[float, list[Evidence]]]:
    """Each rank from the highest down, with the evidence at or above it. So a lower claim alters no higher fact."""
    for rank in sorted({each.rank for each in evidence}, reverse=True):
        yield rank, [each for each in evidence if each.rank >= rank]


def endings_by_rank(
    find: Callable[[list[Evidence], list[Evidence]], list[Evidence]], own: list[Evidence], others: list[Evidence]
) -> Iterator[Evidence]:
    """The endings that `find` gives among the firm claims. Each has the lower rank of the two claims behind it."""
    for rank, _ in _at_each_rank([each for each in own + others if not each.claim.is_weak]):
        found = find(*([each for each in side if each.rank >= rank] for side in (own, others)))
        yield from (ending for ending in found if ending.rank == rank)


def _is_a_job(piece: Evidence) -> bool:
    """A CEO has a job, and so has one who is promoted to vice president. A club's president has none."""
    claim, title = piece.claim, title_of(piece.value)
    if title is None:
        return claim.rule != "table" or not re.search(r"[,/]", piece.value)  # a cell may list duties
    is_a_rank = title.key in ("president", "vice president") and not title.is_interim
    is_in_a_firm = not (claim.is_ours or claim.qualifier or "elect" in claim.quote) or "promot" in claim.quote
    return title.is_a_job or (is_a_rank and is_in_a_firm)


def with_offices_added(evidence: list[Evidence]) -> list[Evidence]:
    """To become CEO is a change of job. To be called CEO in passing ends no other title."""
    copies = list(map(copy, evidence))
    for piece in (each for each in copies if title_of(each.value) and not each.has_start):
        piece.claim = structs.replace(piece.claim, adds=piece.claim.adds or piece.claim.extractor != "fields")
    return copies


def displaced(own: list[Evidence], others: list[Evidence]) -> list[Evidence]:
    """The endings of one holder's claims, given the claims of the others in its slot."""
    own, others = _holding(own), _holding(others)
    statements = {each.statement for each in own}
    added_at = max((each.begins for each in own if each.claim.adds and not _is_interim(each)), default=None)
    partners = {
        _holder(each)
        for each in others
        if each.statement in statements or (added_at is not None and each.begins <= added_at)
    }
    together = {(each.tracked.note, each.reference_time, each.has_start) for each in own}
    rivals = (
        each
        for each in others
        if not (each.claim.adds or each.statement in statements or (_holder(each) in partners and not each.has_start))
        if together.isdisjoint((each.tracked.note, each.reference_time, starts) for starts in (True, each.has_start))
    )
    return _ended_by(own, rivals)


def displaced_by_purpose(evidence: list[Evidence], _: list[Evidence]) -> list[Evidence]:
    """Among many values, one that is for monitoring ends another that is for monitoring and for nothing else."""
    purposes: dict[str, set[str]] = defaultdict(set)
    serving: dict[str, list[Evidence]] = defaultdict(list)
    for piece in (each for each in _holding(evidence) if each.claim.purpose):
        purposes[piece.value].add(name_key(piece.claim.purpose))
        serving[name_key(piece.claim.purpose)].append(piece)
    endings = []
    for value, (purpose, *more) in purposes.items():
        own = [each for each in serving[purpose] if each.value == value]
        others = [each for each in serving[purpose] if each.value != value and each.qualifier == own[0].qualifier]
        endings += [] if more else displaced(own, others)
    return endings


def left_off(own: list[Evidence], entries: list[Evidence]) -> list[Evidence]:
    """The endings of one member's claims, by the whole lists that lack it. `entries` are those of its group's lists.

    To be missing from a list of those present ends nothing. After a year of that, the claims expire.
    """
    own = sorted(_holding(own), key=sort_key)
    named_in = {(each.tracked.note, each.reference_time) for each in own}
    lists: dict[tuple[int, Instant], list[Evidence]] = defaultdict(list)
    for entry in sorted(_holding(entries), key=sort_key):
        if entry.claim.reference_time and (entry.tracked.note, entry.reference_time) not in named_in:
            lists[entry.tracked.note, entry.reference_time].append(entry)
    days = sorted({at for (_, at), listed in lists.items() if len(listed) >= _SHORTEST_LIST})
    if any(each.claim.roster for each in own) and all(each.rank >= Authority.STATED for each in own + entries):
        _expire_when_missed(own, days)
    return _ended_by(own, (first for first, *_ in lists.values() if first.claim.roster == Roster.WHOLE))


def _expire_when_missed(own: list[Evidence], days: list[Instant]) -> None:
    said = sorted({each.reference_time for each in own})
    for last, following in zip(said, [*said[1:], None], strict=True):
        missed = [at for at in days[bisect_right(days, last) :] if following is None or at < following]
        if len(missed) >= _MISSED_LISTS and missed[-1] - last >= _MISSED_FOR:
            for piece in (each for each in own if each.claim.reference_time and each.reference_time <= last):
                piece.expires_at = min(piece.expires_at, missed[0])


def _ended_by(own: list[Evidence], rivals: Iterable[Evidence]) -> list[Evidence]:
    """For each claim, the ending that the first rival after it implies. A line of unknown age is after nothing."""
    rivals = sorted((each for each in rivals if not each.unknown_age), key=sort_key)
    causes: dict[tuple[Evidence, str], Evidence] = {}
    for piece in sorted(own, key=sort_key):
        if rival := next(filter(_is_after(piece), rivals), None):
            causes.setdefault((rival, piece.qualifier), piece)
    return [ending_by(piece, rival) for (rival, _), piece in causes.items()]


def _is_after(piece: Evidence) -> Callable[[Evidence], bool]:
    if piece.has_start:
        return lambda rival: rival.begins > piece.begins
    if piece.unknown_age:
        return lambda rival: rival.has_start or (rival.begins > piece.begins and not rival.undated)
    return lambda rival: (
        not (piece.undated and rival.undated)
        and (rival.begins > piece.begins or (rival.has_start and rival.knows_better_than(piece)))
    )


def ending_by(piece: Evidence, rival: Evidence) -> Evidence:
    """The ending of one claim's value that another claim implies."""
    when = rival.claim.valid_from or rival.reference_date
    claim = structs.replace(
        rival.claim,
        predicate=piece.claim.predicate,
        stance=Stance.ENDED,
        only_ends=True,
        authority=min(piece.claim.authority, rival.claim.authority),
        valid_from=None,
        valid_to=None,
        implied=False,
        reference_time=when,
    )
    tracked = structs.replace(rival.tracked, claim=claim, withdrawn_at=None)
    ending = replace(piece, tracked=tracked, amendment=None, expiry=None, is_implied=True)
    ending.begins, ending.reference_time = rival.begins, rival.reference_time
    return ending


def _holding(evidence: Iterable[Evidence]) -> list[Evidence]:
    return [each for each in evidence if each.claim.stance == Stance.HOLDS and not each.claim.is_backwards]


def _holder(piece: Evidence) -> tuple[str, str]:
    return piece.subject, piece.value


def _is_interim(piece: Evidence) -> bool:
    return bool(piece.claim.predicate == "role" and (title := title_of(piece.value)) and title.is_interim)


def add_countries_to_cities(evidence: list[Evidence]) -> None:
    """Lets a country stand beside the place that was named before it, unless that lies in another."""
    for rank, pieces in _at_each_rank(_holding(evidence)):
        place = None
        for piece in sorted(pieces, key=lambda each: (each.begins, is_country(each.value), sort_key(each))):
            if not is_country(piece.value):
                place = piece.value
            elif not (place and _may_lie_in(place, piece)):
                place = None
            elif piece.rank == rank:
                piece.claim = structs.replace(piece.claim, adds=True)


def _may_lie_in(place: str, country: Evidence) -> bool:
    """Of a place that is not known, only a move shows that it does not."""
    has_moved = country.has_start or re.search(r"\bnow\b", country.claim.quote)
    return country_of(place) == country_of(country.value) or not (country_of(place) or has_moved)


def keep_highest_versions(evidence: list[Evidence]) -> None:
    """Of the versions that one note's prose names for one time, the lower are past. A rollback says what it ends."""
    together: dict[tuple[object, ...], list[Evidence]] = defaultdict(list)
    for piece in (each for each in evidence if each.claim.extractor == "prose" and each.claim.reference_time):
        together[piece.tracked.note, piece.takes_effect, piece.qualifier, piece.rank].append(piece)
    for pieces in (pieces for pieces in together.values() if len(pieces) > 1):
        ended = {each.value for each in pieces if each.claim.stance == Stance.ENDED}
        holding = [each for each in _holding(pieces) if each.value not in ended]
        highest = max((list(_numbers(each.value)) for each in holding), default=[])
        for piece in (each for each in holding if list(_numbers(each.value)) < highest):
            piece.claim = structs.replace(piece.claim, stance=Stance.PAST, valid_from=None, past=True)


def _numbers(version: str) -> Iterator[int]:
    return map(int, re.findall(r"\d{1,9}", version))
