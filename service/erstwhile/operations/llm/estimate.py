"""A dry run: what would be sent, and about what it would cost. It makes no call and stores nothing."""

from collections.abc import Callable

from erstwhile.core.settings.llm import LlmConfig
from erstwhile.operations.llm.charges import likely_for
from erstwhile.operations.llm.gate import Gate
from erstwhile.operations.llm.queue import survey
from erstwhile.operations.llm.report import Account, InferReport, amount
from erstwhile_extractors.llm.prompt import prompt_for
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.log import Log
from erstwhile_graph.store.replies import Replies


def estimate(
    database: Database, gate: Gate, config: LlmConfig, limit: int | None, report: Callable[[int, int], None]
) -> InferReport:
    """Reports what a run would send, up to `limit` chunks, and about what that would cost."""
    account = Account(config)
    settings = gate.settings()
    queued = 0
    with database.reading() as db:
        spent = Replies(db).spent()
        revisions = sorted(Log(db).latest_revisions(), key=lambda revision: (-revision.recorded_at, revision.path))
        for done, revision in enumerate(revisions):
            report(done, len(revisions))
            for waiting in survey(db, revision, settings) if gate.lets_through(revision) else ():
                queued += 1
                if limit is None or account.chunks < limit:
                    account.count(revision.path)
                    account.charges.append(likely_for(prompt_for(waiting.note, waiting.chunk), config))
    warnings = gate.warnings()
    if config.cap is not None and account.chunks and spent + account.cost > config.cap:
        warnings.append(f"The cap of {amount(config.cap)}, of which {amount(spent)} is spent, would stop it early.")
    return account.report(True, queued, warnings)
