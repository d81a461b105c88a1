"""`ask`, and what it shares with search: the time in a question, and what stands around a hit. With no model."""

from datetime import date

import pytest

from erstwhile import InvalidArgumentError, Repeats
from erstwhile.operations.search.question import question_of
from erstwhile_graph.times import datetime_of
from notebook import billing_story

PRIVATE = "---\nvisibility: private\n---\n"


def first_line(notes, question, **options):
    return notes.ask(question, **options).text.partition("\n")[0]


def test_the_answer_says_since_when_and_what_came_before_and_quotes_its_line(notes):
    answer = billing_story(notes).ask("Who owns billing these days?")
    assert answer.text.split("\n")[:2] == [
        "Billing service owned by: Payments team (since 2025-04-01; before: Platform team)",
        "meetings/2025-06-10 Sync.md:1 The Payments team took over the billing service on 1 April.",
    ]
    assert [fact.object for fact in answer.facts] == ["Payments team"]
    assert answer.passages[0].path == "meetings/2025-06-10 Sync.md"


@pytest.mark.parametrize(
    ("question", "options"),
    [
        ("Who owned the billing service in February 2025?", {}),
        ("Who was responsible for billing last year?", {}),
        ("who owned billing 4 months ago", {}),
        ("Who owned billing before April?", {}),
        ("Who owned billing in winter 2025?", {}),
        ("Who owned billing before the Payments team took over?", {}),
        ("Who owns billing?", {"as_of": "2025-03-01"}),
        ("Who owns billing?", {"known_at": "2025-05-01"}),
    ],
)
def test_the_time_may_be_in_the_question_or_beside_it(notes, question, options):
    assert [fact.object for fact in billing_story(notes).ask(question, **options).facts] == ["Platform team"]


def test_an_event_is_dated_openly_and_only_where_that_is_plain(notes):
    notes.write({"2025-01-06.md": "I live in Oslo.\n\nThe audit goes on.", "2025-03-02.md": "I moved to Lisbon today."})
    notes.write({"2025-04-01.md": "The audit goes on and on."})
    answer = notes.ask("Where did I live before the move?")
    assert answer.text.startswith("Taking “the move” as 2025-03-02 (2025-03-02.md:1).\nme lives in: Oslo")
    assert "Taking" not in notes.ask("Where did I live before the audit?").text
    assert "Taking" not in notes.ask("Where do I live after the move?").text


def test_an_office_and_a_list_are_asked_for_by_their_names(notes):
    people = {f"{name}.md": "member_of:: [[Choir]]" for name in ("Ana Ruiz", "Raj Patel")}
    notes.write(people | {"Choir.md": "treasurer:: Mia Chen\nbudget:: $400"})
    assert first_line(notes, "Who is in the choir?").startswith("member of Choir: Ana Ruiz")
    assert {fact.subject for fact in notes.ask("Who is in the choir?").facts} == {"Ana Ruiz", "Raj Patel"}
    assert "Mia Chen" in first_line(notes, "Who is our treasurer?")
    assert first_line(notes, "What is the choir's budget?").startswith("Choir budget: $400")


def test_a_value_that_has_ended_is_given_only_to_a_question_that_names_it(notes):
    notes.write({"Kiln.md": "uses:: Redis, Kafka"})
    notes.write({"Kiln.md": "uses:: Kafka"}, days=5)
    assert first_line(notes, "Does Kiln still use Redis?") == "Kiln uses: Redis (until 2025-06-15)"
    assert [fact.object for fact in notes.ask("What does Kiln use?").facts] == ["Kafka"]
    assert notes.ask("Why does Kiln use Kafka?").facts == []


def test_a_dispute_and_a_doubt_show(notes):
    notes.write(
        {"Atlas.md": "owner:: Ana Ruiz", "Catalogue.md": "| service | owner |\n|-|-|\n| [[Atlas]] | Raj Patel |"}
    )
    assert first_line(notes, "Who owns Atlas?").count("disputed") == 2
    notes.write({"2025-01-06.md": "Kiln is owned by Mia Chen.", "2025-02-06.md": "Kiln handover went fine."})
    lines = notes.ask("Who owns Kiln?").text.split("\n")
    assert "doubtful" in lines[0]
    assert lines[-1] == "Doubt: Mia Chen may be outdated by 2025-02-06 2025-02-06.md:1 Kiln handover went fine."


def test_where_nothing_is_known_it_says_so_and_gives_nothing_else(notes):
    answer = billing_story(notes).ask("Which vet does the parrot go to?")
    assert answer.text.startswith("Nothing found. No note has “vet” or “parrot”")
    assert (answer.text.count("\n"), answer.facts, answer.passages) == (0, [], [])


