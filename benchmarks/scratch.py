"""Vaults that last for one case, with a clock that the case sets."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime

from scoring import Row

from erstwhile import IndexReport, Vault

READ_AT = datetime(2026, 12, 1, tzinfo=UTC)  # fixed, so that figures do not drift with the calendar
_QUERY = ("subject", "predicate", "object", "as_of", "known_at")


@contextmanager
def vault_after(steps: list[tuple[datetime, Mapping[str, str | None]]]) -> Iterator[Vault]:
    """Each step writes its files, or deletes those that are None, and indexes them at its time."""
    times = [steps[0][0]]
    with tempfile.TemporaryDirectory() as folder:
        # Not `ERSTWHILE_DB`, which may name somebody's real store.
        store = os.path.join(folder, ".erstwhile", "scratch.db")
        with Vault(folder, lambda: times[-1], db=store) as vault:
            for at, files in steps:
                times.append(at)
                for name, text in files.items():
                    _put(vault, name, text, at)
                require_prose(vault, vault.index())
            yield vault
            for backup in vault.backups()[:1]:
                shutil.rmtree(backup.file.parent)


@contextmanager
def vault_of_note(title: str, text: str) -> Iterator[Vault]:
    stem = re.sub(r'["*/:<>?\\|]', " ", title).strip(". ")[:120]
    with vault_after([(READ_AT, {f"{stem}.md": text})]) as vault:
        yield vault


def answers_to(ask: Row, vault: Vault) -> list[str]:
    """The objects of a subject, or the subjects of an object."""
    facts = vault.facts(**{key: value for key, value in ask.items() if key in _QUERY})
    return sorted({fact.object if "subject" in ask else fact.subject for fact in facts})


def require_prose(vault: Vault, report: IndexReport) -> None:
    """A figure from fields alone would look like a result."""
    if vault.health().notes_awaiting_model:
        raise SystemExit(" ".join(["Prose was not read, because the base model is missing.", *report.warnings]))


def _put(vault: Vault, name: str, text: str | None, at: datetime) -> None:
    file = (vault.path / name).resolve()
    if not file.is_relative_to(vault.path):
        raise ValueError(f"the note {name!r} lies outside its vault")
    if text is None:
        file.unlink()
    else:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8", newline="")
        os.utime(file, (at.timestamp(),) * 2)
