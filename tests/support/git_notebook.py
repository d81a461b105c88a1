"""A notebook in a real git repository, whose commits are made at the notebook's time."""

import os
import shutil
import subprocess
import zlib
from datetime import timedelta

import pytest

from notebook import Notebook, moment
from store_files import run_sql, store_of


class GitNotebook(Notebook):
    def __init__(self, root, **options):
        root.mkdir(parents=True, exist_ok=True)
        super().__init__(root, **options)

    def git(self, *arguments, at=None, author="Ana Ruiz"):
        if not shutil.which("git"):
            pytest.skip("git is not installed")
        when = f"@{int((moment(at) if at else self.now).timestamp())} +0000"
        variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        variables |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            variables |= {f"GIT_{role}_NAME": author, f"GIT_{role}_EMAIL": "a@example.org", f"GIT_{role}_DATE": when}
        command = ["git", "-c", "gc.auto=0", "-c", "maintenance.auto=false", *map(str, arguments)]
        return (
            subprocess.run(command, cwd=self.path, env=variables, check=True, capture_output=True)
            .stdout.decode()
            .strip()
        )

    def init(self, folder="."):
        self.git("init", "-b", "main", folder)
        return self

    def commit(self, files, at=None, dated=None, author="Ana Ruiz"):
        """Moves the clock to `at`, or on by two days. `dated` is what the commit claims instead."""
        self.now = moment(at) if at else self.now + timedelta(days=2)
        self.put(files)
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Edit", at=dated, author=author)
        return self.git("rev-parse", "HEAD")

    def later(self, **options):
        """Indexes two days on, which is past the grace for corrections."""
        self.now += timedelta(days=2)
        return self.index(**options)

    def story(self, subject="Atlas", predicate="owner", **query):
        facts = self.facts(subject, predicate, history=True, **query)
        return [(f.object, f.valid_from and f.valid_from[:10], f.valid_to and f.valid_to[:10]) for f in facts]

    def blamed(self, subject="Atlas", predicate="owner", **query):
        (fact,) = self.facts(subject, predicate, **query)
        source = self.blame(fact.id, **query).fact.sources[0]
        return source.commit, source.author

    def answers_until(self, end):
        """Everything, on each day of 2025 up to `end`, and at that very moment."""
        days = (moment("2025-01-01") + timedelta(days=day) for day in range(0, (end - moment("2025-01-01")).days, 3))
        return [list(self.facts(history=True, known_at=at)) for at in (*days, end)]

    def logged_text(self):
        packed = run_sql(store_of(self), "SELECT group_concat(hex(zlib), ' ') FROM texts").split()
        paths = run_sql(store_of(self), "SELECT group_concat(path, ' ') FROM revisions")
        return "\n".join([paths, *(zlib.decompress(bytes.fromhex(one)).decode() for one in packed)])


def page(owner, more=""):
    return f"---\nowner: {owner}\n---\n{more}"


def three_owners(notes):
    """Returns the commits."""
    return [
        notes.commit({"Atlas.md": page(owner)}, at, author=author)
        for owner, at, author in (
            ("Red team", "2025-01-10", "Ana Ruiz"),
            ("Blue team", "2025-02-10", "Raj Patel"),
            ("Green team", "2025-03-10", "Zoë Ek"),
        )
    ]


BODY = "\nThe first line.\n\nThe second line.\n"
THREE_OWNERS = [
    ("Red team", None, "2025-02-10"),
    ("Blue team", "2025-02-10", "2025-03-10"),
    ("Green team", "2025-03-10", None),
]
