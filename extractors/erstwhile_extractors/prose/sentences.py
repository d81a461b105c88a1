"""Finds where the clauses of a sentence start, and skips those that depend on a wish, an order or a belief."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from erstwhile_extractors.dates.periods import PeriodPhrase
from erstwhile_extractors.fields.keys import is_discourse
from erstwhile_extractors.lexicon.words import word_set
from erstwhile_extractors.note.sections import Mood, mood_of, only_divides
from erstwhile_extractors.prose.constructions.appositions import read_appositions, read_asides
from erstwhile_extractors.prose.constructions.embedded import EmbeddedReader
from erstwhile_extractors.prose.constructions.life_events import read_life_events
from erstwhile_extractors.prose.constructions.tool_use import read_tool_use
from erstwhile_extractors.prose.engine.attributes import read_change_of_attribute, read_first_day
from erstwhile_extractors.prose.engine.clauses import Carried, ClauseReader
from erstwhile_extractors.prose.grammar.circumstances import Circumstances, read_auxiliaries, read_circumstance
from erstwhile_extractors.prose.grammar.phrases import read_phrase, starts_verb
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence
from erstwhile_extractors.prose.names.guards import GUARDS
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.screening import COPULAS
from erstwhile_extractors.prose.statements import Clause
from erstwhile_extractors.prose.vocabulary.inflections import VerbForm
from erstwhile_extractors.prose.vocabulary.lexicon import INSTRUCTIONS, OPENERS, REPORTING, UNREAL
from erstwhile_extractors.prose.vocabulary.patterns import BY_VERB, forms_of
from erstwhile_graph.names import ME
from erstwhile_graph.predicates import EntityType

_BREAKS = (";", ":", "-", "|")
_JOINERS = word_set(", and but so because then after since though although while whereas")
_SHARE_A_SUBJECT = word_set(", and but then though although whereas")
_LOOKING_AHEAD = word_set("after design future ideal new next target")
_FRONTED = word_set("at during for in on outside over")
_AGENTS = word_set("assistant ai bot model")


@dataclass(slots=True)
class SentenceReader:
    """Finds the clauses of one sentence that state facts."""

    sentence: Sentence
    referents: Referents
    mood: Mood  # a label such as "Option A:" changes it for the rest of the passage

    def clauses(self) -> Iterator[Clause]:
        sentence, start, leading = self.sentence, 0, Circumstances()
        carried: Carried = None
        verbs: set[int] = set()
        while start < len(sentence) and self.mood != Mood.HEDGED:
            end = next((i for i in range(start, len(sentence)) if _is_break(sentence, i)), len(sentence))
            found = []
            for clause in self._in_segment(start, end, leading, carried):
                found.append(clause)
                verbs.update(range(clause.start, clause.verb + 1))
                yield from (clause, *clause.parallels)
            opening, leading = self._opening(start, Circumstances())
            if found:
                carried, leading = found[-1].subjects, Circumstances()
            elif opening < end:
                leading = Circumstances()
                labelled = sentence[end].word in (":", "-") and self._take_label(start, end)
                carried = None if labelled else self._leading_name(opening) if self._lacks_subject(end + 1) else ()
            start = end + 1
        if self.mood < Mood.PLANNED:
            for clause in EmbeddedReader(ClauseReader(sentence, self.referents)).clauses(verbs):
                yield from (clause, *clause.parallels)
            yield from read_appositions(sentence, self.referents)
            yield from read_asides(sentence, self.referents)
            yield from read_tool_use(sentence, self.referents)
            yield from read_life_events(sentence, self.referents)

    def _take_label(self, start: int, end: int) -> bool:
        """`Option A:` sets the mood, `Atlas:` the topic and `Ana:` the speaker too. False if it is no label."""
        sentence, referents = self.sentence, self.referents
        label = sentence.words(start, end)
        self.mood = max(self.mood, mood_of(label))
        referents.is_decided = self.mood == Mood.DECIDED
        phrase = read_phrase(sentence, start, end)
        if label.casefold() in _AGENTS | {"user", "me", "human"}:
            self.mood = Mood.HEDGED if label.casefold() in _AGENTS else self.mood
            referents.speaker = referents.topic = ME
        elif phrase and phrase.end == end and (phrase.marked or not only_divides(label)) and not _is_discourse(label):
            if (name := referents.resolve(phrase, EntityType.ANY)) and (phrase.proper or " " in label or "-" in label):
                referents.topic, referents.topic_is_sure = name.text, referents.is_distinct(name)
                referents.topic_is_labelled = GUARDS["work"](name, referents)
                referents.speaker = name.text if referents.people.may_be_person(name.text) else referents.speaker
        elif any(token.kind == Kind.LINK for token in sentence.tokens[start:end]) or end - start > 4:
            return False
        return True

    def _opening(self, index: int, known: Circumstances) -> tuple[int, Circumstances]:
        sentence = self.sentence
        while index < len(sentence) and not _is_break(sentence, index):
            token = sentence[index]
            negates = token.word in ("not", "never", "used", "no")
            is_punctuation = token.kind == Kind.MARK and token.word not in ("'", '"')
            if not negates and (found := read_circumstance(sentence, index, known)):
                index, known = found
            elif token.word in OPENERS or is_punctuation or token.text.startswith("⟦"):
                index += 1
            elif end := sentence.after(index, "turns out") or sentence.after(index, "it turns out"):
                index = end + (sentence[end].word == "that")
            else:
                break
        return index, known

    def _in_segment(self, start: int, end: int, leading: Circumstances, carried: Carried) -> Iterator[Clause]:
        sentence, reader = self.sentence, ClauseReader(self.sentence, self.referents)
        index: int | None = start
        while index is not None and index < end:
            begun, known = self._opening(index, leading)
            is_first = not any(token.word.isalpha() or token.target for token in sentence.tokens[:index])
            self.referents.pronouns.position = 0 if is_first else begun
            clause = reader.read(begun, known, carried) or read_change_of_attribute(reader.matcher, begun, known)
            clause = clause or read_first_day(reader.matcher, begun, known)
            if clause and clause.tense == "present" and sentence[begun - 1].word == "after":
                return  # "after the review is complete"
            if clause:
                yield clause
                yield from self._relative_clauses(reader, begun, clause.end)
            if (index := self._next_start(clause.end if clause else begun, end, has_verb=bool(clause))) is None:
                return
            carried = self._subject_for(index, clause, begun)
            shares_subject = clause and carried and self._lacks_subject(index)
            leading = _handed_on(clause, known) if clause and shares_subject else Circumstances()
            if not clause and sentence[index - 1].word == "," and not self._has_verb(begun, index):
                # "After the migration, X runs on Y" may well be a plan.
                looks_ahead = any(token.word in _LOOKING_AHEAD for token in sentence.tokens[begun:index])
                leading = known.flagged("after") if looks_ahead else known
            elif clause:
                leading = replace(leading, qualifier=known.qualifier)

    def _subject_for(self, index: int, previous: Clause | None, previous_start: int) -> tuple[str, ...]:
        joiner = self.sentence[index - 1].word
        if joiner in ("who", "which"):
            return self._name_before(index - 1) if self._lacks_subject(index) else ()
        if joiner not in _SHARE_A_SUBJECT:
            return ()
        if previous is None:
            return self._leading_name(previous_start) if self._lacks_subject(index) else ()
        # In "will leave X and join Y" the second verb shares an auxiliary, which is not carried over.
        shares_more = previous.tense in ("future", "under_way") or "not" in previous.circumstances
        return () if shares_more else previous.subjects

    def _relative_clauses(self, reader: ClauseReader, start: int, end: int) -> Iterator[Clause]:
        """Those inside a subject: "Acme, which was founded by Ana, owns…"."""
        for index in range(start + 2, end):
            if self.sentence[index].word in ("who", "which") and self.sentence[index - 1].word == ",":
                yield from filter(None, [reader.read(index + 1, Circumstances(), self._name_before(index))])

    def _lacks_subject(self, index: int) -> bool:
        head, known = read_auxiliaries(self.sentence, self._opening(index, Circumstances())[0], Circumstances())
        return self.sentence[head].word in BY_VERB or "be" in known

    def _next_start(self, start: int, end: int, has_verb: bool) -> int | None:
        """`has_verb` says that a clause has just been read. None if nothing further is told as true."""
        sentence, negated, first = self.sentence, False, self.sentence[start].word
        if not has_verb and first in INSTRUCTIONS - {"note", "call"} and not starts_verb(sentence, start + 1):
            commas = (i for i in range(start, end) if sentence.after(i, ", he") or sentence.after(i, ", she"))
            return next((comma + 1 for comma in commas), None)
        for index in range(start, end):
            word = sentence[index].word
            negated |= word in ("not", "never", "nobody", "no")
            if word in REPORTING or sentence.after(index, "found out") or sentence.after(index, "note that"):
                if negated or (reported := self._reported_clause(index + (word == "found"))) is not None:
                    return None if negated else reported
            elif word == "where" and has_verb and sentence[index + 1].word in ("he", "she", "i"):
                return index + 1
            elif word in UNREAL and (index == start or not sentence[index].text.istitle()):
                return self._after_but(index, end)
            elif word in ("i", "we", "he", "she") and first in _FRONTED and not has_verb:
                return index  # "In her spare time she serves as…"
            elif self._joins_clauses(start, index, has_verb):
                return index + 1 + (word == "," and sentence[index + 1].word in ("who", "which", "where"))
        return None

    def _after_but(self, start: int, end: int) -> int | None:
        """ "We considered Kafka but chose RabbitMQ" returns to what happened."""
        sentence = self.sentence
        if not sentence[start].word.endswith("ed"):
            return None
        verbs = (i for i in range(start, end) if sentence[i - 1].word == "but")
        return next((i for i in verbs if VerbForm.PAST in forms_of(sentence[i].word)), None)

    def _joins_clauses(self, start: int, index: int, has_verb: bool) -> bool:
        word = self.sentence[index].word
        if word == "and":  # not that of "the link between Atlas and Borealis"
            return has_verb or self._has_verb(start, index)
        return word in ("who", "which") or (word in _JOINERS and (has_verb or index > start))

    def _reported_clause(self, verb: int) -> int | None:
        sentence = self.sentence
        that = next((i for i in range(verb + 1, verb + 7) if sentence[i].word in ("that", "to", ".", ",")), None)
        if that and sentence[that].word == "that":
            return that + 1
        index = verb + 1 + (sentence[verb + 1].word in ("me", "us"))
        return index if sentence[index].word not in ("to", "on", "about", "from", "by", "in", "with") else None

    def _has_verb(self, start: int, end: int) -> bool:
        sentence, cue_words = self.sentence, self.referents.grammar.cue_words
        if not any(token.word in cue_words or token.word in COPULAS for token in sentence.tokens[end:]):
            return False  # nothing that follows could give a fact
        return any(sentence[i].word in COPULAS or sentence.tag(i) in ("VBZ", "VBD", "VBP") for i in range(start, end))

    def _leading_name(self, index: int) -> tuple[str, ...]:
        """The subject of a clause that gave no fact: "Ana quit her job and joined Acme"."""
        sentence, first = self.sentence, self.sentence[index]
        if first.kind == Kind.WORD and not first.text[0].isupper() and first.word not in ("he", "she", "we"):
            return ()
        phrase = read_phrase(sentence, index)
        if not phrase or not (phrase.proper or phrase.pronoun) or not starts_verb(sentence, phrase.end):
            return ()
        name = self.referents.resolve(phrase, EntityType.ANY)
        return (name.text,) if name and sentence[phrase.end].word not in ("is", "was", "'s", "has", "will") else ()

    def _name_before(self, pronoun: int) -> tuple[str, ...]:
        sentence = self.sentence
        end = pronoun - (sentence[pronoun - 1].word == ",")
        phrases = (read_phrase(sentence, start, end) for start in range(max(0, end - 4), end))
        phrase = next((p for p in phrases if p and p.end == end and p.proper), None)
        if not phrase or sentence[phrase.start - 1].word in ("of", "from", "at", "in", "for", "on"):
            return ()  # "the owner of Atlas, who…"
        is_who = sentence[pronoun].word == "who"
        name = self.referents.resolve(phrase, EntityType.PERSON if is_who else EntityType.THING)
        if name and is_who and self.referents.english.is_plural(name.text.casefold()):
            return ()  # "the Director of Sales and Operations, who…"
        return (name.text,) if name else ()


def _handed_on(clause: Clause, opening: Circumstances) -> Circumstances:
    """What a clause's dates say of the next, where that has none of its own."""
    times = clause.circumstances.times
    if not times or clause.tense != "past":
        return Circumstances()
    if opening.times:  # "In 2019 Ana joined Acme and moved to Berlin"
        return Circumstances(fallback=opening.times)
    if times[-1].until:  # "lived in Oslo until 2020, then moved to Berlin"
        return Circumstances(fallback=(PeriodPhrase(0, 0, at=times[-1].until),))
    mention = times[-1].at or times[-1].since
    return Circumstances().flagged("vague", *(["distant"] if mention and mention.has_year else []))


def _is_break(sentence: Sentence, index: int) -> bool:
    return sentence[index].kind == Kind.MARK and sentence[index].word in _BREAKS


def _is_discourse(label: str) -> bool:
    return is_discourse(label) or label.casefold() in OPENERS or label.casefold().endswith("news")
