"""The stored form of derived records."""

from collections.abc import Iterable
from functools import cache
from typing import Any, TypeVar

import apsw
from msgspec import DecodeError, json
from msgspec.msgpack import Decoder, Encoder

_Record = TypeVar("_Record")

# The hooks are for `When`, which is text with methods.
encode = Encoder(enc_hook=str).encode


def decode(payload: bytes, kind: type[_Record]) -> _Record:
    """Reads a stored record. One that cannot be read counts as damage to the store."""
    try:
        record: _Record = _decoder(kind).decode(payload)  # type: ignore[arg-type]
    except (DecodeError, UnicodeError) as error:
        raise apsw.CorruptError("a record cannot be read") from error
    return record


@cache
def _decoder(kind: type) -> Decoder[Any]:
    return Decoder(Any if kind is object else kind, dec_hook=lambda wanted, text: wanted(text))


def json_list(values: Iterable[object]) -> str:
    """The values as a JSON array for `json_each`, since a statement takes only so many parameters."""
    return json.encode(list(values)).decode()
