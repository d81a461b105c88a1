"""Takes private text, and keys and tokens of the common shapes, out of what is imported."""

import re
import unicodedata

from erstwhile.operations.importing.turns import Tally
from erstwhile_extractors.markdown.private import MARK, redact
from erstwhile_graph.markdown_text import LINE_BREAK
from erstwhile_graph.masking.secrets import mask_secrets
from erstwhile_graph.masking.spans import MASK

_UNSEEN = re.compile(
    r"\x1b\[[0-?]{0,30}[@-~]|[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff"
    r"\ufffe\uffff\U000e0000-\U000e007f]"
)
_MASKED_LINES = re.compile(rf"{re.escape(MASK)}(?:\n{re.escape(MASK)})+")  # a private key counts as one secret


def scrub(text: str, tally: Tally | None = None) -> str:
    """The text without private spans, secrets and invisible characters, and with line feeds as its only breaks.

    An unclosed `<private>` takes the rest of this text, and no more.
    """
    tally = tally or Tally()
    redacted = redact(unicodedata.normalize("NFC", _UNSEEN.sub("", LINE_BREAK.sub("\n", text))))
    text = re.sub(rf"{MARK}(?:\n+{MARK})+", MARK, redacted.text) if redacted.hidden else redacted.text
    before = text.count(MASK)
    text = _MASKED_LINES.sub(MASK, mask_secrets(text))
    tally.private += len(redacted.hidden)
    tally.secrets += max(0, text.count(MASK) - before)
    return text.strip()
