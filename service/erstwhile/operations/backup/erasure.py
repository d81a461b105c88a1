"""Joins the store's purge to the format of an LLM's answers, which only the extractors know."""

from collections.abc import Collection

import apsw
import msgspec

from erstwhile_graph.store import erasure
from erstwhile_graph.store.database import Database
from erstwhile_graph.store.tombstones import Tombstone, Tombstones


def erase(database: Database, stones: Collection[Tombstone]) -> None:
    """Erases from a store or a backup all that the tombstones cover. The caller keeps other writers out."""
    erasure.erase(database, stones, _read_answer)


def plan_erasure(db: apsw.Connection, tombstones: Tombstones) -> erasure.Plan:
    """Finds what `erase` would erase, and changes nothing."""
    return erasure.plan_erasure(db, tombstones, _read_answer)


def _read_answer(payload: bytes) -> erasure.AnswerText | None:
    from erstwhile_extractors.llm.answers import Answer, names_in  # no query pays for importing the extractors

    try:
        answer = msgspec.json.decode(payload, type=Answer)
    except (msgspec.MsgspecError, UnicodeError):
        return None
    text = erasure.AnswerText(quotes=[], others=[answer.page])
    for finding in answer.findings:
        said = finding.statement
        text.quotes.append(finding.sentence or said.quote)
        text.others.extend([*names_in(said), said.quote, said.attribute, said.since, said.until])
    return text
