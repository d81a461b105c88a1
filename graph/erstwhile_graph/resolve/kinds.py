"""Settles what one note could not: what kind of thing a name is, which only the rest of the vault shows."""

from erstwhile_graph.link import Linker
from erstwhile_graph.model import Claim, Stance
from erstwhile_graph.predicates import EntityType
from erstwhile_graph.resolve.evidence import Evidence, sort_key

# What "joined X" or "moved to X" says, by the type of X's page. Nothing at all, if X is a person.
_BY_TYPE = {"team": "member_of", "project": "member_of", "company": "works_at", "person": None, "service": None}
_GUESSED = ("works_at", "lives_in")

_ALSO_STORED_AS = {"located_in": ("lives_in",), "member_of": _GUESSED, "works_at": _GUESSED}
SETTLED_BY_OTHERS = {*_GUESSED, *_ALSO_STORED_AS}


def stored_as(predicate: str) -> tuple[str, ...]:
    """The predicates that the claims behind a fact may have."""
    return predicate, *_ALSO_STORED_AS.get(predicate, ())


def predicate_of(claim: Claim, entity: str, evidence: list[Evidence], linker: Linker) -> str | None:
    """The predicate that a claim from prose turns out to have, or None if it says nothing.

    "Joined X" gives `works_at` if X is a company, and `member_of` if X is a team.
    """
    if claim.extractor != "prose" or claim.predicate not in _GUESSED:
        return claim.predicate
    if claim.unsure and _whereabouts(entity, evidence, claim.unsure, linker) == "located_in":
        return "located_in"
    group = linker.object_of(claim)
    memberships = (each for each in evidence if each.claim.predicate == "member_of" and not each.claim.only_ends)
    if any(each.value == group for each in memberships):
        return "member_of" if claim.valid_from or claim.stance == Stance.ENDED else claim.predicate  # "joined", "left"
    other = linker.entity(claim.object, may_be_person=True)
    kind = "person" if linker.is_person(other) else (linker.page_type(other) or "").casefold()
    return _BY_TYPE.get(kind, claim.predicate)


def _whereabouts(entity: str, evidence: list[Evidence], likelier: str, linker: Linker) -> str:
    """A person lives in a place, and a firm is located there."""
    entity_types = {linker.vocabulary.named(each.claim.predicate).subject for each in evidence if not each.claim.unsure}
    if EntityType.PERSON in entity_types or linker.is_person(entity):
        return "lives_in"
    return "located_in" if EntityType.THING in entity_types else likelier


def join_short_team_names(evidence: list[Evidence]) -> None:
    """Makes "Payments" and "Payments team" one value, so that one does not replace the other."""
    if len(evidence) < 2:
        return
    teams = sorted((each for each in evidence if "team" in each.value.split()), key=sort_key)
    full_names = {each.value: each.value_name for each in teams}
    for piece in evidence if full_names else ():
        if same := full_names.keys() & (f"{piece.value} team", f"team {piece.value}"):
            value = min(same)
            piece.value, piece.value_name = value, full_names[value]


def take_team_names_from(higher: list[Evidence], evidence: list[Evidence]) -> None:
    """Does the same between ranks, where the spelling of the higher rank stays."""
    values = {each.value for each in higher}
    spellings = {_without_team(each.value): each for each in sorted(higher, key=sort_key)}
    for piece in evidence:
        if piece.value not in values and (same := spellings.get(_without_team(piece.value))):
            piece.value, piece.value_name = same.value, same.value_name


def _without_team(value: str) -> str:
    return value.removesuffix(" team").removeprefix("team ")
