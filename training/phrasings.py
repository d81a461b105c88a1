"""Fills the slots of the phrasings with names and dates, and sets each in a note. README.md has the notation.

The names are those of the written notes, so that the model learns a wording and not who is in it.
"""

import calendar
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from erstwhile_extractors.lexicon.name_shapes import is_group
from labels import Label, parse_label, sections_of
from windows import Window, windows_of

# Where the names for a slot come from: a predicate, and its subject or its object.
_DRAWN_FROM = {
    "P": "works_at< lives_in< reports_to< reports_to>",
    "ORG": "works_at>",
    "TEAM": "member_of>",
    "CLUB": "member_of>",
    "SCHOOL": "studied_at>",
    "PLACE": "lives_in>",
    "THING": "owned_by< runs_on< depends_on< version<",
    "TOOL": "uses>",
    "HOST": "runs_on>",
    "ROLE": "role>",
    "WORK": "due<",
    "LIKE": "prefers>",
}
_TAKE_THE = ("TEAM", "CLUB", "THING", "WORK")
_SLOT = re.compile(r"\{([A-Z]+)\d?\}")
_MEETINGS = ("Sync", "Standup", "Planning", "Weekly", "1-1", "Call", "Review", "Check-in", "Memory", "Session")
_HEADINGS = ("Notes", "Updates", "Log", "News", "Summary", "Details", "Overview", "Today", "2024-03-12", "2026-11-02")


