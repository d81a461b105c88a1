"""The `erstwhile` program."""

import gc
import sys


def main() -> None:
    """Runs a hook or a command, and exits."""
    if sys.argv[1:2] == ["hook"] and not {"-h", "--help"} & set(sys.argv):
        from erstwhile.frontends.hooks import entry

        entry.main(sys.argv[2:])  # it never returns, and is done before the commands would be loaded
    gc.disable()  # imports make many objects that stay, and next to no garbage
    from erstwhile.frontends.cli import app

    gc.freeze()
    gc.set_threshold(20_000)
    gc.enable()
    try:
        app.main()
    finally:
        gc.freeze()  # or Python would go through every object once more as it exits


if __name__ == "__main__":
    main()
