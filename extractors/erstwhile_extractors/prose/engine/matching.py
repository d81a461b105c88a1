"""Matches one cue's pattern against the words after a verb, and fills its slots."""

import re
from dataclasses import dataclass, field, replace

from erstwhile_extractors.dates.mentions import Mention, mention_at
from erstwhile_extractors.lexicon.name_shapes import is_group
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set, words_in
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.prose.engine.posts import Post, read_post
from erstwhile_extractors.prose.grammar.circumstances import Circumstances, read_circumstance
from erstwhile_extractors.prose.grammar.literals import read_due_date, read_state, read_value, read_version
from erstwhile_extractors.prose.grammar.phrases import Phrase, is_name_word, read_name, read_phrase, starts_verb
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence, Token, is_release
from erstwhile_extractors.prose.names.descriptions import read_described
from erstwhile_extractors.prose.names.guards import GUARDS
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.names.tool_names import is_an_identifier
from erstwhile_extractors.prose.vocabulary.lexicon import ADVERBS, is_title_word
from erstwhile_extractors.prose.vocabulary.patterns import OptionalSteps, Slot, Step
from erstwhile_extractors.prose.vocabulary.technologies import is_technology
from erstwhile_graph.predicates import EntityType, Predicate

_NAMED_RELEASE = re.compile(r"([A-Za-z][\w.-]*(?: [A-Z]\w*)?) (v?\d+\.\d[\w.-]*)")
_DEGREE = re.compile(r"(?i)\b(?:degree|doctorate|diploma|masters?|bachelors?|ph\.?d|[bmj]\.?(?:sc|a|s|d|ba))\b")
_FIELDS = {
    "copy": re.compile(r"\b(?:copy|deployment|fork|instance|version)$"),
    "degree": _DEGREE,
    "function": re.compile(r"^(?!an? \d)"),
    "years": re.compile(r"\b(?:years?|childhood|youth)\b"),
}
_IN_A_FIELD = word_set("a all an her his its my our own the their these this")
_LONGEST_FIELD = 8
_PROGRAMS = word_set("api app application backend frontend service site website")
_COUNTS = word_set("two three four five six seven eight several")
_GAPPED = ("at", "by", "to", "for")


@dataclass(frozen=True, slots=True)
class Match:
    """How far a pattern has matched, and what fills its slots so far."""

    end: int
    circumstances: Circumstances
    names: dict[str, list[Name]] = field(default_factory=dict)  # by slot
    post: Post | None = None
    date: Mention | None = None
    elsewhere: tuple[tuple[str, str], ...] = ()  # further values, each with its environment

    def filled(self, slot: str, names: list[Name], end: int | None = None) -> "Match":
        return replace(self, names={**self.names, slot: names}, end=self.end if end is None else end)


def entity_type_of(slot: Slot, predicate: Predicate) -> EntityType:
    """The entity type that fills a slot of a predicate's pattern."""
    if slot.guard == "predecessor":
        return EntityType.PERSON
    return predicate.subject if slot.name in ("S", "PAIR", "RELEASE") else predicate.object


def passes(name: Name, slot: Slot, referents: Referents) -> bool:
    """Whether a name passes the slot's guard, if it has one."""
    return slot.guard not in GUARDS or GUARDS[slot.guard](name, referents)


