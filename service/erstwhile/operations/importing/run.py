"""Imports the files of one kind. A file that cannot be read is reported, and the rest go on."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import apsw

from erstwhile.core.wording import counted
from erstwhile.indexing.indexer import Progress
from erstwhile.operations.importing import claude_code, claude_mem, gemini, mcp_memory, mnemo, opencode
from erstwhile.operations.importing.conversation_notes import ConversationWriter
from erstwhile.operations.importing.report import SourceReport
from erstwhile.operations.importing.target import Target
from erstwhile.operations.importing.turns import Conversation, Tally
from erstwhile_graph.errors import InvalidArgumentError, NotFoundError, VaultError
from erstwhile_graph.ids import content_id

_Reader = Callable[[Path, Tally], Iterator[Conversation]]


def _talk(kind: str, read: _Reader, file: Path, target: Target, tally: Tally) -> None:
    for conversation in read(file, tally):
        ConversationWriter(target, kind, conversation).write()


_KINDS: dict[str, tuple[Callable[[Path], list[Path]], Callable[[Path, Target, Tally], None]]] = {
    "claude-code": (claude_code.transcripts_in, partial(_talk, "claude-code", claude_code.read_claude_code)),
    "gemini": (gemini.chats_in, partial(_talk, "gemini", gemini.read_gemini)),
    "opencode": (opencode.databases_in, partial(_talk, "opencode", opencode.read_opencode)),
    "claude-mem": (claude_mem.databases_in, partial(_talk, "claude-mem", claude_mem.read_claude_mem)),
    "mnemo-mcp": (mnemo.exports_in, mnemo.import_mnemo),
    "mcp-memory": (mcp_memory.graphs_in, mcp_memory.import_mcp_memory),
}
_DATABASES = {"opencode": "Opencode", "claude-mem": "claude-mem"}


def files_of(kind: str, source: Path) -> list[Path]:
    """The files to import: the source itself, or those of that kind in its folder."""
    if os.path.isdir(source):
        return [file for file in _KINDS[kind][0](source) if os.path.isfile(file)]
    if not os.path.exists(source):
        raise NotFoundError(f"{source} does not exist.", "Give a file, or the folder that holds such files.")
    if not os.path.isfile(source):
        raise InvalidArgumentError(f"{source} is not an ordinary file.", "Save it to one first.")
    return [source]


def import_files(
    kind: str, source: Path, files: list[Path], target: Target, only_changed: bool, progress: Progress
) -> SourceReport:
    """Imports the files, or with `only_changed` those that have changed since their last import."""
    signatures = {file: _signature(file) for file in files}
    if only_changed:
        files = [file for file in files if target.marks.get(_key_of(kind, file)) != signatures[file][1]]
    total, done, problems = sum(signatures[file][0] for file in files), 0, []

    def on_read(size: int) -> None:
        nonlocal done
        if (done + size) >> 16 != done >> 16 or not done:
            progress("Importing", min(done + size, total) >> 16, (total >> 16) + 1)
        done += size

    tally = Tally(on_read=on_read)
    for file in files:
        unfinished = tally.unfinished
        try:
            _KINDS[kind][1](file, target, tally)
        except OSError as error:
            problems.append(f"{file} cannot be read: {error.strerror}.")
        except UnicodeError:
            problems.append(f"{file} cannot be read: it is not in UTF-8.")
        except (apsw.NotADBError, apsw.CorruptError, apsw.SQLError, apsw.CantOpenError, apsw.BusyError) as error:
            if kind not in _DATABASES:
                raise
            problems.append(f"{file} cannot be read as {_DATABASES[kind]}'s database ({str(error)[:100]}).")
        except VaultError as error:
            problems.append(f"{file}: {error}")
        else:
            if tally.unfinished == unfinished:
                target.marks.put({_key_of(kind, file): signatures[file][1]})
    return SourceReport(
        kind=kind,
        source=source,
        dry_run=target.dry_run,
        files=len(files),
        created=target.created,
        extended=target.extended,
        turns=target.counts["turns"],
        facts=target.counts["facts"],
        deleted=target.counts["deleted"],
        broken=tally.broken,
        unknown=dict(tally.unknown),
        abandoned=tally.abandoned,
        shortened=tally.shortened,
        secrets=tally.secrets,
        private=tally.private,
        problems=problems,
        warnings=list(_warnings(kind, source, target, tally)),
    )


def _warnings(kind: str, source: Path, target: Target, tally: Tally) -> Iterator[str]:
    if (tally.broken or tally.unknown) and not target.counts["understood"]:
        yield f"Nothing in it was understood; check that {source.name} is from {kind}."
    if tally.unfinished:
        yield f"Left {counted(tally.unfinished, 'turn')} for a later import, since a session may still be going on."
    if count := target.counts["open"]:
        yield f"What was imported before is not private: {counted(count, 'note')}. Give each `visibility: private`."


def _key_of(kind: str, file: Path) -> str:
    return content_id("file", kind, os.fsencode(file))


def _signature(file: Path) -> tuple[int, str]:
    """Its size, and what changes when it does. A database changes in its write-ahead log first."""
    states = []
    for path in (file, f"{file}-wal"):
        with suppress(OSError):
            states.append((os.stat(path).st_size, os.stat(path).st_mtime_ns))
    return states[0][0] if states else 0, content_id(states)
