"""Documents over time: a histogram, and a calendar of the seasons."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta

from kgx.explore.charts.chart import FAINT, RULE, Chart, Spec, Subject, pointing
from kgx.explore.charts.colours import REST, Shades, legend, ramp
from kgx.explore.tallies import Periods, Tally, Weeks, measure_of

Link = Callable[[str, str], str]
"""The address of the observations from one date to another."""
_WIDTH, _ROW = 820, 24
_HINTS = {"tooltip": {"field": "words"}, "description": {"field": "words"}}
_WEEKS_A_MONTH = 365.25 / 12 / 7


def levels(subject: Subject) -> dict[str, str]:
    """The name and colour of each level, worst first, then of documents that state none."""
    family, say = subject.selection.family, subject.say
    if not (scale := family.scale):
        return {say("documents"): ramp(1)[0]}
    names = [say.value(scale, name) for name in subject.explorer.queries.levels(family)]
    return dict(zip(names, ramp(len(names))[::-1], strict=True)) | {say("unstated"): REST}


def parts(tally: Tally) -> list[int]:
    return [*tally.levels, tally.documents - sum(tally.levels)]


def timeline(subject: Subject, measure: str | None = None, step: str | None = None) -> Chart:
    periods = Periods(subject.explorer, subject.selection, step)
    return histogram(subject, periods, measure_of(measure))


def histogram(subject: Subject, periods: Periods, measure: str, link: Link | None = None) -> Chart:
    say, colours, scale = subject.say, levels(subject), subject.selection.family.scale
    shades = Shades(subject, (), measure)

    def bars() -> Iterator[Spec]:
        for period, tally in periods.tallies.items():
            start, end = _days(period)
            unit, low = 100 / tally.total if measure == "share" else 1, 0
            whole = say("named", name=period, value=shades.words(tally))
            for name, count in zip(colours, parts(tally), strict=True):
                if count:
                    words = f"{whole} ({say('named', name=name, value=count)})" if scale else whole
                    ends = {"start": str(start), "end": str(end), "low": low * unit}
                    ends["high"] = (low := low + count) * unit
                    yield ends | {
                        "shade": name,
                        "words": words,
                        "link": link and link(period, period),
                    }

    body: Spec = {}
    if (rows := list(bars())) and periods.span:
        first, last = (str(day)[: 4 if periods.step == "year" else 7] for day in periods.span)
        (start, _), (_, end) = _days(first), _days(last)
        is_short = periods.step == "month" and (end - start).days < 3 * 365
        ticks: Spec = {"format": "%b %Y" if is_short else "%Y", "labelOverlap": True}
        ticks |= {"tickCount": "month" if is_short else "year", "labelSeparation": 8}
        # Two bars of no height make the axis span the whole period.
        rows += [rows[0] | {"start": str(d), "end": str(d), "high": 0} for d in (start, end)]
        encoding: Spec = {
            "x": {
                "field": "start",
                "type": "temporal",
                "title": None,
                "scale": {"type": "utc", "nice": False},
                "axis": ticks | {"grid": False},
            },
            "x2": {"field": "end"},
            "y": {
                "field": "low",
                "type": "quantitative",
                "title": say.title(f"measure-{measure}"),
                "axis": {
                    "tickMinStep": 1,
                    "tickCount": min(6, round(max(r["high"] for r in rows)) or 1),
                    "format": ",d",
                },
            },
            "y2": {"field": "high"},
            "fill": legend(colours, say.title("worst", scale=say(scale or ""))),
            **_HINTS,
        }
        if measure == "share":
            encoding["y"]["title"] += " (%)"
        if not scale:
            encoding["fill"]["legend"] = None
        is_dense = (end - start).days > 5 * 365 and periods.step == "month"
        mark = {
            "type": "rect",
            "stroke": "white",
            "strokeWidth": 0 if is_dense else 0.6,
            **pointing(link),
        }
        body = {"data": {"values": rows}, "layer": [{"mark": mark, "encoding": encoding}]}
    about = say.title(f"about-{periods.step}", measure=say(f"measure-{measure}"))
    return subject.chart(about, body, (_WIDTH, 320), periods.answer, periods.sparql)


def calendar(subject: Subject, measure: str | None = None) -> Chart:
    weeks = Weeks(subject.explorer, subject.selection)
    return seasons(subject, weeks, measure_of(measure))


def seasons(subject: Subject, weeks: Weeks, measure: str, link: Link | None = None) -> Chart:
    """A week with no document is left blank."""
    say, shades = subject.say, Shades(subject, weeks.tallies.values(), measure)

    def cell(year: int, week: int, tally: Tally) -> Spec:
        name = say.title("week", week=week, year=year)
        row = {"year": year, "start": week - 1, "end": week, "shade": shades.of(tally)}
        row["words"] = say("named", name=name, value=shades.words(tally))
        if link and tally.documents:
            row["link"] = link(*days_of(year, week))
        return row

    years = sorted({year for year, _ in weeks.tallies})
    months = [round(month * _WEEKS_A_MONTH, 2) for month in range(12)]
    names = f"monthAbbrevFormat(round(datum.value / {_WEEKS_A_MONTH}))"
    axis = {"values": months, "labelExpr": names, "labelAlign": "left", "orient": "top"}
    encoding = {
        "x": {
            "field": "start",
            "type": "quantitative",
            "title": None,
            "scale": {"domain": [0, 53], "nice": False},
            "axis": axis | {"labelOverlap": True, "labelColor": FAINT, "gridColor": RULE},
        },
        "x2": {"field": "end"},
        "y": {
            "field": "year",
            "type": "ordinal",
            "title": None,
            "axis": {"ticks": False, "labelPadding": 8},
        },
        "fill": shades.encoding,
        **_HINTS,
    }
    mark = {"type": "rect", "stroke": "white", "strokeWidth": 1, **pointing(link)}
    rows = [cell(*week, tally) for week, tally in weeks.tallies.items()]
    body = {"data": {"values": rows}, "layer": [{"mark": mark, "encoding": encoding}] * bool(rows)}
    about = say.title("about-week", measure=say(f"measure-{measure}"))
    return subject.chart(about, body, (_WIDTH, _ROW * len(years)), weeks.answer, weeks.sparql)


def days_of(year: int, week: int) -> tuple[str, str]:
    return str(date.fromisocalendar(year, week, 1)), str(date.fromisocalendar(year, week, 7))


def _days(period: str) -> tuple[date, date]:
    """The first day of a year or a month, and that of the next."""
    year, *month = map(int, period.split("-"))
    start = date(year, month[0] if month else 1, 1)
    return start, (start + timedelta(31 if month else 366)).replace(day=1)
