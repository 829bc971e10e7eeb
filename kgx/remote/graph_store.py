"""Replace one named graph of a triple store, by the SPARQL 1.1 Graph Store protocol."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import requests
from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize

from kgx.errors import RemoteError, UsageError
from kgx.remote.server import Server

CHUNK_BYTES = 3_000_000
"""Virtuoso can hang on a request that is much larger."""

_TRIPLES_A_STEP = 200
_PROBED_BYTES = 65_536
_TURTLE = "text/turtle"  # N-Triples are sent: they are Turtle too, which more stores take.
_HINT = (
    "give the store's Graph Store address, such as http://localhost:7878/store (Oxigraph) "
    "or http://localhost:8890/sparql-graph-crud-auth (Virtuoso)"
)


def checked_graph_name(iri: str) -> str:
    try:
        return NamedNode(iri).value
    except ValueError:
        example = "https://example.org/bulletins/"
        raise UsageError(f'--named-graph "{iri}" is not an IRI; try {example}') from None


class GraphStore:
    def __init__(self, url: str, named_graph: str, timeout: float | None) -> None:
        self._server = Server(url, timeout, _HINT)
        self._graph = checked_graph_name(named_graph)
        if {"graph", "graph-uri", "default", "context"} & set(parse_qs(urlsplit(url).query, True)):
            raise UsageError("the URL names a graph; end it before the ?, and give --named-graph")

    def replace(self, triples: Iterable[Quad], progress: Callable[[int], None]) -> None:
        """The first chunk replaces the graph, and the others add to it.

        The triples must have no blank node, so that adding a chunk twice changes nothing.
        """
        done, touched = 0, False
        try:
            self._check_address()
            for chunk, count in _chunks(triples):
                touched = True
                response = self._write("POST" if done else "PUT", chunk)
                if response.status_code not in (200, 201, 204):
                    touched = bool(done) or response.status_code not in (401, 403, 404, 405, 415)
                    raise self._server.refusal(response)
                if not done and self._ignores_names():
                    # The address held nothing before, so it holds only what was just sent.
                    touched = not self._write("DELETE", None).ok
                    raise self._wrong_address()
                done += count
                progress(done)
        except RemoteError as error:
            raise RemoteError(f"{error}\n{self._state(touched, done)}") from None
        except BaseException as stop:
            stop.add_note(self._state(touched, done))
            raise

    def _state(self, touched: bool, done: int) -> str:
        if not touched:
            return f"the graph <{self._graph}> is unchanged"
        return (
            f"the graph <{self._graph}> may now be empty or partial "
            f"({done:,} triples were accepted); load it again"
        )

    def _write(self, method: str, chunk: bytes | None) -> requests.Response:
        # A late PUT that ended after its repeat would wipe out the chunks sent in between.
        headers, params = {"Content-Type": _TURTLE}, {"graph": self._graph}
        return self._server.send(method, headers, chunk, params, repeat_if_late=method == "POST")

    def _check_address(self) -> None:
        """At an address that ignores `?graph=`, a PUT would replace something else."""
        if self._ignores_names():
            raise self._wrong_address()

    def _ignores_names(self) -> bool:
        """Whether the address has content for a graph that cannot exist."""
        params = {"graph": uuid4().urn}
        with self._server.send("GET", {"Accept": _TURTLE}, params=params) as response:
            if response.status_code in (204, 404):
                return False
            if response.status_code == 400:
                return True
            if response.status_code != 200:
                raise self._server.refusal(response)
            try:
                start = b"".join(islice(response.iter_content(1), _PROBED_BYTES))
                return len(start) == _PROBED_BYTES or bool(list(parse(start, RdfFormat.TURTLE)))
            except (SyntaxError, requests.RequestException):
                return True

    def _wrong_address(self) -> RemoteError:
        return self._server.error(f"this address does not serve graphs by name; {_HINT}")


def _chunks(triples: Iterable[Quad]) -> Iterator[tuple[bytes, int]]:
    """N-Triples, and how many."""
    rest, chunk, count = iter(triples), bytearray(), 0
    while step := list(islice(rest, _TRIPLES_A_STEP)):
        chunk += serialize(step, format=RdfFormat.N_TRIPLES) or b""
        count += len(step)
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk), count
            chunk, count = bytearray(), 0
    if count:
        yield bytes(chunk), count
