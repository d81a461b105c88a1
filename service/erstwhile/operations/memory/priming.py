"""A bundle for one task: the current facts that bear on it, then passages that add to them, and nothing twice."""

import re
from collections.abc import Iterable
from itertools import chain, islice, zip_longest

from erstwhile.operations.memory.recaller import Recaller, passages_of
from erstwhile.operations.memory.records import RecalledFact, RecalledPassage
from erstwhile.operations.memory.selection import Budget, Selection
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, words_in
from erstwhile_graph.drafting.forgetting import fact_with_id
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.queries.entities import is_known
from erstwhile_graph.queries.memories import Held, with_updates
from erstwhile_graph.records import Hit
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.search.scoring import Question
from erstwhile_graph.store.log import digest_of

DEFAULT_BUDGET = 4000
_LONGEST_NAME, _MOST_WORDS, _MOST_NAMES, _MOST_OF_ONE = 5, 200, 8, 200
_WRITER = {"i": ME, "my": ME, "me": ME, "we": WE, "our": WE}


def prime(
    selection: Selection, task: str, names: list[str], hits: Iterable[Hit], given: set[str], limit: int, budget: Budget
) -> tuple[list[RecalledFact], list[RecalledPassage]]:
    """Chooses the facts and passages for a task. It leaves out those whose digest is in `given`."""
    recaller, asked = selection.recaller, set(words_in(task)) - FUNCTION_WORDS
    names = [*names, *_names_in(recaller, task)][:_MOST_NAMES]
    with_outdated = passages_of(recaller, task, hits, include_expired=True)  # those lead to what replaced them
    found = [each for each in with_outdated if _bears_on(each[1], task, names)]

    def relevant_first(name: str) -> list[Held | ResolvedFact]:
        own = islice(selection.about(name), _MOST_OF_ONE)
        return sorted(own, key=lambda item: -len(asked.intersection(words_in(recaller.without_doubt(item).fact))))

    # An outdated passage is left out, and what replaced it stands in its place.
    stated = (fact_with_id(recaller.view, fact.id) for _, hit, _ in found for fact in (*hit.facts, *hit.replaced_by))
    current = [fact for fact in stated if fact]
    newer = (recaller.memories.with_id(hit.replaced_by_memory.fact_id) for _, hit, _ in found if hit.replaced_by_memory)
    remembered = filter(None, chain((held for _, _, held in found), newer))
    behind = [*remembered, *(held for fact in current for held in recaller.memories.behind(fact))]
    items: list[Held | ResolvedFact] = [*behind, *current]
    in_turns = filter(None, chain(*zip_longest(*map(relevant_first, names), filter(selection.shows, items))))
    with_newer = (each for item in in_turns for each in (item.with_later if isinstance(item, Held) else [item]))
    pinned = with_updates(recaller.memories.pinned)  # a session gets these each time: its context may have been cut
    once = {digest_for(recaller.without_doubt(item)): item for item in (*pinned, *with_newer)}
    fresh = [item for digest, item in once.items() if item in pinned or digest not in given]
    facts = budget.fitting(list(map(recaller.recalled, fresh[: max(limit, len(pinned))])))
    adding = (passage for passage, hit, held in found if not (held or passage.outdated or _adds_nothing(hit)))
    passages = [p for digest, p in {digest_for(p): p for p in adding}.items() if digest not in given][:limit]
    return facts, budget.fitting(passages)


def digest_for(item: RecalledFact | RecalledPassage) -> str:
    """A hash of an item's words, by which a session knows that it has had them."""
    text = f"{item.entity_slug} {item.fact}" if isinstance(item, RecalledFact) else item.chunk.lstrip("-*+ ")
    return digest_of(" ".join(text.casefold().split()))


def _bears_on(hit: Hit, task: str, names: list[str]) -> bool:
    """Whether a hit is relevant to the task. One shared word that is no name is only chance."""
    text, asked = f"{hit.title} {hit.text}", set(Question.of(task).terms)
    is_named = any(f" {name_key(name)} " in f" {' '.join(words_in(text))} " for name in names if name not in (ME, WE))
    return hit.matched != "words" or is_named or len(asked.intersection(Question.of(text).terms)) >= min(2, len(asked))


def _adds_nothing(hit: Hit) -> bool:
    """Whether its note's title and the facts that it states leave hardly a word of it unsaid."""
    said = " ".join(f"{fact.subject} {fact.predicate.replace('_', ' ')} {fact.object}" for fact in hit.facts)
    rest = set(words_in(hit.text)) - set(words_in(f"{hit.title} {said}")) - FUNCTION_WORDS
    return len(rest) <= len(hit.facts) + 1


def _names_in(recaller: Recaller, task: str) -> list[str]:
    """The known names in a task, from left to right, each as long as possible."""
    words = [re.sub(r"^[\W_]+|(?:['’]s)?[^\w+#]*$", "", word) for word in task.split()[:_MOST_WORDS]]
    names, start = [], 0
    while start < len(words):
        spans = (" ".join(words[start:end]) for end in range(min(start + _LONGEST_NAME, len(words)), start, -1))
        name = next((span for span in spans if _is_a_name(recaller, span)), "")
        names.append(name or _WRITER.get(words[start].casefold(), ""))
        start += name.count(" ") + 1
    return list(dict.fromkeys(filter(None, names)))


def _is_a_name(recaller: Recaller, words: str) -> bool:
    if not set(words_in(words)) - FUNCTION_WORDS:
        return False
    return is_known(recaller.view, words) or bool(recaller.memories.about([name_key(words)]))
