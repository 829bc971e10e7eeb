"""What the kernels see of a candidate."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

import msgspec

from kgx.learn import syntax
from kgx.learn.graph import Graph, Node
from kgx.learn.kernel.rivals import rivals_of
from kgx.learn.kernel.subsequence import MOST_WORDS
from kgx.learn.options import Reading
from kgx.learn.sentences import Candidate

Row = tuple[str, str, str, str]
"""A word's stem, tag, general class and entity type."""
Bag = dict[str, float]
_OUTSIDE = 8
"""The words that count before and after the pair."""
_FADING = 0.5


class View(msgspec.Struct, frozen=True, array_like=True):
    frame: str
    """The pair's types and their order in the text. Candidates that differ in it share nothing."""
    words: tuple[list[Row], list[Row], list[Row]]
    """Before the pair, between it, and after it in reverse."""
    bags: list[Bag] = []

    @property
    def is_sound(self) -> bool:
        return max(map(len, self.words)) <= MOST_WORDS


def views_of(candidates: Sequence[Candidate], reading: Reading, with_graph: bool) -> list[View]:
    views, lengths = [], []
    for candidate in candidates:
        graph = Graph(candidate, reading.language, reading.reduction)
        views.append(_view(candidate, graph, with_graph))
        lengths.append((len(graph.path), len(graph.between)))
    for at, rivals in enumerate(rivals_of(candidates) if with_graph else ()):
        entities = min(len(candidates[at].sentence.entities), 7)
        ranks = _ranks(lengths[at], [lengths[rival] for rival in rivals])
        views[at].bags.append(dict.fromkeys([f"entities {entities}", *ranks], 1.0))
    return views


def _ranks(own: Sequence[int], rivals: Sequence[Sequence[int]]) -> Iterator[str]:
    """How many rivals are nearer and farther, by their paths and by their words."""
    for at, length in enumerate(own):
        yield f"nearer {at} {min(sum(rival[at] < length for rival in rivals), 3)}"
        yield f"farther {at} {min(sum(rival[at] > length for rival in rivals), 3)}"


