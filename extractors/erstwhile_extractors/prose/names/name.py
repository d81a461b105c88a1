"""What a phrase was found to mean."""

from dataclasses import dataclass
from typing import final

from erstwhile_extractors.prose.grammar.phrases import Phrase

OWN_SITES = {f"{whose} {site}" for whose in ("my", "this") for site in ("blog", "site", "website")}


@final
@dataclass(frozen=True, slots=True)
class Name:
    """The entity or value that a phrase stands for."""

    text: str
    phrase: Phrase | None = None  # None where the sentence leaves it unsaid
    is_page: bool = False  # however it was put: "the company"

    @property
    def is_inferred(self) -> bool:
        return self.phrase is None or self.phrase.pronoun not in ("", "i", "me")

    @property
    def is_proper(self) -> bool:
        if self.phrase is None or self.is_page or self.text in OWN_SITES:
            return True
        return self.phrase.proper or bool(self.phrase.pronoun)
