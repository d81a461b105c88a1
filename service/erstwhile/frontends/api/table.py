"""Every operation that is a command, and most of them a tool, declared once.

To add a parameter, add it to the operation's function, and describe it here. `make reference` then updates the docs.
"""

from typing import Any

from erstwhile.core.arguments import DEEPEST
from erstwhile.frontends.api import presenting, replies
from erstwhile.frontends.api.declaration import REQUIRED, About, Form, Operation, Tool
from erstwhile.frontends.api.memory_verbs import MEMORY_VERBS
from erstwhile.frontends.api.replies import listing_of, reply_of
from erstwhile.operations import query
from erstwhile.operations.editing.resolve import resolve
from erstwhile.operations.editing.write_note import write_note
from erstwhile.operations.health import health
from erstwhile.operations.search.search import search
from erstwhile.operations.synthesis.records import Synthesis
from erstwhile.operations.synthesis.synthesize import synthesize
from erstwhile_graph import records

_TIME = "An ISO date or time, or a phrase such as 'last March'."
_SUBJECT = "A person, team, project or other thing, by any of its names. The notes' writer is 'me'."
_AS_OF = f"The time in the world to ask about; by default known_at, or else now. {_TIME}"
_KNOWN_AT = f"Answer only from what the notes said at this time. A day means its end. {_TIME}"
_SCOPE = "Only notes whose frontmatter has this scope ('default' for those with none). By default, all."
_MIN_CONFIDENCE = About(
    "Leave out facts of a lower confidence, from 0 to 1. Below the default, guesses are shown too.",
    tool=Form(options={"ge": 0, "le": 1}),
)
_TEXT_SINCE, _TEXT_UNTIL = "Only text dated at or after this time.", "Only text dated at or before this time."


def _paging(for_agents: int = 20, remark: str = "By default 50, and with --json all.") -> dict[str, About]:
    """`for_agents` is the tool's default limit."""
    return {
        "limit": About(
            "The most results to give.", Form(remark=remark), Form(int, for_agents, options={"ge": 1, "le": 200})
        ),
        "offset": About("How many results to skip, to get the next page.", tool=Form(int, 0, options={"ge": 0})),
    }


def _paging_for_agents(limit: int) -> dict[str, About]:
    return {name: about._replace(command=None) for name, about in _paging(limit).items()}


