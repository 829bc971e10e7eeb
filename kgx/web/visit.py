"""One request for a page: its graph, its language, and the addresses that it links to."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.requests import Request
from starlette.responses import HTMLResponse

from kgx.explore.charts.chart import Subject
from kgx.explore.concepts import Entry
from kgx.explore.explorer import Explorer
from kgx.explore.looks import DEFAULT_LANGUAGE, LOCALES
from kgx.explore.selection import variable
from kgx.web.headers import preferred

LANGUAGE, PAGE = "lang", "page"
OPTIONS = (LANGUAGE, PAGE, "measure", "level", "step", "order", "top")
"""The parameters of an address that are no filters."""

Change = str | int | Iterable[str] | None

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"languages": list(LOCALES), "variable": variable}


def language_of(request: Request) -> str:
    tags = [
        request.query_params.get(LANGUAGE, ""),
        *preferred(request.headers.get("accept-language", "")),
    ]
    codes = (tag.partition("-")[0] for tag in tags)
    return next((code for code in codes if code in LOCALES), DEFAULT_LANGUAGE)


class Visit:
    def __init__(self, request: Request) -> None:
        self.explorer: Explorer = request.app.state.live.current()
        self.path: str = quote(request.scope["path"])
        self.say = self.explorer.wording(language_of(request))
        self.given: dict[str, list[str]] = {}
        for name, value in dict.fromkeys(request.query_params.multi_items()):
            if value.strip():
                self.given.setdefault(name, []).append(value.strip())

    def option(self, name: str) -> str | None:
        return self.given[name][-1] if name in self.given else None

    @property
    def filters(self) -> dict[str, list[str]]:
        return {name: values for name, values in self.given.items() if name not in OPTIONS}

    @cached_property
    def subject(self) -> Subject:
        return Subject(self.explorer, self.explorer.select(self.filters), self.say)

    def link(
        self, path: str | None = None, changes: Mapping[str, Change] = {}, **more: Change
    ) -> str:
        """This address, on its first page, with some parameters replaced. None drops one."""
        return _address(path or self.path, {**self.given, PAGE: None, **changes, **more})

    def fresh(self, path: str, changes: Mapping[str, Change] = {}, **more: Change) -> str:
        """An address that keeps only the language."""
        return _address(path, {LANGUAGE: self.option(LANGUAGE), **changes, **more})

    def without(self, name: str, value: str, instead: str = "") -> str:
        values = [instead if other == value else other for other in self.given[name]]
        return self.link(None, {name: list(filter(None, values))})

    def concept(self, entry: Entry) -> str:
        return self.fresh(f"/concept/{entry.type}/{quote(entry.slug, safe='')}")

    def person(self, iri: str) -> str:
        return self.fresh(f"/person/{iri.rpartition('/')[2]}")

    def report(self, iri: str) -> str:
        """The page of an observation's document, at its evidence."""
        _, document, report = iri.rsplit("/", 2)
        return self.fresh(f"/document/{document}", report=report) + "#evidence"

    def page(self, template: str, status: int = 200, **values: object) -> HTMLResponse:
        known = {"visit": self, "say": self.say, "explorer": self.explorer}
        html = _TEMPLATES.get_template(f"{template}.html").render(known | values)
        return HTMLResponse(html, status, {"vary": "accept-language"})


def _address(path: str, parameters: dict[str, Change]) -> str:
    query = urlencode({n: v for n, v in parameters.items() if v is not None}, doseq=True, safe=",")
    return f"{path}?{query}" if query else path
