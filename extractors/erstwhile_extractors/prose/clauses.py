"""Reads the clause that starts at a given word: a subject, a verb that is a cue, and what the cue takes."""

from collections.abc import Iterator
from dataclasses import dataclass

from erstwhile_extractors.prose.attributes import read_attribute_clause
from erstwhile_extractors.prose.circumstances import Circumstances, read_auxiliaries
from erstwhile_extractors.prose.cues import Aspect
from erstwhile_extractors.prose.guards import GUARDS
from erstwhile_extractors.prose.matching import Match, Matcher, passes, predicate_of, sort_of
from erstwhile_extractors.prose.meanings import statements_of
from erstwhile_extractors.prose.patterns import BY_VERB, Form, Pattern, after_be
from erstwhile_extractors.prose.phrases import Phrase, starts_verb
from erstwhile_extractors.prose.referents import Name, Referents
from erstwhile_extractors.prose.statements import Clause, Tense
from erstwhile_extractors.prose.subjects import release_in, subject_phrases
from erstwhile_extractors.prose.tails import read_tail
from erstwhile_extractors.prose.tokens import Kind, Sentence
from erstwhile_extractors.words import FUNCTION_WORDS, is_group, word_set
from erstwhile_graph.names import ME, WE
from erstwhile_graph.predicates import Sort

_LONGEST_SUBJECT = 14
_NOT_IN_A_SUBJECT = FUNCTION_WORDS - word_set(
    "and at both for from he her his i it its my of on our she the their they this we will may"
)
_PARTICIPLES = word_set("led run built written made held taken sold bought shut laid let brought put rewritten done")
_STANDS_WITHOUT_BE = word_set("due part member back")
# In the past tense these still tell how things stood, and not what happened.
_NO_EVENT = word_set("active inactive live blocked dormant obsolete unmaintained complete")


@dataclass(frozen=True, slots=True)
class _Verb:
    pattern: Pattern
    tense: Tense
    aspect: Aspect
    rest: int  # where the words after it begin
    bare: bool = False  # the base form with no auxiliary, which needs a plural subject
    elided: bool = False


