"""Asks a sentence's dependency tree who does a verb, and whether the sentence asserts it."""

import re
from dataclasses import dataclass

from erstwhile_extractors.lexicon.words import word_set
from erstwhile_extractors.prose.grammar.circumstances import SimpleTense
from erstwhile_extractors.prose.grammar.tokens import Sentence
from erstwhile_extractors.prose.vocabulary.lexicon import REPORTING

_SUBJECTS = ("nsubj", "nsubjpass")
_RELATIVES = ("who", "which", "that")
# "Went on to found Acme" says that it was founded; "hoped to found" does not.
_CARRY_OUT = word_set("""
    began begun came chose continued decided elected helped left managed moved opted recruited relocated returned
    started voted went
""")
_SPEND_TIME = word_set("began continued continues ended enjoyed kept spent started")
_TELLS = REPORTING | word_set("announce announcing know report say share")
# "Discussed using Redis" does not say that it is used.
_WEIGHING = re.compile(r"avoid|consider|debat|discuss|evaluat|explor|investigat|propos|recommend|suggest|test|tri|try")
_DENYING = word_set("almost hardly nearly neither never no nobody none rarely seldom sometimes")
_TRUE_AFTER = word_set("after although as because since though whereas while")
_TRUE_IN_THE_PAST = word_set("before until when where")
_WITH_A_GERUND = word_set("after before by on since upon while")


@dataclass(frozen=True, slots=True)
class Frame:
    """The subject, the tense and the dates that the tree gives a verb, as indexes of tokens."""

    subject: int  # the head of its noun phrase
    tensed: int  # the verb whose tense it shares
    dated: tuple[int, ...]  # phrases of time that stand before it and bear on it
    describes: bool = False  # a participle after a noun: "a tool written in Go"


