"""The operations that keep a copy of the public graph in Neo4j, and read it."""

import time

from erstwhile.core.arguments import Time, check_paging, read_text
from erstwhile.core.context import Context
from erstwhile.core.settings.mirror import chosen_group, load_address, require_extra
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.record import INDEXED_AT
from erstwhile.operations.mirror.state import State, load_state, own_state, save_state
from erstwhile_graph.errors import DeniedError, InvalidArgumentError, MirrorError, StoreError
from erstwhile_graph.mirror.address import Address
from erstwhile_graph.records import MirrorHit, MirrorReport, MirrorStatus
from erstwhile_graph.store.database import get_meta, rows
from erstwhile_graph.store.mirror_queue import MirrorQueue
from erstwhile_graph.times import datetime_of


def mirror_sync(
    ctx: Context, *, take_over: bool = False, wait: float | None = None, progress: Progress | None = None
) -> MirrorReport:
    """Sends what changed in the store since the last sync. `take_over` replaces what else its group holds."""
    return _mirror(ctx, send=True, thorough=take_over, take_over=take_over, wait=wait, progress=progress)


def mirror_verify(
    ctx: Context, *, repair: bool = False, wait: float | None = None, progress: Progress | None = None
) -> MirrorReport:
    """Compares every property on both sides, and with `repair` mends the mirror."""
    return _mirror(ctx, send=repair, thorough=True, take_over=False, wait=wait, progress=progress)


def mirror_status(ctx: Context) -> MirrorStatus | None:
    """How far the mirror lags, from the store alone. None until a sync is first tried."""
    if not ctx.has_store:
        return None
    with ctx.database.reading() as db:
        if not (state := load_state(db)):
            return None
        sql = """SELECT count(DISTINCT r.note), min(r.recorded_at) FROM revisions r JOIN notes n ON n.id = r.note
            WHERE r.id > ? AND (? OR NOT n.private)"""
        ((notes, since),) = rows(db, sql, state.revision, ctx.access.private)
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


def mirror_search(
    ctx: Context, query: str, *, as_of: Time | None = None, history: bool = False, limit: int = 10
) -> list[MirrorHit]:
    """Graphiti's search by words, among the mirrored facts that hold at `as_of`, or with `history` at any time."""
    query = read_text("query", query)
    check_paging(limit, 0)
    if history and as_of is not None:
        raise InvalidArgumentError("`history` means at any time.", "Leave out `as_of`, or `history`.")
    if ctx.access.scope is not None:
        raise DeniedError("The mirror holds every scope.", "Use `search`.")
    address = load_address()
    require_extra("neo4j", "graphiti_core", "httpx")
    with ctx.view(as_of) as view:
        state, moment = load_state(view.db), None if history else datetime_of(view.as_of)
    if not (group := chosen_group() or (state and state.synced_at and state.group)):
        raise MirrorError("This vault has not been mirrored.", "Run `erstwhile mirror sync` first.")
    from erstwhile_graph.mirror.graphiti_search import search  # Graphiti takes seconds to import

    return search(address, group, query, moment, limit)


def _mirror(
    ctx: Context, send: bool, thorough: bool, take_over: bool, wait: float | None, progress: Progress | None
) -> MirrorReport:
    address, began = load_address(), time.monotonic()
    report = progress or (lambda *_: None)
    require_extra("neo4j")
    from erstwhile_graph.mirror.server import connected  # no query pays for importing the driver
    from erstwhile_graph.mirror.sync import Sync

    ctx.require_store()
    with ctx.database.alone("mirror-lock", "syncing this vault's mirror", wait):
        state = _mirror_state(ctx, address)
        if send:
            _save(ctx, state)
        try:
            with connected(address, state.group) as server:
                sync = Sync(database=ctx.database, server=server, owner=state.owner, thorough=thorough, progress=report)
                tally = sync.send(take_over) if send else sync.compare()
        except MirrorError as error:
            state.last_error = str(error)
            if send:
                _save(ctx, state)
            raise
        if send:
            state.synced_at, state.revision, state.last_error = ctx.now(), sync.revision, None
            _save(ctx, state)
    return MirrorReport(
        group_id=state.group,
        whole=sync.is_whole,
        facts=tally.facts,
        missing=tally.counts["missing"],
        different=tally.counts["different"],
        extra=tally.counts["extra"],
        examples=tally.examples,
        mended=send,
        seconds=round(time.monotonic() - began, 2),
    )


def _mirror_state(ctx: Context, address: Address) -> State:
    with ctx.database.reading() as db:
        if get_meta(db, INDEXED_AT) is None:
            raise StoreError(f"The vault {ctx.root} has not been indexed.", "Run `erstwhile index` there first.")
        MirrorQueue(db).refuse_half_an_index()
        state = own_state(db, ctx.root, ctx.database.file)
    group = chosen_group() or state.group
    if (address.host, address.database, group) != (state.host, state.database, state.group):
        state = State(owner=state.owner, store=state.store, host=address.host, database=address.database, group=group)
    return state


def _save(ctx: Context, state: State) -> None:
    with ctx.database.writing() as db:
        save_state(db, state)
