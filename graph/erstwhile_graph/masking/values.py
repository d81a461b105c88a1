"""Whether what follows a label is a secret. The label's kind says what the value must look like."""

import re
from enum import Enum, auto
from functools import cache
from itertools import takewhile

from erstwhile_graph.masking.spans import MASK, Span, regex

_QUOTED = r"""(?x) \\"([^"\n]{1,500}?)\\" | "((?:[^"\\\n]|\\.){1,4000}+)" | '((?:[^'\n]|''){1,4000}+)'(?!\w)
    | `([^`\n]{1,4000}+)` | [“‘«„「]([^”’»“」\n]{1,500}+)[”’»“」]
    | \*\*([^*\n]{1,500}+)\*\* | \*([^*\s]{1,500}+)\*(?!\w)"""
# A word ends at a closing quote, bracket or tag, and before the next setting of an address or connection string.
_WORD = r"""(?x) (?:
    (?! \*\*(?!\w) | \|(?!\S) | \\["n] | <br | </ | [&;][\w ]{1,20}=[^=] | [.,;:]{1,3}(?:[\s"'`)\]}]|\*\*|$) )
    (?: \(\w*+\) | \[\w*+\] | (?<!\W)'(?=\w) | [)\]}](?=\w) | [^\s"'`)\]}⟦，；）”\u3000-\u9fff] ) )++"""
# A password generator uses every sign, so only a space, a tag or the next setting ends its work.
_GENERATED = r"""(?:(?!<br|</\w+>|[&;][A-Za-z][a-z_ ]{2,20}(?:Id|ID)?=)[!-~]){8,200}(?<![.,;:"'`)\]}*])"""
_MORE_WORDS = r"(?:\ \w(?:[\w@!$%-]|['’]\w)*+(?!:|\S\w)){0,30}"
_SEED = r"[a-z]{3,8}(?:,? (?!(?:the|and|for|with)\b)[a-z]{3,8}\b){11,23}"  # of a wallet
_CLAUSE_END = r"""(?mx) \s*$ | [.,;!"'`)\]}*<] | \s*[^\w\0-\x7f]
    | \s+ (?:[-/|(\#] | \S+: | (?:and|but|for|until|now|btw|yesterday|today)\b)"""
STAND_IN = r"""(?x) [<{\[(⟦] | \W+$  # a mask, a template or a link
    | \$(?:[{(]|[A-Za-z_]+(?:$|\[|->)|[A-Z_]+\b) | [%\#]\{ | %\w+%$ | [:@&!*][A-Za-z_]+$  # a variable
    | [A-Z]+(?:_[A-Z]+)+$ | [A-Za-z_]+(?:(?:\.|::|->)[A-Za-z_]+)+$  # a name in code
    | [A-Za-z_][\w.:>-]{0,60} (?: \(.*\) | \[.*\] | [(\[](?:[:$]|[a-z_.]*$) )  # a call
    | (?:required|min|max)[|:]  # a rule for a form
    | [a-z]+:// | [~.]{0,2}/[\w.-]+/ | 0x[0-9a-fA-F]{40}$  # an address or a path
    | (?i: (?:your|my|some|example|new|old|the)?[ _-]?(?:pass(?:word)?|pwd?|secret|token|(?:api.?)?key)$  # a blank
         | your[ _-] | [a-z_-]{1,30}[_-](?:password|token|secret|key|here)$ | .{0,30}(?:xxxx|\*\*\*|\.\.\.|…) )"""
# A measure, a file or a technical term, for all its digits.
_TERM = r"(?i)\s|^\d+[-+.]|\w\.[a-z]{2,4}$|^(?:sha|md|base|utf|argon|pbkdf|oauth|fido|python|aes|rsa|wpa|ipv)-?\d"
# With one of these words it is a sentence, and no password.
_PROSE = """a an the this that these those it its i we you your my our their his her of in on at to for from with by as
    and or but if when is are was be been not no has have can will must should may see ask use uses used same via per
    only also just still now too very what which where here there all any one so then than until btw
    yesterday today siehe voir ver см"""
# What people say about a password.
_ABOUT = """string str text int integer number boolean bool true false yes none null nil undefined empty blank required
    optional unknown todo tbd n/a default set unset reset sent hidden secure insecure safe strong weak long short wrong
    correct incorrect valid invalid right bad good fine okay ready known kept lost gone hash random private public new
    old different important necessary mandatory missing enough simple easy hard present available unique sensitive
    case-sensitive varchar char bytes any minimum min max enter type click choose change leave check username email
    value description 1password bitwarden lastpass keepass keychain vault login continue proceed access
    redacted custom"""


class Kind(Enum):
    """What a label announces, and so what its value must look like."""

    PASSWORD = auto()
    MAYBE_PASSWORD = auto()  # `pass` and `pwd` have other meanings too
    PHRASE = auto()  # a passphrase, or a wallet's seed
    NUMBER = auto()  # a PIN or a code
    KEY = auto()
    MAYBE_KEY = auto()  # a bare `key`, which mostly names no secret


class Trust(Enum):
    """How plainly a label points at what follows it."""

    ASSIGNED = auto()  # "password: x"
    SAID = auto()  # "the password is x"
    CODE = auto()  # "password = x", where a bare word may be a variable
    NEAR = auto()  # "password x"


_MAY_BE_WORDS = (Kind.PASSWORD, Kind.PHRASE)


