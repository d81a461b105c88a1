"""Has an LLM read the prose of the notes."""

from functools import partial
from typing import Literal

from erstwhile.core.arguments import check_paging
from erstwhile.core.context import Context
from erstwhile.core.settings.llm import load_config
from erstwhile.core.settings.vault import load_settings
from erstwhile.core.store.location import prepare_folder
from erstwhile.indexing.indexer import Progress
from erstwhile.operations.index import index
from erstwhile.operations.llm.gate import Gate
from erstwhile.operations.llm.report import InferReport


def infer(
    ctx: Context,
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
    from erstwhile.operations.llm.queue import estimate

    check_paging(limit, 0)
    config = load_config({"url": url, "model": model, "provider": provider, "cap": cap})
    gate = Gate(ctx.root, partial(load_settings, ctx.root, ctx.date_order), config.exclude)
    report = progress or (lambda *_: None)
    take_in = partial(index, ctx, download=not unattended, progress=report)
    if dry_run:
        take_in(wait=wait)
        return estimate(ctx.database, gate, config, limit, partial(report, "Estimating"))
    config.require_endpoint()
    from erstwhile.operations.llm.run import Run  # no query pays for importing an HTTP client

    prepare_folder(ctx.database.file)
    with ctx.database.asking(wait):
        take_in(wait=wait)
        result = Run(ctx, gate, config, report, limit, unattended).work()
    if result.answered:
        take_in()
    return result
