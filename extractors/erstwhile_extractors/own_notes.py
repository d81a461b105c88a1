"""Tells the notes that Erstwhile wrote from the user's own. The ordinary extractors do not read them."""

import re
from pathlib import PurePosixPath

from erstwhile_extractors.privacy import frontmatter_of

DECISIONS = "decisions"
DIGEST = "digest"
MEMORY = "memory"
MEMORY_FOLDER = "Erstwhile memory"
DECISIONS_FILE = "Erstwhile decisions.md"
PRIVATE_DECISIONS_FILE = "Erstwhile private decisions.md"

_MARK = re.compile(rf"""^erstwhile:[ \t]*["']?({DECISIONS}|{DIGEST}|{MEMORY})["']?[ \t]*$""", re.MULTILINE)


def own_kind(path: str, text: str) -> str | None:
    """No YAML is parsed, since the mark must hold even while the rest of the frontmatter is broken."""
    if PurePosixPath(path).name in (DECISIONS_FILE, PRIVATE_DECISIONS_FILE):
        return DECISIONS
    mark = _MARK.search(frontmatter_of(text))
    return mark[1] if mark else None