def secret_at(line: str, at: int, kind: Kind, trust: Trust) -> Span | None:
    """The secret that starts at `at`, if any."""
    quoted = regex(_QUOTED).match(line, at)
    if kind == Kind.PASSWORD and trust == Trust.ASSIGNED and (generated := regex(_GENERATED).match(line, at)):
        is_unquoted = not quoted or generated.end() > quoted.end()
        if is_unquoted and _is_scrambled(generated[0]):
            return generated.span()
    if quoted:
        return _quoted_secret(quoted, kind, trust)
    if not (word := regex(_WORD).match(line, at)) or regex(STAND_IN).match(word[0]):
        return None
    if kind == Kind.NUMBER:
        return _number(word, trust)
    if kind in _MAY_BE_WORDS and (words := _plain_words(word, kind, trust)):
        return words
    return word.span() if _looks_secret(word[0], kind, trust) else None


def _quoted_secret(quoted: re.Match[str], kind: Kind, trust: Trust) -> Span | None:
    inside = quoted.lastindex or 0
    value, has_plain_quotes = quoted[inside], quoted[0][0] in "\"'"
    if regex(STAND_IN).match(value):
        return None
    if kind in _MAY_BE_WORDS and (has_plain_quotes or trust != Trust.NEAR) and value == value.strip():
        words = value.split()
        is_short = trust == Trust.ASSIGNED and has_plain_quotes and value.count(" ") < 3 and "pass" not in value.lower()
        telling = [word for word in words if not (is_short and word in _words(_PROSE))]  # "let me in"
        is_secret = _is_chosen(telling, kind) or any(_looks_secret(word, kind, trust) for word in words)
    else:
        is_secret = _looks_secret(value, kind, trust)
    return quoted.span(inside) if is_secret else None


def _plain_words(first: re.Match[str], kind: Kind, trust: Trust) -> Span | None:
    """A seed, or a password of ordinary words that runs to the end of its clause."""
    line, at = first.string, first.start()
    if kind == Kind.PHRASE and (seed := regex(_SEED).match(line, at)):
        return seed.span()
    if trust not in (Trust.ASSIGNED, Trust.SAID):
        return None
    more = regex(_MORE_WORDS).match(line, first.end())
    words = [first[0], *(more[0].split() if more else ())]
    words = list(takewhile(lambda word: word.lower() not in _words(_PROSE), words))
    end = at + len(" ".join(words))
    ending = r"(?:ed|ing|ly|ble|ary|al|ive|ous)\b" if trust == Trust.SAID else r"^\w+ed | \w+ly$"
    is_described = len(words) < 4 and regex(ending).search(line[at:end])  # "is hashed", "Rotated quarterly"
    is_secret = _is_chosen(words, kind) and not is_described and regex(_CLAUSE_END).match(line, end)
    return (at, end) if is_secret else None


def _number(word: re.Match[str], trust: Trust) -> Span | None:
    number = regex(r"\d{3,4}(?:[ -]\d{3,4})+\b").match(word.string, word.start()) or word
    if trust == Trust.NEAR and not regex(_CLAUSE_END).match(word.string, number.end()):
        return None  # "pin 2024 goals"
    return number.span() if _looks_secret(number[0], Kind.NUMBER, trust) else None


@cache
def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _is_chosen(words: list[str], kind: Kind) -> bool:
    """Whether plain words are a password: "sunshine", but not "required", "12 characters" or "see the vault"."""
    lowered = [word.lower().rstrip("!?.") for word in words]
    if not words or len(words) > (30 if kind == Kind.PHRASE else 6) or _words(_PROSE).intersection(lowered):
        return False
    is_about = len(words) < 4 and _words(_ABOUT).intersection(lowered)
    is_measure = words[0].rstrip("+").isdigit() and (len(words) > 1 or len(words[0]) < 4)
    has_letters = words[0].lower() != words[0].upper()  # Chinese or Japanese here is a sentence
    return not is_about and not is_measure and len("".join(words)) > 3 and (has_letters or words[0].isdigit())


def _looks_secret(value: str, kind: Kind, trust: Trust) -> bool:
    """Whether one word is a secret of this kind by its look alone."""
    if kind == Kind.NUMBER:
        return bool(regex(r"(?=(?:\D*\d){3})[\d#*][\d#* -]{2,19}|(?=.*\d)\w{4,5}-\w{4,5}").fullmatch(value))
    if kind == Kind.MAYBE_KEY:
        is_citation = regex(r"[A-Za-z]+(?:19|20)\d\d[A-Za-z]*").fullmatch(value)
        return len(value) >= 16 and not is_citation and not value.isalpha() and is_random(value)
    if kind == Kind.KEY:
        return len(value) >= (12 if trust == Trust.NEAR else 8) and is_random(value)
    if value.lower() in _words(_ABOUT) or regex(_TERM).search(value):
        return False
    is_mixed = regex(r"[^\W\d]\d|\d[A-Za-z]|\w[!@#$%^&*]+\w").search(value)
    return len(value) >= 6 and bool(is_mixed or (value.isdigit() and kind == Kind.PASSWORD))


def _is_scrambled(value: str) -> bool:
    """Whether it keeps changing between small letters, capitals, digits and signs, as no word and no code does."""
    runs = [run.lastindex for run in regex(r"([a-z]+)|([A-Z]+)|(\d+)|([\W_]+)").finditer(value)]
    has_many_signs = len(set(regex(r"[^\w.,()]").findall(value))) > 4
    return len(set(runs)) > 2 and (len(runs) * 2 > len(value) or has_many_signs) and MASK not in value


def is_random(value: str) -> bool:
    """Whether it mixes letters and digits, runs on without a break, or keeps changing case."""
    if not regex(r"[\w+/=.~:!@#$%^&*|-]{8,}", re.ASCII).fullmatch(value):
        return False
    runs = regex(r"[A-Za-z0-9]{8,}").findall(value)
    has_odd_run = any(len(run) >= (24 if run.isalpha() else 12 if run.isdigit() else 8) for run in runs)
    return has_odd_run or len(regex(r"[a-z][A-Z\d]").findall(value)) * 6 >= max(len(value), 20)
