"""Reports a note that is left out because of its name, though its text does not look like a template's."""

import re
from pathlib import Path

from erstwhile.core.utf8 import without_surrogates
from erstwhile_graph.records import Problem
from erstwhile_graph.store.index_state import DOUBTFUL_TEMPLATE

_HEAD = 4000  # bytes
_TYPE = re.compile(r"""^type ?(?:::?|=)[ \t"'\[]*(\w+)""", re.IGNORECASE | re.MULTILINE)
_BLANK = re.compile(r"\{\{|<%|^[\w -]+::?[ \t\"'\[\]]*\r?$(?!\n[ \t]*- )", re.MULTILINE)


def doubtful_template(file: Path, path: str) -> list[Problem]:
    """The problem with `Invoice template.md` if it says `type: project` and has no blanks, or else none."""
    try:
        with file.open("rb") as opened:
            head = opened.read(_HEAD).decode("utf-8-sig", "replace")
    except OSError:
        return []
    stated = _TYPE.search(head)
    if not stated or stated[1].casefold() in file.name.casefold() or _BLANK.search(head):
        return []
    message = "Its name makes it a template, so it is not read, but it has a `type` of its own and no blanks."
    path = without_surrogates(path)
    remedy = f'To read it, add "!{path}" to `ignore`. If it is a template, add "{path}".'
    return [Problem(path, 1, DOUBTFUL_TEMPLATE, message, remedy)]