@pytest.mark.parametrize(
    ("words", "day"),
    [("yesterday", "09"), ("3 days ago", "07"), ("on Wednesday", "04"), ("on 2 June", "02"), ("last week", "07")],
)
def test_a_day_in_the_question_chooses_that_day(notes, words, day):
    days = ("01", "02", "04", "07", "09", "10")
    notes.write({f"2025-06-{each}.md": f"Lunch at table {each}, as yesterday." for each in days})
    for question in (f"lunch {words}", f"what happened {words}?"):
        assert notes.search(question)[0].path == notes.ask(question).passages[0].path == f"2025-06-{day}.md"


def test_a_month_in_the_question_finds_what_held_then_and_not_its_words(notes):
    notes.write({"2018-03-01.md": "The kettle is red.", "2021-01-01.md": "The kettle is blue, unlike in June 2018."})
    notes.write({"2015-01-01.md": "The kettle is green."})
    assert notes.search("kettle in June 2018")[0].text == "The kettle is red."


def test_a_number_or_a_name_that_looks_like_a_date_stays_a_word(notes):
    notes.write(
        {"A.md": "Port 2022 is for backups.\n\nPort 8080 is open.\n\nApril Chen has the key.\n\nThe key is red."}
    )
    assert [notes.search(query)[0].lines for query in ("port 2022", "key from April Chen")] == [(1, 1), (5, 5)]


def test_an_item_comes_with_its_parent_and_children_also_in_the_past(notes):
    notes.write({"Plan.md": "Agenda:\n\n- Roof\n  - Order the slates\n    - Done\n- Garden\n"})
    notes.write({"Plan.md": "Agenda:\n\n- Fence\n- Garden\n  - Order the slates\n"}, days=2)
    (then,), (now,) = notes.search("slates", 1, known_at="2025-06-10"), notes.search("slates", 1)
    assert (then.parent, then.children, now.parent, now.children) == ("- Roof", ["    - Done"], "- Garden", [])
    assert "Roof ◦ Order the slates ◦ Done" in notes.ask("slates", known_at="2025-06-10").text


def test_a_line_that_a_series_repeats_is_given_once_with_its_first_and_last_date(notes):
    minutes = {f"2025-0{n}-01 Sync.md": "- Renew the lease\n" + "  - Signed\n" * (n == 3) for n in range(1, 6)}
    notes.write(minutes)
    hits = [hit for hit in notes.search("renew lease") if hit.text == "- Renew the lease"]
    assert sorted((hit.date, hit.children) for hit in hits) == [("2025-03-01", ["  - Signed"]), ("2025-05-01", [])]
    assert Repeats(count=4, first="2025-01-01", last="2025-05-01") in [hit.repeats for hit in hits]
    text = notes.ask("renew the lease").text
    assert ("Signed" in text, "(4 times, 2025-01-01 to 2025-05-01)" in text) == (True, True)


def test_the_same_line_about_different_things_is_no_repeat(notes):
    notes.write({f"{name}.md": "---\ndate: 2025-01-01\n---\nShelved for now." for name in ("Queues", "Streams")})
    assert [hit.repeats for hit in notes.search("shelved")] == [None, None]


def test_a_long_paragraph_is_cut_to_the_sentence_that_bears_on_it(notes):
    filler = "The weather was mild and nobody had much to report that week. " * 12
    notes.write({"Diary.md": f"{filler}The [boiler](https://example.org/b) code is 4417. {filler}"})
    text = notes.ask("boiler code").text
    assert ("The boiler code is 4417." in text, len(text) < 300) == (True, True)
    assert "https://example.org/b" in notes.ask("link for the boiler").text


def test_a_short_list_is_given_whole_and_a_cut_one_says_so(notes):
    notes.write({"Rail.md": "To claim a railcard;\n\n- buy it\n- add it to the account\n- send the receipt\n\n# Other"})
    notes.write({"Kit.md": "Pack the rucksack with:\n\n" + "".join(f"- thing number {n}\n" for n in range(40))})
    assert notes.ask("claim railcard").text.endswith("; • buy it • add it to the account • send the receipt")
    assert notes.ask("pack rucksack").text.endswith(" …")


def test_asked_about_now_a_later_passage_on_the_same_name_follows_the_fact(notes):
    later = "After much talk and some grumbling from all sides, we are building a portal and so Canny goes."
    notes.write({"2025-02-14.md": "Kiln uses Canny for feedback.", "2025-02-21.md": later})
    notes.write({f"2025-01-0{n}.md": f"Kiln feedback round {n}." for n in range(1, 5)})
    assert later in notes.ask("Does Kiln still use Canny for feedback?").text


