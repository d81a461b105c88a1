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
_KEY = re.compile(r"""[\s-]*["']?([\w -]{1,60}?)["']? *[:=]|[\s-]*(\w*)""")
_MOST_BAD_LINES = 10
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


class BadLine(NamedTuple):
    """A line of the frontmatter that cannot be parsed, with those that are indented below it."""

    lines: range
    label: str  # its key, as an entry would have it
    flaw: Flaw


@dataclass(frozen=True, slots=True)
class Frontmatter:
    """A note's parsed frontmatter, and how many lines it takes up."""

    entries: list[Entry] = field(default_factory=list)
    line_count: int = 0
    flaw: Flaw | None = None  # if set, the entries are only what could be salvaged, and give no facts
    bad_lines: tuple[BadLine, ...] = ()  # the same goes for the entries on these lines

    @property
    def flaws(self) -> list[Flaw]:
        return [self.flaw] if self.flaw else [bad.flaw for bad in self.bad_lines]

    def is_sound(self, entry: Entry) -> bool:
        """Whether an entry was parsed, and not only salvaged."""
        return not self.flaw and not any(entry.line in bad.lines for bad in self.bad_lines)


class _OverLimitError(Exception):
    pass


class _InvalidError(Exception):
    def __init__(self, index: int | None, cause: str, remedy: str) -> None:
        self.index, self.cause, self.remedy = index, cause, remedy  # the index of the line at fault, if it is known


def read_frontmatter(text: str) -> Frontmatter:
    """Parses the frontmatter at the top of a note. A line that is not valid is reported, and the others are read."""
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
        return _read_around_bad_lines(source, first, line_count, fenced[1] == "---")
    except (_OverLimitError, RecursionError) as error:
        excess = error if isinstance(error, _OverLimitError) else _TOO_DEEP
        flaw = _flaw(first, f"has more than {excess}", "Move the data to a code block or a file of its own.")
    return Frontmatter(_salvage(source, first), line_count, flaw)


def _read_around_bad_lines(source: str, first: int, line_count: int, is_yaml: bool) -> Frontmatter:
    """Blanks each line at which the parser stops, and tries again."""
    lines, salvaged = source.split("\n"), []
    bad: list[BadLine] = []
    errors: list[_InvalidError] = []
    while len(errors) <= _MOST_BAD_LINES:
        try:
            entries = _parse("\n".join(lines), first, is_yaml)
        except _InvalidError as error:
            errors.append(error)
            index = error.index
            # Without its `[header]`, the keys of a TOML table would pass for the page's own.
            if index is None or not "".join(lines[index : index + 1]).strip() or lines[index].startswith("["):
                break
            end = _end_of_entry(lines, index)
            message = f"The frontmatter {error.cause}, so this line was not read."
            flaw = Flaw(first + index, "frontmatter", message, error.remedy)
            bad.append(BadLine(range(first + index, first + end), _label_at(lines, index), flaw))
            salvaged += _salvage("\n".join(lines[index:end]), first + index)
            lines[index:end] = [""] * (end - index)
            continue
        if entries is not None:
            return Frontmatter(entries + salvaged, line_count, bad_lines=tuple(bad))
        if not errors:
            return Frontmatter()
        break
    flaw = _flaw(min(first + (errors[0].index or 0), line_count), errors[0].cause, errors[0].remedy)
    return Frontmatter(_salvage(source, first), line_count, flaw)


def _parse(source: str, first: int, is_yaml: bool) -> list[Entry] | None:
    try:
        return _read_yaml(source, first) if is_yaml else _read_toml(source, first)
    except yaml.YAMLError as error:
        problem = getattr(error, "problem", None) or "a control character"
        index = _line_at_fault(error, source)
        raise _InvalidError(index, f"is not valid YAML ({problem})", "Put the value in quotes.") from error
    except tomllib.TOMLDecodeError as error:
        place, cause = re.search(r" \(at line (\d+)", str(error)), str(error).partition(" (at ")[0]
        index = int(place[1]) - 1 if place and "Unclosed" not in cause else None
        raise _InvalidError(index, f"is not valid TOML ({cause})", "Mend that line.") from error


def _line_at_fault(error: yaml.YAMLError, source: str) -> int | None:
    if not isinstance(error, yaml.MarkedYAMLError):
        control = yaml.reader.Reader.NON_PRINTABLE.search(source)
        return source.count("\n", 0, control.start()) if control else None
    # A bracket or a quote that is never closed is noticed only on a later line, as is a first line with no colon.
    if keyless := re.match(r"(\s*)\w[^:\n]*\n", source):
        return keyless[1].count("\n")
    is_unclosed = re.search("flow|quoted|simple key", error.context or "")
    mark = error.context_mark if is_unclosed else error.problem_mark
    return mark.line if mark else None


def _indent(line: str) -> int:
    """The items of a list may stand right below their key, so the dash counts as indentation."""
    return len(line) - len(line.lstrip()) + line.lstrip().startswith("- ")


def _end_of_entry(lines: list[str], index: int) -> int:
    depth = _indent(lines[index])
    following = (i for i in range(index + 1, len(lines)) if lines[i].strip() and _indent(lines[i]) <= depth)
    return next(following, len(lines) - 1)


def _label_at(lines: list[str], index: int) -> str:
    keys, depth = [], len(lines[index]) + 1
    for line in reversed(lines[: index + 1]):
        if line.strip() and _indent(line) < depth and (key := _KEY.match(line)):
            depth = _indent(line)
            keys.append(key[1] or ("" if depth else key[2]))
    return " ".join(filter(None, reversed(keys)))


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
