"""Says when notes may have changed. An event is only a hint to scan, so its kind and its order do not matter."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from threading import Event

import watchfiles

from erstwhile.core.paths import is_link
from erstwhile.core.settings.vault import FILE_NAME
from erstwhile.core.utf8 import without_surrogates
from erstwhile.indexing.gitignore import GITIGNORE
from erstwhile_graph.markdown_text import NOTE_SUFFIXES

QUIET = 1.0  # seconds with no event, so that a save in several steps is one edit

_HEARTBEAT_MS = 200
# There the system needs a watch for each folder, and watchfiles would follow links and spend them on .git too.
_BY_FOLDER = sys.platform == "linux"


def edits(root: Path, stop: Event) -> Iterator[bool]:
    """Gives True when it is time to scan, and in between False, several times a second."""
    return settled(_activity(root, stop), time.monotonic)


def settled(activity: Iterable[bool], clock: Callable[[], float]) -> Iterator[bool]:
    """Gives True once for each burst of activity, when it has been quiet for a while."""
    last_event = None
    for is_active in activity:
        if is_active:
            last_event = clock()
        is_settled = last_event is not None and clock() - last_event >= QUIET
        last_event = None if is_settled else last_event
        yield is_settled


def _activity(root: Path, stop: Event) -> Iterator[bool]:
    while not stop.is_set():
        folders, is_new = _folders(root), True
        batches = watchfiles.watch(
            *(folders if _BY_FOLDER else [root]),
            watch_filter=None,
            debounce=_HEARTBEAT_MS,
            stop_event=stop,
            rust_timeout=_HEARTBEAT_MS,
            yield_on_timeout=True,
            recursive=not _BY_FOLDER,
            ignore_permission_denied=True,
        )
        try:
            for batch in batches:
                paths = [
                    path for _, path in batch if not any(map(_is_skipped, Path(os.path.relpath(path, root)).parts))
                ]
                # A folder that moves gives no event for its notes. Nor does what happened before the watch began.
                has_moved = is_new or any(path in folders or os.path.isdir(path) for path in paths)
                yield has_moved or any(path.lower().endswith((*NOTE_SUFFIXES, FILE_NAME, GITIGNORE)) for path in paths)
                if has_moved and (_folders(root) != folders or any(path in folders for path in paths)):
                    break
                is_new = False
        except FileNotFoundError:
            if _folders(root) == folders:  # else one went away just as it was to be watched
                raise


def _folders(root: Path) -> set[str]:
    found = {str(root)}
    for folder, inside, _ in os.walk(root):
        inside[:] = [name for name in inside if not (_is_skipped(name) or is_link(os.path.join(folder, name)))]
        paths = (os.path.join(folder, name) for name in inside)
        found.update(path for path in paths if without_surrogates(path) == path)
    return found


def _is_skipped(name: str) -> bool:
    return (name.startswith(".") and name != GITIGNORE) or name in ("node_modules", "__pycache__")
