"""Writes the turns of a conversation that the vault does not have yet."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from erstwhile.core.writing.quoted_text import yaml_text
from erstwhile.operations.importing.target import Target, restamped, stamp_line
from erstwhile.operations.importing.turns import Conversation, Turn, scrub
from erstwhile.operations.importing.workspaces import project_of, tidy_path
from erstwhile_extractors.markdown.private import MARK, redact
from erstwhile_extractors.note.own_kinds import CONVERSATION, CONVERSATIONS_FOLDER, own_kind
from erstwhile_extractors.note.privacy import frontmatter_of
from erstwhile_extractors.own_notes.conversation_layout import files_line, label, parts_of, without_pastes
from erstwhile_graph.ids import content_id
from erstwhile_graph.markdown_text import markdown_text, on_one_line
from erstwhile_graph.masking.spans import MASK
from erstwhile_graph.memories import moment_of
from erstwhile_graph.times import Instant, datetime_of, instant_of, when_of

LONGEST_NOTE = 500_000  # characters; the log keeps the whole note each time that it grows
_LONGEST_INTENT, _LONGEST_NAME, _FILES_A_LINE = 120, 50, 10
_FENCE = re.compile(r"([ >]*+(?:[-*+] |\d+\. )? *+)(`{3,}|~{3,})([^`]*)")
# Editors run these.
_RUNS = re.compile(r"\s*(?:data(?:view|core)|query|tasks|js-engine|meta-bind|button|base\b|run-|ad-|\{)", re.IGNORECASE)
_CODE_SPAN = re.compile(r"(?<![`\\])(`[^`]+`)(?!`)")
_ACTIVE = re.compile(r"(?<!\\)(\\*+)(<(?=[A-Za-z/!?])|(?<=!)\[|(?<=%)%|(?<=:):(?= )|(?<=\$)\$)")
_LIKE_A_LABEL = re.compile(r"^([\s>]*)\*\*(?=(?:User|Assistant)\*\*,)")
_ANYWHERE = re.compile(r"<(?=%|\s*private(?![\w-]))", re.IGNORECASE)  # Templater and privacy look into code too


class _Reach(NamedTuple):
    """How far a conversation has been imported. Times are used, since a rewind changes how many turns came before."""

    at: Instant = 0
    turns: int = 0  # at that time
    part: int = 0  # the number of the note

    @classmethod
    def of(cls, words: list[str]) -> "_Reach":
        with suppress(ValueError, IndexError, OverflowError):
            return cls(instant_of(datetime.fromisoformat(words[0])), int(words[1]), int(words[2]))
        return cls()

    @property
    def words(self) -> list[str]:
        return [moment_of(self.at), str(self.turns), str(self.part)]


class ConversationWriter:
    """Adds a conversation's new turns to its note, and begins a new note where that is needed."""

    def __init__(self, target: Target, kind: str, conversation: Conversation) -> None:
        self.target, self.kind, self.conversation = target, kind, conversation
        self.key = content_id(kind, conversation.session)
        self.notes = target.holdings.stamped.setdefault(self.key, {})
        self.reach, self.path = max(((self._reach_of(path), path) for path in self.notes), default=(_Reach(), ""))
        self.like = self.text = target.read(self.path) if self.path else ""
        recalled = _Reach.of((target.marks.get(self.key) or "").split()) if not target.again else _Reach()
        if recalled.part > self.reach.part:
            self.reach, self.path, self.text = recalled, "", ""
            target.counts["deleted"] += 1
        elif not _would_read_more(self.path, self.text) or target.is_too_open(self.text):
            self.path = self.text = ""
        self.listed = {file for part in parts_of(self.text) for file in part.files}
        self.blocks: list[str] = []
        self.files: list[str] = []
        self.size, self.intent, self.began = len(self.text), "", 0

    def write(self) -> None:
        for turn, at, count in self._new_turns():
            if self.size > LONGEST_NOTE:
                self._save()
                self.path, self.size, self.listed = "", 0, set()
            self._take(turn.changed_by(self.target.without_purged))
            self.reach = self.reach._replace(at=at, turns=count)
        self._save()

    def _reach_of(self, path: str) -> _Reach:
        """Where an edit has spoilt the field, the last turn in the note stands in."""
        if (reach := _Reach.of(self.notes[path])).part:
            return reach
        times = [instant_of(datetime.fromisoformat(part.at)) for part in parts_of(self.target.read(path)) if part.at]
        return _Reach(max(times) + 1_000_000 if times else 0, 0, 1)

    def _new_turns(self) -> Iterator[tuple[Turn, Instant, int]]:
        """A clock may be set back, so a turn counts as no earlier than those before it."""
        reached, at, count = self.reach[:2], 0, 0
        for turn in (turn for turn in self.conversation.turns if turn.text or turn.files):
            self.target.counts["understood"] += 1
            at, count = (turn.at, 1) if turn.at > at else (at, count + 1)
            if (at, count) > reached:
                yield turn, at, count

    def _take(self, turn: Turn) -> None:
        self.began = self.began or turn.at
        if turn.text:
            self._list_files()
            self.blocks.append("\n".join([label(turn.speaker, turn.at), ">", *quoted(turn.text)]))
            self.size += len(self.blocks[-1])
            self.target.counts["turns"] += 1
            if turn.speaker == "user" and not self.intent:
                self.intent = _intent(turn.text)
        for file in map(self._shown, turn.files):
            if file not in self.listed:
                self.listed.add(file)
                self.files.append(file)
                self.size += len(file)

    def _shown(self, file: str) -> str:
        file = file.removeprefix(f"{self.conversation.workspace or '.'}/").replace("<", "‹")
        return f"./{file}" if file.startswith(("=", "$=")) else file  # which Dataview would evaluate

    def _list_files(self) -> None:
        self.blocks += [files_line(self.files[n : n + _FILES_A_LINE]) for n in range(0, len(self.files), _FILES_A_LINE)]
        self.files = []

    def _save(self) -> None:
        self._list_files()
        if not self.blocks:
            return
        body, self.blocks = "".join(f"\n{block}\n" for block in self.blocks), []
        if self.path:

            def longer(text: str, line_end: str) -> str:
                added = body if text.endswith("\n") else f"\n{body}"
                return restamped(text, self.key, self.reach.words) + added.replace("\n", line_end)

            self.target.extend(self.path, longer)
        else:
            self.reach = self.reach._replace(part=self.reach.part + 1)
            self.path = self._new_path()
            self.target.create(self.path, self._heading() + body)
        self.notes[self.path], self.began = self.reach.words, 0
        self.target.marks.put({self.key: " ".join(self.reach.words)})

    def _new_path(self) -> str:
        """A later part takes no words for its name from a conversation that the user may have made private."""
        day, is_first = datetime_of(self.began).date().isoformat(), self.reach.part == 1
        words = " ".join(re.findall(r"\w+(?:[.'-]\w+)*", self.intent)) if is_first else ""
        if len(words) > _LONGEST_NAME:
            words = words[: _LONGEST_NAME + 1].rpartition(" ")[0] or words[:_LONGEST_NAME]
        name = [day, words or self.kind, self.key[:6], *([] if is_first else [f"part {self.reach.part}"])]
        folder = f"{CONVERSATIONS_FOLDER}{'/private' if self.target.private else ''}/{day[:7]}"
        if self.target.is_purged(f"{folder}/{' '.join(name)}.md") or "conflict" in words.lower():
            name[1] = self.kind
        return self.target.free_path(folder, " ".join(name))

    def _heading(self) -> str:
        session, workspace = tidy_path(scrub(self.conversation.session)), self.conversation.workspace
        named = {"workspace": workspace, "project": project_of(workspace), "session_id": session}
        fields = [f"erstwhile: {CONVERSATION}", f"date: {when_of(datetime_of(self.began))}", f"agent: {self.kind}"]
        fields += [f"{key}: {yaml_text(value)}" for key, value in named.items() if value]
        fields += [*self.target.readers(frontmatter_of(self.like)), stamp_line(self.key, self.reach.words)]
        return "\n".join(["---", *fields, "---", f"# {markdown_text(self.intent) or 'Conversation'}", ""])


