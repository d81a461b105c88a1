"""The methods that carry, restore and erase the user's data."""

from erstwhile.vault.indexing import Indexing


class Custody(Indexing):
    pass
