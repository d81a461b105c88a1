"""What stands in brackets after a name: "Ana Ruiz (Acme)", "Atlas (owned by the Search team)"."""

from collections.abc import Iterator
from dataclasses import replace

from erstwhile_extractors.lexicon.words import are_initials_of
from erstwhile_extractors.prose.constructions.appositions import read_appositions
from erstwhile_extractors.prose.constructions.post_meanings import statements_of_post
from erstwhile_extractors.prose.constructions.posts import read_post
from erstwhile_extractors.prose.engine.clauses import ClauseReader
from erstwhile_extractors.prose.engine.verbs import is_participle
from erstwhile_extractors.prose.grammar.circumstances import Circumstances
from erstwhile_extractors.prose.grammar.phrases import read_name, read_phrase
from erstwhile_extractors.prose.grammar.tokens import Sentence
from erstwhile_extractors.prose.names.guards import GUARDS
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.statements import Clause, ProseStatement, Tense
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_graph.predicates import EntityType

_LONGEST_NAME = 5


def read_asides(sentence: Sentence, referents: Referents) -> Iterator[Clause]:
    """Yields a clause for each fact that stands in brackets."""
    for position, tokens in sentence.asides.items():
        aside = Sentence(sentence.source, sentence.english, tokens)
        anchor = _name_before(sentence, position, referents)
        found = (
            [clause]
            if anchor and (clause := _of_anchor(aside, anchor, referents))
            else read_appositions(aside, referents)
        )
        # They stand at their bracket, as far as the doubts of the sentence go.
        yield from (
            replace(clause, start=position, end=position, rule=f"{clause.rule}, in brackets") for clause in found
        )


def _name_before(sentence: Sentence, end: int, referents: Referents) -> Name | None:
    phrases = (read_phrase(sentence, start, end) for start in range(max(0, end - _LONGEST_NAME), end))
    phrase = next((p for p in phrases if p and p.end == end and (p.proper or p.determiner)), None)
    name = phrase and referents.resolve(phrase, EntityType.ANY)
    return name if name and phrase and sentence[phrase.start - 1].word not in ("of", "'s") else None


def _of_anchor(aside: Sentence, anchor: Name, referents: Referents) -> Clause | None:
    if is_participle(aside[0].text) and aside[1].word in ("by", "on", "at", "in", "with"):
        clause = ClauseReader(aside, referents).read(0, Circumstances(), (anchor.text,))
        is_a_change = clause is not None and clause.statements[0].aspect == Aspect.START
        return None if is_a_change or not referents.is_distinct(anchor) else clause
    if " " not in anchor.text or not referents.people.is_someone(anchor.text):
        return None
    if are_initials_of(aside.words(0, len(aside)), anchor.text):
        return None
    statements: list[ProseStatement] = []
    if (post := read_post(aside, 0, referents, known=True)) and post.end == len(aside):
        statements = list(statements_of_post(anchor.text, post, Aspect.STATE, referents))
    elif (
        (phrase := read_name(aside, 0))
        and phrase.end == len(aside)
        and GUARDS["company"](Name(phrase.text, phrase), referents)
    ):
        statements = [ProseStatement(anchor.text, "works_at", phrase.text, Aspect.STATE)]
    tense: Tense = "past" if referents.portrait.tells_a_story else "present"
    return Clause(statements, tense, Circumstances(), "after a name", 0, 0) if statements else None
