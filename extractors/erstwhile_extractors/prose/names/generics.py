"""Tells a subject that names one thing from one that stands for any thing of its kind."""

import re

from erstwhile_extractors.lexicon.words import (
    GROUPS,
    THINGS,
    is_group,
)
from erstwhile_extractors.note.model import NoteKind
from erstwhile_extractors.prose.engine.patterns import BY_VERB
from erstwhile_extractors.prose.grammar.phrases import Phrase
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.vocabulary.inflections import VerbForm
from erstwhile_extractors.prose.vocabulary.lexicon import ANYONE, EVERYDAY
from erstwhile_graph.names import name_key

_NO_SUBJECT = re.compile(
    r"CLI|CMS|CSS|DNS|HTML|ID|JSX|MVP|POC|PR|RFC|RFP|SDK|UI"
    r"|Inc|far|role|\d+[a-z]|(?:Level|Part|Section|Step) \d+|[A-Z]{2,}s"
    r"|(?:Jan|Febr)uary|(?:Septem|Octo|Novem|Decem)ber|(?:adding|getting|keeping|making|using) .+"
)


def is_any_such_thing(name: Name, referents: Referents) -> bool:
    """Whether a subject is generic, as in a manual's "Container images are stored in…"."""
    phrase = name.phrase
    if name.is_page or referents.is_linked(name.text):
        return False
    if not phrase or phrase.pronoun:
        return bool(re.fullmatch(r"[A-Z]{2}|[A-Z]{2,}s", name.text))  # someone's initials, or a plural
    if _NO_SUBJECT.fullmatch(phrase.text):
        return True
    if phrase.text.casefold().removesuffix("s").rpartition("-")[2] in ANYONE and not phrase.determiner:
        return phrase.text.endswith("s")
    if _is_plural_with_a_singular_verb(phrase, referents):
        return False
    is_in_a_manual = referents.note.kind == NoteKind.PAGE and not referents.in_dated_entry
    if is_in_a_manual and not phrase.marked and _is_everyday(phrase, referents):
        return True
    is_plural = referents.english.is_plural(phrase.head) and not is_group(name.text)
    opens_sentence = phrase.start == 0 and not phrase.determiner and phrase.text not in referents.words_within
    is_lower_case = phrase.text[opens_sentence:].islower() and referents.english.is_plain(phrase.text)
    is_a_kind = " " in phrase.text and phrase.text.split()[-1].islower() and not phrase.marked  # "HTML files"
    return is_in_a_manual and is_plural and (is_lower_case or is_a_kind)


def _is_plural_with_a_singular_verb(phrase: Phrase, referents: Referents) -> bool:
    """ "Payments uses Stripe" makes a name of the word."""
    if not referents.pronouns.current or not referents.english.is_plural(phrase.head) or not phrase.proper:
        return False
    sentence = referents.pronouns.current.sentence
    verb = sentence[phrase.end + (sentence[phrase.end].word in ("also", "now", "still"))].word
    is_singular = verb in ("is", "was", "has") or any(form == VerbForm.THIRD for _, form in BY_VERB.get(verb, ()))
    return is_singular and sentence[phrase.end - 1].word == phrase.head


def _is_everyday(phrase: Phrase, referents: Referents) -> bool:
    stems = {phrase.head, phrase.head.removesuffix("s"), re.sub("ies$", "y", phrase.head)}
    if stems.isdisjoint(EVERYDAY) or name_key(phrase.text) == name_key(referents.note.name):
        return False
    is_described = (
        phrase.text.islower() and referents.english.is_plain(phrase.text) and stems.isdisjoint(THINGS | GROUPS)
    )
    return is_described or (len(phrase.words) == 1 and (phrase.text.istitle() or not phrase.determiner))
