"""Finds the claims that a decision cites, and amends them. The sweep then treats those like any others."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice, product

from msgspec.structs import replace

from erstwhile_graph.decision_lines import SETTLED, DecisionLine, Party, decision_in
from erstwhile_graph.ids import claim_id
from erstwhile_graph.link import Linker
from erstwhile_graph.model import Authority, Claim, Stance, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import SYMMETRIC
from erstwhile_graph.resolve.decided_names import DecidedNames
from erstwhile_graph.times import DAY, MAX_INSTANT, Instant, When, runs_backwards, start_of
from erstwhile_graph.track import GRACE

DECIDED_AT_EITHER_END = (*SYMMETRIC, "replaced_by")
_MOST_SPELLINGS = 2000  # of one claim, with each name of its subject, its value and its qualifier


@dataclass(frozen=True, eq=False)
class Case:
    """A decision, with those of its cited claims that are in view."""

    row: int
    decision: DecisionLine
    claims: dict[Party, list[TrackedClaim]]
    order: tuple[Instant, Instant, int, str]  # a line gives its time to the second, and several may share one

    @cached_property
    def chosen(self) -> list[TrackedClaim]:
        return [tracked for party in self.decision.chosen for tracked in self.claims[party]]

    @property
    def is_whole(self) -> bool:
        """Whether each of its sides has a claim in view."""
        return all(self.claims.values())

    @property
    def is_idle(self) -> bool:
        """Whether it changes nothing, because what it is about is not in view."""
        if self.decision.action == "accept":
            return sum(map(bool, self.claims.values())) < 2
        overruled = any(self.claims[party] for party in self.decision.others)
        return not (overruled or (self.decision.action == "replace" and self.chosen))


class Citations:
    """Looks up the decisions about an entity, and the claims whose ids they cite."""

    def __init__(self, names: DecidedNames, linker: Linker) -> None:
        self.names, self.linker, self.source = names, linker, names.source
        self.cases_about = cache(self._cases_about)
        self._by_id = cache(self._claims_by_id)
        self._spellings = cache(self._read_spellings)

    def case_of(self, tracked: TrackedClaim) -> Case:
        decision = decision_in(tracked.claim)
        by_id = self._by_id(name_key(decision.subject))
        claims = {}
        for party in (*decision.chosen, *decision.others):
            cited = [each for id_ in party.ids for each in _meant(by_id.get(id_, []), tracked.recorded_at)]
            if not cited and not party.edge:
                cited = [each for same in by_id.values() for each in same if _is_read_anew(each, party, decision)]
                cited = cited if len({(each.claim.valid_from, each.claim.valid_to) for each in cited}) == 1 else []
            meant = self.linker.meant_by(name_key(decision.subject))  # a page of the same name may say the same
            cited = [each for each in cited if self.linker.subject_of(each) in meant] or cited
            claims[party] = list({each.row: each for each in cited}.values())
        order = decision.instant, tracked.recorded_at, tracked.claim.lines[0], decision.statement
        return Case(tracked.row, decision, claims, order)

    def _cases_about(self, entity: str) -> list[Case]:
        keys = (key for key in self.linker.keys_of(entity) if self.names.has_decision_on_facts(key))
        return [self.case_of(tracked) for key in keys for tracked in self.source.about(key, SETTLED)]

    def _claims_by_id(self, subject: str) -> dict[str, list[TrackedClaim]]:
        """A subject's claims under every id that they may have had, since renaming a page changes their ids."""
        by_id: dict[str, list[TrackedClaim]] = defaultdict(list)
        for key in self._spellings(subject):
            incoming = (tracked for name in DECIDED_AT_EITHER_END for tracked in self.source.naming(key, name))
            for tracked in (*self.source.about(key), *incoming):
                for id_ in {tracked.id, *self._other_ids(tracked.claim)}:
                    by_id[id_].append(tracked)
        return by_id

    def _other_ids(self, claim: Claim) -> set[str]:
        names = (self._spellings(name_key(name)) for name in (claim.subject, claim.object, claim.qualifier))
        spellings = islice(product(*names), _MOST_SPELLINGS)
        return {claim_id(replace(claim, subject=s, object=o, qualifier=q)) for s, o, q in spellings}

    def _read_spellings(self, key: str) -> list[str]:
        entities = self.linker.entities_for([key]) if key else ()
        return sorted({key, *(other for entity in entities for other in self.linker.keys_of(entity))})


def _meant(same: list[TrackedClaim], decided_at: Instant) -> list[TrackedClaim]:
    """Which of the claims with one id a decision meant.

    An undated line has the same id whenever it is written. One that is written after the decision is new evidence.
    """
    lines = [line for line in same if line.claim.editable]
    if len(lines) < 2:
        return same
    decided_at = max(decided_at, min(line.recorded_at for line in lines))  # a sync may deliver the decision first
    known = [line for line in lines if line.recorded_at <= decided_at]
    meant = [line for line in known if (line.withdrawn_at or MAX_INSTANT) > decided_at] or known
    meant += [line for line in known if line not in meant and any(_was_moved(line, other) for other in meant)]
    for later in sorted((line for line in lines if line.recorded_at > decided_at), key=lambda line: line.recorded_at):
        origins = (line for line in meant if _was_moved(line, later))
        if any(later.recorded_at >= (line.withdrawn_at or 0) - GRACE for line in origins):
            meant.append(later)
    return [line for line in same if not line.claim.editable] + meant


