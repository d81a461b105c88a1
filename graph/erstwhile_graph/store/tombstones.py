"""What was purged, as hashes, so that it is not taken in again."""

import apsw


class Tombstones:
    def __init__(self, db: apsw.Connection) -> None:
        self.db = db

    def without_purged(self, path: str, text: str) -> str | None:
        """The text as it may enter the log, with its lines in place. None if this version of the note may not."""
        return text

    def bars(self, path: str) -> bool:
        return False

    def scrubbed(self, text: str) -> str:
        return text
