"""Answer the queries that users write, in a process that can be killed."""

import os
import re
import secrets
import string
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BufferedWriter, FileIO
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NamedTuple

from pyoxigraph import NamedNode, Store

from kgx.columns.values import spelled
from kgx.errors import KgxError, UsageError
from kgx.output.tables import csv_lines
from kgx.rdf.terms import CONTAINS
from kgx.store import results
from kgx.store.answer import Answer
from kgx.store.asking import brief
from kgx.store.graph import Graph
from kgx.store.snapshot import FAULTS

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer

LARGEST_ANSWER = 500_000_000
READ_ONLY = "this endpoint is read-only: it takes SELECT, ASK, CONSTRUCT and DESCRIBE"
SPREADSHEET = "text/csv; charset=utf-8; header=present"

_SERVICE = re.compile("service", re.IGNORECASE)
_UPDATE = re.compile(r"\b(?:load|insert|delete|clear|drop|create|copy|move|add)\b", re.IGNORECASE)
_ROWS_AT_ONCE = 5_000


class Job(NamedTuple):
    """With no `file`, the result is an Answer. Otherwise it is the media type that was written."""

    sparql: str
    file: Path | None = None
    wanted: Sequence[str] = ()
    """Media types, the best first."""
    default_graphs: Sequence[str] = ()
    named_graphs: Sequence[str] = ()
    most_rows: int | None = None


class Refusal(NamedTuple):
    status: int
    message: str


Result = Answer | str | Refusal


def start(folder: Path, profile: str | None) -> Callable[[Any], Result]:
    with suppress(AttributeError):  # Windows has no such call.
        os.nice(19)  # The explorer's pages come first.
    graph: _Served | None = None

    def do(job: Job) -> Result:
        nonlocal graph
        try:
            graph = graph if graph and graph.is_current() else _Served(folder, profile)
            return graph.do(job)
        except (SyntaxError, ValueError) as error:
            hint = f"; {READ_ONLY}" if _UPDATE.search(job.sparql) else ""
            return Refusal(400, f"not a SPARQL query: {brief(str(error))}{hint}")
        except (KgxError, *FAULTS) as error:
            return Refusal(400 if isinstance(error, UsageError | RuntimeError) else 500, str(error))

    return do


class _Served(Graph):
    def do(self, job: Job) -> Result:
        self._refuse_service(job.sparql)
        if not job.file:
            return self._rows(job)
        with BufferedWriter(_Limited(job.file, "wb")) as file:
            written = (
                self._spreadsheet(job, file)
                if SPREADSHEET in job.wanted
                else self._results(job, file)
            )
        return written or Refusal(406, "no media type of the Accept header suits this query")

    def _refuse_service(self, sparql: str) -> None:
        """Only Oxigraph's parser can tell the keyword from the same letters in a text or a name.

        With other letters in their place, the query is still valid unless they were the keyword.
        """
        if not _SERVICE.search(sparql):
            return
        other = "".join(secrets.choice(string.ascii_lowercase[6:]) for _ in "service")
        prefixes = {_SERVICE.sub(other, name): iri for name, iri in self._prefixes.items()}
        masked = _SERVICE.sub(lambda found: _in_case(other, found[0]), sparql)
        functions: dict[NamedNode, Any] = {NamedNode(CONTAINS): lambda *terms: None}
        try:
            Store().query(masked, prefixes=prefixes, custom_functions=functions)
        except SyntaxError as error:
            cause = f"SERVICE is refused here; if the query has none, it has {brief(str(error))}"
            raise UsageError(cause) from None

    def _rows(self, job: Job) -> Answer:
        if found := self._index.columns.ask(job.sparql, self._prefixes):
            return Answer(found[0], found[1][: job.most_rows])
        return Answer.from_results(self._index.results(job.sparql, self._prefixes), job.most_rows)

    def _spreadsheet(self, job: Job, file: BinaryIO) -> str:
        write_spreadsheet(self._rows(job), file)
        return SPREADSHEET

    def _results(self, job: Job, file: BinaryIO) -> str | None:
        """The graph is the default one, and also answers to its base IRI."""
        dataset = {}
        if self._state.base not in job.default_graphs and (job.default_graphs or job.named_graphs):
            dataset = {"default_graph": list(map(NamedNode, job.default_graphs))}
        elif found := self._index.columns.ask(job.sparql, self._prefixes, spelled):
            return results.write_rows(*found, file, job.wanted)
        return results.write(
            self._index.results(job.sparql, self._prefixes, **dataset), file, job.wanted
        )


def write_spreadsheet(answer: Answer, file: BinaryIO) -> None:
    """Without its first character, Excel would misread every accent."""
    file.write(f"\ufeff{csv_lines([answer.columns])}".encode())
    rows = iter(answer.rows)
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        file.write(csv_lines(some).encode())


def _in_case(letters: str, model: str) -> str:
    return "".join(a.upper() if b.isupper() else a for a, b in zip(letters, model, strict=True))


class _Limited(FileIO):
    def write(self, data: "ReadableBuffer", /) -> int:
        if self.tell() > LARGEST_ANSWER:
            size = f"{LARGEST_ANSWER // 10**6} MB"
            raise UsageError(f"the answer is over {size}; add a LIMIT, or use kgx query")
        return super().write(data)
