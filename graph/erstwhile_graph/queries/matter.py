"""Finds the facts that a question in plain words asks for, by the names and the matter in it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from erstwhile_graph.gazetteer.lookup import is_office
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.queries.facts import facts_naming, facts_of, holders_of
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact, Window
from erstwhile_graph.search.scoring import STOP_WORDS, Question, Scorer

_WORD = re.compile(r"[^\s,;:?!\"“”()\[\]]+")
_EDGES = re.compile(r"^['‘`]|(?:['’]s|['’`.])$")
_PRONOUNS = {"i": ME, "me": ME, "my": ME, "we": WE, "our": WE, "us": WE}
_POSSESSIVES = {ME: "my", WE: "our"}
_VERBS = {  # of the predicates that may have the same kind of thing at both ends
    "reports_to": r"report\w* to",
    "depends_on": r"(?:depend\w* on|requir\w+|blocked by)",
    "uses": r"us(?:es?|ed|ing)",
    "runs_on": r"(?:on|to)",
    "part_of": r"(?:of|to|into)",
}
_WANTS_PROSE = re.compile(r"(?i)\W*(?:why|how (?!much|many|long|old|big))")
_LONGEST_NAME, _MOST_WORDS = 6, 40
_ENOUGH, _PLENTY = 0.45, 0.7  # of the question's words, by their rarity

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
    fit: float  # the share of the question that it accounts for

    @property
    def values(self) -> frozenset[str]:
        return frozenset(fact.subject if self.is_reversed else fact.object for fact in self.facts)

    def repeats(self, other: "Slot") -> bool:
        return self.values == other.values or self.facts == other.facts


def slots_asked(view: View, scorer: Scorer, period: Window | None) -> list[Slot]:
    """The one or two slots that fit a question best, with their facts in `period`, or else of any time."""
    text = scorer.question.text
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
                if not _fits_the_grammar(text, name, matter, predicate, is_reversed):
                    continue
                if matter or (_goes_without_saying(predicate, scorer, name, is_reversed) and not is_a_pronoun):
                    slots.append(_slot(scorer, f"{name} {matter}", history, is_reversed, period))
    slots = sorted((each for each in slots if each.facts and each.fit >= _least_fit(view, each)), key=lambda s: -s.fit)
    best = [slot for slot in slots if slot.fit >= slots[0].fit - 0.01]
    return [slot for n, slot in enumerate(best) if not any(map(slot.repeats, best[:n]))][:2]


def _least_fit(view: View, slot: Slot) -> float:
    """Of the many things that someone uses or likes, a question with further words asks for some kind."""
    is_open_ended = view.vocabulary.named(slot.facts[0].predicate).many and slot.facts[0].predicate != "member_of"
    return _PLENTY if is_open_ended else _ENOUGH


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


def _fits_the_grammar(text: str, name: str, matter: str, predicate: str, is_reversed: bool) -> bool:
    """ "Ana's sister" is not Ana, and "who reports to Tom" does not ask for his manager."""
    owner = _POSSESSIVES.get(name) or rf"{re.escape(name)}(?-i: [A-Z]\w+)*['’]s"
    owned = re.search(rf"(?i)\b{owner} (?:(?:first|former|last|main|new|old|own|previous) )?(\w+)", text)
    if owned and not set(Question.of(owned[1]).terms) <= set(Question.of(matter).terms):
        return False
    verb = _VERBS.get(predicate)
    return not verb or is_reversed == bool(re.search(rf"(?i)\b{verb} (?:the )?{re.escape(name)}", text))


def _goes_without_saying(predicate: str, scorer: Scorer, name: str, is_reversed: bool) -> bool:
    if predicate == "role" and is_reversed:  # the title is the matter
        return True
    first = re.match(r"\W*(\w*)", scorer.question.text.lower())
    return predicate in _BY_FIRST_WORD.get(first[1] if first else "", ()) and scorer.worth(name) > _PLENTY


def _slot(scorer: Scorer, said: str, history: list[ResolvedFact], is_reversed: bool, period: Window | None) -> Slot:
    """A value that the question names pushes the others out, and is given even if it has ended."""
    facts = [f for f in history if not period or (f.window[0] < period[1] and period[0] < f.window[1])]
    if period and not is_reversed:
        holding = {fact.object for fact in facts}
        ended = (fact for fact in history if fact.window[1] <= period[0] and fact.object not in holding)
        facts += [fact for fact in ended if scorer.worth(f"{said} {fact.object_name}") > scorer.worth(said) + 0.2][-1:]
    fits = [(scorer.worth(f"{said} {f.subject_name} {f.object_name} {f.qualifier}"), f) for f in facts]
    best = max((fit for fit, _ in fits), default=0)
    chosen = [fact for fit, fact in fits if fit >= best - 0.15]
    if sum(f.predicate == "role" and is_office(f.object) and not f.valid_from for f in chosen) > 2:
        chosen = []  # an office's holders with no dates are of several times
    return Slot(sorted(chosen, key=lambda fact: fact.window[0]), history, is_reversed, best)
