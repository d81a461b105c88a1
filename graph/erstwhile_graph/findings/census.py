"""Every entity that the notes name as they stand, and the facts between them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from erstwhile_graph.model import Naming
from erstwhile_graph.names import ME, WE
from erstwhile_graph.queries.facts import facts_of
from erstwhile_graph.queries.view import View
from erstwhile_graph.records.sources import Source
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.survey import Survey


@dataclass(slots=True)
class Named:
    pages: list[int] = field(default_factory=list)
    notes: set[int] = field(default_factory=set)
    spellings: Counter[str] = field(default_factory=Counter)
    facts: list[ResolvedFact] = field(default_factory=list)  # in both directions

    @property
    def name(self) -> str:
        return max(sorted(self.spellings), key=self.spellings.__getitem__)


def is_stated(source: Source) -> bool:
    """By a line that is still in its note, and is not a person's decision about the fact."""
    return source.says == "holds" and not source.removed_at and source.extractor != "decisions"


class Census:
    def __init__(self, view: View) -> None:
        self.view, self.survey = view, Survey(view.db, view.filter)
        note_of: dict[int, int] = {}  # each standing claim
        entities: dict[str, Named] = defaultdict(Named)
        for row, tracked in self.survey.standing():
            note_of[row] = tracked.note
            if tracked.claim.predicate == Naming.PAGE:
                named = entities[view.linker.entity(tracked.claim.subject)]
                named.pages.append(tracked.note)
                named.notes.add(tracked.note)
                named.spellings[tracked.claim.subject] += 1
        self.facts: list[ResolvedFact] = []
        for fact in facts_of(view, view.subjects()):
            if fact.echo or not (notes := {note_of[row] for row in fact.rows if row in note_of}):
                continue
            self.facts.append(fact)
            has_entity = fact.named and not view.vocabulary.named(fact.predicate).object.is_literal
            for entity, name in [(fact.subject, fact.subject_name), (fact.object, fact.object_name)][: 1 + has_entity]:
                entities[entity].notes |= notes
                entities[entity].spellings[name] += 1
                entities[entity].facts.append(fact)
        self.entities = {entity: named for entity, named in entities.items() if entity not in (ME, WE, "")}
