"""Runs graphiti-core's own search over the mirror, by words alone, so that it calls no model."""

import asyncio
import logging
import os
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any, NoReturn

from erstwhile_graph.mirror.address import Address
from erstwhile_graph.mirror.server import explained
from erstwhile_graph.records import MirrorHit
from erstwhile_graph.times import When

# Read as Graphiti is imported, or as a client is made.
os.environ["GRAPHITI_TELEMETRY_ENABLED"] = "false"
_DOTENV_WAS_OFF = "PYTHON_DOTENV_DISABLED" in os.environ
os.environ.setdefault("PYTHON_DOTENV_DISABLED", "1")  # or it would load a `.env` into this process
try:
    from graphiti_core import Graphiti
    from graphiti_core.cross_encoder.client import CrossEncoderClient
    from graphiti_core.driver.neo4j_driver import Neo4jDriver
    from graphiti_core.edges import EntityEdge
    from graphiti_core.embedder.client import EmbedderClient
    from graphiti_core.llm_client.client import LLMClient
    from graphiti_core.nodes import EpisodicNode
    from graphiti_core.search.search_config import EdgeReranker, EdgeSearchConfig, EdgeSearchMethod, SearchConfig
    from graphiti_core.search.search_filters import ComparisonOperator, DateFilter, SearchFilters
finally:
    if not _DOTENV_WAS_OFF:
        del os.environ["PYTHON_DOTENV_DISABLED"]


_MOST_WORDS = 100  # Graphiti finds nothing for more than about 128
_CANDIDATES = (1, 30, 1000)  # for each hit that is asked for
_TIMEOUT = 8  # times that for a connection
_BY_WORDS = EdgeSearchConfig(search_methods=[EdgeSearchMethod.bm25], reranker=EdgeReranker.rrf)

logging.getLogger("graphiti_core").addHandler(logging.NullHandler())  # it logs each failed statement whole


class _NoModel(LLMClient, EmbedderClient, CrossEncoderClient):
    """Graphiti makes an OpenAI client for each of the three that it is not given."""

    async def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise NotImplementedError("a search by words needs no model")

    _generate_response = create = rank = _refuse


def search(address: Address, group: str, query: str, as_of: datetime | None, limit: int) -> list[MirrorHit]:
    """The mirrored facts that match a query and hold at `as_of`, or with None at any time."""
    words = " ".join(re.sub(r"[^\w.'’]+", " ", query).lower().split()[:_MOST_WORDS])  # none of Lucene's operators
    if not (words and limit):
        return []
    with explained(address), ThreadPoolExecutor(1) as thread:  # the caller may be inside an event loop of its own
        return thread.submit(_search, address, group, words, _holding_at(as_of), limit).result()


def _search(address: Address, group: str, words: str, filters: SearchFilters, limit: int) -> list[MirrorHit]:
    # Inside a loop, the driver would begin to create indexes.
    driver, nothing = Neo4jDriver(address.url, address.user, address.password, address.database), _NoModel(None)
    graphiti = Graphiti(graph_driver=driver, llm_client=nothing, embedder=nothing, cross_encoder=nothing)

    async def find() -> list[MirrorHit]:
        # Graphiti cuts its candidates off before it filters them by date, so old values can crowd out the right one.
        for factor in _CANDIDATES:
            config = SearchConfig(edge_config=_BY_WORDS, limit=limit * factor)
            edges = (await graphiti.search_(words, config, [group], search_filter=filters)).edges
            if len(edges := [edge for edge in edges if "fact_id" in edge.attributes][:limit]) == limit:
                break
        episodes = await EpisodicNode.get_by_uuids(driver, list({uuid for edge in edges for uuid in edge.episodes}))
        return [_hit(edge, {episode.uuid: episode.name for episode in episodes}) for edge in edges]

    async def find_and_close() -> list[MirrorHit]:
        try:
            return await asyncio.wait_for(find(), address.timeout * _TIMEOUT)
        finally:
            await driver.close()

    return asyncio.run(find_and_close())


def _holding_at(moment: datetime | None) -> SearchFilters:
    if moment is None:
        return SearchFilters()
    unknown = [DateFilter(comparison_operator=ComparisonOperator.is_null)]
    return SearchFilters(
        valid_at=[[DateFilter(date=moment, comparison_operator=ComparisonOperator.less_than_equal)], unknown],
        invalid_at=[[DateFilter(date=moment, comparison_operator=ComparisonOperator.greater_than)], unknown],
    )


def _hit(edge: EntityEdge, paths: dict[str, str]) -> MirrorHit:
    start, end = (edge.attributes.get(name) for name in ("valid_from", "valid_to"))
    return MirrorHit(
        fact_id=edge.attributes["fact_id"],
        fact=edge.fact,
        valid_from=When(start) if start else None,
        valid_to=When(end) if end else None,
        disputed=bool(edge.attributes.get("disputed")),
        quotes=edge.attributes.get("quotes", []),
        paths=[paths[uuid] for uuid in edge.episodes if uuid in paths],
    )
