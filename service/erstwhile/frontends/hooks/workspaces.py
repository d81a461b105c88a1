"""Which of a vault's facts bear on the folder in which an agent works."""

import re
from contextlib import suppress
from pathlib import Path

from msgspec import json

from erstwhile.core.paths import real_path
from erstwhile.operations.importing.turns import project_of
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.search.terms import folded
from erstwhile_graph.store.claims import LATEST, Placed
from erstwhile_graph.store.database import column

_MOST_NOTES, _MOST_CLAIMS, _MOST_OTHERS = 30, 200, 30
_STATES_A_FACT = "NOT (c.predicate >= '@' AND c.predicate < 'A')"
_IN_NOTES = "c.note IN (SELECT value FROM json_each(:notes))"


def folders_of(workspace: Path) -> list[Path]:
    """The folder, the repository around it, and for a worktree the main checkout. A home folder is no project."""
    usual = [folder for folder in (workspace, *workspace.parents) if folder not in (Path.home(), folder.parent)]
    root = next((folder for folder in usual if (folder / ".git").exists()), None)
    found = [workspace] * (workspace in usual) + ([root] if root else [])
    with suppress(OSError, UnicodeError):
        link = (root / ".git").read_text("utf-8") if root and (root / ".git").is_file() else ""
        if root and (main := re.match(r"gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]", link)):
            found.append((root / main[1]).resolve())
    return list(dict.fromkeys(found))


class Topics:
    """`own` are the entities that the workspace is. Of the rest of `entities`, only some facts belong to it."""

    def __init__(self, view: View, vault: Path, workspace: Path) -> None:
        self._view, folders = view, folders_of(workspace)
        notes = self._notes_of(folders)
        pages = self._claims(f"{_IN_NOTES} AND c.predicate = '@page' AND c.speaks IS NULL", notes)
        names = [*(project_of(str(folder)) for folder in folders), *(placed.tracked.claim.subject for placed in pages)]
        self.own = list(dict.fromkeys(view.linker.entity(name) for name in names if name))
        self.keys = sorted({key for entity in self.own for key in (entity, *view.linker.keys_of(entity))})
        self.holds_the_vault = any(vault.is_relative_to(real_path(folder)) for folder in folders)
        stated = self._claims(_STATES_A_FACT if self.holds_the_vault else f"{_STATES_A_FACT} AND {_IN_NOTES}", notes)
        self._stated = dict.fromkeys(
            (view.linker.subject_of(p.tracked.claim), p.tracked.claim.predicate) for p in stated
        )
        naming = [subject for key in self.keys for subject in view.claims.subjects_where("object", key)]
        others = [*view.entities_for(naming[-_MOST_OTHERS:]), *(entity for entity, _ in self._stated)]
        self.entities = list(dict.fromkeys([*self.own, *others]))[: len(self.own) + 2 * _MOST_OTHERS]

    def covers(self, subject: str, predicate: str) -> bool:
        return subject in self.own or (subject, predicate) in self._stated

    def includes(self, fact: ResolvedFact) -> bool:
        return self.covers(fact.subject, fact.predicate) or (fact.named and fact.object in self.own)

    def _notes_of(self, folders: list[Path]) -> list[int]:
        """Those whose `workspace` field names it. Pages come first, or conversations would crowd them out."""
        homely = [f"~/{f.relative_to(Path.home()).as_posix()}" for f in folders if f.is_relative_to(Path.home())]
        spellings = [*homely, *(folder.as_posix() for folder in folders), *map(str, folders)]
        sql = """SELECT DISTINCT f.note FROM facets f JOIN notes n ON n.id = f.note
            WHERE f.name = 'workspace' AND f.value IN (SELECT value FROM json_each(?)) AND f.known_to > ?
            AND NOT n.private ORDER BY n.path LIKE 'Erstwhile %', n.latest DESC LIMIT ?"""
        values = [folded(text.encode(errors="replace").decode().strip("/")) for text in spellings]
        return column(self._view.db, sql, json.encode(values).decode(), LATEST, _MOST_NOTES)

    def _claims(self, condition: str, notes: list[int]) -> list[Placed]:
        return self._view.claims.where(condition, "c.row DESC", _MOST_CLAIMS, notes=json.encode(notes).decode())
