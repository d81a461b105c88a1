"""Splits a passage into sentences of tokens. A link, code, a quotation or a phrase of time is one token."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from erstwhile_extractors.dates.forms import BEGINNING
from erstwhile_extractors.dates.periods import PeriodPhrase, period_at, year_of_an_event
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, MARKS, word_set
from erstwhile_extractors.markdown.private import MARK
from erstwhile_extractors.markdown.text import Span, Text
from erstwhile_extractors.prose.grammar.language import English, Tree
from erstwhile_extractors.prose.vocabulary.technologies import is_technology

_LONGEST_KEPT = 2_000
_LETTER = rf"[\w{MARKS}]"
_TOKEN = re.compile(
    rf"""(?P<blank>{MARK}|\[REDACTED\]|\{{\{{.{{0,200}}?\}}\}}|<[\w /-]{{1,60}}>|\w+://\S*[\w/])
    | (?P<styling>\{{:[^{{}}]{{1,80}}\}})
    | \[(?P<reference>"?[^\W\d_][^\[\]]{{1,80}}) (?: \]\[[^\[\]]*\] | \](?=\ [a-z]{{2}}|\ [-–—]\ ) )
    | (?:(?<=\b(?:at|by|in|of|on|to)\ )|(?<=\b(?:the|use|and|via)\ )|(?<=\b(?:with|uses|from)\ )|(?<=using\ ))
        \[(?P<shortcut>[^\W\d_][^\[\]]{{1,40}})\]
    | (?P<quote>["“][^"“”]{{1,2000}}["”] | (?<!\w)['‘][^'‘’]{{1,200}}['’](?!\w))
    | (?P<clitic>n['’]t\b | (?<=\S)['’](?:s|ve|m|re|ll|d)\b | (?<=s)['’](?=\s))
    | (?P<word>[@\#$€£~]?(?:(?<!\S)\.(?=[A-Z]))?
        (?:(?!n['’]t\b){_LETTER}|(?<=\w)(?:[-./&]|['’](?!(?:s|ve|m|re|ll|d)\b))(?=\w)|(?<=\d)[,:](?=\d))+ [+\#%]{{0,2}})
    | (?P<dash>(?<!\S)-{{1,3}}(?!\S) | [–—→] | [-=]>)
    | \S""",
    re.VERBOSE,
)
_CLITICS = {"n't": "not", "'ve": "have", "'m": "am", "'re": "are", "'ll": "will", "'d": "would", "'": "'s"}
_ABBREVIATIONS = word_set("dr mr mrs ms prof st mt vs e.g i.e approx cf")
_ENDS_A_NAME = word_set("co corp inc jr ltd sr")
_INITIALS = re.compile(r"[A-Z]|[A-Z][a-z]{0,3}(?:\.[A-Za-z])+")
_LETTERED = word_set("appendix block building class group option phase plan series team tier type")
_RELEASE = re.compile(r"v\d[\w.+-]*|\d+\.\d[\w.+-]*", re.IGNORECASE)
_GOES_ON = word_set("has is via was which")
_TIME_OPENERS = word_set("""
    after as at back before beginning between by during effective ever from in on since starting through thru til till
    until up with
""")


class Kind(Enum):
    """What a token is. `MARK` is punctuation."""

    WORD = auto()
    LINK = auto()
    CODE = auto()
    QUOTE = auto()
    TIME = auto()
    BLANK = auto()  # private text, a template's gap or an address: something that must not be read past
    MARK = auto()


class Token(Struct, frozen=True):
    """One token, with its offsets in the passage."""

    kind: Kind
    text: str
    word: str  # lower case for words and marks; empty for what no rule may match as a word
    start: int
    end: int
    target: str = ""
    time: PeriodPhrase | None = None
    in_brackets: bool = False

    @property
    def may_be_a_life(self) -> bool:
        """Whether it is a range in brackets, such as "(1868–1900)", which may be a lifespan and date no fact."""
        return self.in_brackets and self.time is not None and bool(self.time.since and self.time.until)


END = Token(Kind.MARK, "", ".", 0, 0)


@dataclass(slots=True)
class Sentence:
    """The tokens of one sentence. An index out of range gives `END`."""

    source: Text
    english: English
    tokens: list[Token] = field(default_factory=list)
    asides: dict[int, list[Token]] = field(default_factory=dict)  # what stood in brackets, by the token after
    is_question: bool = False
    _tags: tuple[str, ...] = field(default=(), init=False)

    def __getitem__(self, index: int) -> Token:
        return self.tokens[index] if 0 <= index < len(self.tokens) else END

    def __len__(self) -> int:
        return len(self.tokens)

    def words(self, start: int, end: int) -> str:
        """The text of a range of tokens, as written but without what stood in brackets."""
        tokens = self.tokens[start:end]
        gaps = ("" if i == 0 or tokens[i - 1].end == token.start else " " for i, token in enumerate(tokens))
        return "".join(gap + token.text for gap, token in zip(gaps, tokens, strict=True))

    def after(self, index: int, phrase: str) -> int | None:
        """Where a run of words ends, if it starts at `index`."""
        for word in phrase.split():
            if self[index].word != word:
                return None
            index += 1
        return index

    def index_at(self, offset: int) -> int:
        return next((i for i, token in enumerate(self.tokens) if token.start >= offset), len(self))

    @property
    def bracketed(self) -> list[Token]:
        return [token for aside in self.asides.values() for token in aside]

    @property
    def masked(self) -> tuple[str, ...]:
        return tuple(map(_masked, self.tokens))

    def tag(self, index: int) -> str:
        if not 0 <= index < len(self):
            return "."
        self._tags = self._tags or self.english.tags(self.masked)
        return self._tags[index]

    def tree(self) -> Tree:
        return self.english.tree((*self.masked, "."))


def sentences_of(text: Text, english: English) -> Iterator[Sentence]:
    """Splits a text into sentences."""
    sentence, depth = Sentence(text, english), 0
    tokens = _kept_tokens(text) if len(text.plain) <= _LONGEST_KEPT else list(_tokens(text))
    last_closer = max((token.start for token in tokens if token.word in (")", "]")), default=0)
    for index, token in enumerate(tokens):
        previous = tokens[index - 1] if index else END
        if token.word in ("(", "[") and token.start < last_closer:
            depth += 1
        elif token.word in (")", "]") and depth:
            depth -= 1
            if previous.time and tokens[index - 2].word == "(":
                sentence.tokens.append(replace(previous, in_brackets=True))  # "(since 2019)"
        elif depth:
            sentence.asides.setdefault(len(sentence), []).append(token)
        elif token.word == "." and sentence.tokens and _is_abbreviated(tokens, index):
            if len(previous.text) == 1 or "." in previous.text:
                sentence.tokens[-1] = replace(previous, text=f"{previous.text}.", end=token.end)
        elif token.word in (".", "!", "?", "…"):
            sentence.is_question |= token.word == "?"
            if index + 1 == len(tokens) or tokens[index + 1].word not in (".", "!", "?"):
                yield from [sentence] if sentence.tokens else []
                sentence = Sentence(text, english)
        else:
            sentence.tokens.append(token)
    if sentence.tokens:
        yield sentence


def is_release(token: Token) -> bool:
    """Whether a token is a version number, such as "v2" or "3.1"."""
    return token.kind in (Kind.WORD, Kind.CODE) and bool(_RELEASE.fullmatch(token.text))


def _is_abbreviated(tokens: list[Token], dot: int) -> bool:
    before, token = (tokens[i] if i >= 0 else END for i in (dot - 2, dot - 1))
    following = tokens[dot + 1] if dot + 1 < len(tokens) else END
    if token.word in _ABBREVIATIONS:
        return True
    if token.kind != Kind.WORD or following is END or (following.text.istitle() and following.word in FUNCTION_WORDS):
        return False
    if token.word in _ENDS_A_NAME:
        return not following.text[0].isupper()
    if len(token.text) == 1 and token.text in "ABCIKRX":  # these end names as often: "Plan B", "written in C"
        return (before.text.istitle() and before.word not in _LETTERED) or before.word == "."
    return bool(_INITIALS.fullmatch(token.text))


@lru_cache(maxsize=512)
def _kept_tokens(text: Text) -> list[Token]:
    """Templates repeat lines, and the tagger looks ahead."""
    return list(_tokens(text))


def _tokens(text: Text) -> Iterator[Token]:
    plain, position = text.plain, 0
    spans = {span.start: span for span in reversed(text.spans) if _is_one_token(span, plain)}
    starts = sorted(spans, reverse=True)
    while match := _TOKEN.search(plain, position):
        start = match.start()
        while starts and starts[-1] < position:
            starts.pop()
        span = spans[starts[-1]] if starts and starts[-1] <= start else None
        limit = starts[-1] if starts and not span and match.lastgroup == "word" else len(plain)
        if not span and match.lastgroup in ("styling", "reference", "shortcut"):
            position = match.end()
            yield from () if match["styling"] else _reference(text, match)
            continue
        token = _time(plain, match, span) or (_literal(plain, span) if span else _simple(match, limit))
        position = max(token.end, position + 1)
        yield token


def _reference(text: Text, match: re.Match[str]) -> Iterator[Token]:
    """A link whose address is not in the note, as in an excerpt: `[Atlas][1]`."""
    start, end = match.span(match.lastgroup or 0)
    if _runs_on(text.plain[start:end], match.start()):
        inside = _tokens(Text(text.plain[start:end]))
        yield from (replace(t, start=t.start + start, end=t.end + start) for t in inside if not t.time)
    else:
        yield Token(Kind.LINK, " ".join(text.plain[start:end].strip('"').split()), "", match.start(), match.end())


def _is_one_token(span: Span, plain: str) -> bool:
    return span.kind != "strong" and not (span.kind == "url" and _runs_on(plain[span.start : span.end], span.start))


def _runs_on(shown: str, start: int) -> bool:
    """A link to the web may lie over any words of its sentence: "Atlas [joined the foundation](…)"."""
    first, *rest = shown.split() or [""]
    if start > 0 and first.isalpha() and first.islower():
        return bool(rest) or first.endswith("ed")
    is_a_list = rest[:1] == ["and"] and is_technology(first)
    return is_a_list or (start > 0 and not _GOES_ON.isdisjoint(rest[:4]))


def _time(plain: str, match: re.Match[str], span: Span | None) -> Token | None:
    start = match.start()
    if match.lastgroup != "word" or (span and span.kind == "code"):
        return None
    if match[0].casefold() not in _TIME_OPENERS and not BEGINNING.match(plain, start):
        return None
    phrase = period_at(plain, start) or year_of_an_event(plain, start)
    if not phrase or (span and phrase.end < span.end) or re.match(r"['’]s\b|-\w", plain[phrase.end : phrase.end + 3]):
        return None
    return Token(Kind.TIME, plain[start : phrase.end], "", start, phrase.end, time=phrase)


def _literal(plain: str, span: Span) -> Token:
    words = " ".join(plain[span.start : span.end].split())
    if not words or (span.kind != "code" and "://" in words):
        return Token(Kind.BLANK, words or "_", "", span.start, span.end)
    kind = Kind.CODE if span.kind == "code" else Kind.LINK
    return Token(kind, words, "", span.start, span.end, span.target)


def _simple(match: re.Match[str], limit: int) -> Token:
    start, end = match.start(), min(match.end(), limit)
    text = match.string[start:end]
    lowered = text.casefold().replace("’", "'")
    if match.lastgroup in ("blank", "quote"):
        return Token(Kind.BLANK if match["blank"] else Kind.QUOTE, text, "", start, end)
    if match.lastgroup in ("word", "clitic"):
        stem = {"wo": "will", "ca": "can"}.get(lowered) if match.string[end : end + 1] == "n" else None
        return Token(Kind.WORD, text, stem or _CLITICS.get(lowered, lowered), start, end)
    return Token(Kind.MARK, text, "-" if match["dash"] else lowered, start, end)


def _masked(token: Token) -> str:
    """The tagger reads a sentence correctly once each technical name in it is a plain proper noun."""
    if token.kind == Kind.TIME:
        return "yesterday"
    if token.kind in (Kind.WORD, Kind.MARK) and not re.search(r"[^\W\d][-_/.]?\d|_|^@|[a-z][A-Z]", token.text):
        return token.text
    return "Acme"