_QUERIES = (
    Operation(
        query.facts,
        "Show what is true now, or was then.",
        {
            "subject": _SUBJECT,
            "predicate": (
                "A relation, by its name or a synonym: owned_by (owner), status, led_by, works_at, role, "
                "reports_to, member_of, lives_in, uses, depends_on, runs_on, version, due, or any field name."
            ),
            "object": "The value or the other end of the relation, to ask in reverse: what does this team own?",
            "as_of": _AS_OF,
            "known_at": _KNOWN_AT,
            "history": "Give the facts of every time, ended and future ones too.",
            "scope": _SCOPE,
            **_paging(),
            "min_confidence": _MIN_CONFIDENCE,
        },
        presenting.FACTS,
        presenting.facts,
        positional=("subject",),
        tool=Tool(
            description="What is true now, or was at `as_of`, with the quoted lines. Outdated values are left out.\n\n"
            "Several values marked `disputed` mean that the notes disagree. One with a `doubt` may be out of date.",
            use="what is true now, or was at `as_of`. `known_at` gives what the notes said at a time",
        ),
    ),
    Operation(
        query.timeline,
        "Draw one thing's facts and dated mentions over time.",
        {
            "subject": _SUBJECT,
            "valid_from": f"Leave out what was over before this. {_TIME}",
            "valid_to": f"Leave out what began after this. {_TIME}",
            "as_of": f"Leave out what had not begun by this time, and mark what held then. {_TIME}",
            "known_at": _KNOWN_AT,
            "scope": _SCOPE,
            **_paging(),
            "min_confidence": _MIN_CONFIDENCE,
        },
        listing_of("entries", records.TimelineEntry),
        positional=("subject",),
        tool=Tool(
            description="How one thing changed: its facts and the dated lines that mention it, oldest first.\n\n"
            "It also finds lines that gave no fact. For recent events, give `valid_from`.",
            use="how something changed, and dated mentions that gave no fact",
        ),
    ),
    Operation(
        query.entity,
        "Show all that is known about one name.",
        {"name": _SUBJECT, "as_of": _AS_OF, "known_at": _KNOWN_AT, "scope": _SCOPE, "min_confidence": _MIN_CONFIDENCE},
        replies.EntityReply,
        presenting.entity,
        positional=("name",),
        tool=Tool(
            description="A card for one name: its aliases, its current facts in both directions, and its "
            "contradictions.\n\nAn unknown name gives `found: false` and suggestions.",
            use="all about one person or thing, or to check a name",
            surface="verbs",
        ),
    ),
    Operation(
        query.related,
        "Show one thing's neighbours, or the paths between two.",
        {
            "name": _SUBJECT,
            "to": "A second name, to get the paths between the two in place of the neighbours.",
            "depth": About(
                "The most steps to take, from 1 to 6. By default 1 for neighbours and 4 for paths.",
                tool=Form(options={"ge": 1, "le": DEEPEST}),
            ),
            "predicate": "Follow only this relation, such as depends_on.",
            "as_of": _AS_OF,
            "known_at": _KNOWN_AT,
            "scope": _SCOPE,
            **_paging(),
            "min_confidence": _MIN_CONFIDENCE,
        },
        presenting.CONNECTIONS,
        presenting.related,
        positional=("name", "to"),
        tool=Tool(
            description="What one thing is connected to, or how two are, along facts in either direction. "
            "Nearest first.",
            use="what is connected to something, or how two things are",
        ),
    ),
    Operation(
        query.contradictions,
        "List the notes that disagree, and the pages that are stale.",
        {
            "subject": _SUBJECT,
            "kind": "Only this kind of contradiction.",
            "check": About("Exit with 1 if there are any, for a pre-commit hook.", Form(bool, False), tool=None),
            "known_at": _KNOWN_AT,
            "scope": _SCOPE,
            **_paging(10),
        },
        listing_of("contradictions", records.Contradiction),
        positional=("subject",),
        tool=Tool(
            description="Where notes disagree or a page is stale, with the lines on each side. "
            "A change over time is not listed.",
            use="which notes disagree or are stale",
        ),
    ),
    Operation(
        query.blame,
        "Show the lines behind a fact, what it replaced and what replaced it.",
        {
            "fact_id": "The id of a fact, from another answer.",
            "known_at": _KNOWN_AT,
            "scope": _SCOPE,
            **_paging_for_agents(20),
        },
        replies.BlameReply,
        presenting.blame,
        positional=("fact_id",),
        tool=Tool(
            description="Every quoted line behind one fact, the facts that it replaced, and those that replaced it."
            "\n\n`limit` and `offset` page through its sources.",
            use="why a fact is believed",
        ),
    ),
    Operation(
        query.changes,
        "List what was learned, ended or corrected in a period.",
        {
            "since": f"The start of the period in which the notes were edited. {_TIME}",
            "until": f"The end of that period; by default now. {_TIME}",
            "subject": _SUBJECT,
            "scope": _SCOPE,
            **_paging(),
            "min_confidence": _MIN_CONFIDENCE,
        },
        listing_of("changes", records.Change),
        positional=("since",),
        tool=Tool(
            description="What was learned, ended or corrected as the notes were edited in a period, newest first.",
            use="what is new since a date",
        ),
    ),
    Operation(
        query.explain,
        "Show what each line of a note gave and by which rule, or why it gave nothing.",
        {
            "note": "A note's path in the vault, or its file name. Add :LINE for one line.",
            "line": About("Only this line, counted from 1.", tool=Form(options={"ge": 1})),
            **_paging(),
            "min_confidence": _MIN_CONFIDENCE,
        },
        listing_of("explanations", records.Explanation),
        positional=("note",),
        tool=Tool(
            description="What each line of one note gave and by which rule, or why it gave no fact: hedged, code, an "
            "ambiguous name.\n\nUse it when a fact that a note states is missing or wrong.",
            use="why a line of a note gave no fact, or a wrong one",
        ),
    ),
    Operation(
        search,
        "Find passages by their words or meaning, with what is outdated marked.",
        {
            "query": About(
                (
                    "Words or a question; nothing in it is syntax. Leave it out to list the notes that pass a filter,"
                    " newest first."
                ),
                Form(tuple[str, ...], (), options={"json_list": False, "show_default": False}),
            ),
            "since": _TEXT_SINCE,
            "until": _TEXT_UNTIL,
            "type": (
                "Only notes with this `type` field, or of the kind journal, meeting, person, conversation or "
                "checkpoint."
            ),
            "folder": "Only notes in this folder, or below it.",
            "tag": "Only notes with this tag.",
            "workspace": "Only conversations in this folder, by path or name.",
            "session_id": "Only text from this agent session.",
            "as_of": "Search as if it were this time: later text is left out, and `outdated` is judged then.",
            "known_at": _KNOWN_AT,
            "scope": _SCOPE,
            "method": "By default hybrid where embeddings are ready, and else keyword.",
            "group": "Put the hits of each folder together.",
            **_paging(10, remark=""),
        },
        replies.SearchReply,
        presenting.search,
        positional=("query",),
        tool=Tool(
            description="Finds passages of the notes, each with its place, date and facts.\n\n"
            "One that is no longer true is marked `outdated`, ranks below the current one, and has `replaced_by`.",
            use="find text by words or meaning, with outdated lines marked, or list notes by date or session",
        ),
    ),
    Operation(
        synthesize,
        "Have your LLM answer a question from the notes, with citations.",
        {"question": "The question, in plain words.", "since": _TEXT_SINCE, "until": _TEXT_UNTIL, "scope": _SCOPE},
        reply_of(Synthesis),
        positional=("question",),
        tool=Tool(
            description="[EXPENSIVE: calls the user's LLM] Answers a question across many notes, citing them, with "
            "gaps and disputes.\n\nFor a lookup, use `recall` or `entity`.",
            use="a cited answer written by an LLM; it costs money, so try the others first",
            surface="verbs",
            spends=True,
        ),
    ),
    Operation(
        health,
        "Show the state of the index, without changing it.",
        _paging_for_agents(10),
        replies.HealthReply,
        presenting.health,
        tool=Tool(
            description="Whether the index is complete, and each note that could not be read, with its line and "
            "remedy.",
            use="if answers seem to lack something",
        ),
    ),
)

