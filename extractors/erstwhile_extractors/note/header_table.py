"""The table at the top of a record that tells of the note itself, such as `| Status | Date | Author |`."""

from erstwhile_extractors.dates.mentions import whole_date
from erstwhile_extractors.lexicon.words import word_set, words_in
from erstwhile_extractors.markdown.blocks import Block

_OF_A_DOCUMENT = word_set("status author authors decider deciders")
_BESIDE_THOSE = word_set("""
    approver approvers consulted created date informed last owner owners reviewer reviewers superseded supersedes tags
    updated version
""")


def is_header_table(rows: list[Block]) -> bool:
    """Whether a table is one row of a document's own fields. No column may name another thing."""
    keys = {word for cell in rows[0].header for word in words_in(cell.plain)[:1]}
    return len(rows) == 1 and len(keys) > 1 and bool(keys & _OF_A_DOCUMENT) and keys <= _OF_A_DOCUMENT | _BESIDE_THOSE


def dates_in_table(blocks: list[Block], index: int) -> list[str]:
    """The dates that a row gives with a key, as `Key: date` lines: in a header table, or in one of keys and values."""
    row = blocks[index]
    near = [block for block in blocks[max(0, index - 1) : index + 2] if block.header is row.header]
    pairs = [row.header, row.cells] if near[0] is row else [row.cells]
    if is_header_table(near):
        pairs = [list(pair) for pair in zip(row.header, row.cells, strict=False)]
    keyed = (pair for pair in pairs if len(pair) == 2 and len(pair[0].plain) < 20 and whole_date(pair[1].plain))
    return [f"{key.plain.rstrip(':')}: {value.plain}" for key, value in keyed]
