"""A small vault for each kind of contradiction."""

FILE, PRIVATE_FILE = "Erstwhile decisions.md", "Erstwhile private decisions.md"

QUARRELS = {
    "value": {"Atlas.md": "owner:: [[Ana Ruiz]]", "Catalogue.md": "[[Raj Patel]] owns Atlas."},
    "polarity": {
        "daily/2025-03-01.md": "Atlas uses Redis.",
        "meetings/2025-03-01 Sync.md": "Atlas does not use Redis.",
    },
    "date": {
        "daily/2025-03-01.md": "Ana Ruiz has worked at Acme since March 2019.",
        "daily/2025-04-01.md": "Ana Ruiz has worked at Acme since June 2020.",
    },
    "interval": {"daily/2025-03-01.md": "Ana Ruiz worked at Acme from 2022-05-01 to 2019-02-01."},
    "stale": {
        "Atlas.md": "owner:: [[Ana Ruiz]]",
        "daily/2025-01-05.md": "[[Ana Ruiz]] owns Atlas.",
        "daily/2025-04-10.md": "[[Raj Patel]] took over Atlas on 1 April.",
    },
    "cycle": {"Atlas.md": "---\nsupersedes: Borealis\n---\n", "Borealis.md": "---\nsupersedes: Atlas\n---\n"},
}


def quarrel(notes, kind, more=()):
    """Gives the contradiction's id, an hour after it was indexed."""
    notes.write(QUARRELS[kind] | dict(more))
    notes.write({}, hours=1)
    (found,) = notes.contradictions()
    assert found.kind == kind
    return found.id


def history(vault, **view):
    """Every fact but a status, which `supersedes` brings along."""
    facts = (fact for fact in vault.facts(history=True, **view) if fact.predicate != "status")
    return [(f.object, f.valid_from, f.valid_to, *(["disputed"] if f.disputed else [])) for f in facts]
