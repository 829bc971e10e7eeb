"""Listen for requests until Ctrl-C."""

import socket
from collections.abc import Callable, Iterable
from contextlib import closing
from ipaddress import ip_address
from pathlib import Path

import uvicorn

from kgx.errors import KgxError
from kgx.files import DEFAULT_GRAPH
from kgx.profile import AnyProfile
from kgx.web.app import application
from kgx.web.guard import Guard
from kgx.web.live import Live
from kgx.web.pool import LONGEST_QUERY, Pool


def serve(
    graph: str | Path = DEFAULT_GRAPH,
    *,
    profile: AnyProfile | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    allow_host: str | Iterable[str] = (),
    timeout: float = 30,
    ready: Callable[[str], None] = print,
) -> None:
    """Run the explorer and its endpoint until Ctrl-C. `ready` is called with their address."""
    live = Live(Path(graph), profile)
    names = [host, *([allow_host] if isinstance(allow_host, str) else allow_host)]
    with _listening(host, port) as listener, closing(Pool(live.reference, timeout)) as pool:
        host, port = listener.getsockname()[:2]
        is_open = not ip_address(host).is_loopback
        names += [socket.gethostname()] * is_open
        config = uvicorn.Config(
            Guard(application(live, pool), names, any_address=is_open),
            log_config=None,
            access_log=False,
            server_header=False,
            lifespan="off",
            http="h11",
            ws="none",
            h11_max_incomplete_event_size=LONGEST_QUERY,
            timeout_graceful_shutdown=1,
        )
        if ip_address(host).is_unspecified:
            host = "localhost"
        ready(f"http://{f'[{host}]' if ':' in host else host}:{port}/")
        uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=512)
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (")[0]
        raise KgxError(
            f"cannot listen on {host}, port {port}: {cause}; give another --port or --host"
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Connections inherit it.
    return listener
