"""Values that share one verb and have a date each: "served in the Guard from 1948 to 1950, and the Army until 1954"."""

from collections.abc import Iterator
from dataclasses import replace

from erstwhile_extractors.prose.engine.matching import Match, Matcher
from erstwhile_extractors.prose.engine.patterns import Pattern, Slot
from erstwhile_extractors.prose.grammar.circumstances import Circumstances

_JOINERS = (",", ";", "and", "then", "later")
_REPEATED = ("as", "at", "for", "in", "of", "on", "to", "with")


def read_parallels(matcher: Matcher, pattern: Pattern, first: Match) -> Iterator[Match]:
    """Yields a match for each further dated value that shares the verb of `first`."""
    sentence = matcher.sentence
    slots = [step for step in pattern.steps if isinstance(step, Slot) and step.name in ("O", "POST", "S")]
    end = first.end
    while slots and first.circumstances.times and sentence[end].word in _JOINERS:
        while sentence[end].word in _JOINERS and end < len(sentence):
            end += 1
        leading = sentence[end].time  # "…and in 1979 to the Arena"
        start = end + bool(leading)
        start += sentence[start].word in _REPEATED
        names = {slot: found for slot, found in first.names.items() if slot not in (slots[-1].name, "OLD")}
        fresh = Match(start, Circumstances(), names)
        # Either the value alone is said again, or all that followed the verb.
        match = matcher.match(pattern.steps, pattern.predicate, replace(fresh, end=end)) if not leading else None
        match = match or matcher.fill(slots[-1], pattern.predicate, fresh)
        if not match or not (time := leading or sentence[match.end].time):
            return
        end = match.end + (not leading)
        yield replace(match, end=end, circumstances=replace(first.circumstances, times=(time,)))
