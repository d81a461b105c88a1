"""As much of a vault as a question needs."""

from erstwhile.vault.indexing import Indexing
from erstwhile.vault.queries import Queries
from erstwhile.vault.searching import Searching


class Answering(Queries, Indexing, Searching):
    """Picks up edits, and answers. No other part may override its methods, since commands also open it alone."""
