"""Each form of field, in each kind of vault."""

import pytest

OWNED = ["Atlas | owned_by | Ana Ruiz"]


@pytest.mark.parametrize(
    "text",
    [
        "---\nowner: Ana Ruiz\n---\n",
        '---\nOwner: "[[people/Ana Ruiz|Ana]]"\n---\n',
        "---\nowner: [[Ana Ruiz]]\n---\n",
        "---\nowners:\n  - name: Ana Ruiz\n---\n",
        "---\nmetadata:\n  ownedBy: Ana Ruiz\n---\n",
        '+++\nowner = "Ana Ruiz"\n+++\n',
        "owner:: Ana Ruiz",
        "It is kept well [owner:: [[Ana Ruiz]]] these days.",
        "It is kept well (owner:: Ana Ruiz) these days.",
        "Owner: Ana Ruiz",
        "- **Owner:** [Ana](people/Ana%20Ruiz.md)",
        "**Owner**: ~~Raj Patel~~ Ana Ruiz (on leave)",
        "Owner: Raj Patel → Ana Ruiz",
        "👤 Owner: Ana Ruiz <ana@example.org>",
        "> [!info] At a glance\n> Owner: Ana Ruiz",
        "## Owner\n\nAna Ruiz\n",
        "Maintainers:\n- Ana Ruiz, Fernwick\n",
        "| Field | Value |\n|---|---|\n| Owner | Ana Ruiz |\n",
        "| Service | Owner |\n|---|---|\n| Atlas | [[Ana Ruiz\\|Ana]] |\n",
        "- owned_by [[Ana Ruiz]]",
        "- [owner] Ana Ruiz",
        "## Details\n\t- owner:: Ana Ruiz",
        "Owner:\tAna\tRuiz",
        "owner::\t#[[Ana Ruiz]]",
        "owner:: [[Ana Ruiz]] #urgent",
        "Owner: [Ana Ruiz]",
        "Owner: Ana Ruiz @aruiz (TSC)",
        "Owner(s): Ana Ruiz (@aruiz)",
        "Maintainers:\n- Ruiz, Ana\n",
        "---\nowner:\n  - Ruiz, Ana\n---\n",
        "Write {% comment %} to hide text.\n\nowner:: Ana Ruiz",
        "| Fleet | |\n|-|-|\n| | |\n| Service | Owner |\n| Atlas | Ana Ruiz |\n| Service | Owner |\n| Comet | NaN |",
        "| Fleet | Unnamed: 1 |\n|-|-|\n| Service | Owner |\n| Atlas | Ana Ruiz |",
        "| | |\n|-|-|\n| Owner | Ana Ruiz |",
        "<table><tr><th>Owner</th><td><s>Raj Patel</s> Ana&nbsp;Ruiz</td></tr></table>",
        "<table>\n<tr><th colspan=2>Fleet\n<tr><th>Service<th>Owner\n\n    <tr>\n<td>Atlas\n<td>Ana\n Ruiz\n</table>",
        '<table><tr><td>Service<td>Owner<tr><td>Atlas<td><a href="people/Ana%20Ruiz.md">Ana</a></table>',
        "---\nexcalidraw-plugin: parsed\n---\nowner:: Ana Ruiz\n# Text Elements\nBob owns Comet. ^a1",
    ],
)
def test_forms_of_one_field(text, notes):
    notes.write({"Atlas.md": text})
    assert notes.triples() == OWNED