class Syntax:
    """Answers questions about one sentence's dependency tree."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.heads, self.roles = sentence.tree()

    def children(self, node: int, *roles: str) -> list[int]:
        below = (i for i, head in enumerate(self.heads) if head == node and i != node)
        return [i for i in below if not roles or self.roles[i] in roles]

    def frame(self, verb: int) -> Frame | None:
        """A verb's frame, or None unless the verb is asserted of a subject that can be found."""
        if not self._is_asserted(verb):
            return None
        dates = tuple(i for i in self.children(verb) if i < verb and self.sentence[i].time)
        role, head = self.roles[verb], self.heads[verb]
        if subjects := self.children(verb, *_SUBJECTS):
            is_relative = self.sentence[subjects[-1]].word in _RELATIVES
            if is_relative and role != "relcl":
                return None
            subject = self._described_by(head) if is_relative else subjects[-1]
            return Frame(subject, verb, dates or self._shared_dates(verb))
        if role == "acl":
            if self._is_means(verb) and (doing := self.verb_above(head)) is not None:
                return self._inherited(doing, verb, dates)
            return Frame(self._described_by(head), verb, dates, describes=True)
        if role == "pcomp":
            return self._inherited(self.heads[head], verb, dates)
        return self._inherited(head, verb, dates) if role in ("conj", "advcl", "xcomp", "dep") else None

    def conjuncts(self, node: int) -> list[int] | None:
        """A node and those joined to it by "and". None for "A or B"."""
        found = [node]
        for member in found:
            if any(self.sentence[i].word in ("or", "nor") for i in self.children(member, "cc")):
                return None
            found += self.children(member, "conj")
        return found

    def tense_of(self, verb: int) -> SimpleTense:
        auxiliaries = self._auxiliaries(verb)
        if "will" in auxiliaries:
            return "future"
        if self.roles[verb] == "acl":  # that of the "is" in "Atlas is a tool owned by Ana"
            noun = self.heads[verb]
            above = self.verb_above(noun)
            return self.tense_of(above) if above is not None and self.roles[noun] == "attr" else "present"
        if self.roles[verb] == "conj" and self.sentence.tag(verb) == "VBN" and not auxiliaries:
            return self.tense_of(self.heads[verb])  # "are set and rotated"
        was = auxiliaries & {"was", "were", "had", "did"} or self.sentence.tag(verb) == "VBD"
        return "past" if was or (self.sentence.tag(verb) == "VBN" and not auxiliaries) else "present"

    def is_order(self, verb: int) -> bool:
        while self.roles[verb] in ("conj", "xcomp", "advcl") and not self.children(verb, "mark", *_SUBJECTS):
            verb = self.heads[verb]
        is_bare = self.roles[verb] == "ROOT" and not self.children(verb, "aux", "neg", *_SUBJECTS)
        return is_bare and self.sentence.tag(verb) in ("VB", "VBP")

    def is_passive(self, verb: int) -> bool:
        while self.roles[verb] == "conj" and not self._words(verb, "agent", "auxpass"):
            verb = self.heads[verb]
        return bool(self.children(verb, "agent", "auxpass")) or self.roles[verb] in ("acl", "advcl")

    def start_of_phrase(self, node: int) -> int:
        before = [i for i in self.children(node) if i < node and self.roles[i] not in ("punct", "npadvmod", "advmod")]
        return min(map(self.start_of_phrase, before), default=node)

    def _inherited(self, governor: int, verb: int, dates: tuple[int, ...]) -> Frame | None:
        if governor == verb or not (outer := self.frame(governor)):
            return None
        has_tense = self.sentence.tag(verb) in ("VBD", "VBZ", "VBP") or self._auxiliaries(verb)
        shares_dates = self.roles[verb] in ("conj", "xcomp") or "to" in self._words(verb, "aux")
        tensed = verb if has_tense and not outer.describes else outer.tensed
        return Frame(outer.subject, tensed, dates or (outer.dated if shares_dates else ()), outer.describes)

    def _shared_dates(self, verb: int) -> tuple[int, ...]:
        """ "In 1897 the colony was founded and Otto married Helene"."""
        first = self.heads[verb]
        opens = self.roles[verb] == "conj" and self.sentence[0].time and self.heads[0] == first
        return (0,) if opens and not any(token.time for token in self.sentence.tokens[1:verb]) else ()

    def _described_by(self, noun: int) -> int:
        """In "Atlas is a tool that runs on X", what is said of the tool is said of Atlas."""
        if self.roles[noun] == "appos" and self.sentence[noun].text.islower():
            return self.heads[noun]
        if self.roles[noun] == "attr" and self.sentence[noun].text.islower():
            outer = self.frame(self.heads[noun])
            return outer.subject if outer else noun
        return noun

    def _is_means(self, verb: int) -> bool:
        """ "Built the site using Hugo" tells how it was done, whichever word the parser hangs it on."""
        noun = self.heads[verb]
        return self.sentence[verb].word == "using" and self.roles[noun] == "dobj"

    def verb_above(self, node: int) -> int | None:
        while self.heads[node] != node:
            node = self.heads[node]
            if self.sentence.tag(node).startswith("VB"):
                return node
        return None

    def _words(self, node: int, *roles: str) -> set[str]:
        return {self.sentence[i].word for i in self.children(node, *roles)}

    def _auxiliaries(self, verb: int) -> set[str]:
        return self._words(verb, "aux", "auxpass") - {"to", "being", "having"}

    def _is_asserted(self, verb: int) -> bool:
        sentence, role, head = self.sentence, self.roles[verb], self.heads[verb]
        modals = (i for i in self.children(verb, "aux") if sentence.tag(i) == "MD" and sentence[i].word != "will")
        if any(modals) or self._is_denied(verb) or not self._is_marked_as_true(verb):
            return False
        if sentence[verb].word.endswith("ing") and _WEIGHING.match(sentence[verb - 1].word):
            return False
        is_infinitive = "to" in self._words(verb, "aux")
        if role == "ROOT":
            return not is_infinitive
        if role in ("acl", "relcl"):
            return not is_infinitive and self._is_in_the_open(head)
        if role == "ccomp":
            return sentence[head].word in _TELLS and not self._is_denied(head) and not is_infinitive
        if role == "pcomp":
            return sentence[head].word in _WITH_A_GERUND and self._is_asserted(self.heads[head])
        if role == "xcomp" or is_infinitive:
            governors = _CARRY_OUT if is_infinitive else _SPEND_TIME
            return (sentence[head].word in governors or sentence[verb].word == "using") and self._is_asserted(head)
        return role in ("conj", "advcl", "dep") and self._is_asserted(head)

    def _is_denied(self, verb: int) -> bool:
        subjects = self.children(verb, *_SUBJECTS)
        around = self._words(verb, "advmod", *_SUBJECTS).union(*(self._words(subject, "det") for subject in subjects))
        return bool(self.children(verb, "neg")) or not _DENYING.isdisjoint(around)

    def _is_marked_as_true(self, verb: int) -> bool:
        adverbs = self._words(verb, "advmod") & {"when", "whenever", "where", "how", "once"}
        openers = self._words(verb, "mark") | adverbs
        allowed = _TRUE_AFTER | ({"that"} if self.roles[verb] == "ccomp" else set())
        is_past = self.sentence.tag(verb) == "VBD" or self._auxiliaries(verb) & {"was", "were"}
        is_place = self.roles[verb] == "relcl" and openers == {"where"}
        return openers <= allowed | (_TRUE_IN_THE_PAST if is_past else set()) or is_place

    def _is_in_the_open(self, noun: int) -> bool:
        """What describes a noun is taken for granted, unless the noun belongs to a wish or an order."""
        verb = self.verb_above(noun)
        is_told = verb is None or (self._is_asserted(verb) and self.sentence.tag(verb) != "VB")
        return is_told or self.roles[noun] in _SUBJECTS
