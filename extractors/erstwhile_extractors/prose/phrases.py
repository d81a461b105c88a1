"""Finds where a noun phrase ends, and what shape it has. What it refers to is for `referents` to say."""

import re
from dataclasses import dataclass, replace

from erstwhile_extractors.dates.mentions import mention_at
from erstwhile_extractors.prose.circumstances import Circumstances, read_circumstance
from erstwhile_extractors.prose.lexicon import INSTRUCTIONS, OPENERS, POINTING
from erstwhile_extractors.prose.patterns import BY_VERB, Form
from erstwhile_extractors.prose.tokens import Kind, Sentence, Token
from erstwhile_extractors.words import FUNCTION_WORDS, GROUPS, SCHOOLS, THINGS, word_set

PRONOUNS = word_set("i me we us he him she her it they them")
POSSESSIVES = {"my": "i", "our": "we", "his": "he", "her": "she", "its": "it", "their": "they"}
_DETERMINERS = word_set("the a an this") | POSSESSIVES.keys()
_PARTICLES = word_set("& al bin da de del della den der di du el la le ten ter upon van von y")
_TAKES_OF = GROUPS | SCHOOLS | word_set("bank board ministry museum office friends isle city church house")
_IDENTIFIER = re.compile(r"^[@.]|[_/.+#]|\d|[a-z][A-Z]")
_RELEASE = re.compile(r"v\d[\w.+-]*|\d+\.\d[\w.+-]*", re.IGNORECASE)
_LONGEST = 7


@dataclass(frozen=True, slots=True)
class Phrase:
    text: str  # without its determiner
    start: int
    end: int
    determiner: str = ""
    pronoun: str = ""
    marked: bool = False  # a link or code, which its writer meant as a name
    proper: bool = False  # every word is capitalised or is an identifier
    name_part: str = ""  # the proper words that a compound starts with: "Redis" of "Redis cluster"

    @property
    def words(self) -> list[str]:
        return self.text.casefold().split()

    @property
    def head(self) -> str:
        return self.words[-1]


def read_phrase(sentence: Sentence, start: int, limit: int | None = None, versions: bool = False) -> Phrase | None:
    """With a `limit`, the phrase is a subject whose end is known, so a word that the tagger takes for a verb may pass."""
    first = sentence[start]
    determined = first.word in _DETERMINERS and _continues(sentence, start + 1, start + 1, limit)
    if (
        not determined
        and (first.word in PRONOUNS or first.word == "this")
        and not (first.text.isupper() and len(first.text) > 1)
    ):
        return Phrase(first.text, start, start + 1, pronoun="it" if first.word == "this" else first.word)
    body = end = start + determined
    while end - body < _LONGEST and (limit is None or end < limit):
        if _joins(sentence, body, end):
            end += 1 + (sentence[end + 1].word == "the")
        elif not _continues(sentence, body, end, limit) or (not versions and end > body and is_release(sentence[end])):
            break
        end += 1
    tokens = sentence.tokens[body:end]
    if not tokens or tokens[0].text[0].isdigit() and tokens[0].text.replace(",", "").replace(".", "").isdigit():
        return None
    named = next(
        (i for i, token in enumerate(tokens) if not _is_proper(token) and token.word not in _PARTICLES | {"of", "the"}),
        len(tokens),
    )
    phrase = Phrase(
        sentence.words(body, end), start, end, first.word if determined else "", proper=named == len(tokens)
    )
    if tokens[0].kind in (Kind.LINK, Kind.CODE):
        name = tokens[0].target or tokens[0].text
        if len(tokens) == 1 or (
            len(tokens) == 2
            and tokens[1].word in THINGS | {"team"}
            and (tokens[0].target or tokens[0].kind == Kind.CODE)
        ):
            return replace(phrase, text=name, marked=_is_marked(tokens[0]), proper=_is_marked(tokens[0]))
        return replace(phrase, name_part=name if named == 1 else "")
    return replace(phrase, name_part="" if phrase.proper else sentence.words(body, body + named))


def is_release(token: Token) -> bool:
    return token.kind in (Kind.WORD, Kind.CODE) and bool(_RELEASE.fullmatch(token.text))


def starts_verb(sentence: Sentence, index: int) -> bool:
    """Whether what came before was a new subject, and so no part of a list."""
    while sentence[index].word in ("now", "also", "still", "just", "then"):
        index += 1
    token = sentence[index]
    if token.kind != Kind.WORD or token.text[0].isupper():
        return False
    if token.word in ("is", "are", "was", "were", "has", "have", "had", "will", "does", "did", "can", "should", "'s"):
        return True
    finite = any(form in (Form.THIRD, Form.PAST) for _, form in BY_VERB.get(token.word, ()))
    return finite or (token.word not in FUNCTION_WORDS and sentence.tag(index) in ("VBZ", "VBD", "VBP", "MD"))


