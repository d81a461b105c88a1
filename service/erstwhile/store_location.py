"""Where a vault's store is kept."""

import os
from pathlib import Path

from erstwhile.real_paths import is_link
from erstwhile_graph.errors import StoreError

FOLDER_NAME = ".erstwhile"
_FILE_NAME = "store.sqlite"


def store_file(root: Path, db: str | os.PathLike[str] | None) -> Path:
    """`db` is a folder, unless it has a suffix or is a file already."""
    if chosen := db or os.environ.get("ERSTWHILE_DB"):
        path = Path(os.path.expanduser(chosen)).absolute()
        return path if path.is_file() or (path.suffix and not path.is_dir()) else path / _FILE_NAME
    folder = root / FOLDER_NAME
    own = [folder, folder / ".gitignore", *folder.glob(f"{_FILE_NAME}*")]
    if link := next((path for path in own if is_link(path)), None):
        raise StoreError(f"{link} is a link, which could lead out of the vault.", "Remove it, or use --db.")
    return folder / _FILE_NAME


def data_folder() -> Path:
    """The user's own, outside every vault."""
    from platformdirs import user_data_path

    chosen = os.environ.get("ERSTWHILE_DATA")
    return Path(os.path.expanduser(chosen)).absolute() if chosen else user_data_path("erstwhile", appauthor=False)


def prepare_folder(file: Path) -> None:
    try:
        is_new = not file.parent.exists()
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # it holds the text of private notes
        ignore = file.parent / ".gitignore"
        # A full disk or a kill may have left it empty, and git would then take private text.
        if (is_new or file.parent.name == FOLDER_NAME) and not (ignore.exists() and ignore.stat().st_size):
            ignore.write_text("*\n", "utf-8")
    except OSError as error:
        message = f"The store cannot be made in {file.parent}: {error.strerror}."
        remedy = "Check its permissions and free space, or keep it elsewhere with --db or ERSTWHILE_DB."
        raise StoreError(message, remedy) from error
