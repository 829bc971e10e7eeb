"""Where the nodes of a network go, in pixels. Nothing is left to chance.

Each connected part is laid out by stress majorisation, and the parts are set in rows like words.
"""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.float64]

_EDGE, _AREA, _GAP = 150, 15_000, 14
"""The least length of an edge and area of a node where there is room, and the space by a label."""
_LINE = 54
"""The height of a node with its label."""
_FLAT = 0.72
"""Labels are wide, so nodes need less room above one another than side by side."""
_TURNS = (2.4, 1.1, 4.1, 0.6, 2.9, 5.0, 1.8, 3.5)
"""The angle between two nodes, in each spiral that a layout starts from."""
_ROUNDS, _EFFORT = 50, 4000


def placed(
    widths: Sequence[float], links: Iterable[tuple[int, int]], room: int
) -> tuple[list[complex], int]:
    """The point of each node, given the width of its label, and the height of them all."""
    steps, halves = _steps(len(widths), links), np.array(widths) / 2 + _GAP
    parts = sorted(
        {tuple(map(int, np.flatnonzero(np.isfinite(row)))) for row in steps},
        key=lambda p: (-len(p), p),
    )
    rows: list[list[tuple[list[int], Numbers, Numbers]]] = [[]]
    for part in map(list, parts):
        points = _fitted(_relaxed(steps[np.ix_(part, part)]), halves[part], room)
        points -= (points[:, 0] - halves[part]).min(), points[:, 1].min() - _LINE * 0.7
        size = np.array([(points[:, 0] + halves[part]).max(), points[:, 1].max() + _LINE * 0.7])
        if rows[-1] and sum(other[0] for *_, other in rows[-1]) + size[0] > room:
            rows.append([])
        rows[-1].append((part, points, size))
    found, top = np.zeros((len(widths), 2)), 0.0
    for row in rows:
        height = max(size[1] for *_, size in row)
        left = spare = (room - sum(size[0] for *_, size in row)) / (len(row) + 1)
        for part, points, size in row:
            found[part] = points + np.array([left, top + (height - size[1]) / 2])
            left += size[0] + spare
        top += height
    return [complex(x, y) for x, y in found.round()], round(top)


def _steps(count: int, links: Iterable[tuple[int, int]]) -> Numbers:
    """The length of the shortest path between any two nodes.

    A link between two busy nodes is long, which opens up a crowded middle.
    """
    linked = np.zeros((count, count), bool)
    for one, other in links:
        linked[one, other] = linked[other, one] = True
    steps = np.where(linked, np.minimum.outer(linked.sum(0), linked.sum(0)) ** 0.45, np.inf)
    np.fill_diagonal(steps, 0)
    for via in range(count):
        steps = np.minimum(steps, steps[:, [via]] + steps[via])
    return steps


def _relaxed(steps: Numbers) -> Numbers:
    """Points about as far apart as their `steps`, with their longest extent along x.

    Of several starts, the one that ends with the least stress.
    """
    turns = np.arange(len(steps))
    spirals = np.array(_TURNS[: max(1, _EFFORT // len(steps) ** 2)])[:, None]
    points = np.sqrt(turns + 0.5) * np.exp(1j * spirals * turns)
    near = np.divide(1, steps**2, out=np.zeros_like(steps), where=steps > 0)
    for weights in np.sign(near), near:  # Even weights first untangle the whole.
        inverse = np.linalg.inv(np.diag(weights.sum(1)) - weights + 1)
        for _ in range(_ROUNDS if len(steps) > 2 else 1):
            apart = points[:, :, None] - points[:, None]
            points = (apart * (weights * steps / (abs(apart) + 1e-9))).sum(2) @ inverse
    stress = near * (abs(points[:, :, None] - points[:, None]) - steps) ** 2
    best = points[stress.sum((1, 2)).round(3).argmin()]
    best *= np.exp(-0.5j * np.angle((best**2).sum().round(6) + 1e-3j))
    return np.column_stack([best.real, best.imag * _FLAT]).round(6)


def _fitted(points: Numbers, halves: Numbers, room: int) -> Numbers:
    """In pixels, within the room, with no label on another."""
    area = _AREA * len(points) * min(1, (room / 900) ** 0.5)
    filling = (area / np.prod(np.ptp(points, axis=0) + 1)) ** 0.5
    points = points * min(max(_EDGE, filling), 1.5 * filling)
    inner = max(room - 2 * halves.max(), 1)
    if np.ptp(points[:, 0]) > 1.5 * inner:
        points = points[:, ::-1].copy()
    width, height = np.ptp(points, axis=0)
    if width > inner:
        points[:, 0] *= inner / width
        points[:, 1] *= min(width / inner, 1.3)
    elif height > 2.5 * _EDGE:  # A large part takes the whole width, and so less height.
        stretch = min(inner / max(width, 1), 1.6)
        points *= stretch, stretch**-0.3
    # Each node that lies on one above it goes down.
    order = np.argsort(points[:, 1], kind="stable")
    for rank, node in enumerate(order):
        above = order[:rank]
        beside = abs(points[above, 0] - points[node, 0]) < halves[above] + halves[node] - _GAP
        points[node, 1] = (points[above[beside], 1] + _LINE * 0.8).max(initial=points[node, 1])
    return points
