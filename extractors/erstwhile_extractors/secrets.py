"""Masks passwords, keys and tokens in text."""

import re

MASK = "[REDACTED]"  # the prose rules take it for a blank

_SHAPES = re.compile(
    r"""
      -----BEGIN\ [A-Z ]{0,30}PRIVATE\ KEY[A-Z ]{0,10}----- .*? (?:-----END\ [A-Z ]{0,50}-----|\Z)
    | (?:gh[pousr]_[A-Za-z0-9]{30}|github_pat_\w{20}|sk-ant-[\w-]{10}|(?:glpat|xox[abpr]|GOCSPX)-[\w-]{10}) [\w-]*
    | (?:(?<![A-Za-z0-9])|(?<=\\n)|(?<=%[23][0-9A-F])) (?:
        sk-(?=[\w-]{0,200}[A-Z\d])[\w-]{20,} | sk-[a-z]{20,}
      | (?:[srp]k_(?:live|test)|whsec|gh[pousr]|hf|gsk|r8|sbp|shp(?:at|ss|ca)|do[opr]_v1|lin_api|ntn)
        _[A-Za-z0-9_]{0,30}[A-Za-z0-9]{16}\w*
      | npm_[A-Za-z0-9]{30,}
      | (?:glrt|xox[a-z]|xapp)-[\w-]{10,}
      | (?:xai|pplx|tvly)-[A-Za-z0-9]{24}[\w-]* | pypi-AgE[\w-]{20,} | AGE-SECRET-KEY-1\w{20,}
      | (?:AKIA|ASIA)[A-Z0-9]{16}\b
      | AIza[\w-]{30,} | ya29\.[\w.-]{20,} | hvs\.[\w-]{20,}
      | SG\.[\w-]{16,100}\.[\w-]{16,}
      | (?<![_-])eyJ[\w-]{8,}+\.[\w-]{3,}+\.[\w-]*
      | \d{8,10}:AA[\w-]{30,}
    )
    | (?:(?<=hooks\.slack\.com/services/)|(?<=discord\.com/api/webhooks/)) [\w/-]{20,}
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
# What stands before the value is kept, so that the sentence can still be read.
_LABELLED = re.compile(
    r"""
      (?P<address> ://(?=[a-z]{0,100}\d)(?=\w{24,300}@) ) [^\s/]{1,300} (?=@)
    | (?P<header> \b(?:bearer\ +(?=[\w.~+/-]{0,200}[\d_.-]\w|\w{24})
                    |authorization["']?:\ *["']?(?:(?:basic|token|bearer)\ +|(?=[\w-]{16})(?=[\w-]{0,200}\d))) )
      [\w.~+/=-]{8,}
    | (?P<option>
          \b(?:curl|wget)\b[^\n]{0,200}?\ (?:-u|--user)[ =]["']?[^\s:]{1,100}:
        | \b(?:mysql|mariadb)\w{0,9}\b[^\n]{0,200}?\ (?-i:-p)
        | \bsshpass\ -p\ ?
      ) \S{3,}
    | (?P<cookie> \b(?:set-)?cookie:\ ) (?=[\w.-]{1,100}=) [^\n"'`]+
    | (?P<encoded> [?&](?:sig|x-amz-signature)= | "auth":\ ?" ) [\w%+/=-]{20,}
    | (?P<element> <(?:password|secret|token|api_?key)> ) [^\s<$]{4,500} (?=</)
    | (?P<variable> (?-i:PASS(?:WO?R?D)?|SECRET|TOKEN)=(?<!BYPASS=) )
      (?![$<{\[⟦=\\]|\d+\b|[a-z_.]+[(\[]["')]) [^\s"'`]{4,}
    | (?P<setting>
        --[a-z-]{0,30}(?:token|password|secret|key)\ (?=\S{0,200}\d) |
        (?:--password|(?-i:PASSWORD)|with\ password|identified\ by(?=\ '))\ (?=["']) |
        (?:api[ _-]?key|(?:access|account|secret|private|signing|encryption)[_-]?key(?:_base)?|secret|token
          |passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|(?-i:[A-Z]_KEY))
        (?:\\?["'`]\]?)? (?:\*\*)? (?::\ ?str(?:ing)?(?=\ ?=))?
        (?:[ \t]{0,9}(?:=>?|:=?)(?:\*\*(?=\ ))?[ \t]{0,9}|\ is:?\ ) )
      (?P<value> \\?"[^"\n]{4,500}" | '[^'\n]{4,500}' | `[^`\n]{4,500}` | [^\s"'`,;)]{6,} )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Up to the next address. The user may be an email address, but does not run on into a link or a JSON key.
_LOGIN = re.compile(
    r"""://(?!\[|git@) [^\s:/"]{0,100} (?!(?<=http)://|(?<=https)://) :
    (?P<rest> (?:(?!\w{1,30}://[^\s:/]{0,100}:)\S){1,2000} )""",
    re.VERBOSE,
)
_PORT = re.compile(r"(?:\d{1,5}|\$\w+|\$?\{+\w+\}+|<\w+>|port|PORT)/")
_HOST = re.compile(r"@(?:[\w.-]+(?P<port>:\d+)|[\w.-]+\.\w+|localhost)(?![^/]*@)")
_IS_CODE = re.compile(r"""\\?["'`]?(?:\$\{?[A-Z_]+\b|[<{⟦]|\[REDACTED)|[A-Za-z_.]+[(\[]""")


def mask_secrets(text: str) -> str:
    return _LABELLED.sub(_without_value, _LOGIN.sub(_without_password, _SHAPES.sub(_line_by_line, text)))


def _line_by_line(found: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]+", MASK, found[0])


def _without_password(found: re.Match[str]) -> str:
    """People leave "/" and "@" in a password unescaped, so it ends where a host plainly begins, or at the last "@"."""
    rest, scheme = found["rest"], found.string[max(0, found.start() - 5) : found.start()].lower()
    host = _HOST.search(rest, 1)
    end = host.start() if host else rest.rfind("@")
    has_port = scheme.endswith(("http", "https", "ws", "wss")) and _PORT.match(rest) and not (host and host["port"])
    is_image = rest.startswith("@sha256:", end)
    if end < 1 or has_port or is_image or scheme.endswith("file"):
        return found[0]
    return found[0].removesuffix(rest) + MASK + rest[end:]


def _without_value(found: re.Match[str]) -> str:
    if not found["setting"]:
        return next(filter(None, found.groups())) + MASK
    return found["setting"] + MASK if _is_a_secret(found["setting"], found["value"]) else found[0]


def _is_a_secret(label: str, value: str) -> bool:
    """Not `token: string`, `token = lexer.next()` or "the password is required"."""
    is_a_password = "pass" in label.lower()
    if _IS_CODE.match(value) or (value.isdigit() and len(value) < 12 and not is_a_password):
        return False
    is_random = bool(re.search(r"\d", value)) or bool(re.fullmatch(r"[A-Za-z+/=]{24,}", value))
    if label.lower().endswith((" is ", " is: ")):
        return is_random or (value[0] in "\"'" and is_a_password)
    if label[1:].startswith("_KEY"):  # as often that of a cache or a table
        return is_random and len(value) >= 16
    is_a_variable = label.endswith("=") and (label.isupper() or is_a_password)
    is_a_variable |= is_a_password and label.isupper() and value.lower() not in ("string", "required", "optional")
    return is_random or is_a_variable or value.startswith(('"', "'", '\\"'))
