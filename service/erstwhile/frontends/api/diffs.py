"""A draft's text, as a reviewer must see it."""

import re
import unicodedata

from erstwhile.core.utf8 import decode

_JOINERS = "\u200c\u200d"  # which some scripts and emoji need


def lines_of(data: bytes) -> list[str]:
    """A file's lines, without their endings."""
    text = decode(data)
    return re.sub(r"\r\n?", "\n", text).removesuffix("\n").split("\n") if text else []


def made_visible(line: str) -> str:
    """A line with its invisible characters spelled out, as in `<U+200B>`, since a model would read them."""
    return "".join(f"<U+{ord(each):04X}>" if _is_unseen(each) and each not in _JOINERS else each for each in line)


def _is_unseen(character: str) -> bool:
    return unicodedata.category(character) in ("Cf", "Zl", "Zp") or "\U000e0100" <= character <= "\U000e01ef"
