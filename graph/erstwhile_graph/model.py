"""What extractors produce and the resolver consumes."""

from enum import IntEnum, StrEnum
from typing import NamedTuple, final

from msgspec import Struct, field

from erstwhile_graph.names import name_key
from erstwhile_graph.times import MAX_INSTANT, Instant, When, runs_backwards, start_of

DEFAULT_SCOPE = "default"
DEFAULT_MIN_CONFIDENCE = 0.6  # a claim below it ends and disputes nothing, and shows only if asked for


class Stance(StrEnum):
    """What a claim says of its value: that it holds, has ended, is denied, and so on."""

    HOLDS = "holds"
    ENDED = "ended"  # "left", "no longer", "used to"
    PAST = "past"  # held once, with no word on when it ended: "worked at"
    DENIED = "denied"
    NEVER = "never"
    CALLED_OFF = "called off"  # "will not join after all"
    STAYS = "stays"  # "is no longer leaving"


ASSERTING = (Stance.HOLDS, Stance.PAST)


class Authority(IntEnum):
    """Who stands behind a claim: an LLM's inference, a note's statement or a person's decision."""

    INFERRED = 0
    STATED = 1
    RESOLVED = 2


class Naming(StrEnum):
    """Predicates of the claims that say what things are called. They feed the linker and give no fact."""

    PAGE = "@page"  # a page's name, and its type
    ALIAS = "@alias"
    TITLE = "@title"
    FORMER = "@former"  # an earlier file name
    PERSON = "@person"  # a full name, and its first name or its handle
    SHORT = "@short"  # a full name, and another form of it: its initials, or `we`
    RENAMED = "@renamed"  # "Falcon is now called Atlas"


class NameLink(NamedTuple):
    """A naming claim, without its place."""

    kind: str
    subject: str
    object: str
    reference_time: Instant = 0
    note: int = 0  # only where it names a page
    folder: str | None = None

    def other_than(self, key: str) -> str:
        return name_key(self.object if name_key(self.subject) == key else self.subject)


class Roster(StrEnum):
    """The list that a claim is one entry of."""

    WHOLE = "whole"  # "the board is now"
    PART = "part"  # those who came to a meeting


class Claim(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What one place in one note says, with names as written."""

    subject: str
    predicate: str
    object: str  # empty where an ending names no value: "left the company"
    named: bool = False  # the object is an entity, not a plain value
    stance: Stance = Stance.HOLDS
    qualifier: str = ""
    purpose: str = ""  # what a tool is used for, the kind of a favourite, or the office by which someone leads
    is_ours: bool = False  # an office in the body whose notes these are
    roster: Roster | None = None
    valid_from: When | None = None
    valid_to: When | None = None
    expires: When | None = None  # a remembered line vouches for it no longer, though others may
    implied: bool = False  # the line reports a change and gives no date, so its own date stands in
    past: bool = False  # told as already over
    ahead: bool = False  # told as still to come
    # When the line is said. None on a living page, where that is when it was recorded. Stored as `speaks`.
    reference_time: When | None = field(default=None, name="speaks")
    editable: bool = False  # an undated value, whose removal is a change and not a correction
    adds: bool = False  # "also"
    only_ends: bool = False  # one reading of an ending ("left Bath"), which counts only if the value is known
    unsure: str = ""  # "X is based in Y" with X unknown is kept as `lives_in`; this is its likelier predicate
    many: bool = False  # a list, which makes an open predicate hold many values
    statement: str = ""  # equal for values that are named together
    unmerged: int = 0  # the side of a merge conflict that it stands on, 1 or 2
    page: str = ""  # the name of the note, unless it is a journal entry
    folder: str | None = None  # of a page, in the claim that names it
    quote: str = ""
    lines: tuple[int, int] = (1, 1)
    extractor: str = ""
    rule: str = ""
    confidence: float = 1.0
    authority: Authority = Authority.STATED

    @property
    def is_naming(self) -> bool:
        return self.predicate.startswith("@")

    @property
    def is_weak(self) -> bool:
        return self.confidence < DEFAULT_MIN_CONFIDENCE

    @property
    def is_backwards(self) -> bool:
        return bool(self.valid_from and self.valid_to and runs_backwards(self.valid_from, self.valid_to))

    @property
    def sets_names(self) -> bool:
        """Whether it may join or part names. That changes every fact about them, so no weak or inferred claim may."""
        return not self.is_weak and self.authority >= Authority.STATED


class Excerpt(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One block of a note, kept so that mentions are found where no fact was read."""

    quote: str
    words: str  # what it reads as, with the targets of its links
    links: tuple[str, ...] = ()
    memory: str = ""  # the id of the remembered fact that it is
    reference_time: When | None = field(default=None, name="speaks")
    lines: tuple[int, int] = (1, 1)


class Flaw(Struct, frozen=True):
    """Something in a note that could not be read as its writer meant it."""

    line: int
    kind: str
    message: str
    remedy: str


class Remark(Struct, frozen=True):
    """Why some lines, or a part of them, gave no claim."""

    lines: tuple[int, int]
    reason: str  # a short, stable word or two: "hedged", "no match"
    detail: str


class Reading(Struct, frozen=True, kw_only=True):
    """All that the extractors found in one revision of a note."""

    page: str = ""
    scope: str = DEFAULT_SCOPE
    private: bool = False
    created: When | None = None  # by the note's own word
    updated: When | None = None
    claims: tuple[Claim, ...] = ()
    excerpts: tuple[Excerpt, ...] = ()
    flaws: tuple[Flaw, ...] = ()
    frontmatter_broken: bool = False
    unread_predicates: tuple[str, ...] = ()  # of single lines of the frontmatter that are broken
    prose_pending: bool = False  # the language model was needed and missing
    failed: tuple[str, ...] = ()  # the extractors of other packages that could not read it
    remarks: tuple[Remark, ...] = ()  # only when explaining


@final
class Revision(Struct, frozen=True):
    """One entry of the log."""

    id: int
    note: int
    path: str
    digest: str | None  # of the text; None where the note was deleted
    recorded_at: Instant
    modified_at: Instant | None = None  # the file's own time, at the vault's first indexing or commit, or for a copy
    conceals: bool = False  # more of the note is inside <private> than before
    resumes: Instant | None = None  # at a change of branch: the note goes on from how it stood at this time


class TrackedClaim(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A claim with its history in its note."""

    claim: Claim
    id: str = ""  # of what it says now, so a page that takes over a name shares none with the one that gave it up
    note: int
    recorded_at: Instant
    written_at: Instant  # the reference time of an undated line
    unknown_age: bool = False  # written at some time up to `written_at`, before the log had it
    withdrawn_at: Instant | None = None  # when an edit removed it as a change
    concealed: bool = False  # withdrawn by a <private> tag, which may have been half typed
    row: int = 0  # where the store keeps it

    @property
    def said_at(self) -> Instant:
        """The date of its line or, if that has none, when it was written."""
        return start_of(self.claim.reference_time) if self.claim.reference_time else self.written_at


class Lifetime(Struct, kw_only=True):
    """The transaction time over which a claim or an excerpt stood unchanged. A view filters these."""

    known_from: Instant
    known_to: Instant = MAX_INSTANT
    scope: str
    private: bool
    lines: tuple[int, int]  # where it last stood: lines shift with every edit, so they do not end a lifetime
    row: int = 0  # 0 until it is stored


class ClaimLifetime(Lifetime, kw_only=True):
    """A claim with its lifetime."""

    tracked: TrackedClaim


class ExcerptLifetime(Lifetime, kw_only=True):
    """An excerpt with its lifetime."""

    excerpt: Excerpt
