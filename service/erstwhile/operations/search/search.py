"""The methods that find text."""

from contextlib import suppress
from functools import cached_property, partial
from typing import TYPE_CHECKING, Literal

from erstwhile.core.arguments import Time, check_paging, read_optional_text
from erstwhile.core.context import VaultBase
from erstwhile.core.settings.search import chosen_method, chosen_model, has_extra, require_extra
from erstwhile.indexing.indexer import Progress
from erstwhile_graph.errors import ErstwhileError, InvalidArgumentError, StoreBusyError
from erstwhile_graph.records.hits import Hits, Method
from erstwhile_graph.search.blocks import facet
from erstwhile_graph.store.vectors import Vectors

if TYPE_CHECKING:
    from erstwhile.operations.search.nearness import HeldVectors, Nearness
    from erstwhile_graph.queries.search import Search


class Searching(VaultBase):
    def search(
        self,
        query: str = "",
        limit: int = 10,
        as_of: Time | None = None,
        *,
        known_at: Time | None = None,
        scope: str | None = None,
        since: Time | None = None,
        until: Time | None = None,
        type: str | None = None,
        folder: str | None = None,
        tag: str | None = None,
        workspace: str | None = None,
        session_id: str | None = None,
        method: Method | None = None,
        group: Literal["folder"] | None = None,
        offset: int = 0,
        wait: float | None = None,
    ) -> Hits:
        """The blocks that match best, what is current first. With filters and no query, notes, newest first.

        With no `method`, it uses what vectors there are. Asked to go by meaning, it first embeds what has no vector,
        for about `wait` seconds at most.
        """
        from erstwhile_graph.queries.search import Search, by_folder
        from erstwhile_graph.store.block_lookup import Narrowing

        check_paging(0 if limit is None else limit, offset)
        if not isinstance(query, str):
            raise InvalidArgumentError("`query` is not text.", "Give the words to look for.")
        if group not in (None, "folder"):
            raise InvalidArgumentError(f"`group` is “{str(group)[:80]}”.", "Use folder, or leave it out.")
        query, method = query.encode(errors="replace").decode().strip(), chosen_method(method)
        named = {"type": type, "folder": folder, "tag": tag, "workspace": workspace}
        facets = [facet(name, text) for name, value in named.items() if (text := read_optional_text(name, value))]
        period = None if since is None and until is None else self._period("since", since, "until", until)
        if query and method in ("semantic", "hybrid"):
            with suppress(StoreBusyError):  # another process is at it, and the hits say how far it has come
                self._embed(wait, seconds=wait, download=wait is None)
        with self._view(as_of, known_at, scope) as view:
            narrowing = Narrowing(
                facets=tuple(each for each in facets if each not in (("folder", ""), ("folder", "."))),
                period=period,
                session=read_optional_text("session_id", session_id),
                as_of=None if as_of is None else view.as_of,
            )
            search = Search(view, narrowing)
            if query:
                hits = self._ranked(search, query, limit, offset, method)
            else:
                hits = search.listed(limit, offset) if narrowing or facets or scope or known_at else Hits()
        return by_folder(hits) if group else hits

    def embed(self, *, wait: float | None = None, progress: Progress | None = None) -> int:
        """Gives a vector to each indexed block that has none, and returns their number. It needs `semantic`."""
        count = self._embed(wait, progress=progress)
        from erstwhile.operations.search.model import embedder_for

        embedder_for(chosen_model(), download=False)  # even with nothing to embed, it tells of a broken model
        return count

    def _embed(
        self, wait: float | None, seconds: float | None = None, download: bool = True, progress: Progress | None = None
    ) -> int:
        require_extra()
        self._require_store()
        if not self._has_work_to_embed():
            return 0
        from erstwhile.operations.search.embedding import embed_blocks  # a keyword search pays for no runtime

        download, report = download and not self._settings.offline, partial(progress or (lambda *_: None), "Embedding")
        with self._database.alone("embed-lock", "embedding this vault", wait):
            return embed_blocks(self._database, chosen_model(), download, report, seconds)

    def _embed_unattended(self, progress: Progress) -> None:
        if chosen_method() != "keyword" and has_extra() and self._database.file.exists() and self._has_work_to_embed():
            with self._database.indexing(wait=0):  # raises while an indexer runs: facts come first
                pass
            self._embed(wait=0, progress=progress)

    def _has_work_to_embed(self) -> bool:
        place = chosen_model()
        with self._database.reading() as db:
            vectors = Vectors(db, place.name)
            return not ((reach := vectors.reach()) and reach.through >= vectors.last_row() and place.weights)

    def _ranked(self, search: "Search", query: str, limit: int, offset: int, method: Method | None) -> Hits:
        from erstwhile_graph.search.question import Question

        question, nearness, notices = Question.of(query), None, list[str]()
        if method != "keyword" and question.terms and has_extra():
            try:
                nearness, notices = self._nearness(search, query)
            except ErstwhileError as error:
                if method or isinstance(error, InvalidArgumentError):
                    raise
                notices = ["Only keywords were used, since the embedding model fails. `erstwhile embed` says why."]
        hits = search.ranked(question, limit, offset, (method or "hybrid") if nearness else "keyword", nearness)
        hits.notices = notices
        return hits

    def _nearness(self, search: "Search", query: str) -> tuple["Nearness | None", list[str]]:
        place, how = chosen_model(), "`erstwhile embed` does that, and so does a running server or worker."
        vectors = Vectors(search.lookup.db, place.name)
        if not (reach := vectors.reach()) or not reach.through:
            return None, [f"Only keywords were used, since nothing is embedded yet. {how}"]
        from erstwhile.operations.search.model import embedder_for
        from erstwhile.operations.search.nearness import Nearness

        asked = embedder_for(place, download=False).vector(query)
        notices = [f"Some text is not embedded yet, and is found only by its words. {how}"]
        nearness = Nearness(self._held_vectors.chunks(vectors, reach), asked, search.lookup)
        return nearness, notices if search.lookup.has_rows_after(reach.through) else []

    @cached_property
    def _held_vectors(self) -> "HeldVectors":
        from erstwhile.operations.search.nearness import HeldVectors

        return HeldVectors()
