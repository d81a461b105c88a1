"""The methods that find text."""

from typing import Literal

from erstwhile.arguments import Time, check_paging, read_optional_text
from erstwhile.vault.base import VaultBase
from erstwhile_extractors.search_blocks import facet
from erstwhile_graph.errors import InvalidArgumentError
from erstwhile_graph.queries.search import Search, by_folder
from erstwhile_graph.records.hits import Hits, Method
from erstwhile_graph.store.block_lookup import Narrowing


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
        session_id: str | None = None,
        method: Method | None = None,
        group: Literal["folder"] | None = None,
        offset: int = 0,
    ) -> Hits:
        """The blocks that match best, what is current first. With filters and no query, notes, newest first."""
        check_paging(0 if limit is None else limit, offset)
        if not isinstance(query, str):
            raise InvalidArgumentError("`query` is not text.", "Give the words to look for.")
        if group not in (None, "folder"):
            raise InvalidArgumentError(f"`group` is “{group}”.", "Use folder, or leave it out.")
        query = query.encode(errors="replace").decode().strip()
        named = {"type": type, "folder": folder, "tag": tag}
        facets = [facet(name, text) for name, value in named.items() if (text := read_optional_text(name, value))]
        period = None if since is None and until is None else self._period("since", since, "until", until)
        with self._view(as_of, known_at, scope) as view:
            narrowing = Narrowing(
                facets=tuple(each for each in facets if each not in (("folder", ""), ("folder", "."))),
                period=period,
                session=read_optional_text("session_id", session_id),
                as_of=None if as_of is None else view.as_of,
            )
            if query:
                hits = Search(view, narrowing).ranked(query, limit, offset, "keyword", None)
            else:
                hits = Search(view, narrowing).listed(limit, offset) if narrowing or facets or scope else Hits()
        return by_folder(hits) if group else hits
