"""Keeps a whole reply within a budget, and says how to get what was left out."""

import json
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from erstwhile.operations.memory.selection import tokens_in
from erstwhile_graph.markdown_text import shortened

Fields = dict[str, Any]

USUAL_TOKENS, MOST_TOKENS = 2000, 6000  # of four characters
PACKED = ("context_pack", "delta")  # their parts depend on one another, so only the verb can leave one out

_WHOLE = 12_000  # characters: the largest contradiction that is given uncut, if there is room
# The longest texts, by their field. `listed` is the text of a hit with no query.
_LONGEST = {
    "quote": 400,
    "fact": 400,
    "summary": 600,
    "text": 2000,
    "listed": 8000,
    "answer": 24_000,
}
_LONGEST_OTHER, _GROUPED, _SHORTEST = 300, 200, 40
_EXACT = ("id", "fact_id", "path", "slug", "entity_slug", "notices", "status_text", "reason", "message", "remedy")
_PAGED = {
    "facts": "facts",
    "timeline": "entries",
    "related": "connections",
    "contradictions": "contradictions",
    "changes": "changes",
    "explain": "explanations",
    "search": "hits",
    "health": "problems",
    "blame": "sources",
}
# The most items of a list that has no pages. A fact's sources and a contradiction's sides are counted beside them.
_MOST = {"sources": 2, "sides": 6, "reasons": 5, "links": 12, "aka": 20}
_MOST_OTHER = 10
_THE_REST = {
    "facts": "`facts` with this subject",
    "incoming": "`facts` with this object",
    "contradictions": "`contradictions` with this subject",
    "replaced": "`timeline`",
    "replaced_by": "`timeline`",
    "findings": "the command",
    "links": "`facts`",
}
_TOO_SMALL = "Cut to fit. Raise `budget_tokens`."


