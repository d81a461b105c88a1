"""A dated step in an article that no cue names: "In 1927 he crossed to the Liberal Party".

An article words such steps in endless ways, so the kind of name and its preposition decide, and not the verb.
"""

from collections.abc import Iterator

from erstwhile_extractors.lexicon.words import word_set, words_in
from erstwhile_extractors.prose.constructions.embedded import subject_phrases_at
from erstwhile_extractors.prose.engine.post_meanings import statements_of_post
from erstwhile_extractors.prose.engine.posts import read_post
from erstwhile_extractors.prose.grammar.circumstances import Circumstances
from erstwhile_extractors.prose.grammar.phrases import read_phrase
from erstwhile_extractors.prose.grammar.syntax import Syntax
from erstwhile_extractors.prose.grammar.tokens import Sentence
from erstwhile_extractors.prose.names.descriptions import read_described
from erstwhile_extractors.prose.names.guards import GUARDS
from erstwhile_extractors.prose.names.name import Name
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.statements import Clause, ProseStatement
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_extractors.prose.vocabulary.lexicon import leads
from erstwhile_graph.predicates import EntityType

_PREPOSITIONS = word_set("as at by for in into to under with")
_OTHERWISE = word_set("""
    appeared appearing awarded beat beaten compared conceded credited criticised criticized debated defeated described
    died dismissed drew fired honored honoured invited known lectured left linked listed lost losing met nominated
    ranked rated recognised recognized referred regarded removed replaced resigned retired retiring sacked said scored
    scoring spoke stepped stood succeeded told travelled traveled visited voted won wrote
""")
_MOVING = word_set("came emigrated fled immigrated moved relocated retired returned")
_STUDYING = word_set("admitted educated enrolled matriculated read studied studying trained")
_WORKING = word_set(
    "accepted appointed assigned employed engaged hired recruited served taught transferred worked working"
)
_TAKING_ON = word_set("acquired claimed drafted engaged hired loaned poached recruited selected signed")
_SELLING = word_set("auctioned bequeathed ceded conveyed donated given granted passed resold sold transferred")
_BUYING = word_set("acquired bought inherited purchased")
_CONTESTS = word_set("championship championships cup division games league liga olympics series")
_PARTIES = word_set("party democrats liberals conservatives socialists greens republicans")


def read_life_events(sentence: Sentence, referents: Referents) -> Iterator[Clause]:
    """Yields a clause for each dated step of an article's subject."""
    times = [index for index, token in enumerate(sentence.tokens) if token.time and not token.may_be_a_life]
    if not times or not referents.portrait.tells_a_story:
        return
    for index in range(1, len(sentence)):
        if sentence[index].word in _PREPOSITIONS and (clause := _step(sentence, index, times, referents)):
            yield clause


def _step(sentence: Sentence, preposition: int, times: list[int], referents: Referents) -> Clause | None:
    start = preposition + 1
    post = read_post(sentence, start, referents, known=True) if sentence[preposition].word in ("as", "to") else None
    phrase = read_described(sentence, start) or read_phrase(sentence, start)
    if not post and not (phrase and phrase.proper):
        return None
    syntax = Syntax(sentence)
    verb = syntax.verb_above(preposition)
    if verb is None or not (frame := syntax.frame(verb)) or syntax.tense_of(frame.tensed) != "past":
        return None
    own = [index for index in times if syntax.verb_above(index) == verb] or frame.dated
    subjects = [referents.resolve(subject, EntityType.ANY) for subject in subject_phrases_at(syntax, frame.subject)]
    if len(own) != 1 or not (time := sentence[own[0]].time) or not any(name and name.is_page for name in subjects):
        return None
    page, word = referents.note.name, sentence[verb].word
    aspect = Aspect.STATE if time.until else Aspect.START
    if post:
        is_own = referents.portrait.is_person and word not in _OTHERWISE and not post.shared | post.former
        statements = list(statements_of_post(page, post, aspect, referents)) if is_own else []
    else:
        name = phrase and referents.resolve(phrase, EntityType.ANY)
        tie = _tie_of_a_person if referents.portrait.is_person else _tie_of_a_thing
        predicate = tie(word, sentence[preposition].word, name, referents) if name and not name.is_page else None
        statements = [ProseStatement(page, predicate, name.text, aspect)] if predicate and name else []
    end = post.end if post else phrase.end if phrase else start
    clause = Clause(statements, "past", Circumstances(times=(time,)), "dated step", start, end, found_by="parser")
    return clause if statements else None


def _tie_of_a_person(verb: str, preposition: str, name: Name, referents: Referents) -> str | None:
    def passes(guard: str) -> bool:
        return GUARDS[guard](name, referents)

    if preposition == "by":
        return ("member_of" if passes("club") else "works_at") if verb in _TAKING_ON and passes("body") else None
    if passes("geography") and not passes("club"):
        return "lives_in" if verb in _MOVING and preposition == "to" else None
    if verb in _OTHERWISE or preposition in ("as", "under"):
        return None
    if passes("school"):
        return "studied_at" if verb in _STUDYING else "works_at" if verb in _WORKING else None
    if passes("club"):
        is_a_contest = not _CONTESTS.isdisjoint(words_in(name.text))
        return "member_of" if preposition in ("to", "for", "with") and not is_a_contest else None
    if not _PARTIES.isdisjoint(words_in(name.text)):
        return "member_of" if preposition in ("to", "into", "for") else None
    return "works_at" if verb in _WORKING and preposition != "in" and passes("company") else None


def _tie_of_a_thing(verb: str, preposition: str, name: Name, referents: Referents) -> str | None:
    if (preposition == "to" and verb in _SELLING) or (preposition == "by" and verb in _BUYING):
        return None if GUARDS["site"](name, referents) and verb == "transferred" else "owned_by"
    if preposition == "to" and verb in _MOVING:
        return "located_in" if GUARDS["place"](name, referents) and GUARDS["site"](name, referents) else None
    is_officer = name.phrase is not None and leads(name.phrase.kind or name.text.split()[0])
    return "led_by" if preposition == "under" and is_officer else None
