"""A network: a dot for each node, and a labelled line for each relation between two."""

from cmath import phase
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import cycle
from math import degrees, sqrt
from typing import NamedTuple

from kgx.explore.charts.chart import FAINT, INK, Chart, Spec, Subject, pointing
from kgx.explore.charts.colours import CATEGORIES
from kgx.explore.network import Edge, Network

WIDE, NARROW = 960, 340
_LETTER, _LONGEST, _APART = 6.8, 30, 7
"""The width of a letter, the most letters of a label, and the space between parallel lines."""
_DASHES = ([1, 0], [7, 3], [2, 3], [9, 3, 2, 3])
_LINE, _CROWD, _CHOSEN = 13, 40, "#d55e00"
_HALO: Spec = {"stroke": "white", "strokeWidth": 4, "strokeJoin": "round"}
_TAG: Spec = {"type": "text", "fontSize": 11, "color": FAINT}
_NAME: Spec = {"type": "text", "fontWeight": "bold", "lineHeight": _LINE}
_HEAD: Spec = {"type": "point", "shape": "M0,-1L.7,1L-.7,1Z", "size": 110, "filled": True}
_DOT: Spec = {"type": "circle", "opacity": 1, "stroke": "white", "strokeWidth": 1.5, "aria": True}


class Links(NamedTuple):
    node: Callable[[str], str | None]
    edge: Callable[[Edge], str | None]


class _Box(NamedTuple):
    centre: complex
    width: float
    height: float

    def meets(self, other: "_Box") -> bool:
        apart = 2 * (self.centre - other.centre)
        is_level = abs(apart.imag) < self.height + other.height
        return is_level and abs(apart.real) < self.width + other.width


def network(subject: Subject, top: int | None = None) -> Chart:
    return drawn(subject, Network(subject.explorer, subject.selection, top))


def drawn(subject: Subject, found: Network, links: Links | None = None, width: int = WIDE) -> Chart:
    say = subject.say
    about = say.title("about-network")
    if len(found.names) < found.total:
        about += f" · {say('most-related', shown=len(found.names), number=say.number(found.total))}"
    body, height = _body(subject, found, links, width) if found.edges else ({}, 0)
    return subject.chart(about, body, (width, height), found.answer, found.sparql)


def colours(subject: Subject) -> dict[str, str]:
    """A relation keeps its colour whatever the filters."""
    relations = enumerate(subject.selection.family.relations)
    return {name: CATEGORIES[n % len(CATEGORIES)] for n, name in relations}


class _Drawing:
    """The rows of each layer, in pixels."""

    def __init__(self, subject: Subject, found: Network, links: Links | None, width: int) -> None:
        from kgx.explore.charts.placing import placed  # No other chart needs numpy.

        self._say, self._found, self._links = subject.say, found, links
        keys = [key for key, _ in found.strengths.most_common()]
        labels = [_label(found, key, _LONGEST if width > NARROW else 20) for key in keys]
        pairs = [(keys.index(edge.start), keys.index(edge.end)) for edge in found.edges]
        points, self.height = placed(list(map(_width, labels)), pairs, width)
        most = max(*found.strengths.values(), 12)
        at = dict(zip(keys, points, strict=True))
        radii = {key: 4 + 9 * sqrt(found.strengths[key] / most) for key in keys}
        self.rows: dict[str, list[Spec]] = defaultdict(list)
        self._taken: list[_Box] = []
        self._heaviest = max(*(edge.observations for edge in found.edges), 6)
        self._taken += [_Box(at[key], 2 * radii[key] + 4, 2 * radii[key] + 4) for key in keys]
        boxes = [_beside(at[k], radii[k], label, -1) for k, label in zip(keys, labels, strict=True)]
        for n, (key, label) in enumerate(zip(keys, labels, strict=True)):
            below = _beside(at[key], radii[key], label, 1)
            rise = sum(at[key].imag - points[a + b - n].imag for a, b in pairs if n in (a, b))
            if rise > 0 and not any(map(below.meets, [*boxes, *self._taken])):
                boxes[n] = below  # Away from its lines.
            self._add_node(key, label, at[key], radii[key], boxes[n])
        self._taken += boxes
        for edge, start, end in _lines(found, at, radii):
            self._add_edge(edge, colours(subject)[edge.relation], start, end)

    def _add_node(
        self, key: str, label: list[str], point: complex, radius: float, box: _Box
    ) -> None:
        found = self._found
        words = " · ".join(filter(None, [found.names[key], found.hints.get(key)]))
        row = {"words": words, "link": self._links and self._links.node(key)}
        dot = {"size": round(4 * radius**2), "fill": _CHOSEN if key == found.around else INK}
        first = box.centre - 0.5j * _LINE * (len(label) - 1)
        self.rows["dots"].append(row | _xy(point) | dot)
        self.rows["names"].append(row | _xy(first) | {"text": label})

    def _add_edge(self, edge: Edge, colour: str, start: complex, end: complex) -> None:
        """Its label lies along it, if there is room. In a crowd, the heavy lines stand out."""
        found, say, name = self._found, self._say, self._say(edge.relation)
        words = f"{found.names[edge.start]} · {name} · {found.names[edge.end]}"
        words = say("named", name=words, value=say.counted(edge.observations, "observation"))
        weight, is_crowded = (
            edge.observations / self._heaviest,
            len(found.edges) > max(_CROWD, 2 * len(found.names)),
        )
        row: Spec = {"text": name, "words": words, "link": self._links and self._links.edge(edge)}
        row["opacity"] = round(0.25 + 0.7 * weight**0.7, 2) if is_crowded else 0.9
        span = end - start
        angle = round(degrees(phase(span)))
        line = _xy(start) | _xy(end, "2") | {"width": round(1 + 4 * weight, 1)}
        self.rows["lines"].insert(0, row | line)
        if not found.is_mutual(edge.relation):
            self.rows["heads"].append(row | _xy(end) | {"angle": angle + 90, "fill": colour})
        length = 0.85 * _width([name])
        if abs(span) < length + 12:
            return
        reach = span / abs(span) * length
        spots = (start + span * part for part in (0.5, 0.38, 0.62, 0.28, 0.72))
        margin = 30 if is_crowded else 12
        boxes = (_Box(spot, abs(reach.real) + margin, abs(reach.imag) + margin) for spot in spots)
        if box := next((box for box in boxes if not any(map(box.meets, self._taken))), None):
            self._taken.append(box)
            self.rows["tags"].append(row | _xy(box.centre) | {"angle": (angle + 90) % 180 - 90})


