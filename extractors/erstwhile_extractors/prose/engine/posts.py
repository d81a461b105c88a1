"""Reads a title with what it is held at or over: "Staff Engineer at Acme", "my manager", "President and CEO"."""

import re
from dataclasses import dataclass, replace

from erstwhile_extractors.lexicon.name_shapes import is_group, is_organisation
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, POSSESSIVES, word_set
from erstwhile_extractors.prose.grammar.phrases import Phrase, is_name_word, read_name, read_phrase, starts_verb
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence
from erstwhile_extractors.prose.names.descriptions import read_described
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.vocabulary.lexicon import OF_THE_WHOLE, OVER, is_demonym, is_title_word, leads, singular
from erstwhile_extractors.prose.vocabulary.technologies import is_technology
from erstwhile_graph.predicates import EntityType

FIELDS = word_set("""
    analytics biology business chemistry communications data design development engineering finance growth history hr
    infrastructure it legal marketing mathematics operations ops partnerships people physics platform product research
    sales science security staff state strategy support talent technology
""")
_FILLERS = word_set("""
    acclaimed active current dedicated early experienced first founding good great happy keen latest long-time longtime
    new newest next occasional official original passionate professional proud real recent seasoned sole young
""")
_DESCRIBES = re.compile(r"\d+(?:st|nd|rd|th)|second|third|(?:four|fif|six|seven|eigh|nin|ten)th|.+-(?:based|born)")
_OF_A_DEPARTMENT = word_set("chief dean director head minister officer professor secretary vice-president vp")
_NAMED_WITH_THE_BODY = word_set("administrator ambassador chief commander governor leader mayor minister secretary")
_TITLES_IN_ING = word_set("""
    accounting acting commanding engineering founding learning managing marketing nursing operating teaching testing
    training visiting
""")
_APPOINTING = word_set("appointed elected hired made named promoted re-elected")
_PREPOSITIONS = word_set("@ at for in of on with")
_MACHINE = re.compile(r"\b(?:ai|code|coding|file|package|password|task|text|window) (?:assistant|editor|manager)$")
_LONGEST = 6


@dataclass(frozen=True, slots=True)
class Post:
    """A job title, with what it is held at or over (its `holder`)."""

    title: str
    head: str
    end: int
    holder: Name | None = None
    preposition: str = ""
    former: bool = False
    new: bool = False
    shared: bool = False  # "a maintainer", "co-chair": one of several
    leads: bool = False
    others: tuple["Post", ...] = ()  # held by the same person


def read_post(
    sentence: Sentence,
    index: int,
    referents: Referents,
    known: bool = False,
    before_name: bool = False,
    bare: bool = False,
) -> Post | None:
    """Reads the post that starts at `index`.

    With `known`, only a title from the lists counts: "is a nurse" states a role, and "is a legend" does not. With
    `bare`, what follows the title is left to the caller.
    """
    if known and not any(is_title_word(sentence[i].word) for i in range(index, index + 12)):
        return None
    post = _read_title(sentence, index, referents, known, before_name)
    post = post if not post or bare or before_name else _with_holder(sentence, post, referents)
    if not post or before_name:
        return post and _with_implied_holder(sentence, post, index, referents)
    others = _others(sentence, post, referents, bare)
    if others and others[0].holder and not post.holder and sentence[post.end + 1].word not in ("a", "an"):
        post = replace(post, holder=others[0].holder, preposition=others[0].preposition)
    post = _with_implied_holder(sentence, post, index, referents)
    return replace(post, others=tuple(others), end=others[-1].end) if others else post


