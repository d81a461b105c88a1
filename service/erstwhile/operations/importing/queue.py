"""The transcripts that wait to be imported.

Each Stop writes a file under a new name, so finishing an import can never drop a Stop that came during it.
"""

import os
import time

from erstwhile.core import hook_state
from erstwhile.core.files import remove_file

_QUEUE = "queue"


class Queued:
    """One of Claude Code's transcripts that waits in the queue."""

    def __init__(self, file: str, fields: dict[str, object]) -> None:
        from pathlib import Path

        self._file, self._fields = file, fields
        self.transcript = Path(str(fields["transcript"]))
        self.scope = str(scope) if (scope := fields.get("scope")) else None
        self.at = at if isinstance(at := fields.get("at"), float) else 0.0  # seconds since 1970
        self.failure = str(fields.get("failure") or "")

    def done(self) -> None:
        remove_file(self._file)

    def failed(self, message: str) -> None:
        """Keeps it for the next try, with the reason for `doctor` to show."""
        if os.path.exists(self._file):
            hook_state.save(self._file, self._fields | {"failure": message})


def add(folder: str, transcript: str, scope: str | None) -> None:
    """Queues a transcript, in place of its earlier entries."""
    queue, key = os.path.join(folder, _QUEUE), hook_state.key_of(transcript)
    earlier = hook_state.files_in(queue, key)
    fields: dict[str, object] = {"transcript": transcript, "scope": scope, "at": time.time()}
    hook_state.save(os.path.join(queue, f"{key}-{os.urandom(6).hex()}"), fields)
    for file in earlier:
        remove_file(file)


def waiting(vault: str | os.PathLike[str]) -> list[Queued]:
    """A vault's queued transcripts, oldest first. One that has been deleted leaves the queue."""
    found = []
    for file in hook_state.files_in(os.path.join(hook_state.folder_for(vault), _QUEUE)):
        fields = hook_state.load(file)
        if isinstance(transcript := fields.get("transcript"), str) and not _is_gone(transcript):
            found.append(Queued(file, fields))
        else:
            remove_file(file)
    return sorted(found, key=lambda queued: queued.at)


def _is_gone(transcript: str) -> bool:
    try:
        os.stat(transcript)
    except (FileNotFoundError, ValueError):
        return True
    except OSError:  # the import will say what is wrong
        return False
    return False
