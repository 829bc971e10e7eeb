"""The query operation of the SPARQL 1.1 protocol, and the files that queries give."""

from urllib.parse import parse_qsl

from starlette.background import BackgroundTask
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response

from kgx.web.headers import preferred
from kgx.web.pool import LONGEST_QUERY, Pool
from kgx.web.worker import READ_ONLY, Job, Refusal

_FORM, _QUERY, _UPDATE = (
    f"application/{name}" for name in ("x-www-form-urlencoded", "sparql-query", "sparql-update")
)


async def endpoint(request: Request) -> Response:
    try:
        fields = ImmutableMultiDict(await _fields(request))
        if "update" in fields:
            raise HTTPException(403, READ_ONLY)
        if len(queries := fields.getlist("query")) != 1:
            raise HTTPException(400, 'give one "query" parameter, or use the page at /query')
    except HTTPException as error:
        return PlainTextResponse(f"{error.detail}\n", error.status_code)
    wanted = preferred(request.headers.get("accept") or "*/*")
    default, named = (fields.getlist(f"{kind}-graph-uri") for kind in ("default", "named"))
    answer = await answered(request, Job(queries[0], None, wanted, default, named))
    if isinstance(answer, Refusal):
        return PlainTextResponse(f"{answer.message}\n", answer.status)
    answer.headers["vary"] = "accept"
    return answer


async def answered(request: Request, job: Job, name: str | None = None) -> Response | Refusal:
    """The answer is whole before it is sent, so a query that fails gives no part of one."""
    pool: Pool = request.app.state.pool
    file = pool.draft()
    result = await pool.do(job._replace(file=file), request.is_disconnected)
    if isinstance(result, Refusal):
        file.unlink(missing_ok=True)
        return result
    done = BackgroundTask(file.unlink)
    return FileResponse(file, media_type=str(result), filename=name, background=done)


async def _fields(request: Request) -> list[tuple[str, str]]:
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        fields = parse_qsl(request.scope["query_string"].decode(), errors="strict")
        if request.method != "POST":
            return fields
        if kind not in (_FORM, _QUERY, _UPDATE):
            raise HTTPException(415, f"post {_FORM} or {_QUERY}")
        body = (await _body(request)).decode("utf-8-sig")
        if kind == _FORM:
            return fields + parse_qsl(body, errors="strict")
    except UnicodeError:
        raise HTTPException(400, "the request is not in UTF-8") from None
    return [*fields, ("query" if kind == _QUERY else "update", body)]


async def _body(request: Request) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > LONGEST_QUERY:
            raise HTTPException(413, f"a query may take up to {LONGEST_QUERY:,} bytes")
    return bytes(body)