class ClauseReader:
    def __init__(self, sentence: Sentence, referents: Referents) -> None:
        self.sentence, self.referents = sentence, referents
        self.matcher = Matcher(sentence, referents)

    def read(self, start: int, leading: Circumstances, carried: tuple[str, ...] | None) -> Clause | None:
        """`carried` is the subject of the clause before: None at the start of a statement, empty if it is unknown."""
        sentence = self.sentence
        for gap in range(start, min(len(sentence), start + _LONGEST_SUBJECT)):
            if (
                gap > start
                and sentence[gap - 1].kind in (Kind.BLANK, Kind.QUOTE)
                or sentence[gap].word in (";", ":", "-")
            ):
                break
            if (
                gap > start
                and sentence[gap - 1].word in _NOT_IN_A_SUBJECT
                and "," not in (t.word for t in sentence.tokens[start:gap])
            ):
                if not sentence[gap - 1].text[0].isupper() or gap == 1:
                    break
            head, circumstances = read_auxiliaries(sentence, gap, leading)
            clauses = (
                self._try(verb, start, gap, circumstances, carried)
                for verb in self._verbs(head, circumstances, gap > start)
            )
            ranked = [(clause, rank) for clause, rank in filter(None, clauses)]
            if ranked:
                return max(ranked, key=lambda pair: pair[1])[0]
            if gap > start and (clause := read_attribute_clause(self.matcher, start, gap, head, circumstances)):
                return clause
        return None

    def _verbs(self, head: int, flags: Circumstances, has_subject: bool) -> Iterator[_Verb]:
        token, word = self.sentence[head], self.sentence[head].word
        if token.text[:1].isupper() and has_subject and not flags.tense:
            return  # "Bug Reports To Triage"
        emphasised = bool(flags.flags & {"formerly", "now", "no_longer", "still"})
        for pattern, form in BY_VERB.get(word, ()):
            tense = _active_tense(form, flags, pattern.cue.aspect)
            # "Found" and "build" alone are other verbs than the "founded" and "built" of a maker.
            if tense and (pattern.cue.predicate != "created_by" or form == Form.PAST):
                bare = form in (Form.BASE, Form.ING) and not flags.tense and not emphasised
                elided = form == Form.ING and not flags.tense
                yield _Verb(pattern, tense, pattern.cue.aspect, head + 1, bare=bare, elided=elided)
        participle = word.endswith("ed") or word in _PARTICIPLES
        for pattern in after_be(word):
            if "be" in flags or self._stands_without_be(pattern, head, flags, has_subject, participle, emphasised):
                yield _passive(pattern, head, flags, participle and word not in _NO_EVENT)

    def _stands_without_be(
        self, pattern: Pattern, head: int, flags: Circumstances, has_subject: bool, participle: bool, emphasised: bool
    ) -> bool:
        name, word = pattern.cue.predicate, self.sentence[head].word
        if flags.tense:  # "has shipped"
            return "perfect" in flags and participle and name in ("status", "version", "part_of", "@renamed")
        if name == "status":  # a bare "Done" in a list is seldom about the page
            dated = self.referents.in_dated_entry or self.sentence[head + 1].time is not None
            return participle or emphasised if has_subject else dated or self.referents.topic_is_labelled
        if name == "role" and not isinstance(pattern.steps[0], frozenset):  # "Staff Engineer at Acme", on her page
            topic = self.referents.topic
            return (
                not has_subject
                and not participle
                and topic not in (None, ME)
                and self.referents.is_someone(topic or "")
            )
        return participle or emphasised or word in _STANDS_WITHOUT_BE

    def _try(
        self, verb: _Verb, start: int, gap: int, circumstances: Circumstances, carried: tuple[str, ...] | None
    ) -> tuple[Clause, tuple[int, int]] | None:
        pattern, predicate = verb.pattern, predicate_of(verb.pattern)
        if gap > start and self.sentence[gap - 1].word in ("the", "and", "of", "for", "my", "our"):
            return None
        match = self.matcher.match(pattern.steps, predicate, Match(verb.rest, circumstances))
        if not match or (verb.elided and (gap > start or match.post) and starts_verb(self.sentence, match.end)):
            return None
        length = match.end
        match = self._with_doers(match, verb, start, gap, carried)
        match = match and self._with_unsaid_subject(match, pattern)
        match = match and read_tail(self.matcher, match, predicate, happened=verb.tense in ("past", "perfect"))
        if not match or not (statements := statements_of(pattern.cue, verb.aspect, match, self.referents)):
            return None
        doers = tuple(name.text for name in match.names.get(pattern.doer.name, ()))
        inferred = any(name.is_inferred for name in match.names.get("S", ()))
        flags = match.circumstances.flagged("now") if match.post and match.post.new else match.circumstances
        clause = Clause(statements, verb.tense, flags, pattern.rule, start, match.end, doers, inferred)
        return clause, (length, -pattern.rank)

    def _with_doers(
        self, match: Match, verb: _Verb, start: int, gap: int, carried: tuple[str, ...] | None
    ) -> Match | None:
        slot, referents = verb.pattern.doer, self.referents
        sort = Sort.ANY if slot.name == "_" else sort_of(slot, predicate_of(verb.pattern))
        if slot.name == "RELEASE":
            if not (release := release_in(self.sentence, start, gap)):
                return None
            gap, match = release[0], match.filled("O", [Name(release[1])], match.end)
        if gap == start:
            continues = not verb.elided and carried and carried[0] in (ME, WE)
            if verb.bare and not (verb.elided and match.circumstances.times) and not continues:
                return None  # an instruction
            if slot.name == "_":
                return match if verb.tense in ("past", "perfect") else None
            names = self._unsaid(sort, carried)
        else:
            phrases = subject_phrases(self.sentence, start, gap)
            if not phrases or (verb.bare and not (match.circumstances.times if verb.elided else _is_plural(phrases))):
                return None
            names = [referents.resolve(phrase, sort) for phrase in phrases]
            if slot.name == "PAIR" and phrases[0].pronoun == "they":
                names = [Name(name) for name in referents.pronouns.they()]
            if slot.name == "_":
                agent = names[0] and (GUARDS["maker"](names[0], referents) or phrases[0].pronoun in ("we", "they"))
                acted = verb.tense != "present" or verb.aspect == Aspect.STATE
                return (
                    match.filled("_", [n for n in names if n], match.end)
                    if acted and (agent or phrases[0].pronoun == "we")
                    else None
                )
        found = [name for name in names if name and passes(name, slot, referents)]
        if not found or len(found) < len(names) or (slot.guard == "renamed" and "now" not in match.circumstances):
            return None
        if slot.name == "PAIR":
            return (
                match.filled("S", found[:1], match.end).filled("O", found[1:], match.end) if len(found) == 2 else None
            )
        return match.filled("S" if slot.name == "RELEASE" else slot.name, found, match.end)

    def _unsaid(self, sort: Sort, carried: tuple[str, ...] | None) -> list[Name | None]:
        if carried is None:
            return [self.referents.unsaid(sort)]
        if sort == Sort.PERSON:
            return [Name(name) if self.referents.may_be_person(name) else None for name in carried]
        return [None if sort == Sort.THING and name == ME else Name(name) for name in carried]

    def _with_unsaid_subject(self, match: Match, pattern: Pattern) -> Match | None:
        if "S" in match.names:
            return match
        # "Raj took over" is about the thing under discussion, unless words follow that were not understood.
        following = self.sentence[match.end]
        whole = following.kind in (Kind.MARK, Kind.TIME) or following.word in ("in", "and", "again", "after")
        subject = self.referents.pronouns.it() if whole else None
        return match.filled("S", [Name(subject)], match.end) if subject else None


