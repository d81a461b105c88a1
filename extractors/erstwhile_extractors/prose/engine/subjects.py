"""Reads the words before a verb as its subject: names, or an attribute such as "Atlas's budget"."""

from dataclasses import dataclass, replace

from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, GROUPS, POSSESSIVES, word_set
from erstwhile_extractors.prose.grammar.phrases import Phrase, read_phrase
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence, is_release
from erstwhile_extractors.prose.names.descriptions import KIN, read_described
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.vocabulary.lexicon import GENERIC, JOBS, POINTING, RELATIONAL_NOUNS, leads
from erstwhile_graph.predicates import EntityType, predicate_labelled

_KIN = KIN | word_set("dr mr mrs ms prof professor")
_INTRODUCING = JOBS | RELATIONAL_NOUNS | _KIN
_DESCRIBING = word_set("annual average daily max maximum min minimum monthly project team tech total weekly")
MEASURES = word_set("""
    budget capacity cost fee headcount latency limit population port price quota rate rent retention revenue salary size
    sla slo target timeout uptime
""")
_TIME_WORDS = word_set("new current present sole")


@dataclass(frozen=True, slots=True)
class Attribute:
    """A subject that is an attribute of something, such as "Atlas's budget"."""

    owner: Name
    label: str
    is_new: bool = False
    is_guessed: bool = False  # nothing but word order joins the two: "the Atlas budget"


def subject_phrases(sentence: Sentence, start: int, end: int) -> list[Phrase] | None:
    """The noun phrases that exactly fill a stretch, less any words that only describe them."""
    if sentence[end - 1].word == ",":  # "Ana, our new CTO, joined"
        comma = next((i for i in range(start, end - 1) if sentence[i].word == ","), None)
        if comma is None:  # "Ana, works at Acme"
            return subject_phrases(sentence, start, end - 1) if sentence[end - 2].kind == Kind.LINK else None
        described = sentence[comma - 1].text.islower() and not sentence[comma + 1].text.islower()
        introduced = sentence[comma - 1].word in _INTRODUCING or (described and sentence[start].word in POSSESSIVES)
        start, end = (comma + 1, end - 1) if introduced else (start, comma)
    start += sentence[start].word in ("all", "both", "each", "most")
    start += sentence[start].word == "of" and sentence[start - 1].word in ("all", "most")
    phrases: list[Phrase] = []
    while phrase := _subject_phrase(sentence, start, end):
        phrases.append(phrase)
        joiner = sentence[phrase.end].word
        if phrase.end == end:
            return phrases if len(phrases) == 1 or sentence[phrase.start - 1].word != "," else None
        if joiner == "from" and phrase.proper and (origin := read_phrase(sentence, phrase.end + 1, end)):
            return phrases if origin.end == end else None  # "Ana from Finance"
        if joiner in ("and", "&") and _is_one_group(sentence, phrase, end):
            return [replace(phrase, text=sentence.words(phrase.start + 1, end), end=end, proper=False)]
        if joiner not in (",", "and", "&", "+"):
            break
        start = sentence.after(phrase.end, ", and") or phrase.end + 1
    return None


def _is_one_group(sentence: Sentence, first: Phrase, end: int) -> bool:
    """ "The Research and Design team"."""
    is_short = first.determiner == "the" and len(first.words) == 1 and end == first.end + 3
    return is_short and sentence[end - 1].word in GROUPS and first.head not in GROUPS


def _subject_phrase(sentence: Sentence, start: int, end: int) -> Phrase | None:
    phrase = read_phrase(sentence, _past_introduction(sentence, start, end), end)
    if phrase and (phrase.proper or phrase.pronoun or end - start < 2):
        return phrase
    described = read_described(sentence, start, end)
    return described if described and described.kind and described.end == end else phrase


def release_in(sentence: Sentence, start: int, end: int) -> tuple[int, str] | None:
    """Splits "Atlas 2.1" or "Atlas version 2" into the index where the name ends, and the version."""
    last = sentence[end - 1]
    labelled = sentence[end - 2].word == "version" and end - 2 >= start
    is_a_version = is_release(last) or (labelled and last.text.isdigit())
    return (end - 1 - labelled, last.text) if end > start and is_a_version else None


