"""Where in its repository the log stands."""

import apsw
from msgspec import Struct, json

from erstwhile_graph.store.database import get_meta, set_meta

_KEY = "git"


class Position(Struct, frozen=True, kw_only=True):
    """The last commit that the log has taken in, and how to go on from it. It is stored."""

    follows: bool = True  # False after --no-git
    branch: str | None = None  # the digest of its name
    tip: str | None = None  # the last commit taken in
    fingerprint: str = ""  # of the repository, once all of it was taken in
    is_first: bool = False  # the first replay is under way
    overlaps: bool = False  # the commits still to come may tell again what the log has

    @classmethod
    def load(cls, db: apsw.Connection) -> "Position":
        return json.decode(get_meta(db, _KEY) or "{}", type=cls)

    def save(self, db: apsw.Connection) -> None:
        set_meta(db, _KEY, json.encode(self).decode())
