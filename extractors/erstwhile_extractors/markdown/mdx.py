"""Blanks the JavaScript in an MDX note, which states nothing. The text between its tags stays."""

import re

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+\}"
_SCRIPT = re.compile(
    rf"""
      (?P<code> ^[ \t>*+-]{{0,80}}(?P<fence>`{{3,20}}|~{{3,20}})[^`\n]*\n .*? (?:^[ \t>]*(?P=fence)|\Z)
              | `[^`\n]{{1,1000}}` )
    # A statement goes on past an empty line if what follows is indented, or closes it.
    | ^(?:import\ (?:[{{*"']|\w+(?:,\ ?[{{*]|\ from\ ["']))
        |export\ (?:[{{*]|(?:const|let|var|default|function|async)\b))
      [^\n]* (?: \n[ \t]*+\S[^\n]* | (?:\n[ \t]*+(?=\n))++ \n(?:[ \t]++\S|[)}}\]])[^\n]* )*+
    | \{{/\* .*? (?:\*/\ *\}}|\Z)
    | ^[ \t]{{0,80}}{_BRACES}[ \t]*$
    | <(?P<listing>Code\w*+)(?:\s[^<>]*+)?(?<!/)> .*? (?:</(?P=listing)>|\Z)
    | </?(?:[A-Z][\w.]*+|div|section|details|summary|(?=>)) (?:\s(?:[^<>{{}}"']|"[^"]*+"|'[^']*+'|{_BRACES})*+)? /?>
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)


def without_script(text: str) -> str:
    """Blanks imports, exports, comments, expressions on lines of their own, and JSX tags. Line numbers stay."""
    return _SCRIPT.sub(lambda match: match["code"] or "\n" * match[0].count("\n"), text)
