"""Places linked claims in valid time, ready for the sweep."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import final

from erstwhile_graph.model import Authority, Claim, Stance, TrackedClaim
from erstwhile_graph.resolve.amendments import Amendment
from erstwhile_graph.resolve.expiry import Expiry
from erstwhile_graph.times import MAX_INSTANT, Instant, When, closing_of, end_of, is_coarse, is_finer, start_of, when_at
from erstwhile_graph.track import GRACE

_OVERRULED = Authority.STATED - 0.5
_CANCELS = {Stance.CALLED_OFF: Stance.HOLDS, Stance.STAYS: Stance.ENDED}


@final
@dataclass(slots=True, eq=False)
class Evidence:
    """One claim, as it bears on one subject."""

    tracked: TrackedClaim
    value: str
    value_name: str
    qualifier: str = ""
    page: str = ""  # the entity of its note
    mirrored: bool = False  # read from the far end of a symmetric predicate
    retired: bool = False  # another note supersedes its note
    amendment: Amendment | None = None
    overruled: bool = False  # it would end a value before the day on which a person found that it held
    expiry: Expiry | None = None  # of the remembered fact that it is from
    claim: Claim = field(init=False)
    forgotten: Instant = field(init=False)
    expires_at: Instant = field(init=False)  # from then on it vouches for nothing, and denies nothing either
    reference_time: Instant = field(init=False)
    begins: Instant = field(init=False)
    withdrawn: Instant = field(init=False)
    unknown_age: bool = field(init=False)
    rank: float = field(init=False)  # its authority. Weak claims lie below them all, in the order of their confidence
    stated: bool = field(init=False)
    undated: bool = field(init=False)  # an undated line of a living page
    statement: tuple[int, str] = field(init=False)

    def __post_init__(self) -> None:
        self.claim = claim = self.amendment.claim if self.amendment else self.tracked.claim
        self.rank = claim.confidence - 1 if claim.is_weak else _OVERRULED if self.overruled else claim.authority
        self.stated = claim.valid_from is not None
        self.undated = claim.reference_time is None and not self.stated
        self.statement = self.tracked.note, claim.statement
        self.reference_time = start_of(claim.reference_time) if claim.reference_time else self.tracked.written_at
        self.begins = start_of(claim.valid_from) if claim.valid_from else self.reference_time
        if claim.ahead and claim.valid_from and is_coarse(claim.valid_from) and self.begins <= self.reference_time:
            self.begins = end_of(claim.valid_from)  # "will join later this month" is sure only once the month is over
        ruled_out = self.amendment.forgotten_at if self.amendment else MAX_INSTANT
        self.forgotten = min(ruled_out, self.expiry.at) if self.expiry else ruled_out
        self.expires_at = min(self.forgotten, start_of(claim.expires)) if claim.expires else self.forgotten
        if self.amendment and self.undated:
            self.reference_time = self.begins = min(self.begins, self.amendment.before - 1, ruled_out - 1)
        self.withdrawn = self.tracked.withdrawn_at or MAX_INSTANT
        self.unknown_age = self.tracked.unknown_age and claim.reference_time is None

    @property
    def order(self) -> tuple[object, ...]:
        """A total order that owes nothing to the order in which notes were read."""
        claim = self.claim
        return (
            self.begins,
            not self.stated,
            self.reference_time,
            self.tracked.id,
            claim.page,
            claim.quote,
            self.withdrawn,
        )

    @property
    def upheld_on(self) -> Instant | None:
        return self.amendment.upheld_on if self.amendment else None

    @property
    def is_outdated(self) -> bool:
        return self.amendment is not None and (self.amendment.outdated or self.forgotten < MAX_INSTANT)

    @property
    def expires_unfulfilled(self) -> bool:
        """It was a plan, and lapsed before its day."""
        return self.expires_at < MAX_INSTANT and self.expires_at <= (
            self.closes if self.claim.stance == Stance.ENDED else self.begins
        )

    @property
    def stands(self) -> bool:
        return self.withdrawn == MAX_INSTANT

    @property
    def statements(self) -> list[tuple[int, str]]:
        """Values that a person accepted together are as if one statement had named them."""
        return [self.statement, *self.acceptances] if self.amendment else [self.statement]

    @property
    def acceptances(self) -> list[tuple[int, str]]:
        return [(-1, str(row)) for row in self.amendment.accepted] if self.amendment else []

    @property
    def spoken(self) -> When:
        return self.claim.reference_time or when_at(self.reference_time)

    @property
    def closes(self) -> Instant:
        """Where it says that the value stops, or its own time if it names no end."""
        valid_to = self.claim.valid_to
        if valid_to is None:
            return self.begins
        # "Left in August", said on the 20th, is over by then.
        if self.claim.past and is_coarse(valid_to) and start_of(valid_to) <= self.reference_time:
            spoken = self.claim.reference_time
            return min(closing_of(valid_to), end_of(spoken) if spoken and is_coarse(spoken) else self.reference_time)
        return closing_of(valid_to)

    def knows_better_than(self, other: "Evidence") -> bool:
        """Late news: this was said after the other, or in the same breath."""
        return self.reference_time > other.reference_time or (
            self.reference_time == other.reference_time and self.tracked.note == other.tracked.note
        )


def without_plans_called_off(all_evidence: list[Evidence]) -> list[Evidence]:
    """A change that is cancelled before its day never happens, nor does the rest of what its sentence said."""
    if not (cancellations := [t for t in all_evidence if t.claim.stance in _CANCELS]):
        return all_evidence
    cancelled = {
        plan.statement
        for cancellation in cancellations
        for plan in all_evidence
        if plan.value == cancellation.value and plan.claim.stance == _CANCELS[cancellation.claim.stance]
        if plan.reference_time
        < cancellation.reference_time
        <= (plan.closes if plan.claim.stance == Stance.ENDED else plan.begins)
    }
    return [t for t in all_evidence if t.claim.stance not in _CANCELS and t.statement not in cancelled]


def keep_age_of_moved_lines(all_evidence: list[Evidence]) -> None:
    """A line cut from one page and pasted into another is no fresh news."""
    cut: dict[str, list[Evidence]] = defaultdict(list)
    for evidence in sorted((t for t in all_evidence if t.undated), key=lambda t: t.tracked.recorded_at):
        for origin in cut[evidence.tracked.id]:
            elsewhere = origin.tracked.note != evidence.tracked.note
            if elsewhere and abs(evidence.tracked.recorded_at - origin.withdrawn) <= GRACE:
                evidence.reference_time = evidence.begins = min(evidence.reference_time, origin.reference_time)
                evidence.unknown_age = origin.unknown_age
        if not evidence.stands:
            cut[evidence.tracked.id].append(evidence)


def give_way_to_superseding_notes(all_evidence: list[Evidence], successors: Callable[[str], Collection[str]]) -> None:
    """`supersedes: X` ends what X says wherever the newer note speaks to the same point."""
    by_page: dict[str, list[Evidence]] = defaultdict(list)
    for evidence in all_evidence:
        if evidence.page and evidence.claim.stance == Stance.HOLDS:
            by_page[evidence.page].append(evidence)
    begins = {evidence: evidence.begins for evidence in all_evidence}
    for page, own in by_page.items():
        newer_pages = [newer for newer in successors(page) if page not in successors(newer)]
        newer = [evidence for newer_page in newer_pages for evidence in by_page.get(newer_page, ())]
        for evidence in own:
            evidence.retired = bool(newer_pages)
            if newer and all(other.value != evidence.value for other in newer):
                handover = min(begins[other] for other in newer)
                evidence.withdrawn = min(evidence.withdrawn, handover)
                evidence.begins = min(evidence.begins, handover - 1)


def sharpen_coarse_starts(all_evidence: list[Evidence], one_at_a_time: bool) -> None:
    """ "In May" starts on the 15th if another note says so, or if the value before it ended on that day."""
    for evidence in all_evidence:
        coarse = evidence.claim.valid_from
        if evidence.claim.stance != Stance.HOLDS or coarse is None or not is_coarse(coarse):
            continue
        own, rivals = [], []
        for other in all_evidence:
            if other.value == evidence.value and other.claim.stance == Stance.HOLDS and not other.claim.implied:
                own.append(other.claim.valid_from)
            elif one_at_a_time and other.value != evidence.value and not other.claim.implied:
                rivals.append(other.claim.valid_to)
        for dates in (own, rivals):
            finer = (start_of(when) for when in dates if when and is_finer(when, coarse))
            if inside := [start for start in finer if start_of(coarse) <= start < end_of(coarse)]:
                limit = evidence.closes if evidence.claim.valid_to else MAX_INSTANT
                evidence.begins = min(inside) if min(inside) < limit else evidence.begins
                break
