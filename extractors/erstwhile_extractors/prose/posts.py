"""Titles and relational nouns, such as "Staff Engineer at Acme" or "my manager", and the facts that they state."""

import re
from dataclasses import dataclass

from erstwhile_extractors.prose.guards import GUARDS
from erstwhile_extractors.prose.lexicon import JOBS
from erstwhile_extractors.prose.phrases import POSSESSIVES, read_phrase
from erstwhile_extractors.prose.referents import Name, Referents
from erstwhile_extractors.prose.tokens import Kind, Sentence
from erstwhile_extractors.words import FUNCTION_WORDS, is_group, is_organisation, word_set
from erstwhile_graph.names import WE
from erstwhile_graph.predicates import Sort

# The holder is the subject: "the owner of X" is a fact about X.
_OVER = {
    **dict.fromkeys(word_set("owner owners co-owner maintainer maintainers"), "owned_by"),
    **dict.fromkeys(word_set("lead leads co-lead leader chair chairs co-chair chairman chairwoman head"), "led_by"),
    **dict.fromkeys(word_set("ceo president captain director manager pi"), "led_by"),
    **dict.fromkeys(word_set("founder founders co-founder cofounder author authors creator creators"), "created_by"),
    **dict.fromkeys(word_set("wife husband spouse"), "married_to"),
    **dict.fromkeys(word_set("boss supervisor"), "reports_to"),
    "assignee": "assigned_to",
}
_WHOLE_TITLES = word_set("ceo president captain director pi head")  # a role as well
_OF_THE_WHOLE = word_set("""
    acting engineering executive group interim managing program programme project team tech technical
""")
_ONLY_RELATIONS = _OVER.keys() - JOBS | word_set("member members lead head")
RELATIONAL_NOUNS = frozenset(_OVER) | {"member", "members"}
_TITLE_WORDS = JOBS | RELATIONAL_NOUNS
_FIELDS = word_set("""
    analytics biology business chemistry communications data design development engineering finance growth history hr
    infrastructure it legal marketing mathematics operations ops partnerships people physics platform product research
    sales science security staff state strategy support talent technology
""")
_FILLERS = word_set("""
    active current dedicated early experienced first good great happy keen long-time longtime new newest official
    passionate proud real recent sole
""")
_OF_A_DEPARTMENT = word_set("chief dean director head minister officer professor secretary vp")
_TITLES_IN_ING = word_set("""
    accounting acting engineering founding learning managing marketing nursing operating teaching testing training
""")
_APPOINTING = word_set("appointed elected hired made named promoted re-elected")
_PREPOSITIONS = word_set("of at for on in with")


@dataclass(frozen=True, slots=True)
class Post:
    title: str
    head: str
    end: int
    holder: Name | None = None
    preposition: str = ""
    former: bool = False
    new: bool = False
    shared: bool = False  # "a maintainer", "co-chair": one of several


@dataclass(frozen=True, slots=True)
class Relation:
    subject: str
    predicate: str
    object: str
    qualifier: str = ""
    incidental: bool = False  # true, but not what starts or ends here: a promotion does not start the job


def is_title_word(word: str) -> bool:
    return word.rpartition("/")[2] in _TITLE_WORDS or word.endswith(("ologist", "ician"))


def read_post(
    sentence: Sentence, index: int, referents: Referents, known: bool = False, before_name: bool = False
) -> Post | None:
    """With `known`, only a title from the lists counts: "is a nurse" states a role, and "is a legend" does not."""
    if known and not any(is_title_word(sentence[i].word) for i in range(index, index + 10)):
        return None
    holder, start, article = _possessor(sentence, index, referents)
    fillers = set()
    while sentence[start].word in _FILLERS | {"former", "ex"}:
        fillers.add(sentence[start].word)
        start += 1
    end = _title_end(sentence, start)
    if before_name:  # "my manager Ana"
        heads = (i for i in range(start, end) if is_title_word(sentence[i].word))
        end = next((i + 1 for i in heads if not is_title_word(sentence[i + 1].word)), start)
    head = sentence[end - 1].word.rpartition("/")[2]
    if end == start or (known and not is_title_word(head)) or _is_no_title(sentence, start, end):
        return None
    end = _past_department(sentence, end) if head in _OF_A_DEPARTMENT else end
    title, preposition = sentence.words(start, end), "of" if holder else ""
    if sentence[end].word in _PREPOSITIONS and (phrase := read_phrase(sentence, end + 1)):
        is_a_body = phrase.proper or phrase.determiner or is_group(phrase.text) or sentence[end].word == "of"
        if is_a_body and (named := referents.resolve(phrase, Sort.ANY)):
            holder, preposition, end = named, sentence[end].word, phrase.end
        if (sentence[end].word == "of" and end < phrase.end) or (holder and sentence[end].word == "'s"):
            return None  # what it is held over was not understood
    ends_clause = sentence[end].kind in (Kind.TIME, Kind.MARK) or sentence[end].word == "now"
    if holder is None and article == "the" and title.casefold() in _OVER and ends_clause:
        holder, preposition = referents.unsaid(Sort.THING), "of"  # "Ana is the owner", on a thing's page
    shared = article in ("a", "an", "one") or head.startswith("co")
    return Post(title, head, end, holder, preposition, bool(fillers & {"former", "ex"}), "new" in fillers, shared)


