"""`synthesize`, which has an LLM answer from the notes."""

from functools import cache, partial

from erstwhile.core.arguments import Time, read_fact
from erstwhile.core.context import Context
from erstwhile.core.settings.llm import load_config
from erstwhile.core.settings.vault import load_settings
from erstwhile.operations.llm.gate import Gate
from erstwhile.operations.query import contradictions
from erstwhile.operations.search.search import search
from erstwhile.operations.synthesis.evidence import Exhibits
from erstwhile.operations.synthesis.records import Synthesis
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError
from erstwhile_graph.store.log import Log

_HITS = 60  # more than are sent, since some may be excluded
_EMBEDDING_SECONDS = 5.0


def synthesize(
    ctx: Context, question: str, since: Time | None = None, until: Time | None = None, *, scope: str | None = None
) -> Synthesis:
    """Has the configured LLM answer from the best hits. Private and excluded notes are never among them."""
    from erstwhile.operations.synthesis.asking import Asking  # no query pays for importing an HTTP client

    question = read_fact(question, "question")
    ctx.read_period("since", since, "until", until)
    try:
        config = load_config({})
        config.require_endpoint()
    except InvalidArgumentError as error:  # the question is not at fault
        raise ErstwhileError(error.message, error.remedy) from None
    public = ctx.without_private()
    hits = search(public, question, _HITS, since=since, until=until, scope=scope, wait=_EMBEDDING_SECONDS)
    with ctx.database.reading() as db:
        standing = {revision.path: revision for revision in Log(db).standing_revisions(private=False)}
    gate = Gate(ctx.root, cache(partial(load_settings, ctx.root, ctx.date_order)), config.exclude)
    evidence = Exhibits(cache(lambda path: path in standing and gate.lets_through(standing[path])))
    evidence.gather(hits, partial(contradictions, public, scope=scope))
    paths = [exhibit.citation.path for exhibit in evidence.exhibits] or list(standing)
    booked_under = standing[paths[0]] if paths else None
    return Asking(ctx.database, config, ctx.now(), booked_under).synthesis(question, evidence)
