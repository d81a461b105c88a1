"""`ask`: the facts that answer a question, the few passages that bear on it, and any doubt."""

import math
import re
from dataclasses import dataclass

from erstwhile.core.arguments import Time, read_text
from erstwhile.core.context import Context
from erstwhile.operations.ask import text
from erstwhile.operations.ask.events import dated_by_event
from erstwhile.operations.ask.quotes import Quoter
from erstwhile.operations.index import read_prose_about
from erstwhile.operations.search.search import judged_at, models_for, prepare_models, read_question
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.markdown_text import shortened
from erstwhile_graph.queries.doubt import with_doubt
from erstwhile_graph.queries.matching import Meaning
from erstwhile_graph.queries.matter import slots_asked
from erstwhile_graph.queries.search import Ranked, Search
from erstwhile_graph.records import Answer, Fact, Source
from erstwhile_graph.resolve.results import Window
from erstwhile_graph.search.scoring import Scorer
from erstwhile_graph.search.terms import stem, written_words
from erstwhile_graph.store.block_lookup import Narrowing
from erstwhile_graph.times import MIN_INSTANT, Instant, datetime_of, start_of

_BUDGET, _SMALLEST_BUDGET, _LARGEST_BUDGET = 500, 30, 5000  # tokens, of 4 characters
_PASSAGES, _RERANKED = 12, 20  # to choose from, and to choose those from
_LEAST_CHANCE = 1 / 3300  # of holding the answer, that a character must add. A larger budget lowers it.
_IRRELEVANT, _WEAK = -10.0, -7.0  # by the reranker
_FEW_WORDS, _MOST_WORDS = 0.18, 0.6  # of the question's
_CAPITALISED = re.compile(r"(?<=\s)[A-Z][\w-]*(?: [A-Z][\w-]*)*")


def ask(
    ctx: Context,
    question: str,
    as_of: Time | None = None,
    known_at: Time | None = None,
    *,
    scope: str | None = None,
    budget_tokens: int | None = None,
) -> Answer:
    """Answers a question in your own words, from the facts and the passages that bear on it. It needs no LLM."""
    words, budget = read_text("question", question), _BUDGET if budget_tokens is None else budget_tokens
    if not isinstance(budget, int | float) or not budget >= _SMALLEST_BUDGET:
        raise InvalidArgumentError(f"`budget_tokens` is below {_SMALLEST_BUDGET}.", "Raise it, or leave it out.")
    asked, opening = read_question(ctx, words, as_of or known_at), list[str]()
    read_prose_about(ctx, *_CAPITALISED.findall(words))
    prepare_models(ctx)
    at, period = as_of or judged_at(ctx, asked), asked.period
    if as_of is None and (dated := dated_by_event(ctx, asked, known_at, scope)):
        asked, at, period = dated.question, datetime_of(dated.at), (dated.at, dated.at + 1)
        opening.append(text.event_line(dated.event, dated.when, dated.place))
    with ctx.view(at, known_at, scope) as view:
        search = Search(view, Narrowing(as_of=None if as_of is None else view.as_of))
        if not period and (as_of or asked.is_now):
            period = view.as_of, view.as_of + 1
        reply = _Reply(search, search.scorer(asked), models_for(ctx, search, asked).meaning, period)
        return reply.answer(opening, int(4 * min(budget, _LARGEST_BUDGET)))


@dataclass
class _Reply:
    search: Search
    scorer: Scorer
    meaning: Meaning | None
    period: Window | None  # in which the facts hold. With none, those of any time count.

    def answer(self, opening: list[str], room: int) -> Answer:
        found = self.search.best(self.scorer, _PASSAGES, self.meaning, _RERANKED)
        closing, facts, sources = list[str](), list[Fact](), list[Source]()
        for slot in slots_asked(self.search.presenter.view, self.scorer, self.period):
            slot = slot._replace(facts=[fact for fact in slot.facts if not self.search.statements.has_expired(fact)])
            if not (shown := [with_doubt(self.search.presenter, fact) for fact in slot.facts[-text.MOST_VALUES :]]):
                continue
            opening.append(text.fact_line(slot, shown, wants_dates=self.scorer.question.period is not None))
            closing += text.doubt_lines(shown, slot.is_reversed)
            facts += shown
            sources += _sources_of(shown, self.search.presenter.view.as_of)
        relevance, (unknown, names) = self._relevance(found), self._unknown()
        if relevance < _IRRELEVANT or (names and len(self.scorer.counts) <= len(names) + 1):
            if not facts:
                return Answer(text=f"Nothing found.{text.lacking(unknown)}", facts=[], passages=[])
            found = []
        elif names or (relevance < _WEAK and not facts):
            opening.append(f"Only weak matches.{text.lacking(names)}")
        # After facts, or where nothing fits well, passages must be twice as likely.
        least = _LEAST_CHANCE * (2 if facts or relevance <= _IRRELEVANT else 1) * min(4 * _BUDGET / room, 1) ** 2
        quoter = Quoter(self.search, self.scorer, self.meaning)
        quoter.choose(found, sources, room - len("\n".join(opening + closing)), least)
        while True:
            quotes = list(quoter.quotes())
            whole = "\n".join([*opening, *text.passage_lines(quotes, self.scorer), *closing])
            if len(whole) <= room or not quoter.drop_last():
                break
        hits = {block: hit for quote in quotes for block, hit in quote.hits.items()}
        best_first = dict.fromkeys([*(each.block for each in found if each.block in hits), *hits])
        return Answer(text=shortened(whole, room - 1), facts=facts, passages=[hits[block] for block in best_first])

    def _unknown(self) -> tuple[list[str], list[str]]:
        """The question's words that no note has, and those of them that look like names."""
        question = self.scorer.question
        words = [word for word in written_words(question.text, asking=True) if stem(word) in question.terms]
        unknown = [word for word in dict.fromkeys(words) if not self.search.lookup.has(stem(word))]
        capitalised = written_words(" ".join(_CAPITALISED.findall(question.text)))
        return unknown, [word for word in unknown if word in capitalised]

    def _relevance(self, found: list[Ranked]) -> float:
        """That of the best passage. One with a telling word of the question, or of its days, is never irrelevant."""
        if not found:
            return -math.inf
        question, blocks = self.scorer.question, [each.block for each in found]
        period, at = question.period, blocks[0].starts
        if (period and at is not None and period[0] <= at < period[1]) or question.has_its_date_in(blocks[0]):
            return 0
        worth = max(self.scorer.worth(f"{block.context} {block.text}") for block in blocks)
        read = max((each.relevance for each in found if each.relevance is not None), default=None)
        if read is None:
            read = 0 if worth >= _MOST_WORDS else _IRRELEVANT if self.meaning else -math.inf
        has_half = 2 * max(len(self.scorer.matched(block)) for block in blocks) >= len(self.scorer.counts)
        return max(read, _IRRELEVANT) if worth >= _FEW_WORDS or has_half else read


def _sources_of(facts: list[Fact], until: Instant) -> list[Source]:
    """The line that last said so by then: of each of a few facts, or of a whole list."""

    def lateness(source: Source) -> tuple[bool, bool, Instant]:
        at = start_of(source.dated) if source.dated else MIN_INSTANT
        return not source.removed_at, source.says == "holds", at if at <= until else MIN_INSTANT - at

    latest = [max(fact.sources, key=lateness) for fact in facts if fact.sources]
    return latest if len(latest) <= 2 else [max(latest, key=lateness)]
