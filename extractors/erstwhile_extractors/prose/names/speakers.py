"""Tags with which shared minutes say who wrote a line: `[name=Ana]`, "**Ana** Hello", "Ana here:"."""

import re

from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.prose.grammar.phrases import Phrase
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_graph.predicates import EntityType

_TAG = re.compile(r"\[name=([^\[\]]{1,60})\]:?|^([A-Z]\w+(?: [A-Z]\w+)?) here[:,.!]")
_NEW_SENTENCE = re.compile(r" +[A-Z]")
_AFTER_A_HANDLE = re.compile(r":| [-–—] ")
_FIRST_PERSON = re.compile(r"\bI\b")


def read_speaker(text: Text, referents: Referents) -> tuple[str | None, Text] | None:
    """Who a line's tag names, if that is sure, and the line with the tag blanked so that each word keeps its offset."""
    if tag := _TAG.search(text.plain):
        name, start, end = tag[1] or tag[2], tag.start(), tag.end()
        if tag[2] and not referents.people.is_someone(name):
            return None
    elif referents.note.kind != NoteKind.PAGE and (styled := _end_of_styled_tag(text, referents)):
        name, start, end = text.plain[:styled], 0, styled
    else:
        return None
    person = referents.resolve(Phrase(name.strip(), 1, 2, proper=True), EntityType.PERSON) if name.strip() else None
    spans = tuple(span for span in text.spans if not start <= span.start < end)
    blanked = Text(text.plain[:start] + " " * (end - start) + text.plain[end:], spans)
    return person.text if person else None, blanked


def _end_of_styled_tag(text: Text, referents: Referents) -> int | None:
    speaks_of_self = referents.note.kind == NoteKind.MEETING and _FIRST_PERSON.search(text.plain)
    for span in (span for span in text.spans if span.start == 0):
        name = text.plain[: span.end]
        is_a_name = referents.people.is_someone(name) or (speaks_of_self and referents.people.may_be_person(name))
        if span.kind == "strong" and is_a_name and _NEW_SENTENCE.match(text.plain, span.end):
            return span.end
        if span.kind == "code" and speaks_of_self and _AFTER_A_HANDLE.match(text.plain, span.end):
            return span.end
    return None
