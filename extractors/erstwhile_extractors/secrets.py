"""Masks passwords, keys and tokens, and leaves every line and the markdown around them in place.

A quick search finds cues: labels, commands, and words as long as a key. Only there does each kind of secret get its
turn, as a function that yields the spans to mask.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import accumulate, groupby

MASK = "[REDACTED]"  # the prose rules take it for a blank

Span = tuple[int, int]
Cue = tuple[int, str]  # where it starts, and the word in lower case
_re = cache(re.compile)  # patterns are compiled on first use, and most notes need few of them


def mask_secrets(text: str) -> str:
    """The text with `MASK` for each secret. Lines keep their numbers, and masking the result changes nothing."""
    # A mask can change how the text beside it reads, so go on until nothing is left.
    while (spans := sorted(_secrets(text))) and (masked := _masked(text, spans)) != text:
        text = masked
    return text


def _secrets(text: str) -> Iterator[Span]:
    yield from _private_keys(text)
    for start, line, cues in _lines_with_cues(text):
        if _re(_OWN_LINE).match(line):
            yield from _moved(_in_own_line(line), start)
            continue
        if "|" in line and line.lstrip(" \t>").startswith("|"):
            line = _re(r"(?<!\\)\|").sub("\n", line)  # so that no value runs on into the next cell
        labels = list(_labels(line, cues))
        yield from _moved([*_shapes(line, cues), *_commands(line, cues), *_labelled(line, labels)], start)
        yield from _moved(_logins(line), start) if "@" in line else ()
        if any(_re(_LABEL_END).match(line, end) for _, end, _ in labels):
            row = text[start : start + len(line)]
            yield from _in_table(text, start, row)
            yield from _below_label(text, start, row)


def _moved(spans: Iterable[Span], by: int) -> Iterator[Span]:
    return ((start + by, end + by) for start, end in spans)


# Cues.

_LONG_WORD = "x" * 20
_NO_SLUG = r"[A-Z\d](?:[A-Z]|\d[A-Za-z]|[a-z]\d|\d{3}-\d{4})|[A-Za-z\d]{15}"  # unlike `2025-06-notes-on-billing`
_KEY_BYTES = bytes(ord("x") if chr(byte).isalnum() or chr(byte) in "_-." else ord(" ") for byte in range(256))


@cache
def _cue_patterns() -> list[tuple[str, re.Pattern[str]]]:
    """One for each first letter, since `re` is many times faster if it can skip to a known letter."""
    words = sorted([*_KINDS, *_COMMANDS], key=lambda word: (word[0], -len(word)))
    groups = groupby(words, key=lambda word: word[0])
    return [(first, re.compile(f"({'|'.join(group)})s?(?![a-z])")) for first, group in groups]


def _cues(text: str) -> list[Cue]:
    lowered = text.replace("İ", "i").lower()  # the one letter whose lower case is longer
    patterns = (pattern for first, pattern in _cue_patterns() if first in lowered)
    cues = [(found.start(), found[1]) for pattern in patterns for found in pattern.finditer(lowered)]
    runs = text.encode("ascii", "replace").translate(_KEY_BYTES)
    long_words = (found.span() for found in _re(f"{_LONG_WORD}x*".encode()).finditer(runs))
    cues += [(start, _LONG_WORD) for start, end in long_words if _re(_NO_SLUG).search(text, start, end)]
    cues += [(found.start(), "@") for found in _re("@").finditer(text)] if "@" in text else []
    return sorted(cues)


def _lines_with_cues(text: str) -> list[tuple[int, str, list[Cue]]]:
    lines: list[tuple[int, str, list[Cue]]] = []
    start, end = 0, -1
    for at, word in _cues(text):
        if at > end:
            start, end = text.rfind("\n", 0, at) + 1, _line_end(text, at)
            lines.append((start, text[start:end], []))
        lines[-1][2].append((at - start, word))
    return lines


def _line_end(text: str, at: int) -> int:
    return end if (end := text.find("\n", at)) >= 0 else len(text)


def _lines_after(text: str, end: int) -> Iterator[tuple[int, str]]:
    while (start := end + 1) < len(text):
        end = _line_end(text, start)
        yield start, text[start:end]


# Shapes: keys that are known by how they begin.

_PREFIXES = r"""
    sk- [sr]k_(?:live|test|prod)_ whsec_ gh[pousr]_ github_pat_ gl(?:pat|rt|dt|ft|ptt|cbt|oas|soat|agent)- GR1348941
    xox[a-z]- xapp- GOCSPX- ya29\. hf_ api_org_ gsk_ r8_ xai- pplx- tvly- npm_ pypi-(?=AgE) rubygems_ dckr_pat_ sbp_
    sb_secret_ shp(?:at|ss|ca|pa)_ do[opr]_v1_ lin_api_ ntn_ hv[sb]\. AGE-SECRET-KEY- dp\.(?:pt|st|sa|ct)\. PMAK- glsa_
    glc_ sntry[su]_ pscale_(?:tkn|pw|oauth)_ pul- pnu_ sgp_ sq0(?:atp|csp)- xkeysib- HRKU- NRAK- f[om][12]_ ops_(?=eyJ)
    dt0c01\. sha256~ tskey- nfp_ figd_ SG\. ATATT
