"""A candidate's graph as ground facts. Its nodes are numbered from 0, the pair's first."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise

from kgx.learn import syntax
from kgx.learn.graph import Graph, Node, node_of
from kgx.learn.ontology import key
from kgx.learn.options import Reading
from kgx.learn.sentences import Candidate, Sentence

MOST_NODES = 32
"""A set of nodes is then one machine word."""
_WINDOW = 4
_WORDS, _ARCS, _ENTITIES = (0, 2, 4, 7, 11, 16, 24), (1, 2, 3, 4, 5, 7), (0, 1, 2, 4)


class Word:
    """A node, which no constant equals. There is one for each number: see `WORDS`."""

    def __init__(self, number: int) -> None:
        self.number = number


Value = Word | str | int | float
Fact = tuple[Value, ...]
Facts = dict[str, list[Fact]]
WORDS = [Word(number) for number in range(MOST_NODES)]
BOUNDS: dict[str, tuple[int, ...]] = {
    "within": _WORDS,
    "beyond": _WORDS,
    "entities_within": _ENTITIES,
}
BOUNDS |= {"path_within": _ARCS, "path_beyond": _ARCS}
"""The only numbers for which these predicates hold."""
UNDECLARED = {"length": 2, "position": 2, "wording": 2}
"""Facts for users' own predicates, with their arity."""
SPELLINGS = ("stem", "lemma", "suffix")
"""What is true of a word whatever the pair."""


def ends(candidate: Candidate) -> Fact:
    return tuple(WORDS[: 2 if candidate.second else 1])


def facts_of(candidate: Candidate, reading: Reading, above: Mapping[str, Sequence[str]]) -> Facts:
    """`above` gives the superclasses of each type."""
    graph = Graph(candidate, reading.language, reading.reduction)
    kept = dict(zip(_nearest(graph, reading.reduction), WORDS, strict=False))
    found: Facts = defaultdict(list)
    pair = kept[graph.first], kept[graph.second]
    if candidate.second:
        found["different"] += [pair] * (not graph.is_repeated)
        for name, *constants in _of_pair(graph):
            found[str(name)].append((*pair, *constants))
    low, high = sorted((graph.first, graph.second))
    for name, nodes in {
        "on_path": [step.node for step in graph.path[:-1] if graph.arcs],
        "between": graph.between,
        "before": range(low - _WINDOW, low),
        "after": range(high + 1, high + 1 + _WINDOW),
    }.items():
        found[name] = [(*pair, kept[node]) for node in nodes if node in kept]
    for name, kind, one, other in _structure(graph):
        if one in kept and other in kept:
            found[name].append((*kind, kept[one], kept[other]))
    heads = {arc.head for arc in graph.arcs} - {arc.dependent for arc in graph.arcs}
    for node, word in kept.items():
        found["root"] += [(word,)] * (node in heads)
        for name, value in _of_word(graph, node, above):
            if value != "":
                found[name].append((word, value))
    return {name: list(dict.fromkeys(rows)) for name, rows in found.items()}


def spellings_of(sentence: Sentence, language: str) -> Facts:
    """The `SPELLINGS` of all the words. No candidate of the sentence has others."""
    found: Facts = defaultdict(list)
    for number, token in enumerate(sentence.tokens):
        word = Word(number)
        for name, value in _spellings(node_of(token, sentence, language)):
            found[name].append((word, value))
    return found


def _spellings(node: Node) -> Iterator[tuple[str, str]]:
    return zip(
        SPELLINGS, (node.stem, node.lemma, node.word[-3:] * (len(node.word) > 4)), strict=True
    )


def _nearest(graph: Graph, reduced: bool) -> list[int]:
    """The pair, its path and the words around. Reduction keeps only those next to the path."""
    pair = [graph.first, graph.second]
    path = dict.fromkeys([*pair, *(step.node for step in graph.path)])
    beside = [b for arc in graph.arcs for a, b in (arc[1:], arc[:0:-1]) if a in path]

    def distance(node: int) -> int:
        return min(abs(node - end) for end in pair)

    others = sorted(
        range(len(graph.nodes)), key=lambda n: distance(n) * (1 + (n not in graph.between))
    )
    if reduced:
        others = [node for node in others if node in graph.between or distance(node) <= _WINDOW]
    return list(dict.fromkeys([*path, *map(int, beside if reduced else ()), *others]))


def _of_pair(graph: Graph) -> Iterator[tuple[Value, ...]]:
    """Rules have no negation, so bounds and lacks are facts of their own."""
    yield ("precedes" if graph.first < graph.second else "follows",)
    between = [graph.nodes[node] for node in graph.between]
    inner = [graph.nodes[step.node] for step in graph.path[:-1]]
    yield from (("within" if len(between) <= n else "beyond", n) for n in _WORDS)
    if graph.arcs:
        yield from (("path_within" if len(graph.path) <= n else "path_beyond", n) for n in _ARCS)
    entities = sum(bool(node.entity) for node in between)
    yield from (("entities_within", n) for n in _ENTITIES if entities <= n)
    arcs = dict.fromkeys(step.arc for step in graph.path if graph.arcs)
    yield from (("path_arc", arc) for arc in arcs)
    on_path = {*map(syntax.family, arcs), *("entity" if n.entity else n.general for n in inner)}
    near = {step.node for step in graph.path}
    on_path |= {"neg" for arc in graph.arcs if arc.type == "neg" and arc.head in near}
    kinds = "entity", "verb", "neg", "conj", "appos", "ccomp", "advcl", "dep", "next"
    yield from (("path_lacks", kind) for kind in kinds if graph.arcs and kind not in on_path)
    met = {part for node in between for part in (node.general, node.word)}
    kinds_between = "verb", "conjunction", "preposition", ",", "(", ")", ";"
    if not graph.arcs and met.isdisjoint(syntax.NEGATIONS):
        yield "between_lacks", "neg"
    yield from (("between_lacks", kind) for kind in kinds_between if kind not in met)


def _structure(graph: Graph) -> Iterator[tuple[str, tuple[str, ...], int, int]]:
    for kind, head, dependent in graph.arcs:
        yield from (("dep", (name,), head, dependent) for name in (kind, syntax.family(kind)))
        yield "governs", (), head, dependent
    places = range(len(graph.nodes))
    yield from (("next", (), *pair) for pair in pairwise(places))
    runs = groupby(places, lambda node: syntax.CHUNKS.get(graph.nodes[node].general))
    chunks = [list(nodes) for kind, nodes in runs if kind]
    yield from (("chunk_head", (), node, chunk[-1]) for chunk in chunks for node in chunk[:-1])
    yield from (("next_head", (), one[-1], other[-1]) for one, other in pairwise(chunks))


def _of_word(
    graph: Graph, at: int, above: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, Value]]:
    node = graph.nodes[at]
    yield from (("gpos", node.general), ("position", at))
    yield "chunk", syntax.CHUNKS.get(node.general, "")
    if node.entity:
        yield from (("is_a", name) for name in (key(node.entity), *above.get(key(node.entity), ())))
        yield "wording", node.wording
    else:
        yield from _spellings(node)
        yield from (("pos", node.tag), ("shape", node.shape), ("length", len(node.word)))
    for size in 2, 3:
        sides = graph.nodes[max(at - size, 0) : at], graph.nodes[at + 1 : at + 1 + size]
        for name, nodes in zip(("pos_before", "pos_after"), sides, strict=True):
            tags = [other.word if other.entity else other.tag for other in nodes]
            yield name, " ".join(tags) * (len(tags) == size and all(tags))
