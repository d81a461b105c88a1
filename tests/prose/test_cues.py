"""Every cue can fire: its pattern, filled with fitting names, gives a fact of its predicate."""

import pytest

from erstwhile_extractors.prose.engine.matching import entity_type_of
from erstwhile_extractors.prose.vocabulary.cues import CUES, Aspect
from erstwhile_extractors.prose.vocabulary.inflections import VerbForm, inflections
from erstwhile_extractors.prose.vocabulary.patterns import OptionalSteps, Pattern, Slot, compile_cue
from erstwhile_graph.predicates import EntityType

BY_SORT = {
    EntityType.PERSON: ("Ottilie Varnhagen", "Casimir Oduya"),
    EntityType.PARTY: ("Ottilie Varnhagen", "Casimir Oduya"),
    EntityType.GROUP: ("Fernwick Labs", "Oakline Ltd"),
    EntityType.PLACE: ("Lisbon", "Leeds"),
    EntityType.THING: ("[[Parcel API]]", "[[Ledger API]]"),
    EntityType.ANY: ("[[Parcel API]]", "[[Ledger API]]"),
    EntityType.TOOL: ("Valkey", "Memcached"),
    EntityType.TASTE: ("oolong", "jazz"),
    EntityType.STATE: ("paused", "paused"),
    EntityType.DATE: ("4 July", "4 July"),
    EntityType.VERSION: ("v2.1", "v2.1"),
}
BY_GUARD = {
    "association": ("the Open Parcel Foundation",) * 2,
    "band": ("Fellside Rovers",) * 2,
    "body": ("Wickerwork",) * 2,
    "club": ("Fellside Rovers",) * 2,
    "geography": ("Lisbon", "Leeds"),
    "made_with": ("a Scala application",) * 2,
    "numbered": ("RFC 12",) * 2,
    "technology": ("Postgres", "MariaDB"),
    "buyer": ("Fernwick Labs", "Oakline Ltd"),
    "childhood_school": ("Moorgate Primary",) * 2,
    "chooser": ("we",) * 2,
    "crew": ("the Search team",) * 2,
    "just_a_technology": ("Postgres",) * 2,
    "firm": ("Fernwick Labs",) * 2,
    "group": ("the Search team", "the Growth team"),
    "live": ("live",) * 2,
    "membership": ("Search team member",) * 2,
    "moved": ("to 4 July",) * 2,
    "platform": ("Heroku", "Fargate"),
    "product": ("[Ledgerly](https://example.com)",) * 2,
    "system": ("the billing service",) * 2,
    "runtime": ("Node",) * 2,
    "company": ("Fernwick Labs",) * 2,
    "school": ("Westmarch University",) * 2,
    "team": ("the Search team",) * 2,
    "ticket": ("PAY-12",) * 2,
    "tool": ("Postgres",) * 2,
}
BY_SLOT = {
    "POST": "Staff Engineer",
    "PAIR": "Ottilie Varnhagen and Casimir Oduya",
    "RELEASE": "[[Parcel API]] v2.1",
    "_": "we",
}

ARTICLE = "Wickerwork was a regiment of the army. " + "It marched a long way in 1890, and rested in 1891. " * 4
# For the cues that leave their object unsaid.
LEAD_INS = {"works_at": "Ottilie Varnhagen joined Oakline Ltd. ", "married_to": "Ottilie Varnhagen married Raj Patel. "}


def example_of(pattern: Pattern, verb: str) -> str:
    used = set()

    def fill(step):
        if isinstance(step, OptionalSteps):
            return ""
        if not isinstance(step, Slot):
            return min(step)
        if step.name == "FIELD":
            return {"copy": "an instance", "degree": "a degree", "years": "two years"}.get(step.guard, "the work")
        if step.name in BY_SLOT:
            return BY_SLOT[step.name]
        choices = BY_GUARD.get(step.guard) or BY_SORT[entity_type_of(step, pattern.predicate)]
        used.add(choice := next((name for name in choices if name not in used), choices[0]))
        return choice

    stative = pattern.cue.aspect == Aspect.STATE
    if verb == "be":
        inflected = "is now" if stative or pattern.doer.guard == "renamed" else "was"
    else:
        forms = [
            word for word, form in inflections(verb).items() if form == (VerbForm.THIRD if stative else VerbForm.PAST)
        ]
        inflected = verb if stative and pattern.doer.name == "_" else forms[0]
    return " ".join(filter(None, [fill(pattern.doer), inflected, *map(fill, pattern.steps)])) + "."


@pytest.mark.parametrize("cue", CUES, ids=lambda cue: f"{cue.predicate}: {cue.pattern}")
def test_cue(cue, read):
    pattern = compile_cue(cue, rank=0)
    for verb in sorted(pattern.verbs):
        sentence = example_of(pattern, verb)
        lead_in = LEAD_INS.get(cue.predicate, "") if pattern.doer.name == "S" and "{O" not in cue.pattern else ""
        text = f"{ARTICLE} In 1921, {sentence}" if cue.of_the_page else f"## 2025-06-10\n{lead_in}{sentence}"
        claims = read("services/Wickerwork.md", text).claims
        claims = [claim for claim in claims if not lead_in or claim.stance == "ended"]
        assert cue.predicate in {name for claim in claims for name in (claim.predicate, claim.unsure)}, sentence
