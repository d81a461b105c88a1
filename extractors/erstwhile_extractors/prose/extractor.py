"""Runs the prose rules over a note's passages."""

import re
from collections.abc import Iterator
from dataclasses import replace

from erstwhile_extractors.dates.periods import Period
from erstwhile_extractors.fields.decision_records import RecordStatus
from erstwhile_extractors.lexicon.words import word_set
from erstwhile_extractors.markdown.blocks import Block
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import Mood
from erstwhile_extractors.note.validity import split_validity
from erstwhile_extractors.prose.careers import close_careers
from erstwhile_extractors.prose.grammar.foreign import is_foreign
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_extractors.prose.grammar.tokens import Sentence, sentences_of
from erstwhile_extractors.prose.lists.extractor import read_lists
from erstwhile_extractors.prose.lists.lead_ins import completed_lead_in
from erstwhile_extractors.prose.names.page_subject import writer_of
from erstwhile_extractors.prose.names.pronouns import Mentions
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.names.speakers import read_speaker
from erstwhile_extractors.prose.screening import has_cue, mood_of_label, told_as_true
from erstwhile_extractors.prose.sentences import SentenceReader
from erstwhile_extractors.prose.statements import Clause
from erstwhile_extractors.prose.vocabulary.technologies import is_technology
from erstwhile_extractors.prose.writer import SentenceWriter

_NUMBERING = re.compile(r"(?:AD[DR][- ]?)?\d+[.:]? +(?:[-–—] +)?", re.IGNORECASE)
_REMEMBERED_SENTENCES = 3
_LOOKED_AHEAD = 60  # passages
_MET = word_set("with met saw called asked told visited emailed")
_MODALS = word_set("could hope hopes might must propose proposes should want wants would")
_SPOKE = word_set("said says told thinks asked called mentioned wants suggested")


def read_prose(claims: Claims, passages: list[Passage], outline: list[Passage], english: English) -> None:
    """Adds the claims of a note's sentences and lists. `passages` are what the fields left of the `outline`.

    Raises `ModelMissingError` at the first sentence that needs the English model, if that is not there.
    """
    reader = _ProseReader(claims, passages, english)
    reader.read()
    if reader.record.is_undecided:
        outline = [replace(p, setting=replace(p.setting, mood=reader.record.mood_of(p))) for p in outline]
    read_lists(reader.referents, outline)
    close_careers(claims, reader.referents.portrait)


