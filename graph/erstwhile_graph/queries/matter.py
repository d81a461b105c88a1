"""Finds the facts that a question in plain words asks for, by the names and the matter in it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from erstwhile_graph.gazetteer.lookup import is_office
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.queries.facts import facts_naming, facts_of, holders_of
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact, Window
from erstwhile_graph.search.scoring import STOP_WORDS, Question, Scorer

_WORD = re.compile(r"[^\s,;:?!\"“”()\[\]]+")
_EDGES = re.compile(r"^['‘`]|(?:['’]s|['’`.])$")
_PRONOUNS = {"i": ME, "me": ME, "my": ME, "we": WE, "our": WE, "us": WE}
_WANTS_PROSE = re.compile(r"(?i)\W*(?:why|how (?!much|many|long|old|big))")
_LONGEST_NAME, _MOST_WORDS = 6, 40
_MOST_COMPARED = 200  # facts of one slot, by their quotes
_ENOUGH, _PLENTY = 0.5, 0.65  # of the question's words, by their rarity

# What questions say for a predicate, beside its labels and phrases.
_ASKED_AS = {
    "works_at": "employed",
    "role": "office",
    "member_of": "seat sit belong",
    "prefers": "favour favor",
    "owned_by": "responsible look_after charge",
    "led_by": "charge manage",
    "created_by": "start make invent come_up",
    "status": "happen around alive",
    "uses": "stack",
    "runs_on": "run host deploy",
    "replaced_by": "replace take_over",
    "version": "release",
}
# What a question means that has a name and no matter: "who is on the board", "where is Ana".
_BY_FIRST_WORD = {"who": ("role", "member_of"), "where": ("lives_in", "located_in", "runs_on"), "when": ("due",)}


class Slot(NamedTuple):
    """The facts of one name and one predicate."""

    facts: list[ResolvedFact]  # that answer
    history: list[ResolvedFact]  # of any time
    is_reversed: bool  # the name is their object
    fit: float


def slots_asked(show: Presenter, scorer: Scorer, period: Window | None) -> list[Slot]:
    """The one or two slots that fit a question best, with their facts in `period`, or else of any time."""
    view, text = show.view, scorer.question.text
    if _WANTS_PROSE.match(text):
        return []
    slots = []
    for name, entities in _names_in(view, text):
        is_a_pronoun = name in (ME, WE)
        incoming = holders_of(view, name) if is_office(name) else facts_naming(view, name)
        for is_reversed, facts in ((False, facts_of(view, entities)), (True, incoming)):
            by_predicate = defaultdict(list)
            for fact in facts:
                by_predicate[fact.predicate].append(fact)
            for predicate, history in by_predicate.items():
                matter = _matter(view, predicate, scorer.question, name)
                if matter or (_goes_without_saying(predicate, scorer, name, is_reversed) and not is_a_pronoun):
                    slots.append(_slot(show, scorer, f"{name} {matter}", history, is_reversed, period))
    slots = sorted((slot for slot in slots if slot.facts and slot.fit >= _ENOUGH), key=lambda slot: -slot.fit)
    best = [slot for slot in slots if slot.fit >= slots[0].fit - 0.01]
    return list({frozenset(fact.id for fact in slot.facts): slot for slot in best}.values())[:2]


def _names_in(view: View, text: str) -> Iterator[tuple[str, list[str]]]:
    """Each run of words that the notes know as a name or a value, unless it is part of a longer one."""
    words = [_EDGES.sub("", word) for word in _WORD.findall(text)[:_MOST_WORDS]]
    for pronoun in dict.fromkeys(filter(None, (_PRONOUNS.get(re.split("['’]", word.lower())[0]) for word in words))):
        yield pronoun, view.meant_by(pronoun)
    reached = 0
    for start, first in enumerate(words):
        for end in range(min(start + _LONGEST_NAME, len(words)), max(start, reached), -1):
            name = " ".join(words[start:end])
            if not name or first.lower() in STOP_WORDS or words[end - 1].lower() in STOP_WORDS:
                continue
            entities = view.meant_by(name)
            if (
                is_office(name)
                or entities != [name_key(name)]
                or view.linker.display(entities[0])
                or view.claims.states_of(entities[0])
            ):
                yield name, entities
                reached = end if end - start > 1 and name.istitle() else reached


def _matter(view: View, predicate: str, question: Question, name: str) -> str:
    """The question's words for a predicate, if it has any beside the name."""
    asked, known = set(question.terms) - set(Question.of(name).terms), view.vocabulary.named(predicate)
    labels = (*view.vocabulary.labels_of(predicate), *known.phrases.split(), *_ASKED_AS.get(predicate, "").split())
    return " ".join(label for label in labels if (terms := Question.of(label).terms) and asked.issuperset(terms))


def _goes_without_saying(predicate: str, scorer: Scorer, name: str, is_reversed: bool) -> bool:
    if predicate == "role" and is_reversed:  # the title is the matter
        return True
    first = re.match(r"\W*(\w*)", scorer.question.text.lower())
    return predicate in _BY_FIRST_WORD.get(first[1] if first else "", ()) and scorer.worth(name) > _PLENTY


def _slot(
    show: Presenter, scorer: Scorer, said: str, history: list[ResolvedFact], is_reversed: bool, period: Window | None
) -> Slot:
    """Where the name and the matter leave much of the question, its other words choose among the values."""
    facts = [f for f in history if not period or (f.window[0] < period[1] and period[0] < f.window[1])]
    if period and not facts:
        facts = sorted((f for f in history if f.valid_to and f.window[1] <= period[0]), key=lambda f: f.window[1])[-1:]
    facts = sorted(facts, key=lambda fact: fact.window[0])[-_MOST_COMPARED:]
    placed = show.fetch(row for fact in facts for row in fact.rows[-5:])

    def fit(fact: ResolvedFact) -> float:
        names = f"{said} {fact.subject_name} {fact.object_name} {fact.qualifier}"
        quoted = (scorer.worth(f"{names} {placed[row].tracked.claim.quote}") for row in fact.rows[-5:] if row in placed)
        return (scorer.worth(names) + max(quoted, default=0)) / 2

    fits = {fact.id: fit(fact) for fact in facts}
    best = max(fits.values(), default=0)
    if scorer.worth(said) < _PLENTY:
        facts = [fact for fact in facts if fits[fact.id] >= best - 0.1]
    return Slot(facts, history, is_reversed, best)
