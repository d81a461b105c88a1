"""Collects a note's claims, and gives each its page, lines, quote and reference time."""

import re
from functools import cached_property

from msgspec.structs import replace
from rapidfuzz import fuzz

from erstwhile_extractors.dates.mentions import whole_date
from erstwhile_extractors.lexicon.name_shapes import could_be_person, first_name_of
from erstwhile_extractors.markdown.text import is_placeholder
from erstwhile_extractors.note.imported import STAMP
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.note.offices import Offices
from erstwhile_extractors.note.outline import Setting
from erstwhile_graph.model import Claim, Flaw, Naming, Remark, Stance
from erstwhile_graph.names import name_key, without_accents
from erstwhile_graph.predicates import EntityType
from erstwhile_graph.times import When

_LONGEST_QUOTE = 600
_DAYS = ("day", "instant")
_LEGAL_FORM = re.compile(r"(?<=\w\w),? (?:AB|AG|B\.?V|Corp|Corporation|GmbH|Inc|Limited|LL[CP]|Ltd|Oy|PLC|plc)\.?$")
_SEVERAL = re.compile(r"(?i)\b(?:chairs|committers|leads|maintainers|owners)\b")
_TRUE_FOR_GOOD = ("created_by", "replaced_by")


class Claims:
    """Collects the claims of one note as the extractors find them, and remarks on lines that gave none."""

    def __init__(self, note: Note, explaining: bool = False) -> None:
        self.note = note
        self.explaining = explaining
        self.offices = Offices(note)
        self.remarks: list[Remark] = []
        self.page = "" if note.kind == NoteKind.JOURNAL else note.name
        self.found: list[Claim] = []
        self.people: dict[str, str] = {}  # full names that stood where only a person can, by key
        self._forms: set[tuple[str, str]] = set()

    def add(self, claim: Claim, setting: Setting, lines: tuple[int, int], words: str, is_field: bool) -> None:
        """Completes a claim from its place in the note and keeps it, or remarks on why it is dropped.

        `words` are the text that made the claim. They locate the quote in a line that is too long to quote whole.
        """
        note = self.note
        if is_placeholder(claim.subject) or is_placeholder(claim.object) or not claim.subject:
            self.remark(lines, "placeholder", "Its subject or value is still to be filled in.")
            return
        if claim.extractor == "prose" and (lack := self._lack_of(claim)):
            self.remark(lines, lack, "A name needs a letter or a digit.")
            return
        if setting.attendance and self._only_tells_who_came(claim, setting):
            self.remark(lines, "attendance", "Being at a meeting, or away from it, is no membership.")
            return
        if claim.named and name_key(claim.subject) == name_key(claim.object):
            self.remark(lines, "same name", f"It joins “{claim.subject}” to itself.")
            return
        if not setting.reference_time and (claim.implied or not (claim.valid_from or claim.valid_to)):
            claim = self._bounded(claim)
        if (
            claim.predicate in ("led_by", "owned_by")
            and claim.stance == Stance.HOLDS
            and _SEVERAL.search(setting.label)
        ):
            claim = replace(claim, statement=f"listed {setting.reference_time or ''}")  # whatever their terms
        reference_time = setting.reference_time or note.date
        undated = not (claim.valid_from or claim.valid_to or setting.reference_time)
        if setting.bygone and undated and claim.stance == Stance.HOLDS and claim.predicate not in _TRUE_FOR_GOOD:
            claim = replace(claim, stance=Stance.PAST, past=True)
        is_of_the_page = is_field and not setting.topic and claim.subject == note.name
        if setting.part and is_of_the_page and claim.predicate in ("status", "version", "owned_by", "led_by", "due"):
            claim = replace(claim, subject=f"{note.name}/{setting.part}")
        editable = undated and (reference_time is None or (is_field and note.kind == NoteKind.PAGE))
        if setting.undatable and not (is_field and editable and note.undatable and note.kind == NoteKind.PAGE):
            self.remark(lines, "unreadable date", "The date of its note, heading or item cannot be read.")
            return
        claim = replace(
            claim,
            reference_time=reference_time,
            editable=editable,
            qualifier=claim.qualifier or setting.qualifier,
            page=self.page,
            lines=lines,
            quote=quote_of(note, lines, words),
        )
        self.found.append(claim)
        for name in (claim.subject, claim.object if claim.named else "", claim.qualifier) if claim.sets_names else ():
            self._notice_forms(name, claim.extractor)
        if claim.sets_names and not claim.unsure and not claim.only_ends:
            self._notice_people(claim)

    def remark(self, lines: tuple[int, int], reason: str, detail: str) -> None:
        """Records why lines gave no claim. Where `detail` is costly to work out, check `explaining` first."""
        if self.explaining:
            self.remarks.append(Remark(lines, reason, detail))

    def name(
        self, kind: Naming, subject: str, other: str, line: int = 1, when: When | None = None, extractor: str = "fields"
    ) -> None:
        """Adds a claim about names, such as that `other` is an alias of `subject`."""
        if not is_placeholder(subject) and not is_placeholder(other):
            claim = Claim(subject=subject, predicate=kind.value, object=other, page=self.page, reference_time=when)
            if kind == Naming.PAGE:
                claim = replace(claim, folder=_folder_of(self.note), reference_time=self.note.date)
            self.found.append(replace(claim, lines=(line, line), extractor=extractor))

    def name_person(self, name: str, extractor: str = "fields", handle: str | None = None) -> None:
        """Records that a name is a person's, so that their first name or their handle alone can be linked to it."""
        month = self.note.date and When(self.note.date[:7] if self.note.date.precision in _DAYS else self.note.date)
        if name_key(name) not in self.people and could_be_person(name):
            self.people[name_key(name)] = name
            first = first_name_of(name)
            for short in dict.fromkeys([first, without_accents(first)]) if first else ():
                self.name(Naming.PERSON, name, short, when=month, extractor=extractor)
        if handle:  # one that is no form of the name keeps its @, since the bare word may be a firm or a team
            parts = (part[:4] for part in without_accents(name).casefold().split() if len(part) > 2)
            is_like = any(part in handle.casefold() for part in parts)
            self.name(Naming.PERSON, name, handle.removeprefix("@") if is_like else handle, extractor=extractor)

    def _notice_forms(self, name: str, extractor: str) -> None:
        """A name is also written without its accents or its legal form."""
        plain = name if name.isascii() else without_accents(name)
        for short in dict.fromkeys([plain, _LEGAL_FORM.sub("", name)]):
            if name_key(short) != name_key(name) and (name, short) not in self._forms:
                self._forms.add((name, short))
                self.name(Naming.SHORT, name, short, extractor=extractor)

    def _only_tells_who_came(self, claim: Claim, setting: Setting) -> bool:
        label = setting.attendance
        is_membership = claim.predicate == "member_of" and claim.stance == Stance.HOLDS and not claim.valid_from
        # A band's own page lists its "Present" members, and a project's its "Participants".
        is_a_roster = claim.object == self.note.topic and label.casefold() in ("present", "participants")
        are_members = re.match(rf"(?i){re.escape(claim.object)} members\b|directors\b|trustees\b", setting.label)
        return label in (claim.subject, claim.object) or (is_membership and not (is_a_roster or are_members))

    def _lack_of(self, claim: Claim) -> str | None:
        """In a sentence, a dash or an emoji names nothing. A field may hold one, and a page be called so."""
        for name, lack in ((claim.subject, "no subject"), (claim.object, "no value")):
            if name and name != self.page and not any(map(str.isalnum, name)):
                return lack
        return None

    def _notice_people(self, claim: Claim) -> None:
        predicate = self.note.vocabulary.named(claim.predicate)
        for name, entity_type in ((claim.subject, predicate.subject), (claim.object, predicate.object)):
            if entity_type == EntityType.PERSON or (entity_type == EntityType.PARTY and first_name_of(name)):
                self.name_person(name, claim.extractor)

    def _bounded(self, claim: Claim) -> Claim:
        """Limits a claim to the `valid_from` and `valid_to` of the frontmatter."""
        since, until = self._bounds
        if claim.stance != Stance.HOLDS or not (since or until):
            return claim
        until = None if claim.predicate == "replaced_by" else until
        return replace(claim, valid_from=since or claim.valid_from, valid_to=until, implied=claim.implied and not since)

    @cached_property
    def _bounds(self) -> tuple[When | None, When | None]:
        return self._bound("valid_from"), self._bound("valid_to", "valid_until")

    def _bound(self, *keys: str) -> When | None:
        note = self.note
        for entry in note.values(*keys)[:1]:
            if mention := whole_date(entry.value):
                return note.read_date(mention, entry.line, note.dates_at(None, entry.line))
            message = f"`{entry.label}` is not a date, so it bounds nothing."
            note.flaws.append(Flaw(entry.line, "impossible-date", message, "Write it as YYYY-MM-DD."))
        return None


