"""Every operation that is a command, and most of them a tool, declared once.

To add a parameter, add it to the operation's function, and describe it here. `make reference` then updates the docs.
"""

from typing import Any

from erstwhile.core.arguments import DEEPEST
from erstwhile.frontends.api import presenting, replies
from erstwhile.frontends.api.declaration import LEAST_TOKENS, REQUIRED, About, Form, Operation, Tool
from erstwhile.frontends.api.memory_verbs import MEMORY_VERBS
from erstwhile.frontends.api.replies import listing_of, reply_of
from erstwhile.operations import query
from erstwhile.operations.ask.ask import ask
from erstwhile.operations.editing.resolve import resolve
from erstwhile.operations.editing.write_note import write_note
from erstwhile.operations.health import health
from erstwhile.operations.read import read
from erstwhile.operations.search.search import search
from erstwhile.operations.synthesis.records import Synthesis
from erstwhile.operations.synthesis.synthesize import synthesize
from erstwhile_graph import records

_TIME = "ISO, or a phrase such as 'last March'."
_SUBJECT = "Any name of a person or thing. The user is 'me'."
_AS_OF = f"The time to ask about. {_TIME}"
_KNOWN_AT = "Use the notes as they stood then."
_SCOPE = "Only this scope."
_MIN_CONFIDENCE = About(
    "Lower it to get guesses too.",
    tool=Form(options={"ge": 0, "le": 1}),
)
_TEXT_SINCE, _TEXT_UNTIL = "Only text dated then or later.", "Only text dated then or earlier."
_BUDGET = About("The reply's most tokens.", tool=Form(options={"ge": LEAST_TOKENS}))


def _paging(for_agents: int = 20, remark: str = "By default 50, and with --json all.") -> dict[str, About]:
    """`for_agents` is the tool's default limit."""
    return {
        "limit": About("The most results.", Form(remark=remark), Form(int, for_agents, options={"ge": 1, "le": 200})),
        "offset": About("Results to skip: a next_offset.", tool=Form(int, 0, options={"ge": 0})),
    }


def _paging_for_agents(limit: int) -> dict[str, About]:
    return {name: about._replace(command=None) for name, about in _paging(limit).items()}


_WORDS = Form(tuple[str, ...], (), options={"json_list": False, "show_default": False})  # a shell needs no quotes


