"""How the concepts of two roles go together: proportions, and parallel coordinates."""

from collections import Counter

from kgx.errors import UsageError
from kgx.explore.charts.chart import FAINT, INK, Chart, Spec, Subject
from kgx.explore.charts.colours import CATEGORIES, REST, legend
from kgx.explore.concepts import Entry
from kgx.explore.families import REGION
from kgx.explore.selection import variable
from kgx.explore.series import series, two_roles
from kgx.output.tables import Cell
from kgx.store.answer import Answer

_MOST_BARS, _MOST_ON_AN_AXIS = 12, 14
_ROW = 28


def _combined(
    subject: Subject, top: int, rest: str, *others: str
) -> tuple[str, list[str], dict[str, str]]:
    """The query for two roles, the names of the first, and the colours of the second's."""
    explorer, selection, say = subject
    first, second = two_roles(selection)
    names = series(explorer, selection, first, top)
    parts = series(explorer, selection, second, len(CATEGORIES), rest, opened=True)
    if len(named := [name for name in parts if name != rest]) > len(CATEGORIES):
        raise UsageError(f"a chart has colours for {len(CATEGORIES)} names; give fewer")
    colours = dict(zip(named, CATEGORIES, strict=False))
    sparql = explorer.queries.combinations(selection, {first: names, second: parts}, *others)
    return sparql, list(names), colours | ({say("others"): REST} if rest in parts else {})


def proportions(subject: Subject, top: int | None = None) -> Chart:
    """A bar for each concept of the first role, divided among those of the second."""
    explorer, selection, say = subject
    roles, (sparql, bars, colours) = two_roles(selection), _combined(subject, top or _MOST_BARS, "")
    answer, totals = explorer.answer(sparql), Counter[str]()
    counts = Counter[tuple[str, str]]()
    for one, other, documents in answer.rows:
        counts[str(one), str(other) if other in colours else say("others")] += int(documents or 0)
        totals[str(one)] += int(documents or 0)
    names = {name: f"{name} ({say.number(totals[name])})" for name in bars}
    rows = [
        {"bar": names[one], "shade": other, "count": count, "place": list(colours).index(other)}
        | {"words": say("named", name=f"{one} · {other}", value=say.number(count))}
        for (one, other), count in counts.items()
    ]
    encoding: Spec = {
        "y": {
            "field": "bar",
            "type": "nominal",
            "title": None,
            "scale": {"domain": [*names.values()]},
        },
        "x": {"field": "count", "type": "quantitative", "stack": "normalize", "title": None},
        "fill": legend(colours, say.title(roles[1])),
        "order": {"field": "place"},
        "tooltip": {"field": "words"},
    }
    encoding["fill"]["legend"]["columns"] = 3
    mark = {"type": "bar", "stroke": "white", "strokeWidth": 1}
    body = {"data": {"values": rows}, "layer": [{"mark": mark, "encoding": encoding}] * bool(rows)}
    about = say.title("about-proportions", first=say(roles[0]), second=say(roles[1]))
    return subject.chart(about, body, (640, _ROW * len(bars)), answer, sparql)


