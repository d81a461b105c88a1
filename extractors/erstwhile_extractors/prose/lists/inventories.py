"""Lists of what is in use: the items under "Tech stack", or a line such as "Database: PostgreSQL 16"."""

import re
from collections.abc import Iterator

from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, word_set
from erstwhile_extractors.markdown.text import Text
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.prose.constructions.tool_use import tools_at_work
from erstwhile_extractors.prose.grammar.tokens import sentences_of
from erstwhile_extractors.prose.lists.entries import ListEntry, ListFact
from erstwhile_extractors.prose.names.page_subject import heads_a_thing, is_agents_memory
from erstwhile_extractors.prose.vocabulary.technologies import is_only_a_technology, is_technology
from erstwhile_graph.names import ME

_STACK = re.compile(
    r"(?i)(?:^|(?<!network)(?<!protocol)(?<!/ip)(?<!call)(?<!internet)\s)stack(?: additions)?$|^built with$|^/?uses$"
    r"|^(?:(?:back-?end|core|front-?end|key|main|my|our|primary) )?(?:tech|technologies)(?: used)?$"
    r"|^(?:\w+ ){0,2}(?:i|we) use$|^tech ?context\b"
)
_TECHNICAL = re.compile(
    r"(?i)^(?:\w+ )?(?:architecture|back-?end|front-?end|frameworks?|infrastructure|libraries|tooling|databases?"
    r"|build tools?|languages?|deployment|hosting|layer|auth\w*|cach(?:e|ing)|storage|logging"
    r"|monitoring|package manager|orm|styling|testing|ci(?:/cd)?|state management|runtime)$"
)
_OF_A_PROJECT = re.compile(
    r"(?i)(?<![a-z])(?:agents|architecture|claude|contributing|decisions?|design|development|overview|projects?|readme"
    r"|setup|spec|tech\w*)(?![a-z])"
)
_NOT_IN_USE = re.compile(
    r"(?i)\b(?:avoid|banned|compar\w+|don't|evaluat\w+|never|not|removed|support\w*|unused|vs|wish\w*|no|without"
    r"|decision|recommended|optional|instead|planned|future|considering|learning|requirements|prerequisites|or)\b"
)
_NOT_A_LAYER = re.compile(
    r"(?i)\b(?:features?|constraints?|patterns?|notes?|rules?|commands?|password|user\w*|url|port|host|token|secret"
    r"|key|status|why|pros|cons)\b"
)
_KEY = re.compile(r"((?:(?! [-–—] )[^:\n]){1,40}): +")
_COLUMN = re.compile(r"(?i)^(?:tools?|technolog(?:y|ies)|librar(?:y|ies)|packages?|frameworks?|choice|tech)$")
_BETWEEN = re.compile(r", +(?:and )?|; | (?:and|with|via|using|[+&/]) ")
_COMMENT = re.compile(r"\s[-–—] |: |\. ")
_ASIDE = re.compile(r" ?\([^()]*\)")
_VERSION = re.compile(r"[ @][v^~]?\d\d?(?:\.[\dx]+)*\+?$")
_CODE_OR_PATH = re.compile(
    r"[=<>{}]|^\W?[\w-]*/.*/|/$|^(?:apps|docs|lib|packages|src|tests)/|\.(?:md|json|ya?ml|tsx?|toml)$"
)
_A_PART_OF_ONES_OWN = word_set("app component endpoint model module page route schema service type")
_LONGEST = 4  # words of a name


def read_inventory(entry: ListEntry) -> Iterator[ListFact]:
    """Yields a `uses` fact for each tool of an entry in a list of what is in use."""
    note, block, text = entry.referents.note, entry.passage.block, entry.text
    key = _KEY.match(text.plain) if block.kind != "row" else None
    labels = [_ASIDE.sub("", label).strip(" :") for label in (*([key[1]] if key else ()), *entry.labels, note.name)]
    is_stack = any(map(_STACK.search, (*labels[:-1][:3], labels[-1] if note.kind == NoteKind.PAGE else "")))
    if key and text.is_literal(0):
        return  # a link's title is no label
    if not (is_stack or any(map(_TECHNICAL.search, labels[:2]))) or block.kind == "heading":
        return
    if (block.kind == "paragraph" and not key) or any(map(_NOT_IN_USE.search, labels[:-1])):
        return
    if not is_stack and not _tells_of_own_work(entry):
        return
    is_sure = is_stack and not any(map(_NOT_A_LAYER.search, labels[:2]))
    if block.kind == "row":
        lists = [cell for cell, column in zip(block.cells, block.header, strict=False) if _COLUMN.match(column.plain)]
    elif key and not is_technology(key[1]):
        lists = [text.cut(key.end())]
    else:
        lists = [text]
    for name in (name for listed in lists for name in _names_in(listed, entry, is_sure)):
        yield ListFact(_user(entry), "uses", name, "inventory" if is_technology(name) else "inventory (unknown name)")


