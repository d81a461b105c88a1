"""What every reader of transcripts gives, and how a session's paths and names are written in a note."""

import json
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from erstwhile.core.utf8 import without_surrogates
from erstwhile_graph.times import Instant

if TYPE_CHECKING:  # a hook needs `project_of`, and has no time to import a YAML parser
    from erstwhile_extractors.own_notes.conversation_layout import Speaker

_HOME = re.compile(r"(?:[A-Za-z]:)?(?:/|/root|/tmp|(?:/var)?/(?:home|Users)(?:/[^/]+)?)?")
# Every project has these, so the name alone would make them one.
_COMMON = re.compile(
    r"api|apps?|backend|client|code|core|docs?|frontend|lib|main|master|projects?|repo|server|src|tests?|ui|web|"
    r"work|workspace",
    re.IGNORECASE,
)


class Turn(NamedTuple):
    """What one speaker said or touched at one time, already without secrets and private text."""

    at: Instant
    speaker: "Speaker"
    text: str = ""
    files: tuple[str, ...] = ()
    tasks: tuple[tuple[str, str], ...] | None = None  # a whole new list of tasks, each with its status

    def changed_by(self, kept: Callable[[str], str]) -> "Turn":
        tasks = self.tasks and tuple((kept(task), status) for task, status in self.tasks)
        return self._replace(text=kept(self.text), files=tuple(map(kept, self.files)), tasks=tasks)


class Conversation(NamedTuple):
    """One session with a coding agent."""

    session: str
    workspace: str
    turns: Iterator[Turn]  # to be used before the next conversation is taken


@dataclass(slots=True)
class Tally:
    """What a reader passed over or took out."""

    broken: int = 0
    unknown: Counter[str] = field(default_factory=Counter)  # by the record's type
    secrets: int = 0
    private: int = 0
    abandoned: int = 0
    shortened: int = 0
    unfinished: int = 0  # a later run will have them
    on_read: Callable[[int], None] = lambda size: None

    def count_unknown(self, type_: object) -> None:
        """Only what looks like a type's name is shown, and a file of nothing but new types stays small."""
        is_plain = isinstance(type_, str) and re.fullmatch(r"[A-Za-z][a-z_-]{0,30}", type_)
        self.unknown[str(type_) if is_plain and (type_ in self.unknown or len(self.unknown) < 20) else "other"] += 1


def tidy_path(path: str) -> str:
    """A path from any system, on one line, with forward slashes and at most 500 characters."""
    path = " ".join(path.replace("\\", "/").replace("`", "'").split())[:500]
    return path and posixpath.normpath(path)


def project_of(workspace: str) -> str:
    """Whom "we" stands for in a workspace's conversations. Empty for a folder that is no project."""
    if _HOME.fullmatch(path := tidy_path(workspace)):
        return ""
    above, _, name = path.rpartition("/")
    return f"{project_of(above)}/{name}".lstrip("/") if _COMMON.fullmatch(name) else name


def yaml_text(value: str) -> str:
    """A value for the frontmatter. `<` is escaped, since it could open a `<private>` tag."""
    return json.dumps(without_surrogates(value), ensure_ascii=False).replace("<", "\\u003c")
