"""The pretrained model that the reader was trained from. It is fetched, and the package holds only what changed."""

from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple


class File(NamedTuple):
    """A file of the base model."""

    name: str
    size: int
    sha256: str


REPOSITORY = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"
TOKENIZER = File("tokenizer.json", 8_656_624, "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964")
WEIGHTS = File("model.safetensors", 283_353_172, "4e4fc4977f8d29d2a164255c8f69b9d6c158deeb309bb5e70445b94666ccd9e9")
FILES = (TOKENIZER, WEIGHTS)
TRAINED = Path(__file__).with_name("trained")


class ModelMissingError(Exception):
    """The base model is missing or damaged, so a note's prose has to wait for a later run."""


def digest_of(trained: Path) -> str:
    """The version of a folder of trained files."""
    files = sorted(file for file in trained.iterdir() if file.suffix in (".npz", ".onnx"))
    return sha256(b"".join(map(Path.read_bytes, files))).hexdigest()[:16]


def damaged_in(folder: Path) -> list[File]:
    """The files that are not there as they were published."""

    def is_whole(file: File) -> bool:
        try:
            with (folder / file.name).open("rb") as opened:
                return file_digest(opened, sha256).hexdigest() == file.sha256
        except OSError:
            return False

    return [file for file in FILES if not is_whole(file)]
