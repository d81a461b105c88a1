"""Everything about one name: its card, its timeline, its topic, and the names that it may be a slip for."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, groupby, islice
from operator import attrgetter, itemgetter

from erstwhile_graph.memories import MEMORY, bare_name
from erstwhile_graph.model import Naming, Stance
from erstwhile_graph.names import ME, MYSELF, WE, name_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.queries.doubt import with_doubt
from erstwhile_graph.queries.facts import contradictions_of, facts_naming, facts_of
from erstwhile_graph.queries.memories import Held, Memories
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.records import Entity, Page, TimelineEntry, Topic
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import LATEST, PlacedExcerpt
from erstwhile_graph.store.codec import decode
from erstwhile_graph.store.job_results import JobResults
from erstwhile_graph.times import MIN_INSTANT, Instant, datetime_of, end_of, start_of

_NOTE = attrgetter("note")
_SUGGESTIONS = 3
_CLOSE_ENOUGH = 72
_NAME_BEGINS, _NAME_ENDS = re.compile(r"(?<![\w.+#])"), re.compile(r"(?![\w+#]|[.-]\d)")
_NAMED_AFTER = 3  # members that give a topic its name
_ON_A_CARD = 10  # members of its topic
_PASSAGES = 3  # of its page, and as many mentions
_TOP_OF_A_PAGE = 40  # excerpts
# Headings, fields and links.
_NO_PROSE = re.compile(r"^(?:- )?#{1,6} .*|^[^:\n]{1,40}::.*|^[\w -]{1,40}:|!?\[\[.*?\]\]")


@dataclass
class Subject:
    """A name that was asked about, with what a view knows of it. Each part is looked up when first used."""

    view: View
    asked: str

    @cached_property
    def entities(self) -> list[str]:
        """The entities that the name stands for. The person that a first name stands for comes first."""
        person = self.view.linker.entity(self.asked, may_be_person=True)
        return sorted(self.view.meant_by(self.asked), key=lambda entity: entity != person)

    @cached_property
    def pages(self) -> list[int]:
        return self.view.claims.pages(self.view.linker.keys_of(self.entities[0]))

    @cached_property
    def own(self) -> list[ResolvedFact]:
        return facts_of(self.view, self.entities)

    @cached_property
    def incoming(self) -> list[ResolvedFact]:
        return [fact for fact in facts_naming(self.view, self.asked) if fact.predicate not in SYMMETRIC]

    @cached_property
    def spoken_for(self) -> set[tuple[int, int]]:
        """The notes and lines that a card need not quote: those of its facts, and those that assert an outdated one."""
        holds = {row: f.holds_at(self.view.as_of) for f in (*self.own, *self.incoming) for row in f.own_rows}
        return {
            (placed.tracked.note, placed.lines[0])
            for row, placed in self.view.claims.placed(holds).items()
            if holds[row] or (placed.tracked.claim.stance == Stance.HOLDS and not placed.tracked.claim.valid_to)
        }

    def adds_to_the_facts(self, found: PlacedExcerpt) -> bool:
        return not any((found.note, line) in self.spoken_for for line in range(found.lines[0], found.lines[1] + 1))

    @cached_property
    def name(self) -> str:
        spellings = (*(fact.subject_name for fact in self.own), *(fact.object_name for fact in self.incoming))
        remembered = (bare_name(held.memory.entity) for held in reversed(self.filed))
        return self.view.linker.display(self.entities[0]) or next(chain(spellings, remembered), self.asked)

    @cached_property
    def memories(self) -> Memories:
        return Memories(self.view)

    @cached_property
    def filed(self) -> list[Held]:
        """The memories that were given as about it, newest first."""
        return self.memories.about({key for entity in self.entities for key in self.view.linker.keys_of(entity)})

    def current(self) -> Iterator[Held]:
        """The memories about it that still count, one by one, since the state of each takes some queries."""
        return (h for h in self.filed if start_of(h.memory.at) <= self.view.as_of and h.state == "current")

    def stands(self, mention: PlacedExcerpt) -> bool:
        return not mention.excerpt.memory or self.memories.state_of(mention.excerpt.memory) == "current"

    @cached_property
    def aliases(self) -> list[str]:
        return self.view.linker.other_names(self.entities[0])

    @cached_property
    def keys(self) -> set[str]:
        return {name_key(name) for name in (self.name, *self.aliases)} - {ME, WE}

    @cached_property
    def mentions(self) -> list[PlacedExcerpt]:
        return list(filter(self.stands, self.naming_it))

    @cached_property
    def naming_it(self) -> list[PlacedExcerpt]:
        # The index ignores punctuation, so `C` would match `C++` without a second look.
        found = self.view.claims.excerpts_with([*self.keys, *([self.name] if self.keys else [])])
        return [placed for placed in found if names_one_of(placed, self.keys)]


def entity(view: View, name: str) -> Entity:
    """The card of a name: what holds of it, what points at it and what is disputed."""
    subject, show = Subject(view, name), Presenter(view)
    pages = subject.pages
    contradictions = contradictions_of(view, subject.entities)
    links = (m for m in subject.naming_it if subject.keys & set(map(name_key, m.excerpt.links)))
    linking = {note for note, own in groupby(sorted(links, key=_NOTE), _NOTE) if any(map(subject.stands, own))}
    linking -= set(pages)
    newest = list(islice(subject.current(), 1))
    found = bool(pages or subject.own or subject.incoming or contradictions or linking or newest)
    recorded = [p.known_from for p in show.fetch(row for fact in subject.own for row in fact.rows).values()]
    recorded += [show.revision_of(note).recorded_at for note in pages]
    recorded += [held.placed.known_from for held in newest]
    dated = [(start_of(m.excerpt.reference_time), m) for m in subject.naming_it if m.excerpt.reference_time]
    dated.sort(key=itemgetter(0), reverse=True)
    mentioned = (m.excerpt.reference_time for at, m in dated if at <= view.as_of and subject.stands(m))
    description = _description(subject) if pages else []
    undated = (m for m in subject.naming_it if not m.excerpt.reference_time and m.note not in pages)
    latest = chain((m for at, m in dated if at <= view.as_of and m not in description), undated if found else ())
    mentions = list(islice((m for m in latest if not m.excerpt.memory and subject.adds_to_the_facts(m)), _PASSAGES))
    own, incoming = ([f for f in facts if f.holds_at(view.as_of)] for facts in (subject.own, subject.incoming))
    show.fetch(row for fact in incoming for row in fact.rows)
    return Entity(
        name=subject.name,
        found=found,
        type=view.linker.page_type(subject.entities[0]),
        aliases=subject.aliases,
        path=show.revision_of(pages[0]).path if pages else None,
        facts=[with_doubt(show, fact) for fact in own],
        incoming=[with_doubt(show, fact) for fact in incoming],
        contradictions=[show.contradiction(found) for found in contradictions],
        backlink_count=len(linking),
        updated_at=datetime_of(max(recorded)) if recorded else None,
        last_mentioned=next(mentioned, None),
        suggestions=[] if found else similar_names(view, name),
        description=list(map(show.mention, description)),
        mentions=list(map(show.mention, mentions)),
        topic=_topic_of(view, subject.entities[0]) if found else None,
    )


def _description(subject: Subject) -> list[PlacedExcerpt]:
    """The first prose of a name's page. Its fields are on the card as facts."""
    view, page = subject.view, subject.pages[0]
    prose = (
        found
        for found in view.claims.excerpts_in(page, _TOP_OF_A_PAGE)
        if re.search(r"\w", _NO_PROSE.sub("", found.excerpt.quote))
        and not ((when := found.excerpt.reference_time) and start_of(when) > view.as_of)
        and subject.adds_to_the_facts(found)
    )
    return list(islice(prose, _PASSAGES))


