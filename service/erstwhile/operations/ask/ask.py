"""`ask`: the facts that answer a question, the few passages that bear on it, and any doubt."""

import re

from erstwhile.core.arguments import Time, read_text
from erstwhile.core.context import Context
from erstwhile.operations.ask.quotes import P, Quoter
from erstwhile.operations.ask.text import MOST_VALUES, doubt_lines, fact_line, passage_lines
from erstwhile.operations.index import read_prose_about
from erstwhile.operations.search.search import judged_at, models_for, prepare_models, read_question
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.queries.doubt import with_doubt
from erstwhile_graph.queries.matter import slots_asked
from erstwhile_graph.queries.search import Meaning, Ranked, Search
from erstwhile_graph.records import Answer, Fact, Source
from erstwhile_graph.search.scoring import Scorer
from erstwhile_graph.store.block_lookup import Narrowing
from erstwhile_graph.times import start_of

_BUDGET, _SMALLEST_BUDGET = 500, 30  # tokens, of 4 characters
_PASSAGES = 12  # to choose from
_LEAST_CHANCE = 1 / 8000  # of holding the answer, for each character
_NOTHING = "Nothing in the notes answers this."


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
    asked = read_question(ctx, read_text("question", question), as_of or known_at)
    budget = _BUDGET if budget_tokens is None else budget_tokens
    if not isinstance(budget, int | float) or not budget >= _SMALLEST_BUDGET:
        raise InvalidArgumentError(
            f"`budget_tokens` must be at least {_SMALLEST_BUDGET}.", "Raise it, or leave it out."
        )
    read_prose_about(ctx, *re.findall(r"(?<=\s)[A-Z][\w-]*(?: [A-Z][\w-]*)*", question))
    prepare_models(ctx)
    with ctx.view(as_of or judged_at(ctx, asked), known_at, scope) as view:
        search = Search(view, Narrowing(as_of=None if as_of is None else view.as_of))
        meaning, _ = models_for(ctx, search, asked)
        return _answer(search, search.scorer(asked), meaning, int(4 * min(budget, 10 * _BUDGET)))


def _answer(search: Search, scorer: Scorer, meaning: Meaning | None, room: int) -> Answer:
    question, now = scorer.question, search.presenter.view.as_of
    found = search.best(scorer, _PASSAGES, "hybrid" if meaning else "keyword", meaning)
    chances = _chances(found, by_meaning=meaning is not None)
    period = question.period or ((now, now + 1) if question.is_now else None)
    opening, closing, facts = list[str](), list[str](), list[Fact]()
    for slot in slots_asked(search.presenter, scorer, period):
        shown = [with_doubt(search.presenter, fact) for fact in slot.facts[-MOST_VALUES:]]
        source = _latest_source(shown, now)
        opening.append(fact_line(slot, shown, source))
        closing += doubt_lines(shown, slot.is_reversed)
        facts += shown
    if not (found or facts):
        return Answer(text=_NOTHING, facts=[], passages=[])
    least = P["lam"] * _LEAST_CHANCE * 4 * _BUDGET / max(room, 4 * _BUDGET)
    quotes = Quoter(search, scorer, meaning).quotes(found, chances, room - len("\n".join(opening + closing)), least)
    hits = [search.hit(quote.found, scorer) for quote in quotes]
    return Answer(text="\n".join([*opening, *passage_lines(quotes, hits), *closing]), facts=facts, passages=hits)


def _chances(found: list[Ranked], by_meaning: bool) -> list[float]:
    """Each passage's chance of holding the answer. One that was put before another has no less than that."""
    odds = [each.score ** (P["temp"] if by_meaning else 6) for each in found]
    odds = [max(odds[n:]) for n in range(len(odds))]
    return [each / (sum(odds) or 1) for each in odds]


def _latest_source(facts: list[Fact], until: int) -> Source | None:
    sources = [source for fact in facts for source in fact.sources if source.says == "holds"]
    return max(
        sources,
        key=lambda s: (not s.removed_at, start_of(s.dated) if s.dated and start_of(s.dated) <= until else 0),
        default=None,
    )
