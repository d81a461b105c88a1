"""Secrets that are known by their shape: keys with a prefix, logins in addresses, and options of commands."""

import re
from collections.abc import Iterator

from erstwhile_graph.masking.spans import Cue, Span, regex
from erstwhile_graph.masking.values import STAND_IN, is_random

LONG_WORD = "x" * 20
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


def in_known_shapes(line: str, cues: list[Cue]) -> Iterator[Span]:
    """The keys and tokens in a line that have the prefix or the shape of a known provider."""
    end = 0
    for at in (at for at, cue in cues if cue == LONG_WORD):
        if at < end or not (word := regex(r"[\w.+/=~-]*").match(line, at)):
            continue
        start, end = max(end, at - 12), word.end()
        if "base64," in line[max(0, at - 200) : at].split(" ")[-1]:  # an image
            continue
        for found in regex(_SHAPE).finditer(line, start, end):
            tail = found["tail"]
            if not tail or regex(r"[A-Za-z0-9]{16}|^\d{4}").search(tail) or is_random(tail):  # not `hf_hub_download`
                yield found.span()


def in_private_keys(text: str) -> Iterator[Span]:
    """The lines of each private key in PEM form."""
    for key in regex(_PEM).finditer(text) if "PRIVATE KEY" in text else ():
        yield from (line.span() for line in regex(r"""[\w+/=-][^\r\n"']+""").finditer(text, *key.span()))


# Logins in addresses, and secrets in commands and headers.

# Up to the next address. The user may be an email address, but does not run on into a link or a JSON key.
_LOGIN = r"""(?x) ://(?!\[|git@) [^\s:/"]{0,100} (?!(?<=http)://|(?<=https)://) :
    (?P<rest> (?:(?!\w{1,30}://[^\s:/]{0,100}:)[^\s"`]){1,2000} )"""
_PORT = r"(?:\d{1,5}|\$\w+|\$?\{+\w+\}+|<\w+>|port|PORT)/"
_HOST = r"@(?:[\w.-]+(?P<port>:\d+)|[\w.-]+\.\w+|localhost)(?![^/]*@)"
_ARGUMENT = r"""["']?([^\s"'`]{3,})"""
# A cue, and what follows it. The group is the secret.
COMMANDS = {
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


def in_addresses(line: str) -> Iterator[Span]:
    """The passwords and tokens in URLs.

    People leave "/" and "@" in a password unescaped, so it ends where a host plainly begins, or at the last "@".
    """
    yield from (token.span(1) for token in regex(r"://(?=[a-z]{0,100}\d)(\w{24,300})@").finditer(line))
    for found in regex(_LOGIN).finditer(line):
        rest, scheme = found["rest"], line[max(0, found.start() - 5) : found.start()].lower()
        host = regex(_HOST).search(rest, 1)
        end = host.start() if host else rest.rfind("@")
        is_web = scheme.endswith(("http", "https", "ws", "wss"))
        has_port = is_web and regex(_PORT).match(rest) and not (host and host["port"])
        is_other = has_port or rest.startswith("@sha256:", end) or scheme.endswith("file")
        if end > 0 and not is_other and not regex(STAND_IN).match(rest[:end]):
            yield found.start("rest"), found.start("rest") + end


def in_commands(line: str, cues: list[Cue]) -> Iterator[Span]:
    """The secrets in the options of commands such as `curl -u`, and in headers such as `Authorization`."""
    end = 0
    for at, cue in cues:
        if at >= end and cue in COMMANDS and (found := regex(COMMANDS[cue], re.I).match(line, at + len(cue))):
            end = found.end()
            if not regex(STAND_IN).match(found[1]):
                yield found.span(1)
