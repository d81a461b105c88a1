"""Settles what one note could not: what kind of thing a name is, which only the rest of the vault shows."""

from collections import defaultdict

from msgspec.structs import replace

from erstwhile_graph.link import Linker
from erstwhile_graph.model import ASSERTING, Authority, Stance
from erstwhile_graph.predicates import SUCCEEDS, EntityType
from erstwhile_graph.resolve.evidence import Evidence, sort_key
from erstwhile_graph.times import start_of

# What "joined X" or "moved to X" says, by the type of X's page. Nothing at all, if X is a person.
_BY_TYPE = {"team": "member_of", "project": "member_of", "company": "works_at", "person": None, "service": None}
_GUESSED = ("works_at", "lives_in")

# What is taken over, or moved from, may be read as either of two predicates.
_TWINS = {"owned_by": "led_by", "led_by": "owned_by", "uses": "runs_on", "runs_on": "uses"}

_ALSO_STORED_AS: dict[str, tuple[str, ...]] = {
    "located_in": ("lives_in",),
    "member_of": _GUESSED,
    "works_at": _GUESSED,
    "role": (SUCCEEDS,),
    **{name: (twin,) for name, twin in _TWINS.items()},
}
SETTLED_BY_OTHERS = {*_GUESSED, *_ALSO_STORED_AS}


def stored_as(predicate: str) -> tuple[str, ...]:
    """The predicates that the claims behind a fact may have."""
    return predicate, *_ALSO_STORED_AS.get(predicate, ())


def predicate_of(piece: Evidence, entity: str, evidence: list[Evidence], linker: Linker) -> str | None:
    """The predicate that a claim from prose turns out to have, or None if it says nothing.

    "Joined X" gives `works_at` if X is a company, and `member_of` if X is a team.
    """
    claim = piece.claim
    if claim.extractor != "prose" or claim.predicate not in _GUESSED:
        return claim.predicate
    if claim.unsure and _whereabouts(entity, evidence, claim.unsure, linker) == "located_in":
        return "located_in"
    group = piece.value
    memberships = (each for each in evidence if each.claim.predicate == "member_of" and not each.claim.only_ends)
    if any(each.value == group for each in memberships):
        return "member_of" if claim.valid_from or claim.stance == Stance.ENDED else claim.predicate  # "joined", "left"
    other = linker.entity(claim.object, may_be_person=True)
    kind = "person" if linker.is_person(other) else (linker.page_type(other) or "").casefold()
    return _BY_TYPE.get(kind, claim.predicate)


def follow_handovers(evidence: list[Evidence]) -> None:
    """Whoever takes a thing over from its lead is its lead, though the words may as well tell of its owner."""
    stated = (each for each in evidence if each.rank >= Authority.STATED and not each.claim.only_ends)
    twins = [each for each in stated if each.claim.predicate in _TWINS]
    held_as: dict[str, set[str]] = defaultdict(set)
    for piece in (each for each in twins if each.claim.stance in ASSERTING):
        held_as[piece.value].add(piece.claim.predicate)
    misread = {
        (each.statement, each.claim.predicate)
        for each in twins
        if each.claim.stance == Stance.ENDED and each.claim.rule == "model"
        if held_as[each.value] == {_TWINS[each.claim.predicate]}
    }
    for piece in (e for e in evidence if (e.statement, e.claim.predicate) in misread and not e.claim.only_ends):
        piece.claim = replace(piece.claim, predicate=_TWINS[piece.claim.predicate])


def date_supersessions(evidence: list[Evidence], linker: Linker) -> None:
    """A record was not superseded before its successor was written, whatever its own date."""
    for link in (each for each in evidence if each.claim.predicate == "replaced_by" and not each.has_start):
        when = link.claim.editable and linker.page_date(link.value)
        if when and (link.unknown_age or link.begins < start_of(when)):
            statuses = (e for e in evidence if e.statement == (link.tracked.note, "superseded") and not e.has_start)
            for piece in (link, *statuses):
                piece.begins, piece.has_start, piece.undated = start_of(when), True, False
                piece.claim = replace(piece.claim, valid_from=when, implied=True)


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
