"""Search by meaning, with the real model. The first run fetches it."""

import asyncio
import os
import random
import shutil
import subprocess
import sys
from contextlib import suppress

import pytest

from erstwhile import ErstwhileError
from erstwhile.core.settings.environment import cache_folder
from erstwhile.core.settings.search import chosen_model, chosen_reranker
from erstwhile.operations.search.model import model_at
from notebook import Notebook
from stdio_server import converse

CAR, SOUP = "The car would not start this morning.", "Lentil soup needs more salt."
PRIVATE = "---\nvisibility: private\n---\n"


@pytest.fixture(scope="module", autouse=True)
def fetched(tmp_path_factory):
    with Notebook(tmp_path_factory.mktemp("first-embedding")) as notebook:
        notebook.write({"Day.md": CAR})
        notebook.embed()


@pytest.fixture(autouse=True)
def no_method(monkeypatch):
    monkeypatch.delenv("ERSTWHILE_SEARCH_METHOD")


def texts(hits):
    return [hit.text for hit in hits]


def vectors(notes):
    with notes.context.database.reading() as db:
        return db.execute("SELECT count(*) FROM vectors").get


def without_vectors(notes, files):
    notes.put(files)
    notes.index(finish=False)


def test_meaning_finds_what_words_cannot_once_the_notes_are_indexed(notes):
    notes.write({"Day.md": CAR, "Food.md": SOUP})
    assert (vectors(notes), notes.embed()) == (2, 0)
    hits = notes.search("automobile broke down")
    assert (texts(hits), hits[0].matched, hits.method, hits.notices) == ([CAR], "meaning", "hybrid", [])
    assert notes.search("automobile broke down", method="keyword") == notes.search("") == notes.search('"*') == []
    assert texts(notes.search("\ud800\0 automobile broke down", method="semantic")) == [CAR]


def test_new_text_is_found_by_its_words_and_alone_is_embedded(notes):
    notes.write({"Day.md": f"{CAR}\n\n{SOUP}"})
    without_vectors(notes, {"Day.md": f"Car keys.\n\n{CAR}\n\n{SOUP}", "Log.md": "- Rain.\n" * 300})
    hits = notes.search("car keys")
    assert (hits[0].text, "not embedded yet" in hits.notices[0]) == ("Car keys.", True)
    assert notes.embed() < 302
    assert vectors(notes) == 4


def test_a_search_embeds_a_few_edits_by_itself(notes):
    notes.write({"Day.md": CAR})
    without_vectors(notes, {"Cat.md": "The kitten sleeps all day."})
    assert texts(notes.search("feline naps", 1)) == ["The kitten sleeps all day."]


def test_filters_apply_before_the_limit(notes):
    notes.write({"work/2024-01-01.md": "The bicycle has a flat tyre."})
    notes.write({"2025-01-01.md": "".join(f"- My vehicle has a puncture {n}.\n" for n in range(120))}, days=2)
    for narrowed in ({"folder": "work"}, {"until": "2024"}, {"as_of": "2024-06"}, {"known_at": "2025-06-10"}):
        (hit,) = notes.search("vehicle puncture", 1, method="semantic", **narrowed)
        assert hit.path == "work/2024-01-01.md"


@pytest.mark.parametrize("method", ["semantic", "hybrid"])
def test_what_is_current_comes_first(notes, method):
    old, new = "Atlas is owned by Ana Ruiz.", "After a long search for someone willing, Raj Patel took over Atlas."
    notes.write({"2025-01-06.md": old, "2025-02-06.md": new})
    hits = notes.search("who is Atlas owned by", method=method)
    assert [(hit.text, hit.outdated) for hit in hits] == [(new, False), (old, True)]


def test_private_notes_change_nothing_for_an_outsider(notes, tmp_path):
    chance, words = random.Random(2), ["car", "engine", "soup", "salt", "garden", "rose", "loan", "bank"]
    public = {f"n{n}.md": "\n\n".join(" ".join(chance.sample(words, 3)) for _ in range(20)) for n in range(3)}
    notes.write(public | {"Secret.md": PRIVATE + "\n\n".join(words), "Part.md": f"Tea. <private>{CAR}</private>"})
    (tmp_path / "twin").mkdir()
    with Notebook(tmp_path / "twin") as twin, notes.outsider() as outsider:
        twin.write(public | {"Part.md": "Tea. <private>Other.</private>"})
        for query in ("automobile", "mortgage", "flowers salt"):
            assert outsider.search(query, 30, method="hybrid") == twin.search(query, 30, method="hybrid") != []
    assert "Secret.md" in [hit.path for hit in notes.search("automobile", 100)]


def test_vectors_go_with_text_that_is_hidden_or_purged(notes):
    notes.write({"Day.md": CAR, "Food.md": SOUP, "Cat.md": "The kitten sleeps all day."})
    assert texts(notes.search("automobile broke down", method="semantic")) == [CAR]
    notes.write({"Day.md": f"<private>{CAR}</private>"}, days=1)
    assert (vectors(notes), notes.search("automobile broke down", known_at="2025-06-10")) == (2, [])
    notes.put({"Food.md": None})
    notes.purge("Food.md", confirm=True)
    assert (vectors(notes), notes.search("seasoning a broth", known_at="2025-06-10", method="semantic")) == (1, [])
    assert texts(notes.search("feline naps", 1)) == ["The kitten sleeps all day."]


