"""Finds the installed plug-ins, and tells whether they have changed, mostly without importing them."""

from __future__ import annotations

import logging
import os
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from erstwhile_graph.records import Problem

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

    from erstwhile.indexing.plugins.interface import Extractor
    from erstwhile.indexing.plugins.running import Plugin

GROUP = "erstwhile.extractors"
_OWN_NAMES = ("fields", "prose", "llm", "text")


class Seen(NamedTuple):
    """A plug-in as it was when it was last loaded."""

    stamp: str  # while this stays the same, the version is taken to
    version: str | None  # None if it could not be loaded


Roster: TypeAlias = dict[str, Seen]


@dataclass(slots=True)
class LoadedPlugins:
    """The plug-ins once they are imported, and the problems of those that failed."""

    plugins: list[Plugin] = field(default_factory=list)
    roster: Roster = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

    def differs_from(self, before: Roster) -> bool:
        """Whether the plug-ins have changed. One that fails to load is no change, so that its facts stay."""
        working = ((name, seen.version) for name, seen in self.roster.items() if seen.version is not None)
        changed = any(name not in before or before[name].version != version for name, version in working)
        return changed or bool(before.keys() - self.roster.keys())


class InstalledPlugins:
    """The plug-ins' entry points. None is imported before `load`."""

    def __init__(self, were_any: bool) -> None:
        self.entries: dict[str, list[EntryPoint]] = {}
        self.problems: list[Problem] = []
        if not (were_any or _may_be_declared()):
            return
        from importlib.metadata import entry_points

        try:
            for entry in sorted(entry_points(group=GROUP), key=lambda entry: (entry.name, entry.value)):
                self.entries.setdefault(entry.name, []).append(entry)
        except Exception as error:  # a damaged file of any package at all
            from erstwhile.indexing.plugins.running import described

            message = f"The installed packages' entry points cannot be read ({described(error)})."
            self.problems.append(Problem(GROUP, 1, "extractor", message, "Install the damaged package again."))

    def looks_like(self, before: Roster) -> bool:
        stamps = {name: _stamp(entries) for name, entries in self.entries.items()}
        return not self.problems and stamps == {name: seen.stamp for name, seen in before.items()}

    def load(self, before: Roster) -> LoadedPlugins:
        from erstwhile.indexing.plugins.running import Plugin, described

        loaded = LoadedPlugins(problems=list(self.problems))
        for name in before if self.problems else ():
            loaded.plugins.append(Plugin(name, None))
            loaded.roster[name] = Seen("", None)
        for name, entries in self.entries.items():
            extractor, version = None, None
            try:
                extractor, version = _load(entries)
            except (Exception, SystemExit) as error:
                logging.getLogger("erstwhile").debug("Loading %s failed", name, exc_info=True)
                message = f"The extractor “{name}” cannot be loaded ({described(error)}), so it reads no edits."
                loaded.problems.append(Problem(entries[0].value, 1, "extractor", message, "Mend it, or uninstall it."))
            loaded.roster[name] = Seen(_stamp(entries), version)
            if name not in _OWN_NAMES:
                loaded.plugins.append(Plugin(name, extractor))
        return loaded


def _may_be_declared() -> bool:
    """Whether any package may name the group. Asking `importlib.metadata` costs a query a tenth of its time."""
    if any(finder is not PathFinder and hasattr(finder, "find_distributions") for finder in sys.meta_path):
        return True
    try:
        return any(
            _names_the_group(os.path.join(folder, name, "entry_points.txt"))
            for folder in filter(os.path.exists, (place or "." for place in sys.path))
            for name in os.listdir(folder)
            if name.lower().endswith(("dist-info", "egg-info"))
        )
    except OSError:  # an archive on the path, for one
        return True


def _names_the_group(file: str) -> bool:
    with suppress(FileNotFoundError, NotADirectoryError), open(file, "rb") as declared:
        return GROUP.encode() in declared.read()
    return False


def _load(entries: list[EntryPoint]) -> tuple[Extractor, str]:
    if len(entries) > 1 or entries[0].name in _OWN_NAMES:
        raise ValueError("another extractor has that name")
    found = entries[0].load()
    extractor: Extractor = found() if isinstance(found, type) else found
    version = getattr(extractor, "version", None)
    if not isinstance(version, str | int) or not callable(getattr(extractor, "extract", None)):
        raise TypeError("it needs a `version` and a function `extract`")
    return extractor, ascii(str(version))


def _stamp(entries: list[EntryPoint]) -> str:
    return ascii([(entry.value, entry.dist and entry.dist.version, _file_stamp(entry)) for entry in entries])


def _file_stamp(entry: EntryPoint) -> tuple[int, int] | None:
    """The time and size of a plug-in's module, which under development changes while its version does not."""
    with suppress(Exception):  # loading it will tell what is wrong
        top, *inner = entry.module.split(".")
        spec = find_spec(top)  # with a dotted name, this would import the package
        for part in inner:
            spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
        if spec and spec.origin:
            status = os.stat(spec.origin)
            return status.st_mtime_ns, status.st_size
    return None
