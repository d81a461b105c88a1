"""The part of the table of operations that follows the MEMORY_VERBS protocol."""

from erstwhile.frontends.api import presenting
from erstwhile.frontends.api.declaration import About, Form, Operation, Tool
from erstwhile.frontends.api.replies import reply_of
from erstwhile.operations.memory.forget import forget
from erstwhile.operations.memory.recall import context_pack, delta, recall
from erstwhile.operations.memory.records import ContextPack, Delta, Forgotten, Recall, Remembered
from erstwhile.operations.memory.remember import remember

_SAID_SINCE = "Only facts said since this time."
_SESSION = "This conversation's id."
_ONLY_SCOPE = "Only this scope."
_ENTITIES = "Names or slugs, with commas between them. The first 8 count."
_BUDGET = About("The most to give, at 4 characters a token.", tool=Form(float | None))
_INCLUDE_PRIVATE = "Private facts too. It has no effect over MCP."

MEMORY_VERBS = (
    Operation(
        remember,
        "Add a fact to the vault, as a line of markdown.",
        {
            "fact": "One thing to remember, in a full sentence.",
            "provenance": About("Where it comes from, such as 'the user, in chat'.", Form(default="the command line")),
            "ttl": "When it expires: 30d, 12h, 45m or an ISO time.",
            "entity": "The person or thing that it is about: a name or a slug.",
            "kind": "What sort of thing it is.",
            "visibility": "A private fact cannot be read back over MCP.",
            "subject": "With predicate and object, states it exactly. By default, entity.",
            "predicate": "Such as owned_by, works_at, status, prefers, or any attribute.",
            "object": "The value.",
            "valid_from": "When it became true.",
            "valid_to": "When it stops being true.",
            "supersedes": About("The id of a fact that it replaces.", Form(str | None)),
            "pin": "Put it in every briefing and bundle: for standing rules.",
            "session_id": _SESSION,
            "scope": "The scope to keep it in.",
        },
        reply_of(Remembered),
        presenting.memory_verb,
        positional=("fact",),
        tool=Tool(
            description="Saves one fact in the user's notes for later conversations. The reply's `may_replace` lists "
            "earlier memories: end those that it updates or repeats with `forget` and `replaced_by`.",
            use="to keep a fact for later conversations",
            surface="verbs",
        ),
    ),
    Operation(
        recall,
        "Show what was remembered and what the notes state, newest first.",
        {
            "entity": "Facts about this name or slug.",
            "query": "A question or words: gives the memories and passages that bear on it.",
            "task": "What you are about to do, for a bundle: current facts first, nothing twice.",
            "since": _SAID_SINCE,
            "session_id": "Only what it remembered; with task, leave out what it has had.",
            "include_expired": "Also superseded, expired and forgotten facts.",
            "limit": About(
                "The most facts, and the most results. By default 50; with only query, 10.", tool=Form(float | None)
            ),
            "offset": "Facts to skip.",
            "budget_tokens": _BUDGET,
            "scope": _ONLY_SCOPE,
        },
        reply_of(Recall),
        presenting.memory_verb,
        positional=("entity",),
        tool=Tool(
            description="Gives what was remembered and what the user's notes state, as it holds now. "
            "A fact with `possibly_outdated_by` or `doubt` may be out of date.",
            use="what was remembered, or with `task` all that bears on what you are about to do",
            surface="verbs",
        ),
    ),
    Operation(
        forget,
        "Let a fact expire, or undo that.",
        {
            "id": About("An id from remember, recall or facts. With replaced_by, several: a,b.", Form(str)),
            "reason": "Why. It is kept.",
            "replaced_by": About("The id of the memory that takes its place.", Form(str | None)),
            "unpin": "Only take its pin away.",
            "undo": "Bring it back. With replaced_by: both hold. With unpin: pin it.",
        },
        reply_of(Forgotten),
        presenting.memory_verb,
        positional=("id",),
        tool=Tool(
            description="Ends a memory or a fact of the user's notes that no longer holds. Its history stays.",
            use="to let a fact expire, or to undo that",
            surface="verbs",
        ),
    ),
    Operation(
        context_pack,
        "Print cards and facts for some names, to start a conversation with.",
        {
            "entities": _ENTITIES,
            "budget_tokens": _BUDGET,
            "since": _SAID_SINCE,
            "session_id": _SESSION,
            "include_private": _INCLUDE_PRIVATE,
            "scope": _ONLY_SCOPE,
        },
        reply_of(ContextPack),
        presenting.memory_verb,
        positional=("entities",),
        tool=Tool(
            description="Cards, open threads and facts for some names, packed in that order, and the same as `text`.",
            use="cards and facts for several names, as a conversation starts",
            surface="full",
        ),
    ),
    Operation(
        delta,
        "Show the notes and facts that were recorded after a cursor.",
        {
            "since": "Give what was recorded after this time.",
            "since_slug": "The slug of the last next_cursor.",
            "session_id": "Have the cursor kept under this id. Its first call is empty.",
            "entities": _ENTITIES,
            "budget_tokens": _BUDGET,
            "include_private": _INCLUDE_PRIVATE,
            "scope": _ONLY_SCOPE,
        },
        reply_of(Delta),
        presenting.memory_verb,
        positional=("since",),
        tool=Tool(
            description="The notes and facts recorded after a cursor, oldest first. "
            "While `has_more`, go on from `next_cursor`.",
            use="what is new since your last call",
            surface="full",
        ),
    ),
)