@pytest.mark.parametrize(
    "text",
    [
        "```\nowner:: Ana Ruiz\n```",
        "Like so:\n\n    owner:: Ana Ruiz",
        "Type `owner:: Ana Ruiz` there.",
        "Type `::` for a list of Properties",
        'Hide pages with "public:: false" set',
        "Quoting a block that has heading:: true shows a dash",
        "- Kickoff\n  owner:: Ana Ruiz\n  template:: kickoff\n\t- Atlas uses Redis.\n\t- lead:: Raj Patel",
        "- template:: project\n\t- owner:: Ana Ruiz",
        "<!-- owner:: Ana Ruiz -->",
        "%%\nowner:: Ana Ruiz\n%%",
        "~~Owner: Ana Ruiz~~",
        "#+BEGIN_QUERY\nowner:: Ana Ruiz\n#+END_QUERY",
        "Owner: TBD",
        "Owner: Ana Ruiz?",
        "Owner: maybe Ana Ruiz",
        "Owner: Ana Ruiz or Raj Patel",
        "Owner: whoever is on call that week",
        "owner:: {{owner}}",
        "owner:: {% include owner.html %}",
        "owner:: `= this.file.name`",
        "owner:: `$= dv.current().lead`",
        "---\nowner: '`=[[Rota]].lead`'\n---\n",
        "{%- comment -%}\nowner:: Ana Ruiz\n{%- endcomment -%}",
        "{% highlight yaml linenos %}\nowner:: Ana Ruiz\n{% endhighlight %}",
        "{{% code file=a.md %}}\nowner:: Ana Ruiz\n{{% /code %}}",
        "{#\nowner:: Ana Ruiz\n#}",
        "{/*\nowner:: Ana Ruiz\n*/}",
        "<%*\nowner:: Ana Ruiz\n-%>",
        "Owner: [Your Name]",
        "Owner: [list everyone involved]",
        "Owner: *(who looks after it)*",
        "Owner: not specified",
        "---\nowner: [Your Name]\nreviewed: YYYY-MM-DD\n---\n",
        "Status: [proposed | accepted]",
        "budget:: (optional)",
        "## Options\n- Owner: Ana Ruiz",
        "> [!example]\n> Owner: Ana Ruiz",
        "Note: Ana Ruiz\nRationale: Speed",
        "Ana Ruiz: Sounds Good\nRaj Patel: Agreed",
        "---\nid: 7\npermalink: a/b\ncssclass: wide\ntags: [x]\nowner:\n---\n",
    ],
)
def test_what_is_no_field(text, notes):
    notes.write({"Atlas.md": text})
    assert notes.triples(history=True) == []


def test_a_key_of_a_few_words_is_a_key(notes):
    notes.write({"Atlas.md": "Date of the launch:: 2025-06-20\n\n- Kickoff\n  template:: kickoff\n- owner:: Ana Ruiz"})
    assert notes.triples() == ["Atlas | date_of_the_launch | 2025-06-20", *OWNED]


def test_values_keep_their_spelling(notes):
    notes.write(
        {"Atlas.md": "---\nversion: 4.10\ncountry: NO\nzip: 01234\n---\n", "Borealis.md": "+++\nversion = 4.10\n+++\n"}
    )
    assert notes.values("Atlas") == ["01234", "4.10", "NO"]
    assert notes.values("Borealis") == ["4.10"]


def test_lists_and_repeated_keys_add_up_and_do_not_disagree(notes):
    notes.write({"Atlas.md": "---\nregions: [eu, us]\nowner: Ana Ruiz and Raj Patel\n---\ncontact:: a\ncontact:: b\n"})
    assert notes.values("Atlas") == ["Ana Ruiz", "Raj Patel", "a", "b", "eu", "us"]
    assert notes.disputes() == []


def test_a_field_may_carry_its_own_dates_and_environment(notes):
    notes.write({"Atlas.md": "Owner: Ana Ruiz (since March 3, 2024)\nVersion: 5.2 (prod), 5.3 (staging)\n"})
    assert notes.spans("Atlas", "owner") == [("Ana Ruiz", "2024-03-03", None)]
    assert {(f.object, f.qualifier) for f in notes.facts("Atlas", "version")} == {
        ("5.2", "production"),
        ("5.3", "staging"),
    }


def test_fields_under_a_heading_that_names_a_thing_are_about_that_thing(notes):
    notes.write({"Services.md": "## [[Atlas]]\nOwner: Ana Ruiz\n\n## Billing service\n### Details\nOwner: Raj Patel\n"})
    assert notes.triples() == [*OWNED, "Billing service | owned_by | Raj Patel"]


