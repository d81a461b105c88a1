"""The questions about a whole vault, which the jobs ask too."""

from erstwhile.core.arguments import Time, check_paging
from erstwhile.core.context import Context
from erstwhile.operations.digest.file import last_start
from erstwhile.operations.digest.markdown import Digest
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.findings.communities import communities
from erstwhile_graph.findings.duplicates import duplicates as find_duplicates
from erstwhile_graph.findings.proposals import proposals as find_proposals
from erstwhile_graph.queries.topics import topic
from erstwhile_graph.queries.view import window
from erstwhile_graph.records import Duplicate, Page, Proposal, Topic


def proposals(ctx: Context, *, limit: int | None = None, offset: int = 0) -> Page[Proposal]:
    """Pairs of names that look like one and that nobody has decided on, the likeliest first."""
    check_paging(limit, offset)
    with ctx.view() as view:
        return find_proposals(view, limit, offset)


def duplicates(ctx: Context, *, limit: int | None = None, offset: int = 0) -> Page[Duplicate]:
    """The facts, and then the passages, that stand in several notes."""
    check_paging(limit, offset)
    with ctx.view() as view:
        return find_duplicates(view, limit, offset)


def topics(ctx: Context, *, limit: int | None = None, offset: int = 0) -> Page[Topic]:
    """The communities of the graph of facts and links, the largest first."""
    check_paging(limit, offset)
    with ctx.view() as view:
        shown, total, has_more = window(communities(view), limit, offset)
        return Page(filter(None, (topic(view, members) for members in shown)), total, has_more)


def digest(ctx: Context, since: Time | None = None) -> str:
    """What changed and what needs a look, as markdown. By default it begins where the job's last one did."""
    start = None if since is None else ctx.read_time("since", since, "start")
    if start is not None and start > ctx.now():
        raise InvalidArgumentError("`since` is in the future.", "Give a time that has passed, or leave it out.")
    with ctx.view() as view:
        return Digest(view, last_start(view.db, view.now) if start is None else start).markdown()
