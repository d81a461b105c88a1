"""Finds the earlier memories that a new one may update or repeat.

Likeness cannot tell an update from a sibling: "iOS 15" is closer to "Android 10" than to "iOS went up to 17". So the
likest are only offered to the caller, and a pair is kept for `recall` and `review` only with a sign of change.
"""

import re
from difflib import SequenceMatcher
from itertools import islice, takewhile
from typing import NamedTuple

from erstwhile.operations.memory.likeness import Embed, Likeness, cosines, embedding
from erstwhile_extractors.lexicon.words import word_set
from erstwhile_graph.memories import Memory, bare_name
from erstwhile_graph.queries.memories import Memories
from erstwhile_graph.queries.view import View
from erstwhile_graph.search.readable import wording_of
from erstwhile_graph.search.scoring import STOP_WORDS
from erstwhile_graph.search.terms import stem, terms_of

MOST_OFFERS = 3
_MOST_LOOKED_AT = 200  # since many of the likest may have ended
_LEAST_BY_MEANING, _LEAST_BY_WORDS = 0.18, 0.04
_OF_THE_BEST = 0.5  # the share of the best score that another offer needs
_SAME_MATTER = 0.36  # the cosine of two texts without the names that they share
_LONGEST = 1000  # characters that are searched for a sign of change
_WORD = re.compile(r"\w+(?:[-.:,/'’]\w+)*")
_CHANGE = re.compile(
    r"""(?ix)\b(?: now | nowadays | no\ longer | any\ ?more | instead | these\ days | as\ of | from\ (?:here|today)\ on
    | going\ forward | used\ to | actually | correction | was\ wrong | (?:took|taken|takes)\ over | (?:up|down|back)\ to
    | (?:chang|switch|mov|migrat|relocat|replac|renam|redefin|redesign|revis|revert|revers|correct|updat|upgrad
      |downgrad|rais|lower|increas|decreas|reduc|bump|upp|extend|shorten|shift|slipp|postpon|reschedul|cancell?|dropp
      |stopp|retir|resign|promot|transferr|reassign|deprecat|remov|abandon|lift|fix|repair|resolv)ed
    | (?:hand|pass)ed\ (?:over|to) | rebuilt | quit | (?:has|have)\ left | sold | became | gave\ up )\b"""
)
_ADDITION = re.compile(r"(?i)\b(?:also|as well|additionally|in addition|another|too\W*$)")
_NUMBERS = word_set("one two three four five six seven eight nine ten eleven twelve twenty thirty hundred")


class Updates(NamedTuple):
    """What a new memory may replace."""

    offered: tuple[str, ...] = ()  # ids, the likeliest first
    likely: tuple[str, ...] = ()  # those of them with a sign of change
    by_meaning: bool = False


def updates_by(view: View, new: Memory) -> Updates:
    """Compares a memory that is not indexed yet with the current ones of a view."""
    embed = embedding()
    ranked = Likeness(Memories(view), embed).to_memory(wording_of(f"{bare_name(new.entity)}\n\n", new.text))
    alike = takewhile(lambda pair: pair[0] >= (_LEAST_BY_MEANING if embed else _LEAST_BY_WORDS), ranked)
    current = ((score, held.memory) for score, held in islice(alike, _MOST_LOOKED_AT) if held.is_open_ended)
    best = list(islice(current, MOST_OFFERS + len(new.supersedes)))
    close = [old for score, old in best if score >= _OF_THE_BEST * best[0][0] and old.id not in new.supersedes]
    likely = [] if new.supersedes else [old.id for old in close[:1] if _shows_a_change(old, new, embed)]
    return Updates(tuple(old.id for old in close[:MOST_OFFERS]), tuple(likely), embed is not None)


def _shows_a_change(old: Memory, new: Memory, embed: Embed | None) -> bool:
    # An event stays true, and the resolver has judged two exact statements.
    if old.kind == "event" or (old.subject and new.subject) or _ADDITION.search(new.text) or _are_apart(old, new):
        return False
    before, after = (_WORD.findall(memory.text[:_LONGEST]) for memory in (old, new))
    if new.kind != "event" and _differ_in_one_value(before, after):
        return True
    signs = [{sign.casefold() for sign in _CHANGE.findall(" ".join(words))} for words in (before, after)]
    if signs[1] <= signs[0] or _differ_in_subject(before, after):
        return False
    # That both name Ana does not put "Ana moved to Leeds" on the same matter as "Ana likes tea".
    names = {word for word in {*before} & {*after} if word.istitle()} | {*_WORD.findall(f"{old.entity} {new.entity}")}
    one, other = (" ".join(word for word in words if word not in names) for words in (before, after))
    if embed:
        return cosines([embed(one)], embed(other))[0] >= _SAME_MATTER
    return len({*_telling(one)} & {*_telling(other)}) >= 2


def _are_apart(old: Memory, new: Memory) -> bool:
    """Whether each is about an entity that the other does not name."""
    names = [set(terms_of(bare_name(memory.entity))) for memory in (old, new)]
    said = [set(terms_of(f"{memory.entity} {memory.text}")) for memory in (old, new)]
    return not (names[0] <= said[1] or names[1] <= said[0])


def _differ_in_one_value(before: list[str], after: list[str]) -> bool:
    """Whether one number or name took another's place. Among the first words it would be the subject."""
    edits = SequenceMatcher(None, list(map(str.casefold, before)), list(map(str.casefold, after))).get_opcodes()
    match [edit for edit in edits if edit[0] != "equal"]:
        case [("replace", start, end, new_start, new_end)]:
            values = (*before[start:end], *after[new_start:new_end])
            return start >= 2 and all(w[0].isupper() or w in _NUMBERS or re.search(r"\d", w) for w in values)
    return False


def _differ_in_subject(before: list[str], after: list[str]) -> bool:
    """Whether they start as "Ana lives in" and "Raj now lives in" do."""
    one, other = (_telling(_CHANGE.sub("", " ".join(words))) for words in (before, after))
    return one[1:2] == other[1:2] and not set(one[:1]) <= set(other)


def _telling(text: str) -> list[str]:
    return [stem(word) for word in _WORD.findall(text.casefold()) if word not in STOP_WORDS]
