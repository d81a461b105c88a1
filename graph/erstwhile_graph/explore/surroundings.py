"""One name and the facts around it, of which a hub gives only so many."""

from dataclasses import dataclass
from functools import cached_property

from erstwhile_graph.explore.outline import Outline
from erstwhile_graph.names import name_key, spellings_of_state, value_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.queries.entities import Subject
from erstwhile_graph.queries.facts import facts_of
from erstwhile_graph.resolve.results import ResolvedFact


@dataclass
class Surroundings(Subject):
    """A `Subject` that reads the facts of only `most` of the subjects that name it."""

    most: int  # of the subjects that name it

    @cached_property
    def pages(self) -> list[int]:
        return self.view.claims.pages(self.view.linker.keys_of(self.entities[0]))

    @cached_property
    def incoming(self) -> list[ResolvedFact]:
        values = {value_key(self.asked), *self.entities}
        facts = facts_of(self.view, self.view.entities_for(self._subjects[: self.most]))
        return [fact for fact in facts if fact.object in values and fact.predicate not in SYMMETRIC]

    @property
    def unread(self) -> int:
        return max(0, len(self._subjects) - self.most)

    @cached_property
    def _subjects(self) -> list[str]:
        keys = {name_key(self.asked), *spellings_of_state(self.asked)}
        keys.update(key for entity in self.entities for key in self.view.linker.keys_of(entity))
        return Outline(self.view).subjects_naming(keys)
