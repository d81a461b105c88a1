"""Where a vault's store is kept."""

import os
import re
from hashlib import blake2b
from pathlib import Path

from erstwhile.real_paths import is_link
from erstwhile_graph.errors import StoreError

FOLDER_NAME = ".erstwhile"
_FILE_NAME = "store.sqlite"
_SYNCED_FOLDER = re.compile(
    r"""Dropbox(?:\ \(.+\))? | .+\ Dropbox | OneDrive(?:\ -\ .+)? | Google\ ?Drive | My\ Drive | Shared\ drives
    | CloudStorage | Mobile\ Documents | iCloud\ ?Drive | Nextcloud\d? | ownCloud\d? | pCloud\ ?Drive | Seafile
    | Synology\ ?Drive | Proton\ ?Drive | MEGA(?:sync)? | Box(?:\ Sync)? | Yandex\.?Disk""",
    re.VERBOSE,
)
# What Syncthing, Dropbox, Nextcloud, ownCloud, Resilio, Synology, MEGA and Google Drive put in a folder that they sync.
_SYNC_MARKS = (
    *(".stfolder", ".dropbox.cache", ".nextcloudsync.log", ".owncloudsync.log", ".sync/ID"),
    *(".SynologyWorkingDirectory", ".debris", ".tmp.driveupload"),
)


def store_file(root: Path, db: str | os.PathLike[str] | None) -> Path:
    """`db` is a folder, unless it has a suffix or is a file already."""
    if chosen := db or os.environ.get("ERSTWHILE_DB"):
        path = Path(os.path.expanduser(chosen)).absolute()
        return path if path.is_file() or (path.suffix and not path.is_dir()) else path / _FILE_NAME
    return default_store(root)


def default_store(root: Path) -> Path:
    """Wherever it is. A new one lies in the vault, unless that is synced."""
    folder = root / FOLDER_NAME
    own = [folder, folder / ".gitignore", *folder.glob(f"{_FILE_NAME}*")]
    if link := next((path for path in own if is_link(path)), None):
        raise StoreError(f"{link} is a link, which could lead out of the vault.", "Remove it, or use --db.")
    inside, outside = store_inside(root), store_outside(root)
    return outside if os.path.exists(outside) or (not os.path.exists(inside) and is_synced(root)) else inside


def store_inside(root: Path) -> Path:
    return root / FOLDER_NAME / _FILE_NAME


def store_outside(root: Path) -> Path:
    key = blake2b(os.fsencode(root), digest_size=8).hexdigest()
    return data_folder() / "stores" / key / _FILE_NAME


def is_synced(root: Path) -> bool:
    """A sync tool copies a database's files one by one and keeps both sides of a conflict, which SQLite cannot bear."""
    if any(_SYNCED_FOLDER.fullmatch(name) for name in root.parts) or root.drive.startswith("\\\\"):
        return True
    for folder in (root, *root.parents):
        if any(os.path.lexists(os.path.join(folder, mark)) for mark in _SYNC_MARKS):
            return True
        # iCloud's "Desktop & Documents" leaves both where they are, and links to them.
        if os.path.islink(folder.parent / "Library/Mobile Documents/com~apple~CloudDocs" / (folder.name or "-")):
            return True
    return False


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
