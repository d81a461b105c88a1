"""What decisions do to the claims that they cite. The sweep then treats those like any other claims."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from erstwhile_graph.decision_lines import Party
from erstwhile_graph.link import Linker
from erstwhile_graph.model import Authority, Claim, Stance
from erstwhile_graph.resolve.citations import Case
from erstwhile_graph.times import DAY, MAX_INSTANT, Instant, When, runs_backwards, start_of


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
        asserted = {linker.object_of(each.claim) for each in case.chosen if each.claim.stance == Stance.HOLDS}
        for party, claims in case.claims.items():
            for tracked in claims:
                amendment = amendments.setdefault(tracked.row, Amendment(tracked.claim))
                amendment.cases.append(case)
                if case.decision.action == "forget":
                    amendment.forgotten_by = amendment.forgotten_by or case
                elif case.decision.action == "restore":
                    amendment.forgotten_by = None
                else:
                    _settle(amendment, party, case, has_new_value=linker.object_of(tracked.claim) in asserted)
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
        backwards = mended.valid_from and mended.valid_to and runs_backwards(mended.valid_from, mended.valid_to)
        amendment.claim, amendment.set_aside = mended, bool(backwards) or not case.chosen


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