def topic(view: View, entities: list[str], most: int | None = None) -> Topic | None:
    """A community as a topic with up to `most` members, or None if the notes name fewer than two of them."""
    names = list(islice(filter(None, (_name(view, entity) for entity in entities)), most))
    size = len(entities) if len(names) == most else len(names)
    return Topic(name=", ".join(names[:_NAMED_AFTER]), size=size, members=names) if len(names) > 1 else None


def _topic_of(view: View, entity: str) -> Topic | None:
    """An entity's topic, as the job last found it. The job reads all current notes, so no other view has topics."""
    if view.filter.known_at != LATEST or view.filter.scope is not None:
        return None
    stored = JobResults(view.db).get("topics", view.filter.private)
    members = _by_member(stored.findings).get(entity) if stored and stored.findings else None
    return topic(view, members, _ON_A_CARD) if members else None


@lru_cache(maxsize=2)
def _by_member(findings: bytes) -> dict[str, list[str]]:
    """Every card asks, and the communities hold most names of the vault."""
    return {member: members for members in reversed(decode(findings, list[list[str]])) for member in members}


def _name(view: View, entity: str) -> str | None:
    if name := view.linker.display(entity):
        return name
    for key in dict.fromkeys((entity, *view.linker.keys_of(entity))):  # a tool's main name may be in no note
        spellings = [tracked.claim.subject for tracked in view.claims.about(key) if not tracked.withdrawn_at]
        if spellings := spellings or [t.claim.object for t in view.claims.naming(key) if not t.withdrawn_at]:
            return min(spellings)
    return None


