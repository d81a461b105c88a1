"""The trained model as a reader of prose. It loads on first use, and keeps what it found in each window."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property, lru_cache
from hashlib import blake2b
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, cast

from msgspec import DecodeError, json, msgpack

from erstwhile_extractors.model.base import TRAINED, ModelMissingError, damaged_in, digest_of
from erstwhile_extractors.model.encoding import PREDICATES, shown_of
from erstwhile_extractors.model.findings import Finding, Fit, Span
from erstwhile_graph.predicates import Vocabulary

# Every query imports this module, and most read no note.
if TYPE_CHECKING:
    from erstwhile_extractors.model.network import Network
    from erstwhile_extractors.prose.relations import Relation, Says
    from erstwhile_extractors.prose.windows import Window

LEAST_CONFIDENCE = 0.4  # below it, a finding is not even a weak claim


class Readings(Protocol):
    """A cache of findings that outlives the process. It is given no word, since one may become private."""

    def get(self, key: bytes) -> bytes | None: ...

    def put(self, key: bytes, payload: bytes) -> None: ...


class TrainedReader:
    """Reads windows with the model. Raises `ModelMissingError` at the first that needs it, if it is not there."""

    def __init__(self, locate_model: Callable[[], Path | None], readings: Readings | None = None) -> None:
        self._locate_model, self._readings = locate_model, readings
        self.fault: str | None = None

    @property
    def is_available(self) -> bool:
        return self._network is not None

    def read(self, windows: Sequence["Window"], vocabulary: Vocabulary) -> Iterator["Relation"]:
        for window in windows:
            shown = shown_of(window.kind, window.context, window.before, window.text)
            for finding in self._findings(shown):
                if finding.confidence(fit()) >= LEAST_CONFIDENCE:
                    yield _relation(finding, shown, window)

    def _findings(self, shown: str) -> list[Finding]:
        key = key_prefix() + blake2b(ascii((fit().gates, shown)).encode(), digest_size=16).digest()
        if self._readings and (payload := self._readings.get(key)):
            with suppress(DecodeError):  # a damaged one is read again
                return msgpack.decode(payload, type=list[Finding])
        if self._network is None:
            raise ModelMissingError
        findings = _found(self._network, shown)
        if self._readings:
            self._readings.put(key, msgpack.encode(findings))
        return findings

    @cached_property
    def _network(self) -> "Network | None":
        folder = self._locate_model()
        try:
            return _load(folder) if folder else None
        except ModelMissingError as error:
            self.fault = str(error)
            return None


@cache
def fit() -> Fit:
    """The version, the gates and the calibration of the trained model."""
    return json.decode((TRAINED / "fit.json").read_bytes(), type=Fit)


def key_prefix() -> bytes:
    """What the keys of this model's readings begin with."""
    return bytes.fromhex(fit().version)[:4]


@lru_cache(maxsize=1)
def _load(folder: Path) -> "Network":
    if damaged := damaged_in(folder):
        raise ModelMissingError(f"{folder / damaged[0].name} is missing or damaged")
    if digest_of(TRAINED) != fit().version:
        raise ModelMissingError(f"a file in {TRAINED} is missing or damaged, so Erstwhile must be installed again")
    from erstwhile_extractors.model.network import Network

    return Network(folder, TRAINED, fit())


@lru_cache(maxsize=4096)  # a new memory is read before it is written, and again once it is
def _found(network: "Network", shown: str) -> list[Finding]:
    return network.find(shown)


def _relation(finding: Finding, shown: str, window: "Window") -> "Relation":
    from erstwhile_extractors.prose.relations import Relation

    def words(span: Span | None) -> str:
        return shown[slice(*span)] if span and shown[slice(*span)] != "-" else ""

    start = shown.index("\n") + 1
    edges = [edge - start for span in (finding.subject, finding.object) if span[0] >= start for edge in span]
    since, until, qualifier, attribute = map(words, finding.pointers)
    adds, _, is_stopgap = finding.marks
    predicate = PREDICATES[finding.predicate]
    return Relation(
        passage=window.passage,
        evidence=(window.in_passage(min(edges)), window.in_passage(max(edges))) if edges else window.extent,
        context=window.context,
        subject=words(finding.subject),
        predicate=attribute if predicate == "has" else predicate,
        object=words(finding.object),
        says=cast("Says", finding.stance),
        since=since,
        until=until,
        qualifier=qualifier,
        adds=adds,
        is_stopgap=is_stopgap,
        confidence=finding.confidence(fit()),
        rule="model",
    )
