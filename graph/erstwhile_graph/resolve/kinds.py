"""Settles what one note could not: what kind of thing a name is, which only the rest of the vault shows."""

from erstwhile_graph.link import Linker
from erstwhile_graph.model import Claim, Stance
from erstwhile_graph.predicates import EntityType
from erstwhile_graph.resolve.evidence import Evidence

# What "joined X" or "moved to X" says, by the type of X's page. Nothing at all, if X is a person.
_BY_TYPE = {"team": "member_of", "project": "member_of", "company": "works_at", "person": None, "service": None}
_GUESSED = ("works_at", "lives_in")

_ALSO_STORED_AS = {"located_in": ("lives_in",), "member_of": _GUESSED, "works_at": _GUESSED}
SETTLED_BY_OTHERS = {*_GUESSED, *_ALSO_STORED_AS}


def stored_as(predicate: str) -> tuple[str, ...]:
    """The predicates that the claims behind a fact may have."""
    return predicate, *_ALSO_STORED_AS.get(predicate, ())


def predicate_of(claim: Claim, entity: str, all_evidence: list[Evidence], linker: Linker) -> str | None:
    if claim.extractor != "prose" or claim.predicate not in _GUESSED:
        return claim.predicate
    if claim.unsure and _whereabouts(entity, all_evidence, claim.unsure, linker) == "located_in":
        return "located_in"
    group = linker.object_of(claim)
    if any(t.claim.predicate == "member_of" and t.value == group and not t.claim.only_ends for t in all_evidence):
        return "member_of" if claim.valid_from or claim.stance == Stance.ENDED else claim.predicate  # "joined", "left"
    other = linker.entity(claim.object, may_be_person=True)
    kind = "person" if linker.is_person(other) else (linker.page_type(other) or "").casefold()
    return _BY_TYPE.get(kind, claim.predicate)


def _whereabouts(entity: str, all_evidence: list[Evidence], likelier: str, linker: Linker) -> str:
    """A person lives in a place, and a firm is located there."""
    entity_types = {linker.vocabulary.named(t.claim.predicate).subject for t in all_evidence if not t.claim.unsure}
    if EntityType.PERSON in entity_types or linker.is_person(entity):
        return "lives_in"
    return "located_in" if EntityType.THING in entity_types else likelier


def join_short_team_names(all_evidence: list[Evidence]) -> None:
    """As values of one predicate, "Payments" and "Payments team" are no handover."""
    if len(all_evidence) < 2:
        return
    teams = sorted((t for t in all_evidence if "team" in t.value.split()), key=lambda t: t.order)
    full_names = {t.value: t.value_name for t in teams}
    for evidence in all_evidence if full_names else ():
        if same := full_names.keys() & (f"{evidence.value} team", f"team {evidence.value}"):
            value = min(same)
            evidence.value, evidence.value_name = value, full_names[value]


def take_team_names_from(higher: list[Evidence], all_evidence: list[Evidence]) -> None:
    """The same between ranks, where it is the higher spelling that stays."""
    values = {t.value for t in higher}
    spellings = {_without_team(t.value): t for t in sorted(higher, key=lambda t: t.order)}
    for evidence in all_evidence:
        if evidence.value not in values and (same := spellings.get(_without_team(evidence.value))):
            evidence.value, evidence.value_name = same.value, same.value_name


def _without_team(value: str) -> str:
    return value.removesuffix(" team").removeprefix("team ")
