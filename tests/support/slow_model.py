"""The rules of `docs/facts.md` for a small world, worked out from scratch for each question. It shares no code."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta

OWNERS = ("Platform team", "Payments team", "Search team")
TOOLS = ("Redis", "Kafka")
STATES = ("active", "paused", "archived")


@dataclass
class Line:
    kind: str
    value: str
    said: date
    happened: date
    scope: str
    private: bool
    recorded: datetime
    deleted: datetime | None = None

    @property
    def path(self):
        return f"meetings/{self.said}.md"

    @property
    def text(self):
        sentence = {
            "owns": f"The {self.value} owns Atlas.",
            "took over": f"The {self.value} took over Atlas on {self.happened}.",
            "uses": f"Atlas uses {self.value}.",
            "dropped": f"Atlas no longer uses {self.value}.",
        }[self.kind]
        return f"---\nscope: {self.scope}\nvisibility: {'private' if self.private else 'world'}\n---\n{sentence}\n"


class World:
    def __init__(self):
        self.lines = []
        self.page = []  # (when, status) for each edit of a living page

    @staticmethod
    def some_day(random):
        return date(2024, 1, 1) + timedelta(days=random.randrange(400))

    def edit(self, random, now):
        standing = [line for line in self.lines if not line.deleted]
        if len(standing) > 3 and random.random() < 0.2:
            line = random.choice(standing)
            line.deleted = now
            return {line.path: None}
        if random.random() < 0.25:
            self.page.append((now, random.choice(STATES)))
            return {"Borealis.md": f"status:: {self.page[-1][1]}\n"}
        taken = {day for line in self.lines for day in (line.said, line.happened)}
        happened, said = sorted(random.sample(sorted({self.some_day(random) for _ in range(20)} - taken), 2))
        kind = random.choice(["owns", "took over", "uses", "dropped"])
        value = random.choice(OWNERS if kind in ("owns", "took over") else TOOLS)
        scope, private = random.choice(["work", "default", "default"]), random.random() < 0.2
        self.lines.append(
            line := Line(kind, value, said, happened if kind == "took over" else said, scope, private, now)
        )
        return {line.path: line.text}

    def facts(self, as_of, known_at, scope, private):
        visible = [
            line
            for line in sorted(self.lines, key=lambda line: line.happened)
            if line.recorded <= known_at and not (line.deleted and line.deleted <= known_at)
            if scope in (None, line.scope) and (private or not (line.private or line.deleted))
        ]
        facts = {("Atlas", "uses", tool) for tool in TOOLS if is_used(tool, visible, as_of)}
        if owner := owner_on(as_of, visible):
            facts.add(("Atlas", "owned_by", owner))
        edits = [(at, status) for at, status in self.page if at <= known_at and scope != "work"]
        if edits:  # the first value of a living page also counts before it was written
            facts.add(("Borealis", "status", [edits[0], *(edit for edit in edits if edit[0].date() <= as_of)][-1][1]))
        return facts


def owner_on(day, lines):
    owner, news = None, date.min  # when the present owner's start was last reported
    for line in (line for line in lines if line.happened <= day):
        if line.kind == "took over":
            owner, news = line.value, max(news, line.said) if line.value == owner else line.said
        elif line.kind == "owns" and line.value != owner and line.said > news:  # late news wins
            owner, news = line.value, date.min
    return owner


def is_used(tool, lines, day):
    lines = [line for line in lines if line.value == tool]
    if before := [line for line in lines if line.said <= day]:
        return before[-1].kind == "uses"
    # An ending shows that the value held for a while before it.
    return bool(lines) and lines[0].kind == "dropped" and lines[0].said - timedelta(days=90) <= day
