"""As much of a vault as a question needs."""

from erstwhile.operations.index import Indexing
from erstwhile.operations.query import Queries
from erstwhile.operations.search.search import Searching


class Answering(Queries, Indexing, Searching):
    """Picks up edits, and answers. No other part may override its methods, since commands also open it alone."""
