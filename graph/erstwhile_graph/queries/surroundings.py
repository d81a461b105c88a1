"""What stands around a search block: the item above it, what lies beneath it, and the same line on other days."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache, lru_cache
from itertools import takewhile

from erstwhile_graph.search.blocks import StoredBlock
from erstwhile_graph.store.block_lookup import BlockLookup

_NEAR, _FAR = 16, 300  # blocks on either side: of a section, and in which a parent is looked for
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|tember|ober|ember)?"
_DATE = re.compile(
    rf"(?i)\b(?:\d\d?(?:st|nd|rd|th)?\W{{1,2}})?{_MONTH}\b(?:\W{{1,2}}\d\d?(?:st|nd|rd|th)?\b)?|\b[a-z]{{3,6}}day\b"
    r"|(?:\d\d?[-./]){0,2}(?:19|20)\d\d(?:[-_./]?\d\d){0,2}|\b(?:q\d|\d+(?:st|nd|rd|th))\b|\d\d?:\d\d|[\W_]"
)


def depth_of(block: StoredBlock) -> int:
    """How far a list item is indented. Any other block stands above all items."""
    return len(block.text) - len(block.text.lstrip(" \t")) if block.kind == "item" else -1


class Surroundings:
    """Looks up the blocks around others, in one view."""

    def __init__(self, lookup: BlockLookup, lines_then: Callable[[StoredBlock], tuple[int, int]] | None) -> None:
        """A block keeps only its last place, so a view of the past gives `lines_then` to put them in order."""
        self._lookup, self._is_past = lookup, lines_then is not None
        self._lines = lines_then or (lambda block: (block.first_line, block.last_line))
        self._in_order = cache(lambda note: sorted(lookup.in_note(note), key=lines_then))

    def parent(self, block: StoredBlock) -> StoredBlock | None:
        """The list item that an item stands in, or the paragraph that leads into a list or into code."""
        if block.kind not in ("item", "code"):
            return None
        above = (b for b in self._beside(block, -1, _FAR) if b.kind != block.kind or depth_of(b) < depth_of(block))
        found = next(above, None)
        return found if found and (found.kind == block.kind or leads_on(found)) else None

    def children(self, block: StoredBlock) -> Iterator[StoredBlock]:
        """The items in an item, the list or code that a paragraph leads into, or what follows a heading."""
        if block.kind == "heading":
            return self.in_section(block, 1)
        if block.kind == "item":
            return takewhile(lambda b: depth_of(b) > depth_of(block) or b.kind == "code", self._beside(block, 1))
        below = self._beside(block, 1) if leads_on(block) else ()
        return takewhile(lambda each: each.kind in ("item", "code", "row"), below)

    def in_section(self, block: StoredBlock, step: int) -> Iterator[StoredBlock]:
        """The blocks on one side of it under the same heading, the nearest first. Memories stand each alone."""
        if block.kind == "memory" or (block.kind == "heading" and step < 0):
            return iter(())
        beside = self._beside(block, step)
        return takewhile(lambda b: b.kind != "heading" and (b.kind == "field") == (block.kind == "field"), beside)

    def outer_heading(self, block: StoredBlock) -> StoredBlock | None:
        """The heading above the one that a block stands under."""
        above = [each for each in self._lookup.headings_in(block.note) if self._lines(each) <= self._lines(block)]
        levels = [(len(each.text) - len(each.text.lstrip("#")), each) for each in sorted(above, key=self._lines)]
        return next((each for level, each in reversed(levels) if 0 < level < levels[-1][0]), None)

    def dates_of(self, block: StoredBlock) -> list[str]:
        """The dates of all the repeats of a line, in order."""
        groups = self.repeats({each: each == block for each in self._lookup.with_text(block.text)})
        return sorted(each.date for each in (block, *groups.get(block, ())) if each.date)

    def repeats(self, scores: Mapping[StoredBlock, float]) -> dict[StoredBlock, list[StoredBlock]]:
        """The dated lines that a series of notes repeats with the same beneath them. Each group is under its best."""
        by_text = defaultdict(list)
        for block in scores:
            if block.starts is not None and block.kind != "memory":
                by_text[block.text].append(block)
        alike = [block for same in by_text.values() if len(same) > 1 for block in same]
        beneath, groups = self._first_children(alike), defaultdict(list)
        for block in sorted(alike, key=lambda each: (scores[each], each.starts, -each.place), reverse=True):
            groups[block.text, _series_of(block.context), beneath.get((block.note, block.place))].append(block)
        return {best: others for best, *others in groups.values() if others}

    def _first_children(self, blocks: Collection[StoredBlock]) -> dict[tuple[int, int], str]:
        depths = {(b.note, b.place + 1): depth_of(b) for b in blocks if b.kind == "item"}
        following = self._lookup.at_places(depths) if depths else ()
        return {(b.note, b.place - 1): b.text for b in following if depth_of(b) > depths[b.note, b.place]}

    def _beside(self, block: StoredBlock, step: int, reach: int = _NEAR) -> Iterator[StoredBlock]:
        """The blocks on one side, the nearest first. Most callers stop at that one."""
        if self._is_past:
            blocks = self._in_order(block.note)[::step]
            yield from blocks[blocks.index(block) + 1 :][:reach]
            return
        for far, other in enumerate(self._lookup.beside(block, step, reach), 1):
            if other.place != block.place + step * far:  # a filter has left some out
                return
            yield other


def leads_on(block: StoredBlock) -> bool:
    """Whether a paragraph ends as one does that leads into a list."""
    return block.kind == "paragraph" and block.text.rstrip("*_ ").endswith((":", ";", "："))


@lru_cache(maxsize=4096)
def _series_of(context: str) -> str:
    """A block's title, headings and parent without their dates."""
    return _DATE.sub("", context)