"""
_WHOLE_KEYS = r"""
    (?:AKIA|ASIA)[A-Z0-9]{16}\b AIza[\w-]{30,} ABSK[\w+/]{100,}=* LTAI\w{20}\b AKCp\w{69}\b EAA[ACM]\w{60,}
    (?:dapi|SK|key-)[0-9a-f]{32}\b [0-9a-f]{32}-us\d\d?\b pat\w{14}\.[0-9a-f]{64} \w{14}\.atlasv1\.[\w-]{60,}
    \d{8,10}:AA[\w-]{30,} \w{3}\dQ~[\w~.-]{31,} A3-[A-Z0-9]{6}(?:-[A-Z0-9]{5,11}){4,5} secret_[A-Za-z0-9]{43}\b
    (?<![_-])eyJ[\w-]{8,}+\.[\w-]{3,}+\.[\w-]*
"""
_SHAPE = rf"""(?xa) (?: (?<![A-Za-z0-9]) | (?<=\\n) | (?<=%[23][0-9A-F]) | (?=gh[pousr]_|github_pat_|sk-ant-|glpat-) )
    (?: {"|".join(_WHOLE_KEYS.split())}
      | (?:{"|".join(_PREFIXES.split())}) (?P<tail> [\w-]{{10,}}+ (?:[.+/][\w+-]{{16,}}+)*+ =* ) )"""
_PEM = r"""(?x) -----BEGIN\ [A-Z0-9 ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}-----
    (?: (?=\s*\n|[\s\\n]*+(?:Proc-Type|[\w+/]{16})) (?:[\w\s+/=.,:>"'\\…]|-(?!----))++ -----END\ [A-Z0-9 ]{0,50}-----
      | (?: (?:[\s>]|\\n)*+ (?:[\w+/=]{20,}+|(?:Proc-Type|DEK-Info):\ \S+) )++ )  # cut off before its end"""


def _shapes(line: str, cues: list[Cue]) -> Iterator[Span]:
    end = 0
    for at in (at for at, cue in cues if cue == _LONG_WORD):
        if at < end or not (word := _re(r"[\w.+/=~-]*").match(line, at)):
            continue
        start, end = max(end, at - 12), word.end()
        if "base64," in line[max(0, at - 200) : at].split(" ")[-1]:  # an image
            continue
        for found in _re(_SHAPE).finditer(line, start, end):
            tail = found["tail"]
            if not tail or _re(r"[A-Za-z0-9]{16}|^\d{4}").search(tail) or _is_random(tail):  # not `hf_hub_download`
                yield found.span()


def _private_keys(text: str) -> Iterator[Span]:
    for key in _re(_PEM).finditer(text) if "PRIVATE KEY" in text else ():
        yield from (line.span() for line in _re(r"""[\w+/=-][^\r\n"']+""").finditer(text, *key.span()))


# Logins in addresses, and secrets in commands and headers.

# Up to the next address. The user may be an email address, but does not run on into a link or a JSON key.
_LOGIN = r"""(?x) ://(?!\[|git@) [^\s:/"]{0,100} (?!(?<=http)://|(?<=https)://) :
    (?P<rest> (?:(?!\w{1,30}://[^\s:/]{0,100}:)[^\s"`]){1,2000} )"""
_PORT = r"(?:\d{1,5}|\$\w+|\$?\{+\w+\}+|<\w+>|port|PORT)/"
_HOST = r"@(?:[\w.-]+(?P<port>:\d+)|[\w.-]+\.\w+|localhost)(?![^/]*@)"
_ARGUMENT = r"""["']?([^\s"'`]{3,})"""
# A cue, and what follows it. The group is the secret.
_COMMANDS = {
    "bearer": r" +(?=[\w.~+/-]{0,200}\d|\w{24})([\w.~+/=-]{7,}[\w=])",
    "authorization": r"""["']?: *["']?(?:(?:basic|token|bearer) +|(?=[\w-]{16}))([\w.~+/=-]{7,}[\w=])""",
    "cookie": r""": ([\w.-]{1,100}=[^\s"'`)\]]+(?:(?<=;) [^\s"'`)\]]+)*)""",
    "auth": r'": ?"([\w+/=-]{20,})',
    "identified": r" by '([^'\n]{1,200})'",
    "curl": rf""" (?:.{{0,200}}? )??(?:-u|--user)[ =]["']?[^\s:]{{1,100}}:{_ARGUMENT}""",
    "sshpass": rf" -p ?{_ARGUMENT}",
    "redis-cli": rf".{{0,200}}? -a {_ARGUMENT}",
    "slack": r"\.com/(?:services|workflows|triggers)/([\w/-]{20,})",
    "webhook": r"s/(\d{10,}/[\w-]{20,})",
    **dict.fromkeys(("mysql", "mysqldump", "mysqladmin", "mariadb"), rf".{{0,200}}? (?-i:-p){_ARGUMENT}"),
    **dict.fromkeys(("sig", "signature"), r"=([\w%+/=-]{20,})"),
    **dict.fromkeys(("cred", "credential", "login"), r"s?[*:]{1,4} [\w.@-]{1,60} ?/ ?(?=\w{0,40}[\d!])([\w!@#$%]{4,})"),
}


def _logins(line: str) -> Iterator[Span]:
    """People leave "/" and "@" in a password unescaped, so it ends where a host plainly begins, or at the last "@"."""
    yield from (token.span(1) for token in _re(r"://(?=[a-z]{0,100}\d)(\w{24,300})@").finditer(line))
    for found in _re(_LOGIN).finditer(line):
        rest, scheme = found["rest"], line[max(0, found.start() - 5) : found.start()].lower()
        host = _re(_HOST).search(rest, 1)
        end = host.start() if host else rest.rfind("@")
        is_web = scheme.endswith(("http", "https", "ws", "wss"))
        has_port = is_web and _re(_PORT).match(rest) and not (host and host["port"])
        is_other = has_port or rest.startswith("@sha256:", end) or scheme.endswith("file")
        if end > 0 and not is_other and not _re(_STAND_IN).match(rest[:end]):
            yield found.start("rest"), found.start("rest") + end


def _commands(line: str, cues: list[Cue]) -> Iterator[Span]:
    end = 0
    for at, cue in cues:
        if at >= end and cue in _COMMANDS and (found := _re(_COMMANDS[cue], re.I).match(line, at + len(cue))):
            end = found.end()
            if not _re(_STAND_IN).match(found[1]):
                yield found.span(1)


# Labelled values. The label's kind says what a value must look like to be a secret.

_PASSWORD = """password passwd passcode pw passwort kennwort passord wachtwoord contraseña senha parola hasło heslo
    lösenord salasana şifre jelszó пароль κωδικός 密码 密碼 口令 パスワード 暗証番号 비밀번호 पासवर्ड סיסמה รหัสผ่าน"""
_KINDS = {
    **dict.fromkeys([*_PASSWORD.split(), "mot de passe", "kata sandi", "mật khẩu", "كلمة المرور"], "password"),
    **dict.fromkeys(("pass", "pwd"), "maybe_password"),
    **dict.fromkeys(("passphrase", "phrase", "mnemonic"), "phrase"),
    **dict.fromkeys(("pin", "pincode", "pin number", "cvv", "puk", "cvc", "code", "combination"), "number"),
    **dict.fromkeys(("secret", "token", "secret_key_base"), "key"),
    **dict.fromkeys(("key", "pat"), "maybe_key"),
}
# What stands before a label can change its kind, or make it none. The first rule that fits wins.
_QUALIFIERS = {
    "key": (
        (r"(?:api|access|account|secret|private|encryption|master|license|recovery)[ _-]?$", "key"),
        (
            r"(?:pub|public|resource|cite|citation|primary|foreign|cache|gpg|pgp|rsa|host|signing|idempotency)[ _-]?$",
            "",
        ),
    ),
    "token": ((r"(?:page|next|search|continuation)[ _-]?$", ""),),
    "secret": ((r"(?:client|jwt|session|shared)[_-]?$", "password"),),
    "password": ((r"1$", ""),),
    "phrase": ((r"(?:seed|recovery|secret|backup|mnemonic|pass)[ _-]?$", "phrase"), ("", "")),
    "code": ((r"\b(?:pin|door|gate|alarm|lock|backup|recovery)[ _-]?$", "number"), ("", "")),
    "combination": ((r"(?:lock|safe) $", "number"), ("", "")),
    **dict.fromkeys(("pass", "pwd"), ((r"[a-z]_$|wi-?fi $", "password"), (r"[a-z$]$", ""))),
    **dict.fromkeys(("pw", "pin", "pat", "passwd"), ((r"[a-z/]$", ""),)),
}
# As in "password for the NAS".
_REMARK = r"(?:\ \([^()]{1,40}\)|\ (?:for|of|on|at|fürs?|pour|para|от|для)(?:\ [\w.@'’-]{1,30}){1,4}?)?"
_LINK = rf"""(?xi) (?:\\?["'`]\]?|\*\*?|__)? (?::\ ?str(?:ing)?(?=\ ?=))?
    (?: {_REMARK} (?:\*\*)? [ \t]{{0,20}} (?P<sign> \\?:(?:\\?:|=)? | ： | =>?(?!=) ) (?:[*_]{{1,2}}\ )? [ \t]{{0,20}}
      | {_REMARK} \ (?P<verb> (?:(?:is|was|has\ been)\ )?(?:set|changed|reset)\ to | is | was | to )
        (?:\ now|\ still)? :?\ +
      | (?P<tag> > ) (?=[^\s<]{{1,500}}</)
      | \ (?:[-–—→]|->|ist|es|est|é|è)\ + | [是为は]\ ? | s:\ + | \ + )"""
_QUOTED = r"""(?x) \\"([^"\n]{1,500}?)\\" | "((?:[^"\\\n]|\\.){1,4000}+)" | '((?:[^'\n]|''){1,4000}+)'(?!\w)
    | `([^`\n]{1,4000}+)` | [“‘«„「]([^”’»“」\n]{1,500}+)[”’»“」]
    | \*\*([^*\n]{1,500}+)\*\* | \*([^*\s]{1,500}+)\*(?!\w)"""
# A word ends at a closing quote, bracket or tag, and before the next setting of an address or connection string.
_WORD = r"""(?x) (?:
    (?! \*\*(?!\w) | \|(?!\S) | \\["n] | <br | </ | [&;][\w ]{1,20}=[^=] | [.,;:]{1,3}(?:[\s"'`)\]}]|\*\*|$) )
    (?: \(\w*+\) | \[\w*+\] | (?<!\W)'(?=\w) | [)\]}](?=\w) | [^\s"'`)\]}⟦，；）”\u3000-\u9fff] ) )++"""
_MORE_WORDS = r"(?:\ \w(?:[\w@!$%-]|['’]\w)*+(?!:|\S\w)){0,30}"
_SEED = r"[a-z]{3,8}(?:,? (?!(?:the|and|for|with)\b)[a-z]{3,8}\b){11,23}"  # of a wallet
_CLAUSE_END = r"""(?m)\s*$|[.,;!"'`)\]}*<]|\s+(?:[-–—/|(#⟦]|\S+:|(?:and|but|for|until|now|btw|yesterday|today)\b)"""
_STAND_IN = r"""(?x) [<{\[(⟦] | \W+$  # a mask, a template or a link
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


def _labels(line: str, cues: list[Cue]) -> Iterator[tuple[int, int, str]]:
    """The start, end and kind of each."""
    for at, word in cues:
        if word in _KINDS:
            before = line[max(0, at - 12) : at].lower()
            kinds = (kind for pattern, kind in _QUALIFIERS.get(word, ()) if _re(pattern).search(before))
            if kind := next(kinds, _KINDS[word]):
                yield at, at + len(word), kind


def _labelled(line: str, labels: list[tuple[int, int, str]]) -> Iterator[Span]:
    done = 0
    for start, end, kind in labels:
        if end < done or not (link := _re(_LINK).match(line, end)):
            continue
        before, is_tight = line[max(0, start - 40) : start], link[0] == "="
        if is_tight and line[start:end] in ("PASS", "TOKEN", "SECRET"):  # an environment variable
            kind = "password"
        if span := _value(line, link.end(), kind, _trust(link, kind, before)):
            done = span[1]
            opened = _re(r"(?:^|\s)(==|~~|__?|\*)\w").search(f"{before}x")
            if opened and line.endswith(opened[1], span[0] + 3, done):  # the end of a highlight or of italics
                done -= len(opened[1])
            elif is_tight and line.startswith(".", done):
                done += 1
            yield span[0], done
        elif word := _re(r"\S{200,}").match(line, end):  # so that a huge word is read only once
            done = word.end() - 100


def _trust(link: re.Match[str], kind: str, before: str) -> str:
    """How plainly a label points at what follows: "assigned", "said", "code" or "near"."""
    is_spaced = link["sign"] in ("=", "=>") and link[0] != "=" and kind != "phrase"
    is_setting = _re(r"[a-z]+\s*$").match(link.string, link.end())
    if link[0] == "::" or (is_spaced and not is_setting):
        return "code"  # in `password = newValue;` or `Password::other`, a bare word is a name
    if link["sign"] or link["tag"]:
        return "assigned"
    if link["verb"] == "to":
        return "said" if _re(r"(?i)\b(?:chang|set|reset|updat)").search(before) else "near"
    return "said" if link["verb"] else "near"


def _value(line: str, at: int, kind: str, trust: str) -> Span | None:
    """The secret that starts at `at`, if any."""
    takes_words = kind in ("password", "phrase")
    if quoted := _re(_QUOTED).match(line, at):
        value = quoted[quoted.lastindex or 0]
        is_literal = takes_words and (trust != "near" or line[at] in "\"'") and value == value.strip()
        is_chosen = is_literal and _is_chosen(value.split(), kind)
        has_secret = any(_looks_secret(word, kind, trust) for word in (value.split() if is_literal else [value]))
        is_secret = (is_chosen or has_secret) and not _re(_STAND_IN).match(value)
        return quoted.span(quoted.lastindex or 0) if is_secret else None
    if not (word := _re(_WORD).match(line, at)) or _re(_STAND_IN).match(word[0]):
        return None
    if kind == "phrase" and (seed := _re(_SEED).match(line, at)):
        return seed.span()
    if takes_words and trust in ("assigned", "said"):
        more = _re(_MORE_WORDS).match(line, word.end())
        words = [word[0], *(more[0].split() if more else ())]
        words = words[: next((n for n, each in enumerate(words) if each.lower() in _words(_PROSE)), len(words))]
        end = at + len(" ".join(words))
        ending = r"(?:ed|ing|ly|ble|ary|al|ive|ous)\b" if trust == "said" else r"^\w+ed | \w+ly$"
        is_described = len(words) < 4 and _re(ending).search(line[at:end])  # "is hashed", "Rotated quarterly"
        if _is_chosen(words, kind) and not is_described and _re(_CLAUSE_END).match(line, end):
            return at, end
    if kind == "number" and (digits := _re(r"\d{3,4}(?:[ -]\d{3,4})+\b").match(line, at)):
        word = digits
    if kind == "number" and trust == "near" and not _re(_CLAUSE_END).match(line, word.end()):
        return None  # "pin 2024 goals"
    return word.span() if _looks_secret(word[0], kind, trust) else None


@cache
def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def _is_chosen(words: list[str], kind: str) -> bool:
    """Whether plain words are a password: "sunshine", but not "required", "12 characters" or "see the vault"."""
    lowered = [word.lower().rstrip("!?.") for word in words]
    if not words or len(words) > (30 if kind == "phrase" else 6) or _words(_PROSE).intersection(lowered):
        return False
    is_about = len(words) < 4 and _words(_ABOUT).intersection(lowered)
    is_measure = words[0].rstrip("+").isdigit() and (len(words) > 1 or len(words[0]) < 4)
    has_letters = words[0].lower() != words[0].upper()  # Chinese or Japanese here is a sentence
    return not is_about and not is_measure and len("".join(words)) > 3 and (has_letters or words[0].isdigit())


def _looks_secret(value: str, kind: str, trust: str) -> bool:
    """Whether one word is a secret of this kind by its look alone."""
    if kind == "number":
        return bool(_re(r"(?=(?:\D*\d){3})[\d#*][\d#* -]{2,19}|(?=.*\d)\w{4,5}-\w{4,5}").fullmatch(value))
    if kind == "maybe_key":
        is_citation = _re(r"[A-Za-z]+(?:19|20)\d\d[A-Za-z]*").fullmatch(value)
        return len(value) >= 16 and not is_citation and not value.isalpha() and _is_random(value)
    if kind == "key":
        return len(value) >= (12 if trust == "near" else 8) and _is_random(value)
    if value.lower() in _words(_ABOUT) or _re(_TERM).search(value):
        return False
    is_mixed = _re(r"[^\W\d]\d|\d[A-Za-z]|\w[!@#$%^&*]+\w").search(value)
    return len(value) >= 6 and bool(is_mixed or (value.isdigit() and kind == "password"))


def _is_random(value: str) -> bool:
    """Whether it mixes letters and digits, runs on without a break, or keeps changing case."""
    if not _re(r"[\w+/=.~:!@#$%^&*|-]{8,}", re.ASCII).fullmatch(value):
        return False
    runs = _re(r"[A-Za-z0-9]{8,}").findall(value)
    has_odd_run = any(len(run) >= (24 if run.isalpha() else 12 if run.isdigit() else 8) for run in runs)
    return has_odd_run or len(_re(r"[a-z][A-Z\d]").findall(value)) * 6 >= max(len(value), 20)


# A label that stands alone: above its value, or in a table.

_MARKS = r"[\s>]*+(?:(?:[-*+]|\d{1,2}[.)]) +)?"  # of quotes and lists
_LABEL_END = rf"""(?xi) s? {_REMARK} (?:\ is)? [ *_`"']{{0,9}}+ (?:[:：=]:?)? [ \t\r*_]{{0,200}}+ (?:$|[|>\n])"""


def _label_at_end(text: str) -> str:
    """The kind of label that the text ends with, if it does."""
    text = text.rstrip(" \t\r|>+-")[-100:]
    labels = () if text.lstrip(" `").startswith("/") else _labels(text, _cues(text))  # not `/reset-password`
    return next((kind for _, end, kind in labels if _re(_LABEL_END).fullmatch(text, end)), "")


def _whole_value(text: str, kind: str, trust: str) -> Span | None:
    """A secret that fills its line or cell, but for a remark in brackets."""
    span = _value(text, _depth(text), kind, trust)
    return span if span and _re(r"""["'`*”,;.]*\s*(?:$|[(#])""").match(text, span[1]) else None


def _depth(line: str) -> int:
    marks = _re(_MARKS).match(line)
    return marks.end() if marks else 0


def _below_label(text: str, at: int, label: str) -> Iterator[Span]:
    """The lines of secrets that follow a label, past blank lines and the start of a code fence."""
    if not (kind := _label_at_end(label)):
        return
    is_short = len(label.split()) <= 5 and not _re(r"(?i)\b(?:enter|your|a|forgot|reset|change)\b").search(label)
    is_title = bool(_re(r"^[\s>]*(?:#|\*\*)|[:：|>][\s*_-]*$").search(label))
    is_plural = label.rstrip(" \r:*").endswith("s")
    has_begun = False
    for start, line in _lines_after(text, at + len(label)):
        if _re(r"[\s>]*+(?:(?:```+|~~~+)\w*\s*)?").fullmatch(line):
            if has_begun:
                return
            continue
        is_below = is_title or _depth(line) > _depth(label)
        is_terse = len(line.split()) <= 2 or line.islower()
        takes_words = is_below and (kind == "phrase" or (is_short and is_terse and not has_begun))
        if kind != "maybe_key" and (name := _re(r"[\s>]*[-*+] [\w .*-]{1,40}:\** +").match(line)):  # "- NAS: …"
            span = _value(line, name.end(), kind, "near") if is_below and is_plural else None
        else:
            span = None if _label_at_end(line) else _whole_value(line, kind, "assigned" if takes_words else "near")
        if not span:
            return
        has_begun = True
        yield start + span[0], start + span[1]


def _cells(row: str) -> list[tuple[int, str]]:
    cells = [(cell.start(1), cell[1]) for cell in _re(r"(?:^|\|)((?:\\.|[^|])*+)").finditer(row)]
    return cells if cells[0][1].strip(" \t>") else cells[1:]


def _in_table(text: str, start: int, line: str) -> Iterator[Span]:
    """The columns that a header row labels, or the rest of a row whose first cell is a label."""
    cells, below = _cells(line), _lines_after(text, start + len(line))
    kinds = [_label_at_end(cell) if len(cell.split()) <= 4 else "" for _, cell in cells]
    if "|" not in line or not any(kinds):
        return
    is_header = _is_rule(next(below, (0, ""))[1])
    for number, (offset, cell) in enumerate(cells[1:] if kinds[0] else ()):
        if span := _whole_value(cell, kinds[0], "code" if is_header or number else "assigned"):
            yield from _moved([span], start + offset)
    for row_start, row in below if is_header else ():
        if "|" not in row or _is_rule(row):
            return
        for kind, (offset, cell) in zip(kinds, _cells(row), strict=False):
            if kind and (span := _whole_value(cell, kind, "assigned")):
                yield from _moved([span], row_start + offset)


def _is_rule(row: str) -> bool:
    return "-" in row and "|" in row and not row.strip("|-: \t\r>")


# Erstwhile's own lines for memories and decisions. Only their quoted texts are touched, so they still parse.

_OWN_LINE = r'\s*[-*+] \d{4}-\d\d-\d\dT\S{5,25} (?:(?:remember|forget|restore|merge|separate) )?"'
_TEXT = r'"((?:[^"\\]|\\.)*+)"?'


def _in_own_line(line: str) -> Iterator[Span]:
    kind = previous = ""
    values, at = [], 0
    for text in _re(_TEXT).finditer(line):
        pieces = _re(r"\\[!-/:-@\[-`{-~]|&lt;|<br>|(?s:.)").findall(text[1])
        plain = "".join({"&lt;": "<", "<br>": "\n"}.get(piece, piece[-1]) for piece in pieces)
        offsets = list(accumulate(map(len, pieces), initial=text.start(1)))
        field = line[at : text.start()].strip(", ")
        if field == "object" or ":" in field:  # the value of a triple, or the first side of a decision
            kind = _label_at_end(previous if field == "object" else field.partition(":")[0])
        elif not field.endswith(("over", "and", "with", "current")):
            kind = ""
        if kind and _whole_value(plain, kind, "assigned"):
            values.append(text[1])
        yield from ((offsets[start], offsets[end]) for start, end in _secrets(plain))
        previous, at = plain, text.end()
    for value in values[:20]:  # a memory's text repeats its object
        for text in _re(_TEXT).finditer(line):
            repeats = re.finditer(rf"(?<![\w\\]){re.escape(value)}(?!\w)", text[1])
            yield from _moved((found.span() for found in repeats), text.start(1))


# Writing the masks.


def _masked(text: str, spans: list[Span]) -> str:
    edits = [(start, end, MASK) for start, end in spans] + list(_frontmatter_quotes(text, spans))
    pieces, at = [], 0
    for start, end, new in sorted(edits):
        if start >= at and text[start - 1 : start] + text[end : end + 1] == "[]" and new == MASK:
            new = MASK[1:-1]  # double brackets would make a wikilink
        if start >= at or start == end:
            pieces += [text[at:start], new]
        at = max(at, end)
    return "".join(pieces) + text[at:]


def _frontmatter_quotes(text: str, spans: list[Span]) -> Iterator[tuple[int, int, str]]:
    """Quotes for the bare values that a mask would break, such as `note: [REDACTED] is old`."""
    head = _re(r"(?s)(---|\+\+\+)[ \t\r]*\n.{0,100000}?\n(?=(?:\1|\.\.\.)(?!\S))").match(text)
    if not head or spans[0][0] >= head.end():
        return
    import yaml  # only now, so that hooks start quickly

    hidden = {at for start, end in spans for at in range(start, min(end, head.end()))}
    values = [value.span(1) for value in _re(r"= *(\w+)\s*\n").finditer(head[0])] if head[1] == "+++" else []
    with suppress(yaml.YAMLError):
        for token in yaml.scan(head[0], yaml.BaseLoader) if head[1] == "---" else ():
            start, end = token.start_mark.index, token.end_mark.index
            is_whole = hidden.issuperset(range(start, end)) and text[end : end + 1] != ":"
            if isinstance(token, yaml.ScalarToken) and token.plain and not is_whole:
                values.append((start, end))
    for start, end in values:
        if not hidden.isdisjoint(range(start, end)):
            apostrophes = (at for at in range(start, end) if text[at] == "'" and at not in hidden)
            yield from ((at, at, "'") for at in (start, *apostrophes, end))
