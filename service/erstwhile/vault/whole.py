"""Joins the parts of a vault."""

from erstwhile.operations.data import Custody
from erstwhile.operations.editing.resolve import Decisions
from erstwhile.operations.editing.write_note import Editing
from erstwhile.operations.findings import Findings
from erstwhile.operations.jobs.consolidate import Upkeep
from erstwhile.operations.memory.recall import Recalling
from erstwhile.operations.memory.remember import Remembering
from erstwhile.operations.synthesis.synthesize import Synthesizing


class Vault(Synthesizing, Recalling, Remembering, Decisions, Editing, Upkeep, Findings, Custody):
    """A folder of markdown notes, and the facts in it. It may be shared between threads.

    Queries answer from the store as the last `index` left it. `as_of` is a time in the world, and `known_at` a time
    in the notes' own history.
    """
