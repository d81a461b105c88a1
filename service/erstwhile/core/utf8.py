"""Where a file's bytes become text. Any other encoding than UTF-8 would be a guess, and a wrong one garbles names."""

import shlex
from codecs import BOM_UTF8


def decode(data: bytes) -> str:
    """The text of UTF-8 bytes, without a byte order mark. Raises `UnicodeDecodeError` for any other encoding."""
    return data.decode("utf-8-sig")


def encode_like(before: bytes, text: str) -> bytes:
    """A file's new bytes. It keeps its byte order mark, if it had one."""
    return (BOM_UTF8 if before.startswith(BOM_UTF8) else b"") + text.encode()


def without_surrogates(text: str) -> str:
    """Puts `?` for each lone surrogate. File names, arguments and JSON may hold them, but UTF-8 cannot."""
    return text.encode(errors="replace").decode()


def how_to_convert(path: str) -> str:
    """The remedy that tells a user how to convert a note to UTF-8."""
    old, new = shlex.quote(f"./{path}"), shlex.quote(f"./{path}.utf8")
    return (
        f"Save it as UTF-8, or run `iconv -f ENCODING -t utf-8 {old} > {new} && mv {new} {old}` in the vault, "
        "with the ENCODING that it was saved in, such as cp1252, cp1250 or utf-16."
    )
