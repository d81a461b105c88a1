"""Keeps the current view resolved, with and without private notes, and redoes only what an edit touched."""

from collections.abc import Callable, Collection, Iterable, Iterator

import apsw

from erstwhile_graph.gazetteer.lookup import names_of_title, title_of
from erstwhile_graph.link import MOST_NAMESAKES, Linker
from erstwhile_graph.model import Naming, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.namesakes import tails_of
from erstwhile_graph.predicates import SUCCEEDS, SYMMETRIC
from erstwhile_graph.resolve.kinds import stored_as
from erstwhile_graph.resolve.results import Resolution
from erstwhile_graph.resolve.rivals import fills_a_slot
from erstwhile_graph.resolve.subject import Resolver
from erstwhile_graph.store.claims import LATEST, Filter, VisibleClaims
from erstwhile_graph.store.codec import decode, encode
from erstwhile_graph.store.database import Database, column, get_meta, rows, set_meta
from erstwhile_graph.store.decision_checks import check_decisions, decisions_are_checked, merges_that_turned
from erstwhile_graph.store.lifetimes import Impact, Lifetimes
from erstwhile_graph.store.mirror_queue import Changed, MirrorQueue
from erstwhile_graph.times import Instant
from erstwhile_graph.traversal import reachable

_HAS_PUBLIC_VIEW = "has_public_view"
_BATCH = 500
# A deleted note has no claim in the current view, so it alone calls for no second one.
_ANY_HIDDEN = """SELECT EXISTS (SELECT 1 FROM claims WHERE private
    UNION ALL SELECT 1 FROM notes n JOIN revisions r ON r.id = n.latest WHERE n.private AND r.digest IS NOT NULL)"""
_EVERYTHING: list[tuple[str, str]] = [("", Impact.EVERYTHING)]


class StoredResolutions:
    """The stored facts and contradictions of the current view, with or without private notes."""

    def __init__(self, connection: apsw.Connection, private: bool) -> None:
        self.db, self.private = connection, private

    @classmethod
    def matching(cls, connection: apsw.Connection, filter_: Filter) -> "StoredResolutions | None":
        """The stored view for a filter, or None if that view has to be resolved on demand."""
        is_current = filter_.known_at == LATEST and filter_.scope is None
        if not is_current or column(connection, "SELECT 1 FROM touched LIMIT 1"):
            return None
        return cls(connection, filter_.private or not get_meta(connection, _HAS_PUBLIC_VIEW))

    def get(self, entity: str) -> Resolution:
        sql = "SELECT payload FROM resolutions WHERE private = ? AND entity = ?"
        found = column(self.db, sql, self.private, entity)
        return decode(found[0], Resolution) if found else Resolution([], [])

    def entities(self, disagreeing: bool = False) -> list[str]:
        sql = "SELECT entity FROM resolutions WHERE private = ? AND disagrees >= ?"
        return column(self.db, sql, self.private, disagreeing)

    def under_paths(self, names: Collection[str]) -> set[str]:
        """The entities that are pages of these names and go by their paths, which an edit may have changed."""
        sql = "SELECT entity FROM resolutions WHERE private = ? AND instr(entity, '/')"
        paths = column(self.db, sql, self.private) if names else []
        return {path for path in paths if not set(tails_of(path)).isdisjoint(names)}

    def disputes(
        self, as_of: Instant, kind: str | None, limit: int | None, offset: int
    ) -> tuple[list[tuple[str, int]], int]:
        """A page of the open contradictions, each as an entity and a place among its own, and how many there are."""
        wanted = "private = ?1 AND (?2 IS NULL OR kind = ?2)"
        total: int = self.db.execute(
            f"""SELECT (SELECT coalesce(sum(disputes), 0) FROM dispute_counts WHERE {wanted})
                - (SELECT count(*) FROM disputes INDEXED BY disputes_by_opening WHERE {wanted} AND opens_at > ?3)""",
            (self.private, kind, as_of),
        ).get
        sql = f"SELECT entity, place FROM disputes WHERE {wanted} AND +opens_at <= ?3 ORDER BY 1, 2 LIMIT ?4 OFFSET ?5"
        shown = total if limit is None else min(limit, total)
        return rows(self.db, sql, self.private, kind, as_of, shown, min(offset, total)), total

    def put(self, entity: str, resolution: Resolution) -> None:
        for table in ("resolutions", "disputes"):
            self.db.execute(f"DELETE FROM {table} WHERE private = ? AND entity = ?", (self.private, entity))
        for place, found in enumerate(resolution.contradictions):
            if not found.echo:
                dispute = self.private, entity, place, found.kind, found.opens_at
                self.db.execute("INSERT INTO disputes VALUES (?, ?, ?, ?, ?)", dispute)
        if resolution.facts or resolution.contradictions:
            values = self.private, entity, bool(resolution.contradictions), encode(resolution)
            self.db.execute("INSERT INTO resolutions VALUES (?, ?, ?, ?)", values)


