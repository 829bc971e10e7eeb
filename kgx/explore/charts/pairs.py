"""How the concepts of two roles go together: proportions, and parallel coordinates."""

from collections import Counter
from typing import Any

from kgx.errors import UsageError
from kgx.explore.charts.chart import FAINT, INK, Chart, Spec, Subject
from kgx.explore.charts.colours import CATEGORIES, REST, legend
from kgx.explore.families import REGION
from kgx.explore.selection import Selection, variable
from kgx.explore.tallies import most_reported

_MOST_BARS, _MOST_ON_AN_AXIS = 12, 14
_ROW = 28


def two_roles(selection: Selection) -> tuple[str, str]:
    """The first two, with those that have filters before the others."""
    roles = selection.family.roles
    if len(roles) < 2:
        raise UsageError(f"{selection.family.name} does not relate two concepts; give --relation")
    chosen = sorted(roles, key=lambda role: not selection.groups(role))[:2]
    first, second = (role for role in roles if role in chosen)
    return first, second


def _coloured(names: list[str], rest: str) -> dict[str, str]:
    if len(names) > len(CATEGORIES):
        raise UsageError(f"a chart has colours for {len(CATEGORIES)} names; give fewer")
    return dict(zip(names, CATEGORIES, strict=False)) | {rest: REST}


def _apart(selection: Selection, roles: tuple[str, str]) -> list[str]:
    """One name alone is opened into its narrower concepts, or it would be the only colour."""
    return [roles[1]] * (len(selection.groups(roles[1])) == 1)


def proportions(subject: Subject, top: int | None = None) -> Chart:
    """A bar for each concept of the first role, divided among those of the second."""
    explorer, selection, say = subject
    roles = two_roles(selection)
    apart = _apart(selection, roles)
    sparql = explorer.queries.combinations(selection, roles, apart=apart)
    answer, (bar, part) = explorer.answer(sparql), map(variable, roles)
    bars = most_reported(answer, bar, selection.groups(roles[0]), top or _MOST_BARS)
    shown = type(answer)(answer.columns, [row for row in answer.rows if row[0] in bars])
    named = most_reported(shown, part, () if apart else selection.groups(roles[1]), len(CATEGORIES))
    colours, counts, totals = _coloured(named, say("others")), Counter[Any](), Counter[Any]()
    for one, other, documents in shown.rows:
        counts[one, other if other in named else say("others")] += int(documents or 0)
        totals[one] += int(documents or 0)
    names = {name: f"{name} ({say.number(totals[name])})" for name in bars}
    rows = [
        {"bar": names[one], "shade": other, "count": count, "place": list(colours).index(other)}
        | {"words": say("named", name=f"{one} · {other}", value=say.number(count))}
        for (one, other), count in counts.items()
    ]
    used = {n: c for n, c in colours.items() if n in named or any(o == n for _, o in counts)}
    encoding: Spec = {
        "y": {
            "field": "bar",
            "type": "nominal",
            "title": None,
            "scale": {"domain": [*names.values()]},
        },
        "x": {"field": "count", "type": "quantitative", "stack": "normalize", "title": None},
        "fill": legend(used, say.title(roles[1])),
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
    apart = _apart(selection, roles)
    others = (
        [REGION] * bool(explorer.regions)
        + [scale or ""] * bool(scale)
        + ["year"] * bool(explorer.period)
    )
    sparql = explorer.queries.combinations(selection, roles, *others, apart=apart)
    answer = explorer.answer(sparql)
    titles = dict(zip(answer.columns, [*roles, *others], strict=False))
    hue = variable(roles[1])
    named = most_reported(answer, hue, () if apart else selection.groups(roles[1]), len(CATEGORIES))
    colours = _coloured(named, say("others"))
    order = [column for column in (REGION, *answer.columns[:2]) if column in titles]
    order += [column for column in titles if column not in order]
    axes = {c: most_reported(answer, c, (), top or _MOST_ON_AN_AXIS) for c in order} | {hue: named}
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
                {"type": "rule", "opacity": 0.6, "strokeCap": "round"},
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
