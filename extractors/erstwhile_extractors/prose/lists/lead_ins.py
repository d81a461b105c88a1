"""Puts an item into the gap of the sentence that leads into its list: "Atlas consists of:" and "Parcel API"."""

import re
from functools import lru_cache
from typing import NamedTuple

from erstwhile_extractors.markdown.text import Span, Text
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import is_name_like, only_divides
from erstwhile_extractors.prose.vocabulary.lexicon import INSTRUCTIONS
from erstwhile_extractors.prose.vocabulary.technologies import is_technology

_NOUNS = r"(?:(?:[\w-]+ ){0,2}?(?:[\w-]+s|people|software))"
_FOLLOWING = re.compile(rf"\b(?:[Tt]he following|[Tt]hese)(?: {_NOUNS})?(?![\w-])")
_COUNTED = re.compile(rf"\b(?:two|three|four|five|six|several|\d+) {_NOUNS}(?: \w+ed(?: together)?)?$")
_DESCRIBED = re.compile(r"[A-Z][a-z]+s(?= \w+ed (?:by|on|in|to|with) )")
_ARE = re.compile(r"(?P<title>(?:The|Our) [\w -]+)s are")
_LAST_SENTENCE = re.compile(r"(?:.*[.!?]\s+)?(?=\S)", re.DOTALL)
_AFTER_A_NAME = re.compile(r":|,| [-–—] | *\(| (?:and|is|for|to) ")
_MORE_VERBS = re.compile(r"(?:,| and| for| to) [a-z]")  # "Plan, run and judge…"
_LONGEST = 200


class Completed(NamedTuple):
    """A lead-in's sentence with one item put into its gap, and that item's name."""

    text: Text
    item: str


def completed_lead_in(passage: Passage) -> Completed | None:
    """Completes the lead-in above a list item with the name that the item starts with."""
    block, lead_in = passage.block, passage.block.parent
    if block.kind != "item" or passage.line != block.line or not lead_in or not lead_in.text.plain.endswith(":"):
        return None
    if not (around := _around_the_gap(lead_in.text)):
        return None
    head = next(iter(passage.text.split(_AFTER_A_NAME)), passage.text).strip("[].")
    is_name = head.whole("link", "url", "code") or (is_name_like(head.plain) and not only_divides(head.plain))
    words = head.plain.casefold().split()
    if not 0 < len(words) <= 5 or words[0].startswith("#") or (len(words) > 1 and words[0] in INSTRUCTIONS):
        return None
    is_one_of_several_verbs = len(words) == 1 and _MORE_VERBS.match(passage.text.plain, len(head.plain))
    if not ((is_name and not is_one_of_several_verbs) or is_technology(head.plain)):
        return None
    before, after = around
    name, start = head.name, len(before.plain)
    end = start + len(name)
    moved = (span._replace(start=span.start + end, end=span.end + end) for span in after.spans)
    spans = (*before.spans, Span(start, end, "link", name), *moved)
    return Completed(Text(before.plain + name + after.plain, spans), name)


@lru_cache(maxsize=8)
def _around_the_gap(lead_in: Text) -> tuple[Text, Text] | None:
    start = _LAST_SENTENCE.match(lead_in.plain)
    sentence = lead_in.cut(start.end() if start else 0).strip(":")
    plain = sentence.plain.replace("\n", " ")
    if len(plain) > _LONGEST or " " not in plain:
        return None
    if gap := _FOLLOWING.search(plain) or _COUNTED.search(plain):
        return sentence.cut(0, gap.start()), sentence.cut(gap.end())
    if plural := _DESCRIBED.match(plain):  # "Services owned by Acme:"
        return Text(""), Text(f" is{plain[plural.end() :]}")
    if are := _ARE.fullmatch(plain):  # "The new directors are:"
        return Text(""), Text(f" is {are['title'][0].lower()}{are['title'][1:]}")
    return Text(f"{sentence.plain} ", sentence.spans), Text("")
