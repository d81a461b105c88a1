"""The commands that settle contradictions and names."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., int | None], ...] = ()
