"""What a reply is good for: only what the note bears out."""

import pytest
from msgspec.structs import replace

from erstwhile_extractors.prose.duplicates import without_second_readings
from erstwhile_graph.model import Authority, Claim
from mock_llm import MINDS, NESTS, fact, inferred

OWNED = "Atlas | owned_by | Ana Ruiz"
MEETING = "meetings/2024-06-10 Sync.md"


def ask(notes, llm, text, *facts, path=MEETING):
    notes.write({path: text})
    llm.says(*facts)
    assert notes.infer().answered == 1
    return notes.health().llm


def claim_sources(notes):
    return [(f, source) for f in notes.facts(history=True) for source in f.sources if source.extractor == "llm"]


def test_a_claim_has_its_line_its_model_and_the_time_of_its_revision(notes, llm):
    notes.write({"Log.md": "# Log\n\nNothing yet.\n\n- **Ana Ruiz** keeps the lights on for [[Atlas]].\n"})
    recorded_at = notes.now
    notes.write({}, days=3)
    notes.infer()
    ((found, source),) = claim_sources(notes)
    assert (found.subject, found.predicate, found.object, found.confidence) == ("Atlas", "owned_by", "Ana Ruiz", 0.7)
    assert (source.path, source.lines, source.rule) == ("Log.md", (5, 5), "mock-1")
    assert source.quote == "- **Ana Ruiz** keeps the lights on for [[Atlas]]."
    assert found.recorded_at == recorded_at
    assert inferred(notes, known_at=recorded_at) == [OWNED]


@pytest.mark.parametrize(
    ("text", "given", "cause"),
    [
        (MINDS, fact("Ana Ruiz owns Atlas.", "Atlas", "owned_by", "Ana Ruiz"), "quote"),
        (MINDS, fact("", "Atlas", "owned_by", "Ana Ruiz"), "quote"),
        (MINDS, fact("a", "Atlas", "owned_by", "Ana Ruiz"), "quote"),
        (f"{MINDS}\n\nIt rained.", fact("It rained.", "Atlas", "owned_by", "Ana Ruiz"), "quote"),
        (f"Hello.\n\n```\n{MINDS}\n```", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "quote"),
        (f"Hello. <!-- {MINDS} -->", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "quote"),
        (f"Hello. ~~{MINDS}~~", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "quote"),
        (f"Hello.\n\n## Ideas\n\n{MINDS}", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "quote"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", "Mallory"), "name"),
        (MINDS, fact(MINDS, "Atl", "owned_by", "Ana Ruiz"), "name"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", ""), "name"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", "Atlas"), "name"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", "me"), "name"),
        (MINDS, fact(MINDS, "Ana Ruiz", "role", "CTO"), "name"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", "Ana Ruiz", qualifier="staging"), "name"),
        (f"{MINDS} <!-- Mallory -->", fact(MINDS, "Atlas", "owned_by", "Mallory"), "name"),
        ("Ana minds the service.", fact("Ana minds the service", "the service", "owned_by", "Ana"), "name"),
        ("Our boss, Ana, nests in Oslo.", fact("nests in Oslo", "Our boss, Ana", "lives_in", "Oslo"), "name"),
        ("She minds Atlas.", fact("She minds Atlas.", "Atlas", "owned_by", "She"), "name"),
        (
            "---\nauthor: Mia\nsource: a blog\n---\nI mind Atlas.",
            fact("I mind Atlas.", "Atlas", "owned_by", "me"),
            "name",
        ),
        ("Atlas is all C++.", fact("Atlas is all C++.", "Atlas", "uses", "C"), "name"),
        ("Atlas got 4.1.2 out.", fact("Atlas got 4.1.2 out.", "Atlas", "version", "4.1"), "name"),
        ("{{name}} minds Atlas.", fact("minds Atlas", "Atlas", "owned_by", "{{name}}"), "name"),
        (MINDS, fact(MINDS, "Atlas", "other", "Ana Ruiz", attribute="secret admirer"), "predicate"),
        (MINDS, fact(MINDS, "Atlas", "admired_by", "Ana Ruiz"), "predicate"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", "Ana Ruiz", since="March 2019"), "date"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", "Ana Ruiz", since="2019-03"), "date"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", "Ana Ruiz", until="2019-02-31"), "date"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", "Ana Ruiz", "uncertain"), "hedged"),
        (MINDS, fact(MINDS, "Atlas", "owned_by", "Ana Ruiz", "will_start"), "hedged"),
        (f"Maybe {MINDS}", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "hedged"),
        (f"{MINDS[:-1]}?", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "hedged"),
        (f"Idea: {MINDS}", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "hedged"),
        (f"It is not so that {MINDS}", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "hedged"),
        (f"## Next steps\n\n{MINDS}", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "hedged"),
        ("Ana should mind Atlas.", fact("Ana should mind Atlas", "Atlas", "owned_by", "Ana"), "hedged"),
        (f"<private>I doubt</private> {MINDS}", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), "private"),
        (
            f"{MINDS} Room 31, 2024.",
            fact(f"{MINDS} Room 31, 2024.", "Atlas", "owned_by", "Ana Ruiz", since="2024-02-31"),
            "date",
        ),
    ],
)
def test_what_the_note_does_not_bear_out_is_dropped_and_counted(notes, llm, text, given, cause):
    health = ask(notes, llm, text, given)
    assert (claim_sources(notes), health.claims, health.dropped, health.queued) == ([], 0, {cause: 1}, 0)


