"""The command line."""

import gc
import sys
from importlib import import_module

# The commands that are run most, by module. They start without importing the others.
_QUICK = {
    "index": "index",
    "search": "search",
    "serve": "serving",
    **dict.fromkeys(("facts", "timeline", "entity", "contradictions", "blame", "changes"), "queries"),
}


def main() -> None:
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from erstwhile.frontends.hooks import entry

        entry.main(sys.argv[2:])  # it never returns, and is done before the other commands would be loaded
    from erstwhile.frontends.cli import process

    with process.collecting_paused():
        from erstwhile.frontends.cli import running

        if (name := sys.argv[1] if sys.argv[1:] else "") in _QUICK:
            app = running.empty_app()
            app.command(getattr(import_module(f"erstwhile.frontends.cli.{_QUICK[name]}"), name))
        else:
            from erstwhile.frontends.cli.app import app
    gc.set_threshold(20_000)
    if name in ("serve", "ui", "worker"):
        process.share_one_heap()
    try:
        with process.one_import_at_a_time():
            running.main(app)
    finally:
        gc.freeze()  # or Python would go through all of spaCy once more as it exits
