"""Frontmatter: the names of the page, and its keys as facts."""

import re
from collections import Counter

from erstwhile_extractors.fields.keys import Meaning, is_about_a_person, meaning_of
from erstwhile_extractors.fields.writer import Field, remark_on_key, write_field
from erstwhile_extractors.lexicon.name_shapes import could_be_person, first_name_of
from erstwhile_extractors.lexicon.words import word_set, words_in
from erstwhile_extractors.markdown.frontmatter import Entry
from erstwhile_extractors.markdown.merges import merge_conflicts
from erstwhile_extractors.markdown.page_names import is_generic, without_qualifier
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.note.outline import Setting
from erstwhile_graph.model import Naming
from erstwhile_graph.names import name_key
from erstwhile_graph.predicates import BUILT_IN, Predicate

DECISION_FOLDERS = word_set("adr adrs decision decisions")
_RECORD_NUMBER = re.compile(r"(?:adr[-_ ]?)?(\d{1,5})(?=[-_ ]\D|$)", re.IGNORECASE)
_WRAPPERS = re.compile(r"^(?:metadata|meta|extra|params) ")


def is_persons_page(note: Note) -> bool:
    """Whether a page is about a person: it says so, or has a person's name and a field that only people have."""
    if note.is_person or not note.may_be_person:
        return note.is_person
    lines = (line for block in note.blocks[:10] for line in block.text.plain.split("\n"))
    labels = [entry.label for entry in note.front.entries] + [line.partition(":")[0] for line in lines if ":" in line]
    full_name = first_name_of(note.name) is not None
    return any(
        is_about_a_person(label, note.vocabulary, loosely=full_name and label.casefold() != "title") for label in labels
    )


def name_page(claims: Claims) -> None:
    """Adds the claims that name a page: its type, aliases, titles and record numbers."""
    note = claims.note
    if note.kind == NoteKind.JOURNAL:
        return
    person = is_persons_page(note)
    claims.name(Naming.PAGE, note.name, note.type or ("person" if person else ""))
    if person:
        claims.name_person(note.name)
    for entry in note.values("aliases", "alias"):
        value = Text.of_value(entry.value, note.path)
        for alias in [value] if entry.listed else value.split(re.compile(", *")):
            claims.name(Naming.ALIAS, note.name, alias.name, entry.line)
    titles = [title for title in note.titles if not (person and _is_job_title(note, title))]
    names = [*(titles if note.kind == NoteKind.PAGE else ()), *_record_numbers(note), *_identifiers(note)]
    if not is_generic(last_part := note.name.rpartition("/")[2]):
        names.append(last_part)
    if note.topic == note.name:
        names.append(without_qualifier(note.name))
    for other in dict.fromkeys(name for name in names if name_key(name) != name_key(note.name)):
        claims.name(Naming.TITLE, note.name, other)
        if person and first_name_of(other):
            claims.name_person(other)


def read_frontmatter_fields(claims: Claims) -> None:
    """Adds a claim for each value of the frontmatter that says something about the world."""
    note = claims.note
    if note.front.flaw:
        claims.remark((1, note.front.line_count), "broken frontmatter", note.front.flaw.message)
        return
    for bad in note.front.bad_lines:
        claims.remark((bad.lines[0], bad.lines[-1]), "broken frontmatter", bad.flaw.message)
    subject = (note.topic if note.kind == NoteKind.JOURNAL else None) or note.name
    person, setting = is_persons_page(note), Setting(undatable=note.undatable)
    # A key that stands on both sides of a merge conflict is not a repeated key.
    conflicts = merge_conflicts("\n".join(note.lines[: note.front.line_count]))
    counts = Counter(e.label for e in note.front.entries if all(each.side_of(e.line) != 2 for each in conflicts))
    for entry in filter(note.front.is_sound, note.front.entries):
        if meaning := _meaning(note, entry, person):
            value, lines = Text.of_value(entry.value, note.path), (entry.line, entry.last_line)
            listed = entry.listed or counts[entry.label] > 1
            write_field(claims, Field(subject, meaning, value, "frontmatter", lines, setting, listed))
        else:
            remark_on_key(claims, entry.label, (entry.line, entry.last_line))
    # In mneme, claims with one key compete, whatever their sentences say.
    for key, statement in zip(note.values("claim_key"), note.values("statement", "title"), strict=False):
        lines, meaning = (statement.line, statement.last_line), Meaning(Predicate("statement"))
        write_field(claims, Field(key.value, meaning, Text(statement.value), "frontmatter", lines, setting))


def unread_predicates(note: Note) -> tuple[str, ...]:
    """The predicates that the bad lines of the frontmatter might have stated."""
    found: list[str] = []
    for bad in note.front.bad_lines:
        entry = Entry(bad.label, "", bad.lines[0], bad.lines[-1], listed=True)
        if meaning := _meaning(note, entry, is_persons_page(note)):
            found.append(meaning.predicate.name)
        elif entry.key in ("alias", "aliases"):
            found.append(Naming.ALIAS.value)
    return tuple(found)


def _meaning(note: Note, entry: Entry, person: bool) -> Meaning | None:
    label = _WRAPPERS.sub("", entry.label)
    if entry.key == "title":
        return Meaning(BUILT_IN["role"]) if person and _is_job_title(note, entry.value) else None
    # Hugo sorts pages by `weight`.
    is_sort_order = entry.key == "weight" and note.kind != NoteKind.JOURNAL and entry.value.lstrip("-").isdigit()
    if entry.key in note.scope_keys or (is_sort_order and not note.vocabulary.declared_as(label)):
        return None
    head, _, part = label.rpartition(" ")
    if entry.listed and part == "name" and (outer := meaning_of(head, vocabulary=note.vocabulary)) and outer.is_known:
        return outer  # authors: [{name: …}]
    return meaning_of(label, person, note.may_be_person or note.kind == NoteKind.JOURNAL, note.vocabulary)


def _is_job_title(note: Note, title: str) -> bool:
    stated = any(entry.value == title for entry in note.values("title"))
    return stated and could_be_person(note.name) and set(words_in(title)).isdisjoint(words_in(note.name))


def _record_numbers(note: Note) -> list[str]:
    """`0011-use-postgres.md` in a folder of decisions is what other records call ADR-0011 or ADR 11."""
    number = _RECORD_NUMBER.match(note.name)
    if not number or not (note.labels & DECISION_FOLDERS or note.name.casefold().startswith("adr")):
        return []
    return [f"ADR-{int(number[1]):0{width}}" for width in (1, 3, 4)]


def _identifiers(note: Note) -> list[str]:
    """mneme's `supersedes` names a claim by its id."""
    return [entry.value for entry in note.front.entries if entry.key == "id" and re.search(r"[^\W\d]", entry.value)]
