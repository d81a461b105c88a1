"""Only some of the people with one first name are looked up, which must change no answer."""

import os
from itertools import product
from random import Random

import pytest

from erstwhile_graph.resolve.subject import Resolver
from random_vaults import answers

ANAS = ("Ana Ruiz", "Ana Okoro", "Ana Berg", "Ana Sato")


def test_a_first_name_stands_for_nobody_among_many_and_again_for_the_last_one(notes):
    others = {f"people/Ana {a}{b}ndez.md": "role:: analyst" for a, b in product("BDFGHKLM", "aeiou")}
    notes.write({"people/Ana Zubiri.md": "role:: designer", "Desks.md": "| Name | Lives in |\n|-|-|\n| Ana | Oslo |"})
    assert notes.values("Ana Zubiri", "lives_in") == ["Oslo"]
    notes.write(others, days=2)
    assert [fact.subject for fact in notes.facts(object="Oslo")] == ["Ana"]
    assert notes.values("Ana Zubiri", "lives_in") == []
    assert notes.values("Ana Zubiri", "lives_in", known_at="2025-06-11") == ["Oslo"]
    notes.write(dict.fromkeys(others), days=2)
    assert notes.values("Ana Zubiri", "lives_in") == ["Oslo"]


def test_one_more_of_a_common_first_name_leaves_the_others_unresolved(notes, monkeypatch):
    notes.write({f"people/Ana {a}{b}ndez.md": "role:: analyst" for a, b in product("BDFGHKLM", "aeiou")})
    resolved, resolve = set(), Resolver.resolve
    monkeypatch.setattr(Resolver, "resolve", lambda self, entity: resolved.add(entity) or resolve(self, entity))
    notes.write({"people/Ana Zubiri.md": "role:: designer"}, days=2)
    assert resolved == {"ana", "ana zubiri"}


@pytest.mark.parametrize("seed", range(int(os.environ.get("PROPERTY_SEEDS", "6"))))
def test_the_stored_view_follows_namesakes_as_they_come_go_and_merge(seed, notes):
    random = Random(seed)
    notes.write({"Desks.md": "| Name | Lives in |\n|-|-|\n| Ana | Oslo |", "Atlas.md": "owner:: Ana"})
    with notes.outsider() as outsider:
        for _ in range(12):
            files = {}
            for name in random.sample(ANAS, random.randint(1, 3)):
                path, other = f"people/{name}.md", random.choice([*ANAS, "Ana"])
                extra = random.choice(["", "", "visibility: private", f"aliases: [{other}]", f"formerly: {other}"])
                is_deleted = (notes.path / path).exists() and random.random() < 0.6
                files[path] = None if is_deleted else f"---\nrole: analyst\n{extra}\n---\n"
            notes.write(files, days=2)
            for vault in (notes, outsider):
                assert answers(vault) == answers(vault, known_at=notes.now)
