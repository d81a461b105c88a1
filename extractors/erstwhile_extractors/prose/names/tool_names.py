"""Tells the name of a tool from the words around it, and from terms that only look like one."""

import re

from erstwhile_extractors.lexicon.words import EVENTS, GROUPS, THINGS
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_extractors.prose.grammar.phrases import Phrase
from erstwhile_extractors.prose.vocabulary.lexicon import EVERYDAY, GENERIC, is_well_known_place
from erstwhile_extractors.prose.vocabulary.technologies import KINDS_OF_TOOL, is_technology

DESCRIPTION = re.compile(r"-(?:style|based|like)$|[a-z]{6}[^isu]s$")  # or a long plural
_NO_TOOL = re.compile(
    r"[A-Z]{2,}s|AI|API|CI(?:/CD)?|ML|OS|UI|URL|UTC|UX|dev|i\.e\.?|localhost|prod(?:uction)?|staging|[a-z]+/[a-z]+s"
    r"|(?:Chapter|Figure|Option|Section|Step|Table) \w+"
    r"|[$€£]\d.*|\d+h|.*=.*|\S*@\S+|\S+#\d+|github\.com/\S+"  # amounts, addresses and tickets
)


def is_no_tool(name: str, english: English) -> bool:
    """Whether a name is a common term, a place or an amount, and so no tool."""
    first = name.split()[0]
    if _NO_TOOL.fullmatch(name) or (first.istitle() and first.casefold() in ("if", "only", "when")):
        return True
    last = name.split()[-1].casefold()
    is_a_term = english.is_plain(name) and (english.is_plural(last) or last in EVERYDAY - THINGS)
    return (is_a_term or is_well_known_place(name)) and not is_technology(name)


def is_an_identifier(code: str, english: English) -> bool:
    """Whether inline code is a function, a command or a key, which a tutorial "uses" though it is no tool."""
    is_called = " " in code or "(" in code or "*" in code
    return not is_technology(code) and (is_called or english.is_plain(code))


def is_described_tool(phrase: Phrase) -> bool:
    """Whether a link's words are a tool's name and its kind: "Redis cluster", "Gantry hiring platform"."""
    name, *rest = phrase.text.split()
    is_described = phrase.marked and bool(rest) and all(word.islower() for word in rest) and not name.islower()
    return is_described and (is_technology(name) or rest[-1] in KINDS_OF_TOOL | THINGS)


def tool_in(phrase: Phrase) -> str | None:
    """The tool that a phrase names: "the Redis cluster" is Redis, but "a Gantry server" may be any server."""
    if not phrase.name_part:
        return phrase.text.split()[0]
    name, head = phrase.name_part, phrase.head.removesuffix("s")
    if name.endswith(("-style", "-like")):
        return None
    name = name.removesuffix("-based") if is_technology(name.removesuffix("-based")) else name
    if is_technology(name):
        return name if head in KINDS_OF_TOOL | THINGS or head not in GROUPS | EVENTS | GENERIC else None
    if phrase.determiner in ("a", "an") or DESCRIPTION.search(name):
        return None
    return name if head in KINDS_OF_TOOL | THINGS else None
