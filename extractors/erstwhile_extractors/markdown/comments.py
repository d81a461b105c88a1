"""Blanks what a markdown parser would take for text, though no editor shows it as a statement."""

import re

_HIDDEN = re.compile(
    r"""(?=[`<%\#:{]|^)  # which spares most characters the alternatives
    (?: (?P<code> ^[ \t>*+-]{0,80}(?P<fence>`{3,20}|~{3,20})[^`\n]*\n .*? (?:^[ \t>]*(?P=fence)|\Z)
              | (?<!`)(?P<ticks>`{1,3})[^`\n]{1,1000}(?P=ticks) )
    | <!-- .*? (?:-->|\Z)
    | (?:^%%|%%(?=.*?%%)) .*? (?:%%|\Z)
    | ^[ \t]{0,80}\$\$[ \t]*$ .*? (?:\$\$|\Z)
    | \#\+BEGIN_(?P<block>SRC|QUERY|EXAMPLE|COMMENT|EXPORT) .*? (?:\#\+END_(?P=block)|\Z)
    | \#\+(?:BEGIN|END)_[A-Z]+
    # Liquid, Jinja, Hugo, MDX and Templater. An opener that is never closed is only being talked about.
    | \{(?:%-?|\{[<%])\ ?(?P<tag>comment|highlight|code|codeblock|mermaid)\b
      (?:(?!\{(?:%-?|\{[<%])\ ?(?P=tag)\b).){0,50000}? \{(?:%-?\ ?end|\{[<%]\ ?/\ ?)(?P=tag)\ ?(?:-?%\}|[>%]\}\})
    | \{%-?\ ?(?:\#|liquid\b) (?:(?!\{%).){0,50000}? %\}
    | \{\#-?\s (?:(?!\{\#).){0,50000}? \#\}
    | \{\{?(?:-\ )?/\* (?:(?!/\*).){0,50000}? \*/(?:\ -)?\}\}?
    | <% (?:(?!<%|%>)[^\n]){0,1000} \n (?:(?!<%).){0,50000}? %>  # on one line, it marks its value as unfilled
    | :LOGBOOK:(?:\n[ \t]*(?:CLOCK:|\*\ State)[^\n]*)*\n[ \t]*:END: )
    """,
    re.VERBOSE | re.MULTILINE | re.DOTALL,
)
_OPENERS = ("<!--", "%%", "$$", "#+", ":LOGBOOK:", "{%", "{{", "{#", "{/*", "<%")  # of all that is blanked


def without_comments(text: str) -> str:
    """Blanks comments, formulas, templates' code and Logseq's query blocks. Line numbers stay as they were."""
    if not any(opener in text for opener in _OPENERS):
        return text
    return _HIDDEN.sub(lambda match: match["code"] or "\n" * match[0].count("\n"), text)