class Matcher:
    """Matches the steps of patterns against one sentence."""

    def __init__(self, sentence: Sentence, referents: Referents) -> None:
        self.sentence, self.referents = sentence, referents

    def match(self, steps: tuple[Step, ...], predicate: Predicate, so_far: Match) -> Match | None:
        if not steps:
            return so_far
        step, rest = steps[0], steps[1:]
        if isinstance(step, OptionalSteps):
            return self.match((*step.steps, *rest), predicate, so_far) or self.match(rest, predicate, so_far)
        if isinstance(step, Slot):
            advanced = self.fill(step, predicate, so_far)
        else:
            advanced = replace(so_far, end=so_far.end + 1) if self.sentence[so_far.end].word in step else None
        if advanced and (matched := self.match(rest, predicate, advanced)):
            return matched
        if rest and (both := self._word_and_slot(step, rest[0], predicate, so_far)):
            return self.match(rest[1:], predicate, both)
        if not (so_far.names or so_far.post) and (sister := _past_sister_verb(self.sentence, so_far.end)):
            return self.match(steps, predicate, replace(so_far, end=sister))
        # "Moved last week to Ghent": a date or an adverb may stand between the words of a cue.
        if skipped := read_circumstance(self.sentence, so_far.end, so_far.circumstances):
            return self.match(steps, predicate, replace(so_far, end=skipped[0], circumstances=skipped[1]))
        return None

    def _word_and_slot(self, step: Step, following: Step, predicate: Predicate, so_far: Match) -> Match | None:
        """A date takes in the "on" of a vault's "audited on {O}", and a number the unit of its "has {O} seats"."""
        sentence, index = self.sentence, so_far.end
        token = sentence[index]
        match step, following:
            case frozenset() as words, Slot() as slot if entity_type_of(slot, predicate) == EntityType.DATE:
                opener = re.match(r"(\w+)\s+", token.text) if token.time and not slot.guard else None
                is_the_word = opener and opener[1].casefold() in words
                date = mention_at(sentence.source.plain, token.start + opener.end()) if opener and is_the_word else None
                return replace(so_far, date=date, end=index + 1) if date and date.end == token.end else None
            case Slot() as slot, frozenset() as words if entity_type_of(slot, predicate) == EntityType.VALUE:
                is_counted = read_value(sentence, index) and sentence[index + 1].word in words
                return so_far.filled(slot.name, [Name(token.text)], index + 2) if is_counted else None
        return None

    def fill(self, slot: Slot, predicate: Predicate, so_far: Match) -> Match | None:
        sentence, index, expected = self.sentence, so_far.end, entity_type_of(slot, predicate)
        if slot.name == "POST" or expected == EntityType.TITLE:
            post = read_post(sentence, index, self.referents, known=slot.guard == "known", bare=slot.guard == "bare")
            is_kept = slot.name in ("POST", "O")
            return replace(so_far, post=post if is_kept else so_far.post, end=post.end) if post else None
        if slot.name == "FIELD":
            end = _past_field(sentence, index)
            fits = end > index and (not slot.guard or _FIELDS[slot.guard].search(sentence.words(index, end)))
            return replace(so_far, end=end) if fits else None
        if slot.name == "RELEASE":
            return self._release(so_far)
        if expected == EntityType.VALUE and (value := read_value(sentence, index)):
            return so_far.filled(slot.name, [Name(value[0])], value[1])
        if expected == EntityType.DATE:
            date = read_due_date(sentence, index, moved=slot.guard == "moved")
            return replace(so_far, date=date[0], end=date[1]) if date else None
        if expected in (EntityType.STATE, EntityType.VERSION):
            is_state, marked = expected == EntityType.STATE, slot.guard == "marked"
            literal = read_state(sentence, index) if is_state else read_version(sentence, index, marked)
            fits = literal and (slot.guard != "live" or literal[0] in ("live", "on hold", "dormant"))
            return so_far.filled(slot.name, [Name(literal[0])], literal[1]) if literal and fits else None
        if slot.guard == "dependency" and "not" in so_far.circumstances and "no_longer" not in so_far.circumstances:
            slot = Slot(slot.name)  # a denial gives no fact, so a loose one does no harm
        found = self.names_at(index, expected, slot, predicate.many)
        if found and expected == EntityType.TOOL and "not" in so_far.circumstances and _is_only_a_part(found[0][0]):
            return None
        if found and expected == EntityType.PLACE and slot.name == "OLD" and sentence[found[1]].word == ",":
            region = read_name(sentence, found[1] + 1)  # "from Redding, California to Chico"
            found = found[0], region.end if region and sentence[region.end].word == "to" else found[1]
        return so_far.filled(slot.name, *found) if found else None

    def _release(self, so_far: Match) -> Match | None:
        """ "Atlas 2.1" is a subject and its version."""
        sentence, start = self.sentence, so_far.end
        token = sentence[start]
        if token.kind == Kind.LINK and (parts := _NAMED_RELEASE.fullmatch(token.text)):
            return so_far.filled("S", [Name(parts[1])]).filled("O", [Name(parts[2])], start + 1)
        for end in range(start + 1, start + 4):
            phrase, version = read_phrase(sentence, start, end), read_version(sentence, end, marked=False)
            if version and phrase and phrase.end == end and phrase.proper:
                name = self.referents.resolve(phrase, EntityType.THING)
                return so_far.filled("S", [name]).filled("O", [Name(version[0])], version[1]) if name else None
        return None

    def names_at(self, index: int, expected: EntityType, slot: Slot, many: bool) -> tuple[list[Name], int] | None:
        """A name, or a list of them. "A or B" names neither."""
        sentence = self.sentence
        names: list[Name] = []
        settled: tuple[list[Name], int] | None = None
        closed, preposition, index = True, sentence[index - 1].word, _past_announcement(sentence, index)
        while name := self._name_at(index, expected, slot):
            end = name.phrase.end if name.phrase else index + 1
            # In "at Acme and Raj at Globex", as before a verb, the name is a new subject.
            is_gapped = sentence[end].word == preposition and preposition in _GAPPED and expected != EntityType.TOOL
            if names and (starts_verb(sentence, end) or is_gapped):
                break
            names.append(name)
            end += 2 * (sentence[end].word == "," and sentence[end + 1].word in ("inc", "llc", "ltd"))
            last = sentence[end].word not in (",", "and", "&") and sentence[end].kind == Kind.MARK
            last &= not name.text.islower() or is_technology(name.text) or expected != EntityType.TOOL
            if closed or (many and (last or len(names) > 2)):
                settled = list(names), end
            joiner = sentence[end].word
            two_places = expected == EntityType.PLACE and joiner == "and" and sentence[end + 1].text.istitle()
            is_a_choice = joiner in ("or", "/") or sentence.after(end, ", or")
            if is_a_choice or (two_places and sentence[end + 2].kind == Kind.MARK):
                return None
            if expected == EntityType.PLACE or joiner not in (",", "and", "&", "+") or (closed and len(names) > 1):
                break
            index = sentence.after(end, ", and") or end + 1
            is_a_gerund = sentence[index].text.islower() and sentence[index].word.endswith("ing")
            if is_a_gerund and is_name_word(sentence, index + 1):
                break  # ", joining Atlas"
            closed = sentence[index - 1].word != ","
            index += many and sentence[index].word == preposition and preposition in _GAPPED  # "at Yale and at MIT"
        return settled

    def _name_at(self, index: int, expected: EntityType, slot: Slot) -> Name | None:
        sentence, token = self.sentence, self.sentence[index]
        if token.kind == Kind.QUOTE:
            quoted = token.text[1:-1].rstrip(",.").strip()
            named = expected == EntityType.THING and 0 < len(quoted.split()) <= 4 and not slot.guard
            return Name(quoted, Phrase(quoted, index, index + 1, proper=True)) if named else None
        for phrase in self._readings(index, expected, slot):
            following = sentence[phrase.end]
            if (following.word == "of" and not phrase.proper) or _is_cut_short(sentence, phrase):
                continue
            last = sentence[phrase.end - 1]
            is_in_a_guide = self.referents.note.kind == NoteKind.PAGE
            is_code = is_in_a_guide and last.kind == Kind.CODE and is_an_identifier(last.text, sentence.english)
            if expected == EntityType.TOOL and (is_code or sentence[phrase.end - 2].word in ("term", "word")):
                return None
            if expected == EntityType.TOOL and _leads_to_a_page_about_it(last, phrase):
                phrase = replace(phrase, text=last.text, marked=False, proper=False)
                return Name(phrase.text, phrase) if is_technology(phrase.text) else None
            if name := self.referents.resolve(phrase, expected):
                return name if passes(name, slot, self.referents) else None
        return None

    def _readings(self, index: int, expected: EntityType, slot: Slot) -> list[Phrase]:
        """The likelier first: the words as they stand, or the name among them."""
        sentence = self.sentence
        phrase = read_phrase(sentence, index, versions=expected == EntityType.TOOL)
        if slot.guard == "membership":  # "a Night Crew member"
            noun = next((i for i in range(index + 1, index + 6) if sentence[i].word == "member"), index)
            phrase = read_phrase(sentence, index, noun)
            return [replace(phrase, end=noun + 1)] if phrase and phrase.end == noun else []
        rest = sentence.tokens[index + 2 : phrase.end] if phrase and not phrase.pronoun else []
        if slot.guard == "before_title" and any(is_title_word(token.word) for token in rest):
            return list(filter(None, [read_phrase(sentence, index, index + 2)]))  # "named Ana Ruiz President"
        if slot.guard == "made_with":  # "a Scala application"
            described = read_described(sentence, index)
            is_a_program = described and described.name_part and described.head.removesuffix("s") in _PROGRAMS
            return [described] if described and is_a_program else []
        if phrase and sentence[phrase.end].word == "'s":
            owned = read_phrase(sentence, phrase.end + 1)
            if owned and owned.marked and expected == EntityType.TOOL and not sentence.english.is_plain(owned.text):
                return [replace(owned, start=index)]  # "Ana Ruiz's [gantry](…)"
            text = owned and sentence.words(index, owned.end)
            is_their_group = text and is_group(text) and expected != EntityType.TOOL
            phrase = Phrase(text, index, owned.end) if owned and text and is_their_group else None
        is_closed = phrase and phrase.proper and sentence[phrase.end].kind in (Kind.MARK, Kind.TIME)
        is_whole = is_closed or (phrase and phrase.pronoun)
        described = None if is_whole or expected == EntityType.TASTE else read_described(sentence, index)
        if described and described.kind and not (phrase and phrase.proper and phrase.end == described.end):
            return [described]
        is_a_tool = described and described.name_part and expected == EntityType.TOOL
        if described and described.determiner in ("a", "an") and not is_a_tool:
            described = None
        return [reading for reading in (phrase, described) if reading and sentence[reading.end].word != "'s"]