def _is_marked(token: Token) -> bool:
    if token.kind == Kind.CODE:
        return (
            len(token.text.split()) <= 3
            and re.search(r"\w", token.text) is not None
            and not re.search(r"[=(){}\[\]<>$\"'*|:;]|^-", token.text)
        )
    # The words of a link to the web are often just "here" or "this page".
    return bool(token.target) or (
        len(token.text.split()) <= 5 and all(_is_capitalised(w) for w in token.text.split()[:1])
    )


def _is_capitalised(word: str) -> bool:
    return (
        word[0].isupper()
        or word.startswith("@")
        or bool(_IDENTIFIER.search(word))
        or not (word[0].islower() or word.isascii())
    )


def _is_proper(token: Token) -> bool:
    return token.kind in (Kind.LINK, Kind.CODE) or _is_capitalised(token.text)


def _joins(sentence: Sentence, body: int, index: int) -> bool:
    word, following = sentence[index].word, sentence[index + 1 + (sentence[index + 1].word == "the")]
    if (
        index == body
        or following.kind != Kind.WORD
        or not following.text[0].isupper()
        or sentence[index].text.istitle()
    ):
        return False
    previous = sentence[index - 1]
    return (
        previous.kind == Kind.WORD
        and _is_proper(previous)
        and (word in _PARTICLES or (word == "of" and previous.word in _TAKES_OF))
    )


def _continues(sentence: Sentence, body: int, index: int, limit: int | None) -> bool:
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
        acronym = (
            token.text.isupper()
            and token.word not in ("not", "no", "now", "never")
            and (index > body or len(token.text) > 1)
        )
        return acronym or (
            token.text.istitle()
            and (not opens_sentence or sentence[index + 1].text.istitle() and token.word in ("will", "may"))
        )
    if _is_proper(token):
        return not (opens_sentence and _is_opening_word(sentence, index)) and not (
            _is_weekday(token) and (index == body or not token.word.endswith("s"))
        )
    if "-" in token.text or token.word in THINGS | GROUPS:
        return True
    if limit is None and index > body and sentence[index - 1].text.islower() and sentence[index + 1].kind == Kind.MARK:
        # A verb is unlikely to end the sentence: "the weekly release notes".
        return sentence.tag(index)[:2] in ("NN", "VB") and not token.word.endswith("ed")
    tag = sentence.tag(index)
    if limit is not None and (
        (tag.startswith("RB") and token.word.endswith("ly")) or (tag == "VBN" and sentence[index - 1].word == "and")
    ):
        return False
    if limit is not None:
        return (
            not tag.startswith(("VBZ", "VBD", "MD", "RB"))
            or not sentence.english.is_word(token.word)
            or limit == body + 1
        )
    if (
        tag in ("VB", "VBP")
        and index > body
        and sentence[index - 1].text.islower()
        and sentence.tag(index + 1).startswith("NN")
    ):
        return True  # "short commit messages"
    if tag.startswith("NN"):
        return not (
            index > body and token.word in BY_VERB and token.word.endswith("s") and _is_proper(sentence[index - 1])
        )
    if tag == "VBG" and index == body and sentence[index + 1].kind == Kind.MARK:
        return True  # "likes birdwatching"
    describes = tag in ("JJ", "JJR", "VBN", "VBG") or (tag == "RB" and index == body and not token.word.endswith("ly"))
    describes &= index == body or not _is_proper(sentence[index - 1])
    if (
        describes
        and sentence[index + 1].word not in FUNCTION_WORDS
        and sentence.tag(index + 1) in ("NN", "NNS", "NNP", "JJ", "VB", "VBP", "VBN")
    ):
        return True
    return index == body and (
        not sentence.english.is_word(token.word.removesuffix("ing").removesuffix("ed")) and not tag.startswith("VB")
    )


def _is_weekday(token: Token) -> bool:
    mention = mention_at(token.text.removesuffix("s"))
    return mention is not None and "weekday" in mention.parts and token.word.endswith(("day", "days"))


def _is_opening_word(sentence: Sentence, index: int) -> bool:
    """A capital that only starts the sentence: the "Met" of "Met Ana Ruiz"."""
    token, following = sentence[index], sentence[index + 1]
    if token.kind != Kind.WORD or not token.text.istitle() or token.word in THINGS | GROUPS:
        return False
    if token.word in OPENERS or (token.word.endswith("ly") and len(token.word) > 6 and sentence.tag(index) == "RB"):
        return True
    if following.kind == Kind.MARK or not _is_proper(following):
        return False
    is_word = sentence.english.is_word
    past = token.word.endswith("ed") and len(token.word) > 4 and any(map(is_word, (token.word[:-1], token.word[:-2])))
    if past or token.word in INSTRUCTIONS or token.word in ("met", "saw", "got", "told", "heard", "thanks", "congrats"):
        return True
    return sentence.tag(index).startswith("VB") and is_word(token.word)
