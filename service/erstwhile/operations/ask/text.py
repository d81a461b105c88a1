"""Writes the lines of a reply: facts, passages and doubts."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from erstwhile.operations.ask.quotes import Quote
from erstwhile_graph.markdown_text import on_one_line, shortened
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.matter import Slot
from erstwhile_graph.records import Fact, Hit, Source
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.search.readable import readable

MOST_VALUES = 12
_LONGEST_NAME, _LONGEST_HEADING, _LONGEST_DOUBT = 80, 50, 200


def fact_line(slot: Slot, facts: Sequence[Fact], source: Source | None) -> str:
    """Such as `Atlas owned by: Raj Patel (since 2025-02-06; before: Ana Ruiz)`. A list cites its latest `source`."""
    first, predicate = facts[0], facts[0].predicate.replace("_", " ")
    if not slot.is_reversed:
        label = f"{_name(first.subject)} {predicate}"
    else:
        label = _name(first.object) if first.predicate == "role" else f"{predicate} {_name(first.object)}"
    values = []
    for fact, resolved in zip(facts, slot.facts[-len(facts) :], strict=True):
        details = [_name(fact.qualifier or ""), _dates(fact), "disputed" if fact.disputed else ""]
        if len(facts) == 1:
            details += _neighbours(resolved, slot)
        value, remarks = _name(fact.subject if slot.is_reversed else fact.object), "; ".join(filter(None, details))
        values.append(f"{value} ({remarks})" if remarks and (len(facts) <= 3 or fact.disputed) else value)
    more = f" and {len(slot.facts) - len(facts)} more" if len(slot.facts) > len(facts) else ""
    return f"{label}: {', '.join(dict.fromkeys(values))}{more}{f' [{_place(source)}]' if source else ''}"


def doubt_lines(facts: Sequence[Fact], is_reversed: bool) -> Iterator[str]:
    """Why some values may no longer hold."""
    doubted = {_name(fact.subject if is_reversed else fact.object): fact for fact in facts if fact.doubt}
    passages = {name: fact.doubt.passage for name, fact in doubted.items() if fact.doubt and fact.doubt.passage}
    for name, passage in list(passages.items())[:2]:
        day = f"{_day(passage.dated)} " if passage.dated else ""
        words = shortened(readable(passage.quote), _LONGEST_DOUBT)
        yield f"Doubt: {name} may be outdated by {day}{_place(passage)} {words}"
    if silent := [
        f"{name} since {_day(fact.last_confirmed)}" for name, fact in doubted.items() if name not in passages
    ]:
        yield f"Doubt: no note has confirmed {', '.join(silent)}."


def passage_lines(quotes: Sequence[Quote], hits: Sequence[Hit]) -> Iterator[str]:
    """Each note's path once, in the order of its best passage, and beneath it a line for each passage."""
    paths = list(dict.fromkeys(hit.path for hit in hits))
    pairs = sorted(zip(hits, quotes, strict=True), key=lambda pair: (paths.index(pair[0].path), pair[1].lines))
    for path, own in groupby(pairs, key=lambda pair: pair[0].path):
        said, lead = {name_key(path)}, on_one_line(path)
        for hit, quote in own:
            text = quote.text
            labels = (_day(hit.date), shortened(hit.heading or "", _LONGEST_HEADING))
            new = [label for label in labels if not any(name_key(label) in each for each in (*said, name_key(text)))]
            said.update(map(name_key, new))
            lines = "-".join(map(str, dict.fromkeys(quote.lines)))
            context = f"[{on_one_line(', '.join(new))}] " if new else ""
            yield f"{lead}:{lines} {context}{text}{_remarks(hit)}"
            lead = "  "


def _remarks(hit: Hit) -> str:
    remarks = []
    if hit.repeats:
        remarks.append(f"{hit.repeats.count} times, {_day(hit.repeats.first)} to {_day(hit.repeats.last)}")
    if hit.outdated:
        newer = [hit.replaced_by_memory.text] if hit.replaced_by_memory else [f.object for f in hit.replaced_by[:3]]
        remarks.append(f"outdated, then: {', '.join(map(_name, newer))}" if newer else "outdated")
    return f" ({'; '.join(remarks)})" if remarks else ""


def _neighbours(fact: ResolvedFact, slot: Slot) -> Iterator[str]:
    """The values that it followed, and that followed it. An office's holders are facts of different subjects."""

    def follows(later: ResolvedFact, earlier: ResolvedFact) -> bool:
        meets = slot.is_reversed and fact.predicate == "role" and later.window[0] == earlier.window[1]
        return later is not earlier and (later.id in earlier.superseded_by or meets)

    before, after = [f for f in slot.history if follows(fact, f)], [f for f in slot.history if follows(f, fact)]
    for label, others in (("before", before), ("then", after)):
        if names := [_name(other.subject_name if slot.is_reversed else other.object_name) for other in others[:3]]:
            yield f"{label}: {', '.join(names)}"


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