def _leads_to_a_page_about_it(link: Token, phrase: Phrase) -> bool:
    """`[Gantry](deployments.md)` names Gantry, and not the file that tells of it."""
    is_a_file_name = phrase.text == link.target and link.target.islower() and not is_technology(link.target)
    return is_a_file_name and set(words_in(link.target)).isdisjoint(words_in(link.text))


def _is_only_a_part(tool: Name) -> bool:
    """Who does not use "CSS modules" may well use CSS."""
    return tool.phrase is not None and tool.phrase.text != tool.text and tool.phrase.head.endswith("s")


def _is_cut_short(sentence: Sentence, phrase: Phrase) -> bool:
    following, next_but_one = sentence[phrase.end], sentence[phrase.end + 1]
    if phrase.pronoun:
        return phrase.pronoun in ("us", "them") and following.word == "to"
    goes_on = following.word == "of" and next_but_one.text.istitle()
    if goes_on and sentence.english.is_plain(phrase.head) and sentence.english.is_plain(next_but_one.text):
        return True  # "the Code of Conduct"
    if following.kind in (Kind.LINK, Kind.CODE):
        return not phrase.proper or is_technology(following.text)  # "Hashicorp [Terraform](…)"
    if following.kind == Kind.BLANK:
        return following.start == sentence[phrase.end - 1].end
    if sentence.after(phrase.end, "working group"):
        return True
    if following.word == "the" and next_but_one.text.istitle() and phrase.text.istitle():
        return sentence.english.is_plain(phrase.text)  # "Read the Docs"
    if following.word in ("a", "an"):  # "left Acme a voicemail"
        return True
    # "The Atlas 2.1 release team" and "Atlas technical documentation" are not Atlas.
    is_open = next_but_one.kind == Kind.WORD and next_but_one.word not in FUNCTION_WORDS - {"and"}
    if not is_open or following.kind != Kind.WORD or following.word in FUNCTION_WORDS | ADVERBS:
        return False
    if is_release(following):
        return sentence.tag(phrase.end + 1).startswith("NN")
    return sentence.tag(phrase.end) == "JJ" and not next_but_one.time and following.word not in ("last", "next", "due")


