"""The predicates: the built-in ones, and the vocabulary that a vault's settings make of them."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from erstwhile_graph.names import snake_case

CueAspect: TypeAlias = Literal["state", "start", "end"]


class EntityType(StrEnum):
    """What can stand at one end of a predicate."""

    PERSON = auto()
    PARTY = auto()  # a person, a team or an organisation
    GROUP = auto()  # a team, an organisation or a school
    PLACE = auto()
    THING = auto()
    TOOL = auto()
    ANY = auto()  # a thing or a person
    TASTE = auto()  # anything that can be liked, named or not
    TITLE = auto()
    STATE = auto()
    DATE = auto()
    VERSION = auto()
    VALUE = auto()  # of an open predicate

    @property
    def may_be_person(self) -> bool:
        return self in (EntityType.PERSON, EntityType.PARTY, EntityType.ANY)

    @property
    def is_literal(self) -> bool:
        return self in (EntityType.TITLE, EntityType.STATE, EntityType.DATE, EntityType.VERSION)

    @property
    def is_named(self) -> bool:
        """Whether a thing of this type is always an entity."""
        return not self.is_literal and self != EntityType.VALUE


@dataclass(frozen=True, slots=True)
class Predicate:
    """A kind of fact: the entity types that it joins, and whether several values can hold at once."""

    name: str
    subject: EntityType = EntityType.ANY
    object: EntityType = EntityType.VALUE
    many: bool = False
    symmetric: bool = False
    labels: str = ""  # field names that mean this predicate
    phrases: str = ""  # further words that a query may use for it
    declared: bool = False  # in the vault's settings


# fmt: off
BUILT_IN = {p.name: p for p in (
    Predicate("works_at", EntityType.PERSON, EntityType.GROUP,
              labels="employer company organisation organization org works_for workplace employed_by",
              phrases="joined hired_by left worked_at work"),
    Predicate("role", EntityType.PERSON, EntityType.TITLE,
              labels="title job_title position job occupation current_role",
              phrases="promoted_to became works_as served_as"),
    Predicate("reports_to", EntityType.PERSON, EntityType.PERSON,
              labels="manager boss line_manager supervisor", phrases="managed_by reported_to"),
    Predicate("member_of", EntityType.PARTY, EntityType.GROUP, many=True,
              labels="memberships membership", phrases="joined is_on played_for left member team"),
    Predicate("lives_in", EntityType.PERSON, EntityType.PLACE,
              labels="residence lives", phrases="moved_to based_in relocated relocated_to location city"),
    Predicate("studied_at", EntityType.PERSON, EntityType.GROUP, many=True,
              labels="alma_mater school university graduated_from", phrases="attended education"),
    Predicate("married_to", EntityType.PERSON, EntityType.PERSON, symmetric=True,
              labels="wife husband spouse", phrases="divorced married"),
    Predicate("prefers", EntityType.PERSON, EntityType.TASTE, many=True,
              labels="likes favourite favorite favourites favorites preferences", phrases="loves"),
    Predicate("owned_by", EntityType.THING, EntityType.PARTY,
              labels="owner owners maintainer maintainers maintained_by acquired_by owning_team",
              phrases="took_over handed_to owns ownership"),
    Predicate("led_by", EntityType.THING, EntityType.PERSON,
              labels="lead leads leader chair chairs chairman chairwoman chairperson head ceo "
                     "team_lead project_lead tech_lead",
              phrases="runs run_by"),
    Predicate("assigned_to", EntityType.THING, EntityType.PARTY,
              labels="assignee assignees assigned", phrases="picked_up"),
    Predicate("created_by", EntityType.THING, EntityType.PARTY, many=True,
              labels="author authors creator creators founder founders founded_by written_by built_by co_founder"),
    Predicate("status", EntityType.THING, EntityType.STATE,
              phrases="state accepted deprecated paused shipped archived"),
    Predicate("due", EntityType.THING, EntityType.DATE,
              labels="deadline due_date due_by scheduled_for", phrases="slipped_to"),
    Predicate("uses", EntityType.ANY, EntityType.TOOL, many=True,
              labels="stack tech_stack technologies written_in built_with", phrases="adopted chose migrated_to"),
    Predicate("depends_on", EntityType.THING, EntityType.THING, many=True,
              labels="requires blocked_by dependencies depends"),
    Predicate("runs_on", EntityType.THING, EntityType.TOOL,
              labels="hosted_on deployed_to deployed_on hosting"),
    Predicate("located_in", EntityType.THING, EntityType.PLACE,
              labels="location headquartered_in headquarters hq head_office held_in based_in"),
    Predicate("part_of", EntityType.THING, EntityType.THING, many=True,
              labels="belongs_to component_of merged_into"),
    Predicate("version", EntityType.THING, EntityType.VERSION,
              labels="current_version", phrases="upgraded_to is_on released"),
    Predicate("replaced_by", EntityType.THING, EntityType.THING,
              labels="superseded_by superceded_by succeeded_by deprecated_in_favour_of deprecated_in_favor_of"),
)}
# fmt: on

SUCCEEDS = "succeeds"  # an open predicate, whose ends are people
_SUCCEEDS = Predicate(SUCCEEDS, EntityType.PERSON, EntityType.PERSON, many=True)
SYMMETRIC = tuple(name for name, predicate in BUILT_IN.items() if predicate.symmetric)
_BY_LABEL = {label: p for p in BUILT_IN.values() for label in (p.name, *p.labels.split())}


def predicate_labelled(label: str) -> Predicate:
    """The predicate that a field's name means: a built-in one, or else an open one of that name."""
    name = snake_case(label)
    return _BY_LABEL.get(name) or Predicate(name)


