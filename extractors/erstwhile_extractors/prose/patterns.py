"""Reads the few set forms that the model passes over: versions in a log, a list under its lead-in, and dislikes."""

import re
from collections.abc import Iterator, Sequence

from erstwhile_extractors.lexicon.name_shapes import first_name_of
from erstwhile_extractors.note.sections import ROSTER, is_name_like
from erstwhile_extractors.prose.relations import Relation, Says
from erstwhile_extractors.prose.windows import Window
from erstwhile_extractors.prose.wording import Extent
from erstwhile_graph.names import WE

_CONFIDENCE = 0.9  # as for a field
_VERSION = r"v\d+(?:\.\d+){1,3}"
_RELEASE = re.compile(  # `deploy-site.ts v1.4.0`, `SyncEngine v2.0 → v2.1`
    r"(?<![\w.-])(?P<name>[A-Za-z][^\W_]*(?:[-_][^\W_]+)+|[A-Z][a-z]+(?:[A-Z][a-z]+)+|\w+(?=\.[a-z]{2,3} ))"
    rf"(?:\.[a-z]{{2,3}})?(?::| [-–—])? (?:{_VERSION} ?(?:→|->) ?)?(?P<version>{_VERSION})(?![\w+-]|\.\w| or\b)"
)
_OF_ANOTHER_TIME = re.compile(r"(?i)\b(?:after|before|from|in|needs|of|old|requires?|since|than|until|was|with) \S*$")
_NOT_OUT = re.compile(r"(?i)\b(?:avoid|broken|do not|don['’]t|due|next|pin|plan|planned|todo|try|upcoming|will)\b")
_BODY = re.compile(
    r"(?:(?:[Tt]he|[Oo]ur) )?(?i:current|new) (?P<group>(?:\w+ ){0,2}(?i:board|committee|council))(?: is)?(?: now)?"
)
_MEMBERS = re.compile(
    r"(?P<group>Board|(?!Current|Former|New|Old|Past|Proposed)[A-Z][\w-]+ (?i:committee|council|team))"
    r" [Mm]embers(?: absent| present)?"
)
_STACK = re.compile(r"(?:(?P<user>[A-Z][\w-]*)['’]s|Our) (?:(?:current|full|new|tech) )*stack(?: is)?(?: now)?")
_DISLIKE = re.compile(
    r"(?P<who>\bI|\b[A-Z][\w-]+(?: [A-Z][\w-]+)?)"
    r"(?: (?:really |now )?(?:(?:can['’]t|cannot|can no longer) (?:stand|bear|abide)|detests?|loathes?)"
    r"|(?:['’]m| am| is) (?:fed up with|sick of)) (?P<what>[\w+#' -]{1,40}?)(?: any ?more| now)?(?:[.!,;]|$)"
)


def read_patterns(windows: Sequence[Window], note_is_dated: bool) -> Iterator[Relation]:
    """They tell of a change only beside earlier notes, so they count only under a date."""
    for window in (each for each in windows if note_is_dated or each.passage.setting.reference_time):
        passage, text = window.passage, window.passage.text.plain
        for match in _DISLIKE.finditer(text, *window.extent):
            yield _relation(window, match.span(), match["who"], "prefers", match["what"], "is_not")
        if passage.block.kind != "item" or passage.task:
            continue
        for match in () if _NOT_OUT.search(text) else _RELEASE.finditer(text, *window.extent):
            if not _OF_ANOTHER_TIME.search(text, max(0, match.start() - 200), match.start()):
                yield _relation(window, match.span(), match["name"], "version", match["version"][1:], "is")
        label = passage.setting.label.rpartition(". ")[2]
        if (roster := _BODY.fullmatch(label) or _MEMBERS.fullmatch(label) or ROSTER.search(label)) and first_name_of(
            text
        ):
            yield _relation(window, window.extent, text, "member_of", roster["group"], "is")
        elif (stack := _STACK.fullmatch(label)) and is_name_like(text):
            yield _relation(window, window.extent, stack["user"] or WE, "uses", text, "is")


def _relation(window: Window, evidence: Extent, subject: str, predicate: str, value: str, says: Says) -> Relation:
    return Relation(
        passage=window.passage,
        evidence=evidence,
        subject=subject,
        predicate=predicate,
        object=value,
        says=says,
        confidence=_CONFIDENCE,
        rule="pattern",
    )
