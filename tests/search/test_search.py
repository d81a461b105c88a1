"""What a search finds, and how its filters narrow it."""

import pytest

from erstwhile import InvalidArgumentError


def texts(hits):
    return [hit.text for hit in hits]


def paths(hits):
    return [hit.path for hit in hits]


def test_a_hit_is_one_block_with_its_place_date_and_facts(notes):
    notes.write({"team/2025-03-03 Sync.md": "# Sync\n\n## News\n\n- Lunch was late.\n- Ana Silva works at Acme.\n"})
    (hit,) = notes.search("who works at Acme?")
    assert (hit.path, hit.lines, hit.text) == ("team/2025-03-03 Sync.md", (6, 6), "- Ana Silva works at Acme.")
    assert (hit.date, hit.title, hit.heading, hit.folder) == ("2025-03-03", "Sync", "News", "team")
    assert [(fact.subject, fact.predicate, fact.object) for fact in hit.facts] == [("Ana Silva", "works_at", "Acme")]
    assert (hit.outdated, hit.replaced_by, hit.matched) == (False, [], "words")


def test_every_kind_of_line_is_found(notes):
    notes.write(
        {
            "Atlas.md": """
                ---
                owner: Quokka team
                ---
                | part | weight |
                |---|---|
                | flywheel | 4 kg |

                ```sh
                restart --force ECONNRESET
                ```
                <div>marmalade</div>

                See [the manual](https://example.org/zeppelin).
            """
        }
    )
    found = {word: notes.search(word)[0].lines[0] for word in ("quokka", "flywheel", "econnreset", "marmalade")}
    assert found == {"quokka": 2, "flywheel": 6, "econnreset": 9, "marmalade": 11}
    assert texts(notes.search("zeppelin")) == ["See [the manual](https://example.org/zeppelin)."]
    assert texts(notes.search("weight")) == ["| flywheel | 4 kg |"]


def test_titles_and_headings_count_but_do_not_flood(notes):
    page = "Intro.\n\n## Backups\n\nThey run nightly.\n\n## Other\n\n" + "Filler.\n\n" * 30
    notes.write({"Ledger.md": page, "Atlas.md": "Reports run nightly.\n\nIt feeds the ledger."})
    assert texts(notes.search("when do ledger backups run"))[0] == "They run nightly."
    assert sorted(paths(notes.search("ledger"))) == ["Atlas.md", "Ledger.md"]
    assert texts(notes.search("backups")) == ["## Backups", "They run nightly."]


def test_a_heading_in_a_list_is_the_heading_of_its_items(notes):
    notes.write({"Log.md": "## Beta 2\n\n- ## Beta 1 2024-02-01\n\t- Mended the gate.\n\t  ```\n\t  oil\n\t  ```"})
    assert [(hit.heading, hit.date) for hit in notes.search("gate oil")] == [("Beta 1 2024-02-01", "2024-02-01")] * 2


def test_each_memory_about_a_name_is_found_by_that_name(notes):
    for text in ("Likes tea.", "Rows at dawn."):
        notes.remember(text, provenance="chat", entity="Ana Ruiz")
    assert sorted(texts(notes.search("Ana"))) == ["Likes tea.", "Rows at dawn."]


def test_a_field_is_found_by_the_verb_for_it(notes):
    notes.write({"Ana.md": "---\naliases: [Annie]\nemployer: Acme\nmanager: Raj\n---\nShe sings."})
    assert texts(notes.search("where does Annie work", 1)) == ["employer: Acme"]
    assert texts(notes.search("who does Ana report to", 1)) == ["manager: Raj"]


