"""Turns a clause into claims: places it in time, and gives it its lines and its confidence."""

from dataclasses import replace

from erstwhile_extractors.dates.calendar import DateContext, Lean, UnreadableDateError
from erstwhile_extractors.dates.mentions import Mention, find_dates
from erstwhile_extractors.dates.periods import Period, PeriodPhrase
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import Setting
from erstwhile_extractors.note.sections import Mood
from erstwhile_extractors.prose.confidence import confidence_of
from erstwhile_extractors.prose.grammar.tokens import Sentence
from erstwhile_extractors.prose.names.people import Portrait
from erstwhile_extractors.prose.statements import Clause, ProseStatement, Timing, period_of_clause, timing_of
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_extractors.prose.vocabulary.technologies import is_technology
from erstwhile_graph.ids import content_id
from erstwhile_graph.model import Claim, Naming, Stance
from erstwhile_graph.names import WE
from erstwhile_graph.times import When, day_of

_HOW = {"name": "", "context": " (subject from context)", "parser": " (embedded)"}
_ANNOUNCED = ("led_by", "member_of", "replaced_by", "role", "works_at")


class SentenceWriter:
    """Adds the claims of one sentence's clauses."""

    def __init__(
        self,
        claims: Claims,
        portrait: Portrait,
        setting: Setting,
        sentence: Sentence,
        lines: tuple[int, int],
        words: str,
        validity: Period,
    ) -> None:
        self.claims, self.note, self.portrait = claims, claims.note, portrait
        self.setting, self.lines, self.words, self.validity = setting, lines, words, validity
        self.sentence = sentence
        self.reference_time = setting.reference_time or self.note.date
        self.written: set[tuple[str, str, str, When | None]] = set()

    def write(self, clause: Clause, mood: Mood) -> None:
        main = clause.statements[0].aspect
        clause = self._in_a_story(clause) if clause.tense == "past" else clause
        is_ahead = clause.tense == "under_way" or (clause.tense == "future" and "be" in clause.circumstances)
        if is_ahead and self.note.kind == NoteKind.PAGE and self.note.date and _is_an_announcement(clause):
            clause = replace(clause, tense="perfect")
        period = self.validity if any(self.validity) else period_of_clause(clause, main, self._period)
        if mood == Mood.PLANNED and clause.statements[0].predicate in ("assigned_to", "due"):
            mood = Mood.PLAIN  # a plan's doer and deadline are facts
        if not (timing := timing_of(clause, main, period, self.reference_time, mood)):
            detail = "It tells of a plan or a passing event, or cannot be placed in time."
            self.claims.remark(self.lines, "not yet", detail)
            return
        for statement in clause.statements:
            own, value = _timing_beside(statement, main, timing, self.reference_time), self._value(statement, clause)
            if own and value and not self._is_repeated(statement, value, own, clause):
                self._add(statement, value, own, clause)

    def _in_a_story(self, clause: Clause) -> Clause:
        """What a story tells without a date may have been undone since."""
        flags = clause.circumstances
        is_a_first_step = clause.cue and clause.cue.first_step and not flags.times and self.note.kind == NoteKind.PAGE
        if is_a_first_step or any(time.is_narrative for time in flags.times):
            return replace(clause, circumstances=flags.flagged("distant"))
        if not self.portrait.tells_a_story or self.reference_time:
            return clause
        dated = [token.time for token in self.sentence.tokens if token.time and not token.may_be_a_life]
        # In an article, a sentence with one date tells of one event.
        has_one = len(dated) == 1 and dated[0].at and clause.statements[0].aspect == Aspect.START
        fallback = flags.fallback or (tuple(dated) if has_one else ())
        return replace(clause, circumstances=replace(flags.flagged("distant"), fallback=fallback))

    def _is_repeated(self, statement: ProseStatement, value: str, timing: Timing, clause: Clause) -> bool:
        """The parser may find again what the plain reading found, and knows less of its time."""
        key = statement.subject, statement.predicate, value
        if clause.rule.startswith("tool in") and any(known[1:3] == key[1:] for known in self.written):
            return True  # its user was named
        if clause.found_by == "parser" and any(known[:3] == key for known in self.written):
            return (*key, timing.valid_from) in self.written or not (timing.valid_from or timing.valid_to)
        self.written.add((*key, timing.valid_from))
        return False

    def _add(self, statement: ProseStatement, value: str, timing: Timing, clause: Clause) -> None:
        if statement.predicate == Naming.RENAMED:
            if timing.stance == Stance.HOLDS and not self.setting.undatable and clause.found_by != "parser":
                when = timing.valid_from or self.reference_time
                self.claims.name(Naming.RENAMED, statement.subject, value, self.lines[0], when, "prose")
            return
        is_our_own = clause.found_by == "context" and statement.subject == WE  # far surer than a heading or an "it"
        flags, rule = clause.circumstances, clause.rule + ("" if is_our_own else _HOW[clause.found_by])
        if statement.predicate == "uses" and not is_technology(value):
            rule += " (unknown tool)"
        is_repeat = "repeats" in flags and self.reference_time is not None and timing.valid_from == self.reference_time
        # An article's "is a chemist" is no rival to the posts that it goes on to tell of.
        is_calling = self.portrait.is_person and statement.predicate == "role" and clause.tense == "present"
        claim = Claim(
            subject=statement.subject,
            predicate=statement.predicate,
            object=str(value),
            named=statement.named,
            stance=timing.stance,
            qualifier=statement.qualifier or flags.qualifier,
            valid_from=timing.valid_from,
            valid_to=timing.valid_to,
            implied=timing.implied or is_repeat,
            ahead=timing.ahead,
            past=timing.past,
            adds=statement.shared or is_calling or ("also" in flags and _also_adds(statement, clause)),
            only_ends=statement.only_ends,
            unsure=statement.unsure,
            statement=content_id(self.words, clause.start),
            extractor="prose",
            rule=rule,
            confidence=confidence_of(statement.predicate, rule),
        )
        self.claims.add(claim, self.setting, self.lines, self.words, is_field=False)

    def _period(self, phrase: PeriodPhrase, lean: Lean) -> Period:
        note, line = self.note, self.lines[0]
        if phrase.is_narrative:
            return self._counted_on(phrase)
        context = note.dates_at(self.reference_time, line, lean)
        return phrase.read(context, lambda mention, error: note.report_date(mention, error, line))

    def _counted_on(self, phrase: PeriodPhrase) -> Period:
        """ "Two years later" counts from the last date that its paragraph gave."""
        earlier = [m for m in find_dates(self.sentence.source.plain[: phrase.start]) if m.has_year or m.form.narrative]
        if not phrase.at or not earlier or earlier[-1].form.narrative:
            return Period(vague=True)
        try:
            anchor = earlier[-1].read(DateContext())
            when = phrase.at.read(DateContext(lambda: day_of(anchor)))
        except UnreadableDateError:
            return Period(vague=True)
        counts_months = when.precision != "year" and "month" not in phrase.at.parts
        return Period(vague=True) if counts_months and anchor.precision == "year" else Period(at=when)

    def _value(self, statement: ProseStatement, clause: Clause) -> str | None:
        if not isinstance(statement.object, Mention):
            return statement.object
        lean = Lean.NEAREST if clause.tense == "past" and statement.aspect == Aspect.STATE else Lean.DEADLINE
        tags = map(self.sentence.tag, range(clause.start, clause.end))
        if clause.cue and clause.cue.dates_an_event and "VBD" in tags:
            lean = Lean.PAST
        line = self.lines[0]
        return self.note.read_date(statement.object, line, self.note.dates_at(self.reference_time, line, lean))


def _is_an_announcement(clause: Clause) -> bool:
    """A post that says "Ana is stepping down" or "we are joining" tells of what is settled, as of its day."""
    first = clause.statements[0]
    is_settled = first.predicate in _ANNOUNCED or first.object == "deprecated"
    return is_settled and not clause.circumstances.times and "not" not in clause.circumstances


def _also_adds(statement: ProseStatement, clause: Clause) -> bool:
    """ "X is also owned by Ana" adds an owner. "Ana also took over X" and "in staging too" add none."""
    about_its_subject = statement.subject in clause.subjects or statement.predicate in ("owned_by", "led_by")
    return about_its_subject and statement.aspect == Aspect.STATE and not clause.circumstances.qualifier


def _timing_beside(
    statement: ProseStatement, main: Aspect, timing: Timing, reference_time: When | None
) -> Timing | None:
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
    when = timing.valid_from or reference_time
    return Timing(Stance.ENDED, valid_to=when, implied=timing.implied or timing.valid_from is None, past=True)
