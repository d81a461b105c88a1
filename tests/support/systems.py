"""What tests need that not every system has."""

import os
import sys

import pytest

ON_WINDOWS = sys.platform == "win32"

on_windows = pytest.mark.skipif(not ON_WINDOWS, reason="only Windows has this")


def on_posix(need):
    return pytest.mark.skipif(ON_WINDOWS, reason=f"Windows has no {need}")


def make_link(link, target):
    """Or skips the test: on Windows, making one is a privilege."""
    try:
        link.symlink_to(target)
    except OSError:
        if not ON_WINDOWS:
            raise
    if not os.path.islink(link):
        pytest.skip("this user cannot make links")


def has_mode(path, mode):
    """Windows has access lists instead."""
    return ON_WINDOWS or path.stat().st_mode & 0o777 == mode
