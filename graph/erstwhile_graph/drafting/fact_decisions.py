"""Drafts the decision that settles a contradiction or rejects a fact, and tries it before anything is written."""

import re
from collections.abc import Iterable
from dataclasses import replace

from erstwhile_graph.decision_lines import Action, DecisionLine, Edge
from erstwhile_graph.drafting.trial import DraftSide, claims_behind, endings_said_with, resolver_with, shown_fact
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError
from erstwhile_graph.model import ASSERTING, Stance, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import SUCCEEDS
from erstwhile_graph.queries.memories import Held, Memories
from erstwhile_graph.queries.view import View
from erstwhile_graph.resolve.results import ContradictionKind, ResolvedContradiction, ResolvedFact, ResolvedSide
from erstwhile_graph.times import When, end_of, runs_backwards, start_of, when_at

SENSIBLE: dict[ContradictionKind, tuple[Action, ...]] = {
    "value": ("keep", "replace", "accept", "reject"),
    "polarity": ("keep", "replace", "reject"),
    "date": ("keep", "accept", "reject"),
    "interval": ("keep", "reject"),
    "stale": ("keep", "replace", "accept", "reject"),
    "cycle": ("keep", "replace", "reject"),
}
_WHY_NOT = {
    "polarity": "A thing cannot both hold and not hold.",
    "date": "There is one value here, with different dates.",
    "interval": "There is one line here, which ends before it starts.",
    "cycle": "Notes cannot all supersede one another.",
}
_DATED = re.compile(r"(.*) (from|until) (\S+)", re.DOTALL)


def draft(view: View, action: Action, target: str, choice: str | int | None, on: When | None, at: When) -> DecisionLine:
    """Drafts a decision on the contradiction or the fact with the id `target`. Raises if it would not work."""
    subjects = view.subjects_that_may_disagree()
    same = [c for entity in subjects for c in view.resolution(entity).contradictions if c.id == target]
    if found := min(same, key=lambda c: c.echo, default=None):
        return _Dispute(view, found).draft(action, choice, on, at)
    everything = view.of_any_confidence()
    held = Memories(view).with_id(target)
    fact = _fact_stated_by(held) if held else shown_fact(view, target) or shown_fact(everything, target)
    if fact is None:
        what = "No fact or open contradiction" if action == "reject" else "No open contradiction"
        remedy = "It may be settled already. Take an id from `contradictions`, or to reject a fact from `facts`."
        raise NotFoundError(f"{what} has the id “{target[:80]}”.", remedy)
    if action != "reject":
        remedy = "Take an id from `contradictions`, or use `reject` if the fact is wrong."
        raise InvalidArgumentError(f"“{target}” is a fact, and `{action}` settles a contradiction.", remedy)
    if choice is not None:
        raise InvalidArgumentError("A fact has no sides to choose from.", "Leave `choice` out.")
    return _rejection(everything, fact, held, at)


def _fact_stated_by(held: Held) -> ResolvedFact:
    memories, memory_id = held.memories, held.memory.id
    stated = {f.id: f for t in held.claims if t.claim.stance in ASSERTING for f in memories.facts_with(t)}
    if len(stated) > 1:
        raise InvalidArgumentError(f"“{memory_id}” states several facts.", f"Name one of {', '.join(stated)}.")
    if not stated:
        message = f"“{memory_id}” was remembered, and gives no fact to decide on."
        raise InvalidArgumentError(message, "Use `forget` if `recall` still shows it.")
    return next(iter(stated.values()))


def _rejection(view: View, fact: ResolvedFact, held: Held | None, at: When) -> DecisionLine:
    """With `held`, it is that memory that is rejected, and other lines for the fact still count."""
    own = [tracked for tracked in claims_behind(view, fact) if tracked.claim.object]
    successions = [
        p.tracked for p in view.claims.placed(fact.own_rows).values() if p.tracked.claim.predicate == SUCCEEDS
    ]
    if successions and not own:
        return _rejection_elsewhere(view, successions, at)
    if held:
        rows = {tracked.row for tracked in held.claims}
        own = [tracked for tracked in own if tracked.row in rows]
    several = view.vocabulary.named(fact.predicate).many
    side = DraftSide(fact.object_name, own + ([] if several else endings_said_with(view, fact.subject, own)))
    keeps_memory = held is None and side.rests_on_remembered_text
    decision = DecisionLine(
        at, "reject", fact.subject_name, fact.predicate, others=(side.party,), keeps_memory=keeps_memory
    )
    after = resolver_with(decision, view.claims, with_weak=True).resolve(fact.subject)
    if not own or any(other.object == fact.object and side.rows.intersection(other.rows) for other in after.facts):
        message = "A later fact is said in the same words, and a decision could not tell the two apart."
        raise InvalidArgumentError(message, "Nothing was written. Reject the later one, or leave both.")
    return decision


