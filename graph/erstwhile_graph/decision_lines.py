"""A person's decision, and the line of markdown that records it.

The line is a stored format, described in docs/formats.md: every later release must read what this one writes.
"""

import re
from datetime import datetime
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias, cast

from erstwhile_graph.ids import content_id
from erstwhile_graph.markdown_text import markdown_text, plain_text
from erstwhile_graph.memories import moment_of, read_when
from erstwhile_graph.model import Authority, Claim
from erstwhile_graph.times import Instant, When, instant_of, start_of

Action: TypeAlias = Literal["keep", "replace", "accept", "reject", "merge", "separate"]
ForgetAction: TypeAlias = Literal["forget", "restore"]  # written by `forget`, and no action of `resolve`
Edge: TypeAlias = Literal["from", "until"]

# The predicates of the claims that carry decisions. Like those of `Naming`, they give no fact.
SETTLED, MERGED, APART = "@settled", "@merged", "@apart"
DECISION_PREDICATES = (SETTLED, MERGED, APART)
EXTRACTOR = "decisions"
EVERY_SCOPE = ""

_TEXT = r'"(?:[^"\\]|\\.)*+"'
_DATE = r"\d{4}[-+:.\dTHQWZ]{0,30}"
_PARTY = rf"(current )?({_TEXT})(?: (from|until) ({_DATE}))? \(([a-z2-7]{{12}}(?: [a-z2-7]{{12}})*+)\)"
_PARTIES = rf"{_PARTY}(?: and {_PARTY})*"
_ABOUT = rf'(?P<subject>{_TEXT}) (?P<predicate>[^\s":]+):'
_KEEPING = ", keeping the memory"
_BODIES: dict[Action | ForgetAction, str] = {
    "keep": rf"{_ABOUT} keep (?P<chosen>{_PARTIES}) over (?P<others>{_PARTIES})",
    "replace": rf"{_ABOUT} replace (?P<others>{_PARTIES}) with (?P<chosen>{_PARTIES}) on (?P<on>{_DATE})",
    "accept": rf"{_ABOUT} accept (?P<chosen>{_PARTY}(?: and {_PARTY})+)",
    "reject": rf"{_ABOUT} reject (?P<others>{_PARTIES})",
    "forget": rf"{_ABOUT} forget (?P<others>{_PARTIES})(?: on (?P<on>{_DATE}))?",
    "restore": rf"{_ABOUT} restore (?P<others>{_PARTIES})",
    "merge": rf"merge (?P<subject>{_TEXT}) into (?P<name>{_TEXT})",
    "separate": rf"separate (?P<subject>{_TEXT}) from (?P<name>{_TEXT})",
}
_LINE = (
    r"[-*+] (?P<at>\d{{4}}-\d\d-\d\dT[\d:.]{{5,15}}Z) {body}(?P<keeping>{keeping})?(?:, because (?P<reason>{text}))?"
)


class Party(NamedTuple):
    """One side of a decision, and the ids of the claims that make it up."""

    says: str
    ids: tuple[str, ...]
    edge: Edge | None = None
    when: When | None = None
    current: bool = False  # it held when the decision was made

    def __str__(self) -> str:
        dated = f" {self.edge} {self.when}" if self.edge else ""
        current = "current " if self.current else ""
        return f"{current}{_quoted(self.says)}{dated} ({' '.join(self.ids)})"


class DecisionLine(NamedTuple):
    """A person's decision, as its line of markdown records it."""

    at: When
    action: Action | ForgetAction
    subject: str
    predicate: str = ""
    chosen: tuple[Party, ...] = ()
    others: tuple[Party, ...] = ()
    on: When | None = None
    name: str = ""  # that `subject` is merged into, or kept apart from
    reason: str = ""
    keeps_memory: bool = False  # it is about what was read in remembered text, and not about that text

    @property
    def instant(self) -> Instant:
        return start_of(self.at)

    @property
    def statement(self) -> str:
        """The line, up to its reason."""
        chosen, others = (" and ".join(map(str, parties)) for parties in (self.chosen, self.others))
        predicate = markdown_text(re.sub(r'[\s":]', "_", self.predicate))
        about = f"{_quoted(self.subject)} {predicate}:"
        bodies = {
            "keep": f"{about} keep {chosen} over {others}",
            "replace": f"{about} replace {others} with {chosen} on {self.on}",
            "accept": f"{about} accept {chosen}",
            "reject": f"{about} reject {others}",
            "forget": f"{about} forget {others} on {self.on}" if self.on else f"{about} forget {others}",
            "restore": f"{about} restore {others}",
            "merge": f"merge {_quoted(self.subject)} into {_quoted(self.name)}",
            "separate": f"separate {_quoted(self.subject)} from {_quoted(self.name)}",
        }
        ending = _KEEPING if self.keeps_memory else ""
        return f"- {self.at} {bodies[self.action]}{ending}"


def _quoted(text: str) -> str:
    return f'"{markdown_text(text)}"'


@lru_cache(maxsize=4096)
def read_decision(line: str) -> DecisionLine | None:
    """Parses a decision's line. None unless all of it is in order, since half a decision may say the opposite."""
    line = " ".join(line.split())
    for action, body in _BODIES.items():
        if match := re.fullmatch(_LINE.format(body=body, keeping=_KEEPING, text=_TEXT), line):
            try:
                return _decision(action, match.groupdict(""))
            except (ValueError, OverflowError):
                return None
    return None


def claim_of(decision: DecisionLine, line: str, number: int) -> Claim:
    """The claim that carries a decision, which so gets transaction time and visibility like any other line."""
    return Claim(
        subject=decision.subject,
        predicate={"merge": MERGED, "separate": APART}.get(decision.action, SETTLED),
        object=decision.name or decision.subject,
        qualifier=content_id(decision.statement),  # so that tracking never takes one decision for another
        reference_time=decision.at,
        quote=line.strip(),
        lines=(number, number),
        extractor=EXTRACTOR,
        rule=decision.action,
        authority=Authority.RESOLVED,
    )


def decision_in(claim: Claim) -> DecisionLine:
    """The decision that a claim from `claim_of` carries in its quote."""
    decision = read_decision(claim.quote)
    assert decision is not None, "the claim was made from this line"
    return decision


def _decision(action: Action | ForgetAction, parts: dict[str, str]) -> DecisionLine:
    subject, name, reason = (plain_text(parts.get(key, "")[1:-1]).strip() for key in ("subject", "name", "reason"))
    if not subject or ("name" in parts and not name):
        raise ValueError("a name is missing")
    return DecisionLine(
        at=moment_of(instant_of(datetime.fromisoformat(parts["at"]))),
        action=action,
        subject=subject,
        predicate=plain_text(parts.get("predicate", "")),
        chosen=_parties(parts.get("chosen", "")),
        others=_parties(parts.get("others", "")),
        on=read_when(parts.get("on", "")),
        name=name,
        reason=reason,
        keeps_memory=bool(parts["keeping"]),
    )


def _parties(text: str) -> tuple[Party, ...]:
    return tuple(
        Party(plain_text(says[1:-1]), tuple(ids.split()), cast(Edge, edge) or None, read_when(when), bool(current))
        for current, says, edge, when, ids in re.findall(_PARTY, text)
    )
