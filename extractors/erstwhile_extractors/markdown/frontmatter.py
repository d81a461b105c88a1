"""YAML and TOML frontmatter, with each value as it was spelled and the line that it stands on."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import count, islice
from typing import NamedTuple

import yaml

from erstwhile_extractors.markdown import limits
from erstwhile_extractors.markdown.private import MARK
from erstwhile_graph.model import Flaw
from erstwhile_graph.names import snake_case

_FENCED = re.compile(r"\s{0,20}?^(---|\+\+\+)[^\S\n]*\n(.*?)^(?:\1|\.\.\.)[^\S\n]*$", re.DOTALL | re.MULTILINE)
_UNCLOSED = re.compile(r"(?:---|\+\+\+)[ \t]*\n[\w-]+ ?[:=]")
_SIMPLE_ENTRY = re.compile(r"([\w -]{1,60}?) *[:=] +(\S.*)")
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = ("", "~", "null", "Null", "NULL")
_TOO_DEEP = f"{limits.MAX_FRONTMATTER_NESTING} levels"
_TOO_MANY = f"{limits.MAX_FRONTMATTER_VALUES:,} values"


class Entry(NamedTuple):
    """One value of the frontmatter, with its key. A list gives an entry for each item."""

    label: str  # as written; nested keys are joined with a space
    value: str
    line: int
    last_line: int
    listed: bool = False

    @property
    def key(self) -> str:
        return snake_case(self.label)


@dataclass(frozen=True, slots=True)
class Frontmatter:
    """A note's parsed frontmatter, and how many lines it takes up."""

    entries: list[Entry] = field(default_factory=list)
    line_count: int = 0
    flaw: Flaw | None = None  # if set, the entries are only what could be salvaged, and give no facts


class _OverLimitError(Exception):
    pass


def read_frontmatter(text: str) -> Frontmatter:
    """Parses the frontmatter at the top of a note. If it is broken, the result has a flaw."""
    fenced = _FENCED.match(text)
    if not fenced:
        if not _UNCLOSED.match(text):
            return Frontmatter()
        head = text.partition("\n\n")[0]
        return Frontmatter(_salvage(head, 1), 1, _flaw(1, "is never closed", f"End it with a line of {text[:3]}."))
    source, first = fenced[2], text.count("\n", 0, fenced.start(2)) + 1
    line_count = first + source.count("\n")
    source = re.sub(rf"(?m)^[ \t]*{MARK}[ \t]*$", "", source)
    try:
        if any(len(line) > limits.MAX_LINE_CHARACTERS for line in source.split("\n")):
            raise _OverLimitError(f"{limits.MAX_LINE_CHARACTERS:,} characters on a line")
        if len(source) > limits.MAX_FRONTMATTER_CHARACTERS:
            raise _OverLimitError(f"{limits.MAX_FRONTMATTER_CHARACTERS:,} characters")
        entries = _read_yaml(source, first) if fenced[1] == "---" else _read_toml(source, first)
        return Frontmatter(entries or [], 0 if entries is None else line_count)
    except yaml.YAMLError as error:
        mark, problem = getattr(error, "problem_mark", None), getattr(error, "problem", None)
        line = min(first + (mark.line if mark else 0), line_count)
        flaw = _flaw(line, f"is not valid YAML ({problem or 'a control character'})", "Put the value in quotes.")
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at line (\d+).*", str(error))
        cause = str(error).partition(" (at ")[0]
        flaw = _flaw(first + (int(place[1]) - 1 if place else 0), f"is not valid TOML ({cause})", "Mend that line.")
    except (_OverLimitError, RecursionError) as error:
        excess = error if isinstance(error, _OverLimitError) else _TOO_DEEP
        flaw = _flaw(first, f"has more than {excess}", "Move the data to a code block or a file of its own.")
    return Frontmatter(_salvage(source, first), line_count, flaw)


def _flaw(line: int, cause: str, remedy: str) -> Flaw:
    return Flaw(line, "frontmatter", f"The frontmatter {cause}, so only the text below it was read.", remedy)


def _salvage(source: str, first: int) -> list[Entry]:
    """The simple `key: value` lines of broken frontmatter, so that the note stays private, dated and in scope."""
    matches = ((first + i, _SIMPLE_ENTRY.match(line)) for i, line in enumerate(source.split("\n")))
    entries = (Entry(m[1], m[2].partition(" #")[0].strip("\"' "), line, line) for line, m in matches if m)
    return list(islice(entries, 2 * limits.MAX_FRONTMATTER_VALUES))


