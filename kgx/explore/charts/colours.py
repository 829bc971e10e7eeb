"""Colours that colour-blind readers tell apart: ramps of lightness, and orange against blue."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import ceil, log10

from kgx.explore.charts.chart import Spec, Subject
from kgx.explore.tallies import Tally

CATEGORIES = (
    *("#0072b2", "#e69f00", "#009e73", "#cc79a7"),
    *("#56b4e9", "#d55e00", "#f0e442", "#332288"),
)
"""Seven of Okabe and Ito's, and an indigo."""
REST, EDGE = "#b9bfc2", "#7d878c"

_WARM = ("#fed98e", "#fda648", "#e56b12", "#ae3f03", "#662506")
_COOL = ("#c6dbef", "#8bbfdd", "#4b98ca", "#1b69af", "#08306b")
_OTHERS = {"absent": "#6fb1dd", "silent": "#d3d6d4", "missing": "#ffffff"}
_DARK = {*_WARM[3:], *_COOL[3:]}
_ROUND = (1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
_PICKS = ((), (2,), (0, 2), (0, 2, 3), (0, 1, 2, 4))


def ramp(steps: int, colours: Sequence[str] = _WARM) -> list[str]:
    """From light to dark. Beyond five steps, neighbours share a colour."""
    spread = (n * len(colours) // steps for n in range(steps))
    return [colours[n] for n in (_PICKS[steps] if steps < len(_PICKS) else spread)]


def legend(colours: dict[str, str], title: str | None, field: str = "shade") -> Spec:
    scale = {"domain": list(colours), "range": list(colours.values())}
    symbols = {"symbolStrokeColor": EDGE, "symbolStrokeWidth": 0.5, "symbolSize": 160}
    return {
        "field": field,
        "type": "nominal",
        "scale": scale,
        "legend": {"title": title, **symbols},
    }


class Shades:
    """Up to five classes of a measure, and one for each reason why nothing was found."""

    def __init__(self, subject: Subject, tallies: Iterable[Tally], measure: str) -> None:
        self._say, self._measure = subject.say, measure
        top = max((tally.measured(measure) for tally in tallies), default=0)
        self._bounds = _bounds(top) if top else []
        names = [self._name(low, high) for low, high in pairwise([0, *self._bounds])]
        is_denial = list(subject.selection.given.get("status", ())) == ["absent"]
        others = {k: v for k, v in _OTHERS.items() if not (is_denial and k == "absent")}
        self._names = names
        self.colours = dict(
            zip(names, ramp(len(names), _COOL if is_denial else _WARM), strict=True)
        )
        self.colours |= {self._say(f"state-{state}"): colour for state, colour in others.items()}
        self.encoding = legend(self.colours, self._say.title(f"measure-{measure}"))

    def _name(self, low: int, high: int) -> str:
        number = self._say.number
        if self._measure == "share":
            return self._say("percent", number=f"{low}–{high}")
        return number(high) if high == low + 1 else f"{number(low + 1)}–{number(high)}"

    def of(self, tally: Tally) -> str:
        if tally.state != "found":
            return self._say(f"state-{tally.state}")
        return self._names[bisect_left(self._bounds, tally.measured(self._measure))]

    def ink(self, tally: Tally) -> str:
        return "#ffffff" if self.colours.get(self.of(tally)) in _DARK else "#1b2023"

    def figure(self, tally: Tally) -> str:
        if tally.state == "absent":
            return self._say("status-absent")
        return (
            self.percent(tally) if self._measure == "share" else self._say.number(tally.documents)
        )

    def percent(self, tally: Tally) -> str:
        return self._say("percent", number=round(tally.share) or ("<1" if tally.documents else 0))

    def words(self, tally: Tally) -> str:
        say = self._say
        if tally.state == "missing":
            return say("state-missing")
        found = say(
            "out-of", part=say.number(tally.documents), whole=say.counted(tally.total, "document")
        )
        return (
            f"{found}, {say('denied', number=say.number(tally.absent))}" if tally.absent else found
        )


def _bounds(top: float) -> list[int]:
    """The upper ends of equal classes, of a round width."""
    least = max(top / len(_WARM), 1)
    widths = (factor * 10 ** int(log10(least)) for factor in _ROUND)
    width = int(next(width for width in widths if width >= least and width == int(width)))
    return [width * n for n in range(1, ceil(top / width) + 1)]
