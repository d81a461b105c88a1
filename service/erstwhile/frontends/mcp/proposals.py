"""What a tool that writes says while writes wait for review."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, Literal

from fastmcp.tools import ToolResult

from erstwhile.frontends.api.replies import Reply, as_json
from erstwhile.frontends.mcp.toolkit import result_of
from erstwhile.operations.review import Proposed

_WAITS = "Nothing is written yet, and no query shows it. It waits until the user approves it in `erstwhile review`."


class ProposedReply(Reply, kw_only=True):
    status: Literal["proposed"]
    proposal_id: str


def proposing(method: Callable[..., ToolResult]) -> Callable[..., ToolResult]:
    @wraps(method)
    def call(**arguments: Any) -> ToolResult:
        try:
            return method(**arguments)
        except Proposed as held:
            return result_of(as_json(ProposedReply(status="proposed", proposal_id=held.write.id, notices=[_WAITS])))

    call.__doc__ = f"{inspect.getdoc(method)}\n\nHere it is only proposed, and waits for the user's approval."
    return call


def schema_under_review(usual: dict[str, Any]) -> dict[str, Any]:
    """The usual reply still comes where there was nothing to write."""
    proposed = {"status": {"type": "string"}, "proposal_id": {"type": "string"}}
    return {"type": "object", "properties": usual["properties"] | proposed}
