"""What a clause says, and how its tense and dates place that in time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

from erstwhile_extractors.dates.calendar import Lean
from erstwhile_extractors.dates.mentions import Mention
from erstwhile_extractors.dates.periods import Period, PeriodPhrase
from erstwhile_extractors.note.sections import Mood
from erstwhile_extractors.prose.grammar.circumstances import Circumstances
from erstwhile_extractors.prose.vocabulary.cues import Aspect, Cue
from erstwhile_graph.model import Stance
from erstwhile_graph.times import When, end_of, is_coarse, overlap, start_of

Tense: TypeAlias = Literal["past", "perfect", "present", "under_way", "future"]
# How a clause came by its subject. A pronoun, or no subject at all, needs the context.
FoundBy: TypeAlias = Literal["name", "context", "parser"]


@dataclass(frozen=True, slots=True)
class ProseStatement:
    """One subject, predicate and object that a clause states, not yet placed in time."""

    subject: str
    predicate: str
    object: str | Mention
    aspect: Aspect
    named: bool = True
    qualifier: str = ""
    only_ends: bool = False
    incidental: bool = False  # takes none of the clause's dates
    with_the_post: bool = False  # follows from a title: "CTO of Acme" works at Acme
    shared: bool = False
    unsure: str = ""


@dataclass(frozen=True, slots=True)
class Clause:
    """A clause that a rule matched: its statements, its tense, and its place among the tokens."""

    statements: list[ProseStatement]
    tense: Tense
    circumstances: Circumstances
    rule: str
    start: int
    end: int
    subjects: tuple[str, ...] = ()  # for a clause that follows and has none
    found_by: FoundBy = "name"
    verb: int = -1
    parallels: tuple["Clause", ...] = ()  # further values of its verb, each with a date of its own
    cue: Cue | None = None  # if its rule is one


@dataclass(frozen=True, slots=True)
class Timing:
    """The stance and the valid time that a clause gives its claims."""

    stance: Stance = Stance.HOLDS
    valid_from: When | None = None
    valid_to: When | None = None
    implied: bool = False
    past: bool = False
    ahead: bool = False


def tense_of(auxiliaries: Circumstances) -> Tense:
    """The tense that a verb's auxiliaries give it."""
    return "perfect" if "perfect" in auxiliaries and auxiliaries.tense == "present" else auxiliaries.tense or "present"


def period_of_clause(clause: Clause, aspect: Aspect, read: Callable[[PeriodPhrase, Lean], Period]) -> Period:
    """Resolves a clause's phrases of time into one period, looking back or ahead by its tense."""
    lean = {"past": Lean.PAST, "perfect": Lean.PAST, "present": Lean.NEAREST}.get(clause.tense, Lean.FUTURE)
    if clause.tense == "present" and aspect != Aspect.STATE:
        lean = Lean.SOON
    merged = Period(vague="vague" in clause.circumstances)
    is_past_change = clause.tense == "past" and (aspect != Aspect.STATE or clause.found_by == "parser")
    for phrase in clause.circumstances.times or (clause.circumstances.fallback if is_past_change else ()):
        ahead = phrase.until and not phrase.since and clause.tense != "past"
        period = read(phrase, Lean.FUTURE if ahead else lean)
        if phrase.within and aspect != Aspect.STATE:  # "joined in the 1994–95 season"
            period = Period(at=period.since, vague=period.vague)
        merged = Period(*(known or new for known, new in zip(merged, period, strict=True)))  # type: ignore[arg-type]
    return merged


def timing_of(clause: Clause, aspect: Aspect, period: Period, reference_time: When | None, mood: Mood) -> Timing | None:
    """Places a clause in time. None if it asserts nothing that can be placed, as a plan does."""
    flags, tense = clause.circumstances, clause.tense
    dated = bool(period.since or period.until or period.at)
    if "not" in flags or "never" in flags or "no_longer" in flags:
        return _negated(flags, tense, aspect, period, reference_time)
    has_happened = tense in ("past", "perfect") and aspect != Aspect.LASTING and clause.found_by == "name"
    looks_ahead = "after" in flags and tense == "present" and aspect == Aspect.STATE
    if (mood == Mood.PLANNED and not dated and not has_happened) or looks_ahead or _is_an_errand(clause, period):
        return None
    if tense in ("future", "under_way") and not dated and not _is_arranged(clause):
        decided = mood == Mood.DECIDED or "decided" in flags
        if not decided or period.vague:
            return None
    if aspect != Aspect.END and ("start" in flags or "stop" in flags):
        aspect = Aspect.START if "start" in flags else Aspect.END
    if "formerly" in flags and aspect not in (Aspect.END, Aspect.LASTING) and not period.since:
        return Timing(Stance.ENDED, valid_to=period.until, past=True)
    is_wedding = clause.statements[0].predicate == "married_to" and tense == "past" and period.at is not None
    if aspect == Aspect.STATE and (tense == "future" or is_wedding):
        aspect = Aspect.START
    if aspect == Aspect.STATE:
        return _state(flags, tense, period, reference_time)
    if aspect == Aspect.LASTING:
        return Timing(valid_from=period.since or period.at)
    return _change(flags, tense, aspect, period, reference_time)