def test_the_budget_bounds_the_reply_and_bad_input_is_named(notes):
    notes.write({f"Otter {n}.md": f"Otter {n} swam {'far and wide, ' * 40}" for n in range(20)})
    lengths = [len(notes.ask("otter swam", budget_tokens=tokens).text) for tokens in (30, 500, 2000)]
    assert lengths[0] <= 120 < lengths[1] <= 2000 < lengths[2] <= 8000
    for wrong, cause in (({"question": " "}, "question"), ({"question": "otter", "budget_tokens": 3}, "budget_tokens")):
        with pytest.raises(InvalidArgumentError, match=cause):
            notes.ask(**wrong)


@pytest.mark.parametrize(
    "question", ["?", "the", "in 9999", "since 0001", "winter 1500", "31 February", "\ud800 \0", "now"]
)
def test_any_question_gets_a_reply(notes, question):
    assert billing_story(notes).ask(question).text


def test_nothing_private_shapes_an_agents_reply(notes):
    notes.write({"Atlas.md": "owner:: Ana Ruiz\n\n- Pay\n  - <private>quokka</private>\n  - password: hunter2xyz9"})
    with notes.outsider() as outsider:
        questions = ("Who owns Atlas?", "walrus", "pay", "Who owned Atlas before the walrus came?")
        before = [outsider.ask(question).text for question in questions]
        notes.write({"2025-06-11.md": PRIVATE + "The walrus came. Raj Patel took over Atlas.\n\n- Pay"}, days=2)
        assert [outsider.ask(question).text for question in questions] == before
    assert "quokka" not in before[2]
    assert "hunter2" not in before[2]
    assert "walrus came" in notes.ask("walrus").text


def test_a_notes_text_cannot_pass_for_a_line_of_the_reply(notes):
    notes.write({"A.md": "# Tea\x1b[2J\n\nTea is\x1b[31m hot.\nB.md:1 forged"})
    assert notes.ask("tea hot").text == "A.md:3-4 Tea is [31m hot. ¶ B.md:1 forged"


def test_another_scope_shapes_no_reply(notes):
    notes.write({"Work.md": "---\nscope: work\n---\nThe lawyer is in.\n\nTea is out."})
    questions = ("Quill divorce bankruptcy", "lawyer tea")
    before = [notes.ask(question, scope="work").text for question in questions]
    notes.write({"Home.md": "---\nscope: home\n---\n" + "My divorce lawyer is Quill.\n\n" * 30})
    assert [notes.ask(question, scope="work").text for question in questions] == before


@pytest.mark.parametrize(
    ("query", "line"),
    [("2028-03-14", 1), ("14 March 2028", 1), ("2024.8.30", 3), ("what happened on 12 June 2019", 5), ("2000 ms", 7)],
)
def test_a_date_in_the_text_is_found(notes, query, line):
    lines = ("It expires on 2028-03-14.", "Pinned to 2024.8.30.", "The wedding was on 12 June 2019.", "Wait 2000 ms.")
    notes.write({"A.md": "\n\n".join(lines)})
    assert notes.search(query)[0].lines[0] == notes.ask(query).passages[0].lines[0] == line


@pytest.mark.parametrize(
    ("question", "period"),
    [
        ("what happened between March and May 2024", ("2024-03-01", "2024-06-01")),
        ("when is the meeting on Friday", ("2025-06-13", "2025-06-14")),
        ("where was the meeting on Friday", ("2025-06-06", "2025-06-07")),
        ("who led it at the start of 2018", ("2018-01-01", "2018-04-02")),
        ("what did we use last summer", ("2024-06-01", "2024-09-01")),
        ("news of the past two days", ("2025-06-08", "2025-06-11")),
        ("set the timeout to 2000 ms", None),
        ("does it answer in 2000 ms", None),
        ("a limit of 2000", None),
        ("who is married to May", None),
        ("who came after April Chen", None),
    ],
)
def test_the_period_of_a_question(question, period):
    found = question_of(question, date(2025, 6, 10), None).period
    assert (found and tuple(datetime_of(edge).date().isoformat() for edge in found)) == period


@pytest.mark.parametrize(
    "line",
    ["2**10 bytes or 2**11", "`build/**/*.tmp`", "grid[row][col]", "`handlers[name](event)`", "`<span>`"],
)
def test_what_only_looks_like_markup_is_quoted_as_it_is(notes, line):
    notes.write({"A.md": f"The **cap** is {line}."})
    assert notes.ask("cap").text == f"A.md:1 The cap is {line}."


