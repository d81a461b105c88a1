from pathlib import Path
from random import Random

import pytest

from labels import parse_label
from phrasings import Filler
from real import HERE, read_real, sources, stored_form
from windows import pointer_of, windows_of
from written import read_written

NOTE = "# Ida Berg\n\n## Work\n\n- Was treasurer of the [[Harbour Trust]], 2015-2019.\n"
LABEL = "Ida Berg | role | treasurer | was | from=2015 | to=2019 | for=Harbour Trust | temp"
(WINDOW,) = windows_of("people/Ida Berg.md", NOTE)


@pytest.mark.parametrize("file", sorted((HERE / "written").iterdir()), ids=lambda file: file.stem)
def test_each_written_label_stands_in_its_window(file: Path):
    faults = []
    assert any(labels for _, labels in list(read_written(file, faults.append)))
    assert faults == []


def test_each_phrasing_can_be_filled():
    written = [row for file in sorted((HERE / "written").glob("*-1.txt")) for row in read_written(file, pytest.fail)]
    filler, faults = Filler(written, Random(0)), []
    rows = [row for file in sorted((HERE / "phrasings").iterdir()) for row in filler.rows(file, faults.append)]
    assert faults == []
    assert len(rows) > 1000


def test_a_real_label_is_kept_without_its_words_and_found_again():
    label = parse_label(LABEL, WINDOW)
    stored = stored_form(WINDOW, [label])
    assert not any(word in stored for word in ("Ida", "treasurer", "Harbour", "2015"))
    assert list(read_real(f"=== people/Ida Berg.md\n{stored}", lambda _: NOTE, pytest.fail)) == [(WINDOW, [label])]


def test_a_window_under_another_heading_is_reported_and_not_misread():
    faults, stored = [], f"=== people/Ida Berg.md\n{stored_form(WINDOW, [parse_label(LABEL, WINDOW)])}"
    assert list(read_real(stored, lambda _: NOTE.replace("Work", "Offices"), faults.append)) == []
    assert faults == [f"people/Ida Berg.md: there is no window {pointer_of(WINDOW)}"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Ida Berg | role | chair | was", "“chair” is not in the window"),
        ("Ida Berg | role | treasurer | was | from=Work", "“Work” is not in the text"),
        ("Ida Berg | office | treasurer | was", "“office” is none of"),
        ("Ida Berg | has | treasurer | was", "go together"),
        ("Ida Berg | role | treasurer", "it needs"),
    ],
)
def test_a_bad_label_names_its_fault(line, cause):
    with pytest.raises(ValueError, match=cause):
        parse_label(line, WINDOW)


def test_each_file_of_real_labels_has_its_source():
    assert {file.stem for file in (HERE / "real").iterdir()} == {source.name for source in sources()}
