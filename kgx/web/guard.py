"""What every request must pass, and what every response carries."""

import re
from collections.abc import Iterable
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::\d*)?")
_HEADERS = {
    "content-security-policy": (
        "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "no-referrer",
    "cross-origin-resource-policy": "same-origin",
    "cache-control": "no-cache",
}


class Guard:
    """Keeps the pages of other sites from reading the graph through their visitor's browser.

    Such a page can point its own name at this machine, so only known names are answered.
    """

    def __init__(self, app: ASGIApp, names: Iterable[str], any_address: bool) -> None:
        self._app, self._any_address = app, any_address
        self._names = {"localhost", *(name.lower() for name in names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def secured(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in _HEADERS.items():
                    MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        headers, app = Headers(scope=scope), self._app
        is_foreign = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        is_link = scope["method"] == "GET" and headers.get("sec-fetch-dest") == "document"
        if not self._knows(headers.get("host", "")):
            app = PlainTextResponse(
                "unknown host name; run kgx serve with --allow-host NAME\n", 400
            )
        elif is_foreign and not is_link:
            app = PlainTextResponse("another site may link to this one, and no more\n", 403)
        await app(scope, receive, secured)

    def _knows(self, header: str) -> bool:
        if not (found := _HOST.fullmatch(header.lower())):
            return False
        host = found[1] or found[2]
        try:
            return ip_address(host).is_loopback or self._any_address or host in self._names
        except ValueError:
            return host in self._names
