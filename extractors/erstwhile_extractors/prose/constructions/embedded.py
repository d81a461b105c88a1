"""Cues deep inside a sentence, whose subject only the parser can find: "…before moving to Ghent in 2019"."""

from collections.abc import Iterator
from dataclasses import replace

from erstwhile_extractors.lexicon.words import GROUPS, THINGS, word_set
from erstwhile_extractors.prose.engine.clauses import ClauseReader, Subject
from erstwhile_extractors.prose.engine.matching import Match
from erstwhile_extractors.prose.engine.verbs import Verb, is_participle, verbs_at
from erstwhile_extractors.prose.grammar.circumstances import Circumstances, read_auxiliaries, skip_circumstances
from erstwhile_extractors.prose.grammar.phrases import Phrase, is_name_word, read_phrase
from erstwhile_extractors.prose.grammar.syntax import Frame, Syntax
from erstwhile_extractors.prose.names.descriptions import kind_of, read_described
from erstwhile_extractors.prose.statements import Clause, Tense
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_extractors.prose.vocabulary.inflections import VerbForm
from erstwhile_graph.predicates import EntityType

_BE = word_set("am are be been being is remained was were")
_MOST_AUXILIARIES = 5
_LASTING = word_set("always just recently since")
_FEWEST_WORDS = 5
_IN_THE_BACKGROUND = ("acl", "advcl", "pcomp", "relcl")


class EmbeddedReader:
    """Reads the clauses of a sentence whose subjects need the dependency parser."""

    def __init__(self, reader: ClauseReader) -> None:
        self.reader, self.sentence, self.referents = reader, reader.sentence, reader.referents
        self.grammar = self.referents.grammar

    def clauses(self, taken: set[int]) -> Iterator[Clause]:
        """Yields the clauses whose verbs are not yet `taken`. The parser runs only once a cue has matched."""
        for head in range(1, len(self.sentence)) if len(self.sentence) >= _FEWEST_WORDS else ():
            if head in taken or not self._may_be_cue(head) or self._follows_would(head):
                continue
            start, flags = self._auxiliaries_of(head)
            if "not" in flags or "never" in flags or not any(map(self._fits, self._candidates(head, flags))):
                continue
            if clause := self._clause(start, head, flags):
                yield clause

    def _may_be_cue(self, head: int) -> bool:
        token = self.sentence[head]
        after_be = self.sentence[head - 1].word in _BE or self.sentence[head - 2].word in _BE
        return after_be or (token.text.islower() and token.word in self.grammar.cue_words)

    def _follows_would(self, head: int) -> bool:
        """The parser reads the "I'd" of "I'd run it" as "I had"."""
        return any(token.word == "would" for token in self.sentence.tokens[max(0, head - 2) : head])

    def _auxiliaries_of(self, head: int) -> tuple[int, Circumstances]:
        sentence = self.sentence
        if sentence[head - 1].word == "being":
            return head - 1, Circumstances(flags=frozenset({"be"}))
        for start in range(max(0, head - _MOST_AUXILIARIES), head):
            end, flags = read_auxiliaries(sentence, start, Circumstances())
            if end == head:
                return start, flags
        return head, Circumstances()

    def _candidates(self, head: int, flags: Circumstances) -> list[Verb]:
        return list(verbs_at(self.sentence, head, flags, True, self.referents)) or self._untensed(head, "past")

    def _fits(self, verb: Verb) -> bool:
        pattern = verb.pattern
        match = self.reader.matcher.match(pattern.steps, pattern.predicate, Match(verb.rest, Circumstances()))
        return match is not None and bool(match.names or match.post or match.date)

    def _untensed(self, head: int, tense: Tense) -> list[Verb]:
        forms = self.grammar.by_verb.get(self.sentence[head].word, ())
        return [
            Verb(pattern, tense, pattern.cue.aspect, head + 1)
            for pattern, form in forms
            if form in (VerbForm.ING, VerbForm.BASE) and (tense == "past" or pattern.cue.aspect == Aspect.STATE)
        ]

    def _clause(self, start: int, head: int, flags: Circumstances) -> Clause | None:
        sentence, syntax = self.sentence, Syntax(self.sentence)
        is_complement = "be" in flags and not is_participle(sentence[head].word) and sentence.tag(head) != "VBG"
        copulas = (i for i in range(head - 1, start - 1, -1) if sentence[i].word in _BE)
        node = next(copulas, head) if is_complement else head
        if not (frame := syntax.frame(node)) or not (phrases := subject_phrases_at(syntax, frame.subject)):
            return None
        self.referents.pronouns.position = phrases[0].start
        if not all(map(self._is_sure, phrases)) or not self._is_attached(syntax, frame, phrases[-1], start):
            return None
        verbs, flags = self._verbs(syntax, frame, node, head, flags)
        times = tuple(time for index in frame.dated if (time := sentence[index].time))
        is_background = syntax.roles[node] in _IN_THE_BACKGROUND
        still_holds = not _LASTING.isdisjoint(token.word for token in sentence.tokens[max(0, start - 3) : head])
        flags = replace(flags, fallback=times).flagged("vague")
        flags = flags.flagged("distant") if is_background and not still_holds else flags
        subject = Subject(phrases[0].start, phrases[-1].end, (), phrases)
        clause = self.reader.best(verbs, subject, flags)
        if clause and is_background and clause.statements[0].predicate in ("status", "prefers"):
            return None
        return clause and replace(clause, start=head, found_by="parser")

    def _is_sure(self, phrase: Phrase) -> bool:
        if phrase.head.endswith("s") and phrase.head in self.grammar.by_verb and not phrase.proper:
            return False  # the parser took a verb for a noun
        if self.sentence[phrase.start - 1].word == "," and phrase.determiner in ("my", "our"):
            return False  # it describes the name before it
        name = self.referents.resolve(phrase, EntityType.ANY)
        return name is not None and (self.referents.is_distinct(name) or phrase.head in THINGS | GROUPS)

    def _is_attached(self, syntax: Syntax, frame: Frame, subject: Phrase, start: int) -> bool:
        """The parser often hangs a participle on the wrong noun, unless it follows right after."""
        after = subject.end + (self.sentence[subject.end].word == ",")
        is_next = skip_circumstances(self.sentence, after, Circumstances())[0] >= start
        return not frame.describes or is_next or self.sentence[syntax.heads[frame.subject]].word in _BE

    def _verbs(
        self, syntax: Syntax, frame: Frame, node: int, head: int, flags: Circumstances
    ) -> tuple[list[Verb], Circumstances]:
        sentence = self.sentence
        tense, tag = syntax.tense_of(frame.tensed), sentence.tag(head)
        if sentence[syntax.heads[node]].word in ("after", "since") and syntax.roles[node] == "pcomp":
            tense = "past"
        if not flags.tense and "be" not in flags and (tag == "VBG" or sentence[head - 1].word == "to"):
            return self._untensed(head, tense), flags
        if not flags.tense and (frame.describes or "be" in flags or (tag == "VBN" and syntax.is_passive(node))):
            flags = replace(flags.flagged("be"), tense=tense)
        elif not flags.tense and tag == "VB":
            return [], flags  # it shares a "will" or a "to" with the verb before
        verbs = verbs_at(sentence, head, flags, True, self.referents)
        return [replace(verb, bare=False) for verb in verbs if not verb.elided], flags


