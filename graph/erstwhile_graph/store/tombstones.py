"""What was purged, as salted hashes, so that it is not taken in again. Exports carry them: never change a hash."""

import re
import secrets
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from typing import Annotated, Literal, TypeAlias

import apsw
from msgspec import Meta, Struct
from msgspec.structs import astuple

from erstwhile_graph.store.database import rows

Kind: TypeAlias = Literal["phrase", "path", "former-path", "text", "line"]
Salt: TypeAlias = Annotated[str, Meta(pattern=r"^[0-9a-f]{32}\Z")]

MARK = "⟦private⟧"  # as for private text, so that no extractor reads what is left of a line as if it were whole
TELLING_WORDS = 5  # fewer could be anybody's

_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u3096\u30a1-\u30fa\u3400-\u9fff"  # each letter is a word
_COMBINING = "\u0300-\u036f\u0900-\u0963\u0966-\u0dff"
_WORD = rf"{MARK}|[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]+|[{_COMBINING}]+)+"  # slow to compile, and seldom used


class Tombstone(Struct, frozen=True, order=True):
    """The salted hash of one purged phrase, path, text or line."""

    salt: Salt
    kind: Kind
    digest: str
    words: int = 0
    cue: int = 0  # spares hashing every run of words


def words_of(text: str) -> list[str]:
    """The words by which a phrase is matched, whatever their case and whatever markup or breaks are between them."""
    return [word.casefold() for word in re.findall(_WORD, unicodedata.normalize("NFC", text))]


def lines_of(text: str) -> set[str]:
    """The lines of a text that are not blank, with their spacing evened out."""
    return {" ".join(line.split()) for line in text.split("\n")} - {""}


class Tombstones:
    """A store's tombstones, and what they cover in a path or a text."""

    def __init__(self, db: apsw.Connection, more: Iterable[Tombstone] = ()) -> None:
        """`more` count as if they were stored."""
        self.db, self._more = db, set(more)
        self._opened_by = cache(self._phrases_opened_by)
        self._may_open = lru_cache(20_000)(self._has_opener)  # a note's versions share most of their lines

    @cached_property
    def all(self) -> set[Tombstone]:
        return self._more | {Tombstone(*row) for row in rows(self.db, "SELECT * FROM tombstones")}

    def without_stored(self) -> "Tombstones":
        others = Tombstones(self.db)
        others.all = self._more
        return others

    def save(self) -> None:
        self.db.executemany("INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?, ?, ?)", map(astuple, self._more))

    def of_phrase(self, phrase: str) -> Tombstone:
        words = words_of(phrase)
        digest = _hash(self._salt, "phrase", " ".join(words))
        return Tombstone(self._salt, "phrase", digest, len(words), _cue(self._salt, words[0]))

    def of(self, kind: Kind, values: Iterable[str]) -> set[Tombstone]:
        return {Tombstone(self._salt, kind, _hash(self._salt, kind, value)) for value in values}

    def without_purged(self, path: str, text: str) -> str | None:
        """The text as it may enter the log, with its lines in place. None if this version of the note may not."""
        if not self.all:
            return text
        return None if self.bars(path) else self.without_purged_text(path, text)

    def without_purged_text(self, path: str, text: str) -> str | None:
        scrubbed = self.scrubbed(text)
        return None if any(self._is_of_purged_note(path, version) for version in {text, scrubbed}) else scrubbed

    def bars(self, path: str) -> bool:
        return bool(self._known("path", [path])) or self.is_in_path(path)

    def is_in_path(self, path: str) -> bool:
        return bool(self.places(re.sub(r"(?i)\.(?:mdx?|markdown)$", "", path)))

    def scrubbed(self, text: str) -> str:
        kept, position = [], 0
        for start, end in self.places(text):
            breaks = text.count("\n", start, end)
            kept += [text[position:start], MARK + "\n" * breaks + MARK if breaks else MARK]
            position = end
        return "".join(kept) + text[position:]

    def places(self, text: str) -> list[tuple[int, int]]:
        """Where purged phrases stand, in order and apart."""
        merged: list[tuple[int, int]] = []
        for start, end in self._matches(text) if self._phrases else ():
            if merged and start < merged[-1][1]:
                merged[-1] = merged[-1][0], max(end, merged[-1][1])
            else:
                merged.append((start, end))
        return merged

    def _matches(self, text: str) -> Iterator[tuple[int, int]]:
        words: list[str] = re.findall(_WORD, text) if any(map(self._may_open, text.split("\n"))) else []
        openers = {word for word in set(words) if self._opened_by(word)}
        found = [
            (index, index + stone.words - 1)
            for index, word in enumerate(words if openers else ())
            if word in openers
            for stone in self._opened_by(word)
            if _hash(stone.salt, "phrase", " ".join(words[index : index + stone.words]).casefold()) == stone.digest
        ]
        spans = [word.span() for word in re.finditer(_WORD, text)] if found else []
        return ((spans[first][0], spans[min(last, len(spans) - 1)][1]) for first, last in found)

    def _has_opener(self, line: str) -> bool:
        return any(map(self._opened_by, re.findall(_WORD, line)))

    def _is_of_purged_note(self, path: str, text: str) -> bool:
        """So that it is known under its earlier names in git, and after it is moved and edited."""
        if "line" not in self._digests:
            return False
        lines = lines_of(text)
        if not (purged := self._known("line", lines)):
            return False
        share, whole = (sum(len(words_of(line)) for line in some) for some in (purged, lines))
        is_mostly = share >= TELLING_WORDS and share * 2 > whole
        return is_mostly or bool(self._known("former-path", [path]) or self._known("text", [text]))

    def _known(self, kind: Kind, values: Iterable[str]) -> set[str]:
        by_salt = self._digests.get(kind, {}).items()
        return {value for value in values for salt, digests in by_salt if _hash(salt, kind, value) in digests}

    @cached_property
    def _salt(self) -> str:
        """One for the store, or every line would be hashed once for each purge."""
        return min((stone.salt for stone in self.all), default=secrets.token_hex(16))

    @cached_property
    def _digests(self) -> dict[Kind, dict[str, set[str]]]:
        found: dict[Kind, dict[str, set[str]]] = {}
        for stone in self.all:
            found.setdefault(stone.kind, {}).setdefault(stone.salt, set()).add(stone.digest)
        return found

    @cached_property
    def _phrases(self) -> dict[str, list[Tombstone]]:
        by_salt = defaultdict(list)
        for stone in self.all:
            if stone.kind == "phrase":
                by_salt[stone.salt].append(stone)
        return by_salt

    def _phrases_opened_by(self, word: str) -> list[Tombstone]:
        cues = ((_cue(salt, word.casefold()), stones) for salt, stones in self._phrases.items())
        return [stone for cue, stones in cues for stone in stones if stone.cue == cue]


def _hash(salt: str, kind: str, value: str) -> str:
    return blake2b(f"{kind}:{value}".encode(errors="replace"), digest_size=16, salt=bytes.fromhex(salt)).hexdigest()


def _cue(salt: str, word: str) -> int:
    return int(_hash(salt, "cue", word)[:2], 16)
