"""Finds where a noun phrase ends, and what shape it has. What it refers to is for `referents` to say."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile

from erstwhile_extractors.lexicon.name_shapes import NAME_PARTICLES
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, GROUPS, POSSESSIVES, PRONOUNS, SCHOOLS, THINGS, word_set
from erstwhile_extractors.prose.grammar.circumstances import Circumstances, read_circumstance
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence, Token, is_release
from erstwhile_extractors.prose.vocabulary.inflections import VerbForm
from erstwhile_extractors.prose.vocabulary.lexicon import INSTRUCTIONS, OPENERS, POINTING
from erstwhile_extractors.prose.vocabulary.patterns import BY_VERB, forms_of
from erstwhile_extractors.prose.vocabulary.technologies import is_only_a_technology, is_technology

_DETERMINERS = word_set("the a an this") | POSSESSIVES.keys()
_PARTICLES = NAME_PARTICLES | {"&", "upon"}
_JOINERS = _PARTICLES | word_set("and for of on the")
_TAKES_OF = GROUPS | SCHOOLS
_TAKES_OF |= word_set("""
    agency army bank board center centre chamber church city commission congress court federation foundation friends
    gallery house isle kingdom library ministry movement museum office organisation organization port republic
""")
_IDENTIFIER = re.compile(r"^[@.]|[_/.+#]|\d|[a-z][A-Z]")
_CODE_PUNCTUATION = re.compile(r"[=(){}\[\]<>$\"'*|:;]|^-")
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?")
_MAY_BE_DESCRIBED = ("NN", "NNS", "NNP", "JJ", "VB", "VBP", "VBN")
_TRAILING_ADVERBS = word_set("daily everywhere full-time nightly part-time remotely weekly")
_STRESSED = word_set("all and any are but did do had has is may no nor not now or the too was yet")
_LONGEST = 8


@dataclass(frozen=True, slots=True)
class Phrase:
    """A noun phrase, with its place among the tokens."""

    text: str  # without its determiner
    start: int
    end: int
    determiner: str = ""
    pronoun: str = ""
    marked: bool = False  # a link or code, which its writer meant as a name
    proper: bool = False  # every word is capitalised or is an identifier
    name_part: str = ""  # the proper words that a compound starts with: "Redis" of "Redis cluster"
    kind: str = ""  # the noun that introduced it: "club" of "the club Oviedo"

    @property
    def words(self) -> list[str]:
        return self.text.casefold().split()

    @property
    def head(self) -> str:
        return self.words[-1]


def read_phrase(sentence: Sentence, start: int, limit: int | None = None, versions: bool = False) -> Phrase | None:
    """Reads the noun phrase that begins at `start`.

    With a `limit`, it is a subject whose end is known, so a word that the tagger takes for a verb may pass.
    """
    first = sentence[start]
    determined = first.word in _DETERMINERS and _continues(sentence, start + 1, start + 1, limit)
    is_acronym = first.text.isupper() and len(first.text) > 1  # "IT", "US"
    if (first.word in PRONOUNS or first.word == "this") and not (determined or is_acronym):
        return Phrase(first.text, start, start + 1, pronoun="it" if first.word == "this" else first.word)
    body = end = start + determined
    while end - body < _LONGEST and (limit is None or end < limit):
        if _joins(sentence, body, end):
            end += 1 + (sentence[end + 1].word == "the")
        elif not _continues(sentence, body, end, limit) or (not versions and end > body and is_release(sentence[end])):
            break
        end += 1
    if end == body or re.fullmatch(r"[\d.,]+", sentence[body].text):
        return None
    return _shaped(Phrase(sentence.words(body, end), start, end, first.word if determined else ""), sentence, body)


def read_name(sentence: Sentence, start: int, limit: int | None = None) -> Phrase | None:
    """Reads a link or a run of capitalised words, without the nouns that may follow."""
    phrase = read_phrase(sentence, start, limit) if is_name_word(sentence, start) else None
    if not phrase or phrase.determiner or phrase.pronoun:
        return None
    end = start + 1
    for index in range(end, phrase.end):
        if not (_is_proper(sentence[index]) or sentence[index].word in _JOINERS):
            break
        end = index + 1 if _is_proper(sentence[index]) else end
    name = _shaped(Phrase(sentence.words(start, end), start, end), sentence, start)
    return name if name.proper or is_only_a_technology(name.text) or sentence[start].kind == Kind.LINK else None


def is_name_word(sentence: Sentence, index: int) -> bool:
    """Whether a token can start a name: a link, code, a capitalised word or a known technology."""
    token = sentence[index]
    if token.kind != Kind.WORD:
        return token.kind in (Kind.LINK, Kind.CODE)
    return (_is_proper(token) and not token.text[0].isdigit()) or is_only_a_technology(token.word)


def _shaped(phrase: Phrase, sentence: Sentence, body: int) -> Phrase:
    first, *rest = tokens = sentence.tokens[body : phrase.end]
    proper_words = len(list(takewhile(lambda t: _is_proper(t) or t.word in _JOINERS, tokens)))
    if first.kind in (Kind.LINK, Kind.CODE):
        name, is_web_link = first.target or first.text, first.kind == Kind.LINK and not first.target
        # "The [[Atlas]] service" is Atlas.
        if not rest or (len(rest) == 1 and rest[0].word in THINGS | {"team"} and not is_web_link):
            is_marked = _is_marked(first, sentence.english)
            return replace(phrase, text=name, marked=is_marked, proper=is_marked)
        return replace(phrase, proper=proper_words == len(tokens), name_part=name if proper_words == 1 else "")
    # Other languages leave most words of a name in lower case: "École normale supérieure".
    english = (sentence.english.is_plain(t.word) or is_only_a_technology(t.word) for t in tokens[proper_words:])
    is_foreign = proper_words and not any(english) and not phrase.text.isascii()
    if proper_words == len(tokens) or is_foreign:
        return replace(phrase, proper=True)
    return replace(phrase, name_part=sentence.words(body, body + proper_words))


def starts_verb(sentence: Sentence, index: int) -> bool:
    """Whether a finite verb starts at `index`, so that what came before it is a new subject."""
    while sentence[index].word in ("now", "also", "still", "just", "then"):
        index += 1
    token = sentence[index]
    if token.kind != Kind.WORD or token.text[0].isupper():
        return False
    if token.word in ("is", "are", "was", "were", "has", "have", "had", "will", "does", "did", "can", "should", "'s"):
        return True
    finite = not forms_of(token.word).isdisjoint((VerbForm.THIRD, VerbForm.PAST))
    return finite or (token.word not in FUNCTION_WORDS and sentence.tag(index) in ("VBZ", "VBD", "VBP", "MD"))


def _is_marked(token: Token, english: English) -> bool:
    words = token.text.split()
    if token.kind == Kind.CODE:
        return len(words) <= 3 and any(c.isalnum() for c in token.text) and not _CODE_PUNCTUATION.search(token.text)
    # The words of a link to the web are often just "here" or "this page".
    is_coined = len(words) == 1 and not english.is_plain(token.text)
    return bool(token.target) or (0 < len(words) <= 5 and _is_capitalised(words[0])) or is_coined


def _is_capitalised(word: str) -> bool:
    has_no_case = not (word[0].islower() or word.isascii())
    return word[0].isupper() or has_no_case or bool(_IDENTIFIER.search(word))


def _is_proper(token: Token) -> bool:
    return token.kind in (Kind.LINK, Kind.CODE) or _is_capitalised(token.text)


def _joins(sentence: Sentence, body: int, index: int) -> bool:
    """The "van" of "Ana van Dijk", or the "of" of "Bank of Leeds"."""
    previous, token = sentence[index - 1], sentence[index]
    following = sentence[index + 1 + (sentence[index + 1].word == "the")]
    is_joiner = token.word in _PARTICLES or (token.word == "of" and previous.word in _TAKES_OF)
    if sentence.after(index - 1, "ruby on rails"):
        is_joiner = True
    elif token.word == "for" and previous.word in _TAKES_OF:  # but not "Search Team for Atlas"
        is_joiner = _is_plain(sentence, sentence[index + 1]) and previous.word != "team"
    elif token.word == "and" and any(t.word in ("of", "for") for t in sentence.tokens[body:index]):
        is_joiner = _is_plain(sentence, previous, sentence[index + 1])  # "School of Art and Design"
    if index == body or not is_joiner or token.text.istitle() or {previous.kind, following.kind} != {Kind.WORD}:
        return False
    return _is_proper(previous) and following.text[0].isupper()


def _is_plain(sentence: Sentence, *tokens: Token) -> bool:
    return all(token.text.istitle() and sentence.english.is_word(token.word) for token in tokens)


def _continues(sentence: Sentence, body: int, index: int, limit: int | None) -> bool:
    """Whether the word at `index` belongs to the phrase whose words began at `body`."""
    token = sentence[index]
    if limit is not None and index >= limit:
        return False
    if token.kind in (Kind.LINK, Kind.CODE):
        return index == body or sentence[index - 1].word in POINTING
    if token.kind != Kind.WORD or token.word in ("'s", "i") or token.text[0] in "$€£~" or token.text.endswith("%"):
        return False
    if token.text[0] == "#":
        return index > body and token.text[1:].isdigit()
    opens_sentence = index == 0 or sentence[index - 1].word in (":", "-", ";")
    if token.word in FUNCTION_WORDS or read_circumstance(sentence, index, Circumstances()):
        return _is_spelled_as_a_name(sentence, index, opens_sentence, alone=index == body)
    if _is_proper(token):
        is_a_day = _WEEKDAY.fullmatch(token.word) and (index == body or not token.word.endswith("s"))
        return not is_a_day and not (opens_sentence and _is_opening_word(sentence, index))
    if index > body and token.word in _TRAILING_ADVERBS:
        return False
    if "-" in token.text or token.word in THINGS | GROUPS:
        return True
    return _fits_an_object(sentence, body, index) if limit is None else _fits_a_subject(sentence, index, limit - body)


def _is_spelled_as_a_name(sentence: Sentence, index: int, opens_sentence: bool, alone: bool) -> bool:
    """For a word that is usually no noun: "Plan A", "Will Baker"."""
    token = sentence[index]
    if token.text.isupper() and len(token.text) > 1:  # "WHO" and "US" are names, but "MUST" is only stressed
        return token.word not in _STRESSED and (len(token.text) <= 3 or token.word not in FUNCTION_WORDS)
    if token.text.isupper() and not alone:
        return True
    is_first_name = token.word in ("will", "may") and sentence[index + 1].text.istitle()
    return token.text.istitle() and (is_first_name or not opens_sentence)


def _fits_a_subject(sentence: Sentence, index: int, length: int) -> bool:
    word, tag = sentence[index].word, sentence.tag(index)
    if (tag.startswith("RB") and word.endswith("ly")) or (tag == "VBN" and sentence[index - 1].word == "and"):
        return False
    is_a_verb = tag.startswith(("VBZ", "VBD", "MD", "RB")) and sentence.english.is_word(word)
    return length == 1 or not (is_a_verb or word in ("got", "gets"))


def _fits_an_object(sentence: Sentence, body: int, index: int) -> bool:
    previous, word, following = sentence[index - 1], sentence[index].word, sentence[index + 1]
    tag, is_first, is_last = sentence.tag(index), index == body, following.kind == Kind.MARK
    in_a_compound, after_a_name = not is_first and previous.text.islower(), not is_first and _is_proper(previous)
    # The tagger takes many a noun for a verb: "the weekly release notes", "short commit messages".
    if in_a_compound and is_last:
        return tag.startswith(("NN", "VB")) and not word.endswith("ed")
    if in_a_compound and tag in ("VB", "VBP") and sentence.tag(index + 1).startswith("NN"):
        return True
    if tag.startswith("NN"):
        return not (after_a_name and word in BY_VERB and word.endswith("s"))
    is_before_a_change = following.word in ("to", "from", "over", "back") or following.time
    if is_first and is_before_a_change and not word.endswith(("ed", "ing", "ly")):
        return True  # "bumped gantry to 8.2"
    if is_first and is_last and (tag == "VBG" or previous.word == ","):
        return True  # "likes birdwatching"
    describes = tag in ("JJ", "JJR", "VBN", "VBG") or (is_first and tag == "RB" and not word.endswith("ly"))
    is_before_a_noun = following.word not in FUNCTION_WORDS and sentence.tag(index + 1) in _MAY_BE_DESCRIBED
    if describes and not after_a_name and is_before_a_noun:
        return True
    is_coined = not sentence.english.is_word(word.removesuffix("ing").removesuffix("ed"))
    return is_first and is_coined and not tag.startswith("VB")


def _is_opening_word(sentence: Sentence, index: int) -> bool:
    """A capital that only starts the sentence: the "Met" of "Met Ana Ruiz"."""
    token, following = sentence[index], sentence[index + 1]
    if token.kind != Kind.WORD or not token.text.istitle() or token.word in THINGS | GROUPS:
        return False
    if token.word in OPENERS:
        return True
    goes_on = following.text[:1].isdigit() or following.word in ("+", "query", "router", "native")
    if goes_on and is_technology(token.text):
        return False
    if token.word.endswith("ly") and len(token.word) > 6 and sentence.tag(index) == "RB":
        is_an_adverb = token.word.endswith("ally") or sentence.english.is_word(token.word)
        return is_an_adverb or not (is_release(following) or following.word in ("is", "has", "uses"))
    if following.kind == Kind.MARK or not _is_proper(following):
        return following.word == "sure"
    is_word = sentence.english.is_word
    past = token.word.endswith("ed") and len(token.word) > 4 and any(map(is_word, (token.word[:-1], token.word[:-2])))
    if past or token.word in INSTRUCTIONS or token.word in ("met", "saw", "got", "told", "heard", "thanks", "congrats"):
        return True
    return sentence.tag(index).startswith("VB") and is_word(token.word)
