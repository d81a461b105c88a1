"""Splits blocks into passages, and gives each what its headings and parents say: when it speaks, and of what."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from erstwhile_extractors.dates.calendar import Lean
from erstwhile_extractors.dates.mentions import Mention, find_dates, mention_at, whole_date
from erstwhile_extractors.markdown.blocks import Block
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note import Kind, Note, as_written
from erstwhile_extractors.sections import Mood, is_name_like, mood_of, only_divides
from erstwhile_extractors.words import ENVIRONMENTS, FUNCTION_WORDS, word_set, words_in
from erstwhile_graph.names import name_key
from erstwhile_graph.times import When

_TASK = re.compile(r"\[[ xX/>!-]\] +|(?:TODO|DOING|DONE|NOW|LATER|WAITING|CANCELL?ED)\b:? +(?:\[#[ABC]\] *)?")
_CATEGORY = re.compile(r"\[([A-Za-z][\w -]{0,30}|salience [\d.]+)\] +")
_CLOCK = re.compile(r"\[?[0-2]?\d:[0-5]\d(?::\d\d)?(?: ?[ap]m)?\]?(?: ?[-–—:|])? +", re.IGNORECASE)
_AFTER_STAMP = re.compile(r"(?: \(?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\)?)?[\])]?(?P<gap> *(?:[:|]|[-–—] |$))? *")
_STARTS_ANEW = re.compile(r"[^\s:]+(?: [^\s:]+){0,3}::? |\[?\d{4}-\d\d-\d\d")
_DATE_LINE = re.compile(r"date ?::? *", re.IGNORECASE)
_HEDGED_CALLOUTS = word_set("example question help faq todo quote cite idea")
_WRAPPED_WIDTH = 55
_PSEUDO_HEADING = 7


@dataclass(frozen=True, slots=True)
class Setting:
    speaks: When | None = None  # from a dated heading or item, not from the note
    undatable: bool = False
    topic: str | None = None  # where it is not the note's
    topic_is_marked: bool = False  # as a link or as code
    adrift: bool = False  # under something that is not understood, so a line with no subject is about nothing
    mood: Mood = Mood.PLAIN
    qualifier: str = ""
    label: str = ""  # of the heading or lead-in right above


@dataclass(frozen=True, slots=True)
class Passage:
    """A line, or the lines of a wrapped paragraph, without its date stamp and task marker."""

    text: Text
    line: int
    block: Block
    setting: Setting
    task: bool = False
    category: str = ""  # `[lead]`, in Basic Memory

    @property
    def lines(self) -> tuple[int, int]:
        return self.line, self.line + self.text.plain.count("\n")

    def line_at(self, offset: int) -> int:
        return self.line + self.text.plain.count("\n", 0, offset)


def read_outline(note: Note) -> list[Passage]:
    return list(_Outline(note).passages())


class _Outline:
    def __init__(self, note: Note) -> None:
        self.note = note
        self.headings: list[tuple[int, Setting]] = [(0, Setting(undatable=note.undatable))]
        aliases = (entry.value for entry in note.values("aliases", "alias"))
        self.own_names = {name_key(name) for name in (note.name, *note.titles, *aliases)}
        self.below: dict[Block, Setting] = {}
        self.parents = {block.parent for block in note.blocks}

    def passages(self) -> Iterator[Passage]:
        for block in self.note.blocks:
            if level := self._heading_level(block):
                while self.headings[-1][0] >= level:
                    self.headings.pop()
                self.headings.append((level, self._under_heading(block, self.headings[-1][1])))
                yield Passage(block.text, block.line, replace(block, kind="heading"), self.headings[-1][1])
                continue
            setting = (block.parent and self.below.get(block.parent)) or self.headings[-1][1]
            if block.quoted in _HEDGED_CALLOUTS:
                setting = replace(setting, mood=Mood.HEDGED)
            passages = [Passage(block.text, block.line, block, setting)]
            if block.kind != "row":
                passages = list(self._lines_of(block, setting))
            yield from passages
            if block in self.parents:
                self.below[block] = self._under_parent(passages[0 if block.kind == "item" else -1])

    def _heading_level(self, block: Block) -> int:
        if block.kind == "heading":
            return block.level
        if block.kind != "paragraph" or block.parent or block.quoted or len(block.text.plain) > 40:
            return 0
        text, stamp = block.text.strip(":"), whole_date(block.text.plain.rstrip(":"))
        bold = (
            text.whole("strong") and not re.search(r"[:.]", text.plain) and not self.headings[-1][1].label == "Status"
        )
        return _PSEUDO_HEADING if bold or (stamp and stamp.has_year and stamp.is_calendar_day and self._is_log()) else 0

    def _is_log(self) -> bool:
        """A date alone under "## Deadline" is that section's value."""
        return name_key(self.headings[-1][1].label) not in ("due", "deadline", "due date", "date")

    def _under_heading(self, block: Block, outer: Setting) -> Setting:
        text = block.text.strip(":")
        setting = replace(outer, label=text.plain, mood=max(outer.mood, mood_of(text.plain)))
        dates = (mention for mention in find_dates(text.plain) if mention.has_year and not mention.weak)
        stamp = whole_date(text.plain) or next(dates, None) or self._stamp(text)[0]
        if block is self.note.blocks[0] and block.level == 1 and (self.note.date or self.note.titles) and not stamp:
            return replace(setting, mood=min(setting.mood, Mood.PLANNED), label="")
        if stamp:
            setting = self._dated(setting, stamp, block.line)
            return (
                replace(setting, topic=text.links[0].target, topic_is_marked=True) if _links_one_page(text) else setting
            )
        return self._about(text, setting, lost=self.note.kind != Kind.JOURNAL)

    def _under_parent(self, parent: Passage) -> Setting:
        text, outer = parent.text.strip(":"), parent.setting
        mood = Mood.PLANNED if parent.task or text.plain.endswith("?") else Mood.PLAIN
        is_label = parent.text.plain.endswith(":") or len(text.plain.split()) <= 4 or parent.block.level
        opening = text.plain if is_label else " ".join(text.plain.split()[:2]) + " …  x"
        setting = replace(outer, label=text.plain, mood=max(outer.mood, mood, mood_of(opening)))
        if parent.block.level and (
            stamp := next((m for m in find_dates(text.plain) if m.has_year and not m.weak), None)
        ):
            return self._dated(setting, stamp, parent.line)
        if parent.task:
            return replace(setting, topic=None, adrift=True)
        if parent.block.kind == "paragraph" and not parent.text.plain.endswith(":") and not text.whole("link"):
            return setting
        names_someone = bool(text.links or re.search(r" [A-Z][a-z]", text.plain))
        if not is_label or (names_someone and not is_name_like(text.plain) and not text.whole("link")):
            return replace(setting, topic=None, adrift=names_someone or parent.block.kind == "item")
        return self._about(text, setting, lost=parent.block.kind == "item")

    def _about(self, text: Text, setting: Setting, lost: bool) -> Setting:
        label = re.sub(r"^[\W\d]+ (?=\w)", "", text.plain)  # numbering and emoji
        words = [word for word in words_in(label) if word not in ("environment", "env", "in")]
        if len(words) == 1 and words[0] in ENVIRONMENTS and words[0] not in ("development", "testing"):
            return replace(setting, qualifier=ENVIRONMENTS[words[0]])
        if text.whole("link", "code"):
            return replace(setting, topic=text.name, topic_is_marked=True, adrift=False)
        if name_key(label) in self.own_names:
            return replace(setting, topic=None, adrift=False)
        if only_divides(label) and not text.links:
            return setting
        if is_name_like(label) and not text.links:
            return replace(setting, topic=label, topic_is_marked=False, adrift=False)
        return replace(setting, topic=None, adrift=True) if lost or text.links else setting

    def _lines_of(self, block: Block, setting: Setting) -> Iterator[Passage]:
        for text, line in _logical_lines(block, self.note.lines):
            task = _TASK.match(text.plain) if block.kind == "item" and line == block.line else None
            text = text.cut(task.end()) if task else text
            own, (stamp, rest) = setting, self._stamp(text)
            if stamp and not task:
                own, text = self._dated(setting, stamp, line), text.cut(rest)
                setting = own if block.kind == "item" and line == block.line else setting
            elif (label := _DATE_LINE.match(text.plain)) and (stamp := whole_date(text.plain[label.end() :])):
                own = setting = self._redate_section(setting, stamp, line)
            if clock := _CLOCK.match(text.plain):
                text = text.cut(clock.end())
            category = _CATEGORY.match(text.plain) if block.kind == "item" else None
            if category:
                own, text = replace(own, mood=max(own.mood, mood_of(category[1]))), text.cut(category.end())
            yield Passage(text, line, block, own, bool(task), category[1] if category else "")

    def _redate_section(self, setting: Setting, stamp: Mention, line: int) -> Setting:
        """In a log, each entry may carry a `Date:` line under its heading."""
        level, section = self.headings[-1]
        if self.note.date or level == 0 or not stamp.has_year:
            return setting
        self.headings[-1] = level, self._dated(section, stamp, line)
        return self._dated(setting, stamp, line)

    def _stamp(self, text: Text) -> tuple[Mention | None, int]:
        """The date that opens a line, and where the rest begins."""
        mention = mention_at(text.plain, int(text.plain.startswith(("[", "("))))
        after = mention and _AFTER_STAMP.match(text.plain, mention.end)
        if not mention or not after or mention.at_end or mention.words.lower().startswith("in "):
            return None, 0
        if mention_at(text.plain, after.end()) and re.search(r"[-–—]", after[0]):
            return None, 0  # a range
        set_off = after["gap"] is not None or "]" in after[0] or any(s.end == mention.end for s in text.spans)
        full = mention.has_year and mention.is_calendar_day and not mention.weak
        return (
            (mention, after.end()) if full or (set_off and not re.fullmatch(r"\d+/\d+", mention.words)) else (None, 0)
        )

    def _dated(self, setting: Setting, stamp: Mention, line: int) -> Setting:
        outer = setting.speaks or self.note.date
        context = self.note.dates_at(outer, line, Lean.NEAREST if outer else Lean.PAST)
        if not stamp.has_year and not stamp.is_calendar_day and (context.today() is None or (stamp.weak and not outer)):
            return setting  # "Today" and "Monday" may be headings that are used again and again
        when = self.note.read_date(stamp, line, context)
        return replace(setting, speaks=when and as_written(when), undatable=when is None)


