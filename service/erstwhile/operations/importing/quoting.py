"""Puts what someone said in a quote, where it keeps its formatting but can run, load, hide or forge nothing."""

import re

_FENCE = re.compile(r"([ >]*+(?:[-*+] |\d+\. )? *+)(`{3,}|~{3,})([^`]*)")
# Editors run these.
_RUNS = re.compile(r"\s*(?:data(?:view|core)|query|tasks|js-engine|meta-bind|button|base\b|run-|ad-|\{)", re.IGNORECASE)
_CODE_SPAN = re.compile(r"(?<![`\\])(`[^`]+`)(?!`)")
_ACTIVE = re.compile(r"(?<!\\)(\\*+)(<(?=[A-Za-z/!?])|(?<=!)\[|(?<=%)%|(?<=:):(?= )|(?<=\$)\$)")
_LIKE_A_LABEL = re.compile(r"^([\s>]*)\*\*(?=(?:User|Assistant)\*\*,)")
_ANYWHERE = re.compile(r"<(?=%|\s*private(?![\w-]))", re.IGNORECASE)  # Templater and privacy look into code too


def quoted(text: str) -> list[str]:
    """`text` must have been scrubbed."""
    lines, fence = [], ""
    for line in text.split("\n"):
        line = _LIKE_A_LABEL.sub(r"\1\\*\\*", _ANYWHERE.sub("&lt;", line.rstrip()))
        if found := _FENCE.fullmatch(line):
            line = f"{found[1]}{found[2]}text" if _RUNS.match(found[3]) else line
            if not fence:
                fence = found[2] if len(found[1]) < 4 else ""
            elif found[2].startswith(fence) and not found[3]:
                fence = ""
        elif not fence:
            line = "".join(_inert(piece, is_code=index % 2 == 1) for index, piece in enumerate(_CODE_SPAN.split(line)))
        lines.append(f"> {line}".rstrip())
    return lines


def _inert(piece: str, is_code: bool) -> str:
    if is_code:
        return re.sub(r"^`\s*(\$?=)", "`\u2060\\1", piece)  # which Dataview would evaluate
    return _ACTIVE.sub(lambda found: found[0] if len(found[1]) % 2 else f"{found[1]}\\{found[2]}", piece)