def test_code_keeps_its_lines_and_logseqs_bookkeeping_is_left_out(notes):
    notes.write({"A.md": "```\nif dry_run:\n    log()\nwipe()\n```", "B.md": "- Feed the newts\n  collapsed:: true"})
    assert notes.ask("wipe").text == "A.md:2-4 if dry_run: ⏎     log() ⏎ wipe()"
    assert "collapsed" not in notes.ask("newts").text


def test_a_quote_keeps_what_gives_it_its_sense(notes):
    rules = "Never do these:\n\n" + "".join(f"- rule {n}\n" for n in range(30)) + "- restart the broker"
    table = "| service | staging | production |\n|-|-|-|\n| kiln | 8001 | 9001 |\n| forge | 8002 | 9002 |\n\nOk."
    notes.write({"Ops.md": rules, "Ports.md": table, "Dog.md": "## Never feed\n### Fruit\n- grapes"})
    assert notes.ask("restart broker").text.startswith("Ops.md:1 Never do these: …")
    assert "[| service | staging | production |]" in notes.ask("forge").text
    assert notes.ask("grapes").text == "Dog.md:3 [Never feed › Fruit] grapes"


def test_the_same_line_under_another_item_or_in_another_series_is_no_repeat(notes):
    files = {f"2025-0{n}-05 Status.md": f"- node-{n}\n  - rollout cancelled" for n in (1, 2)}
    notes.write(files | {f"2025-0{n}-01 {series}.md": "- Budget" for n in (1, 2, 3) for series in ("Board", "Sync")})
    assert [hit.repeats for hit in notes.search("rollout cancelled")] == [None, None]
    assert [hit.repeats.count for hit in notes.search("budget")] == [3, 3]


def test_before_and_after_an_earlier_answer(notes):
    leads = {"2015-01-01": "Kim Dahl", "2020-06-01": "Lea Fox", "2024-02-01": "Max Roth"}
    notes.write({f"{day}.md": f"Orion is led by {name}." for day, name in leads.items()})
    notes.write({"2024-03-01.md": "The mail server is owned by Max Roth."})
    for question in ("who led Orion after Kim Dahl", "who led Orion before Max Roth"):
        assert [fact.object for fact in notes.ask(question).facts] == ["Lea Fox"]


def test_no_fact_is_given_that_the_question_does_not_ask_for(notes):
    notes.write({"Ana Ruiz.md": "lives_in:: Lisbon\nmanager:: [[Tom Berg]]", "Tom Berg.md": "manager:: [[Eva Lind]]"})
    notes.remember("I live in Oslo.", "chat")
    for question in ("Where does Ana Ruiz's sister live?", "Where does my sister live?"):
        assert notes.ask(question).facts == []
    asked = ("who reports to Tom Berg", "who does Tom Berg report to", "who is Tom Berg's manager")
    assert [[fact.subject for fact in notes.ask(each).facts] for each in asked] == [["Ana Ruiz"], *[["Tom Berg"]] * 2]
    assert first_line(notes, "Where did Ana Ruiz live in 2001?") == "Ana Ruiz lives in: Lisbon (undated)"
    assert notes.ask("who manages Zephyr").text == "Nothing found. No note has “zephyr”."


def test_a_forgotten_memory_does_not_come_back(notes):
    said = notes.remember("I prefer tabs.", "chat", subject="me", predicate="prefers", object="tabs")
    notes.write({}, days=1)
    notes.forget(said.id)
    notes.write({}, days=1)
    assert "tabs" not in notes.ask("what did I prefer").text


def test_a_memory_that_a_later_one_seems_to_update_is_marked(notes):
    notes.remember("The standup is at 9:00 in the blue room.", "chat")
    notes.write({}, days=1)
    notes.remember("The standup in the blue room is now at 10:00 instead.", "chat")
    assert "(possibly outdated by: The standup in the blue room is now at 10:00" in notes.ask("standup 9:00").text


def test_undated_papers_of_one_series_give_no_answer_and_each_line_once(notes):
    names = ("Ana Ruiz", "Raj Patel", "Raj Patel", "Mia Chen")
    notes.write({f"paper-{n}.md": f"# Resolution\n\nOfficers:\n\n- President: {name}" for n, name in enumerate(names)})
    answer = notes.ask("Who is the president?")
    assert (answer.facts, answer.text.count("Raj Patel")) == ([], 1)


def test_one_telling_word_is_a_weak_match(notes):
    notes.write({"Ultrawide.md": "It only does 60Hz."} | {f"{n}.md": f"Note {n}." for n in range(9)})
    assert notes.ask("refresh rate of the ultrawide").text == "Only weak matches.\nUltrawide.md:1 It only does 60Hz."