def _links_one_page(text: Text) -> bool:
    pages = [link for link in text.links if not whole_date(link.target)]
    return len(pages) == 1 and pages[0] == text.links[0] and not re.search(r"\b(?:with|w/)\s", text.plain)


def _logical_lines(block: Block, source: list[str]) -> Iterator[tuple[Text, int]]:
    """People break lines between statements as often as editors wrap them."""
    lines, start, line, offset = block.text.plain.split("\n"), 0, block.line, 0
    punctuated = bool(re.search(r"[.!?](?:\s|$)", block.text.plain))
    for index, (this, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        offset += len(this) + 1
        is_full = len(source[block.line + index - 1]) >= _WRAPPED_WIDTH
        if not _continues(this, following, is_full, punctuated):
            yield block.text.cut(start, offset - 1).strip(), line
            start, line = offset, block.line + index + 1


def _continues(this: str, following: str, is_full: bool, punctuated: bool) -> bool:
    if (
        not this
        or not following
        or "::" in this
        or _STARTS_ANEW.match(following)
        or this.endswith((".", "!", "?", ":"))
    ):
        return False
    dangling = this.endswith(",") or this.rpartition(" ")[2] in FUNCTION_WORDS - {"now", "too", "again", "it", "me"}
    lower = following[0].islower()
    return dangling or (is_full and (lower or punctuated)) or (lower and punctuated and not _STARTS_ANEW.match(this))
