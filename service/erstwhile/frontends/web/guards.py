"""The checks around the whole ASGI app, so that no route can forget one."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from erstwhile.frontends.api.replies import envelope
from erstwhile.frontends.web.address import Address
from erstwhile.frontends.web.tokens import LaunchKey, TokenAccess, Tokens

HEALTH = "/healthz"
PAGE, PAGE_FILES = "/", "/page/"  # the same for every vault, and a browser needs them to ask for a token
MAX_REQUEST_BYTES = 2_000_000  # the longest section that `write_note` takes, with every character escaped
_KEY_HEADER, _KEY_ROUTE = "x-erstwhile-key", "/api/key"
_ACCESS, _HAS_KEY = "erstwhile.access", "erstwhile.has_key"
_ON_EVERY_REPLY = {"cache-control": "no-store", "x-content-type-options": "nosniff", "x-frame-options": "DENY"}


def guarded(app: ASGIApp, address: Address, tokens: Tokens) -> ASGIApp:
    """Wraps an app so that a request needs an allowed host and origin, a token and a bounded size."""
    app = _TokenCheck(RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES), tokens)
    # A browser sends no token when it asks what it may send.
    app = CORSMiddleware(app, allow_origins=sorted(address.origins), allow_methods=["*"], allow_headers=["*"])
    return _SiteCheck(app, address)


def keyed(app: ASGIApp, address: Address, key: LaunchKey) -> ASGIApp:
    """As `guarded`, but a request needs the launch key in place of a token."""
    return _SiteCheck(_KeyCheck(RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES), key), address)


def may_write(scope: Scope) -> bool:
    """Whether a request came with a write token or the launch key."""
    return scope.get(_ACCESS) == "write"


def may_review(scope: Scope) -> bool:
    """Whether a request came with the launch key. Only that stands for the person: any token may be an agent's."""
    return _HAS_KEY in scope


class _SiteCheck:
    def __init__(self, app: ASGIApp, address: Address) -> None:
        self._app, self._address = app, address

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ON_EVERY_REPLY)
            await send(message)

        refusal = None if scope["type"] == "lifespan" else self._objection(Headers(scope=scope))
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _objection(self, headers: Headers) -> JSONResponse | None:
        hosts = headers.getlist("host")
        if len(hosts) != 1 or not self._address.answers_to(hosts[0]):
            return _refusal(421, "This server does not answer to that name.", "Start it with --allow-host NAME.")
        if not all(self._address.trusts(origin, hosts[0]) for origin in headers.getlist("origin")):
            return _refusal(403, "Pages of that origin may not call this server.", "Start it with --allow-origin URL.")
        return None


class _TokenCheck:
    def __init__(self, app: ASGIApp, tokens: Tokens) -> None:
        self._app, self._tokens = app, tokens

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _is_open(scope):
            await self._app(scope, receive, send)
        elif access := self._access(Headers(scope=scope)):
            await self._app({**scope, _ACCESS: access}, receive, send)
        else:
            remedy = "Send one from `erstwhile token create` as `Authorization: Bearer TOKEN`."
            refusal = _refusal(401, "This server needs a valid token.", remedy)
            refusal.headers["www-authenticate"] = 'Bearer realm="erstwhile"'
            await refusal(scope, receive, send)

    def _access(self, headers: Headers) -> TokenAccess | None:
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        return self._tokens.access_of(secret.strip()) if scheme.lower() == "bearer" else None


class _KeyCheck:
    def __init__(self, app: ASGIApp, key: LaunchKey) -> None:
        self._app, self._key = app, key

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if _is_open(scope):
            await self._app(scope, receive, send)
            return
        shown = Headers(scope=scope).get(_KEY_HEADER, "")
        if scope["path"] == _KEY_ROUTE and (key := self._key.exchange(shown)):
            await JSONResponse({"key": key})(scope, receive, send)
        elif self._key.admits(shown):
            await self._app({**scope, _ACCESS: "write", _HAS_KEY: True}, receive, send)
        else:
            remedy = "Open the address that `erstwhile ui` printed. It is new at each start."
            await _refusal(403, "This browser does not have the explorer's key.", remedy)(scope, receive, send)


def _is_open(scope: Scope) -> bool:
    return scope["type"] == "lifespan" or scope["path"] in (HEALTH, PAGE) or scope["path"].startswith(PAGE_FILES)


def _refusal(status: int, message: str, remedy: str) -> JSONResponse:
    return JSONResponse(envelope("scope_denied", message, remedy), status)
