"""A remembered fact, and the line of markdown that records it.

The line is a stored format, described in docs/formats.md: every later release must read what this one writes.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias, cast, get_args

from msgspec.structs import replace

from erstwhile_graph.ids import content_id
from erstwhile_graph.markdown_text import markdown_text, plain_text, printable, without_markup
from erstwhile_graph.model import Claim, Stance
from erstwhile_graph.names import name_key
from erstwhile_graph.times import Instant, When, datetime_of, day_of, end_of, instant_of, start_of

Kind: TypeAlias = Literal["event", "preference", "commitment", "belief", "fact"]
Verb: TypeAlias = Literal["remember", "forget", "restore", "pin", "unpin"]
Cause: TypeAlias = Literal["forgotten", "restored", "superseded", "archived"]

# The predicates of the claims that carry a memory, and what ends or revives one. They give no fact.
MEMORY, EXPIRY = "@memory", "@expiry"
PIN, MAY_REPLACE = "@pin", "@may_replace"  # of those that pin a memory, and that say that it may be outdated
EXTRACTOR = "memory"
KEY_PREFIX = "memory:"

_TEXT = r'"(?:[^"\\]|\\.)*+"'
_FIELD = rf",\s+([a-z][a-z_]*)\s+({_TEXT})"
_LINE = re.compile(
    rf"[-*+]\s+(?P<at>\d{{4}}-\d\d-\d\dT[-+:.\dZ]{{5,25}})\s+(?P<verb>remember|forget|restore|pin|unpin)\s+"
    rf"(?P<text>{_TEXT})\s+\((?P<id>[a-z2-7]{{12}})\)(?P<fields>(?:{_FIELD})*+)"
)
_BREAK = "<br>"  # text never holds a bare "<"
# White space at either end of quoted text is passed over, so there it is written by its number, as in "&#32;".
_AT_AN_END = re.compile(rf"\A(?:\s|{_BREAK})|(?:\s|{_BREAK})\Z")
_NUMBERED = re.compile(r"&#([0-9]{1,5});")
_TEXTS = ("source", "about", "subject", "predicate", "object", "session", "replaced_by", "beside", "because", "zone")
_TIMES = {"valid_from": "from", "valid_to": "until", "expires": "expires", "archived": "archived"}
_IN_FOLDER = re.compile(
    r"(?:people|persons?|compan(?:ies|y)|orgs|organi[sz]ations|projects?|teams?|services|products|places|topics"
    r"|concepts|deals|entities)/([^/]*\w[^/]*?)(?:\.md)?",
    re.IGNORECASE,
)


class Memory(NamedTuple):
    """A remembered fact, as its line of markdown records it.

    With any verb but `remember` it names an earlier one by `id`, and its text is only for the reader.
    """

    at: When
    verb: Verb
    text: str
    id: str
    source: str = ""
    about: str = ""
    kind: Kind = "fact"
    subject: str = ""
    predicate: str = ""
    object: str = ""
    valid_from: When | None = None
    valid_to: When | None = None
    expires: When | None = None
    archived: When | None = None
    supersedes: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    session: str = ""
    because: str = ""
    zone: str = ""  # its writer's offset from UTC, such as "+08:00"
    may_replace: tuple[str, ...] = ()
    pinned: bool = False
    replaced_by: str = ""  # with `forget`: the memory that takes its place
    beside: str = ""  # with `restore`: the memory that does not

    @property
    def entity(self) -> str:
        return self.about or self.subject

    @property
    def wording(self) -> str:
        """Equal for memories that differ only in letter case, spacing or a full stop."""
        return _wording(self.text, self.subject, self.predicate, self.object)

    @property
    def local_time(self) -> When:
        """`at` as its writer's clock showed it. "Yesterday" counts from there."""
        return moment_of(start_of(self.at), self.zone)

    @property
    def begins(self) -> When:
        return self.as_begun(self.valid_from) or self.at

    def as_begun(self, when: When | None) -> When | None:
        """A date, or the line's own time if that is the writer's today and has not begun in UTC yet."""
        is_today = when and when == day_of(self.local_time).isoformat()
        return self.local_time if when and is_today and start_of(self.at) < start_of(when) else when

    def line(self, escaped: Callable[[str], str] = markdown_text) -> str:
        def quoted(text: str) -> str:
            return '"' + _AT_AN_END.sub(_numbered, escaped(text)) + '"'

        fields: list[tuple[str, str | None]] = [(name, getattr(self, name)) for name in _TEXTS]
        fields.insert(2, ("kind", None if self.kind == "fact" else self.kind))
        fields += [(key, getattr(self, name)) for name, key in _TIMES.items()]
        fields += [*(("supersedes", id_) for id_ in self.supersedes), *(("tag", tag) for tag in self.tags)]
        fields += [*(("may_replace", id_) for id_ in self.may_replace), ("pinned", "yes" if self.pinned else None)]
        rest = "".join(f", {key} {quoted(value)}" for key, value in fields if value)
        return f"- {self.at} {self.verb} {quoted(self.text)} ({self.id}){rest}"


