"""`write_note`, which writes one section of a note."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path, PurePosixPath

from erstwhile.core.context import Context
from erstwhile.core.paths import composed
from erstwhile.core.utf8 import without_surrogates
from erstwhile.core.writing.note_writer import NoteWriter
from erstwhile.indexing.loading import Loaded, loaded_from
from erstwhile.indexing.rules import Rules
from erstwhile.operations.editing.sections import WrittenNote, frontmatter_text, read_section, with_section
from erstwhile.operations.index import catch_up
from erstwhile.operations.write import Write
from erstwhile_extractors.note.own_kinds import is_own_place, own_kind
from erstwhile_extractors.note.privacy import is_private
from erstwhile_graph.errors import DeniedError, ErstwhileError, InvalidArgumentError, VaultError
from erstwhile_graph.markdown_text import NOTE_SUFFIXES
from erstwhile_graph.model import DEFAULT_SCOPE
from erstwhile_graph.names import name_key
from erstwhile_graph.store.tombstones import Tombstones

# Agents obey these, so a line that one was talked into writing there would steer every later conversation.
_INSTRUCTIONS = ("agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md")
_LONGEST_NAME = 255  # bytes
# A vault is synced to other systems, where such a name cannot be made.
_NOT_PORTABLE = re.compile(r'[<>:"|?*\x00-\x1f\x7f]|[ .]$|^ |^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)', re.IGNORECASE)
_FILE_TYPE = re.compile(r"\.[a-z][a-z0-9]{0,9}$")


@Write
def write_note(
    ctx: Context,
    writer: NoteWriter,
    path: str | os.PathLike[str],
    section: str,
    content: str,
    replace: bool = False,
    frontmatter: Mapping[str, object] | None = None,
    *,
    scope: str | None = None,
    wait: float | None = None,
) -> Callable[[], WrittenNote]:
    """Adds `content` under the `##` heading `section`, or replaces what is there. The rest keeps every byte.

    A missing note or section is made. `frontmatter` is only for a new note.
    """
    new, scope = read_section(section, content), ctx.scope_of(scope)
    if not isinstance(replace, bool):
        raise InvalidArgumentError(f"`replace` is {replace!r}.", "Give True or False.")
    if not new.lines and not replace:
        raise InvalidArgumentError("`content` is empty.", "Give the text to add.")
    front = frontmatter_text(frontmatter, None if scope == DEFAULT_SCOPE else scope)
    asked = _path_asked(ctx.root, path)
    file = _note_path(ctx.root, asked)
    name = composed(file)
    _require_note_at(ctx, name)
    if replace and writer.read(file) is not None:
        catch_up(ctx, wait)  # the log must have the text that goes
    before = writer.read(file)
    was = None if before is None else _writable_text(ctx, name, before, scope)
    edited = with_section(name, front.encode() if before is None else before, new, replace, ctx.access.private)
    _require_same_kind(name, was, _text_of(name, edited.data), scope)
    if edited.data != before:
        writer.replace_unless_changed(file, before, edited.data)

    def outcome() -> WrittenNote:
        warnings = ["The note exists, so `frontmatter` was left out."] if frontmatter and before is not None else []
        if name.casefold() != asked.as_posix().casefold():
            warnings.append(f"The vault spells {asked} as {name}, so the section is there.")
        try:
            catch_up(ctx, wait)
        except ErstwhileError as error:  # to fail now would have the caller write it twice
            warnings.append(f"The note is written, but not indexed yet. {error}")
        status = "created" if before is None else edited.status
        return WrittenNote(path=name, status=status, lines=edited.lines, warnings=warnings)

    return outcome


def _require_note_at(ctx: Context, name: str) -> None:
    """Refuses a path that may not be written. It opens no file, so the answer does not tell whether there is one."""
    if is_own_place(name):
        message = "Erstwhile keeps its own notes at that path."
        raise InvalidArgumentError(message, "Choose another path, or use `remember` or `resolve`.")
    if not Rules(ctx.root, ctx.reload_settings().ignore).wants(name):
        message = "That path is not read as a note: it is ignored, a template or a conflict copy."
        raise InvalidArgumentError(message, "Choose another path.")
    if not ctx.access.private and PurePosixPath(name).name.casefold() in _INSTRUCTIONS:
        raise DeniedError(f"{name} holds instructions for agents, so only the user edits it.", "Tell the user.")


def _writable_text(ctx: Context, name: str, data: bytes, scope: str | None) -> str:
    """The note's text, if the caller may write to it."""
    from erstwhile_extractors.note.scopes import scope_in

    text = _text_of(name, data)
    with ctx.database.reading() as db:
        is_purged = Tombstones(db).without_purged(name, text) is None
    is_hidden = not ctx.access.private and (is_private(text) or is_purged)
    is_foreign = scope not in (None, scope_in(name, text))
    if is_hidden or (is_foreign and ctx.access.scope):
        raise DeniedError("That path is closed to this client.", "Choose another path.")
    if is_foreign:
        raise InvalidArgumentError(f"{name} is not in the scope “{scope}”.", "Leave `scope` out.")
    _require_users_own(name, text)
    return text


