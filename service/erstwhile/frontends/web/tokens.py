"""The secrets that admit a caller. Tokens are kept in the user's data folder, since a vault may be someone else's."""

import hashlib
import os
import re
import secrets
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, TypeAlias

import msgspec

from erstwhile.core.files import os_errors_as, remove_file, write_atomically
from erstwhile.core.settings.environment import data_folder, variable
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError, StoreError

TokenAccess: TypeAlias = Literal["read", "write"]

VARIABLE = "ERSTWHILE_TOKEN"
_SHORTEST = 24
_NAME = re.compile(r"\w[\w.@-]{0,63}")


class Token(msgspec.Struct, frozen=True):
    """A bearer token's name and rights, without its secret."""

    name: str
    access: TokenAccess
    created_at: datetime


class Tokens:
    """A vault's tokens. Each is a file named after its hash, so a running server sees a change without a lock."""

    def __init__(self, root: Path) -> None:
        self.folder = data_folder() / "tokens" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
        self._temporary = ""

    def create(self, name: str, access: TokenAccess) -> tuple[Token, str]:
        """Stores a new token, and gives it with its secret, which is kept nowhere."""
        if not _NAME.fullmatch(name):
            remedy = "Use up to 64 letters, digits, dots and dashes, such as “laptop”."
            raise InvalidArgumentError(f"“{name[:80]}” is no name for a token.", remedy)
        if any(token.name == name for token in self.listed()):
            raise InvalidArgumentError(f"There is a token named “{name}” already.", "Revoke it, or use another name.")
        token = Token(name, access, datetime.now(UTC).replace(microsecond=0))
        secret = _new_secret()
        with self._explained():
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
            with write_atomically(self._file(secret)) as stream:
                stream.write(msgspec.json.encode(token))
        return token, secret

    def create_temporary(self) -> str:
        """Gives the secret of a write token that is not stored, and so ends with this process."""
        self._temporary = _new_secret()
        return self._temporary

    def listed(self) -> list[Token]:
        return sorted(map(self._read, self._files()), key=lambda token: (token.created_at, token.name))

    def revoke(self, name: str) -> None:
        files = []
        for file in self._files():
            with suppress(StoreError):  # a damaged file must not keep another token alive
                files += [file] if self._read(file).name == name else []
        if not files:
            raise NotFoundError(f"This vault has no token named “{name[:80]}”.", "See `erstwhile token list`.")
        with self._explained():
            for file in files:
                remove_file(file)

    def exist(self) -> bool:
        return bool(_from_variable() or self._files())

    def access_of(self, secret: str) -> TokenAccess | None:
        """What a secret may do, if anything. Only hashes are compared, so timing tells nothing."""
        unstored = _from_variable() or self._temporary
        if unstored and secrets.compare_digest(_hash(unstored), _hash(secret)):
            return "write"
        with suppress(StoreError):
            return self._read(self._file(secret)).access
        return None

    def _file(self, secret: str) -> Path:
        return self.folder / f"{_hash(secret)}.json"

    def _files(self) -> list[Path]:
        with self._explained(), suppress(FileNotFoundError, NotADirectoryError):
            return [file for file in self.folder.iterdir() if file.suffix == ".json"]
        return []

    def _read(self, file: Path) -> Token:
        try:
            return msgspec.json.decode(file.read_bytes(), type=Token)
        except (OSError, ValueError, msgspec.MsgspecError) as error:
            raise StoreError(f"The token in {file} cannot be read ({error}).", "Delete that file.") from error

    def _explained(self) -> AbstractContextManager[None]:
        remedy = "Check its permissions, or name another data folder in ERSTWHILE_DATA."
        return os_errors_as(StoreError, f"The tokens in {self.folder} are out of reach", remedy)


def _from_variable() -> str:
    chosen = variable(VARIABLE).strip()
    if chosen and not re.fullmatch(rf"[!-~]{{{_SHORTEST},}}", chosen):
        message = f"{VARIABLE} must have at least {_SHORTEST} ASCII characters, and no space."
        raise InvalidArgumentError(message, "Make one with `openssl rand -hex 32`, or use `erstwhile token create`.")
    return chosen


def _new_secret() -> str:
    return f"ew_{secrets.token_urlsafe(32)}"


def _hash(secret: str) -> str:
    """Plain SHA-256: a secret of 256 random bits needs no salt and no slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class LaunchKey:
    """The secret of one run of `erstwhile ui`. It stands for the user, which no token can, since agents hold tokens."""

    def __init__(self) -> None:
        self.key = secrets.token_urlsafe(32)
        # For the browser's command line, which any program can read for as long as the browser runs.
        self.ticket = secrets.token_urlsafe(32)
        self._is_spent = False

    def admits(self, shown: str) -> bool:
        return _same(shown, self.key)

    def exchange(self, shown: str) -> str | None:
        """Gives the key to one who shows the key, or who is the first to show the ticket."""
        if _same(shown, self.ticket) and not self._is_spent:
            self._is_spent = True
            return self.key
        return self.key if self.admits(shown) else None


def _same(shown: str, secret: str) -> bool:
    return secrets.compare_digest(shown.encode(errors="replace"), secret.encode())
