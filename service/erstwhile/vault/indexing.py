"""The methods that bring the store up to date."""

from functools import partial
from typing import Literal

from erstwhile.arguments import (
    check_paging,
)
from erstwhile.indexing.indexer import Indexer, IndexReport, Progress
from erstwhile.indexing.scan import require_folder
from erstwhile.llm.config import load_config
from erstwhile.llm.gate import Gate
from erstwhile.llm.report import InferReport
from erstwhile.settings import load_settings
from erstwhile.store_location import prepare_folder
from erstwhile.vault.base import VaultBase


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
        with self._indexing(wait, allow_empty):
            report = indexer.run(self._now, allow_empty, self._private, git, finish)
            if aside:
                report.warnings.append(f"The damaged store was set aside as {aside.file}, and a new history begins.")
            self._after_indexing()
            return report

    def _after_indexing(self) -> None:
        """Runs while the indexer's lock is still held."""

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
    ) -> InferReport:
        """Indexes, asks an LLM about the prose that has no answer yet, and takes in its claims."""
        from erstwhile.llm.estimate import estimate

        check_paging(limit, 0)
        config = load_config({"url": url, "model": model, "provider": provider, "cap": cap})
        gate = Gate(self._root, partial(load_settings, self._root, self._date_order), config.exclude)
        report = progress or (lambda *_: None)
        index = partial(self.index, download=not unattended, progress=report)
        if dry_run:
            index(wait=wait)
            return estimate(self._database, gate, config, limit, partial(report, "Estimating"))
        config.require_endpoint()
        from erstwhile.llm.run import Run  # no query pays for importing an HTTP client

        prepare_folder(self._database.file)
        with self._database.asking(wait):
            index(wait=wait)
            result = Run(self._database, gate, config, self._now, report, limit, unattended).work()
        if result.answered:
            index()
        return result
