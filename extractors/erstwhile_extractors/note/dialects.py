"""Turns what Notion, Dendron, Joplin and MDX write into ordinary markdown. Each line keeps its number."""

import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import NamedTuple

from erstwhile_extractors.dates.stamps import spelled_out
from erstwhile_extractors.lexicon.words import word_set
from erstwhile_extractors.markdown.frontmatter import Entry, Frontmatter
from erstwhile_extractors.markdown.mdx import without_script
from erstwhile_extractors.markdown.page_names import ID, page_path
from erstwhile_graph.names import name_key

_NOTION_RELATION = re.compile(rf"(?<=[:,] )([^\[\]\n]{{1,200}}?) \(([^\s]{{0,1000}}?%20{ID}\.md)\)(?=, |[ \t]*$)")
_NOTION_PROPERTY = re.compile(r"[^:\n]{1,60}: ")
_SHORTEST_CUT = 45  # Notion cuts a file's name at about 50 characters

_DENDRON_LINK = re.compile(r"\[\[(?:([^\[\]|\n]{1,300}?)(\\?\|))?(?:dendron://[^/\]\n]{1,99}/)?([^\[\]|\n]{1,300})\]\]")
_DENDRON_WORDS = {"meet": "meetings", "proj": "projects", "user": "people"}
_COLLECTIONS = word_set("""
    client clients companies company contacts people person project projects service services team teams tool tools
""")

_JOPLIN_TIME = re.compile(r"\d{4}-\d\d-\d\d \d\d:\d\d(?::\d\d)?Z")
_JOPLIN_ITEM = re.compile(r"\ntype_: \d+\s*\Z")
_WHERE_WRITTEN = ("latitude", "longitude", "altitude")


class Source(NamedTuple):
    """A note as ordinary markdown."""

    file: PurePosixPath  # the path by which it is dated and classified
    front: Frontmatter
    body: str
    name: str = ""  # where the app knows a better one than the file's
    properties: tuple[Entry, ...] = ()  # what the body says of the page's kind


def as_markdown(path: str, front: Frontmatter, body: str) -> Source:
    """Tells the app that wrote a note by its path and frontmatter, and undoes its habits."""
    written = PurePosixPath(path)
    source = Source(page_path(written), front, body)
    stated = {entry.key: entry.value for entry in front.entries}
    if written.suffix.casefold() == ".mdx":
        return source._replace(body=without_script(body))
    if re.search(rf" {ID}$", written.stem):
        return _notion(source)
    if re.fullmatch(ID, written.stem) and _JOPLIN_ITEM.search(body[-40:]):
        return _joplin_item(source)
    if "title" in stated and all(_JOPLIN_TIME.fullmatch(stated.get(key, "")) for key in ("created", "updated")):
        return _joplin(source)._replace(name=_in_full(source.file.stem, stated["title"]))
    if {"id", "title"} <= stated.keys() and ("desc" in stated or re.fullmatch(r"\d{13}", stated.get("created", ""))):
        return _dendron(source, stated["title"])
    return source


def _in_full(stem: str, title: str) -> str:
    """The title, if the file's name is that without its punctuation or its end."""
    short, full = (re.sub(r"[\W_]", "", text.casefold()) for text in (stem, title))
    return title if short == full or (len(stem) >= _SHORTEST_CUT and full.startswith(short)) else ""


def _notion(source: Source) -> Source:
    """A page's properties follow its title, and a relation is a name with its path in brackets."""
    lines, properties = source.body.split("\n"), []
    for index, line in enumerate(lines[2:], 2):
        if not _NOTION_PROPERTY.match(line):
            break
        lines[index] = _NOTION_RELATION.sub(r"[\1](<\2>)", line[:5000]) + line[5000:]
        label, _, value = line.partition(": ")
        if label in ("Type", "Category"):
            number = source.front.line_count + index + 1
            properties.append(Entry(label, value.strip(), number, number))
    name = _in_full(source.file.stem, lines[0].removeprefix("# ").strip())
    return source._replace(body="\n".join(lines), name=name, properties=tuple(properties))


def _dendron(source: Source, title: str) -> Source:
    """Dots stand for folders, and a link has its label first."""
    *above, last = [part for part in source.file.stem.split(".") if part.strip()] or [source.file.stem]
    above = [_DENDRON_WORDS.get(part, part) for part in above]
    # Dendron makes a title of the last part, and every project may have its own "Api".
    is_shared = above and above[-1] not in _COLLECTIONS and " " not in title and name_key(title) == name_key(last)
    return source._replace(
        file=source.file.parent.joinpath(*above, f"{last}.md"),
        body=_DENDRON_LINK.sub(_target_first, source.body),
        name=f"{above[-1]}/{title}" if is_shared else title,
    )


def _target_first(link: re.Match[str]) -> str:
    label, bar, target = link.groups("")
    if _likeness_to_a_file(label) > _likeness_to_a_file(target):  # written in Obsidian, which can open such a vault
        label, target = target, label
    return f"[[{target}{bar}{label}]]"


def _likeness_to_a_file(name: str) -> int:
    page = name.partition("#")[0]
    return 1 + ("." in page) if re.fullmatch(r"[\w.-]+", page) and page == page.lower() else 0


def _joplin(source: Source) -> Source:
    """Where a note was written is no fact about its subject, and a to-do that is done is no longer due."""
    entries = [entry for entry in source.front.entries if entry.key not in (*_WHERE_WRITTEN, "completed")]
    if done := next((each for each in source.front.entries if (each.key, each.value) == ("completed", "yes")), None):
        entries = [*(entry for entry in entries if entry.key != "due"), done._replace(label="status", value="done")]
    return source._replace(front=replace(source.front, entries=entries))


def _joplin_item(source: Source) -> Source:
    """Joplin's raw export and sync folder: a title, the text and then metadata, in a file that is named by an id."""
    text, _, tail = source.body.rstrip().rpartition("\n\n")
    pairs = (line.partition(":") for line in tail.split("\n"))
    numbered = enumerate(pairs, source.front.line_count + text.count("\n") + 3)
    stated = {key: Entry(key, value.strip(), line, line) for line, (key, _, value) in numbered if value.strip(" 0")}
    blanks = "\n" * (source.body.count("\n") - text.count("\n"))
    if not tail.endswith("type_: 1") or stated.keys() & {"is_conflict", "deleted_time"}:  # a tag, a revision, a copy
        return source._replace(body="\n" * source.body.count("\n"))
    entries = [stated[key]._replace(label="created") for key in ("user_created_time",) if key in stated]
    if done := stated.get("todo_completed"):
        entries.append(done._replace(label="status", value="done"))
    elif due := stated.get("todo_due"):
        entries.append(due._replace(label="due", value=spelled_out(due.value)))
    title = text.partition("\n")[0].strip()
    body = "# " + re.sub(rf"\]\(:/({ID})\)", r"](\1.md)", text) + blanks
    return Source(source.file.with_name(f"{title.replace('/', '-')}.md"), Frontmatter(entries), body, title)