def _tells_of_own_work(entry: ListEntry) -> bool:
    """Under "Frameworks", a reading list names many, and a project's notes name the ones that it is built on."""
    referents = entry.referents
    note = referents.note
    is_technical = any(_OF_A_PROJECT.search(label) for label in (*entry.labels, note.path))
    return is_technical or is_agents_memory(note) or note.is_declared_a_thing


def _user(entry: ListEntry) -> str:
    referents, setting = entry.referents, entry.passage.setting
    note = referents.note
    if note.topic == ME or any(re.search(r"\bI use\b|(?i:^my )", label) for label in (*entry.labels, note.name)):
        return ME
    topic, english = setting.topic, referents.english
    if topic and (setting.topic_is_marked or not english.is_plain(topic.rpartition("/")[2])):
        is_a_thing = setting.topic_is_marked or heads_a_thing(topic, english, may_be_a_word=False)
        is_a_tool = _STACK.search(topic) or any(map(is_technology, topic.split()))
        return topic if is_a_thing and not is_a_tool else referents.we
    is_described = note.is_about_one_thing or referents.portrait.name_words
    return note.name if is_described and referents.page_is_a_thing else referents.we


def _names_in(text: Text, entry: ListEntry, is_sure: bool) -> Iterator[str]:
    for aside in reversed(list(text.find_all(_ASIDE))):
        text = text.without(*aside.span())
    if comment := text.find(_COMMENT):
        text = text.cut(0, comment.start())
    parts, words = text.strip(".").split(_BETWEEN), text.plain.split()
    if not parts or _NOT_IN_USE.search(text.plain):
        return
    # A sentence may hold a tool's name for any reason.
    has_commas = len(parts[0].plain.split()) == 1 and text.plain.count(",") > 1
    has_tools = sum(is_technology(part.plain) for part in parts) > 1 or is_only_a_technology(words[0].rstrip(","))
    starts_a_list = has_commas or has_tools
    if len(words) > _LONGEST + 1 and entry.referents.english.is_plain(words[0]) and not starts_a_list:
        return
    for index, part in enumerate(parts):
        if name := _name_of(part.strip("[]"), entry, is_sure and (index == 0 or len(part.plain.split()) <= 3)):
            yield name


def _name_of(part: Text, entry: ListEntry, is_sure: bool) -> str | None:
    """The name that a part starts with, without its version or what it is for."""
    head = part.strip(":").split(re.compile(r" (?:for|as) "))[:1]
    words = _VERSION.sub("", head[0].name).split() if head else []
    if not words or words[0].casefold() in FUNCTION_WORDS | {"using", "uses"} or not re.search(r"[^\W\d]", words[0]):
        return None
    own = 1 + next((i for i, word in enumerate(words[1:]) if word[0].islower()), len(words) - 1)
    name = _VERSION.sub("", " ".join(words[:own]))
    most_words_after = 3 if is_only_a_technology(words[0]) else 1
    if len(words) > own + most_words_after or own > _LONGEST or _CODE_OR_PATH.search(name):
        return None
    if is_technology(name):
        return name
    if not is_sure or re.search(r"://|_", name):
        return None
    if words[own - 1].casefold().removesuffix("s") in _A_PART_OF_ONES_OWN:
        return None
    is_plain = entry.referents.english.is_plain(name)
    is_a_project = head[0].whole("url") and "-" in name  # a link to a repository is as likely one of our own
    is_marked = (head[0].whole("link", "url") or not is_plain) and not is_a_project
    is_named = is_marked or (own > 1 and entry.referents.note.is_about_me)
    return name if is_named and (own == len(words) or not is_plain) else None


def read_work_log(entry: ListEntry) -> Iterator[ListFact]:
    """Yields a `uses` fact for each tool in a heading or a finished task of an agent's memory."""
    block, referents = entry.passage.block, entry.referents
    is_done = entry.passage.task and block.text.plain[:3].casefold() == "[x]"
    if (is_done or block.kind == "heading") and is_agents_memory(referents.note):
        for sentence in sentences_of(entry.text, referents.english):
            yield from (ListFact(referents.we, "uses", tool, "tool in a work log") for tool in tools_at_work(sentence))
