"""What a heading, a parent bullet or a label says about the lines that it introduces."""

import re
from enum import IntEnum
from functools import lru_cache

from erstwhile_extractors.lexicon.name_shapes import is_group
from erstwhile_extractors.lexicon.words import FUNCTION_WORDS, HEDGES, THINGS, word_set, words_in


class Mood(IntEnum):
    """How far the lines under a heading or a label are meant as facts."""

    PLAIN = 0
    DECIDED = 1  # "will" states a fact here
    PLANNED = 2  # only what has happened or has a date counts
    HEDGED = 3  # nothing counts


_KEPT_LABELS = 1024  # the same headings recur in many notes
_HEDGED = word_set("""
    alternative alternatives assumption assumptions brainstorm brainstorming candidates cons considered dream dreams
    example examples fiction hope hopes hypotheses hypothesis hypothetical idea ideas option options prediction
    predictions proposal proposals proposed pros question questions rejected sample samples scenario scenarios someday
    speculation suggested suggestion suggestions template templates wish wishes wishlist
""")
_PLANNED = word_set("""
    action actions after agenda ai aim aims backlog future goal goals later next objective objectives plan planned plans
    risk risks roadmap target todo todos upcoming
""")
_DECIDED = word_set("agreed agreement conclusion decided decision decisions outcome resolution resolved")
_HEDGED_PHRASES = re.compile(
    r"\b(?:parking lot|what if|nice to have|e\.g|for instance|to (?:consider|discuss)|criteria|definition of done)\b"
)
_PLANNED_PHRASES = re.compile(r"\b(?:follow.?ups?|to.do|next steps?)\b")

# A heading with one of these words divides a page, and does not change its subject.
SECTION_WORDS = word_set("""
    about access admin afternoon agenda architecture background basics bio biography career changelog changes commercial
    commercials contact contacts context conventions current data description detail details done early education
    engagement evening experience fact facts family findings general glance health highlights history home how info
    information infra infrastructure intro introduction key learned life links log meta metadata misc morning news night
    note notes now ops other overview pattern patterns people personal practices principles profile progress properties
    quick recent reference related relations results runtime setup snapshot specs stack state status stuff summary tech
    technical thoughts timeline tldr today tooling tools update updates what who why work
""")
_ABSTRACT = re.compile(r"\w{3,}(?:ing|[ts]ion|ment|ity|[ae]nce|ure|ship|ties|ies|tions|ments|ings|its|ers)")


_BYGONE = word_set("archive archived before emeritus former formerly history legacy old past previous previously")
_ATTENDANCE = re.compile(
    r"\W*(?:\w+ ){0,2}(?:(?<!the )(?<!to )(?<!and )present|absent|absences|absentees|apologies|attendance"
    r"|attendees|attending|excused|guests|observers|participants|regrets|roll call)"
    r"(?: for absence| received| \(.*\))?",
    re.IGNORECASE,
)
# "Members of the Search team", as the lead-in of a list.
ROSTER = re.compile(
    r"^(?!.*\b(?i:former|past|proposed|prospective|potential)\b).*\b(?i:members|roster) of (?:the |our )?"
    r"(?P<group>[A-Z][\w-]*(?: [A-Z][\w-]*){0,4}(?: (?:board|committee|council|group|team))?)(?: (?:is|are)(?: now)?)?$"
)
_BODY = r"(?:\w+ ){0,2}(?:board|committee|council|team)"
WHOLE = re.compile(
    r"(?i)\b(?:(?:is|are) (?:now|as follows)|consists? of|comprises?|(?:composed|made up) of|members\b[^.,;]{0,60}\bare"
    rf"|(?:board|committee|council|stack|team) (?:is|will be)|new {_BODY}$|all members of[^:]*"
    rf"|(?:complete|current|full) (?:{_BODY}|(?:\w+ )?(?:list|members|roster|stack)))\b"
)
_A_PART = re.compile(rf"(?i)\b(?:also|among|includ\w+|join\w*|other|some|welcom\w+|new(?! {_BODY}(?: is|$)))\b")
# Each heading under one of these is an item of its own.
COLLECTIONS = word_set("components deliverables features milestones modules phases releases workstreams")
# As a heading, one of these means the page's own subject. "Database" or "API" means a part of it.
_THE_WHOLE = word_set("account app application product project release repo repository service system")


def is_bygone(label: str) -> bool:
    """Whether a label introduces things that are over: "History", "Old setup"."""
    words = words_in(label)
    return 0 < len(words) <= 3 and words[0] in _BYGONE


def is_attendance(label: str) -> bool:
    """Whether a label introduces who came to a meeting or stayed away: "Present", "Apologies"."""
    return bool(_ATTENDANCE.fullmatch(label))


def is_whole(words: str) -> bool:
    """Whether the words that bring in a list say that it leaves nobody out."""
    return bool(WHOLE.search(words)) and not is_a_part(words)


def is_a_part(words: str) -> bool:
    """Whether they say that there are more."""
    return bool(_A_PART.search(words))


def names_a_part(label: str) -> bool:
    """Whether a label names a part of the page's subject, such as "Database"."""
    return label.casefold() in THINGS - _THE_WHOLE


@lru_cache(maxsize=_KEPT_LABELS)
def mood_of(label: str) -> Mood:
    """The mood that a label sets: "Options" is hedged, "Next steps" planned, and "Decision" decided."""
    lowered, words = label.casefold(), words_in(label)
    if words[:1] in (["chosen"], ["selected"]):
        return Mood.DECIDED
    ends = {*words[:1], *words[-1:]} if len(words) <= 8 else set(words[-1:])
    if ends & _HEDGED or _HEDGED_PHRASES.search(lowered) or not HEDGES.isdisjoint(words):
        return Mood.HEDGED
    if (ends & _PLANNED and len(words) <= 4) or _PLANNED_PHRASES.search(lowered):
        return Mood.PLANNED
    return Mood.DECIDED if ends & _DECIDED else Mood.PLAIN


@lru_cache(maxsize=_KEPT_LABELS)
def only_divides(label: str) -> bool:
    """Whether a label only names a section ("Background", "Deployment") and not a thing of its own."""
    words = words_in(label)
    if not words or mood_of(label) != Mood.PLAIN or label.casefold() in _BYGONE | COLLECTIONS:
        return True
    if len(words) > 2 and " " not in label.strip():
        return False  # an identifier
    if len(words) > 1 and (words[-1] in THINGS or is_group(label)) and words[0] not in SECTION_WORDS | FUNCTION_WORDS:
        return False
    content = [word for word in words if word not in FUNCTION_WORDS and not word.isdigit()]
    return not SECTION_WORDS.isdisjoint(words) or all(_ABSTRACT.fullmatch(word) or word in THINGS for word in content)


@lru_cache(maxsize=_KEPT_LABELS)
def is_name_like(label: str) -> bool:
    """Whether a label has the shape of a name: `Atlas`, `Ana Ruiz`, `billing service`, `auth-svc`."""
    parts, words = label.split(), words_in(label)
    if not 0 < len(parts) <= 4 or re.search(r"[,:;?!()]", label) or not any(c.isalpha() for c in label):
        return False
    if not (FUNCTION_WORDS - {"the", "of"}).isdisjoint(part.casefold() for part in parts):
        return False
    marked = all(not part[0].islower() or re.search(r"[\d_-]", part) or part in ("of", "the") for part in parts)
    return marked or (len(words) > 1 and (words[-1] in THINGS or is_group(label)))
