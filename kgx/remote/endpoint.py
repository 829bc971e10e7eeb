"""Query one graph at a SPARQL endpoint. An answer is whole, or refused."""

import re
from collections.abc import Iterable, Mapping
from typing import cast

from pyoxigraph import (
    Literal,
    QueryBoolean,
    QueryResultsFormat,
    QuerySolutions,
    QueryTriples,
    Store,
    parse_query_results,
)
from requests import Response
from SPARQLWrapper import POST, SELECT, SPARQLWrapper

from kgx.errors import RemoteError, UsageError
from kgx.remote.graph_store import checked_graph_name
from kgx.remote.server import Server
from kgx.version import __version__

Row = tuple[object, ...]
"""RDF terms, with None for an unbound variable."""

_FEWEST_CUT = 100
"""A server may cut an answer in silence, so one of this many rows is checked by a count."""
_PROLOGUE = re.compile(r"(?:\s|#[^\r\n]*|(?:PREFIX\s*[^\s:]*:|BASE)\s*<[^>]*>)*+", re.IGNORECASE)
_COMMENT_OR_TERM = re.compile(r'#[^\r\n]*|<[^\s>]*>|"[^"\n]*"|[?$:][\w-]+')
_FROM = re.compile(r"\bFROM\b", re.IGNORECASE)
_HINT = (
    "give the store's query address, such as http://localhost:7878/query (Oxigraph) "
    "or http://localhost:8890/sparql (Virtuoso)"
)


class _Wrapper(SPARQLWrapper):
    """SPARQLWrapper's own transport takes passwords across redirects, so it is replaced."""

    def _parseQueryType(self, query: str) -> str:
        return SELECT  # Its guess can take a query for an update.

    def send(self, server: Server) -> Response:
        request = self._createRequest()
        return server.send("POST", dict(request.header_items()), cast(bytes, request.data))


class Endpoint:
    """With no `named_graph`, the default one. `hint` and `anonymous` are those of `Server`."""

    def __init__(
        self,
        url: str,
        named_graph: str | None,
        timeout: float | None,
        *,
        hint: str = _HINT,
        anonymous: bool = False,
    ) -> None:
        self.server = Server(url, timeout, hint, anonymous=anonymous)
        self._graph = "" if named_graph is None else checked_graph_name(named_graph)

    def query(
        self, sparql: str, prefixes: Mapping[str, str]
    ) -> bool | tuple[tuple[str, ...], list[Row]]:
        """A verdict, or columns and rows. Raise SyntaxError for what is not a query."""
        try:  # Some servers would run an update, so none may leave.
            form = Store().query(sparql, prefixes=dict(prefixes))
        except (OSError, RuntimeError) as error:
            raise self.server.error(f"the query was not sent: {error}") from None
        if isinstance(form, QueryTriples):
            cause = "a server may cut a CONSTRUCT or DESCRIBE short with no sign of it"
            raise UsageError(f"{cause}; ask with SELECT, or without --endpoint")
        body = _PROLOGUE.sub("", sparql, count=1)
        if _FROM.search(_COMMENT_OR_TERM.sub(" ", body).partition("{")[0]):
            raise UsageError("take FROM out of the query, and give the graph as --named-graph")
        prologue = "".join(f"PREFIX {name}: <{iri}> " for name, iri in prefixes.items())
        prologue += sparql.removesuffix(body)
        try:
            if isinstance(form, QueryBoolean):
                return self._verdict(prologue + body)
            columns = tuple(variable.value for variable in form.variables)
            return columns, self._whole(prologue, body, columns)
        except SyntaxError:
            cause = "the answer is broken off, or is not SPARQL results; try again, or "
            raise self.server.error(cause + self.server.hint) from None

    def _send(self, sparql: str) -> Response:
        wrapper = _Wrapper(self.server.url, defaultGraph=self._graph, agent=f"kgx/{__version__}")
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setQuery(sparql)
        response = wrapper.send(self.server)
        if response.status_code == 206 or response.headers.get("X-SQL-State") == "S1TAT":
            raise self._cut("ran out of time")
        if response.status_code != 200:
            raise self.server.refusal(response)
        return response

    def _verdict(self, sparql: str) -> bool:
        results = _results(self._send(sparql))
        return bool(results if isinstance(results, QueryBoolean) else list(results))

    def _rows(self, response: Response, columns: Iterable[str]) -> list[Row]:
        results = _results(response)
        if not isinstance(results, QuerySolutions):
            raise SyntaxError
        return [tuple(solution[name] for name in columns) for solution in results]

    def _count(self, prologue: str, select: str) -> int:
        response = self._send(f"{prologue}SELECT (COUNT(*) AS ?kgx_rows) {{ {{ {select}\n}} }}")
        match self._rows(response, ["kgx_rows"]):
            case [(Literal(value=number),)] if number.isdecimal():
                return int(number)
        raise SyntaxError

    def _whole(self, prologue: str, select: str, columns: tuple[str, ...]) -> list[Row]:
        response = self._send(prologue + select)
        rows = self._rows(response, columns)
        if len(rows) < _FEWEST_CUT and "X-SPARQL-MaxRows" not in response.headers:
            return rows
        if (total := self._count(prologue, select)) <= len(rows):
            return rows
        # Virtuoso will not sort past its limit, but it pages through a sorted subquery.
        size, rows = len(rows), []
        wrapped = f"{' '.join(f'?{name}' for name in columns)} {{ {{ {select}\n}} }}"
        while len(rows) < total:
            sparql = f"{prologue}SELECT {wrapped} OFFSET {len(rows)} LIMIT {size}"
            if not (page := self._rows(self._send(sparql), columns)):
                break
            rows += page
        # Nothing binds a server to one order, and pages that overlap would hide other rows.
        distinct = self._count(prologue, f"SELECT DISTINCT {wrapped}")
        if (len(rows), len(set(rows))) != (total, distinct):
            raise self._cut(f"gives {size:,} of {total:,} rows, and its pages do not add up")
        return rows

    def _cut(self, cause: str) -> RemoteError:
        remedy = "narrow the question, or raise the server's limit"
        return self.server.error(f"the server {cause}; {remedy}")


def _results(response: Response) -> QuerySolutions | QueryBoolean:
    """The parser would take XML that stops between two rows for a whole answer."""
    if not response.content.rstrip().endswith(b"sparql>"):
        raise SyntaxError
    return parse_query_results(response.content, QueryResultsFormat.XML)
