"""The command line."""

from erstwhile.cli.app import main

__all__ = ["main"]
