"""Records the public names, and makes the fixtures of this version. docs/stability.md says when to run it."""

import argparse
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "support"))

import snapshot
from public_names import public_names


def record_names():
    if snapshot.FILE.exists() and (broken := snapshot.breaks(snapshot.read(), public_names())):
        sys.exit("\n".join(["Nothing was recorded, since this breaks users' programs:", *broken]))
    snapshot.write(public_names())
    print(f"Recorded the names in {snapshot.FILE.name}.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", action="store_true", help="only record the names")
    parser.parse_args()
    record_names()


if __name__ == "__main__":
    main()
