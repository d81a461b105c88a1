"""Hides text in a note's earlier revisions once it has been made private.

Nothing is erased: a half-typed tag hides the whole rest of a note, and all must come back when it is closed.
"""

import re

from rapidfuzz import fuzz, process

from erstwhile.indexing.loading import Loaded
from erstwhile_extractors.markdown.private import MARK
from erstwhile_graph.model import Revision
from erstwhile_graph.store.log import Log, Veil, digest_of

_EARLIER_WORDING = 70  # how alike a line must be to a private one to count as an earlier form of it
_KEY = re.compile(r"\W*(\w[\w ]{0,40})\W{0,2}:")


def veils_after(log: Log, earlier: list[Revision], loaded: Loaded) -> set[Veil]:
    """The veils that the earlier revisions need, now that the note reads as `loaded`."""
    public = set(loaded.redacted.text.split("\n"))
    in_the_open = set(map(digest_of, public))
    veils = {veil.line: veil for veil in log.veils(earlier[0].note) if veil.anchor not in in_the_open}
    fragments = {line.strip() for text in loaded.redacted.hidden for line in text.split("\n") if re.search(r"\w", line)}
    if not fragments:
        return set(veils.values())
    texts = [log.text(digest).split("\n") for digest in dict.fromkeys(r.digest for r in reversed(earlier))]
    old_lines = [
        line for line in dict.fromkeys(line for text in texts for line in text) if line.strip() and line not in public
    ]
    private_lines = [line for line in dict.fromkeys(loaded.whole.split("\n")) if line.strip() and line not in public]
    stored, exact = set(old_lines), set(private_lines)
    by_key = {key: line for line in private_lines if (key := _key_of(line))}
    parts = [line for line in sorted(fragments, key=len, reverse=True) if line not in exact or len(line) > 12]
    pattern = re.compile("|".join(rf"(?<!\w){re.escape(part)}(?!\w)" for part in parts[:500]) or r"(?!)")
    for line in old_lines:
        close = (
            None
            if line in exact
            else process.extractOne(line, private_lines, scorer=fuzz.ratio, score_cutoff=_EARLIER_WORDING)
        )
        twin = line if line in exact else close[0] if close else by_key.get(_key_of(line) or "")
        shown = pattern.sub(MARK, line)
        if shown == line and (twin is None or _hides_no_more(line, public)):
            continue
        anchor = digest_of(twin if twin in stored and twin else line)  # never the digest of text that was not stored
        shown = shown if shown != line and twin in (None, line) else MARK
        known = veils.get(digest_of(line))
        if not known or known.shown != shown:
            veils[digest_of(line)] = Veil(digest_of(line), MARK if known else shown, anchor, earlier[-1].id)
    return set(veils.values())


def _key_of(line: str) -> str | None:
    """`salary: 90` is an earlier form of `salary: 120000`, however little they look alike."""
    match = _KEY.match(line)
    return match[1].casefold() if match else None


def _hides_no_more(line: str, public: set[str]) -> bool:
    """A line that only gained a private aside, or that already had one, gives nothing away."""
    bare = " ".join(line.replace(MARK, " ").split())
    return any(MARK in other and " ".join(other.replace(MARK, " ").split()) == bare for other in public)
