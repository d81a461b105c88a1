"""Decisions and the writes that wait, as the page shows and makes them."""

from difflib import SequenceMatcher
from hashlib import blake2b
from threading import Lock
from typing import Any, Literal

import msgspec

from erstwhile.core.context import Context
from erstwhile.core.writing.digest_marks import without_digests
from erstwhile.core.writing.note_writer import Draft
from erstwhile.core.writing.pending import PendingWrite
from erstwhile.frontends.api.diffs import lines_of, made_visible
from erstwhile.frontends.web.explorer.readings import Asked
from erstwhile.operations import query
from erstwhile.operations.editing.resolve import resolve as decide
from erstwhile.operations.index import catch_up
from erstwhile.operations.review import approve, pending_in, preview
from erstwhile_extractors.markdown.private import redact
from erstwhile_extractors.note.own_kinds import DECISIONS, own_kind
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.decision_lines import Action
from erstwhile_graph.errors import ErstwhileError, NotFoundError, VaultError
from erstwhile_graph.explore.outline import Outline
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.records import Proposal

_WAIT = 10.0  # seconds, for another process to finish with the vault
_CONTEXT = 2


class ResolveRequest(msgspec.Struct, forbid_unknown_fields=True):
    """The body of a request to settle a contradiction or two names."""

    action: Action
    target: str
    choice: int | str | None = None
    on: str | None = None
    reason: str | None = None


class Verdict(msgspec.Struct, forbid_unknown_fields=True):
    """The body of a request about a write that waits. `seen` is the digest of what the page showed."""

    action: Literal["approve", "decline"]
    id: str
    seen: str | None = None


def resolve(ctx: Context, request: ResolveRequest) -> object:
    """Writes a decision, and gives its place."""
    made = decide(ctx, **msgspec.structs.asdict(request), wait=_WAIT)
    return {"path": made.path, "line": made.line}


def review(ctx: Context, verdict: Verdict) -> object:
    """Approves or declines a write that waits."""
    write = next((write for write in waiting(ctx) if write.id == verdict.id), None)
    if write is None:
        raise NotFoundError("That write no longer waits.", "Somebody else has decided on it.")
    if verdict.action == "decline":
        pending_in(ctx).remove(write)
        return {"paths": []}
    drafts = preview(ctx, write)
    files = _changes(drafts)
    if not files or _digest(files) != verdict.seen or not approve(ctx, write, drafts):
        raise VaultError("A note changed since this was shown, so nothing was written.", "Reload, and read it again.")
    catch_up(ctx, _WAIT)
    return {"paths": [draft.path for draft in drafts]}


def pending(asked: Asked) -> object:
    """The first writes that wait, each with its changes."""
    writes = waiting(asked.ctx)
    return {"total": len(writes), "items": [_shown(asked.ctx, write) for write in writes[: asked.count("limit", 5)]]}


def waiting(ctx: Context) -> list[PendingWrite]:
    """The writes that wait, of the scope that is shown."""
    return [write for write in pending_in(ctx).listed()[0] if ctx.access.scope in (None, write.scope)]


class Proposals:
    """The route of names that look like one. They take long to find, so they are kept until the store changes."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._held: tuple[tuple[str, int], list[Proposal], int | None] | None = None

    def __call__(self, asked: Asked) -> object:
        with self._lock:
            with asked.ctx.view() as view:
                key = Outline(view).stamp(), asked.count("limit", 5)
            if self._held is None or self._held[0] != key:
                page = query.proposals(asked.ctx, limit=key[1])
                self._held = key, list(page), page.total
            return {"items": self._held[1], "total": self._held[2]}


def _shown(ctx: Context, write: PendingWrite) -> dict[str, Any]:
    shown: dict[str, Any] = {"id": write.id, "method": write.method, "scope": write.scope, "files": []}
    shown["at"] = write.at // 1000
    try:
        drafts = preview(ctx, write)
    except ErstwhileError:  # its message may quote the proposal
        return shown | {"obstacle": "It can no longer be made. `erstwhile review` says why."}
    if not drafts:
        return shown | {"obstacle": "It would change nothing any more."}
    if (files := _changes(drafts)) is None:
        return shown | {"obstacle": "It holds something private, so only `erstwhile review` shows it."}
    return shown | {"files": files, "seen": _digest(files)}


def _changes(drafts: list[Draft]) -> list[dict[str, Any]] | None:
    """The diff of each draft, or None if a changed line is private: what is approved must have been seen."""
    files = []
    for draft in drafts:
        old, new = lines_of(draft.before or b""), lines_of(draft.after)
        if is_private("\n".join(old)) or is_private("\n".join(new)):
            return None
        open_old, open_new = _open_lines(old), _open_lines(new)
        # Earlier decisions repeat what other notes say, which may have become private since.
        context = 0 if own_kind(draft.path, "\n".join(new)) == DECISIONS else _CONTEXT
        lines: list[tuple[str, str]] = []
        for group in SequenceMatcher(None, old, new).get_grouped_opcodes(context):
            if lines:
                lines.append(("gap", ""))
            for kind, a, b, c, d in group:
                if kind == "equal":
                    lines += [("same", line) for line in open_new[c:d]]
                elif old[a:b] == open_old[a:b] and new[c:d] == open_new[c:d]:
                    lines += [*(("removed", line) for line in old[a:b]), *(("added", line) for line in new[c:d])]
                else:
                    return None
        shown = [(kind, made_visible(line)) for kind, line in lines]
        files.append({"path": draft.path, "is_new": draft.before is None, "lines": shown})
    return files


def _open_lines(lines: list[str]) -> list[str]:
    """The lines as an agent would get them: without secrets, private text, or a pasted digest."""
    kept = mask_secrets(without_digests(redact("\n".join(lines)).text)).split("\n")
    return kept + [""] * (len(lines) - len(kept))


def _digest(files: list[dict[str, Any]]) -> str:
    """A hash of the diffs that were shown, and so of nothing private."""
    return blake2b(msgspec.json.encode(files), digest_size=16).hexdigest()