def test_pages_with_a_name_that_every_folder_has_stay_apart(notes):
    notes.write(
        {
            f"{name}/{page}.md": f"owner:: {name} team"
            for name in ("Atlas", "Borealis")
            for page in ("README", "Roadmap")
        }
    )
    assert notes.disputes() == []
    assert notes.values("Atlas") == notes.values("Atlas/Roadmap") == ["Atlas team"]


@pytest.mark.parametrize("page", ["2024/results", "2024/README", "docs/README", "docs/2024/Roadmap"])
def test_so_do_pages_in_a_folder_that_every_folder_has(page, notes):
    notes.write({f"{name}/{page}.md": f"owner:: {name} team" for name in ("Atlas", "Borealis")})
    assert notes.disputes() == []
    assert notes.values(f"Atlas/{page.removesuffix('/README')}") == ["Atlas team"]


@pytest.mark.parametrize(
    "task",
    [
        "- [ ] Pager audit [assignee:: @ana] [due:: 2025-06-20]",
        "- [ ] Pager audit @ana 📅 2025-06-20 ⏫ #ops",
        "- [/] @ana: Pager audit (due 20 June)",
        "- [ ] Pager audit @ana ⌛ 2025-06-18 📅 2025-06-20",
        "- [ ] Pager audit @ana 🏁 delete 📅 2025-06-20",
        "- [ ] Pager audit @{2025-06-20} @@{10:30} @ana",
        "- [ ] Pager audit @ana @[[2025-06-20]]",
        "- TODO Pager audit\n  assignee:: @ana\n  DEADLINE: <2025-06-20 Fri>",
        "| Task | Owner | Due |\n|---|---|---|\n| Pager audit | @ana | June 20 |",
    ],
)
def test_a_task_is_named_by_its_text(task, notes):
    notes.write({"meetings/2025-06-09 Sync.md": task})
    assert notes.triples() == ["Pager audit | assigned_to | @ana", "Pager audit | due | 2025-06-20"]


@pytest.mark.parametrize(
    ("task", "end"),
    [
        ("- [x] Pager audit @ana 📅 2025-06-20 ✅ 2025-06-12", "2025-06-12"),
        ("- [-] Pager audit @ana 📅 2025-06-20 ❌ 2025-06-12", "2025-06-12"),
        ("- [x] Pager audit @ana [due:: 2025-06-20] [completion:: 2025-06-12]", "2025-06-12"),
        ("- ACTION: @ana: Pager audit by 20 June (Done 12 June).", "2025-06-12"),
        ("- ACTION: @ana: Pager audit by 20 June - DONE", None),
        ("- [x] @ana: Pager audit (due 20 June)", None),
        ("- CANCELED Pager audit\n  assignee:: @ana\n  DEADLINE: <2025-06-20 Fri>", None),
        ("## Done\n- [ ] Pager audit @ana @{2025-06-20}", None),
        ("| Task | Owner | Due | Status |\n|-|-|-|-|\n| Pager audit | @ana | June 20 | Done |", None),
    ],
)
def test_a_task_that_is_over_shows_only_in_history(task, end, notes):
    notes.write({"meetings/2025-06-09 Sync.md": task}, at="2025-06-15")
    for predicate, value in (("assigned_to", "@ana"), ("due", "2025-06-20")):
        assert notes.values("Pager audit", predicate) == []
        assert [(found, until) for found, _, until in notes.spans("Pager audit", predicate)] == [(value, end)]
        assert notes.values("Pager audit", predicate, as_of="2025-06-10") == ([value] if end else [])


@pytest.mark.parametrize("words", ["Get it done", "Audit (not done)", "Audit (done by hand)", "Fix - closed tabs"])
def test_a_task_that_only_has_such_a_word_is_open(words, notes):
    notes.write({"Chores.md": f"- [ ] @ana: {words}"})
    assert notes.triples() == [f"{words} | assigned_to | @ana"]