def _is_plural(phrases: list[Phrase]) -> bool:
    first = phrases[0]
    return (
        len(phrases) > 1
        or first.pronoun in ("i", "we", "they")
        or is_group(first.text)
        or (first.proper and first.text.endswith("s") and " " in first.text)
    )


def _active_tense(form: Form, flags: Circumstances, aspect: Aspect) -> Tense | None:
    """None where the verb's form does not go with its auxiliaries."""
    tense: Tense = "perfect" if "perfect" in flags and flags.tense == "present" else flags.tense or "present"
    if "phased" in flags:
        return tense if form in (Form.BASE, Form.ING) else None
    if form == Form.ING:
        if flags.tense and "be" not in flags:
            return None
        if aspect == Aspect.STATE or tense == "future":
            return tense
        return "under_way" if tense == "present" and aspect != Aspect.LASTING else None
    if "be" in flags:
        return None
    if "perfect" in flags:
        return tense if form != Form.THIRD else None
    if flags.tense:
        return tense if form == Form.BASE or flags.tense == "future" and form == Form.PAST else None
    return "past" if form == Form.PAST else "present"


def _passive(pattern: Pattern, head: int, flags: Circumstances, is_event: bool) -> _Verb:
    aspect = pattern.cue.aspect
    tense: Tense = "perfect" if "perfect" in flags and flags.tense == "present" else flags.tense or "present"
    if "under_way" in flags and aspect != Aspect.STATE:
        tense = "under_way"
    elif aspect == Aspect.STATE and "became" in flags:
        aspect = Aspect.START  # "got married to"
    elif aspect in (Aspect.START, Aspect.END) and not flags.tense and is_event:
        tense = "past"  # "handed to Ana"
    elif aspect == Aspect.START and (tense == "present" or not is_event):
        aspect = Aspect.STATE  # "is assigned to Ana"
    return _Verb(pattern, tense, aspect, head, elided="be" not in flags)
