"""Stands before every route, and before any body is read: the Host, cross-site writes, and the login."""

import ipaddress
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from orchestration.services.users import has_users, session_user
from orchestration.web.site import Site
from schemas.accounts import Role
from teikei.errors import TeikeiError, explained

COOKIE = "teikei-session"
_READING = ("GET", "HEAD", "OPTIONS")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "media-src 'self' http: https:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ipaddress.ip_address(host).is_loopback)


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        is_api = scope["path"].startswith("/api/")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS | {"Cache-Control": "no-store" if is_api else "no-cache"})
            await send(message)

        refusal = await self._refusal(HTTPConnection(scope), is_api)
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_headers)

    async def _refusal(self, request: HTTPConnection, is_api: bool) -> tuple[int, str] | None:
        if not self._is_own_host(request.headers.get("host", "")):
            return 400, "This is not one of the server's names. Start it with --host-name NAME to add one."
        if request.scope["method"] not in _READING and _is_cross_site(request.headers):
            return 403, "Another site may not make changes here."
        if not is_api:
            return None
        try:
            role, user = await run_in_threadpool(self._identify, request.cookies.get(COOKIE))
        except (TeikeiError, OSError) as error:
            return 503, explained(error)
        request.state.role, request.state.user = role, user
        return None if role or request.scope["path"] == "/api/session" else (401, "Log in first.")

    def _identify(self, token: str | None) -> tuple[Role | None, str | None]:
        if token and (user := session_user(self._site.store, token)):
            return user.role, user.name
        return None if self._site.exposed or has_users(self._site.store) else "operator", None

    def _is_own_host(self, header: str) -> bool:
        """Another site can point a name of its own at this server, but not an address."""
        try:
            host = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        return is_loopback(host) or host in self._site.hosts or (self._site.exposed and _is_address(host))


def _is_cross_site(headers: Headers) -> bool:
    """A browser sends one of these headers with every write, and a page can't forge them. A script sends neither."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers["host"]


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True