class _ProseReader:
    def __init__(self, claims: Claims, passages: list[Passage], english: English) -> None:
        self.claims, self.note, self.passages, self.english = claims, claims.note, passages, english
        self.referents = Referents(claims, passages, english)
        self.record = RecordStatus(claims, passages)
        self.referents.keeps_decisions = self.record.is_a_record or self.note.kind != NoteKind.PAGE
        self.writer = writer_of(claims)
        self.last_in: dict[Block, list[Mentions]] = {}
        self.reached = 0  # among the passages

    def read(self) -> None:
        pronouns, previous = self.referents.pronouns, None
        self.english.begin_note(self._upcoming)
        for place, passage in enumerate(self.passages):
            block, self.reached = passage.block, place
            if block is not previous:
                # A pronoun looks back to the item that it stands under, or else to what came just before.
                under_parent = block.parent is not None and (previous is None or previous.parent is not block.parent)
                earlier = self.last_in.get(block.parent, []) if under_parent and block.parent else pronouns.earlier
                pronouns.earlier = [] if block.kind == "heading" else [replace(m, same_block=False) for m in earlier]
            self._read_passage(passage)
            self.last_in[block], previous = pronouns.earlier, block

    def _upcoming(self) -> Iterator[tuple[str, ...]]:
        for passage in self.passages[self.reached : self.reached + _LOOKED_AHEAD]:
            if passage.block.kind != "heading" and passage.setting.mood != Mood.HEDGED:
                sentences = sentences_of(passage.text, self.english)
                yield from (s.masked for s in sentences if has_cue(s, self.referents.grammar) and told_as_true(s))

    def _read_passage(self, passage: Passage) -> None:
        referents, pronouns, setting = self.referents, self.referents.pronouns, passage.setting
        referents.topic = setting.topic or (None if setting.adrift else self.note.topic)
        if referents.portrait.tells_a_story and not setting.topic_is_marked:
            referents.topic = self.note.name
        referents.topic_is_labelled, referents.in_dated_entry = False, setting.reference_time is not None
        referents.topic_is_sure = setting.topic_is_marked
        referents.speaker = None if passage.block.quoted == "quote" else self.writer
        mood, (text, validity) = self.record.mood_of(passage), split_validity(passage, self.note)
        if spoken := read_speaker(text, referents):
            referents.speaker, text = spoken
        is_heading = passage.block.kind == "heading"
        if is_heading and self.record.is_an_accepted_record and passage.line == self.note.blocks[0].line:
            numbering = _NUMBERING.match(text.plain)  # the title of an accepted record is its decision
            text, mood, is_heading = text.cut(numbering.end() if numbering else 0), Mood.DECIDED, False
        if completed := completed_lead_in(passage):
            for sentence in sentences_of(completed.text, self.english):
                self._read_sentence(passage, sentence, mood, Period(), completed.item)
        for sentence in sentences_of(text, self.english):
            if is_heading or validity is None:
                pronouns.current = Mentions(sentence)
                reason = "heading" if is_heading else "not yet"
                self.claims.remark(passage.lines, reason, "It states nothing by itself.")
            else:
                mood = self._read_sentence(passage, sentence, mood, validity)
            self._notice_company(sentence)
            pronouns.earlier = [*filter(None, [pronouns.current]), *pronouns.earlier][:_REMEMBERED_SENTENCES]

    def _read_sentence(
        self, passage: Passage, sentence: Sentence, mood: Mood, validity: Period, item: str = ""
    ) -> Mood:
        """Gives the mood of what follows. With an `item`, only what bears on that name counts."""
        referents, pronouns = self.referents, self.referents.pronouns
        current = pronouns.current = Mentions(sentence)
        pronouns.position, referents.doubts, referents.is_decided = 0, [], mood == Mood.DECIDED
        start, end = sentence[0].start, sentence[len(sentence) - 1].end
        lines = passage.lines if item else (passage.line_at(start), passage.line_at(end))
        if obstacle := _obstacle(sentence, mood, referents):
            if not item:
                self.claims.remark(lines, *obstacle)
            return max(mood, mood_of_label(sentence))
        words = passage.text.plain if item else sentence.source.plain[start:end]
        writer = SentenceWriter(self.claims, referents.portrait, passage.setting, sentence, lines, words, validity)
        reader, trusted, matched = SentenceReader(sentence, referents, mood), told_as_true(sentence), False
        for clause in reader.clauses():
            current.note(clause)
            is_relevant = not item or _bears_on(clause, item)
            if clause.end <= trusted and is_relevant:
                matched = True
                told = replace(clause, rule="list under a lead-in", found_by="name", cue=None) if item else clause
                writer.write(told, reader.mood)
        if not matched and not item:
            self.claims.remark(lines, *_why_unmatched(reader, trusted))
        return reader.mood

    def _notice_company(self, sentence: Sentence) -> None:
        """After "lunch with [[Ana Ruiz]]", another note's "Ana" has someone to stand for."""
        for index, token in enumerate(sentence.tokens):
            before, after = sentence[index - 1].word, sentence[index + 1].word
            socially = (before in _MET and self.note.kind != NoteKind.PAGE) or after in _SPOKE
            if token.target and socially and self.referents.people.is_someone(token.target):
                self.claims.name_person(token.target, "prose")


def _bears_on(clause: Clause, item: str) -> bool:
    """A list under "Atlas needs:" or "The ticket is approved by:" is seldom one of values."""
    own = [statement.predicate for statement in clause.statements if item in (statement.subject, statement.object)]
    is_a_need = "depends_on" in own and " " in item and not is_technology(item)
    is_a_value = bool(own) and "works_at" not in own and "status" not in own and not is_a_need
    return is_a_value and "attribute" not in clause.rule and clause.found_by != "parser"


def _obstacle(sentence: Sentence, mood: Mood, referents: Referents) -> tuple[str, str] | None:
    """Why a sentence is not worth reading."""
    if mood == Mood.HEDGED:
        return "hedged", "It stands under an option, an example, a question or a proposal."
    if sentence.is_question:
        return "question", "A question states nothing."
    is_dated = referents.portrait.tells_a_story and any(token.time for token in sentence.tokens)
    has_a_cue = is_dated or has_cue(sentence, referents.grammar)
    if (has_a_cue or referents.claims.explaining) and is_foreign(sentence):
        return "not English", "The prose rules read only English. Fields work in any language."
    if not has_a_cue:
        return "no cue", "It has no word that states a fact."
    return None if told_as_true(sentence) else ("hedged", "It is told as doubtful, or as an example.")


def _why_unmatched(reader: SentenceReader, trusted: int) -> tuple[str, str]:
    is_unreal = any(token.word in _MODALS for token in reader.sentence.tokens)
    if reader.mood == Mood.HEDGED or trusted < len(reader.sentence) or is_unreal:
        return "hedged", "It is told as doubtful, as a wish or as an option."
    if reader.referents.doubts:
        return "ambiguous name", reader.referents.doubts[0]
    return "no match", "No rule fits it: it names no subject and value that are sure, or is an order."
