"""Settings: the vault's `erstwhile.toml`, then `ERSTWHILE_*` variables, then arguments."""

import os
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, cast

from erstwhile.core.settings import environment
from erstwhile.core.settings.editors import read_editor_settings
from erstwhile.core.settings.predicates import read_vocabulary
from erstwhile.core.settings.schedules import Schedule, read_schedules
from erstwhile.core.utf8 import decode
from erstwhile.core.wording import hint
from erstwhile_extractors.dates.calendar import DateOrder, Dating
from erstwhile_extractors.dates.daily import order_of
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.names import ME, WE
from erstwhile_graph.predicates import Vocabulary

FILE_NAME = "erstwhile.toml"
_MOST_BYTES = 1_000_000
_KEYS = ("ignore", "share_deleted", "date_order", "me", "we", "predicates", "llm", "jobs")
_USERS_OWN = {"db": "--db or ERSTWHILE_DB", "model": "ERSTWHILE_MODEL"}


@dataclass(frozen=True, slots=True)
class Settings:
    """What decides how a vault is read and kept up."""

    ignore: tuple[str, ...]
    share_deleted: bool
    dating: Dating
    model: Path | None
    offline: bool
    vocabulary: Vocabulary
    llm_exclude: tuple[str, ...]
    schedules: dict[str, Schedule]


def load_settings(root: Path, date_order: str | None) -> Settings:
    """Reads and checks a vault's settings."""
    stated = _read_file(root / FILE_NAME)
    ignore = read_patterns(stated.get("ignore", []), "ignore", FILE_NAME) + environment.items_in("ERSTWHILE_IGNORE")
    unsent = read_patterns(stated.get("llm", {}).get("exclude", []), "exclude", FILE_NAME)
    order = date_order or environment.variable("ERSTWHILE_DATE_ORDER") or stated.get("date_order")
    if order is not None and str(order).lower() not in ("dmy", "mdy"):
        raise InvalidArgumentError(f"The date order “{order}” is not known.", "Use dmy or mdy.")
    if not isinstance(share_deleted := stated.get("share_deleted", False), bool):
        raise InvalidArgumentError(f"`share_deleted` in {FILE_NAME} is not true or false.", "Write it without quotes.")
    model = Path(os.path.expanduser(folder)) if (folder := environment.variable("ERSTWHILE_MODEL")) else None
    offline = environment.switch("ERSTWHILE_OFFLINE", default=False)
    vocabulary = read_vocabulary(stated.get("predicates", {}), FILE_NAME)
    vocabulary = replace(vocabulary, own_names=_read_own_names(stated))
    schedules = read_schedules(stated.get("jobs", {}), FILE_NAME)
    daily = tuple(read_editor_settings(root).daily)
    dating = Dating(cast(DateOrder, order.lower()) if order else order_of(daily), daily)
    return Settings(ignore, share_deleted, dating, model, offline, vocabulary, unsent, schedules)


def _read_own_names(stated: dict[str, Any]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """The names of the vault's own person and organisation, the main one first."""
    found = []
    for who in (who for who in (ME, WE) if who in stated):
        names = [stated[who]] if isinstance(stated[who], str) else stated[who]
        if not (names and isinstance(names, list) and all(isinstance(name, str) and name.strip() for name in names)):
            raise InvalidArgumentError(f"`{who}` in {FILE_NAME} is no name or list of names.", f'Write {who} = "Name".')
        found.append((who, tuple(names)))
    return tuple(found)


def ignore_in(folder: Path) -> tuple[str, ...]:
    """The `ignore` patterns of another vault, which lies around this one or inside it."""
    file = folder / FILE_NAME
    return read_patterns(read_toml(file).get("ignore", []), "ignore", file) if os.path.isfile(file) else ()


def llm_exclude_in(folder: Path) -> tuple[str, ...]:
    """The `llm.exclude` patterns of another vault, which lies around this one or inside it."""
    file = folder / FILE_NAME
    llm = read_toml(file).get("llm") if os.path.isfile(file) else None
    return read_patterns(llm.get("exclude", []), "exclude", file) if isinstance(llm, dict) else ()


def read_toml(file: Path) -> dict[str, Any]:
    """The settings in a TOML file. Empty if there is no such file."""
    try:
        if file.is_file() and file.stat().st_size > _MOST_BYTES:
            raise InvalidArgumentError(f"{file} is larger than 1 MB, so it holds no settings.", "Move it away.")
        return tomllib.loads(decode(file.read_bytes())) if file.is_file() else {}
    except (OSError, UnicodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidArgumentError(f"{file} cannot be read: {error}.", "Mend it; it must be TOML in UTF-8.") from error


def refuse_unknown(stated: Iterable[str], known: tuple[str, ...], file: Path) -> None:
    """Raises for the first key that is not known, with a hint at the one that was meant."""
    for key in stated:
        if key not in known:
            raise InvalidArgumentError(f"{file} has an unknown setting, `{key}`.", hint(key, known, "The settings are"))


def read_patterns(stated: object, name: str, file: Path | str) -> tuple[str, ...]:
    """Checks a setting that holds one pattern or a list of them."""
    patterns = [stated] if isinstance(stated, str) else stated
    if not isinstance(patterns, list) or not all(isinstance(pattern, str) for pattern in patterns):
        raise InvalidArgumentError(f"`{name}` in {file} is not a list of patterns.", f'Write {name} = ["drafts/"].')
    return tuple(patterns)


def _read_file(file: Path) -> dict[str, Any]:
    """A vault may be someone else's, and must not choose where this machine writes, or what it loads or sends."""
    stated = read_toml(file)
    for key, remedy in _USERS_OWN.items():
        if key in stated:
            raise InvalidArgumentError(f"`{key}` cannot be set in {FILE_NAME}.", f"Remove it, and use {remedy}.")
    refuse_unknown(stated, _KEYS, file)
    llm = stated.get("llm", {})
    refused = [f"llm.{key}" for key in llm if key != "exclude"] if isinstance(llm, dict) else ["llm"]
    if refused:
        remedy = "There [llm] takes only `exclude`. `erstwhile infer` says where the rest goes, once this is removed."
        raise InvalidArgumentError(f"`{refused[0]}` cannot be set in {FILE_NAME}.", remedy)
    return stated