def _read_title(sentence: Sentence, index: int, referents: Referents, known: bool, before_name: bool) -> Post | None:
    holder, start, article = _possessor(sentence, index, referents)
    fillers = set()
    while _is_filler(sentence, start):
        fillers.add(sentence[start].word)
        start += 1
    end = _title_end(sentence, start)
    if before_name:  # "my manager Ana"
        heads = (i for i in range(start, end) if is_title_word(sentence[i].word))
        end = next((i + 1 for i in heads if not is_title_word(sentence[i + 1].word)), start)
    head = singular(sentence[end - 1].word.rpartition("/")[2])
    if end == start or (known and not is_title_word(head)) or _is_no_title(sentence, start, end):
        return None
    is_a_word_next = sentence[end].kind == Kind.WORD and sentence[end].word not in FUNCTION_WORDS
    if not is_title_word(head) and (sentence[end].word == "/" or is_a_word_next):
        return None  # an unknown title, whose end is not sure
    is_leader = leads(sentence.words(start, end))
    if head in _OF_A_DEPARTMENT or sentence[start].word == "vice":
        end, is_leader = (after := _past_department(sentence, end)), is_leader and after == end
    shared = article in ("a", "an", "one") or head.startswith("co-") or head == "cofounder"
    former = bool(fillers & {"former", "ex"}) or sentence[start].word.startswith("ex-")
    title = sentence.words(start, end)
    return Post(title, head, end, holder, "of" if holder else "", former, "new" in fillers, shared, is_leader)


def _with_holder(sentence: Sentence, post: Post, referents: Referents) -> Post | None:
    """None if what it is held over was not understood."""
    preposition, start = sentence[post.end].word, post.end + 1
    if preposition not in _PREPOSITIONS or not (phrase := _holder_phrase(sentence, start)):
        return post
    is_a_body = phrase.proper or phrase.determiner or is_group(phrase.text) or preposition == "of"
    if not is_a_body or not (holder := referents.resolve(phrase, EntityType.ANY)):
        return None if preposition == "of" else post
    following = sentence[phrase.end]
    is_cut = following.text.isalpha() and following.text.islower() and sentence.tag(phrase.end).startswith("NN")
    if following.word == "'s" or is_cut:
        return None
    is_one_name = post.head in _NAMED_WITH_THE_BODY and preposition == "of" and phrase.proper and post.title.istitle()
    title = f"{post.title} {sentence.words(post.end, phrase.end)}" if is_one_name else post.title
    return replace(post, title=title, holder=holder, preposition=preposition.replace("@", "at"), end=phrase.end)


def _holder_phrase(sentence: Sentence, start: int) -> Phrase | None:
    phrase, described = read_phrase(sentence, start), read_described(sentence, start)
    if described and described.proper and (not phrase or described.end > phrase.end or described.kind):
        return described
    return phrase


def _with_implied_holder(sentence: Sentence, post: Post, index: int, referents: Referents) -> Post:
    """The "Search team" of "Search team lead", or the page's subject for a plain "the owner"."""
    if post.holder:
        return post
    *before, last = post.title.split()
    name = " ".join(word for word in before if word.casefold() not in OF_THE_WHOLE - {"team", "group"})
    if name and post.head in OVER and last.casefold().startswith(post.head) and _is_a_body(name, referents):
        rest = " ".join([*(word for word in before if word not in name.split()), last])
        holder = Name(name, Phrase(name, index, index, proper=True))
        return replace(post, holder=holder, preposition="of", leads=leads(rest))
    ends_clause = sentence[post.end].kind in (Kind.TIME, Kind.MARK) or sentence[post.end].word == "now"
    is_the = sentence[index].word == "the" and post.title.casefold() in OVER and ends_clause
    if is_the or (post.leads and referents.portrait.nouns and not post.shared and sentence[post.end].word != "of"):
        return replace(post, holder=referents.unsaid(EntityType.THING), preposition="of")
    return post


def _is_a_body(name: str, referents: Referents) -> bool:
    if is_group(name.replace("-", " ")) or (name.isupper() and len(name) > 2):
        return True
    return name[0].isupper() and " " not in name and (is_technology(name) or not referents.english.is_word(name))