@pytest.mark.parametrize(
    ("written", "other", "queries"),
    [
        ("We met at the Café Zoë.", "Tea.", ["cafe", "ZOE", "cafe\u0301"]),
        ("Plain cafe talk.", "Tea.", ["Café"]),
        ("İstanbul ve Diyarbakır.", "Ankara.", ["istanbul", "ISTANBUL", "ıstanbul", "DİYARBAKIR", "diyarbakir"]),
        ("Große Straße in Łódź, Tromsø.", "Weg.", ["strasse", "lodz", "tromso"]),
        ("明日は東京タワーへ行きます。", "京都の寺。", ["東京", "タワー", "ﾀﾜｰ", "東"]),
        ("我们决定使用Redis数据库。", "今天下雨。", ["数据库", "redis", "使用什么数据库"]),
        ("서울에서 회의를 했다.", "부산.", ["서울", "회의"]),
        ("यह हिन्दी में है।", "हाथ नदी", ["हिन्दी"]),
        ("Встреча в Москве.", "Tea.", ["МОСКВЕ"]),
        ("Written in C++.", "Written in C, and in C#.", ["c++", '"C++"']),
        ("Shipped 🚀 today.", "Tea 🍵.", ["🚀"]),
        ("Call auth-svc with max_retries.", "Tea.", ["auth-svc", "-svc", "retries", "max_retries"]),
        ("Ana's team bought two printers.", "It's tea.", ["Ana’s", "buy", "printer"]),
        ("The Who played.", "Tea.", ["the who"]),
        ("Call `refreshAccessToken()`.", "Tea.", ["access token", "refreshaccesstoken", "accessToken", "AccessToken"]),
        ("See parseHTTPHeader, getURLsFor and utf8Decode.", "ls", ["http", "headers", "urls", "decoding", "utf8"]),
        ("It runs on GitHub.", "Tea.", ["github", "GITHUB", "Github"]),
        ("It runs on github.", "Use git as a hub.", ["GitHub"]),
        ("Mock the GitHubClient.", "Tea.", ["github", "GitHub", "client"]),
        ("Call refresh_access_token.", "Tea.", ["refreshAccessToken", "accessToken"]),
        ("Вызови ПолучитьДанные.", "Чай.", ["данных"]),
        ("Он занят новой книгой в Москве.", "Чай.", ["книга", "книги", "новый", "Москва"]),
        ("Μιλήσαμε με τους ανθρώπους.", "Τσάι.", ["άνθρωπος", "ΑΝΘΡΩΠΟΥ"]),
        ("ناقشنا الميزانية والكتاب في الاجتماعات", "شاي", ["ميزانية", "كتاب", "بالكتاب", "اجتماع"]),
        ("گزارش\u200cها و خانه\u200cهای ما", "چای", ["گزارش", "خانه"]),
        ("बैठकों में किताबें थीं।", "चाय", ["बैठक", "किताब", "किताबों"]),
        ("Błąd w umowie dla projektów w Krakowie.", "Herbata.", ["umowa", "umowę", "projekt", "Kraków", "umowie"]),
        ("Faktura jest gotowa.", "Herbata.", ["faktury", "co się dzieje z fakturami"]),
        ("Toplantıda kitabı ve faturaları verdik.", "Çay.", ["toplantı", "toplantılar", "kitap", "fatura"]),
        ("Bu sözleşmesi için.", "Çay.", ["sözleşme", "sozlesme", "sözleşmeyi"]),
        ("Das steht nicht in den Verträgen.", "Tee.", ["Vertrag", "Verträge"]),
        ("Las reuniones están en Lima.", "Té.", ["reunión"]),
        ("Nous avons signé les contrats.", "Thé.", ["signer", "contrat"]),
        ("Mario paid.", "Maria and Łukasz met at the café, with José de la Cruz.", ["Mario"]),
        ("The quota is low.", "Send a quote for setup.ini and og:image.", ["quota"]),
    ],
)
def test_text_is_found_however_it_is_spelled(notes, written, other, queries):
    notes.write({"one.md": written, "other.md": other})
    assert {query: texts(notes.search(query)) for query in queries} == {query: [written] for query in queries}


def test_any_text_is_a_query(notes):
    notes.write({"Note.md": "Redis is near."})
    for noise in ('"', "'", "*", "^", "(", "own:", "{own}:", "AND", "NOT", "NEAR(", "-", "\0", "\ud800", "%", "\\", "́"):
        assert texts(notes.search(f"{noise} redis {noise}")) == ["Redis is near."]
        assert len(notes.search(noise)) == (noise == "NEAR(")
    assert notes.search("") == notes.search(" \n") == []
    assert len(notes.search("redis " + " ".join(f"w{n}" for n in range(50_000)))) == 1


def test_words_in_the_order_asked_come_first(notes):
    notes.write({"a.md": "The rate of the limit is low.", "b.md": "The rate limit is low, so it is."})
    assert paths(notes.search('"rate limit"')) == ["b.md", "a.md"]


FILTERS = [
    {"folder": "work"},
    {"folder": "Work/Plans/"},
    {"tag": "#ops"},
    {"tag": "ops/db"},
    {"tag": "Urgent"},
    {"type": "Decision"},
    {"scope": "acme"},
    {"session_id": "7f3a"},
    {"since": "2024-02", "until": "2024-02"},
    {"until": "2024-02-29"},
    {"as_of": "2024-06-01"},
    {"known_at": "2025-06-10"},
]


def test_a_filter_applies_before_the_limit(notes):
    front = "date: 2024-02-29\ntype: decision\ntags: [ops/db]\nscope: acme\nsession_id: 7f3a"
    notes.write({"work/plans/One.md": f"---\n{front}\n---\nA long line that has walrus only once, #urgent or not."})
    notes.write({"workshop/2025-01-01.md": "".join(f"- walrus walrus {n}\n" for n in range(300))}, days=2)
    assert paths(notes.search("walrus", 1)) == ["workshop/2025-01-01.md"]
    assert [each for each in FILTERS if paths(notes.search("walrus", 1, **each)) != ["work/plans/One.md"]] == []


