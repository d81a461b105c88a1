"""Places linked claims in valid time, ready for the sweep."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import final

from erstwhile_graph.model import Authority, Claim, Stance, TrackedClaim
from erstwhile_graph.resolve.amendments import Amendment
from erstwhile_graph.resolve.expiry import Lapse
from erstwhile_graph.times import FOREVER, Instant, When, closing_of, end_of, is_coarse, is_finer, start_of, when_at
from erstwhile_graph.track import GRACE

_OVERRULED = Authority.STATED - 0.5
_CANCELS = {Stance.CALLED_OFF: Stance.HOLDS, Stance.STAYS: Stance.ENDED}


@final
@dataclass(slots=True, eq=False)
class Testimony:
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
    lapse: Lapse | None = None  # of the remembered fact that it is from
    claim: Claim = field(init=False)
    forgotten: Instant = field(init=False)
    lapses: Instant = field(init=False)  # from then on it vouches for nothing, and denies nothing either
    speaks: Instant = field(init=False)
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
        self.undated = claim.speaks is None and not self.stated
        self.statement = self.tracked.note, claim.statement
        self.speaks = start_of(claim.speaks) if claim.speaks else self.tracked.written_at
        self.begins = start_of(claim.valid_from) if claim.valid_from else self.speaks
        if claim.ahead and claim.valid_from and is_coarse(claim.valid_from) and self.begins <= self.speaks:
            self.begins = end_of(claim.valid_from)  # "will join later this month" is sure only once the month is over
        ruled_out = self.amendment.forgotten_at if self.amendment else FOREVER
        self.forgotten = min(ruled_out, self.lapse.at) if self.lapse else ruled_out
        self.lapses = min(self.forgotten, start_of(claim.expires)) if claim.expires else self.forgotten
        if self.amendment and self.undated:
            self.speaks = self.begins = min(self.begins, self.amendment.before - 1, ruled_out - 1)
        self.withdrawn = self.tracked.withdrawn_at or FOREVER
        self.unknown_age = self.tracked.unknown_age and claim.speaks is None

    @property
    def order(self) -> tuple[object, ...]:
        """A total order that owes nothing to the order in which notes were read."""
        claim = self.claim
        return self.begins, not self.stated, self.speaks, self.tracked.id, claim.page, claim.quote, self.withdrawn

    @property
    def upheld_on(self) -> Instant | None:
        return self.amendment.upheld_on if self.amendment else None

    @property
    def is_outdated(self) -> bool:
        return self.amendment is not None and (self.amendment.outdated or self.forgotten < FOREVER)

    @property
    def lapses_unfulfilled(self) -> bool:
        """It was a plan, and lapsed before its day."""
        return self.lapses < FOREVER and self.lapses <= (
            self.closes if self.claim.stance == Stance.ENDED else self.begins
        )

    @property
    def stands(self) -> bool:
        return self.withdrawn == FOREVER

    @property
    def statements(self) -> list[tuple[int, str]]:
        """Values that a person accepted together are as if one statement had named them."""
        return [self.statement, *self.acceptances] if self.amendment else [self.statement]

    @property
    def acceptances(self) -> list[tuple[int, str]]:
        return [(-1, str(row)) for row in self.amendment.accepted] if self.amendment else []

    @property
    def spoken(self) -> When:
        return self.claim.speaks or when_at(self.speaks)

    @property
    def closes(self) -> Instant:
        """Where it says that the value stops, or its own time if it names no end."""
        valid_to = self.claim.valid_to
        if valid_to is None:
            return self.begins
        # "Left in August", said on the 20th, is over by then.
        if self.claim.past and is_coarse(valid_to) and start_of(valid_to) <= self.speaks:
            spoken = self.claim.speaks
            return min(closing_of(valid_to), end_of(spoken) if spoken and is_coarse(spoken) else self.speaks)
        return closing_of(valid_to)

    def knows_better_than(self, other: "Testimony") -> bool:
        """Late news: this was said after the other, or in the same breath."""
        return self.speaks > other.speaks or (self.speaks == other.speaks and self.tracked.note == other.tracked.note)


def without_plans_called_off(testimonies: list[Testimony]) -> list[Testimony]:
    """A change that is cancelled before its day never happens, nor does the rest of what its sentence said."""
    if not (cancellations := [t for t in testimonies if t.claim.stance in _CANCELS]):
        return testimonies
    cancelled = {
        plan.statement
        for cancellation in cancellations
        for plan in testimonies
        if plan.value == cancellation.value and plan.claim.stance == _CANCELS[cancellation.claim.stance]
        if plan.speaks < cancellation.speaks <= (plan.closes if plan.claim.stance == Stance.ENDED else plan.begins)
    }
    return [t for t in testimonies if t.claim.stance not in _CANCELS and t.statement not in cancelled]


def keep_age_of_moved_lines(testimonies: list[Testimony]) -> None:
    """A line cut from one page and pasted into another is no fresh news."""
    cut: dict[str, list[Testimony]] = defaultdict(list)
    for testimony in sorted((t for t in testimonies if t.undated), key=lambda t: t.tracked.recorded_at):
        for origin in cut[testimony.tracked.id]:
            elsewhere = origin.tracked.note != testimony.tracked.note
            if elsewhere and abs(testimony.tracked.recorded_at - origin.withdrawn) <= GRACE:
                testimony.speaks = testimony.begins = min(testimony.speaks, origin.speaks)
                testimony.unknown_age = origin.unknown_age
        if not testimony.stands:
            cut[testimony.tracked.id].append(testimony)


def give_way_to_superseding_notes(testimonies: list[Testimony], successors: Callable[[str], Collection[str]]) -> None:
    """`supersedes: X` ends what X says wherever the newer note speaks to the same point."""
    by_page: dict[str, list[Testimony]] = defaultdict(list)
    for testimony in testimonies:
        if testimony.page and testimony.claim.stance == Stance.HOLDS:
            by_page[testimony.page].append(testimony)
    begins = {testimony: testimony.begins for testimony in testimonies}
    for page, own in by_page.items():
        newer_pages = [newer for newer in successors(page) if page not in successors(newer)]
        newer = [testimony for newer_page in newer_pages for testimony in by_page.get(newer_page, ())]
        for testimony in own:
            testimony.retired = bool(newer_pages)
            if newer and all(other.value != testimony.value for other in newer):
                handover = min(begins[other] for other in newer)
                testimony.withdrawn = min(testimony.withdrawn, handover)
                testimony.begins = min(testimony.begins, handover - 1)


def sharpen_coarse_starts(testimonies: list[Testimony], one_at_a_time: bool) -> None:
    """ "In May" starts on the 15th if another note says so, or if the value before it ended on that day."""
    for testimony in testimonies:
        coarse = testimony.claim.valid_from
        if testimony.claim.stance != Stance.HOLDS or coarse is None or not is_coarse(coarse):
            continue
        own, rivals = [], []
        for other in testimonies:
            if other.value == testimony.value and other.claim.stance == Stance.HOLDS and not other.claim.implied:
                own.append(other.claim.valid_from)
            elif one_at_a_time and other.value != testimony.value and not other.claim.implied:
                rivals.append(other.claim.valid_to)
        for dates in (own, rivals):
            finer = (start_of(when) for when in dates if when and is_finer(when, coarse))
            if inside := [start for start in finer if start_of(coarse) <= start < end_of(coarse)]:
                limit = testimony.closes if testimony.claim.valid_to else FOREVER
                testimony.begins = min(inside) if min(inside) < limit else testimony.begins
                break
