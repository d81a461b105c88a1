"""Asks the vault, and wraps what it says as a reply: with paging, and with "did you mean" where nothing came back."""

import time
from datetime import timedelta
from typing import TYPE_CHECKING, Any, Literal

from erstwhile.core.version import __version__
from erstwhile.frontends.api.replies import (
    BlameReply,
    ChangesReply,
    ContradictionsReply,
    DigestReply,
    DuplicatesReply,
    EntityReply,
    ExplainReply,
    FactsReply,
    HealthReply,
    ProposalsReply,
    Suggestion,
    TimelineReply,
    TopicsReply,
)
from erstwhile.indexing.indexer import awaiting_model
from erstwhile.vault.answering import Answering
from erstwhile_graph.records.pages import Page
from erstwhile_graph.times import datetime_of, instant_of

if TYPE_CHECKING:
    from erstwhile.vault import Vault


class QueryAnswers:
    """Each method takes the arguments of the `Vault` method of its name."""

    def __init__(self, vault: Answering) -> None:
        self.vault = vault

    def facts(self, **query: Any) -> FactsReply:
        page = self.vault.facts(**query)
        reply = FactsReply(facts=page, **self.listing(page, query))
        if page.total:
            return reply
        if not reply.notices and not query.get("history") and (others := self._count(query, history=True)):
            reply.notices.append(f"Nothing holds at that time, but `history` gives {others} of other times.")
        # Weak facts are resolved on demand, which is too slow for a hint about the whole vault.
        if (query.get("subject") or query.get("object")) and (weaker := self._count(query, min_confidence=0)):
            reply.notices.append(f"A lower `min_confidence` gives {weaker} that the rules are less sure of.")
        return reply

    def timeline(self, **query: Any) -> TimelineReply:
        page = self.vault.timeline(**query)
        return TimelineReply(entries=page, **self.listing(page, query))

    def contradictions(self, **query: Any) -> ContradictionsReply:
        page = self.vault.contradictions(**query)
        return ContradictionsReply(contradictions=page, **self.listing(page, query))

    def changes(self, **query: Any) -> ChangesReply:
        page = self.vault.changes(**query)
        return ChangesReply(changes=page, **self.listing(page, query))

    def explain(self, **query: Any) -> ExplainReply:
        page = self.vault.explain(**query)
        return ExplainReply(explanations=page, **self.listing(page, query))

    def blame(self, **query: Any) -> BlameReply:
        found = self.vault.blame(**query)
        return BlameReply(
            fact=found.fact, replaced=found.replaced, replaced_by=found.replaced_by, contradictions=found.contradictions
        )

    def entity(self, name: str, **view: Any) -> EntityReply:
        from erstwhile.operations.memory.cards import (  # no other query needs the records of memory
            RECENT,
            card_of,
            slug_of,
        )

        began = time.monotonic()
        entity = self.vault.entity(name, **view)
        if not entity.found and (last_part := name.removesuffix(".md").rpartition("/")[2].strip()) not in (name, ""):
            entity = by_path if (by_path := self.vault.entity(last_part, **view)).found else entity
        suggestions = [Suggestion(slug_of(other), other, "probable") for other in entity.suggestions]
        reply = EntityReply(found=entity.found, latency_ms=0, suggestions=suggestions)
        if (
            view.get("scope") not in (None, "*")
            and not entity.found
            and self.vault.suggest(view["scope"], "scope") is not None
        ):
            reply.notices.append(f"No note has the scope “{view['scope']}”.")
        if entity.found:
            since = datetime_of(self.vault._now()) - RECENT
            entries = self.vault.timeline(entity.name, since, since + RECENT + timedelta(seconds=1), **view)
            memories = self.vault._remembered_about(entity.name, **view)
            reply.card = card_of(entity, entries, instant_of(since), self.vault._vocabulary(), memories)
        reply.latency_ms = round((time.monotonic() - began) * 1000)
        return reply

    def gaps(self) -> list[str]:
        """Why an answer may lack something that the notes say."""
        if self.vault._is_complete():
            return []
        health = self.vault._index_health()
        gaps = ["The vault has not been indexed yet."] if health.indexed_at is None else []
        if health.notes_to_index:
            gaps.append(
                f"The index is incomplete: {health.notes_to_index} of {health.notes} notes are still to be read."
            )
        return gaps + ([awaiting_model(health.notes_awaiting_model)] if health.notes_awaiting_model else [])

    def _count(self, query: dict[str, Any], **instead: Any) -> int | None:
        instead.update(limit=1, offset=0)
        return self.vault.facts(**query | instead).total

    def listing(self, page: Page[Any], query: dict[str, Any]) -> dict[str, Any]:
        next_offset = query.get("offset", 0) + len(page) if page.has_more else None
        notices, suggestions = [], []
        asked: tuple[tuple[str, Literal["name", "predicate", "scope"]], ...] = (
            ("scope", "scope"),
            ("subject", "name"),
            ("object", "name"),
            ("predicate", "predicate"),
        )
        if page.total and not page:
            notices.append(f"The offset is past the end: there are {page.total}.")
        for argument, kind in asked if page.total == 0 else ():
            word = query.get(argument)
            if word and word != "*" and (close := self.vault.suggest(word, kind)) is not None:
                hint = f" Did you mean {' or '.join(f'“{other}”' for other in close)}?" if close else ""
                notices.append(f"No fact has the {argument} “{word}”.{hint}")
                suggestions += close
        return {"total": page.total, "next_offset": next_offset, "notices": notices, "suggestions": suggestions}


class Answers(QueryAnswers):
    """Those too that need the whole vault."""

    vault: "Vault"

    def __init__(self, vault: "Vault") -> None:
        super().__init__(vault)

    def proposals(self, **query: Any) -> ProposalsReply:
        page = self.vault.proposals(**query)
        return ProposalsReply(proposals=page, **self.listing(page, query))

    def duplicates(self, **query: Any) -> DuplicatesReply:
        page = self.vault.duplicates(**query)
        return DuplicatesReply(duplicates=page, **self.listing(page, query))

    def topics(self, **query: Any) -> TopicsReply:
        page = self.vault.topics(**query)
        return TopicsReply(topics=page, **self.listing(page, query))

    def digest(self, since: str | None) -> DigestReply:
        return DigestReply(markdown=self.vault.digest(since))

    def health(self) -> HealthReply:
        health = self.vault.health()
        return HealthReply(
            version=__version__,
            format_version=health.format_version,
            indexed_at=health.indexed_at.isoformat() if health.indexed_at else None,
            notes=health.notes,
            revisions=health.revisions,
            notes_to_index=health.notes_to_index,
            notes_awaiting_model=health.notes_awaiting_model,
            problems=health.problems,
            problem_count=health.problem_count,
            llm=health.llm,
            jobs=health.jobs,
            mirror=health.mirror,
        )
