"""An article tells a life in the past tense, and each step ends where the next begins."""

import pytest

CHEMIST = """
    Ottilie Varnhagen (3 May 1901 – 2 June 1980) was a German chemist. She was born in Kassel.

    ## Career
    Varnhagen joined Fernwick Labs in 1927.

    Varnhagen worked at Oakline Ltd from 1935 to 1940, and at Westmarch University
    from 1940 to 1961.

    She married Casimir Oduya in 1930. In 1950 she joined the Liberal Party.
    In 1962 she emigrated to Canada. She was appointed Director of the Moorgate Institute in 1965.
"""
PLAYER = """
    Casimir Oduya (born 4 March 1990) is a Kenyan footballer. He plays as a defender, and his first club was small.

    ## Early career
    He played for Fellside from 2008 to 2012.

    ## Later career
    In July 2012 he signed for Harbour Town. Two years later, he joined Westmarch Athletic.
"""


@pytest.mark.parametrize(
    ("predicate", "as_of", "values"),
    [
        ("works_at", "1930", ["Fernwick Labs"]),
        ("works_at", "1937", ["Oakline Ltd"]),
        ("works_at", "1950", ["Westmarch University"]),
        ("married_to", "1929", []),
        ("married_to", "1940", ["Casimir Oduya"]),
        ("member_of", "1955", ["Liberal Party"]),
        ("lives_in", "1970", ["Canada"]),
        ("lives_in", "1990", []),
        ("married_to", "1990", []),
    ],
)
def test_a_life(notes, predicate, as_of, values):
    notes.write({"Ottilie Varnhagen.md": CHEMIST})
    assert notes.values("Ottilie Varnhagen", predicate, as_of=as_of) == values


@pytest.mark.parametrize(
    ("as_of", "club"), [("2010", "Fellside"), ("2013-06", "Harbour Town"), ("2016", "Westmarch Athletic")]
)
def test_a_player_is_at_one_club_at_a_time(notes, as_of, club):
    notes.write({"Casimir Oduya.md": PLAYER})
    assert notes.values("Casimir Oduya", "member_of", as_of=as_of) == [club]


def test_a_life_gives_no_contradictions(notes):
    notes.write({"Ottilie Varnhagen.md": CHEMIST, "Casimir Oduya.md": PLAYER})
    assert notes.disputes() == []
    assert notes.values("Moorgate Institute", "led_by", as_of="1970") == ["Ottilie Varnhagen"]