def test_a_task_that_recurs_keeps_its_assignee(notes):
    line = "- [{}] Water the ferns @ana 🔁 every week 📅 2025-06-{}\n"
    notes.write({"Chores.md": line.format(" ", 12)})
    done = line.format("x", "19 ✅ 2025-06-19") + line.format("x", "12 ✅ 2025-06-12")
    notes.write({"Chores.md": line.format(" ", 26) + done}, at="2025-06-20")
    assert (notes.values("Water the ferns"), notes.disputes()) == (["2025-06-26", "@ana"], [])
    notes.write({"Chores.md": line.format("x", "26 ✅ 2025-06-25") + done}, at="2025-06-27")
    assert (notes.values("Water the ferns"), notes.disputes()) == ([], [])


def test_what_a_task_says_is_not_yet_so(notes):
    notes.write({"daily/2025-06-09.md": "- [ ] Atlas uses Redis\n- [ ] Ask @ana\n- [ ] Talk to Raj Patel"})
    assert notes.triples(history=True) == []


def test_a_table_with_dates_is_a_history(notes):
    notes.write(
        {"Atlas.md": "| From | To | Owner |\n|-|-|-|\n| 2021 | 2023-05-01 | Ana Ruiz |\n| 2023-05-01 | | Raj Patel |\n"}
    )
    assert notes.spans("Atlas", "owner") == [("Ana Ruiz", "2021", "2023-05-01"), ("Raj Patel", "2023-05-01", None)]


def test_a_record_is_found_by_its_number(notes):
    notes.write(
        {
            "adr/0002-use-kafka.md": "---\nstatus: superseded by ADR-0007\n---\n",
            "adr/0007-use-redis.md": "## Status\nAccepted\n",
        }
    )
    assert notes.values("ADR 2") == ["0007-use-redis", "superseded"]


@pytest.mark.parametrize(("status", "uses"), [("accepted", ["Redis"]), ("proposed", []), ("rejected", [])])
def test_only_a_decision_that_was_taken_is_a_fact(status, uses, notes):
    notes.write(
        {"adr/0007-queue.md": f"---\nstatus: {status}\ndate: 2025-03-12\n---\n## Decision\nWe will use Redis.\n"}
    )
    assert notes.values("we", "uses") == uses


def test_logseq_namespaces_are_pages_of_their_own(notes):
    notes.write(
        {
            "pages/Board___Quick Add.md": "title:: Board/Quick Add\nstatus:: active",
            "pages/Quick Add.md": "status:: paused",
        }
    )
    assert notes.triples() == ["Board/Quick Add | status | active", "Quick Add | status | paused"]


def test_mneme_claims_follow_one_another(notes):
    claim = "---\nid: {}\ntype: claim\ncreated: {}\nstatement: {} leads the Depot team\nclaim_key: depot.lead\n"
    claim += "valid_from: {}\n{}scope: work\n---\n"
    notes.write(
        {
            "topics/one.md": claim.format("lead-1", "2024-01-10", "Tom Vale", "2024-01-01", ""),
            "topics/two.md": claim.format("lead-2", "2025-06-10", "Mira Osei", "2025-04-01", "supersedes: lead-1\n"),
        }
    )
    assert notes.spans("Depot team", "led_by") == [
        ("Tom Vale", "2024-01-01", "2025-04-01"),
        ("Mira Osei", "2025-04-01", None),
    ]
    assert notes.values("depot.lead", scope="work") == ["Mira Osei leads the Depot team"]
    assert notes.values("lead-1", "replaced_by") == ["two"]
    assert notes.disputes() == []


def test_basic_memory_observations_and_relations(notes):
    text = """
        ---
        title: Depot team
        type: note
        permalink: teams/depot
        ---
        - [lead] @effective[2024-01-01,2025-04-01) Tom Vale leads the Depot team #staff (per rota)
        - [lead] @effective:2025-04-01 Mira Osei leads the Depot team
        - [idea] Ana Ruiz leads the Depot team
        - part_of [[Logistics]]
        - see [[Rota]] for more
    """
    notes.write({"depot.md": text})
    assert notes.spans("Depot team", "led_by") == [
        ("Tom Vale", "2024-01-01", "2025-04-01"),
        ("Mira Osei", "2025-04-01", None),
    ]
    assert notes.values("depot") == ["Logistics", "Mira Osei"]