def parallel(subject: Subject, top: int | None = None) -> Chart:
    """Lines across the region, two roles, the level and the year, as thick as they are frequent."""
    explorer, selection, say = subject
    roles, scale = two_roles(selection), selection.family.scale
    others = (
        [REGION] * bool(explorer.regions)
        + [scale or ""] * bool(scale)
        + ["year"] * bool(explorer.period)
    )
    sparql, _, colours = _combined(subject, top or _MOST_ON_AN_AXIS, say("others"), *others)
    answer = explorer.answer(sparql)
    if explorer.regions:
        answer = _in_current_regions(answer, explorer.regions)
    titles = dict(zip(answer.columns, [*roles, *others], strict=False))
    hue = variable(roles[1])
    order = [column for column in (REGION, *answer.columns[:2]) if column in titles]
    order += [column for column in titles if column not in order]
    axes = {c: _most_reported(answer, c, top or _MOST_ON_AN_AXIS) for c in order} | {
        hue: [*colours]
    }
    if "year" in axes:
        axes["year"] = sorted({str(row["year"]) for row in answer})
    if scale:
        axes[variable(scale)] = [*explorer.settings.scales[scale], "None"]

    def label(column: str, value: object) -> str:
        if str(value) not in axes[column]:
            return say("others")
        if str(value) == "None":
            return say("unstated")
        return say.value(titles[column], str(value)) if titles[column] == scale else str(value)

    links = Counter[tuple[int, str, str, str]]()
    for row in answer:
        path = [label(column, row[column]) for column in order]
        for at in range(len(path) - 1):
            links[at, path[at], path[at + 1], label(hue, row[hue])] += int(row["documents"] or 0)
    met = {(at + side, link[side]) for at, *link in links for side in (0, 1)}
    heights: dict[tuple[int, str], float] = {}
    for at, column in enumerate(order):
        every = dict.fromkeys([*(label(column, value) for value in axes[column]), say("others")])
        ticks = [name for name in every if (at, name) in met]
        heights |= {(at, name): (n + 0.5) / len(ticks) for n, name in enumerate(ticks)}
    lines = [
        {"x": at, "y": heights[at, a], "x2": at + 1, "y2": heights[at + 1, b], "count": count}
        | {"shade": shade, "words": say("named", name=f"{a} · {b} · {shade}", value=count)}
        for (at, a, b, shade), count in sorted(links.items(), key=lambda link: -link[1])
    ]
    used = {name: colour for name, colour in colours.items() if (order.index(hue), name) in met}
    ticked = [{"x": at, "y": y, "name": name} for (at, name), y in heights.items()]
    heads = [{"x": at, "y": 0, "name": say.title(titles[c])} for at, c in enumerate(order)]
    body = _lines(lines, ticked, heads, legend(used, None)) if lines else {}
    tallest = max(Counter(at for at, _ in heights).values(), default=0)
    size = 230 * len(order) - 100, max(320, 22 * tallest)
    return subject.chart(say.title("about-parallel"), body, size, answer, sparql)


def _in_current_regions(answer: Answer, regions: list[Entry]) -> Answer:
    """A former region counts in its successor, as on the map."""
    current = {region.label: region.lineage()[-1].label for region in regions}
    at, counts = answer.columns.index(REGION), Counter[tuple[Cell, ...]]()
    for *row, documents in answer.rows:
        if row[at] is not None:
            row[at] = ", ".join(dict.fromkeys(current.get(n, n) for n in str(row[at]).split(", ")))
        counts[tuple(row)] += int(documents or 0)
    return Answer(answer.columns, [(*row, documents) for row, documents in counts.items()])


def _most_reported(answer: Answer, column: str, most: int) -> list[str]:
    totals = Counter[str]()
    for row in answer:
        totals[str(row[column])] += int(row["documents"] or 0)
    return [name for name, _ in totals.most_common(most)]


def _lines(lines: list[Spec], ticks: list[Spec], heads: list[Spec], colour: Spec) -> Spec:
    def place(field: str, *domain: float) -> Spec:
        scale = {"domain": domain, "nice": False, "zero": False}
        return {"field": field, "type": "quantitative", "axis": None, "scale": scale}

    def layer(rows: list[Spec], mark: Spec, **encoding: Spec) -> Spec:
        return {"data": {"values": rows}, "mark": mark, "encoding": encoding}

    colour["legend"] |= {"columns": 5, "symbolType": "stroke", "symbolStrokeWidth": 4}
    del colour["legend"]["symbolStrokeColor"]
    widest = min(12, 2 * max(line["count"] for line in lines))
    width = {
        "field": "count",
        "type": "quantitative",
        "legend": None,
        "scale": {"range": [0.6, widest]},
    }
    name, text = {"field": "name"}, {"type": "text", "dy": -10, "limit": 210}
    return {
        "encoding": {"x": place("x", -0.3, len(heads) - 0.7), "y": place("y", 1, 0)},
        "layer": [
            layer(heads, {"type": "rule", "color": FAINT}, y2={"datum": 1}),
            layer(
                lines,
                {"type": "rule", "strokeOpacity": 0.6, "strokeCap": "round"},
                x2={"field": "x2"},
                y2={"field": "y2"},
                tooltip={"field": "words"},
                stroke=colour,
                strokeWidth=width,
            ),
            layer(ticks, {"type": "circle", "color": INK, "opacity": 1, "size": 36}),
            layer(
                ticks,
                text | {"stroke": "white", "strokeWidth": 4, "strokeJoin": "round"},
                text=name,
            ),
            layer(ticks, text, text=name),
            layer(heads, text | {"dy": -18, "fontWeight": "bold", "fontSize": 13}, text=name),
        ],
    }
