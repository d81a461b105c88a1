"""What the scorers share: rows in, figures and misses out."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias

Row: TypeAlias = dict[str, Any]
Part: TypeAlias = Literal["tuned", "aside"] | None


@dataclass(frozen=True, slots=True)
class Score:
    figures: dict[str, float]
    misses: list[str]


def read_rows(path: Path, part: Part) -> list[Row]:
    """One JSON object a line. Every third row is set aside."""
    rows = []
    for number, line in enumerate(path.read_text("utf-8-sig").split("\n"), 1):
        if not line.strip():
            continue
        try:
            rows.append(json.loads(line))
        except ValueError as error:
            raise ValueError(f"line {number} is not JSON") from error
        if not isinstance(rows[-1], dict):
            raise ValueError(f"line {number} is not a JSON object")
    chosen = [row for index, row in enumerate(rows) if part is None or (index % 3 == 2) == (part == "aside")]
    if not chosen:
        raise ValueError("there are no rows to score")
    return chosen


def ratio(count: int, total: int) -> float:
    return round(count / total, 3) if total else 0.0