def subject_phrases_at(syntax: Syntax, node: int) -> list[Phrase]:
    """The noun phrase at a node of the tree, and those joined to it by "and". Empty if any is unclear."""
    phrases = [_phrase_at(syntax, member) for member in syntax.conjuncts(node) or ()]
    return [phrase for phrase in phrases if phrase] if all(phrases) else []


def _phrase_at(syntax: Syntax, node: int) -> Phrase | None:
    sentence = syntax.sentence
    names = [child for child in syntax.children(node, "appos") if is_name_word(sentence, child)]
    if names and kind_of(sentence[node].text):
        node = names[0]
    start = syntax.start_of_phrase(node)
    whole = read_phrase(sentence, start)
    if whole and whole.end > node and (whole.proper or whole.pronoun):
        is_part = sentence[whole.end].word == "for" and not whole.pronoun and sentence.english.is_plain(whole.text)
        return None if is_part or sentence[whole.end].word in ("'s", "of") else whole
    if sentence[skip_circumstances(sentence, node + 1, Circumstances())[0]].word == "of":
        return None
    described, plain = read_described(sentence, start, node + 1), read_phrase(sentence, start, node + 1)
    if described and described.end == node + 1 and described.kind:
        return described
    is_definite = plain is not None and (plain.determiner in ("the", "this", "our") or plain.proper or plain.name_part)
    return plain if plain and is_definite and plain.end == node + 1 else None