def _text_of(name: str, data: bytes) -> str:
    loaded = loaded_from(name, data)
    if not isinstance(loaded, Loaded):
        raise VaultError(f"Nothing was written to {name}. {loaded.message}", loaded.remedy)
    return loaded.redacted.text


def _require_users_own(name: str, text: str) -> None:
    if own_kind(name, text):
        message = f"{name} is one of Erstwhile's own notes, or would be taken for one."
        raise InvalidArgumentError(message, "Choose another path, or use `remember` or `resolve`.")


def _require_same_kind(name: str, was: str | None, text: str, scope: str | None) -> None:
    """Refuses an edit that changes the whole note's kind, scope or privacy, as a `visibility:: private` line would."""
    from erstwhile_extractors.note.scopes import scope_in

    _require_users_own(name, text)
    if was is None and scope not in (None, scope_in(name, text)):
        raise InvalidArgumentError(f"The note would not be in the scope “{scope}”.", "Leave it out of `frontmatter`.")
    if was is not None and (is_private(was), scope_in(name, was)) != (is_private(text), scope_in(name, text)):
        message = f"This would change the visibility or the scope of all of {name}."
        raise InvalidArgumentError(message, "Nothing was written. Change those in the note itself.")


def _path_asked(root: Path, asked: str | os.PathLike[str]) -> PurePosixPath:
    """A caller's path, from the vault's folder and with its suffix."""
    name = os.fspath(asked) if isinstance(asked, os.PathLike) else asked
    if not isinstance(name, str) or not name.strip() or without_surrogates(name) != name:
        raise InvalidArgumentError("`path` must name a note.", "Give a path such as projects/Atlas.md.")
    if Path(name).is_absolute() and Path(name).is_relative_to(root):
        name = Path(name).relative_to(root).as_posix()
    name = composed(name.strip().replace("\\", "/"))
    if not (_FILE_TYPE.search(name) or name.lower().endswith((*NOTE_SUFFIXES, "/", "."))):
        name += ".md"
    parts = PurePosixPath(name).parts
    if any(part.startswith((".", "/")) for part in parts) or not name.lower().endswith(NOTE_SUFFIXES):
        remedy = "Give a path from the vault's folder that ends in .md and has no part that starts with a dot."
        raise InvalidArgumentError(f"“{name[:200]}” is no place for a note.", remedy)
    return PurePosixPath(name)


def _note_path(root: Path, asked: PurePosixPath) -> str:
    """The path as it is spelled on disk, so that `Site Plan.md` makes no twin of `site-plan.md`."""
    spelled: list[str] = []
    for folder in asked.parts[:-1]:
        spelled.append(_existing_name(root.joinpath(*spelled), folder) or _new_name(folder))
        there = root.joinpath(*spelled)
        # Whether or not such a note exists, so that the answer tells nothing about one.
        if os.path.isfile(there) or (folder.lower().endswith(NOTE_SUFFIXES) and not os.path.isdir(there)):
            raise InvalidArgumentError(f"“{folder[:80]}” is the name of a file, not a folder.", "Choose another path.")
    return "/".join([*spelled, _existing_name(root.joinpath(*spelled), asked.name) or _new_name(asked.name)])


def _existing_name(folder: Path, name: str) -> str | None:
    try:
        entries = sorted(os.listdir(folder)) if folder.resolve() == folder else []  # never through a link
    except (OSError, ValueError, RuntimeError):  # the writer says what is wrong with it
        return None
    key = _file_key(name)
    alike = {entry: composed(entry) for entry in entries if _file_key(entry) == key}
    return min(alike, key=lambda e: (alike[e] != name, alike[e].casefold() != name.casefold()), default=None)


def _file_key(name: str) -> tuple[str, bool]:
    """Equal for names that differ only in letter case, in what joins their words, or in the suffix of a note."""
    is_note = name.lower().endswith(NOTE_SUFFIXES)
    # The letter in front keeps a leading "The" or "_" as part of the name.
    return name_key("x" + (name.rpartition(".")[0] if is_note else name)), is_note


def _new_name(name: str) -> str:
    if _NOT_PORTABLE.search(name) or len(name.encode()) > _LONGEST_NAME:
        remedy = f'Leave out < > : " | ? * and spaces at its ends, and keep it within {_LONGEST_NAME} bytes.'
        raise InvalidArgumentError(f"“{name[:80]}” is not a name that every system allows.", remedy)
    return name
