"""Regions, shaded by their documents."""

from collections.abc import Callable

from kgx.errors import UsageError
from kgx.explore.charts.chart import INK, Chart, Spec, Subject, pointing
from kgx.explore.charts.colours import EDGE, Shades
from kgx.explore.concepts import Entry
from kgx.explore.tallies import Regions, measure_of

_WIDTH = 620


def choropleth(subject: Subject, measure: str | None = None, level: str | None = None) -> Chart:
    regions = Regions(subject.explorer, subject.selection, level)
    if not subject.explorer.atlas.outlines:
        raise UsageError("this profile has no outlines of regions; name them in its explorer.toml")
    return drawn(subject, regions, measure_of(measure))


def drawn(
    subject: Subject, regions: Regions, measure: str, link: Callable[[Entry], str] | None = None
) -> Chart:
    """The regions that the filters keep stand out."""
    atlas, shades = subject.explorer.atlas, Shades(subject, regions.tallies.values(), measure)
    rows = [
        {
            "type": "Feature",
            "geometry": outline.geometry,
            "x": outline.centre[0],
            "y": outline.centre[1],
            "words": subject.say("named", name=region.label, value=shades.words(tally)),
            "shade": shades.of(tally),
            "colour": shades.colours[shades.of(tally)],
            "figure": shades.figure(tally) if tally.total else "",
            "ink": shades.ink(tally),
            "chosen": region in regions.chosen,
            "link": link(region) if link else None,
        }
        for region, tally in regions.tallies.items()
        if (outline := atlas.outlines.get(region))
    ]
    hints: Spec = {"tooltip": {"field": "words"}, "description": {"field": "words"}}
    shapes = {
        "mark": {
            "type": "geoshape",
            "stroke": EDGE,
            "strokeWidth": 0.7,
            "strokeJoin": "round",
            **pointing(link),
        },
        "encoding": {"fill": shades.encoding, **hints},
    }
    edge = {"stroke": INK, "strokeWidth": 3, "strokeJoin": "round", "aria": False}
    chosen = {
        "transform": [{"filter": "datum.chosen"}],
        "mark": {"type": "geoshape", "filled": False, **edge},
    }
    figures: Spec = {
        "mark": {
            "type": "text",
            "fontWeight": "bold",
            "fontSize": 13,
            "aria": False,
            **pointing(link),
        },
        "encoding": {
            "longitude": {"field": "x", "type": "quantitative"},
            "latitude": {"field": "y", "type": "quantitative"},
            "text": {"field": "figure"},
            "color": {"field": "ink", "type": "nominal", "scale": None},
            **{name: hint for name, hint in hints.items() if name != "description"},
        },
    }
    # The region's colour goes behind its figure, which may be wider than an island.
    behind = {"stroke": {"field": "colour", "type": "nominal", "scale": None}}
    halos = {
        "mark": figures["mark"] | {"strokeWidth": 4, "strokeJoin": "round"},
        "encoding": figures["encoding"] | behind,
    }
    shades.encoding["legend"]["columns"] = 4
    body = {
        "data": {"values": rows},
        "projection": {"type": "identity"},
        "layer": [shapes, chosen, halos, figures],
        "usermeta": {"ratio": atlas.ratio},
    }
    about = subject.say.title("about-map", measure=subject.say(f"measure-{measure}"))
    size = _WIDTH, round(_WIDTH * atlas.ratio)
    return subject.chart(about, body, size, regions.answer, regions.sparql)
