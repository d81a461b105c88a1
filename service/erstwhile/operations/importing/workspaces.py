"""The folder in which an agent worked, and the project that it stands for. The hooks import this."""

import posixpath
import re

_HOME = re.compile(r"(?:[A-Za-z]:)?(?:/|/root|/tmp|(?:/var)?/(?:home|Users)(?:/[^/]+)?)?")
# Every project has these, so the name alone would make them one.
_COMMON = re.compile(
    r"api|apps?|backend|client|code|core|docs?|frontend|lib|main|master|projects?|repo|server|src|tests?|ui|web|"
    r"work|workspace",
    re.IGNORECASE,
)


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
