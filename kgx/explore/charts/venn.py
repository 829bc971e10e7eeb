"""Which concepts of one role are shared by two to four of another."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import cos, hypot, pi, radians, sin
from typing import NamedTuple

from kgx.errors import UsageError
from kgx.explore.charts.chart import Chart, Spec, Subject
from kgx.explore.charts.colours import CATEGORIES, legend
from kgx.explore.selection import variable
from kgx.explore.series import series, two_roles
from kgx.store.answer import Answer

_DEFAULT_SETS, _POINTS, _GRID, _MOST_NAMED = 3, 120, 100, 25


class _Ellipse(NamedTuple):
    """In a square of 100, whose y runs downwards."""

    x: float
    y: float
    long: float
    short: float
    degrees: float = 0

    def outline(self) -> Iterator[tuple[float, float]]:
        c, s = cos(radians(self.degrees)), sin(radians(self.degrees))
        for step in range(_POINTS + 1):
            angle = 2 * pi * step / _POINTS
            u, v = self.long * cos(angle), self.short * sin(angle)
            yield round(self.x + u * c - v * s, 2), round(self.y + u * s + v * c, 2)

    def depth(self, x: float, y: float) -> float:
        """About how far a point is inside. Outside, it is negative."""
        c, s = cos(radians(self.degrees)), sin(radians(self.degrees))
        u, v = (x - self.x) * c + (y - self.y) * s, (y - self.y) * c - (x - self.x) * s
        return (1 - hypot(u / self.long, v / self.short)) * self.short


_LAYOUTS = {
    2: [_Ellipse(35, 50, 30, 30), _Ellipse(65, 50, 30, 30)],
    3: [_Ellipse(36, 38, 29, 29), _Ellipse(64, 38, 29, 29), _Ellipse(50, 62, 29, 29)],
    4: [
        *(_Ellipse(35, 60, 36, 22.5, 40), _Ellipse(45, 50, 36, 22.5, 40)),
        *(_Ellipse(54.4, 50, 36, 22.5, -40), _Ellipse(64.4, 60, 36, 22.5, -40)),
    ],
}


def venn(subject: Subject) -> Chart:
    """The sets are the names given for a role, or else the three most reported of the first."""
    explorer, selection, say = subject
    roles = sorted(two_roles(selection), key=lambda role: len(selection.groups(role)) < 2)
    if len(selection.groups(roles[0])) not in (0, *_LAYOUTS):
        raise UsageError(f"a Venn diagram takes 2 to {max(_LAYOUTS)} names of one role, or none")
    names = series(explorer, selection, roles[0], _DEFAULT_SETS)
    sparql = explorer.queries.combinations(selection, {roles[0]: names, roles[1]: {}})
    answer = explorer.answer(sparql)
    if len(names) == 1:
        raise UsageError(
            f'only "{min(names)}" is left, and a Venn diagram takes 2 sets; filter less'
        )
    sets = [{str(member) for name, member, _ in answer.rows if name == own} for own in names]
    zones = defaultdict(list)
    for member in sorted(set[str]().union(*sets)):
        zones[tuple(member in members for members in sets)].append(member)

    def holders(zone: Sequence[bool]) -> str:
        return " ∩ ".join(name for name, inside in zip(names, zone, strict=True) if inside)

    body: Spec = {}
    if zones:
        ellipses = _LAYOUTS[len(names)]
        sized = [f"{name} ({len(members)})" for name, members in zip(names, sets, strict=True)]
        figures = []
        for zone, (x, y) in _middles(ellipses).items():
            members = zones.get(zone, [])
            listed = ", ".join(members[:_MOST_NAMED]) + "…" * (len(members) > _MOST_NAMED)
            words = say("named", name=holders(zone), value=listed or 0)
            figures.append({"x": x, "y": y, "count": len(members), "words": words})
        body = _body(dict(zip(sized, ellipses, strict=True)), figures)
    rows = [
        (holders(zone), member) for zone in sorted(zones, reverse=True) for member in zones[zone]
    ]
    data = Answer(tuple(map(variable, roles)), list(rows))
    about = say.title("about-venn", first=say(roles[0]), second=say(roles[1]))
    return subject.chart(about, body, (520, 440), data, sparql)


def _middles(ellipses: Sequence[_Ellipse]) -> dict[tuple[bool, ...], tuple[int, int]]:
    """The point of each zone that is farthest from any outline."""
    best: dict[tuple[bool, ...], tuple[float, tuple[int, int]]] = {}
    for x, y in product(range(_GRID), repeat=2):
        depths = [ellipse.depth(x, y) for ellipse in ellipses]
        if any(zone := tuple(depth > 0 for depth in depths)):
            found = min(map(abs, depths)), (x, y)
            best[zone] = max(best.get(zone, found), found)
    return {zone: point for zone, (_, point) in best.items()}


def _body(ellipses: dict[str, _Ellipse], figures: list[Spec]) -> Spec:
    shapes = [
        {"type": "Feature", "shade": name}
        | {"geometry": {"type": "Polygon", "coordinates": [list(ellipse.outline())]}}
        for name, ellipse in ellipses.items()
    ]
    colour = legend(dict(zip(ellipses, CATEGORIES, strict=False)), None)
    colour["legend"] |= {"columns": 2, "symbolOpacity": 1}
    dashes = {"domain": list(ellipses), "range": [[1, 0], [9, 4], [2, 3], [9, 3, 2, 3]]}
    dash = {"field": "shade", "type": "nominal", "scale": dashes, "legend": {"title": None}}
    del colour["legend"]["symbolStrokeColor"], colour["legend"]["symbolStrokeWidth"]
    colour["legend"] |= {"symbolSize": 500, "symbolType": "circle"}
    mark = {"type": "geoshape", "fillOpacity": 0.22, "strokeWidth": 2}
    encoding = {"fill": colour, "stroke": colour, "strokeDash": dash}
    counts = {
        "longitude": {"field": "x", "type": "quantitative"},
        "latitude": {"field": "y", "type": "quantitative"},
        "text": {"field": "count"},
        "tooltip": {"field": "words"},
    }
    text = {"type": "text", "fontSize": 18, "fontWeight": "bold"}
    return {
        "projection": {"type": "identity"},
        "layer": [
            {"data": {"values": shapes}, "mark": mark, "encoding": encoding},
            {"data": {"values": figures}, "mark": text, "encoding": counts},
        ],
    }