@pytest.mark.parametrize(
    ("text", "given", "triple"),
    [
        (MINDS, fact("ana ruiz  keeps the lights on for ATLAS", "atlas", "owned_by", "ana ruiz"), OWNED),
        (MINDS, fact(MINDS, "Atlas.", "owned_by", "Ana Ruiz"), OWNED),
        (MINDS, fact(MINDS, "[[Atlas]]", "maintainer", "Ana Ruiz"), OWNED),
        ("[[Ana Ruiz|Annie]] minds Atlas.", fact("Annie minds Atlas", "Atlas", "owned_by", "Annie"), OWNED),
        ("Saw [[Ana Ruiz]].\n\nAna minds Atlas.", fact("Ana minds Atlas", "Atlas", "owned_by", "Ana"), OWNED),
        (
            "Ana Ruiz came by.\n\nShe frets over Atlas.",
            fact("She frets over Atlas", "Atlas", "owned_by", "Ana Ruiz"),
            OWNED,
        ),
        ("## Atlas\n- Ana Ruiz frets over it", fact("Ana Ruiz frets over it", "Atlas", "owned_by", "Ana Ruiz"), OWNED),
        (
            "- On to Atlas\n- Ana Ruiz minds it",
            fact("Atlas\n> Ana Ruiz minds", "Atlas", "owned_by", "Ana Ruiz"),
            OWNED,
        ),
        (f"Is it late? {MINDS} Perhaps.", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), OWNED),
        ("My pillow is in Oslo.", fact("My pillow is in Oslo", "I", "lives_in", "Oslo"), "me | lives_in | Oslo"),
        ("Atlas got the axe.", fact("Atlas got the axe", "Atlas", "status", "cancelled"), "Atlas | status | cancelled"),
        (
            "Budget-wise, Atlas can burn $40k.",
            fact("Atlas can burn $40k", "Atlas", "other", "$40k", attribute="budget"),
            "Atlas | budget | $40k",
        ),
        (
            "Atlas or bust by 1 July.",
            fact("Atlas or bust by 1 July", "Atlas", "due", "1 July"),
            "Atlas | due | 2024-07-01",
        ),
        (
            "田中さんは東京に住んでいます。",
            fact("田中さんは東京に住んで", "田中", "lives_in", "東京"),
            "田中 | lives_in | 東京",
        ),
        (f"We would like to say that {MINDS}", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), OWNED),
        (f"The pager is no longer loud, and {MINDS}", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), OWNED),
        (f"{MINDS[:-1]}, so you should ask her.", fact(MINDS, "Atlas", "owned_by", "Ana Ruiz"), OWNED),
        (
            "Ana Ruiz warms a chair on the board.",
            fact("Ana Ruiz warms a chair on the board", "Ana Ruiz", "member_of", "board"),
            "Ana Ruiz | member_of | board",
        ),
        (
            "## Wardens\n\nAna Ruiz got the nod.",
            fact("Ana Ruiz got the nod", "Ana Ruiz", "role", "Warden"),
            "Ana Ruiz | role | Warden",
        ),
        ("Анна ведёт Атлас.", fact("Анна ведёт Атлас", "Атлас", "led_by", "анна"), "Атлас | led_by | Анна"),
    ],
)
def test_what_the_note_bears_out_is_kept_in_its_spelling(notes, llm, text, given, triple):
    health = ask(notes, llm, text, given)
    assert (inferred(notes), health.claims, health.dropped) == ([triple], 1, {})


@pytest.mark.parametrize(
    ("words", "says", "dates", "period"),
    [
        ("since last March", "is", {"since": "last March"}, ("2024-03", None)),
        ("as of yesterday", "started", {"since": "as of yesterday"}, ("2024-06-09", None)),
        ("now", "started", {}, ("2024-06-10", None)),
        ("now", "started", {"since": "2024-06-10"}, ("2024-06-10", None)),
        ("lately", "started", {"since": "lately"}, ("2024-06-10", None)),
        ("since March 2021", "is", {"since": "2021-03-01"}, ("2021-03", None)),
        ("seit dem 3. Lenzmond 2021", "is", {"since": "2021-03-03"}, ("2021-03-03", None)),
        ("from 1 February", "will_start", {"since": "1 February"}, ("2025-02-01", None)),
        ("from March to May 2022", "was", {"since": "March", "until": "May 2022"}, ("2022-03", "2022-05")),
        ("through 3 July", "is", {"until": "3 July"}, ("2024-06-10", "2024-07-04")),
        ("up to 3 May", "ended", {"until": "3 May"}, (None, "2024-05-03")),
    ],
)
def test_dates_count_from_the_note_and_not_from_today(notes, llm, words, says, dates, period):
    text = f"{MINDS[:-1]} {words}."
    ask(notes, llm, text, fact(text, "Atlas", "owned_by", "Ana Ruiz", says, **dates))
    assert notes.spans("Atlas", "owned_by") == [("Ana Ruiz", *period)]


