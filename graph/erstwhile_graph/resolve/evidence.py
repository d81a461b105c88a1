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

_OVERRULED = Authority.STATED - 0.5  # a rank between inferred and stated
_CANCELS = {Stance.CALLED_OFF: Stance.HOLDS, Stance.STAYS: Stance.ENDED}


@final
@dataclass(slots=True, eq=False)
class Evidence:
    """One claim as a piece of evidence about one subject: with its names linked, and placed in valid time."""

    tracked: TrackedClaim
    subject: str
    value: str
    value_name: str
    qualifier: str = ""
    page: str = ""  # the entity of its note
    mirrored: bool = False  # read from the far end of a symmetric predicate
    note_superseded: bool = False  # another note supersedes its note
    amendment: Amendment | None = None
    overruled: bool = False  # it would end a value before the day on which a person found that it held
    expiry: Expiry | None = None  # of the remembered fact that it is from
    is_implied: bool = False  # an ending that follows from another value's claim
    claim: Claim = field(init=False)
    forgotten_at: Instant = field(init=False)  # like `expires_at` and `withdrawn_at`, `MAX_INSTANT` for never
    expires_at: Instant = field(init=False)  # from then on it vouches for nothing, and denies nothing either
    reference_time: Instant = field(init=False)  # when it was said
    begins: Instant = field(init=False)  # its stated start, or else its reference time
    withdrawn_at: Instant = field(init=False)  # by an edit, or by a note that supersedes its note
    unknown_age: bool = field(init=False)  # undated, and already there at the first indexing
    rank: float = field(init=False)  # its authority. Weak claims lie below them all, in the order of their confidence
    has_start: bool = field(init=False)
    undated: bool = field(init=False)  # an undated line of a living page
    statement: tuple[int, str] = field(init=False)  # equal for values that one note names together

    def __post_init__(self) -> None:
        self.claim = claim = self.amendment.claim if self.amendment else self.tracked.claim
        authority = _OVERRULED if self.overruled else claim.authority
        self.rank = claim.confidence - 1 if claim.is_weak else authority
        self.has_start = claim.valid_from is not None
        self.undated = claim.reference_time is None and not self.has_start
        self.statement = self.tracked.note, claim.statement
        self.reference_time = start_of(claim.reference_time) if claim.reference_time else self.tracked.written_at
        self.begins = start_of(claim.valid_from) if claim.valid_from else self.reference_time
        if claim.ahead and claim.valid_from and is_coarse(claim.valid_from) and self.begins <= self.reference_time:
            self.begins = end_of(claim.valid_from)  # "will join later this month" is sure only once the month is over
        by_decision = self.amendment.forgotten_at if self.amendment else MAX_INSTANT
        self.forgotten_at = min(by_decision, self.expiry.at) if self.expiry else by_decision
        self.expires_at = min(self.forgotten_at, start_of(claim.expires)) if claim.expires else self.forgotten_at
        if self.amendment and self.undated:
            self.reference_time = self.begins = min(self.begins, self.amendment.before - 1, by_decision - 1)
        self.withdrawn_at = self.tracked.withdrawn_at or MAX_INSTANT
        self.unknown_age = self.tracked.unknown_age and claim.reference_time is None

    @property
    def upheld_on(self) -> Instant | None:
        return self.amendment.upheld_on if self.amendment else None

    @property
    def is_outdated(self) -> bool:
        return self.amendment is not None and (self.amendment.outdated or self.forgotten_at < MAX_INSTANT)

    @property
    def expires_unfulfilled(self) -> bool:
        """Whether it was a plan that expired before its day."""
        return self.expires_at < MAX_INSTANT and self.expires_at <= self.takes_effect

    @property
    def takes_effect(self) -> Instant:
        """When the start or the end that it reports happens."""
        return self.closes if self.claim.stance == Stance.ENDED else self.begins

    @property
    def stands(self) -> bool:
        """Whether its line is still in its note, and no newer note has superseded it."""
        return self.withdrawn_at == MAX_INSTANT

    @property
    def statements(self) -> list[tuple[int, str]]:
        """Its own statement, and each decision that accepted it: accepted values count as named together."""
        return [self.statement, *self.acceptances] if self.amendment else [self.statement]

    @property
    def acceptances(self) -> list[tuple[int, str]]:
        return [(-1, str(row)) for row in self.amendment.accepted] if self.amendment else []

    @property
    def reference_date(self) -> When:
        return self.claim.reference_time or when_at(self.reference_time)

    @property
    def closes(self) -> Instant:
        """Where it says that the value stops, or its own time if it names no end."""
        valid_to = self.claim.valid_to
        if valid_to is None:
            return self.begins
        # "Left in August", said on the 20th, is over by then.
        if self.claim.past and is_coarse(valid_to) and start_of(valid_to) <= self.reference_time:
            said = self.claim.reference_time
            return min(closing_of(valid_to), end_of(said) if said and is_coarse(said) else self.reference_time)
        return closing_of(valid_to)

    def knows_better_than(self, other: "Evidence") -> bool:
        """Whether this was said after the other, or at the same time in the same note."""
        if self.tracked.note == other.tracked.note:
            return self.reference_time >= other.reference_time
        return self.reference_time > other.reference_time


