"""A finished chart, and what all charts share."""

import json
from dataclasses import dataclass, field
from functools import cache
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from kgx.errors import UsageError
from kgx.explore.explorer import Explorer
from kgx.explore.families import FROM, REGION, STATUS, TEXT, TO
from kgx.explore.looks import Wording
from kgx.explore.selection import Selection
from kgx.files import replacing
from kgx.store.answer import Answer

Spec = dict[str, Any]
EXTENSIONS = (".png", ".svg", ".html")
INK, FAINT, RULE = "#22282b", "#59646a", "#dfe2df"

_VEGA_LITE = "6.4"
_PAGE = """<!doctype html>
<html lang="{language}"><meta charset="utf-8"><title>{title}</title>
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<div id="chart"></div>
<script>{script}</script>
<script>vegaEmbed("#chart", {spec}, {{renderer: "svg", actions: false, ast: true}})</script>
"""


@cache
def script() -> str:
    """Vega, Vega-Lite and their `vegaEmbed`. It takes two seconds to make."""
    import vl_convert

    return vl_convert.javascript_bundle(None, _VEGA_LITE)  # type: ignore[arg-type]


def checked_extension(path: str | Path) -> str:
    if (extension := Path(path).suffix.lower()) not in EXTENSIONS:
        raise UsageError(f"{path}: a chart's file must end in {', '.join(EXTENSIONS)}")
    return extension


def pointing(link: object) -> Spec:
    """For the marks of rows that have a `link`, which the explorer follows."""
    return {"cursor": "pointer"} if link else {}


@dataclass(frozen=True)
class Chart:
    """A notebook shows it. `data` holds its counts, and `sparql` the query behind them."""

    spec: Spec = field(repr=False)
    data: Answer = field(repr=False)
    sparql: str = field(repr=False)
    title: str
    language: str
    is_empty: bool

    def save(self, path: str | Path) -> None:
        """As PNG, SVG or a page that needs no network, by the extension."""
        import vl_convert

        extension = checked_extension(path)
        if extension == ".png":
            content = vl_convert.vegalite_to_png(self.spec, _VEGA_LITE, 2, allowed_base_urls=[])
        else:
            content = (self._repr_svg_() if extension == ".svg" else self._page()).encode()
        with replacing(Path(path)) as file:
            file.write(content)

    def _repr_svg_(self) -> str:
        import vl_convert

        return vl_convert.vegalite_to_svg(self.spec, _VEGA_LITE, allowed_base_urls=[])

    def _page(self) -> str:
        spec, title = json.dumps(self.spec).replace("<", "\\u003c"), escape(self.title)
        return _PAGE.format(language=self.language, title=title, script=script(), spec=spec)


class Subject(NamedTuple):
    """What a chart is of, and in which language."""

    explorer: Explorer
    selection: Selection
    say: Wording

    @property
    def title(self) -> str:
        """The concepts, regions and period that were chosen."""
        given, family = self.selection.given, self.selection.family
        parts = [", ".join(self.selection.groups(role)) for role in family.roles]
        if not any(parts) or self.selection.relations != family.relations:
            parts.append(", ".join(map(self.say, self.selection.relations)))
        parts += [
            ", ".join(given.get(f.name, ())) for f in family.facets if f.role not in family.roles
        ]
        parts.append(", ".join(given.get(REGION, ())))
        first, last = ("".join(given.get(name, ())) for name in (FROM, TO))
        period = "period" if first and last else "since" if first else "until"
        parts.append(first if first == last else self.say(period, first=first, last=last))
        title = " · ".join(filter(None, parts))
        return title[:1].upper() + title[1:]

    @property
    def conditions(self) -> list[str]:
        """The other filters, in words."""
        given, family, say = self.selection.given, self.selection.family, self.say
        scales = {STATUS: family.statuses} if family.has_statuses else {}
        scales |= {name: tuple(values) for name, values in given.items() if name == STATUS}
        scales |= {name: tuple(given[name]) for name in family.attributes if name in given}
        named = {n: ", ".join(say.value(n, v) for v in values) for n, values in scales.items()}
        named |= {TEXT: ", ".join(given[TEXT])} if TEXT in given else {}
        return [say("named", name=say(name), value=value) for name, value in named.items()]

    def chart(
        self, about: str, body: Spec, size: tuple[int, int], data: Answer, sparql: str
    ) -> Chart:
        """`about` says what is drawn. An empty `body` says that nothing was found."""
        subtitle = [about, " · ".join(self.conditions)]
        if is_empty := not (body.get("layer") or body.get("concat")):
            text = {"type": "text", "text": self.say("nothing"), "fontSize": 15, "color": FAINT}
            body, size = {"layer": [{"data": {"values": [{}]}, "mark": text}]}, (size[0], 120)
        spec = {
            "$schema": f"https://vega.github.io/schema/vega-lite/v{_VEGA_LITE[0]}.json",
            "title": {"text": self.title, "subtitle": subtitle},
            "description": f"{self.title}. {about}",
            **({} if "concat" in body else {"width": size[0], "height": size[1]}),
            "config": _CONFIG | {"locale": self.say.formats},
        }
        return Chart(spec | body, data, sparql, self.title, self.say.language, is_empty)


_TEXT = {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "titleColor": FAINT}
_CONFIG: Spec = {
    "font": "Liberation Sans, Helvetica, Arial, sans-serif",
    "padding": 12,
    "view": {"stroke": None},
    "text": {"color": INK, "fontSize": 12},
    "title": {
        "anchor": "start",
        "fontSize": 18,
        "color": INK,
        "offset": 16,
        "subtitleFontSize": 13,
        "subtitleColor": FAINT,
        "subtitlePadding": 6,
    },
    "axis": _TEXT | {"gridColor": RULE, "domainColor": RULE, "tickColor": RULE, "labelLimit": 220},
    "legend": _TEXT | {"orient": "bottom", "labelLimit": 260, "symbolType": "square"},
}
