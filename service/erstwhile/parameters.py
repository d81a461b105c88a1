"""What each parameter of a query means, said once for the command line and for MCP."""

_TIME = "An ISO date or time, or a phrase such as 'last March'."

SUBJECT = "A person, team, project or other thing, by any of its names. The notes' writer is 'me'."
PREDICATE = (
    "A relation, by its name or a synonym: owned_by (owner), status, led_by, works_at, role, reports_to, member_of, "
    "lives_in, uses, depends_on, runs_on, version, due, or any field name."
)
OBJECT = "The value or the other end of the relation, to ask in reverse: what does this team own?"
AS_OF = f"The time in the world to ask about; by default known_at, or else now. {_TIME}"
KNOWN_AT = f"Answer only from what the notes said at this time. A day means its end. {_TIME}"
HISTORY = "Give the facts of every time, ended and future ones too."
VALID_FROM = f"Leave out what was over before this. {_TIME}"
VALID_TO = f"Leave out what began after this. {_TIME}"
TIMELINE_AS_OF = f"Leave out what had not begun by this time, and mark what held then. {_TIME}"
KIND = "Only this kind of contradiction."
FACT_ID = "The id of a fact, from another answer."
SINCE = f"The start of the period in which the notes were edited. {_TIME}"
UNTIL = f"The end of that period; by default now. {_TIME}"
SCOPE = "Only notes whose frontmatter has this scope ('default' for those with none). By default, all."
LIMIT = "The most results to give."
OFFSET = "How many results to skip, to get the next page."