def test_fields_and_names_work_in_other_scripts(notes):
    notes.write({"請求サービス.md": "---\nowner: 山田太郎\nсрок: 30 дней\n---\n"})
    assert notes.triples() == ["請求サービス | owned_by | 山田太郎", "請求サービス | срок | 30 дней"]


def test_parts_of_two_projects_stay_apart(notes):
    text = "status:: active\n## Beta\nOwner: {0} team\n## Database\nStatus: deprecated\n## History\n- Status: draft\n"
    notes.write({f"{name}.md": text.format(name) for name in ("Atlas", "Borealis")})
    assert notes.disputes() == []
    assert [notes.values(name) for name in ("Atlas", "Atlas/Beta", "Atlas/Database")] == [
        ["active"],
        ["Atlas team"],
        ["deprecated"],
    ]


@pytest.mark.parametrize(
    "text", ["Owner: Ana\n\n## Launch\nDate: 2025-09-01", "---\ndate: 2025-09-01\nowner: Ana\n---\n"]
)
def test_a_coming_date_does_not_put_off_a_pages_fields(text, notes):
    notes.write({"Atlas.md": text})
    assert notes.values("Atlas", "owner") == ["Ana"]


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("Owner: Ana (away until 1 May 2025)", [("Ana", None, None)]),
        ("Owner: Ana → Raj (from 1 July 2025)", [("Ana", None, "2025-07-01"), ("Raj", "2025-07-01", None)]),
        ("Owner: Acme, Inc.", [("Acme, Inc", None, None)]),
        ("Owner: ask Ana", []),
        ("- owned_by [[Ana]] (until 2024)", [("Ana", None, "2024")]),
        ("- [owner] @effective:2025-03-01 Ana", [("Ana", "2025-03-01", None)]),
        ("Status: active, will be deprecated in 2026", [("active", None, None)]),
        ("| Service | Owner |\n|--|--|\t\n| Atlas | Ana |", [("Ana", None, None)]),
    ],
)
def test_what_stands_around_a_value(text, spans, notes):
    notes.write({"Atlas.md": text})
    assert notes.spans("Atlas", None) == spans


def test_a_rejected_record_gives_only_its_context(notes):
    text = "* Status: rejected\n* Date: 2025-03-01\n## Context\nAtlas uses MySQL.\n## Consequences\nAtlas runs on GCP."
    notes.write({"adr/0006-move.md": text})
    assert notes.values("Atlas") == ["MySQL"]


@pytest.mark.parametrize(
    ("line", "values"),
    [
        ("author:: Roe, Tamsin and van Kell, Idris", ["Idris van Kell", "Tamsin Roe"]),
        ("authors:: Roe, T. J.", ["T. J. Roe"]),
        ("authors:: Wren, Idris", ["Idris", "Wren"]),
        ("author:: Ana, Raj", ["Ana", "Raj"]),
        ("Owner: Payments, Search", ["Payments", "Search"]),
        ("Owners: @ana @raj", ["@ana", "@raj"]),
        ("stack:: #Redis, #Kafka", ["Kafka", "Redis"]),
        ("channel:: #ops", ["#ops"]),
        ("returns:: List<String>", ["List<String>"]),
        ("returns:: Option<S>", ["Option<S>"]),
        ("---\nweight: 20\n---\nweight:: 3 kg", ["3 kg"]),
    ],
)
def test_where_one_value_ends(line, values, notes):
    notes.write({"Atlas.md": line})
    assert notes.values("Atlas") == values


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("Role: Senior Researcher, Oakline", [("Senior Researcher", "Oakline")]),
        ("Role: Senior Researcher, Oakline Ltd", [("Oakline Ltd", None), ("Senior Researcher", "Oakline Ltd")]),
        ("Role: Director, Sales at Oakline", [("Director, Sales", "Oakline"), ("Oakline", None)]),
        ("Role: Director, Engineering", [("Director, Engineering", None)]),
        ("Role: Founder, CEO", [("Founder, CEO", None)]),
        ("School: Trinity College, Dublin", [("Trinity College, Dublin", None)]),
        ("School: Leeds University, MIT", [("Leeds University", None), ("MIT", None)]),
    ],
)
def test_a_comma_in_a_persons_field(line, facts, notes):
    notes.write({"people/Ana Ruiz.md": line})
    assert sorted((fact.object, fact.qualifier or None) for fact in notes.facts("Ana Ruiz")) == facts


