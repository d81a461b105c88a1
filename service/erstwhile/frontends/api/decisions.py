"""The replies of `resolve`, `review` and `related`, for MCP and for `--json`."""

from datetime import datetime
from typing import Any

from erstwhile.frontends.api.queries import Answers
from erstwhile.frontends.api.replies import Listing, Reply
from erstwhile_graph.decision_lines import Action
from erstwhile_graph.records.connections import Connection
from erstwhile_graph.records.facts import Contradiction, Fact


class ResolveReply(Reply, kw_only=True):
    action: Action
    decided_at: datetime
    path: str
    line: int
    text: str
    facts: list[Fact]
    contradictions: list[Contradiction]


class ReviewReply(Reply, kw_only=True):
    decisions: list[ResolveReply]
    approved: int  # of the writes that waited
    declined: int
    skipped: int


class RelatedReply(Listing, kw_only=True):
    connections: list[Connection]


def resolve(answers: Answers, **asked: Any) -> ResolveReply:
    made = answers.vault.resolve(**asked)
    notices = ["It rests on something private, so it binds no MCP client."] if made.private else []
    return ResolveReply(
        action=made.action,
        decided_at=made.decided_at,
        path=made.path,
        line=made.line,
        text=made.text,
        facts=made.facts,
        contradictions=made.contradictions,
        notices=notices,
    )


def related(answers: Answers, **query: Any) -> RelatedReply:
    page = answers.vault.related(**query)
    # Both names are looked up as those of a fact are, for "did you mean".
    reply = RelatedReply(
        connections=page, **answers.listing(page, query | {"subject": query["name"], "object": query.get("to")})
    )
    if page.total is None:
        reply.notices.append(
            "The search stopped at its bound, so some connections are missing. "
            "Lower `depth`, give a `predicate`, or list a hub's own with `facts` and `object`."
        )
    return reply