def timeline(
    view: View, name: str, period: tuple[Instant, Instant], limit: int | None, offset: int, newest_first: bool = False
) -> Page[TimelineEntry]:
    """A page of a name's facts and dated mentions, in valid time. `period` includes its start and not its end."""
    subject, show = Subject(view, name), Presenter(view)
    facts = [fact for fact in (*subject.own, *subject.incoming) if _meets(fact.window, period)]
    rows = (row for fact in facts for row in (*fact.rows, *fact.backing))
    quoted = {(placed.tracked.note, placed.lines[0]) for placed in show.fetch(rows).values()}
    entries: list[tuple[Instant, ResolvedFact | PlacedExcerpt]] = [(_place_of(fact), fact) for fact in facts]
    for found in subject.mentions:
        reference_time = found.excerpt.reference_time
        is_quoted = any((found.note, line) in quoted for line in range(found.lines[0], found.lines[1] + 1))
        if reference_time and not is_quoted and _meets((start_of(reference_time), end_of(reference_time)), period):
            entries.append((start_of(reference_time), found))
    entries.sort(key=itemgetter(0))
    shown, total, has_more = window(entries[::-1] if newest_first else entries, limit, offset)
    records = (
        TimelineEntry(kind="fact", when=item.valid_from, fact=with_doubt(show, item), mention=None)
        if isinstance(item, ResolvedFact)
        else TimelineEntry(kind="mention", when=item.excerpt.reference_time, fact=None, mention=show.mention(item))
        for _, item in shown
    )
    return Page(records, total, has_more)


def _meets(stretch: tuple[Instant, Instant], period: tuple[Instant, Instant]) -> bool:
    return stretch[0] < period[1] and max(stretch[1], stretch[0] + 1) > period[0]


def _place_of(fact: ResolvedFact) -> Instant:
    if fact.valid_from:
        return start_of(fact.valid_from)
    return fact.window[0] if fact.window[0] < fact.window[1] else MIN_INSTANT


