"""Matches one cue's pattern against the words after a verb, and fills its slots."""

from dataclasses import dataclass, field, replace

from erstwhile_extractors.dates.mentions import Mention
from erstwhile_extractors.prose.circumstances import Circumstances, read_circumstance
from erstwhile_extractors.prose.guards import GUARDS
from erstwhile_extractors.prose.literals import read_due_date, read_state, read_version
from erstwhile_extractors.prose.patterns import Optional, Pattern, Slot, Step
from erstwhile_extractors.prose.phrases import Phrase, read_phrase, starts_verb
from erstwhile_extractors.prose.posts import Post, read_post
from erstwhile_extractors.prose.referents import Name, Referents
from erstwhile_extractors.prose.tokens import Kind, Sentence
from erstwhile_extractors.words import is_group
from erstwhile_graph.predicates import Predicate, Sort, predicate_named

_GAPPED = ("at", "by", "to", "for")
_RENAME = Predicate("@renamed", Sort.THING, Sort.THING)


@dataclass(frozen=True, slots=True)
class Match:
    end: int
    circumstances: Circumstances
    names: dict[str, list[Name]] = field(default_factory=dict)  # by slot
    post: Post | None = None
    date: Mention | None = None
    elsewhere: tuple[tuple[str, str], ...] = ()  # further values, each with its environment

    def filled(self, slot: str, names: list[Name], end: int | None = None) -> "Match":
        return replace(self, names={**self.names, slot: names}, end=self.end if end is None else end)


def predicate_of(pattern: Pattern) -> Predicate:
    return _RENAME if pattern.cue.predicate == _RENAME.name else predicate_named(pattern.cue.predicate)


def sort_of(slot: Slot, predicate: Predicate) -> Sort:
    if slot.guard == "predecessor":
        return Sort.PERSON
    return predicate.subject if slot.name in ("S", "PAIR", "RELEASE") else predicate.object


def passes(name: Name, slot: Slot, referents: Referents) -> bool:
    return slot.guard not in GUARDS or GUARDS[slot.guard](name, referents)


class Matcher:
    def __init__(self, sentence: Sentence, referents: Referents) -> None:
        self.sentence, self.referents = sentence, referents

    def match(self, steps: tuple[Step, ...], predicate: Predicate, so_far: Match) -> Match | None:
        if not steps:
            return so_far
        step, rest = steps[0], steps[1:]
        if isinstance(step, Optional):
            return self.match((*step.steps, *rest), predicate, so_far) or self.match(rest, predicate, so_far)
        if isinstance(step, Slot):
            advanced = self.fill(step, predicate, so_far)
        else:
            advanced = replace(so_far, end=so_far.end + 1) if self.sentence[so_far.end].word in step else None
        if advanced and (matched := self.match(rest, predicate, advanced)):
            return matched
        # "Moved last week to Ghent": a date or an adverb may stand between the words of a cue.
        if skipped := read_circumstance(self.sentence, so_far.end, so_far.circumstances):
            return self.match(steps, predicate, replace(so_far, end=skipped[0], circumstances=skipped[1]))
        return None

    def fill(self, slot: Slot, predicate: Predicate, so_far: Match) -> Match | None:
        sentence, index, sort = self.sentence, so_far.end, sort_of(slot, predicate)
        if slot.name == "POST" or sort == Sort.TITLE:
            if not (post := read_post(sentence, index, self.referents, known=slot.guard == "known")):
                return None
            return replace(so_far, post=post, end=post.end) if slot.name == "POST" else replace(so_far, end=post.end)
        if slot.name == "FIELD":
            subject = read_phrase(sentence, index)
            return replace(so_far, end=subject.end) if subject else None
        if sort == Sort.DATE:
            date = read_due_date(sentence, index, moved=slot.guard == "moved")
            return replace(so_far, date=date[0], end=date[1]) if date else None
        if sort in (Sort.STATE, Sort.VERSION):
            literal = (
                read_state(sentence, index)
                if sort == Sort.STATE
                else read_version(sentence, index, slot.guard == "marked")
            )
            fits = literal and (slot.guard != "live" or literal[0] in ("live", "on hold", "dormant"))
            return so_far.filled(slot.name, [Name(literal[0])], literal[1]) if literal and fits else None
        if slot.guard == "dependency" and "not" in so_far.circumstances and "no_longer" not in so_far.circumstances:
            slot = Slot(slot.name)  # a denial gives no fact, so a loose one does no harm
        found = self.names_at(index, sort, slot, predicate.many)
        return so_far.filled(slot.name, *found) if found else None

    def names_at(self, index: int, sort: Sort, slot: Slot, many: bool) -> tuple[list[Name], int] | None:
        """A name, or a list of them. "A or B" names neither."""
        sentence = self.sentence
        names: list[Name] = []
        settled: tuple[list[Name], int] | None = None
        closed, preposition = True, sentence[index - 1].word
        while name := self._name_at(index, sort, slot):
            end = name.phrase.end if name.phrase else index + 1
            # In "at Acme and Raj at Globex", as before a verb, the name is a new subject.
            if names and (starts_verb(sentence, end) or (sentence[end].word == preposition and preposition in _GAPPED)):
                break
            names.append(name)
            last = sentence[end].word not in (",", "and", "&") and sentence[end].kind == Kind.MARK
            if closed or (many and last):
                settled = list(names), end
            two_places = sort == Sort.PLACE and sentence[end].word == "and" and sentence[end + 1].text.istitle()
            if (
                sentence[end].word in ("or", "/")
                or sentence.after(end, ", or")
                or (two_places and sentence[end + 2].kind == Kind.MARK)
            ):
                return None
            if sort == Sort.PLACE or sentence[end].word not in (",", "and", "&", "+") or (closed and len(names) > 1):
                break
            index = sentence.after(end, ", and") or end + 1
            closed = sentence[index - 1].word != ","
        return settled

    def _name_at(self, index: int, sort: Sort, slot: Slot) -> Name | None:
        sentence, token = self.sentence, self.sentence[index]
        if token.kind == Kind.QUOTE:
            quoted = token.text[1:-1].rstrip(",.")
            named = sort == Sort.THING and len(quoted.split()) <= 4 and not slot.guard
            return Name(quoted, Phrase(quoted, index, index + 1, proper=True)) if named else None
        phrase = read_phrase(sentence, index, versions=sort == Sort.TOOL)
        if slot.guard == "membership":  # "a Night Crew member"
            noun = next((i for i in range(index + 1, index + 6) if sentence[i].word == "member"), index)
            phrase = read_phrase(sentence, index, noun)
            phrase = replace(phrase, end=noun + 1) if phrase and phrase.end == noun else None
        if phrase and sentence[phrase.end].word == "'s":
            owned = read_phrase(sentence, phrase.end + 1)
            text = owned and sentence.words(index, owned.end)
            phrase = Phrase(text, index, owned.end) if owned and text and is_group(text) and sort != Sort.TOOL else None
        if not phrase or (sentence[phrase.end].word == "of" and not phrase.proper) or _is_cut_short(sentence, phrase):
            return None
        name = self.referents.resolve(phrase, sort)
        return name if name and passes(name, slot, self.referents) else None


def _is_cut_short(sentence: Sentence, phrase: Phrase) -> bool:
    following = sentence[phrase.end]
    only_describes = following.kind in (Kind.LINK, Kind.CODE) and not phrase.proper and not phrase.pronoun
    has_second_object = following.word in ("a", "an")  # "left Acme a voicemail"
    return (
        only_describes
        or has_second_object
        or (following.kind == Kind.BLANK and following.start == sentence[phrase.end - 1].end)
    )