def test_text_that_is_purged_while_the_model_runs_gets_no_vector(notes):
    without_vectors(notes, {"Day.md": CAR, "Food.md": SOUP})

    def purge(*_):
        with suppress(FileNotFoundError):
            notes.put({"Day.md": None})
            notes.purge("Day.md", confirm=True)

    notes.embed(progress=purge)
    assert (vectors(notes), texts(notes.search("seasoning a broth"))) == (1, [SOUP])


def test_a_server_embeds_in_the_background(notes):
    notes.put({"Day.md": CAR, "Food.md": SOUP})

    async def conversation(agent):
        for _ in range(600):
            if (reply := await agent.settled("search", query="automobile broke down"))["hits"]:
                break
            await asyncio.sleep(0.2)
        assert ([hit["text"] for hit in reply["hits"]], reply["method"]) == ([CAR], "hybrid")

    converse(notes, conversation)


def test_the_commands(notes, cli):
    notes.put({"Day.md": CAR, "Food.md": SOUP})
    assert cli("embed", "--json")["embedded"] == 2
    notes.put({"Cat.md": "The kitten sleeps all day."})
    assert "Cat.md:1" in cli("search", "feline naps", "--method", "semantic")


def test_a_model_in_a_folder_is_used_and_a_bad_one_is_named(notes, monkeypatch, tmp_path):
    notes.write({"Day.md": CAR})
    notes.embed()
    shutil.copytree(chosen_model().folder, tmp_path / "own")
    monkeypatch.setenv("ERSTWHILE_EMBEDDING_MODEL", str(tmp_path / "own"))
    assert (notes.embed(), texts(notes.search("automobile broke down"))) == (1, [CAR])
    chosen_model().weights.unlink()
    (tmp_path / "own/model.onnx").write_text("no model")
    hits = notes.search("car")
    assert (texts(hits), hits.method, "model fails" in hits.notices[0]) == ([CAR], "keyword", True)
    for ask in (notes.embed, lambda: notes.search("car", method="hybrid")):
        with pytest.raises(ErstwhileError, match="cannot be run"):
            ask()


def test_offline_nothing_is_fetched(notes, monkeypatch, tmp_path):
    monkeypatch.setenv("ERSTWHILE_OFFLINE", "1")
    notes.write({"Day.md": CAR})
    monkeypatch.setenv("ERSTWHILE_CACHE", str(tmp_path / "empty"))
    with pytest.raises(ErstwhileError, match="has not been fetched"):
        notes.embed()
    assert not (tmp_path / "empty").exists()


def test_the_runtime_keeps_no_telemetry(notes, tmp_path):
    notes.write({"Day.md": CAR})
    notes.embed()
    (home := tmp_path / "home").mkdir()
    own = {name: value for name, value in os.environ.items() if name not in ("ORT_DISABLE_TELEMETRY", "CI")}
    own |= {"HOME": str(home), "XDG_CACHE_HOME": str(home), "ERSTWHILE_CACHE": str(cache_folder())}
    command = [sys.executable, "-m", "erstwhile", "search", "automobile broke down", "--vault", notes.path]
    assert CAR in subprocess.run(command, env=own, capture_output=True, text=True, check=True).stdout
    assert list(home.rglob("*onnx*")) == []


def test_the_converted_reranker_scores_as_its_makers_say():
    passages = [
        "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
        "Berlin is well known for its museums.",
    ]
    scores = model_at(chosen_reranker(), download=False).relevance("How many people live in Berlin?", passages)
    assert scores == pytest.approx([8.6, -4.3], abs=0.3)


def test_ask_finds_an_answer_in_other_words_and_says_when_there_is_none(notes, monkeypatch):
    notes.write({"Day.md": CAR, "Food.md": SOUP, "Rules.md": "Staff get 25 days of paid leave."})
    assert notes.ask("How much holiday do employees have?").text.endswith("Rules.md:1 Staff get 25 days of paid leave.")
    assert notes.ask("Who won the chess tournament?").text.startswith("Nothing found.")
    monkeypatch.setenv("ERSTWHILE_RERANKER", "off")
    assert texts(notes.ask("How much holiday do employees have?").passages)[0] == "Staff get 25 days of paid leave."


def test_the_present_tense_prefers_the_latest_and_a_date_what_held_then(notes):
    hints = {"2019-01-05": "The door code is 1111.", "2021-01-05": "New code for the door: 2222."}
    notes.write(
        {f"{day}.md": text for day, text in (hints | {"2025-01-05": "We reset the door code to 3333."}).items()}
    )
    asked = ("What is the door code?", "What was the door code in June 2021?", "What was the door code in 2019?")
    assert [notes.ask(question).passages[0].text[-5:-1] for question in asked] == ["3333", "2222", "1111"]


def test_a_question_in_another_script_goes_by_its_words(notes):
    notes.write({"A.md": "Машина сломалась утром.\n\nСуп нужно посолить."})
    hits = notes.search("машина")
    assert (texts(hits), hits.method) == (["Машина сломалась утром."], "keyword")


def test_an_answers_passages_are_best_first_even_within_one_quote(notes):
    notes.write({"A.md": "The timeout was set in 2000.\n\nThe retry timeout is 2000 ms."})
    assert [hit.lines[0] for hit in notes.ask("retry timeout in ms").passages] == [3, 1]