def sort_key(piece: Evidence) -> tuple[object, ...]:
    """A total order of evidence in valid time, which owes nothing to the order in which notes were read."""
    when = piece.begins, not piece.has_start, piece.reference_time
    return *when, piece.tracked.id, piece.claim.page, piece.claim.quote, piece.withdrawn_at


def without_plans_called_off(evidence: list[Evidence]) -> list[Evidence]:
    """Drops each change that was cancelled before its day, with the rest of what its sentence said."""
    if not (cancellations := [each for each in evidence if each.claim.stance in _CANCELS]):
        return evidence
    cancelled = {
        plan.statement
        for cancellation in cancellations
        for plan in evidence
        if plan.value == cancellation.value and plan.claim.stance == _CANCELS[cancellation.claim.stance]
        if plan.reference_time < cancellation.reference_time <= plan.takes_effect
    }
    return [each for each in evidence if each.claim.stance not in _CANCELS and each.statement not in cancelled]


def keep_age_of_moved_lines(evidence: list[Evidence]) -> None:
    """Gives a line that was moved, copied or put under another name of its value the age of the line that it was."""
    undated = sorted((each for each in evidence if each.undated), key=lambda each: each.tracked.recorded_at)
    edits = {(each.tracked.note, each.withdrawn_at, each.qualifier): each.value for each in undated if not each.stands}
    cut: dict[object, list[Evidence]] = defaultdict(list)
    originals: dict[object, Evidence] = {}  # for each wording, the first line of those that stand longest
    for piece in undated:
        note, at = piece.tracked.note, piece.tracked.recorded_at
        says = piece.value, piece.qualifier, piece.claim.stance
        wording = says, *piece.claim.quote.lstrip("-*+> \t").split()
        origins = [old for old in cut[says] if abs(at - old.withdrawn_at) <= (0 if old.tracked.note == note else GRACE)]
        original = originals.setdefault(wording, piece)
        if original.tracked.note != note and original.tracked.recorded_at < at < original.withdrawn_at:
            origins.append(original)
        # A value that takes another's place on its own page has come back, whatever other pages still say.
        if origins and edits.get((note, at, piece.qualifier), piece.value) == piece.value:
            origin = min(origins, key=lambda each: (each.reference_time, each.unknown_age))
            piece.reference_time = piece.begins = min(piece.reference_time, origin.reference_time)
            piece.unknown_age = origin.unknown_age
        if piece.withdrawn_at > original.withdrawn_at:
            originals[wording] = piece
        if not piece.stands:
            cut[says].append(piece)


def give_way_to_superseding_notes(evidence: list[Evidence], successors: Callable[[str], Collection[str]]) -> None:
    """Ends what a superseded note says, wherever the note that supersedes it gives another value."""
    by_page: dict[str, list[Evidence]] = defaultdict(list)
    for piece in evidence:
        if piece.page and piece.claim.stance == Stance.HOLDS:
            by_page[piece.page].append(piece)
    begins = {piece: piece.begins for piece in evidence}
    for page, own in by_page.items():
        newer_pages = [newer for newer in successors(page) if page not in successors(newer)]
        newer = [piece for newer_page in newer_pages for piece in by_page.get(newer_page, ())]
        for piece in own:
            piece.note_superseded = bool(newer_pages)
            if newer and all(other.value != piece.value for other in newer):
                handover = min(begins[other] for other in newer)
                piece.withdrawn_at = min(piece.withdrawn_at, handover)
                piece.begins = min(piece.begins, handover - 1)


def sharpen_coarse_starts(evidence: list[Evidence], one_at_a_time: bool) -> None:
    """Moves a start "in May" to the 15th if another note says so, or if the value before it ended on that day."""
    for piece in evidence:
        coarse = piece.claim.valid_from
        if piece.claim.stance != Stance.HOLDS or coarse is None or not is_coarse(coarse):
            continue
        own, rivals = [], []
        for other in evidence:
            if other.value == piece.value and other.claim.stance == Stance.HOLDS and not other.claim.implied:
                own.append(other.claim.valid_from)
            elif one_at_a_time and other.value != piece.value and not other.claim.implied:
                rivals.append(other.claim.valid_to)
        for dates in (own, rivals):
            finer = (start_of(when) for when in dates if when and is_finer(when, coarse))
            if inside := [start for start in finer if start_of(coarse) <= start < end_of(coarse)]:
                limit = piece.closes if piece.claim.valid_to else MAX_INSTANT
                piece.begins = min(inside) if min(inside) < limit else piece.begins
                break