@dataclass(frozen=True, slots=True)
class Bounds:
    """The room that one call's reply has."""

    tool: str
    shape: Callable[[Fields], Fields]  # makes of a reply what is sent
    room: int  # in characters
    is_asked_for: bool  # by the caller, and not only the usual
    offset: int  # where its page began

    def fitted(self, reply: Fields) -> Fields:
        """What goes first is the end of the page, then that of other lists, then that of each text."""
        if self.tool in PACKED or "proposal_id" in reply:
            return self.shape(reply)
        if self.tool == "recall":
            return self._recalled(reply)
        if "folders" in reply and size_of(self.shape(reply)) > self.room:  # to show as many of the groups as may be
            reply["hits"] = [hit | {"text": shortened(hit["text"], _GROUPED), "facts": []} for hit in reply["hits"]]
        rows = len(_page_of(self.tool, reply) or ())

        def cut(rows: int = 1, items: int | None = None, longest: int | None = None) -> Fields:
            return self.shape(_Cut(self.tool, rows, items, longest).of(reply, self.offset))

        return (
            self._largest(range(1, max(rows, 1) + 1), cut)
            or self._largest(range(1, _MOST_OTHER + 1), lambda items: cut(items=items))
            or self._largest(range(_SHORTEST, self.room), lambda longest: cut(items=1, longest=longest))
            or self._largest(range(_SHORTEST, self.room), lambda longest: cut(0, 0, longest))
            or cut(0, 0, _SHORTEST)
        )

    def repacked(self, answer: Callable[..., Fields], tokens: int) -> Fields:
        """A verb cannot count the notices, so it is asked again with less until the whole reply fits."""
        while size_of(sent := self.shape(reply := answer(budget_tokens=tokens))) > self.room and tokens > 1:
            tokens = max(1, min(tokens, reply["budget_used"]) * 3 // 4)
        return sent

    def _largest(self, amounts: range, made: Callable[[int], Fields]) -> Fields | None:
        if amounts and size_of(whole := made(amounts[-1])) <= self.room:
            return whole
        fitting = bisect_right(amounts, self.room, key=lambda amount: size_of(made(amount)))
        return made(amounts[fitting - 1]) if fitting else None

    def _recalled(self, reply: Fields) -> Fields:
        """The protocol cuts no text, so whole items go, from the end of the longer list."""
        facts, results = reply["facts"], reply.get("results", [])
        count, notices = len(facts) + len(results), reply["notices"]
        while len(facts) + len(results) > (0 if self.is_asked_for else 1) and size_of(self.shape(reply)) > self.room:
            longer = max(facts, results, key=size_of)
            item = longer.pop()
            if longer is facts:
                reply |= {"total": len(facts), "next_offset": self.offset + len(facts)}
            if "budget_used" in reply:
                reply["budget_used"] -= tokens_in(f"{as_sent(item)},")
                reply["dropped_count"] += 1
            if "budget_used" not in reply or self.room == 4 * MOST_TOKENS:
                reply["notices"] = [*notices, f"{count - len(facts) - len(results)} more did not fit in one reply."]
        return self.shape(reply)


class _Cut:
    """Copies a reply with `rows` of its page, and at most `items` of other lists and `longest` of each text."""

    def __init__(self, tool: str, rows: int, items: int | None, longest: int | None) -> None:
        self.tool, self.rows, self.items, self.longest = tool, rows, items, longest
        self.notices: dict[str, str] = {}
        self.page: list[Any] | None = None

    def of(self, reply: Fields, offset: int) -> Fields:
        self.page = _page_of(self.tool, reply)
        short: Fields = self._copy(reply, "")
        if self.page and self.rows < len(self.page):
            short["next_offset"] = offset + self.rows
            if "folders" in reply:  # a page that is cut after grouping could not be gone on with
                shown = {hit["path"] for hit in short["hits"]}
                folders = (each | {"paths": [p for p in each["paths"] if p in shown]} for each in reply["folders"])
                short |= {"next_offset": None, "folders": [folder for folder in folders if folder["paths"]]}
                self.notices["hits"] = f"Only {self.rows} of {len(self.page)} hits fit. Lower `limit` to page them."
        if self.longest is None:
            short["notices"] = [*reply["notices"], *self.notices.values()]
        else:
            lacking = (shortened(notice, self.longest) for notice in reply["notices"][: self.items])
            short["notices"] = [*lacking, _TOO_SMALL]
        return short

    def _copy(self, value: Any, key: str) -> Any:
        if isinstance(value, dict):
            if "sides" in value and self.items is None and size_of(value) <= _WHOLE:
                return value  # a decision covers all its sides and lines, so the agent should see them
            listed: dict[Any, str] = {"text": "listed"} if value.get("matched") == "filters" else {}
            return {name: self._copy(item, listed.get(name) or name) for name, item in value.items()}
        if isinstance(value, list) and key not in ("lines", "notices"):
            return [self._copy(item, key) for item in self._kept(value, key)]
        if isinstance(value, str) and key not in _EXACT:
            return shortened(value, min(_LONGEST.get(key, _LONGEST_OTHER), self.longest or len(value)))
        return value

    def _kept(self, items: list[Any], key: str) -> list[Any]:
        if items is self.page:
            return items[: self.rows]
        is_whole = key in ("path", "paths", "folders", "citations") or self.tool in ("synthesize", "health")
        most = len(items) if is_whole else _MOST.get(key, _MOST_OTHER)
        most = most if self.items is None or key == "path" else min(most, self.items)
        if len(items) <= most:
            return items
        if key in _THE_REST and self.tool != "search":
            self.notices.setdefault(key, f"`{key}` shows {most} of {len(items)}; {_THE_REST[key]} gives the rest.")
        # The line that ended a fact is listed last, and matters as much as the first.
        return [*items[: most - 1], items[-1]] if key == "sources" and most else items[:most]


def _page_of(tool: str, reply: Fields) -> list[Any] | None:
    """The list that `offset` goes through. That of `blame` is inside its fact."""
    return reply.get("fact", reply)[_PAGED[tool]] if tool in _PAGED else None


def as_sent(value: Any) -> str:
    """The compact JSON that a client gets."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def size_of(value: Any) -> int:
    """In characters, as it is sent."""
    return len(as_sent(value))
