"""Whether a whole note is private. This must hold even while its frontmatter is broken, so no parser decides it."""

import re

_MARKED = re.compile(r"""(?:^|[{,])[ \t-]*["']?visibility["']?[ \t]*(?:::?|=)[\s"'\[-]*private\b""", re.I | re.M)
_FRONTMATTER = re.compile(r"\s{0,20}(---|\+\+\+)[ \t]*\n.*?(?:\n\1[ \t]*$|\Z)", re.DOTALL | re.MULTILINE)
_AS_PROPERTY = re.compile(r"^[ \t-]*visibility:: *(?:\[\[)?private\b", re.IGNORECASE | re.MULTILINE)


def is_private(text: str) -> bool:
    front = _FRONTMATTER.match(text)
    return bool((front and _MARKED.search(front[0])) or _AS_PROPERTY.search(text))
