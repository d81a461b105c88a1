"""A well-known tool that the writers handle as their own is in use: "our Redis cluster", "Added Sentry alerts"."""

from collections.abc import Iterator

from erstwhile_extractors.prose.circumstances import Circumstances
from erstwhile_extractors.prose.cues import Aspect
from erstwhile_extractors.prose.embedded import subject_phrases_at
from erstwhile_extractors.prose.inflections import inflections
from erstwhile_extractors.prose.phrases import POSSESSIVES, Phrase, is_name_word, read_name
from erstwhile_extractors.prose.referents import Referents
from erstwhile_extractors.prose.statements import Clause, Statement, Tense
from erstwhile_extractors.prose.syntax import Syntax
from erstwhile_extractors.prose.technologies import KINDS_OF_TOOL, is_technology
from erstwhile_extractors.prose.tokens import Kind, Sentence
from erstwhile_extractors.words import EVENTS, GROUPS, THINGS, word_set
from erstwhile_graph.names import ME
from erstwhile_graph.predicates import Sort

_HANDLING = frozenset(
    form
    for verb in word_set("""
        add adopt apply authenticate automate back build cache configure connect create define deliver deploy develop
        do enable encrypt generate handle host implement install integrate keep log maintain manage monitor operate
        package power process provision publish push render run scan secure send serve set ship store sync track update
        upgrade upload use write
    """)
    for form in inflections(verb)
)
_MEANS = word_set("by in into on through to using via with")
_NOT_IN_USE = word_set("""
    about against alternative as between compatibility compatible except from instead like no not or over rather
    replace similar support supports than unlike versus vs without
""")
_NO_TOOL = (
    GROUPS
    | EVENTS
    | word_set("""
    article blog book colleagues course developers engineers experience friends knowledge maintainers partners post
    skills support tutorial users
""")
)
_OF_A_TOOL = KINDS_OF_TOOL | THINGS | word_set("chart code codebase config configuration deployment organization vpn")
_MAKING = frozenset(form for verb in ("build", "create", "develop", "write") for form in inflections(verb))
_REACH = 4  # how far before a name a word can put it out of use


def read_tool_use(sentence: Sentence, referents: Referents) -> Iterator[Clause]:
    index = 0
    while index < len(sentence):
        tool = _tool_at(sentence, index)
        if tool and (clause := _owned(sentence, tool, referents) or _handled(sentence, tool, referents)):
            yield clause
        index = tool.end if tool else index + 1


def _tool_at(sentence: Sentence, index: int) -> Phrase | None:
    token = sentence[index]
    if not is_name_word(sentence, index) or not (is_technology(token.text) or token.kind == Kind.LINK):
        return None
    name = read_name(sentence, index)
    if not name or (index and is_name_word(sentence, index - 1) and index > 1):
        return None
    following = sentence[name.end].word
    is_tool = is_technology(name.text) or (name.marked and following in KINDS_OF_TOOL and " " not in name.text)
    is_other = following in _NO_TOOL | {"or"} or name.head in _NO_TOOL | {"foundation"}
    before = (token.word for token in sentence.tokens[max(0, index - _REACH) : index])
    return name if is_tool and not is_other and _NOT_IN_USE.isdisjoint(before) else None


def _clause(user: str | None, tool: Phrase, rule: str, tense: Tense) -> Clause | None:
    if not user:
        return None
    statement = Statement(user, "uses", tool.text, Aspect.STATE)
    return Clause([statement], tense, Circumstances(), rule, tool.start, tool.end, found_by="parser")


def _owned(sentence: Sentence, tool: Phrase, referents: Referents) -> Clause | None:
    start = tool.start - (sentence[tool.start - 1].word in ("existing", "current", "own", "self-hosted", "main"))
    possessive, following = sentence[start - 1].word, sentence[tool.end].word
    if possessive not in ("our", "my") or following.removesuffix("s") not in _OF_A_TOOL:
        return None
    return _clause(referents.pronoun(POSSESSIVES[possessive]), tool, "our tool", "present")


def _handled(sentence: Sentence, tool: Phrase, referents: Referents) -> Clause | None:
    verbs = [index for index in range(tool.start) if sentence[index].word in _HANDLING]
    if not verbs or not (referents.speaker or referents.topic):
        return None
    if verbs[0] == 0 and sentence[0].word.endswith(("ed", "built", "set", "wrote")) and verbs[-1] < 3:
        is_logged = referents.note.date is not None or referents.in_dated_entry
        return _clause(_whose_log(referents), tool, "tool in a log", "present") if is_logged else None
    syntax = Syntax(sentence)
    verb = syntax.verb_above(tool.end - 1)
    if (
        verb is None
        or verb > tool.start
        or sentence[verb].word not in _HANDLING
        or not _is_object_or_means(syntax, tool, verb)
    ):
        return None
    if not (frame := syntax.frame(verb)):
        is_order = syntax.is_order(verb) and referents.is_decided
        return _clause(referents.we, tool, "tool in a decision", "present") if is_order else None
    tense, subject = syntax.tense_of(frame.tensed), sentence[frame.subject].word
    if subject in ("we", "i"):
        return _clause(referents.pronoun(subject), tool, "we handle a tool", tense)
    is_made = sentence.tag(verb) == "VBN" and sentence[verb].word != "hosted" and syntax.is_passive(frame.tensed)
    if (
        not is_made
        or sentence[verb].word == "used"
        or sentence[tool.start - 1].word not in _MEANS - {"to", "into", "on"}
    ):
        return None
    names = [referents.resolve(phrase, Sort.THING) for phrase in subject_phrases_at(syntax, frame.subject)]
    return _clause(names[0].text, tool, "made with a tool", tense) if len(names) == 1 and names[0] else None


def _whose_log(referents: Referents) -> str | None:
    if referents.topic == ME:
        return ME
    topic = referents.unsaid(Sort.THING)
    return topic.text if topic else referents.we


def _is_object_or_means(syntax: Syntax, tool: Phrase, verb: int) -> bool:
    """What one builds is no tool of theirs: "built a Chrome extension"."""
    node, prepositions = tool.end - 1, []
    while node != verb:
        prepositions += [syntax.sentence[node].word] if syntax.roles[node] in ("prep", "agent") else []
        node = syntax.heads[node]
    return _MEANS.issuperset(prepositions) and bool(prepositions or syntax.sentence[verb].word not in _MAKING)
