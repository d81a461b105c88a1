"""Writes a fact-dense vault of invented people, services and meetings, whose answers are known.

The same seed gives the same bytes. A note states about ten facts; each is a sentence with the chance `--prose`, and a
field otherwise. Meetings hand services over and move people to other employers, which leaves some pages stale.
The answers rest on the files' times, so copy a vault with them.
Each sentence is a paragraph, since the model misses facts where nine stand in one.
"""

import argparse
import json
import os
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from random import Random

_SYLLABLES = [start + end for start in "bdgklmnprstvz" for end in ("al", "en", "ir", "or", "un", "ov")]
_GIVEN = "Ana Raj Mei Omar Ines Tomas Priya Lars Nadia Kenji Sofia Emeka Hana Diego Leila Ivan Marta Yusuf".split()  # noqa: SIM905
_CITIES = "Lisbon Oslo Nairobi Osaka Toronto Berlin Lima Dublin Seoul Austin Porto Zurich Krakow Accra".split()  # noqa: SIM905
_ROLES = ["staff engineer", "product manager", "designer", "data scientist", "engineering manager", "analyst"]
_TOOLS = ["PostgreSQL", "Redis", "Kafka", "SQLite", "Elasticsearch", "RabbitMQ", "MongoDB", "Terraform"]
_PLATFORMS = ["Kubernetes", "AWS", "Heroku", "Azure"]
_FIRST_MEETING = date(2021, 1, 4)
_WRITTEN = datetime(2020, 6, 1, tzinfo=UTC).timestamp()  # a page that is older than a meeting yields to it
_CHANGES_A_MEETING = 4

# For each predicate, its keys as a field and its sentences.
_WORDING: dict[str, tuple[list[str], list[str]]] = {
    "works_at": (["employer", "company"], ["{s} works at {o}.", "{s} works for {o}.", "{s} is employed by {o}."]),
    "role": (["role"], ["{s} works as {a} {o}.", "{s} is {a} {o}."]),
    "lives_in": (["lives in"], ["{s} lives in {o}.", "{s} is based in {o}.", "These days {s} lives in {o}."]),
    "reports_to": (["manager", "reports to"], ["{s} reports to {o}.", "{s}'s manager is {o}."]),
    "member_of": (["member of"], ["{s} is a member of the {o}.", "{s} is on the {o}."]),
    "studied_at": (["studied at"], ["{s} studies at {o}.", "{s} attends {o}."]),
    "owned_by": (["owner", "maintainer"], ["{s} is owned by the {o}.", "The {o} owns {s}.", "The {o} maintains {s}."]),
    "created_by": (["author", "created by"], ["{s} was built by {o}.", "{o} created {s}.", "{s} was written by {o}."]),
    "uses": (["uses"], ["{s} uses {o}.", "{s} is built with {o}."]),
    "runs_on": (["runs on"], ["{s} runs on {o}.", "{s} is hosted on {o}.", "{s} is deployed to {o}."]),
    "depends_on": (["depends on"], ["{s} depends on {o}.", "{s} requires {o}."]),
    "status": (["status"], ["{s} is {o}.", "{s} is currently {o}."]),
}
_CHANGES = {
    "owned_by": ["The {o} took over {s} on {d}.", "{s} was handed to the {o} on {d}.", "On {d} the {o} took over {s}."],
    "works_at": ["{s} joined {o} on {d}.", "{s} was hired by {o} on {d}.", "On {d}, {s} started at {o}."],
}
_TOPICS = ["the roadmap", "last week's outage", "the hiring plan", "flaky tests", "the audit", "onboarding", "costs"]
_CHATTER = [
    "We talked about {t} for {n} minutes.",
    "Should {t} wait for {n} more days?",
    "Nobody had much to add about {t}.",
    "There were {n} open questions about {t}.",
]


