"""Settles what one note could not: what kind of thing a name is, which only the rest of the vault shows."""

from erstwhile_graph.link import Linker
from erstwhile_graph.model import Claim, Stance
from erstwhile_graph.predicates import Sort
from erstwhile_graph.resolve.evidence import Testimony

# What "joined X" or "moved to X" says, by the type of X's page. Nothing at all, if X is a person.
_BY_TYPE = {"team": "member_of", "project": "member_of", "company": "works_at", "person": None, "service": None}
_GUESSED = ("works_at", "lives_in")

_ALSO_STORED_AS = {"located_in": ("lives_in",), "member_of": _GUESSED, "works_at": _GUESSED}
SETTLED_BY_OTHERS = {*_GUESSED, *_ALSO_STORED_AS}


def stored_as(predicate: str) -> tuple[str, ...]:
    """The predicates that the claims behind a fact may have."""
    return predicate, *_ALSO_STORED_AS.get(predicate, ())


def predicate_of(claim: Claim, entity: str, testimonies: list[Testimony], linker: Linker) -> str | None:
    if claim.extractor != "prose" or claim.predicate not in _GUESSED:
        return claim.predicate
    if claim.unsure and _whereabouts(entity, testimonies, claim.unsure, linker) == "located_in":
        return "located_in"
    group = linker.object_of(claim)
    if any(t.claim.predicate == "member_of" and t.value == group and not t.claim.only_ends for t in testimonies):
        return "member_of" if claim.valid_from or claim.stance == Stance.ENDED else claim.predicate  # "joined", "left"
    other = linker.entity(claim.object, may_be_person=True)
    kind = "person" if linker.is_person(other) else (linker.page_type(other) or "").casefold()
    return _BY_TYPE.get(kind, claim.predicate)


def _whereabouts(entity: str, testimonies: list[Testimony], likelier: str, linker: Linker) -> str:
    """A person lives in a place, and a firm is located there."""
    sorts = {linker.vocabulary.named(t.claim.predicate).subject for t in testimonies if not t.claim.unsure}
    if Sort.PERSON in sorts or linker.is_person(entity):
        return "lives_in"
    return "located_in" if Sort.THING in sorts else likelier


def join_short_team_names(testimonies: list[Testimony]) -> None:
    """As values of one predicate, "Payments" and "Payments team" are no handover."""
    if len(testimonies) < 2:
        return
    teams = sorted((t for t in testimonies if "team" in t.value.split()), key=lambda t: t.order)
    full_names = {t.value: t.value_name for t in teams}
    for testimony in testimonies if full_names else ():
        if same := full_names.keys() & (f"{testimony.value} team", f"team {testimony.value}"):
            value = min(same)
            testimony.value, testimony.value_name = value, full_names[value]


def take_team_names_from(higher: list[Testimony], testimonies: list[Testimony]) -> None:
    """The same between ranks, where it is the higher spelling that stays."""
    values = {t.value for t in higher}
    spellings = {_without_team(t.value): t for t in sorted(higher, key=lambda t: t.order)}
    for testimony in testimonies:
        if testimony.value not in values and (same := spellings.get(_without_team(testimony.value))):
            testimony.value, testimony.value_name = same.value, same.value_name


def _without_team(value: str) -> str:
    return value.removesuffix(" team").removeprefix("team ")
