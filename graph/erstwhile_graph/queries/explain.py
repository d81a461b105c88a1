"""What each line of a note gave, and where that did not become a fact, why."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath

from erstwhile_graph.errors import InvalidArgumentError, NotFoundError
from erstwhile_graph.model import Claim, Naming, Remark, Revision, TrackedClaim
from erstwhile_graph.names import name_key
from erstwhile_graph.queries.blame import decisions_against
from erstwhile_graph.queries.presenter import SAYS
from erstwhile_graph.queries.view import View, window
from erstwhile_graph.records import Explanation, Finding, Page, Reason
from erstwhile_graph.resolve.results import ResolvedFact
from erstwhile_graph.store.claims import Placed
from erstwhile_graph.store.index_state import IndexState
from erstwhile_graph.store.log import Log

_MOST_NAMED = 5
_NO_MATCH = Reason("no match", "No statement was found here.")
_BLANK = Reason("blank", "The line is empty.")
_FENCE = Reason("markup", "It holds no text to read.")


def note_named(view: View, name: str) -> Revision:
    """The latest revision of the note with this path, or this end of a path. A hidden note is not found."""
    notes = in_scope(view, Log(view.db).standing_revisions(view.filter.private))
    return the_one(answering_to(name, notes), name, notes)


def in_scope(view: View, notes: list[Revision]) -> list[Revision]:
    """Those of the notes that are in the view's scope."""
    if view.filter.scope is None:
        return notes
    allowed = view.claims.notes_in_scope()
    return [note for note in notes if note.note in allowed]


def answering_to(name: str, notes: list[Revision]) -> list[Revision]:
    """The notes with this path, with or without its suffix, or else those whose path ends so."""
    wanted = f"/{name.casefold()}"
    found = [note for note in notes if any(path.endswith(wanted) for path in _spellings(note.path))]
    return [note for note in found if name in (note.path, note.path.rpartition(".")[0])] or found


def the_one(found: list[Revision], name: str, notes: list[Revision]) -> Revision:
    """The note that was found for a name. If there is none, the error suggests one of `notes`."""
    from rapidfuzz import fuzz, process

    if len(found) == 1:
        return found[0]
    if found:
        paths = ", ".join(note.path for note in found[:_MOST_NAMED])
        raise InvalidArgumentError(f"{len(found)} notes answer to “{name[:200]}”.", f"Give a whole path: {paths}.")
    close = process.extractOne(name, [note.path for note in notes], scorer=fuzz.WRatio, score_cutoff=80)
    remedy = f"Did you mean “{close[0]}”?" if close else "Give its path in the vault. It may be ignored, or a template."
    raise NotFoundError(f"No indexed note is at “{name[:200]}”.", remedy)


def explain(
    view: View, note: Revision, remarks: Iterable[Remark], line: int | None, limit: int | None, offset: int
) -> Page[Explanation]:
    """A page of a note's lines, each with its stored claims and the reasons why it gave no fact."""
    texts = view.text_of(note).removesuffix("\n").split("\n")
    if line is not None and line > len(texts):
        raise InvalidArgumentError(f"{note.path} has no line {line}.", f"Its last line is {len(texts)}.")
    numbers = [line] if line else [number for number, text in enumerate(texts, 1) if text.strip()]
    shown, total, has_more = window(numbers, limit, offset)
    lines = _Lines(view, set(shown))
    for placed in view.claims.in_note(note.note):
        lines.take_claim(placed)
    for remark in remarks:
        lines.take_reason(remark.lines, Reason(remark.reason, remark.detail))
    for problem in IndexState(view.db).problems(view.filter.private):
        if problem.path == note.path:
            lines.take_reason((problem.line, problem.line), Reason("problem", f"{problem.message} {problem.remedy}"))
    return Page((lines.explanation(note.path, number, texts[number - 1]) for number in shown), total, has_more)


def _spellings(path: str) -> tuple[str, str]:
    return f"/{path.casefold()}", f"/{PurePosixPath(path.casefold()).with_suffix('')}"