@dataclass(frozen=True, slots=True)
class Answer:
    """What `facts(subject, predicate, as_of=as_of)` should give."""

    subject: str
    predicate: str
    object: str
    as_of: str | None = None
    in_prose: bool = False  # whether it rests on a sentence


@dataclass
class Generated:
    people: list[str]
    services: list[str]
    answers: list[Answer] = field(default_factory=list)
    stale: list[tuple[str, str]] = field(default_factory=list)  # the subject and predicate of each outdated line


def write_vault(folder: Path, notes: int, seed: int = 0, prose: float = 0.2) -> Generated:
    """Two fifths of the notes are in `people/`, two fifths in `services/`, and the rest in `meetings/`."""
    if notes < 10 or not 0 <= prose <= 1:
        raise ValueError("it takes at least 10 notes, and a share of prose from 0 to 1")
    return _Author(Path(folder), notes, Random(seed), prose).write()


class _Author:
    def __init__(self, folder: Path, notes: int, chance: Random, prose: float) -> None:
        self.folder, self.chance, self.prose = folder, chance, prose
        pages, groups = notes * 2 // 5, max(3, notes // 25)
        self.meetings = notes - 2 * pages
        words = map(_word, chance.sample(range(len(_SYLLABLES) ** 4), 2 * pages + 3 * groups))
        self.people = [f"{chance.choice(_GIVEN)} {next(words)}" for _ in range(pages)]
        self.services = [next(words) for _ in range(pages)]
        self.teams = [f"{next(words)} team" for _ in range(groups)]
        self.firms = [f"{next(words)} {chance.choice(['Labs', 'Systems', 'Bank'])}" for _ in range(groups)]
        self.schools = [f"{next(words)} University" for _ in range(groups)]
        self.current: dict[tuple[str, str], Answer] = {}
        self._first: dict[tuple[str, str], str] = {}  # what its page says, of each value that changed
        self._changed: set[tuple[str, str, date]] = set()
        self.made = Generated(self.people, self.services)

    def write(self) -> Generated:
        for name in ("people", "services", "meetings"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        for person in self.people:
            self._page("people", "person", person, self._about_a_person(person))
        for service in self.services:
            self._page("services", "project", service, self._about_a_service(service))
        changing = [*((name, "works_at") for name in self.people), *((name, "owned_by") for name in self.services)]
        self.chance.shuffle(changing)
        del changing[len(changing) // 2 :]  # the other half keep their value, and these change twice on average
        for number in range(self.meetings):
            self._meeting(number, self.chance.sample(changing, _CHANGES_A_MEETING))
        self.made.answers += self.current.values()
        self.made.stale = list(dict.fromkeys(self.made.stale))
        return self.made

    def _about_a_person(self, name: str) -> dict[str, str]:
        pick = self.chance.choice
        return {
            "works_at": pick(self.firms),
            "role": pick(_ROLES),
            "lives_in": pick(_CITIES),
            "reports_to": self._other(self.people, name),
            "member_of": pick(self.teams),
            "studied_at": pick(self.schools),
            "desk_number": f"{pick('1234')}{self.chance.randint(1, 400):03}",
            "extension": str(self.chance.randint(1000, 9999)),
            "holiday_allowance": f"{self.chance.randint(20, 35)} days",
        }

    def _about_a_service(self, name: str) -> dict[str, str]:
        pick = self.chance.choice
        return {
            "owned_by": pick(self.teams),
            "created_by": pick(self.people),
            "uses": pick(_TOOLS),
            "runs_on": pick(_PLATFORMS),
            "depends_on": self._other(self.services, name),
            "status": pick(["active", "deprecated", "paused"]),
            "rate_limit": f"{self.chance.randint(1, 90)}0/s",
            "budget": f"${self.chance.randint(5, 900)}k",
            "timeout": f"{self.chance.randint(2, 120)} seconds",
        }

    def _page(self, folder: str, kind: str, name: str, facts: dict[str, str]) -> None:
        front, inline, sentences = [f"type: {kind}"], [], []
        for predicate, value in facts.items():
            key = predicate.replace("_", " ")
            keys, forms = _WORDING.get(predicate, ([key], [f"{{s}}'s {key} is {{o}}."]))
            if in_prose := self.chance.random() < self.prose:
                article = "an" if value[0] in "aeiou" else "a"
                sentences.append(self.chance.choice(forms).format(s=name, o=self._linked(predicate, value), a=article))
            elif self.chance.random() < 0.5:
                front.append(f"{self.chance.choice(keys)}: {value}")
            else:
                inline.append(f"- {self.chance.choice(keys)}:: {self._linked(predicate, value)}")
            self.current[name, predicate] = Answer(name, predicate, value, None, in_prose)
        parts = ["\n".join(["---", *front, "---"]), f"# {name}", *sentences, "\n".join(inline)]
        self._save(f"{folder}/{name}.md", parts)

    def _meeting(self, number: int, changing: list[tuple[str, str]]) -> None:
        day = _FIRST_MEETING + timedelta(days=number * 1400 // self.meetings)
        parts = [f"---\ntype: meeting\ndate: {day}\n---", f"# Review {number}"]
        for subject, predicate in changing:
            if (subject, predicate, day) in self._changed:
                continue  # two values from one day would be a dispute
            self._changed.add((subject, predicate, day))
            value = self._other(self.teams if predicate == "owned_by" else self.firms, *self._had(subject, predicate))
            if in_prose := self.chance.random() < self.prose:
                spelled = self.chance.choice([str(day), f"{day.day} {day:%B %Y}", f"{day:%B} {day.day}, {day.year}"])
                parts.append(self.chance.choice(_CHANGES[predicate]).format(s=f"[[{subject}]]", o=value, d=spelled))
                parts.append(self.chance.choice(_CHATTER).format(t=self.chance.choice(_TOPICS), n=number % 50 + 2))
            else:
                key = _WORDING[predicate][0][0]
                parts.append(f"| name | {key} | since |\n|---|---|---|\n| [[{subject}]] | {value} | {day} |")
            self._first.setdefault((subject, predicate), self.current[subject, predicate].object)
            self.made.answers.append(Answer(subject, predicate, value, str(day), in_prose))
            self.current[subject, predicate] = Answer(subject, predicate, value, None, in_prose)
            self.made.stale.append((subject, predicate))
        self._save(f"meetings/{day} review {number}.md", parts)

    def _had(self, subject: str, predicate: str) -> tuple[str, str]:
        latest = self.current[subject, predicate].object
        return latest, self._first.get((subject, predicate), latest)

    def _other(self, names: list[str], *but: str) -> str:
        while (name := self.chance.choice(names)) in but:
            pass
        return name

    def _linked(self, predicate: str, value: str) -> str:
        has_a_page = predicate in ("reports_to", "created_by", "depends_on")
        return f"[[{value}]]" if has_a_page and self.chance.random() < 0.7 else value

    def _save(self, path: str, parts: list[str]) -> None:
        (self.folder / path).write_text("\n\n".join(filter(None, parts)) + "\n", "utf-8", newline="")
        os.utime(self.folder / path, (_WRITTEN, _WRITTEN))


def _word(number: int) -> str:
    base = len(_SYLLABLES)
    return "".join(_SYLLABLES[number // base**place % base] for place in range(4)).title()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new or empty one")
    parser.add_argument("--notes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--prose", type=float, default=0.2, help="the share of facts that are sentences")
    parser.add_argument("--answers", type=Path, help="a file for the known answers, as JSON")
    options = parser.parse_args()
    if options.folder.exists() and any(options.folder.iterdir()):
        parser.error(f"{options.folder} is not empty")
    try:
        made = write_vault(options.folder, options.notes, options.seed, options.prose)
    except ValueError as error:
        parser.error(str(error))
    if options.answers:
        options.answers.write_text(json.dumps(asdict(made)), "utf-8")


if __name__ == "__main__":
    main()
