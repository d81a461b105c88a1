"""Runs the readers of fields over a note."""

from itertools import groupby

from erstwhile_extractors.fields.frontmatter import name_page, read_frontmatter_fields
from erstwhile_extractors.fields.lines import LineFields
from erstwhile_extractors.fields.tables import read_table
from erstwhile_extractors.fields.tasks import is_task, read_task
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.outline import Passage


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
    return prose


def _drop_outdated_status(claims: Claims) -> None:
    """Tools for decision records add "Superseded by" and leave "Accepted" above it."""
    undated = [claim for claim in claims.found if claim.predicate == "status" and claim.editable]
    superseded = {claim.subject for claim in undated if claim.statement == "superseded"}
    outdated = {id(claim) for claim in undated if claim.subject in superseded and claim.statement != "superseded"}
    for claim in undated:
        if id(claim) in outdated:
            claims.remark(claim.lines, "outdated", "The note also says that it is superseded.")
    claims.found[:] = [claim for claim in claims.found if id(claim) not in outdated]
