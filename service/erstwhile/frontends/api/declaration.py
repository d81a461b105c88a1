"""What is declared of an operation, and how a command's or a tool's signature follows from that."""

import inspect
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from functools import partial, reduce
from operator import or_
from os import PathLike
from types import UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from erstwhile.core.context import Context
from erstwhile.frontends.api.presenting import plain
from erstwhile.frontends.api.replies import EntityReply, Reply
from erstwhile.operations.write import Write

Interface = Literal["command", "tool"]
Surface = Literal["verbs", "default", "full"]  # each holds those before it
LEAST_TOKENS = 50  # of a budget, so that a reply can at least say what it left out
REQUIRED = inspect.Parameter.empty
_AS_IN_PYTHON: Any = object()
_ONLY_IN_PYTHON = (date, datetime, PathLike, list)  # elsewhere these are given as text


class Form(NamedTuple):
    """How a parameter differs from the Python function's, in one interface."""

    type: Any = _AS_IN_PYTHON
    default: Any = _AS_IN_PYTHON
    remark: str = ""  # added to its description
    options: Mapping[str, Any] = {}  # for the interface's library: Cyclopts' `Parameter`, or Pydantic's `Field`


class About(NamedTuple):
    """What a parameter means. Its type and its default are the function's, unless a `Form` says otherwise."""

    text: str
    command: Form | None = Form()  # None if the command does not take it
    tool: Form | None = Form()


@dataclass(frozen=True, slots=True, kw_only=True)
class Tool:
    """How an operation is offered to agents."""

    description: str  # what an agent reads to choose it
    use: str  # its line in the server's instructions
    surface: Surface = "default"  # the smallest that offers it
    is_text: bool = False  # an agent gets the reply's `text` alone, which keeps to `budget_tokens` by itself
    destroys: bool = False
    spends: bool = False  # on a model elsewhere, so a client should ask its user first

    def is_on(self, surface: Surface) -> bool:
        return get_args(Surface).index(self.surface) <= get_args(Surface).index(surface)


class Answer(NamedTuple):
    """One call of an operation: its arguments, the function's result, and the reply that was made of that."""

    asked: dict[str, Any]
    result: Any
    reply: Any


@dataclass(frozen=True, slots=True)
class Operation:
    """The one declaration of an operation. Its command, its tool and its reference are made from this."""

    function: Callable[..., Any]
    summary: str  # for `--help`
    parameters: Mapping[str, About | str]
    reply: type[Reply]
    presenter: Callable[[Context, Any, dict[str, Any]], Reply] | None = None  # if the reply is not the plain one
    positional: tuple[str, ...] = ()  # the parameters that the command takes without a flag
    tool: Tool | None = field(default=None, kw_only=True)

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def writes(self) -> bool:
        return isinstance(self.function, Write)

    def about(self, name: str) -> About:
        return About(about) if isinstance(about := self.parameters[name], str) else about

    def signature(self, interface: Interface, describe: Callable[..., Any]) -> list[inspect.Parameter]:
        """The parameters in that interface. `describe(text, **options)` gives its library's note on each."""
        in_python, found = inspect.signature(self.function).parameters, []
        for name in self.parameters:
            about = self.about(name)
            if (form := getattr(about, interface)) is None:
                continue
            kind = _as_text(in_python[name].annotation) if form.type is _AS_IN_PYTHON else form.type
            found.append(
                inspect.Parameter(
                    name,
                    inspect.Parameter.POSITIONAL_OR_KEYWORD
                    if interface == "command" and name in self.positional
                    else inspect.Parameter.KEYWORD_ONLY,
                    default=in_python[name].default if form.default is _AS_IN_PYTHON else form.default,
                    annotation=Annotated[kind, describe(f"{about.text} {form.remark}".strip(), **form.options)],
                )
            )
        return found

    def present(self, ctx: Context, result: Any, asked: dict[str, Any]) -> Reply:
        ctx = replace(ctx, reads_deferred=False)  # a presenter's own queries must not take that time again
        return (self.presenter or partial(plain, self.reply))(ctx, result, asked)

    def answer(self, ctx: Context, asked: dict[str, Any]) -> Answer:
        """Calls the function. It does not get those arguments that only a command or a tool has."""
        began, not_its_own = time.monotonic(), self.parameters.keys() - inspect.signature(self.function).parameters
        result = self.function(ctx, **{name: value for name, value in asked.items() if name not in not_its_own})
        reply = self.present(ctx, result, asked)
        if isinstance(reply, EntityReply):
            reply.latency_ms = round((time.monotonic() - began) * 1000)
        return Answer(asked, result, reply)


def with_signature(function: Callable[..., Any], parameters: list[inspect.Parameter]) -> Callable[..., Any]:
    """Gives a function of `*args` and `**kwargs` the parameters that a library will read from it."""
    vars(function)["__signature__"] = inspect.Signature(parameters)
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function


def _as_text(annotation: Any) -> Any:
    if get_origin(annotation) not in (Union, UnionType):
        return annotation
    return reduce(or_, (each for each in get_args(annotation) if (get_origin(each) or each) not in _ONLY_IN_PYTHON))
