"""The methods that keep a copy of the public graph in Neo4j, and read it."""

import time
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING

from erstwhile.core.arguments import Time, check_paging, read_text
from erstwhile.core.context import VaultBase
from erstwhile.core.settings.mirror import chosen_group, is_configured, load_address, require_extra
from erstwhile.core.settings.schedules import MIRROR
from erstwhile.indexing.indexer import Progress
from erstwhile.indexing.record import INDEXED_AT
from erstwhile.operations.jobs.mirror_job import MirrorJob
from erstwhile.operations.jobs.status import job_of
from erstwhile.operations.mirror.state import State, load_state, mirror_status, own_state, save_state
from erstwhile_graph.errors import DeniedError, InvalidArgumentError, MirrorError, StoreError
from erstwhile_graph.mirror.address import Address
from erstwhile_graph.records.jobs import Job
from erstwhile_graph.records.mirror import MirrorHit, MirrorReport, MirrorStatus
from erstwhile_graph.store.database import get_meta
from erstwhile_graph.store.mirror_queue import MirrorQueue
from erstwhile_graph.times import datetime_of

if TYPE_CHECKING:
    from erstwhile_graph.mirror.comparison import Tally


class Mirroring(VaultBase):
    def mirror_sync(
        self, *, take_over: bool = False, wait: float | None = None, progress: Progress | None = None
    ) -> MirrorReport:
        """Sends what changed in the store since the last sync. `take_over` replaces what else its group holds."""
        return self._mirror(send=True, thorough=take_over, take_over=take_over, wait=wait, progress=progress)

    def mirror_verify(
        self, *, repair: bool = False, wait: float | None = None, progress: Progress | None = None
    ) -> MirrorReport:
        """Compares every property on both sides, and with `repair` mends the mirror."""
        return self._mirror(send=repair, thorough=True, take_over=False, wait=wait, progress=progress)

    def mirror_status(self) -> MirrorStatus | None:
        """From the store alone. None until a sync is first tried."""
        if not self._database.file.exists():
            return None
        with self._database.reading() as db:
            return mirror_status(db, self._private)

    def mirror_search(
        self, query: str, *, as_of: Time | None = None, history: bool = False, limit: int = 10
    ) -> list[MirrorHit]:
        """Graphiti's search by words, among the mirrored facts that hold at `as_of`, or with `history` at any time."""
        query = read_text("query", query)
        check_paging(limit, 0)
        if history and as_of is not None:
            raise InvalidArgumentError("`history` means at any time.", "Leave out `as_of`, or `history`.")
        if self._scope is not None:
            raise DeniedError("The mirror holds every scope.", "Use `search`.")
        address = load_address()
        require_extra("neo4j", "graphiti_core", "httpx")
        with self._view(as_of, None, None) as view:
            state, moment = load_state(view.db), None if history else datetime_of(view.as_of)
        if not (group := chosen_group() or (state and state.synced_at and state.group)):
            raise MirrorError("This vault has not been mirrored.", "Run `erstwhile mirror sync` first.")
        from erstwhile_graph.mirror.graphiti_search import search  # Graphiti takes seconds to import

        return search(address, group, query, moment, limit)

    def _mirror(
        self, send: bool, thorough: bool, take_over: bool, wait: float | None, progress: Progress | None
    ) -> MirrorReport:
        address, began = load_address(), time.monotonic()
        require_extra("neo4j")
        from erstwhile_graph.mirror.server import connected  # no query pays for importing the driver
        from erstwhile_graph.mirror.sync import Sync

        self._require_store()
        with self._database.alone("mirror-lock", "syncing this vault's mirror", wait):
            state = self._mirror_state(address)
            if send:
                self._keep(state)
            try:
                with connected(address, state.group) as server:
                    sync = Sync(
                        database=self._database,
                        server=server,
                        owner=state.owner,
                        thorough=thorough,
                        progress=progress or (lambda *_: None),
                    )
                    tally = sync.send(take_over) if send else sync.compare()
            except MirrorError as error:
                state.last_error = str(error)
                if send:
                    self._keep(state)
                raise
            if send:
                state.synced_at, state.revision, state.last_error = self._now(), sync.revision, None
                self._keep(state)
        return _report(tally, state.group, sync.is_whole, send, time.monotonic() - began)

    def _mirror_state(self, address: Address) -> State:
        with self._database.reading() as db:
            if get_meta(db, INDEXED_AT) is None:
                raise StoreError(f"The vault {self._root} has not been indexed.", "Run `erstwhile index` there first.")
            MirrorQueue(db).refuse_half_an_index()
            state = own_state(db, self._root, self._database.file)
        place = address.host, address.database, chosen_group() or state.group
        if place != (state.host, state.database, state.group):
            state = State(owner=state.owner, store=state.store, host=place[0], database=place[1], group=place[2])
        return state

    def _keep(self, state: State) -> None:
        with self._database.writing() as db:
            save_state(db, state)

    def _mirror_jobs(self) -> list[Job]:
        """The job is listed only where a server is named, or was."""
        with self._database.reading() if self._database.file.exists() else nullcontext() as db:
            return [self._mirror_job().status(db)] if is_configured() or (db and load_state(db)) else []

    def _run_mirror_job(self, due: bool, dry_run: bool, wait: float | None, progress: Progress | None) -> list[Job]:
        if not self._database.file.exists():
            return []
        job = self._mirror_job()
        with self._database.reading() as db:
            is_indexed, next_run = get_meta(db, INDEXED_AT) is not None, job.status(db).next_run
        if not is_indexed or (due and not (next_run and next_run <= datetime_of(self._now()))):
            return []
        if dry_run:
            status = self.mirror_status()
            summary = "Would only check on the server." if status and status.in_step else "Would send what changed."
            return [job_of(MIRROR, job.schedule, None, summary, None)]
        return [job.run(partial(self.mirror_sync, wait=wait, progress=progress))]

    def _mirror_job(self) -> MirrorJob:
        schedule = self._settings.schedules[MIRROR]
        return MirrorJob(database=self._database, schedule=schedule, now=self._now, private=self._private)


def _report(tally: "Tally", group: str, whole: bool, mended: bool, seconds: float) -> MirrorReport:
    return MirrorReport(
        group_id=group,
        whole=whole,
        facts=tally.facts,
        missing=tally.counts["missing"],
        different=tally.counts["different"],
        extra=tally.counts["extra"],
        examples=tally.examples,
        mended=mended,
        seconds=round(seconds, 2),
    )
