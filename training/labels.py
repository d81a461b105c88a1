"""A label, in the notation of GUIDE.md."""

import re
from collections import Counter
from dataclasses import dataclass, field

from erstwhile_extractors.model.encoding import MARKS, POINTERS, PREDICATES, STANCES, STAND_INS
from erstwhile_extractors.prose.wording import Extent, find_name
from windows import Window, words_of

MAY = "may"  # marks a fact that is true, and need not be found


@dataclass(frozen=True, slots=True)
class Label:
    """One fact of a window. Its names, values and dates are words of that window."""

    subject: str
    predicate: str
    object: str
    stance: str
    spans: dict[str, str] = field(default_factory=dict)
    marks: tuple[str, ...] = ()

    def __str__(self) -> str:
        spans = (f"{key}={words}" for key, words in self.spans.items())
        return " | ".join([self.subject, self.predicate, self.object, self.stance, *spans, *self.marks])


def parse_label(line: str, window: Window) -> Label:
    """Reads a label. Raises `ValueError` if it is malformed, or has words that the window lacks."""
    parts = [part.strip() for part in line.split("|") if part.strip()]
    if len(parts) < 4:
        raise ValueError("it needs a subject, a predicate, an object and a stance")
    subject, predicate, value, stance, *further = parts
    spans = {key: words for key, _, words in (part.partition("=") for part in further if "=" in part)}
    marks = tuple(part for part in further if "=" not in part)
    for given, known in (([predicate], PREDICATES), ([stance], STANCES), (spans, POINTERS), (marks, (*MARKS, MAY))):
        if unknown := [word for word in given if word not in known]:
            raise ValueError(f"“{unknown[0]}” is none of {', '.join(known)}")
    if (predicate == "has") != ("attr" in spans):
        raise ValueError("`has` and `attr=` go together")
    for key, words in {"subject": subject, "object": value, **spans}.items():
        if words not in STAND_INS:
            locate(key, words, window)
    return Label(subject, predicate, value, stance, spans, marks)


def locate(key: str, words: str, window: Window) -> Extent:
    """Where a part of a label stands in `words_of(window)`: in the text if it can. Raises `ValueError` if nowhere."""
    is_date, start = key in ("from", "to"), len(words_of(window)) - len(window.text)
    found = find_name(words, window.text)
    if not found and is_date and (half := re.search(re.escape(words), window.text)):  # of a range, as in 2015-2019
        found = half.span()
    if found:
        return start + found[0], start + found[1]
    if not is_date and (found := find_name(words, words_of(window))):
        return found
    raise ValueError(f"“{words}” is not in the {'text' if is_date else 'window'}")


def sections_of(text: str, mark: str) -> list[tuple[str, str]]:
    """Splits a file of labels at the lines that begin with a mark. Gives the rest of each, and what follows it."""
    _, *parts = re.split(rf"(?m)^{mark} (.+)\n", text)
    return list(zip(parts[::2], parts[1::2], strict=True))


def summary_of(rows: list[tuple[Window, list[Label]]]) -> str:
    """Counts the windows, and the facts by predicate and by stance."""
    labels = [label for _, found in rows for label in found]
    counts = Counter(label.predicate for label in labels), Counter(label.stance for label in labels)
    listed = (", ".join(f"{name} {number}" for name, number in count.most_common()) for count in counts)
    empty = sum(not found for _, found in rows)
    return "\n".join([f"{len(rows)} windows, {empty} with no fact; {len(labels)} facts", *listed])
