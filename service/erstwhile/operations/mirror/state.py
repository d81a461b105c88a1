"""What the store remembers of its mirror, so that `health` and `mirror status` need no server."""

import os
import platform
import re
from pathlib import Path

import apsw
import msgspec
from msgspec import Struct

from erstwhile.core.paths import real_path
from erstwhile_graph.ids import content_id
from erstwhile_graph.store.database import get_meta, set_meta
from erstwhile_graph.times import Instant

_KEY = "mirror"


class State(Struct, kw_only=True):
    """Where a store is mirrored, and how its last sync went."""

    owner: str  # which the server holds too, so that two vaults never take turns in one group
    store: bytes  # its path
    group: str
    host: str = ""
    database: str = ""
    synced_at: Instant | None = None
    revision: int = 0  # the newest when that sync began
    last_error: str | None = None


def load_state(db: apsw.Connection) -> State | None:
    """The stored state. None if no sync was ever tried."""
    stored = get_meta(db, _KEY)
    return msgspec.json.decode(stored, type=State) if stored else None


def save_state(db: apsw.Connection, state: State) -> None:
    """Stores the state, in the caller's transaction."""
    set_meta(db, _KEY, msgspec.json.encode(state).decode())


def own_state(db: apsw.Connection, root: Path, store: Path) -> State:
    """The stored state if it is this store's own, or else a new one.

    A store that was moved keeps its group, and a copy gets its own. One made anew in its place finds the old group.
    """
    place, state = os.fsencode(real_path(store)), load_state(db)
    if state and (state.store == place or not os.path.exists(state.store)):
        state.store = place
        return state
    owner = content_id(ascii(platform.node()), place)
    label = re.sub(r"[^a-z0-9]+", "-", root.name.lower())[:40].strip("-") or "vault"
    return State(owner=owner, store=place, group=f"{label}-{owner[:8]}")
