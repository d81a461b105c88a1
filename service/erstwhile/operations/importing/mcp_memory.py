"""Turns the graph of the MCP memory server into ordinary pages, one for each entity."""

import re
from dataclasses import dataclass, field
from datetime import UTC, date, datetime
from pathlib import Path

from erstwhile.core.writing.quoted_text import yaml_text
from erstwhile.operations.importing.target import Target, restamped, stamp_line
from erstwhile.operations.importing.turns import Tally, records_in, scrub, text_of, texts_of
from erstwhile_extractors.markdown.page_names import is_generic
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.note.imported import line_digest
from erstwhile_extractors.note.own_kinds import ENTITIES_FOLDER
from erstwhile_extractors.note.privacy import frontmatter_of
from erstwhile_graph.ids import content_id
from erstwhile_graph.markdown_text import markdown_text, on_one_line
from erstwhile_graph.masking.spans import MASK
from erstwhile_graph.names import name_key, snake_case

_KIND = "mcp-memory"
_OBSERVATIONS, _RELATIONS = "Observations", "Relations"
_LONGEST_NAME, _LONGEST_LINE = 200, 10_000
_NO_FILE_NAME = re.compile(r"""[<>:"/\\|?*#^\[\]%`$~{}]|_{3,}|^[. ]+|[. ]+$""")
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?|.*(?:template|conflict|excalidraw).*|.*\.md", re.I)
_OPENS_A_BLOCK = re.compile(r"^(\d+(?=[.)] )|(?=[-+>]))")


@dataclass(slots=True)
class _Entity:
    name: str
    type: str = ""
    is_listed: bool = False
    lines: dict[str, tuple[str, str]] = field(default_factory=dict)  # by digest, each with its section


def graphs_in(folder: Path) -> list[Path]:
    """The server's graph file in a folder, as a list of at most one."""
    return [file for file in (folder / "memory.jsonl", folder / "memory.json") if file.exists()][:1]


def import_mcp_memory(file: Path, target: Target, tally: Tally) -> None:
    """Writes or extends a page for each entity in the graph."""
    for entity in _entities(file, tally):
        target.counts["understood"] += 1
        if entity.is_listed or entity.lines or _page_name(entity.name) != entity.name:
            _write(entity, target, datetime.fromtimestamp(file.stat().st_mtime, UTC).date())


def _entities(file: Path, tally: Tally) -> list[_Entity]:
    """With the ends of relations, which the server need not list."""
    entities: dict[str, _Entity] = {}

    def plain(value: object, longest: int = _LONGEST_NAME) -> str:
        text = on_one_line(scrub(text_of(value), tally).replace(MARK, MASK))
        tally.shortened += len(text) > longest
        return text[:longest].strip() if text.replace(MASK, "").strip() else ""

    def named(name: str) -> _Entity:
        return entities.setdefault(name_key(name), _Entity(name))

    def add(entity: _Entity, section: str, line: str) -> None:
        entity.lines[line_digest(line)] = section, line

    for record in records_in(file, tally):
        if (kind := record.get("type")) == "entity" and (name := plain(record.get("name"))):
            entity = named(name)
            entity.type, entity.is_listed = entity.type or plain(record.get("entityType")), True
            for text in filter(None, (plain(text, _LONGEST_LINE) for text in texts_of(record.get("observations")))):
                add(entity, _OBSERVATIONS, "- " + _OPENS_A_BLOCK.sub(r"\1\\", markdown_text(text)))
        elif kind == "relation" and all(ends := [plain(record.get(key)) for key in ("from", "relationType", "to")]):
            link = _page_name(named(ends[2]).name)
            add(named(ends[0]), _RELATIONS, f"- {snake_case(ends[1]) or 'relates_to'} [[{link}]]")
        elif kind in ("entity", "relation"):
            tally.broken += 1
        else:
            tally.count_unknown(kind)
    return list(entities.values())


def _page_name(name: str) -> str:
    """A name that no file can have gets a digest, so that `C#` and `C*` stay two. The page's alias is the name."""
    safe = " ".join(_NO_FILE_NAME.sub(" ", name).split())
    if safe == name and len(name.encode()) <= 150 and not _RESERVED.fullmatch(name) and not is_generic(name):
        return name
    words = "" if (_RESERVED.fullmatch(safe) and not safe.isalpha()) or "conflict" in safe.lower() else safe[:40]
    return f"{words.strip('. ') or 'Entity'} {content_id(name_key(name))[:6]}"


def _write(entity: _Entity, target: Target, saved_on: date) -> None:
    key = content_id(_KIND, name_key(entity.name))
    pages = target.holdings.stamped.setdefault(key, {})
    path = max(pages, key=lambda path: (len(pages[path]), path), default="")
    had = {digest for digests in pages.values() for digest in digests}
    if is_deleted := not path and target.remembers(key):
        had = set((target.marks.get(key) or "").split()[1:])
        target.counts["deleted"] += 1
    new = {digest: line for digest, line in entity.lines.items() if digest not in had}
    is_too_open = bool(path) and target.is_too_open(target.read(path))
    if not new and (path or is_deleted):
        return
    state = sorted(had | new.keys())
    if path and not is_too_open:
        target.extend(path, lambda text, line_end: _with_lines(restamped(text, key, state), new, line_end))
    else:
        # A page called by another page's alias would take that name from it. Two pages of one name are one thing.
        own = target.page_for(entity.name)
        page = own if _page_name(own) == own else _page_name(entity.name)
        fields = [f"type: {yaml_text(entity.type)}"] if entity.type else []
        if page not in (entity.name, own):
            fields.append(f"aliases: [{yaml_text(entity.name)}]")
        fields += [f"updated: {saved_on}", *target.readers(), stamp_line(key, state)]
        heading = ["---", *fields, "---", f"# {markdown_text(entity.name)}", ""]
        path = target.free_path(f"{ENTITIES_FOLDER}/private" if target.private else ENTITIES_FOLDER, page)
        target.create(path, _with_lines("\n".join(heading), new, "\n"))
    pages[path] = state
    target.marks.put({key: " ".join([_KIND, *state])})
    target.counts["facts"] += len(new)


def _with_lines(text: str, new: dict[str, tuple[str, str]], line_end: str) -> str:
    """Each goes at the end of its section, which is made again if the user has taken it away."""
    text += "" if text.endswith("\n") else line_end
    for title in (_OBSERVATIONS, _RELATIONS):
        if added := "".join(line + line_end for section, line in new.values() if section == title):
            section = re.compile(rf"^## {title}[ \t]*\r?\n(?:(?:\r?\n)*+(?!#)[^\n]+\n)*", re.MULTILINE)
            if found := section.search(text, len(frontmatter_of(text))):
                text = text[: found.end()] + added + text[found.end() :]
            else:
                text += f"{line_end}## {title}{line_end}{added}"
    return text