def test_known_at_finds_the_text_path_lines_and_tags_of_that_time(notes):
    notes.write({"Old.md": "Heron one. #bird\n\nHeron two.\n\nStays the same, all of it, whatever happens."})
    notes.write({"Old.md": "New top.\n\nMore.\n\nHeron two.\n\nStays the same, all of it, whatever happens."}, days=2)
    notes.write({"Old.md": None, "Other.md": "Tea."}, days=2)
    for afresh in (False, True):
        if afresh:
            notes.rebuild()
        first = notes.search("heron", known_at="2025-06-10", tag="bird")
        assert sorted((hit.path, hit.lines) for hit in first) == [("Old.md", (1, 1)), ("Old.md", (3, 3))]
        assert [hit.lines for hit in notes.search("heron", known_at="2025-06-12")] == [(5, 5)]
        assert notes.search("heron", known_at="2025-06-12", tag="bird") == notes.search("heron") == []


def test_pages_neither_repeat_nor_skip(notes):
    notes.write({f"n{n}.md": "".join(f"Otter {'and ' * (k % 7)}{k} {n}.\n\n" for k in range(50)) for n in range(3)})
    whole = notes.search("otter", 200)
    assert (len(whole), whole.total, whole.has_more) == (150, 150, False)
    pages = [notes.search("otter", 25, offset=offset) for offset in range(0, 150, 25)]
    assert [hit for page in pages for hit in page] == whole
    assert [page.has_more for page in pages] == [True] * 5 + [False]


def test_common_words_still_count_where_they_are_too_many_to_rank(notes, monkeypatch):
    monkeypatch.setattr("erstwhile_graph.store.block_lookup._MOST_RANKED", 100)
    lines = ["- rare"] * 90 + ["- common"] * 120 + ["- a longer line with rare as well as common"]
    notes.write({"List.md": "\n".join(lines), "Other.md": "- unique"})
    assert texts(notes.search("rare common", 1)) == [lines[-1]]
    assert texts(notes.search("unique common", 3)) == ["- unique", "- common", "- common"]


def test_old_text_is_found_where_every_word_is_too_common_to_score(notes, monkeypatch):
    monkeypatch.setattr("erstwhile_graph.store.block_lookup._MOST_RANKED", 40)
    monkeypatch.setattr("erstwhile_graph.store.block_lookup._MOST_SCORED", 40)
    notes.write({"Otter.md": "Otter, otter.", "old/Note.md": "An otter, a heron and a lynx."})
    notes.write({"New.md": "- otter and heron\n- heron or lynx\n- lynx or otter\n" * 60})
    assert paths(notes.search("otter", 1)) == ["Otter.md"]
    assert paths(notes.search("lynx heron otter", 1)) == paths(notes.search("otter", folder="old")) == ["old/Note.md"]
    assert notes.search("lynx", 500).total == 121


def test_with_no_query_filters_list_notes_newest_first(notes):
    notes.write(
        {
            "sessions/2025-06-01.md": "## 09:12 session 7f3a\n\nTidied.\n\nTwice.\n\n## 10:00 session 9b\n\nSlept.",
            "sessions/2025-06-02.md": "---\nsession_id: 7f3a\n---\nWent on.",
            "Page.md": "Undated.",
        }
    )
    later, earlier = notes.search(session_id="7f3a")
    assert (later.path, later.matched) == ("sessions/2025-06-02.md", "filters")
    assert (earlier.text, earlier.lines) == ("## 09:12 session 7f3a\n\nTidied.\n\nTwice.", (1, 5))
    assert paths(notes.search(since="2025-06-01")) == ["sessions/2025-06-02.md", "sessions/2025-06-01.md"]
    assert paths(notes.search(since="2025-06-01", offset=1)) == ["sessions/2025-06-01.md"]


def test_hits_can_be_grouped_by_folder(notes):
    notes.write({"a/1.md": "Lynx lynx lynx.", "b/2.md": "Lynx lynx too.", "a/3.md": "Lynx, once only."})
    assert paths(notes.search("lynx")) == ["a/1.md", "b/2.md", "a/3.md"]
    assert paths(notes.search("lynx", group="folder")) == ["a/1.md", "a/3.md", "b/2.md"]


def test_words_are_found_before_any_claim_is(notes):
    found = []

    def look(stage, done, total):
        if stage == "Finding claims" and not found:
            found.append((texts(notes.search("acme")), list(notes.facts())))

    notes.put({"Ana.md": "Ana Silva works at Acme."})
    notes.index(progress=look)
    assert found == [(["Ana Silva works at Acme."], [])]


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"query": None}, "query"),
        ({"limit": 0}, "limit"),
        ({"group": "day"}, "group"),
        ({"since": "soonish"}, "since"),
        ({"since": "2025", "until": "2024"}, "until"),
        ({"tag": 3}, "tag"),
    ],
)
def test_a_bad_argument_is_named(notes, wrong, named):
    notes.write({"Note.md": "Tea."})
    with pytest.raises(InvalidArgumentError, match=named):
        notes.search(**{"query": "tea"} | wrong)
