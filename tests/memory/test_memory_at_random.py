"""Any run of the verbs leaves the answers that its lines alone give, and shows an outsider nothing private."""

import random
from datetime import timedelta

import pytest


def answers(vault):
    facts = [(f.subject, f.predicate, f.object, f.valid_from, f.valid_to, f.state) for f in vault.facts(history=True)]
    return facts, vault.recall(include_expired=True, limit=1000), [found.kind for found in vault.contradictions()]


@pytest.mark.parametrize("seed", [0, 4])
def test_the_lines_alone_decide(notes, seed):
    dice, ids = random.Random(seed), {"world": [], "private": []}
    notes.write({"2025-06-01 Sync.md": "Ana Ruiz owns Atlas. Atlas uses Redis."})
    outsider = notes.outsider()
    for _ in range(30):
        notes.now += timedelta(hours=dice.choice([0, 0, 1, 30]))
        visibility, before = dice.choice(["world", "world", "private"]), answers(outsider)
        known = ids[visibility] + [fact.id for fact in outsider.facts()] * (visibility == "world")
        if known and dice.random() < 0.35:
            target, undo = dice.choice(known), dice.random() < 0.4
            done = notes.forget(target, undo=undo)
            assert undo or target not in [fact.fact_id for fact in notes.recall().facts]
            assert not (done.expired and notes.forget(target).expired)
        else:
            predicate, value = dice.choice(["owner", "uses"]), dice.choice(["Ana Ruiz", "Raj Patel", "Redis"])
            stated = {"entity": "Atlas", "predicate": predicate, "object": value, "ttl": dice.choice([None, "2d"])}
            old = dice.choice(ids["world"]) if ids["world"] and dice.random() < 0.3 else None
            done = notes.remember(f"{predicate} {value}", "test", **stated, visibility=visibility, supersedes=old)
            assert (outsider if visibility == "world" else notes).facts("Atlas", predicate, value)
            ids[visibility].append(done.id)
        assert visibility == "world" or answers(outsider) == before
    stood = answers(notes), answers(outsider)
    notes.delete_store()
    notes.index(allow_empty=True)
    assert (answers(notes), answers(outsider)) == stood
