"""Shapes what `search` finds as the results of MEMORY_VERBS v1."""

from collections.abc import Iterable, Iterator

from erstwhile.operations.memory.presenting import Recaller, sentence_of, was_forgotten
from erstwhile.operations.memory.records import RecalledPassage
from erstwhile.operations.memory.selection import page_slug
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.memories import Held
from erstwhile_graph.records import Hit

_LONGEST_CHUNK = 600


def passages_of(
    recaller: Recaller, query: str, hits: Iterable[Hit], include_expired: bool = False
) -> Iterator[tuple[RecalledPassage, Hit, Held | None]]:
    """Each with the memory that it is, if it is one."""
    view, asked = recaller.view, name_key(query)
    for hit in hits:
        held = recaller.memories.in_file(hit.path, hit.lines[0])
        if not include_expired and (held.state != "current" if held else _is_forgotten(hit)):
            continue
        is_title = not held and name_key(hit.title) == asked
        is_alias = not (held or is_title) and view.linker.entity(hit.title) == view.linker.entity(query)
        by_words = hit.matched == "words"
        text = held.memory.text if held else hit.text
        passage = RecalledPassage(
            slug=page_slug(hit.path),
            title=hit.title or None,
            chunk=shortened(text, _LONGEST_CHUNK),
            evidence="exact_title_match"
            if is_title
            else "alias_hit"
            if is_alias
            else "keyword_exact"
            if by_words
            else "weak_semantic",
            create_safety="exists" if is_title or is_alias else "probable" if by_words else "unknown",
            provenance=page_slug(hit.path),
            path=hit.path,
            lines=hit.lines,
            heading=hit.heading,
            date=hit.date,
            outdated=hit.outdated or bool(held and (held.is_outdated or held.state != "current")),
            replaced_by=_what_holds_instead(hit),
            fact_id=held.memory.id if held else None,
        )
        yield passage, hit, held


def _what_holds_instead(hit: Hit) -> tuple[str, ...]:
    """These have no dates, so a successor that is over too would read as true."""
    stated = [sentence_of(fact) for fact in hit.replaced_by if fact.state != "ended"]
    remembered = [shortened(hit.replaced_by_memory.text, _LONGEST_CHUNK)] if hit.replaced_by_memory else []
    return tuple(stated or remembered)


def _is_forgotten(hit: Hit) -> bool:
    """Only a block of one sentence goes with its facts, since a longer one may say more than the rules read."""
    is_short = "\n" not in hit.text.strip() and ". " not in hit.text.strip()
    return is_short and bool(hit.facts) and not hit.replaced_by_memory and all(map(was_forgotten, hit.facts))
