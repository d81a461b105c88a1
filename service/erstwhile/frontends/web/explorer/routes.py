"""The page's files and its JSON routes. `web/guards.py` lets only the files by without a token."""

import logging
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from erstwhile.core.context import Context
from erstwhile.frontends.api.replies import envelope_of, internal_failure
from erstwhile.frontends.web.explorer import reviewing
from erstwhile.frontends.web.explorer.readings import READINGS, Asked
from erstwhile.frontends.web.guards import PAGE, PAGE_FILES, may_review, may_write
from erstwhile.operations.health import gaps
from erstwhile.operations.jobs.background import BackgroundIndexer
from erstwhile_graph.drafting.fact_decisions import SENSIBLE
from erstwhile_graph.errors import DeniedError, ErstwhileError, InvalidArgumentError
from erstwhile_graph.explore.outline import Outline

_FOLDER = Path(__file__).parent / "page"
# Not `mimetypes`, which on Windows may call a script plain text.
_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
)
_HEADERS = {
    "content-security-policy": _POLICY,
    "referrer-policy": "same-origin",
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}
_STATUS = {"invalid_params": 400, "scope_denied": 403, "not_found": 404}

_Endpoint = Callable[[Request], Awaitable[Response]]


class Explorer:
    """The routes of one vault's explorer. `is_local` means that the browser is on this machine."""

    def __init__(self, indexer: BackgroundIndexer, is_local: bool) -> None:
        assert not indexer.ctx.access.private, "a browser is shown nothing private"
        self._ctx, self._indexer, self._is_local = indexer.ctx, indexer, is_local

    def routes(self) -> list[Route]:
        readings: dict[str, Callable[[Asked], object]] = {read.__name__: read for read in READINGS}
        readings["proposals"] = reviewing.Proposals()
        files = (file for file in _FOLDER.rglob("*") if file.suffix in _TYPES)
        return [
            Route(PAGE, _file(_FOLDER / "index.html")),
            *(Route(PAGE_FILES + file.relative_to(_FOLDER).as_posix(), _file(file)) for file in files),
            Route("/api/state", self._state),
            *(Route(f"/api/{name}", self._reading(read)) for name, read in readings.items()),
            Route("/api/resolve", self._writing(reviewing.resolve, reviewing.ResolveRequest), methods=["POST"]),
            Route("/api/pending", _key_only(self._reading(reviewing.pending))),
            Route("/api/review", _key_only(self._writing(reviewing.review, reviewing.Verdict)), methods=["POST"]),
        ]

    def _state(self, request: Request) -> Response:
        """What all views share. The page asks now and then, to learn of edits."""

        def read() -> object:
            if "rescan" in request.query_params:
                self._indexer.catch_up()
            ctx, failure = self._ctx, self._indexer.failure
            recorded, dated, stamp = None, None, ""
            if ctx.has_store:
                with ctx.view() as view:
                    (recorded, dated), stamp = Outline(view).beginnings(), Outline(view).stamp()
            return {
                "vault": ctx.root.name,
                "scope": ctx.access.scope,
                "folder": ctx.root.as_posix() if self._is_local else None,
                "is_obsidian": (ctx.root / ".obsidian").is_dir(),
                "now": ctx.now() // 1000,
                "first_recorded": recorded and recorded // 1000,
                "first_dated": dated and dated // 1000,
                "stamp": stamp,
                "notices": [f"Recent edits are missing. {failure}"] if failure else gaps(ctx),
                "pending": len(reviewing.waiting(ctx)),
                "cannot_write": self._objection(request),
                "actions": SENSIBLE,
            }

        return _answer(read)

    def _reading(self, read: Callable[[Asked], object]) -> _Endpoint:
        def checked(asked: Asked) -> object:
            if isinstance(failure := self._indexer.failure, InvalidArgumentError):
                raise ErstwhileError(failure.message, failure.remedy)  # with broken settings, nothing gets hidden
            return read(asked)

        async def endpoint(request: Request) -> Response:
            return await run_in_threadpool(_answer, lambda: checked(Asked(self._ctx, request.query_params)))

        return endpoint

    def _writing(self, write: Callable[[Context, Any], object], form: type) -> _Endpoint:
        def checked(request: Request, body: bytes) -> object:
            if not _is_from_the_page(request):
                raise DeniedError("Only the explorer's own page may write here.", "Programs use MCP, at /mcp.")
            if objection := self._objection(request):
                raise DeniedError(objection, "Nothing was written.")
            try:
                asked: object = msgspec.json.decode(body, type=form)
            except (msgspec.MsgspecError, UnicodeError) as error:
                raise InvalidArgumentError(f"The request cannot be read: {error}.", "Reload the page.") from error
            return write(self._ctx, asked)

        async def endpoint(request: Request) -> Response:
            body = await request.body()
            return await run_in_threadpool(_answer, lambda: checked(request, body))

        return endpoint

    def _objection(self, request: Request) -> str | None:
        if self._ctx.access.writes == "none":
            return "This server is read-only."
        if self._ctx.access.writes == "reviewed":  # or an agent could make a decision here that nobody reviews
            return "This server holds writes for review, so decide in `erstwhile ui` or `erstwhile review`."
        return None if may_write(request.scope) else "This token may only read."


def _key_only(endpoint: _Endpoint) -> _Endpoint:
    """Limits a route to the launch key. An agent's token may neither read nor decide on the writes that wait."""

    def refuse() -> object:
        raise DeniedError("No token gives access to the writes that wait.", "Use `erstwhile ui` or `erstwhile review`.")

    async def checked(request: Request) -> Response:
        return await endpoint(request) if may_review(request.scope) else _answer(refuse)

    return checked


def _is_from_the_page(request: Request) -> bool:
    """Whether the explorer's own page sent this. Other origins may only read, and no HTML form can send JSON's type."""
    headers = request.headers
    if headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        return False
    if "sec-fetch-site" in headers:  # the browser's own word, which holds behind a proxy that rewrites Host
        return headers["sec-fetch-site"] == "same-origin"
    return all(origin.partition("://")[2].lower() == headers["host"].lower() for origin in headers.getlist("origin"))


def _file(file: Path) -> Callable[[Request], Response]:
    return lambda _: Response(file.read_bytes(), headers=_HEADERS, media_type=_TYPES[file.suffix])


def _answer(work: Callable[[], object]) -> Response:
    try:
        reply, status = work(), 200
    except ErstwhileError as error:
        reply = refusal = envelope_of(error)
        status = _STATUS.get(refusal["error"], 503)
    except Exception:
        logging.getLogger("erstwhile").exception("The explorer failed")
        reply, status = internal_failure(), 500
    return Response(msgspec.json.encode(reply, enc_hook=str), status, _HEADERS, "application/json")
