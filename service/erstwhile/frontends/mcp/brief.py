"""Leaves out of a reply what an agent does not use. It only removes fields, and moves a repeated subject to the top."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath
from typing import Any

from erstwhile_graph.model import DEFAULT_MIN_CONFIDENCE

Fields = dict[str, Any]

PROTOCOL = ("remember", "recall", "entity", "synthesize", "forget", "context_pack", "delta")
# The tools whose reply is a page of one list, and its field.
LISTINGS = {
    "facts": "facts",
    "timeline": "entries",
    "related": "connections",
    "contradictions": "contradictions",
    "changes": "changes",
    "explain": "explanations",
    "search": "hits",
}

# The fields that stay though they are empty, by the tool or the field that holds them. Most are the protocol's.
_KEPT = {
    "remember": "entity_slug valid_until",
    "recall": "facts results",
    "results": "title",
    "entity": "found suggestions type",
    "card": "aka summary open_threads edges",
    "last_touched": "updated_at last_retrieved_at last_timeline_date",
    "open_threads": "date",
    "threads": "date",
    "synthesize": "answer sources",
    "cost": "input_tokens output_tokens usd_estimate",
    "forget": "expired reason",
    "context_pack": "entities cards open_threads facts",
    "cards": "summary open_threads",
    "delta": "pages facts threads has_more",
    "next_cursor": "slug",
    **LISTINGS,
}
# The fields that go, by a field that only their kind of record has.
_UNUSED = {
    "quote": "extractor rule recorded_at commit author",  # a source
    "last_confirmed": "recorded_at supersedes superseded_by",  # a fact
    "matched": "matched folder facts",  # a hit
    "mention": "kind when",  # an entry of a timeline, whose fact or mention has its date
    "visibility": "source_session",  # a recalled fact
    "chunk": "path",  # a recalled passage, whose slug is its path
    "backlink_count": "topic",  # a card
}
_USUAL = {
    "index_complete": (True,),
    "state": ("current",),
    "says": ("holds", "mention"),
    "visibility": ("world",),
}
_OF_ORIGINS = ("blame", "explain")  # these are asked for who said it, by which rule and how surely


def brief(tool: str, reply: Fields) -> Fields:
    """The reply without nulls, usual values, empty lists, bookkeeping and repeats."""
    subjects = Counter(fact["subject"] for fact in _facts_in(reply))
    shared = next((name for name, count in subjects.items() if count > max(1, subjects.total() / 2)), None)
    short: Fields = _Briefing(tool, shared).of(reply, tool)
    if tool not in PROTOCOL:
        del short["protocol_version"]
    if reply.get("index_complete") is False:
        short["index_complete"] = False
    return {"subject": shared, **short} if shared else short


def _facts_in(value: Any) -> Iterator[Fields]:
    """The facts that will be shown."""
    if isinstance(value, dict) and "last_confirmed" in value:
        yield value
    elif isinstance(value, dict | list) and not (isinstance(value, dict) and "matched" in value):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _facts_in(item)


class _Briefing:
    """One pass over a reply, in the order in which it is read."""

    def __init__(self, tool: str, subject: str | None) -> None:
        self.keeps_origins, self.subject = tool in _OF_ORIGINS, subject
        self.quoted: set[tuple[str, str]] = set()
        self.titled: set[str] = set()

    def of(self, value: Any, holder: str) -> Any:
        if isinstance(value, list):
            return [self.of(item, holder) for item in value]
        if not isinstance(value, dict):
            return value
        unused, kept = set(self._unused(value, holder)), _KEPT.get(holder, "").split()
        return {
            key: self.of(item, key)
            for key, item in value.items()
            if key not in unused and (key in kept or not _is_usual(key, item))
        }

    def _unused(self, record: Fields, holder: str) -> Iterator[str]:
        if not self.keeps_origins:
            yield from (name for sign, names in _UNUSED.items() if sign in record for name in names.split())
            if record.get("confidence", 0) >= DEFAULT_MIN_CONFIDENCE:
                yield "confidence"
        if "source_count" in record and record["source_count"] == len(record["sources"]):
            yield "source_count"
        if "side_count" in record and record["side_count"] == len(record["sides"]):
            yield "side_count"
        if "quote" in record:
            if (place := (f"{record['path']}:{record['lines']}", record["quote"])) in self.quoted:
                yield from ("quote", "dated")
            self.quoted.add(place)
        if "last_confirmed" in record:
            if record["subject"] == self.subject:
                yield "subject"
            dates = record["valid_from"], *(source["dated"] for source in record["sources"])
            if record["state"] == "ended" or record["last_confirmed"] in dates:
                yield "last_confirmed"
        if "matched" in record or "chunk" in record:
            yield from self._repeated_names(record)
        if holder == "remembered":  # on a card, the protocol asks for none of these
            yield from ("id", "entity_slug")

    def _repeated_names(self, passage: Fields) -> Iterator[str]:
        """A title or a heading that the file's name, the passage itself or an earlier one has told."""
        path, text = passage["path"], passage.get("text") or passage.get("chunk", "")
        name, title, own = _words(PurePosixPath(path).stem), _words(passage["title"]), _words(text)
        if "matched" in passage and (title <= name or title == own or path in self.titled):  # a result must have it
            yield "title"
        self.titled.add(path)
        if _words(passage["heading"]) in (name, title, own):
            yield "heading"


def _words(text: str | None) -> set[str]:
    return {word.lstrip("0") for word in re.findall(r"[^\W_]+", (text or "").casefold())}


def _is_usual(key: str, value: Any) -> bool:
    return value is None or value is False or value in ("", [], {}, *_USUAL.get(key, ()))