def refresh_resolutions(database: Database, report: Callable[[int, int], None]) -> None:
    """Resolves again each entity that the edits since the last refresh can affect, and stores the results.

    Until its last transaction clears `touched`, readers resolve on demand, so a half-done refresh is never seen.
    """
    with database.reading() as db:
        is_afresh = Lifetimes(db).is_all_touched()
        touched = _EVERYTHING if is_afresh else rows(db, "SELECT key, reach FROM touched")
        if not touched and decisions_are_checked(db):
            return
        any_private = db.execute(_ANY_HIDDEN).get
        whole, public = _Spread(db, True), _Spread(db, False)
        work = [(True, entity) for entity in whole.entities(touched)]
        if any_private:
            touched = touched if get_meta(db, _HAS_PUBLIC_VIEW) else _EVERYTHING
            work += [(False, entity) for entity in public.entities(touched)]
    for start in range(0, len(work), _BATCH):
        report(start, len(work))
        with database.writing() as db:
            resolvers = {private: Resolver(VisibleClaims(db, Filter(private=private))) for private in (True, False)}
            for private, entity in work[start : start + _BATCH]:
                StoredResolutions(db, private).put(entity, resolvers[private].resolve(entity))
    with database.writing() as db:
        for table in () if any_private else ("resolutions", "disputes"):
            db.execute(f"DELETE FROM {table} WHERE private = 0")
        db.execute("DELETE FROM touched")
        set_meta(db, _HAS_PUBLIC_VIEW, any_private)
        check_decisions(db)
        if is_afresh:
            MirrorQueue(db).start_over()
        MirrorQueue(db).add(Changed.SUBJECT, {entity for _, entity in work})
        MirrorQueue(db).add(Changed.NAME, whole.relinked | public.relinked)


def subjects_in(claims: VisibleClaims, linker: Linker, predicates: Iterable[str] | None = None) -> set[str]:
    """The entities that are the subject of a claim in view, with one of these predicates if any are given."""
    wanted = None if predicates is None else {stored for name in predicates for stored in stored_as(name)}
    symmetric = [name for name in SYMMETRIC if wanted is None or name in wanted]
    return linker.entities_for([*claims.keys(wanted), *claims.keys(symmetric, "object")])


