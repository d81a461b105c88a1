"""Erases from one store, be it the vault's or a backup, all that some tombstones cover."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import apsw

from erstwhile_graph.model import Excerpt, Revision
from erstwhile_graph.store.blocks import SEARCH_TABLES, BlockIndex
from erstwhile_graph.store.codec import decode
from erstwhile_graph.store.commits import Commits
from erstwhile_graph.store.database import Database, column
from erstwhile_graph.store.lifetimes import Lifetimes
from erstwhile_graph.store.log import Log, Redaction, digest_of
from erstwhile_graph.store.parts import DECISIONS_META, DERIVED, references_indexed
from erstwhile_graph.store.replies import LlmProgress
from erstwhile_graph.store.tombstones import MARK, Tombstone, Tombstones, words_of

# What these hold of a note comes from that note alone. All other derived tables are emptied.
_BY_NOTE = {"claims", "excerpts", "excerpt_words", "shifts", "progress", "problems", "llm_tallies", "llm_unread"}
_BY_NOTE |= {"vectors", "vector_progress"}


class AnswerText(NamedTuple):
    """The text in a stored answer of an LLM."""

    quotes: list[str]  # from the note
    others: list[str]  # names, dates and whatever else it wrote


AnswerReader: TypeAlias = Callable[[bytes], AnswerText | None]  # None for a payload that cannot be read


@dataclass(slots=True)
class Plan:
    """What a purge would erase or rewrite in one store."""

    erased: dict[int, str] = field(default_factory=dict)  # notes, and their paths
    rewritten: dict[int, str] = field(default_factory=dict)
    revisions: set[int] = field(default_factory=set)
    answers: list[int] = field(default_factory=list)  # of an LLM
    authors: list[str] = field(default_factory=list)  # of commits
    matches: set[str] = field(default_factory=set)  # the purged phrases, as the notes spell them


def erase(database: Database, stones: Collection[Tombstone], read_answer: AnswerReader) -> None:
    """Stores the tombstones and erases what they cover.

    The caller keeps other writers out. Doing it twice changes nothing.
    """
    with database.reading() as db:
        plan = plan_erasure(db, Tombstones(db, stones), read_answer)
    with database.writing() as db, references_indexed(db):
        tombstones = Tombstones(db, stones)
        tombstones.save()
        db.executemany("DELETE FROM llm_answers WHERE id = ?", [(answer,) for answer in plan.answers])
        for note in plan.rewritten:
            _rewrite(db, tombstones, note, plan.revisions)
        for note in plan.erased:
            _remove(db, note)
        for author in plan.authors:
            db.execute("UPDATE commits SET author = ? WHERE author = ?", (tombstones.scrubbed(author), author))
        db.execute("DELETE FROM texts WHERE digest NOT IN (SELECT digest FROM revisions WHERE digest IS NOT NULL)")
        _forget_derived(db, plan)


def plan_erasure(db: apsw.Connection, tombstones: Tombstones, read_answer: AnswerReader) -> Plan:
    """Finds what the tombstones cover, and changes nothing."""
    plan, log = Plan(), Log(db)
    for latest in log.latest_revisions():
        revisions = log.revisions_of(latest.note)
        changed = None if tombstones.bars(latest.path) else _changed(log, tombstones, revisions, plan.matches)
        if changed is None:
            plan.erased[latest.note] = latest.path
        elif changed:
            plan.rewritten[latest.note] = latest.path
        plan.revisions |= {revision.id for revision in revisions} if changed is None else changed
    plan.answers = list(_answers_to_erase(db, tombstones, plan, read_answer))
    plan.authors = [author for author in column(db, "SELECT DISTINCT author FROM commits") if tombstones.places(author)]
    return plan


def _changed(log: Log, tombstones: Tombstones, revisions: list[Revision], matches: set[str]) -> set[int] | None:
    """The ids of a note's revisions that hold a purged phrase, or None if the whole note is purged."""
    changed = set()
    for revision in revisions:
        text = log.text(revision.digest)
        if (kept := tombstones.without_purged_text(revision.path, text)) is None:
            return None
        if kept != text or tombstones.is_in_path(revision.path):
            changed.add(revision.id)
            matches.update(" ".join(text[start:end].split()) for start, end in tombstones.places(text))
    return changed


