"""What the words around a relation add to it: the body of an office, a tool's purpose, or whose relative is meant."""

import re

from erstwhile_extractors.lexicon.words import ENVIRONMENTS, FUNCTION_WORDS, THINGS, word_set, words_in
from erstwhile_extractors.note.sections import only_divides
from erstwhile_extractors.prose.names import bare
from erstwhile_extractors.prose.relations import Relation
from erstwhile_extractors.prose.wording import find_name
from erstwhile_graph.gazetteer.lookup import is_office, title_of
from erstwhile_graph.names import ME, WE, name_key

_NO_PURPOSE = THINGS - {"database", "queue"} | word_set("""
    collaboration communication data fun home infrastructure months productivity projects school security storage work
    years
""")
_RELATIVE = re.compile(
    r"(?:\w+ )?(?:aunt|boss|boyfriend|brother|child|colleague|cousin|dad|daughter|father|friend|girlfriend|husband"
    r"|manager|mom|mother|mum|neighbou?r|parents|partner|sister|son|uncle|wife)\b(?!['’]| of\b)"
)
_PASSED_OVER = re.compile(r" (?:to|over|rather than|instead of) ((?:[\w+#-]+ ?){1,3}?)(?: now)?(?:[.,;!]|$)")
_A_MAINTAINER = re.compile(r"(?i)\bmaintainers\b|(?:\ban?|/) (?:[\w-]+ ){0,2}maintainer\b")
_TAKES_OVER = re.compile(r"(?:over from|succeed(?:s|ed)) $")
_ONLY_A_TIME = re.compile(r"(?: (?:on|in|as of|from))?(?: today| yesterday)?\W*")


def names_its_body(role: Relation) -> bool:
    """Whether a role's own line names its body. In a list of officers, the name after an office is an employer."""
    text = role.passage.text.plain
    is_employer = _is_among_officers(role) and "), " in text
    return role.qualifier not in ("", WE) and bool(find_name(bare(role.qualifier), text)) and not is_employer


def is_our_office(role: Relation) -> bool:
    """Whether it is told as one in the writer's own organisation."""
    return role.qualifier == WE or _is_among_officers(role)


def is_in_passing(role: Relation) -> bool:
    """Whether a title only labels a name, as in "Ana (chair)". That may be of the meeting, or of any firm."""
    return f"({bare(role.object)}" in role.passage.text.plain


def is_one_of_several(relation: Relation) -> bool:
    """Whether the words show that there are others: "a managing director", "a Kiln maintainer"."""
    if relation.predicate == "owned_by":
        return bool(_A_MAINTAINER.search(relation.last_sentence))
    title = relation.predicate == "role" and title_of(bare(relation.object))
    return bool(title and re.search(rf"\ban? {re.escape(bare(relation.object))}", relation.last_sentence))


def _is_among_officers(role: Relation) -> bool:
    return any("officers" in words_in(label) for label in role.context[1:])


def says_nothing_new(relation: Relation, others: list[Relation]) -> bool:
    """Whether another relation of its passage says it better: a title what is led, and a duty what is taken over."""
    if relation.predicate == "succeeds":
        return not _is_bare(relation) or any(
            relation.subject in (o.subject, o.object) for o in others if o is not relation
        )
    roles = (other for other in others if other.predicate == "role" and other.subject == relation.object)
    for role in roles if relation.predicate == "led_by" else ():
        if is_office(bare(role.object)):
            is_its_body = name_key(role.qualifier).endswith(name_key(relation.subject))
            if is_its_body or not find_name(relation.subject, relation.last_sentence) or _is_among_officers(role):
                return True
    return False


def _is_bare(succession: Relation) -> bool:
    """Whether nothing around it says what is taken over: no other words, and no heading that names a matter."""
    text, (start, end), label = succession.passage.text.plain, succession.evidence, succession.passage.setting.label
    rest = text[end:].replace(succession.since, "").replace("  ", " ") if succession.since else text[end:]
    is_alone = not text[:start].strip() and _ONLY_A_TIME.fullmatch(rest) and (not label or only_divides(label))
    return bool(is_alone and _TAKES_OVER.search(text[: end - len(succession.object)]))


def purpose_of(relation: Relation) -> str:
    """A need that one thing meets, such as "monitoring". For "my blog" or "work", many tools are used at once."""
    purpose, words = bare(relation.qualifier), relation.last_sentence
    if favourite := re.search(r"\bfavou?rite ((?:[a-z]+ ){1,2}?)(?:is|was)\b", words):
        return favourite[1].strip()
    if not purpose and (fronted := re.match(r"For ([\w/ -]{2,30}), ", words)):
        purpose = fronted[1]
    is_said = re.search(rf"\b(?:[Ff]or|as (?:an?|my|our|the|its)) {re.escape(purpose)}\b", words)
    is_vague = purpose in ENVIRONMENTS or purpose in _NO_PURPOSE or not FUNCTION_WORDS.isdisjoint(words_in(purpose))
    return purpose if purpose and is_said and not is_vague and not purpose.istitle() else ""


def passed_over(relation: Relation) -> str | None:
    """The tea of "prefers coffee to tea"."""
    worse = "prefer" in relation.last_sentence and _PASSED_OVER.match(relation.passage.text.plain, relation.evidence[1])
    return worse[1].strip() if worse else None


def is_of_a_relative(relation: Relation) -> bool:
    """Whether the sentence names its subject only as in "Ana's sister" or "my manager"."""
    words, name = relation.last_sentence, rf"{re.escape(relation.subject)}(?P<owns>['’]s )?"
    places = list(re.finditer(r"\b(?:I|me|(?P<owns>[Mm]y ))\b" if relation.subject == ME else name, words))
    is_the_attribute = _RELATIVE.fullmatch(relation.predicate)
    return bool(places and not is_the_attribute and all(p["owns"] and _RELATIVE.match(words, p.end()) for p in places))
