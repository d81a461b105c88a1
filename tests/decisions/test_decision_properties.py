"""What must hold for any decisions on any vault. Set PROPERTY_SEEDS to try more seeds."""

import os
from contextlib import suppress
from datetime import timedelta
from random import Random

import pytest

import random_vaults
from erstwhile import InvalidArgumentError, NotFoundError
from erstwhile_graph.drafting.fact_decisions import SENSIBLE
from notebook import Notebook
from quarrels import FILE, PRIVATE_FILE
from random_vaults import answers, without_namesakes

pytestmark = pytest.mark.parametrize("seed", range(int(os.environ.get("PROPERTY_SEEDS", "8"))))


def some_notes(random, private):
    files = dict(random_vaults.dated_note(random) for _ in range(10))
    return files | dict(random_vaults.page(random, private) for _ in range(10))


def decide(notes, random):
    """Some decision, or None if the one drawn is refused."""
    disputes, facts = notes.contradictions(), notes.facts(history=True)
    with suppress(InvalidArgumentError, NotFoundError):
        if disputes and random.random() < 0.7:
            found = random.choice(disputes)
            action = random.choice(SENSIBLE[found.kind])
            side = None if action == "accept" else random.randint(1, len(found.sides))
            made = notes.resolve(
                action, found.id, side, on=random_vaults.some_day(random) if action == "replace" else None
            )
            assert found not in notes.contradictions()
            return made
        if facts and random.random() < 0.4:
            return notes.resolve("reject", random.choice(facts).id)
        names = random.sample(random.choice([random_vaults.PEOPLE, random_vaults.THINGS]), 2)
        return notes.resolve(random.choice(["merge", "separate"]), *names)
    return None


def gist(vault):
    facts = vault.facts(history=True)
    return sorted(
        str((f.id, f.subject, f.object, f.valid_from, f.valid_to, f.disputed)) for f in facts
    ), vault.disputes()


def test_deciding_and_deleting_the_lines_equals_never_deciding(seed, tmp_path_factory):
    random = Random(seed)
    files = some_notes(random, private=True)
    with Notebook(tmp_path_factory.mktemp("decided")) as notes, Notebook(tmp_path_factory.mktemp("twin")) as twin:
        changes, made, past = dict(files), [], []
        for _ in range(6):
            for vault in (notes, twin):
                vault.write(changes, hours=30)
            past.append((notes.now, answers(notes)))
            notes.now += timedelta(hours=1)
            twin.now = notes.now
            made += filter(None, [decide(notes, random), decide(notes, random)])
            with notes.outsider() as outsider:
                for vault in (notes, outsider):  # what is stored is what would be worked out afresh
                    assert answers(vault) == answers(vault, known_at=notes.now + timedelta(seconds=1))
            changes = random_vaults.edit(random, files, private=False)
        assert made
        assert all(answers(notes, known_at=then) == answered for then, answered in past)
        notes.write(dict.fromkeys({decision.path for decision in made}), hours=1)
        twin.write({}, hours=1)
        assert answers(notes) == answers(twin)


def set_aside(notes, files):
    """The paths and numbers of the lines that decisions have set aside."""
    explained = ((path, each) for path in files for each in notes.explain(path, limit=None))
    return {(path, each.line) for path, each in explained if "A decision at" in str(each.reasons)}


def test_a_decision_sets_aside_only_lines_that_were_quoted(seed, notes):
    random = Random(seed)
    files = some_notes(random, private=False) | dict(random_vaults.dated_note(random) for _ in range(20))
    notes.write(files)
    gone = set()
    for _ in range(6):
        if not (disputes := notes.contradictions()):
            break
        found, action = random.choice(disputes), random.choice(["keep", "reject"])
        number = random.randint(1, len(found.sides))
        notes.now += timedelta(minutes=1)
        with suppress(InvalidArgumentError):
            notes.resolve(action, found.id, number)
        sides = [found.sides[number - 1]] if action == "reject" and found.kind != "cycle" else found.sides
        quoted = {(source.path, source.lines[0]) for side in sides for source in side.sources}
        before, gone = gone, set_aside(notes, files)
        assert gone - before <= quoted
    assert gone


def test_the_order_of_notes_and_of_lines_changes_nothing_nor_does_a_new_store(seed, notes, tmp_path_factory):
    random = Random(seed)
    files = without_namesakes(some_notes(random, private=False))
    notes.write(files)
    for _ in range(8):
        notes.now += timedelta(minutes=1)
        decide(notes, random)
    lines = [line for line in (notes.path / FILE).read_text("utf-8").split("\n") if line.startswith("- ")]
    assert not (notes.path / PRIVATE_FILE).exists()
    for _ in range(2):
        random.shuffle(lines)
        folders = random.sample(range(100, 200), len(files))
        with Notebook(tmp_path_factory.mktemp("order")) as other:
            moved = {f"{folder}/{path}": text for folder, (path, text) in zip(folders, files.items(), strict=True)}
            other.write(moved | {f"{random.randrange(100, 200)}/{FILE}": "\n".join(lines)})
            other.now = notes.now
            assert gist(other) == gist(notes)
