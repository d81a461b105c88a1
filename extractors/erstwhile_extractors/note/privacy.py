"""Whether a whole note is private. A parser is not enough, since the frontmatter may be broken or misplaced."""

import re
from collections.abc import Iterator

from erstwhile_graph.model import Flaw

_TOP_LINES = 20  # with text, below the frontmatter

_FRONTMATTER = re.compile(r"\s{0,20}(---|\+\+\+)[^\S\n]*\n.*?(?:\n\1[^\S\n]*$|\Z)", re.DOTALL | re.MULTILINE)
_AS_PROPERTY = re.compile(r"^[ \t-]*visibility:: *(?:\[\[)?private\b", re.IGNORECASE | re.MULTILINE)
_STANDARD = re.compile(r"""[ \t-]*["']?visibility["']?\s*(?:::?|=)[\s"'\[]*private\b""", re.IGNORECASE)
_HINTS = ("priv", "pr\u0131v", "pri\u0307v", "confiden", "vertraulich", "secret", "sensitiv", "visib", "restricted")
_LINE = re.compile(r".+")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_COMMENTS = (("<!--", "-->"), ("%%", "%%"))

_PRIVATE = r"(?:private?|priv[ée]e?|privad[oa]|privat[oa]|confiden[ct]ial|confidentiel|vertraulich)"
_KEY = r"(?:^|[{,]|[\[(](?=[\w -]{1,20}::)|<!--|%%)[\s>*_`'\"“‘-]{0,20}"
_IS = r"[*_`'\"”’]{0,3}[ \t]{0,9}(?:::?|=|：)(?:[^\w<⟦]|_){0,30}?"
_END = r"(?=[^\w\n]{0,9}$|[^\w\n]{0,3}(?:[,}\])]|\ [\#(]|\ [-–—]\ ))"
_TAG = r"(?:private|confidential)"
_VISIBILITY = rf"""{_KEY} visib\w* {_IS}
    (?: (?:priv(?!il)\w*|{_PRIVATE})(?![^\W_])
      | (?:secret|restricted|personal|only[ _-]me|hidden(?!\ ?[;`])) {_END} )"""
_OTHER_FIELD = rf"""{_KEY} (?:privacy|access|audience|classification|confidentiality|sensitivity|sharing|status) {_IS}
    (?:(?:strictly|highly|top)\ )? (?:{_PRIVATE}|secret|sensitive|restricted) {_END}"""
_FLAG = rf"{_KEY} (?:is[ _-]?)? (?:{_PRIVATE}|secret|sensitive) {_IS} (?:true|yes|y|on|1|x) {_END}"
_TAGS_WITH_COMMAS = rf"""{_KEY} tags? {_IS} (?:[^\n]{{0,500}}?[,\["'\#]\ *)?? {_TAG} (?:{_END}|/)"""
_TAGS_WITH_SPACES = rf"{_KEY} tags?::? (?:\ +[\w/-]+){{0,30}}? \ +{_TAG} (?:\ +[\w/-]+){{0,30}} \ *$"
_TAGS_IN_A_LIST = rf"""{_KEY} tags?:[ \t]*\n (?:[ \t]*(?:-[^\n]*)?\n){{0,100}}? [ \t]*-[ \t"'\#]*{_TAG} (?:{_END}|/)"""
_HASHTAG = rf"(?<!\S) [*_]{{0,3}} \#{_TAG} (?![^\W_]|[-_]\w)"
# A title, a callout or a line that says nothing else. The last word of a wrapped sentence is none, nor is a list item.
_BANNER = rf"""^ (?:\#\ )? (?:<!--|\[!\w+\]|[ \t>*_%!\[(]|[^\w\0-\x7f⟦]){{0,12}} (?<![*]\ ) (?!(?-i:[a-z]+)[.,;)])
    (?: (?:strictly\ )? {_PRIVATE} (?:\ (?:and|&)\ {_PRIVATE})? (?:[^\w\n]{{1,5}}do\ not\ \w+)?
      | (?:confidential|(?-i:PRIVATE)) [*_]{{0,2}} \ ?[-–—]\ [^\n]{{1,40}}? )
    (?:[^\w\n:]|_){{0,9}} $"""
_MARKERS = (_VISIBILITY, _OTHER_FIELD, _FLAG, _TAGS_WITH_COMMAS, _TAGS_WITH_SPACES, _TAGS_IN_A_LIST, _HASHTAG, _BANNER)
_MARKER = "(?mix)" + "|".join(_MARKERS)
_ONLY_TAGS = re.compile(r"(?:[ \t]*#[\w/-]+)+\s*")


def frontmatter_of(text: str) -> str:
    """The raw frontmatter with its fences, or "". If it is never closed, it runs to the end of the text."""
    front = _FRONTMATTER.match(text)
    return front[0] if front else ""


def is_private(text: str) -> bool:
    """Whether a whole note is marked as private, by a field, a tag or a banner."""
    return bool(_AS_PROPERTY.search(text)) or _marked_line(text) is not None


def unusual_marker(text: str) -> Flaw | None:
    """A flaw that tells the owner which line makes a note private, unless it is `visibility: private`."""
    if (line := _marked_line(text)) is None or _AS_PROPERTY.search(text):
        return None
    if any(map(_STANDARD.match, frontmatter_of(text).split("\n"))):
        return None
    message = "This line is taken to mean that the note is private, so no agent sees the note."
    return Flaw(line, "private", message, "Put `visibility: private` in the frontmatter to confirm it, or reword it.")


def _marked_line(text: str) -> int | None:
    top = _top_of(text)
    folded = top.casefold()
    if not any(hint in folded for hint in _HINTS):
        return None
    if marker := re.search(_MARKER, top):
        return top.count("\n", 0, marker.end()) + 1
    if "visibility" not in folded:
        return None
    from erstwhile_extractors.markdown.frontmatter import read_frontmatter  # for YAML's rarer spellings

    stated = (entry for entry in read_frontmatter(text).entries if entry.key == "visibility")
    return next((entry.line for entry in stated if entry.value.casefold() == "private"), None)


def _top_of(text: str) -> str:
    """The frontmatter and the first lines, without code. Each line keeps its number."""
    front = frontmatter_of(text)
    if re.search(r"^erstwhile:", front, re.MULTILINE):  # the rest quotes others
        return front
    return front + "".join(_first_lines(text, len(front)))


def _first_lines(text: str, start: int) -> Iterator[str]:
    """The first lines of the body, and any later line of tags. Comments and misplaced frontmatter are not counted."""
    has_tag = re.search(f"(?i)#{_TAG}", text)
    counted, is_code, closer = 0, False, ""
    for found in _LINE.finditer(text, start):
        line, breaks = found[0], "\n" * (found.start() - start)
        start = found.end()
        if closer:
            closer = "" if closer in line else closer
        elif _FENCE.match(line):
            is_code = not is_code
        elif not is_code and not line.isspace():
            if (counted := counted + 1) <= _TOP_LINES:
                closer = _closer_of(line, text[start : start + 100])
            elif not has_tag:
                return
            elif not _ONLY_TAGS.fullmatch(line):
                line = ""
        yield breaks if is_code else breaks + line


def _closer_of(line: str, following: str) -> str:
    if line.strip() in ("---", "+++") and re.match(r"\n[\w-]+ ?[:=]", following):
        return line.strip()
    return next((end for opener, end in _COMMENTS if opener in line and end not in line.partition(opener)[2]), "")
