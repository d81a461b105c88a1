"""Tells the notes that Erstwhile wrote from the user's own. The ordinary extractors do not read them."""

import re
from pathlib import PurePosixPath

from erstwhile_extractors.note.privacy import frontmatter_of

CHECKPOINT = "checkpoint"
CONVERSATION = "conversation"
DECISIONS = "decisions"
DIGEST = "digest"
MEMORY = "memory"
MEMORY_FOLDER = "Erstwhile memory"
CONVERSATIONS_FOLDER = "Erstwhile conversations"
CHECKPOINTS_FOLDER = "Erstwhile checkpoints"
ENTITIES_FOLDER = "Erstwhile entities"
DECISIONS_FILE = "Erstwhile decisions.md"
PRIVATE_DECISIONS_FILE = "Erstwhile private decisions.md"
DIGEST_FILE = "Erstwhile digest.md"
OWN_NAMES = frozenset(
    {MEMORY_FOLDER, CONVERSATIONS_FOLDER, CHECKPOINTS_FOLDER, ENTITIES_FOLDER}
    | {DECISIONS_FILE, PRIVATE_DECISIONS_FILE, DIGEST_FILE}
)

_MARK = re.compile(
    rf"""^erstwhile:[ \t]*["']?({CHECKPOINT}|{CONVERSATION}|{DECISIONS}|{DIGEST}|{MEMORY})["']?[ \t]*$""", re.MULTILINE
)


def own_kind(path: str, text: str) -> str | None:
    """Which of Erstwhile's own notes this is, such as `MEMORY`, or None for a user's note.

    No YAML is parsed, since the mark must hold even while the rest of the frontmatter is broken.
    """
    if PurePosixPath(path).name in (DECISIONS_FILE, PRIVATE_DECISIONS_FILE):
        return DECISIONS
    mark = _MARK.search(frontmatter_of(text))
    return mark[1] if mark else None


def repeats_other_notes(path: str, text: str) -> bool:
    """Whether Erstwhile wrote its lines from other notes. Those may have become private since, so no agent reads it."""
    return own_kind(path, text) not in (None, MEMORY, CONVERSATION)


def is_own_place(path: str) -> bool:
    """Whether Erstwhile would write memories or decisions at this path, ignoring letter case."""
    parts = PurePosixPath(path.casefold()).parts
    is_decisions = parts[-1] in (DECISIONS_FILE.casefold(), PRIVATE_DECISIONS_FILE.casefold())
    return is_decisions or (len(parts) > 1 and parts[0] == MEMORY_FOLDER.casefold())