def _is_read_anew(tracked: TrackedClaim, party: Party, decision: DecisionLine) -> bool:
    """A later release may read the same prose with another date, and so give its claim another id."""
    claim = tracked.claim
    is_alike = claim.predicate == decision.predicate and name_key(claim.object) == name_key(party.says)
    was_there = tracked.recorded_at <= decision.instant < (tracked.withdrawn_at or MAX_INSTANT)
    return (
        is_alike and was_there and claim.extractor == "prose" and claim.stance == Stance.HOLDS and not claim.qualifier
    )


def _was_moved(line: TrackedClaim, to: TrackedClaim) -> bool:
    return line.note != to.note and line.withdrawn_at is not None and to.recorded_at <= line.withdrawn_at + GRACE


@dataclass(slots=True)
class Amendment:
    """What a person's decisions have made of one claim."""

    claim: Claim  # as the decisions leave it
    cases: list[Case] = field(default_factory=list)
    set_aside: bool = False
    outdated: bool = False  # known to be over, so that its page is not stale
    before: Instant = MAX_INSTANT  # an undated line counts as written before this
    accepted: list[int] = field(default_factory=list)  # the decisions that let it stand beside its rivals
    upheld_on: Instant | None = None  # the start of the last day on which a person found that it held
    forgotten_by: Case | None = None

    @property
    def settled_by(self) -> Case | None:
        """The last decision on whether the claim is right."""
        return next((case for case in reversed(self.cases) if case.decision.action not in ("forget", "restore")), None)

    @property
    def forgotten_at(self) -> Instant:
        if self.forgotten_by is None:
            return MAX_INSTANT
        decision = self.forgotten_by.decision
        return max(decision.instant, start_of(decision.on or decision.at))


def amendments_by_row(cases: Iterable[Case], linker: Linker) -> dict[int, Amendment]:
    """Applies decisions to the claims that they cite. Where two disagree, the later one wins."""
    amendments: dict[int, Amendment] = {}
    for case in sorted(cases, key=lambda case: case.order):
        asserted = {linker.object_of(each) for each in case.chosen if each.claim.stance == Stance.HOLDS}
        for party, claims in case.claims.items():
            for tracked in claims:
                amendment = amendments.setdefault(tracked.row, Amendment(tracked.claim))
                amendment.cases.append(case)
                if case.decision.action == "forget":
                    amendment.forgotten_by = amendment.forgotten_by or case
                elif case.decision.action == "restore":
                    amendment.forgotten_by = None
                else:
                    _settle(amendment, party, case, has_new_value=linker.object_of(tracked) in asserted)
    return amendments


def _settle(amendment: Amendment, party: Party, case: Case, has_new_value: bool) -> None:
    is_chosen = party in case.decision.chosen
    if is_chosen:
        _uphold(amendment, party, case)
    else:
        amendment.upheld_on = None
    if case.decision.on:
        _hand_over(amendment, case.decision.on, is_chosen, has_new_value)
    elif not is_chosen:
        _overrule(amendment, party, case)


def _uphold(amendment: Amendment, party: Party, case: Case) -> None:
    amendment.set_aside = False
    if party.current:
        amendment.upheld_on = case.decision.instant // DAY * DAY
    if case.decision.action == "accept":
        amendment.accepted.append(case.row)
    else:  # what an LLM inferred now counts as stated
        amendment.claim = replace(amendment.claim, authority=max(amendment.claim.authority, Authority.STATED))


def _overrule(amendment: Amendment, party: Party, case: Case) -> None:
    claim, kept = amendment.claim, next(iter(case.decision.chosen), None)
    if kept is None or party.when is None:
        amendment.set_aside = True
    elif kept.when is None:  # it was right until then
        amendment.outdated = True
        amendment.before = start_of(party.when) if case.chosen else MAX_INSTANT
    else:
        # Of two starts or two ends, the kept one stands for both. Of a start and an end, the other is dropped.
        when = kept.when if kept.edge == party.edge else None
        mended = replace(claim, valid_from=when) if party.edge == "from" else replace(claim, valid_to=when)
        amendment.claim, amendment.set_aside = mended, mended.is_backwards or not case.chosen


def _hand_over(amendment: Amendment, on: When, is_new: bool, has_new_value: bool) -> None:
    """Applies a `replace`: the old value ends on that date, and the new one starts."""
    claim = amendment.claim
    ended = replace(claim, stance=Stance.ENDED, valid_from=None, valid_to=on, implied=False, past=False)
    if claim.stance in (Stance.ENDED, Stance.DENIED, Stance.NEVER):
        if not has_new_value:
            amendment.claim = ended
        elif claim.stance == Stance.ENDED:  # it is still true of the time before the value came back
            amendment.before = start_of(on)
        else:
            amendment.set_aside = True
    elif claim.stance != Stance.HOLDS:
        return
    elif is_new:
        is_over = claim.valid_to is not None and runs_backwards(on, claim.valid_to)
        valid_to = None if is_over else claim.valid_to
        amendment.claim = replace(claim, valid_from=on, valid_to=valid_to, implied=False, ahead=False)
        amendment.outdated, amendment.before = False, MAX_INSTANT
    else:
        begins = claim.valid_from or claim.reference_time
        too_late = begins is not None and start_of(begins) >= start_of(on)
        amendment.claim = ended if too_late else replace(claim, valid_to=on, past=False)
        amendment.outdated, amendment.before = True, start_of(on)
