"""The stamp by which an imported note says what it was made from, and how much of that it has."""

import re
from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from erstwhile_extractors.note.privacy import frontmatter_of
from erstwhile_graph.ids import content_id
from erstwhile_graph.model import Authority, Claim

STAMP = "erstwhile_import"
STAMP_LINE = re.compile(
    rf"""^{STAMP}:[ \t]*(?:[>|]-?\s+)?["']?([a-z2-7]{{12}})((?:[ \t]+[\w:.+-]+|\r?\n[ \t]+[\w:.+-]+)*)["']?""", re.M
)


def stamp_of(text: str) -> tuple[str, list[str]] | None:
    """No YAML is parsed, since it must hold while the rest is broken. An editor may have quoted or folded it."""
    found = STAMP_LINE.search(frontmatter_of(text))
    return (found[1], found[2].split()) if found else None


def line_digest(line: str) -> str:
    """How a stamp lists a line that was imported from an agent's memory."""
    return content_id(line.strip())[:8]


def with_imported_as_inferred(claims: Iterable[Claim], text: str) -> Iterator[Claim]:
    """An assistant wrote the imported lines, nobody knows when. So they rank below the user's own, until edited."""
    stamp = stamp_of(text) if STAMP in text else None
    imported, lines = (set(stamp[1]), text.split("\n")) if stamp else (set(), [])
    for claim in claims:
        is_imported = imported and not claim.is_naming and line_digest(lines[claim.lines[0] - 1]) in imported
        yield replace(claim, authority=Authority.INFERRED) if is_imported else claim
