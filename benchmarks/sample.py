"""Prints a random sample of a vault's prose facts and contradictions beside their quotes, for judging.

The vault is indexed into a temporary store, and nothing is written into it. One seed always gives one sample.
"""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import TypeVar

from scratch import require_prose

from erstwhile import Contradiction, ErstwhileError, Fact, Source, Vault
from erstwhile.frontends.cli.terminal import say

_Item = TypeVar("_Item", Fact, Contradiction)


def report(facts: list[Fact], contradictions: list[Contradiction], seed: int, count: int) -> Iterator[str]:
    from_prose = [fact for fact in facts if _in_prose(fact)]
    chosen = _sample(from_prose, seed, count)
    yield f"{len(chosen)} of {len(from_prose)} prose facts"
    for number, fact in enumerate(chosen, 1):
        qualifier = f" ({fact.qualifier})" if fact.qualifier else ""
        span = f"{fact.valid_from or '?'} to {fact.valid_to or '?'}, {fact.state}"
        yield f"{number}. {fact.subject} | {fact.predicate} | {fact.object}{qualifier} [{span}]"
        yield from _quoted(_in_prose(fact)[0])
    disputes = _sample(contradictions, seed, count)
    yield ""
    yield f"{len(disputes)} of {len(contradictions)} contradictions"
    for number, dispute in enumerate(disputes, 1):
        yield f"{number}. {dispute.kind}: {dispute.subject} | {dispute.predicate}"
        for side in dispute.sides:
            yield f"  - {side.says}"
            yield from (line for source in side.sources[:1] for line in _quoted(source))


def _in_prose(fact: Fact) -> list[Source]:
    """Those that assert it come first."""
    return sorted((one for one in fact.sources if one.extractor == "prose"), key=lambda one: one.says != "holds")


def _sample(items: list[_Item], seed: int, count: int) -> list[_Item]:
    """Ids come from content, so the order of a query's results does not matter."""
    return Random(seed).sample(sorted(items, key=lambda item: item.id), min(count, len(items)))


def _quoted(source: Source) -> Iterator[str]:
    yield f"    {source.path}:{source.lines[0]} [{source.rule}, {source.says}]"
    yield f"    > {' '.join(source.quote.split())}"


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vault", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="another seed gives a fresh sample (default: 0)")
    parser.add_argument("--count", type=int, default=100, help="at most so many of each (default: 100)")
    options = parser.parse_args(arguments)
    if options.count < 1:
        parser.error("--count must be at least 1")
    try:
        with tempfile.TemporaryDirectory() as folder, Vault(options.vault, db=Path(folder, "sample.db")) as vault:
            require_prose(vault, vault.index())
            facts, contradictions = vault.facts(history=True), vault.contradictions()
    except ErstwhileError as error:
        parser.error(str(error))
    for line in report(facts, contradictions, options.seed, options.count):
        say(line)


if __name__ == "__main__":
    main()
