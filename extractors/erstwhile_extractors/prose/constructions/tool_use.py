"""A well-known tool that the writers handle as their own is in use: "our Redis cluster", "Added Sentry alerts"."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile

from erstwhile_extractors.lexicon.words import EVENTS, FUNCTION_WORDS, GROUPS, POSSESSIVES, THINGS, word_set
from erstwhile_extractors.prose.constructions.embedded import subject_phrases_at
from erstwhile_extractors.prose.engine.subject_constraints import is_any_such_thing
from erstwhile_extractors.prose.grammar.circumstances import Circumstances
from erstwhile_extractors.prose.grammar.phrases import Phrase, is_name_word, read_name
from erstwhile_extractors.prose.grammar.syntax import Syntax
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence
from erstwhile_extractors.prose.names.page_subject import is_agents_memory
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.screening import COPULAS
from erstwhile_extractors.prose.statements import Clause, ProseStatement, Tense
from erstwhile_extractors.prose.vocabulary import technologies
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_extractors.prose.vocabulary.inflections import inflections
from erstwhile_extractors.prose.vocabulary.lexicon import UNREAL
from erstwhile_extractors.prose.vocabulary.technologies import KINDS_OF_TOOL, is_only_a_technology, is_technology
from erstwhile_graph.names import ME
from erstwhile_graph.predicates import EntityType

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
_MADE_WITH = word_set("in through using via with")
_NOT_IN_USE = word_set("""
    about against alternative as between compatibility compatible except from instead like no not or over rather
    replace similar support supports than unlike versus vs without
""")
_ABOUT_A_TOOL = word_set("""
    article blog book colleagues course developers engineers experience friends knowledge maintainers note notes page
    partners post skills support tutorial users
""")
_NO_TOOL = GROUPS | EVENTS | _ABOUT_A_TOOL
_OF_A_TOOL = KINDS_OF_TOOL | THINGS | word_set("chart code codebase config configuration deployment organization vpn")
_MAKING = frozenset(form for verb in ("build", "create", "develop", "write") for form in inflections(verb))
_NOT_NOW = word_set("but deferred future later legacy old previous previously stop")
_WEIGHED = (UNREAL | _NOT_IN_USE | _NOT_NOW) - word_set("as from that where when")
_IN_ANOTHER_ROLE = re.compile(
    r"(?:abandon|avoid|compar|deprecat|decommission|drop|evaluat|explor|investigat|migrat|mov|reject|remov|replac|research"
    r"|retir|swap|switch)\w*"
)
_IN_A_PRODUCT = word_set("""
    actions boot cloud compose core drive functions hook form manager native on pages projects query rails router server
    start workers
