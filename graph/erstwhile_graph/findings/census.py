"""Every entity that the notes name as they stand, and the facts between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from erstwhile_graph.names import ME, WE
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Source
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.survey import ClaimNotes, Survey


@dataclass(slots=True)
class Named:
    """An entity, with its pages, its spellings and the subjects whose facts name it."""

    key: str
    pages: tuple[int, ...] = ()
    spellings: dict[str, int] = field(default_factory=dict)  # and how often each is used
    subjects: list[str] = field(default_factory=list)  # of its facts, in both directions

    @property
    def name(self) -> str:
        return max(sorted(self.spellings), key=self.spellings.__getitem__)


def is_stated(source: Source) -> bool:
    """Whether a source says that its fact holds, in a line that is still in its note and is not a decision."""
    return source.says == "holds" and not source.removed_at and source.extractor != "decisions"


class Census:
    """The entities of a view and the pairs that facts join. It keeps no fact, which could take gigabytes."""

    def __init__(self, view: View) -> None:
        self.view, self.survey = view, Survey(view.db, view.filter)
        self.claim_notes = ClaimNotes(self.survey)
        self.entities: dict[str, Named] = {}
        self.joined: list[tuple[str, str]] = []  # the ends of each fact whose object is a name
        for tracked in self.survey.standing_pages():
            self._count(view.linker.entity(tracked.claim.subject), tracked.claim.subject).pages += (tracked.note,)
        for subject in view.subjects():
            for fact in self._facts_of(subject):
                for entity, name in self._ends(fact):
                    if (named := self._count(entity, name)).subjects[-1:] != [subject]:
                        named.subjects.append(subject)
                if fact.named:
                    other = self.entities.get(fact.object)
                    self.joined.append((subject, other.key if other else fact.object))  # one copy of each key
        for nobody in (ME, WE, ""):
            self.entities.pop(nobody, None)

    def facts(self, entity: str) -> list[ResolvedFact]:
        """The facts of which an entity is the subject or the object."""
        around = (fact for subject in self.entities[entity].subjects for fact in self._facts_of(subject))
        return [fact for fact in around for end, _ in self._ends(fact) if end == entity]

    def _facts_of(self, subject: str) -> Iterator[ResolvedFact]:
        return (fact for fact in self.view.read(subject).facts if not fact.echo and self.claim_notes.of(fact.rows))

    def _ends(self, fact: ResolvedFact) -> list[tuple[str, str]]:
        has_entity = fact.named and not self.view.vocabulary.named(fact.predicate).object.is_literal
        subject, value = (fact.subject, fact.subject_name), (fact.object, fact.object_name)
        return [subject, value] if has_entity else [subject]

    def _count(self, entity: str, spelling: str) -> Named:
        named = self.entities.get(entity) or self.entities.setdefault(entity, Named(entity))
        named.spellings[spelling] = named.spellings.get(spelling, 0) + 1
        return named
