"""Marks the claims that are the entries of one dated list, and says whether that gives itself as whole."""

import re
from collections import defaultdict

from msgspec.structs import replace

from erstwhile_extractors.lexicon.words import EVENTS, words_in
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import WHOLE, is_a_part, is_name_like, is_whole, only_divides
from erstwhile_extractors.prose.relations import Relation
from erstwhile_extractors.prose.wording import find_name
from erstwhile_graph.model import Claim, Roster, Stance
from erstwhile_graph.names import WE, name_key

_ATTENDANCE = re.compile(r"(?i)\b(?:absent|apologies|attend\w*|participants|present|regrets|roll call)\b")
_NAMES_THE_WHOLE = re.compile(r"(?i)(?:[\w-]+ ){0,3}(?:members|membership|roster|stack)")
_MEETING_WORDS = EVENTS | {"agm", "board", "committee", "election", "minutes"}
_BETWEEN_ENTRIES = re.compile(r",? (?:and|&) |[,;] ")


def mark_rosters(claims: Claims, read: list[tuple[int, Relation]], outline: list[Passage]) -> None:
    """`read` has the place of each claim among those found, and the relation that it came from."""
    lists: dict[tuple[object, ...], list[tuple[int, Relation]]] = defaultdict(list)
    for place, relation in read:
        if group := _group_of(claims.found[place]):
            is_an_item = relation.passage.block.kind == "item" and not is_whole(relation.last_sentence)
            lists[group, _lead_in(relation.passage) if is_an_item else relation.last_sentence].append((place, relation))
    for entries in lists.values():
        sure = {_entry_of(relation): relation for place, relation in entries if not claims.found[place].is_weak}
        roster = _roster_of(claims, sure, outline) if len(sure) > 1 else None
        for place, _ in entries if roster else ():
            claims.found[place] = replace(claims.found[place], roster=roster)


def _group_of(claim: Claim) -> str | None:
    if claim.stance != Stance.HOLDS or not claim.reference_time or claim.predicate not in ("member_of", "uses"):
        return None
    return name_key(claim.object if claim.predicate == "member_of" else claim.subject)


def _entry_of(relation: Relation) -> str:
    return relation.object if relation.predicate == "uses" else relation.subject


def _may_be_anothers(claims: Claims, entry: Relation) -> bool:
    """Under the heading "Acme", "the board" and "our stack" may be Acme's alone."""
    group = entry.subject if entry.predicate == "uses" else entry.object
    titles = (title for title in claims.note.titles if is_name_like(title) and not only_divides(title))
    setting = entry.passage.setting
    is_of_a_thing = setting.topic not in (None, setting.label) or any(
        _MEETING_WORDS.isdisjoint(words_in(title)) for title in titles
    )
    return name_key(group) in (WE, "board", "committee", "council", "team") and bool(is_of_a_thing)


def _lead_in(item: Passage) -> tuple[object, ...]:
    return id(item.block.parent), item.setting


def _roster_of(claims: Claims, entries: dict[str, Relation], outline: list[Passage]) -> Roster | None:
    """A list of which an entry was not read is no whole one, or it would end that entry."""
    first = next(iter(entries.values()))
    if len({id(relation.passage) for relation in entries.values()}) > 1:
        words = first.passage.setting.label.rpartition(". ")[2]
        count = sum(each.block.kind == "item" and _lead_in(each) == _lead_in(first.passage) for each in outline)
    else:
        words = re.sub(r" ?\([^()]*\)", "", first.last_sentence)
        listed = WHOLE.split(words)[-1]
        count = len(_BETWEEN_ENTRIES.split(listed))
        if not (_ATTENDANCE.search(words) or all(find_name(name, listed) for name in entries)):
            return None  # "Ana and Raj are now on the board"
    is_named = bool(_NAMES_THE_WHOLE.fullmatch(words)) and not is_a_part(words)
    may_be_attendance = is_named and claims.note.kind == NoteKind.MEETING and not is_whole(words)
    if first.passage.setting.attendance or _ATTENDANCE.search(words) or may_be_attendance:
        return Roster.PART
    if is_named or is_whole(words):
        return Roster.WHOLE if len(entries) >= count and not _may_be_anothers(claims, first) else Roster.PART
    return None
