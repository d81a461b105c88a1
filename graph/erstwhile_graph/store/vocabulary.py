"""Keeps the vocabulary that the claims were derived with. Queries must use that one, whatever the settings say now."""

from functools import lru_cache

import apsw
from msgspec import json

from erstwhile_graph.predicates import Vocabulary
from erstwhile_graph.store.database import get_meta, set_meta

_KEY = "vocabulary"


def stored_vocabulary(connection: apsw.Connection) -> Vocabulary | None:
    """The vocabulary of the last indexing, or None before the first."""
    text = get_meta(connection, _KEY)
    return None if text is None else _decoded(text)


def store_vocabulary(connection: apsw.Connection, vocabulary: Vocabulary) -> None:
    """Stores the vocabulary that the claims are being derived with."""
    set_meta(connection, _KEY, json.encode(vocabulary).decode())


@lru_cache(maxsize=16)
def _decoded(text: str) -> Vocabulary:
    return json.decode(text, type=Vocabulary)
