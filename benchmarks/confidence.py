"""Counts how often each prose rule was judged right, and writes the table from which claims take their confidence.

`judged.tsv` has a verdict on each of a sample of claims from public repositories. It names a claim by a digest, so
that it holds none of their text. FOLDER has a checkout of each repository, under `owner/name`. The notes are read
again, so a verdict counts for whichever rule makes that claim today, and for none if it is no longer made.
"""

import argparse
import csv
from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from pathlib import Path

from erstwhile.core.settings.vault import load_settings
from erstwhile.indexing.language_model import find_model
from erstwhile_extractors.prose.confidence import COUNTS
from erstwhile_extractors.prose.grammar.language import English
from erstwhile_extractors.reading import NoteReader
from erstwhile_graph.model import Claim
from erstwhile_graph.predicates import BUILT_IN

VERDICTS = Path(__file__).with_name("judged.tsv")


def digest_of(claim: Claim) -> str:
    said = "\n".join((claim.subject, claim.predicate, claim.object, claim.stance))
    return blake2b(said.encode(), digest_size=6).hexdigest()


def judged_claims(folder: Path, verdicts: Path) -> Iterator[tuple[Claim, bool]]:
    by_note: dict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
    with verdicts.open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            by_note[row["repository"], row["path"]][row["claim"]] = row["verdict"] == "right"
    reader = NoteReader(English(lambda: find_model(load_settings(folder, None))))
    for (repository, path), open_verdicts in by_note.items():
        reading = reader.read(path, (folder / repository / path).read_text("utf-8", errors="replace"))
        if reading.prose_pending:
            raise FileNotFoundError("the English model, which `erstwhile index` fetches")
        for claim in reading.claims:
            if claim.extractor == "prose" and digest_of(claim) in open_verdicts:
                yield claim, open_verdicts.pop(digest_of(claim))


def write_counts(claims: list[tuple[Claim, bool]], table: Path) -> None:
    right, judged = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for claim, is_right in claims:
        rule = claim.predicate if claim.predicate in BUILT_IN else "open", claim.rule
        right[rule] += is_right
        judged[rule] += 1
    with table.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(("predicate", "rule", "right", "judged"))
        writer.writerows((*rule, right[rule], judged[rule]) for rule in sorted(judged))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--verdicts", type=Path, default=VERDICTS)
    parser.add_argument("--output", type=Path, default=COUNTS)
    options = parser.parse_args(arguments)
    try:
        claims = list(judged_claims(options.folder, options.verdicts))
    except OSError as error:
        parser.error(f"something is missing: {error}")
    write_counts(claims, options.output)
    print(f"{sum(is_right for _, is_right in claims)} of {len(claims)} claims are right")


if __name__ == "__main__":
    main()
