"""The scripts in `benchmarks/`, on invented data whose figures can be worked out by eye."""

import json
import runpy
import subprocess
from pathlib import Path

import pytest

BENCHMARKS = Path(__file__).parents[1] / "benchmarks"

STORY = """
steps:
  - at: 2025-02-03T09:00:00Z
    files:
      Atlas.md: "owner:: Ana Ruiz\\nversion:: 4.10\\nstatus:: active"
      Catalogue.md: "| Service | Owner | Status |\\n|-|-|-|\\n| Atlas | Raj Patel | paused |"
      Kiln.md: "owner:: Mia Chen"
  - at: 2025-03-03T09:00:00Z
    files: {Kiln.md: null}
ask:
  - {subject: Atlas, predicate: version, expect: [[4.10]]}
  - {object: Mia Chen, predicate: owned_by, known_at: 2025-02-04, expect: [[Oven, the kiln]]}
  - {object: Mia Chen, predicate: owned_by, expect: []}
  - {subject: Atlas, predicate: owned_by, expect: [[Ana Ruiz]]}
contradictions:
  - {subject: [Atlas], predicate: owned_by, kind: value}
  - {subject: [Atlas], predicate: owned_by, kind: value}
  - {subject: [Atlas], predicate: status, kind: stale}
"""


@pytest.fixture
def run(monkeypatch, capsys):
    def run(script, *arguments):
        runpy.run_path(str(BENCHMARKS / f"{script}.py"))["main"]([str(argument) for argument in arguments])
        return capsys.readouterr().out.splitlines()

    monkeypatch.syspath_prepend(BENCHMARKS)
    return run


@pytest.fixture
def score(run, tmp_path):
    def score(name, rows, *flags):
        (tmp_path / "rows.jsonl").write_text("".join(f"{json.dumps(row)}\n\n" for row in rows))
        *misses, figures = run("accuracy", name, tmp_path / "rows.jsonl", *flags)
        return json.loads(figures), misses

    return score


def label(subject, predicate, value, **dates):
    return {"subject": [subject], "predicate": predicate, "object": [value], **dates}


def case(text, start, end):
    return {"text": text, "reference": "2025-06-10", "start": start, "end": end}


def test_stories(run, tmp_path):
    (tmp_path / "one.yaml").write_text(STORY)
    *misses, figures = run("accuracy", "stories", tmp_path, "--misses")
    assert json.loads(figures) == {
        "set": "stories",
        "questions": 4,
        "accuracy": 0.75,
        "contradiction_precision": 0.5,
        "contradiction_recall": 0.333,
    }
    assert len(misses) == 4
    assert misses[0].endswith("got ['Ana Ruiz', 'Raj Patel']")
    assert misses[-1] == "one: false contradiction: Atlas status value"


def test_vaults(score, tmp_path, monkeypatch):
    clone = tmp_path / "org+notes/repo"
    clone.mkdir(parents=True)
    (clone / "Atlas.md").write_text("owner:: Ana Ruiz\nstatus:: active\n")
    for arguments in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a@b.c", "commit", "-m", "."]):
        subprocess.run(["git", "-C", clone, *arguments], check=True, capture_output=True)
    monkeypatch.setenv("MIRRORS", str(tmp_path))
    wanted = {"owned_by": "Ana Ruiz", "status": "paused", "version": "2", "due": "2025"}
    asks = [
        {"subject": ["Atlas"], "predicate": key, "expect": [[value]], "reject": []} for key, value in wanted.items()
    ]
    asks[0] |= {"question": "Who owns Atlas?", "evidence": [{"path": "Atlas.md", "lines": [1, 1]}]}
    asks[2] |= {"question": "Which release is out?", "evidence": [{"path": "Atlas.md", "lines": [3, 3]}]}
    figures, _ = score("vaults", [{"repo": "org/notes", "commit": "HEAD", "folders": [], "ask": asks}])
    assert (figures.pop("evidence_in_5"), figures.pop("reply_holds_answer")) == (0.5, 0.5)
    assert 20 < figures.pop("reply_characters") < 200
    assert figures == {"set": "vaults", "questions": 4, "right": 0.25, "not_misleading": 0.75}


@pytest.mark.parametrize("frontmatter", ["", "---\ntags: [x]\n---\n"])
def test_passages(score, frontmatter):
    fields = "employer:: Acme Labs (since last month)\nrole:: Chef (since 2020)\nspouse:: Raj Patel\n"
    row = {
        "id": "one",
        "title": "Ana Ruiz?",
        "date": "2024-05-06",
        "text": f"{frontmatter}{fields}residence:: Porto\nmanager:: Mia Chen\nshoe size:: 39\n",
        "must": [
            label("Ana Ruíz", "works_at", "Acme", **{"from": "2024-04"}),
            label("Ana Ruiz", "role", "chef", **{"from": "2019"}),
            label("Raj Patel", "married_to", "Ana Ruiz"),
            label("Ana Ruiz", "uses", "Vim"),
        ],
        "may": [label("Ana Ruiz", "lives_in", "Porto")],
    }
    figures, misses = score("passages", [row], "--misses")
    assert figures == {
        "set": "passages",
        "facts": 4,
        "precision": 0.8,
        "recall": 0.75,
        "dates_right": 0.5,
        "open_facts_not_judged": 1,
    }
    assert [miss.split(": ")[1] for miss in misses] == ["wrong", "missed", "misdated"]


