"""Writes the lines of a reply: facts, passages and doubts."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from erstwhile.operations.ask.quotes import Quote
from erstwhile_graph.markdown_text import on_one_line, shortened
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.matter import Slot
from erstwhile_graph.queries.surroundings import depth_of
from erstwhile_graph.records import Fact, Hit, Source
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.search.readable import readable
from erstwhile_graph.search.scoring import Scorer
from erstwhile_graph.times import When

MOST_VALUES, _FEW_VALUES = 12, 3  # of a list, and of one that has dates
_LONGEST_NAME, _SHORT_HEADING, _LONGEST_HEADING, _LONGEST_DOUBT = 80, 16, 50, 200


def fact_line(slot: Slot, facts: Sequence[Fact], wants_dates: bool) -> str:
    """Such as `Atlas owned by: Raj Patel (since 2025-02-06; before: Ana Ruiz)`."""
    first, predicate = facts[0], facts[0].predicate.replace("_", " ")
    if slot.is_reversed and len(facts) == 1 and first.predicate != "role":  # it reads better from its subject
        slot = slot._replace(is_reversed=False)
    if not slot.is_reversed:
        label = f"{_name(first.subject)} {predicate}"
    else:
        label = _name(first.object) if first.predicate == "role" else f"{predicate} {_name(first.object)}"
    values = []
    for fact, resolved in zip(facts, slot.facts[-len(facts) :], strict=True):
        details = [_name(fact.qualifier or ""), _dates(fact) or ("undated" if wants_dates else ""), *_warnings(fact)]
        if len(facts) == 1:
            details += _neighbours(resolved, slot)
        value, remarks = _name(fact.subject if slot.is_reversed else fact.object), "; ".join(filter(None, details))
        remarks = remarks if len(facts) <= _FEW_VALUES else "; ".join(_warnings(fact))
        values.append(f"{value} ({remarks})" if remarks else value)
    more = f" and {len(slot.facts) - len(facts)} more" if len(slot.facts) > len(facts) else ""
    return f"{label}: {', '.join(dict.fromkeys(values))}{more}"


def doubt_lines(facts: Sequence[Fact], is_reversed: bool) -> Iterator[str]:
    """The later passages that may have ended some values."""
    doubted = {_name(fact.subject if is_reversed else fact.object): fact for fact in facts if fact.doubt}
    passages = {name: fact.doubt.passage for name, fact in doubted.items() if fact.doubt and fact.doubt.passage}
    for name, passage in list(passages.items())[:2]:
        day = f"{_day(passage.dated)} " if passage.dated else ""
        words = shortened(readable(passage.quote), _LONGEST_DOUBT)
        yield f"Doubt: {name} may be outdated by {day}{_place(passage)} {words}"


def passage_lines(quotes: Sequence[Quote], scorer: Scorer) -> Iterator[str]:
    """Each note's path once, in the order of its best passage, and beneath it a line for each quote."""
    first_hits = [(next(iter(quote.hits.values())), quote) for quote in quotes]
    for path in dict.fromkeys(hit.path for hit, _ in first_hits):
        lead, before = on_one_line(path), list[str]()
        for hit, quote in sorted((pair for pair in first_hits if pair[0].path == path), key=_by_place):
            text, labels = _joined(quote, scorer), _labels(hit, quote)
            new = [each for each in labels if each not in before and name_key(each) not in name_key(path)]
            before = labels
            lines, context = "-".join(map(str, dict.fromkeys(quote.lines))), f"[{', '.join(new)}] " if new else ""
            yield f"{lead}:{lines} {context}{text}"
            lead = "  "


def _labels(hit: Hit, quote: Quote) -> list[str]:
    """A quote's date, headings and columns. A heading of a word or two needs the one above it."""
    nearest = on_one_line(hit.heading or "")
    outer = quote.outer_heading if len(nearest) <= _SHORT_HEADING and quote.outer_heading != hit.title else ""
    headings = [shortened(each, _LONGEST_HEADING) for each in (outer, nearest) if each.strip("-0123456789")]
    return list(filter(None, (_day(hit.date), " › ".join(headings), quote.columns)))


def _by_place(pair: tuple[Hit, Quote]) -> tuple[int, int]:
    return pair[1].lines[0], pair[1].parts[0].order


