"""The routes. A page, or a table on one, has its CSV at `/csv/…` and its query at `/query/…`."""

import hashlib
from collections.abc import Callable
from io import BytesIO
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from kgx.errors import KgxError, UsageError
from kgx.explore.charts.chart import script
from kgx.store.answer import Answer
from kgx.web import concepts, documents, persons, protocol, views
from kgx.web.live import Live
from kgx.web.pool import Pool
from kgx.web.views import Data
from kgx.web.visit import Visit
from kgx.web.worker import SPREADSHEET, Job, Refusal, write_spreadsheet

_ROWS_SHOWN = 500


def application(live: Live, pool: Pool) -> Starlette:
    routes = [
        _page("/", _home),
        _page("/explore", lambda visit: views.show(visit, None)),
        _page("/persons", persons.index),
        _page("/person/{key}", persons.show),
        Route("/sparql", protocol.endpoint, methods=["GET", "POST"]),
        Route("/static/charts.js", _library(script().encode())),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
        Route("/query", _query),
        Route("/csv/query", _query_as_csv),
        Route("/query/{of:path}", _query),
        Route("/csv/{of:path}", _csv),
        _page("/complete", concepts.complete),
        _page("/concepts", lambda visit: concepts.index(visit, None)),
        _page("/concepts/{kind}", concepts.index),
        _page(
            "/concept/{kind}/{slug:path}",
            lambda v, *name: concepts.show(v, concepts.find(v, *name)),
        ),
        _page("/document/{key}", documents.show),
        _page("/original/{key}", documents.original),
        _page("/{name}", views.show),
    ]
    app = Starlette(routes=routes, exception_handlers={HTTPException: _failed, KgxError: _failed})
    app.state.live, app.state.pool = live, pool
    return app


def _home(visit: Visit) -> Response:
    return persons.index(visit) if visit.explorer.persons else views.show(visit, None)


def _page(path: str, show: Callable[..., Response]) -> Route:
    def endpoint(request: Request) -> Response:
        return show(Visit(request), *request.path_params.values())

    return Route(path, endpoint)


def _library(content: bytes) -> Callable[[Request], Response]:
    headers = {"etag": f'"{hashlib.sha256(content).hexdigest()[:16]}"'}

    def endpoint(request: Request) -> Response:
        if request.headers.get("if-none-match") == headers["etag"]:
            return Response(None, 304, headers)
        return Response(content, 200, headers, "text/javascript")

    return endpoint


def _data(visit: Visit, path: str) -> Data:
    match path.split("/", 2):
        case ["concept", kind, slug]:
            return concepts.data(visit, concepts.find(visit, kind, slug))
        case ["document", key]:
            return documents.data(visit, key)
        case ["persons"]:
            return persons.listed(visit)
        case ["person", key, *table]:
            return persons.data(visit, key, *table)
        case ["question", name] if name in visit.explorer.questions:
            return Data(visit.explorer.questions[name].text)
        case _:
            return views.data(visit, path)


async def _csv(request: Request) -> Response:
    visit, path = await run_in_threadpool(Visit, request), request.path_params["of"]
    sparql, answer = await run_in_threadpool(_data, visit, path)
    name = f"{path.partition('/')[0]}.csv"
    if answer is None:
        return await _download(request, sparql, name)
    write_spreadsheet(answer, file := BytesIO())
    headers = {"content-disposition": f'attachment; filename="{name}"'}
    return Response(file.getvalue(), 200, headers, SPREADSHEET)


async def _query_as_csv(request: Request) -> Response:
    return await _download(request, request.query_params.get("query", ""), "query.csv")


async def _download(request: Request, sparql: str, name: str) -> Response:
    answer = await protocol.answered(request, Job(sparql, wanted=[SPREADSHEET]), name)
    if isinstance(answer, Refusal):
        raise HTTPException(*answer)
    return answer


async def _query(request: Request) -> Response:
    visit = await run_in_threadpool(Visit, request)
    sparql, result = visit.option("query"), None
    if path := request.path_params.get("of"):
        sparql = (await run_in_threadpool(_data, visit, path)).sparql
    if sparql and not (path or "").startswith("question/"):  # Those are there to be edited.
        job = Job(sparql, most_rows=_ROWS_SHOWN + 1)
        result = await request.app.state.pool.do(job, request.is_disconnected)
    values = {
        "sparql": sparql,
        "answer": result if isinstance(result, Answer) else None,
        "fault": result.message if isinstance(result, Refusal) else None,
        "most": _ROWS_SHOWN,
        "questions": visit.explorer.questions.values(),
    }
    return await run_in_threadpool(visit.page, "query", 200, **values)


def _failed(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message, headers = error.status_code, error.detail, error.headers
    else:
        status, message, headers = 400 if isinstance(error, UsageError) else 503, str(error), None
    try:
        if "text/html" in request.headers.get("accept", ""):
            return Visit(request).page("error", status, code=status, message=message)
    except KgxError:
        pass  # There is no graph to make a page from.
    return PlainTextResponse(f"{message}\n", status, headers)
