"""Decides what an export is and where it may go."""

import os
from pathlib import Path
from typing import cast, get_args

from erstwhile.core.paths import real_path
from erstwhile.core.settings.vault import FILE_NAME
from erstwhile.core.store.backups import Backups
from erstwhile.operations.backup.reports import ExportFormat
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.markdown_text import NOTE_SUFFIXES


def format_of(file: Path, stated: str | None) -> ExportFormat:
    """The format that was stated, or else the one that the file's suffix names."""
    formats = get_args(ExportFormat)
    if (name := stated or file.suffix[1:].lower()) not in formats:
        cause = f"The format “{stated}” is not known." if stated else f"The name {file.name} tells no format."
        raise InvalidArgumentError(cause, f"End the name in, or set `format` to, one of {', '.join(formats)}.")
    return cast(ExportFormat, name)


def check_destination(file: Path, backups: Backups, replace: bool) -> None:
    """Raises if an export would overwrite a note, settings, the store, a backup or, unless `replace`, any file."""
    real, store = Path(real_path(file)), real_path(backups.database.file)
    if any(path.name.lower().endswith(NOTE_SUFFIXES) or path.name == FILE_NAME for path in (file, real)):
        raise InvalidArgumentError(f"{file} is the name of a note or of settings, or links to one.", "Choose another.")
    if str(real) == store or str(real).startswith(f"{store}-") or str(real.parent) == real_path(backups.folder):
        raise InvalidArgumentError(f"{file} is where the store or its backups are kept.", "Choose another place.")
    if os.path.exists(real) and not os.path.isfile(real):
        raise InvalidArgumentError(f"{file} is a folder or a device.", "Name a file.")
    if os.path.lexists(file) and not replace:
        raise InvalidArgumentError(f"{file} exists.", "Choose another name, or pass --replace.")