def _joined(quote: Quote, scorer: Scorer) -> str:
    """An ellipsis shows where a block or a list was cut. A later block with another date has that before it."""
    text, day = "… " if quote.parts[0].order else "", None
    for n, (block, parts) in enumerate(groupby(quote.parts, key=lambda part: part.block)):
        words = " ".join(part.text for part in parts)
        gap = "" if not n else " ¶ " if block.kind != "item" else " ◦ " if depth_of(block) else " • "
        dated = f"[{_day(block.date)}] " if n and block.date != day and _day(block.date) not in words else ""
        text += gap + dated + words + (_remarks(quote.hits[block], words, scorer) if block in quote.hits else "")
        day = block.date
    return f"{text} …" if quote.goes_on else text


def event_line(event: str, when: When, place: str) -> str:
    """Says which day an event in the question was taken for."""
    return f"Taking “{_name(event)}” as {_day(when)} ({on_one_line(place)})."


def lacking(words: list[str]) -> str:
    """Names a few of the question's words that no note has."""
    return f" No note has {' or '.join(f'“{_name(word)}”' for word in words[:3])}." if words else ""


def _remarks(hit: Hit, words: str, scorer: Scorer) -> str:
    """A long passage may have an ended fact that the quote or the question is not about."""
    remarks, said = list[str](), name_key(words)
    if hit.repeats:
        remarks.append(f"{hit.repeats.count} times, {_day(hit.repeats.first)} to {_day(hit.repeats.last)}")
    ended = [fact for fact in hit.facts if fact.state == "ended"]
    bearing = [f for f in ended if name_key(f.object) in said and scorer.worth(f"{f.subject} {f.predicate} {f.object}")]
    if hit.replaced_by_memory:
        remarks.append(f"outdated by: {_name(hit.replaced_by_memory.text)}")
    elif hit.possibly_outdated_by:
        remarks.append(f"possibly outdated by: {_name(hit.possibly_outdated_by.text)}")
    elif hit.outdated and (bearing or not ended):
        newer = [f.object for f in hit.replaced_by if not bearing or f.predicate in {old.predicate for old in bearing}]
        old = "".join(f": {_name(f'{f.subject} {f.predicate} {f.object}')}" for f in bearing[:1])
        remarks.append(f"outdated by: {', '.join(map(_name, newer[:3]))}" if newer else f"outdated{old}")
    return f" ({'; '.join(remarks)})" if remarks else ""


def _neighbours(fact: ResolvedFact, slot: Slot) -> Iterator[str]:
    """The values that it followed, and that followed it. An office's holders are facts of different subjects."""

    def follows(later: ResolvedFact, earlier: ResolvedFact) -> bool:
        meets = slot.is_reversed and fact.predicate == "role" and later.window[0] == earlier.window[1]
        return later is not earlier and (later.id in earlier.superseded_by or meets)

    def value(each: ResolvedFact) -> str:
        return _name(each.subject_name if slot.is_reversed else each.object_name)

    before, after = [f for f in slot.history if follows(fact, f)], [f for f in slot.history if follows(f, fact)]
    for label, others in (("before", before), ("then", after)):
        if names := [name for name in dict.fromkeys(map(value, others)) if name != value(fact)]:
            yield f"{label}: {', '.join(names[:_FEW_VALUES])}"


def _warnings(fact: Fact) -> Iterator[str]:
    if fact.disputed:
        yield "disputed"
    if fact.doubt:
        yield "doubtful" if fact.doubt.passage else f"last confirmed {_day(fact.last_confirmed)}"


def _dates(fact: Fact) -> str:
    start, end = _day(fact.valid_from), _day(fact.valid_to)
    if end:
        return f"{start} to {end}" if start else f"until {end}"
    if fact.state == "ended":
        return "formerly"
    return f"{'from' if fact.state == 'future' else 'since'} {start}" if start else ""


def _day(when: str | None) -> str:
    return (when or "")[:10]


def _name(name: str) -> str:
    return shortened(on_one_line(name), _LONGEST_NAME)


def _place(source: Source) -> str:
    return f"{on_one_line(source.path)}:{source.lines[0]}"
