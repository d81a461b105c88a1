"""What a group of tools is made from. A tool's docstring is what an agent reads to choose it."""

import inspect
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeVar, get_args

from fastmcp.tools import ToolResult
from pydantic import Field

from erstwhile.frontends.api import parameters as about
from erstwhile.frontends.api.queries import Answers
from erstwhile.frontends.api.replies import Reply, as_json, envelope, envelope_of
from erstwhile.frontends.mcp.bounds import bounded
from erstwhile.frontends.mcp.quoting import marked_as_quoted
from erstwhile.operations.jobs.refresher import Refresher
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError

Surface = Literal["verbs", "default", "full"]  # each holds those before it

Subject = Annotated[str, Field(description=about.SUBJECT)]
AnySubject = Annotated[str | None, Field(description=about.SUBJECT)]
AsOf = Annotated[str | None, Field(description=about.AS_OF)]
KnownAt = Annotated[str | None, Field(description=about.KNOWN_AT)]
Scope = Annotated[str | None, Field(description=about.SCOPE)]
MinConfidence = Annotated[float, Field(description=about.MIN_CONFIDENCE, ge=0, le=1)]
Limit = Annotated[int, Field(description=about.LIMIT, ge=1, le=200)]
Offset = Annotated[int, Field(description=about.OFFSET, ge=0)]

WAIT = 10.0  # seconds, for another process to finish with the vault

_Method = TypeVar("_Method", bound=Callable[..., ToolResult])


@dataclass(frozen=True, slots=True)
class Tool:
    name: str
    reply: type[Reply]
    use: str
    surface: Surface
    writes: bool
    destroys: bool
    spends: bool  # on a model elsewhere, so a client should ask its user first
    required: tuple[str, ...]

    def is_on(self, surface: Surface) -> bool:
        return get_args(Surface).index(self.surface) <= get_args(Surface).index(surface)


def tool(
    reply: type[Reply],
    use: str,
    *,
    surface: Surface = "default",
    writes: bool = False,
    destroys: bool = False,
    spends: bool = False,
) -> Callable[[_Method], _Method]:
    """`use` is the tool's line in the server's instructions, and `surface` the smallest that offers it."""

    def declare(method: _Method) -> _Method:
        _, *parameters = inspect.signature(method).parameters.values()
        required = tuple(each.name for each in parameters if each.default is each.empty)
        vars(method)["tool"] = Tool(method.__name__, reply, use, surface, writes, destroys, spends, required)
        return method

    return declare


def result_of(reply: dict[str, Any]) -> ToolResult:
    reply, failed = marked_as_quoted(reply), "error" in reply
    text = json.dumps(reply, ensure_ascii=False, separators=(",", ":"))
    return ToolResult(content=text, structured_content=None if failed else reply, is_error=failed)


class ToolGroup:
    def __init__(self, answers: Answers, refresher: Refresher) -> None:
        self._answers, self._refresher = answers, refresher

    @classmethod
    def tools(cls) -> Iterator[Tool]:
        return (member.tool for member in vars(cls).values() if isinstance(getattr(member, "tool", None), Tool))

    def _reply(self, ask: Callable[..., Reply], /, **query: Any) -> ToolResult:
        """Picks up edits, asks, and says what the answer may lack.

        `bound` shortens the reply in its own way, and a write that indexes by itself passes `catch_up=False`.
        """
        bound, catch_up = query.pop("bound", bounded), query.pop("catch_up", True)
        caught_up, failure = not catch_up or self._refresher.catch_up(), self._refresher.failure if catch_up else None
        if isinstance(failure, InvalidArgumentError):  # with broken settings, newly private text would stay in view
            return result_of(envelope("unavailable", failure.message, failure.remedy))
        try:
            gaps = self._answers.gaps()  # first: if indexing ends in between, the reply errs towards "incomplete"
            reply = ask(**query)
        except ErstwhileError as error:
            unavailable = envelope_of(error)["error"] == "unavailable"
            return result_of(envelope_of(failure if failure and unavailable else error))
        if failure:
            gaps.append(f"Recent edits are missing from this answer. {failure}")
        elif not caught_up:
            gaps.append("Indexing is under way, so this answer may be incomplete. Ask again shortly.")
        reply.admit(gaps)
        return result_of(bound(as_json(reply), query.get("offset", 0)))
