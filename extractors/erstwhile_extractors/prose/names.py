"""Resolves the words that a reader gives for a name to the note's own name for that thing."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from pathlib import PurePosixPath

from erstwhile_extractors.lexicon.name_shapes import could_be_person, first_name_of, is_given_name
from erstwhile_extractors.lexicon.words import (
    EVENTS,
    FUNCTION_WORDS,
    GROUPS,
    ORGANISATIONS,
    THINGS,
    word_set,
    words_in,
)
from erstwhile_extractors.markdown.page_names import is_generic
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import only_divides
from erstwhile_extractors.prose.portrait import Portrait
from erstwhile_extractors.prose.relations import DroppedError
from erstwhile_extractors.prose.wording import find_name
from erstwhile_graph.names import ME, WE, name_key, without_accents
from erstwhile_graph.predicates import EntityType

_WRITER = word_set("i me my mine myself user")
_WRITERS_GROUP = word_set("we us our ours")
_VAGUE = THINGS - {"api", "backend", "frontend", "site", "website"} | {"company", "group", "team", "memory"} | EVENTS
_DOCUMENTS = word_set("""
    agents analysis brief checklist claude context docs documentation guide guidelines handbook how howto manual norms
    overview patterns policy practices process readme reference retro roadmap runbook status styleguide summary template
