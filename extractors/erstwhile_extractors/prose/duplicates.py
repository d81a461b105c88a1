"""Makes one claim of a line that both the trained model and an LLM have read."""

from collections import defaultdict
from collections.abc import Iterator

from erstwhile_extractors.prose.wording import find_name
from erstwhile_graph.model import Authority, Claim

_SURE = 0.9  # from here on, the model is right more often than an LLM of unknown size


def without_second_readings(claims: list[Claim]) -> Iterator[Claim]:
    """Where the two agree, the model's claim stays, since it counts as stated. Where they differ, the LLM's does."""
    inferred: dict[int, list[Claim]] = defaultdict(list)
    for claim in (claim for claim in claims if claim.authority == Authority.INFERRED):
        inferred[claim.lines[0]].append(claim)
    own = [claim for claim in claims if claim.rule == "model" and claim.lines[0] in inferred and not claim.only_ends]
    agreed = [(one, other) for one in own for other in inferred[one.lines[0]] if _agree(one, other)]
    matched = {id(claim) for pair in agreed for claim in pair}
    dropped = {id(one if one.is_weak else other) for one, other in agreed}
    for one in (claim for claim in own if id(claim) not in matched and claim.confidence < _SURE):
        if any(id(other) not in matched and _in_common(one, other) >= 2 for other in inferred[one.lines[0]]):
            dropped.add(id(one))
    return (claim for claim in claims if id(claim) not in dropped)


def _agree(one: Claim, other: Claim) -> bool:
    return _in_common(one, other) == 3 and one.stance == other.stance


def _in_common(one: Claim, other: Claim) -> int:
    """Of the subject, the predicate and the object. A name may be cut shorter."""
    names = (one.subject, other.subject), (one.object, other.object)
    alike = sum(a == b or bool(find_name(a, b) or find_name(b, a)) for a, b in names)
    return alike + ((one.unsure or one.predicate) == other.predicate)