_QUERIES = (
    Operation(
        ask,
        "Answer a question in your own words, with dates and the lines behind it.",
        {
            "question": About(
                "The question in plain words, with any names and times.", _WORDS._replace(default=REQUIRED)
            ),
            "as_of": _AS_OF,
            "known_at": _KNOWN_AT,
            "scope": _SCOPE,
            "budget_tokens": _BUDGET,
        },
        reply_of(records.Answer),
        positional=("question",),
        tool=Tool(
            description="Try this first for any question about the user's notes. A short answer: what holds and since "
            "when, what came before, and dated passages with path:line for `read`. “…” marks where a passage or a list "
            "goes on; without it, that is all.",
            use="any question about the notes. Try it first",
            is_text=True,
        ),
    ),
    Operation(
        read,
        "Print the lines around a citation, or the start of a note.",
        {
            "note": "A citation such as Atlas.md:12-15, a note's path, or its file name.",
            "lines": About(
                "A line, which gets five more on each side, or an exact range such as 12-40.",
                Form(str | None),
                Form(str | int | list[int] | None),
            ),
            "known_at": _KNOWN_AT,
            "scope": _SCOPE,
            "budget_tokens": _BUDGET,
        },
        reply_of(records.NoteLines),
        positional=("note", "lines"),
        tool=Tool(
            description="The numbered lines around a citation from the user's notes, or a note's start.",
            use="the lines around a citation",
            is_text=True,
        ),
    ),
    Operation(
        query.facts,
        "Show what is true now, or was then.",
        {
            "subject": _SUBJECT,
            "predicate": "A relation such as owner, status, led_by, works_at, role, member_of, uses, or any field.",
            "object": "The value, to ask in reverse: what does this team own?",
            "as_of": _AS_OF,
            "known_at": _KNOWN_AT,
            "history": "Ended and future facts too.",
            "scope": _SCOPE,
            **_paging(),
            "min_confidence": _MIN_CONFIDENCE,
        },
        replies.FactsReply,
        presenting.facts,
        positional=("subject",),
        tool=Tool(
            description="Lists the facts in the user's notes that hold now, or held at `as_of`, with their lines; if "
            "none, the likeliest passages. `disputed`: notes disagree. `doubt`: it may be out of date.",
            use="what is true now, or was at `as_of`. `known_at` gives what the notes said at a time",
        ),
    ),
    Operation(
        query.timeline,
        "Draw one thing's facts and dated mentions over time.",
        {
            "subject": _SUBJECT,
            "valid_from": f"Leave out what was over before this. {_TIME}",
            "valid_to": "Leave out what began after this.",
            "as_of": "Stop at this time, and mark what held then.",
            "known_at": _KNOWN_AT,
            "newest_first": About("Start from the newest.", tool=Form(default=True)),
            "scope": _SCOPE,
            **_paging(),
            "min_confidence": _MIN_CONFIDENCE,
        },
        listing_of("entries", records.TimelineEntry),
        positional=("subject",),
        tool=Tool(
            description="How one person or thing changed: its facts and the dated lines of the user's notes that "
            "mention it, newest first.",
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
            description="A card for one name in the user's notes: its current facts, what its page says and its latest "
            "mentions. An unknown name gives suggestions and the likeliest passages.",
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
            description="What one thing in the user's notes is connected to, or how two are, along facts in either "
            "direction. Nearest first.",
            use="what is connected to something, or how two things are",
            surface="full",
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
            description="Where the user's notes disagree or a page is stale, with the lines on each side. "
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
            surface="full",
        ),
    ),
    Operation(
        query.changes,
        "List what was learned, ended or corrected in a period.",
        {
            "since": f"The start of the period in which the notes were edited. {_TIME}",
            "until": "The end of that period; by default now.",
            "subject": _SUBJECT,
            "scope": _SCOPE,
            **_paging(),
            "min_confidence": _MIN_CONFIDENCE,
        },
        listing_of("changes", records.Change),
        positional=("since",),
        tool=Tool(
            description="The facts that were learned, ended or corrected as the user edited their notes, newest first.",
            use="what is new since a date",
            surface="full",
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
            surface="full",
        ),
    ),
    Operation(
        search,
        "Find passages by their words or meaning, with what is outdated marked.",
        {
            "query": About("Plain words. Without it, the notes that pass the filters, newest first.", _WORDS),
            "since": _TEXT_SINCE,
            "until": _TEXT_UNTIL,
            "type": "Only notes with this `type`, or journal, meeting, person, conversation or checkpoint.",
            "folder": "Only notes in this folder, or below it.",
            "tag": "Only notes with this tag.",
            "workspace": "Only conversations in this folder.",
            "session_id": "Only text from this agent session.",
            "as_of": "Search as if it were this time.",
            "known_at": _KNOWN_AT,
            "scope": _SCOPE,
            "method": "How to match.",
            "group": "Group the hits.",
            **_paging(10, remark=""),
        },
        replies.SearchReply,
        presenting.search,
        positional=("query",),
        tool=Tool(
            description="Lists passages of the user's notes, by words or meaning and by filters, with place and date. "
            "One that is no longer true is marked `outdated`.",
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
            surface="full",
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
            "on": "For replace, when the change happened.",
            "reason": About("Why, in a sentence.", tool=Form(str, REQUIRED)),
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
            description="Adds text to one section of a note of the user's, or replaces it. A missing note or section "
            "is made; the rest stays.",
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
