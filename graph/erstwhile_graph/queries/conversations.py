"""How imported conversations are joined to the files that they touched and the things that they name."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from erstwhile_graph.conversations import CONVERSATION, MENTIONS, TOUCHED, file_name
from erstwhile_graph.model import TrackedClaim
from erstwhile_graph.names import ME, WE, name_key
from erstwhile_graph.queries.presenter import Presenter
from erstwhile_graph.queries.view import View
from erstwhile_graph.records.connections import Link
from erstwhile_graph.times import When, start_of

KINDS = {"touched": TOUCHED, "mentions": MENTIONS}  # by the names that `predicate` takes


class Tie(NamedTuple):
    """What joins a conversation to a file or a name."""

    conversation: str  # the keys of its two ends
    other: str
    names: tuple[str, str]
    kind: str
    at: When | None
    note: int


class Conversations:
    """Looks up the ties of conversations for one `related` query."""

    def __init__(self, view: View, predicate: str | None) -> None:
        self.view, self._show = view, Presenter(view)
        self._kinds = [kind for name, kind in KINDS.items() if predicate is None or name_key(predicate) == name]
        self._asked: dict[str, str] = {}  # names as the question has them, by key
        self._files: dict[str, str] = {}  # the key of the name that a file was asked for by

    def key_for(self, name: str) -> str:
        """The key for a name. A conversation also answers to its note's path, and a file to any end of its path."""
        stem = name_key(PurePosixPath(name).stem) if name.endswith(".md") else ""
        key = stem if stem and self.is_one(stem) else self.view.linker.entity(name, may_be_person=True)
        self._asked[key] = name
        end = name_key(name.replace("\\", "/").removeprefix("./"))
        condition = "c.qualifier = :name AND c.qualifier != '' AND c.predicate = :kind"
        for placed in self.view.claims.where(condition, name=name_key(file_name(name)), kind=TOUCHED):
            if (path := name_key(placed.tracked.claim.object)) == end or path.endswith(f"/{end}"):
                self._files[path] = key
        return key

    def is_one(self, key: str) -> bool:
        return bool(self.view.claims.about(key, CONVERSATION))

    def ties_of(self, key: str) -> Iterator[Tie]:
        keys = {*self.view.linker.keys_of(key), *(path for path, asked in self._files.items() if asked == key)}
        for kind in self._kinds:
            named = (tracked for other in sorted(keys) for tracked in self.view.claims.naming(other, kind))
            yield from self._so_far(map(self._tie, (*self.view.claims.about(key, kind), *named)))
        if key in self._asked and key not in (ME, WE) and MENTIONS in self._kinds:
            yield from self._so_far(self._saying(key))

    def link(self, tie: Tie) -> Link:
        return Link(
            fact_id=None,
            subject=tie.names[0],
            predicate=tie.kind.lstrip("@"),
            object=tie.names[1],
            qualifier=None,
            valid_from=tie.at,
            valid_to=None,
            disputed=False,
            path=self._show.revision_of(tie.note).path,
        )

    def _tie(self, tracked: TrackedClaim) -> Tie:
        claim, key = tracked.claim, name_key(tracked.claim.object)
        is_file = claim.predicate == TOUCHED
        other = self._files.get(key, key) if is_file else self.view.linker.entity_of_key(key, True)
        names = claim.subject, claim.object if is_file else self.view.linker.display(other) or claim.object
        return Tie(name_key(claim.subject), other, names, claim.predicate, claim.reference_time, tracked.note)

    def _saying(self, key: str) -> Iterator[Tie]:
        """A name that is asked about is also looked for in the words, where no rule need have fired."""
        name = self.view.linker.display(key) or self._asked[key]
        spellings = {name_key(each) for each in (name, *self.view.linker.other_names(key))} - {ME, WE}
        exact = re.compile("|".join(rf"(?<![\w.+#]){re.escape(each)}(?![\w+#]|[.-]\d)" for each in spellings))
        found = reversed(self.view.claims.excerpts_with([name, *spellings])) if spellings else ()
        said = {
            each.note: each.excerpt.reference_time
            for each in found
            if exact.search(name_key(f". {each.excerpt.words}"))
        }
        condition = "c.note IN (SELECT value FROM json_each(:notes)) AND c.predicate = :kind"
        for placed in self.view.claims.where(condition, notes=json.dumps(list(said)), kind=CONVERSATION):
            note, title = placed.tracked.note, placed.tracked.claim.subject
            yield Tie(name_key(title), key, (title, name), MENTIONS, said[note], note)

    def _so_far(self, ties: Iterable[Tie]) -> Iterator[Tie]:
        return (t for t in ties if t.conversation != t.other and (not t.at or start_of(t.at) <= self.view.as_of))
