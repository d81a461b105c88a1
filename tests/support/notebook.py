"""A vault with a clock that a test moves, so that a test reads as some notes and their answers."""

import itertools
import os
import shutil
from datetime import UTC, datetime, timedelta
from inspect import signature
from textwrap import dedent

from erstwhile import Vault
from erstwhile.core.context import Access
from erstwhile.operations.review import propose
from systems import ON_WINDOWS

FIRST_DAY = datetime(2025, 6, 10, 9, tzinfo=UTC)
# Windows tells of an edit only by its size and time, so each gets another, by less than a microsecond.
_TICKS = itertools.cycle(range(0, 1000, 100) if ON_WINDOWS else [0])


class Notebook(Vault):
    def __init__(self, root, **options):
        self.now = FIRST_DAY
        super().__init__(root, lambda: self.now, **options)

    @property
    def context(self):
        return self._context

    def write(self, files, at=None, **later):
        """Writes the files (None deletes one) and indexes them, at a given time or that much later."""
        self.now = moment(at) if at else self.now + timedelta(**later)
        self.put(files)
        return self.index()

    def put(self, files):
        for name, text in files.items():
            path = self.path / name
            if text is None:
                path.unlink()
                continue
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())
            written = round(self.now.timestamp() * 10**6) * 1000 + next(_TICKS)
            os.utime(path, ns=(written, written))

    def let_go(self):
        """Before the store is deleted or moved. Elsewhere that is done behind the vault's back."""
        if ON_WINDOWS:
            self.close()

    def delete_store(self):
        """With its latest backup, or the next indexing would bring it back."""
        self.let_go()
        (self.context.backups.folder / "latest.sqlite").unlink(missing_ok=True)
        shutil.rmtree(self.path / ".erstwhile")

    def values(self, subject, predicate=None, **query):
        return sorted(fact.object for fact in self.facts(subject, predicate, **query))

    def triples(self, **query):
        return sorted(f"{fact.subject} | {fact.predicate} | {fact.object}" for fact in self.facts(**query))

    def spans(self, subject, predicate):
        return [(f.object, f.valid_from, f.valid_to) for f in self.facts(subject, predicate, history=True)]

    def disputes(self, **query):
        return sorted((found.kind, found.subject, found.predicate) for found in self.contradictions(**query))

    def outsider(self, scope=None, writes="direct"):
        """The vault as an MCP client has it."""
        other = Notebook(self.path)
        other.context.clock = lambda: self.now
        other.context.access = Access(private=False, scope=scope, writes=writes)
        return other

    def propose(self, method, *arguments, kept_to=None, **named):
        """An agent's write, under review."""
        with self.outsider(kept_to, "reviewed") as agent:
            given = signature(getattr(agent, method)).bind(*arguments, **named).arguments
            return propose(agent.context, method, dict(given))


def moment(value):
    if isinstance(value, datetime):
        return value
    parsed = datetime.fromisoformat(value)
    return parsed.replace(tzinfo=UTC, hour=parsed.hour if "T" in value else 9)


def billing_story(notes):
    """The case that the README opens with."""
    notes.write(
        {
            "meetings/2025-01-06 Review.md": "The Platform team has owned the billing service since January 2024.",
            "Billing service.md": "---\nowner: Platform team\naliases: [billing]\n---\n",
        },
        at="2025-01-06",
    )
    notes.write({"daily/2025-03-03.md": "- [[Billing service]] was four hours late."}, at="2025-03-03")
    notes.write(
        {"meetings/2025-06-10 Sync.md": "The Payments team took over the billing service on 1 April."}, at="2025-06-10"
    )
    return notes
