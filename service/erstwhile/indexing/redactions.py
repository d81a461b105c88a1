"""Hides text in a note's earlier revisions once it has been made private.

Nothing is erased: a half-typed tag hides the whole rest of a note, and all must come back when it is closed.
"""

import re
from collections.abc import Callable, Collection, Iterable
from functools import lru_cache

from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, words_in
from erstwhile_extractors.markdown.private import MARK, Redacted
from erstwhile_graph.model import Revision
from erstwhile_graph.store.log import Log, Redaction, digest_of

_FIELD = re.compile(r"\W{0,10}([^\W\d][\w ]{0,40})\W{0,2}:(.*)")
_UNTIL_NEXT_EDIT = ""  # the anchor of a redaction that only an unclosed tag called for
_SHARED_WORDS = 0.7  # of an old line, for it to count as an earlier wording of private text
_MOST_FRAGMENTS = 500


def redactions_after(
    log: Log, earlier: list[Revision], now: Redacted, whole: str, moved_out: Collection[str]
) -> set[Redaction]:
    """The redactions that a note's earlier revisions need. `moved_out` are lines just made private elsewhere."""
    public = _Public(now.text)
    kept = (redaction for redaction in log.redactions(earlier[0].note) if redaction.anchor != _UNTIL_NEXT_EDIT)
    redactions = {redaction.line: redaction for redaction in kept if redaction.anchor not in public.anchors}
    texts = (log.text(digest).split("\n") for digest in dict.fromkeys(revision.digest for revision in earlier))
    old_lines = [line for line in {line for text in texts for line in text} - public.lines if re.search(r"\w", line)]
    closed, unclosed = (now.hidden[:-1], now.hidden[-1:]) if now.unclosed_line else (now.hidden, ())
    for_good, for_now = _Hidden(closed, whole, public, moved_out), _Hidden(unclosed, whole, public, ())
    for line in old_lines:
        digest = digest_of(line)
        for hidden in (for_good, for_now):
            known, shown = redactions.get(digest), hidden.shown_of(line)
            if shown == line or (known and known.shown in (shown, MARK)):
                continue
            if known:
                redactions[digest] = Redaction(digest, MARK, known.anchor, earlier[-1].id)
            else:
                anchor = _anchor_of(line, public) if hidden is for_good else _UNTIL_NEXT_EDIT
                redactions[digest] = Redaction(digest, shown, anchor, earlier[-1].id)
    return set(redactions.values())


def widen_redactions(log: Log, note: int) -> None:
    """Extends a note's redactions to revisions that were put in front of its log.

    The private text may be in no file now, so the redacted lines stand for it.
    """
    known, revisions = {redaction.line: redaction for redaction in log.redactions(note)}, log.revisions_of(note)
    lines = {line for revision in revisions for line in log.text(revision.digest).split("\n")}
    hidden = tuple(line for line in sorted(lines) if digest_of(line) in known)
    now = Redacted(log.text(revisions[-1].digest), hidden, None)
    wider = redactions_after(log, revisions, now, "\n".join([now.text, *hidden]), ())
    log.set_redactions(note, {*known.values(), *(redaction for redaction in wider if redaction.line not in known)})


def redactor_for(now: Redacted, whole: str, moved_out: Collection[str]) -> Callable[[str], str]:
    """A function that redacts a line of a note's earlier version, for a version that is not in the log yet."""
    public = _Public(now.text)
    hidden = _Hidden(now.hidden, whole, public, moved_out)

    @lru_cache(maxsize=10_000)
    def shown_of(line: str) -> str:
        return line if line in public.lines or not re.search(r"\w", line) else hidden.shown_of(line)

    return shown_of


def telling_lines(lines: Iterable[str]) -> set[str]:
    """The lines, made bare, that are long enough to be recognised in another note."""
    return {bare(line) for line in lines if len(line.split()) > 1}


def bare(line: str) -> str:
    """A line without its indentation, and its list or quote marks."""
    return line.strip().lstrip("-*+> ")


class _Public:
    """What a note shows now: its lines, its words and its fields' keys."""

    def __init__(self, text: str) -> None:
        self.lines = set(text.split("\n"))
        self.words = set(words_in(text.replace(MARK, " ")))
        fields = (_FIELD.match(line.replace(MARK, " ")) for line in self.lines)
        self.keys = {field[1].casefold() for field in fields if field and re.search(r"\w", field[2])}
        self.anchors = {*map(digest_of, self.lines), *(digest_of(f"{key}:") for key in self.keys)}


class _Hidden:
    """A note's private text, to recognise in the lines of its earlier revisions."""

    def __init__(self, spans: Collection[str], whole: str, public: _Public, moved_out: Collection[str]) -> None:
        self.public, self.moved_out = public, moved_out
        self.words = [set(words_in(span)) for span in spans]
        fragments = {line.strip() for span in spans for line in span.split("\n") if re.search(r"\w", line)}
        self.lines = set(map(bare, fragments))
        longest = sorted(fragments, key=lambda fragment: (-len(fragment), fragment))[:_MOST_FRAGMENTS]
        self.pattern = re.compile("|".join(rf"(?<!\w){re.escape(part)}(?!\w)" for part in longest) or r"(?!)")
        holding = (line for line in whole.split("\n") if line not in public.lines and self.pattern.search(line))
        self.keys = {_key_of(line) for line in holding} - public.keys - {None}

    def shown_of(self, line: str) -> str:
        key = _key_of(line)
        was_moved_out = bare(line) in self.moved_out and key not in self.public.keys
        # `salary: 90` is an earlier form of `salary: 120000`, however little they look alike.
        if bare(line) in self.lines or key in self.keys or was_moved_out:
            return MARK
        if (shown := self.pattern.sub(MARK, line)) != line:
            return shown
        words = set(words_in(line)) - FUNCTION_WORDS
        gives_away = words - self.public.words
        reworded = any(gives_away & span and len(words & span) >= _SHARED_WORDS * len(words) for span in self.words)
        return MARK if reworded else line


def _key_of(line: str) -> str | None:
    field = _FIELD.match(line)
    return field[1].casefold() if field else None


def _anchor_of(line: str, public: _Public) -> str:
    """What must be back in the open for the line to show again: itself, or a value of its field."""
    key = _key_of(line)
    return digest_of(f"{key}:" if key and key not in public.keys else line)
