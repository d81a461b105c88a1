"""What the last run left for the next one, and for `health`, which never reads the user's configuration."""

import apsw
import msgspec
from msgspec import Struct

from erstwhile.core.context import Context
from erstwhile.operations.llm.gate import Exclusions
from erstwhile_graph.records import LlmHealth
from erstwhile_graph.store.database import get_meta, set_meta
from erstwhile_graph.store.replies import LlmProgress, Replies
from erstwhile_graph.times import Instant, datetime_of

_KEY = "llm"


class Status(Struct, kw_only=True):
    """The host, the limits and the last error of the latest run."""

    host: str = ""
    cap: float | None = None
    exclude: tuple[str, ...] = ()  # the user's own
    last_error: str | None = None
    retry_at: Instant | None = None  # before which the host asked not to be called


def load_status(db: apsw.Connection) -> Status | None:
    """The stored status. None if no LLM was ever asked for this store's claims."""
    stored = get_meta(db, _KEY)
    return msgspec.json.decode(stored, type=Status) if stored else None


def save_status(db: apsw.Connection, status: Status) -> None:
    """Stores the status, in the caller's transaction."""
    set_meta(db, _KEY, msgspec.json.encode(status).decode())


def llm_health(ctx: Context, db: apsw.Connection) -> LlmHealth | None:
    """The LLM's part of `health`: its queue, its claims and its spending. None if it was never asked."""
    progress, replies = LlmProgress(db), Replies(db)
    status = load_status(db)
    if not (status or replies.ledger()):
        return None
    status = status or Status()  # `synthesize` spends, but leaves no status
    excluded = Exclusions(ctx.root, ctx.settings.llm_exclude, status.exclude)
    claims, dropped = progress.tally(ctx.access.private)
    return LlmHealth(
        queued=sum(chunks for _, path, chunks in progress.queued() if path not in excluded),
        claims=claims,
        dropped=dropped,
        spent=round(replies.spent(), 9),
        cap=status.cap,
        ledger=replies.ledger(),
        last_error=status.last_error,
        retry_at=None if status.retry_at is None else datetime_of(status.retry_at),
    )
