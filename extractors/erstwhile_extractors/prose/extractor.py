"""Runs the prose rules over a note's passages, and turns their statements into claims."""

import re
from dataclasses import replace

from erstwhile_extractors.claims import Claims
from erstwhile_extractors.dates.calendar import Lean
from erstwhile_extractors.dates.mentions import Mention
from erstwhile_extractors.dates.periods import Period, PeriodPhrase
from erstwhile_extractors.fields.frontmatter import DECISION_FOLDERS
from erstwhile_extractors.markdown.blocks import Block
from erstwhile_extractors.note import Kind
from erstwhile_extractors.outline import Passage
from erstwhile_extractors.prose.cues import Aspect
from erstwhile_extractors.prose.language import English
from erstwhile_extractors.prose.pronouns import Mentions
from erstwhile_extractors.prose.referents import Referents
from erstwhile_extractors.prose.screening import has_cue, mood_of_label, told_as_true
from erstwhile_extractors.prose.sentences import SentenceReader
from erstwhile_extractors.prose.statements import Clause, Statement, Timing, period_of_clause, timing_of
from erstwhile_extractors.prose.tokens import Sentence, sentences_of
from erstwhile_extractors.sections import Mood
from erstwhile_extractors.validity import split_validity
from erstwhile_extractors.words import word_set
from erstwhile_graph.ids import content_id
from erstwhile_graph.model import Claim, Naming, Stance
from erstwhile_graph.names import ME, name_key
from erstwhile_graph.times import When

_UNDECIDED = re.compile(
    r"proposed|draft|rejected|withdrawn|idea|rfc|open|pending|under review|in review", re.IGNORECASE
)
_RECORD_HEADING = re.compile(r"decision(?: outcome)?|consequences|considered options", re.IGNORECASE)
_CONTEXT = re.compile(r"context|background|problem|motivation", re.IGNORECASE)
_REMEMBERED_SENTENCES = 3
_MET = word_set("with met saw called asked told visited emailed")
_SPOKE = word_set("said says told thinks asked called mentioned wants suggested")


def read_prose(claims: Claims, passages: list[Passage], english: English) -> None:
    """Raises `ModelMissingError` at the first sentence that needs a model which is not there."""
    _ProseReader(claims, passages, english).read()


