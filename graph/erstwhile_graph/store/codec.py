"""The stored form of derived records."""

from functools import cache
from typing import Any, TypeVar

from msgspec.msgpack import Decoder, Encoder

_Record = TypeVar("_Record")

# The hooks are for `When`, which is text with methods.
encode = Encoder(enc_hook=str).encode


def decode(payload: bytes, kind: type[_Record]) -> _Record:
    record: _Record = _decoder(kind).decode(payload)  # type: ignore[arg-type]
    return record


@cache
def _decoder(kind: type) -> Decoder[Any]:
    return Decoder(kind, dec_hook=lambda wanted, text: wanted(text))