""")
_LONGEST_NAME, _MOST_WORDS = 120, 14
_TRIMMINGS = re.compile(r"^(?:the|our|an?) |[,;:]$|(?<=\w\w)(?<!\b(?:Co|Jr))(?<!\b(?:Inc|Ltd))(?<!Corp)\.$")
_TITLE = re.compile(r"^(?:Dr|Prof|Mr|Mrs|Ms|Sir)\.? (?=\S+ \S)")
_FULL_NAME = re.compile(r"(?<![\w'’-])(?=([^\W\d_a-z][\w-]+ (?:(?:van|von|de|der|da|del|la|al) )*[^\W\d_a-z][\w-]+))")
_SELF_PORTRAIT = re.compile(r"(?i)(?:^|[/ _-])(?:bios?|candidates?|nominations?|nominees?|testimonials?)(?:$|[/ _.-])")
_SPEAKER = re.compile(r"\[name=|(?P<label>[^\s:]+(?: [^\s:]+)?)(?::| here\b| [-–—] )")

_VOICE = re.compile(r"(?i)@\w|(?:(?:speaker|participant|caller)[ _]?(?:\d+|[a-z])|interviewe[er]|unknown speaker)$")
_QUOTATION = re.compile(r'"[^"]*(?:"|$)|“[^”]*(?:”|$)')
_NAMESAKE = r"\b(?:(?:[Aa]nother|other|different|second) |{0} [\w -]{{1,30}}['’]s (?:\w+ ){{1,2}}){0}\b"
_BODIES = word_set("association center centre committee council foundation institute project society trust university")

NO_NAME = "no match", "A name or a value in it is not in the note, or names nothing."


class Names:
    """The names of one note."""

    def __init__(self, claims: Claims, passages: list[Passage], portrait: Portrait) -> None:
        self.claims, self.note, self.passages, self.portrait = claims, claims.note, passages, portrait

    def entity(self, given: str, expected: EntityType, passage: Passage) -> str:
        """The note's name for an entity. Raises `DroppedError` if it has none, or several."""
        note, name = self.note, bare(given)
        key, topic = name_key(name), passage.setting.topic
        if key in _WRITER:
            return self._writer(passage)
        if key in _WRITERS_GROUP and name != "US":
            return self._we
        if target := self._linked(name, passage):
            return target
        is_above = not find_name(name, passage.text.plain)
        if is_above and topic and key == name_key(topic.rpartition("/")[2]):
            return topic
        is_page = key in map(name_key, (note.name, *note.titles)) or self.portrait.is_called(name)
        if key in ("he", "she") and (note.is_person or self.portrait.surname):
            return note.name
        if is_page and note.kind == NoteKind.PAGE:
            return self._page(expected, passage) if is_above else note.name
        is_ours = name in ("app", "platform", "product") and re.search(rf"\b[Oo]ur {name}\b", passage.text.plain)
        if (_names_nothing(name) and not is_ours) or (
            is_above and (only_divides(name) or is_page) and not _names_a_kind(name)
        ):
            raise DroppedError(*NO_NAME)
        spelled = self.spelled(name, passage)
        if full := (expected.may_be_person and self._labels.get(key)) or self._body_in_full(spelled):
            return full
        return self._in_full(_TITLE.sub("", spelled)) if expected.may_be_person else spelled

    @cached_property
    def is_anothers_page(self) -> bool:
        """There "I am a nurse" may be that person's own words, though "she reports to me" is the writer's."""
        note = self.note
        aliases = (name for entry in note.values("aliases", "alias") for name in entry.value.split(","))
        is_mine = ME in map(name_key, aliases) or note.name in dict(note.vocabulary.own_names).get(ME, ())
        return note.is_person and not (is_mine or note.is_about_me)

    def spelled(self, given: str, passage: Passage) -> str:
        """Words as the passage spells them, or else the rest of the note. Raises `DroppedError` if neither has them."""
        name = bare(given)
        if len(name) <= _LONGEST_NAME and re.search(r"\w", name):
            for form in (name, name.removeprefix("The "), f"{name}s"):
                for text in (passage.text.plain.replace(MARK, "\0"), self._text):
                    if (found := find_name(form, text)) and "://" not in text[: found[1]].rpartition(" ")[2][-200:]:
                        return " ".join(text[found[0] : found[1] - (form == f"{name}s")].split())
        raise DroppedError(*NO_NAME)

    def _page(self, expected: EntityType, passage: Passage) -> str:
        """What a line is about that has only its page's title to go by. A guide or a plan does nothing itself."""
        note, words = self.note, words_in(self.note.name)
        if note.is_about_me:
            return ME
        says_we = expected == EntityType.ANY and not _WRITERS_GROUP.isdisjoint(words_in(passage.text.plain))
        is_a_document = not note.is_about_one_thing and (len(words) > 5 or not _DOCUMENTS.isdisjoint(words))
        if expected == EntityType.ANY and (says_we or is_a_document) and not note.is_person:
            return self._we
        if is_a_document or is_generic(note.name):
            raise DroppedError(*NO_NAME)
        return note.name

    def _linked(self, name: str, passage: Passage) -> str | None:
        """A wikilink's label stands for its page. Another link's may be about anything on it."""
        text, key = passage.text, name_key(name)
        for link in text.links:
            label, target = text.plain[link.start : link.end], link.target
            is_a_part = (
                find_name(name, target)
                and find_name(name, label)
                and not find_name(name, text.around([link[:2]])[0].plain)
            )
            is_wikilink = "[[" in self.note.lines[passage.line_at(link.start) - 1]
            if (
                key == name_key(target)
                or (is_wikilink and is_a_part)
                or (key == name_key(label) and (is_wikilink or find_name(label, target)))
            ):
                return target
        return None

    def _writer(self, passage: Passage) -> str:
        """Whom "I" stands for. In a quotation, a clipped article or under a speaker's label, it is someone else."""
        note, spoken = self.note, _SPEAKER.match(passage.text.plain)
        is_said = not _WRITER.isdisjoint(words_in(passage.text.plain))
        is_implied = note.topic == ME and not (passage.setting.adrift or passage.setting.topic_is_marked)
        has_speaker = spoken and (not spoken["label"] or self._is_someone(spoken["label"]))
        is_quoted = is_said and _WRITER.isdisjoint(words_in(_QUOTATION.sub("", passage.text.plain)))
        is_clipping = note.values("author", "authors") and note.values("url", "source", "clipped")
        if (
            not (is_said or is_implied)
            or has_speaker
            or is_quoted
            or _VOICE.match(passage.setting.label)
            or is_clipping
            or passage.block.quoted == "quote"
            or not self._author
        ):
            raise DroppedError("no subject", "It does not show who “I” is.")
        return self._author

    def _is_someone(self, label: str) -> bool:
        is_in_minutes = self.note.kind == NoteKind.MEETING and (re.search(r"[a-z]\d", label) or first_name_of(label))
        return bool(is_in_minutes or _VOICE.match(label)) or is_given_name(label.split()[0])

    @cached_property
    def _author(self) -> str | None:
        note = self.note
        if note.kind != NoteKind.PAGE or note.is_about_me:
            return ME
        if authors := {c.object for c in self.claims.found if c.predicate == "created_by" and c.rule == "frontmatter"}:
            return authors.pop() if len(authors) == 1 else None
        if not _SELF_PORTRAIT.search(note.path):
            return ME
        names = (Text.of_value(entry.value, note.path).name for entry in note.values("name"))
        people = (re.sub(r"(?i)(?:'s)? bio(?:graphy)?$", "", name) for name in (*names, *note.titles))
        return next((name for name in people if first_name_of(name)), None)

    @cached_property
    def _we(self) -> str:
        """Those who write about a topic are not that topic: the "we" of webpack.md is not Webpack."""
        note = self.note
        is_ours = note.is_declared_a_thing or _names_a_kind(note.name) or PurePosixPath(note.path).stem == "README"
        return note.we if is_ours else WE

    def _in_full(self, name: str) -> str:
        """A first name resolves within its note first."""
        if " " in name or not could_be_person(name):
            return name
        if re.search(_NAMESAKE.format(re.escape(name)), self._text):
            raise DroppedError("ambiguous name", f"The note tells of another “{name}”.")
        full = dict(self._by_first_name.get(name, {}))
        full |= {key: person for key, person in self.claims.people.items() if first_name_of(person) == name}
        if not full and len(name) > 2 and not is_given_name(name):  # "Seb"
            short = without_accents(name)
            full = {key: who for key, who in self.claims.people.items() if _shortens(short, without_accents(who))}
        if len(full) > 1:
            raise DroppedError("ambiguous name", f"“{name}” may be {' or '.join(sorted(full.values()))}.")
        return next(iter(full.values()), name)

    def _body_in_full(self, name: str) -> str | None:
        """ "The Foundation" is the one foundation that the note names."""
        if not (name.istitle() and name.casefold() in _BODIES):
            return None
        written = re.findall(rf"(?<![\w-])((?:(?!The |Our |A )[A-Z][\w-]+ ){{1,3}}{name})\b", self._text)
        fullest = Counter(written).most_common(2)
        return fullest[0][0] if fullest and fullest[0][1] > 2 * sum(count for _, count in fullest[1:]) else None

    @cached_property
    def _labels(self) -> dict[str, str]:
        """The person whom each link's label stands for, where that is a nickname and labels no other."""
        pages = defaultdict(set)
        for passage in self.passages:
            for link in passage.text.links:
                label = passage.text.plain[link.start : link.end]
                if could_be_person(label) and first_name_of(link.target) and not find_name(label, link.target):
                    pages[name_key(label)].add(link.target)
        return {label: targets.pop() for label, targets in pages.items() if len(targets) == 1}

    @cached_property
    def _by_first_name(self) -> dict[str | None, dict[str, str]]:
        written = (match[1] for passage in self.passages for match in _FULL_NAME.finditer(passage.text.plain))
        likely = (
            name for name in written if is_given_name(name.split()[0]) and words_in(name)[-1] not in FUNCTION_WORDS
        )
        people: dict[str | None, dict[str, str]] = defaultdict(dict)
        for name in (*([self.note.name] if self.note.may_be_person else []), *self._targets, *likely):
            known = people[first_name_of(name)]
            if not any(other.startswith(name) for other in known.values()):
                known.setdefault(name_key(name), name)
        return people

    @cached_property
    def _targets(self) -> list[str]:
        return [link.target for passage in self.passages for link in passage.text.links]

    @cached_property
    def _text(self) -> str:
        """All the text of the note, without code, comments and what is struck out."""
        note = self.note
        stated = (note.name, *note.titles, *(entry.value for entry in note.front.entries))
        return " \0 ".join([*(p.text.plain for p in self.passages), *self._targets, *stated]).replace(MARK, "\0")


def bare(name: str) -> str:
    """A name without the markup, the article or the full stop that a reader may put around it."""
    return _TRIMMINGS.sub("", " ".join(name.split()).strip('[]*`"“”'))


def _shortens(short: str, name: str) -> bool:
    first = first_name_of(name)
    return first is not None and first.startswith(short) and len(first) > len(short) + 2


def _names_nothing(name: str) -> bool:
    """A pronoun, "the service", or half a sentence."""
    is_acronym = len(name) > 1 and name.isupper()
    is_function_word = name.casefold() in FUNCTION_WORDS and not is_acronym and name not in ("Will", "May")
    return (
        is_function_word
        or name.endswith(("self", "selves"))
        or name in _VAGUE
        or name == "REDACTED"
        or len(name.split()) > _MOST_WORDS
    )


def _names_a_kind(name: str) -> bool:
    words = words_in(name)
    is_prefixed = len(words) > 1 and words[0] in ("project", "team") and words[-1] not in _DOCUMENTS
    return is_prefixed or (len(words) > 1 and words[-1] in THINGS | GROUPS | ORGANISATIONS)
