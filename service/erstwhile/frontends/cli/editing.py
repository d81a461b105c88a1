"""The command that writes a section of a note."""

import sys
from typing import Annotated

from cyclopts import Parameter

from erstwhile.core.utf8 import decode
from erstwhile.frontends.api import editing as about
from erstwhile.frontends.api.queries import Answers
from erstwhile.frontends.cli.options import DEFAULTS, Options
from erstwhile.frontends.cli.terminal import is_attended, print_json, say, warn_of
from erstwhile_graph.errors import InvalidArgumentError

_TOLD = {
    "created": "Made the note",
    "added": "Added the section",
    "extended": "Added to the section",
    "replaced": "Replaced the section",
    "unchanged": "The section says that already",
}


def write_note(
    path: Annotated[str, Parameter(help=about.PATH)],
    section: Annotated[str, Parameter(help=about.SECTION)],
    content: Annotated[
        str | None, Parameter(help=f"{about.CONTENT} By default, or with -, standard input.", allow_leading_hyphen=True)
    ] = None,
    *,
    replace: Annotated[bool, Parameter(help=about.REPLACE)] = False,
    frontmatter: Annotated[tuple[str, ...], Parameter(help=f"{about.FRONTMATTER} Each is NAME=VALUE.")] = (),
    scope: Annotated[str | None, Parameter(help=about.SCOPE)] = None,
    options: Options = DEFAULTS,
) -> None:
    """Add text to one section of a note, or replace it. The rest of the file stays byte for byte."""
    if content and content.startswith("--") and content[2:3].isalpha():
        raise InvalidArgumentError(f"“{content[:80]}” is no option.", "If it is the text, give it on standard input.")
    asked = {"path": path, "section": section, "replace": replace, "frontmatter": _fields(frontmatter), "scope": scope}
    with options.open() as vault:
        reply = about.write_note(Answers(vault), **asked, content=_piped() if content in (None, "-") else content)
    if options.json:
        print_json(reply)
        return
    say(f"{_TOLD[reply.status]}: {reply.path}:{reply.lines[0]}-{reply.lines[1]}")
    warn_of(reply.notices)


def _fields(pairs: tuple[str, ...]) -> dict[str, object]:
    """A name that is given twice makes a list."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, is_pair, value = pair.partition("=")
        if not (name.strip() and is_pair):
            raise InvalidArgumentError(f"--frontmatter “{pair[:80]}” is not NAME=VALUE.", "Write it as type=project.")
        values.setdefault(name.strip(), []).append(value.strip())
    return {name: given if len(given) > 1 else given[0] for name, given in values.items()}


def _piped() -> str:
    """A command before the pipe that failed must not empty a section."""
    data = b"" if is_attended() or not sys.stdin else sys.stdin.buffer.read()
    try:
        text = decode(data)
    except UnicodeError as error:
        raise InvalidArgumentError("The text on standard input is not in UTF-8.", "Convert it first.") from error
    if not text.strip():
        raise InvalidArgumentError("No text was given.", 'Give it as an argument or pipe it in; "" empties a section.')
    return text
