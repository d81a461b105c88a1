"""Keeps what the model found in each window of prose, under a digest of it."""

from erstwhile_graph.store.database import Database


class StoredParses:
    """The cache of the model's readings. New ones stay in memory until they are saved."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsaved: dict[bytes, bytes] = {}

    def get(self, key: bytes) -> bytes | None:
        if key in self._unsaved:
            return self._unsaved[key]
        with self._database.reading() as db:
            payload: bytes | None = db.execute("SELECT payload FROM parses WHERE key = ?", (key,)).get
        return payload

    def put(self, key: bytes, payload: bytes) -> None:
        self._unsaved[key] = payload

    def keep_only(self, prefix: bytes) -> None:
        """Drops those of other models, whose keys begin otherwise."""
        with self._database.writing() as db:
            db.execute("DELETE FROM parses WHERE substr(key, 1, ?) != ?", (len(prefix), prefix))

    def save(self) -> None:
        if self._unsaved:
            with self._database.writing() as db:
                db.executemany("INSERT OR REPLACE INTO parses VALUES (?, ?)", self._unsaved.items())
            self._unsaved.clear()