def _intent(text: str) -> str:
    """The first line of the user's that has words and was not pasted."""
    typed = without_pastes(text).split("\n")
    lines = (on_one_line(line[:1000].replace(MARK, "").replace(MASK, "")) for line in typed)
    line = next((line for line in lines if re.search(r"\w", line) and not line.startswith("```")), "")
    return line if len(line) <= _LONGEST_INTENT else (line[:_LONGEST_INTENT].rpartition(" ")[0] or line[:80]) + "…"


def _would_read_more(path: str, text: str) -> bool:
    """Not if the user has made it an ordinary note, where an assistant's words would count as theirs."""
    probe = f"{text}\n\n{label('user', 0)}\n> x"
    last = [*parts_of(redact(probe).text)][-1:]
    return own_kind(path, text) == CONVERSATION and [part.line for part in last] == [probe.count("\n") + 1]


def quoted(text: str) -> list[str]:
    """Scrubbed text as a block quote, where it keeps its formatting but can run, load, hide or forge nothing."""
    lines, fence = [], ""
    for line in text.split("\n"):
        line = _LIKE_A_LABEL.sub(r"\1\\*\\*", _ANYWHERE.sub("&lt;", line.rstrip()))
        if found := _FENCE.fullmatch(line):
            line = f"{found[1]}{found[2]}text" if _RUNS.match(found[3]) else line
            if not fence:
                fence = found[2] if len(found[1]) < 4 else ""
            elif found[2].startswith(fence) and not found[3]:
                fence = ""
        elif not fence:
            line = "".join(_inert(piece, is_code=index % 2 == 1) for index, piece in enumerate(_CODE_SPAN.split(line)))
        lines.append(f"> {line}".rstrip())
    return lines


def _inert(piece: str, is_code: bool) -> str:
    if is_code:
        return re.sub(r"^`\s*(\$?=)", "`\u2060\\1", piece)  # which Dataview would evaluate
    return _ACTIVE.sub(lambda found: found[0] if len(found[1]) % 2 else f"{found[1]}\\{found[2]}", piece)