def _others(sentence: Sentence, post: Post, referents: Referents, bare: bool) -> list[Post]:
    start = sentence.after(post.end, ", and") or post.end + 1
    joiner = sentence[post.end].word
    if joiner not in ("and", "&", "/", ",") or starts_verb(sentence, start):
        return []
    other = read_post(sentence, start, referents, known=True, bare=bare)
    if other and (
        other.title[0].islower() or not _is_a_body(other.title.split()[0], referents) or other.title.isupper()
    ):
        runs_on = starts_verb(sentence, other.end) or sentence[other.end].word in ("a", "an", "the")
        is_list = joiner != "," or start > post.end + 1 or other.others
        if is_list and not runs_on and not is_name_word(sentence, other.end):
            return [replace(other, others=(), former=other.former or post.former), *other.others]
    if joiner != "and" or not post.holder or post.preposition != "of":
        return []
    second = read_name(sentence, start)
    if second and sentence[second.end].word in (",", ".") and (holder := referents.resolve(second, EntityType.ANY)):
        is_someone = referents.people.is_someone(holder.text) or post.title.endswith(post.holder.text)
        return [] if is_someone else [replace(post, holder=holder, end=second.end)]  # "CTO of Acme and Globex"
    return []


def _is_filler(sentence: Sentence, index: int) -> bool:
    word, following = sentence[index].word, sentence[index + 1]
    if is_title_word(word) or following.kind != Kind.WORD:
        return False
    is_origin = following.text.islower() and is_demonym(sentence[index].text)
    return word in _FILLERS or word in ("former", "ex") or is_origin or bool(_DESCRIBES.fullmatch(word))


def _is_no_title(sentence: Sentence, start: int, end: int) -> bool:
    """ "Considering becoming chair", "relatively new engineer", "AI assistant"."""
    first, words = sentence[start].word, sentence.words(start, end).casefold()
    is_cut = sentence[end].word == "/" and not any(is_title_word(sentence[end + i].word) for i in (1, 2, 3))
    if first in _APPOINTING or is_cut:
        return True
    is_verb = first.endswith("ing") and first not in _TITLES_IN_ING and not sentence[start].text.istitle()
    first_words = range(start, max(start + 1, end - 1))
    if any(sentence.tag(i) == "VBZ" and not is_title_word(sentence[i].word) for i in first_words):
        return True
    return is_verb or (first.endswith("ly") and first != "family") or words == "fellow" or bool(_MACHINE.search(words))


def _possessor(sentence: Sentence, index: int, referents: Referents) -> tuple[Name | None, int, str]:
    word = sentence[index].word
    if word in POSSESSIVES:
        holder = referents.pronoun(POSSESSIVES[word])
        return Name(holder) if holder else None, index + 1, word
    if end := sentence.after(index, "one of the"):
        return None, end + (sentence.tag(end) == "CD"), "one"
    gap = next((i for i in range(index + 1, index + 6) if sentence[i].word == "'s"), None)
    if gap and (phrase := read_phrase(sentence, index, gap)) and phrase.end == gap:
        return referents.resolve(phrase, EntityType.ANY), gap + 1, "'s"
    return (None, index + 1, word) if word in ("a", "an", "the") else (None, index, "")


def _past_department(sentence: Sentence, index: int) -> int:
    """The "of Design" of "Head of Design" is part of the title. A plain word there names no particular body."""
    phrase = read_phrase(sentence, index + 1) if sentence[index].word == "of" else None
    if not phrase or phrase.determiner or phrase.marked or is_group(phrase.text):
        return index
    if is_organisation(phrase.text) and phrase.head not in FIELDS:
        return index
    if not sentence.english.is_plain(phrase.text):
        return index
    second = sentence[phrase.end + 1].word
    is_pair = sentence[phrase.end].word == "and" and second in FIELDS and not is_title_word(second)
    return phrase.end + 2 if is_pair and not starts_verb(sentence, phrase.end + 2) else phrase.end


def _title_end(sentence: Sentence, start: int) -> int:
    end = start
    while (
        end - start < _LONGEST and sentence[end].kind == Kind.WORD and sentence[end].word not in FUNCTION_WORDS | {"'s"}
    ):
        end += 1
    heads = [i for i in range(start, end) if is_title_word(sentence[i].word)]
    if heads and (heads[-1] + 1 == end or not sentence.tag(heads[-1] + 1).startswith("NN")):
        return heads[-1] + 1
    if not heads and end - start > 1 and sentence[start].text[0].isupper():
        return next((i for i in range(start, end) if sentence[i].text.islower()), end)
    while end > start and sentence[end - 1].text.islower() and not sentence.tag(end - 1).startswith("NN"):
        end -= 1
    return end
