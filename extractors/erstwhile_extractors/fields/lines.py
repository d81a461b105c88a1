"""Fields in the body: `key:: value`, `[key:: value]`, `Key: value`, Basic Memory's relations, and sections."""

import re
from collections import Counter
from dataclasses import replace

from erstwhile_extractors.dates.periods import period_at
from erstwhile_extractors.fields.frontmatter import is_persons_page
from erstwhile_extractors.fields.inline import inline_fields, without_inline_fields
from erstwhile_extractors.fields.keys import Meaning, is_discourse, meaning_of
from erstwhile_extractors.fields.name_lists import surnames_first
from erstwhile_extractors.fields.values import looks_like_a_quantity, looks_like_data
from erstwhile_extractors.fields.writer import Field, remark_on_key, write_field
from erstwhile_extractors.lexicon.name_shapes import could_be_person, is_given_name
from erstwhile_extractors.lexicon.states import state_at
from erstwhile_extractors.lexicon.words import ENVIRONMENTS, FUNCTION_WORDS, THINGS, word_set, words_in
from erstwhile_extractors.markdown.page_names import is_generic
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import is_name_like, only_divides
from erstwhile_extractors.note.validity import split_validity
from erstwhile_graph.names import ME, name_key
from erstwhile_graph.predicates import BUILT_IN, EntityType, Predicate

_DOUBLE_COLON = re.compile(r"([^\[\]():\n]{1,60}?) ?(?:::(?: +|$|(?=[^\w:]|\d|[A-Z]))|：： *)")
_COLON = re.compile(r"([^:\n]{1,80}?) ?(?::(?: +|(?=[\[@]))|：)")
_SEVERAL = re.compile(r" +[|·•] +|; +(?=[\w ]{1,25}: )|, +(?=\w+: )")
_RELATION = re.compile(r'(?:([a-z][a-z_]*)|"([^"]+)") +')
_SUPERSEDES = re.compile(r"(super[sc]ee?des|replaces|super[sc]ee?ded by|replaced by):? +", re.IGNORECASE)
_CHOICE = re.compile(r'["“]([^"”]+)["”]')
_OF_THE_PAGE = THINGS | word_set("current overall main primary page doc document decision adr")
_OFTEN_REPEATED = 3
_LONGEST_PLAIN_KEY = 4


