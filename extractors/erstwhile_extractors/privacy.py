"""Whether a whole note is private. This must hold even while its frontmatter is broken, so a parser is not enough."""

import re

_MARKED = re.compile(
    r"""(?:^|[{,])[ \t-]*["']?visibility["']?\s*(?:::?|=)[\s"'\[-]*private\b""", re.IGNORECASE | re.MULTILINE
)
_FRONTMATTER = re.compile(r"\s{0,20}(---|\+\+\+)[^\S\n]*\n.*?(?:\n\1[^\S\n]*$|\Z)", re.DOTALL | re.MULTILINE)
_AS_PROPERTY = re.compile(r"^[ \t-]*visibility:: *(?:\[\[)?private\b", re.IGNORECASE | re.MULTILINE)


def frontmatter_of(text: str) -> str:
    front = _FRONTMATTER.match(text)
    return front[0] if front else ""


def is_private(text: str) -> bool:
    if _AS_PROPERTY.search(text):
        return True
    front = frontmatter_of(text)
    if "visibility" not in front.casefold():
        return False
    from erstwhile_extractors.markdown.frontmatter import read_frontmatter

    stated = (entry.value.casefold() for entry in read_frontmatter(text).entries if entry.key == "visibility")
    return bool(_MARKED.search(front)) or "private" in stated
