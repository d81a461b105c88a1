"""Turns one key and its value into claims, whichever form the field had."""

import re
from dataclasses import dataclass
from itertools import chain

from msgspec.structs import replace

from erstwhile_extractors.dates.calendar import Lean
from erstwhile_extractors.dates.periods import Period
from erstwhile_extractors.fields.keys import Meaning
from erstwhile_extractors.fields.values import Value, ValueReader, is_hedged, is_unfilled, looks_like_a_value
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.markdown.text import Text, is_placeholder
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.note.outline import Setting
from erstwhile_extractors.note.sections import Mood
from erstwhile_graph.gazetteer.lookup import title_of
from erstwhile_graph.model import Claim, Roster, Stance
from erstwhile_graph.names import ME, name_key
from erstwhile_graph.predicates import BUILT_IN, EntityType

_SUPERSEDED_BY = re.compile(r"(?:super[sc]ee?ded|replaced) by:? *", re.IGNORECASE)
_MARKED_RULES = ("frontmatter", "inline-field")
_WHOLE_LISTS = ("members", "team_members", "stack", "tech_stack")
_NO_PERIOD = Period()


@dataclass(frozen=True, slots=True)
class Field:
    """A key and its unread value, with their subject and their place in the note."""

    subject: str
    meaning: Meaning
    value: Text
    rule: str
    lines: tuple[int, int]
    setting: Setting
    listed: bool = False
    period: Period = _NO_PERIOD  # stated beside the value, as in a table's "since" column
    over: bool = False  # its task is done or cancelled, at the end of `period` if that has one


def write_field(claims: Claims, field: Field) -> bool:
    """Adds the claims of a field. Returns False if its value could not be read."""
    name, setting = field.meaning.predicate.name, field.setting
    text = field.value.cut(0, len(field.value.plain.removesuffix(MARK)))
    if is_placeholder(text.plain) or is_unfilled(text):
        claims.remark(field.lines, "placeholder", f"The value of `{name}` is still to be filled in.")
        return False
    if setting.mood == Mood.HEDGED:
        claims.remark(field.lines, "hedged", "It stands among options, ideas, examples or questions.")
        return False
    if field.subject == ME and field.meaning.predicate.subject == EntityType.THING and not field.meaning.inverse:
        claims.remark(field.lines, "no subject", f"A journal entry's `{name}` is not its writer's.")
        return False
    if name == "status" and (superseded := _SUPERSEDED_BY.match(text.plain.lstrip())):
        link, successor = Meaning(BUILT_IN["replaced_by"]), text.strip().cut(superseded.end())
        return write_field(claims, Field(field.subject, link, successor, field.rule, field.lines, setting))
    values = _values_of(claims.note, field, text)
    if not values and claims.explaining:
        reason = "hedged" if is_hedged(text) else "no value"
        claims.remark(field.lines, reason, f"“{text.plain.strip()[:80]}” is not taken as a value of `{name}`.")
    for value in values:
        stated = _claims_of(field, value, several=len(values) > 1)
        if claims.note.kind == NoteKind.MEETING:
            placed = (claims.offices.claims_of(claim, bool(claim.qualifier), in_passing=True) for claim in stated)
            stated = list(chain.from_iterable(placed))
        for claim in stated:
            claims.add(claim, setting, field.lines, text.plain, is_field=True)
    return bool(values)


def remark_on_key(claims: Claims, label: str, lines: tuple[int, int]) -> None:
    """Remarks that a key gives no claim because it is only bookkeeping."""
    claims.remark(lines, "bookkeeping", f"`{label}` is about the note, and not about the world.")


def _values_of(note: Note, field: Field, text: Text) -> list[Value]:
    predicate, marked = field.meaning.predicate, field.rule in _MARKED_RULES
    lean = Lean.DEADLINE if predicate.name == "due" else Lean.NEAREST
    context = note.dates_at(field.setting.reference_time, field.lines[0], lean)
    # "Owner: Wren, Idris" is too common a way to name two.
    is_singular = not field.meaning.plural and predicate.name not in ("owned_by", "assigned_to", "led_by")
    reader = ValueReader(note, context, field.lines[0], marked, is_one=is_singular or field.listed)
    if not predicate.declared or field.meaning.value_type != EntityType.VALUE:
        return reader.read(text, field.meaning.value_type)
    values = reader.read_list(text) if predicate.many and not field.listed else reader.read(text, EntityType.VALUE)
    # "Budget: we have to talk about it" is a sentence, though its key is known.
    return values if marked or all(value.named or looks_like_a_value(value.text) for value in values) else []


def _is_a_whole_list(field: Field, several: bool) -> bool:
    """`Members:` and `Stack:` name them all. `Uses:` and a person's teams may name some."""
    is_a_list = several or field.listed or field.rule == "section"
    return is_a_list and field.meaning.key in _WHOLE_LISTS and not any(field.period)


def _claims_of(field: Field, value: Value, several: bool) -> list[Claim]:
    predicate = field.meaning.predicate
    period = value.period if any(value.period) else field.period
    subject, other = (value.text, field.subject) if field.meaning.inverse else (field.subject, value.text)
    place = "front" if field.rule == "frontmatter" else field.setting.reference_time or "body"
    claim = Claim(
        subject=subject,
        predicate=predicate.name,
        object=str(other),
        named=value.named,
        stance=value.stance,
        qualifier=value.qualifier,
        valid_from=period.since or period.at,
        valid_to=period.until,
        many=not field.meaning.is_known and (predicate.many or field.listed or several),
        purpose=title.key if (title := title_of(field.meaning.key)) and predicate.name == "led_by" else "",
        roster=Roster.WHOLE if _is_a_whole_list(field, several) else None,
        # A key that is repeated lists its values; dated values follow one another instead.
        statement=f"{place} {period.since or period.at or ''}".strip(),
        extractor="fields",
        rule=field.rule,
        confidence=1.0 if field.rule in _MARKED_RULES else 0.9,
    )
    if field.over and predicate.name in ("assigned_to", "due"):
        # A task that recurs is done many times, so the date says only that it was over by then.
        return [replace(claim, stance=Stance.ENDED, implied=True)]
    if predicate.name == "replaced_by" and not field.meaning.inverse:
        return [claim, replace(claim, predicate="status", object="superseded", named=False, statement="superseded")]
    if predicate.name == "role" and value.at_employer and name_key(value.qualifier) != name_key(subject):
        return [claim, replace(claim, predicate="works_at", object=value.qualifier, named=True, qualifier="")]
    return [claim]
