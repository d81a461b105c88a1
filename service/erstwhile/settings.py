"""Settings: the vault's `erstwhile.toml`, then `ERSTWHILE_*` variables, then arguments."""

import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from erstwhile.predicate_settings import hint, read_vocabulary
from erstwhile_extractors.dates.calendar import DateOrder
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.vocabulary import Vocabulary

FILE_NAME = "erstwhile.toml"
_KEYS = ("ignore", "date_order", "model", "predicates")


@dataclass(frozen=True, slots=True)
class Settings:
    ignore: tuple[str, ...]
    date_order: DateOrder | None
    model: Path | None
    offline: bool
    vocabulary: Vocabulary


def load_settings(root: Path, date_order: str | None) -> Settings:
    stated, variables = _read_file(root / FILE_NAME), os.environ
    ignore = stated.get("ignore", [])
    ignore = [ignore] if isinstance(ignore, str) else ignore
    if not isinstance(ignore, list) or not all(isinstance(pattern, str) for pattern in ignore):
        raise InvalidArgumentError(f"`ignore` in {FILE_NAME} is not a list of patterns.", 'Write ignore = ["drafts/"].')
    ignore += [pattern.strip() for pattern in variables.get("ERSTWHILE_IGNORE", "").split(",") if pattern.strip()]
    order = date_order or variables.get("ERSTWHILE_DATE_ORDER") or stated.get("date_order")
    if order is not None and str(order).lower() not in ("dmy", "mdy"):
        raise InvalidArgumentError(f"The date order “{order}” is not known.", "Use dmy or mdy.")
    model = root / os.path.expanduser(str(stated["model"])) if "model" in stated else None
    if folder := variables.get("ERSTWHILE_MODEL"):
        model = Path(os.path.expanduser(folder))
    offline = variables.get("ERSTWHILE_OFFLINE", "").lower() not in ("", "0", "false", "no")
    vocabulary = read_vocabulary(stated.get("predicates", {}), FILE_NAME)
    return Settings(tuple(ignore), cast(DateOrder, order.lower()) if order else None, model, offline, vocabulary)


def _read_file(file: Path) -> dict[str, Any]:
    try:
        stated = tomllib.loads(file.read_text("utf-8-sig")) if file.is_file() else {}
    except (OSError, UnicodeError, tomllib.TOMLDecodeError, RecursionError) as error:
        raise InvalidArgumentError(f"{file} cannot be read: {error}.", "Mend it; it must be TOML in UTF-8.") from error
    for key in stated:
        if key == "db":
            # A vault may be someone else's, and must not choose where this machine writes.
            raise InvalidArgumentError(f"`db` cannot be set in {FILE_NAME}.", "Use --db or ERSTWHILE_DB.")
        if key not in _KEYS:
            remedy = hint(key, _KEYS, "The settings are")
            raise InvalidArgumentError(f"{file} has an unknown setting, `{key}`.", remedy)
    return stated