def _past_sister_verb(sentence: Sentence, index: int) -> int | None:
    """In "built and maintained by Ana", both verbs take what follows."""
    second = sentence.after(index, ", and") or (index + 1 if sentence[index].word in ("and", ",", "&") else None)
    if not second or not sentence[second].text.islower() or sentence[second].word in FUNCTION_WORDS:
        return None
    tags = {sentence.tag(index - 1), sentence.tag(second)}
    return second + 1 if tags <= {"VBD", "VBN"} or tags in ({"VBP"}, {"VBZ"}, {"VBP", "VB"}) else None


def _past_field(sentence: Sentence, start: int) -> int:
    """Past a noun phrase that says nothing to the fact: "a three-year deal", "her degree in physics"."""
    end = start
    while end - start < _LONGEST_FIELD and sentence[end].kind in (Kind.WORD, Kind.LINK, Kind.CODE):
        word = sentence[end].word
        names_a_subject = word in ("in", "of") and _DEGREE.search(sentence.words(start, end))
        is_more_than = word in ("more", "than") and end < start + 2
        if word in FUNCTION_WORDS - _IN_A_FIELD and not (names_a_subject or is_more_than):
            break
        if end > start and sentence.tag(end) in ("VBZ", "VBD", "VBG") and sentence[end - 1].word != "a":
            break
        end += 1
    return end


def _past_announcement(sentence: Sentence, start: int) -> int:
    """The "three services:" before a list."""
    is_counted = sentence[start].word in _COUNTS or sentence.after(start, "the following")
    colon = next((i for i in range(start + 2, start + 5) if sentence[i].word == ":"), None) if is_counted else None
    return colon + 1 if colon else start
