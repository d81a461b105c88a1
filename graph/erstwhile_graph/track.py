"""Compares a note's revisions, and gives each claim its lifetime: was an edit a change or a correction?"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from itertools import dropwhile
from typing import TypeAlias, TypeVar

from msgspec.structs import replace

from erstwhile_graph.ids import claim_id
from erstwhile_graph.model import (
    Claim,
    ClaimLifetime,
    Excerpt,
    ExcerptLifetime,
    Naming,
    Reading,
    Revision,
    Stance,
    TrackedClaim,
)
from erstwhile_graph.names import name_key
from erstwhile_graph.spelling import is_respelling
from erstwhile_graph.times import DAY, MAX_INSTANT, Instant, end_of, start_of

GRACE = DAY  # within this, a mended value never was true and a restored line keeps its age

_Item = TypeVar("_Item")
_SameName: TypeAlias = Callable[[str, str], bool]  # of an old name and a new one


def track_claims(
    lifetimes: list[ClaimLifetime],
    reading: Reading,
    revision: Revision,
    previous: Revision | None,
    born: Instant,
    is_replaced: _SameName,
) -> None:
    """Bring a note's lifetimes up to its next revision.

    `born` is when the note was first recorded. `is_replaced` tells whether a name was replaced all over the vault.
    """
    at = revision.recorded_at
    if revision.digest is None:
        for lifetime in lifetimes:
            lifetime.known_to = min(lifetime.known_to, at)
        return
    if revision.resumes is not None:
        _go_back(lifetimes, revision.resumes, at)
    elif previous and previous.digest is None and (previous.resumes is None or at - previous.recorded_at <= GRACE):
        deleted = [life for life in lifetimes if life.known_to == previous.recorded_at]
        lifetimes += [replace(life, known_from=at, known_to=MAX_INSTANT, row=0) for life in deleted]
    _Edit(lifetimes, reading, revision, born).apply(is_replaced)
    lifetimes[:] = [life for life in lifetimes if life.known_from < life.known_to]


def _go_back(lifetimes: list[ClaimLifetime], to: Instant, at: Instant) -> None:
    """Returns a note's claims to an earlier time, at a change of branch.

    What was added and removed on the branch that is left is retracted, so nothing ends by it.
    """
    for life in list(lifetimes):
        stood = life.known_from <= to < life.known_to
        if stood and life.known_to != MAX_INSTANT:
            lifetimes.append(replace(life, known_from=at, known_to=MAX_INSTANT, row=0))
        elif not stood:
            life.known_to = min(life.known_to, at)


def track_excerpts(lifetimes: list[ExcerptLifetime], reading: Reading, at: Instant) -> None:
    """Brings the lifetimes of a note's excerpts up to its next revision."""

    def identity(excerpt: Excerpt, scope: str, private: bool) -> Hashable:
        return excerpt.quote, excerpt.words, excerpt.reference_time, scope, private

    live = sorted((life for life in lifetimes if life.known_to == MAX_INSTANT), key=lambda life: life.lines)
    standing = numbered(live, lambda life: identity(life.excerpt, life.scope, life.private))
    scope, private = reading.scope, reading.private
    for key, excerpt in numbered(reading.excerpts, lambda e: identity(e, scope, private)).items():
        if kept := standing.pop(key, None):
            kept.lines = excerpt.lines
        else:
            added = ExcerptLifetime(excerpt=excerpt, lines=excerpt.lines, known_from=at, scope=scope, private=private)
            lifetimes.append(added)
    for gone in standing.values():
        gone.known_to = at


def numbered(items: Iterable[_Item], identity: Callable[[_Item], Hashable]) -> dict[Hashable, _Item]:
    """The items by identity and occurrence. A note may say one thing twice, and the nth is matched with the nth."""
    seen: Counter[Hashable] = Counter()
    by_key: dict[Hashable, _Item] = {}
    for item in items:
        key = identity(item)
        seen[key] += 1
        by_key[key, seen[key]] = item
    return by_key


