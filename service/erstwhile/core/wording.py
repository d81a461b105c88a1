"""Small pieces of English that messages share."""

from collections.abc import Collection


def counted(number: int, noun: str) -> str:
    """A number with its noun, as in "1 note" and "1,200 notes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def hint(word: str, known: Collection[str], otherwise: str) -> str:
    """Suggests the known word that was probably meant, or else lists them all after `otherwise`."""
    from rapidfuzz import fuzz, process

    close = process.extractOne(word, list(known), scorer=fuzz.ratio, score_cutoff=80)  # a slip, before a part of a name
    close = close or process.extractOne(word, list(known), score_cutoff=70)
    return f"Did you mean `{close[0]}`?" if close else f"{otherwise} {', '.join(known)}."