def with_breaks(text: str) -> str:
    """Like `markdown_text`, for text that keeps its lines and its spacing."""
    return without_markup(printable(text)).replace("\n", _BREAK)


def moment_of(instant: Instant, zone: str = "") -> When:
    """An instant as ISO text, with as many decimals as it needs: two things may be remembered in one second."""
    digits = "microseconds" if instant % 1000 else "milliseconds" if instant % 1_000_000 else "seconds"
    moment = datetime_of(instant).astimezone(datetime.strptime(zone, "%z").tzinfo if zone else UTC)
    return When(moment.isoformat(timespec=digits).replace("+00:00", "Z"))


def zone_of(moment: datetime) -> str:
    """A time's offset from UTC, such as "+08:00". Empty for UTC itself."""
    offset = f"{moment:%z}"
    return f"{offset[:3]}:{offset[3:5]}" if moment.utcoffset() else ""


def read_when(text: str) -> When | None:
    """A date in a stored line, or None for no text. Raises `ValueError` if it is no date."""
    if text and end_of(When(text)) > instant_of(datetime.max.replace(tzinfo=UTC)):
        raise ValueError("the calendar ends before it")
    return When(text) if text else None


def key_of(memory_id: str) -> str:
    """The subject of the claims that carry a memory, and the page of those that it states."""
    return f"{KEY_PREFIX}{memory_id}"


def bare_name(name: str) -> str:
    """A name without its folder, since other memory servers call a person `people/ana-ruiz`."""
    return match[1] if (match := _IN_FOLDER.fullmatch(name)) else name


@lru_cache(maxsize=8192)
def read_memory(line: str) -> Memory | None:
    """Parses a memory's line, or gives None unless all of it is in order. Unknown fields are ignored."""
    if not (match := _LINE.fullmatch(line.strip())):
        return None
    fields: dict[str, list[str]] = defaultdict(list)
    for key, value in re.findall(_FIELD, match["fields"]):
        fields[key].append(_unquoted(" ".join(value.split())))
    first = defaultdict(str, {key: values[0] for key, values in fields.items()})
    triple = [first[part] for part in ("subject", "predicate", "object")]
    if not (text := _unquoted(match["text"])).strip() or (any(triple) and not all(triple)):
        return None
    with suppress(ValueError, OverflowError):
        at = instant_of(datetime.fromisoformat(match["at"]))
        return Memory(
            at=moment_of(at),
            verb=cast(Verb, match["verb"]),
            text=text,
            id=match["id"],
            source=first["source"],
            about=first["about"],
            kind=cast(Kind, first["kind"]) if first["kind"] in get_args(Kind) else "fact",
            subject=triple[0],
            predicate=triple[1],
            object=triple[2],
            valid_from=read_when(first["from"]),
            valid_to=read_when(first["until"]),
            expires=read_when(first["expires"]),
            archived=read_when(first["archived"]),
            supersedes=tuple(fields["supersedes"]),
            tags=tuple(fields["tag"]),
            session=first["session"],
            because=first["because"],
            zone=first["zone"] and zone_of(datetime.fromisoformat(moment_of(at, first["zone"]))),
            may_replace=tuple(fields["may_replace"]),
            pinned=first["pinned"] == "yes",
            replaced_by=first["replaced_by"],
            beside=first["beside"],
        )
    return None


