"""Finds the base model of the prose reader, and fetches it on first use."""

import shutil
from collections.abc import Callable
from pathlib import Path

from erstwhile.core.settings.environment import cache_folder
from erstwhile.core.settings.vault import Settings
from erstwhile_extractors.model import base
from erstwhile_graph.errors import InvalidArgumentError

_FOLDER = base.REPOSITORY.partition("/")[2]
_HOW_TO_FETCH = (
    f"Run `erstwhile index` while online to fetch it, or set ERSTWHILE_MODEL to a folder with {base.REPOSITORY}."
)
_HOW_TO_NAME = (
    f"Set ERSTWHILE_MODEL to a folder with {base.TOKENIZER.name} and {base.WEIGHTS.name} of {base.REPOSITORY}, "
    f"at revision {base.REVISION[:7]}. Or unset it, and `erstwhile index` fetches them."
)


class DownloadError(Exception):
    """The model could not be fetched."""


def find_model(settings: Settings) -> Path | None:
    """The model's folder: the one in the settings, or else the fetched one if there is one. No hash is checked."""
    named = settings.model
    if not named:
        return None if _missing_in(fetched := cache_folder() / _FOLDER) else fetched
    folder = named / _FOLDER if (named / _FOLDER).is_dir() else named
    if missing := _missing_in(folder):
        cause = f"it has no {' or '.join(missing)}" if folder.is_dir() else "there is no such folder"
        raise InvalidArgumentError(f"ERSTWHILE_MODEL names {folder}, but {cause}.", _HOW_TO_NAME)
    return folder


def how_to_get_it(settings: Settings) -> str:
    """The remedy for a model that is missing or damaged."""
    return _HOW_TO_NAME if settings.model else _HOW_TO_FETCH


def download_model(report: Callable[[int, int], None]) -> None:
    """Fetches the files that the cache lacks or has damaged. `report` is told the bytes so far, and in all.

    A file gets its place only once its hash is checked. While another process downloads, this one waits.
    """
    from filelock import FileLock

    folder, scratch = cache_folder() / _FOLDER, cache_folder() / f"{_FOLDER}.partial"
    total = sum(file.size for file in base.FILES)
    try:
        report(0, total)
        with FileLock(cache_folder() / f"{_FOLDER}.lock"):
            shutil.rmtree(scratch, ignore_errors=True)  # what a killed download left
            wanted = base.damaged_in(folder)
            done = total - sum(file.size for file in wanted)
            for file in wanted:
                _fetch(file, scratch, folder, lambda count, before=done: report(before + count, total))
                done += file.size
    except OSError as error:
        raise DownloadError(_cause(error)) from error


def _missing_in(folder: Path) -> list[str]:
    return [file.name for file in base.FILES if not (folder / file.name).is_file()]


def _fetch(file: base.File, scratch: Path, folder: Path, report: Callable[..., None]) -> None:
    from erstwhile.core import hub

    try:
        try:
            hub.download(base.REPOSITORY, base.REVISION, file.name, scratch, report)
        except Exception as error:  # of the hub, of its HTTP clients, or of the disk
            raise DownloadError(_cause(error)) from error
        if file in base.damaged_in(scratch):
            raise DownloadError(f"the {file.name} that arrived does not have the expected hash")
        folder.mkdir(exist_ok=True)
        (scratch / file.name).replace(folder / file.name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _cause(error: Exception) -> str:
    """The hub's errors run to many lines."""
    if response := getattr(error, "response", None):
        return f"the Hugging Face hub answered with status {response.status_code}"
    return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