def _rejection_elsewhere(view: View, claims: list[TrackedClaim], at: When) -> DecisionLine:
    """Rejects what another subject's line says, since that is what ended or began a fact of this one."""
    subject, claim = view.linker.subject_of(claims[0]), claims[0].claim
    side = DraftSide(claim.object, [each for each in claims if view.linker.subject_of(each) == subject])
    return DecisionLine(
        at, "reject", view.linker.display(subject) or claim.subject, claim.predicate, others=(side.party,)
    )


class _Dispute:
    def __init__(self, view: View, found: ResolvedContradiction) -> None:
        self.view, self.found, self.kind = view, found, found.kind
        self.entity, self.name = found.subject, found.subject_name
        self.facts = {fact.id: fact for fact in view.resolution(found.subject).facts}
        self.sides = [self._side(side) for side in found.sides]

    def draft(self, action: Action, choice: str | int | None, on: When | None, at: When) -> DecisionLine:
        sensible: Iterable[str] = SENSIBLE[self.kind]
        why_not = _WHY_NOT.get(self.kind)
        if action == "accept" and self.kind != "date" and any(map(_only_ends, self.sides)):
            sensible, why_not = ("keep", "replace", "reject"), _WHY_NOT["polarity"]
        elsewhere = [t for side in self.sides for t in side.claims if self._is_anothers(t)]
        if elsewhere:
            sensible, why_not = ("keep", "reject"), "One of its lines is about someone else."
        if action not in sensible:
            message = f"`{action}` makes no sense for this `{self.kind}` contradiction. {why_not}"
            raise InvalidArgumentError(message, f"Use {' or '.join(f'`{other}`' for other in sensible)}.")
        chosen, others = self._parts(action, choice)
        if overruled := [t for side in others for t in side.claims if t in elsewhere]:
            return _rejection_elsewhere(self.view, overruled, at)
        if on:
            _check_handover(chosen, others, on)
            if self.kind == "stale" and chosen[0].rows & set(self.found.sides[0].rows):
                _check_return(self.sides[0], on)
        winners, losers = (tuple(side.party for side in sides) for sides in (chosen, others))
        keeps_memory = action != "replace" and any(side.rests_on_remembered_text for side in others)
        decision = DecisionLine(
            at, action, self.name, self.found.predicate, winners, losers, on, keeps_memory=keeps_memory
        )
        after = resolver_with(decision, self.view.claims).resolve(self.entity)
        if any(self._is_the_same(other, chosen + others) for other in after.contradictions):
            message = f"The notes would still disagree in the same way after this `{action}`, so nothing was written."
            raise InvalidArgumentError(message, "Try another date or action, or mend one of the lines.")
        # A decision on dates or on links does not vouch for the present.
        now = [f for f in after.facts if f.holds_at(self.view.as_of) and self.kind in ("value", "polarity", "stale")]
        current = [not _only_ends(side) and any(side.rows.intersection(f.rows) for f in now) for side in chosen]
        winners = tuple(party._replace(current=holds) for party, holds in zip(winners, current, strict=True))
        return decision._replace(chosen=winners)

    def _is_anothers(self, tracked: TrackedClaim) -> bool:
        """Whether it names a successor, or another entry of a list."""
        is_of_a_slot = tracked.claim.predicate in ("member_of", "role", SUCCEEDS)
        return is_of_a_slot and self.view.linker.subject_of(tracked) != self.entity

    def _side(self, side: ResolvedSide) -> DraftSide:
        claims = [placed.tracked for placed in self.view.claims.placed(side.rows).values()]
        fact = self.facts.get(side.fact_id or "")
        if self.kind in ("date", "interval") and (dated := _DATED.fullmatch(side.says)):
            edge: Edge = "from" if dated[2] == "from" else "until"
            return DraftSide(dated[1], claims, fact, edge, When(dated[3]))
        return DraftSide(side.says, claims, fact)

    def _parts(self, action: Action, choice: str | int | None) -> tuple[list[DraftSide], list[DraftSide]]:
        """The sides that the decision chooses, and those that it overrules."""
        if action == "accept":
            if choice is not None:
                raise InvalidArgumentError("`accept` takes every side.", "Leave `choice` out.")
            return [self._with_its_past(self.sides[0]), *self.sides[1:]], []
        if action == "reject" and self.kind == "interval":
            return [], [replace(self.sides[0], edge=None, when=None)]
        place = self._place_of(choice, action)
        side, rivals = self.sides[place], self.found.sides[place].rivals or range(len(self.sides))
        others = [self.sides[other] for other in rivals if other != place]
        if self.kind == "cycle":
            return self._parts_of_loop(action, side)
        if action == "reject":
            return [], [self._with_endings(replace(side, edge=None, when=None))]
        if self.kind == "date":
            return [side], [other for other in others if other.edge == side.edge]
        if self.kind == "stale" and place:
            return self.sides[1:], [self._until_it_ended(self.sides[0]) if action == "keep" else self.sides[0]]
        if self.kind == "stale" and action == "replace":  # the page's value came back
            return [side], [other for other in others if other.fact] or others
        if self.kind == "stale":
            side = replace(self._with_its_past(side), current=True)
        if action == "keep" and self.kind == "value" and side.fact is None:
            return [side], [_against_objection(side, others[0])]
        return [side], [self._with_endings(other) for other in others] if action == "keep" else others

    def _parts_of_loop(self, action: Action, side: DraftSide) -> tuple[list[DraftSide], list[DraftSide]]:
        """A link that is kept leads to the note that stands, so the links that leave that note go."""
        linker, link = self.view.linker, side.claims[0]

        def links(subject: str, to: str | None) -> list[DraftSide]:
            leaving = (other for other in self.sides if linker.subject_of(other.claims[0]) == subject)
            return list({s.party: s for s in leaving if to in (None, linker.object_of(s.claims[0]))}.values())

        same = links(linker.subject_of(link), linker.object_of(link))
        self.entity = linker.subject_of(link) if action == "reject" else linker.object_of(link)
        self.name = linker.display(self.entity) or (link.claim.subject if action == "reject" else link.claim.object)
        return ([], same) if action == "reject" else (same, links(self.entity, None))

    def _with_its_past(self, side: DraftSide) -> DraftSide:
        """If a stale page is right, its value never ended. This upholds the earlier lines for it, and rejects none."""
        if self.kind != "stale" or side.fact is None:
            return side
        earlier = [t for t in claims_behind(self.view, side.fact) if t.claim.stance in ASSERTING]
        return replace(side, claims=side.claims + earlier)

    def _until_it_ended(self, stale: DraftSide) -> DraftSide:
        assert stale.fact is not None, "only a fact's line goes stale"
        return replace(stale, edge="until", when=_end_of(stale.fact))

    def _with_endings(self, side: DraftSide) -> DraftSide:
        if side.edge or self.view.vocabulary.named(self.found.predicate).many:
            return side
        return replace(side, claims=side.claims + endings_said_with(self.view, self.entity, side.claims))

    def _place_of(self, choice: str | int | None, action: Action) -> int:
        sides = self.found.sides
        text = "" if choice is None else str(choice)
        numbered = [int(text) - 1] if re.fullmatch(r"[0-9]{1,9}", text) and 0 < int(text) <= len(sides) else []
        named = [i for i, side in enumerate(sides) if name_key(text) in (name_key(side.says), side.fact_id)]
        places = numbered if isinstance(choice, int) else named + numbered
        if len({(sides[place].says, sides[place].fact_id) for place in places}) == 1:
            return places[0]
        listed = ", ".join(f"{number} “{side.says[:80]}”" for number, side in enumerate(sides[:10], 1))
        if choice is None:
            message = f"`{action}` needs a side as its `choice`."
        else:
            fault = "could be more than one side" if places else "is no side"
            message = f"“{text[:80]}” {fault} of this contradiction."
        raise InvalidArgumentError(message, f"Give the number, the words or the fact id of one: {listed}.")

    def _is_the_same(self, found: ResolvedContradiction, decided: list[DraftSide]) -> bool:
        rows = set().union(*(side.rows for side in decided))
        edges = {side.edge for side in decided}  # the starts may be settled while the ends are not
        sides = (side for side in found.sides if self.kind != "date" or edges & {None, side.says.split()[-2]})
        return found.kind == self.kind and sum(bool(rows.intersection(side.rows)) for side in sides) > 1