def read_attribute(sentence: Sentence, start: int, end: int, referents: Referents) -> Attribute | None:
    """Reads the tokens from `start` to `end` as an attribute and its owner."""
    word = sentence[start].word
    body = start + (word == "the")
    for index in range(start + 1, end - 1):
        if sentence[index].word == "'s":
            return attribute_of(sentence, (start, index), (index + 1, end), referents)
    for index in reversed(range(start + 1, end - 1)):
        joins = sentence[index].word in ("of", "for", "on", "at")
        if joins and (found := attribute_of(sentence, (index + 1, end), (body, index), referents)):
            return found
    if word in POSSESSIVES:
        owner, label = referents.pronoun(POSSESSIVES[word]), _label(sentence, start + 1, end)
        return Attribute(Name(owner), *label) if owner and label else None
    for split in range(end - 1, body, -1):
        is_a_label = sentence[split].text.islower()
        found = attribute_of(sentence, (start, split), (split, end), referents) if is_a_label else None
        if found and _splits_there(sentence, found, body):
            return replace(found, is_guessed=True)
    page, label = referents.unsaid(EntityType.THING), _label(sentence, body, end)
    return Attribute(page, *label, is_guessed=True) if page and label else None


def _splits_there(sentence: Sentence, attribute: Attribute, body: int) -> bool:
    owner, known = attribute.owner, predicate_labelled(attribute.label).object != EntityType.VALUE
    if not owner.is_proper:
        return known and (" " in owner.text or "-" in owner.text)
    if body > 0 or not (owner.text.istitle() and owner.text.isalpha() and sentence.english.is_word(owner.text)):
        return True
    # At the start of a sentence, "Atlas budget" has the shape of "Total cost".
    describes = owner.text.casefold() in POINTING | _DESCRIBING or sentence.tag(0).startswith("JJ")
    return not describes and (known or attribute.label.split()[-1] in MEASURES)


def attribute_of(
    sentence: Sentence, owner: tuple[int, int], label: tuple[int, int], referents: Referents
) -> Attribute | None:
    """The attribute whose owner and label lie in the given ranges of tokens."""
    words = _label(sentence, *label)
    phrase = read_phrase(sentence, *owner) if words else None
    name = referents.resolve(phrase, EntityType.ANY) if phrase and phrase.end == owner[1] else None
    return Attribute(name, *words) if name and words else None


def _label(sentence: Sentence, start: int, end: int) -> tuple[str, bool] | None:
    is_a_day = sentence[start].word in ("first", "last") and sentence[start + 1].word == "day"
    if is_a_day and sentence[start + 3].text[:1].isupper():
        return sentence.words(start, end), False  # "last day at Acme"
    is_new = sentence[start].word == "new"
    end -= 2 * bool(sentence.after(end - 2, "of choice"))
    is_first_leader = sentence[start].word == "first" and leads(sentence.words(start + 1, end))
    start += sentence[start].word in _TIME_WORDS or is_first_leader
    tokens = sentence.tokens[start:end]
    if not 0 < len(tokens) <= 3 or any(t.kind != Kind.WORD or t.word in FUNCTION_WORDS | {"'s"} for t in tokens):
        return None
    if tokens[-1].word in ("value", "result", "answer", "number") or tokens[-1].word.endswith("self"):
        return None
    is_generic = len(tokens) == 1 and tokens[0].word in GENERIC - {"version", "author"}
    if is_generic or tokens[0].word in POINTING - {"default", "main"}:
        return None
    return (sentence.words(start, end), is_new) if all(t.text.replace("-", "").isalpha() for t in tokens) else None


def _past_introduction(sentence: Sentence, start: int, end: int) -> int:
    """Skips the "my friend" of "my friend Ana"."""
    following = sentence[start + 1]
    if sentence[start].word in _KIN and start + 1 < end and (following.kind == Kind.LINK or following.text.istitle()):
        return start + 1
    is_owned = any(sentence[index].word == "'s" for index in range(start, min(start + 3, end)))
    if not is_owned and sentence[start].word not in POSSESSIVES.keys() | {"the", "new"}:
        return start
    for index in range(start + 1, min(start + 5, end - 1)):
        following = sentence[index + 1]
        if sentence[index].word in _INTRODUCING and (following.kind == Kind.LINK or following.text.istitle()):
            return index + 1 if not sentence[index].text.istitle() else start
    return start
