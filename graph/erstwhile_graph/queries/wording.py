"""Meets a query's words halfway: an office is asked for in several ways, and a predicate by a word that is near it."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace

from erstwhile_graph.gazetteer.lookup import Title, names_of_title, title_of
from erstwhile_graph.names import WE, name_key, snake_case
from erstwhile_graph.predicates import Vocabulary
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ResolvedFact

_FILLERS = {"a", "are", "at", "by", "current", "currently", "does", "for", "has", "in", "is", "its", "now", "of", "on"}
_FILLERS |= {"the", "to", "what", "where", "which", "who"}
_OF_ANOTHER_TIME = {"ex", "form", "futur", "last", "next", "old", "original", "past", "plann", "previou", "propos"}
_SHORTEST_STEM = 3
_ENDINGS = ("ing", "ers", "er", "ed", "es", "s", "e")


def nearest_predicates(words: str, own: Collection[str], vocabulary: Vocabulary) -> set[str]:
    """Of a subject's predicates, those whose name ends in these words: "hosted where" finds `runs_on`.

    Any other word may turn the sense, as in "deputy lead" or `former_address`, so then there is no match.
    """
    wanted = _stems(snake_case(words))
    spare: dict[str, int] = {}
    for name in own if wanted else ():
        labels = map(_stems, (*vocabulary.labels_of(name), *vocabulary.named(name).phrases.split()))
        near = (label for label in labels if label[-len(wanted) :] == wanted and _OF_ANOTHER_TIME.isdisjoint(label))
        if (fewest := min(map(len, near), default=None)) is not None:
            spare[name] = fewest
    return {name for name, count in spare.items() if count == min(spare.values())}


def _stems(label: str) -> list[str]:
    return [_stem(word) for word in label.split("_") if word and word not in _FILLERS]


def _stem(word: str) -> str:
    stems = (word.removesuffix(ending) for ending in _ENDINGS if word.endswith(ending))
    return next((stem for stem in stems if len(stem) >= _SHORTEST_STEM), word)


def held_in(view: View, roles: Iterable[ResolvedFact], bodies: Collection[str]) -> list[ResolvedFact]:
    """The roles in one of these bodies. One that names no body is the vault's own organisation's, or its board's."""
    is_ours = any(view.linker.entity(name) in bodies for name in (WE, "board"))
    return [role for role in roles if (view.linker.entity(role.qualifier) in bodies if role.qualifier else is_ours)]


def offices_in_fields(view: View, title: Title) -> list[ResolvedFact]:
    """The facts from a body's fields, such as `treasurer: Ana`, turned round into their holders' roles."""
    names = {snake_case(name) for name in names_of_title(title.key)}
    found = []
    for body in view.entities_for(
        [*view.claims.keys(names), *(view.claims.led_by_office(title.key) if title.leads else ())]
    ):
        for fact in view.resolution(body).facts:
            if fact.predicate in names or (fact.predicate == "led_by" and title_of(fact.qualifier) == title):
                held = replace(fact, subject=fact.object, subject_name=fact.object_name, qualifier=fact.subject_name)
                name = fact.qualifier or fact.predicate.replace("_", " ")
                found.append(replace(held, predicate="role", object=name_key(name), object_name=name, named=False))
    return found