class _ProseReader:
    def __init__(self, claims: Claims, passages: list[Passage], english: English) -> None:
        self.claims, self.note, self.passages, self.english = claims, claims.note, passages, english
        self.referents = Referents(claims, passages, english)
        own = (
            c.object
            for c in claims.found
            if c.predicate == "status" and name_key(c.subject) == name_key(self.note.name)
        )
        self.undecided = any(_UNDECIDED.fullmatch(status) for status in own)
        headings = (passage.text.plain for passage in passages if passage.block.kind == "heading")
        self.is_record = bool(self.note.labels & DECISION_FOLDERS) or any(map(_RECORD_HEADING.fullmatch, headings))
        # In a clipped article, "I" is its author.
        authors = {c.object for c in claims.found if c.predicate == "created_by" and c.rule == "frontmatter"}
        is_clipping = bool(authors and self.note.values("url", "source", "clipped"))
        self.writer = (authors.pop() if len(authors) == 1 else None) if is_clipping else ME
        self.last_in: dict[Block, list[Mentions]] = {}

    def read(self) -> None:
        pronouns, previous = self.referents.pronouns, None
        for passage in self.passages:
            block = passage.block
            if block is not previous:
                # A pronoun looks back to the item that it stands under, or else to what came just before.
                under_parent = block.parent is not None and (previous is None or previous.parent is not block.parent)
                earlier = self.last_in.get(block.parent, []) if under_parent and block.parent else pronouns.earlier
                pronouns.earlier = [] if block.kind == "heading" else [replace(m, same_block=False) for m in earlier]
            self._read_passage(passage)
            self.last_in[block], previous = pronouns.earlier, block

    def _read_passage(self, passage: Passage) -> None:
        referents, pronouns, setting = self.referents, self.referents.pronouns, passage.setting
        referents.topic = setting.topic or (None if setting.adrift else self.note.topic)
        referents.topic_is_labelled, referents.in_dated_entry = False, setting.speaks is not None
        referents.speaker = None if passage.block.quoted == "quote" else self.writer
        # In a record that was not accepted, only its account of how things stand is true.
        is_proposed = setting.mood == Mood.DECIDED or (self.is_record and not _CONTEXT.search(setting.label))
        mood = Mood.HEDGED if self.undecided and is_proposed else setting.mood
        text, validity = split_validity(passage, self.note)
        for sentence in sentences_of(text, self.english):
            pronouns.current, pronouns.position = Mentions(sentence), 0
            is_heading = passage.block.kind == "heading"
            if not is_heading and validity is not None and has_cue(sentence) and (trusted := told_as_true(sentence)):
                reader = SentenceReader(sentence, referents, mood)
                for clause in reader.clauses():
                    pronouns.current.note(clause)
                    if clause.end <= trusted:
                        self._write(passage, sentence, clause, reader.mood, validity)
                mood = reader.mood
            else:
                mood = max(mood, mood_of_label(sentence))
            self._notice_company(sentence)
            pronouns.earlier = [pronouns.current, *pronouns.earlier][:_REMEMBERED_SENTENCES]

    def _notice_company(self, sentence: Sentence) -> None:
        """After "lunch with [[Ana Ruiz]]", another note's "Ana" has someone to stand for."""
        for index, token in enumerate(sentence.tokens):
            before, after = sentence[index - 1].word, sentence[index + 1].word
            socially = (before in _MET and self.note.kind != Kind.PAGE) or after in _SPOKE
            if token.target and socially and self.referents.is_someone(token.target):
                self.claims.name_person(token.target, "prose")

    def _write(self, passage: Passage, sentence: Sentence, clause: Clause, mood: Mood, validity: Period) -> None:
        note, setting = self.note, passage.setting
        start, end = sentence[0].start, sentence[len(sentence) - 1].end
        lines = passage.line_at(start), passage.line_at(end)
        speaks, words = setting.speaks or note.date, sentence.source.plain[start:end]

        def read_period(phrase: PeriodPhrase, lean: Lean) -> Period:
            return phrase.read(note.dates_at(speaks, lines[0], lean), lambda m, e: note.report_date(m, e, lines[0]))

        main = clause.statements[0].aspect
        period = validity if any(validity) else period_of_clause(clause, main, read_period)
        if mood == Mood.PLANNED and clause.statements[0].predicate in ("assigned_to", "due"):
            mood = Mood.PLAIN  # a plan's doer and deadline are facts
        if not (timing := timing_of(clause, main, period, speaks, mood)):
            return
        for statement in clause.statements:
            own = _timing_beside(statement, main, timing, speaks)
            value = self._value(statement, clause, lines[0], speaks)
            if not own or not value:
                continue
            if statement.predicate == Naming.RENAMED:
                if own.stance == Stance.HOLDS and not setting.undatable:
                    self.claims.name(
                        Naming.RENAMED, statement.subject, value, lines[0], own.valid_from or speaks, "prose"
                    )
                continue
            claim = Claim(
                subject=statement.subject,
                predicate=statement.predicate,
                object=str(value),
                named=statement.named,
                stance=own.stance,
                qualifier=statement.qualifier or clause.circumstances.qualifier,
                valid_from=own.valid_from,
                valid_to=own.valid_to,
                implied=own.implied
                or (
                    "be deployed" in clause.rule and speaks is not None and own.valid_from == speaks
                ),  # to deploy again is no second start
                ahead=own.ahead,
                past=own.past,
                adds=statement.shared or ("also" in clause.circumstances and _also_adds(statement, clause)),
                only_ends=statement.only_ends,
                unsure=statement.unsure,
                statement=content_id(words, clause.start),
                extractor="prose",
                rule=clause.rule,
                confidence=0.7 if clause.inferred else 0.8,
            )
            self.claims.add(claim, setting, lines, words, is_field=False)

    def _value(self, statement: Statement, clause: Clause, line: int, speaks: When | None) -> str | None:
        if not isinstance(statement.object, Mention):
            return statement.object
        lean = Lean.NEAREST if clause.tense == "past" and statement.aspect == Aspect.STATE else Lean.DEADLINE
        return self.note.read_date(statement.object, line, self.note.dates_at(speaks, line, lean))


def _also_adds(statement: Statement, clause: Clause) -> bool:
    """ "X is also owned by Ana" adds an owner. "Ana also took over X" and "in staging too" add none."""
    about_its_subject = statement.subject in clause.subjects or statement.predicate in ("owned_by", "led_by")
    return about_its_subject and statement.aspect == Aspect.STATE and not clause.circumstances.qualifier


def _timing_beside(statement: Statement, main: Aspect, timing: Timing, speaks: When | None) -> Timing | None:
    """The timing of what a clause says in passing: the old value that it ends, or the job behind a promotion."""
    if statement.with_the_post and timing.stance not in (Stance.HOLDS, Stance.PAST) and not timing.past:
        return None  # "is no longer CTO of Acme" says nothing of the job
    if statement.incidental:
        if statement.aspect == Aspect.END:
            return Timing(Stance.ENDED, past=True)
        return Timing() if timing.implied else Timing(Stance.PAST, timing.valid_from, past=True)
    if statement.aspect != Aspect.END or main == Aspect.END:
        return timing
    if timing.stance != Stance.HOLDS:
        return None
    when = timing.valid_from or speaks
    return Timing(Stance.ENDED, valid_to=when, implied=timing.implied or timing.valid_from is None, past=True)
