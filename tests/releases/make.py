"""Records the public names, and makes the fixtures of this version. docs/stability.md says when to run it."""

import argparse
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.append(str(Path(__file__).parents[1] / "support"))

import pytest

import fixtures
import release
import snapshot
from erstwhile import __version__
from public_names import keep_to, public_names


def record_names():
    promised = snapshot.read() if snapshot.FILE.exists() else {}
    if broken := snapshot.breaks(promised, public_names(), snapshot.named_removals()):
        sys.exit("\n".join([f"Nothing was recorded. {snapshot.ADVICE}", *broken]))
    snapshot.write(public_names())
    print(f"Recorded the names in {snapshot.FILE.name}.")


def make_release(folder):
    """A run that fails leaves the folder as it was."""
    with TemporaryDirectory() as name, pytest.MonkeyPatch.context() as patch:
        keep_to(scratch := Path(name).resolve(), patch)
        (made := scratch / "made").mkdir()
        fixtures.make(made, scratch, patch)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(made, folder, copy_function=shutil.copyfile)
    print(f"Made {folder.name}/. Read its answers.yaml before you commit it.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", action="store_true", help="only record the names")
    parser.add_argument("--replace", action="store_true", help="make this version's folder again, before its release")
    asked, folder = parser.parse_args(), release.HOME / __version__
    if folder.exists() and not (asked.names or asked.replace):
        sys.exit(f"{folder.name}/ exists. Raise the version, or pass --replace if this one has not been released.")
    record_names()
    if not asked.names:
        make_release(folder)


if __name__ == "__main__":
    main()