class LineFields:
    """Reads the fields in a note's body, one passage at a time."""

    def __init__(self, claims: Claims, passages: list[Passage]) -> None:
        self.claims, self.note = claims, claims.note
        self.person = is_persons_page(self.note)
        keyed = ((p.setting, match) for p in passages if (match := _COLON.match(p.text.plain)))
        self.key_counts = Counter((setting.topic, setting.reference_time, match[1]) for setting, match in keyed)
        self.opened_sections: set[tuple[str, str | None]] = set()

    def read(self, passage: Passage) -> Passage | None:
        """Adds the claims of a passage's fields. Returns what is left of it for the prose, if anything."""
        text = passage.text
        if (marked := _DOUBLE_COLON.match(text.plain)) and _is_key(text, marked):
            self._marked(passage, self._owner_of_property(passage), marked[1], text.cut(marked.end()))
            return None
        if inline := inline_fields(text):
            rest = without_inline_fields(text)
            for label, value in inline:
                self._marked(passage, self._owner_of_inline(passage, rest), label, value)
            return replace(passage, text=rest)
        parts = text.split(_SEVERAL) if len(text.plain) < 500 else [text]
        keyed = [self._keyed(passage, part) for part in parts] if all(":" in p.plain for p in parts) else []
        if any(keyed) or (not keyed and self._keyed(passage, text)):
            return None
        return None if self._relation(passage) or self._in_section(passage) else passage

    def _topic(self, passage: Passage) -> str | None:
        """Unlike a sentence, a field at the top of a meeting note or a post is about that note."""
        setting = passage.setting
        if setting.topic or setting.adrift:
            return setting.topic
        if self.note.kind == NoteKind.MEETING and (passage.block.parent or setting.label):
            return None
        if not self.note.topic and is_generic(self.note.name) and setting.label and not setting.entry:
            return None  # under one entry of a log, a field is not about the log
        return self.note.topic or setting.entry or self.note.name

    def _owner_of_property(self, passage: Passage) -> str | None:
        block = passage.block
        if block.kind == "item" and passage.line > block.line and "::" not in block.text.plain.partition("\n")[0]:
            head = block.text.cut(0, block.text.plain.find("\n")).strip()  # a block property of Logseq
            is_a_name = head.whole("link") or (is_name_like(head.plain) and not only_divides(head.plain))
            return head.name if is_a_name else None
        return self._topic(passage) or (None if block.parent or self.note.kind != NoteKind.PAGE else self.note.name)

    def _owner_of_inline(self, passage: Passage, rest: Text) -> str | None:
        rest = rest.strip(".,:-–")
        if passage.block.kind == "item" and rest:
            if rest.links and rest.links[0].start == 0:
                return rest.links[0].target
            if is_name_like(rest.plain) and not only_divides(rest.plain):
                return rest.name
            if rest.links or self.note.kind != NoteKind.PAGE:
                return None
        return self._owner_of_property(passage)

    def _meaning(self, label: str, subject: str) -> Meaning | None:
        if name_key(subject) == name_key(self.note.name):
            return meaning_of(label, self.person, self.note.may_be_person, self.note.vocabulary)
        may_be_person = subject == ME or could_be_person(subject)
        return meaning_of(label, subject == ME and self.note.is_about_me, may_be_person, self.note.vocabulary)

    def _write(
        self, passage: Passage, subject: str, meaning: Meaning, value: Text, rule: str, listed: bool = False
    ) -> bool:
        return write_field(self.claims, Field(subject, meaning, value, rule, passage.lines, passage.setting, listed))

    def _marked(self, passage: Passage, subject: str | None, label: str, value: Text) -> None:
        titled = label.casefold() == "title" and not self.person
        if not subject:
            self._remark_on_subject(passage, label)
        elif not titled and (meaning := self._meaning(label, subject)):
            self._write(passage, subject, meaning, value, "inline-field")
        else:
            remark_on_key(self.claims, label, passage.lines)

    def _remark_on_subject(self, passage: Passage, label: str) -> None:
        self.claims.remark(passage.lines, "no subject", f"Nothing above it says whose “{label}” this is.")

    def _keyed(self, passage: Passage, text: Text) -> bool:
        match = _COLON.match(text.plain)
        if not match or text.is_literal(match.end(1)):
            return False
        if is_discourse(match[1]) and not self.note.vocabulary.declared_as(match[1]):
            return False
        key, value = text.cut(0, match.end(1)).strip(), text.cut(match.end())
        label = re.sub(r"^[\W_]+", "", key.plain)
        if environment := next((word for word in words_in(label) if word in ENVIRONMENTS), None):
            bare = self._meaning(re.sub(rf"(?i)\b(?:in )?{environment}\b", "", label), self.note.name)
            if bare and bare.is_known:
                label = bare.predicate.name
                passage = replace(passage, setting=replace(passage.setting, qualifier=ENVIRONMENTS[environment]))
        subject = self._topic(passage)
        meaning = self._meaning(label, subject or self.note.name)
        if meaning and meaning.is_known:
            if meaning.predicate.name == "role" and label.casefold() == "title" and not self.person:
                return False
            if not subject:
                self._remark_on_subject(passage, label)
                return False
            return self._write(passage, subject, meaning, value, "key-value")
        if label.casefold() == "chosen option" and (choice := _CHOICE.match(value.plain)):  # MADR
            chosen = value.cut(*choice.span(1))
            self._write(passage, self.note.name, Meaning(Predicate("chosen_option")), chosen, "section")
            return False  # a sentence may follow
        if self._key_with_subject(passage, key, value):
            return True
        if not (subject and meaning and subject != ME and self._looks_like_data(passage, key, value)):
            if self.claims.explaining and meaning and len(label.split()) <= _LONGEST_PLAIN_KEY:
                detail = f"“{label}” is no known predicate, and the line does not look like data. `{label}:: …` would."
                self.claims.remark(passage.lines, "unknown key", detail)
            return False
        return self._write(passage, subject, meaning, value, "key-value")

    def _key_with_subject(self, passage: Passage, key: Text, value: Text) -> bool:
        """`KEEL-212 status: paused`, `Atlas's owner: Raj`, `Project status: active`."""
        for gap in reversed(list(key.find_all(re.compile(r"(?:['’]s)? +")))[-2:]):
            owner, label = key.cut(0, gap.start()), key.plain[gap.end() :]
            meaning = meaning_of(label, may_be_person=could_be_person(owner.name), vocabulary=self.note.vocabulary)
            is_data = owner.whole("link") and (value.whole("link", "code") or looks_like_a_quantity(value))
            if not meaning or not (meaning.is_known or is_data):
                continue
            if owner.plain.casefold() in _OF_THE_PAGE:
                subject = self._topic(passage)
            else:
                is_the_page = name_key(owner.plain) == name_key(self.note.name)
                plain_word = owner.plain.isalpha() and gap[0] == " " and not is_the_page
                on_a_page = self.note.kind == NoteKind.PAGE and self.note.topic is not None
                sure = owner.whole("link", "code") or (is_name_like(owner.plain) and not (plain_word and on_a_page))
                subject = owner.name if sure and not only_divides(owner.plain) else None
            if subject:
                return self._write(passage, subject, meaning, value, "key-value")
        return False

    def _looks_like_data(self, passage: Passage, key: Text, value: Text) -> bool:
        setting, is_quantity = passage.setting, looks_like_a_quantity(value)
        if self.key_counts[setting.topic, setting.reference_time, key.plain] >= _OFTEN_REPEATED:
            return False  # a speaker
        if setting.topic:  # a plain heading is too weak a subject for a key that is unknown as well
            names_a_thing = setting.topic_is_marked or not THINGS.isdisjoint(words_in(setting.topic))
            has_subject = names_a_thing or (is_quantity and " " not in setting.topic)
        else:  # nor are the "Host" and "Scribe" of each dated entry facts about a log
            is_of_the_page = is_quantity or not setting.reference_time or self.note.is_about_one_thing
            has_subject = self.note.kind == NoteKind.PAGE and is_of_the_page
        return has_subject and looks_like_data(key, value)

    def _relation(self, passage: Passage) -> bool:
        """Basic Memory's `- part_of [[Logistics]]` and `- [owner] Raj`."""
        text, subject = passage.text, self._topic(passage)
        if not subject or passage.block.kind != "item":
            return False
        if passage.category and (meaning := self._meaning(passage.category, subject)) and meaning.is_known:
            text, period = split_validity(passage, self.note)
            text = text.strip()
            named = text.whole("link") or (is_name_like(text.plain) and len(text.plain.split()) <= 3)
            short = named or (meaning.value_type.is_literal and len(text.plain.split()) <= 3)
            if not short or period is None:
                return False
            field = Field(subject, meaning, text, "observation", passage.lines, passage.setting, period=period)
            return write_field(self.claims, field)
        relation = _RELATION.match(text.plain)
        if not relation or len(text.links) != 1 or text.links[0].start != relation.end():
            return False
        label, link = relation[1] or relation[2], text.links[0]
        declared = "_" in label or relation[2] or passage.setting.label.casefold() == "relations"
        if not declared or not re.fullmatch(r"(?: \(.*\))?", text.plain[link.end :]):
            return False
        meaning = self._meaning(label, subject)
        is_dated = period_at(text.plain, link.end + len(" (")) is not None
        value = text.cut(link.start, None if is_dated else link.end)
        return meaning is not None and self._write(passage, subject, meaning, value, "relation", listed=True)

    def _in_section(self, passage: Passage) -> bool:
        """The lines under `## Status` or `Members:`."""
        subject, text, label = self._topic(passage), passage.text, passage.setting.label
        if passage.setting.topic == label or (passage.setting.adrift and not passage.block.parent):
            subject = self.note.topic  # the label itself was taken for a name
        if not subject or subject == ME:
            return False
        if (link := _SUPERSEDES.match(text.plain)) and (label.casefold() == "status" or text.links):
            meaning = Meaning(BUILT_IN["replaced_by"], inverse=not link[1].endswith("by"))
            return self._write(passage, subject, meaning, text.cut(link.end()), "section")
        found = self._meaning(label, subject) if label else None
        if not found or not found.is_known or found.predicate.name == "role":
            return False
        first = (label, subject) not in self.opened_sections
        self.opened_sections.add((label, subject))
        listed = passage.block.kind == "item" and not found.value_type.is_literal
        if listed and (comma := text.find(re.compile(r", (?![^()]*\))"))) and found.value_type.may_be_person:
            # One person an item: "Ana Ruiz, Acme", but "Okoro, Ben".
            inverted = surnames_first(text, is_given_name(text.plain[comma.end() :]))
            text = inverted[0] if len(inverted) == 1 else text.cut(0, comma.start())
        is_a_value = (first or listed) and _is_short(text, found.predicate)
        return is_a_value and self._write(passage, subject, found, text, "section")


def _is_key(text: Text, marked: re.Match[str]) -> bool:
    """Whether the words before `::` are a key, and not a sentence that mentions or quotes a field."""
    words = marked[1].casefold().split()
    is_a_clause = len(words) > _LONGEST_PLAIN_KEY and not FUNCTION_WORDS.isdisjoint(words)
    return not (is_a_clause or re.search(r'[,;"“]', marked[1]) or text.is_literal(marked.end(1) + 1))


def _is_short(text: Text, predicate: Predicate) -> bool:
    if predicate.object == EntityType.STATE:
        return bool(state_at(re.sub(r"^[\W_]+", "", text.plain))) or len(text.plain.split()) == 1
    head = text.split(re.compile(r" [-–—(]|, | and "))[:1]
    return predicate.object.is_literal or any(part.whole("link", "code") or is_name_like(part.plain) for part in head)
