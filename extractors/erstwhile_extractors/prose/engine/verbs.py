"""Which cues the word after a subject can be, and in what tense."""

from collections.abc import Iterator
from dataclasses import dataclass

from erstwhile_extractors.lexicon.words import word_set
from erstwhile_extractors.prose.grammar.circumstances import Circumstances
from erstwhile_extractors.prose.grammar.tokens import Sentence
from erstwhile_extractors.prose.names.referents import Referents
from erstwhile_extractors.prose.statements import Tense, tense_of
from erstwhile_extractors.prose.vocabulary.cues import Aspect
from erstwhile_extractors.prose.vocabulary.inflections import VerbForm
from erstwhile_extractors.prose.vocabulary.patterns import Pattern, Slot
from erstwhile_graph.names import ME

_IRREGULAR_PARTICIPLES = word_set("""
    bought brought built chosen done given held kept known laid led let made put rewritten run sent shut sold taken
    written
""")
_ONLY_PARTICIPLES = word_set("grown rewritten written")
_STANDS_WITHOUT_BE = word_set("due part member back")
# In the past tense these still tell how things stood, and not what happened.
_NO_EVENT = word_set("active inactive live blocked dormant obsolete unmaintained complete")
# With one of these, a fragment is a statement: "now using Helix".
_ASSERTIVE = frozenset({"formerly", "now", "no_longer", "still"})


@dataclass(frozen=True, slots=True)
class Verb:
    """One reading of a word as the verb of a cue."""

    pattern: Pattern
    tense: Tense
    aspect: Aspect
    rest: int  # where the words after it begin
    bare: bool = False  # "use" or "using" with no auxiliary, which is as likely an order or a noun
    elided: bool = False  # its "is" was left out
    third_person: bool = False


def verbs_at(
    sentence: Sentence, head: int, flags: Circumstances, has_subject: bool, referents: Referents
) -> Iterator[Verb]:
    """Yields each reading of the word at `head` that goes with its auxiliaries."""
    word = sentence[head].word
    if sentence[head].text[:1].isupper() and has_subject and not flags.tense:
        return  # "Bug Reports To Triage"
    for pattern, form in referents.grammar.by_verb.get(word, ()):
        tense = _active_tense(form, flags, pattern.cue.aspect)
        if word in _ONLY_PARTICIPLES and not flags.tense:
            continue  # "written in Go" is no active verb
        # "Found" and "build" alone are other verbs than the "founded" and "built" of a maker.
        if tense and (pattern.cue.predicate != "created_by" or form == VerbForm.PAST):
            bare = form in (VerbForm.BASE, VerbForm.ING) and not flags.tense and not flags.flags & _ASSERTIVE
            elided = form == VerbForm.ING and not flags.tense
            yield Verb(pattern, tense, pattern.cue.aspect, head + 1, bare, elided, third_person=form == VerbForm.THIRD)
    for pattern in referents.grammar.after_be(word):
        if "be" in flags or _stands_without_be(pattern, sentence, head, flags, has_subject, referents):
            yield _passive(pattern, head, flags, is_event=is_participle(word) and word not in _NO_EVENT)


def literal_verbs_at(sentence: Sentence, index: int, referents: Referents) -> Iterator[Verb]:
    """Yields the vault's own word-for-word cues that start at `index`."""
    for pattern in referents.grammar.literal.get(sentence[index].word, ()):
        aspect = pattern.cue.aspect
        yield Verb(pattern, "present" if aspect == Aspect.STATE else "past", aspect, index + 1)


def is_participle(word: str) -> bool:
    """Whether a word looks like a past participle."""
    return word.endswith("ed") or word in _IRREGULAR_PARTICIPLES


def _stands_without_be(
    pattern: Pattern, sentence: Sentence, head: int, flags: Circumstances, has_subject: bool, referents: Referents
) -> bool:
    name, word = pattern.cue.predicate, sentence[head].word
    participle, assertive = is_participle(word), bool(flags.flags & _ASSERTIVE)
    if flags.tense:  # "has shipped"
        return "perfect" in flags and participle and name in ("status", "version", "part_of", "@renamed")
    if name == "status" and not has_subject:  # a bare "Done" in a list is seldom about the page
        is_placed = referents.in_dated_entry or referents.topic_is_labelled or sentence[head + 1].time is not None
        return is_placed and sentence[head + 1].word != "and"
    if name == "role" and isinstance(pattern.steps[0], Slot):  # "Staff Engineer at Acme", on her page
        topic = referents.topic
        is_sure = referents.topic_is_sure or topic == referents.note.name
        is_persons = topic is not None and topic != ME and referents.people.is_someone(topic, strictly=not is_sure)
        return not (has_subject or participle) and is_persons
    return participle or assertive or (word in _STANDS_WITHOUT_BE and name != "status")


def _active_tense(form: VerbForm, flags: Circumstances, aspect: Aspect) -> Tense | None:
    """None where the verb's form does not go with its auxiliaries."""
    tense = tense_of(flags)
    if "performed" in flags:
        return "perfect" if form == VerbForm.BASE and aspect != Aspect.STATE else None
    if "phased" in flags:
        return tense if form in (VerbForm.BASE, VerbForm.ING) else None
    if form == VerbForm.ING:
        if flags.tense and "be" not in flags:
            return None
        if aspect == Aspect.STATE or tense == "future":
            return tense
        return "under_way" if tense == "present" and aspect != Aspect.LASTING else None
    if "be" in flags:
        return None
    if "perfect" in flags:
        return tense if form != VerbForm.THIRD else None
    if flags.tense:
        return tense if form == VerbForm.BASE or (flags.tense == "future" and form == VerbForm.PAST) else None
    return "past" if form == VerbForm.PAST else "present"


def _passive(pattern: Pattern, head: int, flags: Circumstances, is_event: bool) -> Verb:
    aspect, tense = pattern.cue.aspect, tense_of(flags)
    if "under_way" in flags and aspect != Aspect.STATE:
        tense = "under_way"
    elif aspect == Aspect.STATE and ("became" in flags or (pattern.doer.name == "PAIR" and tense == "past")):
        aspect = Aspect.START  # "got married to"
    elif aspect in (Aspect.START, Aspect.END) and not flags.tense and is_event:
        tense = "past"  # "handed to Ana"
    elif aspect == Aspect.START and (tense == "present" or not is_event):
        aspect = Aspect.STATE  # "is assigned to Ana"
    return Verb(pattern, tense, aspect, head, elided="be" not in flags)
