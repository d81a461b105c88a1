"""Lists that may be cut short."""

from collections.abc import Iterable
from typing import Generic, TypeVar

_Record = TypeVar("_Record")


class Page(list[_Record], Generic[_Record]):
    """A list that knows whether `limit` cut it short."""

    def __init__(self, records: Iterable[_Record] = (), total: int | None = 0, has_more: bool = False) -> None:
        super().__init__(records)
        self.total = total  # None where counting would cost as much as listing
        self.has_more = has_more
