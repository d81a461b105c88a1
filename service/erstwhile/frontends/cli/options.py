"""The options that every command takes, and how they lead to a vault."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from erstwhile.core.context import Access, Context
from erstwhile.core.settings.environment import variable
from erstwhile.core.settings.vault import FILE_NAME
from erstwhile.core.store.backups import Backups
from erstwhile.core.store.location import FOLDER_NAME, store_inside, store_outside
from erstwhile.operations.opening import open_vault
from erstwhile_extractors.dates.calendar import DateOrder
from erstwhile_graph.errors import VaultError
from erstwhile_graph.store.database import Database


@Parameter(name="*", group="Options of every command")
@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags that every command takes."""

    vault: Annotated[Path | None, Parameter(help="The folder of notes. By default, the vault around this folder.")] = (
        None
    )
    db: Annotated[Path | None, Parameter(help="Where the store is kept, in place of .erstwhile/ in the vault.")] = None
    date_order: Annotated[DateOrder | None, Parameter(help="How to read 03/04/2025.")] = None
    json: Annotated[bool, Parameter(help="Print one JSON object.")] = False

    def open(self, access: Access | None = None) -> Context:
        """By default with the owner's access."""
        return open_vault(self.root(), access or Access(), db=self.db, date_order=self.date_order)

    def root(self) -> Path:
        if chosen := self.vault or variable("ERSTWHILE_VAULT"):
            return Path(os.path.expanduser(chosen))
        here = Path.cwd()
        markers = (FOLDER_NAME, FILE_NAME, ".obsidian")
        found = next((folder for folder in (here, *here.parents) if any((folder / m).exists() for m in markers)), None)
        # `git clean` may have taken the marker.
        found = found or next((folder for folder in (here, *here.parents) if _had_store(folder)), None)
        # An MCP client starts its servers in such a folder, and nobody means to index all of it.
        if found is None and here in (Path.home(), Path(here.anchor)):
            raise VaultError(f"{here} does not look like a vault.", "Name the folder of your notes with --vault.")
        return found or here


def _had_store(folder: Path) -> bool:
    return any(Backups(Database(file)).files() for file in (store_inside(folder), store_outside(folder)))


DEFAULTS = Options()
