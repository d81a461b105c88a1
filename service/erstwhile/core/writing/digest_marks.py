"""The two comments around a digest. What stands between them is never read as a note, wherever it is pasted."""

import re
from hashlib import blake2b

_END = "<!-- end of erstwhile digest -->"
# With its end mark lost, a digest runs to the end of the note: a wrong fact is worse than a missing one.
_DIGEST = re.compile(rf"<!-- erstwhile digest (?P<seal>[0-9a-f]{{12}}) -->(?P<body>.*?)(?:{_END}|\Z)", re.DOTALL)


def marked(body: str) -> str:
    return f"<!-- erstwhile digest {_seal(body)} -->\n\n{body.strip()}\n\n{_END}\n"


def without_digests(text: str) -> str:
    """The other lines keep their numbers. A file that holds nothing else reads as empty, however long it is."""
    rest, count = _DIGEST.subn(lambda found: "\n" * found[0].count("\n"), text)
    return rest.rstrip("\n") if count else text


def with_digest_replaced(text: str, digest: str) -> str | None:
    """None unless the text holds one digest, in which nobody has changed a word."""
    found = list(_DIGEST.finditer(text))
    if len(found) != 1 or found[0]["seal"] != _seal(found[0]["body"]):
        return None
    return text[: found[0].start()] + digest.rstrip("\n") + text[found[0].end() :]


def _seal(body: str) -> str:
    """Of letters and digits only, so that a formatter or git's line endings do not count as an edit."""
    return blake2b("".join(filter(str.isalnum, body)).encode(), digest_size=6).hexdigest()
