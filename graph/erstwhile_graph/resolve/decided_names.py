"""The links between names, as a person's decisions leave them."""

from functools import cache, lru_cache

from erstwhile_graph.decision_lines import APART, DECISION_PREDICATES, MERGED, SETTLED
from erstwhile_graph.model import NameLink, Naming
from erstwhile_graph.names import name_key
from erstwhile_graph.namesakes import KEPT_NAMES, tails_of
from erstwhile_graph.resolve.source import ClaimSource


class DecidedNames:
    """The name links of a view, with the decisions to merge or separate names applied."""

    def __init__(self, source: ClaimSource) -> None:
        self.source = source
        self._written = lru_cache(KEPT_NAMES)(source.links_touching)
        self.is_claimed = cache(self._is_claimed)

    def links_touching(self, key: str) -> list[NameLink]:
        if not (written := self._written(key)):
            return []
        links = [link for link in written if link.kind != MERGED or self.can_merge(link.subject, link.object)]
        if not (strangers := self._strangers(key)):
            return links
        kept = []
        for link in links:
            if link.kind in (APART, Naming.PAGE) or link.other_than(key) not in strangers:
                kept.append(link)
            elif link.kind == Naming.PERSON and name_key(link.subject) == key:
                kept.append(link._replace(object=link.subject))  # still a person, though not by that first name
        return kept

    def can_merge(self, name: str, into: str) -> bool:
        """Whether the notes in view know both names. A decision alone must not reveal a private name."""
        return self.is_claimed(name_key(into)) and self.is_known(name)

    def is_known(self, name: str) -> bool:
        return self.is_claimed(name_key(name)) or bool(self.source.excerpts_with([name]))

    def has_decision_on_facts(self, key: str) -> bool:
        return any(link.kind == SETTLED for link in self._written(key))

    def _is_claimed(self, key: str) -> bool:
        is_linked = any(link.kind not in (*DECISION_PREDICATES, Naming.SHORT) for link in self._written(key))
        is_a_path = any(link.folder for name in tails_of(key) for link in self._written(name))
        return is_linked or is_a_path or bool(self.source.about(key) or self.source.naming(key))

    def _strangers(self, key: str) -> set[str]:
        """The names that it is kept apart from, also where the page of either has been renamed since."""
        formers = {name_key(link.object) for link in self._written(key) if link.kind == Naming.FORMER}
        parted = {link.other_than(own) for own in {key, *formers} for link in self._written(own) if link.kind == APART}
        renames = (link for other in parted for link in self._written(other) if link.kind == Naming.FORMER)
        return (parted | {name_key(link.subject) for link in renames}) - {key}