_WRITES = (
    Operation(
        resolve,
        "Settle a contradiction, reject a fact, or merge or separate two names.",
        {
            "action": (
                "keep: the side in `choice` is right. replace: that side replaced the other `on` a date. accept: "
                "all sides are right. reject: a fact, or the side in `choice`, is wrong. merge: `target` is "
                "another name for `choice`. separate: they are two things."
            ),
            "target": "A contradiction's id; for reject also a fact's id; for merge and separate, a name.",
            "choice": About(
                "A side, by what it says or by its number from 1; for merge and separate, the second name.",
                Form(str | None),
            ),
            "on": f"For replace, when the change happened. {_TIME}",
            "reason": About("Why, in a sentence. It is kept with the decision.", tool=Form(str, REQUIRED)),
        },
        replies.ResolveReply,
        presenting.resolve,
        positional=("action", "target", "choice"),
        tool=Tool(
            description="Records the user's decision on a contradiction, a wrong fact or two names, as a line in their "
            "notes.\n\nIt outranks the notes, so use it only for what the user has told you. "
            "Deleting the line undoes it.",
            use="to record which side is right, once the user has said so",
        ),
    ),
    Operation(
        write_note,
        "Add text to one section of a note, or replace it. The rest of the file stays byte for byte.",
        {
            "path": "The note, from the vault's folder, such as projects/Atlas.md.",
            "section": "The words of a ## heading.",
            "content": About(
                "Markdown, with no # or ## heading.",
                Form(str | None, None, "By default, or with -, standard input.", {"allow_leading_hyphen": True}),
            ),
            "replace": "Replace the section's text and subsections.",
            "frontmatter": About(
                "Fields for a new note.", Form(tuple[str, ...], (), "Each is NAME=VALUE."), Form(dict[str, Any] | None)
            ),
            "scope": "The note's scope.",
        },
        replies.WriteNoteReply,
        presenting.write_note,
        positional=("path", "section", "content"),
        tool=Tool(
            description="Adds text to one section of a note, or replaces it. A missing note or section is made; "
            "the rest stays.",
            use="to save longer text as a section of a note",
            destroys=True,
        ),
    ),
)

_FINDINGS = (
    Operation(
        query.proposals,
        "List the names that look like one, with the lines that use them.",
        _paging(),
        listing_of("proposals", records.Proposal),
    ),
    Operation(
        query.duplicates,
        "List the facts and passages that stand in several notes.",
        _paging(),
        listing_of("duplicates", records.Duplicate),
    ),
    Operation(
        query.topics,
        "List the groups of entities that facts and links tie together.",
        _paging(),
        listing_of("topics", records.Topic),
    ),
    Operation(
        query.digest,
        "Print what changed and what needs a look, as markdown.",
        {"since": "Where it begins. By default a week ago, or as the job's last."},
        replies.DigestReply,
        lambda _, markdown, __: replies.DigestReply(markdown=markdown),
        positional=("since",),
    ),
)

OPERATIONS = {operation.name: operation for operation in (*_QUERIES, *MEMORY_VERBS, *_WRITES, *_FINDINGS)}
