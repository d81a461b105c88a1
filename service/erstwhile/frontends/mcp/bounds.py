"""Keeps a reply small enough for an agent's context, and says how to get what was left out."""

import json
from typing import Any

from erstwhile_graph.markdown_text import shortened

BUDGET = 24_000  # characters, about 6,000 tokens
_WHOLE = BUDGET // 2  # the largest contradiction that is given uncut
_QUOTE = 400
_TEXT = 300
_SHORT_TEXTS = ("subject", "predicate", "object", "says", "qualifier", "rule", "name")
_LIST_LIMITS = {
    "sources": 3,
    "sides": 6,
    "supersedes": 10,
    "superseded_by": 10,
    "aka": 20,
    "findings": 10,
    "reasons": 5,
    "links": 12,
}
_PAGED = ("facts", "entries", "contradictions", "changes", "explanations", "problems", "connections")
_NESTED = {
    "facts": "`facts` with this subject",
    "incoming": "`facts` with this object",
    "contradictions": "`contradictions` with this subject",
    "replaced": "`timeline`",
    "replaced_by": "`timeline`",
}
_NESTED_LIMIT = 10


def bounded(reply: dict[str, Any], offset: int) -> dict[str, Any]:
    trimmer = _Trimmer()
    own_sources = reply["fact"]["sources"] if "fact" in reply else None  # `blame` pages these itself
    reply = dict(trimmer.trim(reply))
    if own_sources is not None:
        reply["fact"]["sources"] = [trimmer.trim(source) for source in own_sources]
    elif "sources" in trimmer.cut:
        reply["notices"].append("Only the first sources of a fact are shown; `blame` gives them all.")
    if "sides" in trimmer.cut:
        reply["notices"].append("Only the first sides of a contradiction are shown; `facts` gives every value.")
    if trimmer.cut & {"findings", "reasons"}:
        reply["notices"].append("Only the first findings and reasons of a line are shown; the command gives them all.")
    if "links" in trimmer.cut:
        reply["notices"].append("Only the first links of a path are shown; `facts` gives them all.")
    if "card" in reply or "fact" in reply or "action" in reply:
        _shorten_nested(reply, reply.get("card", reply))
    if "action" in reply:
        return reply  # to call `resolve` again would give no next page
    pages: list[Any] = (
        reply["fact"]["sources"] if "fact" in reply else next((reply[key] for key in _PAGED if key in reply), [])
    )
    while len(pages) > 1 and size_of(reply) > BUDGET:
        del pages[len(pages) * 9 // 10 :]
        reply["next_offset"] = offset + len(pages)
    if reply.get("next_offset") is not None:
        reply["notices"].append(
            f"There is more: call again with offset={reply['next_offset']}, or narrow the question."
        )
    return reply


class _Trimmer:
    def __init__(self) -> None:
        self.cut: set[str] = set()

    def trim(self, value: Any, key: str = "") -> Any:
        if key == "contradictions" and isinstance(value, dict) and size_of(value) <= _WHOLE:
            return value  # a decision covers all its sides and lines, so the agent should see them
        if isinstance(value, dict):
            return {name: self.trim(item, name) for name, item in value.items()}
        if isinstance(value, list):
            if len(value) > _LIST_LIMITS.get(key, len(value)):
                self.cut.add(key)
                # The line that ended a fact is listed last, and matters as much as the first.
                kept = _LIST_LIMITS[key]
                value = [*value[: kept - 1], value[-1]] if key == "sources" else value[:kept]
            return [self.trim(item, key) for item in value]
        longest = _QUOTE if key in ("quote", "text") else _TEXT if key in _SHORT_TEXTS else 2000
        return shortened(value, longest) if isinstance(value, str) else value


def _shorten_nested(reply: dict[str, Any], holder: dict[str, Any]) -> None:
    lists = {key: holder[key] for key in _NESTED if isinstance(holder.get(key), list)}
    lengths = {key: len(items) for key, items in lists.items()}
    for items in lists.values():
        del items[_NESTED_LIMIT:]
    while any(lists.values()) and size_of(lists) > BUDGET * 2 // 3:
        max(lists.values(), key=size_of).pop()
    for key, items in lists.items():
        if len(items) < lengths[key]:
            reply["notices"].append(f"`{key}` shows {len(items)} of {lengths[key]}; {_NESTED[key]} gives the rest.")


def size_of(value: Any) -> int:
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