class _Spread:
    """Follows changed claims to every entity whose facts they can alter."""

    def __init__(self, connection: apsw.Connection, private: bool) -> None:
        self.stored = StoredResolutions(connection, private)
        self.claims = VisibleClaims(connection, Filter(private=private))
        self.linker = Resolver(self.claims).linker
        self.relinked: set[str] = set()  # the names whose links changed

    def entities(self, touched: list[tuple[str, str]]) -> list[str]:
        if touched == _EVERYTHING:
            return sorted({*self.stored.entities(), *subjects_in(self.claims, self.linker)})
        names = {key for key, impact in touched if impact == Impact.NAME}
        names |= merges_that_turned(self.stored.db, self.stored.private)
        changed = set(reachable(names, self._other_names))
        renamed = reachable(changed, lambda key: (*self._other_names(key), *self._namesakes(key, changed)))
        replacing = [key for key, impact in touched if impact == Impact.REPLACEMENT]
        replaced = set(reachable(renamed + replacing, lambda key: self._linked(key, "replaced_by")))
        keys, self.relinked = {key for key, _ in touched} | replaced, replaced
        reread = set(renamed)
        for key in renamed:
            reread.update(self.claims.subjects_where("object", key), self.claims.subjects_where("qualifier", key))
        keys |= reread
        for key in replaced:
            keys.update(self.claims.subjects_where("page", key))
        # A decision or a new name changes what a subject's claims count for, and so bears on its slots too.
        slots = {key for key, impact in touched if impact == Impact.SLOT}
        slots.update(name_key(t.claim.object) for key in reread for t in self._filling_slots(key))
        keys.update(*map(self._in_slot, slots))
        people = reachable(keys | slots, lambda key: self._linked(key, SUCCEEDS))
        keys.update(people, *(self._led_by(key, every=key in slots or self._was_succeeded(key)) for key in people))
        # A marriage is stored under both, and ends for one when the other marries again.
        for _ in range(2):
            keys.update([other for key in keys for name in SYMMETRIC for other in self._linked(key, name)])
        return sorted(keys | self.linker.entities_for(keys) | self.stored.under_paths(names))

    def _other_names(self, key: str) -> Iterator[str]:
        """A full name leads to its first name, but not the other way."""
        for link in self.claims.links_touching(key):
            if link.kind == Naming.PERSON:
                yield name_key(link.object)
            elif link.kind != Naming.PAGE:
                yield from (name_key(link.subject), name_key(link.object))

    def _namesakes(self, key: str, changed: set[str]) -> set[str]:
        """Those who share a first name. Nobody, if so many others do that it stood for none and still does."""
        links = self.claims.links_touching(key, most_namesakes=None)
        people = {name_key(link.subject) for link in links if link.kind == Naming.PERSON} - {key}
        is_idle = len(people - changed) > 1 and not self.claims.states_of(key)
        return set() if is_idle or len(people - changed) >= MOST_NAMESAKES else people

    def _filling_slots(self, key: str) -> list[TrackedClaim]:
        claims = (tracked for name in ("role", "member_of", SUCCEEDS) for tracked in self.claims.about(key, name))
        return [tracked for tracked in claims if fills_a_slot(tracked.claim)]

    def _in_slot(self, key: str) -> set[str]:
        """Those who have held an office or been in a group, under any of its names."""
        predicate, keys = ("role", names_of_title(key)) if title_of(key) else ("member_of", self._spellings(key))
        return {name_key(tracked.claim.subject) for same in keys for tracked in self.claims.naming(same, predicate)}

    def _led_by(self, key: str, every: bool) -> set[str]:
        """What someone leads by an office, or with `every` all that they lead or own."""
        names = ("led_by", "owned_by") if every else ("led_by",)
        claims = (t.claim for same in self._spellings(key) for name in names for t in self.claims.naming(same, name))
        return {name_key(claim.subject) for claim in claims if every or claim.purpose}

    def _was_succeeded(self, key: str) -> bool:
        return any(self.claims.naming(same, SUCCEEDS) for same in self._spellings(key))

    def _spellings(self, key: str) -> set[str]:
        return {same for entity in self.linker.entities_for([key]) for same in self.linker.keys_of(entity)}

    def _linked(self, key: str, predicate: str) -> Iterator[str]:
        for same in self._spellings(key):
            for tracked in (*self.claims.about(same, predicate), *self.claims.naming(same, predicate)):
                yield from (name_key(tracked.claim.subject), name_key(tracked.claim.object))
            yield same