class UserCue(NamedTuple):
    """A phrase from the settings that states a predicate in prose.

    `phrase` is as written: `{subject}` or `{object}`, at least one word, and somewhere later the other one.
    """

    predicate: str
    aspect: CueAspect
    phrase: str


@dataclass(frozen=True)
class Vocabulary:
    """The predicates that a vault knows, and the labels and phrases that mean each."""

    declared: tuple[Predicate, ...] = ()  # new ones, and built-in ones as the settings leave them
    synonyms: tuple[tuple[str, str], ...] = ()  # a label in snake case, and its predicate
    cues: tuple[UserCue, ...] = ()
    own_names: tuple[tuple[str, tuple[str, ...]], ...] = ()  # `me` or `we`, with the names that the settings give it

    @cached_property
    def known(self) -> dict[str, Predicate]:
        """All but the open predicates, by name."""
        return BUILT_IN | {predicate.name: predicate for predicate in self.declared}

    @cached_property
    def naming_entities(self) -> list[str]:
        """The known predicates whose object is an entity."""
        return [p.name for p in self.known.values() if p.object.is_named]

    def named(self, name: str) -> Predicate:
        return self.known.get(name) or (_SUCCEEDS if name == SUCCEEDS else Predicate(name))

    def labelled(self, label: str) -> Predicate:
        """The predicate that a field's name means: a known one, or else an open one of that name."""
        return self.declared_as(label) or self.named(predicate_labelled(label).name)

    def declared_as(self, label: str) -> Predicate | None:
        """What the settings say that a label means, which goes before whatever else it might."""
        return self._by_own_label.get(snake_case(label))

    def labels_of(self, name: str) -> list[str]:
        own = (label for label, predicate in self.synonyms if predicate == name)
        return [name, *(label for label in self.named(name).labels.split() if not self.declared_as(label)), *own]

    def meant_by(self, words: str) -> frozenset[str]:
        """The predicates that a query's words may mean. "Joined" can mean a job or a team, so there may be several."""
        if own := self.declared_as(words):
            return frozenset({own.name})
        name = snake_case(words)
        return frozenset({name, *(p.name for p in BUILT_IN.values() if name in f"{p.labels} {p.phrases}".split())})

    @cached_property
    def _by_own_label(self) -> dict[str, Predicate]:
        new = {predicate.name: predicate for predicate in self.declared if predicate.name not in BUILT_IN}
        return new | {label: self.known[name] for label, name in self.synonyms}


DEFAULT_VOCABULARY = Vocabulary()
