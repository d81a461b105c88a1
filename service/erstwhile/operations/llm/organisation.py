"""Finds the name under which the model is told whose notes it reads."""

import os
from pathlib import Path

from erstwhile.core.context import Context
from erstwhile.operations.llm.gate import Gate
from erstwhile_extractors.lexicon.words import word_set, words_in
from erstwhile_extractors.note.parsing import parse_note
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.names import WE, name_key
from erstwhile_graph.store.log import Log

_SAYS_NOTHING = word_set("content data doc docs documents my note notes obsidian pages src vault wiki")


def organisation(ctx: Context, gate: Gate) -> str:
    """The name of the page with the alias `we` if that page may be sent, or else the vault's. It may be empty."""
    with ctx.view() as view:
        pages = view.claims.pages(view.linker.keys_of(view.linker.entity(WE)))
        log = Log(view.db)
        for revision in filter(gate.lets_through, (log.revisions_of(page)[-1] for page in pages)):
            note = parse_note(revision.path, log.visible_text(revision, masked=True))
            # The page must say so itself: the link could come from a note that may not be sent.
            if any(WE in map(name_key, entry.value.split(",")) for entry in note.values("aliases", "alias")):
                return note.name
    return _vault_name(ctx.root)


def _vault_name(root: Path) -> str:
    is_home = root == Path(os.path.expanduser("~")).resolve()  # whose name is the user's
    return "" if is_home or _SAYS_NOTHING.issuperset(words_in(root.name)) else mask_secrets(root.name)
