"""Keeps a whole reply within a budget, and says how to get what was left out."""

import json
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from erstwhile.frontends.api.presenting import TOO_SMALL
from erstwhile.frontends.mcp.brief import LISTINGS, Fields
from erstwhile.operations.memory.selection import tokens_in
from erstwhile_graph.markdown_text import shortened

USUAL_TOKENS, MOST_TOKENS = 2000, 6000  # of four characters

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
_PAGED = LISTINGS | {"health": "problems", "blame": "sources"}
# The most items of a list that has no pages. A fact's sources and a contradiction's sides are counted beside them.
_MOST = {"sources": 2, "sides": 6, "reasons": 5, "links": 12, "aka": 20}
_MOST_OTHER = 10
_LEAST_RESULTS = 5  # of a `recall` with no budget, however long its facts are
_THE_REST = {
    "facts": "`facts` with this subject",
    "incoming": "`facts` with this object",
    "contradictions": "`contradictions` with this subject",
    "replaced": "`timeline`",
    "replaced_by": "`timeline`",
    "findings": "the command",
    "links": "`facts`",
}


@dataclass(frozen=True, slots=True)
class Bounds:
    """The room that one call's reply has."""

    tool: str
    shape: Callable[[Fields], Fields]  # makes of a reply what is sent
    room: int  # in characters
    budget: int | None  # the tokens that the caller asked for
    offset: int  # where its page began

    def fitted(self, reply: Fields) -> Fields:
        """What goes first is the end of the page, then that of other lists, then that of each text."""
        if "proposal_id" in reply:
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

    def _largest(self, amounts: range, made: Callable[[int], Fields]) -> Fields | None:
        if amounts and size_of(whole := made(amounts[-1])) <= self.room:
            return whole
        fitting = bisect_right(amounts, self.room, key=lambda amount: size_of(made(amount)))
        return made(amounts[fitting - 1]) if fitting else None

    def _recalled(self, reply: Fields) -> Fields:
        """The protocol cuts no text, so whole items go. Within a budget, facts are packed before results."""
        facts, results = reply["facts"], reply.get("results", [])

        def cut(fact_count: int, result_count: int) -> Fields:
            short = reply | {"facts": facts[:fact_count], "total": fact_count}
            short |= {"results": results[:result_count]} if "results" in reply else {}
            short |= {"next_offset": self.offset + fact_count} if fact_count < len(facts) else {}
            dropped = len(facts) + len(results) - fact_count - result_count
            if dropped and self.room == 4 * MOST_TOKENS:
                short["notices"] = [*reply["notices"], f"{dropped} more did not fit in one reply."]
            elif dropped and not (fact_count or result_count):
                short["notices"] = [*reply["notices"], TOO_SMALL]
            if self.budget:
                short |= {"budget_tokens": self.budget, "budget_used": self.budget, "dropped_count": dropped}
                short["budget_used"] = tokens_in(as_sent(self.shape(short))) if fact_count or result_count else 0
            return self.shape(short)

        def most(items: list[Fields], made: Callable[[int], Fields]) -> int:
            return bisect_right(range(1, len(items) + 1), self.room, key=lambda count: size_of(made(count)))

        if size_of(whole := cut(len(facts), len(results))) <= self.room:
            return whole
        if self.budget:
            fact_count = most(facts, lambda count: cut(count, 0))
        else:
            fact_count = most(facts, lambda count: cut(count, min(len(results), _LEAST_RESULTS))) or len(facts[:1])
        return cut(fact_count, most(results, lambda count: cut(fact_count, count)))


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
            short["notices"] = [*lacking, TOO_SMALL]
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