def name_meant(view: View, name: str) -> str:
    """The name that a slug or a note's path stands for: its last part, unless the whole is a name, as `CI/CD` is."""
    if name_key(name) in MYSELF and view.linker.entity(ME) in view.meant_by(name):
        return ME
    if "/" not in name or is_known(view, name):
        return name
    if (bare := bare_name(name)) != name:
        return bare
    path = name.casefold().removesuffix(".md")
    last = path.rpartition("/")[2]
    pages = view.claims.pages(view.linker.keys_of(view.linker.entity(last)))
    paths = (Presenter(view).revision_of(note).path.rpartition(".")[0] for note in pages)
    return last if name_key(path) in map(name_key, paths) else name


def knowledge_of(view: View, name: str) -> tuple[list[ResolvedFact], list[Held]]:
    """A name's facts of any time in both directions, and the memories that are about it or only mention it."""
    subject = Subject(view, name)
    naming = (subject.memories.with_id(m.excerpt.memory) for m in subject.naming_it if m.excerpt.memory)
    loose = [held for held in naming if held and not held.memory.entity]
    return [*subject.own, *subject.incoming], [*subject.filed, *loose]


def current_memories(view: View, name: str) -> list[Held]:
    """The memories about a name that still count, newest first."""
    return list(Subject(view, name).current())


def notes_about(view: View, name: str) -> set[int]:
    """The notes that are a name's page or mention it."""
    subject = Subject(view, name)
    return {*subject.pages, *(m.note for m in subject.mentions)}


def is_known(view: View, name: str) -> bool:
    """Whether a name has a page or occurs in a claim."""
    key = name_key(name)
    return bool(
        view.claims.about(key) or view.claims.naming(key) or view.linker.display(view.linker.entity(name, True))
    )


def names_one_of(placed: PlacedExcerpt, keys: set[str]) -> bool:
    """Whether an excerpt has one of the keys as a whole name."""
    text = name_key(f". {placed.excerpt.words}")
    for key in keys:  # a pattern made of the keys would take longer to compile than most queries take
        at = -1
        while (at := text.find(key, at + 1)) >= 0:
            if _NAME_BEGINS.match(text, at) and _NAME_ENDS.match(text, at + len(key)):
                return True
    return False


def similar_names(view: View, name: str) -> list[str]:
    """The few known names that this one may be a slip for."""
    keys = {
        *view.claims.keys(),
        *view.claims.keys([Naming.PAGE, Naming.PERSON]),
        *view.claims.keys([Naming.ALIAS], "object"),
        *view.claims.keys([MEMORY], "qualifier"),
    }
    keys.update(view.claims.keys(view.vocabulary.naming_entities, "object"))
    asked = name_key(name)
    close = _closest(asked, sorted(keys - {asked, ""}))
    return list(dict.fromkeys(Subject(view, key).name for key in close))[:_SUGGESTIONS]


def similar_predicates(view: View, words: str) -> list[str] | None:
    """The few predicates that these words may be a slip for, or None if the vault knows the predicate."""
    known = {*view.vocabulary.known, *view.claims.predicates()}
    if view.vocabulary.meant_by(words) & known:
        return None
    choices = {label: name for name in sorted(known) for label in view.vocabulary.labels_of(name)}
    return list(dict.fromkeys(choices[label] for label in _closest(name_key(words), list(choices))))[:_SUGGESTIONS]


def _closest(asked: str, known: list[str]) -> list[str]:
    from rapidfuzz import process

    return [key for key, _, _ in process.extract(asked, known, scorer=_likeness, score_cutoff=_CLOSE_ENOUGH, limit=10)]


def _likeness(asked: str, known: str, **_: object) -> float:
    """A slip of the finger, or a part of the name. A short name inside a long question is neither."""
    from rapidfuzz import fuzz

    part = 0.9 * fuzz.partial_ratio(asked, known) if 3 <= len(asked) < len(known) else 0
    whole_words = 80 if f" {known} " in f" {asked} " and 3 * len(known) >= len(asked) else 0
    return max(fuzz.ratio(asked, known), part if part > 76 else 0, whole_words)
