"""Tasks. One is named by its text, and only its fields count: what it says is yet to be done."""

import re
from dataclasses import replace

from erstwhile_extractors.dates.mentions import mention_at
from erstwhile_extractors.dates.periods import Period
from erstwhile_extractors.fields.inline import inline_fields, without_inline_fields
from erstwhile_extractors.fields.keys import Meaning, meaning_of
from erstwhile_extractors.fields.name_lists import without_handle
from erstwhile_extractors.fields.writer import Field, write_field
from erstwhile_extractors.lexicon.name_shapes import could_be_person, first_name_of, is_given_name
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.claims import Claims
from erstwhile_extractors.note.model import Note, NoteKind
from erstwhile_extractors.note.outline import Passage
from erstwhile_extractors.note.sections import only_divides
from erstwhile_graph.names import snake_case
from erstwhile_graph.predicates import BUILT_IN, Vocabulary
from erstwhile_graph.times import When

_ACTION_LABEL = re.compile(r"(?:ACTION(?: ITEM)?|Action(?: [Ii]tem)?|AI|TODO):\s+")

_DUE = re.compile(
    r"""[📅📆🗓]\ufe0f?\ * | [,(–-]?\ *\b(?:due(?:\ date|\ on|\ by)?|deadline|by):?\ +
    | (?<!\S)@(?:\{|(?=\d)|due\()  # Kanban's and TaskPaper's""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSED = r"(?:done|completed?|cancell?ed|closed|finished|dropped)"
CLOSED_STATE = re.compile(rf"\W*{_CLOSED}\W*", re.IGNORECASE)
_CLOSED_BOX = re.compile(r"\[[xX-]\] |(?:DONE|CANCELL?ED)\b")
_CLOSED_MARK = re.compile(
    rf"""(?: [✅✔]\ufe0f? | ❌(?=\ *\d) | (?<!\S)@{_CLOSED}\b\(?
           | (?:[(\[]|[-–—:]\ |\.\ )\ ?{_CLOSED}\b(?:\ on\b)?[:,]? | (?<!be\ )(?<!not\ )\b(?-i:DONE)\b:? )\ *""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING_KEYS = word_set("completion completed cancelled canceled closed done")
_TASKS_PLUGIN = re.compile(r"[⏳⌛🛫✅➕❌🔁🏁🆔⛔🔺⏫🔼🔽⏬].*|@@\{[^{}]*\}|(?<!\S)[#^][^\W\d][\w/-]*")
_HANDLE = re.compile(r"\(?(?<![\w.])(@[\w.-]*\w)\)?")
_DOER = re.compile(r"(.{2,60}?)(?: to (?=[a-z])| will |: | [-–—] )")
_COMMENT = re.compile(r"(?<=\w{2})\.\s+(?=[A-Z][a-z])|,? (?:which|because|so that) | \((?:as|since|see) ")
_ACTION_HEADING = re.compile(r"(?:new |open )?action(?:s| items| points)", re.IGNORECASE)
_LABELLED = re.compile(r"[(,–-] *(?:owner|assignee|assigned to):? +([^(),]+)\)?", re.IGNORECASE)
_PROPERTY = re.compile(r"(DEADLINE|CLOSED): *|([\w -]{1,40}):: *")
_ASSIGNEE_KEYS = word_set("assignee assigned assigned_to owner who responsible")
_VERBS = word_set("""
    add agree ask book bring call check commit connect convert deploy email get give go listen look migrate move need
    offer pay plan post push reach read remember reply respond return review send speak submit switch talk try update
    upgrade write
""")
_CHORES = word_set("""
    add announce ask check circulate confirm contact coordinate create document draft email file finalise finalize find
    fix follow investigate look merge open organise organize ping post prepare propose publish raise reach research
    review schedule send set share submit talk test update write
""")
_ASSIGNED, _IS_DUE = Meaning(BUILT_IN["assigned_to"]), Meaning(BUILT_IN["due"])


def is_task(passage: Passage, note: Note) -> bool:
    """Whether a passage is a task: it has a checkbox or a label, or is an action item of a meeting."""
    is_labelled = passage.task or bool(_ACTION_LABEL.match(passage.text.plain))
    return is_labelled or _is_listed_action(passage) or (note.kind == NoteKind.MEETING and _is_undertaken(passage))


def _is_undertaken(passage: Passage) -> bool:
    """ "Ana will send the invite" or "Ana to send it", as an item of the minutes."""
    doer = _DOER.match(passage.text.plain)
    if not doer or passage.block.kind != "item" or not doer[0].endswith((" will ", " to ")):
        return False
    verb, *rest = passage.text.plain[doer.end() :].split() or [""]
    people = passage.text.cut(0, doer.end(1))
    is_named = people.plain.startswith("@") or people.links or is_given_name(people.plain.split()[0])
    return bool(is_named and rest) and verb in _CHORES and _are_people(people, doer[0], listed=False)


def _is_listed_action(passage: Passage) -> bool:
    """ "Ana Ruiz: book the room", under "Action items"."""
    doer = _DOER.match(passage.text.plain)
    if not doer or passage.block.kind != "item" or not _ACTION_HEADING.fullmatch(passage.setting.label):
        return False
    return _are_people(passage.text.cut(0, doer.end(1)), doer[0], listed=True)


def read_task(claims: Claims, task: Passage, properties: list[Passage]) -> None:
    """Adds the claims of a task: its assignees, its due date and its fields.

    `properties` are the further lines of its list item, where Logseq keeps a deadline.
    """
    vocabulary = claims.note.vocabulary
    keyed = [(label, value, task) for label, value in inline_fields(task.text)]
    for line in properties:
        if key := _PROPERTY.match(line.text.plain):
            keyed.append((key[1] or key[2], line.text.cut(key.end()), line))
    fields = [(_meaning(label, vocabulary), value, line, "inline-field") for label, value, line in keyed]
    text, closing = _take_closing(without_inline_fields(task.text))
    for key_, value, _ in keyed:
        if snake_case(key_) in _CLOSING_KEYS and (value.plain == "true" or re.match(r"[\[<]?\d{4}", value.plain)):
            closing = value.strip("[<")
        elif snake_case(key_) == "status" and CLOSED_STATE.fullmatch(value.plain):
            closing = closing or Text("")
    is_ticked = task.task and _CLOSED_BOX.match(task.block.text.plain)
    over = closing is not None or bool(is_ticked or CLOSED_STATE.fullmatch(task.setting.label))
    if label := _ACTION_LABEL.match(text.plain):
        text = text.cut(label.end())
    text, due = _take_due(text)
    for marker in reversed(list(text.find_all(_TASKS_PLUGIN))):
        text = text.without(*marker.span())
    text, doers = _take_doers(text.strip(), _is_listed_action(task))
    fields += [(_IS_DUE, value, task, "task") for value in due] + [(_ASSIGNED, doer, task, "task") for doer in doers]
    name = next(iter(text.split(_COMMENT)), text).strip(".,:;-–—").name
    if not fields:
        claims.remark(task.lines, "task", "Only a task's assignee, due date and fields count, and this has none.")
    period = Period(None, _day_closed(claims.note, task, closing) if closing and fields else None)
    for meaning, value, passage, rule in fields:
        if meaning and name:
            field = Field(name, meaning, value, rule, passage.lines, task.setting)
            ends = over and meaning.predicate.name in ("assigned_to", "due")
            write_field(claims, replace(field, period=period, over=True) if ends else field)


def _take_closing(text: Text) -> tuple[Text, Text | None]:
    """Takes off "✅ 2025-08-24" or "(done)". Gives its date, an empty text if it has none, or None for an open task."""
    for mark in text.find_all(_CLOSED_MARK):
        mention = mention_at(text.plain, mark.end())
        end = mention.end if mention else mark.end()
        # Not "(done by Friday)" or "- closed captions".
        if after := re.match(r" *[)\]]|[.! ]*$|(?= *[^\w\s])" if mention else r" *[)\]]|[.! ]*$", text.plain[end:]):
            return text.without(mark.start(), end + after.end()), text.cut(mark.end(), end)
    return text, None


def _day_closed(note: Note, task: Passage, closing: Text) -> When | None:
    mention = mention_at(closing.plain, 0)
    return mention and note.read_date(mention, task.line, note.dates_at(task.setting.reference_time, task.line))


def _meaning(label: str, vocabulary: Vocabulary) -> Meaning | None:
    assigns = snake_case(label) in _ASSIGNEE_KEYS and not vocabulary.declared_as(label)
    return _ASSIGNED if assigns else meaning_of(label, vocabulary=vocabulary)


def _take_due(text: Text) -> tuple[Text, list[Text]]:
    for marker in _DUE.finditer(text.plain):
        if (mention := mention_at(text.plain, marker.end())) and not mention.words.isdigit():
            is_in_brackets = "(" in marker[0] or "{" in marker[0]
            end = mention.end + (is_in_brackets and text.plain[mention.end :].startswith((")", "}")))
            return text.without(marker.start(), end), [text.cut(mention.start, mention.end)]
    return text, []


def _take_doers(text: Text, listed: bool) -> tuple[Text, list[Text]]:
    if labelled := text.find(_LABELLED):
        return text.without(*labelled.span()), [text.cut(*labelled.span(1))]
    if (doer := _DOER.match(text.plain)) and _are_people(text.cut(0, doer.end(1)), doer[0], listed):
        return text.cut(doer.end()), [text.cut(0, doer.end(1))]
    # "Ask @ana about it" is not Ana's task.
    for handle in text.find_all(_HANDLE):
        before = text.plain[: handle.start()].split()
        at_the_end = handle.end() == len(text.plain)
        stands_apart = not before or (at_the_end and before[-1].casefold() not in FUNCTION_WORDS | _VERBS)
        if stands_apart or handle[0].startswith("("):
            return text.without(*handle.span()), [text.cut(*handle.span(1))]
    return text, []


def _are_people(text: Text, with_joiner: str, listed: bool) -> bool:
    names = [without_handle(name) for name in text.split(re.compile(" (?:&|and) "))]
    for name in names:
        first = name.plain.split()[0].casefold()
        if not could_be_person(name.name) or first in _VERBS | FUNCTION_WORDS or only_divides(name.plain):
            return False
    # Before a colon or a dash, one word or a link is as likely the task's topic.
    is_full_name = listed and all(first_name_of(name.name) for name in names)
    is_full_name |= not with_joiner.endswith(": ") and all(is_given_name(name.plain) for name in names)
    return bool(names) and (with_joiner.endswith((" to ", " will ")) or text.plain.startswith("@") or is_full_name)