class _Lines:
    def __init__(self, view: View, wanted: set[int]) -> None:
        self.view, self.wanted = view, wanted
        self.everything = view.of_any_confidence()
        self.findings: dict[int, list[Finding]] = defaultdict(list)
        self.reasons: dict[int, list[Reason]] = defaultdict(list)
        self.facts_by_row: dict[str, dict[int, ResolvedFact]] = {}

    def explanation(self, path: str, line: int, text: str) -> Explanation:
        findings, reasons = self.findings[line], list(dict.fromkeys(self.reasons[line]))
        if findings or any(reason.kind == "name" for reason in reasons):
            reasons = [reason for reason in reasons if reason.kind != "bookkeeping"]
        if not (findings or reasons):
            wordless = _FENCE if text.strip() else _BLANK
            reasons = [_NO_MATCH if any(map(str.isalnum, text)) else wordless]
        return Explanation(path=path, line=line, text=text, findings=findings, reasons=reasons)

    def take_reason(self, lines: tuple[int, int], reason: Reason) -> None:
        for line in self._among(lines):
            self.reasons[line].append(reason)

    def take_claim(self, placed: Placed) -> None:
        claim, lines = placed.tracked.claim, self._among(placed.lines)
        if claim.predicate in (Naming.ALIAS, Naming.RENAMED) and claim.sets_names:
            self.take_reason(placed.lines, Reason("name", f"“{claim.subject}” and “{claim.object}” name one thing."))
        if claim.is_naming or not lines:
            return
        fact = self._fact_with(placed)
        is_shown = fact is not None and fact.confidence >= self.view.min_confidence
        finding = Finding(
            subject=claim.subject,
            predicate=fact.predicate if fact else claim.predicate,
            object=claim.object,
            qualifier=claim.qualifier or None,
            says=SAYS[claim.stance],
            valid_from=claim.valid_from,
            valid_to=claim.valid_to,
            extractor=claim.extractor,
            rule=claim.rule,
            confidence=claim.confidence,
            fact_id=fact.id if fact and is_shown else None,
        )
        if claim.only_ends and not fact:
            message = f"It would end “{_said(claim)}”, but no note says that this held."
            self.take_reason(placed.lines, Reason("no effect", message))
            return
        for line in lines:
            self.findings[line].append(finding)
        for reason in (*self._ambiguities(placed.tracked), *(() if is_shown else [self._why_unseen(placed, fact)])):
            self.take_reason(placed.lines, reason)

    def _among(self, lines: tuple[int, int]) -> set[int]:
        return self.wanted.intersection(range(lines[0], lines[1] + 1))

    def _fact_with(self, placed: Placed) -> ResolvedFact | None:
        subject = self.view.linker.subject_of(placed.tracked)
        if subject not in self.facts_by_row:
            # A claim that ends a job also ends a role, and it is the job that it is about.
            facts = self.everything.resolution(subject).facts
            facts = sorted(facts, key=lambda fact: (fact.predicate != "role", fact.confidence))
            self.facts_by_row[subject] = {row: fact for fact in facts for row in fact.own_rows}
        return self.facts_by_row[subject].get(placed.tracked.row)

    def _ambiguities(self, tracked: TrackedClaim) -> Iterator[Reason]:
        claim, linker = tracked.claim, self.view.linker
        predicate = self.view.vocabulary.named(claim.predicate)
        for name, entity_type in ((claim.subject, predicate.subject), (claim.object, predicate.object)):
            is_open = entity_type.may_be_person and linker.entity_in(tracked, name, True) == name_key(name)
            if is_open and (people := linker.namesakes(name)):
                listed = " or ".join(people[:_MOST_NAMED]) + (" or others" if len(people) > _MOST_NAMED else "")
                yield Reason("ambiguous name", f"“{name}” could be {listed}, so it stands for none of them.")

    def _why_unseen(self, placed: Placed, fact: ResolvedFact | None) -> Reason:
        claim, least = placed.tracked.claim, self.view.min_confidence
        if (decisions := decisions_against(self.view, placed.tracked)) is not None:
            places = "".join(f" at {source.path}:{source.lines[0]}" for source in decisions[-1:])
            return Reason("overruled", f"A decision{places} set “{_said(claim)}” aside.")
        confidence = fact.confidence if fact else claim.confidence
        if confidence < least and (fact or claim.is_weak):
            return Reason("low confidence", f"“{_said(claim)}” has {confidence:g}, and `min_confidence` is {least:g}.")
        for found in self.everything.resolution(self.view.linker.subject_of(placed.tracked)).contradictions:
            if any(placed.tracked.row in side.rows for side in found.sides):
                return Reason("contradiction", f"It is one side of a contradiction of the kind `{found.kind}`.")
        return Reason("no effect", f"What it says of “{_said(claim)}” changes no fact.")


def _said(claim: Claim) -> str:
    return f"{claim.subject} {claim.predicate} {claim.object}".strip()
