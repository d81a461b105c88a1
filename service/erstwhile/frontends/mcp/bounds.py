"""Keeps a reply small enough for an agent's context, and says how to get what was left out."""

import json
from typing import Any

from erstwhile.operations.memory.selection import tokens_in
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
_LONGEST_TEXT = {"filters": 8000, "words": 2000, "meaning": 2000}  # by how the hit matched
_MOST = {"facts": 5, "replaced_by": 3, "sources": 1, "supersedes": 5, "superseded_by": 5}
_LONGEST_VALUE = 300


def bounded(tool: str, reply: dict[str, Any], offset: int) -> dict[str, Any]:
    """A tool's reply, cut to the budget. `offset` is where its page began."""
    if tool in ("synthesize", "context_pack", "delta"):  # they are kept small as they are put together
        return reply
    return {"search": _bounded_hits, "recall": _bounded_recall}.get(tool, _bounded_facts)(reply, offset)


def _bounded_facts(reply: dict[str, Any], offset: int) -> dict[str, Any]:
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


def _bounded_recall(reply: dict[str, Any], offset: int) -> dict[str, Any]:
    """The protocol truncates no text, so whole items go, from the end of the longer list."""
    facts, results = reply["facts"], reply.get("results", [])
    count = len(facts) + len(results)
    while len(facts) + len(results) > 1 and size_of(reply) > BUDGET:
        longer = max(facts, results, key=size_of)
        item = longer.pop()
        if longer is facts:
            reply |= {"total": len(facts), "next_offset": offset + len(facts)}
        if "budget_used" in reply:
            reply["budget_used"] -= tokens_in(item.get("fact") or (item["title"] or "") + item["chunk"])
            reply["dropped_count"] += 1
    if left_out := count - len(facts) - len(results):
        reply["notices"].append(f"{left_out} more did not fit in one reply. Narrow the question, or use `offset`.")
    return reply


def _bounded_hits(reply: dict[str, Any], offset: int) -> dict[str, Any]:
    hits, notices = reply["hits"], reply["notices"]
    if any(len(hit[key]) > _MOST[key] for hit in hits for key in ("facts", "replaced_by")):
        notices.append("Only the first facts of a hit are shown; `explain` gives those of each line.")
    for hit in hits:
        hit |= {key: _trimmed(hit[key], key) for key in ("facts", "replaced_by", "replaced_by_memory")}
        hit["text"] = shortened(hit["text"], _LONGEST_TEXT[hit["matched"]])
    count = len(hits)
    if size_of(reply) > BUDGET and "folders" in reply:  # a page that is cut after grouping could not be gone on with
        for hit in hits:
            hit |= {"text": shortened(hit["text"], 200), "facts": []}
        notices.append("To fit, the hits are shortened and show no facts. Lower `limit`, or leave out `group`.")
    while len(hits) > 1 and size_of(reply) > BUDGET:
        del hits[len(hits) * 9 // 10 :]
        if "folders" in reply:
            shown = {hit["path"] for hit in hits}
            for folder in reply["folders"]:
                folder["paths"] = [path for path in folder["paths"] if path in shown]
            reply["folders"] = [folder for folder in reply["folders"] if folder["paths"]]
    if len(hits) < count and "folders" in reply:
        reply["next_offset"] = None
        notices.append(f"Only {len(hits)} of the {count} hits fit. Lower `limit` to page through them all.")
    elif len(hits) < count:
        reply["next_offset"] = offset + len(hits)
    if reply["next_offset"] is not None:
        notices.append(f"There is more: call again with offset={reply['next_offset']}, or narrow the search.")
    return reply


def _trimmed(value: Any, key: str) -> Any:
    if isinstance(value, dict):
        return {name: _trimmed(item, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_trimmed(item, key) for item in value[: _MOST.get(key)]]
    return shortened(value, _LONGEST_VALUE) if isinstance(value, str) and key != "path" else value


def as_sent(value: Any) -> str:
    """The compact JSON that a client gets."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def size_of(value: Any) -> int:
    """In characters, as it is sent."""
    return len(as_sent(value))