class _Edit:
    """One revision, applied to the lifetimes that the earlier ones left."""

    def __init__(self, lifetimes: list[ClaimLifetime], reading: Reading, revision: Revision, born: Instant) -> None:
        self.lifetimes = lifetimes
        self.reading = reading
        self.revision = revision
        self.at = revision.recorded_at
        self.note_is_new = self.at - born <= GRACE
        self.written_by = _written_by(reading, revision) if self.at == born else revision.modified_at
        namings = [life.tracked.claim for life in self._live() if life.tracked.claim.is_naming]
        former = (claim.object for claim in namings if claim.predicate == Naming.FORMER)
        # A page's subject is the page itself, whatever it is called at the time.
        self.own_names = {name_key(name) for name in (reading.page, *former, *(claim.page for claim in namings))}

    def apply(self, is_replaced: _SameName) -> None:
        self._follow_note()
        standing = [life for life in self._live() if _is_in_text(life.tracked)]
        standing.sort(key=lambda life: life.lines)
        removed = numbered(standing, lambda life: self._signature(life.tracked.claim))
        added = []
        in_order = sorted(self.reading.claims, key=lambda claim: claim.lines)
        for key, claim in numbered(in_order, self._signature).items():
            if kept := removed.pop(key, None):
                self._keep(kept, claim)
            else:
                added.append(claim)
        if added and removed:
            added = self._keep_respelled(removed, added, is_replaced)
        if not added and not removed:
            return
        restorable = self._restorable() if added else {}
        restated = {self._value(claim) for claim in added if claim.stance == Stance.HOLDS}
        mended: dict[Hashable, TrackedClaim] = {}
        for life in removed.values():
            if self._is_change(life.tracked, added) and self._value(life.tracked.claim) not in restated:
                self._withdraw(life)
            else:
                life.known_to = self.at
                if life.tracked.claim.editable and self._is_fresh(life.tracked):
                    mended[self._slot(life.tracked.claim)] = life.tracked
        changed = {
            self._slot(life.tracked.claim): life.tracked.withdrawn_at
            for life in sorted(self._live(), key=lambda life: life.tracked.withdrawn_at or 0)
            if life.tracked.withdrawn_at and not life.tracked.concealed
        }
        for claim in added:
            self._add(claim, restorable.pop(self._signature(claim), None), mended, changed.get(self._slot(claim)))

    def _live(self) -> list[ClaimLifetime]:
        return [life for life in self.lifetimes if life.known_to == MAX_INSTANT]

    def _name(self, name: str) -> str:
        key = name_key(name)
        return "" if key in self.own_names else key

    def _slot(self, claim: Claim) -> Hashable:
        # Each rank is tracked by itself, so that a lower claim neither passes for a higher one nor corrects it.
        return self._name(claim.subject), claim.predicate, name_key(claim.qualifier), claim.authority, claim.is_weak

    def _value(self, claim: Claim) -> Hashable:
        return self._slot(claim), self._name(claim.object)

    def _signature(self, claim: Claim) -> Hashable:
        """What a claim says. Rewording a line or moving it leaves this as it was."""
        reference_time = None if claim.editable else claim.reference_time
        return self._value(claim), claim.stance, claim.valid_from, claim.valid_to, reference_time, claim.editable

    def _follow_note(self) -> None:
        """History that is no longer in the text goes along with the note to its new name or scope."""
        page = self.reading.page
        for life in self._live():
            claim = life.tracked.claim
            if claim.predicate == Naming.PAGE and page and name_key(claim.subject) != name_key(page):
                former = replace(claim, subject=page, predicate=Naming.FORMER, object=claim.subject, page=page)
                self._open(replace(life.tracked, claim=former), private=life.private)
            elif not _is_in_text(life.tracked) and ((page and claim.page != page) or life.scope != self.reading.scope):
                self._reissue(life, replace(life.tracked, claim=_on_page(claim, page)), private=life.private)

    def _keep(self, life: ClaimLifetime, claim: Claim) -> None:
        was = life.tracked.claim
        if claim.editable and was.reference_time is None:
            claim = replace(claim, reference_time=None)
        same_view = (life.scope, life.private) == (self.reading.scope, self.reading.private)
        if same_view and replace(claim, lines=was.lines) == was:
            life.lines = claim.lines
        else:
            self._reissue(life, replace(life.tracked, claim=claim))

    def _keep_respelled(
        self, removed: dict[Hashable, ClaimLifetime], added: list[Claim], is_replaced: _SameName
    ) -> list[Claim]:
        """Takes out of `removed` each claim that is still there under other spellings. Returns the rest of `added`."""

        def same(old: str, new: str, is_name: bool = True) -> bool:
            if self._name(old) == self._name(new):
                return True
            return is_respelling(old, new) or (is_name and bool(old and new) and is_replaced(old, new))

        # Claims are paired in the order of their lines: by all but one name, and at last by all but their names.
        for blank in ({"object": ""}, {"subject": ""}, {"subject": "", "object": "", "qualifier": ""}):

            def rest(claim: Claim, blank: dict[str, str] = blank) -> Hashable:
                return self._signature(replace(claim, **blank))

            gone = numbered(removed.items(), lambda item: rest(item[1].tracked.claim))
            candidates, added = numbered(added, rest), []
            for place, new in candidates.items():
                if place in gone and not new.is_naming and (new.editable or new.reference_time is None):
                    key, life = gone[place]
                    old = life.tracked.claim
                    names = (old.subject, new.subject), (old.qualifier, new.qualifier)
                    if same(old.object, new.object, new.named) and all(same(*pair) for pair in names):
                        self._keep(removed.pop(key), new)
                        continue
                added.append(new)
        return added

    def _is_fresh(self, tracked: TrackedClaim) -> bool:
        return self.at - (tracked.written_at if tracked.unknown_age else tracked.recorded_at) <= GRACE

    def _is_change(self, tracked: TrackedClaim, added: list[Claim]) -> bool:
        claim = tracked.claim
        if claim.editable:
            return claim.predicate == "status" or not self._is_fresh(tracked)  # a status can move twice in a day
        # `owner: Ana (since 2020)` is kept up like any field. Only a new value from as early on corrects it.
        since = claim.valid_from
        is_open_field = claim.extractor == "fields" and not (claim.valid_to or claim.reference_time)
        if not (since and is_open_field) or self._is_fresh(tracked):
            return False
        rivals = (new.valid_from for new in added if self._slot(new) == self._slot(claim))
        return not any(start and start_of(start) < end_of(since) for start in rivals)

    def _withdraw(self, life: ClaimLifetime) -> None:
        claim = _on_page(replace(life.tracked.claim, lines=life.lines), self.reading.page)
        withdrawn = replace(life.tracked, claim=claim, withdrawn_at=self.at, concealed=self.revision.conceals)
        self._reissue(life, withdrawn, private=life.private)

    def _restorable(self) -> dict[Hashable, ClaimLifetime]:
        """Lines that went lately, and would keep their age if they came back."""
        since_first = dropwhile(lambda life: not self._went_lately(life), self.lifetimes)
        latest = {self._signature(life.tracked.claim): life for life in since_first}
        return {signature: life for signature, life in latest.items() if self._went_lately(life)}

    def _went_lately(self, life: ClaimLifetime) -> bool:
        tracked = life.tracked
        gone_for = self.at - (tracked.withdrawn_at or life.known_to)
        return 0 <= gone_for <= GRACE or (tracked.concealed and life.known_to == MAX_INSTANT)

    def _add(
        self,
        claim: Claim,
        earlier: ClaimLifetime | None,
        mended: dict[Hashable, TrackedClaim],
        last_change: Instant | None,
    ) -> None:
        earlier_end = (earlier and earlier.tracked.withdrawn_at) or MAX_INSTANT
        if claim.predicate == "status" and (last_change or 0) > earlier_end:
            earlier = None  # another status held in between, so this is a return and not a restoration
        tracked = TrackedClaim(
            claim=claim,
            note=self.revision.note,
            recorded_at=self.at,
            written_at=self.at if self.written_by is None else min(self.written_by, self.at),
            unknown_age=self.written_by is not None,
        )
        takes_note_date = self.note_is_new and last_change is None
        if earlier:
            earlier.known_to = min(earlier.known_to, self.at)
            tracked = replace(earlier.tracked, claim=claim, withdrawn_at=None, concealed=False)
            takes_note_date = earlier.tracked.claim.reference_time is not None
        elif typo := mended.get(self._slot(claim)):
            tracked = replace(tracked, written_at=typo.written_at)
            takes_note_date = typo.claim.reference_time is not None
        # The date of a page about a coming event is not when its fields were written.
        is_ahead = claim.reference_time is not None and start_of(claim.reference_time) > self.at + DAY
        if claim.editable and (is_ahead or not takes_note_date):
            tracked = replace(tracked, claim=replace(claim, reference_time=None))
        self._open(tracked)

    def _reissue(self, life: ClaimLifetime, tracked: TrackedClaim, private: bool = False) -> None:
        life.known_to = self.at
        self._open(tracked, private)

    def _open(self, tracked: TrackedClaim, private: bool = False) -> None:
        self.lifetimes.append(
            ClaimLifetime(
                tracked=replace(tracked, id=claim_id(tracked.claim)),
                lines=tracked.claim.lines,
                known_from=self.at,
                scope=self.reading.scope,
                private=private or (self.reading.private and _is_in_text(tracked)),
            )
        )


def _written_by(reading: Reading, revision: Revision) -> Instant | None:
    """When the lines of a new note were written at the latest, or None if that was just now."""
    # A page that was always in the vault may have been kept up ever since it was created.
    own = reading.updated or (reading.created if revision.modified_at is None else None)
    if own and end_of(own) + GRACE < (revision.modified_at or revision.recorded_at):
        return end_of(own) - 1
    return revision.modified_at


def _is_in_text(tracked: TrackedClaim) -> bool:
    return tracked.withdrawn_at is None and tracked.claim.predicate != Naming.FORMER


def _on_page(claim: Claim, page: str) -> Claim:
    if not page or claim.page == page:
        return claim
    old = name_key(claim.page)
    subject = page if name_key(claim.subject) == old else claim.subject
    value = page if claim.named and name_key(claim.object) == old else claim.object
    return replace(claim, subject=subject, object=value, page=page)
