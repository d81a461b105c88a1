"""The methods that run jobs and report on the state of the index."""

from erstwhile.arguments import check_paging
from erstwhile.indexing.record import INDEXED_AT
from erstwhile.llm.status import llm_health
from erstwhile.vault.indexing import Indexing
from erstwhile_graph.findings.proposals import proposals
from erstwhile_graph.records.health import Health
from erstwhile_graph.records.jobs import Proposal
from erstwhile_graph.records.pages import Page
from erstwhile_graph.store.database import get_meta
from erstwhile_graph.store.ledger import Ledger
from erstwhile_graph.store.schema import MIGRATIONS
from erstwhile_graph.times import datetime_of


class Upkeep(Indexing):
    def proposals(self, *, limit: int | None = None, offset: int = 0) -> Page[Proposal]:
        """Pairs of names that look like one and that nobody has decided on, the likeliest first."""
        check_paging(limit, offset)
        with self._view(None, None, None) as view:
            return proposals(view, limit, offset)

    def health(self) -> Health:
        """How far indexing has got, and each problem that it met. This works before there is a store, too."""
        counts, indexed_at, problems, llm = (0, 0, 0, 0), None, [], None
        if self._database.file.exists():
            with self._database.reading() as db:
                counts, indexed_at = Ledger(db).counts(self._private), get_meta(db, INDEXED_AT)
                problems = Ledger(db).problems(self._private)
                llm = llm_health(db, self._root, self._settings, self._private)
        return Health(
            complete=indexed_at is not None and not (counts[2] or counts[3]),
            indexed_at=None if indexed_at is None else datetime_of(indexed_at),
            format_version=len(MIGRATIONS),
            notes=counts[0],
            revisions=counts[1],
            notes_to_index=counts[2],
            notes_awaiting_model=counts[3],
            problems=problems,
            problem_count=len(problems),
            llm=llm,
        )