class Filler:
    """Makes labelled windows from phrasings."""

    def __init__(self, written: list[tuple[Window, list[Label]]], chance: random.Random) -> None:
        ends: dict[str, set[str]] = defaultdict(set)
        for label in (label for _, labels in written for label in labels):
            ends[f"{label.predicate}<"].add(label.subject)
            ends[f"{label.predicate}>"].add(label.object)
        self.chance, self.names = chance, {}
        for slot, sources in _DRAWN_FROM.items():
            names = {name for source in sources.split() for name in ends[source]}
            self.names[slot] = sorted(name for name in names if _fits(slot, name))
        self.asides = sorted(
            w.text for w, labels in written if not labels and re.fullmatch(r"[A-Z][a-z ,']{8,50}\.", w.text)
        )

    def rows(self, file: Path, report: Callable[[str], None]) -> Iterator[tuple[Window, list[Label]]]:
        """One window for each phrasing of a file, unless it comes out as a field."""
        for place, body in sections_of(file.read_text("utf-8"), "=="):
            for line in filter(str.strip, body.splitlines()):
                try:
                    yield from filter(None, [self._row(place.strip(), line)])
                except (KeyError, ValueError) as error:
                    report(f"{file.name}: {line}: {error}")

    def _row(self, place: str, line: str) -> tuple[Window, list[Label]] | None:
        chance, (text, *labels) = self.chance, line.split(";;")
        text = re.sub(r"<([^<>]*/[^<>]*)>", lambda options: chance.choice(options[1].split("/")), text)
        text = re.sub(r"\[([^\[\]]*)\]", lambda part: chance.choice(["", part[1]]), text).strip()
        filled: dict[str, tuple[str, str]] = {}  # what goes before each name, and the name
        for slot in sorted({match[0] for match in _SLOT.finditer(f"{place} {text}")}):
            while slot not in filled or sum(name == filled[slot][1] for _, name in filled.values()) > 1:
                filled[slot] = self._filling(slot)
        above, _, text = (_spelled_out(part.strip(), filled) for part in text.rpartition(">>"))
        if chance.random() < 0.25 and text.endswith("."):
            text = chance.choice([f"{text} {chance.choice(self.asides)}", text[:-1]])
        elif chance.random() < 0.1 and place == "any" and not above:
            text = f"{chance.choice(self.asides)} {text}"
        listed = f"{above if above.endswith(':') else f'## {above}'}\n- " if above else ""
        windows = list(windows_of(*self._note(place, filled, listed + text)))
        if not windows or (window := windows[-1]).text != " ".join(text.split()):
            return None
        found = []
        for parts in (label.split("|") for label in labels):
            kept = [part for part in parts if all(slot[0] in filled for slot in _SLOT.finditer(part))]
            if kept[:4] == parts[:4]:
                found.append(parse_label(_SLOT.sub(lambda slot: filled[slot[0]][1], "|".join(kept)), window))
        return window, found

    def _note(self, place: str, filled: dict[str, tuple[str, str]], text: str) -> tuple[str, str]:
        choice, day = (
            self.chance.choice,
            f"202{self.chance.randint(0, 9)}-0{self.chance.randint(1, 9)}-1{self.chance.randint(0, 9)}",
        )
        meeting, heading = choice(_MEETINGS), choice(["", "", f"## {choice(_HEADINGS)}\n"])
        journal = f"daily/{day}.md"
        minutes = f"meetings/{meeting if meeting in ('Memory', 'Session') else choice([f'{day} ', '']) + meeting}.md"
        if place == "journal":
            return journal, choice([heading, heading, f"- {choice(self.asides)}\n  - "]) + text
        if place == "any":
            own = [name for slot, (_, name) in filled.items() if slot in ("{THING}", "{P}", "{ORG}", "{TEAM}")]
            return choice(
                [journal, minutes, minutes, f"{choice([*own, 'Notes', 'Log']).replace('/', ' ')}.md"]
            ), heading + text
        slot = place.removeprefix("under ")
        name, nested = filled[slot][1], text.replace("\n", "\n    ").removeprefix("## ")
        page = f"{choice(['people/', '']) if slot == '{P}' else ''}Page.md", f"# {name}\n{heading}{text}"
        return choice(
            [
                page,
                page,
                page,
                (minutes, f"## {name}\n{text.replace('## ', '### ')}"),
                (choice([journal, minutes]), f"- {name}\n  - {nested}"),
            ]
        )

    def _filling(self, slot: str) -> tuple[str, str]:
        chance, kind, is_later = self.chance, slot.strip("{}23"), slot[-2].isdigit()
        choice, number = chance.choice, chance.randint
        if kind in self.names:
            name = choice(self.names[kind])
            if kind in ("THING", "ORG") and chance.random() < 0.35:  # a name that tells nothing of what it is
                name = choice(self.names[choice(["ORG", "THING"])]).split()[0].title()
            takes_the = kind in _TAKE_THE and ((name[0].islower() and " " in name) or kind == "WORK" or is_group(name))
            return "the " * takes_the, name
        month, weekday = calendar.month_name[number(1, 6) + 6 * is_later], choice(calendar.day_name[:])
        year, day = number(1995, 2010) + 16 * is_later, number(1, 28)
        days = [
            f"{day} {month}",
            f"{month} {day}",
            f"{day} {month} {year}",
            f"{year}-0{number(1, 9)}-{day:02}",
            weekday,
        ]
        months = [month, f"{month} {year}", f"Q{number(1, 4)}"]
        dated = [*(("on ", each) for each in days), *(("in ", each) for each in months)]
        past = ["yesterday", "today", "last week", "last month", "this morning", f"last {weekday}", "two weeks ago"]
        coming = ["tomorrow", "next week", "next month", f"next {weekday}"]
        options = {
            "ON": [*dated, ("in ", str(year)), *(("", each) for each in past)],
            "NEXT": [*dated, ("at ", f"the end of {month}"), *(("", each) for each in coming)],
            "DATE": [*days, *months, str(year), str(year)],
            "DAY": [*days, *days, *months, f"the end of {month}"],
            "YEAR": [str(year)],
            "VER": [f"{choice(['', 'v'])}{number(0, 16)}.{number(0, 20)}{choice(['', f'.{number(0, 9)}'])}"],
            "MONEY": [f"{choice('$€£')}{number(2, 300)}{choice(['k', ',000', '', 'm'])}"],
            "TICKET": [f"{choice(self.names['ORG'])[:3].upper()}-{number(2, 999)}", f"ticket {number(10, 9999)}"],
        }[kind]
        filling = choice(options)
        return filling if isinstance(filling, tuple) else ("", filling)


def _spelled_out(text: str, filled: dict[str, tuple[str, str]]) -> str:
    opens_with_a_name = (first := _SLOT.match(text)) and not filled[first[0]][0]
    text = _SLOT.sub(lambda slot: "".join(filled[slot[0]]), text)
    text = re.sub(r"(?<!\S)([Aa])n? (?=(\w))", lambda a: a[1] + ("n " if a[2].lower() in "aeio" else " "), text)
    text = re.sub(r"(?i)(?<!\S)(the|our|my|an?) the ", r"\1 ", text)
    return text if opens_with_a_name else text[:1].upper() + text[1:]


def _fits(slot: str, name: str) -> bool:
    if len(name.split()) > 4 or re.search(r"(?i)^(?:me|we|-|s?he)$|[^\w .'&+-]| the ", name):
        return False
    if slot in ("TEAM", "CLUB"):
        return is_group(name) and (slot == "TEAM") == bool(re.search(r"(?i)team|committee|group|squad|council", name))
    return name[0].isupper() or slot not in ("P", "ORG", "PLACE", "SCHOOL")
