"""The commands that carry, restore and erase the user's data."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., int | None], ...] = ()