def carriers_of(memory: Memory, line: str, number: int) -> list[Claim]:
    """The claims that carry a memory and whatever it ends.

    As claims, they get transaction time, scope and visibility like any other line.
    """

    def mark(target: str, cause: Cause, at: When, on: When | None = None, other: str = "") -> Claim:
        return Claim(
            subject=key_of(target),
            predicate=EXPIRY,
            object=key_of(target),
            stance=Stance.HOLDS if cause == "restored" else Stance.ENDED,
            qualifier=f"{cause} {other or memory.id}",  # so that tracking never takes one for another
            valid_to=on,
            reference_time=at,
            quote=line,
            lines=(number, number),
            extractor=EXTRACTOR,
            rule=cause,
        )

    def remark(target: str, predicate: str, rule: str) -> Claim:
        """It is found by its own predicate, and so ends nothing."""
        like = mark(target, "restored", memory.at)
        return replace(like, predicate=predicate, qualifier=f"{rule} {memory.id}", rule=rule)

    if memory.verb in ("pin", "unpin"):
        return [remark(memory.id, PIN, memory.verb)]
    if memory.verb == "restore":
        return [mark(memory.id, "restored", memory.at, other=memory.beside)]
    if memory.verb == "forget" and memory.replaced_by:
        return [mark(memory.id, "superseded", memory.at, memory.valid_from, memory.replaced_by)]
    if memory.verb == "forget":
        return [mark(memory.id, "forgotten", memory.at)]
    own = Claim(
        subject=key_of(memory.id),
        predicate=MEMORY,
        object=memory.wording,
        qualifier=bare_name(memory.entity),
        reference_time=memory.at,
        quote=line,
        lines=(number, number),
        extractor=EXTRACTOR,
    )
    since = memory.as_begun(memory.valid_from)
    marks = [mark(old, "superseded", memory.at, since) for old in memory.supersedes if old != memory.id]
    marks += [remark(old, MAY_REPLACE, "may_replace") for old in memory.may_replace if old != memory.id]
    marks += [remark(memory.id, PIN, "pin")] if memory.pinned else []
    return [own, *marks, *([mark(memory.id, "archived", memory.archived)] if memory.archived else [])]


def memory_in(claim: Claim) -> Memory:
    """The memory that a claim from `carriers_of` carries in its quote."""
    memory = read_memory(claim.quote)
    assert memory is not None, "the claim was made from this line"
    return memory


def named_by(mark: Claim) -> str:
    """The id of the other memory that a mark names, such as the one that supersedes."""
    return mark.qualifier.split()[1]


def quote_of(claim: Claim) -> str:
    """A claim's quote for a reader: of a memory's line, only the text."""
    is_of_a_memory = claim.extractor == EXTRACTOR or claim.page.startswith(KEY_PREFIX)
    if not (is_of_a_memory and (memory := read_memory(claim.quote))):
        return claim.quote
    why = f" ({memory.because})" if memory.because else ""
    return memory.text if memory.verb == "remember" else f"{memory.verb.capitalize()}: {memory.text}{why}"


@lru_cache(maxsize=1024)
def _wording(text: str, subject: str, predicate: str, value: str) -> str:
    words = " ".join(text.casefold().split()).rstrip(". ")
    return f"said:{content_id(words, name_key(subject), predicate, name_key(value))}"


def _numbered(space: re.Match[str]) -> str:
    character = "\n" if space[0] == _BREAK else space[0]
    return f"&#{ord(character)};"


def _spelled_out(number: re.Match[str]) -> str:
    character = chr(int(number[1]))
    return character if character.isspace() else number[0]


def _unquoted(text: str) -> str:
    inner = text[1:-1].replace(_BREAK, "\n").strip()
    return plain_text(_NUMBERED.sub(_spelled_out, inner))
