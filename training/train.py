"""Trains the reader, writes it into the package, and reports on repositories that it has not seen.

    train.py FOLDER_OF_CLONES FOLDER_OF_THE_BASE_MODEL CHECKPOINT

Run again, it goes on from the checkpoint.
"""

import random
import sys
from functools import partial
from hashlib import sha256
from pathlib import Path

import torch
from msgspec import json
from tokenizers import Tokenizer

from erstwhile_extractors.model.base import TOKENIZER, TRAINED, damaged_in
from erstwhile_extractors.model.weights import Base
from examples import Example, example_of
from export import export
from fit import fit
from network import Network
from phrasings import Filler
from real import HERE, read_real, sources
from report import fitted, judged, report
from written import written_in

EPOCHS = 8
FILLINGS = 3  # of each phrasing in each epoch


def main(clones: Path, base: Path, checkpoint: Path) -> None:
    """About one repository in twelve is set aside, by the hash of its name, and so are the notes in `aside`."""
    if damaged := damaged_in(base):
        sys.exit(f"{base / damaged[0].name} is missing, or is not that of the base model.")
    rows, unseen = [], []
    for source in sources():
        stored = (HERE / "real" / f"{source.name}.txt").read_text("utf-8")
        is_set_aside = sha256(source.repo.encode()).digest()[0] < 22
        (unseen if is_set_aside else rows).extend(read_real(stored, partial(source.note, clones), print))
    written, aside = (written_in(HERE / folder, print) for folder in ("written", "aside"))
    unseen += aside
    tokenizer = Tokenizer.from_file(str(base / TOKENIZER.name)).compile()
    examples = [example_of(*row, tokenizer) for row in rows + written]

    def examples_of(epoch: int) -> list[Example]:
        filler, files = Filler(written, random.Random(epoch)), sorted((HERE / "phrasings").iterdir()) * FILLINGS
        return examples + [example_of(*row, tokenizer) for file in files for row in filler.rows(file, print)]

    torch.manual_seed(0)
    network = Network(Base(base))
    fit(network, examples_of, EPOCHS, checkpoint)
    version = export(network, TRAINED)
    found = judged(unseen, base, TRAINED)
    settled = fitted(found, version)
    (TRAINED / "fit.json").write_bytes(json.format(json.encode(settled)) + b"\n")
    print(report(found, [label for _, labels in unseen for label in labels], settled))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:])) if len(sys.argv) == 4 else sys.exit(__doc__)
