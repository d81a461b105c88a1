"""Runs the readers of list entries over a note, and writes what they find as claims."""

import re
from collections import defaultdict
from collections.abc import Iterator

from erstwhile_extractors.dates.calendar import Lean
from erstwhile_extractors.dates.mentions import mention_at
from erstwhile_extractors.dates.periods import Period
from erstwhile_extractors.lexicon.words import HEDGES, words_in
from erstwhile_extractors.markdown.blocks import LINE_AS_HEADING
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import Mood, is_name_like
from erstwhile_extractors.prose.confidence import confidence_of
from erstwhile_extractors.prose.lists.entries import ListEntry, ListFact
from erstwhile_extractors.prose.lists.inventories import read_inventory, read_work_log
from erstwhile_extractors.prose.lists.people import read_person, read_position
from erstwhile_extractors.prose.lists.rosters import read_roster
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_graph.ids import content_id
from erstwhile_graph.model import Claim
from erstwhile_graph.predicates import BUILT_IN, Vocabulary

_STEP = r"(?:Phase|Sprint|Milestone|Stage|Epic) \d[\w.]*"
_DONE = r"(?P<state>✅|(?i:completed?|done))"
_MARKED_STEP = re.compile(rf"(?P<name>{_STEP})\b[^✅]*?(?:[(←–—-] *)?(?<![a-z] ){_DONE}[ )✅]*")
_COMPLETED = re.compile(r"[-–— ]*(?P<state>Completed|Finished|Shipped|Cancelled): (?P<name>[^.:;,]{3,50})")
_DUE = re.compile(r"(?P<name>[^():]{3,70}?) \(due(?: on| by)?:? ")


def _read_mark(entry: ListEntry) -> Iterator[ListFact]:
    """Yields the status or the deadline that an entry writes beside a name."""
    plain, note, setting = entry.text.plain, entry.referents.note, entry.passage.setting
    if step := _MARKED_STEP.fullmatch(plain):
        # Every project has its own "Phase 2".
        name = f"{note.name}/{step['name']}"
        yield ListFact(name, "status", "done" if step["state"] == "✅" else step["state"].lower(), "marked as done")
    elif (done := _COMPLETED.fullmatch(plain)) and is_name_like(done["name"]):
        yield ListFact(done["name"], "status", done["state"].lower(), "marked as done")
    elif (due := _DUE.match(plain)) and entry.passage.block.kind == "item" and (date := mention_at(plain, due.end())):
        line = entry.passage.line
        if when := note.read_date(date, line, note.dates_at(setting.reference_time, line, Lean.DEADLINE)):
            yield ListFact(entry.text.cut(0, due.end("name")).name, "due", when, "name (due date)")


_READERS = (read_roster, read_position, read_person, read_inventory, read_work_log, _read_mark)
_READ_ON = ("member_of", "version")  # a list of members may go on to give their titles
_LONGEST = 600  # characters of an entry


def read_lists(referents: Referents, passages: list[Passage]) -> None:
    """Adds the claims of a note's list entries."""
    claims = referents.claims
    by_line: dict[int, list[Claim]] = defaultdict(list)
    for claim in claims.found:
        by_line[claim.lines[0]].append(claim)
    for entry in _entries(referents, passages):
        passage, plain = entry.passage, entry.text.plain
        is_field = any(_settles_its_line(claim, claims.note.vocabulary) for claim in by_line[passage.line])
        if is_field or len(plain) > _LONGEST or passage.block.quoted == "quote":
            continue
        readers = () if passage.setting.mood == Mood.HEDGED else (read_work_log,) if passage.task else _READERS
        facts = [fact for read in readers for fact in read(entry)]
        if facts and "?" not in plain and HEDGES.isdisjoint(words_in(plain)):
            for fact in facts:
                if passage.setting.mood < Mood.PLANNED or fact.predicate == "due":
                    _write(entry, fact, by_line[passage.line])


def _settles_its_line(claim: Claim, vocabulary: Vocabulary) -> bool:
    return claim.extractor == "fields" and claim.predicate not in _READ_ON and claim.predicate in vocabulary.known


def _entries(referents: Referents, passages: list[Passage]) -> Iterator[ListEntry]:
    headings: list[tuple[int, str]] = []
    for passage in passages:
        block = passage.block
        if block.kind == "heading":
            headings = [heading for heading in headings if heading[0] < (block.level or LINE_AS_HEADING)]
        parents, parent = [], block.parent
        while parent:
            parents.append(parent.text.plain.strip(": "))
            parent = parent.parent
        yield ListEntry(passage, (*parents, *(label for _, label in reversed(headings))), referents)
        if block.kind == "heading":
            headings.append((block.level or LINE_AS_HEADING, passage.text.plain.strip(": ")))


def _is_read_better(fact: ListFact, claim: Claim) -> bool:
    """The sentence rules can tell where a title ends and what it is held at begins."""
    is_its_role = claim.predicate == fact.predicate == "role" and claim.subject == fact.subject
    return is_its_role and fact.object.startswith(claim.object)


def _write(entry: ListEntry, fact: ListFact, on_its_line: list[Claim]) -> None:
    claims, passage = entry.referents.claims, entry.passage
    note, line, period = claims.note, passage.line, Period()
    if fact.period:
        period = fact.period.read(note.dates_at(None, line), lambda m, error: note.report_date(m, error, line))
    said = fact.subject, fact.predicate, fact.object
    same = [claim for claim in on_its_line if (claim.subject, claim.predicate, claim.object) == said]
    if period.vague or any(not period.since or claim.valid_from or claim.extractor != "prose" for claim in same):
        return
    if not (same or period.since) and any(_is_read_better(fact, claim) for claim in on_its_line):
        return
    if same:  # the sentence rules found it too, but not its dates
        claims.found[:] = [claim for claim in claims.found if claim not in same]
    claim = Claim(
        subject=fact.subject,
        predicate=fact.predicate,
        object=str(fact.object),
        named=not BUILT_IN[fact.predicate].object.is_literal,
        qualifier=fact.qualifier,
        valid_from=period.since,
        valid_to=period.until,
        statement=content_id(entry.text.plain, fact.period and fact.period.start),
        extractor="prose",
        rule=fact.rule,
        confidence=confidence_of(fact.predicate, fact.rule),
    )
    claims.add(claim, passage.setting, passage.lines, entry.text.plain, is_field=False)
