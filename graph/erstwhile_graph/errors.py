"""Errors that a user can act on. Problems inside notes are data instead: see `records.Problem`."""


class ErstwhileError(Exception):
    """Names a cause, and carries its remedy."""

    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message, remedy)
        self.message = message
        self.remedy = remedy

    def __str__(self) -> str:
        return f"{self.message} {self.remedy}"


class InvalidArgumentError(ErstwhileError, ValueError):
    """An argument or a setting cannot be understood."""


class ProvenanceError(InvalidArgumentError):
    """A fact to remember came with a blank source."""


class NotFoundError(ErstwhileError, LookupError):
    """No fact has the given id, or no note the given path."""


class DeniedError(ErstwhileError):
    """The caller is kept to one scope or to reading, and asked for more."""


class VaultError(ErstwhileError):
    """The vault folder is missing, unreadable or suddenly empty."""


class StoreError(ErstwhileError):
    """The store is missing, too new, damaged or cannot be written."""


class StoreBusyError(StoreError):
    """Another process is writing, and the caller would not wait any longer."""


class MirrorError(ErstwhileError):
    """Neo4j cannot be reached or refuses, or the group there is somebody else's."""