def _only_ends(side: DraftSide) -> bool:
    return all(tracked.claim.stance not in ASSERTING for tracked in side.claims)


def _against_objection(objection: DraftSide, side: DraftSide) -> DraftSide:
    """To grant that a value ended, or does not, is not to say that it never held."""
    claim = objection.claims[0].claim
    if claim.stance == Stance.STAYS and side.fact:
        return replace(side, claims=[t for t in side.claims if t.claim.stance == Stance.ENDED])
    if claim.stance in (Stance.NEVER, Stance.CALLED_OFF):
        return side
    until = claim.valid_to or claim.reference_time or when_at(objection.claims[0].written_at)
    return replace(side, edge="until", when=until)


def _check_return(stale: DraftSide, on: When) -> None:
    if stale.fact and end_of(on) <= stale.fact.window[1]:
        message = f"“{stale.says}” held until {_end_of(stale.fact)}, so it cannot have come back on {on}."
        raise InvalidArgumentError(message, "Give a later date, or use `keep` if it never ended.")


def _end_of(fact: ResolvedFact) -> When:
    return fact.valid_to or when_at(fact.window[1])


def _check_handover(new: list[DraftSide], old: list[DraftSide], on: When) -> None:
    for side in old:
        start = side.fact.valid_from if side.fact and side.fact.start_stated else None
        if start and start_of(on) <= start_of(start):
            message = f"“{side.says}” began on {start}, so it cannot have been replaced on {on}."
            raise InvalidArgumentError(message, "Give a later date, or use `keep` if it never held.")
    for side in new:
        ends = (t.claim.valid_to for t in side.claims if t.claim.stance == Stance.HOLDS)
        if end := next((end for end in ends if end and runs_backwards(on, end)), None):
            message = f"“{side.says}” ended on {end}, so it cannot have begun on {on}."
            raise InvalidArgumentError(message, "Give an earlier date.")