def relations_of(person: str, post: Post, referents: Referents) -> list[Relation]:
    holder, head = post.holder, post.head
    is_only_a_relation = post.title.casefold() in _ONLY_RELATIONS
    if holder is None or holder.text == WE:
        is_no_job = is_only_a_relation or head in RELATIONAL_NOUNS - JOBS - {"chair", "owner"}
        return [] if is_no_job else [Relation(person, "role", post.title)]
    if head in ("member", "members"):
        return [Relation(person, "member_of", holder.text)]
    over = _predicate_over(post, holder.text, referents)
    relations = [Relation(holder.text, over, person)] if over else []
    if is_only_a_relation or (over and head not in _WHOLE_TITLES) or referents.is_someone(holder.text, strictly=True):
        return relations
    if post.preposition == "in" and not is_group(holder.text):  # "a nurse in Leeds"
        return [Relation(person, "role", post.title)]
    relations.append(Relation(person, "role", post.title, holder.text))
    if head == "student":
        relations.append(Relation(person, "studied_at", holder.text, incidental=True))
    elif GUARDS["group"](holder, referents):
        relations += [] if over else [Relation(person, "member_of", holder.text, incidental=True)]
    elif post.preposition == "at" or re.fullmatch(r"c\wo", head):
        relations.append(Relation(person, "works_at", holder.text, incidental=True))
    return relations


def _predicate_over(post: Post, holder: str, referents: Referents) -> str | None:
    """What the title says of its holder: "the owner of Atlas", "Ana's manager"."""
    over, title = _OVER.get(post.head), post.title.casefold()
    if post.preposition not in ("of", "for", "on") and post.head != "ceo":
        return None
    if over == "married_to":
        return over if referents.may_be_person(holder) else None
    if post.head == "manager" or over == "reports_to":
        plainly = title in ("manager", "boss", "line manager") and referents.may_be_person(holder)
        if post.preposition == "of" and (plainly or referents.is_someone(holder)):
            return "reports_to"
        return "led_by" if post.head == "manager" and is_group(holder) else None
    # The design lead or the creative director of a thing does not lead it.
    return None if over == "led_by" and not _OF_THE_WHOLE.issuperset(title.split()[:-1]) else over


def _is_no_title(sentence: Sentence, start: int, end: int) -> bool:
    """ "Considering becoming chair", "relatively new engineer", "AI assistant"."""
    first, words = sentence[start].word, sentence.words(start, end).casefold()
    if first in _APPOINTING or sentence[end].word == "/":
        return True
    is_verb = first.endswith("ing") and first not in _TITLES_IN_ING and not sentence[start].text.istitle()
    return (
        is_verb or (first.endswith("ly") and first != "family") or words == "fellow" or words.endswith("ai assistant")
    )


def _possessor(sentence: Sentence, index: int, referents: Referents) -> tuple[Name | None, int, str]:
    word = sentence[index].word
    if word in POSSESSIVES:
        holder = referents.pronoun(POSSESSIVES[word])
        return Name(holder) if holder else None, index + 1, word
    if end := sentence.after(index, "one of the"):
        return None, end, "one"
    gap = next((i for i in range(index + 1, index + 6) if sentence[i].word == "'s"), None)
    if gap and (phrase := read_phrase(sentence, index, gap)) and phrase.end == gap:
        return referents.resolve(phrase, Sort.ANY), gap + 1, "'s"
    return (None, index + 1, word) if word in ("a", "an", "the") else (None, index, "")


def _past_department(sentence: Sentence, index: int) -> int:
    """The "of Design" of "Head of Design" is part of the title. A plain word there names no particular body."""
    phrase = read_phrase(sentence, index + 1) if sentence[index].word == "of" else None
    if (
        not phrase
        or phrase.determiner
        or phrase.marked
        or is_group(phrase.text)
        or (is_organisation(phrase.text) and phrase.head not in _FIELDS)
    ):
        return index
    if not all(word in _FIELDS or sentence.english.is_word(word) for word in phrase.words):
        return index
    return phrase.end + 2 * (sentence[phrase.end].word == "and" and sentence[phrase.end + 1].word in _FIELDS)


def _title_end(sentence: Sentence, start: int) -> int:
    end = start
    while end - start < 5 and sentence[end].kind == Kind.WORD and sentence[end].word not in FUNCTION_WORDS | {"'s"}:
        end += 1
    heads = [i for i in range(start, end) if is_title_word(sentence[i].word)]
    if heads and (heads[-1] + 1 == end or not sentence.tag(heads[-1] + 1).startswith("NN")):
        return heads[-1] + 1
    if not heads and end - start > 1 and sentence[start].text[0].isupper():
        return next((i for i in range(start, end) if sentence[i].text.islower()), end)
    while end > start and sentence[end - 1].text.islower() and not sentence.tag(end - 1).startswith("NN"):
        end -= 1
    return end
