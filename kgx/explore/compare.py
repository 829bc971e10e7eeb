"""Test whether relations are spread alike over time. A sample is the dates of their documents."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations, product

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from kgx.errors import UsageError
from kgx.explore.explorer import Explorer
from kgx.explore.series import series, two_roles
from kgx.explore.tallies import choice
from kgx.output.tables import Cell
from kgx.store.answer import Answer
from kgx.store.filters import Values

TESTS = ("kolmogorov", "wilcoxon", "student", "growth")
AXES = ("dates", "season")
LEVEL = 0.05
FEWEST = 5
"""The dated documents that a relation needs for its tests to be read."""
MOST, DEFAULT_TOP = 40, 10
_STEPS, _SHUFFLES = 52, 9_999

Days = NDArray[np.int64]


@dataclass(frozen=True)
class Comparison(Answer):
    """A row for each pair of relations, with its corrected p-values and their reading."""

    left_out: dict[str, int] = field(default_factory=dict)
    """The other relations, with their numbers of dated documents."""

    @property
    def note(self) -> str:
        return (
            f"The p-values are corrected for {len(self) * len(TESTS)} tests (Benjamini-Hochberg), "
            f"and one under {LEVEL} shows a difference.\nWhere none is shown, the documents "
            "may only be too few: it does not prove that two relations are alike."
        )


def compare(
    explorer: Explorer, over: str | None, top: int | None, filters: Mapping[str, Values]
) -> Comparison:
    by_season = choice("axis", over, AXES) == "season"
    if top is not None and not 2 <= top <= MOST:
        raise UsageError(f"--top takes 2 to {MOST} relations")
    found = _samples(explorer, filters, by_season)
    names = sorted(found, key=lambda name: (-len(found[name]), name))
    kept = [name for name in names if len(found[name]) >= FEWEST][: top or DEFAULT_TOP]
    kept = kept if kept[1:] else [name for name in names[:2] if len(found[name]) > 1]
    if len(kept) < 2:
        sizes = ", ".join(f"{name} has {len(found[name])}" for name in names[:3])
        raise UsageError(
            f"a comparison takes two relations with two dated documents each, and "
            f"{sizes or 'none has any'}; filter less, or name other concepts"
        )
    pairs = list(combinations(kept, 2))
    raw = np.array([p_values(found[one], found[other]) for one, other in pairs])
    corrected = stats.false_discovery_control(raw, axis=None).reshape(raw.shape)
    rows: list[tuple[Cell, ...]] = []
    for (one, other), values in zip(pairs, corrected, strict=True):
        first, second = found[one], found[other]
        figures = [float(f"{value:.2g}") for value in values]
        words = _reading(values, float(np.median(first) - np.median(second)))
        words = words if len(second) >= FEWEST else "too few documents to tell"
        rows.append((one, other, len(first), len(second), *figures, words))
    columns = ("first", "second", "n1", "n2", *TESTS, "reading")
    return Comparison(columns, rows, None, {n: len(found[n]) for n in names if n not in kept})


def _samples(explorer: Explorer, filters: Mapping[str, Values], by_season: bool) -> dict[str, Days]:
    """Named relations are there even with no document. One alone is opened into narrower ones."""
    selection = explorer.select(filters)
    first, second = two_roles(selection)
    is_alone = len(selection.groups(first)) == 1
    roles = {first: series(explorer, selection, first, MOST)}
    roles[second] = series(explorer, selection, second, MOST, opened=is_alone)
    sparql = explorer.queries.combinations(selection, roles, "date")
    named = product(*([n for n in roles[role] if n in selection.groups(role)] for role in roles))
    days: dict[str, list[int]] = defaultdict(list, {" / ".join(pair): [] for pair in named})
    for one, other, written, documents in explorer.answer(sparql).rows:
        if written:
            day = date.fromisoformat(str(written))
            number = (day.replace(year=2000) if by_season else day).toordinal()
            days[f"{one} / {other}"] += [number] * int(documents or 0)
    return {name: np.array(numbers) for name, numbers in days.items()}


def p_values(first: Days, second: Days) -> list[float]:
    """In the order of `TESTS`, before correction."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # For a sample of one repeated date.
        results = [
            stats.ks_2samp(first, second),
            stats.mannwhitneyu(first, second),
            stats.ttest_ind(first, second, equal_var=False),
        ]
    # A test is undefined only where all the dates are the same.
    return [*np.nan_to_num([result.pvalue for result in results], nan=1), _growth(first, second)]


def _growth(first: Days, second: Days) -> float:
    """The mean gap between the two curves of cumulated documents, against shuffled labels.

    Shuffling leaves each step's total as it is, so a shuffle is one hypergeometric draw, whose
    cost does not grow with the documents.
    """
    edges = np.histogram_bin_edges(np.concatenate([first, second]), _STEPS)
    own, others = (np.histogram(days, edges)[0] for days in (first, second))
    both, chance = own + others, np.random.default_rng(0)

    def shuffled(size: tuple[int, int]) -> Days:
        return chance.multivariate_hypergeometric(both, len(first), size[0])

    def gap(counts: Days, axis: int) -> NDArray[np.float64]:
        curves = counts.cumsum(axis) / len(first), (both - counts).cumsum(axis) / len(second)
        return np.asarray(np.abs(curves[0] - curves[1]).mean(axis))

    options = {"n_resamples": _SHUFFLES, "vectorized": True, "alternative": "greater"}
    return float(stats.monte_carlo_test(own, shuffled, gap, **options).pvalue)


def _reading(values: NDArray[np.float64], shift: float) -> str:
    """`shift` is the days by which the first median follows the second."""
    passed = {name for name, value in zip(TESTS, values, strict=True) if value < LEVEL}
    if not passed:
        return "no difference shown"
    agreeing = f"{len(passed)} of {len(TESTS)} tests"
    if "wilcoxon" not in passed or not (days := round(abs(shift))):
        return f"spread differently ({agreeing})"
    length = f"{days / 365.25:.1f} years" if days > 365 else f"{days} day{'s' * (days > 1)}"
    return (
        f"the first is {'later' if shift > 0 else 'earlier'} by {length} at the median ({agreeing})"
    )