def _body(subject: Subject, found: Network, links: Links | None, width: int) -> tuple[Spec, int]:
    drawing, used = _Drawing(subject, found, links, width), {e.relation for e in found.edges}
    styles = [
        (subject.say(name), colour, dashes)
        for (name, colour), dashes in zip(colours(subject).items(), cycle(_DASHES))
        if name in used
    ]
    names, shades, dashes = map(list, zip(*styles, strict=True))
    key = {"title": None, "symbolType": "stroke", "symbolStrokeWidth": 3, "symbolSize": 700}
    key |= {"symbolOpacity": 1, "columns": width // 160}

    def styled(styles: object) -> Spec:
        scale = {"domain": names, "range": styles}
        return {"field": "text", "type": "nominal", "scale": scale, "legend": key}

    def layer(rows: str, mark: Spec, *raw: str, **encoding: Spec) -> Spec:
        encoding |= {name: _raw(name) for name in raw}
        encoding |= {"text": {"field": "text"}} if mark["type"] == "text" else {}
        encoding |= {"tooltip": {"field": "words"}, "description": {"field": "words"}}
        mark = {"aria": False} | mark | pointing(links)
        return {"data": {"values": drawing.rows[rows]}, "mark": mark, "encoding": encoding}

    ends = {"x2": {"field": "x2"}, "y2": {"field": "y2"}, "strokeWidth": _raw("width")}
    ends |= {"stroke": styled(shades), "strokeDash": styled(dashes)}
    layers = [
        layer("lines", {"type": "rule", "aria": True}, "opacity", **ends),
        layer("heads", _HEAD, "fill", "angle", "opacity"),
        layer("tags", _TAG | _HALO, "angle"),
        layer("tags", _TAG, "angle"),
        layer("names", _NAME | _HALO),
        layer("names", _NAME),
        layer("dots", _DOT, "size", "fill"),
    ]
    place = {
        axis: _raw(axis) | {"axis": None, "scale": {"domain": domain, "nice": False}}
        for axis, domain in (("x", [0, width]), ("y", [drawing.height, 0]))
    }
    layers = [layer for layer in layers if layer["data"]["values"]]
    return {"encoding": place, "layer": layers, "usermeta": {"fixed": True}}, drawing.height


def _beside(point: complex, radius: float, label: list[str], side: int) -> _Box:
    """A label's place below a dot (1) or above it (-1)."""
    height = _LINE * len(label)
    return _Box(point + 1j * side * (radius + 3 + height / 2), _width(label), height)


def _width(label: list[str]) -> float:
    return _LETTER * max(map(len, label))


def _label(found: Network, key: str, longest: int) -> list[str]:
    hint = found.distinction(key)
    while len(hint) > longest and ", " in hint:
        hint = hint.rpartition(", ")[0]
    lines = filter(None, [found.names[key], hint])
    return [line if len(line) <= longest else f"{line[: longest - 1]}…" for line in lines]


def _lines(
    found: Network, at: dict[str, complex], radii: dict[str, float]
) -> Iterator[tuple[Edge, complex, complex]]:
    """From rim to rim. Those between the same two nodes run side by side."""
    bundles = defaultdict(list)
    for edge in found.edges:
        bundles[frozenset((edge.start, edge.end))].append(edge)
    for edge in found.edges:
        bundle, span = bundles[frozenset((edge.start, edge.end))], at[edge.end] - at[edge.start]
        along = span / (abs(span) or 1)
        side = 1j * along * (1 if edge.start < edge.end else -1)
        shift = side * _APART * (bundle.index(edge) - (len(bundle) - 1) / 2)
        head = 0 if found.is_mutual(edge.relation) else 7
        start = at[edge.start] + along * radii[edge.start]
        yield edge, start + shift, at[edge.end] - along * (radii[edge.end] + head) + shift


def _xy(point: complex, suffix: str = "") -> Spec:
    return {f"x{suffix}": round(point.real, 1), f"y{suffix}": round(point.imag, 1)}


def _raw(field: str) -> Spec:
    """A channel that takes a field's values as they are."""
    return {"field": field, "type": "nominal" if field == "fill" else "quantitative", "scale": None}
