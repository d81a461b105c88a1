"""Whether a whole note is private. This must hold even while its frontmatter is broken, so a parser is not enough."""

import re

from erstwhile_extractors.markdown.frontmatter import read_frontmatter

_MARKED = re.compile(
    r"""(?:^|[{,])[ \t-]*["']?visibility["']?\s*(?:::?|=)[\s"'\[-]*private\b""", re.IGNORECASE | re.MULTILINE
)
_FRONTMATTER = re.compile(r"\s{0,20}(---|\+\+\+)[^\S\n]*\n.*?(?:\n\1[^\S\n]*$|\Z)", re.DOTALL | re.MULTILINE)
_AS_PROPERTY = re.compile(r"^[ \t-]*visibility:: *(?:\[\[)?private\b", re.IGNORECASE | re.MULTILINE)


def is_private(text: str) -> bool:
    if _AS_PROPERTY.search(text):
        return True
    front = _FRONTMATTER.match(text)
    if not front or "visibility" not in front[0].casefold():
        return False
    stated = (entry.value.casefold() for entry in read_frontmatter(text).entries if entry.key == "visibility")
    return bool(_MARKED.search(front[0])) or "private" in stated
