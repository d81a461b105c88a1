"""The predicates of one vault: the built-in ones, and what its settings add to them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from erstwhile_graph.names import snake_case
from erstwhile_graph.predicates import BUILT_IN, EntityType, Predicate, predicate_labelled

CueAspect: TypeAlias = Literal["state", "start", "end"]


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

    @cached_property
    def known(self) -> dict[str, Predicate]:
        """All but the open predicates, by name."""
        return BUILT_IN | {predicate.name: predicate for predicate in self.declared}

    @cached_property
    def naming_entities(self) -> list[str]:
        """The known predicates whose object is an entity."""
        return [p.name for p in self.known.values() if not p.object.is_literal and p.object != EntityType.VALUE]

    def named(self, name: str) -> Predicate:
        return self.known.get(name) or Predicate(name)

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
