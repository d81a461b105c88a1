"""Runs the readers of fields over a note."""

from itertools import groupby

from msgspec.structs import replace

from erstwhile_extractors.fields.decision_records import RecordStatus
from erstwhile_extractors.fields.frontmatter import name_page, read_frontmatter_fields
from erstwhile_extractors.fields.lines import LineFields
from erstwhile_extractors.fields.tables import read_table
from erstwhile_extractors.fields.tasks import is_task, read_task
from erstwhile_extractors.markdown.merges import merge_conflicts
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.outline import Passage
from erstwhile_graph.model import Stance
from erstwhile_graph.names import name_key


def read_fields(claims: Claims, passages: list[Passage]) -> list[Passage]:
    """Adds the claims of all the fields of a note. Returns the passages that are left for the prose."""
    name_page(claims)
    read_frontmatter_fields(claims)
    lines, prose = LineFields(claims, passages), []
    for _, group in groupby(passages, key=lambda p: id(p.block.header if p.block.kind == "row" else p.block)):
        first, *rest = together = list(group)
        if first.block.kind == "row":
            read_table(claims, together)
        elif is_task(first, claims.note):
            read_task(claims, first, rest)
        elif first.block.kind == "heading":
            prose.append(first)
        else:
            prose += filter(None, map(lines.read, together))
    _drop_outdated_status(claims)
    _drop_endings_of_recurring_tasks(claims)
    if any(claim.predicate == "replaced_by" for claim in claims.found) and RecordStatus(claims, passages).is_undecided:
        _drop_what_it_would_supersede(claims)
    return prose


def mark_sides_of_merges(claims: Claims) -> None:
    """Marks the claims that stand in a merge conflict with their side."""
    sides = {
        line: conflict.side_of(line)
        for conflict in merge_conflicts("\n".join(claims.note.lines))
        for line in range(conflict.start, conflict.end)
    }
    for index, claim in enumerate(claims.found):
        if side := sides.get(claim.lines[0]):
            claims.found[index] = replace(claim, unmerged=side, statement=f"{claim.statement} side {side}")


def _drop_endings_of_recurring_tasks(claims: Claims) -> None:
    """A task that is done, and stands in the note again as open, keeps its assignee."""
    tasks = [claim for claim in claims.found if claim.predicate in ("assigned_to", "due")]
    held = {(claim.subject, claim.object, claim.reference_time) for claim in tasks if claim.stance == Stance.HOLDS}
    done = {id(c) for c in tasks if c.stance == Stance.ENDED and (c.subject, c.object, c.reference_time) in held}
    claims.found[:] = [claim for claim in claims.found if id(claim) not in done]


def _drop_what_it_would_supersede(claims: Claims) -> None:
    own = name_key(claims.note.name)
    early = [claim for claim in claims.found if claim.predicate == "replaced_by" and name_key(claim.object) == own]
    for claim in early:
        claims.remark(claim.lines, "hedged", "A record that is not accepted supersedes nothing.")
    claims.found[:] = [claim for claim in claims.found if claim not in early]


def _drop_outdated_status(claims: Claims) -> None:
    """Tools for decision records add "Superseded by" and leave "Accepted" above it."""
    undated = [claim for claim in claims.found if claim.predicate == "status" and claim.editable]
    superseded = {claim.subject for claim in undated if claim.statement == "superseded"}
    outdated = {id(claim) for claim in undated if claim.subject in superseded and claim.statement != "superseded"}
    for claim in undated:
        if id(claim) in outdated:
            claims.remark(claim.lines, "outdated", "The note also says that it is superseded.")
    claims.found[:] = [claim for claim in claims.found if id(claim) not in outdated]
