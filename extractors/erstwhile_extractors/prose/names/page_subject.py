"""Who writes a note, and whether its name is that of a thing or only of a document."""

import re
from pathlib import PurePosixPath

from erstwhile_extractors.lexicon.name_shapes import first_name_of, is_given_name
from erstwhile_extractors.lexicon.words import GROUPS, ORGANISATIONS, THINGS, word_set, words_in
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_extractors.prose.vocabulary.lexicon import ABSTRACT, COMMON_SUBJECTS, GENERIC
from erstwhile_extractors.prose.vocabulary.technologies import is_technology
from erstwhile_graph.names import ME, snake_case

_DOCUMENTS = word_set("""
    agents analysis brief checklist claude context docs documentation guide handbook how howto manual overview patterns
    plan policy process readme reference retro roadmap runbook status summary template
""")
_TASKS = word_set("configuration install installation setup troubleshooting usage")
_NUMBERED = re.compile(r"^(?:19|20)\d\d\b|^0\d|[ _-]0\d$|^[a-z]{3}\d\d$")  # "2024-Q1 report", "Plugins 01"
_MEMORY_FILE = re.compile(r"^(?:(?:active|product|tech)_context|system_patterns|decision_log|project_brief)")
_SELF_PORTRAIT = re.compile(r"(?i)(?:^|[/ _-])(?:bios?|candidates?|nominations?|nominees?|testimonials?)(?:$|[/ _.-])")


def writer_of(claims: Claims) -> str | None:
    """Whom "I" stands for. None where it is one of several authors."""
    note = claims.note
    if note.kind != NoteKind.PAGE or note.is_about_me:
        return ME
    if authors := {c.object for c in claims.found if c.predicate == "created_by" and c.rule == "frontmatter"}:
        return authors.pop() if len(authors) == 1 else None
    if not _SELF_PORTRAIT.search(note.path):
        return ME
    names = (Text.of_value(entry.value, note.path).name for entry in note.values("name"))
    people = (re.sub(r"(?i)(?:'s)? bio(?:graphy)?$", "", name) for name in (*names, *note.titles))
    return next((name for name in people if first_name_of(name)), None)


def is_agents_memory(note: Note) -> bool:
    """Whether a note is one of the files in which coding agents keep what they know of a project."""
    return bool(_MEMORY_FILE.search(snake_case(PurePosixPath(note.path).stem))) or "memory-bank/" in note.path


def names_a_thing(note: Note, english: English) -> bool:
    """Whether a note's name is that of a thing: "Atlas" and "billing service", but not "Deployment Guide"."""
    words = snake_case(note.name.rpartition("/")[2]).split("_")
    if note.is_about_one_thing:
        return True
    stem = PurePosixPath(note.path).stem
    is_shouted = stem.isupper() and len(stem) > 5 and stem != "README"
    if is_shouted or len(words) > 4 or names_a_document(note.name) or note.name.count(".") > 1:
        return False
    is_a_kind = _names_a_kind(words)
    is_coined = not english.is_plain(words[0]) and len(words) <= 2 + note.name.istitle()
    return len(words) == 1 or is_a_kind or is_coined or (len(words) == 2 and not english.is_plural(words[1]))


def names_a_topic(note: Note, english: English) -> bool:
    """Whether a note's name is only its topic: the "we" of webpack.md is not Webpack."""
    words = snake_case(note.name).split("_")
    if names_an_aspect(note.name, english):
        return not note.is_declared_a_thing or words[0] in ("our", "team")
    if note.is_declared_a_thing or _names_a_kind(words):
        return False
    is_a_project = PurePosixPath(note.path).stem.casefold() == "readme" and not english.is_plain(note.name)
    is_a_name = is_a_project or not any(word.islower() for word in note.name.split())
    return not is_a_name or is_technology(note.name.title())


def heads_a_thing(label: str, english: English, may_be_a_word: bool) -> bool:
    """Whether a heading or a parent bullet that looks like a name is one: "Atlas", but not "Last Cycle" or "Votes"."""
    words = words_in(label.rpartition("/")[2])
    if names_a_document(label) or _names_a_task(words, english):
        return False
    if not words or not english.is_plain(" ".join(words)) or re.search(r"\d", label) or _names_a_kind(words):
        return bool(words)
    is_common = english.is_plural(words[0]) or words[0].endswith(("ed", "y")) or words[0] in GENERIC | COMMON_SUBJECTS
    return len(words) == 1 and may_be_a_word and not is_common


def names_an_aspect(label: str, english: English) -> bool:
    """Whether a label names one side of something that it leaves out: "Team Norms", "Redis Integration"."""
    *before, last = words_in(label.rpartition("/")[2]) or [""]
    is_abstract = english.is_plural(last) or (ABSTRACT.fullmatch(last) and english.is_plain(last))
    is_a_name = last in GROUPS | ORGANISATIONS | THINGS - {"integration"} or before[:1] == ["project"]
    return bool(before and is_abstract) and not is_a_name and not is_given_name(label.split()[0])


def _names_a_task(words: list[str], english: English) -> bool:
    """ "Installing Ubuntu", "Atlas Setup"."""
    if words and words[-1] in ("roundtable", "update", "updates"):
        return True
    if len(words) < 2 or _names_a_kind(words):
        return False
    return (words[0].endswith("ing") and english.is_plain(words[0])) or words[-1] in _TASKS


def _names_a_kind(words: list[str]) -> bool:
    return len(words) > 1 and (words[-1] in THINGS | GROUPS | ORGANISATIONS or words[0] in ("project", "team"))


def names_a_document(name: str) -> bool:
    """Whether a name is that of a document: "Deployment Guide", "2024-Q1 report"."""
    words = snake_case(name.rpartition("/")[2]).split("_")
    return not _DOCUMENTS.isdisjoint(words) or bool(_NUMBERED.search(name)) or name.endswith(".html")
