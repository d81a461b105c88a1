"""`Vault`, the Python interface. Each method is the operation of its name, on the vault's `Context`."""

import os
from collections.abc import Callable
from datetime import datetime
from inspect import signature
from pathlib import Path
from typing import Concatenate, ParamSpec, Self, TypeVar

from erstwhile.core.context import Access, Context
from erstwhile.operations import data, query
from erstwhile.operations.ask.ask import ask
from erstwhile.operations.editing.resolve import resolve
from erstwhile.operations.editing.write_note import write_note
from erstwhile.operations.health import health
from erstwhile.operations.importing.import_from import import_from
from erstwhile.operations.index import index
from erstwhile.operations.infer import infer
from erstwhile.operations.jobs.consolidate import consolidate, jobs
from erstwhile.operations.jobs.worker import worker
from erstwhile.operations.memory.forget import forget
from erstwhile.operations.memory.recall import context_pack, delta, recall
from erstwhile.operations.memory.remember import remember
from erstwhile.operations.mirror.sync import mirror_search, mirror_status, mirror_sync, mirror_verify
from erstwhile.operations.opening import open_vault
from erstwhile.operations.read import read
from erstwhile.operations.search.embedding import embed
from erstwhile.operations.search.search import search
from erstwhile.operations.synthesis.synthesize import synthesize
from erstwhile_extractors.dates.calendar import DateOrder

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


def _method(
    operation: Callable[Concatenate[Context, _Parameters], _Result],
) -> Callable[Concatenate["Vault", _Parameters], _Result]:
    """It has the operation's signature and docstring, for `help` and for type checkers."""

    def method(self: "Vault", /, *args: _Parameters.args, **kwargs: _Parameters.kwargs) -> _Result:
        return operation(self._context, *args, **kwargs)

    whole = signature(operation)
    context, *own = whole.parameters.values()
    instance = context.replace(name="self", annotation=context.empty)
    vars(method)["__signature__"] = whole.replace(parameters=[instance, *own])
    method.__annotations__ = {each.name: each.annotation for each in own} | {"return": whole.return_annotation}
    method.__name__, method.__doc__ = operation.__name__, operation.__doc__
    method.__qualname__ = f"Vault.{operation.__name__}"
    return method


class Vault:
    """A folder of markdown notes, and the facts in it. It may be shared between threads.

    Queries answer from the store as the last `index` left it, except that one for a name first reads the deferred
    prose about it. The facts are bi-temporal: `as_of` is a time in the world (valid time), and `known_at` a time
    in the notes' own history (transaction time).
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        clock: Callable[[], datetime] | None = None,
        *,
        db: str | os.PathLike[str] | None = None,
        include_private: bool = True,
        date_order: DateOrder | None = None,
    ) -> None:
        self._context = open_vault(path, Access(private=include_private), clock=clock, db=db, date_order=date_order)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Closes the connections to the store. A later call opens them again."""
        self._context.database.close()

    @property
    def path(self) -> Path:
        """The vault's folder."""
        return self._context.root

    # Queries
    ask = _method(ask)
    facts = _method(query.facts)
    timeline = _method(query.timeline)
    entity = _method(query.entity)
    related = _method(query.related)
    contradictions = _method(query.contradictions)
    blame = _method(query.blame)
    changes = _method(query.changes)
    explain = _method(query.explain)
    read = _method(read)
    suggest = _method(query.suggest)
    search = _method(search)
    synthesize = _method(synthesize)
    proposals = _method(query.proposals)
    duplicates = _method(query.duplicates)
    topics = _method(query.topics)
    digest = _method(query.digest)

    # Memory and writes
    remember = _method(remember)
    recall = _method(recall)
    forget = _method(forget)
    context_pack = _method(context_pack)
    delta = _method(delta)
    resolve = _method(resolve)
    write_note = _method(write_note)
    import_from = _method(import_from)

    # Indexing and jobs
    index = _method(index)
    embed = _method(embed)
    infer = _method(infer)
    consolidate = _method(consolidate)
    worker = _method(worker)
    jobs = _method(jobs)
    health = _method(health)

    # The log and its backups
    export = _method(data.export)
    import_ = _method(data.import_)
    backups = _method(data.backups)
    restore = _method(data.restore)
    rebuild = _method(data.rebuild)
    purge = _method(data.purge)

    # The Neo4j mirror
    mirror_sync = _method(mirror_sync)
    mirror_verify = _method(mirror_verify)
    mirror_status = _method(mirror_status)
    mirror_search = _method(mirror_search)
