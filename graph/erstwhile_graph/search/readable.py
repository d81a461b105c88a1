"""A block's words without their markup, for the models to read and for a short reply to quote."""

import re

from erstwhile_graph.markdown_text import on_one_line

_LINK = re.compile(
    r"!?\[([^\[\]]{0,300})\](?:\((?:[^()\s]|\([^()\s]*\)){1,500}(?: \"[^\"]{0,200}\")?\)|\[[^\[\]]{0,60}\])"
)
_WIKILINK = re.compile(r"!?\[\[(?:[^\[\]|]{1,300}\|)?([^\[\]|]{1,300})\]\]")
_MARKS = re.compile(
    r"(?m)^[ \t>]*(?:#{1,6} |[-*+] )?|\*\*|</?(?:a|b|br|div|em|i|img|li|p|span|strong|td|tr|ul)\b[^<>]{0,300}>"
)
_SENTENCE_END = re.compile(
    r"(?<=[^.A-Z][.!?])(?<!^\d\.)(?<!^\d\d\.)"
    r"(?<!\b[a-z]\.)(?<!\b(?:Dr|Mr|Ms|St|vs)\.)\s+(?=[^a-z])|(?<=[。！？])"
)
_LONGEST_READ = 1500  # characters


def readable(text: str, with_addresses: bool = False) -> str:
    """The text on one line, with each link as its label."""
    text = _MARKS.sub("", _WIKILINK.sub(r"\1", text))
    return on_one_line(text if with_addresses else _LINK.sub(r"\1", text))


def sentences_of(text: str) -> list[str]:
    """The sentences of readable text."""
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def wording_of(context: str, text: str) -> str:
    """What a model reads of a block: its title, heading and words. A title that is a date says little of them."""
    words, (title, heading, _) = readable(text[:_LONGEST_READ]), context.split("\n", 2)
    return ": ".join([*(label for label in (title, heading) if label not in words and not label[0].isdigit()), words])
