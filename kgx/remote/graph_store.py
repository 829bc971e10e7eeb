"""Replace one named graph of a triple store, by the SPARQL 1.1 Graph Store protocol."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from itertools import islice
from tempfile import TemporaryFile
from typing import IO, cast
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import requests
from pyoxigraph import NamedNode, Quad, RdfFormat, parse, serialize
from urllib3.exceptions import HTTPError

from kgx.errors import RemoteError, UsageError
from kgx.remote.difference import Difference, steps
from kgx.remote.mark import Mark, mark_name
from kgx.remote.server import Server

CHUNK_BYTES = 3_000_000
"""Virtuoso can hang on a request that is much larger."""

_ACCEPTED = (200, 201, 204)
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
        example = "https://example.org/data/"
        raise UsageError(f'--named-graph "{iri}" is not an IRI; try {example}') from None


class GraphStore:
    def __init__(self, url: str, named_graph: str, timeout: float | None) -> None:
        self._server = Server(url, timeout, _HINT)
        parts = urlsplit(url)
        beside = parts._replace(path=f"{parts.path.rpartition('/')[0]}/update")
        self._updates = Server(beside.geturl(), timeout, _HINT)
        self._graph, self._is_oxigraph = checked_graph_name(named_graph), False
        if {"graph", "graph-uri", "default", "context"} & set(parse_qs(parts.query, True)):
            raise UsageError("the URL names a graph; end it before the ?, and give --named-graph")

    def replace(
        self,
        triples: Callable[[], Iterable[Quad]],
        progress: Callable[[int], None],
        *,
        owner: str,
        force: bool = False,
    ) -> None:
        """The first chunk replaces the graph, and the others add to it; or else it is patched.

        Without `force`, the graph must be empty or an earlier load by the same `owner`. The triples
        must have no blank node, so that adding a chunk twice changes nothing.
        """
        done, touched = 0, False
        try:
            self._check_address()
            with TemporaryFile() as spool:
                last, patch = (Mark(), None) if force else self._check_owner(owner, triples, spool)
                # The mark goes ahead of the triples, so that it holds wherever the load stops.
                written = frozenset(patch.properties if patch else ())
                mark = Mark(owner, last.properties | written)
                if patch:
                    self._leave(mark, force)
                    done, touched = patch.kept, True
                    self._delete(patch.stale())
                    progress(done)
            added = patch.lacking(triples()) if patch else triples()
            for chunk, count, properties in _chunks(added):
                written |= properties
                if not touched or not written <= mark.properties:
                    mark = Mark(owner, mark.properties | written)
                    self._leave(mark, force)
                is_first, touched = not touched, True
                response = self._write("PUT" if is_first else "POST", self._graph, chunk)
                if response.status_code not in _ACCEPTED:
                    touched = not (is_first and response.status_code in (401, 403, 404, 405, 415))
                    raise self._server.refusal(response)
                if is_first and self._ignores_names():
                    # The address held nothing before, so it holds only what was just sent.
                    touched = not self._write("DELETE", self._graph, None).ok
                    raise self._wrong_address()
                done += count
                progress(done)
            self._leave(Mark(owner, written, done), force)
        except RemoteError as error:
            raise RemoteError(f"{error}\n{self._state(touched, done)}") from None
        except BaseException as stop:
            stop.add_note(self._state(touched, done))
            raise

    def _check_owner(
        self, owner: str, triples: Callable[[], Iterable[Quad]], spool: IO[bytes]
    ) -> tuple[Mark, Difference | None]:
        """The last load's mark, and how the graph differs from `triples` if it can be patched."""
        try:
            mark, patch = Mark.from_triples(self._read(mark_name(self._graph))), None
            if mark.owner == owner and self._can_patch():
                patch = Difference(triples(), spool)
            with closing(self._read(self._graph)) as held:
                objection = mark.objection(owner, patch.noting(held) if patch else held)
        except (SyntaxError, OSError, HTTPError):
            objection = "cannot be read back whole, to see whose it is"
        if objection:
            remedy = "give another --named-graph, or --replace to lose what it holds"
            raise self._server.error(f"the graph <{self._graph}> {objection}; {remedy}")
        return mark, patch

    def _can_patch(self) -> bool:
        """Oxigraph empties a graph in one transaction, which takes minutes and gigabytes."""
        return self._is_oxigraph and self._update(b"DELETE DATA {}").status_code in _ACCEPTED

    def _delete(self, triples: Iterable[Quad]) -> None:
        for chunk, _, _ in _chunks(triples):
            response = self._update(
                b"DELETE DATA { GRAPH <%b> { %b } }" % (self._graph.encode(), chunk)
            )
            if response.status_code not in _ACCEPTED:
                raise self._updates.refusal(response)

    def _update(self, update: bytes) -> requests.Response:
        return self._updates.send("POST", {"Content-Type": "application/sparql-update"}, update)

    def _leave(self, mark: Mark, force: bool) -> None:
        name = mark_name(self._graph)
        response = self._write("PUT", name, mark.to_bytes(self._graph))
        if response.status_code == 403:
            if not force:
                remedy = "give the user that right, or load with --replace"
                raise self._server.error(f"HTTP 403; the load's mark goes in <{name}>: {remedy}")
        elif response.status_code not in _ACCEPTED:
            raise self._server.refusal(response)

    def _read(self, graph: str) -> Generator[Quad, None, None]:
        headers = {"Accept": f"application/n-triples, {_TURTLE};q=0.9"}
        with self._server.send("GET", headers, params={"graph": graph}) as response:
            if response.status_code == 200:
                response.raw.decode_content = True
                yield from parse(cast(IO[bytes], response.raw), RdfFormat.TURTLE, lenient=True)
            elif response.status_code not in (204, 404):
                raise self._server.refusal(response)

    def _state(self, touched: bool, done: int) -> str:
        if not touched:
            return f"the graph <{self._graph}> is unchanged"
        return (
            f"the graph <{self._graph}> may now be empty or partial "
            f"({done:,} triples were accepted); load it again"
        )

    def _write(self, method: str, graph: str, chunk: bytes | None) -> requests.Response:
        # A late PUT that ended after its repeat would wipe out the chunks sent in between.
        headers, params = {"Content-Type": _TURTLE}, {"graph": graph}
        if method == "POST" and self._is_oxigraph:  # Its bulk loader is three times as fast.
            params["no_transaction"] = ""
        return self._server.send(method, headers, chunk, params, repeat_if_late=method == "POST")

    def _check_address(self) -> None:
        """At an address that ignores `?graph=`, a PUT would replace something else."""
        if self._ignores_names():
            raise self._wrong_address()

    def _ignores_names(self) -> bool:
        """Whether the address has content for a graph that cannot exist."""
        params = {"graph": uuid4().urn}
        with self._server.send("GET", {"Accept": _TURTLE}, params=params) as response:
            self._is_oxigraph = response.headers.get("Server", "").startswith("Oxigraph/")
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


def _chunks(triples: Iterable[Quad]) -> Iterator[tuple[bytes, int, set[NamedNode]]]:
    """N-Triples, how many, and their properties."""
    chunk, count, properties = bytearray(), 0, set()
    for step in steps(triples, _TRIPLES_A_STEP):
        chunk += serialize(step, format=RdfFormat.N_TRIPLES) or b""
        count += len(step)
        properties |= {triple.predicate for triple in step}
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk), count, properties
            chunk, count, properties = bytearray(), 0, set()
    if count:
        yield bytes(chunk), count, properties
