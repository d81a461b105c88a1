"""Reads only a note's scope. The hooks use this, so it must stay cheap to import."""

from erstwhile_extractors.markdown.frontmatter import read_frontmatter
from erstwhile_extractors.note.own_kinds import own_kind
from erstwhile_graph.model import DEFAULT_SCOPE


def scope_in(path: str, text: str) -> str:
    """The scope of any note, as indexing reads it."""
    if own_kind(path, text):
        return scope_of(text)
    from erstwhile_extractors.note.parsing import parse_note

    return parse_note(path, text).scope


def scope_of(text: str) -> str:
    """The scope of a note that Erstwhile wrote. Only its frontmatter is parsed."""
    stated = (entry.value for entry in read_frontmatter(text).entries if entry.key == "scope" and entry.value)
    return next(stated, DEFAULT_SCOPE)
