"""Where a vault's store is kept."""

import os
import re
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from erstwhile.core.files import os_errors_as, write_atomically
from erstwhile.core.paths import is_link
from erstwhile.core.settings import environment
from erstwhile.core.settings.environment import data_folder
from erstwhile_graph.errors import StoreError

FOLDER_NAME = ".erstwhile"
_FILE_NAME = "store.sqlite"
_VAULT = "vault"  # a file beside a store that is kept outside, with its vault's inode and path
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
    """The store that `db` or the variable names, or else the default one.

    The name is taken for a folder, unless it has a suffix or is a file already.
    """
    if chosen := db or environment.variable("ERSTWHILE_DB"):
        path = Path(os.path.expanduser(chosen)).absolute()
        return path if path.is_file() or (path.suffix and not path.is_dir()) else path / _FILE_NAME
    return default_store(root)


def default_store(root: Path) -> Path:
    """The vault's store, inside it or in the data folder. A new one lies in the vault, unless that is synced."""
    refuse_links(root)
    inside, outside = store_inside(root), store_outside(root)
    return outside if os.path.exists(outside) or (not os.path.exists(inside) and is_synced(root)) else inside


def refuse_links(root: Path) -> None:
    """Raises if the store's folder in the vault, or one of its files, is a link."""
    folder = root / FOLDER_NAME
    own = [folder, folder / ".gitignore", *folder.glob(f"{_FILE_NAME}*")]
    if link := next((path for path in own if is_link(path)), None):
        raise StoreError(f"{link} is a link, which could lead out of the vault.", "Remove it, or use --db.")


def store_inside(root: Path) -> Path:
    """The path of a store that is kept in the vault."""
    return root / FOLDER_NAME / _FILE_NAME


def store_outside(root: Path) -> Path:
    """The path of a store that is kept in the data folder.

    It is known by two of three signs, since `git clean` takes the pointer, a move the path, and some drives the inode.
    """
    stores, own = data_folder() / "stores", _identity(root)
    signs = {}
    for record in stores.glob(f"*/{_VAULT}"):
        inode, _, path = record.read_bytes().partition(b" ")
        has_pointer = os.path.exists(_pointer(root, record))
        is_here = path == os.fsencode(root) or (has_pointer and not os.path.exists(path))
        signs[record.parent] = has_pointer + is_here + own.startswith(inode + b" ")
    best = max(signs, key=signs.__getitem__, default=stores)
    return (best if signs.get(best, 0) > 1 else stores / blake2b(own, digest_size=8).hexdigest()) / _FILE_NAME


def leave_pointer(root: Path, store: Path) -> None:
    """Ties a store in the data folder to its vault, which is then known from its sub-folders and after a move."""
    if store.is_relative_to(data_folder()) and store == store_outside(root):
        record, pointer = store.with_name(_VAULT), _pointer(root, store)
        with suppress(OSError, StoreError):  # the vault may be read-only
            if not (record.exists() and record.read_bytes() == _identity(root)):
                with write_atomically(record) as stream:
                    stream.write(_identity(root))
            if not pointer.exists():
                prepare_folder(pointer)
                pointer.touch()


def _identity(root: Path) -> bytes:
    return b"%d %s" % (root.stat().st_ino if os.path.exists(root) else 0, os.fsencode(root))


def _pointer(root: Path, file: Path) -> Path:
    """Each machine that keeps a store for the vault leaves an empty file in it, named after that store's folder."""
    return root / FOLDER_NAME / f"kept-in-{file.parent.name}"


def is_synced(root: Path) -> bool:
    """Whether a sync tool or a network share has the vault. Copying a store's files one by one would break it."""
    if any(_SYNCED_FOLDER.fullmatch(name) for name in root.parts) or root.drive.startswith("\\\\"):
        return True
    for folder in (root, *root.parents):
        if any(os.path.lexists(os.path.join(folder, mark)) for mark in _SYNC_MARKS):
            return True
        # iCloud's "Desktop & Documents" leaves both where they are, and links to them.
        if os.path.islink(folder.parent / "Library/Mobile Documents/com~apple~CloudDocs" / (folder.name or "-")):
            return True
    return False


def prepare_folder(file: Path) -> None:
    """Makes the folder for a store, closed to other users and ignored by git."""
    remedy = "Check its permissions and free space, or keep it elsewhere with --db or ERSTWHILE_DB."
    with os_errors_as(StoreError, f"The store cannot be made in {file.parent}", remedy):
        is_new = not file.parent.exists()
        file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # it holds the text of private notes
        ignore = file.parent / ".gitignore"
        # A full disk or a kill may have left it empty, and git would then take private text.
        if (is_new or file.parent.name == FOLDER_NAME) and not (ignore.exists() and ignore.stat().st_size):
            ignore.write_text("*\n", "utf-8")
