"""An entity's facts of all times as bars, a lane for each predicate, and its dated mentions."""

from collections import defaultdict
from typing import Literal

from msgspec import Struct

from erstwhile_graph.explore.outline import Surroundings
from erstwhile_graph.queries.entities import name_meant, similar_names
from erstwhile_graph.queries.facts import contradictions_of, joins
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records import Source
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import PlacedExcerpt
from erstwhile_graph.times import MAX_INSTANT, MIN_INSTANT, Instant, When, day_of, end_of, is_coarse, start_of


class End(Struct):
    """One end of a bar, between `earliest` and `latest`. Like all times to draw, they are in milliseconds."""

    kind: Literal["exact", "coarse", "unknown", "open"]
    when: When | None = None  # of an unknown start, when a note first said so
    earliest: int | None = None
    latest: int | None = None


class Bar(Struct):
    """One fact, drawn over its valid interval."""

    id: str
    label: str
    qualifier: str
    start: End
    end: End
    holds: bool
    disputed: bool
    superseded: bool
    is_name: bool


class Lane(Struct):
    """The bars of one predicate in one direction."""

    predicate: str
    incoming: bool
    bars: list[Bar]
    left_out: int


class Chart(Struct, kw_only=True):
    """All that an entity's timeline page shows."""

    name: str
    found: bool
    suggestions: list[str]
    type: str | None
    aliases: list[str]
    path: str | None
    as_of: int
    lanes: list[Lane]
    unread: int  # names that point here, and have no bar
    contradictions: int
    mentions: list[Source]  # the latest up to `as_of`
    earlier_mentions: int
    later_mentions: int
    mention_days: list[str]


def chart(view: View, name: str, most: int, most_mentions: int) -> Chart:
    """The timeline of a name, with up to `most` bars in each lane."""
    around, show = Surroundings(view, name_meant(view, name), most), Presenter(view)
    lanes = [*_lanes(view, around.own, False, most), *_lanes(view, around.incoming, True, most)]
    dated = [(m.excerpt.reference_time, m) for m in around.mentions if m.excerpt.reference_time]
    so_far: list[PlacedExcerpt] = [m for reference_time, m in dated if start_of(reference_time) <= view.as_of]
    disputes = contradictions_of(view, around.entities)
    found = bool(lanes or around.pages or around.mentions or disputes or around.unread)
    return Chart(
        name=around.name,
        found=found,
        suggestions=[] if found else similar_names(view, name),
        type=view.linker.page_type(around.entities[0]),
        aliases=around.aliases,
        path=show.revision_of(around.pages[0]).path if around.pages else None,
        as_of=view.as_of // 1000,
        lanes=lanes,
        unread=around.unread,
        contradictions=len(disputes),
        mentions=[show.mention(m) for m in reversed(so_far[-most_mentions:])],
        earlier_mentions=max(0, len(so_far) - most_mentions),
        later_mentions=len(dated) - len(so_far),
        mention_days=sorted({day_of(reference_time).isoformat() for reference_time, _ in dated}),
    )


def _lanes(view: View, facts: list[ResolvedFact], incoming: bool, most: int) -> list[Lane]:
    by_predicate = defaultdict(list)
    for fact in facts:
        by_predicate[fact.predicate].append(fact)
    lanes = []
    for predicate, all_ in sorted(by_predicate.items()):
        # What holds at the chosen time is the last to be left out.
        kept = sorted(all_, key=lambda fact: (not fact.holds_at(view.as_of), -fact.window[1]))[:most]
        kept.sort(key=lambda fact: (_beginning(fact), fact.window[1], fact.subject_name, fact.object_name))
        lanes.append(Lane(predicate, incoming, [_bar(view, fact, incoming) for fact in kept], len(all_) - len(kept)))
    return lanes


def _beginning(fact: ResolvedFact) -> Instant:
    return start_of(fact.valid_from) if fact.valid_from and fact.start_stated else fact.window[0]


def _bar(view: View, fact: ResolvedFact, incoming: bool) -> Bar:
    if fact.valid_from and fact.start_stated:
        start = _stated(fact.valid_from)
    else:
        start = _unknown(fact.window[0], fact.valid_from)
    if fact.valid_to:
        end = _stated(fact.valid_to)
    else:
        end = End("open") if fact.window[0] < fact.window[1] == MAX_INSTANT else _unknown(fact.window[1], None)
    return Bar(
        id=fact.id,
        label=fact.subject_name if incoming else fact.object_name,
        qualifier=fact.qualifier,
        start=start,
        end=end,
        holds=fact.holds_at(view.as_of),
        disputed=fact.is_disputed_at(view.as_of),
        superseded=bool(fact.superseded_by),
        is_name=incoming or joins(view, fact),
    )


def _stated(when: When) -> End:
    first = start_of(when) // 1000
    return End("coarse", when, first, end_of(when) // 1000) if is_coarse(when) else End("exact", when, first, first)


def _unknown(edge: Instant, when: When | None) -> End:
    at = edge // 1000 if MIN_INSTANT < edge < MAX_INSTANT else None
    return End("unknown", when, at, start_of(when) // 1000 if when else at)
