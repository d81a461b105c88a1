"""A program that was written against a release keeps working, and no name becomes public by accident."""

import pytest

import make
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
    broken = snapshot.breaks(snapshot.read(), public_names(), snapshot.named_removals())
    assert not broken, "\n".join([snapshot.ADVICE, *broken])


def test_what_the_changelog_calls_removed_is_no_longer_promised():
    promised = {snapshot.full_name(title, name) for title, names in snapshot.read().items() for name in (None, *names)}
    assert not promised & snapshot.named_removals(), f"Remove it, and run `{snapshot.HOW_TO_RECORD}`."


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


@pytest.fixture
def changelog(tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "CHANGELOG", tmp_path / "CHANGELOG.md")

    def write(unreleased, released=""):
        text = f"# Changelog\n\n## Unreleased\n\n{unreleased}\n\n## 0.1.0\n\n{released}\n"
        snapshot.CHANGELOG.write_text(text, "utf-8")
        return snapshot.named_removals()

    return write


@pytest.mark.parametrize(
    ("spelled", "title", "name", "look_alike"),
    [
        ("When.of", "python When", "of", "python Fact"),
        ("When.of", "python When.of()", None, "python Fact.of()"),
        ("erstwhile.When", "python When", None, "python When.at()"),
        ("erstwhile.StoreError", "python errors", "StoreError", "error codes"),
        ("Vault.export(overwrite=)", "python Vault.export()", "overwrite", "python Vault.import_()"),
        ("erstwhile restore --list", "command restore", "--list", "command backups"),
        ("erstwhile token list", "command token list", None, "json token list"),
        ("tool facts: history", "tool facts", "history", "reply facts"),
    ],
)
def test_a_removal_that_the_changelog_names_is_allowed_and_no_other(spelled, title, name, look_alike, changelog):
    def removing(group, removed):
        return snapshot.breaks({group: {name or "any": {}}}, {group: {}} if name else {}, removed)

    removed = changelog(f"| Removed: `{spelled}`. | Do without it. |")
    assert removing(title, removed) == []
    assert len(removing(look_alike, removed)) == 1
    (refusal,) = removing(title, changelog(""))
    assert f"Removed: `{spelled}`" in refusal


@pytest.mark.parametrize(
    ("unreleased", "released"),
    [
        ("| Removed: `--list`, `list` and `erstwhile restore`. | Do without them. |", ""),
        ("| Removed: erstwhile restore --list. | Do without it. |", ""),
        ("| Removed: `erstwhile restore --list`. | |", ""),
        ("| Removed: `erstwhile backups`. | Use `erstwhile restore --list`. |", ""),
        ("| `erstwhile restore --list` shows more. | Widen the terminal. |", ""),
        ("- Removed: `erstwhile restore --list`.", ""),
        ("", "| Removed: `erstwhile restore --list`. | Do without it. |"),
    ],
)
def test_another_mention_allows_no_removal(unreleased, released, changelog):
    assert snapshot.breaks(
        {"command restore": {"--list": {}}}, {"command restore": {}}, changelog(unreleased, released)
    )


def test_recording_drops_a_name_only_once_the_changelog_has_it(changelog, tmp_path, monkeypatch):
    monkeypatch.setattr(snapshot, "FILE", tmp_path / "names.yaml")
    monkeypatch.setattr(make, "public_names", lambda: changed(id=None))
    snapshot.write(PROMISED)
    changelog("| Removed: `facts: kind`. | Do without it. |")
    with pytest.raises(SystemExit, match="facts: id is gone"):
        make.record_names()
    assert snapshot.read() == PROMISED
    changelog("| Removed: `facts: id`. | Do without it. |")
    make.record_names()
    assert snapshot.read() == changed(id=None)