def _read_yaml(source: str, first: int) -> list[Entry] | None:
    """The entries of YAML frontmatter, or None if the dashes were only rules around ordinary text."""
    may_exceed_a_limit = "*" in source or sum(map(source.count, "[{-:?,")) > limits.MAX_FRONTMATTER_NESTING
    if may_exceed_a_limit:
        _check_limits(source)
    root = yaml.compose(source, _LOADER)
    if not isinstance(root, yaml.MappingNode):
        return [] if root is None else None
    return list(_yaml_entries(root, first))


def _check_limits(source: str) -> None:
    """Checks the limits on the parser's events, since composing deep nesting would overflow the C stack."""
    depth = aliases = 0
    for number, event in enumerate(yaml.parse(source, _LOADER)):
        if number > 8 * limits.MAX_FRONTMATTER_VALUES:  # a key with a bare wikilink takes six
            raise _OverLimitError(_TOO_MANY)
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > limits.MAX_FRONTMATTER_NESTING:
            raise _OverLimitError(_TOO_DEEP)
        if aliases > limits.MAX_YAML_ALIASES:
            raise _OverLimitError(f"{limits.MAX_YAML_ALIASES} YAML aliases")


def _yaml_entries(root: yaml.MappingNode, first: int) -> Iterator[Entry]:
    visits = count(1)

    def walk(node: yaml.Node, label: str, listed: bool, depth: int) -> Iterator[Entry]:
        if next(visits) > limits.MAX_FRONTMATTER_VALUES or depth > limits.MAX_FRONTMATTER_NESTING:
            raise _OverLimitError(_TOO_MANY)
        if (value := _scalar(node)) is not None:
            line = first + node.start_mark.line
            last_line = first + node.end_mark.line - (node.end_mark.column == 0)
            yield Entry(label, value, line, max(line, last_line), listed)
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                yield from walk(item, label, True, depth + 1)
        elif isinstance(node, yaml.MappingNode):
            for key, child in node.value:
                if isinstance(key, yaml.ScalarNode):
                    name = "" if key.value == "<<" else key.value
                    yield from walk(child, f"{label} {name}".strip(), listed, depth + 1)

    return walk(root, "", False, 0)


def _scalar(node: yaml.Node) -> str | None:
    if isinstance(node, yaml.ScalarNode):
        return "" if not node.style and node.value in _NULLS else str(node.value).strip()
    # To YAML, a wikilink without quotes is a list inside a list.
    if isinstance(node, yaml.SequenceNode) and node.flow_style and len(node.value) == 1:
        inner = node.value[0]
        if isinstance(inner, yaml.SequenceNode) and all(isinstance(part, yaml.ScalarNode) for part in inner.value):
            return f"[[{', '.join(part.value for part in inner.value)}]]"
    return None


def _read_toml(source: str, first: int) -> list[Entry]:
    lines: dict[str, int] = {}
    for number, line in enumerate(source.split("\n"), first):
        lines.setdefault(line.partition("=")[0].strip(" \t\"'"), number)
        if re.match(rf"[\s\[]*(?:[\w-]+\.){{{limits.MAX_FRONTMATTER_NESTING}}}", line):  # tomllib would take minutes
            raise _OverLimitError(_TOO_DEEP)

    def walk(value: object, keys: tuple[str, ...], listed: bool) -> Iterator[Entry]:
        if len(keys) > limits.MAX_FRONTMATTER_NESTING:
            raise _OverLimitError(_TOO_DEEP)
        if isinstance(value, dict):
            for key, child in value.items():
                yield from walk(child, (*keys, key), listed)
        elif isinstance(value, list):
            for item in value:
                yield from walk(item, keys, True)
        else:
            spelled = value.isoformat() if isinstance(value, date) else str(value)
            line = lines.get(".".join(keys)) or lines.get(keys[-1], first)
            yield Entry(" ".join(keys), spelled.lower() if isinstance(value, bool) else spelled, line, line, listed)

    entries = list(islice(walk(tomllib.loads(source, parse_float=str), (), False), limits.MAX_FRONTMATTER_VALUES + 1))
    if len(entries) > limits.MAX_FRONTMATTER_VALUES:
        raise _OverLimitError(_TOO_MANY)
    return entries
