"""Looks at a sentence as a whole: could it hold a fact, and is it told as true?"""

from erstwhile_extractors.lexicon.states import mentions_state
from erstwhile_extractors.lexicon.words import HEDGES, word_set
from erstwhile_extractors.note.sections import Mood, mood_of
from erstwhile_extractors.prose.engine.attributes import CHANGES
from erstwhile_extractors.prose.grammar.tokens import Kind, Sentence, Token
from erstwhile_extractors.prose.vocabulary.lexicon import DOUBT, is_title_word
from erstwhile_extractors.prose.vocabulary.patterns import Grammar
from erstwhile_extractors.prose.vocabulary.technologies import is_technology

COPULAS = word_set("is are am was were be been 's remains stays now formerly previously back")
_SUBJECT_WORDS = word_set("i we he she they it you the there should will")
_RETRACTING = word_set("unconfirmed unverified tbc rumor rumour not is was")
_BESIDE_A_NAME = COPULAS | word_set("at by did does doing from has")
_LONGEST_SENTENCE = 150


def has_cue(sentence: Sentence, grammar: Grammar) -> bool:
    """Whether a sentence could state a fact. This quick look spares most sentences the rules and the tagger."""
    words = {token.word for token in (*sentence.tokens, *sentence.bracketed)}
    if not (words.isdisjoint(grammar.cue_words) and words.isdisjoint(CHANGES)) or any(map(is_title_word, words)):
        return True
    if any(is_technology(token.text) for token in sentence.tokens if token.kind != Kind.MARK):
        return True
    later = (token for token in sentence.tokens[1:] if token.kind != Kind.MARK)
    has_name = any(t.kind != Kind.WORD or not (t.text.isalpha() and t.text.islower()) for t in later)
    if has_name and (sentence.asides or not words.isdisjoint(_BESIDE_A_NAME)):
        return True
    return mentions_state(" ".join(token.word for token in sentence.tokens))


def mood_of_label(sentence: Sentence) -> Mood:
    """The mood that the words before a sentence's first colon set."""
    end = next((index for index in range(len(sentence)) if sentence[index].word == ":"), 0)
    return mood_of(sentence.words(0, end))


def told_as_true(sentence: Sentence) -> int:
    """How many of a sentence's first words are free of doubt. A hedge in a later clause spares those before."""
    tokens, text = sentence.tokens, " ".join(token.word for token in (*sentence.tokens, *sentence.bracketed))
    aside_words = [token.word for token in sentence.bracketed if not token.text.istitle()]
    is_doubted_aside = "?" in aside_words or not HEDGES.isdisjoint(aside_words)
    if sentence.is_question or len(tokens) > _LONGEST_SENTENCE or is_doubted_aside:
        return 0
    hedges = [i for i, token in enumerate(tokens) if token.word in HEDGES]
    hedges = [i for i in hedges if sentence[i - 1].kind == Kind.MARK or not tokens[i].text.istitle()]
    hedges += [text.count(" ", 0, doubt.start()) for doubt in DOUBT.finditer(text)]
    if not hedges:
        return len(tokens)
    first = min(hedges)
    joints = [i for i in range(min(first, len(tokens))) if _joins_before(tokens, i, first)]
    if not joints or first >= len(tokens) or tokens[first].word in _RETRACTING:
        return 0
    joint, following = tokens[joints[-1]], tokens[joints[-1] + 1]
    return joints[-1] if joint.word == ";" or following.word in _SUBJECT_WORDS or following.word.endswith("ly") else 0


def _joins_before(tokens: list[Token], index: int, hedge: int) -> bool:
    """Right before the hedge, only an "and" with a verb to follow does: "and reportedly hates slides"."""
    if index + 1 == hedge:
        return tokens[index].word == "and" and hedge + 2 < len(tokens) and tokens[hedge + 1].text.islower()
    return tokens[index].word in ("so", "and", "because", ";")
