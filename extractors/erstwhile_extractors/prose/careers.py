"""Ends what a biography leaves open: a post gives way to the next, and nothing outlasts a life."""

from msgspec.structs import replace

from erstwhile_extractors.lexicon.words import words_in
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.prose.portrait import Portrait
from erstwhile_graph.model import Claim, Stance
from erstwhile_graph.times import When, start_of

_OF_A_LIFE = ("led_by", "lives_in", "married_to", "member_of", "role", "works_at")
_SUPERSEDED_ANYWAY = ("lives_in", "married_to", "works_at")


def close_careers(claims: Claims, portrait: Portrait) -> None:
    """Ends the open claims of a person's page at the start of their next post, or at their death."""
    if not portrait.surname:
        return
    person = claims.note.name
    told = {
        index: claim
        for index, claim in enumerate(claims.found)
        if claim.extractor == "prose" and claim.predicate in _OF_A_LIFE and person in (claim.subject, claim.object)
    }
    steps = [
        (c.valid_from, _series(c, portrait), _tie(c, person))
        for c in told.values()
        if c.valid_from and c.stance != Stance.ENDED
    ]
    for index, claim in told.items():
        series = _series(claim, portrait)
        if claim.stance == Stance.ENDED and claim.valid_to and series == "club":
            # Otherwise it would reach back to their birth.
            claims.found[index] = replace(claim, reference_time=claim.valid_to)
        elif claim.stance == Stance.HOLDS and claim.valid_from and not claim.valid_to and not _is_said_to_last(claim):
            rivals = [when for when, kind, tie in steps if series and kind == series and tie != _tie(claim, person)]
            successor = _first_after(claim.valid_from, rivals)
            if (end := successor or portrait.died) and not (successor and claim.predicate in _SUPERSEDED_ANYWAY):
                claims.found[index] = replace(claim, valid_to=end, past=True)


def _first_after(start: When, others: list[When]) -> When | None:
    return min((when for when in others if start_of(when) > start_of(start)), key=start_of, default=None)


def _is_said_to_last(claim: Claim) -> bool:
    return f"since {claim.valid_from}" in claim.quote


def _series(claim: Claim, portrait: Portrait) -> str:
    """Of ties of one kind, the later takes the place of the earlier."""
    if claim.predicate in _SUPERSEDED_ANYWAY:
        return claim.predicate
    if portrait.is_sporting:
        return "" if "national" in words_in(f"{claim.subject} {claim.object}") else "club"
    if claim.predicate == "member_of":
        return "party" if "party" in words_in(claim.object) else ""
    return "post"


def _tie(claim: Claim, person: str) -> str:
    return claim.qualifier or (claim.object if claim.subject == person else claim.subject)
