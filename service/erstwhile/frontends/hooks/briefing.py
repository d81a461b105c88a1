"""The lines that tell an agent about its workspace, and which of a vault's facts bear on that folder."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import json

from erstwhile.core.paths import real_path
from erstwhile.core.utf8 import without_surrogates
from erstwhile.frontends.hooks.visibility import SourceChecker
from erstwhile.operations.importing.workspaces import project_of
from erstwhile_extractors.note.own_kinds import CONVERSATIONS_FOLDER
from erstwhile_graph.markdown_text import on_one_line, shortened
from erstwhile_graph.memories import key_of
from erstwhile_graph.model import Authority, Stance
from erstwhile_graph.queries.doubt import with_doubt
from erstwhile_graph.queries.facts import contradictions_of, facts_of
from erstwhile_graph.queries.memories import Held, Memories, with_updates
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.search.terms import folded
from erstwhile_graph.store.claims import LATEST, Placed
from erstwhile_graph.store.database import column
from erstwhile_graph.times import MAX_INSTANT, Instant

_MOST_RESOLVED = 1000  # claims, for the facts as they were last time
_LONGEST_NAME, _LONGEST_MEMORY, _LONGEST_PINNED = 100, 240, 1000
_MOST_NOTES, _MOST_CLAIMS, _MOST_OTHERS = 30, 200, 30
_STATES_A_FACT = "NOT (c.predicate >= '@' AND c.predicate < 'A')"
_IN_NOTES = "c.note IN (SELECT value FROM json_each(:notes))"


class Visit(NamedTuple):
    """When a session last started in a workspace, in transaction time and in valid time."""

    known_at: Instant
    as_of: Instant
    began: Instant  # when the log began. If that differs, the store was made anew and all would look like news.


class Briefing:
    """The lines of each section of the start of a session. Each is worked out only when there is room for it."""

    def __init__(self, view: View, vault: Path, workspace: Path) -> None:
        self._view = view
        self._topics = _Topics(view, vault, workspace)
        self._memories, self._show = Memories(view), Presenter(view)
        self.checker = SourceChecker(view, vault)
        self._told: set[str] = set()  # the ids of facts and the keys of memories
        self.missed_changes = False

    def pinned(self) -> Iterator[str]:
        """Those of the whole view, whatever the workspace."""
        for held in with_updates(self._memories.pinned):
            if self.checker.may_show(held.placed):
                yield self._memory_line(held, _LONGEST_PINNED)

    def changes(self, last: Visit) -> Iterator[str]:
        view, room = self._view, _MOST_RESOLVED
        before = View(view.db, replace(view.filter, known_at=last.known_at), view.now, last.as_of)
        for entity in self._topics.entities:
            keys = self._keys_of(entity)
            count, is_touched = self._claims_of(keys, last.known_at)
            if is_touched and count > room:
                self.missed_changes = True
                continue
            room -= count if is_touched else 0
            earlier = facts_of(before, before.entities_for(keys)) if is_touched else view.resolution(entity).facts
            old = {self._value(fact): fact for fact in earlier if fact.holds_at(last.as_of)}
            new = {self._value(fact): fact for fact in self._current([entity])}
            came, gone = [new[key] for key in new if key not in old], [old[key] for key in old if key not in new]
            yield from self._differences(came, gone)

    def contradictions(self) -> Iterator[str]:
        for found in contradictions_of(self._view, self._topics.entities):
            sides = [self._sources(side.rows, [found.subject], each=True) for side in found.sides]
            if self._topics.covers(found.subject, found.predicate) and not found.echo and all(sides):
                told = (
                    f"“{_short(side.says)}” {self._place(sources[0])}"
                    for side, sources in zip(found.sides[:4], sides, strict=False)
                )
                what = f"{_short(found.subject_name)}, {_in_words(found.predicate)}"
                between = " is out of date after " if found.kind == "stale" else " against "
                yield f"{what} ({found.kind}, id {found.id}): {between.join(told)}"

    def memories(self) -> Iterator[str]:
        memories, topics = self._memories, self._topics
        for held in memories.newest() if topics.holds_the_vault else with_updates(memories.about(topics.keys)):
            is_free_text = not held.memory.subject  # the others are among the facts
            is_news = is_free_text and key_of(held.memory.id) not in self._told
            if is_news and held.state == "current" and not held.is_outdated and self.checker.may_show(held.placed):
                yield self._memory_line(held, _LONGEST_MEMORY)

    def facts(self) -> Iterator[str]:
        def rank(fact: ResolvedFact) -> tuple[bool, int]:
            return fact.subject not in self._topics.own, -max(fact.rows)

        for fact in sorted(filter(self._topics.includes, self._current(self._topics.entities)), key=rank):
            sources = [] if fact.id in self._told else self._sources_of(fact)
            if any(placed.tracked.claim.page not in self._told for placed in sources):
                yield self._line(fact, sources)

    def _memory_line(self, held: Held, longest: int) -> str:
        memory = held.memory
        self._told.add(key_of(memory.id))
        notes = [f"{memory.kind}, {memory.at[:10]}, id {memory.id}", *(["partly outdated"] if held.is_outdated else [])]
        newer = (each.memory.id for each in held.may_be_replaced_by if self.checker.may_show(each.placed))
        notes += [f"possibly outdated by {id_}" for id_ in newer] or self._doubts(held.facts)
        return f"{_short(memory.text, longest)} ({'; '.join(notes)})"

    def _doubts(self, facts: list[ResolvedFact]) -> list[str]:
        """The first reason to doubt one of the facts, if there is any."""
        for fact in (with_doubt(self._show, each) for each in facts):
            if fact.doubt and not fact.doubt.passage:
                return [f"in doubt: not said since {str(fact.last_confirmed)[:10]}"]
            if fact.doubt and (later := fact.doubt.passage) and self.checker.is_as_indexed(later.path):
                return [f"in doubt: see {on_one_line(later.path)}:{later.lines[0]}"]
        return []

    def _differences(self, came: list[ResolvedFact], gone: list[ResolvedFact]) -> Iterator[str]:
        gone = [fact for fact in gone if self._topics.includes(fact) and self._sources_of(fact, each=True)]
        for fact in sorted(filter(self._topics.includes, came), key=lambda fact: -max(fact.rows)):
            if sources := self._sources_of(fact):
                was = [old for old in gone if old.id in fact.supersedes]
                gone = [old for old in gone if old not in was]
                self._told.add(fact.id)
                yield self._line(fact, sources, *(f"was {_short(old.object_name)}" for old in was[:3]))
        # Whatever ended a fact may have become private too, and then that end is no news.
        for fact in gone:
            later = [f for f in self._view.resolution(fact.subject).facts if f.predicate == fact.predicate]
            enders = {fact.id, *(other for f in later if f.id == fact.id for other in f.superseded_by)}
            if all(self._sources_of(f, each=True) for f in later if f.id in enders):
                yield f"No longer: {_sentence(fact)}"

    def _current(self, entities: Iterable[str]) -> list[ResolvedFact]:
        return [fact for fact in facts_of(self._view, entities) if fact.holds_at(self._view.as_of)]

    def _value(self, fact: ResolvedFact) -> tuple[str, str, str]:
        """What a fact is compared by. Its id would change when a page is renamed or a date is mended."""
        return fact.predicate, self._view.value_of(fact), fact.qualifier

    def _keys_of(self, entity: str) -> list[str]:
        """The names under which its facts are stated. The linker would look up every namesake of a person."""
        rows = [row for fact in self._view.resolution(entity).facts for row in fact.rows]
        sql = "SELECT subject FROM claims WHERE row IN (SELECT value FROM json_each(?)) UNION SELECT ?"
        keys = column(self._view.db, sql, json.encode(rows).decode(), entity)
        own = self._topics.keys if entity in self._topics.own else []
        return [key for key in {*keys, *own} if key == entity or entity in self._view.entities_for([key])]

    def _claims_of(self, keys: list[str], since: Instant) -> tuple[int, bool]:
        """How many claims these names have, and whether any came or went since then. It chooses what to resolve."""
        sql = """SELECT count(*), coalesce(max(known_from > ?2 OR (known_to > ?2 AND known_to < ?3)), 0) FROM claims
            WHERE subject IN (SELECT value FROM json_each(?1)) AND NOT private"""
        count, is_touched = self._view.db.execute(sql, (json.encode(keys).decode(), since, MAX_INSTANT)).get
        return count, bool(is_touched)

    def _sources_of(self, fact: ResolvedFact, each: bool = False) -> list[Placed]:
        return self._sources(fact.rows, [fact.subject, fact.object] if fact.named else [fact.subject], each)

    def _sources(self, rows: tuple[int, ...], names: list[str], each: bool) -> list[Placed]:
        """The lines that may still be shown, the best first. With `each`, none unless all may."""
        placed = list(self._view.claims.placed(rows).values())
        shown = [one for one in placed if self.checker.may_show(one)]
        if (each and len(shown) < len(placed)) or not self.checker.may_name(names):
            return []
        return sorted(shown, key=_worth)

    def _line(self, fact: ResolvedFact, sources: list[Placed], *remarks: str) -> str:
        notes = list(remarks)
        if fact.start_stated and fact.valid_from and len(sources) == len(fact.rows):
            notes.append(f"since {str(fact.valid_from)[:10]}")
        if fact.is_disputed_at(self._view.as_of):
            notes.append("disputed")
        if sources[0].tracked.claim.authority < Authority.STATED:
            notes.append("inferred")
        notes += self._doubts([fact])
        return f"{_sentence(fact)}{' (' + '; '.join(notes) + ')' if notes else ''} {self._place(sources[0])}"

    def _place(self, placed: Placed) -> str:
        path, reference_time = self.checker.path_of(placed), placed.tracked.claim.reference_time
        if reference_time and path.startswith(f"{CONVERSATIONS_FOLDER}/"):  # whose paths are long
            return f"[a conversation of {reference_time[:10]}]"
        return f"[{on_one_line(path)}:{placed.lines[0]}]"


def _worth(placed: Placed) -> tuple[bool, bool, int]:
    return bool(placed.tracked.withdrawn_at), placed.tracked.claim.stance != Stance.HOLDS, -placed.tracked.row


def _sentence(fact: ResolvedFact) -> str:
    qualifier = f" ({_short(fact.qualifier)})" if fact.qualifier else ""
    return f"{_short(fact.subject_name)}: {_in_words(fact.predicate)} {_short(fact.object_name)}{qualifier}"


def _in_words(predicate: str) -> str:
    return _short(predicate.replace("_", " "))


def _short(text: str, longest: int = _LONGEST_NAME) -> str:
    return shortened(on_one_line(text), longest)


def _folders_of(workspace: Path) -> list[Path]:
    """The folder, the repository around it, and for a worktree the main checkout. A home folder is no project."""
    usual = [folder for folder in (workspace, *workspace.parents) if folder not in (Path.home(), folder.parent)]
    root = next((folder for folder in usual if (folder / ".git").exists()), None)
    found = [folder for folder in (workspace, root) if folder and folder in usual]
    with suppress(OSError, UnicodeError):
        link = (root / ".git").read_text("utf-8") if root and (root / ".git").is_file() else ""
        if root and (main := re.match(r"gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]", link)):
            found.append((root / main[1]).resolve())
    return list(dict.fromkeys(found))


class _Topics:
    """The facts that bear on a workspace.

    `own` are the entities that the workspace is. Of the rest of `entities`, only some facts belong to it.
    """

    def __init__(self, view: View, vault: Path, workspace: Path) -> None:
        self._view, folders = view, _folders_of(workspace)
        notes = self._notes_of(folders)
        pages = self._claims(f"{_IN_NOTES} AND c.predicate = '@page' AND c.speaks IS NULL", notes)
        names = [*(project_of(str(folder)) for folder in folders), *(placed.tracked.claim.subject for placed in pages)]
        self.own = list(dict.fromkeys(view.linker.entity(name) for name in names if name))
        self.keys = sorted({key for entity in self.own for key in (entity, *view.linker.keys_of(entity))})
        self.holds_the_vault = any(vault.is_relative_to(real_path(folder)) for folder in folders)
        stated = self._claims(_STATES_A_FACT if self.holds_the_vault else f"{_STATES_A_FACT} AND {_IN_NOTES}", notes)
        self._stated = dict.fromkeys((view.linker.subject_of(p.tracked), p.tracked.claim.predicate) for p in stated)
        naming = [subject for key in self.keys for subject in view.claims.subjects_where("object", key)]
        others = [*view.entities_for(naming[-_MOST_OTHERS:]), *(entity for entity, _ in self._stated)]
        self.entities = list(dict.fromkeys([*self.own, *others]))[: len(self.own) + 2 * _MOST_OTHERS]

    def covers(self, subject: str, predicate: str) -> bool:
        return subject in self.own or (subject, predicate) in self._stated

    def includes(self, fact: ResolvedFact) -> bool:
        return self.covers(fact.subject, fact.predicate) or (fact.named and fact.object in self.own)

    def _notes_of(self, folders: list[Path]) -> list[int]:
        """Those whose `workspace` field names it. Pages come first, or conversations would crowd them out."""
        from_home = [f"~/{f.relative_to(Path.home()).as_posix()}" for f in folders if f.is_relative_to(Path.home())]
        spellings = [*from_home, *(folder.as_posix() for folder in folders), *map(str, folders)]
        sql = """SELECT DISTINCT f.note FROM facets f JOIN notes n ON n.id = f.note
            WHERE f.name = 'workspace' AND f.value IN (SELECT value FROM json_each(?)) AND f.known_to > ?
            AND NOT n.private ORDER BY n.path LIKE 'Erstwhile %', n.latest DESC LIMIT ?"""
        values = [folded(without_surrogates(text).strip("/")) for text in spellings]
        return column(self._view.db, sql, json.encode(values).decode(), LATEST, _MOST_NOTES)

    def _claims(self, condition: str, notes: list[int]) -> list[Placed]:
        return self._view.claims.where(condition, "c.row DESC", _MOST_CLAIMS, notes=json.encode(notes).decode())
