"""What `doctor` says of the hooks. It opens Claude Code's settings only if `install` put hooks for this vault there."""

import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from erstwhile.core import hook_state
from erstwhile.core.files import remove_file
from erstwhile.core.paths import real_path
from erstwhile.frontends.hooks.calls import FAILED, MENDED, REINSTALL, Call, forget_failures
from erstwhile.frontends.install.config_files import ConfigFile
from erstwhile.frontends.install.hook_entries import installed_hooks
from erstwhile.operations.importing import queue
from erstwhile_graph.errors import ErstwhileError

_INSTALLED = "installed"
_DAY, _WEEK = 86_400, 7 * 86_400


class HookCheck(NamedTuple):
    """One line of what `doctor` says of the hooks."""

    ok: bool
    message: str
    remedy: str = ""


def note_install(vault: Path, settings: Path) -> None:
    """Records which settings file holds a vault's hooks, for `doctor`."""
    hook_state.save(os.path.join(hook_state.folder_for(vault), _INSTALLED), {"settings": str(settings)})


def note_uninstall(vault: str) -> None:
    """Forgets that a vault had hooks, and their failures."""
    folder = hook_state.folder_for(vault or os.sep)
    remove_file(os.path.join(folder, _INSTALLED))
    forget_failures(folder)


def findings(vault: Path) -> Iterator[HookCheck]:
    """Checks a vault's hooks: their entries in the settings, their failures, and the transcripts that wait."""
    folder = hook_state.folder_for(vault)
    if settings := hook_state.load(os.path.join(folder, _INSTALLED)).get("settings"):
        yield _registration(vault, Path(str(settings)))
    for other in hook_state.files_in(os.path.dirname(folder)):
        for file in (*hook_state.files_in(other, FAILED), *hook_state.files_in(other, MENDED)):
            yield from _failure(file, is_own=other == folder)
    waiting = queue.waiting(vault)
    for queued in [queued for queued in waiting if queued.failure][:10]:
        yield HookCheck(False, f"{queued.transcript} could not be imported: {queued.failure}")
    if waiting:
        count = "1 transcript waits" if len(waiting) == 1 else f"{len(waiting):,} transcripts wait"
        remedy = "A server or a worker imports them, and so does `erstwhile consolidate`."
        yield HookCheck(waiting[0].at > time.time() - _WEEK, f"{count}, since {_when(waiting[0].at)}.", remedy)


def _registration(vault: Path, settings: Path) -> HookCheck:
    try:
        config = ConfigFile(settings)
        own = [hook for hook in installed_hooks(config) if _is_for(hook.call, vault)]
    except ErstwhileError as error:
        return HookCheck(False, error.message, error.remedy)
    if not own:
        return HookCheck(True, f"They are no longer in {settings}.")
    if missing := next((hook.program for hook in own if not shutil.which(hook.program)), None):
        return HookCheck(False, f"They run {missing}, which is not there.", REINSTALL)
    if config.table(()).get("disableAllHooks") is True:
        return HookCheck(False, f"`disableAllHooks` in {settings} keeps them from running.", "Remove it, or uninstall.")
    return HookCheck(True, f"{', '.join(hook.event for hook in own)}, in {settings}")


def _failure(file: str, is_own: bool) -> Iterator[HookCheck]:
    """A hook whose vault has moved cannot report to it, so every vault shows that for a day."""
    fields, is_mended = hook_state.load(file), os.path.basename(file).startswith(MENDED)
    if not isinstance(at := fields.get("at"), float) or at < time.time() - _WEEK:
        return
    event = fields.get("event")
    is_passing = is_mended or event == "unknown"  # no later call of an unknown event can succeed
    if is_own or (not is_mended and not os.path.isdir(str(fields.get("vault"))) and at > time.time() - _DAY):
        later = ", and has worked since" if is_mended else ""
        what = "A hook" if event == "unknown" else event
        yield HookCheck(is_passing, f"{what} failed at {_when(at)}{later}: {fields.get('message')}")


def _is_for(call: Call, vault: Path) -> bool:
    return bool(call.vault) and Path(real_path(call.vault)) == vault


def _when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime(seconds))