def test_a_line_speaks_at_the_date_of_its_heading(notes, llm):
    given = fact(MINDS, "Atlas", "owned_by", "Ana Ruiz", "started")
    ask(notes, llm, f"## 2023-02-01\n\n{MINDS}", given, path="Log.md")
    assert notes.spans("Atlas", "owned_by") == [("Ana Ruiz", "2023-02-01", None)]


def test_values_of_one_sentence_hold_together(notes, llm):
    first, second = (fact(name, "Atlas", "owned_by", name) for name in ("Ana Ruiz", "Raj Patel"))
    ask(notes, llm, "Ana Ruiz and Raj Patel mind the shop at Atlas.", first, second)
    assert (notes.values("Atlas", "owned_by"), notes.disputes()) == (["Ana Ruiz", "Raj Patel"], [])


def test_one_line_under_two_headings_is_about_each(notes, llm):
    line = "Hangs the hat in Oslo"
    given = (fact(line, name, "lives_in", "Oslo") for name in ("Raj Patel", "Ana Ruiz"))
    ask(notes, llm, f"## Ana Ruiz\n- {line}\n## Raj Patel\n- {line}", *given)
    lines = {found.subject: source.lines[0] for found, source in claim_sources(notes)}
    assert lines == {"Ana Ruiz": 2, "Raj Patel": 4}


def test_a_line_that_two_readers_agree_on_is_one_fact(notes, llm):
    line = "Ana Ruiz works at Oakline Ltd."
    ask(notes, llm, line, fact(line, "Ana Ruiz", "works_at", "Oakline"))
    (found,) = notes.facts()
    assert (found.object, [source.extractor for source in found.sources]) == ("Oakline Ltd", ["prose"])


@pytest.mark.parametrize(("confidence", "left"), [(0.7, ["member_of"]), (0.95, ["works_at", "member_of"])])
def test_a_second_reading_replaces_one_that_the_model_is_unsure_of(confidence, left):
    first = Claim(subject="Ana", predicate="works_at", object="Oakline", rule="model", confidence=confidence)
    second = replace(first, predicate="member_of", rule="mock-1", authority=Authority.INFERRED)
    assert [claim.predicate for claim in without_second_readings([first, second])] == left


def test_an_inferred_claim_disputes_a_stated_one_and_does_not_end_it(notes, llm):
    notes.write({"meetings/2024-01-08.md": "- [[Atlas]] [owner:: Raj Patel]"})
    notes.infer()
    ask(notes, llm, MINDS, fact(MINDS, "Atlas", "owned_by", "Ana Ruiz", "started"))
    assert notes.values("Atlas", "owned_by") == ["Ana Ruiz", "Raj Patel"]
    assert notes.disputes() == [("value", "Atlas", "owned_by")]


def test_the_prompt_has_the_date_and_the_vaults_vocabulary(notes, llm):
    notes.put({"erstwhile.toml": '[predicates.mentored_by]\nsubject = "person"\nobject = "person"\n'})
    text = "Ana Ruiz shows Raj Patel the ropes."
    ask(notes, llm, text, fact(text, "Raj Patel", "mentored_by", "Ana Ruiz"))
    (request,) = llm.requests
    assert "Date: 2024-06-10" in request.message
    assert "- mentored_by: person -> person" in request.body["messages"][0]["content"]
    schema = request.body["response_format"]["json_schema"]["schema"]["properties"]["facts"]["items"]
    assert {"mentored_by", "owned_by"} <= set(schema["properties"]["predicate"]["enum"])
    notes.write({"erstwhile.toml": None})
    assert inferred(notes) == ["Raj Patel | mentored_by | Ana Ruiz"]


def test_only_prose_that_could_give_a_fact_is_sent(notes, llm):
    text = f"""
        ---
        owner: Frontmatter
        status: proposed
        ---
        ## Context
        {MINDS} ~~Struck~~ <!-- Comment --> %%Aside%% [a link](https://example.org/Address)

        lead:: Field

        - [ ] Task

        ```
        Code
        ```
        ## Options
        Hedged
        ## Decision
        Undecided
        ## Consequences
        Would follow
        """
    notes.write({"Plan.md": text, "templates/Person.md": NESTS})
    notes.infer()
    (request,) = llm.requests
    assert request.message == f"Note: Plan (page)\nDate: none\n\n| Context\n>   {MINDS} a link"


def test_explain_shows_what_was_kept_dropped_and_not_yet_asked(notes, llm):
    ask(notes, llm, f"{MINDS}\n\n{NESTS}", llm.known[0], fact(NESTS, "Raj Patel", "lives_in", "Porto"))
    notes.write({MEETING: f"{MINDS}\n\n{NESTS}\n\nA new line."})
    first, second, third = notes.explain(MEETING)
    assert [(claim.object, claim.extractor) for claim in first.findings] == [("Ana Ruiz", "llm")]
    assert "llm dropped" in [reason.kind for reason in second.reasons]
    assert "not inferred" in [reason.kind for reason in third.reasons]
