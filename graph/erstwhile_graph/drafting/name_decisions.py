"""Drafts the decision that two names are one thing, or two."""

from erstwhile_graph.decision_lines import DecisionLine
from erstwhile_graph.drafting.trial import resolver_with
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError
from erstwhile_graph.link import Linker
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.entities import similar_names
from erstwhile_graph.queries.view import View
from erstwhile_graph.times import When


def draft_merge(view: View, name: str, into: str, at: When) -> DecisionLine:
    """Drafts the decision that `name` is another name of `into`. Raises if it would not join them."""
    linker, name, into = view.linker, _as_written(view, name), _as_written(view, into)
    if linker.entity(name) == linker.entity(into):
        raise InvalidArgumentError(f"“{name}” and “{into}” are one already.", "See `entity` for its names.")
    if not view.resolver.names.can_merge(name, into):
        message = f"“{into}” is only mentioned: it has no page and no fact."
        raise InvalidArgumentError(message, "Merge the other way round, or give it a page first.")
    # Whole entities are merged, so the line outlives an alias.
    name, into = (linker.display(linker.entity(each)) or each for each in (name, into))
    decision = DecisionLine(at, "merge", name, name=into)
    after = resolver_with(decision, view.claims).linker
    if linker.kept_apart(linker.entity(name), linker.entity(into)) or after.entity(name) != after.entity(into):
        message = f"An earlier decision keeps “{name}” and “{into}” apart."
        raise InvalidArgumentError(message, "Delete its line from the note of decisions first.")
    return decision


def draft_separation(view: View, name: str, other: str, at: When) -> DecisionLine:
    """Drafts the decision that two names are different entities. Raises if it would not part them."""
    linker, name, other = view.linker, _as_written(view, name), _as_written(view, other)
    if name_key(name) == name_key(other):
        message = f"“{name}” and “{other}” are one spelling, so no line shows which of the two it means."
        raise InvalidArgumentError(message, "Give one of them another name in the notes.")
    if not _are_one(linker, name, other) and linker.kept_apart(linker.entity(name), linker.entity(other)):
        raise InvalidArgumentError(f"“{name}” and “{other}” are kept apart already.", "Nothing more is needed.")
    decision = DecisionLine(at, "separate", name, name=other)
    if _are_one(resolver_with(decision, view.claims).linker, name, other):
        entity = linker.entity(name, may_be_person=True)
        names = {linker.display(entity) or entity, *linker.other_names(entity)} - {name, other}
        listed = ", ".join(f"“{each}”" for each in sorted(names)[:5])
        message = f"“{name}” and “{other}” are joined through another name: {listed}."
        raise InvalidArgumentError(message, "Separate one of them from that name instead.")
    return decision


def _are_one(linker: Linker, name: str, other: str) -> bool:
    return any(linker.entity(name, person) == linker.entity(other, person) for person in (False, True))


def _as_written(view: View, name: str) -> str:
    """The name that stays is shown as the line spells it, so the line takes the notes' spelling."""
    if not view.resolver.names.is_known(name):
        close = " or ".join(f"“{other}”" for other in similar_names(view, name))
        raise NotFoundError(f"No note has the name “{name[:200]}”.", f"Did you mean {close}?" if close else "Check it.")
    key = name_key(name)
    if view.linker.entity(name) == key and (shown := view.linker.display(key)):
        return shown
    claims = (tracked.claim for tracked in (*view.claims.about(key), *view.claims.naming(key)))
    return min((each for c in claims for each in (c.subject, c.object) if name_key(each) == key), default=name)
