"""A small map for each month, with the state of each place."""

from collections.abc import Iterator
from math import cos, radians

from kgx.explore.charts.chart import FAINT, INK, Chart, Spec, Subject, pointing
from kgx.explore.charts.times import Link
from kgx.explore.outlines import Ring
from kgx.explore.states import Months, Point, Word

_LOOKS = {
    "expected": ("#f0e442", "triangle-up"),
    "present": ("#c23b00", "circle"),
    "absent": ("#009e73", "square"),
}
"""Yellow, red and green differ in shape too, for colour-blind readers."""
_WORST_FIRST = ("present", "expected", "absent")
_WIDTH, _SPACING = 900, 14
_LEAST_DEGREES, _MARGIN = 6, 0.2


def monthly(subject: Subject, top: int | None = None) -> Chart:
    return drawn(subject, Months(subject.explorer, subject.selection, top))


def drawn(subject: Subject, months: Months, link: Link | None = None) -> Chart:
    say, body = subject.say, Spec()
    about = say.title("about-months")
    if months.count > len(months.points):
        about += f" ({say('last-months', shown=len(months.points), number=months.count)})"
    if points := {point for found in months.points.values() for point in found}:
        frame = _Frame(points)
        columns = min(len(months.points), 2 if frame.ratio < 0.6 else 3 if frame.ratio < 1.2 else 4)
        width = _WIDTH // max(columns, 2) - _SPACING
        size = {"width": width, "height": round(width * frame.ratio)}
        body = {
            "datasets": {"land": list(frame.land(subject.explorer.land))},
            "concat": [
                _panel(subject, *month, frame, link) | size for month in months.points.items()
            ],
            "columns": columns,
            "spacing": _SPACING,
        }
    subject = subject._replace(selection=months.selection)
    return subject.chart(about, body, (_WIDTH, 0), months.answer, months.sparql)


class _Frame:
    """The part of the world around some points, on a plane whose y runs downwards."""

    def __init__(self, points: set[Point]) -> None:
        xs, ys = [p.longitude for p in points], [p.latitude for p in points]
        self._centre = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
        self._across = max(cos(radians(self._centre[1])), 0.2)
        width = max((max(xs) - min(xs)) * self._across, _LEAST_DEGREES)
        height = max(max(ys) - min(ys), _LEAST_DEGREES)
        width, height = max(width, height * 0.7), max(height, width * 0.45)
        self._half = width * (0.5 + _MARGIN / 2), height * (0.5 + _MARGIN / 2)
        self.ratio = height / width

    def flat(self, longitude: float, latitude: float) -> list[float]:
        x, y = (longitude - self._centre[0]) * self._across, self._centre[1] - latitude
        return [round(x, 2), round(y, 2)]

    @property
    def outline(self) -> Spec:
        x, y = self._half
        return _feature([[-x, -y], [x, -y], [x, y], [-x, y], [-x, -y]])

    def land(self, rings: list[Ring]) -> Iterator[Spec]:
        for ring in ([self.flat(*point) for point in ring] for ring in rings):
            sides = zip(zip(*ring, strict=True), self._half, strict=True)
            if all(min(side) < half and max(side) > -half for side, half in sides):
                yield _feature(ring)


def _feature(ring: Ring) -> Spec:
    return {"type": "Feature", "geometry": {"type": "Polygon", "coordinates": [ring]}}


def _panel(
    subject: Subject, month: str, points: dict[Point, list[Word]], frame: _Frame, link: Link | None
) -> Spec:
    say, events = subject.say, subject.explorer.settings.events
    statuses = {state: status for status, state in events.states.items()} if events else {}
    names = {status: say.value("status", status) for status in _LOOKS}
    rows = []
    for point, words in points.items():
        worst = min(
            words, key=lambda w: (w.day[:7] != month, _WORST_FIRST.index(statuses[w.state]))
        )
        said = (f"{w.topic}, {names[statuses[w.state]]}, {say.day(w.day)}" for w in words)
        x, y = frame.flat(point.longitude, point.latitude)
        rows.append(
            {
                "x": x,
                "y": y,
                "state": names[statuses[worst.state]],
                "opacity": 1 if worst.day[:7] == month else 0.4,
                "words": say("named", name=point.place, value="; ".join(said)),
                "link": link and link(worst.day[:7], worst.day[:7]),
            }
        )
    state = {"field": "state", "type": "nominal", "legend": {"title": None, "symbolOpacity": 1}}
    colours, shapes = (
        {"domain": list(names.values()), "range": r} for r in zip(*_LOOKS.values(), strict=True)
    )
    land = {"type": "geoshape", "fill": "#e9ebe8", "stroke": "#a9b1b4", "strokeWidth": 0.5}
    mark = {"type": "point", "filled": True, "size": 90, "stroke": INK, "strokeWidth": 0.6}
    encoding = {
        "longitude": {"field": "x", "type": "quantitative"},
        "latitude": {"field": "y", "type": "quantitative"},
        "fill": state | {"scale": colours},
        "shape": state | {"scale": shapes},
        "opacity": {"field": "opacity", "type": "quantitative", "scale": None},
        "tooltip": {"field": "words"},
        "description": {"field": "words"},
    }
    title = say.day(f"{month}-01").removeprefix("1 ")
    return {
        "title": {"text": title, "fontSize": 13, "color": FAINT, "offset": 4},
        "view": {"stroke": "#c9cecb"},
        "projection": {"type": "identity", "fit": frame.outline},
        "layer": [
            {"data": {"name": "land"}, "mark": land | {"clip": True, "aria": False}},
            {
                "data": {"values": sorted(rows, key=lambda row: row["opacity"] == 1)},
                "mark": mark | pointing(link),
                "encoding": encoding,
            },
        ],
    }
