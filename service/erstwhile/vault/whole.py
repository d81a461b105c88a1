"""Joins the parts of a vault."""

from erstwhile.vault.custody import Custody
from erstwhile.vault.decisions import Decisions
from erstwhile.vault.editing import Editing
from erstwhile.vault.findings import Findings
from erstwhile.vault.recalling import Recalling
from erstwhile.vault.remembering import Remembering
from erstwhile.vault.synthesizing import Synthesizing
from erstwhile.vault.upkeep import Upkeep


class Vault(Synthesizing, Recalling, Remembering, Decisions, Editing, Upkeep, Findings, Custody):
    """A folder of markdown notes, and the facts in it. It may be shared between threads.

    Queries answer from the store as the last `index` left it. `as_of` is a time in the world, and `known_at` a time
    in the notes' own history.
    """
