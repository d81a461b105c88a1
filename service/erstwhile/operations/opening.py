"""Opens a vault."""

import os
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from erstwhile.core.context import Access, Context
from erstwhile.core.paths import real_path
from erstwhile.core.settings.vault import load_settings
from erstwhile.core.store.backups import Backups
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.backup.moving import settled_store
from erstwhile_extractors.dates.calendar import DateOrder
from erstwhile_graph.store.database import Database


def open_vault(
    path: str | os.PathLike[str],
    access: Access,
    *,
    clock: Callable[[], datetime] | None = None,
    db: str | os.PathLike[str] | None = None,
    date_order: DateOrder | None = None,
) -> Context:
    """Reads the settings and finds the store, which need not exist yet."""
    root = Path(real_path(os.path.expanduser(path)))
    require_folder(root)
    settings = load_settings(root, date_order)
    database = Database(settled_store(root, db))
    return Context(
        root=root,
        database=database,
        backups=Backups(database),
        settings=settings,
        clock=clock or (lambda: datetime.now(UTC).astimezone()),
        access=access,
        db=db,
        date_order=date_order,
    )
