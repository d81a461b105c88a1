"""Writes a file that only its user can read, and that is either whole or not there."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from erstwhile.core.files import remove_file, replace_file


@contextmanager
def written_whole(file: Path) -> Iterator[BinaryIO]:
    descriptor, draft = tempfile.mkstemp(prefix=".erstwhile-", suffix=".part", dir=file.parent)
    try:
        with open(descriptor, "wb") as stream:
            yield stream
            stream.flush()
            os.fsync(descriptor)
        replace_file(draft, file)
    finally:
        remove_file(draft)
