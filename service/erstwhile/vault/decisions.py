"""The methods by which a person settles what the notes leave open."""

from erstwhile.vault.indexing import Indexing


class Decisions(Indexing):
    pass
