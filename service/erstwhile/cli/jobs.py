"""The commands that run and show jobs."""

from collections.abc import Callable

COMMANDS: tuple[Callable[..., int | None], ...] = ()
