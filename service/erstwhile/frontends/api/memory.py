"""The replies of the memory verbs, for MCP and for `--json`. Each has the fields of its record."""

import dataclasses
from typing import Any

import msgspec

from erstwhile.frontends.api.queries import Answers
from erstwhile.frontends.api.replies import Reply
from erstwhile.operations.memory.records import ContextPack, Delta, Forgotten, Recall, Remembered, as_fields
from erstwhile_graph.records.pages import Page


def _reply_type(record: type) -> type[Reply]:
    """The protocol has no null where a field may be left out."""
    fields: list[Any] = [
        (field.name, field.type)
        if field.default is dataclasses.MISSING
        else (field.name, _without_none(field.type) | msgspec.UnsetType, msgspec.UNSET)
        for field in dataclasses.fields(record)
    ]
    made: Any = msgspec.defstruct(f"{record.__name__}Reply", fields, bases=(Reply,), kw_only=True)
    return made  # type: ignore[no-any-return]


def _without_none(optional: Any) -> Any:
    return optional.__args__[0]


REPLIES = {
    "remember": _reply_type(Remembered),
    "recall": _reply_type(Recall),
    "forget": _reply_type(Forgotten),
    "context_pack": _reply_type(ContextPack),
    "delta": _reply_type(Delta),
}


def answer(verb: str, answers: Answers, /, **asked: Any) -> Reply:
    return reply_of(verb, getattr(answers.vault, verb)(**asked), answers, asked)


def reply_of(verb: str, record: object, answers: Answers, asked: dict[str, Any]) -> Reply:
    reply = REPLIES[verb](**as_fields(record))
    if isinstance(record, Recall) and not (record.facts or record.dropped_count):
        # A slip in a name must not pass for "nothing is known".
        names = {"subject": (asked.get("entity") or "").strip(), "scope": asked.get("scope")}
        reply.notices += answers.listing(Page([], 0, False), names)["notices"]
    return reply