def _view(candidate: Candidate, graph: Graph, with_graph: bool) -> View:
    low, high = sorted((graph.first, graph.second))
    rows = [(n.stem, n.tag, n.general, n.entity) for n in graph.nodes]
    between = rows[low + 1 : high]
    if len(between) > MOST_WORDS:
        between = between[: MOST_WORDS // 2] + between[-MOST_WORDS // 2 :]
    words = rows[:low][-_OUTSIDE:], between, rows[high + 1 :][:_OUTSIDE][::-1]
    bags = (
        [dict(bag(graph)) for bag in (_path, _walks, _surface, _outline, _roles)]
        if with_graph
        else []
    )
    return View(" ".join([*candidate.types, str(graph.first == low)]), words, bags)


def _labels(graph: Graph, at: int) -> tuple[str, str]:
    """A node's word, and its class."""
    if at in (graph.first, graph.second):
        return "<end>", "<end>"
    node = graph.nodes[at]
    return node.stem, node.word if node.entity else node.general or node.tag


def _path(graph: Graph) -> Iterator[tuple[str, float]]:
    """The pieces of the shortest path, read from either end."""
    nodes = [_labels(graph, at) for at in (graph.first, *(step.node for step in graph.path))]
    arcs = [(f"{arc}>", f"{arc}<")[:: 1 if is_down else -1] for arc, is_down, _ in graph.path]
    for level in 0, 1:
        items = [(nodes[0][level],) * 2]
        for arc, node in zip(arcs, nodes[1:], strict=True):
            items += [(arc[0], arc[1]), (node[level],) * 2]
        for size in range(1, 6):
            for start in range(len(items) - size + 1):
                run = items[start : start + size]
                ways = " ".join(a for a, _ in run), " ".join(b for _, b in reversed(run))
                yield min(ways), 1
    yield from ((f"arcs {min(a + c, d + b)}", 1) for (a, b), (c, d) in pairwise(arcs))


def _walks(graph: Graph) -> Iterator[tuple[str, float]]:
    """Pairs of labels that a walk down the arcs joins, stronger on the shortest path, as in the
    all-paths graph kernel (Airola et al. 2008)."""
    on_path = {graph.first, *(step.node for step in graph.path)}
    below = defaultdict(list)
    for kind, head, dependent in graph.arcs:
        below[head].append((kind, dependent, 0.9 if {head, dependent} <= on_path else 0.3))

    def names(at: int) -> list[str]:
        return [f"{label}{'*' * (at in on_path)}" for label in _labels(graph, at)]

    found: Bag = defaultdict(float)
    for start in list(below):
        waiting = [(start, 1.0, names(start))]
        reached = {start}
        for node, strength, _ in waiting:
            for kind, end, weight in below.get(node, ()):
                if end not in reached and (weight := weight * strength) > 0.05:
                    reached.add(end)
                    waiting.append((end, weight * weight / strength, []))
                    arc = f"{kind}{'*' * (weight > 0.5)}"
                    pairs = [(a, b) for a in waiting[0][2] for b in (arc, *names(end))]
                    pairs += [(arc, b) for b in names(end)] * (node == start)
                    for a, b in pairs:
                        found[f"{a} {b}"] = max(found[f"{a} {b}"], weight)
    return ((name, round(weight, 3)) for name, weight in found.items())


def _surface(graph: Graph) -> Iterator[tuple[str, float]]:
    """Runs of words before, between and after the pair, and the words at each side of its ends."""
    low, high = sorted((graph.first, graph.second))
    labels = [_labels(graph, at) for at in range(len(graph.nodes))]
    zones = {"before": labels[: low + 1], "between": labels[low : high + 1], "after": labels[high:]}
    for zone, words in zones.items():
        for size in 1, 2, 3:
            for start in range(len(words) - size + 1):
                run = " ".join(word for word, _ in words[start : start + size])
                yield f"{zone} {run}", 1 if zone == "between" else _FADING
    for name, end in ("low", low), ("high", high):
        for at in range(max(end - 2, 0), min(end + 3, len(labels))):
            yield from ((f"{name} {at - end} {label}", 1) for label in labels[at])


def _roles(graph: Graph) -> Iterator[tuple[str, float]]:
    """What each end depends on, and the two arcs by which the path leaves them."""
    for kind, head, dependent in graph.arcs:
        if dependent in (graph.first, graph.second):
            yield from ((f"{kind} {label}", 1) for label in (*_labels(graph, head), ""))
    first, last = graph.path[0], graph.path[-1]
    ends = f"{first.arc} {not first.is_down}", f"{last.arc} {last.is_down}"
    yield f"ends {min(ends)} {max(ends)}", 2


def _outline(graph: Graph) -> Iterator[tuple[str, float]]:
    """Lengths and counts, and the words on and next to the path, cut to their first letters."""
    inner: list[Node] = [graph.nodes[step.node] for step in graph.path[:-1]]
    between = [graph.nodes[at] for at in graph.between]
    counts = {
        "arcs": len(graph.path),
        "words": len(between).bit_length(),
        "entities": sum(bool(node.entity) for node in graph.nodes).bit_length(),
        "entities between": sum(bool(node.entity) for node in between).bit_length(),
        "entities on path": sum(bool(node.entity) for node in inner),
        "verbs between": sum(node.general == "verb" for node in between),
        "verbs on path": sum(node.general == "verb" for node in inner),
    }
    yield from (
        (f"{name} {n} {count > n}", _FADING) for name, count in counts.items() for n in range(6)
    )
    yield from ((f"path {node.stem[:5]}", 1) for node in inner)
    yield from ((f"arc {syntax.family(step.arc)}", 1) for step in graph.path)
    ends = [graph.nodes[at].shape for at in (graph.first, graph.second)]
    yield from ((f"shapes {min(ends)} {max(ends)}", 1), (f"repeated {graph.is_repeated}", 1))
    near = {graph.first, *(step.node for step in graph.path)}
    for kind, head, dependent in graph.arcs:
        if (head in near) != (dependent in near):
            other = dependent if head in near else head
            yield from ((f"near {label}", _FADING) for label in (kind, graph.nodes[other].stem[:5]))
