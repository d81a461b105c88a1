"""Only some of the people with one first name are looked up, which must change no answer."""

from itertools import product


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
