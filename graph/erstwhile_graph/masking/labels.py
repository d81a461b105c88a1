"""Finds labels such as `password:`, and the secrets beside them, below them or in their table."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from erstwhile_graph.masking.shapes import COMMANDS, LONG_WORD
from erstwhile_graph.masking.spans import Cue, Span, lines_after, moved, regex
from erstwhile_graph.masking.values import Kind, Trust, secret_at

Label = tuple[int, int, Kind]  # its start and its end

_PASSWORD = """password passwd passcode pw passwort kennwort passord wachtwoord contraseña senha parola hasło heslo
    lösenord salasana şifre jelszó пароль κωδικός 密码 密碼 口令 パスワード 暗証番号 비밀번호 पासवर्ड סיסמה รหัสผ่าน"""
_KINDS = {
    **dict.fromkeys([*_PASSWORD.split(), "mot de passe", "kata sandi", "mật khẩu", "كلمة المرور"], Kind.PASSWORD),
    **dict.fromkeys(("pass", "pwd"), Kind.MAYBE_PASSWORD),
    **dict.fromkeys(("passphrase", "phrase", "mnemonic"), Kind.PHRASE),
    **dict.fromkeys(("pin", "pincode", "pin number", "cvv", "puk", "cvc", "code", "combination"), Kind.NUMBER),
    **dict.fromkeys(("secret", "token", "secret_key_base"), Kind.KEY),
    **dict.fromkeys(("key", "pat"), Kind.MAYBE_KEY),
}
# What stands before a label can change its kind, or make it none. The first rule that fits wins.
_QUALIFIERS: dict[str, tuple[tuple[str, Kind | None], ...]] = {
    "key": (
        (r"(?:api|access|account|secret|private|encryption|master|license|recovery)[ _-]?$", Kind.KEY),
        (
            r"(?:pub|public|resource|cite|citation|primary|foreign|cache|gpg|pgp|rsa|host|signing|idempotency)[ _-]?$",
            None,
        ),
    ),
    "token": ((r"(?:page|next|search|continuation)[ _-]?$", None),),
    "secret": ((r"(?:client|jwt|session|shared)[_-]?$", Kind.PASSWORD),),
    "password": ((r"1$", None),),
    "phrase": ((r"(?:seed|recovery|secret|backup|mnemonic|pass)[ _-]?$", Kind.PHRASE), ("", None)),
    "code": ((r"\b(?:pin|door|gate|alarm|lock|backup|recovery)[ _-]?$", Kind.NUMBER), ("", None)),
    "combination": ((r"(?:lock|safe) $", Kind.NUMBER), ("", None)),
    **dict.fromkeys(("pass", "pwd"), ((r"[a-z]_$|wi-?fi $", Kind.PASSWORD), (r"[a-z$]$", None))),
    **dict.fromkeys(("pw", "pin", "pat", "passwd"), ((r"[a-z/]$", None),)),
}
# As in "password for the NAS".
_REMARK = r"(?:\ \([^()]{1,40}\)|\ (?:for|of|on|at|fürs?|pour|para|от|для)(?:\ [\w.@'’-]{1,30}){1,4}?)?"
_LINK = rf"""(?xi) (?:\\?["'`]\]?|\*\*?|__)? (?::\ ?str(?:ing)?(?=\ ?=))?
    (?: {_REMARK} (?:\*\*)? [ \t]{{0,20}} (?P<sign> \\?:(?:\\?:|=)? | ： | =>?(?!=) ) (?:[*_]{{1,2}}\ )? [ \t]{{0,20}}
      | {_REMARK} \ (?P<verb> (?:(?:is|was|has\ been)\ )?(?:set|changed|reset)\ to | is | was | to )
        (?:\ now|\ still)? :?\ +
      | (?P<tag> > ) (?=[^\s<]{{1,500}}</)
      | \ (?:[-–—→]|->|ist|es|est|é|è)\ + | [是为は]\ ? | s:\ + | \ + )"""
_NO_SLUG = r"[A-Z\d](?:[A-Z]|\d[A-Za-z]|[a-z]\d|\d{3}-\d{4})|[A-Za-z\d]{15}"  # unlike `2025-06-notes-on-billing`
_KEY_BYTES = bytes(ord("x") if chr(byte).isalnum() or chr(byte) in "_-." else ord(" ") for byte in range(256))


@cache
def _cue_patterns() -> list[tuple[str, re.Pattern[str]]]:
    """One for each first letter, since `re` is many times faster if it can skip to a known letter."""
    words = sorted([*_KINDS, *COMMANDS], key=lambda word: (word[0], -len(word)))
    groups = groupby(words, key=lambda word: word[0])
    return [(first, re.compile(f"({'|'.join(group)})s?(?![a-z])")) for first, group in groups]


def cues_in(text: str) -> list[Cue]:
    """The places where a secret may be near: labels, commands, "@" and words as long as a key."""
    lowered = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    patterns = (pattern for first, pattern in _cue_patterns() if first in lowered)
    cues = [(found.start(), found[1]) for pattern in patterns for found in pattern.finditer(lowered)]
    runs = text.encode("ascii", "replace").translate(_KEY_BYTES)
    long_words = (found.span() for found in regex(f"{LONG_WORD}x*".encode()).finditer(runs))
    cues += [(start, LONG_WORD) for start, end in long_words if regex(_NO_SLUG).search(text, start, end)]
    cues += [(found.start(), "@") for found in regex("@").finditer(text)] if "@" in text else []
    return sorted(cues)


def labels_in(line: str, cues: list[Cue]) -> Iterator[Label]:
    """The cues of a line that are labels, judged by what stands before each."""
    for at, word in cues:
        if word in _KINDS:
            before = line[max(0, at - 12) : at].lower()
            kinds = (kind for pattern, kind in _QUALIFIERS.get(word, ()) if regex(pattern).search(before))
            if kind := next(kinds, _KINDS[word]):
                yield at, at + len(word), kind


def beside_labels(line: str, labels: list[Label]) -> Iterator[Span]:
    """The secrets that follow their labels on the same line."""
    done = 0
    for start, end, kind in labels:
        if end < done or not (link := regex(_LINK).match(line, end)):
            continue
        before, is_tight = line[max(0, start - 40) : start], link[0] == "="
        if is_tight and line[start:end] in ("PASS", "TOKEN", "SECRET"):  # an environment variable
            kind = Kind.PASSWORD
        if span := secret_at(line, link.end(), kind, _trust(link, kind, before)):
            done = span[1]
            opened = regex(r"(?:^|\s)(==|~~|__?|\*)\w").search(f"{before}x")
            if opened and line.endswith(opened[1], span[0] + 3, done):  # the end of a highlight or of italics
                done -= len(opened[1])
            elif is_tight and line.startswith(".", done):
                done += 1
            yield span[0], done
        elif word := regex(r"\S{200,}").match(line, end):  # so that a huge word is read only once
            done = word.end() - 100


def _trust(link: re.Match[str], kind: Kind, before: str) -> Trust:
    is_spaced = link["sign"] in ("=", "=>") and link[0] != "=" and kind != Kind.PHRASE
    is_setting = regex(r"[a-z]+\s*$").match(link.string, link.end())
    if link[0] == "::" or (is_spaced and not is_setting):
        return Trust.CODE  # in `password = newValue;` or `Password::other`, a bare word is a name
    if link["sign"] or link["tag"]:
        return Trust.ASSIGNED
    if link["verb"] == "to":
        return Trust.SAID if regex(r"(?i)\b(?:chang|set|reset|updat)").search(before) else Trust.NEAR
    return Trust.SAID if link["verb"] else Trust.NEAR


_MARKS = r"[\s>]*+(?:(?:[-*+]|\d{1,2}[.)]) +)?"  # of quotes and lists
LABEL_END = rf"""(?xi) s? {_REMARK} (?:\ is)? [ *_`"']{{0,9}}+ (?:[:：=]:?)? [ \t\r*_]{{0,200}}+ (?:$|[|>\n])"""


def label_at_end(text: str) -> Kind | None:
    """The kind of label that the text ends with, or None."""
    text = text.rstrip(" \t\r|>+-")[-100:]
    labels = () if text.lstrip(" `").startswith("/") else labels_in(text, cues_in(text))  # not `/reset-password`
    return next((kind for _, end, kind in labels if regex(LABEL_END).fullmatch(text, end)), None)


def whole_value(text: str, kind: Kind, trust: Trust) -> Span | None:
    """A secret that fills its line or cell, but for a remark in brackets."""
    span = secret_at(text, _depth(text), kind, trust)
    return span if span and regex(r"""["'`*”,;.]*\s*(?:$|[(#])""").match(text, span[1]) else None


def _depth(line: str) -> int:
    marks = regex(_MARKS).match(line)
    return marks.end() if marks else 0


def below_label(text: str, at: int, label: str) -> Iterator[Span]:
    """The lines of secrets that follow a label, past blank lines and the start of a code fence."""
    if not (kind := label_at_end(label)):
        return
    is_short = len(label.split()) <= 5 and not regex(r"(?i)\b(?:enter|your|a|forgot|reset|change)\b").search(label)
    is_title = bool(regex(r"^[\s>]*(?:#|\*\*)|[:：|>][\s*_-]*$").search(label))
    is_plural = label.rstrip(" \r:*").endswith("s")
    has_begun = False
    for start, line in lines_after(text, at + len(label)):
        if regex(r"[\s>]*+(?:(?:```+|~~~+)\w*\s*)?").fullmatch(line):
            if has_begun:
                return
            continue
        is_below = is_title or _depth(line) > _depth(label)
        is_terse = len(line.split()) <= 2 or line.islower()
        takes_words = is_below and (kind == Kind.PHRASE or (is_short and is_terse and not has_begun))
        if kind != Kind.MAYBE_KEY and (name := regex(r"[\s>]*[-*+] [\w .*-]{1,40}:\** +").match(line)):  # "- NAS: …"
            span = secret_at(line, name.end(), kind, Trust.NEAR) if is_below and is_plural else None
        else:
            trust = Trust.ASSIGNED if takes_words else Trust.NEAR
            span = None if label_at_end(line) else whole_value(line, kind, trust)
        if not span:
            return
        has_begun = True
        yield start + span[0], start + span[1]


def _cells(row: str) -> list[tuple[int, str]]:
    cells = [(cell.start(1), cell[1]) for cell in regex(r"(?:^|\|)((?:\\.|[^|])*+)").finditer(row)]
    return cells if cells[0][1].strip(" \t>") else cells[1:]


def in_table(text: str, start: int, line: str) -> Iterator[Span]:
    """The columns that a header row labels, or the rest of a row whose first cell is a label."""
    cells, below = _cells(line), lines_after(text, start + len(line))
    kinds = [label_at_end(cell) if len(cell.split()) <= 4 else None for _, cell in cells]
    if "|" not in line or not any(kinds):
        return
    is_header = _is_rule(next(below, (0, ""))[1])
    for number, (offset, cell) in enumerate(cells[1:]):
        if kinds[0] and (span := whole_value(cell, kinds[0], Trust.CODE if is_header or number else Trust.ASSIGNED)):
            yield from moved([span], start + offset)
    for row_start, row in below if is_header else ():
        if "|" not in row or _is_rule(row):
            return
        for kind, (offset, cell) in zip(kinds, _cells(row), strict=False):
            if kind and (span := whole_value(cell, kind, Trust.ASSIGNED)):
                yield from moved([span], row_start + offset)


def _is_rule(row: str) -> bool:
    return "-" in row and "|" in row and not row.strip("|-: \t\r>")
