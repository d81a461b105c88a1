"""Loads the extractors and the model ahead of time, so that a server's first edit need not wait for them."""

from erstwhile.core.settings.vault import Settings
from erstwhile.indexing.language_model import find_model
from erstwhile_extractors.model.reader import TrainedReader

_SAMPLE = """---
owner: Ana Ruiz
---
- status:: active

After the review last week, the Payments team took over [[Atlas]] on 1 April 2024. It uses Redis.
"""


def warm_up(settings: Settings) -> None:
    """Reads a sample note. It stores nothing, and fetches no model."""
    import erstwhile.indexing.derive  # noqa: F401
    from erstwhile_extractors.reading import NoteReader

    reader = NoteReader(TrainedReader(lambda: find_model(settings)), settings.dating, settings.vocabulary)
    reader.read("Atlas.md", _SAMPLE)
