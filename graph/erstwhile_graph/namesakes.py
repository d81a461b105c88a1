"""Tells apart the pages that have one name in different folders."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from erstwhile_graph.model import NameLink, Naming, TrackedClaim
from erstwhile_graph.names import name_key

KEPT_NAMES = 10_000  # in each cache, since the links of a whole vault would take hundreds of megabytes

_SET_ASIDE = re.compile(r"(?i)(?<![^\W_])(?:archived?|archives|attic|backups?|bak|cop(?:y|ies)|import(?:ed|s)?|old)\b")


class Namesakes:
    """The name links of a view, in which such pages go by their paths.

    The main one keeps the name: the only one outside an archive, or with a type, or nearest to the vault's top.
    """

    def __init__(self, links_touching: Callable[[str], Sequence[NameLink]]) -> None:
        self._written = lru_cache(KEPT_NAMES)(links_touching)
        self.paths_of = lru_cache(KEPT_NAMES)(self._paths_of)

    def links_touching(self, key: str) -> list[NameLink]:
        written = self._written(key)
        if "/" not in key:
            return [link for link in map(self._by_path, written) if key in map(name_key, (link.subject, link.object))]
        links = {self._by_path(link) for name in (key, *tails_of(key)) for link in self._written(name)}
        for page in (link for name in tails_of(key) for link in self._pages(name)):
            if f"/{name_key(_path_of(page))}".endswith(f"/{key}"):  # the end of a path names its page
                links.add(NameLink(Naming.TITLE, self._by_path(page).subject, key))
        return sorted((link for link in links if key in map(name_key, (link.subject, link.object))), key=str)

    def meant_in(self, tracked: TrackedClaim, name: str) -> str:
        """A name as a note means it: a page that goes by its path means itself."""
        return self.paths_of(name_key(name)).get(tracked.note, name)

    def names_in_notes(self, key: str) -> list[str]:
        """The name under which notes speak of a page that goes by its path."""
        return [name for name in tails_of(key) if key in map(name_key, self.paths_of(name).values())]

    def has_main_page(self, key: str) -> bool:
        return len(self.paths_of(key)) < len(self._pages(key))

    def _pages(self, key: str) -> list[NameLink]:
        return [link for link in self._written(key) if link.kind == Naming.PAGE and link.folder is not None]

    def _paths_of(self, key: str) -> dict[int, str]:
        """The path of each note that has this name and does not keep it."""
        pages = self._pages(key)
        if len({page.folder for page in pages}) < 2:
            return {}
        best = min(map(_rank, pages))
        main, *equals = {page.folder for page in pages if _rank(page) == best}
        main = None if equals else main
        return {page.note: _path_of(page) for page in pages if page.folder != main}

    def _by_path(self, link: NameLink) -> NameLink:
        path = link.note and self.paths_of(name_key(link.subject)).get(link.note)
        return link._replace(subject=path) if path else link


def _rank(page: NameLink) -> tuple[bool, bool, int]:
    path = _path_of(page)
    return bool(_SET_ASIDE.search(page.folder or "")), not page.object, path.count("/")


def _path_of(page: NameLink) -> str:
    return f"{page.folder}/{page.subject}".removeprefix("/")


def tails_of(path: str) -> list[str]:
    """`a/b/c` gives `b/c` and `c`."""
    parts = path.split("/")
    return [name_key("/".join(parts[start:])) for start in range(1, len(parts))]
