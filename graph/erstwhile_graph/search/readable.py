"""A block's words without their markup, for the models to read and for a short reply to quote."""

import re

from erstwhile_graph.markdown_text import on_one_line

_BOOKKEEPING = r"^[ \t]*(?:(?:id|collapsed|heading):: .*|:LOGBOOK:|CLOCK: \[.*|:END:)$"  # Logseq's
_MARKUP = (
    r"(?P<code>`[^`\n]{1,300}`)|!?\[\[(?:[^\[\]|]{1,300}\|)?(?P<page>[^\[\]|]{1,300})\]\]"
    r"|(?<![\w/*])\*\*(?P<bold>[^\s*/](?:[^*]{0,300}[^\s*/])?)\*\*(?![\d/*])"
    rf"|{_BOOKKEEPING}|^[ \t>]*(?:#{{1,6}}|[-*+]) |^[ \t]*> "
    r"|</?(?:a|b|br|div|em|i|img|li|p|span|strong|td|tr|ul)(?: [^<>]{0,300}|/)?>"
)
_LINK = (
    r"(?<![\w\]])!?\[(?P<label>[^\[\]]{0,300})\]"
    r"(?:\((?:[^()\s]|\([^()\s]*\)){1,500}(?: \"[^\"]{0,200}\")?\)|\[[^\[\]]{0,60}\])"
)
_SENTENCE_END = re.compile(
    r"(?<=[^.A-Z][.!?])(?<!^\d\.)(?<!^\d\d\.)"
    r"(?<!\b[a-z]\.)(?<!\b(?:Dr|Mr|Ms|St|vs)\.)\s+(?=[^a-z])|(?<=[。！？])"
)
_LONGEST_READ = 1500  # characters


def readable(text: str, with_addresses: bool = False) -> str:
    """The text on one line, with each link as its label. Code stays as it is."""

    def words(found: re.Match[str]) -> str:
        inner = found[found.lastgroup] if found.lastgroup else " "
        return readable(inner, with_addresses) if found.lastgroup in ("bold", "label") else inner

    return on_one_line(re.sub(_MARKUP if with_addresses else f"{_MARKUP}|{_LINK}", words, text, flags=re.MULTILINE))


def sentences_of(text: str) -> list[str]:
    """The sentences of readable text."""
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def wording_of(context: str, text: str) -> str:
    """What a model reads of a block: its title, heading and words. A title that is a date says little of them."""
    words, (title, heading, _) = readable(text[:_LONGEST_READ]), context.split("\n", 2)
    return ": ".join([*(label for label in (title, heading) if label not in words and not label[0].isdigit()), words])
