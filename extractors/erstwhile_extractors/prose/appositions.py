"""Facts told in passing, beside a name: "my wife Ana", "Ana Ruiz, CEO of Acme, said…"."""

from collections.abc import Iterator

from erstwhile_extractors.prose.circumstances import Circumstances
from erstwhile_extractors.prose.cues import Aspect
from erstwhile_extractors.prose.lexicon import UNREAL
from erstwhile_extractors.prose.meanings import statements_of_post
from erstwhile_extractors.prose.phrases import POSSESSIVES, Phrase, read_phrase
from erstwhile_extractors.prose.posts import Post, is_title_word, read_post
from erstwhile_extractors.prose.referents import Referents
from erstwhile_extractors.prose.statements import Clause
from erstwhile_extractors.prose.tokens import Kind, Sentence
from erstwhile_graph.predicates import Sort

_KNOWN_TO_BE_PAST = ("then", "late", "future", "previous", "old", "outgoing", "incoming")


def read_appositions(sentence: Sentence, referents: Referents) -> Iterator[Clause]:
    if not any(is_title_word(token.word) for token in sentence.tokens):
        return
    reached = 0
    for index in range(len(sentence)):
        if index < reached:
            continue
        referents.pronouns.position = index
        found = _title_then_name(sentence, index, referents) or _name_then_title(sentence, index, referents)
        person = found and referents.resolve(found[0], Sort.PERSON)
        if (
            found
            and person
            and referents.may_be_person(person.text)
            and not found[1].title.casefold().startswith(_KNOWN_TO_BE_PAST)
        ):
            reached = max(found[0].end, found[1].end)
            # "Our new CTO, Ana, starts in July" does not say that she is one yet.
            ahead = found[1].new and any(token.time or token.word in UNREAL | {"will"} for token in sentence.tokens)
            if not ahead and (statements := list(statements_of_post(person.text, found[1], Aspect.STATE, referents))):
                yield Clause(statements, "present", Circumstances(), "apposition", index, reached, (person.text,))


def _title_then_name(sentence: Sentence, index: int, referents: Referents) -> tuple[Phrase, Post] | None:
    if sentence[index].word not in POSSESSIVES and "'s" not in (sentence[index + 1].word, sentence[index + 2].word):
        return None
    if sentence[index].word not in POSSESSIVES and sentence[index - 1].text[:1].isupper() and index:
        return None
    post = read_post(sentence, index, referents, known=True, before_name=True)
    if not post:
        return None
    comma = sentence[post.end].word == ","
    phrase = read_phrase(sentence, post.end + comma)
    closed = phrase is not None and (
        not comma or (sentence[phrase.end].kind == Kind.MARK and not _lists_more(sentence, phrase.end))
    )
    return (
        (phrase, post)
        if phrase and closed and phrase.proper and not (phrase.determiner or phrase.text.isupper())
        else None
    )


def _name_then_title(sentence: Sentence, index: int, referents: Referents) -> tuple[Phrase, Post] | None:
    starts_name = sentence[index].kind == Kind.LINK or sentence[index].text.istitle()
    if not starts_name or "," not in (sentence[index + i].word for i in (1, 2, 3)):
        return None
    phrase = read_phrase(sentence, index)
    if not phrase or not phrase.proper or phrase.determiner or sentence[phrase.end].word != ",":
        return None
    if sentence[index - 1].word in ("at", "of", "in", "from", "for") and not referents.is_someone(
        phrase.text, strictly=True
    ):
        return None  # "at Acme, the lead engineer…"
    post = read_post(sentence, phrase.end + 1, referents, known=True)
    closed = post is not None and post.holder is not None and sentence[post.end].kind == Kind.MARK
    return (phrase, post) if post and closed and not _lists_more(sentence, post.end) else None


def _lists_more(sentence: Sentence, index: int) -> bool:
    """ "My manager, Ana, and Raj" may be three people."""
    following = sentence[index + 1 + (sentence[index + 1].word == "and")]
    return (
        sentence[index].word == ","
        and (following.kind == Kind.LINK or following.text.istitle())
        and following.word != "i"
    )