""")
_TOO_GENERAL = word_set("cloud css html markdown npm paas serverless sql vm vms")
_TOOK_UP = word_set("added adopted enabled installed integrated updated upgraded")
_PUT_TO_WORK = _TOOK_UP | word_set("built configured deployed implemented set")
_REACH = 4  # how far before a name a word can put it out of use


def read_tool_use(sentence: Sentence, referents: Referents) -> Iterator[Clause]:
    """Yields a `uses` clause for each tool that a sentence shows to be in use."""
    for tool in _tools_in(sentence):
        clauses = (read(sentence, tool, referents) for read in (_owned, _handled, _in_own_work))
        yield from islice(filter(None, clauses), 1)


def tools_at_work(sentence: Sentence) -> list[str]:
    """The tools that a sentence names with no sign of weighing or leaving them."""
    return [_name_of(tool, sentence) for tool in _tools_in(sentence) if _is_at_work(sentence, tool)]


def _tools_in(sentence: Sentence) -> Iterator[Phrase]:
    index = 0
    while index < len(sentence):
        if tool := _tool_at(sentence, index):
            yield tool
        index = tool.end if tool else index + 1


def _name_of(tool: Phrase, sentence: Sentence) -> str:
    """Without a version, or the plain words that a title goes on with: "Docker Container Layout"."""
    first, *rest = re.sub(r" v?\d[\d.]*$", "", tool.text).split()
    is_a_title = not any(token.text.islower() and token.word not in FUNCTION_WORDS for token in sentence.tokens)
    if is_a_title and not tool.marked and first.casefold() not in technologies.MAKERS:
        rest = list(
            takewhile(lambda word: word.casefold() in _IN_A_PRODUCT or not sentence.english.is_plain(word), rest)
        )
    return " ".join([first, *rest])


def _tool_at(sentence: Sentence, index: int) -> Phrase | None:
    token = sentence[index]
    if not is_name_word(sentence, index) or not (is_technology(token.text) or token.kind == Kind.LINK):
        return None
    name = read_name(sentence, index)
    if not name or (index > 1 and is_name_word(sentence, index - 1)):
        return None
    following = sentence[name.end].word
    is_tool = is_technology(name.text) or (name.marked and following in KINDS_OF_TOOL and " " not in name.text)
    is_tool &= not name.text.startswith("@")
    is_tool &= name.text.casefold() != "cloud"
    is_other = following in _NO_TOOL | {"or"} or name.head in _NO_TOOL | {"foundation"}
    before = (token.word for token in sentence.tokens[max(0, index - _REACH) : index])
    return name if is_tool and not is_other and _NOT_IN_USE.isdisjoint(before) else None


def _clause(user: str | None, tool: Phrase, rule: str, tense: Tense) -> Clause | None:
    if not user:
        return None
    statement = ProseStatement(user, "uses", tool.text, Aspect.STATE)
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
        is_taken_up = sentence[0].word in _PUT_TO_WORK and _is_what_was_put_to_work(sentence, tool)
        return _clause(_whose_log(referents), tool, "tool in a log", "present") if is_logged and is_taken_up else None
    may_be_an_order = referents.is_decided and referents.keeps_decisions
    may_be_made_with = sentence[tool.start - 1].word in _MADE_WITH
    if not (may_be_an_order or may_be_made_with or any(token.word in ("we", "i") for token in sentence.tokens)):
        return None  # which spares the parser
    syntax = Syntax(sentence)
    verb = syntax.verb_above(tool.end - 1)
    if verb is None or verb > tool.start or sentence[verb].word not in _HANDLING:
        return None
    if not _is_object_or_means(syntax, tool, verb):
        return None
    if not (frame := syntax.frame(verb)):
        is_order = may_be_an_order and syntax.is_order(verb)
        return _clause(referents.we, tool, "tool in a decision", "present") if is_order else None
    tense, subject = syntax.tense_of(frame.tensed), sentence[frame.subject].word
    if subject in ("we", "i"):
        tense = "present" if tense == "past" and sentence[verb].word in _TOOK_UP else tense
        return _clause(referents.pronoun(subject), tool, "we handle a tool", tense)
    is_made = sentence.tag(verb) == "VBN" and sentence[verb].word != "hosted" and syntax.is_passive(frame.tensed)
    if not is_made or sentence[verb].word == "used" or not may_be_made_with:
        return None
    names = [referents.resolve(phrase, EntityType.THING) for phrase in subject_phrases_at(syntax, frame.subject)]
    user = names[0] if len(names) == 1 else None
    is_named = user is not None and user.is_proper and not is_any_such_thing(user, referents)
    return _clause(user.text, tool, "made with a tool", tense) if user and is_named else None


def _in_own_work(sentence: Sentence, tool: Phrase, referents: Referents) -> Clause | None:
    """A decision, or a coding agent's notes on its project, names a tool because it is used."""
    is_decided = referents.is_decided and referents.keeps_decisions
    if not (is_decided or is_agents_memory(referents.note)) or not _is_at_work(sentence, tool):
        return None
    rule = "tool in a decision" if is_decided else "tool in an agent's memory"
    return _clause(referents.we, replace(tool, text=_name_of(tool, sentence)), rule, "present")


def _is_at_work(sentence: Sentence, tool: Phrase) -> bool:
    words = [token.word for token in sentence.tokens]
    is_a_word = tool.start == 0 and not is_only_a_technology(tool.text.split()[0])
    is_described = sentence[tool.end].word in COPULAS | {"has", "does", "offers", "provides"}
    is_weighed = not _WEIGHED.isdisjoint(words) or any(map(_IN_ANOTHER_ROLE.fullmatch, words))
    is_a_command = sentence[tool.start].kind == Kind.CODE and " " in tool.text
    is_vague = tool.text.casefold() in _TOO_GENERAL | technologies.MAKERS or is_a_command
    return is_technology(tool.text) and not (is_a_word or is_described or is_weighed or is_vague)


def _is_what_was_put_to_work(sentence: Sentence, tool: Phrase) -> bool:
    """ "Added Sentry", or "added alerts with Sentry", but not "added a link to Sentry"."""
    before = [token.word for token in sentence.tokens[1 : tool.start]]
    return not before or before[-1] in ("using", "via", "with") or {"to", "for", "on", "of", "in"}.isdisjoint(before)


def _whose_log(referents: Referents) -> str | None:
    if referents.topic == ME:
        return ME
    topic = referents.unsaid(EntityType.THING)
    return topic.text if topic else referents.we


def _is_object_or_means(syntax: Syntax, tool: Phrase, verb: int) -> bool:
    """What one builds is no tool of theirs: "built a Chrome extension"."""
    node, prepositions = tool.end - 1, []
    while node != verb:
        prepositions += [syntax.sentence[node].word] if syntax.roles[node] in ("prep", "agent") else []
        node = syntax.heads[node]
    return _MEANS.issuperset(prepositions) and bool(prepositions or syntax.sentence[verb].word not in _MAKING)
