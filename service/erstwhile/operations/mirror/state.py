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
from erstwhile_graph.records import MirrorStatus
from erstwhile_graph.store.database import get_meta, rows, set_meta
from erstwhile_graph.store.mirror_queue import MirrorQueue
from erstwhile_graph.times import Instant, datetime_of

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


def mirror_status(db: apsw.Connection, private: bool) -> MirrorStatus | None:
    """How far the mirror is behind. None if no sync was ever tried."""
    if not (state := load_state(db)):
        return None
    sql = """SELECT count(DISTINCT r.note), min(r.recorded_at) FROM revisions r JOIN notes n ON n.id = r.note
        WHERE r.id > ? AND (? OR NOT n.private)"""
    ((notes, since),) = rows(db, sql, state.revision, private)
    return MirrorStatus(
        host=state.host,
        database=state.database,
        group_id=state.group,
        in_step=MirrorQueue(db).is_in_step() and not notes and not state.last_error,
        synced_at=None if state.synced_at is None else datetime_of(state.synced_at),
        notes_behind=notes,
        behind_since=None if since is None else datetime_of(since),
        last_error=state.last_error,
    )
