"""Encodes an LLM's answers for the store, and reads them back for the extractor."""

from collections.abc import Collection
from contextlib import suppress

import apsw
import msgspec
from msgspec.structs import replace

from erstwhile_extractors.llm.answers import Answer
from erstwhile_extractors.llm.extractor import LlmExtractor
from erstwhile_graph.model import Claim, Revision
from erstwhile_graph.store.replies import Replies, StoredAnswer


def extractor_for(db: apsw.Connection, revision: Revision, standing: Collection[Claim]) -> LlmExtractor:
    """The extractor that turns the stored answers about a revision into claims. It calls no LLM."""
    replies, note = Replies(db), revision.note
    return LlmExtractor(
        by_key=lambda keys: decoded(replies.with_keys(keys), note),
        by_id=lambda ids: decoded(replies.with_ids(ids), note),
        asked_now=decoded(replies.asked_for(revision), note),
        standing=standing,
    )


def encoded(answers: list[Answer]) -> dict[str, bytes]:
    """Answers as they are stored, by key."""
    return {answer.key: msgspec.json.encode(answer) for answer in answers}


def decoded(stored: list[StoredAnswer], note: int) -> list[Answer]:
    """Stored answers as objects, for reading `note`."""
    answers = []
    for row in stored:
        with suppress(msgspec.MsgspecError):  # one that is damaged is asked for again
            answer = msgspec.json.decode(row.payload, type=Answer)
            answers.append(replace(answer, id=row.id, model=row.model, is_own=row.note == note))
    return answers