def _folder_of(note: Note) -> str | None:
    """The part of its path that a page's name does not hold already, as that of a `README` does.

    None for a log of meetings or an import, which adds to the page of its name.
    """
    if (note.kind == NoteKind.MEETING and not note.date) or note.values(STAMP):
        return None
    folders = note.path.split("/")[:-1]
    for part in reversed(note.name.split("/")):
        if folders and name_key(folders[-1]) == name_key(part):
            folders.pop()
    return "/".join(folders)


def quote_of(note: Note, lines: tuple[int, int], words: str = "") -> str:
    """The source text of some lines. If that is long, only the part around `words`."""
    source = "\n".join(note.lines[lines[0] - 1 : lines[1]]).strip()
    if len(source) <= _LONGEST_QUOTE or not words:
        return source
    words = words[:_LONGEST_QUOTE]
    start = source.find(words[:40])
    if start < 0:
        start = found.dest_start if (found := fuzz.partial_ratio_alignment(words[:60], source)) else 0
    can_widen = start < _LONGEST_QUOTE or " " in source[start - 40 : start]
    first = source.rfind(" ", 0, start + 1) + 1 if can_widen else start
    end = source.find(" ", start + len(words) + len(words) // 2, start + 2 * _LONGEST_QUOTE)
    return source[first : end if end > 0 else start + 2 * _LONGEST_QUOTE]
