"""A program that was written against a release keeps working, and no name becomes public by accident."""

import pytest

import snapshot
from public_names import public_names

PROMISED = {
    "facts": {
        "subject": {"position": 1, "required": True},
        "kind": {"position": 2, "choices": ["value", "stale"]},
        "limit": {"default": 20, "maximum": 200},
        "id": {"type": "str"},
    }
}


def changed(**names):
    return {"facts": {name: traits for name, traits in (PROMISED["facts"] | names).items() if traits is not None}}


def test_every_promised_name_is_kept():
    broken = snapshot.breaks(snapshot.read(), public_names())
    assert not broken, "\n".join(["This breaks users' programs. Keep the old form working beside the new:", *broken])


def test_every_public_name_is_promised():
    added = snapshot.additions(snapshot.read(), public_names())
    advice = f"This would be public for good. Hide it, or document it and run `{snapshot.HOW_TO_RECORD}`:"
    assert not added, "\n".join([advice, *added])


@pytest.mark.parametrize(
    ("present", "said"),
    [
        ({}, "facts is gone"),
        (changed(id=None), "facts: id is gone"),
        (changed(id=None, fact_id={"type": "str"}), "facts: id is gone"),
        (changed(id={"type": "int"}), "facts: id had the type 'str', and now has 'int'"),
        (changed(scope={"required": True}), "facts: scope is now required"),
        (changed(limit={"required": True, "maximum": 200}), "facts: limit is now required"),
        (changed(limit={"default": 10, "maximum": 200}), "facts: limit had the default 20, and now has 10"),
        (changed(limit={"maximum": 200}), "facts: limit had the default 20, and now has None"),
        (changed(limit={"default": 20, "maximum": 50}), "facts: limit had the maximum 200, and now has 50"),
        (changed(subject={"position": 3, "required": True}), "facts: subject had the position 1, and now has 3"),
        (changed(subject={"required": True}), "facts: subject had the position 1, and now has None"),
        (changed(kind={"position": 2, "choices": ["value"]}), "facts: kind had the choices"),
        (changed(kind=PROMISED["facts"]["kind"] | {"default": "value"}), "facts: kind had the default None"),
    ],
)
def test_a_change_that_breaks_a_program_is_named(present, said):
    (found,) = snapshot.breaks(PROMISED, present)
    assert found.startswith(said)


@pytest.mark.parametrize(
    ("present", "added"),
    [
        (PROMISED | {"blame": {"fact_id": {"required": True}}}, "blame"),
        (changed(scope={}), "facts: scope"),
        (changed(subject={"position": 1, "default": "me"}), "facts: subject"),
        (changed(kind={"position": 2, "choices": ["value", "stale", "cycle"]}), "facts: kind"),
        (changed(limit={"position": 3, "default": 20, "maximum": 500}), "facts: limit"),
    ],
)
def test_an_addition_breaks_nothing_and_is_noticed(present, added):
    assert (snapshot.breaks(PROMISED, present), snapshot.additions(PROMISED, present)) == ([], [added])
