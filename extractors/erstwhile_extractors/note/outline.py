"""Splits blocks into passages, each with the reference time and topic that its headings and parents give."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from erstwhile_extractors.dates.calendar import DateContext, Lean
from erstwhile_extractors.dates.mentions import Mention, find_dates, mention_at, whole_date
from erstwhile_extractors.lexicon.words import ENVIRONMENTS, FUNCTION_WORDS, word_set, words_in
from erstwhile_extractors.markdown.blocks import LINE_AS_HEADING, Block
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note import sections
from erstwhile_extractors.note.model import Note, NoteKind, as_written
from erstwhile_extractors.note.sections import Mood, is_name_like, mood_of
from erstwhile_graph.names import name_key
from erstwhile_graph.times import When

_TASK = re.compile(r"\[[ xX/>!-]\] +|(?:TODO|DOING|DONE|NOW|LATER|WAITING|CANCELL?ED)\b:? +(?:\[#[ABC]\] *)?")
_CATEGORY = re.compile(r"\[([A-Za-z][\w -]{0,30}|salience [\d.]+)\] +(?![-–—] )")
_CLOCK = re.compile(r"\[?[0-2]?\d:[0-5]\d(?::\d\d)?(?: ?[ap]m)?\]?(?: ?[-–—:|])? +", re.IGNORECASE)
_AFTER_STAMP = re.compile(r"(?: \(?(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\)?)?[\])]?(?P<gap> *(?:[:|]|[-–—] |$))? *")
_DATE_LINE = re.compile(r"date ?::? *", re.IGNORECASE)
_HEDGED_CALLOUTS = word_set("example question help faq todo quote cite idea")
_STARTS_ANEW = re.compile(r"[^\s:]+(?: [^\s:]+){0,3}::? |\[?\d{4}-\d\d-\d\d")
_WRAPPED_WIDTH = 55
_OF_OTHERS = re.compile(r"\b(?:with|w/|from|about|he|she|they|his|her|call|chat|news)\b|^[A-Z][a-z]+ [a-z]+(?:ed|s)\b")


@dataclass(frozen=True, slots=True)
class Setting:
    """What a passage inherits from the headings and list items above it."""

    reference_time: When | None = None  # from a dated heading or item, not from the note
    undatable: bool = False
    topic: str | None = None  # where it is not the note's
    topic_is_marked: bool = False  # as a link or as code
    adrift: bool = False  # under something that is not understood, so a line with no subject is about nothing
    mood: Mood = Mood.PLAIN
    qualifier: str = ""
    part: str = ""  # of the page's subject, such as its database
    bygone: bool = False  # under "History" or "Old setup"
    attendance: str = ""  # the label above it that lists who came to a meeting, or did not
    entry: str = ""  # the title of a dated heading, on a page that is about no one thing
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
        """The number of the line on which an offset of its text lies."""
        return self.line + self.text.plain.count("\n", 0, offset)


def read_outline(note: Note) -> list[Passage]:
    """Splits a note into passages, in order, each with its setting."""
    return list(_Outline(note).passages())


class _Outline:
    def __init__(self, note: Note) -> None:
        self.note = note
        self.headings: list[tuple[int, Setting]] = [(0, Setting(undatable=note.undatable))]
        aliases = (entry.value for entry in note.values("aliases", "alias"))
        self.own_names = {name_key(name) for name in (note.name, *note.titles, *aliases)}
        opening = takewhile(lambda block: block.kind != "heading" or block is note.blocks[0], note.blocks)
        self.has_own_fields = any(_STARTS_ANEW.match(block.text.plain) for block in opening) or any(
            note.vocabulary.labelled(entry.label).name in note.vocabulary.known for entry in note.front.entries
        )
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
            is_a_status = block.quoted == "quote" and name_key(setting.label) == "status"
            if (block.quoted in _HEDGED_CALLOUTS and not is_a_status) or _is_template(block):
                setting = replace(setting, mood=Mood.HEDGED)
            passages = [Passage(block.text, block.line, block, setting)]
            if block.kind != "row":
                passages = list(self._lines_of(block, setting))
            yield from passages
            if block in self.parents:
                self.below[block] = self._under_parent(passages[0 if block.kind == "item" else -1])

    def _heading_level(self, block: Block) -> int:
        """A line of its own in bold, or of just a date, serves as a heading too."""
        if block.kind == "heading":
            return block.level
        if block.kind != "paragraph" or block.parent or block.quoted or len(block.text.plain) > 40:
            return 0
        if name_key(self.headings[-1][1].label) in ("status", "due", "deadline", "due date", "date"):
            return 0  # it is that section's value
        text, stamp = block.text.strip(":"), whole_date(block.text.plain.rstrip(":"))
        is_bold = text.whole("strong") and not re.search(r"[:.]", text.plain)
        return LINE_AS_HEADING if is_bold or (stamp and stamp.has_year and stamp.is_calendar_day) else 0

    def _under_heading(self, block: Block, outer: Setting) -> Setting:
        note, text = self.note, block.text.strip(":")
        setting = _labelled(outer, text.plain, mood_of(text.plain))
        stamp = whole_date(text.plain) or self._stamp(text)[0] or self._date_within(text)
        is_title = block is note.blocks[0] and block.level == 1
        if stamp and not (is_title and note.date and not stamp.is_calendar_day):  # "Minutes for Q1" keep their day
            setting = replace(self._dated(setting, stamp, block.line), entry=self._title_beside(stamp, text))
            return _on(setting, text.links[0].target, marked=True) if _links_one_page(text) else setting
        if is_title and (note.date or note.titles):
            return replace(outer, mood=min(setting.mood, Mood.PLANNED))
        if outer.label.casefold() in sections.COLLECTIONS and not text.links:
            return _on(setting, self._within_page(text.plain))
        return self._about(text, setting, lost=note.kind != NoteKind.JOURNAL or _names_someone(text))

    def _title_beside(self, stamp: Mention, heading: Text) -> str:
        if self.note.kind != NoteKind.PAGE or self.note.topic or whole_date(heading.plain):
            return ""
        title = heading.without(stamp.start, stamp.end).plain.replace("[]", "").replace("()", "").strip(" -–—:|")
        return title if len(title.split()) > 1 else ""

    def _date_within(self, heading: Text) -> Mention | None:
        """Not a date that the section looks forward to: "Due by 1 May 2025", or in minutes "Launch on 1 May 2025"."""
        mention = next((m for m in find_dates(heading.plain) if m.has_year and not m.weak), None)
        before = words_in(heading.plain[: mention.start])[-1:] if mention else []
        looks_ahead = {"by", "due", "until", "before"} | ({"on", "for"} if self.note.date else set())
        return mention if looks_ahead.isdisjoint(before) else None

    def _under_parent(self, parent: Passage) -> Setting:
        text, is_item = parent.text.strip(":"), parent.block.kind == "item"
        introduces = parent.text.plain.endswith(":")
        is_label = introduces or len(text.plain.split()) <= 4 or parent.block.level > 0
        mood = mood_of(text.plain if is_label else text.plain.split()[0])  # of a sentence, only "If" or "Maybe"
        if parent.task or text.plain.endswith("?"):
            mood = max(mood, Mood.PLANNED)
        setting = _labelled(parent.setting, text.plain, mood)
        if parent.block.level and (stamp := self._date_within(text)):
            return self._dated(setting, stamp, parent.line)
        if not (is_item or introduces or text.whole("link")):
            return setting
        is_sentence = not is_label or (_names_someone(text) and not is_name_like(text.plain) and not text.whole("link"))
        # In a journal, a bullet that names nobody else is still about its writer.
        of_the_writer = self.note.kind == NoteKind.JOURNAL and not setting.adrift and setting.topic is None
        lost = _names_someone(text) or (is_item and (not of_the_writer or bool(_OF_OTHERS.search(text.plain))))
        if parent.task or is_sentence:
            return replace(setting, topic=None, adrift=lost or parent.task)
        return self._about(text, setting, lost)

    def _about(self, text: Text, setting: Setting, lost: bool) -> Setting:
        """`lost` says what to do with a label that is not understood: give up the topic, or keep it."""
        label = re.sub(r"^[\W\d]+ (?=\w)", "", text.plain)  # numbering and emoji
        words = [word for word in words_in(label) if word not in ("environment", "env", "in")]
        if len(words) == 1 and words[0] in ENVIRONMENTS and words[0] not in ("development", "testing"):
            return replace(setting, qualifier=ENVIRONMENTS[words[0]])
        if text.whole("link", "code"):
            return _on(setting, text.name, marked=True)
        if name_key(label) in self.own_names:
            return replace(setting, topic=None, adrift=False)
        if sections.only_divides(label) and not text.links:
            return replace(setting, part=label) if sections.names_a_part(label) else setting
        if is_name_like(label) and not text.links:
            return _on(setting, self._within_page(label) if re.fullmatch(r"[^\W\d]+(?: \d+)?", label) else label)
        return replace(setting, topic=None, adrift=True) if lost or text.links else setting

    def _within_page(self, label: str) -> str:
        """Every project has its own "Beta". On a page that lists things, a heading is a whole name."""
        note = self.note
        lists_things = note.topic != note.name or not (note.is_about_one_thing or self.has_own_fields)
        return label if lists_things else f"{note.name}/{label}"

    def _lines_of(self, block: Block, setting: Setting) -> Iterator[Passage]:
        for text, line in _logical_lines(block, self.note.lines):
            task = _TASK.match(text.plain) if block.kind == "item" and line == block.line else None
            text = text.cut(task.end()) if task else text
            own = setting
            stamp, rest = self._stamp(text)
            if stamp and not task:
                own, text = self._dated(setting, stamp, line), text.cut(rest)
                setting = own if block.kind == "item" and line == block.line else setting
            elif (label := _DATE_LINE.match(text.plain)) and (stamp := whole_date(text.plain[label.end() :])):
                own = setting = self._redate_section(setting, stamp, line)
            if clock := _CLOCK.match(text.plain):
                own, text = self._at_time(own, clock[0]), text.cut(clock.end())
            category = _CATEGORY.match(text.plain) if block.kind == "item" else None
            if category:
                own, text = replace(own, mood=max(own.mood, mood_of(category[1]))), text.cut(category.end())
            yield Passage(text, line, block, own, bool(task), category[1] if category else "")

    def _at_time(self, setting: Setting, clock: str) -> Setting:
        """The times in a day's log put its changes in order."""
        day = setting.reference_time or self.note.date
        stamp = mention_at(f"{day} {clock.strip('[] -–—:|')}") if day and day.precision == "day" else None
        when = stamp and stamp.read_or_none(DateContext())
        return replace(setting, reference_time=when) if when else setting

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
        is_stamp = full or (set_off and not re.fullmatch(r"\d+/\d+", mention.words))
        return (mention, after.end()) if is_stamp else (None, 0)

    def _dated(self, setting: Setting, stamp: Mention, line: int) -> Setting:
        outer = setting.reference_time or self.note.date
        context = self.note.dates_at(outer, line, Lean.NEAREST if outer else Lean.PAST)
        if not stamp.has_year and not stamp.is_calendar_day and (context.today() is None or (stamp.weak and not outer)):
            return setting  # "Today" and "Monday" may be headings that are used again and again
        when = self.note.read_date(stamp, line, context)
        return replace(setting, reference_time=when and as_written(when), undatable=when is None)


