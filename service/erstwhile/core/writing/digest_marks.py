"""The two comments around a digest. What stands between them is never read as a note, wherever it is pasted."""

import re
from hashlib import blake2b

_END = "<!-- end of erstwhile digest -->"
# With its end mark lost, a digest runs to the end of the note: a wrong fact is worse than a missing one.
_DIGEST = re.compile(rf"<!-- erstwhile digest (?P<seal>[0-9a-f]{{12}}) -->(?P<body>.*?)(?:{_END}|\Z)", re.DOTALL)


def marked(body: str) -> str:
    """A digest's text between its two comments. The first holds a checksum, by which an edit is noticed."""
    return f"<!-- erstwhile digest {_seal(body)} -->\n\n{body.strip()}\n\n{_END}\n"


def without_digests(text: str) -> str:
    """The text with each digest blanked, so that other lines keep their numbers. A digest alone gives empty text."""
    rest, count = _DIGEST.subn(lambda found: "\n" * found[0].count("\n"), text)
    return rest.rstrip("\n") if count else text


def with_digest_replaced(text: str, digest: str) -> str | None:
    """The text with a new digest in place of the old. None unless it has exactly one, which nobody has edited."""
    found = list(_DIGEST.finditer(text))
    if len(found) != 1 or found[0]["seal"] != _seal(found[0]["body"]):
        return None
    return text[: found[0].start()] + digest.rstrip("\n") + text[found[0].end() :]


def _seal(body: str) -> str:
    """A checksum of letters and digits only, so that a formatter or git's line endings do not count as an edit."""
    return blake2b("".join(filter(str.isalnum, body)).encode(), digest_size=6).hexdigest()