def test_timeqa(score):
    def ask(as_of, *answers):
        return {"subject": "Ana Ruiz", "predicate": "works_at", "as_of": as_of, "any_of": answers}

    text = "employer:: Acme Labs (from 1990 to 1995)\nemployer:: Fernwick (from 1996 to 1999)"
    asks = [ask("1992", "Acme"), ask("1997", "Fernwick of Leeds"), ask("1998", "Acme"), ask("1980", "Acme")]
    figures, misses = score("timeqa", [{"id": "ana", "title": "Ana Ruiz", "text": text, "ask": asks}])
    assert (figures, misses) == ({"set": "timeqa", "questions": 4, "accuracy": 0.5, "right_when_answered": 0.667}, [])


@pytest.mark.parametrize(
    ("flags", "cases", "accuracy"), [([], 5, 0.6), (["--part", "tuned"], 4, 0.75), (["--part", "aside"], 1, 0)]
)
def test_dates_and_the_part_set_aside(score, flags, cases, accuracy):
    rows = [
        case("We met yesterday.", "2025-06-09", "2025-06-10"),
        case("It ran from March 2020 to May 2020.", "2020-03-01", "2020-06-01"),
        case("It began in May 2020.", "2020-05-01", "2020-05-02"),
        case("It ran from 3 May 2020 to 5 May 2020.", "2020-05-03", "2020-05-05"),
        {**case("Nothing here.", "2020-01-01", "2021-01-01"), "phrase": "in 2020"},
    ]
    figures, _ = score("dates", rows, *flags)
    assert (figures["cases"], figures["accuracy"]) == (cases, accuracy)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("dates", None, "No such file"),
        ("dates", "", "no rows"),
        ("dates", "{}\nnonsense", "line 2 is not JSON"),
        ("dates", "[]", "line 1 is not a JSON object"),
        ("timeqa", '{"text": ""}', "has no 'title'"),
        ("stories", "steps: [{at: 2025-02-03T09:00:00Z, files: {../out.md: x}}]", "outside its vault"),
    ],
)
def test_bad_data_is_named(run, tmp_path, capsys, name, content, cause):
    if content is not None:
        (tmp_path / "data.yaml").write_text(content)
    with pytest.raises(SystemExit):
        run("accuracy", name, tmp_path if name == "stories" else tmp_path / "data.yaml")
    assert cause in capsys.readouterr().err


def test_no_figure_is_given_without_the_model(score, no_model):
    with pytest.raises(SystemExit, match="model is missing"):
        score("timeqa", [{"id": "a", "title": "A", "text": "The billing service uses Redis.", "ask": []}])


@pytest.fixture
def vault(tmp_path):
    tools = ("Redis", "Kafka", "Postgres", "Vault", "Nginx", "Django")
    (tmp_path / "Stack.md").write_text("".join(f"The billing service uses {tool}.\n\n" for tool in tools))
    (tmp_path / "Atlas.md").write_text("owner:: Ana Ruiz\n")
    (tmp_path / "Catalogue.md").write_text("| Service | Owner | Note |\n|-|-|-|\n| Atlas | Raj Patel | \x1b[2J |\n")
    return tmp_path


def test_a_sample_quotes_prose_facts_and_both_sides_of_a_contradiction(run, vault):
    lines = run("sample", vault)
    kafka = next(index for index, line in enumerate(lines) if "| uses | Kafka" in line)
    assert lines[0] == "6 of 6 prose facts"
    assert lines[kafka + 1].strip().startswith("Stack.md:3 [")
    assert lines[kafka + 2].strip() == "> The billing service uses Kafka."
    disputes = "\n".join(lines[lines.index("1 of 1 contradictions") :])
    assert "> owner:: Ana Ruiz" in disputes
    assert "> | Atlas | Raj Patel |" in disputes
    assert "\x1b" not in disputes
    assert sorted(file.name for file in vault.iterdir()) == ["Atlas.md", "Catalogue.md", "Stack.md"]


def test_the_seed_decides_the_sample(run, vault):
    first, again, *others = (run("sample", vault, "--count", 3, "--seed", seed) for seed in (1, 1, 2, 3))
    assert first[0] == "3 of 6 prose facts"
    assert first == again
    assert any(other != first for other in others)


def test_retrieval(run, tmp_path):
    def chat(*evidence):
        turns = [{"id": n, "speaker": "Ana", "text": text} for n, text in enumerate(["I row.", "Tea?"])]
        return {
            "sessions": [{"date": "2024-01-01", "turns": turns}],
            "ask": [{"question": "row", "evidence": evidence}],
        }

    asks = [{"question": "spare key", "any_of": [answer]} for answer in ("map", "clock")]
    log = {"id": "sh_1", "lines": ["The spare key is by the clock.", "The spare key is by the map."], "ask": asks}
    (tmp_path / "locomo").write_text(f"{json.dumps(chat(0))}\n{json.dumps(chat(0, 1))}")
    (tmp_path / "consolidation").write_text(f"{json.dumps(log)}\n{json.dumps({'id': 'mh_1'})}")
    chats, logs = (json.loads(run("retrieval", name, tmp_path / name)[0]) for name in ("locomo", "consolidation"))
    assert [chats[part]["score"] for part in ("tuned", "aside", "all")] == [1, 0.5, 0.75]
    assert logs["all"] == {"questions": 2, "score": 0.5}