def _is_template(block: Block) -> bool:
    """In Logseq, a `template` property makes one of a block and its children."""
    return block.kind == "item" and bool(re.search(r"(?m)^template:: *\S", block.text.plain))


def _labelled(outer: Setting, label: str, mood: Mood) -> Setting:
    bygone = outer.bygone or sections.is_bygone(label)
    attendance = label if sections.is_attendance(label) else outer.attendance
    return replace(outer, label=label, mood=max(outer.mood, mood), bygone=bygone, attendance=attendance)


def _on(setting: Setting, topic: str, marked: bool = False) -> Setting:
    return replace(setting, topic=topic, topic_is_marked=marked, adrift=False, part="")


def _names_someone(text: Text) -> bool:
    return bool(text.links or re.search(r"[a-z] [A-Z][a-z]", text.plain))


def _links_one_page(text: Text) -> bool:
    pages = [link for link in text.links if not whole_date(link.target)]
    return len(pages) == 1 and pages[0] == text.links[0] and not re.search(r"\b(?:with|w/)\s", text.plain)


def _logical_lines(block: Block, source: list[str]) -> Iterator[tuple[Text, int]]:
    """Splits a block at the line breaks that end a statement. Yields each part with its line number."""
    lines, line = block.text.plain.split("\n"), block.line
    start = offset = 0
    punctuated = bool(re.search(r"[.!?](?:\s|$)", block.text.plain))
    for index, (this, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        offset += len(this) + 1
        is_full = len(source[block.line + index - 1]) >= _WRAPPED_WIDTH
        is_in_a_link = bool(following) and block.text.is_literal(offset - 1)
        if not (is_in_a_link or _continues(this, following, is_full, punctuated)):
            yield block.text.cut(start, offset - 1).strip(), line
            start, line = offset, block.line + index + 1


def _continues(this: str, following: str, is_full: bool, punctuated: bool) -> bool:
    is_closed = not this or "::" in this or this.endswith((".", "!", "?", ":"))
    if is_closed or not following or _STARTS_ANEW.match(following):
        return False
    dangling = this.endswith(",") or this.rpartition(" ")[2] in FUNCTION_WORDS - {"now", "too", "again", "it", "me"}
    lower = following[0].islower()
    return dangling or (is_full and (lower or punctuated)) or (lower and punctuated and not _STARTS_ANEW.match(this))