@pytest.mark.parametrize("text", ["weight:: 80", "---\nweight: 80\n---\n"])
def test_a_weight_in_a_journal_is_its_writers(text, notes):
    notes.write({"daily/2025-06-09.md": text})
    assert notes.triples() == ["me | weight | 80"]


@pytest.mark.parametrize("label", ["Present", "Attendees", "Apologies", "Absent", "Also present", "In attendance"])
@pytest.mark.parametrize("form", ["## {}\n### Members\n- Ana Ruiz @aruiz (TSC)", "- {}:\n  - Members: Ana Ruiz"])
def test_attending_is_no_membership(label, form, notes):
    notes.write({"meetings/2025-06-09.md": "# [[Steering group]]\n" + form.format(label)})
    assert notes.triples(predicate="member_of", history=True) == []


@pytest.mark.parametrize(
    "table",
    [
        "| Status | Date | Author(s) |\n|-|-|-|\n| Accepted | 2025-01-19 | Ana Ruiz |",
        "| Date | Author | Status |\n|-|-|-|\n| 19 January 2025 | Ana Ruiz | Accepted |",
        "| Status | Accepted |\n|-|-|\n| **Date** | 2025-01-19 |\n| Author | Ana Ruiz |",
    ],
)
def test_a_table_at_the_top_of_a_record_dates_it(table, notes):
    notes.write({"adr/001-queue.md": f"{table}\n\n## Decision\nWe will use Redis."})
    assert notes.values("ADR-001") == ["Accepted", "Ana Ruiz"]
    assert notes.spans("we", "uses") == [("Redis", "2025-01-19", None)]


def test_a_record_supersedes_another_once_it_is_accepted(notes):
    text = "---\nstatus: {}\nsupersedes: ADR-0001\n---\n"
    for status, successors in (("proposed", []), ("rejected", []), ("accepted", ["0002-kafka"])):
        notes.write({"adr/0001-redis.md": "status:: accepted", "adr/0002-kafka.md": text.format(status)}, days=3)
        assert notes.values("ADR-0001", "replaced_by") == successors


@pytest.mark.parametrize(
    ("cells", "subject"),
    [
        ("[36](docs/prop-0036.md) | Retries", "prop-0036"),
        ("36 | [Retries](https://example.org/o/r/-/blob/main/docs/prop-0036.md)", "prop-0036"),
        ("36 | [Retries](https://example.org/o/r/blob/main/README.md)", "Retries"),
        ("[36](https://example.org/o/r/issues/36) | Retries", "Retries"),
    ],
)
def test_a_row_of_an_index_is_about_the_page_that_it_links_to(cells, subject, notes):
    notes.write({"Index.md": f"| # | Title | Status |\n|-|-|-|\n| {cells} | Draft |"})
    assert notes.triples() == [f"{subject} | status | Draft"]
    assert notes.values("Retries") == ["Draft"]


def test_a_cell_of_html_may_span_rows(notes):
    rows = "<tr><th>Service<th>Owner\n<tr><td>Atlas<td rowspan=2>Ana Ruiz\n<tr>\n<td>Comet</td>\n</tr>"
    notes.write({"Services.md": f"Ours:\n\n<table>\n{rows}\n</table>"})
    assert notes.triples() == [*OWNED, "Comet | owned_by | Ana Ruiz"]
    assert notes.facts("Comet")[0].sources[0].lines == (6, 7)
