"""Memories are compared by meaning, with the real model. The first run fetches it."""

import shutil

import pytest

from erstwhile.core import hub
from erstwhile.core.settings.search import chosen_model
from erstwhile.operations.search.model import Model, model_at

CAR, SOUP = "The family car is an old diesel.", "Lentil soup needs more salt."
SOLD = "The household vehicle now runs on petrol."


@pytest.fixture(autouse=True)
def by_meaning(monkeypatch):
    monkeypatch.delenv("ERSTWHILE_SEARCH_METHOD")
    model_at(chosen_model(), download=True)


def test_an_update_and_a_query_in_other_words_find_their_memory(notes):
    old, _, new = (notes.remember(text, "chat") for text in (CAR, SOUP, SOLD))
    assert ([each.id for each in new.may_replace], new.degraded_dedup) == ([old.id], False)
    found = notes.recall(query="Which automobile do they own?").facts
    assert [(fact.fact, fact.possibly_outdated_by) for fact in found] == [(SOLD, ()), (CAR, (new.id,))]


def test_a_shared_name_marks_nothing(notes):
    for text in ("Mia Holt likes green tea.", "Mia Holt moved to Leeds."):
        notes.remember(text, "chat", entity="Mia Holt")
    assert [fact.possibly_outdated_by for fact in notes.recall().facts] == [(), ()]


def test_a_memory_is_embedded_once(notes, monkeypatch):
    notes.write({"Day.md": "Rain."})
    for text in (CAR, SOUP, "Bring a towel."):
        notes.remember(text, "chat")
    embedded, vector = [], Model.vector
    monkeypatch.setattr(Model, "vector", lambda self, text: embedded.append(text) or vector(self, text))
    notes.remember("Owls hunt at night.", "chat")
    assert embedded == ["Bring a towel.", "Owls hunt at night."]
    notes.embed()
    assert CAR not in embedded
    assert [hit.text for hit in notes.search("automobile", method="semantic")][:1] == [CAR]


@pytest.mark.parametrize("is_online", [True, False])
def test_the_owner_fetches_the_model_once_and_an_agent_never(notes, monkeypatch, tmp_path, is_online):
    notes.remember(CAR, "chat")
    source, asked = chosen_model().folder, []

    def download(repository, revision, name, folder, *_):
        asked.append(name)
        if not is_online:
            raise ConnectionError
        shutil.copytree(source, folder, dirs_exist_ok=True)

    monkeypatch.setattr(hub, "download", download)
    monkeypatch.setenv("ERSTWHILE_EMBEDDING_MODEL", "example/model")
    monkeypatch.setattr("erstwhile.core.settings.search.cache_folder", lambda: tmp_path)
    assert (notes.outsider().remember(SOUP, "chat").degraded_dedup, asked) == (True, [])
    assert [each.text for each in notes.remember(SOLD, "chat").may_replace] == ([CAR] if is_online else [])
    notes.remember("Bring a towel.", "chat")
    assert asked.count("tokenizer.json") == 1