def _is_an_errand(clause: Clause, period: Period) -> bool:
    """ "Left Acme at 6pm" and "is working at Starbucks this morning" change nobody's job."""
    first = clause.statements[0]
    just_today = period.at is not None and first.aspect == Aspect.STATE and clause.tense == "present"
    return first.predicate in ("works_at", "lives_in", "member_of") and (just_today or "errand" in clause.circumstances)


def _is_arranged(clause: Clause) -> bool:
    """ "The fair will be held in the park" is true of the fair already."""
    first = clause.statements[0]
    return first.predicate == "located_in" and first.aspect == Aspect.LASTING


def _negated(
    flags: Circumstances, tense: Tense, aspect: Aspect, period: Period, reference_time: When | None
) -> Timing | None:
    if tense in ("future", "under_way") and aspect in (Aspect.START, Aspect.END):
        return Timing(Stance.CALLED_OFF if aspect == Aspect.START else Stance.STAYS)
    if "stop" in flags or aspect == Aspect.END or (tense == "future" and "no_longer" not in flags):
        return None
    if "never" in flags:
        return Timing(Stance.NEVER if tense in ("past", "perfect") else Stance.DENIED)
    if "no_longer" in flags or (tense == "perfect" and period.since):
        when = period.since or period.at
        has_ended = when or tense != "future"
        return Timing(Stance.ENDED, valid_to=when or reference_time, implied=not when) if has_ended else None
    # "Not for sessions", "not today" and "not on Fridays" deny only a part.
    if "limited" in flags or (period.at and not is_coarse(period.at)) or aspect == Aspect.START:
        return None
    if tense == "past":
        when = period.since or period.at
        return Timing(Stance.DENIED, when, period.until or when) if when else None
    is_open = tense == "present" and not (period.until or period.at)
    return Timing(Stance.DENIED, valid_from=period.since) if is_open else None


def _state(flags: Circumstances, tense: Tense, period: Period, reference_time: When | None) -> Timing | None:
    if period.since:
        return Timing(valid_from=period.since, valid_to=period.until, past=tense == "past")
    # "Has worked as a cook" is experience, where "has been a cook" and "has worked there for years" may go on.
    is_experience = tense == "perfect" and ("distant" in flags or not flags.flags & {"be", "lasts", "now", "still"})
    if tense == "past" or is_experience:
        if period.until:
            return Timing(Stance.ENDED, valid_to=period.until, past=True)
        return Timing(Stance.PAST, valid_from=period.at, past=True)
    if period.at and not (reference_time and overlap(period.at, reference_time)):
        return None  # "leads the retro on Friday"
    if period.until and reference_time and end_of(period.until) <= start_of(reference_time):
        return Timing(Stance.ENDED, valid_to=period.until, past=True)
    if reference_time and "now" in flags and "still" not in flags:
        return Timing(valid_from=reference_time, valid_to=period.until, implied=True)
    return Timing(valid_to=period.until)


def _change(
    flags: Circumstances, tense: Tense, aspect: Aspect, period: Period, reference_time: When | None
) -> Timing | None:
    when, happened = period.at or period.since, tense in ("past", "perfect")
    if not when and not happened and (period.vague or (tense == "present" and reference_time is None)):
        return None  # on an undated page, "moves to" tells what happens as a rule
    # A date that cannot be placed still shows that the change was not today's.
    implied = None if when or period.vague else reference_time
    if aspect == Aspect.END:
        return Timing(Stance.ENDED, valid_to=when or implied, implied=implied is not None, past=happened)
    # "Had moved to Rome", "moved there as a child", and a biography's "later joined" say nothing of today.
    had_happened = flags.tense == "past" and "perfect" in flags
    long_ago = had_happened or "distant" in flags or ("then" in flags and not reference_time)
    if happened and long_ago and not when:
        return Timing(Stance.PAST, past=True)
    return Timing(valid_from=when or implied, valid_to=period.until, implied=implied is not None, ahead=not happened)
