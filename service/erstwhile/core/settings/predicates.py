"""Reads the `[predicates.NAME]` tables of `erstwhile.toml` into a vocabulary."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, TypeVar

from erstwhile.core.wording import hint
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.names import snake_case
from erstwhile_graph.predicates import (
    BUILT_IN,
    CueAspect,
    EntityType,
    Predicate,
    UserCue,
    Vocabulary,
    predicate_labelled,
)

_Choice = TypeVar("_Choice")

_CUES: dict[str, CueAspect] = {"cues": "state", "start_cues": "start", "end_cues": "end"}
_KEYS = ("values", "subject", "object", "synonyms", *_CUES)
_MANY = {"one": False, "many": True}
_SUBJECTS = {
    "any": EntityType.ANY,
    "person": EntityType.PERSON,
    "group": EntityType.GROUP,
    "person or group": EntityType.PARTY,
    "thing": EntityType.THING,
    "place": EntityType.PLACE,
}
_OBJECTS = {**_SUBJECTS, "date": EntityType.DATE, "version": EntityType.VERSION, "value": EntityType.VALUE}
_PLACEHOLDER = re.compile(r"(\{subject\}|\{object\})")
_CUE_REMEDY = 'Write it like "{subject} is mentored by {object}" or "{object} mentors {subject}".'
_LONGEST = 200  # characters of a name, a synonym or a cue


def read_vocabulary(tables: object, file_name: str) -> Vocabulary:
    """The vocabulary that the tables declare. It is sorted, so that rearranging the file derives nothing again."""
    if not isinstance(tables, dict):
        raise InvalidArgumentError(f"`predicates` in {file_name} is not a table.", "Write [predicates.NAME] for each.")
    read = [_Table(name, stated, file_name) for name, stated in sorted(tables.items())]
    names = {*BUILT_IN, *tables}
    synonyms: dict[str, str] = {}
    for table in read:
        for label in table.synonyms():
            if label in names or synonyms.setdefault(label, table.name) != table.name:
                other = label if label in names else synonyms[label]
                raise table.error(f"has the synonym “{label}”, which means `{other}`", "Keep it in one place.")
    cues = [cue for table in read for cue in table.cues()]
    return Vocabulary(tuple(table.predicate() for table in read), tuple(sorted(synonyms.items())), tuple(cues))


class _Table:
    def __init__(self, name: str, stated: Any, file_name: str) -> None:
        self.name, self.stated, self.file_name = name, stated, file_name
        if not isinstance(stated, dict):
            raise self.error("is not a table", "Put the settings of each predicate under its own [predicates.NAME].")
        if not _is_label(plain := snake_case(name)):
            raise self.error("has no usable name", f"Start it with a letter, and keep it to {_LONGEST} characters.")
        if (meant := predicate_labelled(plain).name) != plain:
            remedy = f"Write [predicates.{meant}], or choose another name and give it “{plain}” as a synonym."
            raise self.error(f"is named by a synonym of `{meant}`", remedy)
        if plain != name:
            raise self.error("is not named in lower case with underscores", f"Name it `{plain}`.")
        for key in (key for key in stated if key not in _KEYS):
            raise self.error(f"has an unknown setting, `{key[:80]}`", hint(key, _KEYS, "Its settings are"))

    def error(self, fault: str, remedy: str) -> InvalidArgumentError:
        return InvalidArgumentError(f"[predicates.{self.name[:80]}] in {self.file_name} {fault}.", remedy)

    def predicate(self) -> Predicate:
        base = BUILT_IN.get(self.name) or Predicate(self.name)
        subject, value = self._choice("subject", _SUBJECTS, base.subject), self._choice("object", _OBJECTS, base.object)
        if self.name in BUILT_IN and (subject, value) != (base.subject, base.object):
            raise self.error("changes what a built-in predicate joins", "Leave out `subject` and `object`.")
        many = self._choice("values", _MANY, base.many)
        return replace(base, subject=subject, object=value, many=many, declared=True)

    def synonyms(self) -> Iterator[str]:
        for written in self._texts("synonyms"):
            if not _is_label(label := snake_case(written)) or "{" in written:
                remedy = "A synonym is the name of a field, and starts with a letter. Phrases go in `cues`."
                raise self.error(f"has the synonym “{written[:80]}”, which cannot be one", remedy)
            if label != self.name:
                yield label

    def cues(self) -> Iterator[UserCue]:
        aspects: dict[str, str] = {}
        for key, aspect in _CUES.items():
            for phrase in self._texts(key):
                if fault := _fault_in(phrase):
                    raise self.error(f"has the cue “{phrase[:80]}”, which {fault}", _CUE_REMEDY)
                if (other := aspects.setdefault(phrase.casefold(), key)) != key:
                    raise self.error(f"has “{phrase}” in both `{other}` and `{key}`", "Keep it in one of them.")
                yield UserCue(self.name, aspect, phrase)

    def _choice(self, key: str, choices: dict[str, _Choice], default: _Choice) -> _Choice:
        if key not in self.stated:
            return default
        word = self.stated[key]
        if not isinstance(word, str) or word.strip().casefold() not in choices:
            listed = ", ".join(f'"{choice}"' for choice in choices)
            raise self.error(f"has `{key}` set to “{str(word)[:80]}”", f"Use one of {listed}.")
        return choices[word.strip().casefold()]

    def _texts(self, key: str) -> list[str]:
        texts = self.stated.get(key, [])
        texts = [texts] if isinstance(texts, str) else texts
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise self.error(f"has `{key}` that are not a list of texts", f'Write {key} = ["…", "…"].')
        return sorted({" ".join(text.split()) for text in texts})


def _is_label(name: str) -> bool:
    return name[:1].isalpha() and len(name) <= _LONGEST


def _fault_in(phrase: str) -> str | None:
    parts = _PLACEHOLDER.split(phrase)
    if len(phrase) > _LONGEST:
        return f"is longer than {_LONGEST} characters"
    if any(brace in words for words in parts[::2] for brace in "{}"):
        return "has braces around something other than `subject` or `object`"
    if sorted(parts[1::2]) != ["{object}", "{subject}"]:
        return "does not hold {subject} and {object} once each"
    if parts[0]:
        return "does not start with {subject} or {object}"
    return None if any(map(str.isalpha, parts[2])) else "has no word between {subject} and {object}"