def _answers_to_erase(
    db: apsw.Connection, tombstones: Tombstones, plan: Plan, read_answer: AnswerReader
) -> Iterator[int]:
    """A reply may hold a part of a phrase, or its gist, so one goes too if what it quotes is no longer whole."""
    sql = """SELECT a.id, a.payload, r.note, r.id, r.digest FROM llm_answers a
        JOIN llm_calls c ON c.id = a.call JOIN revisions r ON r.id = c.revision ORDER BY r.id"""
    left_of = lru_cache(1)(lambda digest: " ".join(words_of(tombstones.scrubbed(Log(db).text(digest)))))
    for id_, payload, note, revision, digest in db.execute(sql):
        if (
            (answer := read_answer(payload)) is None  # nobody can tell what it holds, and it is of no use
            or note in plan.erased
            or any(map(tombstones.places, answer.quotes + answer.others))
            or (revision in plan.revisions and any(" ".join(words_of(q)) not in left_of(digest) for q in answer.quotes))
        ):
            yield id_


def _rewrite(db: apsw.Connection, tombstones: Tombstones, note: int, changed: set[int]) -> None:
    log, path = Log(db), ""
    renewed: set[tuple[str, str]] = set()  # lines, before and after
    for revision in reversed(log.revisions_of(note)):
        # A blank in its place would give every such note the same former name, and so make them one entity.
        path = path if tombstones.is_in_path(revision.path) else revision.path
        if revision.id not in changed:
            continue
        text = log.text(revision.digest)
        kept = tombstones.scrubbed(text)
        digest = revision.digest and log.add_text(kept)
        db.execute("UPDATE revisions SET path = ?, digest = ? WHERE id = ?", (path, digest, revision.id))
        renewed.update((old, new) for old, new in zip(text.split("\n"), kept.split("\n"), strict=True) if old != new)
    Commits(db).renew_lines(note, renewed)
    if log.redactions(note):
        log.set_redactions(note, _redactions_after(log, note, renewed))


def _redactions_after(log: Log, note: int, renewed: set[tuple[str, str]]) -> set[Redaction]:
    """A redaction knows its line by a digest, and the rest of a line that lost a phrase must stay hidden."""
    standing = log.line_digests(log.revisions_of(note))
    redactions = {redaction.line: redaction for redaction in log.redactions(note)}
    after = [redaction for redaction in redactions.values() if redaction.line in standing]
    for old, new in renewed:
        if (redaction := redactions.get(digest_of(old))) and set(words_of(new)) - {MARK}:
            anchor = digest_of(new) if redaction.anchor == redaction.line else redaction.anchor
            after.append(Redaction(digest_of(new), MARK, anchor, redaction.through))
    after.sort(key=lambda redaction: redaction.through, reverse=True)
    by_line: dict[str, Redaction] = {}
    for redaction in after:  # of two for one line, the one that covers more revisions
        by_line.setdefault(redaction.line, redaction)
    return set(by_line.values())


def _remove(db: apsw.Connection, note: int) -> None:
    """Deletes a note from the log. What an LLM cost for it stays on record, under a note with no name and no text."""
    first = Log(db).revisions_of(note)[0].id
    db.execute("DELETE FROM veils WHERE note = ?; DELETE FROM commit_edits WHERE note = ?", (note, note))
    db.execute("UPDATE llm_calls SET revision = ? WHERE note = ?", (first, note))
    if not db.changes():
        db.execute("DELETE FROM revisions WHERE note = ?; DELETE FROM notes WHERE id = ?", (note, note))
        return
    db.execute("DELETE FROM revisions WHERE note = ? AND id != ?", (note, first))
    db.execute("UPDATE revisions SET path = '', digest = NULL, resumes = NULL WHERE id = ?", (first,))
    db.execute("UPDATE notes SET path = '', private = 1, latest = ? WHERE id = ?", (first, note))


def _forget_derived(db: apsw.Connection, plan: Plan) -> None:
    for note in (*plan.erased, *plan.rewritten):
        Lifetimes(db).forget(note)
        BlockIndex(db).forget(note)
        db.execute("DELETE FROM llm_unread WHERE note = ?", (note,))
    for note in column(db, "SELECT note FROM llm_tallies") if plan.answers else ():
        LlmProgress(db).mark_unread(note)  # it may have shared an answer that is gone
    db.execute("DELETE FROM problems WHERE note IS NULL")
    BlockIndex(db).forget_all()
    for table in set(DERIVED) - _BY_NOTE - set(SEARCH_TABLES):
        db.execute(f"DELETE FROM {table}")
    db.executemany("DELETE FROM meta WHERE key = ?", [(key,) for key in DECISIONS_META])
    Lifetimes(db).touch_everything()
    if db.table_exists("main", "sqlite_stat4"):  # the upkeep job's statistics hold sample keys of each index
        db.execute("DELETE FROM sqlite_stat4")
    # The word index only marks a row as deleted, and keeps its words.
    db.execute("INSERT INTO excerpt_words (excerpt_words) VALUES ('delete-all')")
    words = ((row, decode(payload, Excerpt).words) for row, payload in db.execute("SELECT row, payload FROM excerpts"))
    db.executemany("INSERT INTO excerpt_words (rowid, words) VALUES (?, ?)", words)
