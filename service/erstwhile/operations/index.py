"""The methods that bring the store up to date."""

import logging
from functools import partial
from typing import TYPE_CHECKING, Literal

from erstwhile.core.arguments import (
    check_paging,
)
from erstwhile.core.context import VaultBase
from erstwhile.core.settings.vault import load_settings
from erstwhile.core.store.location import prepare_folder
from erstwhile.indexing.indexer import Indexer, IndexReport, Progress
from erstwhile.indexing.record import INDEXED_AT
from erstwhile.indexing.scan import require_folder
from erstwhile.operations.digest.file import DigestFile
from erstwhile.operations.llm.status import llm_health
from erstwhile_graph.records.health import Health
from erstwhile_graph.store.database import get_meta
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.schema import FORMAT
from erstwhile_graph.times import datetime_of

if TYPE_CHECKING:
    from erstwhile.operations.llm.report import InferReport


class Indexing(VaultBase):
    def index(
        self,
        *,
        allow_empty: bool = False,
        git: bool | None = None,
        finish: bool = True,
        download: bool = True,
        wait: float | None = None,
        progress: Progress | None = None,
    ) -> IndexReport:
        """Reads what changed in the notes. While another process indexes, it waits, for at most `wait` seconds.

        `git=False` leaves the vault's git history alone, from now until a call with `git=True`. With `finish=False`,
        the prose of a long history gets only a few seconds, and later calls go on with it.
        """
        require_folder(self._root)
        self._settings = load_settings(self._root, self._date_order)
        indexer = Indexer(self._database, self._root, self._settings, progress or (lambda *_: None), download)
        aside = self._backups.take_if_beyond_mending(self._now()) if allow_empty else None
        with self._indexing(wait, allow_empty) as notices:
            report = indexer.run(self._now, allow_empty, self._private, git, finish)
            if aside:
                notices.append(f"The damaged store was set aside as {aside.file}, and a new history begins.")
            DigestFile(self._database, self._root, self._now()).rewrite_if_outdated()
        for notice in notices:
            logging.getLogger("erstwhile").warning(notice)
        report.warnings.extend(notices)
        return report

    def infer(
        self,
        *,
        dry_run: bool = False,
        limit: int | None = None,
        url: str | None = None,
        model: str | None = None,
        provider: Literal["openai", "anthropic"] | None = None,
        cap: float | None = None,
        unattended: bool = False,
        wait: float | None = None,
        progress: Progress | None = None,
    ) -> "InferReport":
        """Indexes, asks an LLM about the prose that has no answer yet, and takes in its claims."""
        from erstwhile.core.settings.llm import load_config
        from erstwhile.operations.llm.estimate import estimate
        from erstwhile.operations.llm.gate import Gate

        check_paging(limit, 0)
        config = load_config({"url": url, "model": model, "provider": provider, "cap": cap})
        gate = Gate(self._root, partial(load_settings, self._root, self._date_order), config.exclude)
        report = progress or (lambda *_: None)
        index = partial(self.index, download=not unattended, progress=report)
        if dry_run:
            index(wait=wait)
            return estimate(self._database, gate, config, limit, partial(report, "Estimating"))
        config.require_endpoint()
        from erstwhile.operations.llm.run import Run  # no query pays for importing an HTTP client

        prepare_folder(self._database.file)
        with self._database.asking(wait):
            index(wait=wait)
            result = Run(self._database, gate, config, self._now, report, limit, unattended).work()
        if result.answered:
            index()
        return result

    def _index_health(self) -> Health:
        counts, indexed_at, problems, llm = (0, 0, 0, 0), None, [], None
        if self._database.file.exists():
            with self._database.reading() as db:
                counts, indexed_at = IndexState(db).counts(self._private), get_meta(db, INDEXED_AT)
                problems = IndexState(db).problems(self._private)
                llm = llm_health(db, self._root, self._settings, self._private)
        return Health(
            complete=indexed_at is not None and not (counts[2] or counts[3]),
            indexed_at=None if indexed_at is None else datetime_of(indexed_at),
            format_version=FORMAT,
            notes=counts[0],
            revisions=counts[1],
            notes_to_index=counts[2],
            notes_awaiting_model=counts[3],
            problems=problems,
            problem_count=len(problems),
            llm=llm,
        )

    def _is_complete(self) -> bool:
        """Every reply asks, so this spares it the counts of `health`."""
        if not self._database.file.exists():
            return False
        with self._database.reading() as db:
            return get_meta(db, INDEXED_AT) is not None and IndexState(db).is_up_to_date()
